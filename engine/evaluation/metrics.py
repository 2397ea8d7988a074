"""How good lists and predicted stars are, by the ratings that were hidden."""

import math
from collections.abc import Sequence

import numpy as np

from engine.evaluation.splits import Case, Ratings
from engine.picks import DISLIKED_STARS, LIKED_STARS

TOP = 10
_DISCOUNTS = 1 / np.log2(np.arange(TOP) + 2)


def ndcg(picks: Sequence[int], hidden: Ratings) -> float:
    """NDCG@10, with a hidden rating of four or more as a hit. NaN where there is no hit to find."""
    likes = sum(stars >= LIKED_STARS for stars in hidden.values())
    hits = [hidden.get(movie_id, 0) >= LIKED_STARS for movie_id in picks[:TOP]]
    return float(_DISCOUNTS[: len(hits)] @ hits / _DISCOUNTS[:likes].sum()) if likes else math.nan


def list_quality(lists: Sequence[Sequence[int]], cases: Sequence[Case]) -> dict[str, float]:
    """The users' mean NDCG@10, and the share that got under three stars of those picks that have a hidden rating."""
    pairs = list(zip(lists, cases, strict=True))
    gains = [ndcg(picks, case.hidden) for picks, case in pairs]
    given = [case.hidden[movie_id] for picks, case in pairs for movie_id in picks[:TOP] if movie_id in case.hidden]
    return {
        "ndcg": _mean([gain for gain in gains if not math.isnan(gain)]),
        "disliked": _mean([stars < DISLIKED_STARS for stars in given]),
    }


def rmse(predictions: Sequence[Sequence[float]], cases: Sequence[Case]) -> float:
    """Over all hidden ratings. Each user's predictions are in the order of their hidden ratings."""
    hidden = [stars for case in cases for stars in case.hidden.values()]
    return float(np.sqrt(np.mean((np.concatenate(predictions) - hidden) ** 2)))


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else math.nan
