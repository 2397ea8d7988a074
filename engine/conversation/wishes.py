"""Reads what kind of film somebody asks for: "a 90s comedy under 100 minutes, no romance"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import cast

from engine.catalogue.genres import genre_key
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

_FIGURES: dict[str, str] = VOCABULARY["wishes"]["figures"]
_SPELT = re.compile(rf"\b(?:{'|'.join(_FIGURES)})\b")
_AT_MOST = "under|below|within|up to|at most|max|(?:no |not )?(?:less|shorter) than|(?:no|not) (?:longer|more) than"
RUNTIME = re.compile(
    # There is no filter for a shortest runtime, so "over two hours" must not pass for a longest.
    rf"(?:\b(?:{_AT_MOST}) |< ?|(?<!over )(?<!least )(?<!than )(?<!> )(?<!>)(?<!\d\.))\b"
    r"(?:(?P<hours>\d(?:\.\d+)?) ?(?:hours?|hrs?|h)(?: ?(?P<extra_minutes>\d\d)(?: ?m(?:in\w*)?)?)?"  # 1h 45m
    r"|(?P<minutes>\d{2,3}) ?(?:minutes?|mins?|m))\b"  # 100 minutes
    r"(?! or (?:more|longer|over)|\+| plus)(?: (?:or less|or under|max|tops))?"
)
_YEAR = r"(?:19|20)\d\d"
YEARS = re.compile(
    rf"\b(?:(?:between )?(?P<first>{_YEAR}) ?(?:-|to|and) ?(?P<last>{_YEAR})"  # 2005-2010
    r"|(?:(?P<side>after|since|before|pre|post|until)[ -](?:the )?)?"
    rf"(?:(?P<decade>(?:19|20)?\d0)'?s|(?P<year>{_YEAR})))\b"  # before the 90s, 1999
)
_FIRST_SHORT_DECADE = 1930
"""So "the 30s" are the 1930s, and "the 20s" the 2020s."""


def in_figures(text: str) -> str:
    """`text`, in lower case, as `RUNTIME` and `YEARS` read it."""
    return _SPELT.sub(lambda spelt: _FIGURES[spelt[0]], text.lower())


def minutes_of(runtime: re.Match[str]) -> int:
    if runtime["minutes"]:
        return int(runtime["minutes"])
    return int(60 * float(runtime["hours"])) + int(runtime["extra_minutes"] or 0)


def year_range(years: re.Match[str]) -> tuple[int | None, int | None]:
    """The first and the last year allowed. None is no limit."""
    if years["first"]:
        first, last = sorted((int(years["first"]), int(years["last"])))
    elif years["decade"]:
        first = _full_year(int(years["decade"]))
        last = first + 9
    else:
        first = last = int(years["year"])
    match years["side"]:
        case "after" | "post":
            return last + 1, None
        case "since":
            return first, None
        case "before" | "pre":
            return None, first - 1
        case "until":
            return None, last
        case _:
            return first, last


def _full_year(decade: int) -> int:
    if decade >= 100:
        return decade
    return 1900 + decade if 1900 + decade >= _FIRST_SHORT_DECADE else 2000 + decade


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
