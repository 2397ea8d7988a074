"""Files that could be read in more than one way, through the real bot: each is read rightly, or is asked about."""

import asyncio
import csv
import io
import shutil
from datetime import UTC, datetime

import pytest

from bot.features.imports.report import LEFT_OUT_FILE
from data.training import job
from tests.bot.conftest import running_club
from tests.bot.features.imports.test_files import HEADER, own_films, send
from tests.bot.features.test_privacy import delete_everything, settings_of
from tests.bot.ui.test_forged_ids import press_forged
from tests.data.files import as_csv, as_xlsx, as_zip, percent_workbook
from tests.samples import write_movielens

CHANGE = "Change how it was read"

# Title, year, IMDb id and TMDB id. From "Dave" on they are what a misreading would find.
FILMS = [
    *(("Heat", 1995, 113277, 949), ("Alien", 1979, 78748, 348), ("Fargo", 1996, 116282, 275)),
    *(("Jaws", 1975, 73195, 578), ("Up", 2009, 1049413, 14160), ("Inception", 2010, 1375666, 27205)),
    *(("Fight Club", 1999, 137523, 550), ("Shrek", 2001, 126029, 808), ("King Kong", 1933, 24216, 244)),
    *(("The Thing", 1951, 44121, 10785), ("Embrace of the Serpent", 2015, 4285496, 336808)),
    *(("Pelíšky", 1999, 167331, 6935), ("Star Wars: Episode IV: A New Hope", 1977, 76759, 11)),
    *(("Dave", 1993, 901, 901), ("Carrie", 1976, 902, 902), ("The Thing", 1982, 903, 903)),
    *(("The Hitman's Bodyguard", 2017, 904, 904), ("The Maid", 2020, 905, 905), ("The Mirror", 1975, 906, 1396)),
    *(("Waco: Madman or Messiah", 2018, 907, 907), ("Monster", 2003, 908, 908), ("Honeymoon", 2014, 909, 909)),
    *(("Captive", 2014, 910, 910), ("Aid", 1997, 911, 911)),
]


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    folder = write_movielens(tmp_path_factory.mktemp("readings") / "ml")
    rows = {
        "movies.csv": [(n, f"{title} ({year})", "Drama") for n, (title, year, _, _) in enumerate(FILMS, 100)],
        "links.csv": [(n, imdb_id, tmdb_id) for n, (_, _, imdb_id, tmdb_id) in enumerate(FILMS, 100)],
    }
    for name, added in rows.items():
        (folder / name).write_bytes((folder / name).read_bytes() + b"\n" + as_csv(added))
    job.train(folder.parent / "home", f"sqlite:///{folder.parent}/home/usher.db", folder, lambda *_: None, guide=False)
    return folder.parent / "home"


@pytest.fixture
async def club(catalogue, tmp_path):
    """With no film guide, so no list of series helps."""
    await asyncio.to_thread(shutil.copytree, catalogue, tmp_path / "usher")
    async with running_club() as running:
        yield running


async def held(person):
    """Stars or a shelf for each film. One that matched nothing has a question mark."""
    own = {film.title for film in await own_films(person)}
    return {
        title + "?" * (title in own): entry.stars or ("saved" if entry.has("saved") else "seen")
        for title, entry in (await person.entries()).items()
    }


NETFLIX_PLAYS = (
    "Profile Name,Start Time,Duration,Attributes,Title,Supplemental Video Type\n"
    "Ann,2022-03-01 21:00:00,02:20:00,,Inception,\nAnn,2022-03-02 21:00:00,00:00:04,,Fight Club,\n"
    "Ann,2022-03-03 21:00:00,00:20:00,,Up,\nAnn,2022-03-04 21:00:00,00:25:00,,Up,\n"
    "Ann,2022-03-04 22:00:00,00:45:00,,Jaws,TRAILER\nBob,2022-03-05 21:00:00,01:25:00,,Shrek,\n"
)
NETFLIX_RATINGS = (
    "Profile Name,Title Name,Rating Type,Star Value,Thumbs Value,Event Utc Ts\n"
    "Ann,Fight Club,star,4,,2015-05-01 19:00:00\nAnn,Heat,thumb,0,3,2023-05-01 19:00:00\n"
    "Ann,Alien,thumb,,1,2023-05-01 19:00:00\nAnn,Jaws,thumb,,0,2023-05-01 19:00:00\n"
)
SIMKL = (
    "SIMKL_ID,Title,Type,Year,Watchlist,LastEpWatched,WatchedDate,Rating,Memo,TVDB,TMDB,IMDB\n"
    "7,Alien,movie,1979,plantowatch,,,,,,348,tt0078748\n"
    "8,Monster,anime,2004,completed,e74,03-17-2024 21:00:00,10,,,30981,tt0434706\n"
    "9,El abrazo de la serpiente,movie,2015,completed,,03-18-2024 21:00:00,4,,,336808,tt4285496\n"
    "10,Monster,anime,2004,plantowatch,,,,,,908,\n11,Jaws,movie,1975,dropped,,,,,,578,tt0073195\n"
)
RATED = ["Title", "Year", "Rating"]

# The file's name and content, the buttons pressed, what is then held, and words of the report.
CASES = {
    "series named like part of a film": (
        "ratings.csv",
        "Date,Name,Year,Letterboxd URI,Rating\n"
        "2024-03-01,Bodyguard,2018,x,4\n2024-03-01,Maid,2021,x,5\n2024-03-01,Waco,2018,x,3\n",
        [],
        {"Bodyguard?": 4, "Maid?": 5, "Waco?": 3},
        "3 not matched",
    ),
    "a series' id": (
        "a.csv",
        "tmdbID,Title,Year,Rating10,WatchedDate\n1396,Breaking Bad,2008,10,2024-03-16\n",
        [],
        {"Breaking Bad?": 5},
        "1 not matched",
    ),
    "an id of another film": (
        "a.csv",
        "imdbID,Title,Year,Rating\ntt0113277,Alien,1979,4.5\n",
        ["Check 1 doubtful film", "Alien (1979)"],
        {"Alien": 4.5},
        "0 not matched",
    ),
    "simkl": ("a.csv", SIMKL, [], {"Alien": "saved", "Embrace of the Serpent": 2}, "3 skipped"),
    "a near year and a common title": (
        "a.csv",
        "Title,Year,Rating\nHoneymoon,2015,3.5\nCaptive,2015,2\nFight Club,2000,5\n",
        [],
        {"Honeymoon?": 3.5, "Captive?": 2, "Fight Club": 5},
        "2 not matched",
    ),
    "several people": (
        "a.csv",
        "Name,Movie,Rating\nDave,Heat,4.5\nCarrie,Alien,3.5\nAnnie,Fargo,1.5\n",
        ["Carrie"],
        {"Alien": 3.5},
        "not under “Carrie”: 2",
    ),
    "a column for each person": (
        "a.csv",
        "Film,Ann,Bob\nHeat,4.5,3\nAlien,2,5\n",
        ["Ann, such as “4.5”"],
        {"Heat": 4.5, "Alien": 2},
        "Ann as rating. Left out: Bob",
    ),
    "a sheet for each person": (
        "a.xlsx",
        as_xlsx([RATED, ["Heat", 1995, 4.5], ["Up", 2009, 3]], [RATED, ["Heat", 1995, 1.5], ["Up", 2009, 2]]),
        ["Sheet1"],
        {"Heat": 1.5, "Up": 2},
        "not under “Sheet1”: 2",
    ),
    "own stars beside the public's": (
        "a.csv",
        "Title,Year,Rating,My Stars\nHeat,1995,8.3,1.5\nAlien,1979,8.5,2\n",
        [],
        {"Heat": 1.5, "Alien": 2},
        "My Stars as rating. Left out: Rating",
    ),
    "ratings on a watchlist": ("watchlist.csv", "Title,Rating\nHeat,8.3\n", ["None"], {"Heat": "saved"}, "1 for your"),
    "percentages": (
        "a.xlsx",
        percent_workbook(RATED, ["Heat", 1995, 0.9], ["Alien", 1979, 1], ["Fargo", 1996, 0.8]),
        [],
        {"Heat": 4.5, "Alien": 5, "Fargo": 4},
        "3 ratings",
    ),
    "fractions": ("a.csv", "Title,Rating\nHeat,0.9\nUp,1\n", ["Out of 1"], {"Heat": 4.5, "Up": 5}, "2 ratings"),
    "a missing separator": (
        "a.csv",
        "VoteDate;MovieTitle;IMDB;Score\n2021-08-03,Heat;113277;4\n",
        [],
        {},
        "line 2: fewer cells than the header",
    ),
    "a scale after the name": ("a.csv", "Title,Ratings10\nHeat,5\nUp,4\n", [], {"Heat": 2.5, "Up": 2}, "2 ratings"),
    "french": ("a.csv", "Titre;Année;Note /20\nHeat;1995;16\nUp;2009;9\n", [], {"Heat": 4, "Up": 2.5}, "2 ratings"),
    "german": ("a.csv", "Titel;Jahr;Bewertung (1-10)\nHeat;1995;4\n", [], {"Heat": 2}, "Jahr as year"),
    "douban": (
        "a.csv",
        "标题,简介,豆瓣评分,链接,创建时间,我的评分\n盗梦空间,2010 / 美国,9.4,,2022-07-22 18:00:00,4\n",
        [],
        {"盗梦空间?": 4},
        "简介 as year, 创建时间 as date, 我的评分 as rating",
    ),
    "netflix ratings": ("a.csv", NETFLIX_RATINGS, [], {"Fight Club": 4, "Heat": 5, "Alien": 1.5}, "two thumbs up as 5"),
    "netflix plays": ("a.csv", NETFLIX_PLAYS, ["Ann"], {"Inception": "seen", "Up": "seen"}, "2 skipped"),
    "netflix zip": (
        "a.zip",
        as_zip({"CONTENT_INTERACTION/ViewingActivity.csv": NETFLIX_PLAYS, "ACCOUNT/Details.csv": b"\x81 never read"}),
        ["Bob"],
        {"Shrek": "seen"},
        "Imported: Netflix",
    ),
    "netflix history": (
        "NetflixViewingHistory.csv",
        'Title,Date\n"Inception","5/19/25"\n"Dark: Season 1: Secrets","5/17/25"\n'
        '"Stranger Things: Chapter Two: The Weirdo","5/1/25"\n"Star Wars: Episode IV: A New Hope","5/2/25"\n',
        [],
        {"Inception": "seen", "Star Wars: Episode IV: A New Hope": "seen"},
        "2 skipped",
    ),
    "a status": (
        "a.csv",
        "Title,Year,Status,Rating\nHeat,1995,Completed,4.5\nAlien,1979,Plan to watch,0\nUp,2009,Seen,\n",
        [],
        {"Heat": 4.5, "Alien": "saved", "Up": "seen"},
        "1 for your watchlist",
    ),
    "a status under another name": (
        "a.csv",
        "type,movie_name,release_date\nwatch,Heat,1995-12-15 00:00:00\ntowatch,Alien,1979-05-25 00:00:00\n",
        [],
        {"Heat": "seen", "Alien": "saved"},
        "type as status",
    ),
    "an unknown status": (
        "a.csv",
        "Title,Status\nHeat,Watched\nUp,Someday\n",
        ["My watchlist"],
        {"Heat": "seen", "Up": "saved"},
        "1 seen · 1 for your watchlist",
    ),
    "ticks": ("a.csv", "Title,Watched?\nHeat,yes\nUp,no\n", [], {"Heat": "seen", "Up": "saved"}, "1 seen"),
    "not watched": ("not-watched.csv", "Title,Year\nHeat,1995\n", [], {"Heat": "saved"}, "as your watchlist"),
    "check-ins": (
        "checkins.csv",
        "Position,Const,Created,Title,Year,Your Rating,Date Rated\n1,tt0113277,2024-03-16,Heat,1995,,\n",
        [],
        {"Heat": "seen"},
        "as seen",
    ),
    "sheets": (
        "a.xlsx",
        as_xlsx([RATED, ["Heat", 1995, 4.5]], [["Ideas"], ["Buy a screen"]], [["Film", "Score /10"], ["Up", 4]]),
        [],
        {"Heat": 4.5, "Up": 2},
        "want of a column of titles: 2, from sheet “Sheet1”",
    ),
    "ditto marks": (
        "a.csv",
        'Title,Year,Rating,Where\nHeat,1995,4.5,out\nAlien,1979,5,"\nFargo,1996,3,in\nJaws,1975,4,"\nUp,2009,",in\n',
        [],
        {"Heat": 4.5, "Alien": 5, "Fargo": 3, "Jaws": 4, "Up": 4},
        "5 ratings",
    ),
    "side by side": (
        "a.csv",
        "Title,Year,Rating,,Title,Year,Rating\nHeat,1995,4.5,,Alien,1979,5\n,,,,Up,2009,3\n",
        [],
        {"Heat": 4.5, "Alien": 5, "Up": 3},
        "3 added",
    ),
    "one under another": (
        "a.csv",
        "Title,Year,Rating\nHeat,1995,4.5\nHeat,1995,4.5\n\nWatchlist\nTitle,Year\nUp,2009\n",
        [],
        {"Heat": 4.5, "Up": "saved"},
        "name a film again, and are counted with it: 1",
    ),
    "titles": ("a.txt", "Heat (1995)\nUp (2009)\n", ["Films I have seen"], {"Heat": "seen", "Up": "seen"}, "2 seen"),
    "ids": ("a.txt", "tt0113277\ntt0078748\n", ["My watchlist"], {"Heat": "saved", "Alien": "saved"}, "2 for your"),
    "central european": (
        "a.csv",
        as_csv([RATED, ["Człowiek z żelaza", 1981, 4.5], ["Pelíšky", 1999, 5]], encoding="cp1250"),
        [],
        {"Pelíšky": 5},
        "read it as Windows-1252",
    ),
    "turkish": ("a.csv", as_csv([RATED, ["Kış Uykusu", 2014, 4.5]], encoding="cp1254"), [], {}, "CSV (UTF-8)"),
    "russian": ("a.csv", as_csv([RATED, ["Вор", 1997, 4.5]], encoding="cp1251"), [], {}, "Windows-1252"),
    "chinese": ("a.csv", as_csv([RATED, ["英雄", 2002, 4.5]], encoding="gbk"), [], {}, "Windows-1252"),
    "garbled, with an id": (
        "a.csv",
        as_csv([["Title", "Rating", "imdbID"], ["Схватка", 4.5, "tt0113277"], ["Брат", 4, "tt0118767"]], ",", "cp1251"),
        [],
        {"Heat": 4.5, "tt0118767?": 4},
        "1 not matched",
    ),
    "western after all": (
        "a.csv",
        as_csv([RATED, ["Høst", 2021, 4.5], ["Café Zyx", 2021, 3]], encoding="cp1252"),
        ["The titles are right"],
        {"Høst?": 4.5, "Café Zyx?": 3},
        "0 skipped",
    ),
    "a zip that swells": (
        "a.zip",
        as_zip({"a.csv": "Title\n" + ("😀" + "a" * 2000 + "\n") * 4000}),
        [],
        {},
        "too much",
    ),
    "a wide header": ("a.csv", "Title,Rating" + "," * 4000 + "\nHeat,4.5" * 500, [], {"Heat": 4.5}, "1 rating"),
}


async def test_each_file_gives_its_right_value(club):
    """One bot serves all of them, as starting one takes longer than an import."""
    for number, (case, (name, content, presses, expected, words)) in enumerate(CASES.items()):
        person = club.join(f"member{number}")
        reply = await send(person, content, name)
        if "Nothing is saved" in reply.text:
            assert await held(person) == {}, case
        for label in presses:
            await reply.press(label)
        assert await held(person) == expected, case
        assert words in reply.text, case


async def test_netflix_sittings_make_one_viewing_and_a_whole_play_another(ann):
    await (await send(ann, NETFLIX_PLAYS + "Ann,2023-01-01 20:00:00,02:15:00,,Inception,\n")).press("Ann")
    days = {title: [str(each.day) for each in entry.viewings] for title, entry in (await ann.entries()).items()}
    assert days == {"Inception": ["2022-03-01", "2023-01-01"], "Up": ["2022-03-04"]}


async def test_a_year_under_date_tells_namesakes_apart(ann, club):
    await send(ann, "Title,Date,Rating\nKing Kong,1933,4.5\nThe Thing,1951,3\n")
    assert (await ann.slash("film", title="The Thing 1951")).text.count("You gave it ★★★") == 1
    assert "You gave it" not in (await ann.slash("film", title="The Thing 1982")).text


async def test_dates_under_other_names_and_in_other_spellings_are_kept(ann):
    await send(ann, "Const,Your Rating,Date Added,Title,Title Type,Year\ntt0113277,4,2016-04-05,Heat,movie,1995\n")
    stamp = "Sat Mar 16 2024 20:00:00 GMT+0100 (Central European Standard Time)"
    await (await send(ann, f"title,year,type,created_at\nUp,2009,movie,{stamp}\n")).press("Films I have seen")
    entries = await ann.entries()
    assert entries["Heat"].rated_at == datetime(2016, 4, 5, tzinfo=UTC)
    assert entries["Up"].seen_at == datetime(2024, 3, 16, 19, tzinfo=UTC)


async def test_a_rating_without_a_date_gives_way_to_any_dated_one(ann, bob):
    await send(ann, "Title,Rating\nHeat,2.5\nUp,3\n")
    export = await ann.slash("export")
    assert [row["WatchedDate"] for row in csv.DictReader(io.StringIO((await export.file("ratings.csv")).decode()))] == [
        "",
        "",
    ]
    await send(bob, await export.file("usher.json"))
    for person in (ann, bob):
        await send(person, HEADER + "Heat,1995,4.5,2011-01-01\nUp,2009,3,2012-01-01\n")
        assert await person.ratings() == {"Heat": 4.5, "Up": 3}
        assert (await person.entries())["Up"].rated_at.year == 2012


async def test_the_reading_is_changed_from_the_report(ann, club):
    reply = await send(ann, "Title,Rating,IMDb Rating,Review\nHeat,4.5,8,Private words\nUp,,6,More of them\n")
    assert reply.text.startswith("### Imported your file")
    assert await held(ann) == {"Heat": 4.5, "Up": "seen"}
    await club.restart()
    await (await reply.press(CHANGE)).choose("Films with a blank", "Films with a blank rating: My watchlist")
    assert await held(ann) == {"Heat": 4.5, "Up": "saved"}
    await (await reply.press(CHANGE)).choose("Rating", "Rating: IMDb Rating")
    assert await held(ann) == {"Heat": 4, "Up": 3}
    assert "IMDb Rating as rating. Left out: Rating, Review" in reply.text
    await (await reply.press(CHANGE)).choose("Scale", "Scale: Out of 20")
    assert await held(ann) == {"Heat": 2, "Up": 1.5}

    assert "changed nothing" in (await (await reply.press(CHANGE)).choose("Title", "Title: None")).text
    assert b"Private words" not in await (await ann.slash("export")).file("usher.json")
    await (await reply.press("Back")).press("Undo import")
    assert await ann.entries() == {}


async def test_many_people_are_offered_in_a_menu_and_one_question_outlasts_another_file(ann):
    reply = await send(ann, "User,Title,Rating\n" + "".join(f"P{n},Heat,{n % 4 + 1.5}\n" for n in range(40)))
    await send(ann, "Title,Rating\nUp,2.5\n")
    await reply.choose("Choose one", "P13")
    assert await ann.ratings() == {"Heat": 2.5, "Up": 2.5}


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (0, 2, 1), (2, 1, 0)])
async def test_overlapping_imports_are_undone_in_any_order(ann, order):
    await send(ann, HEADER + "Heat,1995,0.5,2001-01-01\n")
    before = await ann.entries()
    rows = "Heat,1995,{0}.5,201{0}-01-01\nZyxwv,2020,{0}.5,201{0}-01-01\n"
    replies = [await send(ann, HEADER + rows.format(stars)) for stars in (1, 2, 3)]
    for number in order:
        assert "Import undone: 2 films" in (await replies[number].press("Undo import")).text
    assert (await ann.entries(), await own_films(ann)) == (before, [])


async def test_the_report_keeps_its_offers_and_stays_true_after_a_check(ann):
    await ann.rate_all(["Up"], 1)
    reply = await send(ann, "Title,Year,Rating\nUp,2009,4\nHeat,1998,3\nZyxwv,2020,2\n")
    await (await reply.press("Check 1 doubtful film")).press("Heat (1995)")
    assert {"They are out of 10", "Use the file's ratings", CHANGE} <= set(reply.labels)
    left_out = (await reply.file(LEFT_OUT_FILE)).decode()
    assert "Zyxwv" in left_out and "Heat" not in left_out

    await reply.press("They are out of 10")
    assert await held(ann) == {"Up": 1, "Heat": 1.5, "Zyxwv?": 1}


async def test_an_opt_out_comes_back_whichever_file_is_sent_first(ann):
    await ann.rate_all(["Heat"])
    privacy = await ann.slash("privacy")
    await (await privacy.press("Opt out")).press("Share here")
    export = await ann.slash("export")
    files = [await export.file(name) for name in ("ratings.csv", "usher.json")]
    await delete_everything(ann)
    reply = [await send(ann, content) for content in files][-1]
    assert await settings_of(ann) == (False, [], None)
    assert "your opt-out from training" in reply.text and "left your sharing" in reply.text


async def test_a_question_posted_by_the_last_release_can_still_be_answered(ann):
    reply = await send(ann, "Title\nHeat\n")
    await press_forged(ann, reply, f'answer_import:{ann.id}:[1,["saved","","",""],null]')
    assert await held(ann) == {"Heat": "saved"}


async def test_a_watchlist_is_not_headed_by_its_lack_of_ratings(ann):
    assert "\n1 for your watchlist\n" in (await send(ann, "Title\nHeat\n", "watchlist.csv")).text
