"""Where each member's conversation stood after each reply, so that a follow-up can build on it."""

from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa

from data.store import members
from data.store.database import Connection
from data.store.panels import IDLE_PERIOD
from data.store.schema import conversations
from data.store.statements import MEMBER, by_key, value_by_key

_COLUMNS = sa.select(conversations.c.member_id, conversations.c.state, conversations.c.used_at)
_HERE = conversations.c.channel_id == sa.bindparam("channel", type_=sa.BigInteger)
_LATEST = _COLUMNS.where(conversations.c.member_id == MEMBER, _HERE).order_by(conversations.c.id.desc()).limit(1)
_BEHIND = _COLUMNS.where(conversations.c.message_id == sa.bindparam("message", type_=sa.BigInteger), _HERE)
_ADD = sa.insert(conversations).returning(conversations.c.id)
_POSTED = sa.update(conversations).where(conversations.c.id == sa.bindparam("row"))


@dataclass(frozen=True)
class Remembered:
    member_id: int
    state: str
    used_at: datetime


async def add(db: Connection, member_id: int, guild_id: int | None, channel_id: int, state: str) -> int:
    await members.enrol(db, member_id)
    row = {"member_id": member_id, "guild_id": guild_id, "channel_id": channel_id, "state": state}
    row_id: int = await value_by_key(db, _ADD, **row, used_at=datetime.now(UTC))
    return row_id


async def posted(db: Connection, row_id: int, message_id: int) -> None:
    await by_key(db, _POSTED, row=row_id, message_id=message_id)


async def latest(db: Connection, member_id: int, channel_id: int) -> Remembered | None:
    rows = await by_key(db, _LATEST, member=member_id, channel=channel_id)
    return Remembered(*rows[0]) if rows else None


async def behind(db: Connection, channel_id: int, message_id: int) -> Remembered | None:
    """What one of the bot's messages answered."""
    rows = await by_key(db, _BEHIND, message=message_id, channel=channel_id)
    return Remembered(*rows[0]) if rows else None


async def expire(db: Connection) -> None:
    await db.execute(sa.delete(conversations).where(conversations.c.used_at < datetime.now(UTC) - IDLE_PERIOD))
