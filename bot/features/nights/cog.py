"""The /night commands, and the timer that moves nights and clubs along and clears away what is stale."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from discord import app_commands
from discord.ext import commands
from discord.utils import utcnow

from bot.core.cog import Cog, every
from bot.core.context import Context
from bot.features.nights.announcer import advance_night
from bot.features.nights.club.rounds import advance_club
from bot.features.nights.looking_up import history_card, show_card
from bot.features.nights.nominating import ANY_NIGHT, nominate_typed
from bot.features.nights.starting import Draft, start_night
from bot.features.nights.times import Typed
from bot.ui import options
from bot.ui.card import Card
from bot.ui.options import server_only, with_filters
from bot.ui.replies import Interaction, announce, reply
from data.members.listing import PAGE_SIZE
from data.store import clubs, groups, nights
from data.store.nights import Night
from engine.picks import NO_FILTERS, Filters

_RECENT_GROUP = timedelta(hours=1)
_VERDICTS_REDRAWN_FOR = timedelta(days=90)

TICK_SECONDS = 15


class MovieNight(Cog):
    night = server_only(
        app_commands.Group(name="night", description="Hold a movie night: vote, watch, and rate the film together.")
    )

    @night.command()
    @app_commands.describe(
        when="When the film starts, such as: Saturday 8pm. Without it, right after the vote",
        vote="How long the vote lasts, such as: 10 minutes, 2 days, Friday 6pm",
        picks="How many of my picks go on the ballot; 0 for nominations only",
        ranked="Have members rank the films, instead of backing any number",
    )
    @with_filters
    async def start(
        self,
        interaction: Interaction,
        when: Typed = "",
        vote: Typed = "",
        picks: app_commands.Range[int, 0, PAGE_SIZE] = PAGE_SIZE,
        *,
        ranked: bool = False,
        filters: Filters,
    ) -> None:
        """Open a vote on my picks and your nominations."""
        draft = Draft(when=when, vote=vote, picks=picks, filters=filters, method="ranked" if ranked else "vote")
        await reply(interaction, _start, interaction, draft)

    @night.command()
    @app_commands.describe(title="The film")
    async def nominate(self, interaction: Interaction, title: options.Title) -> None:
        """Put a film on the open ballot, or in the queue for the next."""
        await reply(interaction, nominate_typed, interaction, ANY_NIGHT, title)

    @night.command()
    async def show(self, interaction: Interaction) -> None:
        """The coming night, with its buttons."""
        await reply(interaction, show_card, interaction)

    @night.command()
    async def history(self, interaction: Interaction) -> None:
        """Past nights, and what everyone made of them."""
        await announce(interaction, history_card, interaction, 0)


async def _start(ctx: Context, interaction: Interaction, draft: Draft) -> Card:
    """Straight after /group, the ballot takes that group's picks, unless filters ask for others."""
    if draft.filters == NO_FILTERS:
        async with ctx.store.reading() as db:
            draft.group_id = await groups.latest(
                db, interaction.channel_id or 0, utcnow() - _RECENT_GROUP, for_member=ctx.member_id
            )
    return await start_night(ctx, interaction, draft)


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
                await advance_night(self.bot, night_id)
        finally:
            self._running.remove(night_id)

    @commands.Cog.listener()
    async def on_club_changed(self, guild_id: int) -> None:
        await advance_club(self.bot, guild_id)

    @commands.Cog.listener()
    async def on_app_command_completion(
        self, interaction: Interaction, command: app_commands.Command[Any, ..., Any]
    ) -> None:
        """The timer would notice too, but whoever corrects their stars looks at the verdict next."""
        if command.name == "rate":
            async with self.bot.services.store.reading() as db:
                self._attend_to(await nights.corrected(db, utcnow() - _VERDICTS_REDRAWN_FOR, interaction.user.id))

    @every(TICK_SECONDS)
    async def keep_time(self) -> None:
        """Runs in every process, as each can act only for the servers that it is connected to."""
        async with self.bot.services.store.reading() as db:
            due, corrected = (
                await nights.due(db, utcnow()),
                await nights.corrected(db, utcnow() - _VERDICTS_REDRAWN_FOR),
            )
            due_clubs = await clubs.due(db, utcnow())
        self._attend_to([*due, *corrected])
        for guild_id in filter(self.bot.get_guild, due_clubs):
            self.bot.dispatch("club_changed", guild_id)

    def _attend_to(self, changed: Iterable[Night]) -> None:
        for night in changed:
            if self.bot.get_guild(night.guild_id):
                # A task each, so that one slow or failing night holds up no other.
                self.bot.dispatch("night_changed", night.id)

    @every(3600)
    async def forget_idle(self) -> None:
        self.bot.services.roster.forget_stale()
        async with self.bot.services.store.writing() as db:
            await groups.expire(db, utcnow())
            await clubs.expire(db, utcnow())
