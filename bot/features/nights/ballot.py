"""What anyone can do with a ballot: vote, nominate, and sign up. Each answers in private, as votes are secret."""

from discord import ui
from discord.utils import utcnow

from bot.core.context import Context
from bot.features.nights.access import night_here, refresh_night
from bot.screens.title_search import ask_which, find_film, title_form
from bot.ui import text
from bot.ui.actions import ComponentContext, action, opens_form
from bot.ui.card import Card, Style, button
from bot.ui.replies import Interaction
from data.nights import voting
from data.store import nights


@action("private")
async def cast_vote(ctx: ComponentContext, night_id: int, film_id: int) -> Card:
    await night_here(ctx, ctx.interaction, night_id)
    me, film = ctx.member_id, await ctx.film_service.film(film_id, ctx.member_id)
    async with ctx.store.writing() as db:
        backing = await voting.toggle_vote(db, night_id, me, film.movie_id, utcnow())
        backed = await nights.backed_by(db, night_id, me)
    refresh_night(ctx.interaction, night_id)
    others = [text.title(other) for other in (await ctx.film_service.films(backed - {film.movie_id})).values()]
    return Card().text(
        f"You back {text.name(film)}." if backing else f"You no longer back {text.name(film)}.",
        f"You {'also' if backing else 'still'} back {text.listed(others)}." if others else "",
        "-# Press its button again to change your mind.",
    )


@action("private")
async def sign_up(ctx: ComponentContext, night_id: int) -> Card:
    return await _set_coming(ctx, night_id, True)


@action("update")
async def switch_coming(ctx: ComponentContext, night_id: int, coming: bool) -> Card:
    return await _set_coming(ctx, night_id, coming)


async def _set_coming(ctx: ComponentContext, night_id: int, coming: bool) -> Card:
    await night_here(ctx, ctx.interaction, night_id)
    async with ctx.store.writing() as db:
        await voting.set_coming(db, night_id, ctx.member_id, coming)
    refresh_night(ctx.interaction, night_id)
    said = "You are in. I will mention you in the channel before the film." if coming else "I will not remind you."
    switch = switch_coming.id(ctx.member_id, night_id, not coming)
    return Card(said).buttons(button("Count me out" if coming else "Count me in", switch))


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
    await night_here(ctx, interaction, night_id)
    me, film = ctx.member_id, await ctx.film_service.film(film_id, ctx.member_id)
    async with ctx.store.writing() as db:
        await voting.nominate(db, night_id, me, film.movie_id, utcnow())
    refresh_night(interaction, night_id)
    return Card(f"{text.name(film)} is on the ballot.").buttons(
        button("Vote for it", cast_vote.id(me, night_id, film.movie_id), Style.primary),
        button("Take it back", withdraw_nomination.id(me, night_id, film.movie_id)),
    )


@action("update")
async def withdraw_nomination(ctx: ComponentContext, night_id: int, film_id: int) -> Card:
    await night_here(ctx, ctx.interaction, night_id)
    async with ctx.store.writing() as db:
        await voting.withdraw(db, night_id, ctx.member_id, film_id, utcnow())
    refresh_night(ctx.interaction, night_id)
    again = button("Nominate another", ask_nomination.id(ctx.member_id, night_id))
    return Card("It is off the ballot.").buttons(again)
