"""Finding a table's header, which may stand below a title, notes or empty rows, or be missing."""

from collections.abc import Collection

from data.tables.delimited import Record
from data.tables.errors import UnreadableFileError
from data.tables.text import keyword
from data.tables.values import is_number

# How far down a header is looked for, and how much of each line is looked at.
HEAD_ROWS = 30
HEAD_CHARACTERS = 4000


def table_likeness(head: list[Record], known: Collection[str]) -> tuple[int, int]:
    """How much the top of a sheet, or of a text split by one separator, looks like a table with the `known` columns."""
    most_names = max((_count_known(cells, known) for _, cells in head), default=0)
    return most_names, sum(_count_filled(cells) for _, cells in head)


def first_line(head: list[Record], known: Collection[str]) -> int:
    """Where the table starts: at the header with the most `known` names or, failing any, at the fullest row."""
    if not head:
        raise UnreadableFileError("The file is empty.")

    def merit(record: Record) -> tuple[int, int]:
        _, cells = record
        return _count_known(cells, known) if is_header(cells, known) else 0, _count_filled(cells)

    line, _ = max(head, key=merit)
    return line


def is_header(cells: list[str], known: Collection[str]) -> bool:
    """A row of data may hold a known word, as in "Film,1965,4", but not more of them than numbers."""
    numbers = sum(is_number(cell) for cell in cells)
    return numbers == 0 or _count_known(cells, known) > numbers


def _count_known(cells: list[str], known: Collection[str]) -> int:
    return len({keyword(cell) for cell in cells if cell}.intersection(known))


def _count_filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
