"""What `usher status` checks."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bot.core.database import store_as_it_is
from bot.core.heartbeat import Heartbeat
from bot.core.settings import Settings
from bot.ui import text
from data.models import Models
from data.outages import Outages
from data.store import backups, totals
from data.store.database import Connection
from data.training.status import StatusFile
from engine.errors import UsherError
from engine.recommender import Recommender

_LEAST_FREE_BYTES = 10_000_000
_MOST_BYTES_TO_READ = 100_000_000  # a health check runs every minute


@dataclass(frozen=True)
class Check:
    subject: str
    healthy: bool
    finding: str
    warns: bool = False
    """It needs the operator, but the bot serves, and a restart would not help."""

    @property
    def verdict(self) -> str:
        return "FAILED" if not self.healthy else "warning" if self.warns else "ok"


async def checks(settings: Settings) -> list[Check]:
    token = Check("Settings", bool(settings.token), "read" if settings.token else "DISCORD_TOKEN is not set")
    return [token, await _database(settings), _model(settings), *_jobs(settings), *_outages(settings)]


async def _database(settings: Settings) -> Check:
    try:
        async with store_as_it_is(settings) as store, store.reading() as db:
            if store.file and (trouble := await _file_trouble(store.file, db)):
                return Check("Database", False, trouble)
            members = text.count(await totals.member_count(db), "member")
            upgrade = "; the next start upgrades it" if store.is_outdated else ""
            return Check("Database", True, f"{db.dialect.name}, {members}{upgrade}")
    except UsherError as error:
        return Check("Database", False, str(error))


async def _file_trouble(file: Path, db: Connection) -> str:
    if shutil.disk_usage(file).free < _LEAST_FREE_BYTES:
        return f"the disk that holds {file} is full"
    if file.stat().st_size <= _MOST_BYTES_TO_READ and not await backups.is_whole(db):  # noqa: ASYNC240 (nothing else runs)
        return f"{file} is damaged; `usher restore` puts a backup in its place"
    return ""


def _model(settings: Settings) -> Check:
    if (version := Models(settings.data_dir).current()) is None:
        return Check("Model", False, "none yet; `usher run` or `usher train` builds one")
    try:
        Recommender.load(version.folder)
    except UsherError as error:
        return Check("Model", False, str(error))
    ratings = f"{version.dataset_ratings:,} ratings and {version.member_ratings:,} from members"
    return Check("Model", True, f"{version.summary}; {ratings}, of {version.read_at:%Y-%m-%d}")


def _outages(settings: Settings) -> list[Check]:
    warnings = {} if settings.offline else Outages(settings.data_dir).warnings()
    return [Check(kind, True, warning, warns=True) for kind, warning in warnings.items()]


def _jobs(settings: Settings) -> Iterator[Check]:
    # A failed download or training leaves the old model serving, so it is told without failing the health check.
    status = StatusFile(settings.data_dir).read()
    finding = f"{status.stage}: {status.percent}%" if status.stage else status.problem or "idle"
    yield Check("Training", True, finding, warns=finding == status.problem)
    beats = [
        beat
        for beat in Heartbeat.every_in(settings.data_dir)
        if not settings.shards or beat.shard in settings.shard_ids
    ]
    if not beats:
        yield Check("Jobs", True, "the bot is not running")
    for beat in beats:
        who = f"the process with shard {beat.shard}" if beat.shard or len(beats) > 1 else "the bot"
        trouble = beat.trouble()
        yield Check("Jobs", not trouble, f"{who} {trouble or 'is running'}")
