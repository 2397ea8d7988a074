"""Backups and restores while members go on rating, on each database."""

import asyncio
import itertools
import sqlite3
from contextlib import asynccontextmanager, closing, suppress

import sqlalchemy as sa

from data.store import backups, changes, schema
from data.store.database import StoreError, opened_store

FILMS = range(1, 6)


@asynccontextmanager
async def members_rating(store_url):
    """Another process's writers, each transaction a new member's five ratings. Yields those that were confirmed."""
    confirmed, new_members, begun = [], itertools.count(1000), asyncio.Event()

    async def rate():
        with suppress(StoreError):  # the refusal that follows a restore
            for member in new_members:
                async with store.writing() as db:
                    await asyncio.sleep(0.01)  # so that a copy always meets transactions that have only just begun
                    await changes.apply(db, member, dict.fromkeys(FILMS, changes.rating(4, "command")))
                confirmed.append(member)
                begun.set()
                if stopping:
                    return
                await asyncio.sleep(0.1 if store.file else 0)  # SQLite's other processes get in only between turns

    async with opened_store(store_url) as store, asyncio.TaskGroup() as writers:
        stopping = False
        for _ in range(4):
            writers.create_task(rate())
        await begun.wait()
        yield confirmed
        stopping = True


async def restore(store, path):
    async with backups.verified(path, path.parent) as backup:
        return await backups.restore(store, backup, replace=True)


async def add_films(store):
    async with store.writing() as db:
        await db.execute(sa.insert(schema.films), [{"title": f"Film {n}", "genres": []} for n in FILMS])


async def ratings_by_member(store_url):
    counts = sa.select(schema.entries.c.member_id, sa.func.count()).group_by(schema.entries.c.member_id)
    async with opened_store(store_url) as store, store.reading() as db:
        return dict((await db.execute(counts)).all())


async def test_a_backup_is_one_moment_and_holds_all_that_was_confirmed_before(store, store_url, tmp_path):
    await add_films(store)
    async with members_rating(store_url) as confirmed:
        before = set()
        while len(before) in (0, len(confirmed)):  # until a rating has been confirmed during one
            (tmp_path / "backup.db").unlink(missing_ok=True)
            before = set(confirmed)
            await backups.back_up(store, tmp_path / "backup.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "backup.db")) as db:
        kept = dict(db.execute("SELECT id, (SELECT count(*) FROM entries WHERE member_id = id) FROM members"))
    assert before <= kept.keys()
    assert set(kept.values()) == {len(FILMS)}


async def test_a_restore_among_writers_leaves_exactly_the_backup(store, store_url, tmp_path):
    await add_films(store)
    async with store.writing() as db:
        await changes.apply(db, 1, {1: changes.rating(5, "command")})
    await backups.back_up(store, tmp_path / "backup.db", tmp_path)
    async with members_rating(store_url):
        assert (await restore(store, tmp_path / "backup.db")).ratings == 1
    assert await ratings_by_member(store_url) == {1: 1}
