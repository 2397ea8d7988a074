"""How alike two people's tastes are, from the films that both have rated."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.picks import LIKED_STARS

MIN_OVERLAP = 5
"""With fewer films in common, a correlation says next to nothing."""
_Z_90 = 1.645
"""Nine in ten normal values lie within this many standard deviations of their mean."""
_AGREED_WITHIN = 0.5
_FIGHT_FROM = 1.5
_NEUTRAL_STARS = 3.0

Ratings = Mapping[int, float]


@dataclass(frozen=True, slots=True)
class Match:
    overlap: int
    pearson: float | None = None
    """None with too few films in common, or where one of the two gave them all the same stars."""
    low: float = -1.0
    high: float = 1.0
    """With `low`, the 90% interval of the correlation."""


def match(first: Ratings, second: Ratings) -> Match:
    """Pearson's r over the n films in common, and Fisher's interval: tanh(atanh(r·n / (n + 1)) ± z / √(n − 3)).

    The factor n / (n + 1) keeps a perfect r over a handful of films from looking certain.
    """
    common = sorted(first.keys() & second.keys())
    stars = np.array([[ratings[film] for film in common] for ratings in (first, second)])
    n = len(common)
    if n < MIN_OVERLAP or not np.ptp(stars, axis=1).all():
        return Match(n)
    pearson = float(np.corrcoef(stars)[0, 1])
    centre, margin = math.atanh(pearson * n / (n + 1)), _Z_90 / math.sqrt(n - 3)
    return Match(n, pearson, min(math.tanh(centre - margin), pearson), max(math.tanh(centre + margin), pearson))


def closest(own: Ratings, others: Mapping[int, Ratings]) -> dict[int, Match]:
    """Those who can be matched, by the low end of their interval: a long record beats a lucky few films."""
    matches = ((other, match(own, ratings)) for other, ratings in others.items())
    return dict(sorted((pair for pair in matches if pair[1].pearson is not None), key=lambda pair: -pair[1].low))


def agreements(first: Ratings, second: Ratings) -> list[int]:
    """Films given much the same stars, the strongest feelings first."""
    close = (film for film in first.keys() & second.keys() if abs(first[film] - second[film]) <= _AGREED_WITHIN)
    return sorted(close, key=lambda film: (-abs(first[film] + second[film] - 2 * _NEUTRAL_STARS), film))


def fights(first: Ratings, second: Ratings) -> list[int]:
    """Films given very different stars, and neither liked by both nor disliked by both. The widest gap first."""
    pairs = {film: sorted((first[film], second[film])) for film in first.keys() & second.keys()}
    gaps = {film: high - low for film, (low, high) in pairs.items() if low <= _NEUTRAL_STARS <= high}
    return sorted((film for film, gap in gaps.items() if gap >= _FIGHT_FROM), key=lambda film: (-gaps[film], film))


def liked(ratings: Ratings) -> list[int]:
    return [film for film, stars in ratings.items() if stars >= LIKED_STARS]
