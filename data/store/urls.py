"""Database URLs. This imports no database library, as every command-line verb loads it."""

from pathlib import Path
from urllib.parse import quote


def file_url(path: Path | str) -> str:
    """The database URL of a file, whose path may hold a ? or a %."""
    return f"sqlite:///{quote(str(path))}"
