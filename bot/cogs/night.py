"""/night: a vote, a reminder and everyone's rating afterwards."""

from datetime import timedelta

from discord import app_commands
from discord.utils import format_dt, utcnow

from bot.cog import Cog
from bot.nights.access import coming_night
from bot.nights.ballot import nominate_typed
from bot.nights.night_card import night_card
from bot.nights.planning import TYPED_LENGTH
from bot.nights.starting import Draft, start_night
from bot.nights.verdict import average, shown_ratings
from bot.services import Visit
from bot.ui import options, text
from bot.ui.actions import Press, action
from bot.ui.card import Card, button
from bot.ui.filters import with_filters
from bot.ui.options import server_only
from bot.ui.replies import Interaction, announce, reply
from data.listing import PAGE_SIZE
from data.store import groups, nights
from engine.picks import NO_FILTERS, Filters

_RECENT_GROUP = timedelta(hours=1)
_HISTORY_PAGE = 10

Typed = app_commands.Range[str, 1, TYPED_LENGTH]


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


async def _start(visit: Visit, interaction: Interaction, draft: Draft) -> Card:
    """Straight after /group, the ballot takes that group's picks, unless filters ask for others."""
    if draft.filters == NO_FILTERS:
        async with visit.store.reading() as db:
            draft.group_id = await groups.latest(db, interaction.channel_id or 0, utcnow() - _RECENT_GROUP)
    return await start_night(visit, interaction, draft)


async def _nominate(visit: Visit, interaction: Interaction, typed: str) -> Card:
    return await nominate_typed(visit, interaction, (await coming_night(visit, interaction)).id, typed)


async def _show(visit: Visit, interaction: Interaction) -> Card:
    return await night_card(visit, await coming_night(visit, interaction))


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
