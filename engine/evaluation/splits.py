"""Holds users out whole, and shows a part of each one's ratings."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.errors import UnsupportedError

FEWEST_RATINGS = 20
MOST_HELD_OUT = 600
_HOLD_OUT_ONE_IN = 3

Ratings = dict[int, float]


@dataclass(frozen=True, eq=False)
class Case:
    """One held-out user."""

    shown: Ratings
    hidden: Ratings


@dataclass(frozen=True, eq=False)
class Split:
    training: pd.DataFrame
    held_out: tuple[Ratings, ...]
    """Each user's ratings, in random order."""

    @classmethod
    def of(cls, ratings: pd.DataFrame, seed: int) -> Self:
        """Holds out a third of the users who have 20 ratings or more, and 600 at most."""
        random = np.random.default_rng(seed)
        histories = ratings["user_id"].value_counts().sort_index()
        eligible = histories.index[histories >= FEWEST_RATINGS]
        count = min(len(eligible) // _HOLD_OUT_ONE_IN, MOST_HELD_OUT)
        if not count:
            raise UnsupportedError(
                f"Measuring needs at least {_HOLD_OUT_ONE_IN} users with {FEWEST_RATINGS} ratings each, "
                f"and this dataset has {len(eligible)}."
            )
        is_held_out = ratings["user_id"].isin(eligible[random.permutation(len(eligible))[:count]])
        shuffled = ratings[is_held_out].sample(frac=1, random_state=random)
        users = (own for _, own in shuffled.groupby("user_id", observed=True))
        return cls(ratings[~is_held_out], tuple(_ratings(own["movie_id"], own["rating"]) for own in users))

    def cases(self, shown: float) -> list[Case]:
        """`shown` is a number of ratings or, under 1, a share. Users left with nothing hidden are dropped."""
        cases = []
        for ratings in self.held_out:
            items, cut = list(ratings.items()), int(shown if shown >= 1 else shown * len(ratings))
            if cut < len(items):
                cases.append(Case(dict(items[:cut]), dict(items[cut:])))
        return cases


def _ratings(movie_ids: Iterable[int], stars: Iterable[float]) -> Ratings:
    return dict(zip(movie_ids, stars, strict=True))
