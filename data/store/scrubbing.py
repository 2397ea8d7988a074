"""Wiping the traces of deleted rows from SQLite's files."""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from data.store.sqlite import waiting_at_most

QUICK_REWRITE_BYTES = 100_000_000
_READER_WAIT_MS = 1000
_FILE_BYTES = sa.text("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")


async def scrub(db: AsyncConnection, however_long: bool) -> None:
    """Deleting zeroes a row, but not its copies in the log, nor those that it left when it moved between pages.

    Removing those keeps all writers waiting. So where the file is large, or a long read such as a backup still needs
    the old pages, the work is only marked as pending, in the file's `user_version`.
    """
    await mark_pending(db)
    if rewrite := however_long or await db.scalar(_FILE_BYTES) <= QUICK_REWRITE_BYTES:
        await db.exec_driver_sql("VACUUM")
    if await empty_log(db) and rewrite:
        await db.exec_driver_sql("PRAGMA user_version = 0")


async def mark_pending(db: AsyncConnection) -> None:
    await db.exec_driver_sql("PRAGMA user_version = 1")


async def is_pending(db: AsyncConnection) -> bool:
    return bool(await db.scalar(sa.text("PRAGMA user_version")))


async def empty_log(db: AsyncConnection) -> bool:
    """False if a reader was in the way."""
    with waiting_at_most(db, _READER_WAIT_MS):
        return not await db.scalar(sa.text("PRAGMA wal_checkpoint(TRUNCATE)"))
