"""An inverted index from terms to films, which takes new films and new terms without being rebuilt."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count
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
        # Typed arrays, as lists of millions of numbers would take ten times the memory.
        numbers: dict[str, int] = defaultdict(count().__next__)
        terms, values, bounds = array("i"), array("f"), array("i", [0])
        for bag in bags:
            terms.extend(map(numbers.__getitem__, bag))
            values.extend(bag.values())
            bounds.append(len(terms))
        keys, rows = np.unique(term_keys(numbers), return_inverse=True)
        cells = (np.asarray(values), rows.astype(np.int32)[np.asarray(terms)], np.asarray(bounds))
        return cls(keys, csr_array(cells, shape=(len(bounds) - 1, len(keys))).T.tocsr())

    def joined(self, later: Self) -> Self:
        left, right = self.values.tocoo(), later.values.tocoo()
        rows, keys = pd.factorize(np.concatenate([self.keys[left.row], later.keys[right.row]]), sort=True)
        places = (rows.astype(np.int32), np.concatenate([left.col, right.col + left.shape[1]]).astype(np.int32))
        shape = (len(keys), left.shape[1] + right.shape[1])
        return type(self)(np.asarray(keys), csr_array((np.concatenate([left.data, right.data]), places), shape=shape))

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
