"""Sequels and duplicate entries."""

import numpy as np
import pytest

from tests.engine.small import classic, films_of, ids


def series_of(model, *names):
    index = model.index
    films = sorted(map(index.catalogue.film, range(len(index.catalogue))), key=lambda film: film.votes)
    by_title = {film.title: film.movie_id for film in films}
    return [index.series.series[index.catalogue.position(by_title[name])] for name in names]


SERIES = [
    ["Alien", "Aliens", "Alien³", "Alien: Resurrection"],
    ["Rocky", "Rocky II", "Rocky V"],
    ["The Godfather", "The Godfather: Part II"],
    ["The Matrix", "The Matrix Reloaded"],
    ["Batman", "Batman Returns", "Batman Begins", "Batman & Robin"],
    ["Harry Potter and the Chamber of Secrets", "Harry Potter and the Goblet of Fire"],
    ["Raiders of the Lost Ark", "Indiana Jones and the Last Crusade"],
    ["The Bourne Identity", "The Bourne Supremacy", "The Bourne Ultimatum"],
    ["Ocean's Eleven", "Ocean's Twelve"],
    ["Die Hard", "Live Free or Die Hard"],
    ["Star Trek: First Contact", "Star Trek Into Darkness"],
    ["Star Wars: Episode IV - A New Hope", "Star Wars: Episode I - The Phantom Menace"],
    ["Jurassic Park", "The Lost World: Jurassic Park"],
    ["Mad Max", "The Road Warrior"],
]
STRANGERS = ["Blade", "Blade Runner", "American Beauty", "American History X", "The Wedding Singer", "Wedding Crashers"]
STRANGERS += ["About a Boy", "About Schmidt", "Love Actually", "Love and Death", "Die Another Day", "Apollo 13"]


def test_real_series_are_found_and_kept_apart(starter_model):
    groups = [*SERIES, *([title] for title in STRANGERS)]
    names = [title for group in groups for title in group]
    labels = dict(zip(names, series_of(starter_model, *names), strict=True))
    assert [group for group in groups if len({labels[title] for title in group}) > 1] == []
    assert len(set(labels.values())) == len(groups)


@pytest.fixture(scope="module")
def model():
    films = films_of(
        ("Saw", 2004, "Horror"),
        ("Saw II", 2005, "Horror"),
        ("Saw 3", 2006, "Horror"),
        ("Saw: A Carpenter's Life", 2010, "Documentary"),
        ("Ring, The", 2002, "Horror"),
        ("The Ring", 2002, "Horror"),
        ("The Ring", 1927, "Drama"),
        ("Untitled Horror Project", None, "Horror"),
        imdb_id=[1, 2, 3, 4, 5, None, 7, 5],
    )
    return classic(films)


def test_a_page_has_two_of_a_series_and_no_film_twice(model):
    series = model.index.series
    assert series.page(np.arange(8), 10).tolist() == [0, 1, 3, 4, 6]
    assert series.page(np.arange(1, 8), 3, beside=[0, 5]).tolist() == [1, 3, 6]


def test_a_duplicate_goes_with_its_original(model):
    assert ids(model.popular(exclude=[6])) == [1, 2, 3, 4, 7]
    assert not {6, 8} & set(ids(model.similar(5)))
    assert len({5, 6, 8} & set(ids(model.similar(1)))) == 1
    assert len({5, 6, 8} & set(ids(model.popular()))) == 1


def test_an_added_sequel_joins_its_series(model):
    extended = model.extended(films_of(("Saw X", 2023, "Horror"), ("The Ring Two", 2005, "Horror"), movie_id=[9, 10]))
    assert extended.index.series.series.tolist() == [0, 0, 0, 3, 4, 4, 6, 4, 0, 4]


def test_a_long_run_of_numbers_is_not_a_series():
    model = classic(films_of(*[(f"Reel {number}", 2000, "Horror|Comedy") for number in range(1, 19)]))
    assert len(set(model.index.series.series)) == 18
