"""One view of a dataset's files, whether they lie in a folder, in a zip or alone, gzipped or not."""

import gzip
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from data.datasets.dataset import DatasetError

Entry = Path | zipfile.Path


@dataclass(frozen=True)
class Source:
    """Files by their name in lower case, without any `.gz`."""

    name: str
    files: dict[str, Entry]

    def __contains__(self, name: str) -> bool:
        return name in self.files

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        entry = self.files[name]
        with entry.open("rb") as stream:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if entry.name.lower().endswith(".gz") else stream

    def read(self, name: str) -> bytes:
        with self.open(name) as stream:
            return stream.read()


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    if not path.exists():
        raise DatasetError(f"There is no file or folder at {path}.")
    if path.is_dir():
        yield _source(path.resolve().name, _files_in(path))
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            yield _source(path.stem, _files_in(zipfile.Path(archive)))
    else:
        yield _source(path.stem, [path])


def _source(name: str, files: list[Entry]) -> Source:
    return Source(name, {entry.name.lower().removesuffix(".gz"): entry for entry in files})


def _files_in(folder: Entry) -> list[Entry]:
    """The folder's files, looking through the lone folder that archives wrap around their contents."""
    entries: list[Entry] = [entry for entry in folder.iterdir() if not entry.name.startswith((".", "__MACOSX"))]
    if len(entries) == 1 and entries[0].is_dir():
        return _files_in(entries[0])
    return [entry for entry in entries if entry.is_file()]
