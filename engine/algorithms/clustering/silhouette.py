"""Rousseeuw's silhouette (1987), measuring each pair of rows once and keeping no distance matrix."""

import numpy as np
from numba import njit, uint64

from engine.algorithms.clustering.norms import BLOCK, by_feature, distances_from
from engine.algorithms.distances import Distance
from engine.algorithms.threads import Progress, in_parallel, silent
from engine.arrays import Floats, Ints

ROWS_PER_TASK = 256
ROWS_AT_ONCE = 8 * ROWS_PER_TASK


def silhouettes(x: Floats, labels: Ints, distance: Distance, progress: Progress = silent) -> Floats:
    """(b - a) / max(a, b) for each row of x, in two clusters or more; 0 for a row that is alone.

    a is its mean distance to the rest of its own cluster, and b to the nearest other.
    """
    order = np.argsort(labels, kind="stable")
    _, own, sizes = np.unique(labels[order], return_inverse=True, return_counts=True)
    columns, ends, n = by_feature(x[order], distance), np.cumsum(sizes), len(x)
    # Each row's total within its cluster and least mean to another: over the rows after it, then before it.
    inside, nearest, running, earlier = np.empty(n), np.empty(n), np.zeros(n), np.full(n, np.inf)

    def task(start: int) -> Floats:
        """Settles these rows' distances to all after them, and returns the reverse for each cluster."""
        stop = min(start + ROWS_PER_TASK, n)
        mine = own[start:stop]
        totals, later = np.zeros((len(sizes), len(mine))), np.zeros((mine[-1] - mine[0] + 1, n))
        _add_pairs(
            columns, own, ends, start, stop, distance.order, distance.is_angular, totals, later, np.empty(n)
        )
        inside[start:stop] = totals[mine, np.arange(len(mine))]
        totals /= sizes[:, None]
        nearest[start:stop] = totals.min(axis=0, where=np.arange(len(sizes))[:, None] > mine, initial=np.inf)
        return later

    # A few tasks at a time, so that many small clusters never need a table of clusters by rows.
    for wave in range(0, n, ROWS_AT_ONCE):
        progress(1 - (1 - wave / n) ** 2)
        starts = range(wave, min(wave + ROWS_AT_ONCE, n), ROWS_PER_TASK)
        for start, later in zip(starts, in_parallel(task, starts), strict=True):
            for cluster, part in enumerate(later, own[start]):
                first, end = ends[cluster] - sizes[cluster], ends[cluster]
                running[first:] += part[first:]
                if end <= start + ROWS_PER_TASK:
                    np.minimum(earlier[end:], running[end:] / sizes[cluster], out=earlier[end:])
                    running[end:] = 0.0
    a, b = (inside + running) / np.maximum(sizes[own] - 1, 1), np.minimum(earlier, nearest)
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

    Rows are sorted by cluster. The reverse goes to `later`, with a line for each of these rows' clusters.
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
                totals[cluster, i - start] += total
                low = end
