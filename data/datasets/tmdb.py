"""Kaggle's TMDB 5000: films with plots and keywords, a credits file beside them, and no ratings."""

import json

import pandas as pd

from data.datasets.dataset import Dataset, no_ratings
from data.datasets.source import Source

MOVIES = "tmdb_5000_movies.csv"
CREDITS = "tmdb_5000_credits.csv"
# Further down the bill, a shared name says nothing about a film.
LEADING_ROLES = 10


def recognises(source: Source) -> bool:
    return MOVIES in source


def load(source: Source) -> Dataset:
    movies = _read(source, MOVIES)
    released = pd.to_datetime(movies["release_date"])
    films = pd.DataFrame(
        {
            "movie_id": movies["id"],
            "title": movies["title"],
            "year": released.dt.year.astype("Int64"),
            "genres": movies["genres"].map(_names),
            "original_title": movies["original_title"],
            "plot": movies["overview"].fillna(""),
            "tags": movies["keywords"].map(_names),
            # TMDB writes 0 for "not known".
            "minutes": movies["runtime"].where(movies["runtime"] > 0),
            "popularity": movies["popularity"],
            "revenue": movies["revenue"],
            "votes": movies["vote_count"],
            "mean_stars": (movies["vote_average"] / 2).where(movies["vote_count"] > 0),
            "released": released,
            "tmdb_id": movies["id"],
        }
    )
    if CREDITS in source:
        credits = _read(source, CREDITS).drop_duplicates("movie_id").set_index("movie_id")
        credits = credits.reindex(films["movie_id"], fill_value="[]")
        films["directors"] = [_names(crew, job="Director") for crew in credits["crew"]]
        films["cast"] = [_names(cast)[:LEADING_ROLES] for cast in credits["cast"]]
    return Dataset(source.name, films, no_ratings())


def _read(source: Source, name: str) -> pd.DataFrame:
    with source.open(name) as stream:
        return pd.read_csv(stream, keep_default_na=False, na_values=[""])


def _names(cell: str, job: str | None = None) -> list[str]:
    return [entry["name"] for entry in json.loads(cell) if job is None or entry["job"] == job]
