"""The timer that moves movie nights along, and clears away idle groups."""

from discord.ext import commands
from discord.utils import utcnow

from bot.cog import Cog, every
from bot.nights.announcer import catch_up
from data.store import groups, nights

TICK_SECONDS = 15


class NightTimer(Cog):
    async def cog_load(self) -> None:
        self._running: set[int] = set()
        self._changed: set[int] = set()
        await super().cog_load()

    @commands.Cog.listener()
    async def on_night_changed(self, night_id: int) -> None:
        """However many votes come in while the ballot is being redrawn, one more run covers them all."""
        self._changed.add(night_id)
        if night_id in self._running:
            return
        self._running.add(night_id)
        try:
            while night_id in self._changed:
                self._changed.remove(night_id)
                await catch_up(self.bot, night_id)
        finally:
            self._running.remove(night_id)

    @every(TICK_SECONDS)
    async def keep_time(self) -> None:
        """Runs in every process, as each can act only for the servers that it is connected to."""
        async with self.bot.services.store.reading() as db:
            due = await nights.due(db, utcnow())
        for night in due:
            if self.bot.get_guild(night.guild_id):
                # A task each, so that one slow or failing night holds up no other.
                self.bot.dispatch("night_changed", night.id)

    @every(3600)
    async def forget_idle(self) -> None:
        self.bot.services.roster.forget_stale()
        async with self.bot.services.store.writing() as db:
            await groups.expire(db, utcnow())
