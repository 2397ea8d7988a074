"""Members' links to their Letterboxd feeds, and when each is next looked at."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

import sqlalchemy as sa

from data.store import members, withdrawals
from data.store.database import Connection
from data.store.schema import letterboxd_links as links
from data.store.statements import upsert


@dataclass(frozen=True)
class Link:
    member_id: int
    username: str
    due_at: datetime
    checked_at: datetime | None = None
    """When the feed last answered."""
    failures: int = 0
    """In a row."""
    validators: dict[str, str] = field(default_factory=dict)
    applied: dict[str, float | None] = field(default_factory=dict)


async def link(db: Connection, member_id: int, username: str) -> Link:
    """Link afresh. The feed is due at once."""
    new = Link(member_id, username, datetime.now(UTC))
    await members.enrol(db, member_id)
    await unlink(db, member_id)
    await upsert(db, links, [vars(new)])
    return new


async def unlink(db: Connection, member_id: int) -> None:
    await withdrawals.withdraw(db, withdrawals.LETTERBOXD, member_id)


async def read(db: Connection, member_id: int) -> Link | None:
    return await _first(db, sa.select(links).where(links.c.member_id == member_id))


async def most_overdue(db: Connection) -> Link | None:
    return await _first(db, sa.select(links).where(links.c.due_at <= datetime.now(UTC)).order_by(links.c.due_at))


async def replace(db: Connection, old: Link, new: Link) -> bool:
    """False if the link was removed or changed since `old` was read, in which case nothing happens."""
    unchanged = (links.c.member_id == old.member_id, links.c.username == old.username, links.c.due_at == old.due_at)
    return (await db.execute(sa.update(links).where(*unchanged).values(vars(new)))).rowcount == 1


async def _first(db: Connection, query: sa.Select[*tuple[object, ...]]) -> Link | None:
    row = (await db.execute(query.limit(1))).mappings().first()
    return Link(**row) if row else None
