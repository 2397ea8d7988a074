"""Polite GET requests to one outside service: identified, rate-limited, retried, and patient only up to a limit."""

import asyncio
import math
import re
import time
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from importlib.metadata import version

import aiohttp
from anyascii import anyascii
from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt, wait_exponential

from engine.errors import UsherError

MAX_BYTES = 40_000_000
_MINUTE = 60.0
_AT_ONCE = 3
_ATTEMPTS = 3
_USUAL_WAIT = 5.0
_LONGEST_WAIT = 86_400.0
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class UnavailableError(UsherError):
    """The service gave no usable answer."""

    def __init__(self, reason: str, *, status: int | None = None, wait: float = 0, refused: bool = False) -> None:
        super().__init__(reason)
        self.status = status
        self.wait = wait
        """How many seconds the service asked us to stay away."""
        self.refused = refused or status == HTTPStatus.FORBIDDEN
        """The service is up, but will not serve us."""


@dataclass(frozen=True)
class Page:
    body: bytes | None
    """None where a conditional request found no change."""
    validators: dict[str, str]
    """The headers that make the next request for it conditional."""


def is_reachable(contact: str) -> bool:
    """A name or a Discord handle is no contact: Wikimedia wants an email address or a link."""
    return bool(re.search(r"\S@\S+\.\S|https?://\S", contact))


def user_agent(contact: str) -> str:
    contact = " ".join(anyascii(contact).split())
    return f"Usher/{version('usher')}" + (f" ({contact})" if contact else "")


class RateLimiter:
    """At most so many requests in any minute. A token bucket would allow twice that: its burst, and then its refill."""

    def __init__(self, per_minute: float) -> None:
        self._permits: asyncio.PriorityQueue[float] = asyncio.PriorityQueue()
        """For each request that is allowed, the time from which it is."""
        for _ in range(max(1, int(per_minute))):
            self._permits.put_nowait(-math.inf)

    async def __aenter__(self) -> None:
        valid_from = await self._permits.get()
        try:
            await asyncio.sleep(max(valid_from - time.monotonic(), 0))
        except asyncio.CancelledError:
            self._permits.put_nowait(valid_from)
            raise

    async def __aexit__(self, *_: object) -> None:
        # From the request's end, as the service may have counted it at any time until then.
        self._permits.put_nowait(time.monotonic() + _MINUTE)


class Web:
    def __init__(
        self, contact: str, per_minute: float, *, follows_redirects: bool = True, max_bytes: int | None = None
    ) -> None:
        self._follows_redirects, self._max_bytes = follows_redirects, max_bytes
        self._user_agent = user_agent(contact)
        self._limiter = RateLimiter(per_minute)
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._paused_until = 0.0

    async def get(
        self,
        url: str,
        params: Mapping[str, str] | None = None,
        *,
        accept: str = "*/*",
        patience: float = 10,
        quota: RateLimiter | None = None,
    ) -> bytes:
        """The body of a successful reply, within `patience` seconds, which count every wait and retry.

        `quota` is a further limit, for a caller that may use only part of the rate.
        """
        return (await self._fetch(url, params, {"Accept": accept}, patience, quota)).body or b""

    async def get_if_changed(self, url: str, validators: Mapping[str, str], *, patience: float = 10) -> Page:
        """`validators` are those of the page as it was last fetched, if it ever was."""
        return await self._fetch(url, None, validators, patience, None)

    async def _fetch(
        self,
        url: str,
        params: Mapping[str, str] | None,
        headers: Mapping[str, str],
        patience: float,
        quota: RateLimiter | None,
    ) -> Page:
        deadline = time.monotonic() + patience
        retrying = AsyncRetrying(
            retry=retry_if_exception(_is_worth_retrying),
            stop=stop_after_attempt(_ATTEMPTS),
            wait=wait_exponential(multiplier=0.2),
            reraise=True,
        )
        try:
            async with asyncio.timeout(patience):
                return await retrying(self._attempt, url, params, headers, deadline, quota)
        except TimeoutError:
            raise UnavailableError("No answer came in time.") from None
        except aiohttp.ClientError as error:
            raise UnavailableError(f"The connection failed ({type(error).__name__}).") from error

    async def _attempt(
        self,
        url: str,
        params: Mapping[str, str] | None,
        headers: Mapping[str, str],
        deadline: float,
        quota: RateLimiter | None,
    ) -> Page:
        await self._wait_out_pause(deadline)  # first, so that a request that is never sent uses none of the rate
        headers = {"User-Agent": self._user_agent, **headers}
        async with quota or nullcontext(), self._limiter, self._slots:
            await self._wait_out_pause(deadline)
            async with (
                aiohttp.ClientSession(headers=headers) as session,
                session.get(url, params=params, allow_redirects=self._follows_redirects) as response,
            ):
                return await self._page(response, headers)

    async def _page(self, response: aiohttp.ClientResponse, sent: Mapping[str, str]) -> Page:
        if response.status == HTTPStatus.OK:
            validators = {ask: value for given, ask in _VALIDATORS.items() if (value := response.headers.get(given))}
            return Page(await _body(response, self._max_bytes or MAX_BYTES), validators)
        if response.status == HTTPStatus.NOT_MODIFIED:
            return Page(None, {name: sent[name] for name in _VALIDATORS.values() if name in sent})
        wait = _seconds(response.headers.get("Retry-After", ""))
        if wait is None:
            wait = _USUAL_WAIT if response.status == HTTPStatus.TOO_MANY_REQUESTS else 0
        self._paused_until = max(self._paused_until, time.monotonic() + wait)
        raise UnavailableError(f"The answer was HTTP {response.status}.", status=response.status, wait=wait)

    async def _wait_out_pause(self, deadline: float) -> None:
        """One refusal holds back every request to the service, not only the one that met it."""
        while (wait := self._paused_until - time.monotonic()) > 0:
            if self._paused_until >= deadline:
                raise UnavailableError("The service has asked for a pause.", wait=wait)
            await asyncio.sleep(wait)


def _is_worth_retrying(error: BaseException) -> bool:
    if isinstance(error, UnavailableError):
        return error.status == HTTPStatus.TOO_MANY_REQUESTS or (error.status or 0) >= HTTPStatus.INTERNAL_SERVER_ERROR
    return isinstance(error, aiohttp.ClientError)


async def _body(response: aiohttp.ClientResponse, max_bytes: int) -> bytes:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > max_bytes:
            raise UnavailableError("The answer was too long.")
    return bytes(body)


def _seconds(retry_after: str) -> float | None:
    """Retry-After is a number of seconds or a date."""
    if retry_after.isdecimal():
        return min(float(retry_after), _LONGEST_WAIT)
    with suppress(ValueError, TypeError):
        return min(max((parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds(), 0), _LONGEST_WAIT)
    return None
