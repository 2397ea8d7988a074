"""How much of a file Usher is willing to read."""

from dataclasses import dataclass

from data.tables.errors import UnreadableFileError

MB = 1024 * 1024
_VALUES_IN_A_ROW = 100


@dataclass(frozen=True)
class Limits:
    file_bytes: int
    unzipped_bytes: int
    rows: int

    def check_size(self, size: int) -> None:
        if size > self.file_bytes:
            raise UnreadableFileError(f"The file is too large: the limit is {self.file_bytes // MB} MB.")

    def check_rows(self, count: int) -> None:
        if count > self.rows:
            raise UnreadableFileError(f"The file has too many rows: the limit is {self.rows:,}.")

    def check_values(self, count: int) -> None:
        """For a quick count of separators or tags, before a parser spends time and memory on each of them."""
        if count > self.rows * _VALUES_IN_A_ROW:
            raise UnreadableFileError(f"The file holds too much: the limit is {self.rows:,} rows of usual width.")
