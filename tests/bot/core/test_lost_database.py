"""A database that is missing or empty is never made anew in silence, and none that is gone takes a rating."""

import os
import shutil

import pytest

from bot.core.database import open_store
from bot.core.settings import load_settings
from data.store.database import Store, StoreError
from data.store.urls import file_url
from engine.errors import UsherError
from tests.bot.cli.test_operating import failures, usher
from tests.bot.conftest import running_club
from tests.samples import write_movielens

LOSSES = {
    "deleted": lambda file, backup: file.unlink(),
    "emptied": lambda file, backup: os.truncate(file, 0),
    "replaced": lambda file, backup: shutil.copyfile(backup, file.with_name("new")).replace(file),
    "overwritten": lambda file, backup: shutil.copyfile(backup, file),
}


@pytest.mark.parametrize("loss", ["deleted", "emptied"])
@pytest.mark.parametrize("elsewhere", [False, True])
@pytest.mark.parametrize("release", ["this", "0.2.0"])
async def test_a_lost_database_is_refused_until_it_is_restored(
    data_dir, tmp_path, monkeypatch, loss, elsewhere, release
):
    file = data_dir / "usher.db"
    if elsewhere:
        file = file.rename(tmp_path / "films.db")
        monkeypatch.setenv("USHER_DATABASE_URL", f"sqlite:///{file}")
    await (await open_store(load_settings())).close()
    await usher("backup", "backup.db")
    if release == "0.2.0":
        (data_dir / "database.txt").unlink()
    else:
        shutil.rmtree(data_dir / "models")
    LOSSES[loss](file, None)
    with pytest.raises(StoreError, match=r"missing or empty.*usher restore"):
        await open_store(load_settings())
    for verb in ("train", "backup second.db"):
        with pytest.raises(StoreError, match="missing or empty"):
            await usher(*verb.split())
    assert "missing or empty" in await failures()
    assert not file.exists() or not file.stat().st_size
    await usher("restore", "backup.db")
    await (await open_store(load_settings())).close()


async def test_an_emptied_postgresql_is_refused(data_dir, postgres_url, monkeypatch):
    monkeypatch.setenv("USHER_DATABASE_URL", postgres_url)
    store = await open_store(load_settings())
    async with store.writing() as db:
        await db.exec_driver_sql("DROP SCHEMA public CASCADE")
        await db.exec_driver_sql("CREATE SCHEMA public")
    await store.close()
    with pytest.raises(StoreError, match="missing or empty"):
        await open_store(load_settings())


async def test_training_may_come_first_and_init_starts_again(tmp_path, monkeypatch):
    monkeypatch.setenv("USHER_GUIDE", "0")
    await usher("train", write_movielens(tmp_path / "tiny"))
    with pytest.raises(UsherError, match="a database already"):
        await usher("init")
    (tmp_path / "usher" / "usher.db").unlink()
    await usher("init")
    async with running_club() as club:
        assert "0 ratings" in (await club.join("ann").slash("privacy")).text


@pytest.mark.parametrize("loss", LOSSES)
async def test_a_running_bot_confirms_nothing_once_its_file_is_gone(club, ann, data_dir, tmp_path, logged_errors, loss):
    await ann.rate_all(["Fargo"])
    await usher("backup", "backup.db")
    await ann.rate_all(["Alien"])
    LOSSES[loss](data_dir / "usher.db", tmp_path / "backup.db")
    for _ in range(2):
        assert "cannot" in (await ann.slash("rate", title="Jaws", stars=4)).text
        await club.env.advance_time(6)
    assert sum("usher restore" in record.getMessage() for record in logged_errors) == 1
    assert "writing to its database" in (data_dir / "running-0").read_text()
    if loss == "deleted":
        assert not (data_dir / "usher.db").exists()
    if loss in ("deleted", "emptied"):
        await usher("restore", "backup.db")
    if loss != "overwritten":
        await club.restart()
        assert await ann.ratings() == {"Fargo": 5}
    logged_errors.clear()


async def test_whatever_fails_on_a_lost_file_is_reported_as_the_loss(tmp_path):
    store = await Store.open(file_url(file := tmp_path / "usher.db"))
    with pytest.raises(StoreError, match="cannot"):
        async with store.writing():
            file.unlink()
            raise UsherError("No such film.")
    await store.close()


async def test_a_file_that_is_put_back_has_lost_nothing(club, ann, data_dir, tmp_path, logged_errors):
    await ann.rate_all(["Fargo"])
    moved = (data_dir / "usher.db").rename(tmp_path / "moved.db")
    await club.env.advance_time(6)
    moved.rename(data_dir / "usher.db")
    await ann.rate_all(["Alien"])
    await club.restart()
    assert await ann.ratings() == {"Fargo": 5, "Alien": 5}
    logged_errors.clear()
