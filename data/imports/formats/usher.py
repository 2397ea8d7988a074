"""Usher's own JSON export."""

import re
from typing import Any

from pydantic import TypeAdapter, ValidationError

from data.imports.formats.export import (
    LIMITS,
    ZIP_LIMITS,
    Export,
    Line,
    Preferences,
    Shelf,
    text_at,
    value_at,
)
from data.store.entries import UNDATED
from data.tables.validation import UnreadableFileError
from data.tables.values import whole

FORMAT = "usher-export"
VERSION = 1
RATINGS_HEADER = ("Title", "Year", "Rating", "imdbID", "tmdbID", "WatchedDate")
"""Of ratings.csv. Letterboxd takes a date only under that name, but it is the rating's, and no viewing's."""
DIARY_HEADER = (*RATINGS_HEADER, "Rewatch")

_FILM_FIELDS = ("title", "year", "movielens_id", "imdb_id", "tmdb_id", "wikidata_id")
_MICROSECONDS = re.compile(r"\.\d{3}(?!000)\d{3}")
_SHELVES: tuple[Shelf, ...] = ("rated", "seen", "saved", "dismissed")


def from_json(document: object) -> Export | None:
    if value_at(document, "format") != FORMAT:
        return None
    if whole(text_at(document, "version")) != VERSION:
        raise UnreadableFileError("This export is from a newer Usher. Ask the bot's operator to update.")
    films = value_at(document, "films")
    try:
        preferences = TypeAdapter(Preferences).validate_python(value_at(document, "preferences"))
    except ValidationError:
        preferences = None
    if preferences is None or not isinstance(films, list):
        raise UnreadableFileError("This Usher export has been altered, and its films or preferences are unreadable.")
    LIMITS.check_rows(len(films))
    lines = [line for number, film in enumerate(films, 1) for line in _lines(f"film {number}", film)]
    if value_at(document, "lists") is None:
        # It is from 0.2.0, which gave a rating without a date the time of its import, to the microsecond.
        for line in lines:
            if line.source == "import" and _MICROSECONDS.search(line.date):
                line.source = UNDATED
    ZIP_LIMITS.check_rows(len(lines))
    names = {text_at({"name": name}, "name") for name in _items(document, "lists")} | {each.list_name for each in lines}
    return Export("Usher", lines, out_of=5, preferences=preferences, lists=sorted(filter(None, names)))


def _items(document: object, key: str) -> list[object]:
    items = value_at(document, key)
    return items if isinstance(items, list) else []


def _lines(place: str, film: object) -> list[Line]:
    names: dict[str, Any] = {name: text_at(film, name) for name in _FILM_FIELDS}
    stars, source = text_at(film, "stars"), text_at(film, "source")
    lines = [
        Line(place, shelf, **names, date=date, rating=stars if shelf == "rated" else "", source=source)
        for shelf in _SHELVES
        if (date := text_at(film, f"{shelf}_at")) or (shelf == "rated" and stars)
    ]
    for viewing in _items(film, "viewings"):
        day, given, rewatch = (text_at(viewing, key) for key in ("day", "stars", "rewatch"))
        lines.append(Line(place, "logged", **names, date=day, watched=day, rating=given, rewatch=rewatch))
    for item in _items(film, "lists"):
        lines.append(
            Line(place, "listed", **names, list_name=text_at(item, "name"), position=text_at(item, "position"))
        )
    return lines or [Line(place, "rated", **names, flaw="neither a rating nor a mark")]
