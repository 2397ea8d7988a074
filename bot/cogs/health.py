"""The running bot's sign of life, and its answer to a restore."""

from bot.cog import Cog, every
from bot.heartbeat import BEAT_SECONDS, Heartbeat

_FAILURES_IN_A_ROW = 3


class Health(Cog):
    async def cog_load(self) -> None:
        self._heartbeat = Heartbeat.take_over(self.bot.settings)
        self._heartbeat.beat(())
        await super().cog_load()

    @every(BEAT_SECONDS)
    async def beat(self) -> None:
        await self.bot.reopen_if_restored()
        cogs = (cog for cog in self.bot.cogs.values() if isinstance(cog, Cog))
        self._heartbeat.beat(job for cog in cogs for job, count in cog.failures.items() if count >= _FAILURES_IN_A_ROW)

    async def cog_unload(self) -> None:
        await super().cog_unload()
        self._heartbeat.stop()
