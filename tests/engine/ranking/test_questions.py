from collections import Counter

import numpy as np
import pandas as pd
import pytest

from engine.ranking.questions import MOST_OF_A_DECADE, MOST_OF_A_SERIES, ROUND
from engine.recommender import Recommender

NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine"]


def interview(model, stars_for, length=ROUND):
    ratings, asked = {}, []
    while len(asked) < length and (film := model.next_question(ratings, asked)) is not None:
        asked.append(film)
        if stars := stars_for(film):
            ratings[film] = stars
    return asked


@pytest.fixture(scope="module")
def two_crowds():
    """Films 0 to 29 are seen by a large crowd, and 30 to 59 by a smaller one."""
    rng = np.random.default_rng(0)
    films = pd.DataFrame({"movie_id": range(60), "year": 1950 + np.arange(60) * 7 % 60, "genres": [["Drama"]] * 60})
    films["title"] = [f"{NAMES[film % 10]}{NAMES[film // 10].lower()}" for film in range(60)]
    rows = [
        (user, film, rng.choice([3, 4, 5]))
        for user in range(200)
        for film in range(60)
        if rng.random() < (0.6 if (film < 30) == (user < 130) else 0.03)
    ]
    return Recommender.fit(films, pd.DataFrame(rows, columns=["user_id", "movie_id", "rating"]), blend=False)


@pytest.mark.parametrize("crowd", [range(30), range(30, 60)])
def test_it_finds_the_crowd_that_a_member_belongs_to(two_crowds, crowd):
    asked = interview(two_crowds, lambda film: 5 if film in crowd else None)
    assert sum(film in crowd for film in asked) >= 6


@pytest.mark.parametrize("stars", [5, 1, None])
def test_every_film_is_asked_once_and_then_there_is_nothing_left(two_crowds, stars):
    assert sorted(interview(two_crowds, lambda film: stars, 100)) == list(range(60))


@pytest.mark.parametrize("stars", [5, 1, None])
def test_a_round_is_not_one_series_or_one_decade(starter_model, stars):
    asked = interview(starter_model, lambda film: stars, 3 * ROUND)
    index = starter_model.index
    for start in range(0, len(asked), ROUND):
        positions = index.catalogue.known(asked[start : start + ROUND])
        assert max(Counter(index.series.series[positions]).values()) <= MOST_OF_A_SERIES
        assert max(Counter(index.catalogue.years[positions] // 10).values()) <= MOST_OF_A_DECADE


def test_a_member_who_knows_only_newer_films_is_soon_asked_about_them(starter_model):
    def is_new(film):
        return starter_model.film(film).year > 2000

    assert sum(map(is_new, interview(starter_model, lambda film: 4 if is_new(film) else None))) >= 3


def test_the_stars_given_steer_the_questions(starter_model):
    assert set(interview(starter_model, lambda film: 5)) != set(interview(starter_model, lambda film: 1))


def test_a_member_who_has_rated_every_famous_film_is_asked_about_another(starter_model):
    famous = [pick.movie_id for pick in starter_model.popular(n=1000, by="most-rated")]
    film = starter_model.next_question(dict.fromkeys(famous[:600], 4), [-5], exclude=famous[600:700])
    assert film in famous[700:]


def test_without_ratings_it_asks_about_well_known_films_of_different_kinds():
    genres = [["Horror"]] * 10 + [["Comedy"]] * 5 + [["Western"]] * 5
    titles = [name + suffix for suffix in ("wood", "field") for name in NAMES]
    films = pd.DataFrame({"movie_id": range(20), "title": titles, "year": None, "genres": genres})
    model = Recommender.fit(films.assign(votes=1000 - 10 * np.arange(20)), None)
    asked = interview(model, lambda film: None, 3)
    assert asked[0] == 0
    assert {genres[film][0] for film in asked} == {"Horror", "Comedy", "Western"}
    assert len(interview(Recommender.fit(films, None), lambda film: 4, 30)) == 20
