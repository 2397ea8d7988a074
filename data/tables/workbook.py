"""The sheets of an xlsx file as numbered records, at a cost in proportion to the file's size."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from data.tables.records import Record
from data.tables.validation import MB, Limits, UnreadableFileError

_MAX_SHEETS = 50
# openpyxl makes an object of every tag. It holds those of the styles all at once, and those of a sheet row by row.
_TAGS_HELD = 150_000
_BYTES_HELD = 8 * MB
_ROW_ENDS = (b"row>", b"si>")
# Spreadsheets write under two tags for each byte of the file, and a sheet that states no size is read twice.
_TAGS_PER_BYTE = 5
_TOO_MUCH = "The workbook holds too much besides its table, such as formatting. Save the sheet as CSV (UTF-8)."


def sheets_of(content: bytes, limits: Limits) -> Iterator[tuple[str, Iterator[Record]]]:
    """Each sheet's name and records. The content has passed the checks of `Archive`."""
    from openpyxl.reader.excel import ExcelReader  # slow to import, and seldom needed

    warnings.filterwarnings("ignore", module="openpyxl")  # it warns of every style that it does not know
    with _damage_explained():
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        reader.archive = metered = _MeteredZip(content, limits)
        reader.read()
    if len(reader.wb.worksheets) > _MAX_SHEETS:
        raise UnreadableFileError(f"The workbook has too many sheets: the limit is {_MAX_SHEETS}.")
    return ((sheet.title, _records(sheet, metered)) for sheet in reader.wb.worksheets)


def _records(sheet: Any, metered: "_MeteredZip") -> Iterator[Record]:
    with _damage_explained():
        sheet.reset_dimensions()  # some programs state a wrong size
        for number, row in enumerate(sheet.iter_rows(), 1):
            cells = ["" if cell.value is None else _as_shown(cell) for cell in row]
            metered.count_row(cells)
            if any(cells):
                yield number, cells


def _as_shown(cell: Any) -> str:
    """90% is stored as 0.9."""
    if cell.data_type == "n" and "%" in (form := cell.number_format) and '"%' not in form and "\\%" not in form:
        return f"{cell.value * 100:g}%"
    return str(cell.value)


@contextmanager
def _damage_explained() -> Iterator[None]:
    """openpyxl reports damage by whatever exception comes up, and wraps some of ours in its own."""
    try:
        yield
    except Exception as error:
        for cause in (error, error.__cause__):
            if isinstance(cause, UnreadableFileError):
                raise cause from None
        raise UnreadableFileError("The workbook is damaged. Open it and save it again, as xlsx or CSV.") from error


class _MeteredZip(zipfile.ZipFile):
    """Counts what openpyxl reads, and stops it before it parses too much."""

    def __init__(self, content: bytes, limits: Limits) -> None:
        super().__init__(io.BytesIO(content))
        self._limits = limits
        self._tags_left = _TAGS_HELD + min(_TAGS_PER_BYTE * len(content), 2 * limits.values)
        self._cells = self._characters = 0

    def open(self, name: Any, *args: Any, **kwargs: Any) -> Any:
        return _MeteredPart(super().open(name), self)

    def count_tags(self, tags: int) -> None:
        self._tags_left -= tags
        if self._tags_left < 0:
            raise UnreadableFileError(_TOO_MUCH)

    def count_row(self, cells: list[str]) -> None:
        """Gaps between cells, and a long text that many cells share, take no room in the file."""
        self._cells += len(cells) or 1
        self._characters += sum(map(len, cells))
        self._limits.check_values(self._cells)
        self._limits.check_table_size(self._characters)


class _MeteredPart(io.RawIOBase):
    def __init__(self, stream: Any, archive: _MeteredZip) -> None:
        self._stream, self._archive = stream, archive
        self._tags_held = self._bytes_held = 0

    def read(self, size: int = -1, /) -> bytes:
        chunk: bytes = self._stream.read(_BYTES_HELD + 1 if size < 0 else size)
        if size >= 0 and any(end in chunk for end in _ROW_ENDS):
            self._tags_held = self._bytes_held = 0
        tags = chunk.count(b"<")
        self._tags_held += tags
        self._bytes_held += len(chunk)
        if self._tags_held > _TAGS_HELD or self._bytes_held > _BYTES_HELD:
            raise UnreadableFileError(_TOO_MUCH)
        self._archive.count_tags(tags)
        return chunk
