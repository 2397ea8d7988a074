"""Trakt's JSON: ratings, watched films or the watchlist, alone or in the account's zip."""

import re

from data.imports.formats.export import LIMITS, ZIP_LIMITS, Export, Line, Shelf, parse_json, text_at, value_at
from data.tables.archive import Archive
from data.tables.text import decode

SERVICE = "Trakt"
# The rest of the zip is the account's details, comments, custom lists and every single play.
_FILES = re.compile(
    r"(ratings[-/]\w+|watched[-/](?:watched-)?(?:movies|shows)|(?:lists[-/])?watchlist[\w-]*)[\w-]*\.json"
)
# An episode's entry also names its show, so the narrowest comes first.
_KINDS = ("episode", "season", "show", "movie")
_SHELVES: dict[str, Shelf] = {
    "rated_at": "rated",
    "last_watched_at": "seen",
    "watched_at": "seen",
    "listed_at": "saved",
}


def from_json(document: object) -> Export | None:
    if not isinstance(document, list):
        return None
    LIMITS.check_rows(len(document))
    if not any(isinstance(value_at(entry, kind), dict) for entry in document for kind in _KINDS):
        return None
    return Export(SERVICE, [_line(f"entry {number}", entry) for number, entry in enumerate(document, 1)], out_of=10)


def from_archive(archive: Archive) -> Export | None:
    names = [name for name in archive.names if _FILES.fullmatch(name)]
    if not names:
        return None
    lines: list[Line] = []
    entry_count = 0
    for name in names:
        document = parse_json(decode(archive.read(name)))
        entry_count += len(document) if isinstance(document, list) else 0
        ZIP_LIMITS.check_rows(entry_count)
        if export := from_json(document):
            for line in export.lines:
                line.place = f"{name} {line.place}"
            lines += export.lines
    return Export(SERVICE, lines, out_of=10)


def _line(place: str, entry: object) -> Line:
    kind = next((kind for kind in _KINDS if value_at(entry, kind)), "movie")
    film = value_at(entry, "movie") or value_at(entry, "show")
    dated_by = next((key for key in _SHELVES if value_at(entry, key)), "")
    rating = text_at(entry, "rating")
    return Line(
        place,
        _SHELVES.get(dated_by, "rated" if rating else None),
        title=text_at(film, "title"),
        year=text_at(film, "year"),
        rating=rating,
        date=text_at(entry, dated_by),
        watched=text_at(entry, dated_by) if _SHELVES.get(dated_by) == "seen" else "",
        kind=kind,
        imdb_id=text_at(film, "ids", "imdb"),
        tmdb_id=text_at(film, "ids", "tmdb"),
    )
