from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version

import pytest
from aiohttp import web

from data.store import films
from tests.bot.club import HORROR
from tests.bot.conftest import running_club
from tests.wikimedia import CONTACT, PROJECT, SERIES

THUMBNAIL = 11
SLASHER = {
    "imdb": 27_000_001,
    "genres": ["slasher film", "supernatural horror film"],
    "directors": ["Mara Vex"],
    "cast": ["Ida Quill"],
    "minutes": 91,
    "editions": 60,
    "plot": "A masked killer stalks the keepers of a lighthouse.",
}


@pytest.fixture
async def club(data_dir, wikimedia, monkeypatch):
    """Online, but only ever to the local server."""
    wikimedia.add("The Hollow Lantern", "2024-10-04", **SLASHER)
    wikimedia.go_online(monkeypatch)
    async with running_club() as running:
        yield running


async def update_catalogue(club, rounds=1):
    for _ in range(rounds):
        await club.bot.get_cog("Maintenance")._updater.work(club.bot.services.film_service)


def posters(seen):
    return [part["media"]["url"] for part in seen.parts if part["type"] == THUMBNAIL]


async def test_a_horror_film_that_is_looked_up_is_not_called_j_horror(ann):
    notes = (await ann.slash("film", title="the hollow lantern")).text
    assert "slasher" in notes
    assert "j-horror" not in notes


async def test_an_unknown_2024_film_is_rated_and_reaches_a_second_members_picks(club, ann, bob, wikimedia):
    wikimedia.add("Summer of Vows", "2024-06-01", genres=["romantic comedy"], editions=60)
    for title in ("Cellar Hymn", "Pale Orchard"):
        wikimedia.add(title, "2023-10-01", genres=["supernatural horror film"])
    await bob.rate_all(HORROR)
    assert not wikimedia.requests
    await bob.rate_all(["Cellar Hymn", "Pale Orchard"])

    rated = await ann.slash("rate", title="the hollow lantern", stars=5)
    assert "Rated **The Hollow Lantern** (2024) ★★★★★" in rated.text
    assert posters(rated)
    await ann.slash("rate", title="Summer of Vows", stars=5)
    assert {request.headers["User-Agent"] for request in wikimedia.requests} == {
        f"Usher/{version('usher')} ({CONTACT})"
    }
    assert not any("maxlag" in request.query for request in wikimedia.requests)

    for _ in ("at once", "after a restart"):
        picks = (await bob.slash("recommend")).titles
        assert "The Hollow Lantern" in picks
        assert "Summer of Vows" not in picks
        await club.restart()


async def test_a_new_films_details_are_on_its_card_and_serve_filters_and_like_at_once(club, ann):
    card = await ann.slash("film", title="https://www.imdb.com/title/tt27000001/")
    for fact in ("The Hollow Lantern (2024)", "Horror", "1 h 31 min", "Mara Vex", "Ida Quill", "masked killer"):
        assert fact in card.text
    assert "https://en.wikipedia.org/wiki/The_Hollow_Lantern" in card.text
    assert "CC BY-SA 4.0" in card.text
    assert "rating" not in card.text.split("Directed")[0]
    assert posters(card)[0].startswith("https://upload.wikimedia.org/")
    found = await ann.slash("recommend", max_minutes=95, from_year=2020, about="lighthouse")
    assert found.titles[0] == "The Hollow Lantern"
    alike = (await card.press("More like this")).titles
    assert sum("Horror" in club.film(title).genres for title in alike) >= 4


async def test_a_title_from_a_message_leaves_only_when_look_it_up_is_pressed(ann, wikimedia):
    answer = await ann.mention("The Hollow Lantern 9/10")
    assert not wikimedia.requests
    await answer.press("Look it up: The Hollow Lantern")
    assert "Rated **The Hollow Lantern** (2024)" in answer.text
    assert "not saved" not in answer.text
    entry = (await ann.entries())["The Hollow Lantern"]
    assert (entry.stars, entry.source) == (4.5, "conversation")


async def test_posters_can_be_switched_off(club, ann, monkeypatch):
    monkeypatch.setenv("USHER_POSTERS", "0")
    await club.restart()
    card = await ann.slash("film", title="The Hollow Lantern")
    assert "masked killer" in card.text
    assert not posters(card)


async def test_autocomplete_never_asks_the_network_and_a_miss_is_asked_once(ann, wikimedia):
    assert "Hollow Lantern" not in str(await ann.suggestions("rate", "title", "The Hollow Lantern"))
    assert not wikimedia.requests
    await ann.slash("film", title='zzqx insource:/a/ OR -"b"')
    assert wikimedia.requests[0].query["srsearch"].startswith("zzqx insource a or b haswbstatement:P31=")
    asked = len(wikimedia.requests)
    await ann.slash("film", title='zzqx insource:/a/ OR -"b"')
    assert len(wikimedia.requests) == asked


async def test_a_new_film_is_not_taken_for_a_slip_or_for_its_older_namesake(ann, wikimedia):
    wikimedia.add("Twisters", "2024-07-19")
    wikimedia.add("Dune", "2021-09-03")
    for typed, meant in [("twisters", "Twisters** (2024)"), ("Dune 2021", "Dune** (2021)"), ("twistr", "Twister**")]:
        assert meant in (await ann.slash("rate", title=typed, stars=4)).text


async def test_a_link_to_a_starter_film_finds_that_film_and_makes_no_second(ann, wikimedia):
    wikimedia.add("Heat", "1995-12-15", imdb=113277)
    await ann.slash("rate", title="Heat 1995", stars=3)
    assert "It was ★★★" in (await ann.slash("rate", title="imdb.com/title/tt0113277", stars=5)).text
    assert await ann.ratings() == {"Heat": 5}
    assert len(await ann.suggestions("rate", "title", "tt0113277")) == 1


@pytest.mark.parametrize("fault", [{"text": "<html>"}, {"text": "{}"}, {"status": 403}])
async def test_after_a_failed_look_up_the_member_adds_the_film_and_it_is_matched_later(
    club, ann, bob, wikimedia, fault
):
    wikimedia.faults.append(web.Response(**fault))
    missed = await ann.slash("rate", title="hollow lantern 2023", stars=4.5)
    assert "Wikidata is not answering" in missed.text
    rated = await missed.fill_in("Add it", title="hollow lantern", year="2023")
    assert await ann.ratings() == {"hollow lantern": 4.5}
    assert "lantern" not in str(await bob.suggestions("rate", "title", "hollow lantern 2023"))

    await update_catalogue(club)
    assert await ann.ratings() == {"The Hollow Lantern": 4.5}
    assert (await bob.suggestions("rate", "title", "hollow lantern"))[0]["name"] == "The Hollow Lantern (2024)"
    await rated.press("Undo")
    assert await ann.ratings() == {}


async def test_a_film_is_added_even_when_only_its_description_fails(club, ann, wikimedia):
    wikimedia.faults.extend([None, None, web.Response(status=404)])
    assert "Rated" in (await ann.slash("rate", title="The Hollow Lantern", stars=4)).text
    await update_catalogue(club)
    assert "Mara Vex" in (await ann.slash("film", title="The Hollow Lantern")).text


async def test_offline_a_film_is_added_by_hand_and_a_bad_year_loses_nothing(data_dir):
    async with running_club() as club:
        ann = club.join("ann")
        missed = await ann.slash("rate", title="千と千尋の続きのとても長い題名の映画", stars=4)
        assert "year must be from" in (await missed.fill_in("Add it", title="Qwzx", year="20x4")).text
        assert "Only you see" in (await missed.fill_in("Add it", title="*Qwzx*", year="2024")).text
        missed = await ann.slash("rate", title="Fgqzz", stars=2)
        assert "Only you see" not in (await missed.fill_in("Add it", title="Fargo", year="1996")).text
        assert await ann.ratings() == {"*Qwzx*": 4, "Fargo": 2}


async def test_coming_films_series_and_pornography_can_be_found_but_are_never_picked(ann, wikimedia):
    wikimedia.add("Next Summer", str(datetime.now(UTC).year + 1), imdb=31)
    wikimedia.add("Some Day", "2026", imdb=32, kind=PROJECT)
    wikimedia.add("Undated", "", imdb=33)
    wikimedia.add("The Long Show", "2026", imdb=34, kind=SERIES)
    wikimedia.add("Blue Nights", "2026", imdb=35, genres=["pornographic film"])
    cards = [await ann.slash("film", title=f"tt00000{imdb}") for imdb in (31, 32, 33, 34, 35)]
    assert ["Not released" in card.text for card in cards[:2]] == [True, True]
    assert [bool(posters(card)) for card in cards] == [True, True, True, True, False]
    wikimedia.add("Pale Orchard", "2026-02-01")
    await ann.slash("film", title="Pale Orchard")
    assert (await ann.slash("recommend", from_year=2026)).titles == ["Pale Orchard"]


async def test_a_title_in_a_message_is_looked_up_only_when_asked_and_stays_out_of_training(ann, wikimedia):
    reply = await ann.mention("The Hollow Lantern (2024) 4/5")
    assert not wikimedia.requests
    rated = await reply.press("Look it up: The Hollow Lantern (2024)")
    assert (await ann.entries())["The Hollow Lantern"].source == "conversation"
    await rated.press("Wrong film")
    await rated.fill_in("Type it again", title="Fargo")
    assert {title: entry.source for title, entry in (await ann.entries()).items()} == {"Fargo": "conversation"}


async def test_wrong_film_looks_up_a_namesake_and_a_failed_look_up_leads_to_add_it(ann, bob, wikimedia):
    wikimedia.add("Fargo", "2026-03-01", editions=3)
    for reply, label in (
        (await ann.dm("Fargo 4/5"), "Look it up: Fargo"),
        (await bob.slash("rate", title="Fargo", stars=4), "Look it up"),
    ):
        for pressed in ("Wrong film", label, "Fargo (2026)"):
            await reply.press(pressed)
        assert "Rated **Fargo** (2026) ★★★★" in reply.text
    reply = await ann.dm("Qzxv 3/5")
    await reply.press("Look it up: Qzxv")
    await reply.fill_in("Add it: Qzxv", title="Qzxv", year="2024")
    assert await ann.ratings() == {"Fargo": 4, "Qzxv": 3}


async def test_offline_an_imdb_id_finds_the_film_once_the_store_knows_it(data_dir):
    async with running_club() as club:
        ann = club.join("ann")
        assert "None of my films has the id" in (await ann.slash("rate", title="tt0078748", stars=4)).text
        film_id, store = club.film("Alien").movie_id, club.bot.services.film_service.store
        async with store.writing() as db:
            await films.update(db, {film_id: replace((await films.read(db, [film_id]))[film_id], imdb_id=78748)})
        assert "Rated **Alien** (1979)" in (await ann.slash("rate", title="tt0078748", stars=4)).text
