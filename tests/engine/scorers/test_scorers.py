"""What every scorer must do. One that is added to the registry is tested here without further ado."""

from dataclasses import replace

import numpy as np
import pytest

from engine import Filters, Recommender
from engine.config import AdjustmentConfig, Config
from engine.errors import DamagedModelError, UsherError
from engine.scorers.blend.network import Features
from engine.scorers.blend.profile import Profile
from engine.scorers.registry import METHODS
from tests.engine.planted import two_tastes
from tests.engine.small import films_of, ids

FAN = {0: 5, 2: 4.5, 4: 5, 6: 4, 8: 5, 1: 1, 3: 1.5}
NOT_PERSONAL = {"popularity"}
CONFIG = Config(seed=3, adjustments=AdjustmentConfig(dislike_cost=1))


@pytest.fixture(scope="module")
def models():
    """Without a guide and with one, whose two kinds of film are the two tastes."""
    films, ratings = two_tastes(80, 20, 60)
    films = films.assign(year=2000 + films["movie_id"] % 3)
    descriptors = films["movie_id"].map(lambda number: ["scary", "dark"] if number % 2 else ["cosy", "funny"])
    guided = films.assign(seen_share=0.1 + films["movie_id"] / 1000, expected_stars=3.6, descriptors=descriptors)
    return [Recommender.fit(each, ratings, config=CONFIG) for each in (films, guided)]


@pytest.fixture
def model(models, request):
    return models["method" in request.fixturenames and request.getfixturevalue("method") == "guide"]


@pytest.fixture(params=METHODS)
def method(request):
    return request.param


def test_picks_are_unrated_distinct_and_in_order(model, method):
    picks = model.recommend(FAN, 8, method=method)
    assert len(set(ids(picks)) - set(FAN)) == 8
    assert [pick.score for pick in picks] == sorted((pick.score for pick in picks), reverse=True)
    assert method in NOT_PERSONAL or [movie_id % 2 for movie_id in ids(picks)] == [0] * 8


def test_filters_exclusions_and_empty_candidates(model, method):
    first, *rest = ids(model.recommend(FAN, 4, method=method))
    assert ids(model.recommend(FAN, 3, method=method, exclude=[first])) == rest
    assert ids(model.recommend(FAN, method=method, among=[first])) == [first]
    assert model.recommend(FAN, method=method, among=[]) == model.recommend(FAN, 0, method=method) == []
    newest = model.recommend(FAN, 3, method=method, filters=Filters(from_year=2002))
    assert [model.film(movie_id).year for movie_id in ids(newest)] == [2002] * 3


def test_recommend_predict_explain_and_groups_agree_on_stars(model, method):
    pick = model.recommend(FAN, method=method)[0]
    (together,) = model.recommend_group([FAN, {1: 5, 3: 4}], method=method, among=[pick.movie_id])
    stars = [*model.predict(FAN, [pick.movie_id], method=method), together.member_stars[0]]
    assert [*stars, model.explain(FAN, pick.movie_id, method=method).stars] == pytest.approx([pick.stars] * 3, abs=1e-4)


@pytest.mark.parametrize("ratings", [{}, {999: 5}, {0: 0.5}, FAN | {100: 5}])
def test_any_member_gets_stars_on_the_scale_also_for_a_film_added_later(model, method, ratings):
    extended = model.extended(films_of(("Late", 2020, "Drama")).assign(movie_id=100))
    assert all(0.5 <= stars <= 5 for stars in extended.predict(ratings, [*range(60), 100], method=method))
    assert set(ratings).isdisjoint(ids(extended.recommend(ratings, method=method)))


def test_a_saved_model_gives_the_same_picks_and_keeps_its_config(model, method, tmp_path):
    model.save(tmp_path)
    loaded = Recommender.load(tmp_path)
    assert (loaded.recommend(FAN, method=method), loaded.config) == (model.recommend(FAN, method=method), CONFIG)


def test_an_unknown_method_is_refused_with_the_known_ones(model):
    with pytest.raises(UsherError, match="blend, guide, neighbours"):
        model.recommend(FAN, method="magic")


@pytest.mark.parametrize(
    "change",
    [
        lambda features: features.joined(Features(("new",), features.values[:, :1])),
        lambda features: replace(features, names=features.names[::-1]),
        lambda features: replace(features, values=features.values * np.where(np.array(features.names) == "age", 2, 1)),
    ],
    ids=["added", "reordered", "redefined"],
)
def test_a_model_whose_features_differ_has_to_be_built_again(model, change, tmp_path, monkeypatch):
    model.save(tmp_path)
    features = Profile.features
    monkeypatch.setattr(Profile, "features", lambda profile, films: change(features(profile, films)))
    with pytest.raises(DamagedModelError, match="built again"):
        Recommender.load(tmp_path)
