"""Requests to Wikimedia's Action APIs, within its rules."""

import asyncio
import copy
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import Self, TypeVar

from pydantic import BaseModel, ValidationError

from data.outages import Outages, RequestKind
from data.web import RateLimiter, UnavailableError, Web, is_reachable

# Requests a minute, over all wikis, with and without the operator's contact in the User-Agent.
_RATE_WITH_CONTACT = 180
_RATE_WITHOUT = 10
_BACKGROUND_SHARE = 0.4
_MAXLAG = 5
_SECONDS_A_MEMBER_WAITS = 10
_SECONDS_A_JOB_WAITS = 150  # up to a minute of it for each of two rate limits

R = TypeVar("R", bound=BaseModel)


@dataclass(frozen=True)
class Addresses:
    wikidata: str
    wikipedia: str


class _Problem(BaseModel):
    code: str = "unknown"
    lag: float = 0


class _Failure(BaseModel):
    """The Action API reports its errors with HTTP 200, in place of the fields that were asked for."""

    error: _Problem


def allowed_a_minute(contact: str) -> int:
    return _RATE_WITH_CONTACT if is_reachable(contact) else _RATE_WITHOUT


class Api:
    """For a member who is waiting. `in_background` gives the same for a job."""

    def __init__(self, addresses: Addresses, contact: str, outages: Outages | None = None, share: float = 1) -> None:
        """`share` is this process's part of the rate, which Wikimedia counts for the whole installation."""
        self._addresses, self._outages = addresses, outages
        self._per_minute = share * allowed_a_minute(contact)
        self._web = Web(contact, self._per_minute)
        self._job_limiter: RateLimiter | None = None

    def in_background(self) -> Self:
        """Patient, and using only part of the rate, so that members' look-ups fit."""
        api = copy.copy(self)
        api._job_limiter = RateLimiter(self._per_minute * _BACKGROUND_SHARE)
        return api

    async def wikidata(self, kind: RequestKind, reply: type[R], **params: str) -> R:
        # No maxlag: Wikidata adds its query service's lag to it, and so refuses reads for hours on end.
        return await self._get(kind, self._addresses.wikidata, reply, params)

    async def wikipedia(self, kind: RequestKind, reply: type[R], **params: str) -> R:
        lag = {"maxlag": str(_MAXLAG)} if self._job_limiter else {}
        return await self._get(kind, self._addresses.wikipedia, reply, params | lag | {"formatversion": "2"})

    async def _get(self, kind: RequestKind, url: str, reply: type[R], params: dict[str, str]) -> R:
        patience = _SECONDS_A_JOB_WAITS if self._job_limiter else _SECONDS_A_MEMBER_WAITS
        with self._outages.watching(kind) if self._outages else nullcontext():
            body = await self._web.get(
                url, params | {"format": "json"}, accept="application/json", patience=patience, quota=self._job_limiter
            )
            return await asyncio.to_thread(_parsed, reply, body)


def _parsed(reply: type[R], body: bytes) -> R:
    with suppress(ValidationError):
        return reply.model_validate_json(body)
    with suppress(ValidationError):
        problem = _Failure.model_validate_json(body).error
        raise UnavailableError(f"The answer was the error {problem.code!r}.", wait=problem.lag)
    raise UnavailableError("The answer made no sense.")
