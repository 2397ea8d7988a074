"""A member's latest files, for as long as a button may still ask for them to be read another way."""

import asyncio
from datetime import UTC, datetime, timedelta
from typing import TypeVar

import sqlalchemy as sa
from pydantic import TypeAdapter, ValidationError

from data.store import members
from data.store.database import Connection
from data.store.schema import waiting_files
from engine.errors import UsherError

WAITING_PERIOD = timedelta(days=1)
MAX_WAITING = 5

Parsed = TypeVar("Parsed")


async def keep(db: Connection, member_id: int, parsed: object) -> int:
    """The member's oldest file makes room."""
    films = await asyncio.to_thread(TypeAdapter(type(parsed)).dump_json, parsed, exclude_defaults=True)
    await members.enrol(db, member_id)
    own = waiting_files.c.member_id == member_id
    newest = sa.select(waiting_files.c.id).where(own).order_by(waiting_files.c.id.desc()).limit(MAX_WAITING - 1)
    await db.execute(sa.delete(waiting_files).where(own, waiting_files.c.id.not_in(newest)))
    insert = sa.insert(waiting_files).values(member_id=member_id, films=films.decode(), sent_at=datetime.now(UTC))
    file_id: int = (await db.execute(insert.returning(waiting_files.c.id))).scalar_one()
    return file_id


async def read(db: Connection, member_id: int, file_id: int, kind: type[Parsed]) -> Parsed:
    films = await db.scalar(sa.select(waiting_files.c.films).where(_is(member_id, file_id)))
    try:
        return await asyncio.to_thread(TypeAdapter(kind).validate_json, films or "")
    except ValidationError:
        raise UsherError("I no longer have that file. Please send it again.") from None


async def drop(db: Connection, member_id: int, file_id: int) -> None:
    await db.execute(sa.delete(waiting_files).where(_is(member_id, file_id)))


async def expire(db: Connection) -> None:
    await db.execute(sa.delete(waiting_files).where(waiting_files.c.sent_at < datetime.now(UTC) - WAITING_PERIOD))


def _is(member_id: int, file_id: int) -> sa.ColumnElement[bool]:
    return (waiting_files.c.id == file_id) & (waiting_files.c.member_id == member_id)
