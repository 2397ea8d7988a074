"""From what a member typed to one film, asking when there is real doubt."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import discord

from bot.services import Visit
from bot.ui import text
from bot.ui.actions import form
from bot.ui.adding import add_button
from bot.ui.card import Card, button
from data.catalogue.lookup import look_up, may_be_lacking
from data.web import UnavailableError
from engine.titles.index import TitleMatch
from engine.titles.typed import split_typed

log = logging.getLogger(__name__)

CHOSEN_PREFIX = "usher:"
"""An autocomplete choice's value is this and a film id."""
OWN_RATING_MARK = " · you gave it "
MAX_CANDIDATES = 5


class _Unchecked(TitleMatch):
    """What the catalogue had, when Wikidata could not be asked for more."""


async def find_film(visit: Visit, typed: str) -> TitleMatch:
    """The film that the member means. For a command or a button, one that the catalogue lacks is looked up."""
    library = visit.library
    if chosen := re.fullmatch(rf"{CHOSEN_PREFIX}([0-9]{{1,10}})", typed):
        film = await library.film(int(chosen[1]), visit.member_id)
        namesakes = await library.search(film.title, visit.member_id, MAX_CANDIDATES + 1)
        return TitleMatch(film.movie_id, tuple(other for other in namesakes if other != film.movie_id))
    # Discord sends a choice's name instead of its value when a command is edited or recalled.
    typed = typed.partition(OWN_RATING_MARK)[0]
    match = await library.match(typed, visit.member_id)
    if visit.wikidata is None or not may_be_lacking(match):
        return match
    try:
        found = await look_up(visit.wikidata, library, typed, exactly=match.movie_id is not None)
    except UnavailableError as error:
        log.warning("A film could not be looked up. %s", error)
        return _Unchecked(match.movie_id, match.others, match.fit, match.fame)
    if not found:
        return match
    if (link := split_typed(typed)).imdb_id or link.tmdb_id:
        return TitleMatch(found[0])
    match = await library.match(typed, visit.member_id)
    others = (film_id for film_id in dict.fromkeys([*found, *match.others]) if film_id != match.movie_id)
    return replace(match, others=tuple(others))


async def chooser(visit: Visit, question: str, film_ids: Sequence[int], action_id: Callable[[int], str]) -> Card:
    """The candidates, each with a button whose id `action_id` gives."""
    found = await visit.library.films(film_ids[:MAX_CANDIDATES])
    films = [found[film_id] for film_id in dict.fromkeys(film_ids) if film_id in found]
    lines = (
        text.dotted(text.name(film), text.plain(", ".join(film.directors[:1] or film.genres[:3]))) for film in films
    )
    return Card(question).text(*lines).buttons(*(button(text.label(film), action_id(film.movie_id)) for film in films))


async def ask_which(visit: Visit, typed: str, match: TitleMatch, action_id: Callable[[int], str]) -> Card:
    """The reply when `find_film` was not sure. It also offers to add the film."""
    quoted = f"“{text.plain(typed)}”"
    if match.others:
        card = await chooser(visit, f"Which film do you mean by {quoted}?", match.others, action_id)
    else:
        card = Card(f"I could not find {quoted}. Check the spelling, or pick from the suggestions as you type.")
    trouble = "Wikidata is not answering just now. " if isinstance(match, _Unchecked) else ""
    advice = f"-# {trouble}A film that I do not know yet? Add it by title and year."
    return card.note(advice, beside=await add_button(visit, typed, action_id))


def title_form(action_id: str) -> discord.ui.Modal:
    field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="title", placeholder="The Thing 1982", max_length=200
    )
    return form("Which film?", action_id, ("Title, and the year if you know it", field))
