"""The usual names of a film table's columns, as keywords with the likeliest first, and finding the header by them."""

from collections.abc import Collection

from data.tables.dates import looks_like_date
from data.tables.records import Record
from data.tables.scales import is_rating
from data.tables.text import keyword
from data.tables.values import is_imdb_id, is_number, year

PERSON = (
    *("person", "userid", "user", "username", "critic", "member", "reviewer", "rater", "viewer", "who"),
    *("profilename", "profile", "ratedby", "watchedby", "name"),
)
TITLE = (
    *("title", "filmtitle", "movietitle", "filmname", "moviename", "titlename", "name", "film", "movie"),
    *("originaltitle", "titel", "titre", "titulo", "titolo", "tytul", "filme", "pelicula", "filmtitel"),
    *map(keyword, ("название", "фильм", "标题", "片名", "电影", "タイトル", "제목")),
)
YEAR = (
    *("year", "releaseyear", "filmyear", "movieyear", "yearreleased", "yearofrelease", "released", "releasedate"),
    *("jahr", "annee", "ano", "anno", "jaar", "rok", "god", "yil", *map(keyword, ("年份", "연도"))),
)
RATING = (
    *("yourrating", "myrating", "userrating", "myscore", "yourscore", "rating", "rating10", "stars", "score"),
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
STATUS = ("status", "watched", "seen", "watchlist", "towatch")

# "Position" tells a Letterboxd list's header from the one above it, which describes the list.
KNOWN = frozenset(("position", *PERSON, *TITLE, *YEAR, *RATING, *DATE, *IMDB_ID, *TMDB_ID, *KIND, *STATUS))
FILM_NAMES = frozenset((*TITLE, *IMDB_ID, *TMDB_ID))

# How far down a header is looked for, and how much of each line is looked at.
HEAD_ROWS = 30
HEAD_CHARACTERS = 4000
_HEAD_COLUMNS = 200
_HEADING_ROWS = 3


def table_likeness(head: list[Record], known: Collection[str]) -> tuple[int, int]:
    """How much the top of a text, split by one separator, looks like a table with the `known` columns."""
    most_names = max((count_names(cells, known) for _, cells in head), default=0)
    return most_names, sum(count_filled(cells) for _, cells in head)


def header_index(head: list[Record], known: Collection[str]) -> int | None:
    """Which of the first records is the header, if any: by its `known` names, or by the values under it."""
    names = [count_names(cells, known) for _, cells in head]
    for index, (_, cells) in enumerate(head):
        # One known word proves little further down, or beside a year: it may be a film's title.
        is_title = count_filled(cells) == 1 and keyword("".join(cells)) not in FILM_NAMES
        if names[index] == 1 and (is_title or (index >= _HEADING_ROWS and not _heads_values(head, index))):
            names[index] = 0
    if any(names):
        best = names.index(max(names))
        # An earlier header with rows of its own is the first of several tables, and not a description of this one.
        earlier = (
            index
            for index in range(best - 2)
            if starts_table(head[index][1], known) and not any(names[index + 1 : best])
        )
        return next(earlier, best)
    fullest = max(range(len(head)), key=lambda index: count_filled(head[index][1]))
    return fullest if _heads_values(head, fullest) else None


def starts_table(cells: list[str], known: Collection[str]) -> bool:
    """Whether a row is plainly the header of a table of films. This is asked of every row, so most fail fast."""
    if not any(cell.strip().lower() in FILM_NAMES for cell in cells):
        return False
    return count_names(cells, known) > 1 and not any(map(_is_value, cells))


def count_names(cells: list[str], known: Collection[str]) -> int:
    """A row of data may hold a known word, as in "Film,1965,4", but not more of them than values."""
    filled = [cell for cell in cells if cell][:_HEAD_COLUMNS]
    names = len(set(map(keyword, filled)).intersection(known))
    return names if names and names > sum(map(_is_value, filled)) else 0


def count_filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _heads_values(head: list[Record], index: int) -> bool:
    """Whether this row is all words, with numbers, dates or ids under one of them."""
    cells, below = head[index][1], [row for _, row in head[index + 1 :]]
    if count_filled(cells) < 2 or any(_is_value(cell) or (cell.endswith(")") and year(cell)) for cell in cells):
        return False
    return any(
        sum(_is_value(row[column]) for row in below if column < len(row)) > len(below) / 2
        for column, name in enumerate(cells[:_HEAD_COLUMNS])
        if name.strip()
    )


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_rating(cell.strip()) or looks_like_date(cell) or is_imdb_id(cell)
