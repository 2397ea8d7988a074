"""Finds a film that a file lists under a longer, shorter or slightly misspelt title."""

from collections.abc import Callable, Iterable
from enum import IntEnum

from rapidfuzz.distance import OSA

from engine.titles.fame import WELL_KNOWN
from engine.titles.fit import Name, allowed_typos, name_of
from engine.titles.segment import Entry
from engine.titles.words import key_of, without_article

_LETTERS_OF_CAUTION = 3
"""A title is allowed the typos of one that is so much shorter."""
_MAX_MINOR_ADDITION = 2
_MIN_TELLING_WORDS = 3


class _Change(IntEnum):
    """From the smallest to the largest."""

    SAME_WORDS = 0
    TYPO = 1
    WRITTEN_OUT = 2
    PART_ONLY = 3


_Distance = tuple[_Change, int]
"""The kind of change, then how far the two are apart within that kind."""


def reworded_film(typed: Name, year: int, entries: Iterable[Entry], is_rare: Callable[[Name], bool]) -> int | None:
    """The one film of that very year whose name is closest to `typed`, if any is close enough."""
    of_that_year = (entry for entry in entries if entry.year == year)
    distances = [(distance, entry.movie_id) for entry in of_that_year if (distance := _distance(typed, entry, is_rare))]
    least = min((distance for distance, _ in distances), default=None)
    closest = {movie_id for distance, movie_id in distances if distance == least}
    return closest.pop() if len(closest) == 1 else None


def _distance(typed: Name, entry: Entry, is_rare: Callable[[Name], bool]) -> _Distance | None:
    """None where `typed` may be another film's title."""
    name = name_of(entry.name)
    if typed.bare_key == name.bare_key:
        return _Change.SAME_WORDS, 0
    letters = "".join(name.core)
    typos = OSA.distance("".join(typed.core), letters)
    if typed.numbers == name.numbers and typos <= allowed_typos(len(letters) - _LETTERS_OF_CAUTION):
        return _Change.TYPO if typos else _Change.SAME_WORDS, 0
    short, long = sorted((typed, name), key=lambda either: len(either.core))
    # A series and the documentary on its subject come out together, and share a word or two: "Waco".
    is_telling = len(without_article(typed.words)) >= _MIN_TELLING_WORDS or is_rare(typed)
    if short is typed and not is_telling and entry.fame < WELL_KNOWN:
        return None
    if _is_written_out(typed, name) or _is_written_out(name, typed):
        return _Change.WRITTEN_OUT, len(set(typed.core) ^ set(name.core)) > _MAX_MINOR_ADDITION
    if _opens_or_closes(short, long) and is_rare(short):
        return _Change.PART_ONLY, 0  # "Wallace & Gromit in The Curse of the Were-Rabbit"
    return None


def _is_written_out(short: Name, long: Name) -> bool:
    """Whether `long` could be `short` with a subtitle, a series or an author added. A sequel is not."""
    kept, added = set(short.core), set(long.core) - set(short.core)
    if added and all(word.isdigit() and word != "1" for word in added):
        # A number alone makes a sequel, unless a subtitle already tells the film from the rest of its series.
        return len(short.parts) > 1 and not short.numbers and kept <= set(long.core)
    if short.key in map(key_of, (*long.main_titles(), *long.subtitles())):
        return True
    if len(kept) < 2 or not kept <= set(long.core):
        return False
    if len(long.parts) > 1:
        return len(kept) >= 3 or short.core[0] == long.core[0]
    # With no subtitle to explain them, the added words must be clearly fewer than those kept.
    return len(added) <= len(kept) - (1 if short.numbers else 2)


def _opens_or_closes(short: Name, long: Name) -> bool:
    words = len(short.core)
    return words > 1 and short.numbers == long.numbers and short.core in (long.core[:words], long.core[-words:])
