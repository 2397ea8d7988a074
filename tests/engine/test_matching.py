import numpy as np
import pytest

from engine.matching import closest, match


def test_the_interval_holds_the_true_correlation_at_least_nine_times_in_ten():
    rng = np.random.default_rng(0)
    pairs = rng.multivariate_normal([3, 3], [[1, 0.5], [0.5, 1]], size=(1000, 12))
    matches = [match(dict(enumerate(pair[:, 0])), dict(enumerate(pair[:, 1]))) for pair in pairs]
    assert 0.9 <= np.mean([found.low <= 0.5 <= found.high for found in matches]) <= 0.96


def test_there_is_no_figure_for_few_films_or_ratings_all_alike():
    varied = dict(enumerate([1, 2, 3, 4, 5]))
    assert match(varied, dict.fromkeys(range(5), 4)).pearson is None
    assert match(varied, dict(enumerate([1, 2, 3, 4]))).pearson is None
    assert match(varied, varied).pearson == pytest.approx(1)


def test_a_long_record_beats_a_lucky_few():
    own = {film: 1 + film % 5 for film in range(60)}
    lucky = {film: own[film] for film in range(5)}
    steady = {film: stars if film % 10 else 3 for film, stars in own.items()}
    assert list(closest(own, {1: lucky, 2: steady, 3: {0: 1}})) == [2, 1]
