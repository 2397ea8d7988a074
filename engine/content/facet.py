"""One side of what films are, such as their tags or their cast, as unit-length TF-IDF vectors."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints, divide
from engine.catalogue.postings import Block, Postings

STEPS = 255
"""A term's value is kept in one byte, as a share of this."""


@dataclass(frozen=True, eq=False)
class Facet:
    """Kept both ways round: terms to films for scanning the catalogue, films to terms for reading a few films."""

    postings: Postings
    by_film: tuple[csr_array, ...]
    """films × terms, for each block of `postings`."""
    described: int
    """How many films have any term."""

    @classmethod
    def fit(cls, bags: Iterable[Mapping[str, float]]) -> Self:
        block = Block.of(bags)
        described = _described(block)
        block = _weighted(block, np.diff(block.values.indptr), described)
        return cls(Postings(block), (block.values.T.tocsr(),), described)

    def extended(self, bags: Iterable[Mapping[str, float]]) -> Self:
        block = Block.of(bags)
        described = self.described + _described(block)
        counts = self.postings.film_counts(block.keys) + np.diff(block.values.indptr)
        postings = self.postings.extended(_weighted(block, counts, described))
        return type(self)(postings, (self.by_film[0], postings.blocks[1].values.T.tocsr()), described)

    def entries(self, positions: Ints) -> tuple[Ints, Ints, Floats]:
        """Every term of these films: its film's place in `positions`, its key and its value."""
        parts, start = [], 0
        for block, by_film in zip(self.postings.blocks, self.by_film, strict=True):
            places = np.flatnonzero((positions >= start) & (positions < start + by_film.shape[0]))
            first = by_film.indptr[positions[places] - start]
            sizes = by_film.indptr[positions[places] - start + 1] - first
            # The rows' cells, end to end. This spares building a matrix for a few rows.
            cells = np.repeat(first - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
            parts.append((np.repeat(places, sizes), block.keys[by_film.indices[cells]], by_film.data[cells]))
            start += by_film.shape[0]
        places, keys, values = map(np.concatenate, zip(*parts, strict=True))
        return places, keys, values / np.float32(STEPS)

    def scan(self, positions: Ints, weights: Floats) -> Floats:
        """Σ_i weight_i · cos(film i, film j), for every film j."""
        places, keys, values = self.entries(positions)
        shares = values * weights[places] / STEPS
        if len(positions) > 1:
            keys, terms = np.unique(keys, return_inverse=True)
            shares = np.bincount(terms, shares).astype(np.float32)
        return self.postings.dot(keys, shares.astype(np.float32))

    def pairwise(self, rows: Ints, columns: Ints) -> Floats:
        """Cosines, rows × columns."""
        places, keys, values = self.entries(np.concatenate([rows, columns]))
        distinct, terms = np.unique(keys, return_inverse=True)
        vectors = csr_array((values, (places, terms)), shape=(len(rows) + len(columns), len(distinct)))
        cosines: Floats = (vectors[: len(rows)] @ vectors[len(rows) :].T).toarray()
        return cosines


def _described(block: Block) -> int:
    return int(np.count_nonzero(np.bincount(block.values.indices)))


def _weighted(block: Block, film_counts: Ints, described: int) -> Block:
    """count · ln(1 + described / films with the term), at unit length for each film, in bytes."""
    counts = block.values
    values = counts.data * np.repeat(np.log1p(described / film_counts), np.diff(counts.indptr))
    values = divide(values, np.sqrt(np.bincount(counts.indices, values**2))[counts.indices])
    steps = np.maximum(np.rint(values * STEPS), 1).astype(np.uint8)
    return Block(block.keys, csr_array((steps, counts.indices, counts.indptr), shape=counts.shape))
