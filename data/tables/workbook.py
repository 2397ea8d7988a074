"""The sheets of an xlsx file as numbered records."""

import io
import warnings
from collections.abc import Iterator
from typing import Any

from data.tables.archive import Archive
from data.tables.delimited import Record
from data.tables.errors import UnreadableFileError
from data.tables.limits import Limits

SPREADSHEET_ROWS = 1_048_576
_MAX_COLUMNS = 100
_MAX_SHEETS = 20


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
