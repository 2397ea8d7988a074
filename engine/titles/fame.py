"""How well known films are, from 0 to 1."""

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.titles.shelf import whole_numbers

WELL_KNOWN = 0.5
"""From here on, people mention a film without its full name."""
FAMOUS = 0.75
CLEARLY_BETTER_KNOWN = 0.15
FAR_BETTER_KNOWN = 0.35

_MOST_GUESSED = 0.7
_FADING_YEARS = 250
# A handful of films say nothing by their order.
_FULL_YEAR, _FULL_CATALOGUE = 50, 10_000


def counted_fame(films: pd.DataFrame, most_votes: float) -> NDArray[np.float64]:
    """log(1 + votes) / log(1 + most_votes), one per film."""
    return (np.log1p(whole_numbers(films, "votes")) / math.log1p(max(most_votes, 1))).clip(max=1)


def guessed_fame(films: pd.DataFrame) -> NDArray[np.float64]:
    """For a catalogue without votes, from its order: the big films are listed early, in all and in their year.

    0.7 * max((1 - share of the year's films listed earlier)^2, (1 - share of all listed earlier)^3) * (1 - age / 250)
    """
    years = whole_numbers(films, "year")
    same_year = pd.Series(years).groupby(years)
    earlier = same_year.cumcount().to_numpy() / same_year.transform("size").clip(lower=_FULL_YEAR).to_numpy()
    age = np.minimum(years.max(initial=0) - years, _FADING_YEARS / 2)
    in_its_year = (1 - earlier) ** 2
    in_all = (1 - np.arange(len(films)) / max(len(films), _FULL_CATALOGUE)) ** 3
    fame: NDArray[np.float64] = _MOST_GUESSED * np.maximum(in_its_year, in_all) * (1 - age / _FADING_YEARS)
    return fame
