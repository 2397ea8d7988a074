"""Reads what kind of film somebody asks for: "a 90s comedy under 100 minutes, no romance"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import cast

from engine.catalogue.genres import genre_key
from engine.conversation.limits import RUNTIME, YEARS, in_figures, minutes_of, year_range
from engine.conversation.vocabulary import (
    VOCABULARY,
    as_phrase,
    has_phrase,
    names_by_phrase,
    phrases_by_name,
    split_phrases,
)
from engine.conversation.wording import is_filler, wording_of
from engine.picks import NO_FILTERS, Filters, Ranking

_TALK = phrases_by_name(VOCABULARY["wishes"]["talk"])
_ROLES = names_by_phrase(VOCABULARY["wishes"]["roles"])
_RANKINGS = names_by_phrase(VOCABULARY["wishes"]["rankings"])
_GENRES = names_by_phrase(VOCABULARY["wishes"]["genres"])

_SHORT_MINUTES = 100
_RECENT_YEARS = 15
_OLD_UNTIL = 1979
_MAX_SUBJECT_WORDS = 3
_ABOUT = re.compile(r"(?<!how )(?<!what )\b(?:about|involving|featuring|starring|directed by) (?P<subject>[^,.!?]+)")


@dataclass(frozen=True, slots=True)
class Wish:
    filters: Filters
    ranking: Ranking | None
    asks: bool
    """It has a word such as "recommend" or "something"."""
    together: bool

    @property
    def wants_films(self) -> bool:
        return self.asks or self.filters != NO_FILTERS


@dataclass(slots=True)
class _Words:
    """The words of a wish, sorted by what they say."""

    genres: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)
    ranking: Ranking | None = None
    roles: set[str] = field(default_factory=set)
    unknown: list[str] = field(default_factory=list)


def wish_in(text: str, genres: Sequence[str]) -> Wish | None:
    """None where `text` says anything besides what kind of film is wanted."""
    text = in_figures(text)
    runtime, years = RUNTIME.search(text), YEARS.search(text)
    # The commas end a subject: "about space under two hours".
    text = YEARS.sub(",", RUNTIME.sub(",", text))
    about = _ABOUT.search(text)
    text = _ABOUT.sub(",", text)
    words = _sorted_words(text, _genres_by_phrase(tuple(genres)))
    if words.unknown and not _unknown_words_are_subject(text, words):
        return None
    if "without" in words.roles and not words.without:
        return None
    from_year, to_year = year_range(years) if years else _implied_years(words.roles)
    implied_minutes = _SHORT_MINUTES if "short" in words.roles else None
    filters = Filters(
        genres=tuple(dict.fromkeys(words.genres)),
        without=tuple(dict.fromkeys(words.without)),
        from_year=from_year,
        to_year=to_year,
        max_minutes=minutes_of(runtime) if runtime else implied_minutes,
        about=about["subject"].strip() if about else " ".join(words.unknown),
    )
    return Wish(filters, words.ranking, asks="asks" in words.roles, together="together" in words.roles)


def _sorted_words(text: str, genres: dict[str, list[str]]) -> _Words:
    words, last_word, refusing = _Words(), None, False
    for phrase in split_phrases(text, _ROLES.keys() | _RANKINGS.keys() | genres.keys()):
        if _ROLES.get(phrase) == "without":
            refusing = True
        elif words.without and (phrase in _TALK["turns"] or _ROLES.get(phrase) == "asks"):
            refusing = False
        if phrase in genres:
            (words.without if refusing else words.genres).extend(genres[phrase])
        elif phrase in _RANKINGS:
            words.ranking = cast(Ranking, _RANKINGS[phrase])
        elif phrase in _ROLES:
            words.roles.add(_ROLES[phrase])
        else:
            is_count = phrase.isdigit() and (last_word is None or last_word in _TALK["before_a_count"])
            if not is_count and not is_filler(phrase):
                words.unknown.append(phrase)
        last_word = phrase.split()[-1]
    return words


def _unknown_words_are_subject(text: str, words: _Words) -> bool:
    """A few unknown words in a clear request are its subject: "recommend a heist movie"."""
    is_request = "asks" in words.roles or words.ranking is not None or as_phrase(text).startswith(("a ", "an "))
    is_for_films = bool(words.genres) or has_phrase(text, _TALK["film_nouns"])
    may_be_subject = len(words.unknown) <= _MAX_SUBJECT_WORDS and not any(map(wording_of, words.unknown))
    return is_request and is_for_films and may_be_subject and "without" not in words.roles


def _implied_years(roles: set[str]) -> tuple[int | None, int | None]:
    from_year = datetime.now(UTC).year - _RECENT_YEARS if "recent" in roles else None
    return from_year, _OLD_UNTIL if "old" in roles else None


@lru_cache(maxsize=4)
def _genres_by_phrase(genres: tuple[str, ...]) -> dict[str, list[str]]:
    """Each phrase for a genre, singular and plural, with the catalogue's names for what it means."""
    spelling = {genre_key(genre): genre for genre in genres}
    singular = {as_phrase(genre): [genre] for genre in genres}
    for phrase, meant in _GENRES.items():
        singular.setdefault(phrase, [spelling.get(genre_key(genre), genre) for genre in meant.split("+")])
    plural = {re.sub("y$", "ie", phrase) + "s": meant for phrase, meant in singular.items()}
    return plural | singular
