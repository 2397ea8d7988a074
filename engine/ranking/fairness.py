"""Fairness over a season: how much each member counts in the next pick, given how the last nights went for them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.picks import DISLIKED_STARS, LIKED_STARS

NIGHTS_REMEMBERED = 12
_DECAY = 0.95
"""What a night counts for, beside the one after it."""
_HEAD_START = 0.4
"""The good nights that everyone counts as having had. Less makes the first nights matter more."""
_STRENGTH = 0.4
"""More trades the members' mean for the least served."""
_COST_OF_LOSING = 0.5
"""The share of a night's enjoyment that goes when the member's own film lost."""
_UNRATED = 0.5


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one night went for one member."""

    stars: float | None = None
    """None if they missed the night or gave no rating."""
    lost: bool = False
    """Whether they nominated or backed films, and none of those won."""


def fair_weights(nights: Sequence[Sequence[Outcome]], members: int) -> list[float]:
    """Each member's weight, with a mean of 1. `nights` is nights × members, the latest first.

    weight ∝ (head start + Σ decay^age × enjoyment)^−strength, which is the gradient of Nash welfare at strength 1.
    Enjoyment rises from 0 at three stars to 1 at four. Without stars it is the mean of those who gave some, so staying
    away earns nothing.
    """
    served = np.full(members, _HEAD_START)
    for age, outcomes in enumerate(nights[:NIGHTS_REMEMBERED]):
        stars = np.array([outcome.stars for outcome in outcomes], float)
        enjoyment = np.clip((stars - DISLIKED_STARS) / (LIKED_STARS - DISLIKED_STARS), 0, 1)
        rated = ~np.isnan(stars)
        enjoyment[~rated] = enjoyment[rated].mean() if rated.any() else _UNRATED
        served += _DECAY**age * enjoyment * (1 - _COST_OF_LOSING * np.array([outcome.lost for outcome in outcomes]))
    weights = served**-_STRENGTH
    scaled: list[float] = (weights * members / (weights.sum() or 1)).tolist()
    return scaled
