"""From a message's text to the card that answers it."""

import asyncio
from collections.abc import Sequence

import discord

from bot.cogs.rate import undo_change
from bot.services import Visit
from bot.talk.hints import how_to_talk, why_nothing
from bot.talk.lookups import Titles
from bot.talk.receipt import open_receipt
from bot.talk.wishes import answer_wish, stored_reading, wish_of
from bot.ui import text
from bot.ui.actions import Press, action
from bot.ui.card import Card, button
from bot.ui.rating import entry_of, standing, take_back
from data.reading import Line, Reading
from data.store import changes, panels
from engine.conversation.meanings import (
    Help,
    Like,
    Question,
    Rating,
    SequelOrStars,
    Understanding,
    Undo,
    UnknownFilm,
    WhichFilm,
    WouldIEnjoy,
)
from engine.conversation.parser import understand
from engine.errors import UsherError

_MOST_UNDONE_SHOWN = 10


async def understand_message(visit: Visit, message: discord.Message) -> Understanding:
    me = message.guild.me if message.guild else getattr(message.channel, "me", None)
    my_role = message.guild.self_role if message.guild else None
    own_ids = [own.id for own in (me, my_role) if own]
    titles = await visit.library.titles_for(visit.member_id)
    return await asyncio.to_thread(understand, message.content, titles, visit.library.model.genres, own_ids)


async def answer(visit: Visit, understood: Understanding, channel_id: int) -> Card:
    request = understood.request
    if understood.nothing:
        return await why_nothing(visit, understood.nothing)
    if understood.ratings or understood.questions:
        return await _rate(visit, understood)
    if request is None or isinstance(request, Help):
        return how_to_talk(visit)
    if isinstance(request, Undo):
        return await _undo(visit)
    wish = await asyncio.to_thread(wish_of, request, visit.library.model)
    typed = request.film.text if isinstance(request, Like | WouldIEnjoy) else ""
    subject = "" if isinstance(request, WouldIEnjoy) else request.filters.about
    return await answer_wish(visit, wish, channel_id, typed, subject)


async def _undo(visit: Visit) -> Card:
    async with visit.store.reading() as db:
        change_id = await changes.latest(db, visit.member_id)
    if visit.private:
        return await undo_change(visit, change_id)
    # The change may have been made in private, so its films stay out of the channel, button ids included.
    lines = [Line(state="dropped", film_id=step.film_id) for step in await take_back(visit, change_id)]
    async with visit.store.writing() as db:
        panel_id = await panels.create(db, visit.member_id, Reading(lines=lines[:_MOST_UNDONE_SHOWN]))
    undone = f"Undone: your last change, to {text.count(len(lines), 'film')}."
    return Card(undone).buttons(button("Show me", show_undone.id(visit.member_id, panel_id)))


@action("private")
async def show_undone(press: Press, panel_id: int) -> Card:
    reading = await stored_reading(press, panel_id)
    films = await press.library.films([line.film_id for line in reading.lines])
    lines = [
        text.dotted(text.name(film), standing(await entry_of(press, film_id)) or "Not rated")
        for film_id, film in films.items()
    ]
    return Card().text("Undone. As things stand:", *lines)


async def _rate(visit: Visit, understood: Understanding) -> Card:
    meanings, request, refusal = (*understood.ratings, *understood.questions), understood.request, ""
    reading = Reading(lines=[Line.of(meaning) for meaning in meanings])
    if request and not isinstance(request, Undo | Help):
        try:
            reading.wish = await asyncio.to_thread(wish_of, request, visit.library.model)
        except UsherError as error:
            # A request that cannot be served is no reason to lose the ratings that came with it.
            refusal = text.plain(str(error), 300)
    card = await open_receipt(visit, reading, await _titles_to_look_up(visit, meanings))
    return card.note(refusal)


async def _titles_to_look_up(visit: Visit, meanings: Sequence[Rating | Question]) -> Titles:
    titles: Titles = {}
    for index, meaning in enumerate(meanings):
        if isinstance(meaning, WhichFilm | UnknownFilm):
            titles[index] = str(meaning.typed)
        elif isinstance(meaning, SequelOrStars) and meaning.sequel_id is None:
            first = await visit.library.film(meaning.movie_id, visit.member_id)
            titles[index] = f"{first.title} {meaning.stars:g}"
    return titles
