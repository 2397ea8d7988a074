"""Background work: retraining, switching to new models, and clearing out what has expired."""

import logging
import subprocess
from datetime import datetime, timedelta
from pathlib import Path

from discord.utils import utcnow

from bot.cog import Cog, every
from bot.trainer import start_training
from data.catalogue.library import Library
from data.store import changes, panels
from data.training.job import is_due
from data.training.models import Models
from engine.errors import DamagedModelError

log = logging.getLogger(__name__)

_PAUSE_AFTER_FAILURE = timedelta(hours=6)


class Upkeep(Cog):
    training: subprocess.Popen[bytes] | None = None
    _paused_until: datetime | None = None
    _damaged: Path | None = None

    async def cog_unload(self) -> None:
        await super().cog_unload()
        if self.training:
            self.training.kill()
            self.training.wait()

    @every(10)
    async def switch_model(self) -> None:
        """Serve the newest model, whoever trained it."""
        services = self.bot.services
        edition = Models(services.settings.data_dir).current()
        if edition is None or edition.folder in (services.library.edition.folder, self._damaged):
            return
        try:
            services.library = await Library.load(services.store, edition)
        except DamagedModelError as error:
            self._damaged = edition.folder
            log.warning("Keeping the current model, as the new one is damaged: %s", error)
        else:
            log.info("Now serving the model of %s", edition.dataset)

    @every(300)
    async def retrain(self) -> None:
        if self.training:
            if self.training.poll() is None:
                return
            if self.training.returncode:
                log.warning("Training failed, so the current model stays. `usher train` shows why.")
                self._paused_until = utcnow() + _PAUSE_AFTER_FAILURE
            self.training = None
        if self._paused_until and utcnow() < self._paused_until:
            return
        services = self.bot.services
        newest = Models(services.settings.data_dir).current()
        if newest is None or newest.folder == self._damaged or await is_due(services.store, newest):
            self.training = start_training(services.settings, in_background=True)

    @every(3600)
    async def expire(self) -> None:
        async with self.bot.services.store.writing() as db:
            await changes.expire(db)
            await panels.expire(db)
