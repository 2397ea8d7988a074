"""What members of today get from the default model."""

import numpy as np
import pandas as pd
import pytest

from data.guide.reading import title_index
from engine import Filters
from engine.ranking.questions import ROUND
from tests.engine.small import ids, titles

TASTES = {
    "Horror": ("Hereditary; The Witch; Talk to Me; The Substance; Barbarian", lambda film: "Horror" in film.genres),
    "anime": ("Your Name; A Silent Voice; Suzume; Wolf Children; Perfect Blue", lambda film: "anime" in film.tags),
    "teen": (
        "Mean Girls 2004; Clueless; Easy A; 10 Things I Hate About You; Booksmart",
        lambda film: {"teen movie", "high school", "teen favourite", "girls' night", "coming of age"} & set(film.tags),
    ),
    "1940s": (
        "Double Indemnity; Laura 1944; The Philadelphia Story; Notorious 1946; Out of the Past",
        lambda film: film.year < 1965,
    ),
}


@pytest.fixture(scope="module")
def index(guide_model):
    return title_index(guide_model.films)


@pytest.fixture(scope="module")
def rating(index):
    return lambda typed, stars=5: {index.match(title).movie_id: stars for title in typed.split("; ")}


def films_of(model, picks):
    return [model.film(pick.movie_id) for pick in picks]


@pytest.mark.parametrize("taste", TASTES)
def test_five_films_of_a_kind_escape_the_prior(guide_model, rating, taste):
    loved, is_of_that_kind = TASTES[taste]
    picks = guide_model.recommend(rating(loved))
    assert sum(bool(is_of_that_kind(film)) for film in films_of(guide_model, picks)) >= 7, titles(guide_model, picks)


def test_a_reason_is_a_related_film_and_names_what_the_two_share(guide_model, rating):
    ratings = rating("Thor: Ragnarok; Arrival; Hereditary")
    for title, reason, shared in (
        ("Blade Runner 2049", "Arrival", "Denis Villeneuve"),
        ("Midsommar", "Hereditary", "Ari Aster"),
    ):
        pick = guide_model.explain(ratings, *rating(title))
        assert [guide_model.film(film_id).title for film_id in pick.because] == [reason]
        assert pick.shares[0] == shared


def test_hidden_gems_are_little_seen_today(guide_model, rating):
    fame = guide_model.films.set_index("movie_id")["fame"]
    gems = guide_model.recommend(rating("Iron Man; Black Panther; Dune 2021"), depth="hidden-gems")
    assert len(gems) == 10
    assert fame[ids(gems)].max() <= 50


def test_a_long_history_is_not_sent_to_the_famous_old_films(guide_model):
    films = guide_model.films
    logged = films[films["year"] >= 1995].nlargest(1500, "fame").sample(700, random_state=0)["movie_id"]
    picks = guide_model.recommend(dict.fromkeys(logged, 4))
    assert not {"Psycho", "Terminator 2: Judgment Day", "The Godfather"} & set(titles(guide_model, picks))


def test_popular_and_trending_are_of_today_and_no_estimate_is_a_count(guide_model):
    assert np.median([film.year for film in films_of(guide_model, guide_model.popular())]) >= 2005
    trending = films_of(guide_model, guide_model.popular(by="trending"))
    assert all(film.year >= 2024 and (film.votes, film.mean_stars) == (0, None) for film in trending)


@pytest.mark.parametrize(("typed", "year"), [("Dune", 2021), ("Parasite", 2019), ("Heat", 1995), ("EEAAO", 2022)])
def test_a_bare_title_is_the_film_best_known_today(guide_model, index, typed, year):
    assert guide_model.film(index.match(typed).movie_id).year == year


@pytest.mark.parametrize("typed", ["Suspiria", "Hamlen", "The Odyssey", "Avatar: The Tulkun Rider"])
def test_close_namesakes_and_lookalikes_are_asked_about(index, typed):
    assert index.match(typed).movie_id is None


def test_like_by_plot_compares_only_films_that_have_a_story(guide_model, rating):
    assert all(film.plot for film in films_of(guide_model, guide_model.similar(*rating("Anora"), by="plot")))


def test_a_series_is_not_taken_for_a_film(guide_model, index):
    assert [index.match(typed).series for typed in ("the bear", "Breaking Bad", "Fargo")] == [
        "The Bear",
        "Breaking Bad",
        "",
    ]
    assert index.match("the bear").movie_id is index.resolve("Fargo", 2014) is index.resolve("The Bear", 2022) is None
    assert index.near("Breaking Bad") == []
    assert guide_model.film(index.match("Fargo").movie_id).year == 1996


@pytest.mark.parametrize(("first", "last"), [(1900, 1984), (1985, 2014), (2015, 2030)])
def test_start_finds_a_members_era_within_three_questions(guide_model, first, last):
    answers, asked = {}, []
    for _ in range(ROUND):
        asked.append(film_id := guide_model.next_question(answers, asked))
        if first <= guide_model.film(film_id).year <= last:
            answers[film_id] = 5
    assert set(answers) & set(asked[:3])
    assert len(answers) >= 4


def test_a_film_that_comes_later_gets_descriptors_from_its_text(guide_model):
    plot = "A detective hunts a serial killer through a small town in the snow."
    late = pd.DataFrame(
        [{"movie_id": -1, "title": "Pale Orchard", "year": 2026, "genres": ["Crime", "Thriller"], "plot": plot}]
    )
    model = guide_model.extended(late.assign(expected_votes=5))
    assert {"serial killer", "detective", "small town"} <= set(model.film(-1).tags)
    gentle = late.assign(movie_id=-2, title="Paper Kites", genres=[["Romance"]], plot="First love, in a summer.")
    model = model.extended(gentle.assign(expected_votes=5))

    def serial_killers(ratings):
        picks = model.recommend(ratings, filters=Filters(to_year=2025))
        return sum("serial killer" in film.tags for film in films_of(model, picks))

    assert serial_killers({-1: 5}) >= 2
    assert serial_killers({-2: 5}) == serial_killers({}) == 0
    assert all("Crime" in film.genres for film in films_of(model, model.similar(-1, 5)))


@pytest.mark.parametrize("ratings", [100, 1000])
def test_a_long_narrow_history_gets_the_stars_of_the_exact_solution(guide_model, monkeypatch, ratings):
    horror = [pick.movie_id for pick in guide_model.popular("horror", ratings)]
    given = {movie_id: 1 + place * 7 % 9 / 2 for place, movie_id in enumerate(horror)}
    others = [pick.movie_id for pick in guide_model.popular(n=200)]
    iterated = guide_model.predict(given, others)
    monkeypatch.setattr("engine.scorers.guide._MOST_SOLVED_EXACTLY", ratings)
    assert iterated == pytest.approx(guide_model.predict(given, others), abs=0.03)
