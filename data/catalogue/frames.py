"""Between the engine's film frames and the store's film records."""

from collections.abc import Iterable, Mapping

import pandas as pd

from data.store.films import OUTSIDE_IDS, FilmRecord
from engine.titles.spelling import display_title

_NUMBERS = ("year", *OUTSIDE_IDS)


def records_of(films: pd.DataFrame) -> list[FilmRecord]:
    numbers = films.reindex(columns=list(_NUMBERS)).astype("Int64").fillna(0)
    columns = ([number or None for number in numbers[name].tolist()] for name in _NUMBERS)
    return [
        FilmRecord(display_title(title), year, tuple(genres), *ids)
        for title, genres, year, *ids in zip(films["title"], films["genres"], *columns, strict=True)
    ]


def frame_of(records: Mapping[int, FilmRecord] | Iterable[tuple[int, FilmRecord]]) -> pd.DataFrame:
    """A film frame whose movie ids are the keys of `records`."""
    rows = [
        (movie_id, record.title, list(record.genres), *(getattr(record, name) for name in _NUMBERS))
        for movie_id, record in dict(records).items()
    ]
    frame = pd.DataFrame(rows, columns=["movie_id", "title", "genres", *_NUMBERS], dtype=object)
    return frame.astype({"movie_id": "int64", "title": "str", **dict.fromkeys(_NUMBERS, "Int64")})
