"""The two kinds of regression that judge a verdict. Both train in a fraction of a second on a few thousand rows."""

from array import array
from collections.abc import Iterable
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import inv
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import lsqr
from scipy.special import expit

from engine.arrays import Floats

Features = dict[str, float]

_COLUMNS = 2**18
_PENALTY = 0.3
_SLOPE = 9
"""Turns the classifier's estimate into log-odds."""
_RIDGE = 0.7


def hashed(rows: Iterable[Features]) -> csr_array:
    """A row of unit length for each."""
    columns, values, bounds = array("q"), array("f"), [0]
    for row in rows:
        columns.extend([crc32(name.encode(errors="replace")) % _COLUMNS for name in row])
        values.extend(row.values())
        bounds.append(len(values))
    lengths = np.sqrt(np.add.reduceat(np.square(values), bounds[:-1]))
    return csr_array((values / np.repeat(lengths, np.diff(bounds)), columns, bounds), (len(bounds) - 1, _COLUMNS))


class Classifier:
    """Ridge regression on yes and no. On writers that it was not trained on, it ranks better than a logistic one."""

    def __init__(self, rows: csr_array, targets: NDArray[np.bool_], weights: Floats | None = None) -> None:
        scales = np.ones(len(targets)) if weights is None else np.sqrt(weights)
        used = np.flatnonzero(np.bincount(rows.indices))
        self._weights = np.zeros(rows.shape[1], np.float32)
        self._weights[used] = lsqr(diags_array(scales) @ rows[:, used], scales * (targets - 0.5), damp=_PENALTY**0.5)[0]

    def chances(self, rows: csr_array) -> Floats:
        chances: Floats = expit(_SLOPE * (rows @ self._weights))
        return chances


class RangeRegression:
    """The chance that each of some values lies in a row's range.

    Kernel ridge regression estimates that for each value, and the middle of the range. A logistic regression on the
    left-out estimates then turns them into chances. The kernel is the cosine of the rows, and with vectors half of
    that plus the square of theirs.
    """

    def __init__(self, rows: csr_array, vectors: Floats, ranges: Floats, values: Floats) -> None:
        self._columns, self._vectors = rows.T.tocsr(), vectors
        fits = (ranges[:, :1] <= values) & (ranges[:, 1:] >= values)
        middles = ranges.mean(axis=1)
        targets = np.column_stack([fits, (middles - middles.mean()) / middles.std()]).astype(np.float32)
        targets -= targets.mean(axis=0)
        gram = self._kernel(rows, vectors)
        gram[np.diag_indices_from(gram)] += _RIDGE
        inverse = inv(gram, overwrite_a=True, assume_a="pos")
        self._weights = inverse @ targets
        left_out = _terms(targets - self._weights / inverse.diagonal()[:, None])
        self._calibration = np.column_stack([_by_newton(left_out, fit) for fit in fits.T])

    def chances(self, rows: csr_array, vectors: Floats) -> Floats:
        """rows × values."""
        chances: Floats = expit(_terms(self._kernel(rows, vectors) @ self._weights) @ self._calibration)
        return chances

    def _kernel(self, rows: csr_array, vectors: Floats) -> Floats:
        kernel: Floats = (rows @ self._columns).toarray()
        return kernel / 2 + np.maximum(vectors @ self._vectors.T, 0) ** 2 if vectors.size else kernel


def _terms(estimates: Floats) -> Floats:
    return np.column_stack([estimates, estimates[:, -1] ** 2, np.ones(len(estimates))])


def _by_newton(terms: Floats, targets: NDArray[np.bool_]) -> Floats:
    weights, penalty = np.zeros(terms.shape[1], np.float32), 0.3 * np.eye(terms.shape[1])
    for _ in range(8):
        chances = expit(terms @ weights)
        gradient = terms.T @ (chances - targets) + penalty @ weights
        weights -= np.linalg.solve(terms.T * chances * (1 - chances) @ terms + penalty, gradient)
    return weights
