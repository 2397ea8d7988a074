"""Group commit for SQLite, which has one writer at a time and flushes the disk at every commit."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from data.store import sqlite


class _Turn:
    """A lock that wakes all who wait, in order. Most writers never pause, so they all finish in one pass of the event
    loop. `asyncio.Lock` takes a pass for each, and on a busy loop its queue only grows."""

    def __init__(self) -> None:
        self.is_taken = False
        self._released = asyncio.Event()

    async def __aenter__(self) -> None:
        while self.is_taken:
            await self._released.wait()
        self.is_taken = True

    async def __aexit__(self, *_: object) -> None:
        self.is_taken = False
        self._released.set()
        self._released.clear()


class SharedCommits:
    """Writers take turns in one transaction, and each then waits for its commit.

    The first of them puts the commit in the queue, so it covers just those who were already waiting. Each of the
    others has a savepoint, and takes back only its own work if it fails.
    """

    def __init__(self, engine: AsyncEngine, before_commit: Callable[[], None]) -> None:
        self._engine, self._before_commit = engine, before_commit
        self._db: AsyncConnection | None = None
        self._turn = _Turn()
        self._waiting: list[asyncio.Future[None]] = []
        self._commits: set[asyncio.Task[None]] = set()
        sa.event.listen(engine.sync_engine, "handle_error", _keep_connection)

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[AsyncConnection]:
        async with self._turn:
            is_first = not self._waiting
            db = await self._connection()
            try:
                if is_first:
                    await sqlite.take_write_lock(db)
                else:
                    sqlite.run(db, "SAVEPOINT writer")
                yield db
                if not is_first:
                    sqlite.run(db, "RELEASE writer")
            except BaseException as error:
                await (self._abandon(error) if is_first else self._take_back(db))
                raise
            self._waiting.append(committed := asyncio.get_running_loop().create_future())
            if is_first:
                self._commits.add(task := asyncio.create_task(self._commit_in_turn()))
                task.add_done_callback(self._commits.remove)
        await committed

    @asynccontextmanager
    async def paused(self) -> AsyncIterator[AsyncConnection]:
        """The writers' connection, outside any transaction. No writer starts meanwhile."""
        async with self._turn:
            await self._commit()
            yield await self._connection()

    async def close(self) -> None:
        if self._commits:
            await asyncio.wait(self._commits)
        if not self._turn.is_taken:
            await self._disconnect()

    async def _connection(self) -> AsyncConnection:
        if self._db is None:
            self._db = await self._engine.connect()
            await self._db.begin()  # only so that SQLAlchemy leaves the transactions to this class
        return self._db

    async def _disconnect(self) -> None:
        db, self._db = self._db, None
        if db:
            await db.close()

    async def _commit_in_turn(self) -> None:
        async with self._turn:
            await self._commit()

    async def _commit(self) -> None:
        if not (self._db and self._waiting):
            return
        try:
            self._before_commit()
            await sqlite.commit(self._db)
        except BaseException as error:
            await self._abandon(error)
            if not isinstance(error, Exception):
                raise
        else:
            self._tell(None)

    async def _take_back(self, db: AsyncConnection) -> None:
        try:
            await db.exec_driver_sql("ROLLBACK TO writer")
            sqlite.run(db, "RELEASE writer")
        except BaseException as error:  # after some failures, such as a full disk, SQLite has ended the transaction
            await self._abandon(error)

    async def _abandon(self, error: BaseException) -> None:
        self._tell(error if isinstance(error, Exception) else InterruptedError("The transaction was cancelled"))
        with suppress(sa.exc.DBAPIError):
            await self._disconnect()  # which rolls back

    def _tell(self, error: Exception | None) -> None:
        waiting, self._waiting = self._waiting, []
        for writer in waiting:
            if writer.cancelled():
                continue
            if error:
                writer.set_exception(error)
            else:
                writer.set_result(None)


def _keep_connection(context: sa.engine.ExceptionContext) -> None:
    """SQLAlchemy closes the connection of a task that is cancelled, which would end the other writers' work too."""
    if isinstance(context.original_exception, asyncio.CancelledError):
        context.is_disconnect = False
