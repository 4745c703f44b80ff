"""The lasso's inner loop. Importing this module compiles it."""

from numba import njit, types

from engine.arrays import Floats

_GRAM = types.Array(types.float64, 2, "C", readonly=True)


@njit((_GRAM, *[types.float64[::1]] * 2, *[types.float64] * 2, types.int64), cache=True, nogil=True)
def descend(
    gram: Floats, weights: Floats, slopes: Floats, strength: float, tolerance: float, sweeps: int
) -> bool:
    """Soft-threshold one weight at a time, until a sweep moves the fit by less than `tolerance`.

    `slopes` holds each feature's covariance with the residuals, and is kept up to date.
    """
    for _sweep in range(sweeps):
        largest = 0.0
        for j in range(len(weights)):
            pull = slopes[j] + gram[j, j] * weights[j]
            excess = pull - min(max(pull, -strength), strength)
            change = (excess / gram[j, j] if excess != 0 else 0.0) - weights[j]
            if change != 0:
                weights[j] += change
                for k in range(len(weights)):
                    slopes[k] -= change * gram[j, k]
                largest = max(largest, change * change * gram[j, j])
        if largest <= tolerance * tolerance:
            return True
    return False
