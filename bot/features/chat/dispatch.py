"""Decides what a message is for, and hands it on. Ratings come first, and a request is the default."""

import asyncio
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from statistics import fmean

from discord.utils import utcnow

from bot.core.context import Context
from bot.features.chat.answers import how_to_talk, rate, undo_last, why_nothing
from bot.features.chat.memory import Exchange
from bot.features.chat.questions import ABOUT_FILMS, answer_question, edit_beside
from bot.features.chat.requests import answer_request, preview, understand_beside_ratings
from bot.screens.start import import_button
from bot.ui import answers, requests, text
from bot.ui.actions import ComponentContext, action, action_named
from bot.ui.card import Card, Style, button
from bot.ui.shortcuts import SHORTCUTS
from data.members.listing import PAGE_SIZE
from data.members.messages import StoredRequest
from data.store.panels import ExpiredError
from engine.conversation.meanings import Reason, Understanding
from engine.conversation.parser import understand
from engine.errors import UsherError
from engine.index import FilmIndex
from engine.picks import LIKED_STARS
from engine.requests.assistant import ASK_FOR_FILMS
from engine.requests.films import NamedFilm
from engine.requests.intents import Intent
from engine.requests.reading import MOST_CHARACTERS, Asked, read
from engine.titles.index import TitleIndex

_SAME_SITTING = timedelta(minutes=30)
_LIST_CLAUSE = re.compile(
    r"(?:^|[,.;!\n]|\b(?:and|also|then)\b) ?(?:(?:and|also|then|oh|now|please|pls|can you|could you),? )*"
    r"(?P<clause>(?:add|put|save|stick|pop|remove|take|drop) [^\n;]{1,120}? (?:to|on|onto|in|from|off) (?:my |the )?"
    r"(?:watch ?)?list)\b(?: please| pls| too)?\??",
    re.IGNORECASE,
)
_REMARKS: tuple[Intent, ...] = ("opinion", "greeting", "thanks", "other")
_OPENINGS: dict[Intent, str] = {
    "help": "Tell me what you made of a film, or ask for one.",
    "method": "I find the films that fit what you ask for, and rank them by your ratings: what they share with "
    "films that you liked, and what people with your taste enjoyed. Ask `why?` after any list.",
    "greeting": "Hello! Tell me what you made of a film, or ask for one.",
    "thanks": "Any time. Tell me what you make of it, or ask for more.",
    "other": "I cannot do that, as I know only films. I can find you one, or keep your ratings.",
}


@dataclass(frozen=True)
class Message:
    understood: Understanding
    """Its ratings."""
    asked: Asked
    edit: Asked | None = None
    """A change to the watchlist that came with the rest."""

    @property
    def rates(self) -> bool:
        """A doubtful rating is asked about only if the message is not plainly something else."""
        asked = self.asked
        is_plainly_else = asked.has_asking_word if asked.intent in ("request", "film") else asked.intent not in _REMARKS
        # "Kids" and "zombies" are titles too.
        if asked.describes and not asked.has_score and (not asked.films or asked.intent == "request"):
            is_plainly_else |= not asked.is_guess or not asked.films
        # "He is 7, and Jaws is too much for him" tells of the audience.
        is_plainly_else |= bool(asked.request.age and asked.request.wanted) and not asked.has_score
        is_unclear = asked.is_guess and not asked.describes
        return bool(self.understood.ratings or (self.understood.questions and (is_unclear or not is_plainly_else)))

    @property
    def wants_an_answer(self) -> bool:
        """Where it may be only a remark to the room."""
        return self.rates or not (self.asked.is_guess or self.asked.intent in (*_REMARKS, "help", "method"))


async def read_message(ctx: Context, content: str, own_ids: Collection[int] = ()) -> Message:
    titles, index = await ctx.film_service.titles_for(ctx.member_id), ctx.film_service.model.index
    return await asyncio.to_thread(read_text, content, index, titles, own_ids)


def read_text(content: str, index: FilmIndex, titles: TitleIndex, own_ids: Collection[int] = ()) -> Message:
    """ "Heat 4/5, and add Ronin to my watchlist" is read as two messages."""
    whole = _read_one(content, index, titles, own_ids)
    if len(content) > MOST_CHARACTERS or not (found := _LIST_CLAUSE.search(content)):
        return whole
    edit = read(found["clause"], index, titles)
    # The whole message's films leave out any that are quoted or struck out.
    is_plain = all(film.is_sure for film in edit.films) and set() < set(edit.movie_ids) <= set(whole.asked.movie_ids)
    if edit.intent not in ("save", "unsave") or not is_plain:
        return whole
    parts = (content[: found.start()], content[found.end() :])
    rest = _read_one(
        ". ".join(filter(None, (part.strip(" ,.;").removeprefix("and ") for part in parts))), index, titles, own_ids
    )
    asks = rest.asked.intent == "request" and rest.asked.has_asking_word and not rest.asked.is_guess
    return replace(rest, edit=edit) if rest.rates or asks else whole


def _read_one(content: str, index: FilmIndex, titles: TitleIndex, own_ids: Collection[int]) -> Message:
    semantics = index.search.reader().semantics
    understood = understand(content, titles, own_ids, embedding=semantics.verdicts() if semantics else None)
    asked = read(content, index, titles, own_ids)
    # In "an Indian film besides RRR" there is no feeling to put stars to.
    leaves_out = (
        bool(asked.describes or asked.request.unwanted)
        and bool(asked.films)
        and all(film.stance == "skip" for film in asked.films)
    )
    if (
        not leaves_out
        and not asked.asks_too
        and (asked.intent == "opinion" or (asked.is_guess and not (asked.has_asking_word or asked.opens)))
    ):
        understood = understood.as_opinion()
    return Message(understood, asked)


async def answer(exchange: Exchange, message: Message) -> Card:
    card = await _answer(exchange, message)
    return card.opening(*await edit_beside(exchange.ctx, message.edit)) if message.edit else card


async def _answer(exchange: Exchange, message: Message) -> Card:
    ctx, asked, nothing = exchange.ctx, message.asked, message.understood.nothing
    recalled = await exchange.recall()
    turn, is_recent = recalled.conversation.turn, recalled.at is not None and utcnow() - recalled.at < _SAME_SITTING
    follows = is_recent and ((turn.saved and asked.adds_titles) or exchange.assistant.seen_of_the_list(turn, asked))
    # "Not Heat, I can't stand it" turns down a pick.
    turns_down = (
        not message.understood.ratings
        and not asked.has_score
        and (follows or any(film.movie_id in turn.shown and film.stance == "skip" for film in asked.films))
    )
    if message.rates and not turns_down:
        return await _rate(exchange, message)
    if asked.asks_too and asked.intent in _REMARKS:
        asked = replace(asked, intent="request")
    asked = await asyncio.to_thread(exchange.assistant.in_context, turn, asked, is_recent=is_recent)
    if nothing and nothing.reason is Reason.QUESTION and nothing.movie_id and asked.intent in ("opinion", "film"):
        named = () if asked.places else (NamedFilm("", nothing.movie_id),)
        asked = replace(asked, intent=asked.intent if asked.has_score else "film", films=asked.films or named)
    if asked.intent == "undo":
        return await undo_last(ctx)
    if asked.intent in ABOUT_FILMS:
        return await answer_question(exchange, asked)
    if asked.intent in SHORTCUTS:
        return await _shortcut(exchange, asked)
    if asked.intent == "import":
        return Card("I can read your export from Letterboxd, IMDb, Trakt and others.").buttons(import_button())
    if asked.intent == "privacy":
        export = button("Export my data", action_named("open_export").id(ctx.member_id))
        return Card("`/privacy` shows what I keep and who can see it, and deletes it if you wish.").buttons(export)
    wants_any = asked.beyond or asked.together or asked.shifts or (asked.unused and asked.has_asking_word)
    says_nothing = asked.is_guess and asked.request.is_open and not wants_any
    if asked.intent in ASK_FOR_FILMS and not says_nothing and not await _is_only_a_remark(exchange, asked):
        return await answer_request(exchange, asked)
    if asked.movie_ids:
        await exchange.note(asked, asked.movie_ids[-1])
    if (
        nothing
        and (nothing.movie_id or nothing.reason is Reason.NO_FILM)
        and asked.intent not in _OPENINGS.keys() - {"greeting"}
    ):
        return await why_nothing(ctx, nothing)
    unused = f"I could not use “{text.plain(', '.join(asked.unused), 80)}”. " if asked.unused else ""
    return how_to_talk(ctx, _OPENINGS.get(asked.intent, f"{unused}Tell me what you made of a film, or ask for one."))


async def _is_only_a_remark(exchange: Exchange, asked: Asked) -> bool:
    """ "I've seen Heat" turns down a pick only where there was a list."""
    return (
        asked.intent in ("seen", "reject")
        and not (await exchange.recall()).conversation.turn.shown
        and bool(asked.films)
    )


async def _rate(exchange: Exchange, message: Message) -> Card:
    asked, rated = message.asked, [rating.movie_id for rating in message.understood.ratings]
    if not asked.asks_too and (asked.intent not in ASK_FOR_FILMS or asked.is_guess or not asked.has_asking_word):
        card = await rate(exchange.ctx, message.understood)
        if rated:
            await exchange.note(asked, rated[-1])
        return card
    understood = await understand_beside_ratings(exchange, asked, message.understood.ratings)
    wanted = StoredRequest(kind="together" if asked.together else "recommend", request=understood.request)
    card = await rate(exchange.ctx, message.understood, wanted)
    if len(rated) + len(message.understood.questions) <= PAGE_SIZE and not asked.together:
        # A request that cannot be served is no reason to hide the ratings that came with it.
        with suppress(UsherError):
            card.note(*await preview(exchange, understood.request), *requests.caveats(asked, understood)[:1])
    return card


async def _shortcut(exchange: Exchange, asked: Asked) -> Card:
    ctx, name = exchange.ctx, str(asked.intent)
    if name == "ratings" and asked.superlative:
        name = f"{asked.superlative}_rated"
    if name == "stats" and ctx.private and (ratings := (await ctx.taste()).ratings):
        stars, model = ratings.values(), ctx.film_service.model
        liked = [film for film, given in ratings.items() if given >= LIKED_STARS and film in model]
        taste = await asyncio.to_thread(lambda: answers.taste_in_words([model.film(film) for film in liked]))
        rated = f"You have rated {text.count(len(stars), 'film')}, with an average of {fmean(stars):.1f} stars."
        return (await SHORTCUTS[name].draw(ctx, exchange.channel_id)).opening(rated, taste)
    if ctx.private or not SHORTCUTS[name].is_personal:
        return await SHORTCUTS[name].draw(ctx, exchange.channel_id)
    return Card("That is for your eyes only.").buttons(
        button("Show me", show_shortcut.id(ctx.member_id, name), Style.primary)
    )


@action("private")
async def show_shortcut(ctx: ComponentContext, name: str) -> Card:
    if name not in SHORTCUTS:
        raise ExpiredError
    return await SHORTCUTS[name].draw(ctx, ctx.interaction.channel_id or 0)
