"""CSV and its relatives as numbered records."""

import csv
import re
from collections.abc import Iterator

from data.tables.errors import UnreadableFileError

SEPARATORS = ",;\t|"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_MAX_BROKEN_QUOTES = 1000
_LONGEST_LINE = 100_000

Record = tuple[int, list[str]]
"""A line number, counted from 1, and the cells of the row that starts there."""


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
