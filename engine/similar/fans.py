"""Who likes each film, in forms that tell related films from merely famous ones."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints, divide, unit_rows
from engine.catalogue.films import Catalogue
from engine.catalogue.frames import RatingTable
from engine.catalogue.ratings import STEPS_PER_STAR, RatingSample

_MOST_RATERS = 400

# Each damps a figure, as if so many neutral ratings were added to those behind it.
_PRIOR_RATINGS = 3
_PRIOR_PROFILE = 2
_PRIOR_HISTORY = 10
_PRIOR_GENEROSITY = 5
_PRIOR_AGREEMENT = 12


@dataclass(frozen=True, eq=False)
class Fans:
    """Built on liking(u, j) = max(stars − 2, ¼) / (u's number of ratings)^¼: who rates everything says little."""

    raters: Floats
    squares: Floats
    """Each film's Σ_u liking²."""
    doubt: float
    """A few ratings' worth of liking², added to norms so that one shared rater proves nothing."""
    profiles: Floats
    """films × traits, unit length: how a film's fans differ from other people in the genres, eras and fame that
    they like. Two films can match here without one rater in common."""

    @classmethod
    def fit(cls, catalogue: Catalogue, table: RatingTable) -> Self | None:
        """None without ratings."""
        stars = table.stars
        if not stars.nnz:
            return None
        histories = np.diff(stars.indptr)
        liking = csr_array((_liking(stars.data), stars.indices, stars.indptr), shape=stars.shape)
        liking.data *= np.repeat(_rater_weights(histories), histories)

        # users × traits: how each user's liked films differ from everyone's, standardised.
        tastes = divide(liking @ _traits(catalogue), liking.sum(axis=1)[:, None])
        tastes = (tastes - tastes.mean(axis=0)) * (histories / (histories + _PRIOR_HISTORY))[:, None]
        tastes = (tastes / (tastes.std(axis=0) + 0.01)).astype(np.float32)
        totals = liking.T @ np.ones(len(histories), np.float32)
        profiles = liking.T @ tastes / (totals[:, None] + _PRIOR_PROFILE)
        raters = table.per_film().astype(np.float32)
        profiles -= np.average(profiles, axis=0, weights=raters)
        squares = table.per_film(liking.data, power=2)
        return cls(
            raters,
            squares.astype(np.float32),
            float(_PRIOR_RATINGS * squares.sum() / stars.nnz),
            unit_rows(profiles * (totals[:, None] > 0)),
        )

    def evidence(self, audience: RatingSample, position: int, quality: Floats) -> dict[str, Floats]:
        """What a rated film's first raters say of every fitted film. `quality` is each film's typical stars.

        same fans    √ of the damped cosine of liking
        lift         ln((shared raters + 1) / (as many as chance would give + 1))
        agreement    the damped cosine of how far they rate each film above what they and it usually get
        """
        rows, steps = audience.raters(position)
        # Only the users before this row are read, so every film's totals are scaled to that sample.
        horizon = rows[_MOST_RATERS] if len(rows) > _MOST_RATERS else audience.horizons[position]
        rows, own_stars = rows[:_MOST_RATERS], steps[:_MOST_RATERS] / np.float32(STEPS_PER_STAR)
        theirs = audience.by_user[rows]
        stars, sizes = theirs.data / np.float32(STEPS_PER_STAR), np.diff(theirs.indptr)
        sampled = np.minimum(audience.horizons, horizon).astype(np.float32) / len(audience.histories)
        raters = sampled * self.raters

        def summed(values: Floats, weights: Floats) -> Floats:
            """For each film, Σ over these raters of weight · value. `values` are in step with their ratings."""
            theirs.data = values  # `theirs` is a copy, and reusing it spares building a matrix for each sum.
            sums: Floats = weights.astype(np.float32) @ theirs
            return sums

        liking = summed(_liking(stars), _liking(own_stars) * _rater_weights(audience.histories[rows]) ** 2)
        norms = np.sqrt((sampled * self.squares + self.doubt) * sampled * self.squares[position])
        shared = summed(np.ones_like(stars), np.ones(len(rows)))
        surprises = stars - quality.take(theirs.indices)
        # How far above the usual each of them rates everything.
        generosity = np.add.reduceat(surprises, theirs.indptr[:-1]) / (sizes + _PRIOR_GENEROSITY).astype(np.float32)
        own_surprises = own_stars - quality[position] - generosity
        agreement = summed(surprises - np.repeat(generosity, sizes), own_surprises)
        spread = np.sqrt((raters + _PRIOR_AGREEMENT) * (own_surprises @ own_surprises + _PRIOR_AGREEMENT))
        return {
            "same fans": np.sqrt(liking / (norms + 1e-9)),
            "lift": np.log((shared + 1) / (raters * (len(rows) / int(horizon)) + 1)),
            "agreement": agreement / spread,
        }


def _liking(stars: Floats) -> Floats:
    liking = stars - 2
    return np.maximum(liking, 0.25, out=liking)


def _rater_weights(histories: Ints) -> Floats:
    return (np.maximum(histories, 1) ** -0.25).astype(np.float32)


def _traits(catalogue: Catalogue) -> Floats:
    """films × (genres, age, fame), each on a scale of about one."""
    years = catalogue.years
    age = np.nan_to_num(years - np.nanmean(years)) / 40 if (years > 0).any() else np.zeros(len(years))
    genres = unit_rows(catalogue.genres.table.T.astype(np.float32))
    return np.column_stack([genres, age, np.log1p(catalogue.votes) / 4]).astype(np.float32)
