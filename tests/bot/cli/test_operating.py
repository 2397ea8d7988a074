import asyncio
import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.core.heartbeat import Heartbeat
from data.models import Models
from data.store import sqlite
from data.store.database import StoreError
from tests.bot.conftest import running_club
from tests.reuse import writable
from tests.standin.process import bot_process


async def usher(*words):
    """In a thread, as each verb runs an event loop of its own."""
    return await asyncio.to_thread(CliRunner().invoke, app, [str(word) for word in words], catch_exceptions=False)


async def test_status_is_healthy_until_the_bot_falls_silent(club, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret-token")
    healthy = await usher("status")
    assert healthy.exit_code == 0
    assert "starter pack" in healthy.stdout
    assert "secret-token" not in healthy.output
    os.utime(Heartbeat(club.bot.settings.data_dir, 0).file, (0, 0))
    silent = await usher("status")
    assert silent.exit_code == 1
    assert "no sign of life" in silent.stdout


async def failures():
    """The checks that `usher status` fails, in one text."""
    result = await usher("status")
    failed = [line for line in result.stdout.splitlines() if "FAILED" in line]
    assert result.exit_code == bool(failed)
    return "\n".join(failed)


def overwrite(path, share):
    path.chmod(0o600)
    with path.open("r+b") as file:
        file.seek(int(share * path.stat().st_size))
        file.write(b"\xff" * 20_000)


async def test_status_tells_a_killed_process_at_once_and_forgets_it_once_replaced(discord, data_dir, log, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret-token")
    async with bot_process(discord, log, 0, USHER_SHARD_COUNT="2", USHER_SHARDS="0"):
        async with bot_process(discord, log, 1, USHER_SHARD_COUNT="2", USHER_SHARDS="1"):
            assert (await usher("status")).stdout.count("is running") == 2
        assert "shard 1 was killed" in await failures()
        with monkeypatch.context() as own_shard:
            own_shard.setenv("USHER_SHARDS", "0")
            assert await failures() == ""
    async with bot_process(discord, log) as whole:
        assert await failures() == ""
        whole.terminate()
        await asyncio.to_thread(whole.join, 30)
    assert "not running" in (await usher("status")).stdout


async def test_status_names_a_job_that_keeps_failing_until_it_works_again(club, monkeypatch, logged_errors):
    monkeypatch.setenv("DISCORD_TOKEN", "secret-token")
    with monkeypatch.context() as broken:
        broken.setattr(club.bot.services.film_service, "refresh", None)
        await club.env.advance_time(11)
        assert await failures() == ""
        await club.env.advance_time(10)
        assert "keeps failing at refresh_films" in await failures()
    logged_errors.clear()
    await club.env.advance_time(10)
    assert await failures() == ""


async def test_status_finds_a_damaged_model_a_damaged_database_and_a_full_disk(data_dir, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret-token")
    assert await failures() == ""
    overwrite(writable(next(Models(data_dir).current().folder.glob("*.npy"))), 0.5)
    assert "built again" in await failures()
    overwrite(data_dir / "usher.db", 0.5)
    assert "Database" in await failures()
    usage = shutil.disk_usage(data_dir)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=0))
    assert "is full" in await failures()


async def test_status_names_a_database_that_stays_locked(data_dir, monkeypatch):
    monkeypatch.setattr(sqlite, "_LOCK_WAIT_MS", 50)
    with closing(sqlite3.connect(data_dir / "usher.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "database is locked" in await failures()


@pytest.mark.parametrize("share", [0, 0.5])
async def test_a_damaged_database_is_restored_or_the_way_is_told(data_dir, tmp_path, share):
    await usher("backup", tmp_path / "backup.db")
    overwrite(data_dir / "usher.db", share)
    if share == 0:
        with pytest.raises(StoreError, match="Stop the bot, move that file"):
            await usher("restore", tmp_path / "backup.db", "--replace")
        (data_dir / "usher.db").rename(tmp_path / "damaged.db")
    await usher("restore", tmp_path / "backup.db", "--replace")
    assert "sqlite, 0 members" in (await usher("status")).stdout


async def test_status_names_what_is_missing_and_creates_nothing(tmp_path):
    result = await usher("status")
    assert result.exit_code == 1
    assert result.stdout.count("FAILED") == 3
    assert not (tmp_path / "usher").exists()


async def test_a_live_bot_is_backed_up_and_restored(club, ann, tmp_path):
    rated = await ann.slash("rate", title="Fargo", stars=4)
    await usher("backup", tmp_path / "backup.db")
    assert (tmp_path / "backup.db").stat().st_mode & 0o077 == 0
    later = await ann.slash("rate", title="Jaws", stars=2)
    with pytest.raises(StoreError, match="exists already"):
        await usher("backup", tmp_path / "backup.db")
    with pytest.raises(StoreError, match="no folder"):
        await usher("backup", tmp_path / "nowhere" / "backup.db")
    with pytest.raises(StoreError, match="--replace"):
        await usher("restore", tmp_path / "backup.db")
    assert await ann.ratings() == {"Fargo": 4, "Jaws": 2}

    await usher("restore", tmp_path / "backup.db", "--replace")
    assert "just been restored" in (await ann.slash("rate", title="Alien", stars=5)).text
    await club.env.advance_time(6)
    await ann.slash("rate", title="Alien", stars=5)
    assert "nothing to undo" in (await later.press("Undo")).text
    await rated.press("Undo")
    assert await ann.ratings() == {"Alien": 5}


@pytest.mark.parametrize("name", ["films?", "my%20films"])
async def test_folders_may_have_a_urls_punctuation_in_their_names(data_dir, tmp_path, monkeypatch, name):
    home = data_dir.rename(tmp_path / name)
    monkeypatch.setenv("USHER_DATA_DIR", str(home))
    async with running_club() as club:
        await club.join("ann").slash("rate", title="Fargo", stars=4)
    assert "Backed up 1 rating" in (await usher("backup", home / "backup.db")).output
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("kind", ["empty", "text", "foreign"])
async def test_a_file_that_is_no_backup_changes_nothing(ann, tmp_path, kind):
    await ann.slash("rate", title="Fargo", stars=4)
    (path := tmp_path / "file").write_text("a,b\n" * 100 if kind == "text" else "")
    if kind == "foreign":
        sqlite3.connect(path).execute("CREATE TABLE notes (text)").connection.close()
    with pytest.raises(StoreError, match=None if kind == "foreign" else "not a file that `usher backup` wrote"):
        await usher("restore", path, "--replace")
    assert await ann.ratings() == {"Fargo": 4}


@pytest.mark.parametrize("share", [0.02, 0.3, 0.6, 0.9])
async def test_a_damaged_backup_changes_nothing(ann, tmp_path, share):
    await usher("backup", path := tmp_path / "backup.db")
    await ann.slash("rate", title="Fargo", stars=4)
    overwrite(path, share)
    with pytest.raises(StoreError, match=r"damaged|malformed"):
        await usher("restore", path, "--replace")
    assert await ann.ratings() == {"Fargo": 4}


async def test_a_store_moves_from_sqlite_to_postgresql_and_back(data_dir, postgres_url, tmp_path, monkeypatch):
    async with running_club() as club:
        ann = club.join("ann")
        rated = await ann.slash("rate", title="Fargo", stars=4)
        await ann.slash("rate", title="Jaws", stars=2)
        expected = await ann.entries()
        for number, url in enumerate([postgres_url, f"sqlite:///{tmp_path}/again.db"]):
            await usher("backup", tmp_path / f"{number}.db")
            monkeypatch.setenv("USHER_DATABASE_URL", url)
            await usher("restore", tmp_path / f"{number}.db")
            await club.restart()
            assert await ann.entries() == expected
            await (await ann.slash("recommend")).press("Save")
            expected = await ann.entries()
        await rated.press("Undo")
        assert await ann.ratings() == {"Jaws": 2}
