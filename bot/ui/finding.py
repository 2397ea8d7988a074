"""From what a member typed to one film, asking when there is real doubt."""

import re
from collections.abc import Callable, Sequence

from bot.services import Visit
from bot.ui import text
from bot.ui.card import Card, button
from engine.titles.index import TitleMatch

CHOSEN_PREFIX = "usher:"
"""An autocomplete choice's value is this and a film id."""
OWN_RATING_MARK = " · you gave it "
MAX_CANDIDATES = 5


async def find_film(visit: Visit, typed: str) -> TitleMatch:
    library = visit.library
    if chosen := re.fullmatch(rf"{CHOSEN_PREFIX}([0-9]{{1,10}})", typed):
        film = await library.film(int(chosen[1]), visit.member_id)
        namesakes = await library.search(film.title, visit.member_id, MAX_CANDIDATES + 1)
        return TitleMatch(film.movie_id, tuple(other for other in namesakes if other != film.movie_id))
    # Discord sends a choice's name instead of its value when a command is edited or recalled.
    return await library.match(typed.partition(OWN_RATING_MARK)[0], visit.member_id)


async def chooser(visit: Visit, question: str, film_ids: Sequence[int], action_id: Callable[[int], str]) -> Card:
    """The candidates, each with a button whose id `action_id` gives."""
    found = await visit.library.films(film_ids[:MAX_CANDIDATES])
    films = [found[film_id] for film_id in film_ids if film_id in found]
    lines = (
        text.dotted(text.name(film), text.plain(", ".join(film.directors[:1] or film.genres[:3]))) for film in films
    )
    return Card(question).text(*lines).buttons(*(button(text.label(film), action_id(film.movie_id)) for film in films))


async def ask_which(visit: Visit, typed: str, match: TitleMatch, action_id: Callable[[int], str]) -> Card:
    """The reply when `find_film` was not sure."""
    if match.others:
        return await chooser(visit, f"Which film do you mean by “{text.plain(typed)}”?", match.others, action_id)
    return Card(
        f"I could not find “{text.plain(typed)}”. Check the spelling, or pick from the suggestions as you type."
    )
