"""Movie nights: where each one stands, its ballot, its guests and their ratings."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import TypeAdapter

from data.store import members, withdrawals
from data.store.database import Connection
from data.store.panels import ExpiredError
from data.store.schema import (
    club_members,
    entries,
    group_vetoes,
    night_films,
    night_guests,
    night_predictions,
    night_ratings,
    night_turns,
    night_votes,
    nights,
)
from data.store.statements import MEMBER, batches, set_row, upsert, value_by_key
from engine.picks import Filters

Stage = Literal["voting", "planned", "reminded", "watched", "unvoted", "cancelled"]
Announcement = Literal["opened", "reopened", "turn", "nudge", "result", "moved", "reminder", "ratings", "cancelled"]
"""The kinds of announcement. `Night.news` is an outbox of one: what the channel has yet to be told."""
Decider = Literal["votes", "taste", "reception", "picker", "usher", "import"]
Method = Literal["vote", "ranked", "turns", "usher"]
Answer = Literal["going", "maybe", "cant"]

_FILTERS = TypeAdapter(Filters)

_HAS_FILM = nights.c.stage.in_(("planned", "reminded", "watched"))


@dataclass(frozen=True)
class Night:
    id: int
    guild_id: int
    channel_id: int
    organiser_id: int | None
    group_id: int | None
    stage: Stage
    closes_at: datetime
    starts_at: datetime | None
    """None while the film is to start as soon as the vote closes."""
    film_id: int | None
    decided_by: Decider | None
    news: Announcement | None
    """What the channel has yet to be told."""
    news_at: datetime | None
    """When the night began, or last took a step."""
    due_at: datetime | None
    """When the timer must next look at it."""
    ballot_message_id: int | None
    verdict_message_id: int | None
    event_id: int | None
    method: Method
    club_date: str | None
    """For a club's round, its day in the club's calendar, in ISO format."""
    filters: Filters
    """What Usher's picks must fit. A theme is the `about` filter."""
    nudge_at: datetime | None
    posts: list[tuple[Announcement, int]]
    """The announcements that have to follow the night as it changes, with their messages' ids."""
    picker_name: str | None
    score: float | None
    """Like `picker_name`, only from an imported sheet."""

    @property
    def has_ballot(self) -> bool:
        return self.method in ("vote", "ranked")


@dataclass(frozen=True)
class Candidate:
    film_id: int
    votes: int
    """In a ranked vote, first choices."""
    nominated_by: int | None


@dataclass(frozen=True)
class NightRating:
    stars: float
    shown: bool | None
    """Whether the member has put it in the verdict or kept it out. With neither, their sharing decides."""
    predicted: float | None = None
    """What Usher sealed before the film, for as long as the member agrees to that."""


async def create(db: Connection, organiser_id: int | None, **fields: Any) -> Night:
    if organiser_id:
        await members.enrol(db, organiser_id)
    insert = sa.insert(nights).values(_stored({"organiser_id": organiser_id, "stage": "voting"} | fields))
    return _night((await db.execute(insert.returning(nights))).one()._asdict())


def _stored(fields: dict[str, Any]) -> dict[str, Any]:
    if "filters" not in fields:
        return fields
    return fields | {"filters": _FILTERS.dump_json(fields["filters"], exclude_defaults=True).decode()}


def _night(row: dict[str, Any]) -> Night:
    row.update(filters=_FILTERS.validate_json(row["filters"]), posts=[tuple(post) for post in row["posts"]])
    return Night(**row)


async def read(db: Connection, night_id: int, *, hold: bool = False) -> Night:
    """`hold` keeps every other writer from the night until the transaction ends."""
    query = sa.select(nights).where(nights.c.id == night_id)
    if found := await _all(db, query.with_for_update() if hold else query):
        return found[0]
    raise ExpiredError


async def update(db: Connection, night: Night, **fields: Any) -> Night:
    await db.execute(sa.update(nights).where(nights.c.id == night.id).values(_stored(fields)))
    return replace(night, **fields)


async def remove(db: Connection, guild_id: int, night_ids: Sequence[int]) -> int:
    deletions = (
        sa.delete(nights).where(nights.c.guild_id == guild_id, nights.c.id.in_(ids)) for ids in batches(night_ids)
    )
    return sum([(await db.execute(deletion)).rowcount for deletion in deletions])


async def due(db: Connection, now: datetime) -> list[Night]:
    return await _all(db, sa.select(nights).where(nights.c.due_at <= now).order_by(nights.c.due_at))


async def claim(db: Connection, night_id: int, now: datetime, until: datetime) -> bool:
    """Whether the night was due, and is now the caller's to attend to. If they fail, it is due again at `until`."""
    taking = sa.update(nights).where(nights.c.id == night_id, nights.c.due_at <= now).values(due_at=until)
    return (await db.execute(taking)).rowcount == 1


async def under_way(db: Connection, guild_id: int) -> list[Night]:
    """The server's nights that are still to come, the newest first."""
    coming = nights.c.stage.in_(("voting", "planned", "reminded"))
    return await _all(db, sa.select(nights).where(nights.c.guild_id == guild_id, coming).order_by(nights.c.id.desc()))


async def history(db: Connection, guild_id: int, start: int = 0, size: int | None = None) -> list[Night]:
    """The latest first."""
    watched = sa.select(nights).where(nights.c.guild_id == guild_id, nights.c.stage == "watched")
    return await _all(db, watched.order_by(nights.c.starts_at.desc(), nights.c.id.desc()).offset(start).limit(size))


async def latest_rounds(db: Connection, guild_id: int, since: datetime, size: int) -> list[Night]:
    """The club's rounds that have run their course."""
    over = nights.c.club_date.is_not(None) & nights.c.stage.in_(("watched", "unvoted")) & (nights.c.news_at > since)
    return await _all(
        db, sa.select(nights).where(nights.c.guild_id == guild_id, over).order_by(nights.c.id.desc()).limit(size)
    )


async def chosen_films(db: Connection, guild_id: int) -> set[int]:
    """What the server has watched, or is about to."""
    return set(await db.scalars(sa.select(nights.c.film_id).where(nights.c.guild_id == guild_id, _HAS_FILM)))


async def _all(db: Connection, query: sa.Select[Any]) -> list[Night]:
    return [_night(row._asdict()) for row in await db.execute(query)]


async def ballot(db: Connection, night_id: int) -> list[Candidate]:
    """Without what the night's group has vetoed, unless it had won by then. Lifting a veto brings its votes back."""
    film_id = night_films.c.film_id
    backing = (night_votes.c.night_id == night_id) & (night_votes.c.film_id == film_id) & (night_votes.c.rank == 1)
    votes = sa.select(sa.func.count()).select_from(night_votes).where(backing).scalar_subquery()
    vetoed = sa.exists().where(group_vetoes.c.group_id == nights.c.group_id, group_vetoes.c.film_id == film_id)
    query = sa.select(film_id, votes, night_films.c.nominated_by).select_from(night_films.join(nights))
    standing = query.where(nights.c.id == night_id, ~vetoed | (nights.c.film_id == film_id))
    return [Candidate(*row) for row in await db.execute(standing.order_by(night_films.c.position))]


async def add_candidate(db: Connection, night_id: int, film_id: int, nominated_by: int | None = None) -> None:
    last = await db.scalar(sa.select(sa.func.max(night_films.c.position)).where(night_films.c.night_id == night_id))
    row = {"night_id": night_id, "film_id": film_id, "position": (last or 0) + 1, "nominated_by": nominated_by}
    await upsert(db, night_films, [row])


async def remove_candidate(db: Connection, night_id: int, film_id: int) -> None:
    for table in (night_votes, night_films):
        await set_row(db, table, {"night_id": night_id, "film_id": film_id}, False)


async def votes(db: Connection, night_id: int) -> dict[int, list[int]]:
    """The films that each member backs, by rank."""
    query = sa.select(night_votes.c.member_id, night_votes.c.film_id).where(night_votes.c.night_id == night_id)
    found = defaultdict(list)
    for member_id, film_id in await db.execute(query.order_by(night_votes.c.rank, night_votes.c.film_id)):
        found[member_id].append(film_id)
    return dict(found)


async def set_votes(db: Connection, night: Night, member_id: int, film_ids: Sequence[int]) -> None:
    """Replaces the member's votes. Their order counts only in a ranked vote."""
    own, is_ranked = {"night_id": night.id, "member_id": member_id}, night.method == "ranked"
    await set_row(db, night_votes, own, False)
    rows = [own | {"film_id": film_id, "rank": rank if is_ranked else 1} for rank, film_id in enumerate(film_ids, 1)]
    await upsert(db, night_votes, rows)


async def answers(db: Connection, night_id: int) -> dict[int, Answer]:
    query = sa.select(night_guests.c.member_id, night_guests.c.answer).where(night_guests.c.night_id == night_id)
    return dict((await db.execute(query.order_by(night_guests.c.member_id))).all())


async def guests(db: Connection, night_id: int) -> list[int]:
    """Those who are going, or may be."""
    return [member_id for member_id, answer in (await answers(db, night_id)).items() if answer != "cant"]


async def absent(db: Connection, night_id: int) -> set[int]:
    return {member_id for member_id, answer in (await answers(db, night_id)).items() if answer == "cant"}


async def add_guests(db: Connection, night_id: int, member_ids: Collection[int]) -> None:
    """They are going, unless they have answered otherwise."""
    await members.enrol(db, *member_ids)
    await upsert(db, night_guests, [{"night_id": night_id, "member_id": member_id} for member_id in member_ids])


async def set_answer(db: Connection, night_id: int, member_id: int, answer: Answer) -> None:
    await members.enrol(db, member_id)
    await upsert(db, night_guests, [{"night_id": night_id, "member_id": member_id, "answer": answer}])
    if answer == "cant":
        await withdrawals.record(db, withdrawals.ATTENDANCE, member_id, night_id)


async def remove_guest(db: Connection, night_id: int, member_id: int) -> None:
    await withdrawals.withdraw(db, withdrawals.ATTENDANCE, member_id, night_id)


async def turns(db: Connection, night_id: int) -> dict[int, bool]:
    """Everyone whose turn it has been on this night, and whether they passed."""
    query = sa.select(night_turns.c.member_id, night_turns.c.passed).where(night_turns.c.night_id == night_id)
    return dict((await db.execute(query)).all())


async def picker(db: Connection, night_id: int) -> int | None:
    """Whose turn it is."""
    return next((member_id for member_id, passed in (await turns(db, night_id)).items() if not passed), None)


async def set_turn(db: Connection, night_id: int, member_id: int, *, passed: bool = False) -> None:
    await members.enrol(db, member_id)
    await upsert(db, night_turns, [{"night_id": night_id, "member_id": member_id, "passed": passed}])


async def clear_turns(db: Connection, night_id: int) -> None:
    await set_row(db, night_turns, {"night_id": night_id}, False)


async def last_turns(db: Connection, guild_id: int) -> dict[int, datetime]:
    """When each member last had a film of theirs chosen, or let their turn lapse."""
    chosen = sa.select(night_films.c.nominated_by, nights.c.closes_at).select_from(night_films.join(nights))
    taken = sa.select(night_turns.c.member_id, nights.c.closes_at).select_from(night_turns.join(nights))
    queries = (chosen.where(night_films.c.film_id == nights.c.film_id), taken.where(~night_turns.c.passed))
    rows = [row for query in queries for row in await db.execute(query.where(nights.c.guild_id == guild_id, _HAS_FILM))]
    return {member_id: at for member_id, at in sorted(rows, key=lambda row: row[1]) if member_id}


async def pickers(db: Connection, night_ids: Sequence[int]) -> dict[int, int]:
    """For each of the nights whose film a member nominated, that member."""
    query = sa.select(nights.c.id, night_films.c.nominated_by).select_from(night_films.join(nights))
    query = query.where(night_films.c.film_id == nights.c.film_id, night_films.c.nominated_by.is_not(None))
    return {row[0]: row[1] for ids in batches(night_ids) for row in await db.execute(query.where(nights.c.id.in_(ids)))}


async def going(db: Connection, night_ids: Sequence[int]) -> dict[int, set[int]]:
    """By night."""
    query = sa.select(night_guests.c.night_id, night_guests.c.member_id).where(night_guests.c.answer == "going")
    found: dict[int, set[int]] = {night_id: set() for night_id in night_ids}
    for ids in batches(night_ids):
        for night_id, member_id in await db.execute(query.where(night_guests.c.night_id.in_(ids))):
            found[night_id].add(member_id)
    return found


_HAS_RATED_A_NIGHT = sa.select(sa.exists().where(night_ratings.c.member_id == MEMBER))
_RATED_FILM = (entries.c.member_id == night_ratings.c.member_id) & (entries.c.film_id == nights.c.film_id)


async def ratings(db: Connection, night: Night) -> dict[int, NightRating]:
    """By member."""
    return (await ratings_of(db, [night.id]))[night.id]


async def ratings_of(db: Connection, night_ids: Sequence[int]) -> dict[int, dict[int, NightRating]]:
    """By night and member: the stars that those who rated the night give its film now, so that corrections count."""
    given, sealed, club = night_ratings.c, night_predictions.c, club_members.c
    agreed = sa.exists().where(club.member_id == sealed.member_id, club.guild_id == nights.c.guild_id, club.predicted)
    own = (sealed.night_id == given.night_id) & (sealed.member_id == given.member_id) & agreed
    tables = night_ratings.join(nights).join(entries, _RATED_FILM).outerjoin(night_predictions, own)
    query = sa.select(given.night_id, given.member_id, entries.c.stars, given.shown, sealed.stars).select_from(tables)
    found: dict[int, dict[int, NightRating]] = {night_id: {} for night_id in night_ids}
    for ids in batches(night_ids):
        rows = await db.execute(query.where(given.night_id.in_(ids), entries.c.stars.is_not(None)))
        for night_id, member_id, *rating in rows:
            found[night_id][member_id] = NightRating(*rating)
    return found


async def set_rating(db: Connection, night_id: int, member_id: int, rating: NightRating | None) -> None:
    key = {"night_id": night_id, "member_id": member_id}
    if rating:
        await upsert(db, night_ratings, [key | {"stars": rating.stars, "shown": rating.shown}])
        if rating.shown is False:
            await withdrawals.record(db, withdrawals.VERDICT, member_id, night_id)
    else:
        await set_row(db, night_ratings, key, False)


async def corrected(db: Connection, since: datetime, member_id: int | None = None) -> list[Night]:
    """The nights since then whose film someone has rated anew, or no longer rates, since `note_corrections`."""
    if member_id and not await value_by_key(db, _HAS_RATED_A_NIGHT, member=member_id):
        return []  # as after nearly every /rate, which this spares the query below
    tables = night_ratings.outerjoin(entries, _RATED_FILM)
    differs = sa.func.coalesce(entries.c.stars, 0) != night_ratings.c.stars
    stale = (
        sa.select(night_ratings.c.night_id).select_from(tables).where(night_ratings.c.night_id == nights.c.id, differs)
    )
    stale = stale.where(night_ratings.c.member_id == member_id) if member_id else stale
    drawn = (nights.c.starts_at > since) & nights.c.verdict_message_id.is_not(None)
    return await _all(db, sa.select(nights).where(drawn, stale.correlate(nights).exists()))


async def note_corrections(db: Connection, night: Night) -> None:
    own = (entries.c.member_id == night_ratings.c.member_id) & (entries.c.film_id == night.film_id)
    stars = sa.func.coalesce(sa.select(entries.c.stars).where(own).scalar_subquery(), 0)
    await db.execute(sa.update(night_ratings).where(night_ratings.c.night_id == night.id).values(stars=stars))


async def sealed(db: Connection, night_id: int) -> set[int]:
    """The members whose stars Usher has predicted."""
    return set(
        await db.scalars(sa.select(night_predictions.c.member_id).where(night_predictions.c.night_id == night_id))
    )


async def seal(db: Connection, night_id: int, predicted: Mapping[int, float]) -> None:
    rows = [{"night_id": night_id, "member_id": member_id, "stars": stars} for member_id, stars in predicted.items()]
    await upsert(db, night_predictions, rows)


async def drop_predictions(db: Connection, guild_id: int, member_id: int) -> None:
    here = night_predictions.c.night_id.in_(sa.select(nights.c.id).where(nights.c.guild_id == guild_id))
    await db.execute(sa.delete(night_predictions).where(night_predictions.c.member_id == member_id, here))
