"""How widely each film is seen today, and how well it is liked: the guide's estimates, corrected by current users."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import ndtr

from engine.arrays import Floats, Ints, divide
from engine.catalogue.films import Catalogue
from engine.catalogue.users import filled, per_rating
from engine.config import GuideConfig
from engine.picks import ANONYMOUS_MINIMUM, LIKED_STARS

_LEFT_OUT = 0.2
_MOST_SEEN_IF_LEFT_OUT = 0.01
"""The guide passed such a film over, so it is less seen today than its votes suggest."""
_MOST_SEEN_IF_NEW = 0.3
_THIN_YEARS = 2
"""The guide's last years lack many films that have since become known."""
_STARS_IF_UNKNOWN = 3.2


@dataclass(frozen=True, eq=False)
class Prior:
    """One value for each film. Neither is ever shown as a count or as anyone's ratings."""

    seen: Floats
    """The share of keen viewers who have seen it."""
    stars: Floats
    """Their mean stars."""
    from_votes: Floats
    """For films outside the guide: ln(seen) = from_votes · (1, ln(1 + votes), the year's recency)."""
    last_year: float
    """Of the guide's films."""

    @classmethod
    def fit(cls, films: pd.DataFrame, catalogue: Catalogue, current: csr_array, config: GuideConfig) -> Self:
        """`current` is the stars of the users who are rating today, users × films."""
        seen = films["seen_share"].to_numpy()
        # Current users' ratings move a film's own figures, below, and must not move the others' through its votes.
        predictors = _predictors(catalogue.votes - current.count_nonzero(axis=0), catalogue.years)
        known = ~np.isnan(seen) & (predictors[:, 1] > 0)
        # The ridge pulls towards a film in a thousand, for a dataset that has few of the guide's films.
        inputs, targets = predictors[known], np.log(seen[known] * 1000)
        from_votes = np.linalg.solve(inputs.T @ inputs + np.eye(3), inputs.T @ targets) - [np.log(1000), 0, 0]
        empty = np.empty(0, np.float32)
        prior = cls(empty, empty, from_votes, float(catalogue.years[~np.isnan(seen)].max()))._with(
            films, catalogue, predictors
        )
        return prior._updated(current, config) if current.nnz else prior

    def extended(self, films: pd.DataFrame, catalogue: Catalogue) -> Self:
        late = slice(len(self.seen), None)
        return self._with(films, catalogue, _predictors(catalogue.votes[late], catalogue.years[late]))

    def _with(self, films: pd.DataFrame, catalogue: Catalogue, predictors: Floats) -> Self:
        late = slice(len(self.seen), None)
        seen, votes = np.exp(predictors @ self.from_votes), np.minimum(catalogue.votes[late], 100)
        is_new = catalogue.guessed[late] & (catalogue.years[late] > self.last_year - _THIN_YEARS)
        seen = np.where(is_new, seen.clip(max=_MOST_SEEN_IF_NEW), (_LEFT_OUT * seen).clip(max=_MOST_SEEN_IF_LEFT_OUT))
        stars = _STARS_IF_UNKNOWN + np.nan_to_num(catalogue.mean_stars[late] - 3.4) * votes / (votes + 8)
        given = films[["seen_share", "expected_stars"]].to_numpy().T
        seen, stars = np.where(np.isnan(given), (seen, stars), given)
        return replace(
            self,
            seen=np.append(self.seen, seen.astype(np.float32)),
            stars=np.append(self.stars, stars.astype(np.float32)),
        )

    def _updated(self, current: csr_array, config: GuideConfig) -> Self:
        """Gamma-Poisson for `seen`, and a normal model with a bias for each user for `stars`."""
        raters, histories = current.count_nonzero(axis=0), np.diff(current.indptr)
        # Ratings come in whole fives, so about two of each film's are missing, or all where it has fewer.
        scale = raters.sum() / self.seen.sum()
        for _ in range(20):
            missing = np.minimum(scale * self.seen, ANONYMOUS_MINIMUM // 2)
            scale = (raters + missing).sum() / self.seen.sum()
        seen = self.seen * (raters + missing + config.seen_prior) / (scale * self.seen + config.seen_prior)

        residuals = current.data - self.stars[current.indices]
        residuals -= per_rating(current, filled(current, residuals).sum(axis=1) / (histories + 3))
        stars = self.stars + divide(filled(current, residuals).sum(axis=0), raters + config.stars_prior)
        return replace(self, seen=seen.clip(max=0.95).astype(np.float32), stars=stars.astype(np.float32))

    def loved(self, films: Ints | slice = slice(None)) -> Floats:
        """The share of keen viewers who have seen each film and given it four stars or more."""
        share: Floats = self.seen[films] * chance_of_liking(self.stars[films])
        return share


def chance_of_liking(stars: Floats) -> Floats:
    """A rating is about normal around its prediction, and is rounded to half a star."""
    chance: Floats = ndtr((stars - (LIKED_STARS - 0.25)) / 0.7)
    return chance


def _predictors(votes: Ints, years: Floats) -> Floats:
    recency = np.clip((np.nan_to_num(years) - 1995) / 20, 0, 1)
    return np.column_stack([np.ones(len(votes)), np.log1p(np.maximum(votes, 0)), recency])
