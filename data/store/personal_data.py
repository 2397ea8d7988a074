"""All that the store holds about a member or a server, found through the tables' keys so that none is forgotten."""

import logging
from collections.abc import Collection
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from data.store import chores, schema
from data.store.database import Connection, Store
from data.store.schema.core import members

log = logging.getLogger(__name__)


def _rows_of(table: sa.Table, member_id: int) -> sa.ColumnElement[bool] | None:
    """The rows that point at the member. A table that never does belongs to them through its parent, if at all."""
    own = [column == member_id for column in table.columns if column.references(members.c.id)]
    if not own and table is schema.core.change_steps:
        own = [table.c.change_id.in_(sa.select(schema.core.changes.c.id).filter_by(member_id=member_id))]
    return sa.or_(*own) if own else None


def _queries(member_id: int, without: Collection[sa.Table]) -> dict[sa.Table, sa.ColumnElement[bool]]:
    conditions = {table: _rows_of(table, member_id) for table in schema.metadata.sorted_tables if table not in without}
    return {table: condition for table, condition in conditions.items() if condition is not None}


async def other_records(db: Connection, member_id: int) -> dict[str, list[dict[str, Any]]]:
    """The member's rows apart from entries and shares, by table. Films go by title, as ids mean nothing elsewhere."""
    found: dict[str, list[dict[str, Any]]] = {}
    for table, condition in _queries(member_id, without=(schema.core.entries, schema.core.shares)).items():
        query, names = sa.select(*map(_readable, table.columns)).where(condition), table.columns.keys()
        async for rows in (await db.stream(query)).partitions(1000):
            found.setdefault(table.name, []).extend(dict(zip(names, row, strict=True)) for row in rows)
    return found


def _readable(column: sa.Column[Any]) -> sa.ColumnElement[Any]:
    if not column.references(schema.core.films.c.id):
        return column
    film = schema.core.films.alias()
    return sa.select(film.c.title).where(film.c.id == column).scalar_subquery()


async def count(db: Connection, member_id: int, without: Collection[sa.Table]) -> int:
    queries = _queries(member_id, without).values()
    return sum([await db.scalar(sa.select(sa.func.count()).where(condition)) or 0 for condition in queries])


async def forget_member(store: Store, member_id: int) -> None:
    """The tables' keys delete what is the member's, and take their name off what they share with others."""
    async with store.writing() as db:
        deleted = (await db.execute(sa.delete(members).where(members.c.id == member_id))).rowcount
    if deleted:
        await _scrub(store)


def _server_columns() -> list[sa.Column[int]]:
    return [table.c.guild_id for table in reversed(schema.metadata.sorted_tables) if "guild_id" in table.c]


async def servers(db: Connection) -> set[int]:
    """Every server that anything is held about."""
    return {guild_id for column in _server_columns() for guild_id in await db.scalars(sa.select(column).distinct())}


async def forget_servers(store: Store, guild_ids: Collection[int]) -> None:
    """Members' ratings are their own and stay."""
    deleted = 0
    async with store.writing() as db:
        for guild_id in guild_ids:
            for column in _server_columns():
                deleted += (await db.execute(sa.delete(column.table).where(column == guild_id))).rowcount
    if deleted:
        await _scrub(store)


async def finish_scrubbing(store: Store) -> None:
    """Rewrite a file that deletions have left traces in, at most once a day."""
    if await store.scrub_is_owed():
        async with store.writing(alone=True) as db:
            is_due = await chores.claim(db, "scrub", timedelta(days=1))
        if is_due:
            await store.scrub(however_long=True)


async def _scrub(store: Store) -> None:
    """The deletion is committed by now, so a failure here must not be reported as one of the deletion."""
    try:
        await store.scrub()
    except sa.exc.DBAPIError:
        log.exception("Deleted rows may linger in the database file until the daily clean-up")
