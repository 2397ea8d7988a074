"""Choosing the best few of many scores."""

import numpy as np
import pytest

from engine.arrays import best


@pytest.mark.parametrize("n", [1, 10, 500, 9000])
@pytest.mark.parametrize("share_allowed", [0, 0.002, 0.9])
@pytest.mark.parametrize("distinct_scores", [3, 10**6])
def test_best_agrees_with_a_stable_sort(n, share_allowed, distinct_scores):
    rng = np.random.default_rng(0)
    scores, allowed = rng.integers(distinct_scores, size=5000).astype(float), rng.random(5000) < share_allowed
    order = np.argsort(-scores, kind="stable")
    assert best(scores, allowed, n).tolist() == order[allowed[order]][:n].tolist()
