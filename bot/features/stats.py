"""/stats: a portrait of a member's taste, or a year in review."""

from discord import app_commands

from bot.core.cog import Cog
from bot.screens.stats import ALL_TIME, stats_card
from bot.ui.replies import Interaction, reply
from bot.ui.shortcuts import shortcut


class Stats(Cog):
    @app_commands.command()
    @app_commands.describe(year="A year in review instead, from your diary")
    async def stats(self, interaction: Interaction, year: app_commands.Range[int, 1888, 2100] | None = None) -> None:
        """A portrait of your taste: what you love, your hottest takes and your blind spots."""
        await reply(interaction, stats_card, year or ALL_TIME)


shortcut("stats", lambda ctx, _: stats_card(ctx))
