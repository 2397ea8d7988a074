"""Kindred films, the filters, and films added after fitting."""

import numpy as np
import pandas as pd
import pytest

from data.datasets import load_dataset
from engine import Filters, Recommender
from engine.errors import UnknownFilmError, UnsupportedError, UsherError
from tests.benchmarks.kindred import BARE, found_in_top_ten, kindred_sets
from tests.datasets import dataset_path
from tests.engine.small import classic, films_of, ids, public, ratings_of, titles

ALIEN, TMDB_ALIEN, HOOP_DREAMS, WRATH_OF_KHAN = 1214, 348, 246, 1374
NEW_FILMS = films_of(
    ("Alien: Romulus", 2024, "Horror|Science Fiction"),
    ("Glass Tide", 2024, "Folk Tale"),
    ("Salt Road", 2025, "Folk Tale"),
    movie_id=[-1, -2, -3],
    votes=[500, None, None],
    plot=["Colonists meet a deadly creature on a space station.", "A selkie leaves her island.", "A selkie returns."],
    directors=[["Fede Álvarez"], ["A Newcomer"], ["A Newcomer"]],
    minutes=[119, 90, None],
)


def test_alien_gives_aliens_and_says_why(starter_model):
    picks = starter_model.similar(ALIEN)
    assert titles(starter_model, picks)[0] == "Aliens"
    assert "The Thing" in titles(starter_model, picks)
    assert picks[0].shares == ("Horror", "Sci-Fi")
    scores = [pick.score for pick in picks]
    assert scores == sorted(scores, reverse=True) and 0 < scores[-1] < scores[0] < 1
    assert starter_model.similar(ALIEN, 30)[:10] == picks


def test_a_documentary_gives_documentaries_and_not_blockbusters(starter_model):
    films = [starter_model.film(film) for film in ids(starter_model.similar(HOOP_DREAMS))]
    assert sum("Documentary" in film.genres for film in films) >= 8
    assert max(film.votes for film in films) < 100


def test_a_long_series_leaves_room_for_other_films(starter_model):
    own = [title.startswith("Star Trek") for title in titles(starter_model, starter_model.similar(WRATH_OF_KHAN))]
    assert own[0] and 3 <= sum(own) <= 7


@pytest.mark.parametrize("name", ["ml-latest-small", "movietweetings-100k"])
def test_finds_half_as_many_kindred_films_again_as_cosine(name):
    dataset = load_dataset(dataset_path(name))
    index = classic(dataset.films[BARE], dataset.ratings).index
    sets = kindred_sets(index)
    assert found_in_top_ten(index, sets, "both") >= 1.5 * found_in_top_ten(index, sets, "fans")


def test_works_without_ratings_and_names_what_is_shared():
    _, model = public("tmdb-5000")
    shares = {model.film(pick.movie_id).title: pick.shares for pick in model.similar(TMDB_ALIEN)}
    assert next(iter(shares)) == "Aliens"
    assert shares["Aliens"][0] == "Sigourney Weaver"
    assert shares["Blade Runner"][0] == "Ridley Scott"


def test_plots_with_no_word_in_common_meet_through_topics():
    plots = ["An astronaut in orbit.", "Aliens attack a spaceship.", "A bride plans her wedding."]
    new = films_of(("A", None, ""), ("B", None, ""), ("C", None, ""), movie_id=[-1, -2, -3], plot=plots)
    content = public("tmdb-5000")[1].extended(new).index.content
    first, *others = np.arange(content.size - 3, content.size)
    assert not content.pairwise(np.array([first]), np.array(others), {"words": 1}).any()
    space, wedding = content.pairwise(np.array([first]), np.array(others), {"topics": 1})[0]
    assert space > 2 * abs(wedding)


def test_scanning_agrees_with_pairs_across_fitted_and_added_films():
    content = public("tmdb-5000")[1].extended(NEW_FILMS).index.content
    rows, weights = np.array([0, 4803, 17, 4805]), np.array([1, 2, -0.5, 1])
    expected = weights @ content.pairwise(rows, np.arange(content.size))
    assert content.scan(rows, weights) == pytest.approx(expected, abs=1e-4)


def test_added_films_are_found_and_find_others(starter_model, tmp_path):
    starter_model.extended(NEW_FILMS[:2]).extended(NEW_FILMS).save(tmp_path / "model")
    model = Recommender.load(tmp_path / "model")
    assert len(model.films) == len(starter_model.films) + 3 and -1 not in starter_model
    assert model.film(-1).genres == ("Horror", "Sci-Fi")
    assert {"Alien", "Alien: Resurrection"} & set(titles(model, model.similar(-1)))
    assert -1 in ids(model.similar(ALIEN, 20))
    assert ids(model.similar(-2, 1)) == ids(model.similar(-2, 1, by="plot")) == [-3]
    assert model.similar(-2, 1)[0].shares == ("A Newcomer", "Folk Tale", "2020s")
    assert model.similar(-1, by="fans") == []
    assert ids(model.popular(filters=Filters(about="selkies", max_minutes=100))) == [-2]
    assert model.similar(ALIEN, by="fans") == starter_model.similar(ALIEN, by="fans")


def test_a_narrow_request_still_fills_its_page():
    _, model = public("tmdb-5000")
    filters = Filters(genres=("comedies", "crime"), without=("Action",), from_year=1990, to_year=1999, max_minutes=105)
    for picks in (model.popular(filters=filters), model.similar(TMDB_ALIEN, filters=filters)):
        films = [model.film(film) for film in ids(picks)]
        assert len(films) == 10
        assert all({"Comedy", "Crime"} <= set(film.genres) and "Action" not in film.genres for film in films)
        assert all(1990 <= film.year <= 1999 and film.minutes <= 105 for film in films)


def test_exclude_and_among():
    _, model = public("tmdb-5000")
    top = ids(model.popular(n=4))
    assert ids(model.popular(n=2, exclude=[*top[:2], -7])) == top[2:]
    assert ids(model.popular(among=[top[3], top[1], -7])) == [top[1], top[3]]
    assert model.popular(among=[]) == model.popular(n=0) == model.similar(TMDB_ALIEN, -1) == []


@pytest.mark.parametrize(
    ("about", "words"),
    [
        ("Zombies!", ["zombie"]),
        ("a film about time travelling", ["time"]),
        ("vampire xqzzy", ["vampire"]),
    ],
)
def test_about_matches_plots_and_tags(about, words):
    _, model = public("tmdb-5000")
    films = [model.film(film) for film in ids(model.popular(filters=Filters(about=about)))]
    assert len(films) == 10
    assert sum(word in " ".join((film.plot, *film.tags)).lower() for film in films for word in words) >= 5


def test_about_keeps_a_phrase_together_and_never_pads_a_list():
    _, model = public("tmdb-5000")

    def found(about, *genres):
        return {model.film(film).title for film in ids(model.popular(n=50, filters=Filters(genres, about=about)))}

    assert "Army of Darkness" in (horror := found("time travel", "horror"))
    assert len(horror) < 10
    assert horror.isdisjoint({"The Conjuring 2", "Aliens", "The Purge"})
    for one, several in (("cowboy", "cowboys"), ("spy", "spies"), ("wedding", "weddings")):
        assert found(one) == found(several) != set()
    assert len(found("plane") & found("plan")) < 5
    assert model.popular(filters=Filters(about="xqzzy")) == []
    for useless in ("the and of", "word " * 100):
        with pytest.raises(UsherError, match=r"no words|characters"):
            model.popular(filters=Filters(about=useless))


@pytest.mark.parametrize(
    ("filters", "missing"),
    [
        (Filters(about="heist"), "plots or tags"),
        (Filters(max_minutes=90), "runtimes"),
        (Filters(from_year=1990), "years"),
        (Filters(without=("Horror",)), "genres"),
    ],
)
def test_a_filter_is_never_ignored(filters, missing):
    model = classic(pd.DataFrame({"movie_id": [1, 2], "title": ["Alien", "Heat"]}))
    with pytest.raises(UnsupportedError, match=missing):
        model.popular(filters=filters)


def test_unreleased_and_unpickable_films_are_in_no_list():
    films = films_of(
        *[(title, None, "Drama") for title in ("Seed", "Out", "Coming", "A series")],
        released=["2001-01-01", None, "2200-01-01", None],
        pickable=[True, None, True, False],
    )
    model = classic(films, ratings_of(*[(1, film, 5) for film in (1, 2, 3, 4)]))
    assert ids(model.popular()) == [1, 2]
    assert all(ids(model.similar(1, by=by)) == [2] for by in ("both", "fans", "plot"))
    assert model.film(3).year == 2200


def test_bad_requests(starter_model):
    with pytest.raises(UnknownFilmError):
        starter_model.similar(-5)
    with pytest.raises(UsherError, match="Choose from: plot, fans, both"):
        starter_model.similar(ALIEN, by="vibes")
    with pytest.raises(UsherError, match="after the last"):
        starter_model.popular(filters=Filters(from_year=2000, to_year=1990))
