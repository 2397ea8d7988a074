"""Starting a night, from /night start or from a group's button."""

from discord import ui
from discord.utils import utcnow
from pydantic import BaseModel

from bot.core.context import Context
from bot.features.nights import announcer, choosing
from bot.features.nights.access import must_be_allowed_to_start
from bot.features.nights.times import read_times, times_form, timestamp
from bot.screens.group import group_here, load_group, picks_of
from bot.ui.actions import ComponentContext, action, opens_form
from bot.ui.card import Card, Style, button
from bot.ui.options import filters_in_words
from bot.ui.replies import Interaction
from data.members.listing import PAGE_SIZE
from data.nights import schedule, voting
from data.nights.when import ZoneNeededError
from data.store.nights import Method
from engine.picks import NO_FILTERS, Filters


class Draft(BaseModel):
    """What goes on the ballot: the picks that a group is showing, or else picks for everyone who shares here."""

    group_id: int | None = None
    filters: Filters = NO_FILTERS
    picks: int = PAGE_SIZE
    when: str = ""
    vote: str = ""
    method: Method = "vote"


async def start_night(ctx: Context, interaction: Interaction, draft: Draft, zone: str = "") -> Card:
    await must_be_allowed_to_start(ctx, interaction)
    me, guild_id = ctx.member_id, ctx.server_id
    try:
        times = await read_times(ctx, {"when": draft.when, "vote": draft.vote, "zone": zone})
    except ZoneNeededError:
        panel_id = await ctx.new_panel(draft)
        question = Card("Which time zone is this server in? I only ask once, and `/settings` can change it.")
        return question.buttons(button("Set the time zone", ask_zone_for_night.id(me, panel_id), Style.primary))

    channel_id = (await ctx.server_settings()).night_channel_id or interaction.channel_id or 0
    stock, filters, guests = await _prepare(ctx, draft)
    await announcer.check_ballots(interaction.client, guild_id, channel_id)
    async with ctx.store.writing(alone=True) as db:
        night = await schedule.open_vote(
            db,
            me,
            utcnow(),
            guild_id=guild_id,
            channel_id=channel_id,
            group_id=draft.group_id,
            times=times,
            guests=guests,
            filters=filters,
            method=draft.method,
        )
        await voting.fill_ballot(db, night, stock.nominated, stock.picks)
    await announcer.post_ballot(interaction.client, night)
    card = Card(f"The vote is open in <#{channel_id}> until {timestamp(night.closes_at)}.")
    return card.text("-# Its picks are those of the group in this channel." if draft.group_id and stock.picks else "")


async def _prepare(ctx: Context, draft: Draft) -> tuple[choosing.Stock, Filters, list[int]]:
    """The ballot, its filters, and the guests. Guests get reminders, and only those who pressed Join asked for that."""
    if not draft.group_id:
        filters_in_words(draft.filters, ctx.film_service.model)  # refuses an unknown genre, even with no picks
        everyone = await choosing.audience_of(ctx, None, {})
        return await choosing.stock(ctx, everyone, draft.filters, draft.picks), draft.filters, []
    state = await load_group(ctx, draft.group_id)
    filters, picks = state.listing.options.filters, [pick.film_id for pick in await picks_of(ctx, state)]
    nominated = await choosing.nominations(ctx, await choosing.waiting_for(ctx, filters))
    return choosing.Stock(nominated, picks[: draft.picks]), filters, state.joined


@opens_form
async def plan_from_group(ctx: ComponentContext, group_id: int) -> ui.Modal:
    await must_be_allowed_to_start(ctx, ctx.interaction)
    return await times_form(ctx, "Movie night", start_from_group.id(ctx.member_id, group_id))


@action("private")
async def start_from_group(ctx: ComponentContext, group_id: int) -> Card:
    await group_here(ctx, group_id)
    return await _start_from_form(ctx, Draft(group_id=group_id))


@opens_form
async def ask_zone_for_night(ctx: ComponentContext, panel_id: int) -> ui.Modal:
    draft = await ctx.panel(panel_id, Draft)
    action_id = start_from_draft.id(ctx.member_id, panel_id)
    return await times_form(ctx, "Movie night", action_id, when=draft.when, vote=draft.vote)


@action("update")
async def start_from_draft(ctx: ComponentContext, panel_id: int) -> Card:
    return await _start_from_form(ctx, await ctx.panel(panel_id, Draft))


async def _start_from_form(ctx: ComponentContext, draft: Draft) -> Card:
    typed = ctx.fields
    draft = draft.model_copy(update={"when": typed.get("when", ""), "vote": typed.get("vote", "")})
    return await start_night(ctx, ctx.interaction, draft, typed.get("zone", ""))
