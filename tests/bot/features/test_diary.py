from datetime import UTC, date, datetime, timedelta

import pytest

from data.members.diary import past_day
from data.store.viewings import Viewing
from engine.errors import UsherError
from tests.bot.nights import moderator, posts

TODAY = datetime.now(UTC).date()


async def viewings_of(person, title):
    return (await person.entries())[title].viewings


async def test_a_rewatch_keeps_the_earlier_viewing_and_becomes_the_rating(ann):
    await ann.slash("diary", add="Alien 1979", when="3 March 2019", stars=3)
    logged = await ann.slash("diary", add="Alien 1979", when="last night", stars=4.5)
    assert logged.private
    assert "Logged a rewatch of **Alien**" in logged.text
    assert "It was ★★★" in logged.text
    first = Viewing(date(2019, 3, 3), 3)
    assert await viewings_of(ann, "Alien") == (first, Viewing(TODAY - timedelta(days=1), 4.5, rewatch=True))
    assert await ann.ratings() == {"Alien": 4.5}

    await logged.press("Undo")
    assert (await viewings_of(ann, "Alien"), await ann.ratings()) == ((first,), {"Alien": 3})


async def test_an_old_viewing_leaves_todays_rating_and_the_watchlist_alone(ann):
    await ann.rate_all(["Alien 1979"], 5)
    await ann.slash("watchlist", add="Alien 1979")
    assert await viewings_of(ann, "Alien") == ()
    logged = await ann.slash("diary", add="Alien 1979", when="2019-03-03", stars=2)
    entry = (await ann.entries())["Alien"]
    assert "Your rating stays ★★★★★" in logged.text
    assert (entry.stars, entry.has("saved"), entry.viewings) == (5, True, (Viewing(date(2019, 3, 3), 2),))


async def test_logging_takes_a_film_off_the_watchlist_and_twice_in_a_day_is_once(ann):
    await ann.slash("watchlist", add="Heat 1995")
    logged = await (await ann.slash("diary")).fill_in("Log a film", title="Heat 1995", when="today", stars="")
    await logged.press("Give it stars")
    await logged.press("3 ★")
    await ann.slash("diary", add="Heat 1995", stars=4)
    entry = (await ann.entries())["Heat"]
    assert (entry.stars, entry.has("saved"), entry.viewings) == (4, False, (Viewing(TODAY, 4),))


async def test_it_pages_by_month_and_skips_the_empty_ones(club, ann):
    for title, when in {"Heat 1995": "2021-11-30", "Fargo 1996": "2024-01-05", "Alien 1979": "2024-03-01"}.items():
        await ann.slash("diary", add=title, when=when, stars=4)
    await ann.slash("diary", add="Heat 1995", when="2024-03-31", stars=5)
    shown = await ann.slash("diary")
    assert "March 2024\n-# 2 viewings · ↻ 1 rewatched · average 4.5" in shown.text
    assert "`Sun 31` **Heat** (1995) ★★★★★ ↻\n`Fri 01` **Alien** (1979) ★★★★" in shown.text
    await club.restart()
    await shown.press("‹ Jan 2024")
    assert shown.titles == ["Fargo"]
    await shown.choose("Go to", "2021")
    assert "November 2021" in shown.text


async def test_an_entry_can_be_changed_moved_and_removed_each_with_undo(ann):
    await ann.slash("diary", add="Heat 1995", when="2020-01-01", stars=2)
    shown = await ann.slash("diary", add="Heat 1995", when="2024-05-05", stars=3)
    await (await shown.choose("Change or remove", "5 May")).press("5 ★")
    assert await ann.ratings() == {"Heat": 5}
    await (await shown.choose("Change or remove", "5 May")).fill_in("Change day", when="6 June 2024")
    assert "June 2024" in shown.text
    before = await viewings_of(ann, "Heat")
    assert [(each.day, each.stars) for each in before] == [(date(2020, 1, 1), 2), (date(2024, 6, 6), 5)]

    await (await shown.choose("Change or remove", "6 Jun")).press("Remove")
    assert "Your rating stays" in shown.text
    assert await viewings_of(ann, "Heat") == before[:1]
    await shown.press("Undo")
    assert await viewings_of(ann, "Heat") == before
    await shown.press("‹ Jan 2020")
    await (await shown.choose("Change or remove", "1 Jan")).press("1 ★")
    assert await ann.ratings() == {"Heat": 5}


async def test_undo_takes_back_only_its_own_viewing(ann):
    first = await ann.slash("diary", add="Heat 1995", when="2020-01-01")
    await ann.slash("diary", add="Heat 1995", when="2021-01-01")
    await first.press("Undo")
    assert [each.day.year for each in await viewings_of(ann, "Heat")] == [2021]


async def test_a_doubtful_title_keeps_its_day_and_stars(ann):
    asked = await ann.slash("diary", add="Our Wedding Video 2019", when="2020-02-02", stars=5)
    assert await ann.entries() == {}
    await asked.fill_in("Add it", title="Our Wedding Video", year="2019")
    assert await viewings_of(ann, "Our Wedding Video") == (Viewing(date(2020, 2, 2), 5),)
    assert "Wedding" not in (await asked.press("Share")).text


@pytest.mark.parametrize("when", ["2999-01-01", "1066-10-14", "3/4", "last week", "2019", "soonish"])
async def test_a_day_that_is_unclear_or_impossible_logs_nothing(ann, when):
    refused = await ann.slash("diary", add="Heat 1995", when=when, stars=4)
    assert "day" in refused.text
    assert await ann.entries() == {}


async def test_a_film_is_not_logged_before_its_year(ann):
    refused = await ann.slash("diary", add="Heat 1995", when="31 December 1994", stars=4)
    assert "Heat (1995) was not out yet on 31 Dec 1994" in refused.text
    assert await ann.entries() == {}
    logged = await ann.slash("diary", add="Heat 1995", when="1 January 1995")
    entry = await logged.choose("Change or remove", "1 Jan")
    assert "not out yet" in (await entry.fill_in("Change day", when="3 March 1990")).text
    assert await viewings_of(ann, "Heat") == (Viewing(date(1995, 1, 1)),)


def test_days_as_people_type_them():
    monday = date(2027, 1, 4)
    expected = {
        "this morning": monday,
        "Monday": monday,
        "last monday": date(2026, 12, 28),
        "on Friday night": date(2027, 1, 1),
        "yesterday evening": date(2027, 1, 3),
        "3 days ago": date(2027, 1, 1),
        "3 March": date(2026, 3, 3),
        "25/12/2025": date(2025, 12, 25),
        "2024-12-01": date(2024, 12, 1),
    }
    assert {typed: past_day(typed, monday) for typed in expected} == expected
    with pytest.raises(UsherError, match="month"):
        past_day("3.4.2025", monday)


async def test_rating_a_movie_night_logs_one_viewing_however_often_it_is_changed(club):
    host = moderator(club)
    await host.slash("night start", picks=0, when="in 5 hours")
    await host.slash("night nominate", title="Heat 1995")
    [ballot] = posts(host, "Movie night: vote")
    for label in ("Vote", "Close vote", "We've watched it"):
        await ballot.press(label)
    [verdict] = posts(host, "How was")
    await verdict.press("3 ★")
    corrected = await verdict.press("4 ★")
    assert [each.stars for each in await viewings_of(host, "Heat")] == [4]
    await corrected.press("Undo")
    assert [each.stars for each in await viewings_of(host, "Heat")] == [3]
