"""The /night commands, and the timer that moves nights along and clears away idle groups."""

from datetime import timedelta

from discord import app_commands
from discord.ext import commands
from discord.utils import format_dt, utcnow

from bot.core.cog import Cog, every
from bot.core.context import Context
from bot.features.nights.access import next_night
from bot.features.nights.announcer import advance_night
from bot.features.nights.ballot import nominate_typed
from bot.features.nights.cards import night_card
from bot.features.nights.starting import Draft, start_night
from bot.features.nights.times import TYPED_LENGTH
from bot.features.nights.verdict import average, shown_ratings
from bot.ui import options, text
from bot.ui.actions import ComponentContext, action
from bot.ui.card import Card, button
from bot.ui.options import server_only, with_filters
from bot.ui.replies import Interaction, announce, reply
from data.members.listing import PAGE_SIZE
from data.store import groups, nights
from engine.picks import NO_FILTERS, Filters

_RECENT_GROUP = timedelta(hours=1)
_HISTORY_PAGE = 10

Typed = app_commands.Range[str, 1, TYPED_LENGTH]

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
    )
    @with_filters
    async def start(
        self,
        interaction: Interaction,
        when: Typed = "",
        vote: Typed = "",
        picks: app_commands.Range[int, 0, PAGE_SIZE] = PAGE_SIZE,
        *,
        filters: Filters,
    ) -> None:
        """Open a vote on my picks and your nominations."""
        await reply(interaction, _start, interaction, Draft(when=when, vote=vote, picks=picks, filters=filters))

    @night.command()
    @app_commands.describe(title="The film")
    async def nominate(self, interaction: Interaction, title: options.Title) -> None:
        """Put a film on the open ballot."""
        await reply(interaction, _nominate, interaction, title)

    @night.command()
    async def show(self, interaction: Interaction) -> None:
        """The coming night, with its buttons."""
        await reply(interaction, _show, interaction)

    @night.command()
    async def history(self, interaction: Interaction) -> None:
        """Past nights, and what everyone made of them."""
        await announce(interaction, _history, interaction.channel_id, 0)


async def _start(ctx: Context, interaction: Interaction, draft: Draft) -> Card:
    """Straight after /group, the ballot takes that group's picks, unless filters ask for others."""
    if draft.filters == NO_FILTERS:
        async with ctx.store.reading() as db:
            draft.group_id = await groups.latest(db, interaction.channel_id or 0, utcnow() - _RECENT_GROUP)
    return await start_night(ctx, interaction, draft)


async def _nominate(ctx: Context, interaction: Interaction, typed: str) -> Card:
    return await nominate_typed(ctx, interaction, (await next_night(ctx, interaction)).id, typed)


async def _show(ctx: Context, interaction: Interaction) -> Card:
    return await night_card(ctx, await next_night(ctx, interaction))


async def _history(ctx: Context, channel_id: int | None, page: int) -> Card:
    async with ctx.store.reading() as db:
        past = await nights.history(db, ctx.server_id, page * _HISTORY_PAGE, _HISTORY_PAGE + 1)
    films = await ctx.film_service.films([night.film_id for night in past if night.film_id])
    card = Card().text("### Past movie nights", "" if past else "None yet. Begin one with `/night start`.")
    for night in past[:_HISTORY_PAGE]:
        ratings = await shown_ratings(ctx, night, channel_id)
        day = format_dt(night.starts_at or night.closes_at, "D")
        card.text(text.name(films[night.film_id or 0]), f"-# {text.dotted(day, average(ratings) if ratings else '')}")
    return card.buttons(
        button("Newer", turn_history.id(ctx.member_id, page - 1)) if page else None,
        button("Older", turn_history.id(ctx.member_id, page + 1)) if len(past) > _HISTORY_PAGE else None,
    )


@action("update")
async def turn_history(ctx: ComponentContext, page: int) -> Card:
    return await _history(ctx, ctx.interaction.channel_id, max(0, page))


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
