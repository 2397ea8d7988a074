"""Genres, under whichever name a dataset or a person gives them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, lru_cache
from itertools import compress
from typing import Self

import numpy as np

from engine.arrays import Mask
from engine.errors import UnsupportedError, UsherError

_SYNONYMS = {
    "sciencefiction": "scifi",
    "sf": "scifi",
    "children": "family",
    "childrens": "family",
    "kids": "family",
    "animated": "animation",
    "cartoon": "animation",
    "noir": "filmnoir",
    "romantic": "romance",
    "historical": "history",
    "biopic": "biography",
    "doc": "documentary",
    "scary": "horror",
    "funny": "comedy",
}
NOT_GENRES = {"", "nogenreslisted"}
FORMATS = {"imax"}
"""Listed among the genres and good for filtering, but they say nothing of what a film is like."""


@lru_cache(maxsize=1024)
def genre_key(name: str) -> str:
    """What all names of one genre have in common: "Science Fiction" and "sci-fi" both give "scifi"."""
    letters = re.sub(r"[\W_]+", "", name.casefold())
    return _SYNONYMS.get(letters, letters)


@dataclass(frozen=True, eq=False)
class Genres:
    """The catalogue's genres, as it spells them, and which films have each."""

    names: tuple[str, ...]
    table: Mask
    """genres × films."""

    @classmethod
    def of(cls, lists: Sequence[Iterable[str]]) -> Self:
        return cls((), np.zeros((0, 0), bool)).extended(lists)

    def extended(self, lists: Sequence[Iterable[str]]) -> Self:
        spelling = {genre_key(name): name for name in self.names}
        for name in sorted({name for names in lists for name in names}):
            if genre_key(name) not in NOT_GENRES:
                spelling.setdefault(genre_key(name), name)
        rows = {key: row for row, key in enumerate(spelling)}
        table = np.pad(self.table, ((0, len(rows) - len(self.names)), (0, len(lists))))
        for position, names in enumerate(lists, self.table.shape[1]):
            for key in map(genre_key, names):
                if key in rows:
                    table[rows[key], position] = True
        return type(self)(tuple(spelling.values()), table)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {genre_key(name): row for row, name in enumerate(self.names)}

    def row(self, text: str) -> int:
        """The row of the genre that a person means, allowing for plurals and slips."""
        if not self.names:
            raise UnsupportedError("This catalogue has no genres.")
        key = genre_key(text[:100])
        singular = genre_key(re.sub(r"s$", "", re.sub(r"ies$", "y", re.sub(r"(movie|film)s?$", "", key))))
        for guess in (key, singular, *get_close_matches(key, self._rows, n=1, cutoff=0.8)):
            if guess in self._rows:
                return self._rows[guess]
        raise UsherError(f"There is no genre “{text[:50]}”. Choose from: {', '.join(sorted(self.names))}.")

    def having(self, text: str) -> Mask:
        films: Mask = self.table[self.row(text)]
        return films

    def of_film(self, position: int) -> tuple[str, ...]:
        return tuple(compress(self.names, self.table[:, position].tolist()))

    def of_all(self) -> list[tuple[str, ...]]:
        """Every film's genres. Films with the same ones share a tuple."""
        patterns = [column.tobytes() for column in self.table.T]
        names = {pattern: tuple(compress(self.names, pattern)) for pattern in set(patterns)}
        return [names[pattern] for pattern in patterns]
