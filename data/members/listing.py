"""A member's pages of picks, in which a film that they have dealt with gives its slot to a new one."""

from collections import defaultdict
from collections.abc import Callable, Collection, Set
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import chain

from pydantic import BaseModel, Field, ValidationError

from data.store import panels
from data.store.database import Connection
from data.store.entries import Taste
from engine.picks import NO_FILTERS, Depth, Filters, Likeness, Pick
from engine.recommender import Recommender
from engine.requests import ranking
from engine.requests.request import Request

PAGE_SIZE = 5
MAX_PAGES = 20
_PANELS_REMEMBERED = 30
_HALF_LIFE = timedelta(days=14)

Slot = list[Pick]
"""Every pick that a place on a page has held. It shows the first one still open, so an undo brings a film back."""


class Pages(BaseModel):
    pages: list[list[Slot]] = []

    def fill(self, page: int, closed: Set[int], fresh: Callable[[int, set[int], list[int]], list[Pick]]) -> list[Pick]:
        """The page's picks, after filling its empty slots. The page after the last is a new one.

        `fresh` gets how many picks are needed, the films to exclude, and the films that stay on the page.
        """
        if page == len(self.pages):
            self.pages.append([[] for _ in range(PAGE_SIZE)])
        slots = self.pages[page]
        if empty := [slot for slot in slots if not _open_pick(slot, closed)]:
            offered = {pick.movie_id for other in self.pages for slot in other for pick in slot}
            beside = [pick.movie_id for slot in slots if (pick := _open_pick(slot, closed))]
            for slot, pick in zip(empty, fresh(len(empty), offered | closed, beside), strict=False):
                slot.append(pick)
        return [pick for slot in slots if (pick := _open_pick(slot, closed))]


class Listing(Pages):
    """Picks for the member or, with `like`, films like that one."""

    like: int | None = None
    by: Likeness | None = None
    method: str = "blend"
    depth: Depth = "balanced"
    filters: Filters = NO_FILTERS
    among: tuple[int, ...] | None = None
    """Picks come only from these films."""
    passed_over: dict[int, float] = {}
    """Films that the member had been shown when this list was begun, and about how many times."""
    surprise: int | None = None
    """The seed of a list that is drawn at random."""
    request: Request | None = None
    """What the member asked for in their own words."""
    panel_id: int | None = Field(default=None, exclude=True)
    """Where it is stored, once it has been opened."""

    def show(self, page: int, model: Recommender, taste: Taste) -> list[Pick]:
        # Films like another stay listed when seen or saved, and are marked instead.
        closed = taste.dismissed if self.like else taste.dealt_with
        if request := self.request:
            is_own = request.source != "anywhere" or request.between
            closed = frozenset() if request.between else taste.dismissed if is_own else closed
        picks = self.fill(page, closed, partial(self._fresh, model, taste))
        return ranking.with_reasons(model, request, picks) if request else picks

    def _fresh(self, model: Recommender, taste: Taste, n: int, exclude: set[int], beside: list[int]) -> list[Pick]:
        if self.request:
            among = taste.saved if self.request.source == "watchlist" else self.among
            # Without their reasons, which may repeat the member's words.
            return ranking.ranked(model, self.request, taste.ratings, n, among=among, exclude=exclude, beside=beside)
        if self.like:
            return model.similar(self.like, n, by=self.by, filters=self.filters, exclude=exclude)
        return model.recommend(
            taste.ratings,
            n,
            method=self.method,
            filters=self.filters,
            depth=self.depth,
            exclude=exclude,
            among=self.among,
            beside=beside,
            passed_over=self.passed_over,
            surprise=self.surprise,
        )


async def passed_over(db: Connection, member_id: int) -> dict[int, float]:
    """How often each film was in the member's recent picks. A showing counts half as much every two weeks."""
    times: dict[int, float] = defaultdict(float)
    for state, used_at in await panels.latest(db, member_id, _PANELS_REMEMBERED):
        with suppress(ValidationError):
            shown = _Shown.model_validate_json(state)
            for slot in () if shown.like else chain.from_iterable(shown.pages):
                for pick in slot:
                    times[pick.movie_id] += 0.5 ** ((datetime.now(UTC) - used_at) / _HALF_LIFE)
    return {film_id: round(count, 2) for film_id, count in times.items()}


class _Shown(Pages):
    """A stored `Listing`, which other kinds of panel fail to be read as."""

    like: int | None


def _open_pick(slot: Slot, closed: Collection[int]) -> Pick | None:
    return next((pick for pick in slot if pick.movie_id not in closed), None)
