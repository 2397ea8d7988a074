"""CSV, its relatives and xlsx sheets as numbered records, and writing a CSV that is safe in a spreadsheet."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from data.tables.archive import Archive
from data.tables.validation import Limits, UnreadableFileError

SEPARATORS = ",;\t|"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_MAX_BROKEN_QUOTES = 1000
_LONGEST_LINE = 100_000

Record = tuple[int, list[str]]
"""A line number, counted from 1, and the cells of the row that starts there."""

SPREADSHEET_ROWS = 1_048_576
_MAX_COLUMNS = 100
_MAX_SHEETS = 20
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this does not break at the control characters that mojibake is full of."""
    # One match at a time: `findall` would hold the GIL, and with it the event loop, for the whole file.
    return [line[0] for line in _LINE.finditer(text)]


def split_line(line: str, separator: str) -> list[str]:
    """One line's cells, as far as they can be made out. Letterboxd's import format escapes quotes by backslash."""
    line = line[:_LONGEST_LINE].rstrip("\r\n").replace('\\"', '""')
    if line.count('"') % 2:
        line = line.replace('"', "")
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def records_of(lines: list[str], separator: str, start: int) -> Iterator[Record]:
    """The records from `lines[start]` on. A stray quote spoils its own line, and not the ones after it."""
    for _ in range(_MAX_BROKEN_QUOTES):
        offset = start
        remaining = (lines[index] for index in range(offset, len(lines)))
        reader = csv.reader(remaining, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield start + 1, cells
                start = offset + reader.line_num
        except csv.Error as error:
            if "end of data" in str(error) and start + 1 == unfinished_line(lines):
                raise cut_off(start + 1) from error
            yield start + 1, split_line(lines[start], separator)
            start += 1
        else:
            return
    raise UnreadableFileError(f"The file's quotation marks do not pair up, for example on line {start}.")


def unfinished_line(lines: list[str]) -> int | None:
    """The number of the last line, if no line break ends it."""
    return None if lines[-1].endswith(("\n", "\r")) else len(lines)


def cut_off(line: int) -> UnreadableFileError:
    return UnreadableFileError(
        f"The file looks cut off: it ends in the middle of line {line}. Export it again, or complete that line."
    )


def sheets_of(content: bytes, archive: Archive, limits: Limits) -> list[Iterator[Record]]:
    import openpyxl  # slow to import, and seldom needed

    # openpyxl unpacks without bounds, so the archive first proves that the sizes it claims are true.
    limits.check_values(sum(archive.read(name).count(b"<") for name in archive.names))
    # It also warns of every style that it does not know, and reports damage by whatever exception comes up.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        return [_records(sheet) for sheet in book.worksheets[:_MAX_SHEETS]]
    except Exception as error:
        raise _damaged() from error


def _records(sheet: Any) -> Iterator[Record]:
    try:
        rows = sheet.iter_rows(max_row=SPREADSHEET_ROWS, max_col=_MAX_COLUMNS, values_only=True)
        for number, row in enumerate(rows, 1):
            if row.count(None) < len(row):
                yield number, ["" if cell is None else str(cell) for cell in row]
    except Exception as error:
        raise _damaged() from error


def _damaged() -> UnreadableFileError:
    return UnreadableFileError("The workbook is damaged. Open it and save it again, as xlsx or CSV.")


def spreadsheet_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV in which no cell is a formula, whichever separator the spreadsheet expects."""
    out = io.StringIO()
    csv.writer(out).writerow(header)
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows([_as_text(cell) for cell in row] for row in rows)
    return out.getvalue().encode()


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
