"""What an export means: films with stars and times, and the rows that had to be left out."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import cast

from data.imports.formats.export import LONGEST_TITLE, Export, Line, Preferences, Shelf
from data.tables import scales, values
from data.tables.dates import DateReader, is_day_first
from data.tables.text import keyword
from data.tables.validation import AmbiguousFileError, BadRowError

Answers = Mapping[str, str]
"""The member's choice for each `AmbiguousFileError.topic` so far."""

_SHELF_CHOICES = {"seen": "Films I have seen", "saved": "My watchlist"}
_TITLE_WITH_YEAR = re.compile(r"(?P<title>.+?) ?\((?P<year>\d{4})\)")

# Whole words, and then parts of words, as keywords. IMDb speaks English, French, German, Hindi, Italian, Portuguese
# and Spanish. A kind that is not listed counts as a film: TV movies, shorts and videos can be.
_KIND_WORDS = {"tv": "a series", "show": "a series", "tvshow": "a series", "season": "a series", "book": "a book"}
_KIND_STEMS = {
    "podcast": "a podcast",
    **dict.fromkeys(("episod", "folge", keyword("एपिसोड")), "an episode"),
    **dict.fromkeys(("serie", "serial", keyword("सीरीज")), "a series"),
    **dict.fromkeys(("game", "videospiel", "jeuvideo", "juego", "gioco", "jogo", keyword("गेम")), "a game"),
    **dict.fromkeys(("musicvideo", "musikvideo", "videomusical", "clip"), "a music video"),
}


@dataclass(frozen=True, slots=True)
class NamedFilm:
    """A film as a file names it. The title may be empty where there is an id."""

    title: str
    year: int | None = None
    original_title: str = ""
    movielens_id: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None
    wikidata_id: int | None = None


@dataclass(frozen=True, slots=True)
class Statement:
    """What one line says of a film, understood."""

    place: str
    film: NamedFilm
    shelf: Shelf
    stars: float | None
    at: datetime | None
    source: str = ""


@dataclass(frozen=True, slots=True)
class LeftOut:
    place: str
    title: str
    year: str
    reason: str


@dataclass(frozen=True)
class History:
    service: str
    statements: list[Statement]
    skipped: list[LeftOut]
    notes: list[str]
    other_scale: int | None
    """A scale that is less likely than the one used, but that the ratings would fit as well."""
    preferences: Preferences | None
    undated_replace: bool
    """Whether the member has said that ratings without a date go before those that they already have."""


@dataclass(frozen=True)
class _Scale:
    out_of: int
    note: str = ""
    alternative: int | None = None


def interpret(export: Export, answers: Answers | None = None) -> History:
    """Raises `AmbiguousFileError` for the first open question that `answers` does not settle."""
    answers = answers or {}
    film_lines = [line for line in export.lines if not line.flaw and (line.title or line.imdb_id or line.tmdb_id)]
    default_shelf = _default_shelf(film_lines, answers)
    scale = _scale(export, film_lines, answers)
    read_date = DateReader(_is_day_first(export, film_lines, answers))

    statements: list[Statement] = []
    skipped: dict[str, LeftOut] = {}  # by place, as one row of a file can make several lines
    misdated: list[str] = []
    for line in export.lines:
        try:
            statement = _statement(line, default_shelf, _stars(line, scale.out_of, export), read_date)
        except BadRowError as error:
            skipped[line.place] = LeftOut(line.place, line.title, line.year, str(error))
            continue
        statements.append(statement)
        if statement.at is None and not values.is_blank(line.date):
            misdated.append(line.place)

    notes = (*export.notes, scale.note, _note_on_dates(misdated), _note_on_titles(statements))
    return History(
        export.service,
        statements,
        list(skipped.values()),
        notes=[note for note in notes if note],
        other_scale=scale.alternative,
        preferences=export.preferences,
        undated_replace=answers.get("undated") == "replace",
    )


def _default_shelf(lines: list[Line], answers: Answers) -> Shelf:
    if "shelf" not in answers and any(line.shelf is None for line in lines):
        question = "The file has films with no rating beside them. Have you seen them, or are they your watchlist?"
        raise AmbiguousFileError(question, "shelf", _SHELF_CHOICES)
    return cast(Shelf, answers.get("shelf", "seen"))


def _scale(export: Export, lines: list[Line], answers: Answers) -> _Scale:
    if "scale" in answers:
        return _Scale(int(answers["scale"]))
    if export.out_of is not None:
        return _Scale(export.out_of)
    ratings = scales.bare_numbers(line.rating for line in lines)
    out_of = scales.infer_scale(ratings)
    note = f"The file does not state its scale. Going by the ratings, I read them as out of {out_of}."
    if out_of != 5:
        return _Scale(out_of, note)
    # Half stars leave no doubt, but whole numbers up to 5 could be a harsh critic's marks out of 10.
    if ratings and all(rating.is_integer() for rating in ratings):
        return _Scale(5, note, alternative=10)
    return _Scale(5)


def _is_day_first(export: Export, lines: list[Line], answers: Answers) -> bool:
    if "dates" in answers:
        return answers["dates"] == "day-first"
    return is_day_first((line.date for line in lines), export.other_dates)


def _note_on_dates(misdated_places: list[str]) -> str:
    if not misdated_places:
        return ""
    return (
        f"Rows whose date is unreadable or in the future: {len(misdated_places):,}, starting at {misdated_places[0]}. "
        "They count as having no date."
    )


def _note_on_titles(statements: list[Statement]) -> str:
    garbled = next((statement for statement in statements if values.is_garbled(statement.film.title)), None)
    if garbled is None:
        return ""
    return (
        f"The title {values.quoted(garbled.film.title)} at {garbled.place} looks garbled. "
        "If it is, save the file as CSV (UTF-8) or xlsx, and import that instead."
    )


def _stars(line: Line, out_of: int, export: Export) -> float | None:
    if line.flaw:
        raise BadRowError(line.flaw)
    if what := other_than_film(line.kind):
        raise BadRowError(f"{what}, not a film")
    stars = scales.stars(line.rating, out_of, zero_is_lowest=export.zero_is_lowest)
    # To the nearest half star. `round` would send 3.25 down but 3.75 up.
    return None if stars is None else math.floor(stars * 2 + 0.5) / 2


def _statement(line: Line, default_shelf: Shelf, stars: float | None, read_date: DateReader) -> Statement:
    shelf = line.shelf or default_shelf
    at = read_date(line.date)
    # It is already tomorrow somewhere.
    if at is not None and at > datetime.now(UTC) + timedelta(days=1):
        at = None
    if shelf == "rated" and stars is None:
        shelf = "seen"
    return Statement(line.place, _film(line), shelf, stars, at, line.source)


def _film(line: Line) -> NamedFilm:
    title, year = line.title or line.original_title, values.year(line.year)
    if len(title) > LONGEST_TITLE:
        raise BadRowError(f"the title is longer than {LONGEST_TITLE} characters")
    if found := _TITLE_WITH_YEAR.fullmatch(title):
        year_in_title = values.year(found["year"])
        if year_in_title and year in (None, year_in_title):
            title, year = found["title"], year_in_title
    ids = [values.outside_id(cell) for cell in (line.movielens_id, line.imdb_id, line.tmdb_id, line.wikidata_id)]
    if not title and not any(ids):
        raise BadRowError("neither a title nor an id")
    return NamedFilm(title, year, "" if line.original_title == title else line.original_title, *ids)


@lru_cache(maxsize=256)
def other_than_film(kind: str) -> str | None:
    """What an entry of this kind is, such as "a series", or None if it may be a film."""
    word = keyword(kind)
    return _KIND_WORDS.get(word) or next((what for part, what in _KIND_STEMS.items() if part in word), None)
