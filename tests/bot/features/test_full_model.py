import asyncio
import hashlib
import os
from datetime import timedelta

import psutil
import pytest

from bot.core.trainer import BACKGROUND_PRIORITY
from data.models import Models
from data.training.status import StatusFile
from tests.bot.conftest import running_club
from tests.bot.nights import posts, votes
from tests.samples import GENTLE, SCARY, write_movielens, zipped

# Every id differs from the starter pack's, and Toy Story's old one now belongs to another film.
RENUMBERED = ["Fargo (1996),Crime", '"Matrix, The (1999)",Sci-Fi', "Toy Story (1995),Children", "Alien (1979),Horror"]


@pytest.fixture
def online(data_dir, wikimedia, monkeypatch, tmp_path):
    folder = write_movielens(tmp_path / "ml-full")
    with (folder / "movies.csv").open("a") as listing:
        listing.write("".join(f"\n{900_000 + n},{film}" for n, film in enumerate(RENUMBERED)))
    wikimedia.files["ml-full.zip"] = zipped(folder)
    monkeypatch.setenv("USHER_MOVIELENS_SHA256", hashlib.sha256(wikimedia.files["ml-full.zip"]).hexdigest())
    wikimedia.go_online(monkeypatch)


def downloads(wikimedia):
    return [request for request in wikimedia.requests if request.path.startswith("/files/")]


async def test_a_running_bot_goes_from_the_starter_pack_to_the_download_and_loses_nothing(online, wikimedia):
    async with running_club() as club:
        ann, bob = club.join("ann"), club.join("bob")
        await ann.rate_all(["The Matrix", "Toy Story", "Heat 1995"], 4.5)
        to_undo = await ann.slash("rate", title="Fargo", stars=2)
        await (await ann.slash("film", title="Alien")).press("Save")
        old_card, picks = await bob.slash("film", title="The Matrix"), await ann.slash("recommend")
        first_pick = picks.titles[0]
        await ann.slash("night start", picks=0)
        for title in ("Heat 1995", "Toy Story"):
            await ann.slash("night nominate", title=title)
        ballot = posts(ann, "Movie night: vote")[-1]
        await ballot.press("Vote", 1)
        before = await ann.entries()
        assert "starter pack" in (await ann.slash("help")).text

        await club.env.advance_time(16)
        training = club.bot.get_cog("Maintenance").training
        await bob.slash("rate", title="Fargo", stars=5)
        assert await asyncio.to_thread(training.wait) == 0
        await club.env.advance_time(11)

        assert "ml-full" in (await ann.slash("help")).text
        assert await ann.entries() == before
        assert await bob.ratings() == {"Fargo": 5}
        for name, liked in (("cy", SCARY), ("di", GENTLE)):
            await (fan := club.join(name)).rate_all(liked[:3])
            assert set((await fan.slash("recommend")).titles[:3]) <= set(liked[3:])
        assert "You gave it ★★★★½" in (await ann.slash("film", title="matrix")).text
        suggested = await ann.suggestions("rate", "title", "Toy Story")
        assert sum(choice["name"].startswith("Toy Story (") for choice in suggested) == 1
        assert "Rated" in (await bob.slash("rate", title=SCARY[0], stars=4)).text
        assert "Saved **The Matrix**" in (await old_card.press("Save")).text
        assert f"Saved **{first_pick}**" in (await picks.press("Save")).text
        await ballot.by(bob).press("Vote", 1)
        assert (ballot.titles, votes(ballot)) == (["Heat", "Toy Story"], [0, 2])
        await to_undo.press("Undo")
        assert "Fargo" not in await ann.ratings()

        await club.env.advance_time(16)
        assert club.bot.get_cog("Maintenance").training is None
        assert len(downloads(wikimedia)) == 1


async def test_a_killed_training_leaves_the_old_model_and_is_tried_again_later(
    online, wikimedia, data_dir, caplog, monkeypatch
):
    monkeypatch.setattr("bot.features.maintenance._FIRST_PAUSE", timedelta(seconds=20))
    monkeypatch.setattr("bot.core.trainer.BACKGROUND_PRIORITY", BACKGROUND_PRIORITY)
    before = Models(data_dir).current()
    async with running_club() as club:
        maintenance = club.bot.get_cog("Maintenance")
        await club.env.advance_time(16)
        assert os.name == "nt" or psutil.Process(maintenance.training.pid).nice() == 19
        maintenance.training.kill()
        maintenance.training.wait()
        await club.env.advance_time(16)
        assert maintenance.training is None
        assert "Training" in caplog.text
        assert not StatusFile(data_dir).is_running()
        assert club.bot.services.film_service.version == Models(data_dir).current() == before
        assert (await club.join("ann").slash("popular")).titles
        await club.env.advance_time(16)
        assert maintenance.training is None
        await club.env.advance_time(16)
        assert maintenance.training is not None


async def test_offline_nothing_is_fetched(online, wikimedia, monkeypatch):
    monkeypatch.setenv("USHER_OFFLINE", "1")
    async with running_club() as club:
        await club.join("ann").slash("rate", title="Anora 2024", stars=5)
        await club.env.advance_time(61)
        assert club.bot.get_cog("Maintenance").training is None
    assert not wikimedia.requests
