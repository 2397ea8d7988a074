"""The running bot's sign of life, and its answer to a restore or a lost database."""

import logging

from bot.cog import Cog, every
from bot.heartbeat import BEAT_SECONDS, Heartbeat

log = logging.getLogger(__name__)

_FAILURES_IN_A_ROW = 3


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
