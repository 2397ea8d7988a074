"""One view of a dataset's files, whether they lie in a folder, in a zip or alone, gzipped or not."""

import gzip
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from data.datasets.dataset import DatasetError
from data.tables.archive import is_clutter
from data.tables.columns import KNOWN
from data.tables.table import Table, read_table, read_tables
from data.tables.validation import MB, Limits, UnreadableFileError

# For tables that are read row by row. Ratings and tags laid out as they were published have no limit.
LIMITS = Limits(file_bytes=100 * MB, unzipped_bytes=500 * MB, rows=2_000_000)

Entry = Path | zipfile.Path


@dataclass(frozen=True)
class Source:
    """Files by their name in lower case, without any `.gz`. A table is named `.csv` whatever it was saved as."""

    name: str
    files: dict[str, Entry]
    user_share: float = 1

    def __contains__(self, name: str) -> bool:
        return name in self.files

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        entry = self.files[name]
        with entry.open("rb") as stream:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if entry.name.lower().endswith(".gz") else stream

    def read(self, name: str) -> bytes:
        with self.open(name) as stream:
            content = stream.read(LIMITS.file_bytes + 1)
        if len(content) > LIMITS.file_bytes:
            raise DatasetError(
                f"{self.files[name].name} is over {LIMITS.file_bytes // MB} MB, which only ratings and tags may be, "
                "and only exactly as MovieLens published them. If it is one of those, it was edited or cut off."
            )
        return content

    def table(self, name: str, *columns: str) -> Table:
        """The file as a table that has these columns, given as keywords."""
        with self._named_in_errors(name):
            table = read_table(self.read(name), KNOWN.union(columns), LIMITS)
        if missing := [column for column in columns if not table.has(column)]:
            raise DatasetError(f"{self.files[name].name} has no column named {' or '.join(missing)}.")
        return table

    def tables(self, name: str) -> list[Table]:
        with self._named_in_errors(name):
            return read_tables(self.read(name), KNOWN, LIMITS)

    @contextmanager
    def _named_in_errors(self, name: str) -> Iterator[None]:
        try:
            yield
        except UnreadableFileError as error:
            raise DatasetError(f"{self.files[name].name}: {error}") from error


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    if not path.exists():
        raise DatasetError(f"There is no file or folder at {path}.")
    if path.is_dir():
        yield _source(path.resolve().name, files_in(path))
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            yield _source(path.stem, files_in(zipfile.Path(archive)))
    else:
        yield _source(path.stem, [path])


def files_in(folder: Entry) -> list[Entry]:
    """The folder's files, looking through the lone folder that archives wrap around their contents."""
    entries: list[Entry] = [entry for entry in folder.iterdir() if not is_clutter(entry.name)]
    if len(entries) == 1 and entries[0].is_dir():
        return files_in(entries[0])
    return [entry for entry in entries if entry.is_file()]


def _source(name: str, files: list[Entry]) -> Source:
    # Where a table lies beside a spreadsheet's copy of it, the original comes last and wins.
    files = sorted(files, key=lambda entry: (".csv" in entry.name.lower(), entry.name))
    return Source(name, {_plain_name(entry): entry for entry in files})


def _plain_name(entry: Entry) -> str:
    return re.sub(r"\.(tsv|xlsx)$", ".csv", entry.name.lower().removesuffix(".gz"))
