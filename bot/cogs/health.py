"""The running bot's sign of life, and its answer to a restore."""

from bot.cog import Cog, every
from bot.heartbeat import BEAT_SECONDS, Heartbeat


class Health(Cog):
    async def cog_load(self) -> None:
        self._heartbeat = Heartbeat.take_over(self.bot.settings)
        await super().cog_load()

    @every(BEAT_SECONDS, at_start=True)
    async def beat(self) -> None:
        await self.bot.reopen_if_restored()
        self._heartbeat.beat(())

    async def cog_unload(self) -> None:
        await super().cog_unload()
        self._heartbeat.stop()
