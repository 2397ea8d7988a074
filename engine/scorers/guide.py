"""The default scorer where there is a film guide: today's figures are the prior, and a member's ratings move it.

With φ_j a film's vector from `engine.guide`, two Bayesian linear models are fitted to the member:

    P(watches j) ∝ seen_j^fame · exp(softened φ_j · w)
    w = Σ_rated φ_i / (1 + n · variances), one Newton step from w ~ N(0, I)
    stars_j = prior stars_j + bias + slope · (prior stars_j − 3.6) + φ_j · v + noise

and score_j = P(watches j) · P(four stars or more) · exp(acclaim · prior stars_j).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from engine.arrays import Floats, Ints, Mask, best, conjugate_gradients, cosines_between
from engine.catalogue.films import Member
from engine.catalogue.frames import RatingTable
from engine.config import Config, GuideConfig
from engine.guide.prior import chance_of_liking
from engine.index import FilmIndex
from engine.picks import DISLIKED_STARS, Depth
from engine.scorers.base import MemberScorer, Query, Scorer, Scores, on_star_scale

_USUAL_STARS = 3.6
_MOST_OUTSIDE_THE_CORE = 2000
_DIARY_YEARS = 8
_RECENT_YEARS = 3
_SCANNED = 1500
_MOST_SOLVED_EXACTLY = 80
_STEPS_AT_RATINGS, _STEPS = (200, 1000), (8, 20)
_THEME_LIKENESS = 0.06
_KINDRED_LIKENESS = 0.2


@dataclass(frozen=True)
class FromGuide(Scorer):
    config: GuideConfig

    @classmethod
    def fit(
        cls, index: FilmIndex, table: RatingTable, config: Config, progress: Callable[[float], None]
    ) -> Self | None:
        return cls(config.guide) if index.guide else None

    def for_member(self, index: FilmIndex, query: Query) -> MemberScorer:
        return _GuideScorer(index, query.member, self.config)


class _GuideScorer(MemberScorer):
    # Among little-known films, taste should count for more than being nearly famous.
    appeal_powers: ClassVar[dict[Depth, float]] = {"crowd-pleasers": 1, "hidden-gems": -0.8}

    def __init__(self, index: FilmIndex, member: Member, config: GuideConfig) -> None:
        super().__init__(index, member)
        assert index.guide, "it is fitted only where there is a guide"
        self._guide, self._prior, self._config = index.guide, index.guide.prior, config
        self._rated = index.guide.embeddings[member.positions]

    @cached_property
    def _watching(self) -> Floats:
        """w. Choosing to watch a film says less for films like it the worse the member thought of it."""
        interest = np.interp(self.member.stars, (1, DISLIKED_STARS, 5), self._config.interest).astype(np.float32)
        weights: Floats = interest @ self._rated / (1 + np.abs(interest).sum() * self._guide.embeddings.variances)
        return weights

    @cached_property
    def _fame(self) -> float:
        """The power of `seen`. It falls with the mean of φ_i · φ_k over pairs of rated films: a narrow taste says more
        than a mixed one about what a member watches. One imagined pair steadies the mean of few."""
        config, total, n = self._config, self._rated.sum(axis=0), len(self._rated)
        pairs = total @ total - np.vdot(self._rated, self._rated)
        coherence = (pairs + config.coherence[1]) / (n * (n - 1) + 2)
        return float(np.interp(coherence, config.coherence, config.fame))

    @cached_property
    def _liking(self) -> Floats:
        """The posterior mean of (bias, slope, v), exactly from a few ratings and iteratively from many."""
        positions, noise = self.member.positions, self._config.star_noise
        inputs = self._star_inputs(positions, self._rated)
        targets = (self.member.stars - self._prior.stars[positions] - self._config.star_offset).astype(np.float32)
        if len(inputs) <= _MOST_SOLVED_EXACTLY:
            return inputs.T @ np.linalg.solve(
                inputs @ inputs.T + noise * np.eye(len(inputs), dtype=np.float32), targets
            )
        diagonal = np.einsum("ij,ij->j", inputs, inputs) + noise
        steps = int(np.interp(len(inputs), _STEPS_AT_RATINGS, _STEPS))
        return conjugate_gradients(lambda x: inputs @ x @ inputs + noise * x, targets @ inputs, diagonal, steps)

    def _star_inputs(self, positions: Ints, vectors: Floats) -> Floats:
        """Each is scaled by its weight's prior standard deviation."""
        config, inputs = self._config, np.empty((len(positions), 2 + vectors.shape[1]), np.float32)
        inputs[:, 0], inputs[:, 1] = (
            config.bias_spread,
            config.slope_spread * (self._prior.stars[positions] - _USUAL_STARS),
        )
        inputs[:, 2:] = config.taste_spread * vectors
        return inputs

    def _stars(self, positions: Ints, vectors: Floats) -> Floats:
        """Before they are held to the scale."""
        config, liking, usual = self._config, self._liking, self._prior.stars[positions]
        own = config.bias_spread * liking[0] + config.slope_spread * liking[1] * (usual - _USUAL_STARS)
        stars: Floats = usual + config.star_offset + own + vectors @ (config.taste_spread * liking[2:])
        return stars

    def _log_scores(self, positions: Ints, vectors: Floats) -> tuple[Floats, Floats]:
        """And the stars."""
        config, seen, stars = self._config, self._prior.seen[positions], self._stars(positions, vectors)
        fame = self._fame * np.log(seen)
        # Whoever has logged this many films has seen the famous old ones too, only before they began to log.
        if veteran := float(np.interp(len(self.member.stars), config.veteran_ratings, (0, 1))):
            is_old = self.index.catalogue.years[positions] < self.index.newest_year - _DIARY_YEARS
            fame -= (self._fame + 1) * veteran * is_old * np.log(seen / config.veteran_seen).clip(0)
        liking = np.log(chance_of_liking(stars) + 1e-9) + config.acclaim * (self._prior.stars[positions] - 5)
        # A linear model overrates the films at the far end of a taste.
        return fame + config.softening * np.arcsinh(vectors @ self._watching / config.softening) + liking, stars

    def candidates(self, allowed: Mask, count: int) -> Ints:
        positions, vectors = self._guide.core
        # No taste lifts a film past this many that are better loved.
        is_allowed = allowed[positions]
        end = int(np.flatnonzero(is_allowed)[: _SCANNED + 4 * count].max(initial=-1)) + 1
        found = positions[best(self._log_scores(positions[:end], vectors[:end])[0], is_allowed[:end], count)]
        if len(found) == count:
            return found
        return np.union1d(found, best(self._prior.seen, allowed, count + _MOST_OUTSIDE_THE_CORE))

    def score(self, positions: Ints) -> Scores:
        log_scores, stars = self._log_scores(positions, self._guide.embeddings[positions])
        scores, stars = np.exp(log_scores.astype(np.float64)), on_star_scale(stars)
        return Scores(scores, stars, stars >= self.least_stars, scores)

    def stars(self, positions: Ints) -> Floats:
        return on_star_scale(self._stars(positions, self._guide.embeddings[positions]))

    def contributions(self, positions: Ints) -> Floats:
        """Zero unless a member would see the likeness."""
        liked = np.flatnonzero(self.liked)
        rated, terms = self.member.positions[liked], np.zeros((len(self.liked), len(positions)))
        cosines = cosines_between(self._rated[liked], self._guide.embeddings[positions])
        # Two films can have close vectors for no more than their age and fame, so what they share is added.
        likeness = cosines + _THEME_LIKENESS * self._guide.themes_in_common(rated, positions)
        alike: Floats = np.maximum(likeness - self._config.least_likeness, 0)
        rows = dict(zip(rated.tolist(), range(len(rated)), strict=True))
        for column, position in enumerate(positions.tolist()):
            for kindred in rows.keys() & self._guide.kindred_of(position)[0].tolist():
                alike[rows[kindred], column] += _KINDRED_LIKENESS
        terms[liked] = alike * (self.member.stars[liked, None] - 2)
        return terms

    def similarity(self, rated: Ints, positions: Ints) -> None:
        """A poor reason is worse than none."""

    def cold_start(self, positions: Ints) -> Mask:
        catalogue = self.index.catalogue
        return catalogue.guessed[positions] & (catalogue.years[positions] > self._prior.last_year - _RECENT_YEARS)

    def mass_appeal(self, positions: Ints) -> Floats:
        return np.log(self._prior.loved(positions))
