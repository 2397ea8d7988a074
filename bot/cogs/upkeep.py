"""Background work: the full model, retraining, current films, and clearing out what has expired."""

import asyncio
import logging
import subprocess
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from discord.utils import utcnow
from filelock import Timeout

from bot.cog import Cog, every
from bot.gc_and_gil import heavy_work
from bot.trainer import Source, start_training
from data.catalogue.curator import Curator
from data.catalogue.library import Library
from data.datasets import STARTER_NAME
from data.store import changes, panels
from data.training import sources
from data.training.due import is_due, is_overdue
from data.training.models import Edition, Models
from data.training.state import Journal, State
from engine.errors import DamagedModelError
from engine.recommender import Recommender

if TYPE_CHECKING:
    from bot.client import UsherBot

log = logging.getLogger(__name__)

_FIRST_PAUSE = timedelta(minutes=15)
_LONGEST_PAUSE = timedelta(hours=12)
_LOGGED_PERCENT = 10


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


class Upkeep(Cog):
    def __init__(self, bot: "UsherBot") -> None:
        super().__init__(bot)
        self.training: subprocess.Popen[bytes] | None = None
        self._grow_backoff, self._retrain_backoff, self._fallback_backoff = _Backoff(), _Backoff(), _Backoff()
        self._current_backoff = self._retrain_backoff
        self._damaged: Edition | None = None
        self._checked_files = bot.services.library.edition.files()
        self._last_logged = ("", 0)
        self._models, self._journal = Models(bot.settings.data_dir), Journal(bot.settings.data_dir)
        self._curator = Curator(bot.wikidata) if bot.wikidata else None

    async def cog_unload(self) -> None:
        await super().cog_unload()
        if self.training:
            self.training.kill()
            self.training.wait()

    @every(10)
    async def switch_model(self) -> None:
        """Serve the newest model, whoever trained it."""
        services = self.bot.services
        edition = self._models.current()
        if edition is None or edition in (services.library.edition, self._damaged):
            return
        files = edition.files()
        try:
            with heavy_work():
                services.library = await Library.load(services.store, edition)
        except DamagedModelError as error:
            self._damaged = edition
            log.warning("Keeping the current model, as the new one is damaged: %s", error)
        else:
            self._checked_files = files
            log.info("Now serving %s", edition.summary)

    @every(60, once=True)
    async def mend_model(self) -> None:
        """Build the model again if it has gone or is damaged, also while it serves."""
        serving = self.bot.services.library.edition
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
    async def catch_up(self) -> None:
        """Serve the films that other processes have added."""
        await self.bot.services.library.catch_up()

    @every(30)
    async def curate(self) -> None:
        if self._curator:
            await self._curator.work(self.bot.services.library)

    @every(15, once=True)
    async def grow(self) -> None:
        """Leave the starter pack for the full dataset."""
        settings = self.bot.settings
        if self._is_training() or self._grow_backoff.waiting or not self._on_starter_pack():
            return
        if not settings.offline or sources.downloaded(settings.data_dir):
            self._start(self._grow_backoff, "download")

    @every(300, once=True)
    async def retrain(self) -> None:
        store, newest = self.bot.services.store, self._models.current()
        if newest is None or self._is_training():
            return
        with suppress(Timeout), self._journal.lock().acquire(blocking=False):
            self._models.remove_old()  # left by a training that was killed, or still open at the last switch
        if self._retrain_backoff.waiting and not self._fallback_backoff.waiting and await is_overdue(store, newest):
            log.warning("Retraining fails and the model holds withdrawn ratings, so the starter model replaces it")
            self._start(self._fallback_backoff, "starter")
        elif await is_due(store, newest) and self._may_retrain():
            self._start_retraining()

    @every(3600, once=True)
    async def expire(self) -> None:
        async with self.bot.services.store.writing() as db:
            await changes.expire(db)
            await panels.expire(db)

    def _on_starter_pack(self) -> bool:
        """And not because the operator chose it."""
        newest = self._models.current() or self.bot.services.library.edition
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
            return self._journal.is_running()
        if self.training.poll() is None:
            self._log_progress(self._journal.read())
            return True
        if self.training.returncode:
            log.warning("%s", self._journal.read().problem or "Training failed. `usher train` shows why.")
        self._current_backoff.record(failed=bool(self.training.returncode))
        self.training = None
        return False

    def _log_progress(self, state: State) -> None:
        if state.stage and (step := (state.stage, state.percent // _LOGGED_PERCENT)) != self._last_logged:
            self._last_logged = step
            log.info("%s: %d%%", state.stage, state.percent)
