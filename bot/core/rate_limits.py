"""Which requests are taken on: not too many at once, and not too many costly ones from one member."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cachetools import LRUCache
from discord.app_commands import Cooldown

from engine.errors import UsherError

MOST_AT_ONCE = 150
PER_MINUTE = {
    **dict.fromkeys(("import", "export", "letterboxd"), 30),
    **dict.fromkeys(("ask", "recommend", "like", "popular", "ratings", "group", "night start", "compare"), 60),
    **dict.fromkeys(("watchlist", "diary", "button", "message"), 300),
    **dict.fromkeys(("stats", "button open_stats", "button switch_stats", "button share_stats"), 30),
    **dict.fromkeys(("club import", "club stats", "button choose_period", "button open_club_stats"), 30),
    **dict.fromkeys(("club queue", "button export_club", "button post_club_stats"), 60),
    "button open_export": 30,
    "button delete_everything": 10,  # it may rewrite the database file while everyone else waits
}
"""Each kind has its own allowance, so that nothing else can use up a member's /export. Other kinds have no limit."""

_MOST_REMEMBERED = 10_000


class BusyError(UsherError):
    def __init__(self) -> None:
        super().__init__("I am very busy just now, so I have not done that. Please try again in a moment.")


class RequestLimiter:
    def __init__(self) -> None:
        self._under_way = 0
        self._closing = False
        self._idle = asyncio.Event()
        self._allowances: LRUCache[tuple[int, str], Cooldown] = LRUCache(_MOST_REMEMBERED)

    @contextmanager
    def admit(self, member_id: int, kind: str) -> Iterator[None]:
        """Holds a place while the request is served. `kind` is a command's name, "message" or "button ACTION"."""
        if self._closing or self._under_way >= MOST_AT_ONCE:
            raise BusyError
        self._spend(member_id, kind)
        self._under_way += 1
        try:
            yield
        finally:
            self._under_way -= 1
            if not self._under_way:
                self._idle.set()

    async def drain(self, seconds: float) -> None:
        """Take nothing new, and give what is under way time to finish."""
        self._closing = True
        if self._under_way:
            self._idle.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._idle.wait(), seconds)

    def _spend(self, member_id: int, kind: str) -> None:
        if not (limit := PER_MINUTE.get(kind) or PER_MINUTE.get(kind.split()[0])):
            return
        allowance = self._allowances.setdefault((member_id, kind), Cooldown(limit, 60))
        if seconds := allowance.update_rate_limit():
            raise UsherError(f"That is a lot in one minute. Please try again in {seconds + 1:.0f} seconds.")
