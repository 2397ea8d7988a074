import asyncio
import shutil
import signal
from datetime import timedelta

import pytest

from data.catalogue.library import Library
from data.datasets import DatasetError
from data.store import changes, members
from data.training import job, sources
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
    assert (taught.edition.member_ratings, taught.model.film(unseen_cut).votes) == (60, 12)
    fan = {taught.titles.resolve(title): 5 for title in SCARY[:4]}
    assert unseen_cut in [pick.movie_id for pick in taught.model.recommend(fan, 5)]


async def test_sentences_opt_outs_and_ids_stay_out_of_the_model(library, train):
    await rate(library, ANN, SCARY[:3])
    await rate(library, ANN, GENTLE[:2], "conversation")
    await rate(library, 2, SCARY)
    async with library.store.writing() as db:
        await members.set_trains(db, 2, False)
    edition = (await train()).edition
    assert edition.member_ratings == 3
    saved = b"".join(path.read_bytes() for path in edition.folder.rglob("*") if path.is_file())
    assert str(ANN).encode() not in saved
    assert ANN.to_bytes(8, "little") not in saved


async def test_training_is_due_after_many_changes_or_a_day_after_any(library, train):
    def a_day_old(edition):
        return edition.model_copy(update={"read_at": edition.read_at - timedelta(days=1, minutes=1)})

    store = library.store
    assert not await is_due(store, a_day_old(library.edition))
    await rate(library, 1, SCARY + GENTLE)
    assert not await is_due(store, library.edition)
    assert await is_due(store, a_day_old(library.edition))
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
    assert len(list(Models(tmp_path / "usher").root.glob("model-*"))) == 2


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
