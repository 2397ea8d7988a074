from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from data.catalogue.linking import link
from data.catalogue.service import FilmService
from data.datasets import load_dataset
from data.imports import receipts
from data.imports.combining import Incoming
from data.imports.formats.detect import read_export
from data.imports.history import NamedFilm, Statement, interpret
from data.imports.saving import Import
from data.members.export import export_member
from data.store import changes, entries, films, personal_data, waiting_files
from data.store.entries import Entry
from data.store.merging import merge
from data.training import job
from engine.errors import UsherError
from tests.samples import SCARY, write_movielens

MEMBER = 2**60


def year(number):
    return datetime(number, 1, 1, tzinfo=UTC)


@pytest.fixture
def version(tmp_path, store_url):
    """Its first film is SCARY[0] of 1980, with IMDb id 1 and TMDB id 101."""
    return job.train(
        tmp_path / "home", store_url, write_movielens(tmp_path / "ml"), lambda stage, done: None, guide=False
    )


@pytest.fixture
async def film_service(version, store):
    return await FilmService.load(store, version)


async def save(film_service, content, meanwhile=None):
    prepared = await Import.prepare(film_service, interpret(read_export(content.encode())))
    async with film_service.store.snapshot() as db:
        draft = await prepared.draft(db, MEMBER)
    if meanwhile:
        await meanwhile()
    async with film_service.store.writing() as db:
        return await prepared.save(db, MEMBER, draft)


async def held(film_service):
    async with film_service.store.reading() as db:
        own = await entries.read_all(db, MEMBER)
        records = await films.read(db, own)
    return {(film.title, film.imdb_id, bool(film.added_by)): own[id_].stars for id_, film in records.items()}


async def test_ids_go_before_titles_and_rule_out_namesakes(film_service):
    receipt = await save(
        film_service,
        "Title,Year,Rating,imdbID,tmdbID\n"
        f"{SCARY[1]},1980,1,tt0000001,\nÜbersetzt,1981,2,,102\n{SCARY[2]},1982,3,tt0009999,\n{SCARY[3]},1983,4.5,,\n"
        ",,5,tt0008888,\n",
    )
    assert await held(film_service) == {
        (SCARY[0], 1, False): 1,
        (SCARY[1], 2, False): 2,
        (SCARY[2], 9999, True): 3,
        (SCARY[3], 4, False): 4.5,
        ("tt0008888", 8888, True): 5,
    }
    assert receipt.doubts == []

    # On PostgreSQL too: export, undo and delete.
    assert (await export_member(film_service.store, MEMBER)).ratings == 5
    async with film_service.store.writing() as db:
        assert await receipts.undo(db, MEMBER, receipt) == 5
    await personal_data.forget_member(film_service.store, MEMBER)
    async with film_service.store.reading() as db:
        assert await personal_data.count(db, MEMBER, without=()) == 0


async def test_an_unknown_film_is_one_film_across_services_and_merges_once_the_catalogue_has_it(film_service, tmp_path):
    await save(film_service, "Title,Year,Rating,Date\nThe Late Arrival,2030,2.5,2020-01-01\n")
    await save(film_service, "Const,Your Rating,Title,Year,Date Rated\ntt0007777,8,the late arrival,2030,2021-01-01\n")
    assert await held(film_service) == {("The Late Arrival", 7777, True): 4}

    later = write_movielens(tmp_path / "later")
    for name, row in (("movies.csv", "\n99,Arriving Late (2031),Drama"), ("links.csv", "\n99,0007777,")):
        (later / name).write_text((later / name).read_text() + row)
    await link(film_service.store, load_dataset(later).films)
    assert await held(film_service) == {("Arriving Late", 7777, False): 4}


async def test_undo_after_a_merge_loses_no_earlier_rating(film_service):
    await save(film_service, f"Title,Year,Rating,Date\n{SCARY[0]},1980,2.5,2010-01-01\n")
    receipt = await save(
        film_service, f"Title,Year,Rating,Date\nAnother Name,1980,4.5,2020-01-01\n{SCARY[1]},1981,3,\n"
    )
    async with film_service.store.writing() as db:
        await merge(db, receipt.created[0], film_service.titles.resolve(SCARY[0], 1980))
        await receipts.undo(db, MEMBER, receipt)
    assert await held(film_service) == {(SCARY[0], 1, False): 4.5}


async def test_undoing_an_overwritten_import_first_leaves_nothing_of_it(film_service):
    rows = [f"Title,Year,Rating,Date\n{SCARY[0]},1980,{n}.5,202{n}-01-01\n" for n in (1, 2)]
    for receipt in [await save(film_service, content) for content in rows]:
        async with film_service.store.writing() as db:
            assert await receipts.undo(db, MEMBER, receipt) == 1
    assert await held(film_service) == {}


async def test_only_a_members_latest_files_wait(store):
    async with store.writing() as db:
        ids = [await waiting_files.keep(db, MEMBER, [n]) for n in range(waiting_files.MAX_WAITING + 1)]
        assert await waiting_files.read(db, MEMBER, ids[1], list) == [1]
        with pytest.raises(UsherError, match="no longer have"):
            await waiting_files.read(db, MEMBER, ids[0], list)


async def test_own_titles_are_found_as_soon_as_they_change(film_service):
    for title in ("Zyxwv", "Qrstu"):
        receipt = await save(film_service, f"Title,Year,Rating\n{title},2030,4.5\n")
        assert await film_service.search(title, MEMBER, 1) == receipt.created
        assert await film_service.titles_for(MEMBER) is await film_service.titles_for(MEMBER)
    async with film_service.store.writing() as db:
        await receipts.undo(db, MEMBER, receipt)
    assert await film_service.search("Qrstu", MEMBER, 1) == []


def said(shelf, at=None, stars=None):
    return Statement("line 2", NamedFilm("Heat"), shelf, stars, at and year(at))


def after(entry, *statements, now=2026):
    return Incoming.of(statements, "import", year(now)).onto(entry)


RATED = Entry(stars=3, rated_at=year(2020), source="command")


@pytest.mark.parametrize(
    ("statements", "stars"),
    [
        ([said("rated", 2019, 5)], 3),
        ([said("rated", 2021, 5)], 5),
        ([said("rated", None, 5)], 3),
        ([said("rated", 2021, 4), said("rated", None, 5)], 4),
        ([said("seen", 2023, 1), said("seen", 2022, 2)], 1),
        ([said("seen", 2023, 1), said("rated", 2022, 2)], 2),
    ],
)
def test_which_rating_stands(statements, stars):
    assert after(RATED, *statements).stars == stars


def test_a_rating_confirmed_later_is_not_replaced_by_one_from_between():
    assert after(after(RATED, said("rated", 2024, 3)), said("rated", 2022, 1)).stars == 3


def test_the_newer_of_saving_and_watching_decides_the_watchlist():
    saved = Entry(saved_at=year(2020))
    assert after(saved, said("rated", 2019, 4)).has("saved")
    assert not after(saved, said("seen", 2021)).has("saved")
    assert not after(RATED, said("saved", 2019)).has("saved")
    assert after(RATED, said("saved", 2021)).has("saved")


years = st.none() | st.integers(2018, 2022)
moments = years.map(lambda number: number and year(number))
statements = st.builds(said, st.sampled_from(["seen", "saved", "dismissed"]), years) | st.builds(
    said, st.sampled_from(["rated", "seen"]), years, st.sampled_from([3, 5])
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.booleans(), moments, moments, moments, st.lists(statements, min_size=1, max_size=4))
def test_importing_twice_changes_nothing(rated, seen, saved, dismissed, statements):
    entry = replace(RATED if rated else Entry(), seen_at=seen, saved_at=saved, dismissed_at=dismissed)
    once = after(entry, *statements)
    assert after(once, *statements, now=2027) == once


async def test_a_film_that_a_file_names_in_two_ways_gets_the_newer_rating(film_service):
    rows = f"{SCARY[0]},1980,4.5,2021-01-01,\nÜbersetzt,1980,2,2020-01-01,tt0000001\n"
    receipt = await save(film_service, f"Title,Year,Rating,Date,imdbID\n{rows}")
    assert (await held(film_service), receipt.tally.added) == ({(SCARY[0], 1, False): 4.5}, 1)


@pytest.mark.parametrize("meanwhile", ["rating", "import", "merge", "deletion", "another member"])
async def test_what_happens_between_an_imports_draft_and_its_saving_is_respected(film_service, meanwhile, monkeypatch):
    store, first = film_service.store, film_service.titles.resolve(SCARY[0], 1980)
    second = film_service.titles.match(SCARY[1]).movie_id
    content = f"Title,Year,Rating,Date\n{SCARY[0]},1980,4,2020-01-01\nHome Movie,1999,3,2020-01-01\n"
    await save(film_service, f"Title,Year,Rating,Date\n{SCARY[0]},1980,2,2019-01-01\n")
    drafts, draft = [], Import.draft

    async def happen():
        if meanwhile == "import":
            await save(film_service, content)
        elif meanwhile == "deletion":
            await personal_data.forget_member(store, MEMBER)
        else:
            async with store.writing(alone=True) as db:
                if meanwhile == "merge":
                    await merge(db, first, second)
                else:
                    member = MEMBER if meanwhile == "rating" else MEMBER + 1
                    await changes.apply(db, member, {first: changes.rating(1, "command")})
                    await films.add_own(db, MEMBER + 1, [films.FilmRecord("Theirs")])
        monkeypatch.setattr(Import, "draft", lambda *arguments: drafts.append(1) or draft(*arguments))

    receipt = await save(film_service, content, happen)
    assert len(drafts) == (meanwhile != "another member")
    stars = {title: given for (title, _, _), given in (await held(film_service)).items()}
    assert stars == {SCARY[meanwhile == "merge"]: 1 if meanwhile == "rating" else 4, "Home Movie": 3}
    assert receipt.tally.added == {"import": 0, "deletion": 2}.get(meanwhile, 1)
    async with store.reading() as db:
        assert list(await films.added_by(db, MEMBER)) == receipt.unmatched_ids
