"""Between the engine's film frames and the store's film records and details."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from data.store.details import Details
from data.store.films import OUTSIDE_IDS, FilmRecord
from engine.titles.spelling import display_title, names_in

_NUMBERS = ("year", *OUTSIDE_IDS)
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


def frame_of(records: Mapping[int, FilmRecord] | Iterable[tuple[int, FilmRecord]]) -> pd.DataFrame:
    """A film frame whose movie ids are the keys of `records`."""
    rows = [
        (movie_id, record.title, list(record.genres), *(getattr(record, name) for name in _NUMBERS))
        for movie_id, record in dict(records).items()
    ]
    frame = pd.DataFrame(rows, columns=["movie_id", "title", "genres", *_NUMBERS], dtype=object)
    return frame.astype({"movie_id": "int64", "title": "str", **dict.fromkeys(_NUMBERS, "Int64")})


def described_frame(records: Mapping[int, FilmRecord], details: Mapping[int, Details], hit_votes: int) -> pd.DataFrame:
    """Films that the dataset has not rated. Their fame is guessed, on a scale where a recent hit has `hit_votes`."""
    known = [details.get(film_id) for film_id in records]
    shares = [min(each.editions / _EDITIONS_OF_A_HIT, 1) ** _STEEPNESS if each else 0 for each in known]
    return with_details(frame_of(records), known).assign(expected_votes=[share * hit_votes for share in shares])


def with_details(films: pd.DataFrame, details: Sequence[Details | None]) -> pd.DataFrame:
    """`films` plus the details of each row. They mend its title, and otherwise only fill what it lacks."""
    described = [(row, each) for row, each in enumerate(details) if each]
    if not described:
        return films

    def column(name: str, fill: Callable[[Any, Details], object]) -> list[Any]:
        cells = films[name].astype(object).where(films[name].notna(), None).tolist() if name in films else None
        cells = cells or [None] * len(films)
        for row, each in described:
            cells[row] = fill(cells[row], each)
        return cells

    def lacking(name: str) -> list[Any]:
        return column(name, lambda given, each: given or getattr(each, name))

    titles, years = column("title", mended_title), lacking("year")
    other_titles = column("other_titles", lambda given, each: [*(given or ()), *each.names])
    pickable = column("pickable", lambda given, each: given is not False and each.kind in ("film", "other"))
    given_titles = films["title"].tolist()
    for row, _ in described:
        names = dict.fromkeys([*names_in(given_titles[row]), *other_titles[row]])
        other_titles[row] = [name for name in names if name != titles[row]]
        # With no year from anywhere, it is not out yet.
        pickable[row] = pickable[row] and years[row] is not None
    return films.assign(
        title=titles,
        year=pd.array(years, dtype="Int64"),
        other_titles=other_titles,
        pickable=pickable,
        tags=column("tags", lambda given, each: [*(given or ()), *each.tags]),
        released=column("released", lambda given, each: given or each.released),
        imdb_id=pd.array(lacking("imdb_id"), dtype="Int64"),
        tmdb_id=pd.array(lacking("tmdb_id"), dtype="Int64"),
        wikidata_id=pd.array(lacking("wikidata_id"), dtype="Int64"),
        **{name: lacking(name) for name in ("genres", "minutes", "directors", "cast", "plot")},
    )


def mended_title(title: str, details: Details) -> str:
    """Datasets keep working titles. An item with several IMDb ids may cover several films, so its name is no help."""
    return details.title if details.title and len(details.imdb_ids) <= 1 else title
