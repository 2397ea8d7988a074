import csv
import io
import json
import re
from collections import Counter
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import discord
import openpyxl
import pytest

from bot.ui.options import CHOSEN_PREFIX
from data.nights import queue
from data.store import changes, clubs, personal_data
from tests.bot.club import FAMILY, HORROR
from tests.bot.features.nights.test_nights import stopping_after_a_send
from tests.bot.nights import (
    DAY,
    HOUR,
    moderator,
    open_ballot,
    outage,
    pinged,
    pinged_roles,
    posts,
    seed,
    until,
    votes,
    wait,
)

# The simulated clock starts on Thursday 1 January 2026, at midnight UTC.
FRIDAY = datetime(2026, 1, 2, 20, tzinfo=UTC)
WEEK, TICK = timedelta(days=7), 20


@pytest.fixture
def mia(club):
    return moderator(club)


async def begin(organiser, **options):
    """The first round opens at once, as its night is tomorrow."""
    return await organiser.slash("club schedule", when="every Friday 8pm UTC", **options)


def round_card(person):
    return posts(person, "### Movie night: ")[-1]


def club_card(person):
    (card,) = posts(person, "### Film club")
    return card


def stamp(moment):
    return f"<t:{moment.timestamp():.0f}:F>"


def headings(person):
    return [post.text.splitlines()[0].removeprefix("### ") for post in posts(person) if post.text]


def known_films(club, n):
    return [pick.movie_id for pick in club.bot.services.film_service.model.popular(n=n)]


async def nominate(person, film_id):
    return await person.slash("night nominate", title=f"{CHOSEN_PREFIX}{film_id}")


async def test_twelve_members_through_six_weeks_with_a_restart_at_every_stage_and_a_clock_change(club, mia):
    london = ZoneInfo("Europe/London")
    await until(club, datetime(2026, 3, 7, 12, tzinfo=UTC))  # the clocks go forward on 29 March
    people = [await seed(club.join(f"m{n}"), (HORROR, FAMILY)[n % 2], shares=n < 8) for n in range(12)]
    await mia.slash("settings", time_zone="London")
    await (await mia.slash("club schedule", when="every Friday 8pm")).press("Weekly digest")
    seen = {club.film(title).movie_id for title in (*HORROR, *FAMILY)}
    films = [film for film in known_films(club, 30) if film not in seen][:12]
    for person, film_id in zip(people, films, strict=True):
        await club_card(person).press("Notify me")
        assert "is in the queue" in (await nominate(person, film_id)).text
    await (await club_card(people[0]).press("Predict my stars")).press("Yes, predict them")
    titles = (await mia.slash("club queue")).titles
    assert len(titles) == 12

    for week in range(6):
        start = datetime(2026, 3, 13, 20, tzinfo=london) + week * WEEK
        await until(club, start - timedelta(days=4))
        ballot = round_card(mia)
        assert ballot.titles[: 12 - week] == titles[week:]
        assert stamp(start) in ballot.text
        absent, late, *early = (people[(week + 6 + n) % 12] for n in range(12))
        for person in early:
            await ballot.by(person).choose(
                "Vote for", titles[week]
            ) if "Vote" not in ballot.labels else await ballot.by(person).press("Vote")
        await ballot.by(absent).press("Can't")
        await until(club, start - timedelta(days=1, hours=3))
        assert pinged(club, "Last call")[week:] == [{late.id}]
        await ballot.by(late).press("Maybe")
        await until(club, start - timedelta(days=1))
        assert f"It won with 10 votes. Nominated by <@{people[week].id}>" in posts(mia, "We are watching")[week].text
        await until(club, start - timedelta(minutes=30))
        assert pinged(club, "Reminder")[week:] == [{person.id for person in (late, *early)}]
        await until(club, start + timedelta(hours=4))
        verdict = posts(mia, "How was")[week]
        for number, person in enumerate((late, *early)):
            await verdict.by(person).press(f"{3 + number % 3} ★")
        await club.restart()
        assert "★ 3.9 from 11 ratings" in verdict.text
        assert "m0 ★" in verdict.text and "I said ★" in verdict.text

    assert start.utcoffset() == timedelta(hours=1)
    kinds = Counter(re.split(r":| (?<=watching )| (?<=was )", heading)[0] for heading in headings(mia))
    assert kinds.pop("This week's ratings") <= 6
    every_week = ("Movie night", "Last call", "We are watching", "Reminder", "How was")
    assert kinds == {"Film club": 1, **dict.fromkeys(every_week, 6)}
    assert len(pinged_roles(club)) == 12
    assert len(club.bot.get_guild(club.guild.id).threads) == 6
    history = await mia.slash("night history")
    assert history.titles == titles[:6][::-1]
    assert re.findall(r"picked by (\w+) · ★ 3.9 from 11 ratings", history.text) == [f"m{n}" for n in range(5, -1, -1)]
    assert (await mia.slash("club queue")).titles == titles[6:]
    assert "6 nights · ★ 3.9 on average · usually 11 there" in (await mia.slash("club stats")).text


async def test_setting_up_asks_only_for_what_is_missing_and_posts_one_card(club, ann, bob):
    question = await ann.slash("club schedule")
    panel = await question.fill_in("Set it up", when="first Tuesday of the month", zone="New York")
    assert "The first Tuesday of the month at 20:00** (America/New York)" in club_card(ann).text
    assert stamp(datetime(2026, 1, 7, 1, tzinfo=UTC)) in panel.text
    assert len(posts(ann)) == 1
    assert "Only the organiser" in (await club_card(bob).press("Manage")).text
    assert "Only the organiser" in (await bob.slash("club schedule", when="every Monday")).text
    assert (await bob.slash("club schedule")).text == (await bob.slash("night show")).text == club_card(bob).text
    assert "cannot read" in (await ann.slash("club schedule", when="now and then")).text
    await (await panel.press("End the club")).press("End it")
    await outage(club, 10 * DAY)
    assert headings(ann) == ["The film club has ended."]


async def test_a_new_schedule_takes_the_open_round_along(club, mia):
    await begin(mia)
    ballot = round_card(mia)
    await ballot.press("Vote")
    await mia.slash("club schedule", when="every Saturday 7pm")
    assert stamp(FRIDAY + timedelta(hours=23)) in ballot.text
    assert sum(votes(ballot)) == 1
    assert len(posts(mia, "Movie night: vote")) == 1


async def test_a_week_can_be_skipped_put_back_or_moved_and_the_club_paused(club, mia):
    panel = await begin(mia)
    await panel.press("Skip")
    assert headings(mia) == ["Film club", "Movie night is off", "Movie night is called off"]
    assert f"**Next:** {stamp(FRIDAY + WEEK)}" in club_card(mia).text
    await panel.press("Put it back")
    assert stamp(FRIDAY) in round_card(mia).text
    await round_card(mia).press("Going")

    await panel.choose("Which night", "Fri 09 Jan")
    assert "past another" in (await panel.fill_in("Move", when="20 January 8pm")).text
    await panel.fill_in("Move", when="Saturday 9pm")
    await (await panel.choose("Which night", "Fri 16 Jan")).press("Skip")
    await until(club, FRIDAY + timedelta(days=5))
    assert stamp(FRIDAY + WEEK + timedelta(hours=25)) in round_card(mia).text
    await until(club, FRIDAY + timedelta(days=12))
    assert not posts(mia, "Movie night: vote")
    await panel.press("Pause")
    await until(club, FRIDAY + timedelta(days=19))
    assert not posts(mia, "Movie night: vote")
    await panel.press("Resume")
    assert stamp(FRIDAY + 3 * WEEK) in round_card(mia).text


@pytest.mark.parametrize(("decided", "expected"), [(False, ["Movie night"]), (True, ["How was", "Movie night"])])
async def test_after_a_long_outage_it_catches_up_without_a_flood(club, mia, decided, expected):
    await (await begin(mia)).press("Weekly digest")
    await round_card(mia).press("Vote")
    if decided:
        await round_card(mia).press("Close vote")
    before = len(headings(mia))
    await until(club, FRIDAY + 5 * WEEK - timedelta(days=3))
    await wait(club, 2 * TICK)
    assert sorted(re.match("How was|Movie night|.*", heading)[0] for heading in headings(mia)[before:]) == expected
    assert stamp(FRIDAY + 5 * WEEK) in round_card(mia).text


async def test_a_stop_between_sending_and_recording_repeats_nothing(club, mia, monkeypatch):
    with stopping_after_a_send(monkeypatch):
        await begin(mia)
        await wait(club, 5 * TICK)
    await outage(club, HOUR)
    assert headings(mia) == ["Film club", "Movie night: vote"]
    await round_card(mia).press("Vote")
    assert sum(votes(round_card(mia))) == 1


async def test_a_club_that_nobody_answers_for_three_rounds_pauses_itself(club, mia):
    await begin(mia)
    for week in range(5):
        await until(club, FRIDAY + week * WEEK - timedelta(hours=20))
        await until(club, FRIDAY + week * WEEK + timedelta(days=3))
    assert len(posts(mia, "The vote has closed")) == 3
    (notice,) = posts(mia, "has paused itself")
    await notice.press("Resume")
    assert stamp(FRIDAY + 5 * WEEK) in round_card(mia).text


async def test_a_club_that_is_shut_out_of_its_channel_pauses(club, mia):
    panel = await mia.slash("club schedule", when="every Wednesday 8pm UTC")
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
    await outage(club, 3 * DAY)
    assert "I could not post" in (await panel.choose("Which night", "Wed")).text


async def test_the_queue_pages_keeps_runners_up_and_ages_out(club, ann, bob, mia):
    await seed(ann, HORROR, shares=True)
    films = known_films(club, 25)
    for person, own in ((ann, films[:10]), (bob, films[10:20]), (mia, films[20:23])):
        for film_id in own:
            await nominate(person, film_id)
    assert "You have 10 films" in (await nominate(ann, films[24])).text
    assert "already" in (await nominate(mia, films[0])).text
    page = await bob.slash("club queue")
    titles = page.titles
    assert len(re.findall(r"-# (ann|bob) · ★ \d\.\d", page.text)) == len(titles) == 20
    assert "my prediction for ann" in page.text
    await page.choose("Withdraw", titles[10])
    assert len((await page.press("Next")).titles) == 2

    await outage(club, 60 * DAY)
    await ann.slash("night start", picks=1)
    ballot = round_card(ann)
    assert ballot.titles[:2] == [titles[0], titles[11]]
    *_, mias, ushers = ballot.titles
    for person, backed in ((ann, [0, 2]), (bob, [0, 3])):
        for nth in backed:
            await ballot.by(person).press("Vote", nth)
    await ballot.press("Close vote")
    await outage(club, 30 * DAY)
    assert (await bob.slash("club queue")).titles == [mias, ushers]


async def test_a_ballot_holds_a_film_from_each_of_25_members_and_ushers_picks_give_way(club, ann):
    await ann.slash("night start")
    ballot = round_card(ann)
    picks, model = ballot.titles, club.bot.services.film_service.model
    await ballot.press("Vote")
    films = [film for film in known_films(club, 40) if model.film(film).title not in picks][:26]
    for number, film_id in enumerate(films):
        receipt = await nominate(club.join(f"member{number}"), film_id)
        assert ("is on the ballot" if number < 25 else "is in the queue") in receipt.text
        if number == 11:
            assert set(picks).intersection(ballot.titles) == {picks[0]}
    assert len(re.findall(r"votes · <@\d+>", ballot.text)) == len(ballot.titles) == 25
    paper = await ballot.choose("Vote for", ballot.titles[3])
    await ballot.choose("Vote for", ballot.titles[20])
    assert sum(votes(ballot)) == 2
    await paper.choose("Your votes", ballot.titles[5])
    assert votes(ballot) == [0] * 5 + [1] + [0] * 19


async def test_a_ranked_vote_moves_votes_on_until_a_film_has_a_majority(club, ann):
    ballot = await open_ballot(ann, "Heat 1995", "Jaws", "Babe", ranked=True)
    for number, (first, *rest) in enumerate(
        [["Heat"]] * 3 + [["Jaws"]] * 2 + [["Babe", "Jaws"], ["Babe", "Jaws", "Heat"]]
    ):
        paper = await ballot.by(club.join(f"m{number}")).choose("Rank them", first)
        for title in rest:
            await paper.choose("Your next", title)
    assert paper.titles == ["Babe", "Jaws", "Heat"]
    assert re.findall(r"(\d) first choice", ballot.text) == ["3", "2", "2"]
    await ballot.press("Close vote")
    assert "It won with 4 votes after 2 rounds" in posts(ann, "We are watching Jaws")[0].text


async def test_everyones_turn_comes_and_a_pass_keeps_their_place(club, ann, bob, mia):
    for person, liked, title in ((ann, HORROR, "Heat 1995"), (bob, FAMILY, "Babe"), (mia, FAMILY, "Jaws")):
        await (await seed(person, liked, shares=person is not ann)).slash("night nominate", title=title)
    panel = await begin(mia, choose_by="turns")
    card = round_card(ann)
    assert pinged(club, "taking turns") == [{ann.id}]
    assert "not your turn" in (await card.by(bob).press("Choose the film")).text
    shortlist = await card.press("Choose the film")
    assert shortlist.titles[0] == "Heat"
    assert len(re.findall(r"for you · ★ \d\.\d for the club", shortlist.text)) == 6
    await shortlist.press("Pass")
    assert pinged(club, "A turn to choose") == [{bob.id}]
    await (await (await card.by(bob).press("Choose the film")).fill_in("Another film", title="Casablanca")).press(
        "Choose"
    )
    assert f"Chosen by <@{bob.id}>" in posts(ann, "We are watching Casablanca")[0].text

    for picker, film in ((ann, "Heat"), (mia, "Jaws"), (bob, "Babe")):
        await round_card(mia).press("We've watched it")
        await (await mia.slash("club schedule")).press("Open the next round now")
        assert f"<@{picker.id}>'s turn" in round_card(mia).text
        await wait(club, 1)
        await round_card(mia).press("Pick now")
        assert "No choice came in time" in posts(ann, f"We are watching {film}")[0].text
    assert "Taking turns" in panel.text


@pytest.mark.parametrize(("going", "expected"), [(0, "Friday the 13th"), (1, "Toy Story 2")])
async def test_usher_picks_for_those_who_will_be_there(club, mia, going, expected):
    fans = [await seed(club.join("h"), HORROR, shares=True), await seed(club.join("f"), FAMILY, shares=True)]
    for title in ("Friday the 13th 1980", "Toy Story 2"):
        await mia.slash("night nominate", title=title)
    await begin(mia, choose_by="usher")
    await round_card(fans[going]).press("Going")
    assert "1 going" in round_card(mia).text
    await until(club, FRIDAY - timedelta(hours=20))
    assert posts(mia, f"We are watching {expected}")


async def test_picks_without_votes_are_made_again_when_someone_cannot_come(club, ann, bob, mia):
    await seed(ann, HORROR, shares=True)
    await seed(bob, FAMILY, shares=True)
    await begin(mia)
    ballot = round_card(mia)
    before = ballot.titles
    await ballot.press("Vote", 4)
    await ballot.by(bob).press("Can't")
    assert before[4] in ballot.titles
    assert len(ballot.titles) == 5
    assert set(ballot.titles) != set(before)


@pytest.mark.parametrize(("unhappy", "expected"), [(0, "The Shining"), (1, "Toy Story 2")])
async def test_whoever_has_enjoyed_the_last_nights_least_counts_for_more(club, mia, unhappy, expected):
    tastes = ((HORROR, FAMILY), (FAMILY, HORROR))
    fans = [
        await seed(club.join(f"fan{n}"), dict.fromkeys(liked, 5) | dict.fromkeys(disliked, 1), shares=True)
        for n, (liked, disliked) in enumerate(tastes)
    ]

    async def tie(*titles):
        ballot = await open_ballot(mia, *titles)
        for nth, fan in enumerate(fans):
            await ballot.by(fan).press("Vote", nth % len(titles))
        await ballot.press("Close vote")
        return ballot

    for title in ("Heat 1995", "Casino", "Fargo 1996", "Casablanca", "Rocky 1976"):
        await (await tie(title)).press("We've watched it")
        for number, fan in enumerate(fans):
            await posts(fan, "How was")[-1].press("3 ★" if number == unhappy else "4 ★")
    assert f"Movie night: {expected}" in (await tie("The Shining 1980", "Toy Story 2")).text


async def test_a_theme_holds_for_a_night_or_a_month(club, ann, mia):
    await ann.slash("night nominate", title="Casablanca")
    panel = await begin(mia)
    ballot = round_card(mia)
    assert "know no film" in (await panel.fill_in("Theme", theme="qzxv", month="")).text
    await panel.fill_in("Theme", theme="zombies", month="")
    assert "**Theme:** zombies" in ballot.text
    assert "Casablanca" not in ballot.titles
    assert any("Dead" in title or "Zombie" in title for title in ballot.titles)
    await panel.fill_in("Theme", theme="heist", month="January")
    assert "January: “heist”" in club_card(mia).text
    assert "**Theme:** zombies" in ballot.text
    for weeks, theme in ((1, ["heist"]), (5, [])):
        await until(club, FRIDAY + weeks * WEEK - timedelta(days=3))
        assert re.findall(r"Theme:\*\* (.*)", round_card(mia).text) == theme
    assert "Casablanca" in round_card(mia).titles


async def test_the_role_is_members_own_to_take_and_only_the_clubs_announcements_mention_it(club, ann, mia):
    await mia.slash("club schedule", when="every Wednesday 8pm UTC")
    receipt = await club_card(ann).press("Notify me")
    guild = club.bot.get_guild(club.guild.id)
    role = discord.utils.get(guild.roles, name="Film club")
    assert role in (await guild.fetch_member(ann.id)).roles
    assert (role.mentionable, role.permissions.value) == (False, 0)
    await (await open_ballot(ann, "Heat 1995")).press("Close vote")
    assert not pinged_roles(club)
    await outage(club, 3 * DAY)
    assert pinged_roles(club) == ["### Movie night: vote"]
    await receipt.press("Stop notifying me")
    guild = club.bot.get_guild(club.guild.id)
    assert role not in (await guild.fetch_member(ann.id)).roles

    await guild.get_role(role.id).edit(permissions=discord.Permissions(kick_members=True))
    await receipt.press("Notify me")
    assert role not in (await guild.fetch_member(ann.id)).roles


@pytest.mark.parametrize("allowed", [True, False])
async def test_deleting_everything_takes_the_role_off_or_says_that_it_could_not(club, ann, mia, allowed):
    await mia.slash("club schedule", when="every Wednesday 8pm UTC")
    await club_card(ann).press("Notify me")
    if not allowed:
        club.env.inject_error("DELETE", "/guilds/*/members/*/roles/*", status=403, code=50013)
    deleted = await (await (await ann.slash("privacy")).press("Delete everything")).press("Yes, delete everything")
    roles = [role.name for role in (await club.bot.get_guild(club.guild.id).fetch_member(ann.id)).roles]
    assert ("Film club" in roles) == ("A moderator can" in deleted.text) == (not allowed)


async def test_without_leave_to_keep_a_role_members_are_mentioned_one_by_one(club, ann, mia):
    await mia.slash("club schedule", when="every Wednesday 8pm UTC")
    club.env.inject_error("POST", "/guilds/*/roles", status=403, code=50013, times=None)
    assert "I will mention you" in (await club_card(ann).press("Notify me")).text
    await outage(club, 3 * DAY)
    assert pinged(club, "Movie night: vote") == [{ann.id}]


async def test_predictions_are_sealed_for_those_who_agree_and_shown_only_beside_their_stars(club, ann, bob, mia):
    for person in (ann, bob):
        await seed(person, HORROR, shares=True)
    ballot = await open_ballot(mia, "The Fly 1986", when="in 5 hours")
    await ballot.press("Vote")
    await ballot.press("Close vote")
    consent = await (await ballot.by(ann).press("Predict my stars")).press("Yes, predict them")
    assert "sealed" in ballot.text
    model = club.bot.services.film_service.model
    [sealed] = model.predict({club.film(title).movie_id: 5 for title in HORROR}, [club.film("The Fly 1986").movie_id])
    await seed(ann, HORROR, stars=1, shares=True)
    await ballot.press("We've watched it")
    (verdict,) = posts(bob, "How was")
    await verdict.press("3 ★")
    assert "I said" not in verdict.text
    await verdict.by(ann).press("2 ★")
    assert re.findall(r"(\w+) ★+ · I said ★ (\S+)", verdict.text) == [("ann", f"{sealed:.1f}")]
    assert "Hardest to predict:** ann" in (await bob.slash("club stats")).text
    await consent.press("Stop")
    assert "I said" not in verdict.text


async def test_the_digest_shows_what_sharers_rated_and_what_they_have_saved(club, ann, bob, mia):
    await seed(ann, {"Heat 1995": 4.5}, shares=True)
    await seed(bob, {"Heat 1995": 2, "Jaws": 5}, shares=True)
    await seed(mia, {"Casino": 5})
    await ann.slash("import", file=("old.csv", b"Title,Year,Rating\nFargo,1996,4.5\n"))
    assert "Fargo" in await ann.ratings()
    for person, titles in ((ann, ["Babe", "Jaws", "Casablanca"]), (bob, ["Casablanca", "Jaws"]), (mia, ["Babe"])):
        async with club.bot.services.store.writing() as db:
            await changes.apply(
                db, person.id, {club.film(title).movie_id: changes.marking("saved") for title in titles}
            )
    await (await begin(mia)).press("Weekly digest")
    await outage(club, 5 * DAY)
    await outage(club, HOUR)
    (digest,) = posts(ann, "This week's ratings")
    assert digest.titles == ["Heat", "Jaws", "Casablanca"]
    assert "ann ★★★★½ · bob ★★" in digest.text
    assert "Casablanca** (1942) is" in (await digest.press("Nominate")).text


SHEET = b"""Film,Date,Picked by,Score
Heat (1995),03/01/2025,Ann,9
Jaws,10/01/2025,Grandpa,6
Casablanka,17/01/2025,ann,8
Our Holiday Video (2019),24/01/2025,Grandpa,2
Fargo (1996),someday,ann,7
Babe,,Grandpa,
"""


async def test_a_sheet_of_past_nights_comes_in_once_goes_out_again_and_can_be_undone(club, ann, mia):
    await seed(ann, shares=True)
    assert "Only a moderator" in (await ann.slash("club import", file=("club.csv", SHEET))).text
    report = await mia.slash("club import", file=("club.csv", SHEET))
    assert "Added 2 past nights and 1 film to the queue" in report.text
    assert "Line 6: the date “someday” cannot be read" in report.text
    assert "Line 4: Casablanka. Is it Casablanca (1942)?" in report.text
    await report.press("Use those guesses")
    await report.press("Keep as written")
    history = await ann.slash("night history")
    assert history.titles == ["Our Holiday Video", "Casablanca", "Jaws", "Heat"]
    assert re.findall(r"picked by (\w+) · ★ (\S+)", history.text)[1:] == [
        ("ann", "4.0"),
        ("Grandpa", "3.0"),
        ("ann", "4.5"),
    ]
    assert "Grandpa" in (await ann.slash("club queue")).text
    assert "had its night" in (await ann.slash("night nominate", title="Jaws")).text

    stats = await ann.slash("club stats")
    assert "**Best picker:** ann\n-# ★ 4.3 from 2 picks" in stats.text
    assert "no nights in 2026" in (await ann.slash("club stats", period="year")).text
    assert "4 nights" in (await stats.choose("Which nights", "2025")).text
    exported = await (await stats.press("Export")).file("club-nights.csv")
    assert list(csv.reader(io.StringIO(exported.decode())))[1][:6] == [
        "Heat",
        "1995",
        "",
        "2025-01-03",
        "ann",
        "4.5",
    ]
    assert "Nothing was added" in (await mia.slash("club import", file=("again.csv", exported))).text

    await report.press("Undo")
    assert (await ann.slash("night history")).titles == (await ann.slash("club queue")).titles == []
    await (await mia.slash("club import", file=("again.csv", exported))).press("Keep as written")
    assert (await ann.slash("night history")).text == history.text


async def test_a_workbook_may_have_a_column_for_each_member_and_a_sheet_for_the_queue(club, mia):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (
        ["Movie", "Date", "Ann's score", "Bob's score"],
        ["Heat", "01/02/2025", 4, 5],
        ["Jaws", "01/03/2025", 3, None],
    ):
        book.active.append(row)
    waiting = book.create_sheet("Queue")
    for row in (["Film", "Date", "Nominated by"], ["Babe", "01/02/2025", "mia"]):
        waiting.append(row)
    book.save(content)
    question = await mia.slash("club import", file=("club.xlsx", content.getvalue()))
    assert "Added 2 past nights and 1 film" in (await question.press("Day first")).text
    assert re.findall(r"★ (\S+)", (await mia.slash("night history")).text) == ["3.0", "4.5"]
    await mia.slash("night start", picks=0)
    assert f"<@{mia.id}>" in round_card(mia).text
    assert round_card(mia).titles == ["Babe"]


async def test_export_and_deletion_cover_the_club_and_it_goes_on(club, ann, bob):
    await (await seed(ann, HORROR)).slash("night nominate", title="Heat 1995")
    await begin(ann, choose_by="turns")
    await club_card(ann).press("Notify me")
    await (await club_card(ann).press("Predict my stars")).press("Yes, predict them")
    await ann.slash("night nominate", title="Jaws")
    await (await round_card(ann).press("Choose the film")).press("Choose")
    held = json.loads(await (await ann.slash("export")).file("usher.json"))["other_records"]
    assert held.keys() >= {"clubs", "club_members", "club_queue", "night_turns", "night_predictions"}
    await personal_data.forget_member(club.bot.services.store, ann.id)
    assert not (await bob.slash("club queue")).titles
    await until(club, FRIDAY + timedelta(days=4))
    assert "nobody's turn" in round_card(bob).text


async def test_the_longest_ballots_fit_beside_their_mentions(club, mia):
    await mia.slash("club schedule", when="every Wednesday 8pm UTC")
    members = [club.join(f"member{number}") for number in range(90)]
    model = club.bot.services.film_service.model
    longest = sorted(known_films(club, 2000), key=lambda film_id: -len(model.film(film_id).title))
    async with club.bot.services.store.writing() as db:
        for person in members:
            await clubs.set_agreed(db, club.guild.id, person.id, "notified", True)
    for week, size in enumerate((9, 25)):
        async with club.bot.services.store.writing() as db:
            for person, film_id in zip(members[:size], longest, strict=False):
                await queue.add(db, club.guild.id, person.id, film_id, club.env.now())
        await until(club, FRIDAY + week * WEEK + timedelta(days=2))
        assert len(round_card(mia).titles) == size
        assert 40 <= len(pinged(club, "Movie night: vote")[-1]) <= 80


async def test_asked_in_words_for_the_next_night_it_shows_the_round(club, ann, mia):
    await begin(mia)
    assert (await ann.mention("when is the next movie night?")).titles == posts(ann, "Movie night: vote")[0].titles
