"""Opening the store that the settings name, without making it anew or migrating it by surprise."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from bot.core.heartbeat import Heartbeat
from bot.core.settings import Settings
from data.models import Models
from data.store import temporary_copies
from data.store.database import Store, StoreError, closing_store, place_of, sqlite_file
from data.store.sqlite import discard_if_empty


async def open_store(settings: Settings) -> Store:
    """Migrated. A missing or empty database is made only if the data folder has never been used with it."""
    store = await _open(settings, create=not _was_in_use(settings))
    try:
        await migrate(settings, store)
    except BaseException:
        await store.close()
        raise
    return store


@asynccontextmanager
async def store_as_it_is(settings: Settings, *, create: bool = False) -> AsyncIterator[Store]:
    """Not migrated. With `create` it may be new, and have no tables."""
    if file := sqlite_file(settings.store_url):
        if create:
            discard_if_empty(file)
        elif not file.exists() and not _was_in_use(settings):
            raise StoreError(f"There is no database at {file} yet. `usher run` makes one.")
    async with closing_store(await _open(settings, create=create)) as store:
        yield store


async def migrate(settings: Settings, store: Store) -> None:
    # A bot of this version would have migrated it, so one that is running is older.
    if store.revision and store.is_outdated and any(beat.is_alive() for beat in Heartbeat.every_in(settings.data_dir)):
        raise StoreError("The database needs an upgrade, but an older Usher is still running on it. Stop that first.")
    await store.migrate()
    note_in_use(settings)


def note_in_use(settings: Settings) -> None:
    with suppress(OSError):  # a full disk is for the next write to report
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        if _noted(settings) != _place(settings):
            _note(settings).write_bytes(_place(settings))


async def _open(settings: Settings, *, create: bool) -> Store:
    temporary_copies.sweep(settings.data_dir, sqlite_file(settings.store_url))
    return await Store.open(settings.store_url, create=create, migrate=False)


def _was_in_use(settings: Settings) -> bool:
    default, noted = settings.data_dir / "usher.db", _noted(settings)
    # Usher 0.2.0 left no note. But no model is built without a database, and it was this one unless there is another.
    has_model = Models(settings.data_dir).current() is not None
    if sqlite_file(settings.store_url) == default:
        return bool(noted) or has_model
    return noted == _place(settings) if noted else has_model and not default.exists()


def _note(settings: Settings) -> Path:
    """Says which database the data folder was last used with."""
    return settings.data_dir / "database.txt"


def _noted(settings: Settings) -> bytes:
    try:
        return _note(settings).read_bytes()
    except FileNotFoundError:
        return b""


def _place(settings: Settings) -> bytes:
    return place_of(settings.store_url).encode()
