"""Why a file, or one row of it, was not read."""

from engine.errors import UsherError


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
