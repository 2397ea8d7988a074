import asyncio
import csv
import io
import shutil
from datetime import timedelta

import pytest
import sqlalchemy as sa

from bot.core.settings import Settings
from data.models import Models
from data.store import members
from data.store.schema import entries
from data.training import job, sources
from tests.bot.conftest import running_club
from tests.samples import GENTLE, SCARY, write_movielens
from tests.standin.process import bot_process


@pytest.fixture(autouse=True)
def without_the_guide(own_settings, monkeypatch):
    """It would make every training of a tiny dataset take seconds."""
    monkeypatch.setenv("USHER_GUIDE", "0")


async def train(data_dir, path):
    return await asyncio.to_thread(
        job.train, data_dir, f"sqlite:///{data_dir}/usher.db", path, lambda *_: None, guide=False
    )


def overwrite(file, content):
    file.chmod(0o600)
    file.write_bytes(content)


async def five_fans(club):
    fans = [club.join(f"fan{number}") for number in range(5)]
    for fan in fans:
        await fan.rate_all(SCARY[:5])
    return fans


async def test_members_ratings_retrain_the_model_and_the_bot_switches_without_a_restart(tmp_path):
    await train(tmp_path / "usher", write_movielens(tmp_path / "tiny"))
    async with running_club() as club:
        fans = await five_fans(club)
        picks = await fans[0].slash("recommend")
        await club.env.advance_time(301)
        assert await asyncio.to_thread(club.bot.get_cog("Maintenance").training.wait) == 0
        await club.env.advance_time(11)
        assert club.bot.services.film_service.version.member_ratings == 25
        assert "Saved" in (await picks.press("Save")).text


async def test_withdrawn_ratings_leave_every_model_within_the_day_even_if_retraining_fails(tmp_path, monkeypatch):
    monkeypatch.setenv("USHER_GUIDE", "1")  # with it, the starter pack trains in a third of the time
    models = Models(tmp_path / "usher")
    await train(tmp_path / "usher", write_movielens(tmp_path / "tiny"))
    async with running_club() as club:
        fans, maintenance = await five_fans(club), club.bot.get_cog("Maintenance")
        taught = await train(tmp_path / "usher", None)
        async with club.bot.services.store.writing() as db:
            await db.execute(sa.update(entries).values(changed_at=taught.read_at - timedelta(days=1)))
            await members.set_trains(db, fans[0].id, False)
        models.switch_to(taught.model_copy(update={"read_at": taught.read_at - timedelta(hours=21)}))
        (sources.chosen(tmp_path / "usher") / "ratings.csv").write_text("ruined")
        (models.root / "model-left-by-a-kill").mkdir()
        for exit_code in (1, 0):
            await club.env.advance_time(301)
            assert await asyncio.to_thread(maintenance.training.wait) == exit_code
    assert (models.current().dataset, models.current().member_ratings) == ("starter pack", 0)
    assert list(models.root.glob("model-*")) == [models.current().folder]


async def test_a_model_file_cut_short_under_a_running_bot_never_ends_it_silently(discord, log, tmp_path):
    files = list((await train(tmp_path / "usher", write_movielens(tmp_path / "tiny"))).folder.glob("*.npy"))
    assert not any(file.stat().st_mode & 0o222 for file in files)
    async with bot_process(discord, log) as process:
        for file in files:
            overwrite(file, b"")
        asked = asyncio.ensure_future(discord.slash(1, "recommend"))
        await asyncio.to_thread(process.join, 30)
        asked.cancel()
    assert "Bus error" in log.read_text()


async def test_only_the_leading_process_trains(tmp_path, monkeypatch):
    """Two that started together would both find the training lock free, and then train one after the other."""
    await train(tmp_path / "usher", write_movielens(tmp_path / "tiny"))
    async with running_club() as club:
        monkeypatch.setattr(Settings, "is_primary", False)
        for name in ("ann", "bob"):
            await club.join(name).rate_all(SCARY + GENTLE)
        await club.env.advance_time(301)
        assert club.bot.get_cog("Maintenance").training is None


async def test_a_new_dataset_keeps_ratings_of_films_that_it_lacks(club, ann, data_dir, tmp_path):
    rated = await ann.slash("rate", title="Fargo", stars=4)
    await train(data_dir, write_movielens(tmp_path / "tiny"))
    await club.env.advance_time(11)
    assert "tiny" in (await ann.slash("help")).text
    assert "You gave it ★★★★" in (await ann.slash("film", title="fargo")).text
    await rated.press("Undo")
    assert await ann.ratings() == {}


async def test_a_damaged_model_is_built_again_at_start(tmp_path):
    version = await train(tmp_path / "usher", write_movielens(tmp_path / "tiny"))
    overwrite(max(version.folder.rglob("*.*"), key=lambda path: path.stat().st_size), b"")
    async with running_club() as club:
        assert (await club.join("ann").slash("popular")).titles
    assert Models(tmp_path / "usher").current().folder != version.folder


def alter_a_file(folder):
    largest = max(folder.glob("*.npy"), key=lambda path: path.stat().st_size)
    largest.chmod(0o600)
    with largest.open("r+b") as file:
        file.write(b"no array")


@pytest.mark.parametrize("harm", [alter_a_file, lambda folder: shutil.rmtree(folder.parent)])
async def test_a_model_that_is_damaged_while_it_serves_is_built_again(tmp_path, harm):
    version = await train(tmp_path / "usher", write_movielens(tmp_path / "tiny"))
    async with running_club() as club:
        ann, maintenance = club.join("ann"), club.bot.get_cog("Maintenance")
        await club.env.advance_time(61)
        assert maintenance.training is None
        harm(version.folder)
        assert (await ann.slash("popular")).titles
        await club.env.advance_time(60)
        assert await asyncio.to_thread(maintenance.training.wait) == 0
        await club.env.advance_time(61)
        assert club.bot.services.film_service.version.folder != version.folder
        assert maintenance.training is None


async def test_outside_ids_reach_the_export_and_the_film_card(tmp_path):
    await train(tmp_path / "usher", write_movielens(tmp_path / "tiny"))
    async with running_club() as club:
        ann = club.join("ann")
        await ann.slash("rate", title=SCARY[0], stars=4.5)
        exported = (await (await ann.slash("export")).file("ratings.csv")).decode()
        card = await ann.slash("film", title=SCARY[0])
        day = (await ann.entries())[SCARY[0]].rated_at.date().isoformat()
        assert [part["url"] for part in card.parts if "url" in part] == [
            "https://www.imdb.com/title/tt0000001/",
            "https://letterboxd.com/imdb/tt0000001/",
            "https://www.themoviedb.org/movie/101/watch",
        ]
    assert exported.startswith("Title,Year,Rating,imdbID,tmdbID,WatchedDate\r\n")
    assert list(csv.reader(io.StringIO(exported)))[1:] == [[SCARY[0], "1980", "4.5", "tt0000001", "101", day]]
