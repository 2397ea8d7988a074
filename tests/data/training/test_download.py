import asyncio
import hashlib
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest
from aiohttp import web

from data.catalogue.linking import link
from data.catalogue.service import FilmService
from data.datasets import STARTER_PACK, load_dataset
from data.models import Models
from data.training import download, job, resources, sources
from data.training.download import Download
from data.training.status import StatusFile, TrainingStatus
from engine.errors import UsherError
from engine.recommender import Recommender
from tests.datasets import dataset_path
from tests.samples import SCARY, write_movielens, zipped


@pytest.fixture
def full(wikimedia, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "_FIRST_PAUSE_SECONDS", 0)
    content = wikimedia.files["ml-full.zip"] = zipped(write_movielens(tmp_path / "ml-full"))
    return Download(f"{wikimedia.url}/files/ml-full.zip", hashlib.sha256(content).hexdigest(), "")


@pytest.fixture
def train(tmp_path, store_url):
    def run(path=None, progress=lambda *_: None, **options):
        return asyncio.to_thread(job.train, tmp_path / "usher", store_url, path, progress, guide=False, **options)

    return run


async def test_a_cut_download_is_retried_and_a_sound_one_is_not_fetched_again(full, train, wikimedia, tmp_path):
    wikimedia.faults.extend([web.Response(status=503), web.Response(body=wikimedia.files["ml-full.zip"][:500])])
    heard = []
    assert (await train(full=full, progress=lambda *step: heard.append(step))).dataset == "ml-full"
    assert ("Downloading ml-full", 1) in heard
    await train(full=full)
    assert len(wikimedia.requests) == 3
    sources.downloaded(tmp_path / "usher").write_bytes(b"rot")
    assert (await train(full=full)).dataset == "ml-full"
    assert StatusFile(tmp_path / "usher").read() == TrainingStatus()


async def test_a_wrong_checksum_keeps_no_file_and_the_old_model_and_says_so(full, train, data_dir):
    before = Models(data_dir).current()
    with pytest.raises(UsherError, match="checksum"):
        await train(full=replace(full, sha256="0" * 64))
    assert not [path for path in (data_dir / "datasets").rglob("*") if path.is_file()]
    assert Models(data_dir).current() == before
    assert "usher train PATH" in StatusFile(data_dir).read().problem


async def test_a_refused_download_is_not_repeated_and_names_the_settings(full, train, wikimedia, tmp_path):
    wikimedia.faults.append(web.Response(status=403))
    with pytest.raises(UsherError, match=r"403.*USHER_CONTACT.*USHER_MOVIELENS_URL"):
        await train(full=full)
    assert len(wikimedia.requests) == 1
    assert "USHER_CONTACT" in StatusFile(tmp_path / "usher").read().problem


async def test_a_training_that_dies_is_reported_as_stopped(full, tmp_path):
    status_file, seen = StatusFile(tmp_path / "usher"), []

    def die_while_linking(stage, done):
        seen.append(status_file.read())
        if stage.startswith("Linking"):
            raise SystemExit

    # Caught in the thread, as a SystemExit would end the event loop.
    def run():
        with pytest.raises(SystemExit):
            job.train(
                tmp_path / "usher", f"sqlite:///{tmp_path}/usher.db", None, die_while_linking, full=full, guide=False
            )

    await asyncio.to_thread(run)
    assert TrainingStatus(stage="Downloading ml-full", percent=100) in seen
    assert "stopped or killed at: Reading the dataset" in status_file.read().problem


async def test_nothing_is_downloaded_over_the_operators_choice(full, train, wikimedia, tmp_path):
    (tmp_path / "by-hand.zip").write_bytes(wikimedia.files["ml-full.zip"])
    await train(tmp_path / "by-hand.zip")
    assert (await train(full=full)).dataset == "by-hand"
    assert not wikimedia.requests


async def test_new_films_can_be_found_while_training_runs_and_after_it_fails(full, train, data_dir, store, monkeypatch):
    def out_of_memory(*args, **options):
        raise MemoryError

    monkeypatch.setattr(Recommender, "fit", out_of_memory)
    with pytest.raises(MemoryError):
        await train(full=full)
    film_service = await FilmService.load(store, Models(data_dir).current())
    assert (film_service.version.dataset, film_service.version.pending_dataset) == ("starter pack", "ml-full")
    assert film_service.titles.match("tt0000001").movie_id == film_service.titles.resolve(SCARY[0]) is not None
    assert (await film_service.film(film_service.titles.resolve(SCARY[0]), 1)).movie_id in film_service.model
    assert film_service.titles.resolve("Fargo") in film_service.model
    assert "MemoryError" in StatusFile(data_dir).read().problem


async def test_short_of_memory_it_trains_on_a_sample_of_whole_users_or_stays(full, train, tmp_path, monkeypatch):
    whole = await train(full=full)
    monkeypatch.setattr(resources, "MIN_RATINGS", 20)
    monkeypatch.setattr(resources, "_MEMORY_PER_FILM", 0)
    monkeypatch.setattr(resources, "free_memory", lambda: 100 * resources._MEMORY_PER_RATING)
    sample = await train()
    assert 0.3 < sample.dataset_ratings / whole.dataset_ratings < 0.6
    assert "memory is short" in sample.summary
    sizes = [load_dataset(tmp_path / "ml-full", share).ratings["user_id"].value_counts() for share in (0.5, 1)]
    assert (sizes[0] == sizes[1][sizes[0].index]).all()

    monkeypatch.setattr(resources, "free_memory", lambda: 100)
    with pytest.raises(UsherError, match="Too little memory"):
        await train()
    assert Models(tmp_path / "usher").current() == sample


async def test_a_full_disk_stops_the_download_at_once(full, train, wikimedia, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10**6))
    with pytest.raises(UsherError, match="Too little disk"):
        await train(full=full)
    assert len(wikimedia.requests) == 1


@pytest.mark.parametrize(
    "files",
    [
        {"memory.max": "5000", "memory.current": "3000", "memory.stat": "anon 1\ninactive_file 500"},
        {"a/memory.max": "5000", "a/memory.current": "2500", "a/memory.stat": "", "a/b/memory.max": "max"},
        {"memory/memory.limit_in_bytes": "3000", "memory/memory.usage_in_bytes": "500", "memory/memory.stat": ""},
    ],
)
def test_a_containers_memory_limit_counts(tmp_path, files):
    laid_out = {f"sys/fs/cgroup/{name}": text for name, text in files.items()} | {"proc/self/cgroup": "0::/a/b\n"}
    for name, text in laid_out.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert resources.free_memory(tmp_path) == 2500


async def test_the_starter_pack_finds_its_films_in_the_real_full_catalogue(store):
    old, new = load_dataset(STARTER_PACK).films, load_dataset(dataset_path("ml-32m-catalogue")).films
    # Only the entries that one of the two lacks can go wrong, and a tenth of the rest keeps this quick.
    new = new[
        new["movie_id"].isin(old["movie_id"][::10]) | (new["movie_id"] > 170_000) & (new["year"].fillna(0) < 2017)
    ]
    old = old[old["movie_id"].isin(old["movie_id"][::10]) | old["movie_id"].isin(MOVED)]
    was, now = [dict(zip(await link(store, films), films["movie_id"], strict=True)) for films in (old, new)]
    became = {movie_id: now.get(film_id) for film_id, movie_id in was.items()}
    assert {movie_id: became[movie_id] for movie_id in MOVED} == MOVED
    assert all(became[movie_id] == movie_id for movie_id in set(became) & set(new["movie_id"]))


# Band of Brothers, Cosmos and The Day of the Doctor were renumbered. Battlestar Galactica, Deep Water, the second part
# of The Dark Knight Returns and Wetlands were dropped, and each has a lookalike.
MOVED = {7502: 170705, 77658: 171495, 106642: 214320, 27611: None, 57972: None, 99813: None, 110348: None}
