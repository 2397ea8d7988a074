"""Fixtures for every package: the starter model, a store, and a guard against logged errors."""

import asyncio
import gc
import logging
import os
import secrets
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import asyncpg
import pytest
from filelock import FileLock
from sqlalchemy import create_engine, make_url

from data.guide.reading import read_guide
from data.models import Models
from data.store import migrations
from data.store.database import opened_store, sqlite_file
from data.training import job
from engine.recommender import Recommender
from tests.reuse import copy_home, reuse_compiled_sql, reuse_starter_model
from tests.wikimedia import serving

ROOT = Path(__file__).parents[1]
POSTGRES = os.environ.get("USHER_TEST_POSTGRES")


def pytest_configure():
    gc.set_threshold(50_000, 20, 20)  # by default a sixth of the time goes on searching models and modules for cycles
    # For the workers, and for the processes that tests start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_xdist_auto_num_workers():
    return (os.cpu_count() or 1) + 1  # some tests mostly wait, for a timer or a lock


def pytest_collection_modifyitems(items):
    """The longest first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.parent.name != "processes")


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def reused_sql():
    with pytest.MonkeyPatch.context() as patch:
        reuse_compiled_sql(patch)
        yield


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """No test sees the developer's settings or data, or reaches an outside host."""
    for name in [name for name in os.environ if name.startswith(("USHER_", "DISCORD_")) and name != "USHER_DATASETS"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("USHER_DATA_DIR", str(tmp_path / "usher"))
    monkeypatch.setenv("USHER_OFFLINE", "1")
    monkeypatch.setenv("USHER_SENTENCE_MODEL", "0")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def logged_errors():
    """Fails any test that logs an error. A test that expects one checks this list, then clears it."""
    records = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = records.append
    logging.getLogger().addHandler(handler)
    yield records
    logging.getLogger().removeHandler(handler)
    assert not records, "\n".join(logging.Formatter().format(record) for record in records)


def _trained_home(tmp_path_factory, name, *, guide):
    """A data folder with a model of the starter pack. The first worker to need it builds it for the whole run."""
    own = tmp_path_factory.getbasetemp()
    home = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / name
    with FileLock(home.with_suffix(".lock")):
        if Models(home).current() is None:
            job.train(home, f"sqlite:///{home / 'usher.db'}", None, lambda stage, done: None, guide=guide)
    return home


@pytest.fixture(scope="session")
def starter_home(tmp_path_factory):
    """As the first start leaves it."""
    return _trained_home(tmp_path_factory, "starter", guide=True)


@pytest.fixture(scope="session")
def guide_model(starter_home):
    """The default model: the starter pack and the film guide."""
    return Recommender.load(Models(starter_home).current().folder)


@pytest.fixture(scope="session")
def starter_model(tmp_path_factory):
    """The starter pack alone, in MovieLens ids."""
    return Recommender.load(Models(_trained_home(tmp_path_factory, "pack", guide=False)).current().folder)


@pytest.fixture(scope="session")
def reused_starter_model(starter_home):
    with pytest.MonkeyPatch.context() as patch:
        reuse_starter_model(patch, starter_home)
        yield


@pytest.fixture
def data_dir(starter_home, reused_starter_model, tmp_path):
    """This test's USHER_DATA_DIR, with the starter model built and nobody's ratings."""
    return copy_home(starter_home, tmp_path / "usher")


@cache
def _short_guide():
    return read_guide().query("year >= 2017").nlargest(150, "seen_share")


@pytest.fixture
def short_guide(monkeypatch):
    """Trainings in this process get only the guide's best-known recent films. The whole of it takes them seconds."""
    monkeypatch.setattr(job, "read_guide", lambda: _short_guide().copy())


@pytest.fixture(params=["sqlite", "postgresql"] if POSTGRES else ["sqlite"])
def store_url(request, tmp_path):
    """An empty database of each kind at hand."""
    return (
        request.getfixturevalue("postgres_url") if request.param == "postgresql" else f"sqlite:///{tmp_path}/store.db"
    )


@pytest.fixture
def postgres_url():
    if not POSTGRES:
        pytest.skip("set USHER_TEST_POSTGRES to a server's URL to test on PostgreSQL")
    name = f"usher_test_{secrets.token_hex(6)}"

    async def execute(statement):
        server = await asyncpg.connect(POSTGRES)
        await server.execute(statement)
        await server.close()

    # In a thread, as the test's own event loop may be running.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, execute(f"CREATE DATABASE {name}")).result()
        yield make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
        thread.submit(asyncio.run, execute(f"DROP DATABASE {name} WITH (FORCE)")).result()


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("migrated") / "store.db"
    engine = create_engine(f"sqlite:///{file}")
    with engine.begin() as db:
        migrations.upgrade(db)
    engine.dispose()
    return file


@pytest.fixture
async def store(store_url, migrated_file):
    """An empty, migrated store."""
    if (file := sqlite_file(store_url)) and not file.exists():
        shutil.copyfile(migrated_file, file)
    async with opened_store(store_url) as opened:
        yield opened


@pytest.fixture
async def wikimedia():
    """A local Wikidata, Wikipedia and file server, all empty."""
    async with serving() as server:
        yield server
