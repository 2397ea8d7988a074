import pandas as pd
import pytest

from engine import TitleIndex
from engine.picks import Filters

NEW = range(900_000, 900_012)
CLASSICS = ["Halloween 1978", "The Exorcist", "The Thing 1982", "The Evil Dead", "Scream 1996", "Carrie 1976"]


@pytest.fixture(scope="module")
def model(starter_model):
    titles = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine", "Rowan", "Yew"]
    films = {"movie_id": NEW, "title": titles, "year": 2024, "genres": [["Horror"]] * len(NEW), "expected_votes": 5}
    return starter_model.extended(pd.DataFrame(films))


@pytest.fixture(scope="module")
def classics(starter_model):
    index = TitleIndex(starter_model.films)
    return {index.match(title).movie_id: 5 for title in CLASSICS}


@pytest.mark.parametrize(("rated", "least", "most"), [(0, 0, 2), (2, 2, 4), (4, 4, 6)])
def test_new_films_have_the_share_of_a_list_that_they_have_of_the_members_ratings(model, classics, rated, least, most):
    picks = model.recommend(classics | dict.fromkeys(NEW[:rated], 5), 10)
    assert len({pick.movie_id for pick in picks}) == 10
    assert least <= sum(pick.movie_id in NEW for pick in picks) <= most
    assert [pick.score for pick in picks] == sorted((pick.score for pick in picks), reverse=True)


def test_places_for_new_films_never_override_a_filter(model, classics):
    picks = model.recommend(classics | dict.fromkeys(NEW[:4], 5), 10, filters=Filters(to_year=2000))
    assert [model.film(pick.movie_id).year <= 2000 for pick in picks] == [True] * 10


def test_famous_new_films_take_no_more_than_their_share_unless_nothing_else_fits(model, classics):
    hits = {"movie_id": range(910_000, 910_012), "title": [f"{letter}x" * 3 for letter in "abcdefghijkl"], "year": 2024}
    model = model.extended(pd.DataFrame(hits | {"genres": [["Horror"]] * 12, "expected_votes": 3000}))
    ratings = classics | dict.fromkeys(NEW[:2], 5)
    assert sum(pick.movie_id >= NEW[0] for pick in model.recommend(ratings, 10)) == 4
    assert len(model.recommend(ratings, 10, filters=Filters(from_year=2020))) == 10
