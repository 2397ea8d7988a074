"""What `usher status` checks."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bot.settings import Settings
from bot.ui import text
from data.store import totals
from data.store.database import opened_store
from data.training.models import Models
from data.training.state import Journal
from engine.errors import UsherError
from engine.recommender import Recommender

BEAT_SECONDS = 5
_SILENT_SECONDS = 60


@dataclass(frozen=True)
class Check:
    subject: str
    healthy: bool
    finding: str


def beat_file(settings: Settings) -> Path:
    """Touched every few seconds by the process that runs these shards, for as long as its jobs and database work."""
    return settings.data_dir / f"running-{settings.shard_ids[0]}"


async def checks(settings: Settings) -> list[Check]:
    token = Check("Settings", bool(settings.token), "read" if settings.token else "DISCORD_TOKEN is not set")
    return [token, await _database(settings), _model(settings), *_jobs(settings)]


async def _database(settings: Settings) -> Check:
    try:
        async with opened_store(settings.store_url, create=False) as store, store.reading() as db:
            return Check("Database", True, f"{db.dialect.name}, {text.count(await totals.member_count(db), 'member')}")
    except UsherError as error:
        return Check("Database", False, str(error))


def _model(settings: Settings) -> Check:
    if (edition := Models(settings.data_dir).current()) is None:
        return Check("Model", False, "none yet; `usher run` or `usher train` builds one")
    try:
        Recommender.load(edition.folder)
    except UsherError as error:
        return Check("Model", False, str(error))
    ratings = f"{edition.dataset_ratings:,} ratings and {edition.member_ratings:,} from members"
    return Check("Model", True, f"{edition.summary}; {ratings}, of {edition.read_at:%Y-%m-%d}")


def _jobs(settings: Settings) -> Iterator[Check]:
    # A failed download or training leaves the old model serving, so it is told without failing the health check.
    state = Journal(settings.data_dir).read()
    yield Check("Training", True, f"{state.stage}: {state.percent}%" if state.stage else state.problem or "idle")
    beat = beat_file(settings)
    if not beat.exists():
        yield Check("Jobs", True, "the bot is not running")
    elif (silence := time.time() - beat.stat().st_mtime) > _SILENT_SECONDS:
        yield Check("Jobs", False, f"the bot has given no sign of life for {silence:,.0f} seconds")
    else:
        yield Check("Jobs", True, "running")
