"""What is particular to SQLite: its file, and how a connection is made."""

import asyncio
import os
import secrets
import sqlite3
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any, Self, cast
from urllib.parse import quote

import aiosqlite
from sqlalchemy import exc
from sqlalchemy.ext.asyncio import AsyncConnection

OLDEST_VERSION = (3, 35)  # the first with RETURNING

_LOCK_WAIT_MS = 30_000
_PRAGMAS = (
    f"busy_timeout = {_LOCK_WAIT_MS}",
    "journal_mode = WAL",
    "journal_size_limit = 64000000",  # or the log stays as large as the largest import or restore made it
    "synchronous = FULL",  # a confirmed rating survives a power cut
    "foreign_keys = ON",
    "secure_delete = ON",
)
_STATEMENTS_KEPT = 500


def driver_of(db: AsyncConnection) -> sqlite3.Connection:
    """For calling SQLite on the event loop. A look-up by key takes microseconds, and a trip to the driver's thread
    and back takes far longer on a busy loop, all the while holding up other writers."""
    return _threaded(db).direct


def _threaded(db: AsyncConnection) -> "_Connection":
    assert db.sync_connection is not None, "connected"
    return cast(_Connection, db.sync_connection.connection.driver_connection)


@contextmanager
def sqlalchemy_errors(sql: str) -> Iterator[None]:
    """So that callers meet one kind of error, however a statement was run."""
    try:
        yield
    except sqlite3.Error as error:
        raise getattr(exc, type(error).__name__, exc.DBAPIError)(sql, None, error) from error


def run(db: AsyncConnection, sql: str) -> list[Any]:
    """On the event loop."""
    with sqlalchemy_errors(sql):
        return driver_of(db).execute(sql).fetchall()


async def commit(db: AsyncConnection) -> None:
    """In the driver's thread, as it waits for the disk. It fails if SQLite has already ended the transaction."""
    with sqlalchemy_errors("COMMIT"):
        await _threaded(db).execute_fetchall("COMMIT")


@contextmanager
def waiting_at_most(db: AsyncConnection, milliseconds: int) -> Iterator[None]:
    run(db, f"PRAGMA busy_timeout = {milliseconds}")
    try:
        yield
    finally:
        run(db, f"PRAGMA busy_timeout = {_LOCK_WAIT_MS}")


async def take_write_lock(db: AsyncConnection) -> None:
    """At once if it is free, as it nearly always is. Waiting for another process is left to the driver's thread.

    Lock before reading: a transaction that upgrades later fails at once if another process wrote.
    """
    with suppress(exc.OperationalError), waiting_at_most(db, 0):
        run(db, "BEGIN IMMEDIATE")
        return
    await db.exec_driver_sql("BEGIN IMMEDIATE")


class _Cursor(aiosqlite.Cursor):
    """aiosqlite takes every call to its thread. This goes there only for work."""

    def __init__(self, connection: aiosqlite.Connection, cursor: sqlite3.Cursor) -> None:
        super().__init__(connection, cursor)
        self._direct = cursor
        self._is_in_use = False

    async def execute(self, sql: str, parameters: Any = ()) -> Self:
        await self._call(super().execute, sql, parameters)
        return self

    async def executemany(self, sql: str, parameters: Any) -> Self:
        await self._call(super().executemany, sql, parameters)
        return self

    async def fetchall(self) -> Any:
        return await self._call(super().fetchall)

    async def fetchmany(self, size: int | None = None) -> Any:
        return await self._call(super().fetchmany, size or self.arraysize)

    async def close(self) -> None:
        if self._is_in_use:  # by the thread, after a cancellation
            await super().close()
        else:
            self._direct.close()

    async def _call(self, threaded: Callable[..., Awaitable[Any]], *arguments: Any) -> Any:
        self._is_in_use = True
        result = await threaded(*arguments)
        self._is_in_use = False
        return result


class _Connection(aiosqlite.Connection):
    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(lambda: connection, iter_chunk_size=64)
        self.direct = connection

    def cursor(self) -> _Cursor:  # type: ignore[override]
        """For `async with`, which is how SQLAlchemy opens one."""
        return _Cursor(self, self.direct.cursor())


def _connect(path: Path, option: str) -> sqlite3.Connection:
    """With a URI, as by default SQLite would make a missing file anew."""
    address = f"file:{quote(bytes(path))}?{option}"
    return sqlite3.connect(address, uri=True, check_same_thread=False, cached_statements=_STATEMENTS_KEPT)


def _configured(path: Path) -> sqlite3.Connection:
    connection = _connect(path, "mode=rw")
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
    return connection


async def connect(path: Path) -> aiosqlite.Connection:
    opened: Future[_Connection] = Future()

    def open_connection() -> None:
        if opened.set_running_or_notify_cancel():
            try:
                opened.set_result(_Connection(_configured(path)))
            except Exception as error:
                opened.set_exception(error)

    # Made in a daemon thread, its own thread is one too, so an idle connection does not keep the process alive.
    Thread(target=open_connection, daemon=True).start()
    return await (await asyncio.wrap_future(opened))


def overwrite(path: Path, source: Path) -> None:
    """Replace a database's pages with another's, in one transaction. Other processes may have it open."""
    with closing(_configured(path)) as target, closing(sqlite3.connect(source)) as pages:
        pages.backup(target)


def leave_wal_mode(path: Path) -> None:
    """Then the file stands alone, and reading it makes no others beside it."""
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA journal_mode = DELETE")


def secure_file(path: Path, create: bool) -> None:
    """Readable by its owner alone. SQLite gives its write-ahead log the same permissions."""
    if create:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
    path.chmod(0o600)


def is_empty(path: Path) -> bool:
    return not path.exists() or not path.stat().st_size


def discard_if_empty(path: Path) -> None:
    """A new database must share neither its file nor its log with a process that still has the lost one open."""
    if is_empty(path):
        for suffix in ("-wal", "-shm", ""):
            Path(f"{path}{suffix}").unlink(missing_ok=True)


async def file_id(db: AsyncConnection) -> int:
    """A number in the header that tells a store from its backups, or 0."""
    return int((await db.exec_driver_sql("PRAGMA application_id")).scalar_one())


async def set_file_id(db: AsyncConnection, number: int = 0) -> int:
    """By default a new one."""
    number = number or secrets.randbits(31) | 1
    await db.exec_driver_sql(f"PRAGMA application_id = {number}")
    return number


class FileWatch:
    """Tells whether a path still holds the database that was opened. SQLite would go on writing without a word."""

    def __init__(self, path: Path, own_id: int) -> None:
        self._path, self._seen = path, path.stat()
        self._ids = {own_id, self._id_on_disk()}  # they differ until a new id has left the log

    def has_moved(self) -> bool:
        """Deleted, renamed, or with another file in its place."""
        try:
            return not os.path.samestat(self._path.stat(), self._seen)
        except OSError:
            return True

    def is_lost(self) -> bool:
        """Moved, emptied or overwritten."""
        if self.has_moved():
            return True
        now = self._path.stat()
        if (now.st_size, now.st_mtime_ns) != (self._seen.st_size, self._seen.st_mtime_ns):  # as after any checkpoint
            if not now.st_size or self._id_on_disk() not in self._ids:
                return True
            self._seen = now
        return False

    def _id_on_disk(self) -> int | None:
        """In the file itself, whatever the log says. Reading it without SQLite would drop this process's locks."""
        with suppress(sqlite3.Error), closing(_connect(self._path, "immutable=1")) as db:
            db.execute("PRAGMA writable_schema = ON")  # accepts a file that a checkpoint has yet to extend
            return int(db.execute("PRAGMA application_id").fetchone()[0])
        return None
