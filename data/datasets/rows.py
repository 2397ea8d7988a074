"""Going through a dataset's table row by row, so that one bad row costs only itself."""

import logging
from collections.abc import Callable
from typing import TypeVar

import pandas as pd

from data.datasets.dataset import DatasetError
from data.tables import columns, scales, values
from data.tables.dates import DateReader, is_day_first
from data.tables.errors import AmbiguousFileError, BadRowError
from data.tables.table import OVERFLOW, Row, Table

log = logging.getLogger(__name__)
T = TypeVar("T")


def read_rows(name: str, table: Table, read: Callable[[Row], T]) -> list[T]:
    """What `read` makes of each row. Rows that it refuses with `BadRowError` are left out, with a warning."""
    kept: list[T] = []
    problems: list[str] = []
    for row in table.rows:
        try:
            if row.overflows:
                raise BadRowError(OVERFLOW)
            kept.append(read(row))
        except BadRowError as error:
            problems.append(f"line {row.line}: {error}")
    if len(problems) > len(kept):
        raise DatasetError(f"Most rows of {name} cannot be read, starting with {problems[0]}.")
    if problems:
        log.warning("Left out %d of the rows of %s, starting with %s.", len(problems), name, problems[0])
    return kept


def required_id(text: str) -> int:
    value = values.whole(text)
    if value is None or not 0 <= value <= values.LARGEST_ID:
        raise BadRowError(f"{values.quoted(text)} is not an id")
    return value


def read_dates(name: str, cells: list[str]) -> "pd.Series[pd.Timestamp]":
    """A column of dates in UTC, missing where a cell holds none."""
    try:
        read = DateReader(is_day_first(cells))
    except AmbiguousFileError as error:
        raise DatasetError(f"{name}: {error} Write the dates as year-month-day.") from error
    return pd.to_datetime(pd.Series([read(cell) for cell in cells]), utc=True).dt.tz_localize(None)


def read_ratings(
    name: str, table: Table, rating: int, user_and_film: Callable[[Row], tuple[object, int]]
) -> pd.DataFrame:
    """The ratings of a table on any scale. `user_and_film` gives a row's user id and movie id."""
    # Rows about nobody or nothing, such as a total, have no say in the scale.
    ids_by_line = dict(read_rows(name, table, lambda row: (row.line, user_and_film(row))))
    table = Table(table.header, [row for row in table.rows if row.line in ids_by_line])
    out_of = _scale(name, table, rating)
    date = table.column(*columns.DATE)

    def read(row: Row) -> tuple[object, ...]:
        stars = scales.stars(row[rating], out_of)
        return (*ids_by_line[row.line], stars, row[date])

    ratings = pd.DataFrame(read_rows(name, table, read), columns=["user_id", "movie_id", "rating", "date"])
    ratings = ratings.dropna(subset="rating").drop_duplicates(["user_id", "movie_id"], keep="last", ignore_index=True)
    dates = read_dates(name, ratings.pop("date").tolist())
    if dates.notna().any():
        # A rating without a date counts as the oldest, so it never makes a film look as if it were trending.
        ratings["timestamp"] = dates.fillna(dates.min()).dt.as_unit("s").astype("int64").clip(0, 2**32 - 1)
    return ratings.astype({"movie_id": "int32", "rating": "float64"})


def _scale(name: str, table: Table, rating: int) -> int:
    stated = columns.RATING_SCALES.get(table.header[rating])
    try:
        out_of = stated or scales.infer_scale(scales.bare_numbers(row[rating] for row in table.rows))
    except AmbiguousFileError as error:
        example = f"Rating out of {list(error.choices)[-1]}"
        raise DatasetError(f"{name}: {error} Say so in the column's name, as in “{example}”.") from error
    if out_of != 5:
        log.warning("Read the ratings of %s as out of %d.", name, out_of)
    return out_of
