from datetime import UTC, date, datetime, timedelta

import pytest
import sqlalchemy as sa

from data.store import changes, entries, films, lists, members, schema, viewings
from data.store.changes import NothingToUndoError
from data.store.entries import Entry
from data.store.films import FilmRecord
from engine.errors import UnknownFilmError, UsherError

ANN, BOB = 2**62 + 1, 7


@pytest.fixture
async def heat(store):
    async with store.writing() as db:
        return (await films.add(db, [FilmRecord("Heat", 1995)]))[0]


async def edit(store, film_id, how, member_id=ANN):
    async with store.writing() as db:
        return await changes.apply(db, member_id, {film_id: how})


async def undo(store, change, member_id=ANN):
    async with store.writing() as db:
        return await changes.undo(db, member_id, change.id)


async def entry(store, film_id):
    async with store.reading() as db:
        return (await entries.read(db, ANN, [film_id]))[film_id]


async def test_a_rating_keeps_its_time_and_source(store, heat):
    at = datetime(1969, 7, 20, 20, 17, 40, 123456, tzinfo=UTC)
    await edit(store, heat, lambda old: old.rated(3.5, "import", at))
    assert await entry(store, heat) == Entry(3.5, at, "import")


@pytest.mark.parametrize("stars", [0, 5.5, 3.3, -1, float("nan"), float("inf")])
async def test_impossible_stars_change_nothing(store, heat, stars):
    await edit(store, heat, changes.rating(4, "command"))
    with pytest.raises(UsherError, match="halves"):
        await edit(store, heat, changes.rating(stars, "command"))
    assert (await entry(store, heat)).stars == 4


async def test_undoing_a_rating_puts_the_film_back_on_the_watchlist(store, heat):
    await edit(store, heat, changes.marking("saved"))
    saved = await entry(store, heat)
    rated = await edit(store, heat, changes.rating(4, "command"))
    assert not (await entry(store, heat)).has("saved")
    await undo(store, rated)
    assert await entry(store, heat) == saved


async def test_undo_keeps_what_was_changed_since(store, heat):
    rated = await edit(store, heat, changes.rating(4, "command"))
    await edit(store, heat, changes.marking("dismissed"))
    await undo(store, rated)
    left = await entry(store, heat)
    assert (left.stars, left.has("dismissed")) == (None, True)


async def test_nobody_undoes_another_members_change(store, heat):
    rated = await edit(store, heat, changes.rating(4, "command"))
    with pytest.raises(NothingToUndoError):
        await undo(store, rated, BOB)
    assert (await entry(store, heat)).stars == 4


async def test_old_changes_expire_and_their_ratings_stay(store, heat):
    rated = await edit(store, heat, changes.rating(4, "command"))
    async with store.writing() as db:
        await db.execute(sa.update(schema.changes).values(made_at=datetime.now(UTC) - timedelta(days=31)))
        await changes.expire(db)
    with pytest.raises(NothingToUndoError):
        await undo(store, rated)
    assert (await entry(store, heat)).stars == 4


async def test_unknown_films_and_other_members_own_films_are_refused(store):
    async with store.writing() as db:
        await members.enrol(db, BOB)
        [home_movie] = await films.add(db, [FilmRecord("My Holiday", added_by=BOB)])
    for film_id in (home_movie, 999, -1, 10**30):
        with pytest.raises(UnknownFilmError):
            await edit(store, film_id, changes.rating(4, "command"))
    assert (await edit(store, home_movie, changes.rating(4, "command"), BOB)).altered


async def test_viewings_and_lists_are_stored_and_undone_with_the_entry(store, heat):
    first, again = date(2019, 12, 31), date(2024, 2, 29)
    await edit(store, heat, changes.viewing(first, 3, "command"))
    before = await entry(store, heat)
    change = await edit(store, heat, lambda old: old.watched(again, None, "command").listed("Crime", 7))
    async with store.reading() as db:
        assert await viewings.months(db, ANN) == {date(2019, 12, 1): 1, date(2024, 2, 1): 1}
        rows = await viewings.between(db, ANN)
        [crime] = await lists.owned(db, ANN)
        assert (crime.size, await lists.positions(db, crime)) == (1, {heat: 7})
    assert [(row.day, row.stars, row.rewatch) for row in rows] == [(first, 3, False), (again, None, True)]
    await undo(store, change)
    assert await entry(store, heat) == before
    async with store.writing() as db:
        assert await lists.drop_empty(db, BOB, [crime.id]) == 0
        assert await lists.drop_empty(db, ANN, [crime.id]) == 1
