import asyncio
import sqlite3
import stat
from contextlib import AsyncExitStack

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from data.store import films, members, personal_data, scrubbing
from data.store.database import Store, StoreError, opened_store
from data.store.films import FilmRecord
from data.store.schema import metadata


async def test_the_migrations_build_exactly_the_schema(store):
    async with store.reading() as db:
        assert await db.run_sync(lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)) == []


async def test_sqlite_is_in_wal_mode_and_only_its_owner_reads_it(tmp_path):
    async with opened_store(f"sqlite:///{tmp_path}/new/usher.db") as store:
        async with store.writing() as db:
            await members.enrol(db, 1)
            assert (await db.exec_driver_sql("PRAGMA journal_mode")).scalar() == "wal"
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "new").iterdir()}
    assert modes == dict.fromkeys(("usher.db", "usher.db-wal", "usher.db-shm"), 0o600)


async def test_a_store_from_a_newer_release_is_refused_untouched(tmp_path):
    url = f"sqlite:///{tmp_path}/usher.db"
    await (await Store.open(url)).close()
    with sqlite3.connect(tmp_path / "usher.db") as db:
        db.execute("UPDATE alembic_version SET version_num = 'future'")
    with pytest.raises(StoreError, match="newer Usher"):
        await Store.open(url)


@pytest.mark.parametrize(
    "url",
    [
        "nonsense",
        "mysql://user:secret@host/name",
        "sqlite://",
        "postgresql://user:my@secret@127.0.0.1/name",
        "postgresql://user:secret@127.0.0.1:99999/name",
    ],
)
async def test_unusable_urls_are_refused_without_their_password(url):
    with pytest.raises(StoreError, match="database URL") as refusal:
        await Store.open(url)
    assert "secret" not in str(refusal.value)


async def test_a_large_file_is_rewritten_later_and_not_while_members_wait(tmp_path, monkeypatch):
    monkeypatch.setattr(scrubbing, "QUICK_REWRITE_BYTES", 0)
    async with opened_store(f"sqlite:///{tmp_path}/usher.db") as store:
        for expected_after_chore in (False, True):
            async with store.writing() as db:
                await members.enrol(db, 1)
            await personal_data.forget_member(store, 1)
            assert await store.scrub_is_pending()
            await personal_data.finish_scrubbing(store)
            assert await store.scrub_is_pending() is expected_after_chore


async def test_a_deletion_during_a_long_read_is_scrubbed_later(tmp_path):
    async with opened_store(f"sqlite:///{tmp_path}/usher.db") as store:
        async with store.writing() as db:
            await films.add_own(db, 1, [FilmRecord("My Secret Holiday")])
        async with store.snapshot() as backup:
            await members.trains(backup, 1)
            await personal_data.forget_member(store, 1)
        assert await store.scrub_is_pending()
        await personal_data.finish_scrubbing(store)
        assert not await store.scrub_is_pending()
        assert not any(b"Secret" in path.read_bytes() for path in tmp_path.glob("usher.db*"))


async def test_many_exports_at_once_leave_a_connection_for_the_writer(tmp_path):
    async with opened_store(f"sqlite:///{tmp_path}/usher.db") as store, AsyncExitStack() as exports:
        async with asyncio.timeout(20):
            for _ in range(20):
                await exports.enter_async_context(store.snapshot())
            async with store.writing() as db:
                await members.set_trains(db, 1, False)
                assert not await members.trains(db, 1)


async def test_a_database_that_the_server_lacks_is_named(postgres_url):
    with pytest.raises(StoreError, match="does not exist"):
        await Store.open(f"{postgres_url}_missing")


async def test_postgresql_takes_its_usual_options(postgres_url):
    async with opened_store(f"{postgres_url}?sslmode=prefer&application_name=films") as store, store.reading() as db:
        assert (await db.exec_driver_sql("SHOW application_name")).scalar() == "films"


@pytest.mark.parametrize("option", ["sslmode=nonsense", "nonsense=1"])
async def test_a_bad_option_is_named_and_a_password_beside_it_is_not(postgres_url, option):
    with pytest.raises(StoreError, match=option.partition("=")[0]) as refusal:
        await Store.open(f"{postgres_url}?password=secret&{option}")
    assert "secret" not in str(refusal.value)
