import asyncio
import shutil
import signal
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from data.catalogue.service import FilmService
from data.datasets import DatasetError
from data.models import Models
from data.store import changes, members
from data.training import cohorts, job, sources
from data.training.due import is_due
from data.training.status import StatusFile
from tests.samples import GENTLE, SCARY, UNRATED, write_movielens

ANN = 987_654_321_987_654_321


@pytest.fixture
def train(tmp_path, store, store_url):
    async def run(path=None):
        version = await asyncio.to_thread(
            job.train, tmp_path / "usher", store_url, path, lambda stage, done: None, guide=False
        )
        return await FilmService.load(store, version)

    return run


@pytest.fixture
async def film_service(train, tmp_path):
    return await train(write_movielens(tmp_path / "tiny"))


async def rate(film_service, member_id, titles, source="command"):
    edits = {film_service.titles.resolve(title): changes.rating(5, source) for title in titles}
    async with film_service.store.writing() as db:
        await changes.apply(db, member_id, edits)


async def test_a_film_that_only_members_rated_becomes_recommendable(film_service, train):
    for member_id in range(1, 13):
        await rate(film_service, member_id, [*SCARY[:4], UNRATED])
    taught = await train()
    unseen_cut = taught.titles.resolve(UNRATED)
    assert (taught.version.member_ratings, taught.model.film(unseen_cut).votes) == (50, 10)
    fan = {taught.titles.resolve(title): 5 for title in SCARY[:4]}
    assert unseen_cut in [pick.movie_id for pick in taught.model.recommend(fan, 5)]


def saved(film_service):
    return {path.name: path.read_bytes() for path in film_service.version.folder.iterdir()}


async def test_four_members_leave_the_model_exactly_as_it_was_and_so_does_a_sixth(film_service, train):
    with_none = saved(film_service)
    for member_id in range(1, 5):
        await rate(film_service, member_id, [*SCARY, UNRATED])
    assert saved(await train()) == with_none
    await rate(film_service, 5, [*SCARY, UNRATED])
    with_five = saved(await train())
    await rate(film_service, 6, [*SCARY, *GENTLE, UNRATED])
    assert saved(await train()) == with_five != with_none


async def test_a_member_who_withdraws_is_not_replaced_by_one_other(film_service, train):
    for member_id in range(1, 12):
        await rate(film_service, member_id, [UNRATED])
    film_id, votes = film_service.titles.resolve(UNRATED), []
    for trains in (True, False, True):
        async with film_service.store.writing() as db:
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


async def test_a_film_that_the_dataset_dropped_is_there_only_for_those_who_have_it(film_service, train, tmp_path):
    await rate(film_service, ANN, [UNRATED])
    for name in ("movies.csv", "links.csv"):
        file = tmp_path / "tiny" / name
        file.write_text(file.read_text().rpartition("\n")[0])
    taught = await train(tmp_path / "tiny")
    (film_id,) = await taught.search(UNRATED, ANN, 1)
    assert taught.model.film(film_id).title == UNRATED
    assert film_id not in await taught.search(UNRATED, 2, 25)
    assert film_id not in [pick.movie_id for pick in taught.model.recommend({}, 99) + taught.model.popular(n=99)]


async def test_the_pointer_is_replaced_though_a_reader_holds_it_for_a_moment_as_on_windows(
    film_service, train, monkeypatch
):
    refusals, replace = [PermissionError()] * 3, Path.replace

    def replace_unless_open(draft, target):
        if target.name == "current.json" and refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    version = (await train()).version
    assert (Models(version.folder.parents[1]).current(), refusals) == (version, [])


async def test_sentences_opt_outs_and_ids_stay_out_of_the_model(film_service, train):
    for member_id in range(ANN, ANN + 5):
        await rate(film_service, member_id, SCARY[:3])
        await rate(film_service, member_id, GENTLE[:2], "conversation")
    for member_id in range(2, 7):
        await rate(film_service, member_id, SCARY)
    async with film_service.store.writing() as db:
        await members.set_trains(db, 2, False)
    version = (await train()).version
    assert version.member_ratings == 15
    saved = b"".join(path.read_bytes() for path in version.folder.rglob("*") if path.is_file())
    assert str(ANN).encode() not in saved
    assert ANN.to_bytes(8, "little") not in saved


async def test_training_is_due_after_many_changes_or_half_a_day_after_any(film_service, train):
    def half_a_day_old(version):
        return version.model_copy(update={"read_at": version.read_at - timedelta(hours=12, minutes=1)})

    store = film_service.store
    assert not await is_due(store, half_a_day_old(film_service.version), has_guide=False)
    await rate(film_service, 1, SCARY + GENTLE)
    assert not await is_due(store, film_service.version, has_guide=False)
    assert await is_due(store, half_a_day_old(film_service.version), has_guide=False)
    await rate(film_service, 2, SCARY + GENTLE)
    assert await is_due(store, film_service.version, has_guide=False)
    taught = (await train()).version
    assert not await is_due(store, taught, has_guide=False)
    async with store.writing() as db:
        await members.set_trains(db, 1, False)
        await members.set_trains(db, 2, False)
    assert await is_due(store, taught, has_guide=False)


async def test_the_chosen_dataset_outlives_its_original_and_old_models_are_cleared(film_service, train, tmp_path):
    shutil.rmtree(tmp_path / "tiny")
    await train()
    assert (await train()).version.dataset == "tiny"
    assert len(list(Models(tmp_path / "usher").root.glob("model-*"))) == 1


async def test_a_bad_dataset_leaves_the_model_and_the_choice_alone(film_service, train, tmp_path):
    with pytest.raises(DatasetError):
        await train(tmp_path / "absent")
    assert Models(tmp_path / "usher").current() == film_service.version
    assert (await train()).version.dataset == "tiny"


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
    assert (again.version.dataset, again.version.films) == ("unzipped", first.version.films)
    shutil.rmtree(copy)
    assert sources.chosen(tmp_path / "usher") is None


async def test_a_dataset_chosen_through_a_link_can_be_trained_on_again(train, tmp_path):
    archive = shutil.make_archive(tmp_path / "blob", "zip", write_movielens(tmp_path / "tiny"))
    (tmp_path / "tiny.zip").symlink_to(shutil.move(archive, tmp_path / "blob"))
    await train(tmp_path / "tiny.zip")
    assert (await train()).version.dataset == "tiny"


async def test_a_wrong_path_neither_waits_for_a_running_training_nor_shows_as_a_problem(film_service, train, tmp_path):
    status_file = StatusFile(tmp_path / "usher")
    with status_file.lock(), pytest.raises(DatasetError, match="no file or folder"):
        await asyncio.wait_for(train(tmp_path / "absent"), 20)
    assert status_file.read().problem == ""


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
