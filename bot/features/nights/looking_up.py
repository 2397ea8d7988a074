"""/night show and /night history."""

from discord.utils import format_dt

from bot.core.context import Context
from bot.features.nights.access import Where, channels_of, night_here, nights_here
from bot.features.nights.attendance import answer_night
from bot.features.nights.ballot import cast_vote, vote_from_menu
from bot.features.nights.cards import Showing, night_card
from bot.features.nights.club.card import club_card
from bot.features.nights.past import past_nights
from bot.features.nights.verdict import average
from bot.ui import text
from bot.ui.actions import ANYONE, ComponentContext, action, action_named, follow
from bot.ui.card import LINES_PER_PAGE, Card, button
from bot.ui.replies import Interaction
from bot.ui.shortcuts import shortcut
from data.nights.stats import PastNight
from data.store import clubs, nights
from data.store.panels import ExpiredError
from engine.errors import UsherError

_OTHERS_SHOWN = 3


async def show_card(ctx: Context, where: Where, night_id: int | None = None) -> Card:
    """An open vote if there is one and otherwise the next film, with a line for each other night that is coming."""
    coming = await nights_here(ctx, where)
    if not (coming or night_id):
        async with ctx.store.reading() as db:
            if club := await clubs.read(db, ctx.server_id):
                return await club_card(ctx, club)
        raise UsherError("No movie night is planned here. Begin one with /night start.")
    me, night = ctx.member_id, await night_here(ctx, where, night_id) if night_id else coming[0]
    place = next((place for place, each in enumerate(coming) if each.id == night.id), -1)
    others = [each for each in (*coming[place + 1 :], *coming[: place + 1]) if each.id != night.id][:_OTHERS_SHOWN]
    films = await ctx.film_service.films([each.film_id for each in others if each.film_id])
    lines = (
        f"**Also coming:** {text.plain(text.label(films[each.film_id], 36)) if each.film_id else 'a vote'}, "
        f"{format_dt(each.starts_at or each.closes_at, 'R')}"
        for each in others
    )
    other = button("Other night", show_night.id(me, others[0].id)) if others else None
    return await night_card(
        ctx, night, Showing(lambda inner: press_shown.id(ANYONE, night.id, inner), "\n".join(lines), other)
    )


shortcut("night", show_card, is_personal=False)
shortcut("turn", show_card, is_personal=False)


@action("update")
async def show_night(ctx: ComponentContext, night_id: int) -> Card:
    return await show_card(ctx, ctx.interaction, night_id)


@action("update")
async def press_shown(ctx: ComponentContext, night_id: int, action_id: str) -> Card:
    """Only a press can redraw a private message, so its controls come through here."""
    if action_id.partition(":")[0] not in (cast_vote.name, vote_from_menu.name, answer_night.name):
        raise ExpiredError
    receipt = await follow(ctx, action_id)
    return (await show_card(ctx, ctx.interaction, night_id)).with_followup(receipt)


async def history_card(ctx: Context, interaction: Interaction, page: int) -> Card:
    async with ctx.store.reading() as db:
        watched = await nights.history(db, ctx.server_id, page * LINES_PER_PAGE, LINES_PER_PAGE + 1)
    card = Card().text("### Past movie nights", "" if watched else "None yet. Begin one with `/night start`.")
    for past in await past_nights(ctx, watched[:LINES_PER_PAGE], channels_of(interaction)):
        card.text(text.name(past.film), f"-# {text.dotted(format_dt(past.at, 'D'), _picked(past), _stars(past))}")
    return card.buttons(
        button("Newer", turn_history.id(ctx.member_id, page - 1)) if page else None,
        button("Older", turn_history.id(ctx.member_id, page + 1)) if len(watched) > LINES_PER_PAGE else None,
        button("Stats", action_named("open_club_stats").id(ctx.member_id)) if watched else None,
    )


def _picked(past: PastNight) -> str:
    return f"picked by {text.member(past.picker.name)}" if past.picker else ""


def _stars(past: PastNight) -> str:
    if past.stars:
        return average(past.stars.values())
    return text.predicted(past.mean) if past.mean else ""


@action("update")
async def turn_history(ctx: ComponentContext, page: int) -> Card:
    return await history_card(ctx, ctx.interaction, max(0, page))
