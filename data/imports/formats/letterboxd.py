"""Letterboxd's export (the zip, or any one of its tables) and a member's RSS feed. Ratings are out of five."""

import io
import re
from collections.abc import Iterable, Iterator

import feedparser

from data.imports.formats.export import (
    LIMITS,
    ZIP_LIMITS,
    Export,
    Line,
    Shelf,
    cell_of,
    cells_of,
    lines_of,
    text_at,
)
from data.tables.archive import Archive
from data.tables.columns import KNOWN
from data.tables.labels import shelf_named_by
from data.tables.records import Record, records_of, split_lines
from data.tables.table import Row, Table, read_table
from data.tables.text import decode, without_code_fence
from data.tables.validation import MB, UnreadableFileError

SERVICE = "Letterboxd"
# Nothing else in the zip is opened: not the profile with its email address, nor deleted entries or comments.
_FILES: dict[str, Shelf] = {
    "ratings.csv": "rated",
    "watched.csv": "seen",
    "diary.csv": "seen",
    "reviews.csv": "seen",
    "likes/films.csv": "seen",
    "watchlist.csv": "saved",
}

_LIST_FILE = re.compile(r"lists/[^/]+\.csv")
_LIST_START = re.compile(r"\W?Letterboxd list export(?s:.*?)\bName\W?(?P<separator>[,;\t|])", re.IGNORECASE)
_LIST_COLUMNS = ("name", "date", "position", "year")
_MOST_LIST_COLUMNS = 20

# A feed has a hundred entries at most, and its parser is slow.
_MAX_BYTES = 2 * MB
_MAX_TAGS = 20_000


def from_table(table: Table, filename: str) -> Export | None:
    if not table.has("name", "letterboxduri"):
        return None
    if table.has("rating"):
        shelf: Shelf | None = "seen" if table.has("watcheddate") else "rated"
    else:
        # The zip's liked films are in likes/films.csv.
        shelf = "seen" if filename.lower() == "films.csv" else shelf_named_by(filename)
    return Export(SERVICE, _lines(table, shelf), out_of=5, other_dates=cells_of(table, "date"))


def from_archive(archive: Archive) -> Export | None:
    names = [name for name in _FILES if name in archive.names]
    # A ratings.csv alone could be anybody's.
    if len(names) < 2 and not (names and "profile.csv" in archive.names):
        return None
    export = Export(SERVICE, [], out_of=5)
    for name in names:
        table = _table(archive, name)
        export.encoding_assumed |= table.encoding_assumed
        if not table.has("name", "letterboxduri"):
            raise UnreadableFileError(f"{name} in the zip is not Letterboxd's. Send the files one at a time.")
        for line in _lines(table, _FILES[name]):
            line.place = f"{name} {line.place}"
            if name == "reviews.csv" and "diary.csv" in names:
                line.watched = ""  # the diary has the same viewing
            export.lines.append(line)
        ZIP_LIMITS.check_rows(len(export.lines))
    for name in filter(_LIST_FILE.fullmatch, archive.names):
        if not _add_list(export, without_code_fence(decode(archive.read(name))), f"{name} "):
            export.lines.append(Line(name, "listed", flaw="not a list as Letterboxd writes them"))
    return export


def from_list(text: str) -> Export | None:
    export = Export(SERVICE, [], out_of=5)
    return export if _add_list(export, text, "") else None


def _add_list(export: Export, text: str, place: str) -> bool:
    """A list's file is a version line, a table of one row with its name, and a table of its films."""
    start = _LIST_START.search(text[:2000])
    if not start:
        return False
    LIMITS.check_rows(text.count("\n"))
    LIMITS.check_values(text.count(start["separator"]))
    rows = list(_under_headers(records_of(split_lines(text.rstrip() + "\n"), start["separator"], 0)))
    name = next((cells["name"] for _, cells in rows if cells and "position" not in cells), "") or "Untitled"
    # Letterboxd lets two lists have one name.
    taken = {other.casefold() for other in export.lists}
    names = (f"{name} ({copy})" if copy > 1 else name for copy in range(1, len(taken) + 2))
    name = next(each for each in names if each.casefold() not in taken)
    export.lists.append(name)
    for number, cells in rows:
        if "position" in cells:
            title, year, position = (cells.get(column, "") for column in ("name", "year", "position"))
            line = Line(f"{place}line {number}", "listed", title, year=year, list_name=name, position=position)
            export.lines.append(line)
    ZIP_LIMITS.check_rows(len(export.lines))
    return True


def _under_headers(records: Iterable[Record]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's cells, by the names in the latest header above it."""
    columns: dict[str, int] = {}
    for number, cells in records:
        names = [cell.strip().lower().rstrip(":") for cell in cells[:_MOST_LIST_COLUMNS]]
        if "name" in names and ("date" in names or "position" in names):
            columns = {name: names.index(name) for name in _LIST_COLUMNS if name in names}
        elif any(names):
            yield number, {name: cell_of(Row(number, cells), column) for name, column in columns.items()}


def _table(archive: Archive, name: str) -> Table:
    try:
        return read_table(archive.read(name), KNOWN, LIMITS)
    except UnreadableFileError as error:
        raise UnreadableFileError(f"{name}: {error}") from error


def _lines(table: Table, shelf: Shelf | None) -> list[Line]:
    column = table.column
    lines = lines_of(table, shelf, title=column("name"), year=column("year"), rating=column("rating"))
    watched, logged = column("watcheddate"), column("date")
    for line, row in zip(lines, table.rows, strict=True):
        line.date, line.watched, line.rewatch = row[watched] or row[logged], row[watched], row[column("rewatch")]
    return lines


def read_feed(content: bytes) -> Export:
    if len(content) > _MAX_BYTES or content.count(b"<") > _MAX_TAGS:
        raise UnreadableFileError("This is too large to be a Letterboxd feed.")
    # Anything but a stream would be taken for a file name or an address.
    feed = feedparser.parse(io.BytesIO(content), sanitize_html=False, resolve_relative_uris=False)
    if "letterboxd" not in feed.get("namespaces", {}):
        raise UnreadableFileError("This is a web page or XML file, not an export that I know.")
    if b"</rss>" not in content:
        raise UnreadableFileError("The feed is cut off.")
    lines = [
        Line(
            f"entry {number}",
            "seen",
            title=text_at(entry, "letterboxd_filmtitle"),
            year=text_at(entry, "letterboxd_filmyear"),
            rating=text_at(entry, "letterboxd_memberrating"),
            date=text_at(entry, "letterboxd_watcheddate") or text_at(entry, "published"),
            watched=text_at(entry, "letterboxd_watcheddate"),
            rewatch=text_at(entry, "letterboxd_rewatch"),
            tmdb_id=text_at(entry, "tmdb_movieid"),
            kind="tv" if "tmdb_tvid" in entry else "",
        )
        for number, entry in enumerate(feed.entries, 1)
        if not text_at(entry, "id").startswith("letterboxd-list-")
    ]
    # Oldest first, like a diary: of two entries of one day, the later one stands.
    return Export("Letterboxd", lines[::-1], out_of=5)
