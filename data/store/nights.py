"""Movie nights: where each one stands, its ballot, its guests and their ratings."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa

from data.store import members, withdrawals
from data.store.database import Connection
from data.store.panels import ExpiredError
from data.store.schema import entries, night_films, night_guests, night_ratings, night_votes, nights
from data.store.statements import set_row, upsert

Stage = Literal["voting", "planned", "reminded", "watched", "unvoted", "cancelled"]
Announcement = Literal["result", "moved", "reminder", "ratings", "cancelled"]
"""The kinds of announcement. `Night.news` is an outbox of one: what the channel has yet to be told."""
Decider = Literal["votes", "taste", "reception"]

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


@dataclass(frozen=True)
class Candidate:
    film_id: int
    votes: int
    nominated_by: int | None


@dataclass(frozen=True)
class NightRating:
    stars: float
    shown: bool | None
    """Whether the member has put it in the verdict or kept it out. With neither, their sharing decides."""


async def create(db: Connection, organiser_id: int, **fields: Any) -> Night:
    await members.enrol(db, organiser_id)
    insert = sa.insert(nights).values(organiser_id=organiser_id, stage="voting", **fields)
    return Night(**(await db.execute(insert.returning(nights))).one()._asdict())


async def read(db: Connection, night_id: int, *, hold: bool = False) -> Night:
    """`hold` keeps every other writer from the night until the transaction ends."""
    query = sa.select(nights).where(nights.c.id == night_id)
    if found := await _all(db, query.with_for_update() if hold else query):
        return found[0]
    raise ExpiredError


async def update(db: Connection, night: Night, **fields: Any) -> Night:
    await db.execute(sa.update(nights).where(nights.c.id == night.id).values(**fields))
    return replace(night, **fields)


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


async def history(db: Connection, guild_id: int, start: int, size: int) -> list[Night]:
    watched = sa.select(nights).where(nights.c.guild_id == guild_id, nights.c.stage == "watched")
    return await _all(db, watched.order_by(nights.c.starts_at.desc(), nights.c.id.desc()).offset(start).limit(size))


async def chosen_films(db: Connection, guild_id: int) -> set[int]:
    """What the server has watched, or is about to."""
    return set(await db.scalars(sa.select(nights.c.film_id).where(nights.c.guild_id == guild_id, _HAS_FILM)))


async def _all(db: Connection, query: sa.Select[Any]) -> list[Night]:
    return [Night(**row._asdict()) for row in await db.execute(query)]


async def ballot(db: Connection, night_id: int) -> list[Candidate]:
    backing = (night_votes.c.night_id == night_id) & (night_votes.c.film_id == night_films.c.film_id)
    votes = sa.select(sa.func.count()).select_from(night_votes).where(backing).scalar_subquery()
    query = sa.select(night_films.c.film_id, votes, night_films.c.nominated_by)
    rows = await db.execute(query.where(night_films.c.night_id == night_id).order_by(night_films.c.position))
    return [Candidate(*row) for row in rows]


async def add_candidate(db: Connection, night_id: int, film_id: int, nominated_by: int | None = None) -> None:
    last = await db.scalar(sa.select(sa.func.max(night_films.c.position)).where(night_films.c.night_id == night_id))
    row = {"night_id": night_id, "film_id": film_id, "position": (last or 0) + 1, "nominated_by": nominated_by}
    await db.execute(sa.insert(night_films).values(row))


async def remove_candidate(db: Connection, night_id: int, film_id: int) -> None:
    for table in (night_votes, night_films):
        await set_row(db, table, {"night_id": night_id, "film_id": film_id}, False)


async def backed_by(db: Connection, night_id: int, member_id: int) -> set[int]:
    own = (night_votes.c.night_id == night_id) & (night_votes.c.member_id == member_id)
    return set(await db.scalars(sa.select(night_votes.c.film_id).where(own)))


async def set_vote(db: Connection, night_id: int, member_id: int, film_id: int, backing: bool) -> None:
    await set_row(db, night_votes, {"night_id": night_id, "member_id": member_id, "film_id": film_id}, backing)


async def guests(db: Connection, night_id: int) -> list[int]:
    query = sa.select(night_guests.c.member_id).where(night_guests.c.night_id == night_id)
    return list(await db.scalars(query.order_by(night_guests.c.member_id)))


async def add_guests(db: Connection, night_id: int, member_ids: Collection[int]) -> None:
    await members.enrol(db, *member_ids)
    await upsert(db, night_guests, [{"night_id": night_id, "member_id": member_id} for member_id in member_ids])


async def remove_guest(db: Connection, night_id: int, member_id: int) -> None:
    await withdrawals.withdraw(db, withdrawals.ATTENDANCE, member_id, night_id)


async def ratings(db: Connection, night: Night) -> dict[int, NightRating]:
    """The stars given after the film, by member, for as long as the member keeps a rating of it."""
    given = night_ratings.c
    kept = sa.exists().where(
        entries.c.member_id == given.member_id, entries.c.film_id == night.film_id, entries.c.stars.is_not(None)
    )
    query = sa.select(given.member_id, given.stars, given.shown).where(given.night_id == night.id, kept)
    return {member_id: NightRating(stars, shown) for member_id, stars, shown in await db.execute(query)}


async def set_rating(db: Connection, night_id: int, member_id: int, rating: NightRating | None) -> None:
    key = {"night_id": night_id, "member_id": member_id}
    if rating:
        await upsert(db, night_ratings, [key | vars(rating)])
        if rating.shown is False:
            await withdrawals.record(db, withdrawals.VERDICT, member_id, night_id)
    else:
        await set_row(db, night_ratings, key, False)
