"""What runs on the event loop or under SQLite's write lock must do little work, however much the store holds."""

import asyncio
import threading
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from data.store import answers, changes, details, entries, films, members, nights, panels, sharing, totals
from data.store.database import opened_store
from data.store.films import FilmRecord

ANN = 1
FILMS = 5000
FEW = range(1, 41)
LOOK_UPS = {
    "read": lambda db: films.read(db, FEW),
    "live": lambda db: films.live(db, FEW),
    "confirmed": lambda db: films.confirmed(db, FEW),
    "confirmed_after": lambda db: films.confirmed_after(db, FILMS - 5),
    "current_ids": lambda db: films.current_ids(db, FEW, ANN),
    "one kind of id": lambda db: films.with_outside_ids(db, imdb_id=FEW),
    "any kind of id": lambda db: films.with_outside_ids(db, imdb_id=[1, 2], tmdb_id=[], wikidata_id=[3]),
    "own_named": lambda db: films.own_named(db, "Heat", 1995),
    "own_version": lambda db: films.own_version(db, ANN),
    "added_by": lambda db: films.added_by(db, ANN),
    "merged_away": films.merged_away,
    "details": lambda db: details.read(db, FEW),
    "never_asked": lambda db: details.never_asked(db, FEW),
    "entries": lambda db: entries.read(db, ANN, FEW),
    "stars": lambda db: entries.stars(db, ANN, FEW),
    "answers": lambda db: answers.read(db, ANN),
    "panels": lambda db: panels.latest(db, ANN, 30),
    "stars_for": lambda db: sharing.stars_for(db, 1, 1),
}


@pytest.fixture
async def db(tmp_path):
    async with opened_store(f"sqlite:///{tmp_path}/usher.db") as store, store.writing() as connection:
        yield connection


async def test_no_look_up_goes_through_the_whole_catalogue(db):
    await films.add(db, [FilmRecord(f"Film {n}", 1995, imdb_id=n, tmdb_id=n) for n in range(1, FILMS + 1)])
    await films.add_own(db, ANN, [FilmRecord("Heat", 1995)])
    steps = []
    await (await db.get_raw_connection()).driver_connection.set_progress_handler(lambda: steps.append(1), 1)
    for name, look_up in LOOK_UPS.items():
        steps.clear()
        await look_up(db)
        assert 0 < len(steps) < FILMS, name


async def test_a_large_group_joins_a_night_without_a_statement_for_each_member(db):
    night = await nights.create(db, ANN, guild_id=1, channel_id=1, closes_at=datetime.now(UTC))
    statements = []
    await (await db.get_raw_connection()).driver_connection.set_trace_callback(statements.append)
    await nights.add_guests(db, night.id, range(1, 201))
    assert len(statements) == 2
    assert await nights.guests(db, night.id) == list(range(1, 201))


async def test_a_rating_needs_no_trip_to_the_drivers_thread_and_a_scan_takes_one(db):
    await films.add(db, [FilmRecord("Heat", 1995)])
    threads = set()
    driver = (await db.get_raw_connection()).driver_connection
    await driver.set_trace_callback(lambda _: threads.add(threading.current_thread()))
    await changes.apply(db, ANN, {1: changes.rating(4, "command")})
    await entries.taste(db, ANN)
    assert threads == {threading.current_thread()}
    threads.clear()
    await totals.trending(db)
    [thread] = threads
    assert thread.daemon, "an idle connection must not keep the process alive"


async def test_a_write_that_is_cancelled_in_the_drivers_thread_frees_the_lock(tmp_path):
    begun, cancelled = threading.Event(), threading.Event()

    async def write():
        async with store.writing() as db:
            await members.enrol(db, ANN)
            driver = (await db.get_raw_connection()).driver_connection
            await driver.create_function("pause", 0, lambda: begun.set() or cancelled.wait())
            await db.exec_driver_sql("SELECT pause() UNION ALL SELECT 2")

    async with opened_store(f"sqlite:///{tmp_path}/usher.db") as store:
        task = asyncio.create_task(write())
        await asyncio.to_thread(begun.wait)
        task.cancel()
        await asyncio.sleep(0)
        cancelled.set()
        with pytest.raises(asyncio.CancelledError):
            await task
        async with store.writing() as db:
            assert await db.scalar(sa.text("SELECT count(*) FROM members")) == 0
