"""A column of strings that can be memory-mapped."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from engine.arrays import Ints, Mask

_SEPARATOR = "\x1f"


@dataclass(frozen=True, eq=False)
class Texts:
    """Strings as one run of UTF-8, decoded when asked for. Later additions stay apart, so the run is never copied."""

    utf8: Ints
    bounds: Ints
    added: tuple[str, ...] = ()

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        encoded = [text.encode(errors="replace") for text in texts]
        bounds = np.cumsum([0, *map(len, encoded)])
        return cls(np.frombuffer(b"".join(encoded), np.uint8), bounds.astype(np.min_scalar_type(bounds[-1])))

    def __len__(self) -> int:
        return len(self.bounds) - 1 + len(self.added)

    def __getitem__(self, position: int) -> str:
        stored = len(self.bounds) - 1
        if position >= stored:
            return self.added[position - stored]
        return self.utf8[self.bounds.item(position) : self.bounds.item(position + 1)].tobytes().decode()

    def take(self, positions: Ints) -> list[str]:
        """Several times quicker than one at a time."""
        stored, run = len(self.bounds) - 1, self.utf8.data
        spans = (self.bounds.take(at, mode="clip").tolist() for at in (positions, positions + 1))
        texts = [run[start:end].tobytes().decode() for start, end in zip(*spans, strict=True)]
        for place in np.flatnonzero(positions >= stored).tolist():
            texts[place] = self.added[positions[place] - stored]
        return texts

    @property
    def given(self) -> Mask:
        """Which are not empty."""
        return np.concatenate([np.diff(self.bounds) > 0, np.array([bool(text) for text in self.added], bool)])

    def __iter__(self) -> Iterator[str]:
        return self.since(0)

    def since(self, first: int) -> Iterator[str]:
        """Those from this position on."""
        bounds = self.bounds[min(first, len(self.bounds) - 1) :]
        run = self.utf8[bounds[0] :].tobytes()
        yield from (run[start:end].decode() for start, end in pairwise((bounds - bounds[0]).tolist()))
        yield from self.added[max(first - len(self.bounds) + 1, 0) :]

    def extended(self, texts: Iterable[str]) -> Self:
        return replace(self, added=(*self.added, *texts))

    def revised(self, texts: Mapping[int, str]) -> Self:
        """With other strings at these positions."""
        if all(self[position] == text for position, text in texts.items()):
            return self
        return self.of(texts.get(position, text) for position, text in enumerate(self))


def pack(items: Iterable[str]) -> str:
    """A list of names as one string, to be kept in `Texts`."""
    return _SEPARATOR.join([item.replace(_SEPARATOR, " ") for item in items])


def unpack(text: str) -> tuple[str, ...]:
    return tuple(text.split(_SEPARATOR)) if text else ()
