"""Array types, and the numerical routines that several parts share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

_SAMPLE_STEP = 12
_TINY = 1e-30


def best(scores: Floats, allowed: Mask, n: int) -> Ints:
    """The positions of the `n` highest allowed scores, best first. Ties go to the earlier position."""
    if n <= 0:
        return np.empty(0, np.intp)
    if len(scores) > _SAMPLE_STEP**2 * n:
        # The n-th best of a sample of the scores is a floor that spares sorting most of them.
        sample = np.sort(scores[::_SAMPLE_STEP][allowed[::_SAMPLE_STEP]])
        allowed = allowed & (scores >= sample[-n]) if len(sample) >= n else allowed
    positions = np.flatnonzero(allowed)
    values = scores[positions]
    if n < len(values):
        contenders = values >= np.sort(values)[-n]  # Sorting beats partitioning where most values are equal.
        positions, values = positions[contenders], values[contenders]
    return positions[np.argsort(-values, kind="stable")[:n]]


def divide(top: Floats | Ints, bottom: Floats | Ints) -> Floats:
    """`top / bottom`, and zero where `bottom` is not positive."""
    quotient = np.zeros(np.broadcast_shapes(top.shape, bottom.shape), np.result_type(top, bottom, np.float32))
    np.divide(top, bottom, out=quotient, where=bottom > 0)
    return quotient


def unit_rows(vectors: Floats) -> Floats:
    return divide(vectors, np.linalg.norm(vectors, axis=1, keepdims=True))


def cosines_between(rows: Floats, columns: Floats) -> Floats:
    """Of each of one set of vectors with each of another."""
    return divide(rows @ columns.T, np.sqrt(np.outer(np.vecdot(rows, rows), np.vecdot(columns, columns))))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS threads spin while they wait for each other. With one core busy elsewhere, as it is whenever the bot is
    answering, a fit on two threads takes many times as long as on one."""
    import scipy.linalg  # noqa: F401 (it brings a BLAS of its own, which has to be loaded to be limited)
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield


def ease_weights(gram: Floats, penalty: Floats | float) -> Floats:
    """B = −P / diag(P) with a zero diagonal, where P = (`gram` + diag(`penalty`))⁻¹. A member's scores are x B."""
    from scipy.linalg import inv

    penalised = gram.copy()
    penalised[np.diag_indices_from(gram)] += penalty
    inverse = inv(penalised, overwrite_a=True, check_finite=False, assume_a="pos")
    inverse /= -inverse.diagonal()
    np.fill_diagonal(inverse, 0)
    return np.ascontiguousarray(inverse)


def conjugate_gradients(times: Callable[[Floats], Floats], right: Floats, diagonal: Floats, steps: int) -> Floats:
    """Solves A x = `right`, a vector or several columns. A is positive definite, and `times` multiplies by it."""
    solution, residual, diagonal = np.zeros_like(right), right.copy(), diagonal.astype(right.dtype)
    direction: Floats = right / diagonal
    size = np.vecdot(residual.T, direction.T)
    for _ in range(steps):
        image = times(direction)
        step = size / (np.vecdot(direction.T, image.T) + _TINY)
        solution += step * direction
        residual -= step * image
        scaled = residual / diagonal
        size, before = np.vecdot(residual.T, scaled.T), size
        direction = scaled + size / (before + _TINY) * direction
    return solution


def standardised(values: Floats) -> Floats:
    centred = values - values.sum() / len(values)
    scores: Floats = centred / (float(centred @ centred / len(values)) ** 0.5 + 1e-6)
    return scores


def sigmoid(logits: Floats) -> Floats:
    halves: Floats = np.tanh(logits / 2)
    return (1 + halves) / 2
