"""A subset of a dataset's users, read a few at a time so that 32 million ratings are never copied."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from engine.arrays import Floats, Ints
from engine.catalogue.films import Member
from engine.catalogue.frames import RatingTable
from engine.config import Config

_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Users:
    """`rows` of `stars` (users × films) in random order, so that the first few are always a fair sample."""

    stars: csr_array
    rows: Ints
    row_weights: Floats

    @classmethod
    def of(cls, table: RatingTable, config: Config) -> Self:
        rows = np.random.default_rng(config.seed).permutation(np.flatnonzero(np.diff(table.stars.indptr)))
        weights = config.recency ** table.user_recency()
        return cls(table.stars, rows, (weights / (weights.mean() if len(weights) else 1)).astype(np.float32))

    @property
    def weights(self) -> Floats:
        """How much each counts, for having rated lately. About 1 on average."""
        return self.row_weights[self.rows]

    @property
    def sampling_weights(self) -> Floats:
        """Training draws users in proportion to their ratings, but only up to 30."""
        capped = np.minimum(self.histories, 30)
        weights: Floats = capped / capped.sum()
        return weights

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def histories(self) -> Ints:
        """How many films each has rated."""
        sizes: Ints = np.diff(self.stars.indptr)[self.rows]
        return sizes

    @cached_property
    def raters(self) -> Floats:
        """How many of them have rated each film."""
        counts = np.zeros(self.stars.shape[1], np.float32)
        for chunk in self.chunks():
            counts += np.bincount(chunk.indices, minlength=len(counts))
        return counts

    def only(self, chosen: np.ndarray | slice) -> Self:
        return replace(self, rows=self.rows[chosen])

    def without(self, others: Self) -> Self:
        return self.only(~np.isin(self.rows, others.rows))

    def sample(self, ratings: int) -> Self:
        """As many users as hold about this many ratings."""
        return self.only(slice(int(np.searchsorted(np.cumsum(self.histories), ratings)) + 1))

    def matrix(self) -> csr_array:
        return self.stars[self.rows]

    def parts(self) -> Iterator[Self]:
        return (self.only(slice(start, start + _AT_ONCE)) for start in range(0, len(self), _AT_ONCE))

    def chunks(self) -> Iterator[csr_array]:
        return (part.matrix() for part in self.parts())

    def member(self, place: int) -> Member:
        cells = slice(*self.stars.indptr[self.rows[place] : self.rows[place] + 2])
        return Member(self.stars.indices[cells], self.stars.data[cells])


def filled(pattern: csr_array, values: Floats) -> csr_array:
    """The same cells, holding other values."""
    return csr_array((values.astype(np.float32, copy=False), pattern.indices, pattern.indptr), shape=pattern.shape)


def per_rating(stars: csr_array, of_users: Floats) -> Floats:
    """Each user's value, once for each of their ratings."""
    return np.repeat(of_users, np.diff(stars.indptr))


def main_directions(matrix: csr_array, count: int) -> Floats:
    """The leading right singular vectors, columns × `count`; zeros stand for those that a tiny matrix lacks."""
    from sklearn.utils.extmath import randomized_svd

    found = randomized_svd(matrix, min(count, *matrix.shape), n_iter=3, random_state=0)[2].T
    return np.pad(found, ((0, 0), (0, count - found.shape[1])))


def audience_vectors(users: Users, count: int, sample_ratings: int = 1_000_000, *, by_stars: bool = False) -> Floats:
    """films × `count`. Xᵀ U, where X = rated · √(user's weight / (user's ratings · film's raters)) = U S Vᵀ.

    `by_stars` puts each rating less its user's mean in place of "rated".
    """
    damping = (users.raters + 3) ** -0.5

    def normalised(some: Users) -> csr_array:
        stars, histories = some.matrix(), some.histories
        values = stars.data - per_rating(stars, stars.sum(axis=1) / histories) if by_stars else 1
        return filled(stars, values * per_rating(stars, (histories / some.weights) ** -0.5) * damping[stars.indices])

    sample = normalised(users.sample(sample_ratings))
    directions = main_directions(sample, count + 1)[:, 1:]  # The first is only fame, or general appeal.
    directions = directions / (np.linalg.norm(sample @ directions, axis=0) + 1e-6)
    vectors: Floats = np.zeros_like(directions)
    for chunk in map(normalised, users.parts()):
        vectors += chunk.T @ (chunk @ directions)
    return vectors
