"""What anyone can do with a ballot: vote, nominate, and sign up. Each answers in private, as votes are secret."""

from discord import ui
from discord.utils import utcnow

from bot.nights.access import night_here, refresh_night
from bot.services import Visit
from bot.ui import text
from bot.ui.actions import Press, action, opens_form
from bot.ui.card import Card, Style, button
from bot.ui.finding import ask_which, find_film, title_form
from bot.ui.replies import Interaction
from data.nights import voting
from data.store import nights


@action("private")
async def cast_vote(press: Press, night_id: int, film_id: int) -> Card:
    await night_here(press, press.interaction, night_id)
    me, film = press.member_id, await press.library.film(film_id, press.member_id)
    async with press.store.writing() as db:
        backing = await voting.toggle_vote(db, night_id, me, film.movie_id, utcnow())
        backed = await nights.backed_by(db, night_id, me)
    refresh_night(press.interaction, night_id)
    others = [text.title(other) for other in (await press.library.films(backed - {film.movie_id})).values()]
    return Card().text(
        f"You back {text.name(film)}." if backing else f"You no longer back {text.name(film)}.",
        f"You {'also' if backing else 'still'} back {text.listed(others)}." if others else "",
        "-# Press its button again to change your mind.",
    )


@action("private")
async def sign_up(press: Press, night_id: int) -> Card:
    return await _set_coming(press, night_id, True)


@action("update")
async def switch_coming(press: Press, night_id: int, coming: bool) -> Card:
    return await _set_coming(press, night_id, coming)


async def _set_coming(press: Press, night_id: int, coming: bool) -> Card:
    await night_here(press, press.interaction, night_id)
    async with press.store.writing() as db:
        await voting.set_coming(db, night_id, press.member_id, coming)
    refresh_night(press.interaction, night_id)
    said = "You are in. I will mention you in the channel before the film." if coming else "I will not remind you."
    switch = switch_coming.id(press.member_id, night_id, not coming)
    return Card(said).buttons(button("Count me out" if coming else "Count me in", switch))


@opens_form
async def ask_nomination(press: Press, night_id: int) -> ui.Modal:
    return title_form(nominate_from_form.id(press.member_id, night_id))


@action("private")
async def nominate_from_form(press: Press, night_id: int) -> Card:
    return await nominate_typed(press, press.interaction, night_id, press.chosen(str))


async def nominate_typed(visit: Visit, interaction: Interaction, night_id: int, typed: str) -> Card:
    match = await find_film(visit, typed)
    if match.movie_id is None:
        return await ask_which(visit, typed, match, lambda film: nominate_this.id(visit.member_id, night_id, film))
    return await _nominate(visit, interaction, night_id, match.movie_id)


@action("update")
async def nominate_this(press: Press, night_id: int, film_id: int) -> Card:
    return await _nominate(press, press.interaction, night_id, film_id)


async def _nominate(visit: Visit, interaction: Interaction, night_id: int, film_id: int) -> Card:
    await night_here(visit, interaction, night_id)
    me, film = visit.member_id, await visit.library.film(film_id, visit.member_id)
    async with visit.store.writing() as db:
        await voting.nominate(db, night_id, me, film.movie_id, utcnow())
    refresh_night(interaction, night_id)
    return Card(f"{text.name(film)} is on the ballot.").buttons(
        button("Vote for it", cast_vote.id(me, night_id, film.movie_id), Style.primary),
        button("Take it back", withdraw_nomination.id(me, night_id, film.movie_id)),
    )


@action("update")
async def withdraw_nomination(press: Press, night_id: int, film_id: int) -> Card:
    await night_here(press, press.interaction, night_id)
    async with press.store.writing() as db:
        await voting.withdraw(db, night_id, press.member_id, film_id, utcnow())
    refresh_night(press.interaction, night_id)
    again = button("Nominate another", ask_nomination.id(press.member_id, night_id))
    return Card("It is off the ballot.").buttons(again)
