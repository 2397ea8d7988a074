"""How alike films are in what they are."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.content.facet import Facet
from engine.content.terms import facet_bags
from engine.content.topics import Topics

MIX = {
    "genres": 0.2,
    "era": 0.1,
    "title": 0.1,
    "tags": 0.3,
    "words": 0.5,
    "topics": 0.2,
    "directors": 0.15,
    "cast": 0.3,
}
"""What each facet's cosine counts for. Facets whose cosines are seldom far from zero weigh more."""


@dataclass(frozen=True, eq=False)
class Content:
    """likeness(i, j) = Σ_facet mix · cos_facet(i, j). A facet that either film lacks adds nothing."""

    stop_words: tuple[str, ...]
    facets: dict[str, Facet]
    topics: Topics | None
    size: int

    @classmethod
    def fit(cls, films: pd.DataFrame, stop_words: tuple[str, ...]) -> Self:
        """`films` comes from `clean_films`."""
        facets = {name: Facet.fit(bags) for name, bags in facet_bags(films, frozenset(stop_words)).items()}
        return cls(stop_words, facets, Topics.fit(facets["words"]), len(films))

    def extended(self, films: pd.DataFrame) -> Self:
        bags = facet_bags(films, frozenset(self.stop_words))
        facets = {name: facet.extended(bags[name]) for name, facet in self.facets.items()}
        size = self.size + len(films)
        topics = self.topics and self.topics.extended(facets["words"], np.arange(self.size, size))
        return replace(self, facets=facets, topics=topics, size=size)

    def scan(self, positions: Ints, weights: Floats, mix: Mapping[str, float] = MIX) -> Floats:
        """Σ_i weight_i · likeness(i, j), for every film j. Weights may be negative."""
        total = np.zeros(self.size, np.float32)
        for share, part in self._parts(mix):
            total += part.scan(positions, share * weights)
        return total

    def pairwise(self, rows: Ints, columns: Ints, mix: Mapping[str, float] = MIX) -> Floats:
        """Likeness, rows × columns."""
        total = np.zeros((len(rows), len(columns)), np.float32)
        for share, part in self._parts(mix):
            total += share * part.pairwise(rows, columns)
        return total

    def _parts(self, mix: Mapping[str, float]) -> Iterator[tuple[float, Facet | Topics]]:
        for name, share in mix.items():
            if name != "topics" and self.facets[name].described:
                yield share, self.facets[name]
            elif name == "topics" and self.topics:
                yield share, self.topics
