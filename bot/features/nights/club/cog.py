"""The /club commands."""

import discord
from discord import app_commands

from bot.core.cog import Cog
from bot.features.nights.club.card import METHODS
from bot.features.nights.club.organising import Setup, schedule_card
from bot.features.nights.club.queue import queue_card
from bot.features.nights.club.sheets import import_card
from bot.features.nights.club.stats import PERIODS, Period, stats_card
from bot.features.nights.times import Typed
from bot.ui import options
from bot.ui.replies import Interaction, announce, reply
from data.store.nights import Method


class FilmClub(Cog):
    club = options.server_only(app_commands.Group(name="club", description="A film club that runs itself."))

    @club.command()
    @app_commands.describe(
        when="Such as: every Friday 8pm, every other Sunday, first Tuesday of the month",
        choose_by="How each film is chosen",
        vote="How long choosing lasts, such as: 2 days",
    )
    @app_commands.choices(choose_by=options.choices(METHODS))
    async def schedule(
        self, interaction: Interaction, when: Typed = "", choose_by: Method | None = None, vote: Typed = ""
    ) -> None:
        """Set the club up, or skip, move, theme or pause its nights."""
        await reply(interaction, schedule_card, interaction, Setup(when=when, vote=vote, method=choose_by))

    @club.command()
    async def queue(self, interaction: Interaction) -> None:
        """The films that are waiting for a ballot."""
        await reply(interaction, queue_card, interaction)

    @club.command()
    @app_commands.describe(period="Which nights; a season is twelve")
    @app_commands.choices(period=options.choices(PERIODS))
    async def stats(self, interaction: Interaction, period: Period = "all") -> None:
        """The club's best and worst nights, its best picker and its contrarian."""
        await announce(interaction, stats_card, interaction, period)

    @club.command(name="import")
    @app_commands.describe(file="A CSV or xlsx of past nights (film, date, picker, score), or of films for the queue")
    async def import_sheet(self, interaction: Interaction, file: discord.Attachment) -> None:
        """For moderators: bring in the club's past nights or its queue."""
        await reply(interaction, import_card, interaction, file)
