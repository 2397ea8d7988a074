"""Usher and the baselines that it is measured against."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints, best, ease_weights
from engine.catalogue.frames import RatingTable
from engine.config import DEFAULT_CONFIG, Config
from engine.evaluation.metrics import TOP
from engine.evaluation.splits import Case, Ratings
from engine.picks import LIKED_STARS, MAX_STARS, MIN_STARS
from engine.recommender import Recommender

EASE_PENALTIES = (30, 100, 300, 1000, 3000)
_EASE_FILMS = 4000
_USERS_AT_ONCE = 4096
_DAMPING = 5


@dataclass(frozen=True)
class Setting:
    """A fitted method. It answers for all cases at once, and must read no hidden stars."""

    lists: Callable[[Sequence[Case]], list[list[int]]] | None = None
    stars: Callable[[Sequence[Case]], list[list[float]]] | None = None


Contender = Callable[[pd.DataFrame, pd.DataFrame], Iterator[Setting]]
"""Fits on films and ratings, once for each setting that is worth trying. Its best setting is the one reported."""


class Matrix:
    """Training ratings as users × films, and the way between ids and columns."""

    def __init__(self, films: pd.DataFrame, ratings: pd.DataFrame) -> None:
        self.movie_ids = pd.Index(films["movie_id"])
        self.table = RatingTable.of(ratings, self.movie_ids.to_numpy())
        self.stars, self.raters = self.table.stars, self.table.per_film()

    def columns(self, ratings: Ratings) -> Ints:
        return np.asarray(self.movie_ids.get_indexer(pd.Index(list(ratings), dtype=np.int64)))

    def ranking(self, scores: Callable[[Ints, Floats], Floats]) -> Setting:
        """Lists the unshown films that `scores(shown columns, their stars)` puts highest."""

        def top(shown: Ratings) -> list[int]:
            columns, unshown = self.columns(shown), np.ones(len(self.movie_ids), bool)
            unshown[columns] = False
            ranked = best(scores(columns, np.array(list(shown.values()))), unshown, TOP)
            return list(self.movie_ids[ranked])

        return Setting(lists=lambda cases: [top(case.shown) for case in cases])


def usher(films: pd.DataFrame, ratings: pd.DataFrame, config: Config = DEFAULT_CONFIG) -> Iterator[Setting]:
    yield setting_of(Recommender.fit(films, ratings, config=config))


def setting_of(model: Recommender) -> Setting:
    return Setting(
        lambda cases: [[pick.movie_id for pick in model.recommend(case.shown, TOP)] for case in cases],
        lambda cases: [model.predict(case.shown, case.hidden) for case in cases],
    )


def popularity(films: pd.DataFrame, ratings: pd.DataFrame) -> Iterator[Setting]:
    """The films that the most people liked."""
    matrix = Matrix(films, ratings)
    likes = matrix.table.per_film(matrix.stars.data >= LIKED_STARS)
    yield matrix.ranking(lambda columns, stars: likes)


def ease(films: pd.DataFrame, ratings: pd.DataFrame) -> Iterator[Setting]:
    matrix = Matrix(films, ratings)
    return map(matrix.ranking, ease_scorers(matrix))


def ease_scorers(matrix: Matrix) -> Iterator[Callable[[Ints, Floats], Floats]]:
    """EASE on the most-rated films: learnt from ratings or likes, given ratings or likes, at every penalty."""
    head = best(matrix.raters, matrix.raters > 0, _EASE_FILMS)
    slots = np.full(len(matrix.raters), -1)
    slots[head] = np.arange(len(head))

    def scorer(weights: Floats, least_stars: float) -> Callable[[Ints, Floats], Floats]:
        def scores(columns: Ints, stars: Floats) -> Floats:
            given = slots[columns[stars >= least_stars]]
            totals = 1e-9 * matrix.raters  # Fame breaks ties, as when nothing shown is liked.
            totals[head] += weights[given[given >= 0]].sum(axis=0)
            return totals

        return scores

    for learnt_from in (MIN_STARS, LIKED_STARS):
        gram = np.zeros((len(head), len(head)), np.float32)
        for start in range(0, matrix.stars.shape[0], _USERS_AT_ONCE):
            cells = (matrix.stars[start : start + _USERS_AT_ONCE][:, head].toarray() >= learnt_from).astype(np.float32)
            gram += cells.T @ cells
        for penalty in EASE_PENALTIES:
            weights = ease_weights(gram, penalty)
            yield from (scorer(weights, given) for given in sorted({MIN_STARS, learnt_from}))


def biases(films: pd.DataFrame, ratings: pd.DataFrame) -> Iterator[Setting]:
    """A film's damped mean, plus how far above such means the user tends to rate."""
    matrix = Matrix(films, ratings)
    mean = float(matrix.stars.data.mean())
    means = (matrix.table.per_film(matrix.stars.data) + _DAMPING * mean) / (matrix.raters + _DAMPING)

    def predicted(case: Case) -> list[float]:
        above = (sum(case.shown.values()) - means[matrix.columns(case.shown)].sum()) / (len(case.shown) + _DAMPING)
        stars: list[float] = np.clip(means[matrix.columns(case.hidden)] + above, MIN_STARS, MAX_STARS).tolist()
        return stars

    yield Setting(stars=lambda cases: [predicted(case) for case in cases])


BUILT_IN: Mapping[str, Contender] = {"Usher": usher, "EASE, tuned": ease, "Popularity": popularity, "Biases": biases}
