"""All that the store holds about a member or a server, found through the tables' keys so that none is forgotten."""

import asyncio
import hmac
import logging
import secrets
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any, Literal

import sqlalchemy as sa

from data.store import jobs, schema, scrubbing, temporary_copies
from data.store.database import Connection, Store
from data.store.schema import deletions, members
from data.store.statements import MEMBER, batches, upsert

log = logging.getLogger(__name__)

Owner = Literal["member", "server"]
ENTRY_TABLES = (schema.entries, schema.viewings, schema.lists, schema.list_films)


@cache
def _rows_of(table: sa.Table, children: tuple[sa.Table, ...] = ()) -> sa.ColumnElement[bool] | None:
    """The rows that name the member, or are deleted with them through any chain of keys. None if there can be none.

    `children` are the tables that the chain has come through. Their rows belong only to a parent that is deleted, and
    not to one that merely credits the member.
    """
    keys = [key for key in table.foreign_key_constraints if _cascades(key) or not children]
    direct = [key for key in keys if key.referred_table.name == members.name]
    found = [column == MEMBER for key in direct for column in key.columns]
    if any(_cascades(key) for key in direct):
        return sa.or_(*found)  # each row says whose it is, and another member's must not be exported
    for key in filter(_cascades, keys):
        parent = key.referred_table
        if parent not in (table, *children) and (owned := _rows_of(parent, (*children, table))) is not None:
            found.append(sa.tuple_(*key.columns).in_(sa.select(*_targets(key)).where(owned).correlate(None)))
    if not found:
        return None
    for key in (key for key in keys if _cascades(key) and key.referred_table is table):  # rows that form a tree
        rows = sa.select(*_targets(key)).correlate(None)
        tree = rows.where(sa.or_(*found)).cte(recursive=True)
        tree = tree.union(rows.where(*(column == above for column, above in zip(key.columns, tree.c, strict=True))))
        found.append(sa.tuple_(*key.columns).in_(tree.select()))
    return sa.or_(*found)


def _cascades(key: sa.ForeignKeyConstraint) -> bool:
    return key.ondelete == "CASCADE"


def _targets(key: sa.ForeignKeyConstraint) -> list[sa.Column[Any]]:
    return [element.column for element in key.elements]


def _tables(without: Collection[sa.Table]) -> list[sa.Table]:
    """Those that can hold something about a member."""
    return [table for table in schema.metadata.sorted_tables if table not in without and _rows_of(table) is not None]


@cache
def _query(table: sa.Table, *, counting: bool = False) -> sa.Select[Any]:
    own, columns = _rows_of(table), [sa.func.count()] if counting else map(_readable, table.columns)
    assert own is not None
    return sa.select(*columns).select_from(table).where(own)


async def other_records(db: Connection, member_id: int) -> dict[str, list[dict[str, Any]]]:
    """The rows that the export has no other place for, by table. Films go by title, as ids mean nothing elsewhere."""
    found: dict[str, list[dict[str, Any]]] = {}
    for table in _tables(without=(*ENTRY_TABLES, schema.shares)):
        names = [str(column.name) for column in table.columns]
        for rows in (await db.execute(_query(table), {"member": member_id})).partitions(1000):
            found.setdefault(table.name, []).extend(dict(zip(names, row, strict=True)) for row in rows)
            await asyncio.sleep(0)
    return found


def _readable(column: sa.Column[Any]) -> sa.ColumnElement[Any]:
    if not column.references(schema.films.c.id):
        return column
    film = schema.films.alias()
    return sa.select(film.c.title).where(film.c.id == column).scalar_subquery()


async def count(db: Connection, member_id: int, without: Collection[sa.Table]) -> int:
    return sum([await db.scalar(_query(table, counting=True), {"member": member_id}) for table in _tables(without)])


async def forget_member(store: Store, member_id: int, start_scrub: Callable[[], None] | None = None) -> None:
    """The tables' keys delete what is the member's, and take their name off what they share with others.

    With `start_scrub` it returns once that is committed, and leaves it to the caller to `scrub`.
    """
    if await _forget(store, "member", [member_id]):
        if start_scrub:
            start_scrub()
        else:
            await scrub(store)
    if store.file:
        with suppress(OSError):  # the sweep tries again, and reports it
            temporary_copies.remove_upgrade_copy(store.file)


async def forget_servers(store: Store, guild_ids: Collection[int]) -> None:
    """Members' ratings are their own and stay."""
    if await _forget(store, "server", guild_ids):
        await scrub(store)


async def servers(db: Connection) -> set[int]:
    """Every server that anything is held about."""
    return await _ids(db, "server")


def _id_columns(owner: Owner) -> list[sa.Column[int]]:
    if owner == "member":
        return [members.c.id]
    return [table.c.guild_id for table in reversed(schema.metadata.sorted_tables) if "guild_id" in table.c]


async def _ids(db: Connection, owner: Owner) -> set[int]:
    queries = (sa.select(column).where(column.is_not(None)).distinct() for column in _id_columns(owner))
    return {found for query in queries for found in await db.scalars(query)}


async def delete(db: Connection, owner: Owner, ids: Collection[int]) -> int:
    """Returns how many rows named them. It leaves no record: `forget_member` and `forget_servers` do."""
    statements = (
        sa.delete(column.table).where(column.in_(batch)) for column in _id_columns(owner) for batch in batches([*ids])
    )
    return sum([(await db.execute(statement)).rowcount for statement in statements])


async def _forget(store: Store, owner: Owner, ids: Collection[int]) -> bool:
    """Whether anything was deleted."""
    async with store.writing() as db:
        deleted = await delete(db, owner, ids)
        # Recorded even if nothing was here, as a backup may hold more. One salt for all keeps a restore quick.
        salt = await db.scalar(sa.select(deletions.c.salt).limit(1)) or secrets.token_hex(16)
        shared = {"salt": salt, "made_at": datetime.now(UTC)}
        await upsert(db, deletions, [{"digest": _digest(salt, owner, each), **shared} for each in ids])
        if deleted and store.file:
            await scrubbing.mark_pending(db)  # in case the process ends before the scrub
    return bool(deleted)


def _digest(salt: str, owner: Owner, discord_id: int) -> str:
    return hmac.digest(salt.encode(), f"{owner} {discord_id}".encode(), "sha256").hex()


async def deletions_unknown_to(db: Connection, other: Connection) -> list[dict[str, Any]]:
    """The other store's records that this one lacks. What it has a record of, it has carried out already."""
    known = dict((await db.execute(sa.select(deletions.c.digest, deletions.c.made_at))).all())
    rows = await other.execute(deletions.select())
    return [row._asdict() for row in rows if row.digest not in known or known[row.digest] < row.made_at]


async def named_in(db: Connection, owner: Owner, records: Collection[dict[str, Any]]) -> set[int]:
    """This store's members or servers whose deletion is among the records."""
    salts, digests = {record["salt"] for record in records}, {record["digest"] for record in records}
    return {each for each in await _ids(db, owner) if any(_digest(salt, owner, each) in digests for salt in salts)}


async def finish_scrubbing(store: Store) -> None:
    """Rewrite a file that deletions have left traces in, at most once a day."""
    if await store.scrub_is_pending():
        async with store.writing(alone=True) as db:
            is_due = await jobs.claim(db, "scrub", timedelta(days=1))
        if is_due:
            await store.scrub(however_long=True)


async def scrub(store: Store, *, however_long: bool = False) -> None:
    """The deletion is committed by now, so a failure here must not be reported as one of the deletion."""
    try:
        await store.scrub(however_long=however_long)
    except sa.exc.DBAPIError:
        log.exception("Deleted rows may linger in the database file until the daily clean-up")
