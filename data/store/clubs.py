"""A server's film club: its schedule, what its members have agreed to, and its queue of films."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from typing import Any, Literal

import sqlalchemy as sa

from data.store import members, nights, withdrawals
from data.store.database import Connection
from data.store.nights import Method
from data.store.schema import club_members, club_queue, clubs
from data.store.statements import batches, upsert

Pause = Literal["asked", "unanswered", "shut-out"]
ClubNews = Literal["card", "paused", "digest"]
Agreement = Literal["notified", "predicted"]

STALE_AFTER = timedelta(weeks=12)
"""How long a film stays in the queue after it was last nominated or voted for."""

_CONSENTS = {"notified": withdrawals.NOTICES, "predicted": withdrawals.PREDICTIONS}


@dataclass(frozen=True)
class Club:
    guild_id: int
    channel_id: int
    organiser_id: int | None
    calendar: str
    method: Method
    active_since: datetime
    """When it began, or was last resumed."""
    paused: Pause | None = None
    role_id: int | None = None
    digest_at: datetime | None = None
    """When the next digest is due. None without digests."""
    message_id: int | None = None
    """Of the club's card."""
    news: ClubNews | None = None
    """What the channel has yet to be told."""
    news_at: datetime | None = None
    due_at: datetime | None = None


@dataclass(frozen=True)
class Queued:
    film_id: int
    member_id: int | None
    member_name: str | None
    """From an imported sheet, where it names no known member. Usher's own picks have neither."""
    added_at: datetime
    wanted_at: datetime

    @property
    def is_someones(self) -> bool:
        return bool(self.member_id or self.member_name)


async def read(db: Connection, guild_id: int, *, hold: bool = False) -> Club | None:
    query = sa.select(clubs).where(clubs.c.guild_id == guild_id)
    row = (await db.execute(query.with_for_update() if hold else query)).first()
    return Club(**row._asdict()) if row else None


async def create(db: Connection, club: Club) -> Club:
    if club.organiser_id:
        await members.enrol(db, club.organiser_id)
    await db.execute(sa.insert(clubs).values(asdict(club)))
    return club


async def update(db: Connection, club: Club, **fields: Any) -> Club:
    await db.execute(sa.update(clubs).where(clubs.c.guild_id == club.guild_id).values(**fields))
    return replace(club, **fields)


async def remove(db: Connection, guild_id: int) -> None:
    """Its history and queue stay. Nobody is notified by a later club without asking again."""
    await db.execute(sa.delete(clubs).where(clubs.c.guild_id == guild_id))
    await db.execute(sa.update(club_members).where(club_members.c.guild_id == guild_id).values(notified=False))


async def due(db: Connection, now: datetime) -> list[int]:
    return list(await db.scalars(sa.select(clubs.c.guild_id).where(clubs.c.due_at <= now)))


async def claim(db: Connection, guild_id: int, now: datetime, until: datetime) -> bool:
    """As `nights.claim`."""
    taking = sa.update(clubs).where(clubs.c.guild_id == guild_id, clubs.c.due_at <= now).values(due_at=until)
    return (await db.execute(taking)).rowcount == 1


async def agreed(db: Connection, guild_id: int, to: Agreement) -> list[int]:
    query = sa.select(club_members.c.member_id).where(club_members.c.guild_id == guild_id, club_members.c[to])
    return list(await db.scalars(query.order_by(club_members.c.member_id)))


async def roles_of(db: Connection, member_id: int) -> dict[int, int]:
    """The role of each club that notifies the member, by server."""
    query = sa.select(clubs.c.guild_id, clubs.c.role_id).join(club_members, club_members.c.guild_id == clubs.c.guild_id)
    query = query.where(club_members.c.member_id == member_id, club_members.c.notified, clubs.c.role_id.is_not(None))
    return dict((await db.execute(query)).all())


async def set_agreed(db: Connection, guild_id: int, member_id: int, to: Agreement, agrees: bool) -> None:
    if agrees:
        await members.enrol(db, member_id)
        await upsert(db, club_members, [{"member_id": member_id, "guild_id": guild_id, to: True}])
        return
    await withdrawals.withdraw(db, _CONSENTS[to], member_id, guild_id)
    if to == "predicted":
        await nights.drop_predictions(db, guild_id, member_id)


async def queue(db: Connection, guild_id: int, now: datetime) -> list[Queued]:
    """The longest waiting first. A chosen film is only hidden, so that it is back if its night is called off."""
    query = sa.select(*(column for column in club_queue.c if column.name != "guild_id"))
    query = query.where(club_queue.c.guild_id == guild_id, club_queue.c.wanted_at > now - STALE_AFTER)
    chosen = await nights.chosen_films(db, guild_id)
    rows = await db.execute(query.order_by(club_queue.c.added_at, club_queue.c.film_id))
    return [Queued(*row) for row in rows if row.film_id not in chosen]


async def enqueue(db: Connection, guild_id: int, entries: Collection[Queued]) -> None:
    await members.enrol(db, *{entry.member_id for entry in entries if entry.member_id})
    await upsert(db, club_queue, [{"guild_id": guild_id, **vars(entry)} for entry in entries])


async def dequeue(db: Connection, guild_id: int, film_ids: Sequence[int]) -> None:
    for batch in batches(film_ids):
        await db.execute(
            sa.delete(club_queue).where(club_queue.c.guild_id == guild_id, club_queue.c.film_id.in_(batch))
        )


async def expire(db: Connection, now: datetime) -> None:
    await db.execute(sa.delete(club_queue).where(club_queue.c.wanted_at <= now - STALE_AFTER))
