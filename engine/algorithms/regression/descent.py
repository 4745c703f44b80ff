"""The lasso's inner loop. Importing this module compiles it.

Sweeps find which weights are not 0, and their signs. Given those the problem is a quadratic, which one
Newton step solves, where sweeps alone would crawl along correlated features.
"""

import numpy as np
from numba import njit, types

from engine.arrays import Floats, Ints

LEAST_PIVOT = 1e-10  # of a feature's variance: keeps the step finite when the others explain it fully

_GRAM = types.Array(types.float64, 2, "C", readonly=True)
_VECTOR, _FACTOR, _SUPPORT = types.float64[::1], types.float64[:, ::1], types.int64[::1]
kernel = njit(cache=True, nogil=True, no_cfunc_wrapper=True, error_model="numpy", fastmath={"reassoc"})


@kernel
def _substitute(factor: Floats, size: int, values: Floats) -> None:
    """Divide `values` by the lower triangle, in place."""
    for i in range(size):
        total = 0.0
        for k in range(i):
            total += factor[i, k] * values[k]
        values[i] = (values[i] - total) / factor[i, i]


@kernel
def _admit(gram: Floats, factor: Floats, support: Ints, size: int, feature: int) -> None:
    row, left = factor[size], gram[feature, feature]
    for i in range(size):
        row[i] = gram[feature, support[i]]
    _substitute(factor, size, row)
    for i in range(size):
        left -= row[i] * row[i]
    row[size], support[size] = np.sqrt(max(left, LEAST_PIVOT * gram[feature, feature])), feature


@kernel
def _dismiss(factor: Floats, support: Ints, size: int, place: int) -> None:
    """Close the gap, and rotate the later rows back into a triangle."""
    for i in range(place, size - 1):
        support[i] = support[i + 1]
        for k in range(i + 2):
            factor[i, k] = factor[i + 1, k]
    for i in range(place, size - 1):
        length = np.sqrt(factor[i, i] * factor[i, i] + factor[i, i + 1] * factor[i, i + 1])
        cos, sin = factor[i, i] / length, factor[i, i + 1] / length
        for k in range(i, size - 1):
            a, b = factor[k, i], factor[k, i + 1]
            factor[k, i], factor[k, i + 1] = cos * a + sin * b, cos * b - sin * a


@kernel
def _move(gram: Floats, weights: Floats, slopes: Floats, feature: int, change: float) -> None:
    weights[feature] += change
    for k in range(len(weights)):
        slopes[k] -= change * gram[feature, k]


@kernel
def _newton(
    gram: Floats, weights: Floats, slopes: Floats, factor: Floats, support: Ints, size: int, strength: float
) -> int:
    """Go to the optimum for these signs, or until a weight reaches 0. Returns the new size of the support."""
    step = weights.copy()
    for place in range(size - 1, -1, -1):
        step[support[place]] = 0.0
        if weights[support[place]] == 0:
            _dismiss(factor, support, size, place)
            size -= 1
    for feature in range(len(weights)):
        if step[feature] != 0:
            _admit(gram, factor, support, size, feature)
            size += 1
    for i in range(size):
        step[i] = slopes[support[i]] - (strength if weights[support[i]] > 0 else -strength)
    _substitute(factor, size, step)
    share, first = 1.0, -1
    for i in range(size - 1, -1, -1):
        step[i] = change = step[i] / factor[i, i]
        for k in range(i):
            step[k] -= factor[i, k] * change
        if 0 < -weights[support[i]] / change < share:
            share, first = -weights[support[i]] / change, i
    for i in range(size):
        _move(gram, weights, slopes, support[i], -weights[support[i]] if i == first else share * step[i])
    return size


@njit(
    (_GRAM, _VECTOR, _VECTOR, _FACTOR, _SUPPORT, types.int64, types.float64, types.float64, types.int64),
    cache=True,
    nogil=True,
)
def descend(
    gram: Floats,
    weights: Floats,
    slopes: Floats,
    factor: Floats,
    support: Ints,
    size: int,
    strength: float,
    tolerance: float,
    sweeps: int,
) -> tuple[bool, int]:
    """Soft-threshold one weight at a time, until a sweep moves the fit by less than `tolerance`.

    `slopes` holds each feature's covariance with the residuals, and `factor` the Cholesky factor of the
    covariances among the first `size` features of `support`. Returns whether it converged, and that size.
    """
    for _sweep in range(sweeps):
        largest, same_signs = 0.0, True
        for j in range(len(weights)):
            pull = slopes[j] + gram[j, j] * weights[j]
            excess = pull - min(max(pull, -strength), strength)
            change = (excess / gram[j, j] if excess != 0 else 0.0) - weights[j]
            if change != 0:
                same_signs &= excess * weights[j] > 0
                _move(gram, weights, slopes, j, change)
                largest = max(largest, change * change * gram[j, j])
        if largest <= tolerance * tolerance:
            return True, size
        if same_signs:
            size = _newton(gram, weights, slopes, factor, support, size, strength)
    return False, size
