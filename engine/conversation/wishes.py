"""Reads what kind of film somebody asks for: "a 90s comedy under 100 minutes, no romance"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import cast

from engine.conversation.verdicts import wording_of
from engine.conversation.vocabulary import VOCABULARY, by_phrase, phrase_at, phrases, words_of
from engine.genres import genre_key
from engine.picks import Filters, Ranking

_WISHES = VOCABULARY["wishes"]
_ROLES = by_phrase(_WISHES["roles"].items())
_RANKINGS = by_phrase(_WISHES["rankings"].items())
_GENRES = by_phrase(_WISHES["genres"].items())
_FILM_NOUNS = phrases("movie, movies, film, films")

_SHORT_MINUTES = 100
_RECENT_YEARS = 15
_OLD_UNTIL = 1979
_MAX_SUBJECT_WORDS = 3
_DECADES = {"fifties": "50s", "sixties": "60s", "seventies": "70s", "eighties": "80s", "nineties": "90s"}
_HOURS = {"an hour and a half": "90 min", "an hour": "1 h", "one hour": "1 h", "two hours": "2 h", "three hours": "3 h"}
_SPELT = re.compile(rf"\b(?:{'|'.join(_DECADES | _HOURS)})\b")
_RUNTIME = re.compile(
    r"(?:\b(?:under|below|within|up to|at most|max"
    r"|(?:no |not )?(?:less|shorter) than|(?:no|not) (?:longer|more) than) |< ?)?"
    r"(?<!over )(?<!least )\b(?:(?P<hours>\d(?:\.\d+)?) ?(?:hours?|hrs?|h)(?: ?(?P<extra>\d\d)(?: ?m(?:in\w*)?)?)?"
    r"|(?P<minutes>\d{2,3}) ?(?:minutes?|mins?|m))\b(?: (?:or less|or under|max|tops))?"
)
_YEAR = r"(?:19|20)\d\d"
_YEARS = re.compile(
    rf"\b(?:(?:between )?(?P<first>{_YEAR}) ?(?:-|to|and) ?(?P<last>{_YEAR})"
    rf"|(?:(?P<side>after|since|before|pre|post|until)[ -](?:the )?)?"
    rf"(?:(?P<decade>(?:19|20)?\d0)'?s|(?P<year>{_YEAR})))\b"
)
_ABOUT = re.compile(r"(?<!how )(?<!what )\b(?:about|involving|featuring|starring|directed by) (?P<subject>[^,.!?]+)")


@dataclass(frozen=True, slots=True)
class Wish:
    filters: Filters
    ranking: Ranking | None
    asks: bool
    """It has a word such as "recommend" or "something"."""
    together: bool


def wish_in(text: str, genres: Sequence[str]) -> Wish | None:
    """None where `text` says anything besides what kind of film is wanted."""
    text = _SPELT.sub(lambda found: (_DECADES | _HOURS)[found[0]], text.lower())
    runtime, years = _RUNTIME.search(text), _YEARS.search(text)
    text = _YEARS.sub(",", _RUNTIME.sub(",", text))
    about = _ABOUT.search(text)
    words = words_of(_ABOUT.sub(",", text))
    genre_names = _genre_names(tuple(genres))
    known = _ROLES.keys() | _RANKINGS.keys() | genre_names.keys()

    wanted: list[str] = []
    unwanted: list[str] = []
    unknown: list[str] = []
    roles: list[str] = []
    ranking, refusing, at = None, False, 0
    while at < len(words):
        phrase = phrase_at(words, at, known)
        if phrase in genre_names:
            (unwanted if refusing else wanted).extend(genre_names[phrase])
        elif phrase in _RANKINGS:
            ranking = cast(Ranking, _RANKINGS[phrase])
        elif phrase:
            roles.append(_ROLES[phrase])
            refusing |= _ROLES[phrase] == "without"
        elif not _is_padding(words, at):
            unknown.append(words[at])
        at += phrase.count(" ") + 1

    asks = "asks" in roles
    # "Recommend a heist movie": a few unknown words in a clear request are its subject.
    is_subject = (asks or ranking or words[:1] in (["a"], ["an"])) and (wanted or not _FILM_NOUNS.isdisjoint(words))
    if unknown and (not is_subject or refusing or len(unknown) > _MAX_SUBJECT_WORDS or any(map(wording_of, unknown))):
        return None
    if refusing and not unwanted:
        return None
    from_year, to_year = _year_range(years, roles)
    filters = Filters(
        genres=tuple(dict.fromkeys(wanted)),
        without=tuple(dict.fromkeys(unwanted)),
        from_year=from_year,
        to_year=to_year,
        max_minutes=_minutes(runtime) if runtime else _SHORT_MINUTES if "short" in roles else None,
        about=about["subject"].strip() if about else " ".join(unknown),
    )
    return Wish(filters, ranking, asks, "together" in roles)


def _is_padding(words: list[str], at: int) -> bool:
    """Filler, or a count that is followed by what is counted: "top 10 comedies"."""
    wording = wording_of(words[at])
    if words[at].isdigit():
        return words[at - 1 : at] in (["top"], ["me"], ["best"], ["recommend"], ["suggest"]) or at == 0
    return wording is not None and not wording.roles


def _genre_names(genres: tuple[str, ...]) -> dict[str, list[str]]:
    """Each phrase for a genre, singular and plural, with the catalogue's names for what it means."""
    spelling = {genre_key(genre): genre for genre in genres}
    names = {" ".join(words_of(genre)): [genre] for genre in genres}
    for phrase, meant in _GENRES.items():
        names.setdefault(phrase, [spelling.get(genre_key(genre), genre) for genre in meant.split("+")])
    return {re.sub("y$", "ie", phrase) + "s": meant for phrase, meant in names.items()} | names


def _minutes(runtime: re.Match[str]) -> int:
    return int(runtime["minutes"] or 60 * float(runtime["hours"]) + int(runtime["extra"] or 0))


def _year_range(years: re.Match[str] | None, roles: list[str]) -> tuple[int | None, int | None]:
    if years is None:
        recent = datetime.now(UTC).year - _RECENT_YEARS
        return recent if "recent" in roles else None, _OLD_UNTIL if "old" in roles else None
    if years["first"]:
        first, last = sorted((int(years["first"]), int(years["last"])))
        return first, last
    first = last = int(years["year"] or years["decade"])
    if years["decade"]:
        first += 0 if first > 100 else 2000 if first < 30 else 1900
        last = first + 9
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
