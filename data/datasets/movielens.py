"""MovieLens's CSV releases: movies.csv, and any of ratings.csv, links.csv and tags.csv.

Ratings and tags run to millions of rows, so they go through pandas's parser while they are exactly as published.
Once a spreadsheet has saved them they are read row by row, like any other table.
"""

import numpy as np
import pandas as pd

from data.datasets.dataset import (
    RATING_TYPES,
    Dataset,
    films_of,
    latest_ratings,
    no_ratings,
    read_ratings,
    read_rows,
    required_id,
    tags_of,
)
from data.datasets.source import Source
from data.tables.columns import DATE
from data.tables.values import outside_id
from engine.picks import MAX_STARS, MIN_STARS

_RATING_COLUMNS = {"userId": "int64", "movieId": "int64", "rating": "float32", "timestamp": "int64"}
_TAG_COLUMNS = {"userId": "int32", "movieId": "int32", "tag": "category", "timestamp": "float32"}
_GOLDEN_RATIO = (1 + 5**0.5) / 2
_CHUNK_ROWS = 1_000_000


def recognises(source: Source) -> bool:
    if "movies.csv" not in source:
        return False
    # On its own, a movies.csv may as well be somebody's rating table.
    has_companions = any(name in source for name in ("ratings.csv", "links.csv", "tags.csv"))
    return has_companions or source.table("movies.csv").has("movieid")


def load(source: Source) -> Dataset:
    films = _films(source)
    films["movielens_id"] = films["movie_id"]
    if "links.csv" in source:
        films = films.merge(_links(source), on="movie_id", how="left")
    if "tags.csv" in source:
        films["tags"] = tags_of(films, _tags(source))
    return Dataset(source.name, films, _ratings(source) if "ratings.csv" in source else no_ratings())


def _films(source: Source) -> pd.DataFrame:
    table = source.table("movies.csv", "movieid", "title")
    film, title, genres = map(table.column, ("movieid", "title", "genres"))
    rows = read_rows("movies.csv", table, lambda row: (required_id(row[film]), row[title], row[genres]))
    return films_of(pd.DataFrame(rows, columns=["movie_id", "title", "genres"]))


def _links(source: Source) -> pd.DataFrame:
    table = source.table("links.csv", "movieid")
    film, imdb, tmdb = map(table.column, ("movieid", "imdbid", "tmdbid"))
    rows = read_rows(
        "links.csv", table, lambda row: (required_id(row[film]), outside_id(row[imdb]), outside_id(row[tmdb]))
    )
    links = pd.DataFrame(rows, columns=["movie_id", "imdb_id", "tmdb_id"])
    return links.astype({"movie_id": "int64", "imdb_id": "Int64", "tmdb_id": "Int64"}).drop_duplicates("movie_id")


def _tags(source: Source) -> pd.DataFrame:
    try:
        with source.open("tags.csv") as stream:
            tags = _as_published(pd.read_csv(stream, dtype=_TAG_COLUMNS, na_filter=False), _TAG_COLUMNS)
        return tags.rename(columns={"movieId": "movie_id"})
    except (ValueError, OverflowError):
        table = source.table("tags.csv", "movieid", "tag")
    film, tag = table.column("movieid"), table.column("tag")
    rows = read_rows("tags.csv", table, lambda row: (required_id(row[film]), row[tag]))
    return pd.DataFrame(rows, columns=["movie_id", "tag"])


def _ratings(source: Source) -> pd.DataFrame:
    try:
        return _published_ratings(source)
    except (ValueError, OverflowError):
        table = source.table("ratings.csv", "userid", "movieid", "rating")
    user, film, rating = map(table.header.index, ("userid", "movieid", "rating"))
    date = table.column(*DATE)
    rows = read_ratings(
        "ratings.csv", table, rating, date, lambda row: (required_id(row[user]), required_id(row[film]))
    )
    ratings = latest_ratings(rows)
    return ratings.astype({name: RATING_TYPES[name] for name in ratings.columns})


def _published_ratings(source: Source) -> pd.DataFrame:
    # These grow in place, whereas joining chunks would hold the ratings in memory twice.
    columns = {name: bytearray() for name in RATING_TYPES}
    with source.open("ratings.csv") as stream:
        for chunk in pd.read_csv(stream, dtype=_RATING_COLUMNS, chunksize=_CHUNK_ROWS, na_filter=False):
            wide = _as_published(chunk, _RATING_COLUMNS).set_axis(list(RATING_TYPES), axis="columns")
            compact = wide.astype(RATING_TYPES)
            overflowed = (compact != wide).any(axis=None)
            if overflowed or not compact["rating"].between(MIN_STARS, MAX_STARS).all():
                raise ValueError("a value is out of range")
            if source.user_share < 1:
                # Whole users, spread evenly by the golden ratio, so that each history stays as it was.
                compact = compact[compact["user_id"] * _GOLDEN_RATIO % 1 < source.user_share]
            for name, column in columns.items():
                column.extend(compact[name].to_numpy().tobytes())
    return pd.DataFrame({name: np.frombuffer(columns[name], kind) for name, kind in RATING_TYPES.items()}, copy=False)


def _as_published(frame: pd.DataFrame, columns: dict[str, str]) -> pd.DataFrame:
    # Given rows that are longer than the header, pandas makes an index of their first cells.
    if list(frame) != list(columns) or not isinstance(frame.index, pd.RangeIndex):
        raise ValueError("other columns")
    return frame
