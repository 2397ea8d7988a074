"""/night: a vote, a reminder and everyone's rating afterwards. Also the timer that moves nights along."""

from datetime import timedelta

from discord import app_commands
from discord.ext import commands
from discord.utils import format_dt, utcnow

from bot.cog import Cog, every
from bot.nights.announcer import attend
from bot.nights.ballot import nominate_typed
from bot.nights.night_card import night_card
from bot.nights.planning import TYPED_LENGTH
from bot.nights.starting import Draft, start_night
from bot.nights.verdict import average, shown_ratings
from bot.services import Visit
from bot.ui import options, text
from bot.ui.actions import Press, action
from bot.ui.card import Card, button
from bot.ui.options import Genres, Minutes, Words, Year
from bot.ui.replies import Interaction, announce, reply
from data.listing import PAGE_SIZE
from data.store import groups, nights
from data.store.nights import Night
from engine.errors import UsherError
from engine.picks import NO_FILTERS

TICK_SECONDS = 15
_RECENT_GROUP = timedelta(hours=1)
_HISTORY_PAGE = 10

Typed = app_commands.Range[str, 1, TYPED_LENGTH]


class MovieNight(Cog):
    night = app_commands.Group(
        name="night",
        description="Hold a movie night: vote, watch, and rate the film together.",
        allowed_contexts=app_commands.AppCommandContext(guild=True),
        allowed_installs=app_commands.AppInstallationType(guild=True),
    )

    async def cog_load(self) -> None:
        self._changed: dict[int, bool] = {}
        await super().cog_load()

    @night.command()
    @options.describe_filters
    @app_commands.describe(
        when="When the film starts, such as: Saturday 8pm. Without it, right after the vote",
        vote="How long the vote lasts, such as: 10 minutes, 2 days, Friday 6pm",
        picks="How many of my picks go on the ballot; 0 for nominations only",
    )
    async def start(
        self,
        interaction: Interaction,
        when: Typed = "",
        vote: Typed = "",
        picks: app_commands.Range[int, 0, PAGE_SIZE] = PAGE_SIZE,
        genre: Genres | None = None,
        without: Genres | None = None,
        from_year: Year | None = None,
        to_year: Year | None = None,
        max_minutes: Minutes | None = None,
        about: Words | None = None,
    ) -> None:
        """Open a vote on my picks and your nominations."""
        filters = options.filters_from(genre, without, from_year, to_year, max_minutes, about)
        await reply(interaction, _start, interaction, Draft(when=when, vote=vote, picks=picks, filters=filters))

    @night.command()
    @app_commands.describe(title="The film")
    async def nominate(self, interaction: Interaction, title: options.Title) -> None:
        """Put a film on the open ballot."""
        await reply(interaction, _nominate, interaction, title)

    @night.command()
    async def show(self, interaction: Interaction) -> None:
        """The coming night, with its buttons."""
        await reply(interaction, _show, interaction.channel_id)

    @night.command()
    async def history(self, interaction: Interaction) -> None:
        """Past nights, and what everyone made of them."""
        await announce(interaction, _history, interaction.channel_id, 0)

    @commands.Cog.listener()
    async def on_night_changed(self, night_id: int) -> None:
        """However many votes come in while the ballot is being redrawn, one more run covers them all."""
        running = night_id in self._changed
        self._changed[night_id] = True
        if running:
            return
        try:
            while self._changed[night_id]:
                self._changed[night_id] = False
                await attend(self.bot, night_id)
        finally:
            del self._changed[night_id]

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
    async def forget(self) -> None:
        self.bot.services.roster.forget_stale()
        async with self.bot.services.store.writing() as db:
            await groups.expire(db, utcnow())


async def _start(visit: Visit, interaction: Interaction, draft: Draft) -> Card:
    """Straight after /group, the ballot takes that group's picks, unless filters ask for others."""
    if draft.filters == NO_FILTERS:
        async with visit.store.reading() as db:
            draft.group_id = await groups.latest(db, interaction.channel_id or 0, utcnow() - _RECENT_GROUP)
    return await start_night(visit, interaction, draft)


async def _coming(visit: Visit, channel_id: int | None) -> Night:
    """An open vote if there is one. Nights in other channels are not looked at, as those may be private."""
    places = (channel_id, (await visit.server_settings()).night_channel_id)
    async with visit.store.reading() as db:
        found = [night for night in await nights.under_way(db, visit.server_id) if night.channel_id in places]
    if not found:
        raise UsherError("No movie night is planned here. Begin one with /night start.")
    return min(found, key=lambda night: (night.stage != "voting", night.starts_at or night.closes_at))


async def _nominate(visit: Visit, interaction: Interaction, typed: str) -> Card:
    return await nominate_typed(visit, interaction, (await _coming(visit, interaction.channel_id)).id, typed)


async def _show(visit: Visit, channel_id: int | None) -> Card:
    return await night_card(visit, await _coming(visit, channel_id))


async def _history(visit: Visit, channel_id: int | None, page: int) -> Card:
    async with visit.store.reading() as db:
        past = await nights.history(db, visit.server_id, page * _HISTORY_PAGE, _HISTORY_PAGE + 1)
    films = await visit.library.films([night.film_id for night in past if night.film_id])
    card = Card().text("### Past movie nights", "" if past else "None yet. Begin one with `/night start`.")
    for night in past[:_HISTORY_PAGE]:
        ratings = await shown_ratings(visit, night, channel_id)
        day = format_dt(night.starts_at or night.closes_at, "D")
        card.text(text.name(films[night.film_id or 0]), f"-# {text.dotted(day, average(ratings) if ratings else '')}")
    return card.buttons(
        button("Newer", turn_history.id(visit.member_id, page - 1)) if page else None,
        button("Older", turn_history.id(visit.member_id, page + 1)) if len(past) > _HISTORY_PAGE else None,
    )


@action("update")
async def turn_history(press: Press, page: int) -> Card:
    return await _history(press, press.interaction.channel_id, max(0, page))
