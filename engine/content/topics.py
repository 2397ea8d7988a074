"""Latent semantic analysis of plots and tags, so that "spaceship" meets "astronaut"."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints, best, unit_rows
from engine.catalogue.postings import find_keys
from engine.content.facet import Facet

_MOST_TOPICS = 64
_MOST_WORDS = 20_000
_FILMS_PER_TOPIC = 10
_FILMS_AT_ONCE = 2048
_STEPS = 127
"""A topic's value is kept in one signed byte, as a share of this."""


@dataclass(frozen=True, eq=False)
class Topics:
    """A film's topics are its word vector times `loadings`, at unit length; all zero where it has no words."""

    keys: Ints
    loadings: Floats
    """words × topics, in the order of `keys`."""
    fitted: Ints
    """films × topics, in one byte each."""
    added: Ints
    """The same for films added later."""

    @classmethod
    def fit(cls, words: Facet) -> Self | None:
        """None where there is too little text to learn from."""
        block = words.postings.fitted
        film_counts = np.diff(block.values.indptr)
        rows = np.sort(best(film_counts.astype(np.float32), film_counts > 1, _MOST_WORDS))
        topics = min(_MOST_TOPICS, words.described // _FILMS_PER_TOPIC, len(rows) - 1)
        if topics < 2:
            return None
        from sklearn.utils.extmath import randomized_svd  # Slow to import, and only training needs it.

        matrix = block.values[rows]
        # The first direction is what all texts have in common, and tells no two apart.
        loadings = np.ascontiguousarray(randomized_svd(matrix, topics + 1, n_iter=4, random_state=0)[0][:, 1:])
        return cls(block.keys[rows], loadings, _in_bytes(matrix.T @ loadings), np.zeros((0, topics), np.int8))

    def extended(self, words: Facet, positions: Ints) -> Self:
        places, keys, values = words.entries(positions)
        found, rows = find_keys(self.keys, keys)
        vectors = np.zeros((len(positions), self.loadings.shape[1]), np.float32)
        np.add.at(vectors, places[found], self.loadings[rows] * values[found, None])
        return replace(self, added=np.concatenate([self.added, _in_bytes(vectors)]))

    def vectors(self, positions: Ints) -> Floats:
        is_added = positions >= len(self.fitted)
        vectors = self.fitted[np.where(is_added, 0, positions)]
        vectors[is_added] = self.added[positions[is_added] - len(self.fitted)]
        return vectors / np.float32(_STEPS)

    def scan(self, positions: Ints, weights: Floats) -> Floats:
        """Σ_i weight_i · cos(film i, film j), for every film j."""
        query = weights.astype(np.float32) @ self.vectors(positions) / _STEPS
        chunks = [self.fitted[start : start + _FILMS_AT_ONCE] for start in range(0, len(self.fitted), _FILMS_AT_ONCE)]
        return np.concatenate([chunk.astype(np.float32) @ query for chunk in (*chunks, self.added)])

    def pairwise(self, rows: Ints, columns: Ints) -> Floats:
        """Cosines, rows × columns."""
        return self.vectors(rows) @ self.vectors(columns).T


def _in_bytes(vectors: Floats) -> Ints:
    return np.rint(unit_rows(vectors) * _STEPS).astype(np.int8)
