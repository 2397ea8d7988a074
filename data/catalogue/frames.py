"""Between the engine's film frames and the store's film records and details."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from data.store.details import Details
from data.store.films import OUTSIDE_IDS, FilmRecord
from engine.catalogue.frames import cells
from engine.titles.movielens import display_title, names_in

_NUMBERS = ("year", *OUTSIDE_IDS)
_FILLED_IN = (
    *("year", "released", "imdb_id", "tmdb_id", "wikidata_id"),
    *("genres", "minutes", "directors", "cast", "plot"),
)
# A hit of recent years is in about this many Wikipedias. Fame falls away steeply: a film in half as many has a sixth.
_EDITIONS_OF_A_HIT = 80
_STEEPNESS = 2.5


def records_of(films: pd.DataFrame) -> list[FilmRecord]:
    numbers = films.reindex(columns=list(_NUMBERS)).astype("Int64").fillna(0)
    columns = ([number or None for number in numbers[name].tolist()] for name in _NUMBERS)
    return [
        FilmRecord(display_title(title), year, tuple(genres), *ids)
        for title, genres, year, *ids in zip(films["title"], films["genres"], *columns, strict=True)
    ]


def frame_of(records: Mapping[int, FilmRecord]) -> pd.DataFrame:
    """A film frame whose movie ids are the keys of `records`."""
    rows = [
        (movie_id, record.title, list(record.genres), *(getattr(record, name) for name in _NUMBERS))
        for movie_id, record in records.items()
    ]
    frame = pd.DataFrame(rows, columns=["movie_id", "title", "genres", *_NUMBERS], dtype=object)
    return frame.astype({"movie_id": "int64", "title": "str", **dict.fromkeys(_NUMBERS, "Int64")})


def described_frame(records: Mapping[int, FilmRecord], details: Mapping[int, Details], hit_votes: int) -> pd.DataFrame:
    """Films that the dataset has not rated. Their fame is guessed, on a scale where a recent hit has `hit_votes`."""
    known = [details.get(film_id) for film_id in records]
    shares = [min(each.editions / _EDITIONS_OF_A_HIT, 1) ** _STEEPNESS if each else 0 for each in known]
    return with_details(frame_of(records), known).assign(expected_votes=[share * hit_votes for share in shares])


def with_details(films: pd.DataFrame, details: Sequence[Details | None]) -> pd.DataFrame:
    """`films` plus the details of each row. They correct its title, and otherwise only fill what it lacks."""
    if not any(details):
        return films
    columns = {name: cells(films, name) for name in ("title", "other_titles", "tags", "pickable", *_FILLED_IN)}
    for row, film_details in enumerate(details):
        if film_details:
            given = {name: column[row] for name, column in columns.items()}
            for name, value in _described_row(given, film_details).items():
                columns[name][row] = value
    whole_numbers = {name: pd.array(columns[name], dtype="Int64") for name in _NUMBERS if name in columns}
    return films.assign(**(columns | whole_numbers))


def _described_row(given: dict[str, Any], details: Details) -> dict[str, Any]:
    row = {name: given[name] or getattr(details, name) for name in _FILLED_IN}
    title = corrected_title(given["title"], details)
    names = dict.fromkeys([*names_in(given["title"]), *(given["other_titles"] or ()), *details.names])
    is_out = row["year"] is not None  # with no year from anywhere, it is not out yet
    return row | {
        "title": title,
        "other_titles": [name for name in names if name != title],
        "tags": [*(given["tags"] or ()), *details.tags],
        "pickable": given["pickable"] is not False and details.kind in ("film", "other") and is_out,
    }


def corrected_title(title: str, details: Details) -> str:
    """Datasets keep working titles. An item with several IMDb ids may cover several films, so its name is no help."""
    return details.title if details.title and len(details.imdb_ids) <= 1 else title
