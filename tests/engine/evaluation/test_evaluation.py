import math

import numpy as np
import pandas as pd
import pytest

from engine.errors import UnsupportedError
from engine.evaluation.contenders import Setting
from engine.evaluation.metrics import list_quality, ndcg, rmse
from engine.evaluation.protocol import evaluate
from engine.evaluation.splits import Case, Split
from tests.engine.planted import two_tastes


def test_ndcg_discounts_by_rank_and_is_one_for_the_ideal_list():
    hidden = {1: 5, 2: 4, 3: 3.5}
    assert ndcg([1, 2, 9], hidden) == pytest.approx(1)
    assert ndcg([3, 9, 1], hidden) == pytest.approx(0.5 / (1 + 1 / math.log2(3)))
    assert ndcg([], hidden) == 0
    assert ndcg(range(10), dict.fromkeys(range(50), 5)) == pytest.approx(1)


def test_disliked_counts_only_picks_that_were_rated_and_users_without_likes_do_not_count_in_ndcg():
    cases = [Case({}, {1: 5, 2: 2.5}), Case({}, {1: 3, 2: 3})]
    assert list_quality([[1, 2, 9], [1, 2, 9]], cases) == {"ndcg": pytest.approx(1), "disliked": 0.25}


def test_rmse_pools_all_hidden_ratings():
    assert rmse([[4, 4, 4], [1]], [Case({}, {1: 4, 2: 4, 3: 4}), Case({}, {1: 5})]) == 2


def test_users_are_held_out_whole_and_show_a_number_or_a_share():
    _, ratings = two_tastes(users=60, rated=25)
    split = Split.of(ratings, seed=0)
    assert (len(split.held_out), split.training["user_id"].nunique(), len(split.training)) == (20, 40, 40 * 25)
    for shown, sizes in ((5, (5, 20)), (0.8, (20, 5))):
        assert {(len(case.shown), len(case.hidden)) for case in split.cases(shown)} == {sizes}
    assert not any(case.shown.keys() & case.hidden.keys() for case in split.cases(5))
    assert split.cases(25) == []
    assert split.held_out == Split.of(ratings, seed=0).held_out != Split.of(ratings, seed=1).held_out


def test_personal_methods_beat_impersonal_ones_on_planted_tastes():
    table = evaluate(*two_tastes(users=90, rated=30), shown=(5, 0.8), splits=1).set_index(["shown", "method"])
    for shown in ("5", "80%"):
        ndcgs, errors = table.loc[shown, "ndcg"], table.loc[shown, "rmse"]
        assert min(ndcgs["Usher"], ndcgs["EASE, tuned"]) > 1.3 * ndcgs["Popularity"]
        assert errors["Usher"] < 0.7 * errors["Biases"]
        assert np.isnan([ndcgs["Biases"], errors["Popularity"]]).all()


def test_a_contender_is_reported_at_its_best_setting():
    def constants(films, ratings):
        for guess in (0.5, 3.5, 5):
            yield Setting(stars=lambda cases, guess=guess: [[guess] * len(case.hidden) for case in cases])

    films, ratings = two_tastes(users=30, rated=25)
    table = evaluate(films, ratings.assign(rating=4), contenders={"Constant": constants}, shown=(5,))
    assert table[["method", "shown", "rmse"]].to_numpy().tolist() == [["Constant", "5", 0.5]]


def test_a_dataset_that_is_too_small_is_refused_with_the_reason():
    films, ratings = two_tastes(users=30, rated=10)
    with pytest.raises(UnsupportedError, match="3 users with 20 ratings each"):
        evaluate(films, ratings)
    with pytest.raises(UnsupportedError, match="no ratings"):
        evaluate(films, pd.DataFrame())
