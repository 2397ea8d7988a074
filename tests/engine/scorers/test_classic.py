"""The four classic methods against their published figures and against plain implementations."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from engine import Filters
from engine.catalogue.frames import RatingTable
from engine.catalogue.ratings import RatingSample
from engine.errors import UnsupportedError, UsherError
from engine.scorers.neighbours import nearest_users
from tests.engine.small import classic, films_of, ids, public, ratings_by, ratings_of, titles

AVATAR, MINIONS, HALF_BLOOD_PRINCE = 19995, 211672, 767
ALIEN = 1214
CRITICS = "critics/movie_rating.csv"
DAY = 86_400


def test_popular_follows_the_datasets_own_figure():
    _, model = public("tmdb-5000")
    shared = ["Guardians of the Galaxy", "Mad Max: Fury Road"]
    assert titles(model, model.popular(n=5)) == ["Minions", "Interstellar", "Deadpool", *shared]
    science_fiction = ["Interstellar", *shared, "Jurassic World", "Dawn of the Planet of the Apes"]
    assert titles(model, model.popular("Science Fiction", 5)) == science_fiction
    assert titles(model, model.popular("sci-fi", 5)) == science_fiction
    assert titles(model, model.popular(n=2, by="box-office")) == ["Avatar", "Titanic"]
    assert titles(model, model.popular(n=1, by="top-rated")) == ["The Shawshank Redemption"]
    assert {model.film(film).year for film in ids(model.popular(by="trending"))} == {2016}
    assert model.has_popularity


def test_each_ranking_has_its_own_winner():
    films = films_of(*[(title, 2000, "Drama") for title in ("Liked", "Seen", "Loved", "Fresh", "One vote")])
    old, new = DAY, 1000 * DAY
    ratings = ratings_of(
        *[(user, 1, 4.0, old) for user in range(30)],
        *[(user, 2, 2.0, None) for user in range(40)],
        *[(user, 3, 4.5, old) for user in range(20)],
        *[(user, 4, 3.0, new) for user in range(5)],
        (0, 5, 5.0, old),
    )
    model = classic(films, ratings)
    winners = {by: model.popular(n=1, by=by)[0] for by in ("popular", "most-rated", "top-rated", "trending")}
    assert titles(model, winners.values()) == ["Liked", "Seen", "Loved", "Fresh"]
    assert [pick.score for pick in winners.values()] == pytest.approx([30, 40, (90 + 19.2 * 310 / 96) / 39.2, 5])
    assert not model.has_popularity
    with pytest.raises(UnsupportedError, match="box-office"):
        model.popular(by="box-office")
    with pytest.raises(UsherError, match="Choose from: popular, top-rated"):
        model.popular(by="best")


def test_plot_matrix_and_cosines():
    index = public("tmdb-5000")[1].index
    assert index.plots.counts.fitted.values.T.shape == (4803, 22179)
    assert index.plots.cosines(index.catalogue, 0)[1:3] == pytest.approx([0.03410854, 0.01390903], abs=1e-8)


@pytest.mark.parametrize(
    ("film", "expected"),
    [
        (AVATAR, ["Apollo 18", "The American"]),
        (MINIONS, ["Despicable Me 2", "Stuart Little 2", "Stuart Little"]),
        (
            HALF_BLOOD_PRINCE,
            [
                f"Harry Potter and the {name}"
                for name in ("Goblet of Fire", "Order of the Phoenix", "Chamber of Secrets", "Prisoner of Azkaban")
            ],
        ),
    ],
)
def test_plot_lists(film, expected):
    _, model = public("tmdb-5000")
    assert titles(model, model.similar(film, len(expected), by="plot")) == expected


@pytest.mark.parametrize(("weights", "vectorizer"), [("tfidf", TfidfVectorizer), ("counts", CountVectorizer)])
def test_plot_scores_are_scikit_learns(weights, vectorizer):
    dataset, model = public("tmdb-5000")
    films = dataset.films
    texts = films["original_title"] + " " + films["plot"] + " " + films["genres"].str.join(" ")
    matrix = vectorizer(stop_words="english").fit_transform(texts)
    expected = np.sort(cosine_similarity(matrix[[0]], matrix)[0])[-2:-12:-1]
    assert [pick.score for pick in model.similar(AVATAR, by="plot", weights=weights)] == pytest.approx(expected)


def critics_similarities(name, similarity):
    dataset, model = public(CRITICS)
    audience = model.index.audience
    found = nearest_users(audience, model.index.catalogue.member(ratings_by(dataset, name)), similarity, user=name)
    names = {audience.rows_of(critic)[0]: critic for critic in dataset.ratings["user_id"]}
    return {names[row]: value for row, value in zip(found.rows, found.similarities, strict=True)}


def critics_predictions(name, **options):
    dataset, model = public(CRITICS)
    picks = model.recommend(ratings_by(dataset, name), method="neighbours", user=name, **options)
    return {model.film(pick.movie_id).title: pick.score for pick in picks}


def test_tobys_similarities():
    expected = {
        "Lisa Rose": 0.9912407,
        "Mick LaSalle": 0.9244735,
        "Claudia Puig": 0.8934051,
        "Jack Matthews": 0.6628490,
        "Gene Seymour": 0.3812464,
    }
    assert critics_similarities("Toby", "pearson") == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(
    ("similarity", "expected"),
    [("cosine", 32.25 / np.sqrt(37.25 * 30.75)), ("euclidean", 1 / (1 + np.sqrt(3.5))), ("jaccard", 3 / 6)],
)
def test_other_similarities(similarity, expected):
    assert critics_similarities("Toby", similarity)["Lisa Rose"] == pytest.approx(expected)


def test_only_what_beats_tobys_mean_is_recommended():
    expected = {"The Night Listener": 3.347790, "Lady in the Water": 2.832550, "Just My Luck": 2.530981}
    everything = critics_predictions("Toby", everything=True)
    assert everything == pytest.approx(expected, abs=1e-6)
    assert list(everything) == list(expected)
    assert np.mean(list(ratings_by(public(CRITICS)[0], "Toby").values())) == pytest.approx(3.166667, abs=1e-6)
    assert list(critics_predictions("Toby")) == ["The Night Listener"]


@pytest.mark.parametrize(
    ("critic", "expected"),
    [("Claudia Puig", {"Lady in the Water": 2.856137}), ("Jack Matthews", {"Just My Luck": 2.409926})],
)
def test_complete_observations_only(critic, expected):
    assert critics_predictions(critic, everything=True, complete_only=True) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("similarity", ["pearson", "cosine", "euclidean", "jaccard"])
def test_neighbours_put_no_obscure_film_on_top(similarity):
    dataset, model = public("ml-latest-small")
    for user in range(1, 611, 20):
        ratings = ratings_by(dataset, user)
        picks = model.recommend(ratings, method="neighbours", similarity=similarity, user=user)
        scores = [pick.score for pick in picks]
        mean = np.mean(list(ratings.values()))
        assert len(picks) == 10 or mean > 4.3
        assert scores == sorted(scores, reverse=True)
        assert all(score > mean for score in scores)
        assert all(model.film(film).votes > 10 for film in ids(picks))
        assert not set(ids(picks)) & set(ratings)


def test_neighbours_with_little_to_go_on():
    _, model = public("ml-latest-small")
    assert model.recommend({}, method="neighbours") == []
    assert model.recommend({1: 3.7, 2: 3.7, 356: 3.7}, method="neighbours") == []
    horror = model.recommend({1: 2, ALIEN: 5, 356: 3}, method="neighbours", filters=Filters(genres=("horror",)))
    assert horror and all("Horror" in model.film(film).genres for film in ids(horror))
    with pytest.raises(UnsupportedError, match="rated by everyone"):
        model.recommend({1: 2, ALIEN: 5}, method="neighbours", complete_only=True)


def test_methods_that_need_ratings_say_so():
    model = classic(films_of(("Alien", 1979, "Horror"), ("Heat", 1995, "Crime")))
    with pytest.raises(UnsupportedError, match="no ratings"):
        model.recommend({1: 5}, method="neighbours")
    with pytest.raises(UnsupportedError, match="no ratings"):
        model.similar(1, by="fans")


def test_fans_is_the_cosine_of_rating_columns():
    dataset, model = public("ml-latest-small")
    columns = dataset.ratings.pivot(index="movie_id", columns="user_id", values="rating").fillna(0)
    expected = pd.Series(cosine_similarity(columns.loc[[ALIEN]], columns)[0], columns.index).drop(ALIEN).nlargest(10)
    picks = model.similar(ALIEN, by="fans")
    assert titles(model, picks)[0] == "Aliens"
    assert {pick.movie_id: pick.score for pick in picks} == pytest.approx(expected.to_dict(), abs=1e-5)


def test_a_sampled_audience_keeps_the_long_tail_whole_and_its_cosines_close():
    dataset, model = public("ml-latest-small")
    catalogue, exact = model.index.catalogue, model.index.audience
    sample = RatingSample.fit(
        RatingTable.of(dataset.ratings, catalogue.movie_ids), most_ratings=50_000, fewest_raters=10
    )
    kept, tail = np.diff(sample.by_film.indptr), catalogue.votes <= 10
    assert sample.by_user.nnz < 0.75 * exact.by_user.nnz
    assert (kept[tail] == catalogue.votes[tail]).all() and kept[~tail].min() == 10
    assert (sample.by_user.tocoo().row < sample.horizons[sample.by_user.indices]).all()
    alien, known = catalogue.position(ALIEN), catalogue.votes > 50
    assert np.abs(sample.cosines(alien) - exact.cosines(alien))[known].mean() < 0.06
