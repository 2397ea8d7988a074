"""MovieLens's CSV releases: movies.csv, and any of ratings.csv, links.csv and tags.csv."""

import pandas as pd

from data.datasets.dataset import RATING_TYPES, Dataset, no_ratings
from data.datasets.listing import films_of, tags_of
from data.datasets.source import Source

NAMES = {"userId": "user_id", "movieId": "movie_id", "imdbId": "imdb_id", "tmdbId": "tmdb_id"}


def recognises(source: Source) -> bool:
    return "movies.csv" in source


def load(source: Source) -> Dataset:
    films = films_of(_read(source, "movies.csv", {"movie_id": "int64", "title": "str", "genres": "str"}))
    films["movielens_id"] = films["movie_id"]
    if "links.csv" in source:
        links = _read(source, "links.csv", {"movie_id": "int64", "imdb_id": "Int64", "tmdb_id": "Int64"})
        films = films.merge(links.drop_duplicates("movie_id"), on="movie_id", how="left")
    if "tags.csv" in source:
        films["tags"] = tags_of(films, _read(source, "tags.csv", {"movie_id": "int32", "tag": "str"}))
    ratings = _read(source, "ratings.csv", RATING_TYPES) if "ratings.csv" in source else no_ratings()
    return Dataset(source.name, films, ratings)


def _read(source: Source, name: str, types: dict[str, str]) -> pd.DataFrame:
    published = {ours: theirs for theirs, ours in NAMES.items()}
    dtype = {published.get(column, column): kind for column, kind in types.items()}
    blanks = {"imdbId": [""], "tmdbId": [""]}
    with source.open(name) as stream:
        frame = pd.read_csv(
            stream, usecols=lambda column: column in dtype, dtype=dtype, keep_default_na=False, na_values=blanks
        )
    return frame.rename(columns=NAMES)
