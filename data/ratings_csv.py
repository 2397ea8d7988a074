"""A member's ratings as a CSV that Letterboxd imports."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from data.store.entries import Entry
from data.store.films import FilmRecord, imdb_code

_HEADER = ("Title", "Year", "Rating", "imdbID", "tmdbID", "WatchedDate")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def ratings_csv(entries: Mapping[int, Entry], films: Mapping[int, FilmRecord]) -> bytes:
    """The rated films, oldest rating first."""
    rated = sorted((entry.rated_at, film_id) for film_id, entry in entries.items() if entry.rated_at)
    rows = []
    for rated_at, film_id in rated:
        film, stars, day = films[film_id], entries[film_id].stars, rated_at.date().isoformat()
        rows.append((film.title, film.year, stars, imdb_code(film.imdb_id), film.tmdb_id, day))
    return spreadsheet_csv(_HEADER, rows)


def spreadsheet_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV in which no cell is a formula, whichever separator the spreadsheet expects."""
    out = io.StringIO()
    csv.writer(out).writerow(header)
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows([_as_text(cell) for cell in row] for row in rows)
    return out.getvalue().encode()


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
