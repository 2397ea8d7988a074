import asyncio
from datetime import UTC, datetime

import pytest

from data.catalogue.frames import frame_of
from data.catalogue.linking import link
from data.store import changes, entries, films, members
from data.store.films import FilmRecord
from data.store.merging import merge

ANN = 1


def catalogue(*records):
    return frame_of(dict(enumerate(records)))


async def rate(store, film_id, stars, year=2020):
    async with store.writing() as db:
        await changes.apply(
            db, ANN, {film_id: lambda old: old.rated(stars, "command", datetime(year, 1, 1, tzinfo=UTC))}
        )


async def ratings(store):
    async with store.reading() as db:
        return (await entries.taste(db, ANN)).ratings


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (FilmRecord("Heat", 1995, movielens_id=6), FilmRecord("Heat", 1995, movielens_id=600, imdb_id=113277)),
        (FilmRecord("Untitled Reboot", 2016, imdb_id=5), FilmRecord("Homecoming", 2017, imdb_id=5)),
        (FilmRecord("Working Title", 2016, movielens_id=9), FilmRecord("Final Title", 2016, movielens_id=9)),
        (FilmRecord("The Matrix", 1999, tmdb_id=603), FilmRecord("Matrix, The", 1999, movielens_id=2571)),
        (FilmRecord("Amelie", 2001), FilmRecord("Amélie", 2002)),
    ],
)
async def test_a_film_keeps_its_id_in_another_catalogue(store, before, after):
    [film_id] = await link(store, catalogue(before))
    assert (await link(store, catalogue(FilmRecord("Jaws", 1975, movielens_id=6), after)))[1] == film_id


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (FilmRecord("Heat", 1995, movielens_id=6), FilmRecord("Jaws", 1975, movielens_id=6)),
        (FilmRecord("The Fix", 1997), FilmRecord("The Fix", 2024)),
        (FilmRecord("Emma", 1996, imdb_id=1), FilmRecord("Emma", 1996, imdb_id=2)),
    ],
)
async def test_different_films_stay_apart(store, before, after):
    assert await link(store, catalogue(before)) != await link(store, catalogue(after))


async def test_twins_keep_their_ids_when_a_catalogue_comes_back(store):
    twins = catalogue(FilmRecord("Emma", 1996), FilmRecord("Emma", 1996))
    first = await link(store, twins)
    await link(store, catalogue(FilmRecord("Jaws", 1975)))
    assert len(set(first)) == 2
    assert await link(store, twins) == first


async def test_two_entries_that_prove_one_film_keep_the_newer_rating_and_their_old_ids_work(store):
    two = catalogue(FilmRecord("Se7en", 1995, imdb_id=114369), FilmRecord("Seven", 1995, tmdb_id=807))
    first, second = await link(store, two)
    await rate(store, first, 3, year=2020)
    await rate(store, second, 5, year=2021)
    [merged] = await link(store, catalogue(FilmRecord("Seven", 1995, imdb_id=114369, tmdb_id=807)))
    assert await ratings(store) == {merged: 5}
    for old_id, stars in ((first, 1), (second, 2)):
        await rate(store, old_id, stars)
        assert await ratings(store) == {merged: stars}


async def test_a_members_own_film_is_confirmed_by_a_dataset_without_passing_on_what_they_typed(store):
    async with store.writing() as db:
        await members.enrol(db, ANN)
        [own] = await films.add(db, [FilmRecord("dune part two", 2024, wikidata_id=666, added_by=ANN)])
    await rate(store, own, 4.5)
    listed = FilmRecord("Dune: Part Two", 2024, ("Sci-Fi",), imdb_id=15239678)
    [film_id] = await link(store, catalogue(listed))
    assert await ratings(store) == {film_id: 4.5}
    async with store.reading() as db:
        assert await films.read(db, [film_id]) == {film_id: listed}


async def test_a_rating_given_while_its_film_is_merged_follows_it(store):
    async with store.writing() as db:
        old, new = await films.add(db, [FilmRecord("Se7en", 1995), FilmRecord("Seven", 1995)])

    async def merge_them():
        async with store.writing(alone=True) as db:
            await merge(db, old, new)

    async with store.writing() as db:
        await changes.apply(db, ANN, {old: changes.rating(4, "command")})
        merging = asyncio.create_task(merge_them())
        await asyncio.wait([merging], timeout=0.5)
    await merging
    assert await ratings(store) == {new: 4}


async def test_a_link_gives_no_id_of_a_film_that_its_member_is_just_deleting(store):
    listed = FilmRecord("Heat", 1995, imdb_id=113277)
    async with store.writing() as db:
        [own] = await films.add_own(db, ANN, [FilmRecord("Heat", 1995)])
    async with store.writing() as db:
        await films.drop_unused_own(db, ANN, [own])
        linking = asyncio.create_task(link(store, catalogue(listed)))
        await asyncio.wait([linking], timeout=0.5)
    [film_id] = await linking
    async with store.reading() as db:
        assert await films.live(db) == {film_id: listed}
