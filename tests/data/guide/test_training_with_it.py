"""The guide's films in the store: through retraining, Wikidata's facts and a change of dataset."""

import asyncio

import pytest

from data.catalogue import lookup
from data.catalogue.service import FilmService
from data.catalogue.updater import CatalogueUpdater
from data.store import changes, details, entries, films
from data.store.films import FilmRecord
from data.training import job
from data.training.due import is_due
from tests.samples import write_movielens

ANN = 1


@pytest.fixture
def train(tmp_path, store, store_url, short_guide):
    """On a tiny dataset plus these lines of films, with the guide's best-known recent films."""

    async def run(*listed, guide=True):
        folder = write_movielens(tmp_path / f"set-{len(list(tmp_path.glob('set-*')))}")
        for number, (title, imdb_id) in enumerate(listed, 900):
            for name, line in (("movies", f"{title},Drama"), ("links", f"{imdb_id},{imdb_id}")):
                with (folder / f"{name}.csv").open("a") as file:
                    file.write(f"\n{number},{line}")
        version = await asyncio.to_thread(
            job.train, tmp_path / "usher", store_url, folder, lambda *_: None, guide=guide
        )
        return await FilmService.load(store, version)

    return run


async def test_a_members_own_film_merges_into_the_guides(train, store):
    without = await train(guide=False)
    assert await is_due(store, without.version, has_guide=True)
    async with store.writing() as db:
        [own] = await films.add_own(db, ANN, [FilmRecord("past lives", 2023)])
        await changes.apply(db, ANN, {own: changes.rating(5, "import")})
    service = await train()
    assert not await is_due(store, service.version, has_guide=True)
    async with store.reading() as db:
        [(film_id, stars)] = (await entries.taste(db, ANN)).ratings.items()
    assert (service.model.film(film_id).directors, stars) == (("Celine Song",), 5)


async def test_wikidatas_facts_replace_the_guides_and_the_film_stays_one(train, store, wikimedia):
    service = await train()
    film_id = service.titles.resolve("Past Lives", 2023)
    facts = {"imdb": 777, "minutes": 99, "directors": ["Mara Vex"], "aliases": ["Past Lives"]}
    wikimedia.add("Past Lives", "2022-12-01", **facts)
    assert await lookup.look_up(wikimedia.client(), service, "tt0000777", exactly=True) == [film_id]
    wikimedia.add(
        "Former Existences",
        "2022-12-01",
        item=next(k for k, e in wikimedia.entities.items() if "enwiki" in e.get("sitelinks", ())),
        **facts,
    )
    async with store.writing() as db:
        await details.schedule(db, [film_id], details.NEVER)
    await CatalogueUpdater(wikimedia.client()).fetch_details(service)

    # The second dataset knows it only by another title and the id.
    for listed in ((), (("Vies passées (2023)", 777),), ()):
        service = await train(*listed)
        film = service.model.film(film_id)
        assert (film.title, film.directors, film.minutes) == ("Former Existences", ("Mara Vex",), 99)
        assert film.year == (2023 if listed else 2022)
        assert sum(service.model.film(each).pitch == film.pitch != "" for each in service.model.films["movie_id"]) == 1


async def test_a_series_in_a_dataset_is_never_picked(train):
    service = await train(("Chernobyl (2019)", 555), ("Pale Orchard (2019)", 556))
    both = [service.titles.resolve(title, 2019) for title in ("Chernobyl", "Pale Orchard")]
    assert [pick.movie_id for pick in service.model.popular(among=both)] == both[1:]
