"""Array types and the few array routines that every scorer needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

_GLANCE_STEP = 12


def best(scores: Floats, allowed: Mask, n: int) -> Ints:
    """The positions of the `n` highest allowed scores, best first. Ties go to the earlier position."""
    if n <= 0:
        return np.empty(0, np.intp)
    if len(scores) > _GLANCE_STEP**2 * n:
        # The n-th best of a glance at every few scores is a floor that spares sorting most of them.
        glance = np.sort(scores[::_GLANCE_STEP][allowed[::_GLANCE_STEP]])
        allowed = allowed & (scores >= glance[-n]) if len(glance) >= n else allowed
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
