"""Seeded property tests: how a file was saved never matters, and no file gets anything but a result or a refusal."""

import json
from contextlib import suppress
from datetime import date

from hypothesis import example, given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from data.imports.formats.detect import read_export
from data.imports.formats.export import Export
from data.imports.history import interpret
from data.imports.questions import with_answer
from data.tables.validation import AmbiguousFileError, UnreadableFileError
from tests.data.files import as_csv, as_xlsx, as_zip, letterboxd_feed

EXPORT_JSON = TypeAdapter(Export)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=120)

words = st.text("abcXYZ019éèñüß·’,;:|\"'!?-", min_size=1, max_size=6)
titles = st.lists(words, max_size=3).map(lambda rest: " ".join(["Le", *rest]))
films = st.tuples(titles, st.integers(1900, 2025), st.integers(1, 10), st.dates(date(2001, 1, 1), date(2024, 1, 1)))


@seeded
@given(
    films=st.lists(films, min_size=1, max_size=6),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    decimal=st.sampled_from(".,"),
    case=st.sampled_from([str.upper, str.lower, str]),
    dates=st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y"]),
    above=st.sampled_from([[], [["My films"], []], [["Exported", "2024-01-01"]]]),
    order=st.permutations(range(5)),
    container=st.sampled_from(["text", "text", "text", "zip", "xlsx"]),
)
def test_how_a_table_was_saved_does_not_matter(
    films, separator, encoding, line_end, decimal, case, dates, above, order, container
):
    header = [case(name) for name in ("Date", "Name", "Year", "Letterboxd URI", "Rating")]
    body = [
        [day.strftime(dates), title, year, "x", str(halves / 2).replace(".", decimal)]
        for title, year, halves, day in films
    ]
    rows = [*above, *([row[column] for column in order] for row in [header, *body]), [""] * 5]
    content = as_xlsx(rows) if container == "xlsx" else as_csv(rows, separator, encoding, line_end)
    history = interpret(read_export(as_zip({"folder/ratings.csv": content}) if container == "zip" else content))
    assert history.skipped == []
    assert [(s.film.title, s.film.year, s.stars * 2, s.at.date()) for s in history.statements] == films


def assert_read_or_refused(content):
    try:
        history = interpret(read_export(content), {"shelf": "seen"})
    except UnreadableFileError as error:
        assert str(error).endswith((".", "?"))
        return
    for statement in history.statements:
        assert statement.stars is None or statement.stars * 2 in range(1, 11)
        assert statement.film.title.encode() or statement.film.imdb_id or statement.film.tmdb_id
        assert "\0" not in statement.film.title


TABLE = [["Const", "Your Rating", "Date Rated", "Title", "Year"], ["tt0113277", 9, "2020-01-01", "Heat, A", 1995]]
WHOLE_FILES = [
    as_csv(TABLE),
    as_xlsx(TABLE),
    as_zip({"imdb.csv": as_csv(TABLE)}),
    letterboxd_feed(("Heat", 1995, 4, "2020-01-01", 949)),
    b'[{"rating": 3, "rated_at": "2020-01-01", "movie": {"title": "Heat", "year": 1995, "ids": {"tmdb": 949}}}]',
]


@settings(seeded, max_examples=300)
@given(st.sampled_from(WHOLE_FILES), st.floats(0, 1), st.integers(0, 40), st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused(content, where, lost, noise):
    position = int(where * len(content))
    assert_read_or_refused(content[:position] + noise + content[position + lost :])
    assert_read_or_refused(content[:position] + noise + content[position + len(noise) :])
    assert_read_or_refused(content[:position])


@seeded
@given(st.lists(st.lists(st.text(max_size=12) | st.floats() | st.integers(), max_size=6), max_size=4))
def test_any_cells_are_read_or_refused(rows):
    assert_read_or_refused(as_csv([["Title", "Year", "Rating", "Date", "imdbID"], *rows]))


cells = st.sampled_from(
    [
        *("Title", "Name", "Film", "Year", "Rating", "Score /10", "Date", "Status", "Type", "Seen", "To watch", "User"),
        *("Heat", "Up (2009)", "Ann", "1995", "4.5", "8", "80%", "2024-02-16", "01/02/2024", "tt0113277", "yes", "TV"),
        *("", "", "", '"', "-", "Total", "Watchlist:", "[x] Up", "dropped", "Café", "Âîð"),
    ]
)


@settings(seeded, max_examples=400)
@given(st.lists(st.lists(cells, max_size=6), max_size=7), st.booleans(), st.randoms(use_true_random=False))
def test_any_layout_is_read_whatever_is_answered_and_can_wait_in_the_store(rows, is_workbook, chance):
    with suppress(UnreadableFileError):
        export = read_export(as_xlsx(rows, rows[::-1]) if is_workbook else as_csv(rows, encoding="cp1252"))
        assert EXPORT_JSON.validate_json(EXPORT_JSON.dump_json(export, exclude_defaults=True)) == export
        answers = {}
        for _ in range(8):
            try:
                decisions = interpret(export, answers).decisions
                options = [(made.topic, answer) for made in decisions for answer in made.options]
                assert all(made.chosen in made.options and len(made.options) <= 25 for made in decisions)
            except AmbiguousFileError as question:
                assert question.topic not in answers or question.topic == "whose"
                options = [(question.topic, answer) for answer in question.choices]
            answers = with_answer(answers, *chance.choice(options)) if options else answers


keys = st.sampled_from(["movie", "show", "title", "year", "ids", "imdb", "tmdb", "rating", "rated_at", "listed_at"])
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
documents = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=12)


@seeded
@given(st.lists(documents, max_size=3))
@example([{"movie": {"title": "half a pair \ud83d"}, "rating": 4}])
def test_any_json_is_read_or_refused(document):
    assert_read_or_refused(json.dumps(document).encode())
