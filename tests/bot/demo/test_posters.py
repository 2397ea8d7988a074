import io
import re

from PIL import Image

from bot.core.settings import Settings
from bot.demo import posters
from bot.demo.session import DemoBot
from data.store import films
from data.wikimedia import wikipedia
from tests.bot.conftest import running_club


async def test_the_demo_draws_the_posters_that_it_could_download_and_no_others(data_dir, wikimedia, monkeypatch):
    monkeypatch.setattr(wikipedia, "_POSTER", re.compile(re.escape(wikimedia.url) + r"/\S+"))
    monkeypatch.setattr(posters, "_BEST_LOVED", 1)
    wikimedia.go_online(monkeypatch)
    Image.new("RGB", (500, 750), "teal").save(png := io.BytesIO(), "PNG")
    good = png.getvalue()
    async with running_club() as club:
        await club.bot.remove_cog("Maintenance")
        ann, fetcher, services = club.join("ann"), posters.PosterFetcher(club.bot), club.bot.services
        (best,) = services.film_service.model.popular(n=1)
        film_ids = [best.movie_id, *(each for each in services.film_service.by_fame[:9] if each != best.movie_id)][:6]
        async with services.store.reading() as db:
            records = await films.read(db, film_ids)
        # The best loved; shown; shown, but too large, no picture or missing; and never shown.
        for film_id, content in zip(film_ids, [good, good, good + bytes(2**21), b"<html>", None, good], strict=True):
            film = records[film_id]
            wikimedia.add(film.title, str(film.year), imdb=film.imdb_id, article=str(film_id))
            wikimedia.pages[str(film_id)]["thumbnail"] = {"source": f"{wikimedia.url}/files/{film_id}"}
            wikimedia.files[str(film_id)] = content

        async def drawn(film_id):
            """Whether the page can draw each picture of the film's card."""
            await ann.slash("film", title=f"{records[film_id].title} ({records[film_id].year})")
            async with club.env.preview(club.channel, viewers=[ann.actor]) as page:
                assets = (await page.snapshot())["assets"].values()
            return [each["available"] for each in assets if not each["filename"].endswith(".png")]

        assert [await drawn(film_id) for film_id in film_ids[1:5]] == [[]] * 4
        for _ in range(2):
            await fetcher.fetch_details()
            await fetcher.download_some()
        assert [await drawn(film_id) for film_id in film_ids] == [[True], [True], [], [], [], []]
    downloads = [int(request.path.removeprefix("/files/")) for request in wikimedia.requests if "files" in request.path]
    assert downloads == film_ids[4::-1]
    assert not any(str(film_ids[5]) in request.query.get("titles", "").split("|") for request in wikimedia.requests)


def test_the_demo_sends_no_link_to_its_made_up_application(data_dir):
    def sent(contact):
        return DemoBot(Settings(contact=contact), (), application_id=1).contact

    assert (sent(""), sent("films@example.org")) == ("", "films@example.org")
