"""Notices a member who has come for one kind of film.

The networks learn from random parts of long histories, where five horror films in a row are rare and mean a broad
viewer who likes horror. Someone who tells a bot about five horror films and nothing else has chosen them.
"""

import numpy as np
from scipy.special import betaln

from engine.arrays import Floats, Ints
from engine.blend.network import chances
from engine.blend.profile import Profile

_PRIOR_ODDS = 0.02
_NICHE = 5
"""The prior odds shrink as (1 − the genre's usual share) to this power: nobody comes for "Drama"."""
_DEVOTED = (9, 1)
"""The beta distribution of the genre's share in a devotee's films."""
_ORDINARY_STEADINESS = 20
"""How closely other people's shares keep to the usual one, as a beta distribution's a + b."""


class Focus:
    """For each genre, the chance of devotion weighs two beta-binomial accounts of how many of their films have it."""

    def __init__(self, profile: Profile) -> None:
        self._genres, usual = profile.traits.genres, profile.traits.scales.genre_presence
        weights = (profile.liked + (profile.dislike == 0)) / 2
        having = weights @ (self._genres[profile.positions] > 0)
        lacking = weights.sum() - having

        def evidence(a: Floats | float, b: Floats | float) -> Floats:
            log_likelihood: Floats = betaln(a + having, b + lacking) - betaln(a, b)
            return log_likelihood

        ordinary = evidence(_ORDINARY_STEADINESS * usual + 0.1, _ORDINARY_STEADINESS * (1 - usual) + 0.1)
        prior = np.log(_PRIOR_ODDS) + _NICHE * np.log(1 - usual)
        devotion = chances(prior + evidence(*_DEVOTED) - ordinary) * (having > lacking)
        self.strength = float(devotion.max(initial=0)) ** 1.5
        # Of two genres that all their films have, the rarer says more.
        telling = devotion * -np.log(usual)
        self._weights = (telling / (telling.sum() + 1e-9)).astype(np.float32)

    def straying(self, positions: Ints) -> Floats:
        """From 0 to 1: how far each film lacks the genres that the member seems devoted to."""
        lack: Floats = self.strength * (1 - (self._genres.take(positions, axis=0) > 0) @ self._weights)
        return lack
