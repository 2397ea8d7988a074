"""EASE (Steck, 2019): each film regressed on all the others, in closed form."""

import numpy as np

from engine.arrays import Floats


def ease_weights(gram: Floats, penalty: Floats | float) -> Floats:
    """B = −P / diag(P) with a zero diagonal, where P = (`gram` + diag(`penalty`))⁻¹. A member's scores are x B."""
    from scipy.linalg import inv

    penalised = gram.copy()
    penalised[np.diag_indices_from(gram)] += penalty
    inverse = inv(penalised, overwrite_a=True, check_finite=False, assume_a="pos")
    inverse /= -inverse.diagonal()
    np.fill_diagonal(inverse, 0)
    return np.ascontiguousarray(inverse)
