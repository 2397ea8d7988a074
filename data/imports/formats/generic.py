"""Any table of titles, with or without years, ratings, dates and ids.

That includes Letterboxd's import format, which Usher's own ratings.csv is written in.
"""

import re

from data.imports.formats.export import Export, Line, cells_of, lines_of, shelf_named_by
from data.tables import columns, scales, values
from data.tables.table import Table
from data.tables.text import keyword
from data.tables.validation import UnreadableFileError

# What keeps a title from being run as a formula in a spreadsheet.
_FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@])")
_SUMMARY_WORDS = {"total", "totals", "grandtotal", "sum", "average", "avg", "mean", "averagerating"}


def from_table(table: Table, filename: str) -> Export | None:
    if _is_title_year_rating(table):
        table = Table(["title", "year", "rating"], table.rows)
    column = table.column
    title, imdb_id, tmdb_id = column(*columns.TITLE), column(*columns.IMDB_ID), column(*columns.TMDB_ID)
    if title is None and imdb_id is None and tmdb_id is None:
        return None
    _refuse_several_people(table)
    rating, named_shelf = column(*columns.RATING), shelf_named_by(filename)
    lines = lines_of(
        table,
        named_shelf if rating is None else "rated",
        title=title,
        year=column(*columns.YEAR),
        rating=rating,
        date=column(*columns.DATE),
        kind=column(*columns.KIND),
        imdb_id=imdb_id,
        tmdb_id=tmdb_id,
    )
    for line in lines:
        line.title = _FORMULA_GUARD.sub("", line.title)
        if not line.rating and named_shelf == "saved":
            line.shelf = "saved"
    if lines and _is_summary(lines[-1]):
        lines[-1].flaw = "a total or an average, not a film"
    if table.has("rating", "imdbid", "tmdbid", "watcheddate"):
        return Export("Usher or Letterboxd", lines, out_of=5)
    out_of = None if rating is None else columns.RATING_SCALES.get(table.header[rating])
    return Export("table", lines, out_of, other_dates=cells_of(table, "releasedate", "released"))


def _is_title_year_rating(table: Table) -> bool:
    """Three columns with years in the middle and numbers last, under no header or under names that are not known."""
    if len(table.header) != 3 or table.column(*columns.TITLE, *columns.IMDB_ID, *columns.TMDB_ID) is not None:
        return False
    fitting = sum(
        bool(values.is_number(row[1]) and values.year(row[1]) and scales.bare_numbers([row[2]])) for row in table.rows
    )
    return fitting > len(table.rows) / 2


def _is_summary(line: Line) -> bool:
    """Taken for a film, a spreadsheet's closing row would be saved, and would have a say in the scale."""
    return keyword(line.title) in _SUMMARY_WORDS and not (values.year(line.year) or line.imdb_id or line.tmdb_id)


def _refuse_several_people(table: Table) -> None:
    # In one member's own table, "Name" is the film's.
    person_columns = [name for name in columns.PERSON if name != "name"]
    people = [person for person in cells_of(table, *person_columns) if person]
    if len(people) > 1:
        raise UnreadableFileError(
            f"The table holds the ratings of {len(people):,} people, such as {values.quoted(people[0])} and "
            f"{values.quoted(people[1])}. Keep only your own rows, and send it again."
        )
