"""An inverted index from terms to films, which takes new films and new terms without being rebuilt."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints


def term_keys(terms: Iterable[str]) -> Ints:
    """Terms are kept as 64-bit hashes, so no vocabulary has to be loaded."""
    return pd.util.hash_array(np.array(list(terms), dtype=object), categorize=False)


def find_keys(known: Ints, keys: Ints) -> tuple[Ints, Ints]:
    """Which of `keys` are among the sorted `known`, and where."""
    rows = np.searchsorted(known, keys)
    inside = np.flatnonzero(rows < len(known))
    found = inside[known[rows[inside]] == keys[inside]]
    return found, rows[found]


@dataclass(frozen=True, eq=False)
class Block:
    """The postings of a run of films."""

    keys: Ints
    """Sorted."""
    values: csr_array
    """terms × films."""

    @classmethod
    def of(cls, bags: Iterable[Mapping[str, float]]) -> Self:
        """From each film's terms and their values."""
        numbers: dict[str, int] = {}
        terms: list[int] = []
        values: list[float] = []
        sizes = []
        for bag in bags:
            terms += [numbers.setdefault(term, len(numbers)) for term in bag]
            values += bag.values()
            sizes.append(len(bag))
        films = np.repeat(np.arange(len(sizes)), sizes) if sizes else np.empty(0, int)
        return cls._of_entries(term_keys(numbers)[terms], films, np.array(values, np.float32), len(sizes))

    @classmethod
    def _of_entries(cls, keys: Ints, films: Ints, values: Floats, width: int) -> Self:
        rows, distinct = pd.factorize(keys, sort=True)
        places = (rows.astype(np.int32), films.astype(np.int32))
        return cls(np.asarray(distinct), csr_array((values, places), shape=(len(distinct), width)))

    def joined(self, later: Self) -> Self:
        left, right = self.values.tocoo(), later.values.tocoo()
        return self._of_entries(
            np.concatenate([self.keys[left.row], later.keys[right.row]]),
            np.concatenate([left.col, right.col + left.shape[1]]),
            np.concatenate([left.data, right.data]),
            left.shape[1] + right.shape[1],
        )

    def film_counts(self, keys: Ints) -> Ints:
        counts = np.zeros(len(keys), int)
        found, rows = find_keys(self.keys, keys)
        counts[found] = self.values.indptr[rows + 1] - self.values.indptr[rows]
        return counts

    def dot(self, keys: Ints, weights: Floats) -> Floats:
        found, rows = find_keys(self.keys, keys)
        if not len(rows):
            return np.zeros(self.values.shape[1], np.float32)
        products: Floats = weights[found] @ self.values[rows]
        return products


@dataclass(frozen=True, eq=False)
class Postings:
    """The fitted films' block stays memory-mapped; films added later share a second, small one."""

    fitted: Block
    added: Block | None = None

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (self.fitted,) if self.added is None else (self.fitted, self.added)

    def film_counts(self, keys: Ints) -> Ints:
        """How many films have each term."""
        counts: Ints = np.sum([block.film_counts(keys) for block in self.blocks], axis=0)
        return counts

    def extended(self, block: Block) -> Self:
        return type(self)(self.fitted, block if self.added is None else self.added.joined(block))

    def dot(self, keys: Ints, weights: Floats) -> Floats:
        """For each film, Σ weight(term) · value(term, film)."""
        products = self.fitted.dot(keys, weights)
        return products if self.added is None else np.concatenate([products, self.added.dot(keys, weights)])

    def idf(self, keys: Ints) -> Floats:
        """ln((1 + films) / (1 + films with the term)) + 1, over the fitted films."""
        rarity: Floats = np.log((1 + self.fitted.values.shape[1]) / (1 + self.fitted.film_counts(keys))) + 1
        return rarity
