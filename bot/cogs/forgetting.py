"""Deleting what is no longer needed: the data of servers that remove the bot, traces of deleted rows, and copies."""

import asyncio
import logging

import discord
from discord.ext import commands

from bot.cog import Cog, every
from data.store import personal_data, temporary_copies

log = logging.getLogger(__name__)


class Forgetting(Cog):
    @every(3600, once=True)
    async def scrub(self) -> None:
        await personal_data.finish_scrubbing(self.bot.services.store)

    @every(3600, at_start=True, once=True)
    async def sweep(self) -> None:
        await asyncio.to_thread(temporary_copies.sweep, self.bot.settings.data_dir, self.bot.services.store.file)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await personal_data.forget_servers(self.bot.services.store, [guild.id])

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Discord does not say which servers removed the bot while it was away."""
        store, settings = self.bot.services.store, self.bot.settings
        async with store.reading() as db:
            held = await personal_data.servers(db)
        ours = {guild_id for guild_id in held if _shard_of(guild_id, settings.shard_count) in settings.shard_ids}
        gone = ours.difference(guild.id for guild in self.bot.guilds)
        if gone and gone == ours:
            # More likely another application's token than every server leaving at once, and deleting is for good.
            log.warning("The bot is in none of the %d servers in its database, so their data is kept", len(gone))
        elif gone:
            await personal_data.forget_servers(store, gone)


def _shard_of(guild_id: int, shard_count: int) -> int:
    """Discord's rule. discord.py applies it only to servers that the bot is still in."""
    return (guild_id >> 22) % shard_count
