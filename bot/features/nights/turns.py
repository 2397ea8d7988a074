"""Taking turns: the picker's shortlist, their choice, and passing the turn on."""

import asyncio

from discord import ui
from discord.utils import utcnow

from bot.features.nights.access import night_here, refresh_night
from bot.features.nights.allowing import unconfirmed_card
from bot.features.nights.choosing import night_audience, turn_order, waiting_for
from bot.screens.title_search import ask_which, find_film, title_form
from bot.ui import reasons, text
from bot.ui.actions import ComponentContext, action, opens_form
from bot.ui.card import Card, Style, button
from data.nights import schedule, voting
from data.nights.queue import UnconfirmedFilmError
from data.store import nights
from data.store.nights import Night

_OWN_FILMS_SHOWN = 3
_PICKS_SHOWN = 5


async def _own_turn(ctx: ComponentContext, night_id: int) -> Night:
    night = await night_here(ctx, ctx.interaction, night_id)
    async with ctx.store.reading() as db:
        await voting.must_have_turn(db, night, ctx.member_id, utcnow())
    return night


@action("private")
async def open_shortlist(ctx: ComponentContext, night_id: int) -> Card:
    """Only the picker sees it, so it may draw on their ratings whether or not they share."""
    me, night, model = ctx.member_id, await _own_turn(ctx, night_id), ctx.film_service.model
    club, taste = await night_audience(ctx, night, answers_are_in=False), await ctx.taste()
    own = [entry.film_id for entry in await waiting_for(ctx, night.filters) if entry.member_id == me][:_OWN_FILMS_SHOWN]
    async with ctx.store.reading() as db:
        past = await nights.chosen_films(db, night.guild_id)

    def shortlist() -> tuple[list[int], dict[int, float], dict[int, float]]:
        left_out = past | taste.seen | taste.dismissed
        film_ids = own + club.led_by(me, taste).picks(model, _PICKS_SHOWN, night.filters, left_out, beside=own)
        known = [film_id for film_id in film_ids if film_id in model]
        yours = dict(zip(known, model.predict(taste.ratings, known), strict=True)) if taste.ratings and known else {}
        return film_ids, yours, club.stars(model, known) if club.weights else {}

    film_ids, yours, theirs = await asyncio.to_thread(shortlist)
    films = await ctx.film_service.films(film_ids)
    card = Card().text("### Your turn", "Films that you and the club should both like." if films else "No film fits.")
    for film_id in film_ids:
        fit = text.dotted(
            f"{text.predicted(yours[film_id])} for you" if film_id in yours else "",
            f"{text.predicted(theirs[film_id])} for the club" if film_id in theirs else "",
        )
        facts = text.dotted("From your queue" if film_id in own else "", reasons.facts(films[film_id]))
        choose = button("Choose", choose_film.id(me, night_id, film_id), Style.primary)
        card.text(text.name(films[film_id]), fit, facts and f"-# {facts}", beside=choose)
    return card.buttons(button("Another film", ask_choice.id(me, night_id)), button("Pass", pass_turn.id(me, night_id)))


@opens_form
async def ask_choice(ctx: ComponentContext, night_id: int) -> ui.Modal:
    return title_form(choose_from_form.id(ctx.member_id, night_id))


@action("update")
async def choose_from_form(ctx: ComponentContext, night_id: int) -> Card:
    """A choice is announced at once, so a typed title is confirmed first."""
    await _own_turn(ctx, night_id)
    me = ctx.member_id
    typed: str = ctx.chosen(str)
    match = await find_film(ctx, typed)
    if match.movie_id is None:
        return await ask_which(ctx, typed, match, lambda film_id: choose_film.id(me, night_id, film_id))
    film = await ctx.film_service.film(match.movie_id, me)
    return Card(f"Shall we watch {text.name(film)}?").buttons(
        button("Choose", choose_film.id(me, night_id, film.movie_id), Style.primary),
        button("Another film", ask_choice.id(me, night_id)),
    )


@action("update")
async def choose_film(ctx: ComponentContext, night_id: int, film_id: int) -> Card:
    await night_here(ctx, ctx.interaction, night_id)
    film = await ctx.film_service.film(film_id, ctx.member_id)
    try:
        async with ctx.store.writing() as db:
            await voting.choose(db, night_id, ctx.member_id, film.movie_id, utcnow())
    except UnconfirmedFilmError:
        return await unconfirmed_card(ctx, ctx.interaction, film)
    refresh_night(ctx.interaction, night_id)
    return Card(f"You chose {text.name(film)}. I will tell the channel.")


@action("update")
async def pass_turn(ctx: ComponentContext, night_id: int) -> Card:
    await hand_on_turn(ctx, await _own_turn(ctx, night_id))
    refresh_night(ctx.interaction, night_id)
    return Card("You have passed, and keep your place for next time.")


async def hand_on_turn(ctx: ComponentContext, night: Night) -> None:
    next_up = next(iter(await turn_order(ctx, night.organiser_id, night)), None)
    async with ctx.store.writing() as db:
        night = await nights.read(db, night.id, hold=True)
        await voting.must_have_turn(db, night, ctx.member_id, utcnow())
        await nights.set_turn(db, night.id, ctx.member_id, passed=True)
        await schedule.give_turn(db, night, next_up, utcnow())
