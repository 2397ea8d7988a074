"""Writers that share a commit: each is all or nothing, and hears of success only once that is on the disk."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest
import sqlalchemy as sa

from data.store import members, sqlite
from data.store.database import opened_store


@pytest.fixture
async def store(tmp_path):
    async with opened_store(f"sqlite:///{tmp_path}/usher.db") as opened:
        yield opened


@pytest.fixture
def commits(store, monkeypatch):
    made, real = [], sqlite.commit
    monkeypatch.setattr(sqlite, "commit", lambda db: made.append(db) or real(db))
    return made


def stored(store):
    """As another process sees it."""
    with closing(sqlite3.connect(store.file)) as db:
        return {member for (member,) in db.execute("SELECT id FROM members")}


async def enrol(store, member, then=None):
    async with store.writing() as db:
        await members.enrol(db, member)
        if then:
            await then(db)
    assert member in stored(store)


async def failures(*writers):
    return [error and type(error) for error in await asyncio.gather(*writers, return_exceptions=True)]


async def test_writers_who_wait_together_share_one_commit(store, commits):
    await asyncio.gather(*(enrol(store, member) for member in range(50)))
    assert len(commits) == 1


async def test_a_queue_of_writers_takes_one_pass_of_the_event_loop(store):
    passes, seen = [], set()

    def count():
        passes.append(asyncio.get_running_loop().call_soon(count))

    async def note(db):
        seen.add(len(passes))

    count()
    await asyncio.gather(enrol(store, 0, lambda db: asyncio.sleep(0)), *(enrol(store, n, note) for n in range(1, 50)))
    passes[-1].cancel()
    assert len(seen) == 1


async def test_a_stream_of_writers_does_not_put_off_the_commit(store):
    async def next_writer(db):
        if len(tasks) < 20:
            tasks.append(asyncio.create_task(enrol(store, len(tasks), next_writer)))

    tasks = [None]
    await enrol(store, 0, next_writer)
    assert len(tasks) < 5
    while len(stored(store)) < 20:
        await tasks[-1]


@pytest.mark.parametrize("failing", range(3))
@pytest.mark.parametrize("how", ["threaded", "direct"])
async def test_a_writer_who_fails_takes_back_only_their_own_work(store, failing, how):
    async def fail(db):
        twice = f"INSERT INTO members SELECT * FROM members WHERE id = {failing}"
        await db.exec_driver_sql(twice) if how == "threaded" else sqlite.run(db, twice)

    outcomes = await failures(*(enrol(store, member, fail if member == failing else None) for member in range(3)))
    assert outcomes == [sa.exc.IntegrityError if member == failing else None for member in range(3)]
    assert stored(store) == {0, 1, 2} - {failing}


async def test_a_writer_who_is_cancelled_in_the_drivers_thread_takes_no_other_along(store):
    begun, cancelled = threading.Event(), threading.Event()

    async def pause(db):
        sqlite.driver_of(db).create_function("pause", 0, lambda: begun.set() or cancelled.wait())
        await db.exec_driver_sql("SELECT pause() UNION ALL SELECT 2")

    tasks = [asyncio.create_task(enrol(store, member, pause if member == 1 else None)) for member in range(3)]
    await asyncio.to_thread(begun.wait)
    tasks[1].cancel()
    await asyncio.sleep(0)
    cancelled.set()
    assert await failures(*tasks) == [None, asyncio.CancelledError, None]
    assert stored(store) == {0, 2}


async def test_the_commit_outlasts_the_writer_who_began_it(store):
    async def cancel_the_first(db):
        first.cancel()

    first = asyncio.create_task(enrol(store, 0))
    assert await failures(first, enrol(store, 1, cancel_the_first)) == [asyncio.CancelledError, None]


async def test_nobody_is_confirmed_when_the_commit_fails(store):
    async def spoil(db):
        sqlite.run(db, "PRAGMA defer_foreign_keys = ON")
        sqlite.run(db, "INSERT INTO shares VALUES (404, 1)")

    assert await failures(enrol(store, 0), enrol(store, 1, spoil)) == [sa.exc.IntegrityError] * 2
    await enrol(store, 2)
    assert stored(store) == {2}


async def test_nobody_is_confirmed_whose_work_sqlite_has_rolled_back(store):
    async def end_the_transaction(db):
        sqlite.run(db, "INSERT OR ROLLBACK INTO members SELECT * FROM members")

    outcomes = await failures(enrol(store, 0), enrol(store, 1, end_the_transaction), enrol(store, 2))
    assert outcomes == [sa.exc.OperationalError, sa.exc.IntegrityError, None]
    assert stored(store) == {2}


async def test_scrubbing_commits_what_is_waiting_first(store):
    assert await failures(enrol(store, 0), store.scrub(), enrol(store, 1)) == [None] * 3
