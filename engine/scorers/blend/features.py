"""Dense features of every film, however seldom it has been rated."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints, unit_rows
from engine.catalogue.films import Catalogue
from engine.catalogue.users import Users, audience_vectors
from engine.config import FactorConfig

OLDEST = 100
_BEST_KNOWN = 100
_ERA_WIDTH = 0.12

_log_ages = np.log(np.arange(OLDEST + 1, dtype=np.float32) + 3)
SAME_ERA = np.exp(-0.5 * ((_log_ages[:, None] - _log_ages) / _ERA_WIDTH) ** 2)
"""ages × ages. An era is a year or two among new films, and a decade among old ones."""


@dataclass(frozen=True, eq=False)
class Scales:
    """What a dataset counts as famous, new and usual."""

    hit_votes: float
    newest_year: float
    usual_year: float
    genre_shares: Floats
    """The mean of `FilmFeatures.genres` over all attention."""
    genre_presence: Floats
    """The share of all attention that goes to films of each genre."""


@dataclass(frozen=True, eq=False)
class FilmFeatures:
    """One row a film, in catalogue order."""

    scales: Scales
    fame: Floats
    """ln(votes / a hit's votes)."""
    years: Floats
    genres: Floats
    """films × genres, unit length."""
    audience: Floats
    """films × directions of the SVD of who rated what; near unit length, shorter with few raters, zero with none."""
    prior_bias: Floats
    """Damped mean stars above the usual, where they come from elsewhere than the ratings; otherwise zero."""

    @classmethod
    def fit(cls, catalogue: Catalogue, users: Users, votes: Floats, prior_bias: Floats, config: FactorConfig) -> Self:
        """`votes` are the catalogue's, less those of any users who are being kept out of the fit."""
        attention = (users.raters if len(users) else votes) + 0.01
        dated = ~np.isnan(catalogue.years)
        known_years = catalogue.years[dated] if dated.any() else np.zeros(1)
        weights = attention[dated] if dated.any() else None
        usual, newest = np.quantile(known_years, [0.5, 0.999], weights=weights, method="inverted_cdf").tolist()
        hit_votes = float(np.sort(votes)[-_BEST_KNOWN:].mean()) + 0.5
        shares = (attention / attention.sum()).astype(np.float32)
        presence = np.clip(catalogue.genres.table @ shares, 1e-3, 1 - 1e-3)
        scales = Scales(hit_votes, newest, usual, np.zeros(0), presence)
        traits = cls._of(catalogue, slice(None), scales, votes, prior_bias, config.audience_directions)
        scales = replace(scales, genre_shares=shares @ traits.genres + 1e-3)
        if not len(users):
            return replace(traits, scales=scales)
        audience = unit_rows(audience_vectors(users, config.audience_directions, config.audience_ratings))
        return replace(traits, scales=scales, audience=audience * (users.raters / (users.raters + 1))[:, None])

    @classmethod
    def _of(
        cls,
        catalogue: Catalogue,
        films: slice,
        scales: Scales,
        votes: Floats | Ints,
        prior_bias: Floats,
        directions: int,
    ) -> Self:
        genres = catalogue.genres.table[: len(scales.genre_presence), films]
        return cls(
            scales,
            fame=np.log((votes + 0.5) / scales.hit_votes).astype(np.float32),
            years=np.nan_to_num(catalogue.years[films], nan=scales.usual_year),
            genres=unit_rows(np.ascontiguousarray(genres.T, np.float32)),
            audience=np.zeros((len(votes), directions), np.float32),
            prior_bias=prior_bias.astype(np.float32),
        )

    def extended(self, catalogue: Catalogue, prior_bias: Floats) -> Self:
        """With the films at the end of `catalogue` that it lacks, whose `prior_bias` is given."""
        late = slice(len(self), None)
        new = self._of(catalogue, late, self.scales, catalogue.votes[late], prior_bias, self.audience.shape[1])
        columns = {name: value for name, value in vars(new).items() if isinstance(value, np.ndarray)}
        joined = {name: np.concatenate([getattr(self, name), value]) for name, value in columns.items()}
        return type(self)(self.scales, **joined)

    def __len__(self) -> int:
        return len(self.fame)

    @cached_property
    def era_shares(self) -> Floats:
        """The mean of `SAME_ERA`'s rows over all fame. New releases count, or rating one would seem extraordinary."""
        attention = np.bincount(self.ages(slice(None)), np.exp(self.fame), OLDEST + 1)
        shares: Floats = SAME_ERA @ (attention / attention.sum()).astype(np.float32) + 1e-3
        return shares

    def ages(self, films: Ints | slice) -> Ints:
        """Whole years before the dataset's newest films, from 0 to `OLDEST`."""
        ages: Floats = np.minimum(np.maximum(self.scales.newest_year - self.years[films], 0), OLDEST)
        return ages.astype(np.intp)

    def predictors(self, films: slice) -> Floats:
        """films × predictors of how a film is rated. Genres come last."""
        fame, age = self.fame[films] / 1.5 + 2, np.log(self.ages(films) + 2) - 3
        plain = [np.ones_like(fame), fame, age, fame**2 / 3, age**2 / 2, fame * age / 2]
        return np.column_stack([*plain, 2 * self.audience[films], 1.5 * self.genres[films]]).astype(np.float32)
