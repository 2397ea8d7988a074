"""Opening the database, and its transactions."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Self

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from data.store import scrubbing
from data.store import sqlite as sqlite_driver
from data.store.schema.core import generation
from engine.errors import UsherError

Connection = AsyncConnection

_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg", "postgres": "postgresql+asyncpg"}
_HIGHEST_PORT = 65535
_POSTGRES_LOCK = 0x5553484552
_GENERATION = sa.select(generation.c.token)
_HELD_GENERATION = _GENERATION.with_for_update(read=True)  # PostgreSQL then waits for a restore under way


class StoreError(UsherError):
    """The database cannot be used as it is set up."""


class Store:
    """A migrated database. Queries take a connection from `reading` or `writing`, so several can share a commit."""

    def __init__(self, url: sa.URL) -> None:
        # Error messages reach the logs, so they must not carry members' ratings.
        connect = partial(create_async_engine, hide_parameters=True, pool_use_lifo=True)
        self._generation: int | None = None
        self._turn: AbstractAsyncContextManager[None] = nullcontext()
        self.file = Path(url.database or "") if _is_sqlite(url) else None
        """Where the database is, if it is SQLite."""
        if self.file:
            # No limit on connections, or a few slow snapshots would leave none for the writer.
            connect = partial(connect, url, async_creator=partial(sqlite_driver.connect, self.file), max_overflow=-1)
            self._engine = connect()
            # Each call to the driver is a trip to its thread, and this spares every read the one for a rollback.
            self._readers = connect(isolation_level="AUTOCOMMIT", skip_autocommit_rollback=True, pool_size=32)
            # SQLite has one writer. Queueing here is fair, and quicker than its sleep-and-retry.
            self._turn = asyncio.Lock()
        else:
            # Given the whole URL, asyncpg reads PostgreSQL's usual options in it, such as sslmode.
            dsn = url.set(drivername="postgresql").render_as_string(hide_password=False)
            self._engine = self._readers = connect(
                f"{url.drivername}://", connect_args={"dsn": dsn}, pool_size=10, max_overflow=10, pool_pre_ping=True
            )

    @classmethod
    async def open(cls, url: str, *, create: bool = True) -> Self:
        """Connect, upgrading the tables as needed. Without `create`, a database that has none is refused."""
        address = _async_url(url)
        store = cls(address)
        try:
            if store.file:
                sqlite_driver.secure_file(store.file, create)
            async with store.writing(alone=True) as db:
                await db.run_sync(_migrate, create)
                store._generation = await db.scalar(_GENERATION)
        except (OSError, sa.exc.DBAPIError, CommandError, LookupError, ValueError) as error:
            await store.close()
            reason = "a newer Usher wrote it" if isinstance(error, CommandError) else getattr(error, "orig", error)
            place = address.set(query={}).render_as_string()  # an option may be a password too
            raise StoreError(f"Cannot open the database at {place}: {reason}.") from error
        return store

    async def close(self) -> None:
        await self._readers.dispose()
        await self._engine.dispose()

    def reading(self) -> AbstractAsyncContextManager[Connection]:
        return self._readers.connect()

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
        if self.file:
            async with self._turn, self._readers.connect() as db:
                await scrubbing.scrub(db, however_long)

    async def scrub_is_owed(self) -> bool:
        async with self.reading() as db:
            return bool(self.file) and await scrubbing.is_owed(db)

    async def was_restored(self) -> bool:
        """Whether a backup has replaced the contents since this was opened. If so, open it again."""
        async with self.reading() as db:
            return bool(await db.scalar(_GENERATION) != self._generation)

    @asynccontextmanager
    async def writing(self, *, alone: bool = False) -> AsyncIterator[Connection]:
        """One transaction, committed on leaving. No two with `alone` overlap, even in different processes."""
        # The next writer's turn starts at the commit, and does not wait for the connection to go back to its pool.
        async with AsyncExitStack() as after_the_turn, self._turn:
            db = await after_the_turn.enter_async_context(self._engine.connect())
            async with db.begin():
                await self._lock(db, alone)
                yield db

    async def _lock(self, db: Connection, alone: bool) -> None:
        if self.file:
            # Lock before reading: a transaction that upgrades later fails at once if another process wrote.
            await sqlite_driver.take_write_lock(db)
        elif alone:
            await db.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRES_LOCK)))
        with sqlite_driver.on_this_thread():
            is_current = self._generation is None or await db.scalar(_HELD_GENERATION) == self._generation
        if not is_current:
            raise StoreError("My database has just been restored from a backup. Please try again in a moment.")


async def exclude_writers(db: Connection) -> None:
    """Wait for all other transactions, and hold back new ones until this one ends. Needs `writing(alone=True)`.

    SQLite always works so. In PostgreSQL every writer begins by holding the generation, which this lock waits for.
    """
    if db.dialect.name == "postgresql":
        await db.exec_driver_sql(f"LOCK TABLE {generation.name} IN EXCLUSIVE MODE")


@asynccontextmanager
async def opened_store(url: str, *, create: bool = True) -> AsyncIterator[Store]:
    """For one job from start to end, such as a command-line verb. A failure of the database ends it in one line."""
    store = await Store.open(url, create=create)
    try:
        yield store
    except sa.exc.DBAPIError as error:
        raise StoreError(f"The database cannot be used: {error.orig}.") from error
    finally:
        await store.close()


def _is_sqlite(url: sa.URL) -> bool:
    return url.get_backend_name() == "sqlite"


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
    if _is_sqlite(url) and url.database in (None, "", ":memory:"):
        raise StoreError("The database URL must name a file: ratings kept in memory would be lost.")
    return url


def _migrate(connection: sa.Connection, create: bool) -> None:
    if not create and not sa.inspect(connection).has_table(generation.name):
        raise LookupError("it holds none of Usher's tables")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "data.store:migrations")
    command.upgrade(config, "head")
