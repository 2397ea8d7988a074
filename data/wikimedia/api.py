"""Requests to Wikimedia, within its rules."""

import asyncio
import copy
from dataclasses import dataclass
from typing import Self, TypeVar

from aiolimiter import AsyncLimiter
from pydantic import BaseModel, ValidationError

from data.web import UnavailableError, Web

# Requests a minute, over all wikis, with and without the operator's contact in the User-Agent.
_RATE_WITH_CONTACT = 180
_RATE_WITHOUT = 10
_BACKGROUND_SHARE = 0.4
_MAXLAG = 5
_SECONDS_A_MEMBER_WAITS = 10
_SECONDS_A_JOB_WAITS = 90
_SPARQL_JSON = "application/sparql-results+json"


@dataclass(frozen=True)
class Addresses:
    wikidata: str
    wikipedia: str
    sparql: str


class _Problem(BaseModel):
    code: str = "unknown"
    lag: float = 0


class Reply(BaseModel):
    """The Action API reports its errors with HTTP 200."""

    error: _Problem | None = None


R = TypeVar("R", bound=Reply)


class Api:
    """For a member who is waiting. `in_background` gives the same for a job."""

    def __init__(self, addresses: Addresses, contact: str) -> None:
        self.addresses = addresses
        # A name alone is no contact: Wikimedia wants an email address or a link.
        reachable = "@" in contact or "://" in contact
        self.per_minute: float = _RATE_WITH_CONTACT if reachable else _RATE_WITHOUT
        self._web = Web(contact, self.per_minute)
        # The query service has limits of its own, and its refusals must not hold back members' look-ups.
        self._queries = Web(contact, _RATE_WITHOUT)
        self._job_limiter: AsyncLimiter | None = None

    def in_background(self) -> Self:
        """Patient, held back while the servers lag, and using only part of the rate, so that members' look-ups fit."""
        api = copy.copy(self)
        api.per_minute = self.per_minute * _BACKGROUND_SHARE
        api._job_limiter = AsyncLimiter(api.per_minute)
        return api

    async def wikidata(self, reply: type[R], **params: str) -> R:
        return await self._action(self.addresses.wikidata, reply, params)

    async def wikipedia(self, reply: type[R], **params: str) -> R:
        return await self._action(self.addresses.wikipedia, reply, params | {"formatversion": "2"})

    async def sparql(self, reply: type[R], query: str) -> R:
        return await self._get(self._queries, self.addresses.sparql, reply, {"query": query}, _SPARQL_JSON)

    async def _action(self, url: str, reply: type[R], params: dict[str, str]) -> R:
        lag = {"maxlag": str(_MAXLAG)} if self._job_limiter else {}
        return await self._get(self._web, url, reply, params | lag | {"format": "json"}, "application/json")

    async def _get(self, web: Web, url: str, reply: type[R], params: dict[str, str], accept: str) -> R:
        if self._job_limiter:
            await self._job_limiter.acquire()
        patience = _SECONDS_A_JOB_WAITS if self._job_limiter else _SECONDS_A_MEMBER_WAITS
        body = await web.get(url, params, accept=accept, patience=patience)
        try:
            parsed = await asyncio.to_thread(reply.model_validate_json, body)
        except ValidationError:
            raise UnavailableError("The answer made no sense.") from None
        if problem := parsed.error:
            raise UnavailableError(f"The answer was the error {problem.code!r}.", wait=problem.lag)
        return parsed
