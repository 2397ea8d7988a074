"""/diary: what a member watched, and when."""

from discord import app_commands

from bot.core.cog import Cog
from bot.screens.diary import diary_card, log_typed
from bot.screens.film_controls import STAR_CHOICES
from bot.ui import options
from bot.ui.replies import Interaction, reply
from bot.ui.shortcuts import shortcut
from engine.errors import UsherError


class Diary(Cog):
    @app_commands.command()
    @app_commands.describe(
        add="A film that you watched",
        when="Today if you leave it out. Or: yesterday, last Friday, 3 March",
        stars="What you thought of it this time",
    )
    @app_commands.choices(stars=options.choices(STAR_CHOICES))
    async def diary(
        self,
        interaction: Interaction,
        add: options.Title | None = None,
        when: app_commands.Range[str, 1, 50] | None = None,
        stars: float | None = None,
    ) -> None:
        """What you watched and when, month by month. Log a viewing, or correct one."""
        if add:
            await reply(interaction, log_typed, add, when or "", stars)
        elif when or stars:
            raise UsherError("Which film did you watch? Give its title as “add”.")
        else:
            await reply(interaction, diary_card)


shortcut("diary", lambda ctx, _: diary_card(ctx))
