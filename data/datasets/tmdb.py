"""Kaggle's TMDB 5000: films with plots and keywords, a credits file beside them, and no ratings."""

import json
from functools import partial

import pandas as pd

from data.datasets.dataset import Dataset, DatasetError, no_ratings, read_dates, read_rows, required_id
from data.datasets.source import Source
from data.tables.table import Row, Table
from data.tables.validation import BadRowError
from data.tables.values import number, whole

MOVIES = "tmdb_5000_movies.csv"
CREDITS = "tmdb_5000_credits.csv"
# Further down the bill, a shared name says nothing about a film.
LEADING_ROLES = 10


def recognises(source: Source) -> bool:
    return MOVIES in source


def load(source: Source) -> Dataset:
    table = source.table(MOVIES, "id", "title", "genres", "overview")
    if not (rows := read_rows(MOVIES, table, partial(_film, table))):
        raise DatasetError(f"{MOVIES} holds no films.")
    films = pd.DataFrame(rows).astype({"minutes": float, "mean_stars": float})
    films["released"] = read_dates(MOVIES, films["released"].tolist())
    films["year"] = films["released"].dt.year.astype("Int64")
    films["tmdb_id"] = films["movie_id"]
    if CREDITS in source:
        directors, cast = _credits(source)
        films["directors"] = [directors.get(movie_id, []) for movie_id in films["movie_id"]]
        films["cast"] = [cast.get(movie_id, []) for movie_id in films["movie_id"]]
    return Dataset(source.name, films.drop_duplicates("movie_id", ignore_index=True), no_ratings())


def _film(table: Table, row: Row) -> dict[str, object]:
    def cell(name: str) -> str:
        return row[table.column(name)]

    votes = whole(cell("votecount")) or 0
    return {
        "movie_id": required_id(cell("id")),
        "title": cell("title"),
        "genres": _names(cell("genres")),
        "original_title": cell("originaltitle") or cell("title"),
        # As published, so that published figures of word counts can be reproduced.
        "plot": row.as_written(table.column("overview")),
        "tags": _names(cell("keywords")),
        # TMDB writes 0 for "not known".
        "minutes": number(cell("runtime")) or None,
        "popularity": number(cell("popularity")) or 0.0,
        "revenue": whole(cell("revenue")) or 0,
        "votes": votes,
        "mean_stars": (number(cell("voteaverage")) or 0) / 2 if votes else None,
        "released": cell("releasedate"),
    }


def _credits(source: Source) -> tuple[dict[int, list[str]], dict[int, list[str]]]:
    """Each film's directors, and each film's leading cast."""
    table = source.table(CREDITS, "movieid", "cast", "crew")
    film, cast, crew = map(table.column, ("movieid", "cast", "crew"))

    def credit(row: Row) -> tuple[int, list[str], list[str]]:
        return required_id(row[film]), _names(row[crew], job="Director"), _names(row[cast])[:LEADING_ROLES]

    credits = read_rows(CREDITS, table, credit)
    return {movie_id: names for movie_id, names, _ in credits}, {movie_id: names for movie_id, _, names in credits}


def _names(cell: str, job: str | None = None) -> list[str]:
    try:
        return [entry["name"] for entry in json.loads(cell or "[]") if job is None or entry["job"] == job]
    except (ValueError, TypeError, KeyError) as error:
        raise BadRowError("a list of names is cut off or damaged") from error
