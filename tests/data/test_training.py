import asyncio
import shutil
import signal
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from data.catalogue.library import Library
from data.datasets import DatasetError
from data.store import changes, members
from data.training import cohorts, job, sources
from data.training.due import is_due
from data.training.models import Models
from data.training.state import Journal
from tests.samples import GENTLE, SCARY, UNRATED, write_movielens

ANN = 987_654_321_987_654_321


@pytest.fixture
def train(tmp_path, store, store_url):
    async def run(path=None):
        edition = await asyncio.to_thread(job.train, tmp_path / "usher", store_url, path, lambda stage, done: None)
        return await Library.load(store, edition)

    return run


@pytest.fixture
async def library(train, tmp_path):
    return await train(write_movielens(tmp_path / "tiny"))


async def rate(library, member_id, titles, source="command"):
    edits = {library.titles.resolve(title): changes.rating(5, source) for title in titles}
    async with library.store.writing() as db:
        await changes.apply(db, member_id, edits)


async def test_a_film_that_only_members_rated_becomes_recommendable(library, train):
    for member_id in range(1, 13):
        await rate(library, member_id, [*SCARY[:4], UNRATED])
    taught = await train()
    unseen_cut = taught.titles.resolve(UNRATED)
    assert (taught.edition.member_ratings, taught.model.film(unseen_cut).votes) == (50, 10)
    fan = {taught.titles.resolve(title): 5 for title in SCARY[:4]}
    assert unseen_cut in [pick.movie_id for pick in taught.model.recommend(fan, 5)]


def saved(library):
    return {path.name: path.read_bytes() for path in library.edition.folder.iterdir()}


async def test_four_members_leave_the_model_exactly_as_it_was_and_so_does_a_sixth(library, train):
    with_none = saved(library)
    for member_id in range(1, 5):
        await rate(library, member_id, [*SCARY, UNRATED])
    assert saved(await train()) == with_none
    await rate(library, 5, [*SCARY, UNRATED])
    with_five = saved(await train())
    await rate(library, 6, [*SCARY, *GENTLE, UNRATED])
    assert saved(await train()) == with_five != with_none


async def test_a_member_who_withdraws_is_not_replaced_by_one_other(library, train):
    for member_id in range(1, 12):
        await rate(library, member_id, [UNRATED])
    film_id, votes = library.titles.resolve(UNRATED), []
    for trains in (True, False, True):
        async with library.store.writing() as db:
            await members.set_trains(db, 3, trains)
        votes.append((await train()).model.film(film_id).votes)
    assert votes == [10, 5, 10]


@pytest.mark.parametrize("seed", range(5))
def test_five_members_stand_behind_every_total_and_every_change_in_it(seed, tmp_path):
    random, given, last, sizes = np.random.default_rng(seed), {}, set(), set()
    for now in range(1, 120):
        member_id = int(random.integers(60))
        if random.random() < 0.15:
            given.pop(member_id, None)
        elif member_id not in given or random.random() < 0.2:
            given[member_id] = now
        ratings = pd.DataFrame({"film_id": 7, "member_id": list(given), "changed_at": list(given.values())}, dtype=int)
        kept, cutoffs = cohorts.in_fives(ratings, cohorts.read_cutoffs(tmp_path))
        cohorts.write_cutoffs(tmp_path, cutoffs)
        counted = set(zip(kept["member_id"], kept["changed_at"], strict=True))
        assert len(counted) % 5 == 0
        assert len({member for member, _ in counted ^ last}) not in range(1, 5)
        last = counted
        sizes.add(len(counted))
    assert max(sizes) >= 25


async def test_a_film_that_the_dataset_dropped_is_there_only_for_those_who_have_it(library, train, tmp_path):
    await rate(library, ANN, [UNRATED])
    for name in ("movies.csv", "links.csv"):
        file = tmp_path / "tiny" / name
        file.write_text(file.read_text().rpartition("\n")[0])
    taught = await train(tmp_path / "tiny")
    (film_id,) = await taught.search(UNRATED, ANN, 1)
    assert taught.model.film(film_id).title == UNRATED
    assert film_id not in await taught.search(UNRATED, 2, 25)
    assert film_id not in [pick.movie_id for pick in taught.model.recommend({}, 99) + taught.model.popular(n=99)]


async def test_the_pointer_is_replaced_though_a_reader_holds_it_for_a_moment_as_on_windows(library, train, monkeypatch):
    refusals, replace = [PermissionError()] * 3, Path.replace

    def replace_unless_open(draft, target):
        if target.name == "current.json" and refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    edition = (await train()).edition
    assert (Models(edition.folder.parents[1]).current(), refusals) == (edition, [])


async def test_sentences_opt_outs_and_ids_stay_out_of_the_model(library, train):
    for member_id in range(ANN, ANN + 5):
        await rate(library, member_id, SCARY[:3])
        await rate(library, member_id, GENTLE[:2], "conversation")
    for member_id in range(2, 7):
        await rate(library, member_id, SCARY)
    async with library.store.writing() as db:
        await members.set_trains(db, 2, False)
    edition = (await train()).edition
    assert edition.member_ratings == 15
    saved = b"".join(path.read_bytes() for path in edition.folder.rglob("*") if path.is_file())
    assert str(ANN).encode() not in saved
    assert ANN.to_bytes(8, "little") not in saved


async def test_training_is_due_after_many_changes_or_half_a_day_after_any(library, train):
    def half_a_day_old(edition):
        return edition.model_copy(update={"read_at": edition.read_at - timedelta(hours=12, minutes=1)})

    store = library.store
    assert not await is_due(store, half_a_day_old(library.edition))
    await rate(library, 1, SCARY + GENTLE)
    assert not await is_due(store, library.edition)
    assert await is_due(store, half_a_day_old(library.edition))
    await rate(library, 2, SCARY + GENTLE)
    assert await is_due(store, library.edition)
    taught = (await train()).edition
    assert not await is_due(store, taught)
    async with store.writing() as db:
        await members.set_trains(db, 1, False)
        await members.set_trains(db, 2, False)
    assert await is_due(store, taught)


async def test_the_chosen_dataset_outlives_its_original_and_old_models_are_cleared(library, train, tmp_path):
    shutil.rmtree(tmp_path / "tiny")
    await train()
    assert (await train()).edition.dataset == "tiny"
    assert len(list(Models(tmp_path / "usher").root.glob("model-*"))) == 1


async def test_a_bad_dataset_leaves_the_model_and_the_choice_alone(library, train, tmp_path):
    with pytest.raises(DatasetError):
        await train(tmp_path / "absent")
    assert Models(tmp_path / "usher").current() == library.edition
    assert (await train()).edition.dataset == "tiny"


@pytest.mark.parametrize("clutter", ["desktop.ini", "Thumbs.db", ".DS_Store"])
async def test_a_chosen_dataset_outlasts_its_original_whatever_a_file_manager_leaves(train, tmp_path, clutter):
    (unzipped := tmp_path / "unzipped").mkdir()
    write_movielens(unzipped / "tiny")
    (unzipped / clutter).touch()
    first = await train(unzipped)
    shutil.rmtree(unzipped)
    copy = sources.chosen(tmp_path / "usher")
    (copy.parent / clutter).touch()
    again = await train()
    assert (again.edition.dataset, again.edition.films) == ("unzipped", first.edition.films)
    shutil.rmtree(copy)
    assert sources.chosen(tmp_path / "usher") is None


async def test_a_dataset_chosen_through_a_link_can_be_trained_on_again(train, tmp_path):
    archive = shutil.make_archive(tmp_path / "blob", "zip", write_movielens(tmp_path / "tiny"))
    (tmp_path / "tiny.zip").symlink_to(shutil.move(archive, tmp_path / "blob"))
    await train(tmp_path / "tiny.zip")
    assert (await train()).edition.dataset == "tiny"


async def test_a_wrong_path_neither_waits_for_a_running_training_nor_shows_as_a_problem(library, train, tmp_path):
    journal = Journal(tmp_path / "usher")
    with journal.lock(), pytest.raises(DatasetError, match="no file or folder"):
        await asyncio.wait_for(train(tmp_path / "absent"), 20)
    assert journal.read().problem == ""


def test_ctrl_c_stops_a_training_at_once(tmp_path):
    reported_after = []

    def interrupt_the_fit(stage, done):
        if stage == "Describing films":
            signal.raise_signal(signal.SIGINT)
            reported_after.append(stage)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    try:
        with pytest.raises(KeyboardInterrupt):
            job.train(tmp_path, f"sqlite:///{tmp_path}/store.db", write_movielens(tmp_path / "tiny"), interrupt_the_fit)
    finally:
        signal.signal(signal.SIGINT, usual)
    assert (reported_after, Models(tmp_path).current()) == ([], None)
