"""Nominating a film: for the open ballot if there is one with room, and in any case for the queue."""

from discord import ui
from discord.utils import utcnow

from bot.core.context import Context
from bot.features.nights.access import night_here, open_ballot_here, refresh_night
from bot.features.nights.allowing import unconfirmed_card
from bot.features.nights.ballot import cast_vote
from bot.screens.title_search import ask_which, find_film, title_form
from bot.ui import text
from bot.ui.actions import ComponentContext, action, action_named, opens_form
from bot.ui.card import Card, Style, button
from bot.ui.replies import Interaction
from data.nights import queue, voting
from data.nights.queue import UnconfirmedFilmError
from data.nights.voting import NOMINATIONS_EACH, Placed

ANY_NIGHT = 0
"""In place of a night's id: whichever ballot is open here at the time."""

_OUTCOMES: dict[Placed | None, str] = {
    "ballot": "{} is on the ballot.",
    "there-already": "{} is on the ballot already.",
    "used-up": f"Everyone gets {NOMINATIONS_EACH} films on a ballot, and you have used yours. {{}} is in the queue.",
    "full": "The ballot is full, so {} is in the queue.",
    None: "{} is in the queue.",
}


@opens_form
async def ask_nomination(ctx: ComponentContext, night_id: int) -> ui.Modal:
    return title_form(nominate_from_form.id(ctx.member_id, night_id))


@action("private")
async def nominate_from_form(ctx: ComponentContext, night_id: int) -> Card:
    return await nominate_typed(ctx, ctx.interaction, night_id, ctx.chosen(str))


async def nominate_typed(ctx: Context, interaction: Interaction, night_id: int, typed: str) -> Card:
    match = await find_film(ctx, typed)
    if match.movie_id is None:
        return await ask_which(ctx, typed, match, lambda film: nominate_this.id(ctx.member_id, night_id, film))
    return await _nominate(ctx, interaction, night_id, match.movie_id)


@action("update")
async def nominate_this(ctx: ComponentContext, night_id: int, film_id: int) -> Card:
    return await _nominate(ctx, ctx.interaction, night_id, film_id)


async def _nominate(ctx: Context, interaction: Interaction, night_id: int, film_id: int) -> Card:
    night = await night_here(ctx, interaction, night_id) if night_id != ANY_NIGHT else None
    if not (night and night.has_ballot and voting.is_open(night, utcnow())):
        night = await open_ballot_here(ctx, interaction)
    me, film = ctx.member_id, await ctx.film_service.film(film_id, ctx.member_id)
    placed: Placed | None = None
    try:
        async with ctx.store.writing() as db:
            if night:
                placed = await voting.nominate(db, night.id, me, film.movie_id, utcnow())
                is_own = placed != "there-already"
            else:
                is_own = (await queue.add(db, ctx.server_id, me, film.movie_id, utcnow())).member_id == me
    except UnconfirmedFilmError:
        return await unconfirmed_card(ctx, interaction, film)
    vote = None
    if night and placed in voting.ON_BALLOT:
        refresh_night(interaction, night.id)
        vote = button("Vote for it", cast_vote.id(me, night.id, film.movie_id), Style.primary)
    said = _OUTCOMES[placed] if is_own or night else "{} is in the queue already. It now stays there longer."
    return Card(said.format(text.name(film))).buttons(
        vote,
        button("Take it back", withdraw_nomination.id(me, night.id if night else ANY_NIGHT, film.movie_id))
        if is_own
        else None,
        button("See the queue", action_named("open_queue").id(me)),
    )


async def withdraw(ctx: ComponentContext, film_id: int, *, anyones: bool = False) -> bool:
    """Returns whether it was on a ballot."""
    async with ctx.store.writing() as db:
        changed = await voting.withdraw(db, ctx.server_id, ctx.member_id, film_id, utcnow(), anyones=anyones)
    for night in changed:
        refresh_night(ctx.interaction, night.id)
    return bool(changed)


@action("update")
async def withdraw_nomination(ctx: ComponentContext, night_id: int, film_id: int) -> Card:
    if night_id != ANY_NIGHT:
        await night_here(ctx, ctx.interaction, night_id)
    said = "It is off the ballot." if await withdraw(ctx, film_id) else "It is out of the queue."
    return Card(said).buttons(button("Nominate another", ask_nomination.id(ctx.member_id, night_id)))


@action("private")
async def nominate_saved(ctx: ComponentContext, film_id: int) -> Card:
    return await _nominate(ctx, ctx.interaction, ANY_NIGHT, film_id)
