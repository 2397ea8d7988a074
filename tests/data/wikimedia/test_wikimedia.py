"""The clients against replies recorded from the live services, and against odd ones."""

import json
from datetime import date

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st

from data.store.details import Details
from data.web import UnavailableError
from data.wikimedia.items import Item, genres_and_tags
from data.wikimedia.wikipedia import released_in, with_articles
from tests.datasets import dataset_path
from tests.wikimedia import statement


@pytest.fixture
def replay(wikimedia):
    """A client whose next requests get these recordings."""

    def queue(*names):
        folder = dataset_path("wikimedia")
        wikimedia.faults.extend(web.Response(body=(folder / f"{name}.json").read_bytes()) for name in names)
        return wikimedia.client()

    return queue


async def test_deprecated_dates_are_passed_over_and_people_and_genres_are_named(replay):
    wikidata = replay("entities-film-2024-deprecated-dates", "entities-labels-mul")
    [dune] = await wikidata.described(list((await wikidata.items([109228991])).values()))
    assert (dune.year, dune.imdb_id, dune.minutes, dune.directors) == (2024, 15239678, 165, ("Denis Villeneuve",))
    assert dune.cast[0] == "Timothée Chalamet"
    assert dune.genres == ("Action", "Adventure", "Sci-Fi")


@pytest.mark.parametrize(
    ("recording", "number", "expected"),
    [
        ("film-1946", 675031, {"title": "Cluny Brown", "released": date(1946, 5, 1), "editions": 8, "tmdb_id": None}),
        ("film-2018", 56281621, {"other_titles": ("Actor Prepares",), "minutes": None, "kind": "film"}),
        ("film-no-cast", 64860145, {"title": "Amsterdam", "other_titles": (), "imdb_id": 2397431, "minutes": 107}),
        ("film-duration-seconds", 925587, {"minutes": 15}),
        ("redirect", 32063953, {"kind": "other"}),
    ],
)
async def test_recorded_items(replay, recording, number, expected):
    details = (await replay(f"entities-{recording}").items([number]))[number].details({})
    assert {name: getattr(details, name) for name in expected} == expected


async def test_recorded_searches(replay):
    assert await replay("search-by-statement").with_outside_ids([1]) == [722281]
    assert len(await replay("search-results").with_title("Los Angeles", None, 10)) == 10
    assert await replay("search-empty").with_title("xyzzy", 2024, 5) == []
    assert len(await replay("wbsearchentities-klondike").with_label("Klondike", 7)) == 2
    assert await replay("wbsearchentities-empty").with_label("xyzzy", 7) == []
    assert await replay("entities-missing-id").items([10908976]) == {}


async def test_a_years_films_are_listed_over_every_page_and_the_best_known_come_first(wikimedia):
    api, wikimedia.page_size = wikimedia.client().api, 2
    assert await released_in(api, 2024, 6) == []
    # A page with nothing in the main namespace, and an article that has no item yet.
    wikimedia.categories["Category:2024 films"] = [None, None, "Q7"]
    films = {editions: wikimedia.add(f"In {editions}", "2024", editions=editions) for editions in (6, 1, 30, 5, 12)}
    wikimedia.add("Earlier", "2023")
    assert await released_in(api, 2024, 6) == [films[30], films[12], films[6]]
    wikimedia.counts_languages = False
    with pytest.raises(UnavailableError):
        await released_in(api, 2024, 6)


async def test_recorded_articles_go_to_their_own_films(replay, wikimedia):
    asked = [Details(wikidata_id=1, title="Dune", article=article) for article in ("Dune (2021 film)", "Absent", "")]
    dune, *others = await with_articles(replay("wikipedia-search-extracts-pageimages").api, asked)
    assert "2021" in dune.plot
    assert "Dune_%282021_film%29.jpg" in dune.poster
    assert others == asked[1:]
    assert wikimedia.requests[0].query["pilicense"] == "any"


async def test_errors_that_arrive_as_success_are_failures_and_are_not_cached(replay, wikimedia):
    wikidata = replay("error-maxlag", "error-no-such-entity").in_background()
    with pytest.raises(UnavailableError) as lagged:
        await wikidata.with_title("Heat", 1995, 5)
    assert lagged.value.wait == 2.8
    with pytest.raises(UnavailableError, match="no-such-entity"):
        await wikidata.items([1])
    heat = wikimedia.add("Heat", "1995")
    assert await wikidata.with_title("Heat", 1995, 5) == [heat]


@pytest.mark.parametrize("body", ["", "<html>", "[]", "{}", "null", '{"query": 1, "entities": 2, "search": 3}'])
async def test_a_malformed_reply_is_not_taken_for_an_empty_one(wikimedia, body):
    wikidata = wikimedia.client()
    wikimedia.faults.extend(web.Response(text=body) for _ in range(5))
    for asking in (
        wikidata.with_title("Heat", None, 5),
        wikidata.with_label("Heat", 5),
        wikidata.items([1]),
        released_in(wikidata.api, 2024, 10),
        with_articles(wikidata.api, [Details(wikidata_id=1, title="Heat", article="Heat")]),
    ):
        with pytest.raises(UnavailableError):
            await asking


async def test_one_unreadable_item_spoils_no_other_and_a_poster_elsewhere_is_dropped(wikimedia):
    good, bad = wikimedia.add("Good", "2024"), wikimedia.add("Bad", "2024")
    wikimedia.entities[f"Q{bad}"]["claims"]["P31"] = "?"
    for page in wikimedia.pages.values():
        page["thumbnail"]["source"] = "https://upload.wikimedia.org.example.org/poster.jpg"
    wikidata = wikimedia.client()
    items = await wikidata.items([good, bad])
    assert list(items) == [good]
    assert (await with_articles(wikidata.api, await wikidata.described([items[good]])))[0].poster == ""


@pytest.mark.parametrize(
    ("times", "released"),
    [
        ([("+2026-00-00", 9)], date(2026, 12, 31)),
        ([("+2024-02-01", 10)], date(2024, 2, 29)),
        ([("+2026-01-01", 9), ("+2026-03-05", 11)], date(2026, 3, 5)),
        ([("+2020-00-00", 8), ("-0500-01-01", 11), ("+2024-02-31", 11)], None),
    ],
)
def test_a_coarse_date_counts_from_its_last_day(times, released):
    dates = [statement({"time": f"{day}T00:00:00Z", "precision": precision}) for day, precision in times]
    assert Item.read({"id": "Q1", "labels": [], "claims": {"P577": dates}}).details({}).released == released


def test_a_film_without_a_label_is_named_after_its_article():
    assert Item.read({"id": "Q1", "sitelinks": {"enwiki": {"title": "Heat (1995 film)"}}}).details({}).title == "Heat"


_SCALARS = st.none() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from(["+1e300", "x/Q7727"])
_FIELDS = st.sampled_from(["id", "time", "precision", "amount", "unit", "text"])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(_SCALARS | st.dictionaries(_FIELDS, _SCALARS) | st.lists(_SCALARS, max_size=2), max_size=3))
def test_any_values_give_details_that_can_be_stored(values):
    claims = {name: [*map(statement, values)] for name in ("P31", "P577", "P345", "P4947", "P2047", "P1476", "P57")}
    details = Item.read(json.loads(json.dumps({"id": "Q1", "claims": claims}))).details({})
    assert Details.model_validate_json(details.model_dump_json()) == details


@pytest.mark.parametrize(
    ("labels", "genres", "tags"),
    [
        (["romantic comedy", "film"], ("Comedy", "Romance"), ("romantic comedy",)),
        (["heist film", "animated feature film"], ("Animation", "Crime"), ("heist",)),
        (["family drama", "film based on a novel"], ("Drama",), ("family drama",)),
        (["live-action film", "post-war film"], (), ("live-action", "post-war")),
    ],
)
def test_genres(labels, genres, tags):
    assert genres_and_tags(labels) == (genres, tags)
