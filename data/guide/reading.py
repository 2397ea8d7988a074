"""Reads the guide's text files."""

import zlib
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from engine.errors import UsherError
from engine.titles.index import TitleIndex

FOLDER = Path(__file__).parent
FIELDS = (
    *("title", "year", "other_titles", "genres", "minutes", "directors", "cast", "countries", "languages"),
    *("collections", "age", "seen_share", "expected_stars", "descriptors", "pitch", "kindred"),
)
SPOILERS = ("twist ending", "happy ending", "tragic ending", "unreliable narrator")
"""Descriptors that can be asked for, and are not shown unasked."""
_LISTS = (
    "other_titles",
    "genres",
    "directors",
    "cast",
    "countries",
    "languages",
    "collections",
    "descriptors",
    "kindred",
)
_NUMBERS = ("year", "minutes", "age", "seen_share", "expected_stars")


def read_guide(folder: Path = FOLDER) -> pd.DataFrame:
    """A row for each film, with the columns `FIELDS`. The index is its key, "Title (Year)", as `kindred` has it."""
    rows = [row for path in sorted((folder / "films").glob("*.txt")) for row in _rows(path, len(FIELDS))]
    guide = pd.DataFrame(rows, columns=list(FIELDS), index=[f"{title} ({year})" for title, year, *_ in rows])
    guide = guide.assign(**{name: pd.to_numeric(guide[name]) for name in _NUMBERS})
    lists: dict[str, Any] = {
        name: [cell.split(";") if cell else [] for cell in guide[name].tolist()] for name in _LISTS
    }
    return guide.assign(**lists, seen_share=guide["seen_share"] / 100)


@cache
def guide_version() -> int:
    """A checksum, by which a model that was built with another release's guide is noticed."""
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(FOLDER.rglob("*.txt"))))


def title_index(films: pd.DataFrame) -> TitleIndex:
    """Over a model's films. Where it has a guide, the guide's series are told apart from them."""
    return TitleIndex(films, read_series() if "fame" in films else None)


def read_series(folder: Path = FOLDER) -> pd.DataFrame:
    """Series that are often taken for films: title, year, other_titles, and `fame` as a model's films have it."""
    rows = [
        (title, int(year), others.split(";") if others else [], round(10 * float(seen)))
        for title, year, others, seen in _rows(folder / "series.txt", 4)
    ]
    return pd.DataFrame(rows, columns=["title", "year", "other_titles", "fame"]).reset_index(names="movie_id")


def read_descriptors(folder: Path = FOLDER) -> dict[str, str]:
    """The shared vocabulary: each descriptor's kind, such as "mood"."""
    lines = (line.split(": ") for (line,) in _rows(folder / "descriptors.txt", 1))
    return {descriptor: kind for kind, listed in lines for descriptor in listed.split(", ")}


def read_countries(folder: Path = FOLDER) -> dict[str, str]:
    """Names by code."""
    return {row[0]: row[1] for row in _rows(folder / "countries.txt", 2)}


def _rows(path: Path, width: int) -> list[list[str]]:
    rows = []
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        if line.strip() and not line.startswith("# "):
            rows.append(line.strip().split("|"))
            if len(rows[-1]) != width:
                raise UsherError(f"Line {number} of the guide's {path.name} has {len(rows[-1])} fields, not {width}.")
    return rows
