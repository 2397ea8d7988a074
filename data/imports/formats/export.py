"""What a file says, in its own words. It holds film columns only, so it can wait in the store for an answer."""

import json
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from data.tables.table import OVERFLOW, Row, Table
from data.tables.text import clean
from data.tables.validation import MB, Limits, UnreadableFileError

LIMITS = Limits(file_bytes=10 * MB, unzipped_bytes=100 * MB, rows=50_000)
# A service's zip lists the same film as watched, rated and logged.
ZIP_LIMITS = Limits(LIMITS.file_bytes, LIMITS.unzipped_bytes, rows=4 * LIMITS.rows)
LONGEST_TITLE = 300
LETTERBOXD_USERNAME = r"[A-Za-z0-9_]{2,32}"

PLAIN_TABLE = "table"
"""In place of a service's name."""

Shelf = Literal["rated", "seen", "saved", "dismissed", "logged", "listed"]
"""A line that is "logged" gives only a viewing, and one that is "listed" only a place on a list."""


@dataclass(slots=True)
class Line:
    """One statement about one film. Cells are text, and empty where the file has nothing."""

    place: str
    shelf: Shelf | None
    """None where the file does not tell watched films from a watchlist."""
    title: str = ""
    original_title: str = ""
    year: str = ""
    rating: str = ""
    date: str = ""
    kind: str = ""
    movielens_id: str = ""
    imdb_id: str = ""
    tmdb_id: str = ""
    wikidata_id: str = ""
    watched: str = ""
    """The day of a viewing, for the diary. Never the day on which a film was rated or ticked off."""
    rewatch: str = ""
    list_name: str = ""
    position: str = ""
    source: str = ""
    """How a rating first reached Usher; only its own export knows."""
    flaw: str = ""
    """Why the line cannot be used, where its reader already knows."""
    person: str = ""
    out_of: int | None = None
    """The scale that its own column states."""


@dataclass(frozen=True)
class Preferences:
    """The settings in Usher's own export."""

    member_id: int
    trains: bool
    shared_in: Annotated[tuple[Annotated[int, Field(gt=0, lt=2**63)], ...], Field(max_length=1000)]
    letterboxd: Annotated[str, Field(pattern=f"^{LETTERBOXD_USERNAME}$")] | None


@dataclass
class Export:
    service: str
    lines: list[Line]
    out_of: int | None
    """None where the scale has to be told from the ratings."""
    zero_is_lowest: bool = False
    other_dates: list[str] = field(default_factory=list)
    """Dates that are not imported but show whether the file writes the day or the month first."""
    notes: list[str] = field(default_factory=list)
    preferences: Preferences | None = None
    tables: list[Table] = field(default_factory=list)
    """Tables of no known layout. They become lines once the roles of their columns are settled."""
    likely_shelf: Shelf | None = None
    """For lines that have none. It is assumed, and the member can change it."""
    encoding_assumed: bool = False
    lists: list[str] = field(default_factory=list)
    """The names of its lists, with the empty ones."""


def shortened(cell: str) -> str:
    """Of an overlong cell, just enough to tell that it is. Mojibake takes up to four characters for each true one."""
    return cell[: 4 * LONGEST_TITLE]


def cell_of(row: Row, column: int | None) -> str:
    return clean(shortened(row.as_written(column)))[: LONGEST_TITLE + 1]


def line_of(row: Row, shelf: Shelf | None, **columns: int | None) -> Line:
    """A table's row as a line. `columns` gives the position of each of the line's fields."""
    cells: dict[str, Any] = {name: cell_of(row, column) for name, column in columns.items() if column is not None}
    return Line(row.place, shelf, **cells, flaw=OVERFLOW if row.overflows else "")


def lines_of(table: Table, shelf: Shelf | None, **columns: int | None) -> list[Line]:
    return [line_of(row, shelf, **columns) for row in table.rows]


def cells_of(table: Table, *names: str) -> list[str]:
    """The distinct values of the first of these columns that the table has."""
    column = table.column(*names)
    return sorted({cell_of(row, column) for row in table.rows})


def parse_json(text: str) -> object:
    LIMITS.check_values(text.count(",") + text.count("[") + text.count("{"))
    try:
        # The hook gives other threads a turn after each object. Without it the parser holds the GIL to the end.
        return json.loads(text, object_hook=lambda parsed: parsed)
    except RecursionError:
        raise UnreadableFileError("The JSON is nested too deeply to be an export.") from None
    except json.JSONDecodeError as error:
        raise UnreadableFileError(f"The JSON is broken or cut off at line {error.lineno}. Export it again.") from None
    except ValueError:
        raise UnreadableFileError("The JSON holds a number that is far too long.") from None


def value_at(document: object, *keys: str) -> object:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def text_at(document: object, *keys: str) -> str:
    """The text or number under these keys, as a table's cell would hold it."""
    value = value_at(document, *keys)
    return clean(str(value)[: LONGEST_TITLE + 1]) if isinstance(value, str | int | float) else ""
