"""Genres, under whichever name a dataset or a person gives them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress
from typing import Self

import numpy as np
from rapidfuzz import fuzz, process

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
_MIXTURES = dict.fromkeys(("romcom", "romanticcomedy"), ("comedy", "romance")) | {"dramedy": ("comedy", "drama")}
_PLACEHOLDERS = {"", "nogenreslisted"}
_FORMATS = {"imax"}
"""Datasets list them among the genres. They work as filters, but are never shown or offered."""
_MAX_TYPED_LENGTH = 100
_MIN_LIKENESS = 80
_LAST_PLACE = 255


@lru_cache(maxsize=1024)
def genre_key(name: str) -> str:
    """What all names of one genre have in common: "Science Fiction" and "sci-fi" both give "scifi"."""
    letters = re.sub(r"[\W_]+", "", name.casefold())
    return _SYNONYMS.get(letters, letters)


@lru_cache(maxsize=1024)
def is_true_genre(name: str) -> bool:
    """Whether it says what a film is like, as "IMAX" and "(no genres listed)" do not."""
    return genre_key(name) not in _FORMATS and genre_key(name) not in _PLACEHOLDERS


def true_genres(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(is_true_genre, names))


@dataclass(frozen=True, eq=False)
class Genres:
    """The catalogue's genres, as it spells them, and which films have each."""

    names: tuple[str, ...]
    """One for each row, formats included."""
    table: Mask
    """genres × films."""
    places: np.ndarray | None = None
    """genres × films: where each stands in the film's own list, which starts with its main genre."""

    @classmethod
    def of(cls, lists: Sequence[Iterable[str]]) -> Self:
        return cls((), np.zeros((0, 0), bool)).extended(lists)

    def extended(self, lists: Sequence[Iterable[str]]) -> Self:
        spelling = {genre_key(name): name for name in self.names}
        for name in sorted({name for names in lists for name in names}):
            if genre_key(name) not in _PLACEHOLDERS:
                spelling.setdefault(genre_key(name), name)
        rows = {key: row for row, key in enumerate(spelling)}
        added = ((0, len(rows) - len(self.names)), (0, len(lists)))
        places = np.pad(self.table.astype(np.uint8) if self.places is None else self.places, added)
        for position, names in enumerate(lists, self.table.shape[1]):
            for place, key in enumerate(map(genre_key, names), 1):
                if key in rows:
                    places[rows[key], position] = min(place, _LAST_PLACE)
        return type(self)(tuple(spelling.values()), places > 0, places)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {genre_key(name): row for row, name in enumerate(self.names)}

    @property
    def offered(self) -> tuple[str, ...]:
        """The names to choose from, in alphabetical order."""
        return true_genres(sorted(self.names))

    def row(self, text: str) -> int:
        """The row of the genre that a person means, allowing for plurals and slips."""
        if not self.names:
            raise UnsupportedError("This catalogue has no genres.")
        key = genre_key(text[:_MAX_TYPED_LENGTH])
        closest = process.extract(key, list(self._rows), scorer=fuzz.ratio, score_cutoff=_MIN_LIKENESS, limit=1)
        for guess in (key, _singular(key), *(known for known, _, _ in closest)):
            if guess in self._rows:
                return self._rows[guess]
        raise UsherError(f"There is no genre “{text[:50]}”. Choose from: {', '.join(self.offered)}.")

    def rows(self, text: str) -> list[int]:
        """As `row`, or several for a genre that the catalogue has only the parts of: a romcom."""
        key = _singular(genre_key(text[:_MAX_TYPED_LENGTH]))
        return [self.row(part) for part in ((text,) if key in self._rows else _MIXTURES.get(key, (text,)))]

    def having(self, text: str) -> Mask:
        films: Mask = np.logical_and.reduce(self.table[self.rows(text)])
        return films

    def of_film(self, position: int) -> tuple[str, ...]:
        return true_genres(compress(self.names, self.table[:, position].tolist()))

    def main_first(self, position: int) -> tuple[str, ...]:
        places = (self.table if self.places is None else self.places)[:, position].tolist()
        return true_genres(name for place, name in sorted(zip(places, self.names, strict=True)) if place)

    def of_all(self) -> list[tuple[str, ...]]:
        """Every film's genres, formats included. Films with the same ones share a tuple."""
        patterns = [column.tobytes() for column in self.table.T]
        names = {pattern: tuple(compress(self.names, pattern)) for pattern in set(patterns)}
        return [names[pattern] for pattern in patterns]


def _singular(key: str) -> str:
    """For "comedies" and "horror films"."""
    key = re.sub(r"(movie|film)s?$", "", key)
    return genre_key(re.sub(r"ies$", "y", key).removesuffix("s"))
