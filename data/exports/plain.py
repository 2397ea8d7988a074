"""Any table of titles, with or without years, ratings, dates and ids.

That includes Letterboxd's import format, which Usher's own ratings.csv is written in.
"""

import re

from data.exports.export import Export, cells_of, lines_of, shelf_named_by
from data.tables import columns, scales, values
from data.tables.errors import UnreadableFileError
from data.tables.table import Table

# What keeps a title from being run as a formula in a spreadsheet.
_FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@])")


def from_table(table: Table, filename: str) -> Export | None:
    if _is_title_year_rating(table):
        table = Table(["title", "year", "rating"], table.rows)
    column = table.column
    title, imdb_id, tmdb_id = column(*columns.TITLE), column(*columns.IMDB_ID), column(*columns.TMDB_ID)
    if title is None and imdb_id is None and tmdb_id is None:
        return None
    rating = column(*columns.RATING)
    _refuse_a_crowd(table)
    lines = lines_of(
        table,
        shelf_named_by(filename) if rating is None else "rated",
        title=title,
        year=column(*columns.YEAR),
        rating=rating,
        date=column(*columns.DATE),
        kind=column(*columns.KIND),
        imdb_id=imdb_id,
        tmdb_id=tmdb_id,
    )
    is_watchlist = shelf_named_by(filename) == "saved"
    for line in lines:
        line.title = _FORMULA_GUARD.sub("", line.title)
        if not line.rating and is_watchlist:
            line.shelf = "saved"
    out_of = None if rating is None else columns.RATING_SCALES.get(table.header[rating])
    if table.has("rating", "imdbid", "tmdbid", "watcheddate"):
        return Export("Usher or Letterboxd", lines, out_of=5)
    return Export("table", lines, out_of, other_dates=cells_of(table, "releasedate", "released"))


def _is_title_year_rating(table: Table) -> bool:
    """Three columns with years in the middle and numbers last, under no header or under names that are not known."""
    if len(table.header) != 3 or table.column(*columns.TITLE, *columns.IMDB_ID, *columns.TMDB_ID) is not None:
        return False
    fitting = sum(
        bool(values.is_number(row[1]) and values.year(row[1]) and scales.bare_numbers([row[2]])) for row in table.rows
    )
    return fitting > len(table.rows) / 2


def _refuse_a_crowd(table: Table) -> None:
    people = [name for name in cells_of(table, *(name for name in columns.PERSON if name != "name")) if name]
    if len(people) > 1:
        raise UnreadableFileError(
            f"The table holds the ratings of {len(people):,} people, such as {values.quoted(people[0])} and "
            f"{values.quoted(people[1])}. Keep only your own rows, and send it again."
        )
