"""/start: ten taps on one message, then the first picks."""

import asyncio

from discord import app_commands

from bot.cog import Cog
from bot.services import Visit
from bot.ui import reasons, text
from bot.ui.actions import ANYONE, Press, action
from bot.ui.card import Button, Card, Style, button
from bot.ui.import_guide import import_button
from bot.ui.pick_pages import open_listing
from bot.ui.posters import credit, details_of, poster
from bot.ui.rating import Stars, entry_of, with_training_notice
from bot.ui.replies import Interaction, reply
from data.listing import Listing
from data.store import answers
from engine.ranking.questions import ROUND

_FEELINGS = {5.0: "Loved", 4.0: "Liked", 3.0: "Okay", 2.0: "Disliked", 1.0: "Hated"}
_UNSEEN = "Haven't seen"


class Start(Cog):
    @app_commands.command()
    async def start(self, interaction: Interaction) -> None:
        """New here? Ten quick taps, then your first picks."""
        await reply(interaction, next_question)


def rate_a_few_button(style: Style = Style.secondary) -> Button:
    """For any card: opens /start, in private, for whoever presses it."""
    return button("Rate a few films", rate_a_few.id(ANYONE), style)


async def next_question(visit: Visit) -> Card:
    given, taste = await _answers(visit), await visit.taste()
    film_id = await asyncio.to_thread(visit.library.model.next_question, taste.ratings, given, exclude=taste.dealt_with)
    if film_id is None:
        return await _picks(visit, given, more=False)
    return await _question(visit, film_id, given)


async def _answers(visit: Visit) -> list[int]:
    async with visit.store.reading() as db:
        return await answers.read(db, visit.member_id)


async def _question(visit: Visit, film_id: int, given: list[int]) -> Card:
    me, done = visit.member_id, len(given) % ROUND
    last = given[-1] if done else None
    film, details = (await visit.library.films([film_id]))[film_id], await details_of(visit, film_id)
    facts = text.dotted(reasons.facts(film), text.plain(text.listed(film.cast[:2] or film.directors[:1]), 60))
    card = Card().text(
        f"-# {'●' * done}{'○' * (ROUND - done)} {done + 1} of {ROUND}",
        f"### {text.plain(text.label(film))}",
        facts and f"-# {facts}",
        credit(visit, details),
        beside=poster(visit, details),
    )
    card.buttons(*(button(label, answer_question.id(me, film_id, stars)) for stars, label in _FEELINGS.items()))
    card.buttons(button(_UNSEEN, answer_question.id(me, film_id, None), Style.primary), _undo_button(visit, last))
    footer = await _last_answer(visit, last) if last else "What did you make of it? Each answer chooses the next film."
    return card.note(f"-# {footer}")


async def _last_answer(visit: Visit, film_id: int) -> str:
    film, stars = (await visit.library.films([film_id]))[film_id], (await entry_of(visit, film_id)).stars
    answer = _FEELINGS.get(stars, text.stars(stars)) if stars else _UNSEEN
    return f"{answer}: {text.plain(film.title, 36)}"


async def _picks(visit: Visit, given: list[int], *, more: bool) -> Card:
    offers = (
        button("More questions", ask_more.id(visit.member_id)) if more else None,
        import_button(),
        _undo_button(visit, given[-1] if given else None),
    )
    return await open_listing(visit, Listing(), offers)


def _undo_button(visit: Visit, film_id: int | None) -> Button | None:
    return button("Undo", ask_again.id(visit.member_id, film_id)) if film_id else None


@action("private")
async def rate_a_few(press: Press) -> Card:
    return await next_question(press)


@action("update")
async def ask_more(press: Press) -> Card:
    return await next_question(press)


@action("update")
async def answer_question(press: Press, film_id: int, stars: Stars | None) -> Card:
    async with press.store.writing() as db:
        await answers.give(db, press.member_id, film_id, stars)
        given = await answers.read(db, press.member_id)
    round_is_over = len(given) % ROUND == 0
    card = await _picks(press, given, more=True) if round_is_over else await next_question(press)
    return await with_training_notice(press, card) if stars else card


@action("update")
async def ask_again(press: Press, film_id: int) -> Card:
    async with press.store.writing() as db:
        film_id = await answers.withdraw(db, press.member_id, film_id)
    return await _question(press, film_id, await _answers(press))
