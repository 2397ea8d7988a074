"""Whom a night's picks are for, how much each of them counts, and the picks themselves."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from statistics import fmean
from typing import Self

from data.nights.group import SMALL_GROUP, left_out
from data.store import clubs, entries, groups, nights
from data.store.database import Connection
from data.store.entries import Taste
from data.store.nights import Answer, Decider, Night
from engine.picks import NO_FILTERS, Filters
from engine.ranking.seasons import NIGHTS_REMEMBERED, Outcome, fair_weights
from engine.recommender import Recommender

_RECENT_NIGHTS = 6
_PRESENCE: dict[Answer | None, float] = {"going": 1, "maybe": 0.5, None: 0.25, "cant": 0}
"""How much a member counts, by their answer."""


async def regulars(db: Connection, guild_id: int, now: datetime) -> set[int]:
    """Those who asked to be notified, have a film in the queue, or said that they were going to a recent night."""
    recent = [*await nights.under_way(db, guild_id), *await nights.history(db, guild_id, 0, _RECENT_NIGHTS)]
    going = await nights.going(db, [night.id for night in recent])
    nominators = {entry.member_id for entry in await clubs.queue(db, guild_id, now) if entry.member_id}
    return nominators.union(await clubs.agreed(db, guild_id, "notified"), *going.values())


async def taking_part(db: Connection, night: Night) -> set[int]:
    """Those who are coming, and the members of the group that the night came from."""
    standings = await groups.standings(db, night.group_id)
    in_group = {member_id for member_id, standing in standings.items() if standing != "left"}
    return in_group.union(await nights.guests(db, night.id))


@dataclass(frozen=True)
class Audience:
    """Its methods score films: use a thread."""

    tastes: dict[int, Taste]
    weights: dict[int, float]
    """For those who have ratings."""

    @classmethod
    async def of(cls, db: Connection, guild_id: int, sharers: Collection[int], answers: Mapping[int, Answer]) -> Self:
        """Only `sharers` count, and of their nights only the ratings that they did not keep out."""
        presence = {member_id: _PRESENCE[answers.get(member_id)] for member_id in sharers}
        tastes = {member_id: await entries.taste(db, member_id) for member_id in sharers if presence[member_id]}
        raters = [member_id for member_id, taste in tastes.items() if taste.ratings]
        past = [
            await _outcomes(db, night, raters) for night in await nights.history(db, guild_id, 0, NIGHTS_REMEMBERED)
        ]
        owed = fair_weights(past, len(raters))
        return cls(
            tastes, {member_id: presence[member_id] * weight for member_id, weight in zip(raters, owed, strict=True)}
        )

    def led_by(self, member_id: int, taste: Taste) -> Self:
        """With a member who counts as much as all the others together."""
        weights = {other: weight for other, weight in self.weights.items() if other != member_id}
        own = {member_id: sum(weights.values()) or 1} if taste.ratings else {}
        return replace(self, tastes=self.tastes | {member_id: taste}, weights=weights | own)

    def picks(
        self,
        model: Recommender,
        n: int,
        filters: Filters,
        exclude: Collection[int],
        *,
        beside: Collection[int] = (),
        among: Collection[int] | None = None,
    ) -> list[int]:
        """Films that are `among` some were asked for, so it is no bar that someone has seen them."""
        if n <= 0:
            return []
        picks = model.recommend_group(
            [self.tastes[member_id].ratings for member_id in self.weights] or [{}],
            n,
            filters=filters,
            exclude=left_out(self.tastes.values(), rewatches=among is not None).union(exclude),
            among=among,
            beside=beside,
            rewatch=among is not None or len(self.tastes) > SMALL_GROUP,
            member_weights=list(self.weights.values()) or None,
        )
        return [pick.movie_id for pick in picks]

    def stars(self, model: Recommender, film_ids: Collection[int], *, weighted: bool = False) -> dict[int, float]:
        """The mean of predicted stars or, with no tastes to go by, a typical viewer's. Unknown films are left out."""
        known = [film_id for film_id in film_ids if film_id in model]
        if not known:
            return {}
        raters = [self.tastes[member_id].ratings for member_id in self.weights] or [{}]
        weights = list(self.weights.values()) if weighted and self.weights else None
        columns = zip(*(model.predict(ratings, known) for ratings in raters), strict=True)
        return {film_id: fmean(stars, weights) for film_id, stars in zip(known, columns, strict=True)}

    def break_tie(self, model: Recommender, tied: Sequence[int]) -> tuple[int, Decider]:
        stars = self.stars(model, tied, weighted=True)
        return max(tied, key=lambda film_id: stars.get(film_id, 0)), "taste" if self.weights else "reception"


async def _outcomes(db: Connection, night: Night, member_ids: Sequence[int]) -> list[Outcome]:
    given, votes = await nights.ratings(db, night), await nights.votes(db, night.id)
    wanted = {member_id: set(ids[:1] if night.method == "ranked" else ids) for member_id, ids in votes.items()}
    for candidate in await nights.ballot(db, night.id):
        wanted.setdefault(candidate.nominated_by or 0, set()).add(candidate.film_id)
    stars = {member_id: rating.stars for member_id, rating in given.items() if rating.shown is not False}
    return [Outcome(stars.get(each), each in wanted and night.film_id not in wanted[each]) for each in member_ids]


def fitting(model: Recommender, film_ids: Collection[int], filters: Filters) -> set[int]:
    """Those of the films that pass the filters. May be slow: use a thread."""
    if filters == NO_FILTERS or not film_ids:
        return set(film_ids)
    return {pick.movie_id for pick in model.popular(n=len(film_ids), filters=filters, among=film_ids)}
