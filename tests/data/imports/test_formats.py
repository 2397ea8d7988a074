import json
import zipfile
from datetime import UTC, datetime

import pytest

from data.imports.formats.detect import read_export
from data.imports.history import GARBLED, interpret
from data.tables.text import decode
from data.tables.validation import AmbiguousFileError, UnreadableFileError
from tests.data.files import as_csv, as_xlsx, as_zip, letterboxd_feed
from tests.data.imports.export_samples import SAMPLES, Rated, sample

LETTERBOXD = "Date,Name,Year,Letterboxd URI"


def read(content, filename="", **answers):
    return interpret(read_export(content.encode() if isinstance(content, str) else content, filename), answers)


def said(history):
    return [(statement.film.title, statement.shelf, statement.stars) for statement in history.statements]


def stars_of(*ratings, header="Rating", **answers):
    history = read(as_csv([["Title", header], *(["Heat", rating] for rating in ratings)]), **answers)
    return [statement.stars for statement in history.statements], history


@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_gives_the_ratings_it_holds(name):
    content, expected = sample(name)
    rated = [statement for statement in read(content).statements if statement.stars]
    found = {
        statement.film.title: Rated(
            statement.film.year, statement.stars, statement.at and statement.at.date(), statement.film.imdb_id
        )
        for statement in sorted(rated, key=lambda statement: (statement.shelf == "rated", str(statement.at)))
    }
    assert expected
    assert found == expected


def test_letterboxd_zip_in_a_folder_prefers_current_ratings_and_ignores_deleted_ones():
    diary = f"{LETTERBOXD},Rating,Watched Date\n"
    files = {
        "ratings.csv": f"{LETTERBOXD},Rating\n2020-01-01,Heat,1995,x,4\n",
        "diary.csv": diary + "2021-01-01,Heat,1995,x,2,2021-01-01\n2021-01-01,Alien,1979,x,5,\n",
        "watchlist.csv": f"{LETTERBOXD}\n2020-01-01,Ran,1985,x\n",
        "likes/films.csv": f"{LETTERBOXD}\n2020-01-01,Up,2009,x\n",
        "deleted/diary.csv": diary + "2021-01-01,Cats,2019,x,5,2021-01-01\n",
        "profile.csv": b"\x81 never read",
    }
    history = read(as_zip({f"Downloads/Export/{name}": text for name, text in files.items()} | {"__MACOSX/._x": "x"}))
    assert said(history) == [
        ("Heat", "rated", 4),
        ("Heat", "seen", 2),
        ("Alien", "seen", 5),
        ("Up", "seen", None),
        ("Ran", "saved", None),
    ]


@pytest.mark.parametrize(("name", "shelf"), [("Watched (1).CSV", "seen"), ("watchlist.csv", "saved")])
def test_a_list_without_ratings_is_told_by_its_name(name, shelf):
    assert said(read(f"{LETTERBOXD}\n2020-01-01,Ran,1985,x\n", name)) == [("Ran", shelf, None)]


def test_a_list_that_nothing_tells_is_asked_about():
    content = "Position,Name,Year,URL\n1,Ran,1985,x\n"
    with pytest.raises(AmbiguousFileError) as asked:
        read(content, "mine.csv")
    assert (asked.value.topic, list(asked.value.choices)) == ("shelf", ["seen", "saved"])
    assert said(read(content, shelf="saved")) == [("Ran", "saved", None)]


@pytest.mark.parametrize(
    "kind",
    [
        *("TV Series", "tvMiniSeries", "TV Episode", "Video Game", "Podcast Series", "Fernsehserie"),
        *("Fernsehepisode", "Videospiel", "Série télévisée", "Épisode télévisé", "Jeu vidéo", "Mini serie TV"),
        *("Episodio TV", "Videogioco", "Videojuego", "Minissérie de TV", "टीवी सीरीज़"),
    ],
)
def test_imdb_series_episodes_and_games_are_left_out_in_any_language(kind):
    history = read(f"Const,Your Rating,Title,Title Type\ntt2802850,9,Fargo,{kind}\n")
    assert (history.statements, len(history.skipped)) == ([], 1)
    assert history.skipped[0].reason.endswith("not a film")


@pytest.mark.parametrize("kind", ["Movie", "Film", "TV Movie", "Fernsehfilm", "Cortometraggio", "Video", "Elokuva", ""])
def test_any_other_kind_is_a_film(kind):
    assert said(read(f"Const,Your Rating,Title,Title Type\ntt0116282,9,Fargo,{kind}\n")) == [("Fargo", "rated", 4.5)]


def test_imdb_watchlist_keeps_its_ratings():
    content = (
        "Position,Const,Created,Title,Your Rating,Date Rated\n"
        "1,tt0113277,2022-06-11,Heat,,\n2,tt0078748,2022-06-11,Alien,8,2023-01-01\n"
    )
    assert said(read(content)) == [("Heat", "saved", None), ("Alien", "rated", 4), ("Alien", "saved", None)]


def test_trakt_zip():
    def entry(kind, title, **fields):
        return {kind: {"title": title, "year": 1995, "ids": {"imdb": None, "tmdb": 949}}, **fields}

    when = "2020-01-01T10:00:00.000Z"
    files = {
        "ratings-movies-1.json": [entry("movie", "Heat", rating=9, rated_at=when), "nonsense"],
        "ratings-shows.json": [entry("show", "Fargo", rating=9, rated_at=when)],
        "watched-movies.json": [entry("movie", "Ran", last_watched_at=when)],
        "lists-watchlist.json": [entry("movie", "Up", listed_at=when)],
        "lists-list-5-worst.json": [entry("movie", "Cats", listed_at=when)],
        "ratings-seasons.json": [],
    }
    history = read(as_zip({name: json.dumps(entries) for name, entries in files.items()}))
    assert said(history) == [("Up", "saved", None), ("Heat", "rated", 4.5), ("Ran", "seen", None)]
    assert [row.reason for row in history.skipped] == ["neither a title nor an id", "a series, not a film"]


def test_feed_entries_without_a_rating_are_seen_and_television_is_left_out():
    feed = letterboxd_feed(
        ("Tom &amp; Jerry", 2021, None, "2024-01-02", 587807), ("Fargo", 2014, 5, "2024-01-01", 60622)
    )
    history = read(feed.replace(b"<tmdb:movieId>60622</tmdb:movieId>", b"<tmdb:tvId>60622</tmdb:tvId>"))
    assert said(history) == [("Tom & Jerry", "seen", None)]
    assert (history.statements[0].film.tmdb_id, history.skipped[0].title) == (587807, "Fargo")


def test_criticker_says_when_it_reads_scores_as_out_of_ten():
    header = "Score, Film Name, Year, Date Rated\n"
    assert "out of 10" in read(header + "4,Heat,1995,\n").notes[0]
    assert said(read(header + "4,Heat,1995,\n75,Ran,1985,\n")) == [("Heat", "rated", 0.5), ("Ran", "rated", 4)]


@pytest.mark.parametrize(
    ("ratings", "header", "stars"),
    [
        (["4.5", "3"], "Rating", [4.5, 3]),
        (["9", "4", "7,5"], "Score", [4.5, 2, 4]),
        (["90", "45", "8"], "Rating", [4.5, 2.5, 0.5]),
        (["4", "2"], "Rating (out of 10)", [2, 1]),
        (["4", "2"], "Rating10", [2, 1]),
        (["★★★½", "8/10", "70%", "4 stars", "3½", "⭐️⭐️"], "Rating", [3.5, 4, 3.5, 4, 3.5, 2]),
    ],
)
def test_scales(ratings, header, stars):
    assert stars_of(*ratings, header=header)[0] == stars


def test_a_scale_that_was_inferred_is_stated():
    _, history = stars_of(4, 5, 3)
    assert "out of 5" in history.notes[0]
    assert history.other_scale == 10


@pytest.mark.parametrize(("ratings", "choices"), [([4, 3.5, 2, 5, 8], ["5", "10"]), ([12, 15, 18], ["20", "100"])])
def test_an_ambiguous_scale_is_asked_about(ratings, choices):
    with pytest.raises(AmbiguousFileError, match="out of") as asked:
        stars_of(*ratings)
    assert list(asked.value.choices) == choices
    assert stars_of(*ratings, scale=choices[1])[0][0] == {"10": 2, "100": 0.5}[choices[1]]


def test_one_bad_row_never_stops_the_rest():
    history = read(
        'Title,Year,Rating\nHeat,1995,great\nRan,1985,4,5\n,1999,3\n"Up,2009,4\nBig,1988,99\nHer,2013,0\n'
        '"The \\"Best\\" One",1990,2\n"Alien",soon,3.5\n'
    )
    assert said(history) == [("Up", "rated", 4), ('The "Best" One', "rated", 2), ("Alien", "rated", 3.5)]
    reasons = {row.place: row.reason for row in history.skipped}
    causes = {"line 2": "great", "line 3": "more cells", "line 4": "title", "line 6": "99", "line 7": "0"}
    assert list(reasons) == list(causes)
    assert all(cause in reasons[place] for place, cause in causes.items())


@pytest.mark.parametrize(
    "spelling",
    [
        *("2024-02-16", "16/2/24", "02/16/2024", "16.02.2024", "2024/02/16"),
        *("16 Feb 2024", "February 16th, 2024", "45338", "20240216", "1708041600", "1,708,041,600"),
        *("2024-02-16T05:30:00+05:30", "16. Februar 2024", "16 février 2024", "2024年2月16日"),
    ],
)
def test_date_spellings(spelling):
    history = read(as_csv([["Title", "Rating", "Date"], ["Heat", 4.5, spelling]]))
    assert history.statements[0].at == datetime(2024, 2, 16, tzinfo=UTC)


def test_ambiguous_dates_follow_the_other_dates_or_are_asked_about():
    content = "Title,Rating,Date\nHeat,4.5,01/02/2024\n"
    assert read(content + "Ran,4,01/25/2024\n").statements[0].at.month == 1
    assert read(content + "Ran,4,25/01/2024\n").statements[0].at.month == 2
    with pytest.raises(AmbiguousFileError, match="01/02/2024"):
        read(content)
    assert read(content, dates="day-first").statements[0].at.month == 2


@pytest.mark.parametrize("date", ["last summer", "2999-01-01", "2024-13-45"])
def test_an_unreadable_date_keeps_the_rating_and_is_reported(date):
    history = read(f"Title,Rating,Date\nHeat,4.5,{date}\n")
    assert (history.statements[0].stars, history.statements[0].at) == (4.5, None)
    assert "line 2" in history.notes[0]


@pytest.mark.parametrize(
    "content",
    [
        "[REC],2007,4.5\n1917,2019,3\n",
        "sep=;\nMeine Filme\n\nTitel;Jahr;Bewertung\n[REC];2007;4,5\n;;\n1917;2019;3\n",
        "```csv\nTitle,Rating\n[REC] (2007),4.5\n1917 (2019),3\n```",
        "Title,Year,Rating\n[REC],2007,4.5\nTitle,Year,Rating\n1917,2019,3",
        as_xlsx([["Notes"]], [["My films"], [], ["Film", "Year", "Stars"], ["[REC]", 2007, 4.5], [1917, 2019.0, 3]]),
        as_zip({"folder/mine.tsv": "Title\tYear\tRating\r[REC]\t2007\t4.5\r1917\t2019\t3\r"}),
    ],
    ids=["no header", "german", "fenced", "pasted together", "second sheet", "zipped"],
)
def test_plain_tables(content):
    found = [(statement.film.title, statement.film.year, statement.stars) for statement in read(content).statements]
    assert found == [("[REC]", 2007, 4.5), ("1917", 2019, 3)]


REFUSED = {
    "empty": (b" \n", "empty"),
    "header only": (b"Title,Year,Rating\n", "no films"),
    "binary": (bytes(range(256)) * 9, "not text"),
    "prose": (b"Dear Usher,\nhello.\n", "no column of film titles"),
    "web page": (b"<!doctype html><title>Sign in</title>", "web page"),
    "too large": (b"x" * (10 * 2**20 + 1), "10 MB"),
    "too many rows": (b"Title,Rating\n" + b"Heat,4\n" * 50_001, "50,000"),
    "endless blank lines": (b"Title,Rating" + b"\n" * 2_000_000, "50,000"),
    "endless row": (b"Title,Rating\n" + b"," * 6_000_000, "too much"),
    "endless list": (b"[" + b"[]," * 3_000_000, "too much"),
    "nested xml": (b"<rss>" + b"<a>" * 100_000, "too large"),
    "cut in a row": (b"Title,Year,Rating\nHeat,1995,4\nAlien,19", "cut off"),
    "cut in quotes": (b'Title,Year,Rating\nHeat,1995,4\n"Monsters, In', "cut off"),
    "cut json": (b'[{"rating": 3, "movie": {"ti', "cut off"),
    "cut feed": (letterboxd_feed(("Heat", 1995, 4, "2020-01-01", 949))[:-30], "cut off"),
    "cut zip": (as_zip({"ratings.csv": "Title,Rating\nHeat,4\n"})[:-20], "cut off"),
    "nested json": (b"[" * 100_000, "nested"),
    "nested zip": (as_zip({"a.zip": as_zip({"b.csv": "Title\nHeat\n"})}), "another zip"),
    "unbounded compression": (as_zip({"a.csv": "Title\nHeat\n"}, zipfile.ZIP_BZIP2), "compression"),
    "broken workbook": (as_zip({"xl/workbook.xml": "<", "other.xml": ""}), "workbook is damaged"),
    "several people": (b"critic,title,rating\nAda,Heat,4\nBo,Heat,2\n", "2 people"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(case):
    content, cause = REFUSED[case]
    with pytest.raises(UnreadableFileError, match=cause):
        read(content)


def test_a_zip_bomb_is_refused():
    with pytest.raises(UnreadableFileError, match="100 MB"):
        read(as_zip({"ratings.csv": bytes(101 * 2**20)}))


def test_ushers_own_export_may_have_its_numbers_as_text():
    content = b"""{"format": "usher-export", "version": "1",
        "preferences": {"member_id": "7", "trains": true, "shared_in": [], "letterboxd": null},
        "films": [{"title": "Heat", "year": "1995", "stars": "4.5"}]}"""
    [heat] = interpret(read_export(content)).statements
    assert (heat.film.year, heat.stars) == (1995, 4.5)


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("Солярис", "cp1251"), ("Κυνόδοντας", "cp1253"), ("Amélie", "mac_roman"), ("기생충", "cp949")],
)
def test_a_title_in_another_code_page_is_skipped(title, encoding):
    history = read(as_csv([["Title", "Rating"], ["Heat", 4.5], [title, 4]], encoding=encoding))
    assert said(history) == [("Heat", "rated", 4.5)]
    assert [(row.place, row.reason) for row in history.skipped] == [("line 3", GARBLED)]


def test_shift_jis_is_refused_with_the_way_out():
    with pytest.raises(UnreadableFileError, match="UTF-8"):
        read(as_csv([["Title", "Rating"], ["君の名は。", 4.5]], encoding="cp932"))


@pytest.mark.parametrize("title", ["WALL·E", "8½", "Hæðir", "Üç Maymun", "Žižek!", "Päämäärä", "Déjà Vu"])
def test_no_western_title_is_taken_for_another_code_page(title):
    history = read(as_csv([["Title", "Rating"], [title, 4.5]], encoding="cp1252"))
    assert (said(history), history.notes) == ([(title, "rated", 4.5)], [])


@pytest.mark.parametrize("summary", ["Total,3974,8", "Average:,,4"])
def test_a_spreadsheets_closing_row_is_no_film_and_has_no_say_in_the_scale(summary):
    history = read(f"Title,Year,Rating\nHeat,1995,4.5\nAlien,1979,3.5\n{summary}\n")
    assert said(history) == [("Heat", "rated", 4.5), ("Alien", "rated", 3.5)]
    assert [row.place for row in history.skipped] == ["line 4"]


def test_valid_utf_8_is_never_read_as_another_encoding():
    """However messy it looks to the detector."""
    for text in ("Title\n\x1b[32mAvatar\x1b[0m\nBond’s past\n", "Title\nBÚÉK\n", "Title\n★★★½ ★★ ★½\n"):
        assert decode(text.encode()) == text


@pytest.mark.parametrize(
    "about",
    [
        "My report,,\n,,\nDate,Name,Tags\n2020-01-15,Heists,\n",
        "# Exported: 2020-05-13\n# By: me\nDate,Name\n2020-01-15,Heists\n",
        "Tags,Name,Date\n,Heists,2020-01-15\n",
    ],
)
def test_a_letterboxd_list_is_read_by_its_headers(about):
    text = f"Letterboxd list export v7\n{about}\nYear,Name,Position\n1995,Heat,1\n1979,Alien,2\n"
    lines = read_export(text.encode()).lines
    assert [(line.list_name, line.position, line.title, line.year) for line in lines] == [
        ("Heists", "1", "Heat", "1995"),
        ("Heists", "2", "Alien", "1979"),
    ]


def test_a_netflix_table_without_its_columns_is_counted_and_not_dropped():
    files = {
        "Cover sheet.pdf": "",
        "CONTENT_INTERACTION/MyList.csv": "Profile Name,Title Name,Utc Title Add Date\nAnn,Heat,2023-01-15\n",
        "CONTENT_INTERACTION/Ratings.csv": "Profile Name,Title Name,Device\nAnn,Alien,TV\n",
    }
    history = interpret(read_export(as_zip(files)))
    assert [statement.film.title for statement in history.statements] == ["Heat"]
    assert [row.reason for row in history.skipped] == ["ratings.csv lacks a column that Netflix writes"]


def test_a_row_of_dashes_is_no_film():
    history = interpret(read_export(b"Title,Year,Rating\n-,,\nHeat,1995,4.5\n"))
    assert ([statement.film.title for statement in history.statements], len(history.skipped)) == (["Heat"], 1)
