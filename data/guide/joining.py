"""Adds the guide to a dataset's films: first the films that the dataset lacks, and later the notes on all."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from data.guide.matching import rows_in
from data.guide.reading import SPOILERS, read_descriptors, read_series
from engine.catalogue.frames import cells
from engine.catalogue.genres import genre_key
from engine.titles.movielens import display_title

KEY = "guide_key"
"""The column that names each film's entry in the guide."""
IDS = ("imdb_id", "tmdb_id", "wikidata_id")
"""The guide has none, but the store may have learnt them for an entry."""

_FACTS = ("minutes", "directors", "cast")
_NOTES = ("countries", "languages", "collections", "age", "seen_share", "expected_stars", "descriptors", "pitch")
_NOT_THEMES = ("audience", "award", "warning")
_TOO_PLAIN = ("sequel", "prequel", "remake", "book adaptation", "stage adaptation", "narrated", "easy watch")


def with_guide(films: pd.DataFrame, guide: pd.DataFrame) -> pd.DataFrame:
    """Both steps at once, for a model that has no store."""
    return with_notes(with_guide_films(films, guide), guide)


def with_guide_films(films: pd.DataFrame, guide: pd.DataFrame) -> pd.DataFrame:
    """`films` with the guide's names and `KEY`, and then the entries that it lacks."""
    rows = rows_in(films, guide)
    columns: dict[str, Any] = {name: cells(films, name) for name in (KEY, "other_titles", "genres", "year")}
    keys, names, genres, years = columns.values()
    known_genres = {genre_key(name) for own in genres for name in own or ()}
    for key, title, other_titles, its_genres, year in guide[["title", "other_titles", "genres", "year"]].itertuples():
        if (row := rows.get(key)) is not None:
            keys[row], names[row] = key, list(dict.fromkeys([*(names[row] or ()), title, *other_titles]))
            years[row] = years[row] or year
            genres[row] = [*(genres[row] or ()), *(name for name in its_genres if genre_key(name) not in known_genres)]
    columns["year"] = pd.array(years, dtype="Int64")
    new = guide.drop(list(rows)).filter(["title", "year", "genres", "other_titles", *IDS]).astype({"year": "Int64"})
    for name in set(IDS).intersection(new, films):
        new[name] = new[name].mask(new[name].isin(films[name].dropna()))
    new["movie_id"] = int(films["movie_id"].max()) + 1 + np.arange(len(new))
    return pd.concat([films.assign(**columns), new.reset_index(names=KEY)], ignore_index=True)


def with_notes(films: pd.DataFrame, guide: pd.DataFrame) -> pd.DataFrame:
    """With the guide's notes. Its facts only fill what no other source gave, and series are never picked."""
    notes = guide.reindex(films[KEY]).set_axis(films.index)
    columns: dict[str, Any] = {name: notes[name] for name in _NOTES}
    for name in _FACTS:
        columns[name] = [given or own for given, own in zip(cells(films, name), cells(notes, name), strict=True)]
    columns["genres"] = list(map(_in_order_of, cells(notes, "genres"), cells(films, "genres")))
    ids = dict(zip(films[KEY], films["movie_id"], strict=True))
    columns["kindred"] = [[ids[key] for key in keys or () if key in ids] for keys in cells(notes, "kindred")]
    columns["themes"] = _themes([descriptors or () for descriptors in cells(notes, "descriptors")])
    series = {(title.casefold(), year) for title, year in read_series()[["title", "year"]].to_numpy()}
    columns["pickable"] = [
        pickable is not False and (key is not None or (display_title(title).casefold(), year) not in series)
        for pickable, key, title, year in zip(
            *(cells(films, name) for name in ("pickable", KEY, "title", "year")), strict=True
        )
    ]
    return films.assign(**columns)


def _in_order_of(guides: Sequence[str] | None, genres: Sequence[str] | None) -> Sequence[str] | None:
    """The guide names a film's main genre first, where MovieLens goes by the alphabet."""
    if not (guides and genres):
        return genres
    places = {genre_key(name): place for place, name in enumerate(guides)}
    return sorted(genres, key=lambda name: places.get(genre_key(name), len(places)))


def _themes(descriptors: Sequence[Sequence[str]]) -> list[list[str]]:
    """Of each film's descriptors, those that can be said to be what it has in common with another; rarest first."""
    counts = Counter(name for names in descriptors for name in names)
    unsaid = {name for name, kind in read_descriptors().items() if kind in _NOT_THEMES}.union(_TOO_PLAIN, SPOILERS)
    return [sorted((name for name in names if name not in unsaid), key=counts.__getitem__) for names in descriptors]
