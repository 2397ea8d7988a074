"""Why a file, or one row of it, is refused: the errors, and the limits on its size."""

from dataclasses import dataclass

from engine.errors import UsherError

MB = 1024 * 1024
_VALUES_IN_A_ROW = 100


class UnreadableFileError(UsherError):
    """Nothing can be taken from the file."""


class AmbiguousFileError(UnreadableFileError):
    """The file can be read in several ways, and only its owner knows which is right."""

    def __init__(self, question: str, topic: str, choices: dict[str, str]) -> None:
        super().__init__(question)
        self.topic = topic
        self.choices = choices
        """A label for each possible answer."""


class BadRowError(ValueError):
    """One row cannot be used. The text says why, in words that follow the row's place in a report."""


@dataclass(frozen=True)
class Limits:
    file_bytes: int
    unzipped_bytes: int
    rows: int

    @property
    def values(self) -> int:
        return self.rows * _VALUES_IN_A_ROW

    def check_size(self, size: int) -> None:
        if size > self.file_bytes:
            raise UnreadableFileError(f"The file is too large: the limit is {self.file_bytes // MB} MB.")

    def check_table_size(self, size: int) -> None:
        """For a table that came compressed."""
        if size > 2 * self.file_bytes:
            raise UnreadableFileError(
                f"A table in the file is too large: the limit is {2 * self.file_bytes // MB} MB once unpacked."
            )

    def check_rows(self, count: int) -> None:
        if count > self.rows:
            raise UnreadableFileError(f"The file has too many rows: the limit is {self.rows:,}.")

    def check_values(self, count: int) -> None:
        """For a quick count of separators or tags, before a parser spends time and memory on each of them."""
        if count > self.values:
            raise UnreadableFileError(f"The file holds too much: the limit is {self.rows:,} rows of usual width.")
