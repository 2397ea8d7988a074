import asyncio
import os
import sqlite3

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.health import beat_file
from data.store.database import StoreError
from tests.bot.conftest import running_club


async def usher(*words):
    """In a thread, as each verb runs an event loop of its own."""
    return await asyncio.to_thread(CliRunner().invoke, app, [str(word) for word in words], catch_exceptions=False)


async def test_status_is_healthy_until_the_bot_falls_silent(club, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret-token")
    healthy = await usher("status")
    assert healthy.exit_code == 0
    assert "starter pack" in healthy.stdout
    assert "secret-token" not in healthy.output
    os.utime(beat_file(club.bot.settings), (0, 0))
    silent = await usher("status")
    assert silent.exit_code == 1
    assert "no sign of life" in silent.stdout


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
    with path.open("r+b") as file:
        file.seek(int(share * path.stat().st_size))
        file.write(b"\xff" * 20_000)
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
