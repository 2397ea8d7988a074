import re

from data.members.watchlist import Shortlist
from data.store.entries import Taste
from engine.picks import NO_FILTERS
from tests.bot.club import FAMILY, HORROR
from tests.bot.nights import seed


async def test_it_is_ordered_by_predicted_stars_and_rating_a_film_takes_it_off(club, ann):
    await seed(ann, dict.fromkeys(HORROR, 5) | dict.fromkeys(FAMILY, 1))
    assert "Nothing here yet" in (await ann.slash("watchlist")).text
    for title in ("Batman & Robin", "The Shining 1980", "Cars 2006"):
        assert "Saved" in (await ann.slash("watchlist", add=title)).text
    shown = await ann.slash("watchlist")
    stars = re.findall(r"★ (\d\.\d) for you", shown.text)
    assert shown.private
    assert (shown.titles[0], len(stars), stars) == ("The Shining", 3, sorted(stars, reverse=True))

    await club.restart()
    await shown.choose("Rate or remove", "The Shining")
    await shown.press("4 ★")
    await ann.slash("rate", title="Cars 2006", stars=2)
    assert (await ann.slash("watchlist")).titles == ["Batman & Robin"]


async def test_removing_can_be_undone(ann):
    await ann.slash("watchlist", add="Heat 1995")
    removed = await ann.slash("watchlist", remove="heat 1995")
    assert "off your watchlist" in removed.text
    assert await ann.entries() == {}
    await removed.press("Undo")
    assert removed.titles == ["Heat"]
    assert "could not find" in (await ann.slash("watchlist", remove="qzxv wkjh")).text


async def test_removing_looks_among_the_films_on_the_list(ann):
    await ann.slash("watchlist", add="Cape Fear 1962")
    absent = await ann.slash("watchlist", remove="Fargo 1996")
    assert (absent.text, absent.labels) == ("Fargo (1996) is not on your watchlist.", [])
    assert "Add it" not in (await ann.slash("watchlist", remove="qzxv wkjh")).labels
    namesake = await ann.slash("watchlist", remove="Cape Fear")
    await namesake.press("Cape Fear (1962)")
    assert await ann.entries() == {}


async def test_a_long_list_has_pages(ann):
    for title in [*HORROR, *FAMILY, "Heat 1995"]:
        await ann.slash("watchlist", add=title)
    shown = await ann.slash("watchlist")
    first = shown.titles
    await shown.press("Next")
    assert (len(first), len({*first, *shown.titles})) == (10, 11)


async def test_a_film_saved_for_a_rewatch_shows_its_rating_and_no_forecast(ann):
    await ann.rate_all(["Heat 1995"], 2)
    saved = await ann.slash("watchlist", add="Heat 1995")
    assert "**Heat** (1995) · You gave it ★★\n" in saved.text


async def save_all(person, titles, **options):
    for title in titles:
        card = await person.slash("watchlist", add=title, **options)
    return card


async def test_it_takes_filters_and_says_what_they_left(club, ann):
    await save_all(ann, [*HORROR, *FAMILY, "Heat 1995"])
    await ann.slash("import", file=("watchlist.csv", b"Title,Year\nOur Wedding Video,1981\n"))
    shown = await ann.slash("watchlist", genre="horror", from_year=1980)
    assert set(shown.titles) == {"A Nightmare on Elm Street", "The Thing", "The Evil Dead"}
    assert "3 of 12 films · Horror · from 1980" in shown.text
    assert "too little to tell: 1 film" in shown.text
    assert set((await ann.slash("watchlist", from_year=1981, to_year=1981)).titles) == {
        "The Evil Dead",
        "Our Wedding Video",
    }

    await club.restart()
    await shown.press("Show all")
    await shown.choose("Narrow", "1990s (4)")
    assert set(shown.titles) == {"Toy Story", "The Lion King", "Aladdin", "Heat"}
    await shown.choose("Order", "Longest waiting")
    assert shown.titles == ["Toy Story", "The Lion King", "Aladdin", "Heat"]
    await shown.fill_in("Search", words="lion")
    assert "The Lion King" in shown.titles
    assert "Heat" not in shown.titles
    await shown.fill_in("Search", words="exorcist")
    assert "None of them fits" in shown.text


async def test_free_words_find_what_films_are_about(ann):
    await save_all(ann, ["Back to the Future 1985", "Heat 1995", "Fargo 1996"])
    assert (await ann.slash("watchlist", about="time travel")).titles == ["Back to the Future"]


async def test_with_free_words_the_best_match_goes_before_the_best_film(ann):
    await save_all(ann, ["Parasite 2019", "Yi Yi", "Paddington 2", "Pulp Fiction"])
    assert (await ann.slash("watchlist")).titles[0] != "Paddington 2"
    assert (await ann.slash("watchlist", about="cosy and funny")).titles[0] == "Paddington 2"


async def test_pick_one_goes_through_the_films_that_fit_and_logs_the_one_watched(club, ann):
    await save_all(ann, [*HORROR[:3], *FAMILY[:2]])
    card = await (await ann.slash("watchlist", genre="horror")).press("Pick one for me")
    await club.restart()
    picked = []
    for _ in range(4):
        picked += card.titles
        await card.press("Another")
    assert sorted(picked[:3]) == ["A Nightmare on Elm Street", "Halloween", "The Exorcist"]
    assert picked[3] == picked[0]

    await (await card.press("I watched it")).press("4 ★")
    entry = (await ann.entries())[picked[1]]
    assert (entry.stars, entry.has("saved"), len(entry.viewings)) == (4, False, 1)


async def test_the_draw_favours_what_the_member_would_enjoy(club):
    model, shining, batman = (
        club.bot.services.film_service.model,
        club.film("The Shining 1980"),
        club.film("Batman & Robin"),
    )
    ids = [batman.movie_id, shining.movie_id]
    taste = Taste({club.film(title).movie_id: 5.0 for title in HORROR}, frozenset(), frozenset(ids), frozenset())
    shortlist = Shortlist.of(model, taste, ids, {}, NO_FILTERS)
    assert sum(shortlist.drawn(str(day))[0] == shining.movie_id for day in range(50)) >= 48


async def test_a_named_list_keeps_its_order_and_its_seen_films(ann, bob):
    await ann.rate_all(["Heat 1995"])
    card = await (await (await ann.slash("watchlist")).press("My lists")).fill_in("New list", name=" Crime  nights ")
    await card.fill_in("Add a film", title="Heat 1995")
    shown = await save_all(ann, ["Fargo 1996", "Alien 1979"], list="crime NIGHTS")
    assert "### Crime nights\n-# 3 films · in the list's order" in shown.text
    assert (await ann.slash("watchlist", list="Crime nights")).titles == ["Heat", "Fargo", "Alien"]
    assert "Nothing here yet" in (await ann.slash("watchlist")).text
    assert [choice["value"] for choice in await ann.suggestions("watchlist", "list", "cri")] == ["Crime nights"]
    assert "no list called" in (await bob.slash("watchlist", list="Crime nights")).text

    crime = await ann.slash("watchlist", list="Crime nights", genre="crime")
    assert (await crime.press("Pick one for me")).titles == ["Fargo"]
    removed = await ann.slash("watchlist", list="Crime nights", remove="Fargo 1996")
    assert "Took **Fargo** (1996) off Crime nights" in removed.text
    await removed.press("Undo")
    assert removed.titles == ["Heat", "Fargo", "Alien"]
    await (await removed.choose("Rate or remove", "Alien")).choose("Add it to", "Watchlist")
    assert (await ann.slash("watchlist")).titles == ["Alien"]


async def test_a_list_can_be_renamed_and_deleting_it_can_be_undone(ann):
    await save_all(ann, ["Alien 1979"], list="Other")
    card = await save_all(ann, ["Heat 1995", "Fargo 1996"], list="Crime")
    await card.press("Rename or delete")
    assert "already have" in (await card.fill_in("Rename", name="other")).text
    await card.fill_in("Rename", name="Capers")
    stale = await ann.slash("watchlist", list="Capers")
    await (await card.press("Rename or delete")).press("Delete list")
    assert set(await ann.entries()) == {"Alien"}
    assert "has been deleted" in (await stale.press("Pick one for me")).text
    await card.press("Undo")
    assert (await card.choose("Open a list", "Capers")).titles == ["Heat", "Fargo"]
