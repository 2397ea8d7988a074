"""What members of very different tastes get from the starter pack."""

import itertools
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from engine import TitleIndex
from engine.picks import Filters
from tests.engine.small import ids, titles

HORROR = "Halloween 1978; The Shining; The Exorcist; A Nightmare on Elm Street 1984; The Thing 1982"
FAMILY = "Toy Story; Finding Nemo; The Lion King; Shrek; Monsters Inc"
ARTHOUSE = "Persona; 8 1/2; Stalker; In the Mood for Love; The 400 Blows"
HITS = "Forrest Gump; Titanic 1997; The Matrix; Pulp Fiction; Toy Story; Jurassic Park"


@pytest.fixture(scope="module")
def rating(starter_model):
    index = TitleIndex(starter_model.films)
    return lambda typed, stars=5: {index.search(title)[0]: stars for title in typed.split("; ")}


@pytest.fixture(scope="module")
def members(starter_model, rating):
    films = starter_model.films
    westerns = films[(films["votes"] == 1) & films["genres"].map(lambda genres: "Western" in genres)]
    random = np.random.default_rng(0)
    return {
        "horror": rating(HORROR),
        "recent horror": rating("The Ring 2002; Saw; The Conjuring; 28 Days Later; Scream", 4.5),
        "family": rating(FAMILY),
        "arthouse": rating(ARTHOUSE),
        "documentaries": rating("Hoop Dreams; Man on Wire; Grizzly Man; The Fog of War"),
        "romance": rating("Notting Hill; Love Actually; Pretty Woman; Ghost", 4) | rating("Fight Club; Saw", 1),
        "obscure westerns": dict.fromkeys(westerns["movie_id"][:5], 5),
        "one rating": rating("Spirited Away"),
        "hates everything": rating(HITS, 1),
        "3,000 ratings": {film: random.integers(1, 11) / 2 for film in films.nlargest(3000, "votes")["movie_id"]},
    }


def count_of(genre, model, picks):
    return sum(genre in model.film(pick.movie_id).genres for pick in picks)


@pytest.mark.parametrize(
    ("member", "genre"),
    [
        ("horror", "Horror"),
        ("recent horror", "Horror"),
        ("family", "Children"),
        ("documentaries", "Documentary"),
        ("romance", "Romance"),
        ("obscure westerns", "Western"),
    ],
)
def test_a_narrow_taste_gets_its_own_kind_of_film(starter_model, members, member, genre):
    assert count_of(genre, starter_model, starter_model.recommend(members[member])) >= 7


def test_different_tastes_get_different_lists(starter_model, members):
    lists = [set(ids(starter_model.recommend(members[name]))) for name in ("horror", "family", "arthouse", "romance")]
    assert max(len(one & other) for one, other in itertools.combinations(lists, 2)) <= 1


@pytest.mark.parametrize("depth", ["balanced", "crowd-pleasers", "hidden-gems"])
def test_every_page_is_full_and_keeps_the_promises(starter_model, members, depth):
    index = starter_model.index
    for name, ratings in members.items():
        picks = starter_model.recommend(ratings, depth=depth)
        assert len(set(ids(picks)) - set(ratings)) == 10, name
        assert [pick.score for pick in picks] == sorted((pick.score for pick in picks), reverse=True)
        assert [pick.stars for pick in picks] == pytest.approx(starter_model.predict(ratings, ids(picks)), abs=1e-4)
        assert min(pick.stars for pick in picks) >= min(3, np.mean(list(ratings.values()))), name
        assert max(Counter(index.series.series[index.catalogue.known(ids(picks))]).values()) <= 2, name
        assert all(bool(pick.because) == (name != "hates everything") for pick in picks), name
        assert all(ratings[film] >= 4 for pick in picks for film in pick.because), name


def test_a_newcomer_gets_films_that_many_people_like(starter_model):
    picks = starter_model.recommend({})
    assert set(ids(picks)) <= set(ids(starter_model.popular(n=40)))
    assert len(picks) == 10


def test_the_reason_is_the_related_film(starter_model, rating):
    member = rating("Alien; Toy Story; Annie Hall; The Godfather")
    for film, reason in (("Aliens", "Alien"), ("Toy Story 2", "Toy Story"), ("Manhattan 1979", "Annie Hall")):
        pick = starter_model.explain(member, *rating(film))
        assert starter_model.film(pick.because[0]).title == reason
        assert pick.shares
    assert starter_model.explain(rating(HORROR), *rating("Sense and Sensibility")).because == ()
    (alien,) = rating("Alien")
    assert alien not in starter_model.explain(member, alien).because


@pytest.mark.parametrize(
    ("film", "kindred"),
    [("Alien", "Aliens"), ("Toy Story", "Toy Story 2"), ("Kill Bill Vol 1", "Kill Bill Vol 2"), ("Scream", "Scream 2")],
)
def test_a_low_rating_pushes_a_kindred_film_down(starter_model, rating, film, kindred):
    others = rating("Fargo; Groundhog Day; Die Hard; Amelie", 4)
    loved, unrated, hated = (
        starter_model.explain(others | opinion, *rating(kindred)) for opinion in (rating(film), {}, rating(film, 1))
    )
    assert loved.score > unrated.score > hated.score
    assert loved.stars > unrated.stars > hated.stars


def test_a_narrow_request_fills_its_page_from_the_long_tail(starter_model, members):
    picks = starter_model.recommend(members["family"], filters=Filters(genres=("Western",), to_year=1950))
    films = [starter_model.film(pick.movie_id) for pick in picks]
    assert [film.year <= 1950 and "Western" in film.genres for film in films] == [True] * 10


def test_long_lists_are_full_and_pages_continue_them(starter_model, members):
    assert len(starter_model.recommend(members["family"], 500)) == 500
    first = ids(starter_model.recommend(members["family"]))
    assert ids(starter_model.recommend(members["family"], 5, exclude=first[:5])) == first[5:]


def test_films_beside_the_page_count_towards_two_of_a_series(starter_model, rating):
    member = rating("Harry Potter and the Chamber of Secrets; Harry Potter and the Goblet of Fire")
    beside = rating("Harry Potter and the Prisoner of Azkaban; Harry Potter and the Half-Blood Prince")
    for on_page, expected in (((), 2), (beside, 0)):
        listed = titles(starter_model, starter_model.recommend(member, beside=on_page))
        assert sum("Harry Potter" in title for title in listed) == expected


def test_depth_moves_from_famous_films_to_personal_unknown_ones(starter_model, members):
    famous = set(starter_model.films.nlargest(1000, "votes")["movie_id"])
    lists = [starter_model.recommend(members["horror"], depth=d) for d in ("crowd-pleasers", "balanced", "hidden-gems")]
    votes = [sum(starter_model.film(pick.movie_id).votes for pick in picks) for picks in lists]
    assert votes[0] > votes[1] > votes[2]
    assert famous.isdisjoint(ids(lists[2]))
    assert count_of("Horror", starter_model, lists[2]) >= 8


def test_new_films_reach_those_whom_they_suit_and_ratings_of_them_count(starter_model, rating):
    genres = [["Horror", "Thriller"]] * 4 + [["Animation", "Children", "Adventure"]] * 4
    names = ["Smile", "Barbarian", "Longlegs", "Nope", "Encanto", "Luca", "Elemental", "Flow"]
    new = pd.DataFrame({"movie_id": range(-8, 0), "title": names, "year": 2022, "genres": genres})
    model = starter_model.extended(new.assign(expected_votes=120))
    for liked, genre, fourth in (([-8, -7, -6], "Horror", -5), ([-4, -3, -2], "Children", -1)):
        picks = model.recommend(dict.fromkeys(liked, 5))
        assert picks[0].movie_id == fourth
        older = [pick for pick in picks if pick.movie_id > 0]
        assert count_of(genre, model, older) >= 0.8 * len(older) > 0
        # Training differs with the seed and the processor, so other genres must trail by a wide margin.
        strays = [pick for pick in model.recommend(dict.fromkeys(liked, 5), 200) if not count_of(genre, model, [pick])]
        assert 1.5 * next(pick.score for pick in strays if pick.movie_id > 0) < older[3].score
    assert min(ids(model.recommend(rating(ARTHOUSE)))) > 0
