"""The inner loop of linkages and silhouettes: distances from one point to a run of others."""

import numpy as np
from numba import njit, uint64

from engine.algorithms.distances import Distance
from engine.algorithms.threads import Progress, over_blocks, silent
from engine.arrays import Floats, Ints

BLOCK = 1024  # this many running totals stay in the first-level cache
CELLS_PER_TASK = 2_000_000


def by_feature(x: Floats, distance: Distance) -> Floats:
    """A fresh, writable (features, n) copy, so that the loop over points is the one that vectorises."""
    return np.array(distance.embed(x).T, order="C")


def distance_matrix(x: Floats, distance: Distance, progress: Progress = silent) -> Floats:
    n, columns = len(x), by_feature(x, distance)
    matrix = np.empty((n, n))

    def fill(start: int, stop: int) -> None:
        for row in range(start, stop):
            distances_from(columns, row, 0, n, distance.order, distance.is_angular, matrix[row])

    over_blocks(fill, n, max(CELLS_PER_TASK // (n * (1 + len(columns) // 16)), 1), progress)
    return matrix


def merges_per_turn(columns: Floats, order: float) -> int:
    """About as many passes over the points as take 20 ms."""
    cost = (len(columns) + 4) * columns.shape[1] * (1 if order in (1, 2, np.inf) else 100)
    return max(100_000_000 // cost, 1)


@njit(cache=True, nogil=True, no_cfunc_wrapper=True, fastmath={"contract"})
def distances_from(
    columns: Floats, point: int, start: int, stop: int, order: float, squared: bool, out: Floats
) -> None:
    """out[j] = the norm of column j minus column `point`, for j from start to stop.

    Indices are unsigned because a check for negative ones would stop the loops from vectorising.
    """
    width = len(columns)
    fours = width - width % 4 if order == 2 else 0
    for first in range(start, stop, BLOCK):
        low, high = uint64(first), uint64(first + BLOCK if first + BLOCK < stop else stop)
        for j in range(low, high):
            out[j] = 0.0
        for f in range(0, fours, 4):
            p, q = columns[f, point], columns[f + 1, point]
            r, s = columns[f + 2, point], columns[f + 3, point]
            for j in range(low, high):
                a, b = columns[f, j] - p, columns[f + 1, j] - q
                c, d = columns[f + 2, j] - r, columns[f + 3, j] - s
                out[j] = out[j] + a * a + b * b + c * c + d * d
        for f in range(fours, width):
            p = columns[f, point]
            if order == 2:
                for j in range(low, high):
                    a = columns[f, j] - p
                    out[j] += a * a
            elif order == 1:
                for j in range(low, high):
                    out[j] += abs(columns[f, j] - p)
            elif order == np.inf:
                for j in range(low, high):
                    a = abs(columns[f, j] - p)
                    out[j] = a if a > out[j] else out[j]
            else:
                for j in range(low, high):
                    out[j] += abs(columns[f, j] - p) ** order
        if order == 2 and not squared:
            for j in range(low, high):
                out[j] = np.sqrt(out[j])
        elif order != 1 and order != 2 and order != np.inf:
            for j in range(low, high):
                out[j] = out[j] ** (1 / order)


@njit(cache=True, nogil=True, no_cfunc_wrapper=True)
def last_least(bits: Ints, stop: int) -> int:
    """The last position before `stop` of the least distance, given as `distances.view(np.int64)`.

    Floats that are not negative sort like their bits, and only a minimum of integers vectorises.
    """
    least, end = bits[0], 1
    for first in range(0, stop, 256):
        high = first + 256 if first + 256 < stop else stop
        here = bits[first]
        for j in range(uint64(first), uint64(high)):
            here = bits[j] if bits[j] < here else here
        if here <= least:
            least, end = here, high
    while bits[end - 1] != least:
        end -= 1
    return end - 1
