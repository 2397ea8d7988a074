"""Background jobs: training and switching models, updating the catalogue, expiring old rows, and the heartbeat."""

import asyncio
import logging
import subprocess
from contextlib import suppress
from datetime import datetime, timedelta

from discord.utils import utcnow
from filelock import Timeout

from bot.core.client import UsherBot
from bot.core.cog import Cog, every
from bot.core.heartbeat import BEAT_SECONDS, Heartbeat
from bot.core.runtime import heavy_work, release_free_memory
from bot.core.trainer import Source, start_training
from data.catalogue.service import FilmService
from data.catalogue.updater import CatalogueUpdater
from data.datasets import STARTER_NAME
from data.models import Models, ModelVersion
from data.store import changes, conversations, panels
from data.training import sources
from data.training.due import is_due, is_overdue
from data.training.status import StatusFile, TrainingStatus
from engine.errors import DamagedModelError
from engine.recommender import Recommender

log = logging.getLogger(__name__)

_FIRST_PAUSE = timedelta(minutes=15)
_LONGEST_PAUSE = timedelta(hours=12)
_LOGGED_PERCENT = 10

_FAILURES_IN_A_ROW = 3


class _Backoff:
    """Waits twice as long after each failure in a row."""

    def __init__(self) -> None:
        self._pause = timedelta()
        self._until: datetime | None = None

    @property
    def waiting(self) -> bool:
        return self._until is not None and utcnow() < self._until

    def record(self, *, failed: bool) -> None:
        self._pause = min(max(2 * self._pause, _FIRST_PAUSE), _LONGEST_PAUSE) if failed else timedelta()
        self._until = utcnow() + self._pause


class Maintenance(Cog):
    def __init__(self, bot: UsherBot) -> None:
        super().__init__(bot)
        self.training: subprocess.Popen[bytes] | None = None
        self._download_backoff, self._retrain_backoff, self._fallback_backoff = _Backoff(), _Backoff(), _Backoff()
        self._current_backoff = self._retrain_backoff
        self._damaged: ModelVersion | None = None
        self._checked_files = bot.services.film_service.version.files()
        self._last_logged = ("", 0)
        self._models, self._status_file = Models(bot.settings.data_dir), StatusFile(bot.settings.data_dir)
        self._updater = CatalogueUpdater(bot.wikidata) if bot.wikidata else None

    async def cog_unload(self) -> None:
        await super().cog_unload()
        if self.training:
            self.training.kill()
            self.training.wait()

    @every(10)
    async def switch_model(self) -> None:
        """Serve the newest model, whoever trained it."""
        services = self.bot.services
        version = self._models.current()
        if version is None or version in (services.film_service.version, self._damaged):
            return
        files = version.files()
        try:
            with heavy_work():
                services.film_service = await FilmService.load(services.store, version, self.bot.sentences)
        except DamagedModelError as error:
            self._damaged = version
            log.warning("Keeping the current model, as the new one is damaged: %s", error)
        else:
            self._checked_files = files
            log.info("Now serving %s", version.summary)

    @every(60, once=True)
    async def repair_model(self) -> None:
        """Build the model again if it has gone or is damaged, also while it serves."""
        serving = self.bot.services.film_service.version
        if self._models.current() == serving != self._damaged and (files := serving.files()) != self._checked_files:
            self._checked_files = files
            try:
                await asyncio.to_thread(Recommender.load, serving.folder)
            except DamagedModelError as error:
                self._damaged = serving
                log.warning("%s", error)
        if self._may_retrain() and self._models.current() in (None, self._damaged):
            self._start_retraining()

    @every(5)
    async def refresh_films(self) -> None:
        """Serve the films that other processes have added."""
        await self.bot.services.film_service.refresh()

    @every(30)
    async def update_catalogue(self) -> None:
        if self._updater:
            await self._updater.work(self.bot.services.film_service)

    @every(15, once=True)
    async def fetch_full_dataset(self) -> None:
        """Leave the starter pack for the full dataset."""
        settings = self.bot.settings
        if self._is_training() or self._download_backoff.waiting or not self._on_starter_pack():
            return
        if not settings.offline or sources.downloaded(settings.data_dir):
            self._start(self._download_backoff, "download")

    @every(300, once=True)
    async def retrain(self) -> None:
        store, newest = self.bot.services.store, self._models.current()
        if newest is None or self._is_training():
            return
        with suppress(Timeout), self._status_file.lock().acquire(blocking=False):
            self._models.remove_old()  # left by a training that was killed, or still open at the last switch
        if self._retrain_backoff.waiting and not self._fallback_backoff.waiting and await is_overdue(store, newest):
            log.warning("Retraining fails and the model holds withdrawn ratings, so the starter model replaces it")
            self._start(self._fallback_backoff, "starter")
        elif await is_due(store, newest, has_guide=self.bot.settings.guide) and self._may_retrain():
            self._start_retraining()

    @every(3600, once=True)
    async def expire(self) -> None:
        async with self.bot.services.store.writing() as db:
            await changes.expire(db)
            await panels.expire(db)
            await conversations.expire(db)

    @every(10, at_start=True)
    async def release_memory(self) -> None:
        """Loading a model, an import or an export leaves tens of megabytes behind."""
        await asyncio.to_thread(release_free_memory)

    def _on_starter_pack(self) -> bool:
        """And not because the operator chose it."""
        newest = self._models.current() or self.bot.services.film_service.version
        return newest.dataset == STARTER_NAME and sources.chosen(self.bot.settings.data_dir) is None

    def _may_retrain(self) -> bool:
        return not self._is_training() and not self._retrain_backoff.waiting

    def _start_retraining(self) -> None:
        # While the full dataset is out of reach, the starter pack's model still learns from members.
        self._start(self._retrain_backoff, "no-download" if self._on_starter_pack() else "download")

    def _start(self, backoff: _Backoff, source: Source) -> None:
        settings = self.bot.settings.model_copy(update={"contact": self.bot.contact})
        self.training, self._current_backoff = start_training(settings, source, in_background=True), backoff

    def _is_training(self) -> bool:
        """In any process. This also logs how ours is getting on, or how it ended."""
        if self.training is None:
            return self._status_file.is_running()
        if self.training.poll() is None:
            self._log_progress(self._status_file.read())
            return True
        if self.training.returncode:
            log.warning("%s", self._status_file.read().problem or "Training failed. `usher train` shows why.")
        self._current_backoff.record(failed=bool(self.training.returncode))
        self.training = None
        return False

    def _log_progress(self, status: TrainingStatus) -> None:
        if status.stage and (step := (status.stage, status.percent // _LOGGED_PERCENT)) != self._last_logged:
            self._last_logged = step
            log.info("%s: %d%%", status.stage, status.percent)


class Health(Cog):
    async def cog_load(self) -> None:
        self._heartbeat = Heartbeat.take_over(self.bot.settings)
        self._heartbeat.beat(())
        self._was_lost = False
        await super().cog_load()

    @every(BEAT_SECONDS)
    async def beat(self) -> None:
        store = self.bot.services.store
        if (lost := store.is_lost) and not self._was_lost:
            log.error(
                "%s was deleted, emptied or replaced, so every change is refused. Stop the bot, put the file back or "
                "run `usher restore FILE`, and start it again",
                store.file,
            )
        self._was_lost = lost
        if lost:
            self._heartbeat.beat(["writing to its database"])
            await store.empty_orphaned_log()
            return
        await self.bot.reopen_if_restored()
        cogs = (cog for cog in self.bot.cogs.values() if isinstance(cog, Cog))
        self._heartbeat.beat(job for cog in cogs for job, count in cog.failures.items() if count >= _FAILURES_IN_A_ROW)

    async def cog_unload(self) -> None:
        await super().cog_unload()
        self._heartbeat.stop()
