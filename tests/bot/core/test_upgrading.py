"""Only what needs an upgrade migrates the store, never under an older bot, and a copy is kept for a day."""

import os
import sqlite3
import time
from contextlib import closing

import pytest
import sqlalchemy as sa

from bot.core.heartbeat import Heartbeat
from data.store import members, migrations
from data.store.database import StoreError, opened_store
from tests.bot.cli.test_operating import usher
from tests.bot.conftest import running_club
from tests.bot.core.test_released_stores import DUMPS, load
from tests.bot.features.test_privacy import delete_everything


def old_store(path, changes=""):
    """A store as 0.2.0 wrote it."""
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(load(DUMPS[1], path))) as db:
        db.executescript(f"PRAGMA journal_mode = WAL; {changes}")
    return path


def revision(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT version_num FROM alembic_version").fetchone()[0]


async def test_status_and_backup_leave_an_older_store_as_it_is(store_url, monkeypatch, tmp_path):
    monkeypatch.setenv("USHER_DATABASE_URL", store_url)
    async with opened_store(store_url, migrate=False) as store, store.writing() as db:
        await db.run_sync(migrations.upgrade, "0006")
        await members.enrol(db, 1)
    assert "1 member; the next start upgrades it" in " ".join((await usher("status")).output.split())
    await usher("backup", "backup.db")
    async with opened_store(store_url, migrate=False) as store:
        assert store.revision == revision(tmp_path / "backup.db") == "0006"
    await usher("restore", "backup.db")
    async with opened_store(store_url, migrate=False) as store, store.reading() as db:
        assert not store.is_outdated
        assert await db.scalar(sa.text("SELECT id FROM members")) == 1


@pytest.mark.parametrize("verb", ["train", "import a.csv --user 1", "restore backup.db --replace"])
async def test_no_verb_migrates_under_an_older_bot(data_dir, tmp_path, verb):
    (tmp_path / "a.csv").write_text("Title,Year,Rating\nFargo,1996,4.5\n")
    old_store(tmp_path / "backup.db")
    file = old_store(data_dir / "usher.db")
    (older_bot := Heartbeat(data_dir, 0)).beat(())
    with pytest.raises(StoreError, match="older Usher is still running"):
        await usher(*verb.split())
    older_bot.stop()
    assert revision(file) == "0006"


@pytest.mark.parametrize("end", ["a day", "a deletion"])
async def test_a_migration_keeps_a_copy_for_no_longer_than_a_deletion_allows(data_dir, end):
    file, copy = old_store(data_dir / "usher.db"), data_dir / "usher.db.before-upgrade"
    async with running_club() as club:
        await club.bot.get_cog("Retention").sweep()
        assert (revision(file), revision(copy)) == (migrations.revisions()[0], "0006")
        assert copy.stat().st_mode & 0o077 == 0
        if end == "a day":
            os.utime(copy, (time.time() - 23 * 3600,) * 2)
            await club.bot.get_cog("Retention").sweep()
        else:
            await delete_everything(club.join("ann"))
        assert not list(data_dir.glob("*before-upgrade*"))


async def test_a_store_that_is_new_or_current_is_not_copied(tmp_path):
    for _ in range(2):
        async with opened_store(f"sqlite:///{tmp_path}/usher.db"):
            assert not list(tmp_path.glob("*before-upgrade*"))


async def test_an_old_sqlite_gets_one_line_and_makes_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(StoreError, match=r"^Usher needs SQLite 3\.35 or later, and this Python has 3\.34\.1\. .*$"):
        await usher("train")
    assert not list(tmp_path.rglob("*.db"))
