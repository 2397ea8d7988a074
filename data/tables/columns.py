"""The usual names of a film table's columns, as keywords with the likeliest first, and finding the header by them."""

from collections.abc import Collection

from data.tables.records import Record
from data.tables.text import keyword
from data.tables.validation import UnreadableFileError
from data.tables.values import is_number

PERSON = ("person", "userid", "user", "username", "critic", "member", "reviewer", "rater", "viewer", "who", "name")
TITLE = (
    *("title", "filmtitle", "movietitle", "filmname", "moviename", "name", "film", "movie", "originaltitle"),
    *("titel", "titre", "titulo", "titolo", "tytul", "filme", "pelicula", "nazvanie"),
)
YEAR = (
    *("year", "releaseyear", "filmyear", "movieyear", "yearreleased", "yearofrelease", "released", "releasedate"),
    *("jahr", "annee", "ano", "anno", "jaar", "rok", "god"),
)
# A column's name may state its scale, as in "Rating (out of 10)", "Score 0-100" or "Stars 0.5-5".
RATING_SCALES = {
    f"{whose}{word}{between}{scale}": scale
    for whose in ("my", "your", "")
    for word in ("rating", "score", "stars")
    for between in ("", "outof", "0", "1", "05")
    for scale in (5, 10, 20, 100)
}
RATING = (
    *("yourrating", "myrating", "userrating", "myscore", "yourscore", "rating", *RATING_SCALES, "stars", "score"),
    *("ratings", "starrating", "mystars", "grade", "mark", "points", "sterne"),
    *("bewertung", "note", "nota", "voto", "puntuacion", "calificacion", "ocena", "otsenka"),
)
DATE = (
    *("daterated", "ratedat", "ratedon", "watcheddate", "datewatched", "watchedat", "watchedon", "date", "timestamp"),
    *("datum", "fecha", "data"),
)
IMDB_ID = ("imdbid", "const", "tconst", "imdburl", "imdblink")
TMDB_ID = ("tmdbid",)
KIND = ("titletype", "type", "mediatype", "kind")

# "Position" tells a Letterboxd list's header from the one above it, which describes the list.
KNOWN = frozenset(("position", *PERSON, *TITLE, *YEAR, *RATING, *DATE, *IMDB_ID, *TMDB_ID, *KIND))

# How far down a header is looked for, and how much of each line is looked at.
HEAD_ROWS = 30
HEAD_CHARACTERS = 4000


def table_likeness(head: list[Record], known: Collection[str]) -> tuple[int, int]:
    """How much the top of a sheet, or of a text split by one separator, looks like a table with the `known` columns."""
    most_names = max((_count_known(cells, known) for _, cells in head), default=0)
    return most_names, sum(_count_filled(cells) for _, cells in head)


def first_line(head: list[Record], known: Collection[str]) -> int:
    """Where the table starts: at the header with the most `known` names or, failing any, at the fullest row."""
    if not head:
        raise UnreadableFileError("The file is empty.")

    def merit(record: Record) -> tuple[int, int]:
        _, cells = record
        return _count_known(cells, known) if is_header(cells, known) else 0, _count_filled(cells)

    line, _ = max(head, key=merit)
    return line


def is_header(cells: list[str], known: Collection[str]) -> bool:
    """A row of data may hold a known word, as in "Film,1965,4", but not more of them than numbers."""
    numbers = sum(is_number(cell) for cell in cells)
    return numbers == 0 or _count_known(cells, known) > numbers


def _count_known(cells: list[str], known: Collection[str]) -> int:
    return len({keyword(cell) for cell in cells if cell}.intersection(known))


def _count_filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
