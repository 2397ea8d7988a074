import re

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
