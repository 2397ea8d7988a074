"""Backups. One is a SQLite file with the same tables, whichever database it came from or goes back to.

SQLite notices neither a missing end of a page nor a changed value. So a backup carries a CRC-32 of itself, in the
header's application id. The offsets are those of https://www.sqlite.org/fileformat.html#the_database_header.
"""

import asyncio
import os
import secrets
import shutil
import sqlite3
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import sqlalchemy as sa

from data.store import migrations, personal_data, schema, scrubbing, withdrawals
from data.store.database import Connection, DamagedStoreError, Store, StoreError, exclude_writers, opened_store
from data.store.schema import metadata
from data.store.sqlite import file_id, leave_wal_mode, overwrite, secure_file, set_file_id
from data.store.statements import upsert
from data.store.temporary_copies import scratch_folder
from data.store.urls import file_url

_BATCH_ROWS = 20_000
_FIRST_WITH_RECORDS = "0007"

_MAGIC = b"SQLite format 3\0"
_HEADER_BYTES = 100
_PAGE_SIZE, _PAGE_COUNT, _CHECKSUM = slice(16, 18), slice(28, 32), slice(68, 72)
_JOURNAL_MODE, _WAL = slice(18, 20), b"\2\2"


@dataclass(frozen=True)
class Backup:
    """A verified and migrated copy of the operator's file."""

    store: Store
    predates_records: bool
    """Whether it was made before deletions and withdrawals were recorded."""


@dataclass(frozen=True)
class Restored:
    ratings: int
    members_deleted: int
    servers_removed: int
    withdrawals: int


async def back_up(store: Store, path: Path, data_dir: Path) -> int:
    """Copy the store as it is at one moment, while the bot goes on writing. Returns the number of ratings."""
    if path.exists():  # noqa: ASYNC240 (the command line has nothing else to do meanwhile)
        raise StoreError(f"{path} exists already. Choose a new name, so that no earlier backup is lost.")
    if not path.parent.is_dir():
        raise StoreError(f"There is no folder {path.parent}.")
    async with scratch_folder(path.parent, data_dir) as scratch:
        secure_file(draft := scratch / "backup.db", create=True)
        if store.file:
            async with store.reading() as db:
                await db.execute(sa.text("VACUUM INTO :path"), {"path": str(draft)})
        async with opened_store(file_url(draft), migrate=False) as backup, backup.writing() as target:
            if not store.file:
                await target.run_sync(migrations.upgrade, str(store.revision))
                async with store.snapshot() as source:
                    await _replace_contents(source, target)
            ratings = await _ratings(target)
        leave_wal_mode(draft)
        seal(draft)
        draft.rename(path)
    return ratings


@asynccontextmanager
async def verified(path: Path, data_dir: Path) -> AsyncIterator[Backup]:
    """Reads all of the backup. The work is done on a copy, as the operator's file must stay as it is."""
    # In the data folder, as the system's temporary folder may be small, or on a disk that is not encrypted.
    async with scratch_folder(data_dir, data_dir) as scratch:
        copy = shutil.copyfile(path, scratch / "backup.db")
        verify(copy, path)
        if (wal := path.with_name(f"{path.name}-wal")).exists():  # a database's own file serves as a backup too
            shutil.copyfile(wal, f"{copy}-wal")
        try:
            async with opened_store(file_url(copy), migrate=False) as store, store.writing() as db:
                if (revision := store.revision) is None:
                    raise StoreError(f"{path} is not a file that `usher backup` wrote.")
                fault = await _fault(db)
        except (DamagedStoreError, UnicodeError, sa.exc.NoSuchTableError) as error:
            raise damaged(path, "SQLite cannot read it") from error
        except StoreError as error:
            reason = str(error).replace(str(copy), str(path))
            raise StoreError(f"{reason} Nothing was restored.") from error
        if fault:
            raise damaged(path, fault)
        async with opened_store(file_url(copy), migrate=False) as store:
            yield Backup(store, revision < _FIRST_WITH_RECORDS)


async def _fault(db: Connection) -> str:
    """What is wrong with a backup, if anything. A sound one is left migrated."""
    if (await db.exec_driver_sql("PRAGMA integrity_check(1)")).scalar() != "ok":
        return "its tables and indexes are inconsistent"
    if (await db.exec_driver_sql("PRAGMA foreign_key_check")).first():
        return "some rows refer to others that are missing"
    await db.run_sync(migrations.upgrade)
    found = await _tables(db)
    if any(
        name not in found or {*found[name].c.keys()} != {*table.c.keys()} for name, table in metadata.tables.items()
    ):
        return "its tables are not Usher's"
    return ""


async def restore(store: Store, backup: Backup, *, replace: bool) -> Restored:
    """Make the store what the backup holds, less what has been deleted or withdrawn since, in one transaction.

    The store is migrated, or has no tables. An interrupted restore leaves it so, and never empty but usable.
    """
    async with backup.store.writing() as source, store.writing(alone=True) as target:
        undone = (0, 0, 0)
        if store.revision:
            await exclude_writers(target)
            if not replace and await target.scalar(sa.select(sa.exists().select_from(schema.entries))):
                raise StoreError("The database holds ratings. Back it up, then pass --replace to overwrite it.")
            undone = await _repeat_removals(target, source, backup.predates_records)
            await _continue_ids(source, after=target)
            # From this commit on, a running bot refuses changes until it has opened the store afresh.
            await _new_generation(target)
        if store.file:
            await set_file_id(source, await file_id(target))  # or a running bot would take its file for lost
        else:
            await target.run_sync(migrations.upgrade)
            await _replace_contents(source, target)
        await _new_generation(source)
        if any(undone):
            await scrubbing.mark_pending(source)
        ratings = await _ratings(source)
    if store.file and backup.store.file:
        try:
            await asyncio.to_thread(overwrite, store.file, backup.store.file)
        except sqlite3.Error as error:
            raise StoreError(f"Nothing was restored: {error}.") from error
        if any(undone):
            await personal_data.scrub(store, however_long=True)
    return Restored(ratings, *undone)


async def _repeat_removals(current: Connection, backup: Connection, unrecorded: bool) -> tuple[int, int, int]:
    """Returns how many members, servers and consents it took out of the backup."""
    later = await personal_data.deletions_unknown_to(backup, current)
    members = await personal_data.named_in(backup, "member", later)
    servers = await personal_data.named_in(backup, "server", later)
    await personal_data.delete(backup, "member", members)
    await personal_data.delete(backup, "server", servers)
    # The backup may be the newer of the two. Nothing may be copied into it of those whom it has deleted.
    newer = await personal_data.deletions_unknown_to(current, backup)
    gone = await personal_data.named_in(current, "member", newer) | await personal_data.named_in(
        current, "server", newer
    )
    await upsert(backup, schema.deletions, later)
    return len(members), len(servers), await withdrawals.repeat(current, backup, without=gone, unrecorded=unrecorded)


async def _new_generation(db: Connection) -> None:
    await db.execute(sa.update(schema.generation).values(token=secrets.randbits(62)))


async def _tables(db: Connection) -> dict[str, sa.Table]:
    """Those that the database has, which may be an older release's. Each comes after those that it points at."""
    found = sa.MetaData()
    await db.run_sync(found.reflect)
    return {table.name: table for table in found.sorted_tables}


async def is_whole(db: Connection) -> bool:
    """Reads every page of a SQLite database."""
    return (await db.exec_driver_sql("PRAGMA quick_check")).scalar() == "ok"


async def _replace_contents(source: Connection, target: Connection) -> None:
    found = await _tables(source if source.dialect.name == "sqlite" else target)
    tables = [table for name, table in found.items() if name not in (schema.generation.name, "alembic_version")]
    # Building an index once is far quicker than adding to it row by row. In PostgreSQL, dropping one stops all readers.
    rebuilt = found[schema.entries.name].indexes if target.dialect.name == "sqlite" else set()
    for index in rebuilt:
        await target.execute(sa.schema.DropIndex(index))
    for table in reversed(tables):
        await target.execute(sa.delete(table))
    for table in tables:
        # A merged film points at its survivor, which has to be there first.
        order = [table.c.merged_into.is_not(None)] if table.name == schema.films.name else []
        stored = sa.select(*map(_as_stored, table.columns)).order_by(*order)
        async for rows in (await source.stream(stored)).partitions(_BATCH_ROWS):
            await _load(target, table, list(map(tuple, rows)))
    await _continue_ids(target, after=source)
    for index in rebuilt:
        await target.execute(sa.schema.CreateIndex(index))


def _as_stored(column: sa.Column[Any]) -> sa.ColumnElement[Any]:
    """JSON as text, which both databases take back as it is."""
    return sa.cast(column, sa.Text) if isinstance(column.type, sa.JSON) else column


async def _load(db: Connection, table: sa.Table, rows: list[tuple[Any, ...]]) -> None:
    """Each driver's own way with many rows."""
    if db.dialect.name == "sqlite":
        await db.exec_driver_sql(str(sa.insert(table).compile(db.sync_connection)), rows)
    else:
        driver: Any = (await db.get_raw_connection()).driver_connection
        await driver.copy_records_to_table(table.name, records=rows, columns=table.columns.keys())


async def _ratings(db: Connection) -> int:
    return int(await db.scalar(sa.select(sa.func.count(schema.entries.c.stars))) or 0)


async def _continue_ids(db: Connection, after: Connection) -> None:
    """Buttons hold ids of deleted rows too, so no id that either database gave out may come round again."""
    present = await db.run_sync(lambda connection: sa.inspect(connection).get_table_names())
    for table in metadata.sorted_tables:
        if table.autoincrement_column is not None and table.name in present:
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


def seal(path: Path) -> None:
    """Write the checksum into a closed database that is not in WAL mode, and flush it to the disk."""
    with path.open("r+b") as file:
        checksum = _checksum(file)
        file.seek(_CHECKSUM.start)
        file.write(checksum)
        file.flush()
        os.fsync(file.fileno())


def verify(path: Path, name: Path) -> None:
    """Check the length and the checksum of the file at `path`, which the operator knows by `name`."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
        if not header.startswith(_MAGIC):
            raise StoreError(f"{name} is not a file that `usher backup` wrote.")
        page_size = int.from_bytes(header[_PAGE_SIZE])
        expected = int.from_bytes(header[_PAGE_COUNT]) * (65536 if page_size == 1 else page_size)
        if (size := path.stat().st_size) < max(expected, _HEADER_BYTES):
            raise damaged(name, f"it is cut short, at {size:,} bytes")
        # Backups of Usher 0.2.0 have no checksum. They are in WAL mode, as is any file that has served as the store.
        if header[_JOURNAL_MODE] != _WAL and any(header[_CHECKSUM]) and header[_CHECKSUM] != _checksum(file):
            raise damaged(name, "it has changed since it was written")


def damaged(name: Path, reason: object) -> StoreError:
    return StoreError(f"{name} is damaged: {reason}. Nothing was restored.")


def _checksum(file: BinaryIO) -> bytes:
    file.seek(0)
    header = bytearray(file.read(_HEADER_BYTES))
    del header[_CHECKSUM]
    checksum = zlib.crc32(header)
    while block := file.read(1 << 20):
        checksum = zlib.crc32(block, checksum)
    return checksum.to_bytes(4)
