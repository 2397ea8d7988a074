"""The running bot's sign of life, and its answer to a restore."""

from bot.cog import Cog, every
from bot.health import BEAT_SECONDS, beat_file


class Health(Cog):
    @every(BEAT_SECONDS, at_start=True)
    async def beat(self) -> None:
        await self.bot.reopen_if_restored()
        beat_file(self.bot.settings).touch()

    async def cog_unload(self) -> None:
        await super().cog_unload()
        beat_file(self.bot.settings).unlink(missing_ok=True)
