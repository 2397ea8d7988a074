"""Lists that are the same for everyone."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints, Mask
from engine.catalogue.films import Catalogue
from engine.catalogue.frames import RatingTable
from engine.errors import UnsupportedError
from engine.picks import LIKED_STARS, Ranking

_YEAR = pd.Timedelta(days=365)
_USUAL_STARS = 3.5
_DAMPING_VOTES = 5
_NEEDS = {
    "top-rated": "ratings",
    "most-rated": "ratings",
    "trending": "dates to tell what is trending",
    "box-office": "box-office figures",
}


@dataclass(frozen=True, eq=False)
class Popularity:
    """One figure a film for each ranking; zero keeps a film off that list, except off "popular"."""

    popular: Floats
    """The dataset's own popularity figure, else how many people liked the film, else its votes."""
    counts_likes: bool
    """Whether `popular` is the count of likes."""
    trending: Floats
    """Ratings in the dataset's last year; without timestamps, `popular` among its last year's releases."""
    revenue: Floats
    popular_per_vote: float
    """Puts a film that is added later, and known only by its votes, on the scale of `popular`."""
    mean_stars: float
    mean_votes: float

    @classmethod
    def fit(cls, films: pd.DataFrame, catalogue: Catalogue, table: RatingTable) -> Self:
        own_figure = bool(films["popularity"].notna().any())
        if own_figure:
            popular = films["popularity"].fillna(0).to_numpy()
        elif table.stars.nnz:
            popular = table.per_film(table.stars.data >= LIKED_STARS)
        else:
            popular = catalogue.votes.astype(np.float64)
        # A film whose votes are only a guess gets the figure that so many votes usually bring.
        counted = ~catalogue.guessed
        per_vote = float(popular[counted].sum() / max(catalogue.votes[counted].sum(), 1))
        popular = np.maximum(popular, catalogue.guessed * catalogue.votes * per_vote)
        rated = _has_mean(catalogue)
        votes = catalogue.votes[rated]
        return cls(
            popular=popular,
            counts_likes=not own_figure and table.stars.nnz > 0,
            trending=_trending(films, table, popular),
            revenue=films["revenue"].fillna(0).to_numpy(),
            popular_per_vote=per_vote,
            mean_stars=float(np.average(catalogue.mean_stars[rated], weights=votes)) if rated.any() else _USUAL_STARS,
            mean_votes=float(votes.mean()) if rated.any() else 1.0,
        )

    def extended(self, films: pd.DataFrame) -> Self:
        votes = films[["votes", "expected_votes"]].max(axis="columns")
        popular = films["popularity"].fillna(votes * self.popular_per_vote).fillna(0)
        return replace(
            self,
            popular=np.concatenate([self.popular, popular]),
            trending=np.pad(self.trending, (0, len(films))),
            revenue=np.concatenate([self.revenue, films["revenue"].fillna(0)]),
        )

    def scores(self, catalogue: Catalogue, by: Ranking) -> Floats:
        if by == "popular":
            return self.popular
        if by == "top-rated":
            rated = _has_mean(catalogue)
            scores = rated * self._bayesian_mean(catalogue.mean_stars, catalogue.votes, self.mean_votes)
        elif by == "most-rated":
            scores = np.where(catalogue.guessed, 0.0, catalogue.votes)
        else:
            scores = self.trending if by == "trending" else self.revenue
        if not scores.any():
            raise UnsupportedError(f"This catalogue has no {_NEEDS[by]}.")
        return scores

    def typical_stars(self, catalogue: Catalogue, positions: Ints) -> Floats:
        """What a typical viewer gives these films: their means, damped where votes are few."""
        return self._bayesian_mean(catalogue.mean_stars[positions], catalogue.votes[positions], _DAMPING_VOTES)

    def _bayesian_mean(self, means: Floats, votes: Ints, prior_votes: float) -> Floats:
        """(votes · mean + prior votes · overall mean) / (votes + prior votes)."""
        damped: Floats = self.mean_stars + np.nan_to_num(means - self.mean_stars) * votes / (votes + prior_votes)
        return damped


def _has_mean(catalogue: Catalogue) -> Mask:
    return (catalogue.votes > 0) & ~np.isnan(catalogue.mean_stars)


def _trending(films: pd.DataFrame, table: RatingTable, popular: Floats) -> Floats:
    if table.timestamps is not None:
        return table.per_film(table.timestamps > table.timestamps.max() - _YEAR.total_seconds())
    if films["released"].notna().any():
        is_recent = films["released"] > films["released"].max() - _YEAR
    else:
        is_recent = films["year"] == films["year"].max()
    return np.where(is_recent, popular, 0.0)
