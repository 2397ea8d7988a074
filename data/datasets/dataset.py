"""What every kind of dataset is loaded into, and the readers of film lists and rating rows that they share."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from data.tables import scales, values
from data.tables.dates import DateReader, is_day_first
from data.tables.table import OVERFLOW, Row, Table
from data.tables.text import clean
from data.tables.validation import AmbiguousFileError, BadRowError
from engine.errors import UsherError

# Sixteen bytes a rating, so that 32 million of them take half a gigabyte.
RATING_TYPES = {"user_id": "int32", "movie_id": "int32", "rating": "float32", "timestamp": "uint32"}

# A series has a span of years, which may be open: "(2006–2007)", "(2007-)".
TITLE_AND_YEAR = r"^(?P<title>.*?)\s*(?:\((?P<year>\d{4})(?:[-–]\d{0,4})?\)+)?$"
NO_GENRE = {"", "(no genres listed)"}

log = logging.getLogger(__name__)
T = TypeVar("T")


class DatasetError(UsherError):
    """The path holds no dataset, or one that cannot be read."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Films and ratings, with the columns that `Recommender.fit` takes."""

    name: str
    films: pd.DataFrame
    ratings: pd.DataFrame


def no_ratings() -> pd.DataFrame:
    return pd.DataFrame(columns=list(RATING_TYPES)).astype(RATING_TYPES)


def films_of(listing: pd.DataFrame) -> pd.DataFrame:
    """Films from the columns movie_id, title and genres."""
    listing = listing.drop_duplicates("movie_id", ignore_index=True)
    parts = listing["title"].astype(str).str.strip().str.extract(TITLE_AND_YEAR)
    untitled = parts["title"].fillna("") == ""
    return pd.DataFrame(
        {
            "movie_id": listing["movie_id"].astype("int64"),
            "title": parts["title"].mask(untitled, "Untitled film " + listing["movie_id"].astype(str)),
            "year": parts["year"].astype("Int64"),
            "genres": [[genre for genre in cell.split("|") if genre not in NO_GENRE] for cell in listing["genres"]],
            # Its ratings still say who agrees with whom, but nobody could act on such a pick.
            "pickable": ~untitled,
        }
    )


def tags_of(films: pd.DataFrame, tags: pd.DataFrame) -> list[list[str]]:
    """Each film's tags, once for each time they were given, from the columns movie_id and tag."""
    # Through a categorical, two million tags share a hundred thousand strings.
    spellings = tags["tag"].astype("category").cat
    shared = np.array([clean(tag) for tag in spellings.categories], dtype=object)[spellings.codes]
    rows = tags.groupby("movie_id").indices
    return [list(filter(None, shared[rows[movie_id]])) if movie_id in rows else [] for movie_id in films["movie_id"]]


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
            problems.append(f"{row.place}: {error}")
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
    name: str, table: Table, rating: int, date: int | None, user_and_film: Callable[[Row], tuple[object, int]]
) -> pd.DataFrame:
    """The ratings of a table on any scale, for `latest_ratings`. `user_and_film` gives a row's user id and movie id."""
    # Rows about nobody or nothing, such as a total, have no say in the scale.
    named = read_rows(name, table, lambda row: (row, user_and_film(row)))
    table, ids = replace(table, rows=[row for row, _ in named]), {id(row): pair for row, pair in named}
    out_of = _scale(name, table, rating)

    def read(row: Row) -> tuple[object, ...]:
        return (*ids[id(row)], scales.stars(row[rating], out_of), row[date])

    ratings = pd.DataFrame(read_rows(name, table, read), columns=["user_id", "movie_id", "rating", "date"])
    ratings["date"] = read_dates(name, ratings["date"].tolist())
    return ratings.dropna(subset="rating")


def latest_ratings(ratings: pd.DataFrame) -> pd.DataFrame:
    """Each person's newest rating of each film. One with no date is the oldest, and of equals the later row stands."""
    by_date = ratings.reset_index(drop=True).sort_values("date", kind="stable", na_position="first")
    ratings = by_date.drop_duplicates(["user_id", "movie_id"], keep="last").sort_index(ignore_index=True)
    dates = ratings.pop("date")
    if dates.notna().any():
        # So a rating without a date never makes a film look as if it were trending.
        ratings["timestamp"] = dates.fillna(dates.min()).dt.as_unit("s").astype("int64").clip(0, 2**32 - 1)
    return ratings.astype({"movie_id": "int32", "rating": "float64"})


def _scale(name: str, table: Table, rating: int) -> int:
    stated = scales.scale_named_by(table.name(rating)) if table.header[rating] else None
    try:
        out_of = stated or scales.infer_scale(scales.bare_numbers(row[rating] for row in table.rows))
    except AmbiguousFileError as error:
        example = f"Rating out of {list(error.choices)[-1]}"
        raise DatasetError(f"{name}: {error} Say so in the column's name, as in “{example}”.") from error
    if out_of != 5:
        log.warning("Read the ratings of %s as out of %d.", name, out_of)
    return out_of
