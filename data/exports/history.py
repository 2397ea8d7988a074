"""What an export means: films with stars and times, and the rows that had to be left out."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import cast

from data.exports.export import LONGEST_TITLE, Export, Line, Preferences, Shelf
from data.exports.kinds import other_than_film
from data.tables import scales, values
from data.tables.dates import DateReader, is_day_first
from data.tables.errors import AmbiguousFileError, BadRowError

Answers = Mapping[str, str]
"""The member's choice for each `AmbiguousFileError.topic` so far."""

SHELF_CHOICES = {"seen": "Films I have seen", "saved": "My watchlist"}
_TITLE_WITH_YEAR = re.compile(r"(.+?) ?\((\d{4})\)")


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


@dataclass
class History:
    service: str
    statements: list[Statement] = field(default_factory=list)
    skipped: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    other_scale: int | None = None
    """A scale that is less likely than the one used, but that the ratings would fit as well."""
    preferences: Preferences | None = None
    undated_replace: bool = False
    """Whether the member has said that ratings without a date go before those that they already have."""


def interpret(export: Export, answers: Answers | None = None) -> History:
    """Raises `AmbiguousFileError` for the first open question that `answers` does not settle."""
    answers = answers or {}
    history = History(export.service, notes=list(export.notes), preferences=export.preferences)
    history.undated_replace = answers.get("undated") == "replace"
    lines = [line for line in export.lines if not line.flaw and (line.title or line.imdb_id or line.tmdb_id)]
    shelf = _default_shelf(lines, answers)
    out_of = _scale(export, lines, answers, history)
    dates = (line.date for line in lines)
    day_first = answers["dates"] == "day-first" if "dates" in answers else is_day_first(dates, export.other_dates)
    read_date = DateReader(day_first)
    skipped: dict[str, LeftOut] = {}
    misdated: list[str] = []
    for line in export.lines:
        try:
            statement = _statement(line, shelf, _stars(line, out_of, export), read_date)
        except BadRowError as error:
            skipped[line.place] = LeftOut(line.place, line.title, line.year, str(error))
            continue
        history.statements.append(statement)
        if statement.at is None and not values.is_blank(line.date):
            misdated.append(line.place)
    history.skipped = list(skipped.values())
    if misdated:
        history.notes.append(
            f"Rows whose date is unreadable or in the future: {len(misdated):,}, starting at {misdated[0]}. "
            "They count as having no date."
        )
    return history


def _default_shelf(lines: list[Line], answers: Answers) -> Shelf:
    if "shelf" not in answers and any(line.shelf is None for line in lines):
        question = "The file has films with no Rating beside them. Have you seen them, or are they your watchlist?"
        raise AmbiguousFileError(question, "shelf", SHELF_CHOICES)
    return cast(Shelf, answers.get("shelf", "seen"))


def _scale(export: Export, lines: list[Line], answers: Answers, history: History) -> int:
    if "scale" in answers:
        return int(answers["scale"])
    if export.out_of is not None:
        return export.out_of
    ratings = scales.bare_numbers(line.rating for line in lines)
    out_of = scales.infer_scale(ratings)
    if out_of == 5 and ratings and all(rating.is_integer() for rating in ratings):
        history.other_scale = 10
    if out_of != 5 or history.other_scale:
        history.notes.append(
            f"The file does not state its scale. Going by the ratings, I read them as out of {out_of}."
        )
    return out_of


def _stars(line: Line, out_of: int, export: Export) -> float | None:
    if line.flaw:
        raise BadRowError(line.flaw)
    if what := other_than_film(line.kind):
        raise BadRowError(f"{what}, not a film")
    stars = scales.stars(line.rating, out_of, zero_is_lowest=export.zero_is_lowest)
    return None if stars is None else math.floor(stars * 2 + 0.5) / 2


def _statement(line: Line, default_shelf: Shelf, stars: float | None, read_date: DateReader) -> Statement:
    shelf = line.shelf or default_shelf
    at = read_date(line.date)
    # It is already tomorrow somewhere.
    if at is not None and at > datetime.now(UTC) + timedelta(days=1):
        at = None
    shelf = "seen" if shelf == "rated" and stars is None else shelf
    return Statement(line.place, _film(line), shelf, stars, at, line.source)


def _film(line: Line) -> NamedFilm:
    title, year = line.title or line.original_title, values.year(line.year)
    if len(title) > LONGEST_TITLE:
        raise BadRowError(f"the title is longer than {LONGEST_TITLE} characters")
    if (both := _TITLE_WITH_YEAR.fullmatch(title)) and (stated := values.year(both[2])) and year in (None, stated):
        title, year = both[1], stated
    ids = [values.outside_id(cell) for cell in (line.movielens_id, line.imdb_id, line.tmdb_id, line.wikidata_id)]
    if not title and not any(ids):
        raise BadRowError("neither a title nor an id")
    return NamedFilm(title, year, "" if line.original_title == title else line.original_title, *ids)
