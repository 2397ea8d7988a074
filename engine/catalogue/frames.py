"""Checks the frames that callers hand over, and puts them in the one shape that the engine reads."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints, Mask
from engine.errors import UsherError
from engine.picks import MAX_STARS, MIN_STARS

OUTSIDE_IDS = ("movielens_id", "imdb_id", "tmdb_id", "wikidata_id")
_GUIDE_NUMBERS = ("seen_share", "expected_stars", "age")
GUIDE_LISTS = ("descriptors", "themes", "collections", "countries", "languages")
_NUMBER_COLUMNS = (
    "year",
    "votes",
    "expected_votes",
    "mean_stars",
    "popularity",
    "revenue",
    "minutes",
    *OUTSIDE_IDS,
    *_GUIDE_NUMBERS,
)
_TEXT_COLUMNS = ("title", "original_title", "plot", "pitch")
_LIST_COLUMNS = ("genres", "other_titles", "tags", "directors", "cast", *GUIDE_LISTS)
_RATINGS_AT_ONCE = 1 << 21


def clean_films(films: pd.DataFrame) -> pd.DataFrame:
    """`films` with every optional column present. What is unknown is NaN, NaT, "" or an empty tuple."""
    _require(films, "films", ("movie_id", "title"))
    given = films.reset_index(drop=True)
    absent = pd.Series(None, index=given.index, dtype=object)
    clean: dict[str, Any] = {"movie_id": unique_ids(given["movie_id"])}
    for name in _NUMBER_COLUMNS:
        numbers = pd.to_numeric(given.get(name, absent), errors="coerce").to_numpy(np.float64, na_value=np.nan)
        # Datasets write an unknown runtime, revenue or year as zero.
        clean[name] = np.where(np.isfinite(numbers) & (numbers > 0), numbers, np.nan)
    for name in _TEXT_COLUMNS:
        clean[name] = given.get(name, absent).astype(object).fillna("").astype(str).str.strip()
    for name in _LIST_COLUMNS:
        clean[name] = pd.Series([_names(cell) for cell in given.get(name, absent)], dtype=object)
    clean["kindred"] = pd.Series(
        [tuple(ids) if np.iterable(ids) else () for ids in given.get("kindred", absent)], dtype=object
    )
    released = pd.to_datetime(given.get("released", absent), errors="coerce", utc=True, format="ISO8601")
    clean["released"] = released.dt.tz_localize(None)
    clean["year"] = np.where(np.isnan(clean["year"]), released.dt.year, clean["year"])
    clean["pickable"] = given.get("pickable", absent).astype(object).fillna(True).astype(bool) & (clean["title"] != "")
    return pd.DataFrame(clean)


def cells(films: pd.DataFrame, name: str) -> list[Any]:
    """A column's values, with None for each gap."""
    if name not in films:
        return [None] * len(films)
    return films[name].astype(object).where(films[name].notna(), None).tolist()


def unique_ids(column: "pd.Series[Any]") -> Ints:
    ids = _checked_ids(column).astype(np.int64)
    repeated = ids[pd.Index(ids).duplicated()]
    if len(repeated):
        raise UsherError(f"Every film needs a movie_id of its own, but {repeated[0]} is there more than once.")
    return ids


@dataclass(frozen=True, eq=False)
class RatingTable:
    """All of a dataset's ratings. Parts are fitted on it; it is not saved."""

    stars: csr_array
    """users × films in catalogue order, float32, with sorted int32 indices."""
    timestamps: Floats | Ints | None
    """Unix seconds, in step with `stars.data`; zero where unknown."""
    user_ids: Any
    """The dataset's id of each row."""
    is_current: Mask
    """Which users are rating today, as a bot's members are and a dataset's users are not."""

    @classmethod
    def of(cls, ratings: pd.DataFrame | None, movie_ids: Ints, current_users: Collection[int] = ()) -> Self:
        """Leaves out blank ratings and those of unknown films. Of a user's ratings of one film, the latest counts."""
        if ratings is None or ratings.empty:
            return cls(csr_array((0, len(movie_ids)), dtype=np.float32), None, np.empty(0, int), np.empty(0, bool))
        _require(ratings, "ratings", ("user_id", "movie_id", "rating"))
        stars = _checked_stars(ratings["rating"])
        films = _positions(pd.Index(movie_ids), _checked_ids(ratings["movie_id"]))
        if films.max() < 0:
            raise UsherError("None of the ratings has the movie_id of one of the films.")
        user_ids = pd.Index(np.asarray(ratings["user_id"].unique())).dropna()
        # Ids of mixed types can only be ordered as text.
        user_ids = user_ids[np.argsort(user_ids.astype(str) if user_ids.dtype == object else user_ids)]
        users = _positions(user_ids, ratings["user_id"].array)
        times = _seconds(ratings["timestamp"]) if "timestamp" in ratings else None

        kept = _latest(users, films, times, (users >= 0) & (films >= 0) & ~np.isnan(stars))
        bounds = np.searchsorted(users[kept], np.arange(len(user_ids) + 1, dtype=np.int32)).astype(np.int32)
        matrix = csr_array((stars[kept], films[kept], bounds), shape=(len(user_ids), len(movie_ids)))
        times = None if times is None or not times.any() else times[kept]
        return cls(matrix, times, user_ids.to_numpy(), user_ids.isin(list(current_users)))

    def user_recency(self) -> Floats:
        """From 0 to 1, each user's rank by the time of their latest rating. All tie where there are no times."""
        latest, has_ratings = np.zeros(len(self.user_ids)), np.diff(self.stars.indptr) > 0
        if self.timestamps is not None:
            latest[has_ratings] = np.maximum.reduceat(self.timestamps, self.stars.indptr[:-1][has_ratings])
        return pd.Series(np.where(self.is_current, np.inf, latest)).rank(pct=True).to_numpy()

    def per_film(self, values: Any = None, power: int = 1) -> Floats:
        """For each film, the sum of `values ** power` (in step with `stars.data`), or else the number of ratings."""
        totals = np.zeros(self.stars.shape[1])
        # In chunks, because bincount widens its input to 16 bytes a rating.
        for start in range(0, self.stars.nnz, _RATINGS_AT_ONCE):
            chunk = slice(start, start + _RATINGS_AT_ONCE)
            weights = None if values is None else values[chunk].astype(np.float64) ** power
            totals += np.bincount(self.stars.indices[chunk], weights, len(totals))
        return totals


def _require(frame: pd.DataFrame, name: str, columns: tuple[str, ...]) -> None:
    missing = [column for column in columns if column not in frame]
    if missing:
        raise UsherError(f"The {name} table has no {' or '.join(missing)} column.")


def _names(cell: Any) -> tuple[str, ...]:
    if isinstance(cell, str):
        cell = cell.split("|")
    elif not np.iterable(cell):
        return ()
    return tuple(name.strip() for name in cell if isinstance(name, str) and name.strip())


def _checked_ids(column: "pd.Series[Any]") -> Ints:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind == "i":
        return column.to_numpy()
    numbers = pd.to_numeric(column, errors="coerce")
    wrong = numbers.isna() | (numbers % 1 != 0) | (numbers.abs() >= 2**63)
    if wrong.any():
        raise UsherError(f"A movie_id must be a whole number, not “{column[wrong].iloc[0]}”.")
    return numbers.to_numpy(np.int64)


def _checked_stars(column: "pd.Series[Any]") -> Floats:
    is_ready = column.dtype == np.float32  # Converting would copy it all the same.
    stars = (
        column.to_numpy() if is_ready else pd.to_numeric(column, errors="coerce").to_numpy(np.float32, na_value=np.nan)
    )
    wrong = ~((stars >= MIN_STARS) & (stars <= MAX_STARS)) & column.notna().to_numpy()
    if wrong.any():
        raise UsherError(f"Ratings must be from 0.5 to 5 stars, but one is “{column[wrong].iloc[0]}”.")
    return stars


def _seconds(column: "pd.Series[Any]") -> Any:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu":
        return column.to_numpy()
    if column.dtype.kind == "M":
        column = (pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
    return pd.to_numeric(column, errors="coerce").fillna(0).to_numpy()


def _positions(index: "pd.Index[Any]", ids: Any) -> Ints:
    """Each id's place in `index`, or -1. In chunks, because the lookup answers in 64 bits."""
    positions = np.empty(len(ids), np.int32)
    for start in range(0, len(ids), _RATINGS_AT_ONCE):
        positions[start : start + _RATINGS_AT_ONCE] = index.get_indexer(ids[start : start + _RATINGS_AT_ONCE])
    return positions


def _latest(users: Ints, films: Ints, times: Any, usable: Any) -> Any:
    """Selects the usable rows in order of user and film, and of repeated pairs the latest."""
    in_order = (users[1:] > users[:-1]) | ((users[1:] == users[:-1]) & (films[1:] > films[:-1]))
    if usable.all() and in_order.all():
        return slice(None)  # As MovieLens comes: nothing is sorted or copied.
    # One number for each (user, film), built in place: at 32 million rows every copy is 256 MB.
    pairs = users.astype(np.int64)
    pairs <<= 32
    pairs |= films
    pairs[~usable] = -1
    order = np.argsort(pairs, kind="stable").astype(np.int32)
    pairs.sort()
    repeats = pairs[1:] == pairs[:-1]
    if times is not None:
        # Repeats of a pair go in order of time, so that the last of each run is the latest.
        tied = np.flatnonzero(np.r_[repeats, False] | np.r_[False, repeats])
        order[tied] = order[tied][np.lexsort((times[order[tied]], pairs[tied]))]
    return order[np.r_[~repeats, True] & (pairs >= 0)]
