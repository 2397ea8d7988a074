"""A CSV, TSV or xlsx file as a header and rows."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from data.tables.archive import Archive, is_zip
from data.tables.columns import HEAD_CHARACTERS, HEAD_ROWS, first_line, is_header, table_likeness
from data.tables.records import (
    SEPARATORS,
    SPREADSHEET_ROWS,
    Record,
    cut_off,
    records_of,
    sheets_of,
    split_line,
    split_lines,
    unfinished_line,
)
from data.tables.text import clean, decode, keyword, without_code_fence
from data.tables.validation import Limits, UnreadableFileError

OVERFLOW = "more cells than the header has; a title or number with a comma in it needs quotation marks"
_MAX_COLUMNS = 4000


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


def read_table(content: bytes, known: Collection[str], limits: Limits) -> Table:
    """Read a table. Its header is the row near the top with the most `known` names, which are keywords."""
    if not is_zip(content):
        return table_of_text(without_code_fence(decode(content)), known, limits)
    archive = Archive(content, limits)
    if not archive.is_workbook:
        raise UnreadableFileError("This is a zip or a document, not a table. Save the table as xlsx or CSV.")
    sheets = [(list(islice(sheet, HEAD_ROWS)), sheet) for sheet in sheets_of(content, archive, limits)]
    head, rest = max(sheets, key=lambda sheet: table_likeness(sheet[0], known), default=([], iter(())))
    start = first_line(head, known)
    return _table(((line, cells) for line, cells in chain(head, rest) if line >= start), known, limits)


def table_of_text(text: str, known: Collection[str], limits: Limits) -> Table:
    # A spreadsheet may pad a short table with bare separators down to its last row, but no further.
    if (line_count := max(text.count("\n"), text.count("\r"))) > SPREADSHEET_ROWS:
        limits.check_rows(line_count - 1)
    lines = split_lines(text)
    separator, head = _separator_and_head(lines, known)
    limits.check_values(text.count(separator))
    table = _table(records_of(lines, separator, first_line(head, known) - 1), known, limits)
    # Some writers leave out every row's trailing empty cells, so a short last row is only suspect if it is alone.
    short_lines = [row.line for row in table.rows if len(row.cells) < len(table.header)]
    if short_lines == [unfinished_line(lines)]:
        raise cut_off(len(lines))
    return table


def _separator_and_head(lines: list[str], known: Collection[str]) -> tuple[str, list[Record]]:
    """The separator under which the first lines look most like the table, and those lines as split by it."""
    filled = ((number, line[:HEAD_CHARACTERS]) for number, line in enumerate(lines, 1) if line.strip())
    top = list(islice(filled, HEAD_ROWS))
    heads = {separator: [(number, split_line(line, separator)) for number, line in top] for separator in SEPARATORS}
    best = max(heads, key=lambda separator: table_likeness(heads[separator], known))
    return best, heads[best]


def _table(records: Iterator[Record], known: Collection[str], limits: Limits) -> Table:
    """The table that starts at the first of the records."""
    first = next(records)
    names = first[1][:_MAX_COLUMNS]
    if is_header(names, known):
        header = [keyword(name) for name in names]
        # Files that were pasted together repeat their header.
        body: Iterable[Record] = ((line, cells) for line, cells in records if cells != names)
    else:
        header, body = [""] * len(names), chain([first], records)
    width = len(header)
    rows: list[Row] = []
    for line, cells in body:
        if _has_text(cells):
            rows.append(Row(line, cells[:width], overflows=_has_text(cells[width:])))
            limits.check_rows(len(rows))
    return Table(_without_padding(header, rows), rows)


def _without_padding(header: list[str], rows: list[Row]) -> list[str]:
    """The header up to the last column that has a name or a value."""
    width = len(header)
    while width and not header[width - 1] and not any(row[width - 1] for row in rows):
        width -= 1
    return header[:width]


def _has_text(cells: list[str]) -> bool:
    return bool("".join(cells).strip())
