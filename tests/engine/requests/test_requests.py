"""Reading requests and picking films for them, on the default model and without the sentence model."""

from dataclasses import asdict, fields

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from data.guide.reading import title_index
from engine import Filters
from engine.content.terms import stem
from engine.errors import UsherError
from engine.requests import intents
from engine.requests.assistant import Assistant
from engine.requests.request import Request
from engine.search.index import plain
from engine.search.lexicon import women_directors
from tests.benchmarks import requests as benchmark


@pytest.fixture(scope="module")
def assistant(guide_model):
    return Assistant(guide_model, title_index(guide_model.films))


def understood(assistant, *messages):
    """The request's fields that say anything, with titles for ids and labels for topics."""
    request, model = assistant.request(messages).request, assistant.model
    said = {each.name: getattr(request, each.name) for each in fields(request)}
    said = {name: value for name, value in said.items() if value != asdict(Request())[name]}
    said |= {name: [model.film(film).title for film in said[name]] for name in ("like", "unlike") if name in said}
    said |= {name: list(map(model.index.search.label, said[name])) for name in ("wanted", "unwanted") if name in said}
    return {
        name: value
        for name, value in said.items()
        if name not in ("skipped", "earlier_films", "earlier_topics", "hints")
    }


def films(assistant, *messages, **options):
    return [assistant.model.film(pick.movie_id) for pick in assistant.picks(messages, **options)]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("a comedy under 100 minutes", {"wanted": ["comedy"], "max_minutes": 100}),
        ("sci-fi under 1.5 hours", {"wanted": ["sci-fi"], "max_minutes": 90}),
        ("a comedy no longer than 2 hours", {"wanted": ["comedy"], "max_minutes": 120}),
        ("a comedy longer than an hour and a half", {"wanted": ["comedy"], "min_minutes": 90}),
        ("no horror under two hours", {"unwanted": ["horror"], "max_minutes": 120}),
        ("westerns from the nineties", {"wanted": ["western"], "from_year": 1990, "to_year": 1999}),
        ("a film noir before 1960", {"wanted": ["noir"], "to_year": 1959}),
        ("a romcom 2005-2010", {"wanted": ["romcom"], "from_year": 2005, "to_year": 2010}),
        ("a thriller, nothing older than 2010", {"wanted": ["thriller"], "from_year": 2010}),
        ("classic horror", {"wanted": ["horror"], "to_year": 1979, "depth": "crowd-pleasers"}),
        ("a drama set in the 60s", {"wanted": ["drama", "set in the 1960s"]}),
        ("something for a 7 year old", {"wanted": ["for children"], "age": 7}),
        ("something not scary but funny", {"wanted": ["funny"], "unwanted": ["scary"]}),
        ("no horror movies or romances", {"unwanted": ["horror", "romance"]}),
        ("nothing but comedies", {"wanted": ["comedy"]}),
        ("no superheroes pls, just a good action film", {"wanted": ["action"], "unwanted": ["superhero"]}),
        ("non-disney animated films", {"wanted": ["animation"], "unwanted": ["Disney"]}),
        ("horror or thriller", {"wanted": ["horror or thriller"]}),
        ("I like scary movies", {"wanted": ["scary"]}),
        ("a good anime movie", {"wanted": ["anime"]}),
        ("hidden gem sci-fi", {"wanted": ["sci-fi"], "depth": "hidden-gems"}),
        ("anything with florence pugh", {"wanted": ["Florence Pugh"]}),
        ("a good Hitchcock", {"wanted": ["Alfred Hitchcock"]}),
        ("something by scorcese", {"wanted": ["Martin Scorsese"]}),
        ("political thriller set in the cold war", {"wanted": ["political thriller", "cold war"]}),
        ("like Heat and Collateral but funnier", {"like": ["Heat", "Collateral"], "wanted": ["funny"]}),
        ("movies like get out", {"like": ["Get Out"]}),
        ("similar to eternal sunshine", {"like": ["Eternal Sunshine of the Spotless Mind"]}),
        ("something like Blade Runner 2049", {"like": ["Blade Runner 2049"]}),
        ("like When Harry Met Sally... (1989)", {"like": ["When Harry Met Sally..."]}),
        ("something in space but not star wars", {"wanted": ["space"], "unwanted": ["Star Wars"]}),
        ("something to put on while I fold laundry", {"wanted": ["light"]}),
        ("not in the mood for anything heavy", {"unwanted": ["heavy"]}),
        ("creepy but no gore, my flatmate faints at blood", {"wanted": ["creepy"], "unwanted": ["gory"]}),
        ("a war film, violence isn't my thing", {"wanted": ["war"], "unwanted": ["violent"]}),
        ("steer clear of anything with zombies", {"unwanted": ["zombies"]}),
        ("a cartoon, she is scared of ghosts", {"wanted": ["animation"], "unwanted": ["ghosts"]}),
        ("anime outside of ghibli", {"wanted": ["anime"], "unwanted": ["Studio Ghibli"]}),
        ("a musical for people who hate musicals", {"wanted": ["musical"], "unwanted": ["the usual kind"]}),
        ("spy films, I've seen every Bond", {"wanted": ["spy", "James Bond"], "unwanted": ["James Bond"]}),
        ("stuck at the airport for 5 hours, something gripping", {"wanted": ["tense"]}),
        ("a courtroom film with my wife", {"wanted": ["courtroom"]}),
        ("a comedy, I have 90 minutes", {"wanted": ["comedy"], "max_minutes": 90}),
        ("a comedy, I'm thinking vampires", {"wanted": ["comedy", "vampires"]}),
        ("need something dumb n fun", {"wanted": ["mindless", "fun"]}),
        ("find me a documentry", {"wanted": ["documentary"]}),
        ("a british comedy innit", {"wanted": ["British", "comedy"]}),
        ("a cartoon, she gets scared really easily", {"wanted": ["animation"], "unwanted": ["scary"]}),
        ("heist movie but not the oceans ones", {"wanted": ["heist"], "unwanted": ["Ocean's"]}),
        ("something like the big short", {"like": ["The Big Short"]}),
        ("a western, we are in our seventies", {"wanted": ["western"]}),
        ("a war film for my year 9 class", {"wanted": ["war"], "age": 13}),
        ("a comedy, can't be R rated", {"wanted": ["comedy"], "age": 13}),
        ("he likes action, I like romance", {"wanted": ["action", "romance"]}),
        ("movies about teachers who inspire kids", {"wanted": ["teachers", "inspiring"]}),
        ("actually no i want to laugh", {"wanted": ["funny"]}),
        ("something boring", {"wanted": ["gentle"]}),
        ("🦖🦖", {"wanted": ["dinosaurs"]}),
    ],
)
def test_what_is_understood(assistant, message, expected):
    assert understood(assistant, message) == expected


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("how long is oppenheimer", "film"),
        ("what did I give Inception?", "my_rating"),
        ("remove my rating of Fargo", "unrate"),
        ("Kai gave Ronin a 9", "opinion"),
        ("I've not watched Shrek 2", "opinion"),
        ("wrong film, undo that", "undo"),
        ("Heat 4/5, scratch that", "opinion"),
        ("the second one sounds good, add it to my watchlist", "save"),
        ("Alien or The Thing tonight?", "choose"),
        ("alien or the thing tonight? cant decide", "choose"),
        ("which is better, goodfellas or casino", "choose"),
        ("show me my stats", "stats"),
        ("how scary is smile", "film"),
        ("john wick vs nobody which is better", "choose"),
        ("how do you decide what to recommend?", "method"),
        ("", "help"),
    ],
)
def test_what_a_message_is_for(assistant, message, intent):
    assert assistant.read(message).intent == intent


def test_no_example_has_two_labels():
    assert len(dict(intents.examples())) == len(set(intents.examples()))


def test_follow_ups_change_only_what_they_speak_of(assistant):
    assert understood(assistant, "a Korean thriller", "too dark") == {
        "wanted": ["Korean", "thriller"],
        "unwanted": ["dark"],
    }
    assert understood(assistant, "a 90s thriller", "actually make it a comedy")["wanted"] == ["comedy"]
    assert understood(assistant, "a 90s thriller", "a western") == {"wanted": ["western"]}
    assert understood(assistant, "I loved Heat", "something like it, but funnier") == {
        "like": ["Heat"],
        "wanted": ["funny"],
    }
    assert not set(films(assistant, "a western")) & set(films(assistant, "a western", "more"))


def test_a_fragment_narrows_the_last_request_unless_it_names_a_rival(assistant):
    assert understood(assistant, "survival movies", "at sea?") == {"wanted": ["survival", "at sea"]}
    assert understood(assistant, "a Hitchcock film", "Lovely. Any in colour?") == {
        "wanted": ["Alfred Hitchcock"],
        "unwanted": ["black and white"],
    }
    assert understood(assistant, "a romance", "those look depressing")["unwanted"] == ["bleak"]
    assert understood(assistant, "comedy", "horror") == {"wanted": ["horror"]}
    assert understood(assistant, "something sad", "something funny") == {"wanted": ["funny"]}


def test_women_directors(assistant):
    found = films(assistant, "horror directed by women")
    assert "The Babadook" in [film.title for film in found]
    assert all(women_directors().intersection(map(plain, film.directors)) for film in found)


def test_hard_limits_hold_and_a_list_is_not_padded(assistant):
    assert {film.directors for film in films(assistant, "something by Greta Gerwig")} == {("Greta Gerwig",)}
    assert all(film.age <= 7 for film in films(assistant, "something for a 7 year old"))
    assert all("ko" in film.languages for film in films(assistant, "something Korean", "thanks"))
    ghibli = films(assistant, "Ghibli vibes but not Ghibli")
    assert all("Studio Ghibli" not in film.collections for film in ghibli)
    assert sum("Animation" in film.genres for film in ghibli) >= 8
    assert len(films(assistant, "harry potter films")) >= 8
    assert films(assistant, "a western from 1901") == []


def test_what_no_film_has_is_left_out_and_said(assistant):
    assert assistant.request(["a Hayao Miyazaki slasher"]).left_out == ("slasher",)


def test_the_few_films_that_have_everything_come_before_near_misses(assistant):
    found = films(assistant, "a Tom Hanks film about space")
    assert "Apollo 13" in [film.title for film in found[:2]]
    assert len(found) == 10
    assert all("Tom Hanks" in film.cast for film in found)


def test_chat_filler_is_not_reported(assistant):
    assert assistant.read("hiiii, films abt chefs for ppl like me plsss, obv").unused == ()


def test_a_refusal_or_a_hedge_carries_on_the_last_request(assistant):
    assert understood(assistant, "a comedy", "ok maybe older, like pre 1990") == {"wanted": ["comedy"], "to_year": 1989}
    assert understood(assistant, "a comedy", "ew no adam sandler", "something british maybe") == {
        "wanted": ["comedy", "British"],
        "unwanted": ["Adam Sandler"],
    }
    assert understood(assistant, "who directed Heat?", "what else has he done") == {"wanted": ["Michael Mann"]}


def test_a_message_that_mentions_a_title_and_rates_nothing_is_a_request(assistant):
    assert understood(assistant, "never seen an indian movie besides RRR and that feels wrong") == {
        "wanted": ["Indian"]
    }


def test_christmas_films_wait_to_be_asked_for(assistant):
    def festive(message):
        return sum("christmas" in film.tags for film in films(assistant, message))

    assert festive("something cosy") == 0
    assert festive("a cosy christmas film") >= 8


def test_picks_honour_filters_among_and_ratings_and_name_no_named_film(assistant):
    talk = ["Hi there", "I loved Alien (1979)", "Have you seen Aliens (1986)?", "yes, any others?"]
    found = films(assistant, *talk, filters=Filters(to_year=1990, without=("Comedy",)))
    assert len(found) == 10
    assert all(film.year <= 1990 and "Comedy" not in film.genres for film in found)
    assert {"Alien", "Aliens"}.isdisjoint(film.title for film in found)
    some = [film.movie_id for film in found[3:6]]
    assert {film.movie_id for film in films(assistant, *talk, among=iter(some), ratings={some[0]: 4})} == set(some[1:])
    assert len(assistant.picks([])) == len(assistant.picks(["hello"])) == 10
    with pytest.raises(UsherError, match="text"):
        assistant.picks([3])


def test_taste_orders_the_films_that_fit(assistant):
    def fan_of(*titles):
        return {assistant.titles.match(title).movie_id: 5 for title in titles}

    def animated(ratings):
        return sum("Animation" in film.genres for film in films(assistant, "something with dragons", ratings=ratings))

    cartoons, epics = ("Shrek", "Tangled", "Moana 2016", "Frozen 2013"), ("Gladiator", "Braveheart", "Troy", "300")
    assert animated(fan_of(*cartoons)) > animated(fan_of(*epics))


def test_about_is_the_same_search_for_members_and_groups(assistant):
    model, cosy = assistant.model, Filters(about="a Korean thriller, no gore")
    for picks in (
        model.popular(filters=cosy),
        model.recommend({}, filters=cosy),
        model.recommend_group([{}, {}], filters=cosy),
    ):
        found = [model.film(pick.movie_id) for pick in picks]
        assert len(found) == 10
        assert all("KR" in film.countries and "Thriller" in film.genres and "gory" not in film.tags for film in found)


def test_a_stored_request_holds_no_rare_word_and_reads_back_the_same(assistant):
    request, adapter = assistant.request(["a film about a lighthouse"]).request, TypeAdapter(Request)
    assert b"lighthous" not in (stored := adapter.dump_json(request))
    assert adapter.validate_json(stored) == request
    assert "Song of the Sea" in [film.title for film in films(assistant, "a film about a lighthouse")]


def test_the_stemmer_keeps_subjects_apart():
    assert len({stem(word) for word in ("plane", "plan", "anime", "animal", "animation")}) == 5
    assert stem("spies") == stem("spy")


WORDS = "like|not|too|more|newer|Heat|It|1917|90s|under|2|hours|year|old|and|or|,|(|)|the|second|one|funny|4/5|İ|\n"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text(max_size=20) | st.lists(st.sampled_from(WORDS.split("|"))).map(" ".join), max_size=3))
def test_any_conversation_gets_a_list(assistant, messages):
    picks = assistant.picks(messages, n=3)
    assert len({pick.movie_id for pick in picks}) == len(picks) <= 3
    assert np.isfinite([pick.score for pick in picks]).all()


def test_moods_beat_tfidf_on_plots_and_keywords(assistant):
    assert benchmark.moods(assistant).mean() > 1.5 * benchmark.moods_by_tfidf().mean()


def test_a_romcom_is_a_genre_and_a_bare_title_asks_about_the_film(assistant):
    model = assistant.model
    found = [model.film(pick.movie_id) for pick in model.popular("rom-coms")]
    assert len(found) == 10
    assert all({"Comedy", "Romance"} <= set(film.genres) for film in found)
    assert assistant.read("Hereditary").intent == "film"
