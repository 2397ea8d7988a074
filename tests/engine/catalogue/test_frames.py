"""What the engine makes of the frames and ratings that it is given."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Film, Recommender
from engine.catalogue.frames import RatingTable
from engine.errors import UnknownFilmError, UsherError
from tests.engine.small import classic, films_of, ids, ratings_of

FILMS = films_of(("Matrix, The", 1999, "Action|Sci-Fi"), ("Up", 2009, "Children"), ("Ran", None, "(no genres listed)"))
RATING = st.tuples(st.sampled_from("abc"), st.integers(1, 4), st.sampled_from([0.5, 3.0, 5.0]), st.integers(1, 3))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(RATING, max_size=15))
def test_the_latest_rating_counts_and_unknown_films_do_not(rows):
    rows = [("a", 1, 2.0, 1), *rows]
    expected = {(user, film): stars for user, film, stars, _ in sorted(rows, key=lambda row: row[3]) if film < 4}
    movie_ids = np.array([3, 1, 2])
    table = RatingTable.of(ratings_of(*rows), movie_ids)
    cells = table.stars.tocoo()
    assert (
        dict(zip(zip(table.user_ids[cells.row], movie_ids[cells.col], strict=True), cells.data, strict=True))
        == expected
    )
    assert table.stars.nnz == len(expected) == len(table.timestamps)


def test_blank_ratings_are_left_out_and_column_types_do_not_matter():
    plain = ratings_of((1, 1, 4.0), (2, 1, 5.0), (2, 2, None), (None, 2, 3.0))
    dated = plain.assign(timestamp=pd.to_datetime(["2020-01-01", None, "2021-01-01", "2021-01-01"]))
    mixed = plain.assign(user_id=[1, "two", "two", None])
    for ratings in (
        plain,
        plain.convert_dtypes(),
        plain.astype({"movie_id": str}),
        plain.astype("category"),
        dated,
        mixed,
    ):
        model = classic(FILMS, ratings)
        assert model.film(1) == Film(1, "The Matrix", 1999, ("Action", "Sci-Fi"), votes=2, mean_stars=4.5)
        assert model.film(2).votes == 0


@pytest.mark.parametrize(
    ("films", "ratings", "message"),
    [
        (FILMS.drop(columns="title"), None, "no title column"),
        (FILMS[:0], None, "no films"),
        (FILMS.assign(movie_id=[1, 2, 2]), None, "2 is there more than once"),
        (FILMS.assign(movie_id=[1, 2.5, 3]), None, "whole number, not “2.5”"),
        (FILMS, ratings_of((1, 1, 4)).drop(columns="rating"), "no rating column"),
        (FILMS, ratings_of((1, 1, 4), (1, 2, 10)), "0.5 to 5 stars, but one is “10”"),
        (FILMS, ratings_of((1, 1, "good")), "one is “good”"),
        (FILMS, ratings_of((1, 99, 4)), "None of the ratings"),
    ],
)
def test_bad_frames_get_a_clear_error(films, ratings, message):
    with pytest.raises(UsherError, match=message):
        classic(films, ratings)


@pytest.mark.parametrize("stars", [0, 5.5, float("nan"), None, "4", [4]])
def test_a_members_bad_rating_gets_a_clear_error(stars):
    with pytest.raises(UsherError, match=r"0\.5 to 5"):
        classic(FILMS).index.catalogue.member({1: stars})


@pytest.mark.parametrize("ratings", [None, pd.DataFrame(), ratings_of((1, 1, 5)), ratings_of((1, 1, None))])
@pytest.mark.parametrize("size", [1, 3])
def test_tiny_datasets_answer_and_survive_saving(size, ratings, tmp_path):
    classic(FILMS[:size], ratings).save(tmp_path)
    model = Recommender.load(tmp_path)
    assert ids(model.popular()) == [1, 2, 3][:size]
    assert sorted(ids(model.similar(1))) == [2, 3][: size - 1]
    assert all(np.isfinite([pick.score, pick.stars]).all() for pick in model.similar(1))


def test_ids_are_not_positions():
    model = classic(FILMS.set_axis([7, 7, 0]), ratings_of((1, 2, 5))).relabelled([2**40, -3, 0])
    assert ids(model.popular()) == [-3, 2**40, 0]
    assert model.film(0) == Film(0, "Ran")
    assert all(stranger not in model for stranger in (1, 2**70, "Up", None))
    assert model.index.catalogue.member({0: 3, 1: 4, 2**40: 5}).stars.tolist() == [5, 3]
    with pytest.raises(UnknownFilmError):
        model.film(1)
    with pytest.raises(UsherError, match="3 films, but 2 ids"):
        model.relabelled([1, 2])


def test_films_gives_back_the_light_columns():
    films = classic(FILMS.assign(imdb_id=[133093, None, 89881], plot="Long")).films
    assert set(films) == {"movie_id", "title", "year", "genres", "votes", "pickable", "imdb_id"}
    assert films.iloc[0].tolist() == [1, "Matrix, The", 1999, ("Action", "Sci-Fi"), 0, True, 133093]
    assert films["year"].isna().tolist() == [False, False, True]


def test_genres_answer_to_their_other_names():
    model = classic(FILMS)
    assert model.genres == ("Action", "Children", "Sci-Fi")
    assert {model.genre(text) for text in ("Science Fiction", " SCIFI ", "sci fi movies")} == {"Sci-Fi"}
    assert [model.genre(text) for text in ("family", "kids", "acton")] == ["Children", "Children", "Action"]
    with pytest.raises(UsherError, match="Choose from: Action, Children, Sci-Fi"):
        model.genre("polka")


def test_imax_is_a_filter_but_no_genre():
    model = classic(films_of(("Heat", 1995, "Crime"), ("Inception", 2010, "Crime|IMAX")))
    assert model.genres == model.film(2).genres == ("Crime",)
    assert [pick.movie_id for pick in model.popular("imax")] == [2]
    with pytest.raises(UsherError, match=r"Choose from: Crime\.$"):
        model.genre("polka")
