"""CSV and its relatives as numbered records, and writing a CSV that is safe in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from data.tables.validation import UnreadableFileError
from data.tables.values import is_number

SEPARATORS = ",;\t|"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_MAX_BROKEN_QUOTES = 1000
_LONGEST_LINE = 100_000

Record = tuple[int, list[str]]
"""A line number, counted from 1, and the cells of the row that starts there."""

SPREADSHEET_ROWS = 1_048_576
DITTO = "〃"
"""A cell that says "as above". People type it as one quotation mark."""
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this does not break at the control characters that mojibake is full of."""
    # One match at a time: `findall` would hold the GIL, and with it the event loop, for the whole file.
    return [line[0] for line in _LINE.finditer(text)]


def split_line(line: str, separator: str) -> list[str]:
    """One line's cells, as far as they can be made out. Letterboxd's import format escapes quotes by backslash."""
    line = line[:_LONGEST_LINE].rstrip("\r\n").replace('\\"', '""')
    if line.count('"') % 2:
        line = re.sub(rf'(?<![^{re.escape(separator)}]) ?"(?![^{re.escape(separator)}])', DITTO, line)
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
                end = offset + reader.line_num
                if end > start + 1 and (rows := _rows_run_together(lines[start:end], separator)):
                    yield from enumerate(rows, start + 1)
                else:
                    yield start + 1, cells
                start = end
        except csv.Error as error:
            if "end of data" in str(error) and start + 1 == unfinished_line(lines):
                raise cut_off(start + 1) from error
            yield start + 1, split_line(lines[start], separator)
            start += 1
        else:
            return
    raise UnreadableFileError(f"The file's quotation marks do not pair up, for example on line {start}.")


def _rows_run_together(lines: list[str], separator: str) -> list[list[str]] | None:
    """Two stray quotes make one cell of all that lies between them. Unlike a review's lines, those look like rows."""
    rows = [split_line(line, separator) for line in lines]
    first, *rest = (row for row in rows if row)
    numbers = [column for column, cell in enumerate(first) if is_number(cell)]
    alike = [row for row in rest if len(row) == len(first)]
    if DITTO in first and alike:
        return rows
    return rows if any(is_number(row[column]) for row in alike for column in numbers) else None


def unfinished_line(lines: list[str]) -> int | None:
    """The number of the last line, if no line break ends it."""
    return None if lines[-1].endswith(("\n", "\r")) else len(lines)


def cut_off(line: int) -> UnreadableFileError:
    return UnreadableFileError(
        f"The file looks cut off: it ends in the middle of line {line}. Export it again, or complete that line."
    )


def spreadsheet_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV in which no cell is a formula, whichever separator the spreadsheet expects."""
    out = io.StringIO()
    csv.writer(out).writerow(header)
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue().encode()


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
