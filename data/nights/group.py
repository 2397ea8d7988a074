"""A group's pages of picks: what is left out for it, and what fills a slot that comes free."""

import hashlib
import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from pydantic import BaseModel, Field

from data.members.listing import MAX_PAGES, Pages
from data.store.entries import Taste
from engine.picks import NO_FILTERS, Depth, Filters, Pick, Strategy
from engine.recommender import Recommender
from engine.requests import ranking
from engine.requests.request import Request

SMALL_GROUP = 8
"""Above this many members, nearly every good film has been seen by someone, and names no longer fit on a card."""
MAX_MEMBERS = 200


class GroupOptions(BaseModel):
    strategy: Strategy = "fair"
    depth: Depth = "balanced"
    filters: Filters = NO_FILTERS
    rewatches: bool = False
    watchlists: bool = False
    """Whether to choose only among the members' watchlists."""
    request: Request | None = Field(default=None, repr=False)
    """What the members asked for in their own words. Whoever changes it starts the pages afresh."""


@dataclass(frozen=True)
class GroupPick:
    film_id: int
    stars: dict[int, float]
    """Predicted for each member who has ratings."""
    liked_genres: tuple[str, ...]
    """Those of the film's genres that the members have a taste for."""
    fits: tuple[str, ...] = ()

    @property
    def mean_stars(self) -> float | None:
        return fmean(self.stars.values()) if self.stars else None


class GroupListing(Pages):
    options: GroupOptions = GroupOptions()
    page: int = 0
    made_for: str = ""
    """A digest of the members and options behind `pages`, so that no pick outlasts a member who has gone."""

    def show(
        self, model: Recommender, tastes: Mapping[int, Taste], vetoed: Collection[int], past: Collection[int]
    ) -> list[GroupPick]:
        """The current page's picks for these members. `past` holds the films of the server's earlier nights."""
        options, request = self.options, self.options.request
        digest = hashlib.sha256(repr((sorted(tastes), options)).encode()).hexdigest()
        if digest != self.made_for:
            self.made_for, self.pages = digest, []
        self.page = max(0, min(self.page, len(self.pages), MAX_PAGES - 1))
        raters = {member_id: taste.ratings for member_id, taste in tastes.items() if taste.ratings}
        predicted: dict[int, Sequence[float]] = {}

        def fresh(n: int, exclude: set[int], beside: list[int]) -> list[Pick]:
            picks = model.recommend_group(
                list(raters.values()) or [{}],
                n,
                strategy=options.strategy,
                filters=options.filters,
                depth=options.depth,
                exclude=exclude,
                among=set[int]().union(*(taste.saved for taste in tastes.values())) if options.watchlists else None,
                beside=beside,
                rewatch=options.rewatches or len(tastes) > SMALL_GROUP,
                relevance=ranking.relevance(model.index, request) if request else None,
            )
            predicted.update((pick.movie_id, pick.member_stars) for pick in picks)
            # These get stored, and must then hold nothing of any one member.
            return [replace(pick, because=(), member_stars=()) for pick in picks]

        closed = left_out(tastes.values(), options.rewatches).union(vetoed, () if options.rewatches else past)
        picks = [pick for pick in self.fill(self.page, closed, fresh) if pick.movie_id in model]
        if raters and (kept := [pick.movie_id for pick in picks if pick.movie_id not in predicted]):
            by_member = (model.predict(ratings, kept) for ratings in raters.values())
            predicted.update(zip(kept, zip(*by_member, strict=True), strict=True))
        return [
            GroupPick(
                pick.movie_id,
                dict(zip(raters, predicted[pick.movie_id], strict=True)) if raters else {},
                pick.shares,
                ranking.reasons(model.index, request, pick.movie_id) if request else (),
            )
            for pick in picks
        ]


def left_out(tastes: Collection[Taste], rewatches: bool) -> set[int]:
    """What any member has seen or dismissed or, in a large group, a third of them. Rewatches let the seen back in."""
    against = Counter(film for taste in tastes for film in taste.dismissed.union(() if rewatches else taste.seen))
    enough = math.ceil(len(tastes) / 3) if len(tastes) > SMALL_GROUP else 1
    return {film_id for film_id, members in against.items() if members >= enough}
