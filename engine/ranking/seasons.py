"""Fairness over a season: how much each member counts in the next pick, given how the last nights went for them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.picks import DISLIKED_STARS, LIKED_STARS

NIGHTS_REMEMBERED = 12
_DECAY = 0.97
"""What a night counts for, beside the one after it."""
_FOCUS = 3.0
"""The higher, the more the extra weight goes to the least served alone."""
_STRENGTH = 0.25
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

    served = Σ decay^age × enjoyment, and weight ∝ 1 + strength × √members × softmin(served) × (mean − served)⁺.
    Evening out those who are well served anyway would cost the mean and do nothing for the rest.

    Enjoyment rises from 0 at three stars to 1 at four. Without stars it is the mean of those who gave some, so staying
    away earns nothing.
    """
    if not members:
        return []
    served = np.zeros(members)
    for age, outcomes in enumerate(nights[:NIGHTS_REMEMBERED]):
        stars = np.array([outcome.stars for outcome in outcomes], float)
        enjoyment = np.clip((stars - DISLIKED_STARS) / (LIKED_STARS - DISLIKED_STARS), 0, 1)
        rated = ~np.isnan(stars)
        enjoyment[~rated] = enjoyment[rated].mean() if rated.any() else _UNRATED
        served += _DECAY**age * enjoyment * (1 - _COST_OF_LOSING * np.array([outcome.lost for outcome in outcomes]))
    need = np.exp(-_FOCUS * (served - served.min()))
    weights = 1 + _STRENGTH * members**0.5 * need / need.sum() * (served.mean() - served).clip(0)
    scaled: list[float] = (weights / weights.mean()).tolist()
    return scaled
