"""A CSV, TSV, xlsx or plain list as tables, each a header and rows. Every row with text is in one, or is counted."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise

from data.tables import lists
from data.tables.archive import Archive, is_zip
from data.tables.columns import (
    FILM_NAMES,
    HEAD_CHARACTERS,
    HEAD_ROWS,
    TITLE,
    count_filled,
    count_names,
    header_index,
    starts_table,
    table_likeness,
)
from data.tables.labels import shelf_named_by
from data.tables.records import (
    DITTO,
    SEPARATORS,
    SPREADSHEET_ROWS,
    Record,
    cut_off,
    records_of,
    split_line,
    split_lines,
    unfinished_line,
)
from data.tables.text import clean, decode_naming, keyword, without_code_fence
from data.tables.validation import Limits, UnreadableFileError
from data.tables.values import is_imdb_id, is_number, quoted
from data.tables.workbook import sheets_of

OVERFLOW = "more cells than the header has; a title or number with a comma in it needs quotation marks"
_MAX_COLUMNS = 4000
_MAX_TABLES = 100
_DITTO_MARKS = frozenset((DITTO, '"', "″", "''"))
# As in "10,000 BC" and "Heat (1995) 4,5".
_COMMA_IN_NUMBER = re.compile(r"\d,000 |(?:[)–-]|\d{4}) \d,\d\s*$")
_RULE = re.compile(r"\s*(?::?-{3,}:?\s*)?")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: list[str]
    overflows: bool = False
    """It has more cells than the header, so some of them are under the wrong name."""
    is_short: bool = False
    """It has fewer. Either the last ones were left out, or one in the middle is missing."""
    part: str = ""
    """Which sheet or block it is in, where the file has several."""

    def __getitem__(self, column: int | None) -> str:
        return clean(self.as_written(column))

    def as_written(self, column: int | None) -> str:
        """Empty for a column that the table or the row lacks."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def place(self) -> str:
        return f"{self.part}, line {self.line}" if self.part else f"line {self.line}"


@dataclass(frozen=True)
class Table:
    header: list[str]
    """Column names as keywords. They are empty where the file has no header."""
    rows: list[Row]
    names: list[str] = field(default_factory=list)
    """Column names as they are written."""
    sheet: str = ""
    heading: str = ""
    """The line of text just above the header."""
    rows_above: int = 0
    """Rows with text that are neither its header nor its own: headings, and whatever else stands above it."""
    is_list: bool = False
    """It is one column of lines, which were split into `lists.NAMES`."""
    encoding_assumed: bool = False

    def column(self, *names: str) -> int | None:
        """The position of the first of these names that the header has."""
        return next((self.header.index(name) for name in names if name in self.header), None)

    def has(self, *names: str) -> bool:
        return all(name in self.header for name in names)

    def name(self, column: int) -> str:
        return (self.names[column] if column < len(self.names) else "") or f"column {column + 1}"


def values_by_column(rows: Iterable[Row]) -> dict[int, list[str]]:
    """The cells that are not empty, as they are written. It costs no more for a header far wider than the rows."""
    columns: dict[int, list[str]] = defaultdict(list)
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell:
                columns[column].append(cell)
    return dict(columns)


def read_table(content: bytes, known: Collection[str], limits: Limits) -> Table:
    """For a file of one table. Of several, it gives the one with the most `known` names, and any that continue it."""
    tables = read_tables(content, known, limits)
    best = max(tables, key=lambda table: (len(set(table.header).intersection(known)), len(table.rows)))
    return replace(best, rows=[row for table in tables if table.header == best.header for row in table.rows])


def read_tables(content: bytes, known: Collection[str], limits: Limits) -> list[Table]:
    """Every table of every sheet, at least one. A header is told by its `known` names, which are keywords."""
    if not is_zip(content):
        text, assumed = decode_naming(content)
        return tables_of_text(without_code_fence(text), known, limits, encoding_assumed=assumed)
    if not Archive(content, limits).is_workbook:
        raise UnreadableFileError("This is a zip or a document, not a table. Save the table as xlsx or CSV.")
    reader = _Reader(known, limits)
    sheets = {name: tables for name, records in sheets_of(content, limits) if (tables := reader.tables(records))}
    if not sheets:
        raise _empty()
    return [
        _in_part(replace(table, sheet=name), f"sheet {quoted(name)}" if len(sheets) > 1 else "")
        for name, tables in sheets.items()
        for table in tables
    ]


def tables_of_text(text: str, known: Collection[str], limits: Limits, *, encoding_assumed: bool = False) -> list[Table]:
    # A spreadsheet may pad a short table with bare separators down to its last row, but no further.
    if (line_count := max(text.count("\n"), text.count("\r"))) > SPREADSHEET_ROWS:
        limits.check_rows(line_count - 1)
    lines = split_lines(text)
    records: Iterator[Record]
    if separator := _separator(lines, known):
        limits.check_values(text.count(separator))
        records = records_of(lines, separator, 0)
    else:
        records = ((number, [_unquoted(line)]) for number, line in enumerate(lines, 1))
    if not (tables := _Reader(known, limits, marks_short=True).tables(records)):
        raise _empty()
    # Some writers leave out every row's trailing empty cells, so a short last row is only suspect if it is alone.
    if [row.line for row in tables[-1].rows if row.is_short] == [unfinished_line(lines)]:
        raise cut_off(len(lines))
    return [replace(table, encoding_assumed=encoding_assumed) for table in tables]


def _separator(lines: list[str], known: Collection[str]) -> str | None:
    """The one under which the first lines look most like the table. None for a list, whose titles may hold commas."""
    filled = ((number, line[:HEAD_CHARACTERS]) for number, line in enumerate(lines, 1) if line.strip(" \r\n\t,;"))
    top = list(islice(filled, HEAD_ROWS))
    heads = {separator: [(number, split_line(line, separator)) for number, line in top] for separator in SEPARATORS}
    best = max(heads, key=lambda separator: table_likeness(heads[separator], known))
    wide = [cells for _, cells in heads[best] if count_filled(cells) > 1]
    if any(count_names(cells, known) for cells in wide):
        return best
    if best != ",":
        return best if len(wide) >= len(top) / 3 else None
    # A comma in a title has a space and a word after it.
    tight = sum(bool(re.search(r",[^\s,]", _COMMA_IN_NUMBER.sub("", line))) for _, line in top)
    spaced = sum(any(is_number(cell) or is_imdb_id(cell) for cell in cells[2:]) for cells in wide)
    return best if wide and (tight >= len(top) / 2 or spaced > len(top) / 2) else None


def _unquoted(line: str) -> str:
    """A line of a list, without what a spreadsheet puts around it."""
    line = line.strip()
    bare = line.rstrip(",;\t")
    if len(bare) > 1 and bare[0] == bare[-1] == '"':
        return bare[1:-1].replace('""', '"')
    return bare


class _Reader:
    """Divides records into tables, and holds all of a file's together to the limits."""

    def __init__(self, known: Collection[str], limits: Limits, *, marks_short: bool = False) -> None:
        self._known, self._limits, self._marks_short = known, limits, marks_short
        self._rows = self._tables = 0

    def tables(self, records: Iterator[Record]) -> list[Table]:
        filled = (record for record in records if not all(map(_RULE.fullmatch, record[1])))
        if not (head := list(islice(filled, HEAD_ROWS))):
            return []
        start = header_index(head, self._known)
        if all(count_filled(cells) == 1 for _, cells in head[start:]):
            return [self._list(head, filled, start)]
        if start is None:
            # Only a line on its own, above rows that all have more, is a heading.
            lone = [count_filled(cells) == 1 for _, cells in head]
            start = 0 if any(lone[lone.index(False) :]) else lone.index(False)
            widths = [len(cells) for _, cells in head[start:] if count_filled(cells) > 1]
            return self._stacked(head[:start], [""] * max(widths, key=widths.count), chain(head[start:], filled))
        return self._stacked(head[:start], head[start][1], chain(head[start + 1 :], filled))

    def _list(self, head: list[Record], rest: Iterator[Record], header: int | None) -> Table:
        above, name = (head[:header], "".join(head[header][1])) if header is not None else ([], "")
        body = self._counted(chain(head[len(above) + bool(name) :], rest))
        records, headings = lists.entries_of([(line, " ".join(cells)) for line, cells in body])
        width = max((_filled_width(cells) for _, cells in records), default=1)
        names = [clean(name[:100]) or lists.NAMES[0], *lists.NAMES[1:width]]
        table = Table(list(map(keyword, names)), [Row(line, cells) for line, cells in records], names, is_list=not name)
        return replace(table, heading=_heading(above), rows_above=len(above) + headings)

    def _stacked(self, above: list[Record], names: list[str], records: Iterable[Record]) -> list[Table]:
        """Tables one under another. Files that were pasted together repeat their header, and stay one."""
        tables: list[Table] = []
        body: list[Record] = []
        for line, cells in self._counted(records):
            if cells != names and not starts_table(cells, self._known):
                body.append((line, cells))
                continue
            has_heading = len(body) > 1 and count_filled(body[-1][1]) == 1 and _stands_apart(*body[-2:])
            if has_heading or cells != names:
                heading = [body.pop()] if has_heading else []
                tables += self._side_by_side(above, names, body)
                above, names, body = heading, cells, []
        return tables + self._side_by_side(above, names, body)

    def _side_by_side(self, above: list[Record], names: list[str], body: list[Record]) -> list[Table]:
        names = [clean(name[:100]) for name in names[:_MAX_COLUMNS]]
        starts = _block_starts([keyword(name) for name in names])
        self._tables += len(starts)
        if self._tables > _MAX_TABLES:
            raise UnreadableFileError(f"The file has too many tables: the limit is {_MAX_TABLES}.")
        if len(starts) == 1:
            return [replace(self._table(names, body), heading=_heading(above), rows_above=len(above))]
        tables = []
        for start, end in pairwise([*starts, len(names)]):
            block = [(line, cells[start:end]) for line, cells in body if count_filled(cells[start:end])]
            table = replace(self._table(names[start:end], block), rows_above=0 if start else len(above))
            heading = _heading([(line, cells[start:end]) for line, cells in above])
            if shelf_named_by(names[start]) and not FILM_NAMES.intersection(table.header):
                table, heading = replace(table, header=["title", *table.header[1:]]), names[start]
            rows = [replace(row, is_short=False) for row in table.rows]
            tables.append(_in_part(replace(table, rows=rows, heading=heading), f"from column {start + 1}"))
        self._rows += sum(len(table.rows) for table in tables) - len(body)
        self._limits.check_rows(self._rows)
        return tables

    def _table(self, names: list[str], body: list[Record]) -> Table:
        # Up to the last column that has a name or a value.
        width = max(_filled_width(cells[: len(names)]) for cells in chain([names], (cells for _, cells in body)))
        rows: list[Row] = []
        for line, cells in body:
            own = cells[:width]
            if rows and not _DITTO_MARKS.isdisjoint(own):
                own = [rows[-1].as_written(at) if cell in _DITTO_MARKS else cell for at, cell in enumerate(own)]
            rows.append(Row(line, own, _filled_width(cells) > len(names), self._marks_short and len(cells) < width))
        return Table([keyword(name) for name in names[:width]], rows, names[:width])

    def _counted(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            self._rows += 1
            self._limits.check_rows(self._rows)
            yield record


def _block_starts(header: list[str]) -> list[int]:
    """Where each of the tables begins that stand side by side: one title column to each, or one list to each."""
    named = [column for column, name in enumerate(header) if name]
    titles = [column for column in named if header[column] in TITLE]
    if not titles:
        shelves = [column for column in named if shelf_named_by(header[column])]
        return [0, *shelves[1:]] if shelves[:1] == named[:1] else [0]

    def repeats_title(column: int) -> bool:
        """The same name, or another that follows a gap and has the same names after it."""
        follows_gap = not header[column - 1] and (header[column] in TITLE or shelf_named_by(header[column]))
        is_alike = header[column + 1 : column + 2] == header[titles[0] + 1 : titles[0] + 2]
        return header[column] == header[titles[0]] or bool(column > titles[0] and follows_gap and is_alike)

    repeats = list(filter(repeats_title, named))
    starts = [0]
    for earlier, later in pairwise(repeats):
        gaps = [column + 1 for column in range(earlier, later) if not header[column]]
        start = gaps[-1] if gaps else later - (repeats[0] - named[0])
        # A title column that is merely there twice brings no others of its own.
        if start > earlier and (gaps or header[earlier + 1 : later][:1] == header[later + 1 : later + 2]):
            starts.append(start)
    return starts


def _stands_apart(last_row: Record, record: Record) -> bool:
    return record[0] > last_row[0] + 1 or shelf_named_by("".join(record[1])) is not None


def _heading(above: list[Record]) -> str:
    return clean("".join(above[-1][1])[:100]) if above and count_filled(above[-1][1]) == 1 else ""


def _in_part(table: Table, part: str) -> Table:
    if not part:
        return table
    return replace(table, rows=[replace(row, part=", ".join(filter(None, (part, row.part)))) for row in table.rows])


def _filled_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)


def _empty() -> UnreadableFileError:
    return UnreadableFileError("The file is empty.")
