"""Rousseeuw's silhouette (1987), measuring each pair of rows once and keeping no distance matrix."""

import numpy as np
from numba import njit, uint64

from engine.algorithms.clustering.norms import BLOCK, by_feature, distances_from
from engine.algorithms.distances import Distance
from engine.algorithms.threads import Progress, over_blocks, silent
from engine.arrays import Floats, Ints

ROWS_PER_TASK = 512


def silhouettes(x: Floats, labels: Ints, distance: Distance, progress: Progress = silent) -> Floats:
    """(b - a) / max(a, b) for each row of x, in two clusters or more; 0 for a row that is alone.

    a is its mean distance to the rest of its own cluster, and b to the nearest other.
    """
    order = np.argsort(labels, kind="stable")
    _, own, sizes = np.unique(labels[order], return_inverse=True, return_counts=True)
    columns, ends, n = by_feature(x[order], distance), np.cumsum(sizes), len(x)
    totals = np.zeros((len(sizes), n))

    def task(start: int, stop: int) -> tuple[int, Floats]:
        later = np.zeros((own[stop - 1] - own[start] + 1, n))
        _add_pairs(
            columns, own, ends, start, stop, distance.order, distance.is_angular, totals, later, np.empty(n)
        )
        return own[start], later

    for first, later in over_blocks(task, n, ROWS_PER_TASK, progress):
        totals[first : first + len(later)] += later
    places = np.arange(n)
    a = totals[own, places] / np.maximum(sizes[own] - 1, 1)
    totals[own, places] = np.inf
    b = (totals / sizes[:, None]).min(axis=0)
    larger = np.maximum(a, b)
    values = np.divide(b - a, larger, out=np.zeros(n), where=(sizes[own] > 1) & (larger > 0))
    return values[np.argsort(order)]


@njit(cache=True, nogil=True, no_cfunc_wrapper=True, fastmath={"reassoc"})
def _add_pairs(
    columns: Floats,
    own: Ints,
    ends: Ints,
    start: int,
    stop: int,
    order: float,
    squared: bool,
    totals: Floats,
    later: Floats,
    gaps: Floats,
) -> None:
    """For start <= i < stop and j > i, add their distance to i's total for j's cluster, and the reverse.

    Rows are sorted by cluster. The reverse goes to `later`, since other threads own those totals.
    """
    n = len(own)
    for block in range(start, n, BLOCK):
        high = block + BLOCK if block + BLOCK < n else n
        for i in range(start, stop):
            low = block if block > i else i + 1
            distances_from(columns, i, low, high, order, squared, gaps)
            mine = own[i] - own[start]
            while low < high:
                cluster = own[low]
                end = ends[cluster] if ends[cluster] < high else high
                total = 0.0
                for j in range(uint64(low), uint64(end)):
                    total += gaps[j]
                    later[mine, j] += gaps[j]
                totals[cluster, i] += total
                low = end
