"""The blend on small datasets whose answers are known, and on catalogues with few ratings or none."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from data.datasets import load_dataset
from engine import Recommender
from engine.errors import UnsupportedError
from tests.datasets import dataset_path
from tests.engine.planted import two_tastes
from tests.engine.small import classic, films_of, ids, ratings_by, ratings_of, titles

FILMS = films_of(
    ("Alien", 1979, "Horror|Sci-Fi"),
    ("The Thing", 1982, "Horror|Sci-Fi"),
    ("Notting Hill", 1999, "Romance|Comedy"),
    ("Amelie", 2001, "Romance|Comedy"),
    ("Untold", None, ""),
)


@pytest.fixture(scope="module", params=[(8, 10, 20), (30, 10, 40), (80, 30, 240)], ids=["tiny", "small", "trained"])
def planted(request):
    return fitted(*request.param)


@cache
def fitted(*size):
    films, ratings = two_tastes(*size)
    return films, ratings, Recommender.fit(films, ratings)


@pytest.mark.parametrize("taste", [0, 1])
def test_planted_tastes_are_found_from_ratings_alone(planted, taste):
    *_, model = planted
    member = dict.fromkeys([taste, taste + 2, taste + 4], 5) | {7 - taste: 1}
    picks = model.recommend(member, 4)
    assert [pick.movie_id % 2 for pick in picks] == [taste] * 4
    assert all(pick.because and {member[film] for film in pick.because} == {5} for pick in picks)


def test_planted_dislikes_are_predicted(planted):
    *_, model = planted
    stars = np.array(model.predict({0: 5, 2: 5, 4: 4.5, 1: 1, 3: 1.5}, range(6, 20)))
    assert stars[::2].mean() > stars[1::2].mean() + 1


@pytest.mark.parametrize("taste", [0, 1])
def test_the_autoencoder_alone_finds_planted_tastes(taste):
    blend = fitted(80, 30, 240)[-1].scorers.blend
    head = blend.signals.collaborative.films
    shown = np.flatnonzero(head % 2 == taste)[:3]
    logits = blend.autoencoder.logits(shown, np.full(3, 5.0))
    assert (head[np.argsort(-logits)[:10]] % 2 == taste).all()


def test_fitting_again_and_saving_change_nothing(planted, tmp_path):
    films, ratings, model = planted
    Recommender.fit(films, ratings.sample(frac=1, random_state=0)).save(tmp_path)
    assert Recommender.load(tmp_path).recommend({0: 5, 3: 2}) == model.recommend({0: 5, 3: 2})


def test_one_account_that_rates_everything_takes_over_nobodys_list(planted):
    films, ratings, _ = planted
    pushed = pd.DataFrame({"movie_id": range(1000, 4000), "year": 2000, "genres": "Drama"})
    pushed["title"] = [f"x{movie_id}x" for movie_id in pushed["movie_id"]]
    films = pd.concat([films, pushed])
    flood = pd.DataFrame({"user_id": -1, "movie_id": films["movie_id"], "rating": 5.0})
    flood.loc[(flood["movie_id"] > 4) & (flood["movie_id"] < 1000), "rating"] = 0.5
    picks = ids(Recommender.fit(films, pd.concat([ratings, flood])).recommend({0: 5, 2: 5, 4: 5}, 3))
    assert [film < 1000 and film % 2 == 0 for film in picks] == [True] * 3


@pytest.mark.parametrize(
    "ratings",
    [ratings_of(), ratings_of((1, 1, 5)), ratings_of(*[(user, film, 4) for user in range(60) for film in range(1, 6)])],
    ids=["no ratings", "one rating", "all alike"],
)
def test_ratings_that_teach_nothing_still_give_picks_and_stars(ratings):
    model = Recommender.fit(FILMS, ratings)
    assert sorted(ids(model.recommend({}))) == [1, 2, 3, 4, 5]
    assert sorted(ids(model.recommend({3: 5, 999: 1}))) == [1, 2, 4, 5]
    assert model.recommend(dict.fromkeys(range(1, 6), 4)) == model.recommend({1: 5}, among=[]) == []
    assert model.recommend({1: 5}, 0) == model.predict({1: 5}, []) == []
    assert all(0.5 <= stars <= 5 for stars in model.predict({1: 0.5}, range(1, 6)))


def test_without_ratings_genres_lead_both_ways():
    model = Recommender.fit(FILMS, None)
    assert (model.recommend({1: 5})[0].movie_id, model.recommend({3: 5})[0].because) == (2, (3,))
    thing, amelie = model.predict({1: 1, 3: 5}, [2, 4])
    assert thing < amelie


def test_a_film_added_later_may_bring_a_new_genre():
    late = films_of(("Prey", 2022, "Horror|Sci-Fi|Survival")).assign(movie_id=9)
    model = Recommender.fit(FILMS, None).extended(late)
    assert set(ids(model.recommend({1: 5}, 2))) == {2, 9}
    assert set(ids(model.recommend({9: 5}, 2))) == {1, 2}


def test_the_critics_get_only_films_that_they_have_not_seen():
    critics = load_dataset(dataset_path("critics"))
    model = Recommender.fit(critics.films, critics.ratings)
    assert titles(model, model.recommend(ratings_by(critics, "Toby")))[0] == "The Night Listener"


def test_a_catalogue_without_ratings_gives_personal_picks_from_content():
    films = load_dataset(dataset_path("tmdb-5000")).films
    model, id_of = Recommender.fit(films, None), dict(zip(films["title"], films["movie_id"], strict=True))
    for genre, liked in (
        ("Horror", ["The Conjuring", "Insidious", "Sinister"]),
        ("Animation", ["Up", "Shrek", "Cars"]),
    ):
        picks = model.recommend({id_of[title]: 5 for title in liked})
        assert sum(genre in model.film(pick.movie_id).genres for pick in picks) >= 8
        assert all(pick.because for pick in picks)
    assert min(model.film(pick.movie_id).votes for pick in model.recommend({})) > 3000


def test_a_model_fitted_without_the_blend_says_so():
    with pytest.raises(UnsupportedError, match="classic methods only"):
        classic(FILMS).recommend({1: 5})
