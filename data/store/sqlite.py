"""What is particular to SQLite: its file, and how a connection is made."""

import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import aiosqlite
from sqlalchemy.exc import OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection

_LOCK_WAIT_MS = 30_000
_PRAGMAS = (
    f"busy_timeout = {_LOCK_WAIT_MS}",
    "journal_mode = WAL",
    "journal_size_limit = 64000000",  # or the log stays as large as the largest import or restore made it
    "synchronous = FULL",  # a confirmed rating survives a power cut
    "foreign_keys = ON",
    "secure_delete = ON",
)
_ON_THIS_THREAD = ContextVar("on_this_thread", default=False)


@contextmanager
def on_this_thread(wanted: bool = True) -> Iterator[None]:
    """Inside, the task calls SQLite directly. A look-up by key takes microseconds, and a trip to the driver's thread
    and back takes far longer on a busy event loop, all the while holding up other writers."""
    token = _ON_THIS_THREAD.set(wanted)
    try:
        yield
    finally:
        _ON_THIS_THREAD.reset(token)


@asynccontextmanager
async def waiting_at_most(db: AsyncConnection, milliseconds: int) -> AsyncIterator[None]:
    await db.exec_driver_sql(f"PRAGMA busy_timeout = {milliseconds}")
    try:
        yield
    finally:
        await db.exec_driver_sql(f"PRAGMA busy_timeout = {_LOCK_WAIT_MS}")


async def take_write_lock(db: AsyncConnection) -> None:
    """At once if it is free, as it nearly always is. Waiting for another process is left to the driver's thread."""
    with on_this_thread(), suppress(OperationalError):
        async with waiting_at_most(db, 0):
            await db.exec_driver_sql("BEGIN IMMEDIATE")
            return
    await db.exec_driver_sql("BEGIN IMMEDIATE")


class _Connection(aiosqlite.Connection):
    """aiosqlite takes every call to its thread, even opening and closing a cursor, which do no I/O."""

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if _ON_THIS_THREAD.get() or fn.__qualname__ in ("Connection.cursor", "Cursor.close"):
            return fn(*args, **kwargs)
        return await super()._execute(fn, *args, **kwargs)  # type: ignore[no-untyped-call]


def _configured(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, check_same_thread=False)
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
    return connection


async def connect(path: Path) -> aiosqlite.Connection:
    connection = _Connection(lambda: _configured(path), iter_chunk_size=64)
    connection._thread.daemon = True  # as SQLAlchemy does: an idle connection must not keep the process alive
    try:
        return await connection
    except sqlite3.Error:
        connection._thread.join()  # it is ending, and prints a traceback if the event loop closes first
        raise


def overwrite(path: Path, source: Path) -> None:
    """Replace a database's pages with another's, in one transaction. Other processes may have it open."""
    with closing(_configured(path)) as target, closing(sqlite3.connect(source)) as pages:
        pages.backup(target)


def secure_file(path: Path, create: bool) -> None:
    """Readable by its owner alone. SQLite gives its write-ahead log the same permissions."""
    if create:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
    path.chmod(0o600)
