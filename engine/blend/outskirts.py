"""Films judged by what they are: the long tail, new releases, and every film of a catalogue without ratings."""

import numpy as np

from engine.arrays import Floats, Ints, Mask, best
from engine.blend.network import feature_table, standardised
from engine.blend.profile import Profile
from engine.content.features import MIX
from engine.library import Library

_POOL = 6000
_MOST_FILMS_READ = 150
_PARTICULARS = {facet: share for facet, share in MIX.items() if facet not in ("genres", "era")}
"""The profile already speaks for genres and era."""


class ContentView:
    """The catalogue as the content of one member's films lights it up."""

    def __init__(self, library: Library, profile: Profile, *, use_audience: bool = True) -> None:
        """Without `use_audience` every film looks as one does that nobody has rated."""
        self.library, self.profile, self._use_audience = library, profile, use_audience
        opinions = profile.interest + profile.liked - 1.5 * profile.dislike
        strongest = best(np.abs(opinions), opinions != 0, _MOST_FILMS_READ)
        weights = opinions[strongest] / (np.linalg.norm(opinions[strongest]) + 1e-6)
        self._likeness = library.content.scan(profile.positions[strongest], weights, _PARTICULARS)
        self._likeness[profile.positions] = 0
        self._standard = np.arcsinh(standardised(self._likeness) / 2)

    def rough(self, positions: Ints) -> Floats:
        """About the log-odds that the member watches and likes each film: fame, fit, likeness and predicted stars."""
        profile = self.profile
        personal = 1.5 * (profile.fit_with(positions) + self._standard[positions]) + 2 * self._audience(positions)
        score: Floats = profile.traits.fame[positions] + personal + profile.stars(positions) - profile.mean - 5
        return score

    def candidates(self, allowed: Mask, count: int) -> Ints:
        pool = best(self.profile.traits.fame + 1.5 * self._standard, allowed, max(_POOL, count))
        return pool[best(self.rough(pool), np.ones(len(pool), bool), count)]

    def features(self, positions: Ints) -> Floats:
        """films × features."""
        profile, series = self.profile, self.library.series.series
        of_films = [
            self.rough(positions),
            np.arcsinh(10 * self._likeness[positions]),
            self._standard[positions],
            self._audience(positions),
            np.linalg.norm(profile.traits.audience[positions], axis=1) * self._use_audience,
            np.isin(series[positions], series[profile.positions[profile.dislike == 0]]),
        ]
        return feature_table(of_films, [])

    def _audience(self, positions: Ints) -> Floats:
        return self.profile.audience_match(positions) * self._use_audience


def likeness(library: Library, profile: Profile, rated: Ints, positions: Ints) -> Floats:
    """rated × positions: how alike they are in content and in audience."""
    audience = profile.traits.audience
    same_audience = np.maximum(audience[rated] @ audience[positions].T, 0)
    alike: Floats = library.content.pairwise(rated, positions) + 0.3 * same_audience**2
    return alike
