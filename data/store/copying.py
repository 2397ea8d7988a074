"""Backups. One is a SQLite file with the same tables, whichever database it came from or goes back to."""

import asyncio
import secrets
import shutil
import sqlite3
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from data.store.database import Connection, Store, StoreError, exclude_writers, opened_store
from data.store.schema import core, metadata
from data.store.schema.base import Moment
from data.store.sqlite import overwrite, secure_file
from data.store.urls import file_url

_BATCH_ROWS = 20_000
_SQLITE_HEADER = b"SQLite format 3"
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


async def back_up(store: Store, path: Path) -> int:
    """Copy the store as it is at one moment, while the bot goes on writing. Returns the number of ratings."""
    if path.exists():  # noqa: ASYNC240 (the command line has nothing else to do meanwhile)
        raise StoreError(f"{path} exists already. Choose a new name, so that no earlier backup is lost.")
    if not path.parent.is_dir():
        raise StoreError(f"There is no folder {path.parent}.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".usher-backup-") as scratch:
        draft = Path(scratch) / "backup.db"
        if store.file:
            secure_file(draft, create=True)
            async with store.reading() as db:
                await db.execute(sa.text("VACUUM INTO :path"), {"path": str(draft)})
        async with opened_store(file_url(draft)) as backup, backup.writing() as target:
            if not store.file:
                async with store.snapshot() as source:
                    await _replace_contents(source, target)
            ratings = await _ratings(target)
        draft.rename(path)
    return ratings


async def restore_to(url: str, path: Path, *, replace: bool) -> int:
    """As `restore`, and says what to do where the database is too damaged to be opened."""
    async with AsyncExitStack() as until_done:
        try:
            store = await until_done.enter_async_context(opened_store(url))
        except StoreError as error:
            if getattr(getattr(error.__cause__, "orig", None), "sqlite_errorcode", None) not in _DAMAGE_CODES:
                raise
            # Not done here: a running bot would go on writing to the file that was moved.
            advice = "Stop the bot, move that file and any -wal and -shm files beside it away, and restore again."
            raise StoreError(f"{error} {advice}") from error
        return await restore(store, path, replace=replace)


async def restore(store: Store, path: Path, *, replace: bool) -> int:
    """Make the store what the backup holds, in one transaction. Returns the number of ratings."""
    with path.open("rb") as stream:
        if stream.read(len(_SQLITE_HEADER)) != _SQLITE_HEADER:
            raise StoreError(f"{path} is not a file that `usher backup` wrote.")
    # Beside the database, as the system's temporary folder may be small, or on a disk that is not encrypted.
    with tempfile.TemporaryDirectory(dir=store.file and store.file.parent, prefix=".usher-restore-") as scratch:
        # A backup from an older release is migrated first, and that must not alter the operator's file.
        copy = shutil.copyfile(path, Path(scratch) / "backup.db")
        if (wal := path.with_name(f"{path.name}-wal")).exists():  # a database's own file serves as a backup too
            shutil.copyfile(wal, f"{copy}-wal")
        async with opened_store(file_url(copy), create=False) as backup, backup.writing() as source:
            if not await is_whole(source):
                raise StoreError(f"{path} is damaged.")
            ratings = await _ratings(source)
            async with store.writing(alone=True) as target:
                await exclude_writers(target)
                if not replace and await target.scalar(sa.select(sa.exists().select_from(core.entries))):
                    raise StoreError("The database holds ratings. Back it up, then pass --replace to overwrite it.")
                if store.file:
                    await _continue_ids(source, after=target)
                else:
                    await _replace_contents(source, target)
                # From this commit on, a running bot refuses changes until it has opened the store afresh.
                for db in (source, target):
                    await db.execute(sa.update(core.generation).values(token=secrets.randbits(62)))
        if store.file:
            try:
                await asyncio.to_thread(overwrite, store.file, copy)
            except sqlite3.Error as error:
                raise StoreError(f"Nothing was restored: {error}.") from error
    return ratings


async def is_whole(db: Connection) -> bool:
    """Reads every page of a SQLite database."""
    return (await db.exec_driver_sql("PRAGMA quick_check")).scalar() == "ok"


async def _replace_contents(source: Connection, target: Connection) -> None:
    tables = [table for table in metadata.sorted_tables if table is not core.generation]
    # Building an index once is far quicker than adding to it row by row. In PostgreSQL, dropping one stops all readers.
    rebuilt = core.entries.indexes if target.dialect.name == "sqlite" else set()
    for index in rebuilt:
        await target.execute(sa.schema.DropIndex(index))
    for table in reversed(tables):
        await target.execute(sa.delete(table))
    for table in tables:
        # A merged film points at its survivor, which has to be there first.
        order = [table.c.merged_into.is_not(None)] if table is core.films else []
        stored = sa.select(*map(_as_stored, table.columns)).order_by(*order)
        async for rows in (await source.stream(stored)).partitions(_BATCH_ROWS):
            await _load(target, table, list(map(tuple, rows)))
    await _continue_ids(target, after=source)
    for index in rebuilt:
        await target.execute(sa.schema.CreateIndex(index))


def _as_stored(column: sa.Column[Any]) -> sa.ColumnElement[Any]:
    """Times as numbers and JSON as text, which both databases take back as they are."""
    if isinstance(column.type, sa.JSON):
        return sa.cast(column, sa.Text)
    return sa.type_coerce(column, sa.BigInteger) if isinstance(column.type, Moment) else column


async def _load(db: Connection, table: sa.Table, rows: list[tuple[Any, ...]]) -> None:
    """Each driver's own way with many rows."""
    if db.dialect.name == "sqlite":
        await db.exec_driver_sql(str(sa.insert(table).compile(db.sync_connection)), rows)
    else:
        driver: Any = (await db.get_raw_connection()).driver_connection
        await driver.copy_records_to_table(table.name, records=rows, columns=table.columns.keys())


async def _ratings(db: Connection) -> int:
    return int(await db.scalar(sa.select(sa.func.count(core.entries.c.stars))) or 0)


async def _continue_ids(db: Connection, after: Connection) -> None:
    """Buttons hold ids of deleted rows too, so no id that either database gave out may come round again."""
    for table in metadata.sorted_tables:
        if table.autoincrement_column is not None:
            await _set_last_id(db, table, max(await _last_id(db, table), await _last_id(after, table)))


async def _last_id(db: Connection, table: sa.Table) -> int:
    if db.dialect.name == "sqlite":
        query = "SELECT seq FROM sqlite_sequence WHERE name = :name"
    else:
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))"
    return int(await db.scalar(sa.text(query), {"name": table.name}) or 0)


async def _set_last_id(db: Connection, table: sa.Table, last: int) -> None:
    if db.dialect.name == "sqlite":
        statements = [
            "DELETE FROM sqlite_sequence WHERE name = :name",
            "INSERT INTO sqlite_sequence VALUES (:name, :last)",
        ]
    else:
        statements = ["SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)"] if last else []
    for statement in statements:
        await db.execute(sa.text(statement), {"name": table.name, "last": last})
