"""A CSV, TSV or xlsx file as a header and rows."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from data.tables.archive import Archive, is_zip
from data.tables.delimited import SEPARATORS, Record, cut_off, records_of, split_line, split_lines
from data.tables.errors import UnreadableFileError
from data.tables.limits import Limits
from data.tables.text import clean, decode, keyword
from data.tables.values import is_number
from data.tables.workbook import SPREADSHEET_ROWS, sheets_of

# How far down a header is looked for, and how much of each line is looked at.
_HEAD_ROWS = 30
_HEAD_CHARACTERS = 4000


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]
    overflows: bool
    """It has more cells than the header, so some of them are under the wrong name."""

    def __getitem__(self, column: int | None) -> str:
        return clean(self.as_written(column))

    def as_written(self, column: int | None) -> str:
        """Empty for a column that the table or the row lacks."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    header: list[str]
    """Column names as keywords. They are empty where the file has no header."""
    rows: list[Row]

    def column(self, *names: str) -> int | None:
        """The position of the first of these names that the header has."""
        return next((self.header.index(name) for name in names if name in self.header), None)

    def has(self, *names: str) -> bool:
        return all(name in self.header for name in names)


OVERFLOW = "more cells than the header has; a title or number with a comma in it needs quotation marks"


def read_table(content: bytes, known: Collection[str], limits: Limits) -> Table:
    """Read a table. Its header is the row near the top with the most `known` names, which are keywords."""
    if not is_zip(content):
        return table_of_text(decode(content), known, limits)
    archive = Archive(content, limits)
    if not archive.is_workbook:
        raise UnreadableFileError("This is a zip or a document, not a table. Save the table as xlsx or CSV.")
    sheets = [(list(islice(sheet, _HEAD_ROWS)), sheet) for sheet in sheets_of(content, archive, limits)]
    head, rest = max(sheets, key=lambda sheet: _fit(sheet[0], known), default=([], iter(())))
    first = _header_line(head, known)
    return _table((record for record in chain(head, rest) if record[0] >= first), known, limits)


def table_of_text(text: str, known: Collection[str], limits: Limits) -> Table:
    # A spreadsheet may pad a short table with bare separators down to its last row, but no further.
    if (line_count := max(text.count("\n"), text.count("\r"))) > SPREADSHEET_ROWS:
        limits.check_rows(line_count - 1)
    lines = split_lines(text)
    top = list(islice(((n, line) for n, line in enumerate(lines, 1) if line.strip()), _HEAD_ROWS))
    heads = {mark: [(n, split_line(line[:_HEAD_CHARACTERS], mark)) for n, line in top] for mark in SEPARATORS}
    separator = max(heads, key=lambda mark: _fit(heads[mark], known))
    limits.check_values(text.count(separator))
    table = _table(records_of(lines, separator, _header_line(heads[separator], known) - 1), known, limits)
    short = [row.line for row in table.rows if len(row.cells) < len(table.header)]
    if short == [len(lines)] and not text.endswith(("\n", "\r")):
        raise cut_off(len(lines))
    return table


def _known_names(cells: list[str], known: Collection[str]) -> int:
    return len({keyword(cell) for cell in cells if cell}.intersection(known))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _fit(head: list[Record], known: Collection[str]) -> tuple[int, int]:
    """How much the top of a sheet, or of a text split by one separator, looks like the table that is wanted."""
    most_names = max((_known_names(cells, known) for _, cells in head), default=0)
    return most_names, sum(_filled(cells) for _, cells in head)


def _header_line(head: list[Record], known: Collection[str]) -> int:
    if not head:
        raise UnreadableFileError("The file is empty.")
    named = [(line, cells) for line, cells in head if _known_names(cells, known) and _is_header(cells, known)]
    return max(named or head, key=lambda record: (bool(named) and _known_names(record[1], known), _filled(record[1])))[
        0
    ]


def _is_header(cells: list[str], known: Collection[str]) -> bool:
    """A row of data may hold a known word, as in "Film,1965,4", but not more of them than numbers."""
    numbers = sum(is_number(cell) for cell in cells[:_HEAD_CHARACTERS])
    return numbers == 0 or _known_names(cells[:_HEAD_CHARACTERS], known) > numbers


def _table(records: Iterator[Record], known: Collection[str], limits: Limits) -> Table:
    first = next(records)
    names = first[1][:_HEAD_CHARACTERS]
    if _is_header(names, known):
        header = [keyword(name) for name in names]
        # Files that were pasted together repeat their header.
        body: Iterable[Record] = (record for record in records if record[1] != names)
    else:
        header, body = [""] * len(names), chain([first], records)
    rows: list[Row] = []
    for line, cells in body:
        if "".join(cells).strip():
            rows.append(Row(line, cells[: len(header)], overflows=bool("".join(cells[len(header) :]).strip())))
            limits.check_rows(len(rows))
    width = len(header)
    while width and not header[width - 1] and not any(row[width - 1] for row in rows):
        width -= 1
    return Table(header[:width], rows)
