"""Each film's names and fame, from 0 to 1, out of a films frame whose optional columns may be missing."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.titles.movielens import names_in


def names_of(films: pd.DataFrame) -> Iterator[list[str]]:
    """Each film's names, its display title first."""
    columns: list[list[Any]] = [
        films[column].tolist() if column in films else [None] * len(films)
        for column in ("title", "original_title", "other_titles")
    ]
    for title, original, others in zip(*columns, strict=True):
        names = names_in(title) if isinstance(title, str) else []
        listed = others if isinstance(others, list | tuple | np.ndarray) else ()
        for other in (original, *listed):
            if isinstance(other, str) and other != title:
                names += names_in(other)
        yield [name for name in dict.fromkeys(names) if name]


def whole_numbers(films: pd.DataFrame, column: str) -> NDArray[np.int64]:
    """A column with 0 for whatever is missing."""
    if column not in films:
        return np.zeros(len(films), np.int64)
    return pd.to_numeric(films[column], errors="coerce").fillna(0).to_numpy(np.int64)


OBSCURE = 0.2
LITTLE_KNOWN = 0.3
HEARD_OF = 0.4
WELL_KNOWN = 0.5
"""From here on, people mention a film without its full name."""
KNOWN_BY_A_PART = 0.6
"""From here on, a few words of its title are enough even in the middle of a sentence."""
FAMOUS = 0.75

# Differences in fame.
CLOSE_IN_FAME = 0.04
CLEARLY_BETTER_KNOWN = 0.15
FAR_BETTER_KNOWN = 0.35

_MOST_GUESSED = 0.7
_FADING_YEARS = 250
# A handful of films say nothing by their order, so a year and a catalogue count as at least this many.
_FULL_YEAR = 50
_FULL_CATALOGUE = 10_000


def counted_fame(films: pd.DataFrame, most_votes: float) -> NDArray[np.float64]:
    """log(1 + votes) / log(1 + most_votes), one per film."""
    return (np.log1p(votes_of(films)) / math.log1p(max(most_votes, 1))).clip(max=1)


def votes_of(films: pd.DataFrame) -> NDArray[np.int64]:
    """A `fame` column, which may be an estimate, stands in for the counted `votes`."""
    return whole_numbers(films, "fame" if "fame" in films else "votes")


def guessed_fame(films: pd.DataFrame) -> NDArray[np.float64]:
    """For a catalogue without votes: the big films are listed early, in all and in their year, here and at TMDB.

    With `year` and `all` the shares of the year's films and of all films that are listed no earlier,
    here = 0.7 * max(year^2, all^3) * (1 - age / 250).
    With TMDB ids, 0.75 * here + 0.22 * year^4 + 0.1 * all^4 in the order of those ids, + 0.02 a genre up to four.
    """
    years = whole_numbers(films, "year")
    age = np.minimum(years.max(initial=0) - years, _FADING_YEARS / 2)
    in_its_year, in_all = _earliness(np.arange(len(films)), years)
    fame: NDArray[np.float64] = _MOST_GUESSED * np.maximum(in_its_year**2, in_all**3) * (1 - age / _FADING_YEARS)
    tmdb_ids = whole_numbers(films, "tmdb_id")
    if not tmdb_ids.any():
        return fame
    in_its_year, in_all = _earliness(np.where(tmdb_ids, tmdb_ids, tmdb_ids.max() + 1), years)
    genres = films["genres"].str.len().fillna(0).clip(upper=4).to_numpy(float) if "genres" in films else 0.0
    return 0.75 * fame + 0.22 * in_its_year**4 + 0.1 * in_all**4 + 0.02 * genres


def _earliness(order: NDArray[np.int64], years: NDArray[np.int64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The share of films that come no earlier in `order`: of the same year, and of all."""
    places = pd.Series(order)
    same_year = places.groupby(years)
    in_its_year = (same_year.rank() - 1) / same_year.transform("size").clip(lower=_FULL_YEAR)
    in_all = (places.rank() - 1) / max(len(places), _FULL_CATALOGUE)
    return np.asarray(1 - in_its_year, np.float64), np.asarray(1 - in_all, np.float64)
