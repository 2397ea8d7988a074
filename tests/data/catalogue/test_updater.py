import asyncio
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
import sqlalchemy as sa
from aiohttp import web

from data.catalogue import lookup
from data.catalogue.frames import frame_of
from data.catalogue.linking import link
from data.catalogue.service import FilmService
from data.catalogue.updater import CatalogueUpdater
from data.store import changes, entries, films
from data.store.films import FilmRecord
from data.store.schema import film_details, jobs
from data.training import job
from data.training.due import is_due
from data.web import UnavailableError
from engine.picks import Filters
from tests.samples import GENTLE, SCARY, write_movielens
from tests.wikimedia import SERIES

ANN, BOB = 1, 2
LAST_YEAR = datetime.now(UTC).year - 1


@pytest.fixture
def train(tmp_path, store, store_url):
    """Trains on a tiny dataset that ends last year. Film n has IMDb id n + 1, unless `linked` is off."""

    async def run(*, linked=True):
        folder = tmp_path / "tiny"
        if not folder.exists():
            write_movielens(folder)
            with (folder / "movies.csv").open("a") as listing:
                listing.write("".join(f"\n{100 + n},Filler {n} ({LAST_YEAR}),Drama" for n in range(30)))
            if not linked:
                (folder / "links.csv").unlink()
        version = await asyncio.to_thread(
            job.train, tmp_path / "usher", store_url, folder, lambda *_: None, guide=False
        )
        return await FilmService.load(store, version)

    return run


async def work(wikimedia, film_service, rounds=3):
    """Each round is a new process's, with nothing in memory."""
    for _ in range(rounds):
        await CatalogueUpdater(wikimedia.client()).work(film_service)


async def a_week_passes(store):
    async with store.writing() as db:
        for table in (jobs, film_details):
            week = sa.literal(timedelta(days=7, minutes=1) // timedelta(microseconds=1), sa.BigInteger)
            await db.execute(sa.update(table).values(due_at=table.c.due_at - week))


async def rate(store, member_id, film_id, stars=5):
    async with store.writing() as db:
        await changes.apply(db, member_id, {film_id: changes.rating(stars, "command")})


def pickable(film_service, **filters):
    return {
        film_service.model.film(pick.movie_id).title
        for pick in film_service.model.popular(n=999, filters=Filters(**filters))
    }


async def test_details_mend_titles_at_once_and_reach_the_next_model(train, wikimedia, store):
    film_service = await train()
    wikimedia.add("Ashes at Dusk", "1980", imdb=1, minutes=88, aliases=["Cendres"], plot="A haunted mill.")
    wikimedia.add("Birch", "1981", imdb=2, kind=SERIES)
    wikimedia.add("Cedar", "1982", imdb=3, genres=["pornographic film"])
    ash = film_service.titles.resolve(SCARY[0])
    await work(wikimedia, film_service)
    for served in (film_service, await FilmService.load(store, film_service.version), retrained := await train()):
        assert served.model.film(ash).title == "Ashes at Dusk"
        assert {served.titles.resolve(name) for name in (SCARY[0], "Ashes at Dusk", "Cendres")} == {ash}
        assert pickable(served, max_minutes=120) == {"Ashes at Dusk"}
    assert pickable(retrained, about="haunted mill") == {"Ashes at Dusk"}
    async with store.reading() as db:
        assert (await films.read(db, [ash]))[ash].title == "Ashes at Dusk"


async def test_films_in_use_come_first_then_the_famous_and_none_is_asked_about_twice(train, wikimedia, store):
    film_service = await train(linked=False)
    await rate(store, ANN, film_service.titles.resolve("Filler 29"))
    await work(wikimedia, film_service, 1)

    def asked():
        searches = (request.query.get("srsearch", "") for request in wikimedia.requests)
        return [words[0] for search in searches if (words := search.split(" haswb"))[0][-4:].isdigit()]

    assert asked()[0].startswith("filler 29")
    assert asked()[1].startswith(film_service.model.film(film_service.by_fame[0]).title.lower())
    assert len(asked()) < len(film_service.by_fame)
    await work(wikimedia, film_service, 4)
    assert len(asked()) == len(set(asked())) == len(film_service.by_fame)
    lags = {(request.path, request.query.get("maxlag")) for request in wikimedia.requests}
    assert lags == {("/wikidata", None), ("/wikipedia", "5")}


async def test_films_without_ids_are_matched_by_title_and_year_only_when_sure(train, wikimedia, store):
    film_service = await train(linked=False)
    wikimedia.add(SCARY[0], "2011", imdb=70)
    wikimedia.add(SCARY[0], "1979", imdb=71)
    wikimedia.add(SCARY[1], "2011", imdb=72)
    wikimedia.add(SCARY[2], "1982", imdb=73)
    wikimedia.add(SCARY[2], "1982", imdb=74)
    await work(wikimedia, film_service)
    async with store.reading() as db:
        assert {r.title: r.imdb_id for r in (await films.live(db)).values() if r.imdb_id} == {SCARY[0]: 71}


async def test_a_datasets_own_entry_outranks_a_namesake_that_wikidata_gave(store):
    [heat] = await link(store, frame_of({1: FilmRecord("Heat", 1995, movielens_id=6, imdb_id=2, wikidata_id=9)}))
    full = [FilmRecord("Heat", 1995, movielens_id=7, imdb_id=2), FilmRecord("Heat", 1995, movielens_id=6, imdb_id=1)]
    assert (await link(store, frame_of(dict(enumerate(full)))))[1] == heat


async def test_releases_are_added_once_refreshed_weekly_and_reach_other_processes(train, wikimedia, store):
    film_service = await train()
    elsewhere = await FilmService.load(store, film_service.version)
    hits = {f"Hit Number {n}" for n in range(60)}
    for title in hits:
        wikimedia.add(title, f"{LAST_YEAR}-05-01")
    wikimedia.add("Filler 3", f"{LAST_YEAR}-05-01", imdb=903)
    wikimedia.add("Obscure", f"{LAST_YEAR}-05-01", editions=2)
    wikimedia.add("Old", "1950")
    wikimedia.add("Coming", f"{LAST_YEAR + 1}", imdb=900)
    before = pickable(film_service)
    await work(wikimedia, film_service, 4)
    await elsewhere.refresh()
    # On the last day of a year, a film dated only by that year is out.
    assert pickable(elsewhere) - {"Coming"} == before | hits
    assert len(elsewhere.model.films) == len(before) + len(hits) + 1

    wikimedia.add("Late Bloomer", f"{LAST_YEAR}-12-01")
    wikimedia.add("Coming", f"{LAST_YEAR}-12-24", imdb=900)
    wikimedia.requests.clear()
    await work(wikimedia, film_service)
    assert not wikimedia.requests
    await a_week_passes(store)
    await work(wikimedia, film_service, 4)
    assert pickable(film_service) == pickable(await train()) == before | hits | {"Late Bloomer", "Coming"}


@pytest.mark.parametrize("today", ["01-02", "07-01", "12-30"])
async def test_the_bar_for_a_release_follows_its_age_and_not_the_calendar(train, wikimedia, monkeypatch, today):
    now = datetime.fromisoformat(f"{LAST_YEAR + 3}-{today}T12:00Z")
    monkeypatch.setattr("data.catalogue.updater.datetime", SimpleNamespace(now=lambda zone: now))
    film_service = await train()
    bars = {10: 6, 360: 6, 540: 8, 731: 10}
    for days, bar in bars.items():
        for editions in (bar - 1, bar):
            wikimedia.add(f"Aged {days} in {editions}", f"{now - timedelta(days):%Y-%m-%d}", editions=editions)
    await work(wikimedia, film_service, 5)
    async with film_service.store.reading() as db:
        added = {film.title for film in (await films.live(db)).values() if film.title.startswith("Aged")}
    assert added == {f"Aged {days} in {bar}" for days, bar in bars.items()}


async def test_enough_new_details_bring_training_forward(train, wikimedia, store, monkeypatch):
    monkeypatch.setattr("data.training.due._MIN_DETAILS", 2)
    film_service = await train()
    for title, due in (("Anora", False), ("Conclave", True)):
        wikimedia.add(title, "2024")
        await lookup.look_up(wikimedia.client(), film_service, title, exactly=True)
        assert await is_due(store, film_service.version, has_guide=False) is due
    assert not await is_due(store, (await train()).version, has_guide=False)


async def test_a_film_added_beside_its_dataset_entry_is_merged_into_it_and_leaves_the_picks(train, wikimedia, store):
    film_service = await train(linked=False)
    wikimedia.add("Esche", "1980", imdb=1)
    [twin] = await lookup.look_up(wikimedia.client(), film_service, "Esche", exactly=True)
    await rate(store, ANN, twin)
    wikimedia.add("Esche", "1980", imdb=1, aliases=[SCARY[0]])
    await work(wikimedia, film_service)
    ash = film_service.titles.resolve(SCARY[0], 1980)
    async with store.reading() as db:
        assert (await entries.taste(db, ANN)).ratings == {(await film_service.film(twin, ANN)).movie_id: 5}
    assert film_service.titles.resolve("Esche", 1980) == ash != twin
    assert twin not in [pick.movie_id for pick in film_service.model.popular(n=999)]
    assert await film_service.search("Esche", ANN, 5) == [ash]


async def test_two_members_own_films_become_one_and_their_ratings_count(train, wikimedia, store):
    film_service = await train()
    async with store.writing() as db:
        [anns] = await films.add_own(db, ANN, [FilmRecord("Nachtlicht", LAST_YEAR, imdb_id=800)])
        [bobs, unknown] = await films.add_own(db, BOB, [FilmRecord("night light", 2019), FilmRecord("Our Trip", 2020)])
    for member_id, film_id in ((ANN, anns), (BOB, bobs), (BOB, unknown)):
        await rate(store, member_id, film_id)
    wikimedia.add("Night Light", "2019", imdb=800, editions=3)
    await work(wikimedia, film_service)
    night_light = film_service.titles.resolve("Night Light")
    async with store.reading() as db:
        assert set((await entries.taste(db, ANN)).ratings) == {night_light}
        assert set((await entries.taste(db, BOB)).ratings) == {night_light, unknown}
    assert film_service.titles.resolve("Our Trip") is None
    assert (await train()).version.ratings_read == 2


async def test_a_failure_rests_the_job_for_every_process_and_loses_no_film(train, wikimedia, store):
    film_service = await train()
    wikimedia.add("Alba", "1988", imdb=9)
    wikimedia.faults.extend(web.json_response({"error": {"code": "maxlag", "lag": 9}}) for _ in range(2))
    await work(wikimedia, film_service)
    assert [request.path for request in wikimedia.requests].count("/wikidata") == 1
    await a_week_passes(store)
    await work(wikimedia, film_service)
    assert film_service.model.film(film_service.titles.resolve(GENTLE[0])).title == "Alba"


async def test_a_look_up_gives_up_in_time(train, wikimedia, monkeypatch):
    film_service = await train()
    monkeypatch.setattr(lookup, "SECONDS_TO_FIND", 0.1)
    wikimedia.faults.append(1.0)
    with pytest.raises(UnavailableError):
        await lookup.look_up(wikimedia.client(), film_service, "Anora", exactly=False)


async def test_two_processes_that_link_at_once_agree(store):
    catalogue = frame_of({n: FilmRecord(f"Film {n}", 2000, movielens_id=n) for n in range(1, 1200)})
    first, second = await asyncio.gather(link(store, catalogue), link(store, catalogue))
    assert first == second
    async with store.reading() as db:
        assert len(await films.live(db)) == len(catalogue)
