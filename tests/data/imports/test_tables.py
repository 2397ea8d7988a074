"""Finding the tables in a file, the roles of their columns, and what a file may cost."""

import io
import tracemalloc
import zipfile

import pytest

from data.tables.scales import scale_named_by
from data.tables.validation import AmbiguousFileError, UnreadableFileError
from tests.data.files import as_xlsx, as_zip
from tests.data.imports.test_formats import read, said


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("My films\n1. Heat (1995) - 4.5\n2. I, Robot (2004) 6/10\n", [("Heat", 4.5), ("I, Robot", 3)]),
        ("Heat, 4.5\nMonsters, Inc., 3\n", [("Heat", 4.5), ("Monsters, Inc.", 3)]),
        ("Heat (1995) 4,5\nUp (2009) ★★★\n", [("Heat", 4.5), ("Up", 3)]),
        ("Toy Story 2,4\nRocky 3,3.5\n", [("Toy Story 2", 4), ("Rocky 3", 3.5)]),
        ("Heat;4,5\nUp\nAlien;3\n", [("Heat", 4.5), ("Up", None), ("Alien", 3)]),
        ("1917,2019,4.5\n2012,2009,3\n", [("1917", 4.5), ("2012", 3)]),
        ("| Title | Rating |\n|---|---|\n| Heat | 4.5 |\n", [("Heat", 4.5)]),
        ("Elokuva;Vuosi;Arvosana\nHeat;1995;8\n", [("Heat", 4)]),
        ("Title,Rating,Score\nHeat,R,8\nUp,PG,9\n", [("Heat", 4), ("Up", 4.5)]),
        ("Title,Rating,Rating10\nHeat,4.5,9\nUp,2,4\n", [("Heat", 4.5), ("Up", 2)]),
        ("Rank,Title,Runtime,IMDb Rating\n1,Heat,170,8.3\n", [("Heat", None)]),
        ('Title,Year,Rating,Review\nHeat,1995,4.5,"Long.\nBut, oh, so, good"\n', [("Heat", 4.5)]),
    ],
)
def test_titles_and_ratings_are_found(content, expected):
    history = read(content, shelf="seen")
    assert ([(title, stars) for title, _, stars in said(history)], history.skipped) == (expected, [])


@pytest.mark.parametrize(
    "titles",
    [
        ["Heat", "Monsters, Inc.", "The Good, the Bad and the Ugly", "Score", "Film", "1917", "Jackass 2.5"],
        ["10,000 BC", "20,000 Leagues Under the Sea"],
        ["Toy Story 2", "Blade Runner 2049", "Fahrenheit 9/11", "M*A*S*H"],
        ["Up"],
    ],
)
def test_nothing_in_a_title_is_taken_for_a_header_or_a_rating(titles):
    assert said(read("\n".join(titles), shelf="seen")) == [(title, "seen", None) for title in titles]


@pytest.mark.parametrize(
    "content",
    [
        "Seen:\n- Heat\n\nTo watch:\n- Up\n",
        "[x] Heat\n[ ] Up\n",
        "Seen,To watch\nHeat,Up\n",
        "Title,Year,Rating,,To watch,Year\nHeat,1995,,,Up,2009\n",
        "Title,Seen\nHeat,x\nUp,\n",
    ],
)
def test_each_part_of_a_file_has_its_own_shelf(content):
    assert said(read(content, shelf="seen")) == [("Heat", "seen", None), ("Up", "saved", None)]


@pytest.mark.parametrize(
    ("content", "topic"),
    [
        ("Heat,1995,Michael Mann,4.5\n", "title"),
        ("Title,Rating,Score\nHeat,4.5,71\n", "rating"),
        ("Title,Fun\nHeat,7\n", "rating"),
        ("Title,Rating,Votes\nHeat,8.3,700000\n", "rating"),
        ("Title,Date,Rating\nHeat,2023,4.5\n", "year"),
        ("Wer,Title,Rating\nAnn,Heat,4\nBob,Heat,3\nAnn,Up,5\nBob,Up,2\n", "whose"),
    ],
)
def test_two_likely_readings_are_asked_about(content, topic):
    with pytest.raises(AmbiguousFileError) as asked:
        read(content)
    assert asked.value.topic == topic


@pytest.mark.parametrize(
    ("name", "scale"),
    [
        *(("Rating (out of 10)", 10), ("Stars 0.5-5", 5), ("Score 0-100", 100), ("Note sur 20", 20), ("Score %", 100)),
        *(("rating_out_of_4", 4), ("Rating 2", None), ("Rating 2010", None), ("Rating", None)),
    ],
)
def test_a_scale_in_a_name(name, scale):
    assert scale_named_by(name) == scale


def test_a_name_typed_in_two_ways_is_one_person_and_a_release_date_may_be_a_count_of_days():
    history = read("User,Title,Release date,Rating\nAnn,Heat,35048,4.5\nANN.,Up,39962,3\nTotal,,,\n")
    assert [(each.film.title, each.film.year) for each in history.statements] == [("Heat", 1995), ("Up", 2009)]


def altered_workbook(part, old, new):
    with zipfile.ZipFile(io.BytesIO(as_xlsx([["Title", "Rating"], ["Heat", 4.5]]))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    assert old in parts[part]
    return as_zip(parts | {part: parts[part].replace(old, new + old)})


SHEET = "xl/worksheets/sheet1.xml"
COSTLY = {
    "styles": ("xl/styles.xml", b"</cellXfs>", b"<xf/>" * 700_000),
    "swollen styles": ("xl/styles.xml", b"</cellXfs>", b"<xf/>" * 4_000_000),
    "one long row": (SHEET, b"</sheetData>", b"<row>" + b"<c/>" * 900_000 + b"</row>"),
    "empty cells": (SHEET, b"</sheetData>", (b"<row>" + b"<c/>" * 900 + b"</row>") * 1000),
    "far columns": (SHEET, b"</sheetData>", b'<row><c r="XFD9"/></row>' * 20_000),
}


@pytest.mark.parametrize("case", COSTLY)
def test_a_small_workbook_that_would_cost_much_is_refused_in_little_memory(case):
    content = altered_workbook(*COSTLY[case])
    tracemalloc.start()
    try:
        with pytest.raises(UnreadableFileError, match="too much"):
            read(content)
        assert tracemalloc.get_traced_memory()[1] < 60 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("lines", "titles"),
    [
        ("Heat (1995)|2. Alien - 8/10|[ ] Fargo|Jaws", "Heat|Alien|Fargo|Jaws"),
        ("Heat|Jaws|Up|Best of all:|1. Alien|2. Fargo", "Heat|Jaws|Up|Alien|Fargo"),
        ("Heat|3. Oktober|Jaws", "Heat|3. Oktober|Jaws"),
    ],
)
def test_a_list_may_be_numbered_in_part(lines, titles):
    found = [title for title, _, _ in said(read(lines.replace("|", "\n"), shelf="seen"))]
    assert [title.removesuffix(" (1995)") for title in found] == titles.split("|")
