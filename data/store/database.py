"""Opening the database, and its transactions."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Self

import aiosqlite
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from data.store import migrations, scrubbing, temporary_copies
from data.store import sqlite as sqlite_driver
from data.store.commits import SharedCommits
from data.store.schema import generation
from engine.errors import UsherError

Connection = AsyncConnection

_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg", "postgres": "postgresql+asyncpg"}
_HIGHEST_PORT = 65535
_MOST_IDLE = 16
_LOST = "My database has been removed or replaced, so I cannot save anything. Please tell whoever runs this bot."
_POSTGRES_LOCK = 0x5553484552
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_GENERATION = sa.select(generation.c.token)
_GENERATION_SQL = str(_GENERATION)
_HELD_GENERATION = _GENERATION.with_for_update(read=True)  # PostgreSQL then waits for a restore under way


class StoreError(UsherError):
    """The database cannot be used as it is set up."""


class DamagedStoreError(StoreError):
    """SQLite cannot read its file."""


class Store:
    """A database. Queries take a connection from `reading` or `writing`, so several can share a commit."""

    def __init__(self, url: sa.URL) -> None:
        # Error messages reach the logs, so they must not carry members' ratings.
        connect = partial(create_async_engine, hide_parameters=True, pool_use_lifo=True)
        self._place = _place(url)
        self._generation: int | None = None
        self._watch: sqlite_driver.FileWatch | None = None
        self.revision: str | None = None
        """Its last migration. None while it has no tables."""
        self._commits: SharedCommits | None = None
        self._idle_readers: list[Connection] | None = None
        self.file = _file(url)
        """Where the database is, if it is SQLite."""
        if self.file:
            # No limit on connections, or a few slow snapshots would leave none for the writer.
            connect = partial(connect, url, async_creator=partial(self._connect, self.file), max_overflow=-1)
            self._engine = connect()
            # Each call to the driver is a trip to its thread, and this spares every read the one for a rollback.
            self._readers = connect(isolation_level="AUTOCOMMIT", skip_autocommit_rollback=True)
            self._commits, self._idle_readers = SharedCommits(self._engine, self._check_file), []
        else:
            # Given the whole URL, asyncpg reads PostgreSQL's usual options in it, such as sslmode.
            dsn = url.set(drivername="postgresql").render_as_string(hide_password=False)
            self._engine = self._readers = connect(
                f"{url.drivername}://", connect_args={"dsn": dsn}, pool_size=10, max_overflow=10, pool_pre_ping=True
            )

    @classmethod
    async def open(cls, url: str, *, create: bool = True, migrate: bool = True) -> Self:
        """Connect. Without `create`, a database that is missing or has none of Usher's tables is refused."""
        store = cls(_async_url(url))
        try:
            await store._inspect(create)
            if migrate:
                await store.migrate()
        except BaseException:
            await store.close()
            raise
        return store

    async def _inspect(self, create: bool) -> None:
        with self._opening():
            if self.file and sqlite3.sqlite_version_info < sqlite_driver.OLDEST_VERSION:
                needed = ".".join(map(str, sqlite_driver.OLDEST_VERSION))
                raise StoreError(
                    f"Usher needs SQLite {needed} or later, and this Python has {sqlite3.sqlite_version}. "
                    "`uv sync --managed-python` installs one with a newer SQLite."
                )
            # Opening an empty file would delete the log beside it.
            if create or not (self.file and sqlite_driver.is_empty(self.file)):
                if self.file:
                    sqlite_driver.secure_file(self.file, create)
                async with self.writing(alone=True) as db:
                    await self._read_state(db)
            if not (create or self.revision):
                raise StoreError(
                    f"The database at {self._place} is missing or empty. Put it back, or run `usher restore FILE` "
                    "with your latest backup. To start again with no ratings, run `usher init`."
                )

    async def _read_state(self, db: Connection) -> None:
        self.revision = await db.run_sync(migrations.revision_of)
        if self.revision and self.revision not in migrations.revisions():
            raise ValueError("a newer Usher wrote it")
        self._generation = await db.scalar(_GENERATION) if self.revision else None

    @property
    def is_outdated(self) -> bool:
        return self.revision != migrations.revisions()[0]

    async def migrate(self) -> None:
        """Bring the tables up to date in one transaction, first keeping a copy of a SQLite file that has any."""
        with self._opening():
            if self.is_outdated:
                self._generation = None  # another process may be first, and a migration may change it
                async with self.writing(alone=True) as db:
                    await self._read_state(db)
                    if self.file and self.revision and self.is_outdated:
                        await asyncio.to_thread(temporary_copies.keep_before_upgrade, self.file)
                    await db.run_sync(migrations.upgrade)
                    await self._read_state(db)
            if self.file:
                async with self.writing() as db:
                    own_id = await sqlite_driver.file_id(db) or await sqlite_driver.set_file_id(db)
                async with self.reading() as db:
                    await db.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")  # the watch reads only the file
                self._watch = sqlite_driver.FileWatch(self.file, own_id)

    @contextmanager
    def _opening(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sa.exc.DBAPIError, ValueError) as error:
            raise _failure(f"Cannot open the database at {self._place}", error) from error

    async def _connect(self, file: Path) -> aiosqlite.Connection:
        if self._watch and self._watch.has_moved():
            raise StoreError(_LOST)
        return await sqlite_driver.connect(file)

    @property
    def is_lost(self) -> bool:
        """Whether SQLite's file was deleted, emptied or replaced since this was opened. Then nothing is committed."""
        return bool(self._watch and self._watch.is_lost())

    async def empty_orphaned_log(self) -> None:
        """A file that is moved leaves its log behind, which has its last commits and would corrupt another database."""
        if self._commits and self._watch and self._watch.has_moved():
            with suppress(StoreError, sa.exc.DBAPIError):
                async with self._commits.paused() as db:
                    await scrubbing.empty_log(db)

    async def close(self) -> None:
        await self.empty_orphaned_log()
        if self._commits:
            await self._commits.close()
        idle, self._idle_readers = self._idle_readers, None
        for db in idle or ():
            await db.close()
        await self._readers.dispose()
        await self._engine.dispose()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Connection]:
        # SQLite's connections are kept at hand, as going through the pool costs more than most reads.
        db = self._idle_readers.pop() if self._idle_readers else await self._readers.connect()
        is_kept = False
        try:
            yield db
            if self._idle_readers is not None and len(self._idle_readers) < _MOST_IDLE and not db.invalidated:
                self._idle_readers.append(db)
                is_kept = True
        finally:
            if not is_kept:
                await asyncio.shield(db.close())

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Connection]:
        """For reads that must all see the same moment."""
        async with self._engine.connect() as db:
            if self.file:
                await db.exec_driver_sql("BEGIN")
            else:
                await db.execution_options(isolation_level="REPEATABLE READ")
            yield db

    async def scrub(self, *, however_long: bool = False) -> None:
        """Leave no trace of deleted rows in SQLite's files. PostgreSQL's are for its own vacuum to clean."""
        if self._commits:
            async with self._commits.paused() as db:
                await scrubbing.scrub(db, however_long)

    async def scrub_is_pending(self) -> bool:
        async with self.reading() as db:
            return bool(self.file) and await scrubbing.is_pending(db)

    async def was_restored(self) -> bool:
        """Whether a backup has replaced the contents since this was opened. If so, open it again."""
        async with self.reading() as db:
            return bool(await db.scalar(_GENERATION) != self._generation)

    @asynccontextmanager
    async def writing(self, *, alone: bool = False) -> AsyncIterator[Connection]:
        """All or nothing, and committed on leaving. No two with `alone` overlap, even in different processes."""
        async with self._commits.writing() if self._commits else self._engine.begin() as db:
            try:
                await self._lock(db, alone)
                yield db
            except Exception:
                self._check_file()  # rows read from an overwritten file can make anything fail
                raise

    def _check_file(self) -> None:
        if self.is_lost:
            raise StoreError(_LOST)

    async def _lock(self, db: Connection, alone: bool) -> None:
        if alone and not self.file:
            await db.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRES_LOCK)))
        if self._generation is None:
            return
        current = sqlite_driver.run(db, _GENERATION_SQL)[0][0] if self.file else await db.scalar(_HELD_GENERATION)
        if current != self._generation:
            raise StoreError("My database has just been restored from a backup. Please try again in a moment.")


async def exclude_writers(db: Connection) -> None:
    """Wait for all other transactions, and hold back new ones until this one ends. Needs `writing(alone=True)`.

    SQLite always works so. In PostgreSQL every writer begins by holding the generation, which this lock waits for.
    """
    if db.dialect.name == "postgresql":
        await db.exec_driver_sql(f"LOCK TABLE {generation.name} IN EXCLUSIVE MODE")


@asynccontextmanager
async def opened_store(url: str, *, create: bool = True, migrate: bool = True) -> AsyncIterator[Store]:
    async with closing_store(await Store.open(url, create=create, migrate=migrate)) as store:
        yield store


@asynccontextmanager
async def closing_store(store: Store) -> AsyncIterator[Store]:
    """For one job from start to end, such as a command-line verb. A failure of the database ends it in one line."""
    try:
        yield store
    except sa.exc.DBAPIError as error:
        raise _failure("The database cannot be used", error) from error
    finally:
        await store.close()


def _failure(what: str, error: Exception) -> StoreError:
    reason = getattr(error, "orig", error)
    if getattr(reason, "sqlite_errorcode", None) not in _DAMAGE_CODES:
        return StoreError(f"{what}: {reason}.")
    # Not done for them: a running bot would go on writing to the file that was moved.
    advice = "Stop the bot, move that file and any -wal and -shm files beside it away, and run `usher restore FILE`."
    return DamagedStoreError(f"{what}: {reason}. {advice}")


def sqlite_file(url: str) -> Path | None:
    return _file(_async_url(url))


def place_of(url: str) -> str:
    """Where a database is, without any password."""
    return _place(_async_url(url))


def _place(url: sa.URL) -> str:
    # An option may be a password too.
    return str(_file(url) or url.set(drivername="postgresql", query={}).render_as_string())


def _file(url: sa.URL) -> Path | None:
    return Path(url.database or "").absolute() if url.get_backend_name() == "sqlite" else None


def _async_url(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (sa.exc.ArgumentError, KeyError, ValueError):
        raise StoreError("The database URL must look like sqlite:///usher.db or postgresql://user@host/name.") from None
    if "@" in (url.host or ""):
        raise StoreError("The database URL has an @ in its password. Write it as %40.")
    if not 0 <= (url.port or 0) <= _HIGHEST_PORT:
        raise StoreError(f"The database URL's port must be at most {_HIGHEST_PORT}.")
    if _file(url) and url.database in (None, "", ":memory:"):
        raise StoreError("The database URL must name a file: ratings kept in memory would be lost.")
    return url
