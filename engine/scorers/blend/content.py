"""Content-based signals, for the long tail, new releases, and every film of a catalogue without ratings."""

import numpy as np

from engine.arrays import Floats, Ints, Mask, best, standardised
from engine.content.features import MIX
from engine.index import FilmIndex
from engine.scorers.blend.network import Features
from engine.scorers.blend.profile import Profile

_POOL = 6000
_MOST_FILMS_READ = 150
_FACETS = {facet: share for facet, share in MIX.items() if facet not in ("genres", "era")}
"""The profile already speaks for genres and era."""


class ContentScores:
    """One member's content-based scores for the whole catalogue."""

    def __init__(self, index: FilmIndex, profile: Profile, *, use_audience: bool = True) -> None:
        """Without `use_audience` every film looks as one does that nobody has rated."""
        self.index, self.profile, self._use_audience = index, profile, use_audience
        opinions = profile.interest + profile.liked - 1.5 * profile.dislike
        strongest = best(np.abs(opinions), opinions != 0, _MOST_FILMS_READ)
        weights = opinions[strongest] / (np.linalg.norm(opinions[strongest]) + 1e-6)
        self._similarity = index.content.scan(profile.positions[strongest], weights, _FACETS)
        self._similarity[profile.positions] = 0
        self._standard = np.arcsinh(standardised(self._similarity) / 2)

    def retrieval_score(self, positions: Ints) -> Floats:
        """About the log-odds that the member watches and likes each film: fame, fit, similarity and predicted stars."""
        profile = self.profile
        personal = 1.5 * (profile.fit_with(positions) + self._standard[positions]) + 2 * self._audience(positions)
        score: Floats = profile.traits.fame[positions] + personal + profile.stars(positions) - profile.mean - 5
        return score

    def candidates(self, allowed: Mask, count: int) -> Ints:
        pool = best(self.profile.traits.fame + 1.5 * self._standard, allowed, max(_POOL, count))
        return pool[best(self.retrieval_score(pool), np.ones(len(pool), bool), count)]

    def features(self, positions: Ints) -> Features:
        profile, series = self.profile, self.index.series.series
        of_films = {
            "content retrieval score": self.retrieval_score(positions),
            "content similarity": np.arcsinh(10 * self._similarity[positions]),
            "content similarity, standardised": self._standard[positions],
            "audience match": self._audience(positions),
            "audience known": np.linalg.norm(profile.traits.audience[positions], axis=1) * self._use_audience,
            "series rated": np.isin(series[positions], series[profile.positions[profile.dislike == 0]]),
        }
        return Features.of(of_films, {})

    def _audience(self, positions: Ints) -> Floats:
        return self.profile.audience_match(positions) * self._use_audience
