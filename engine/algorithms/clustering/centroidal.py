"""Ward and centroid linkage, worked on the clusters' centroids with no distance matrix.

Each cluster remembers its nearest among the older ones, and a merged cluster becomes the youngest.
A remembered distance stays a lower bound when that neighbour is merged away, so it is searched for
again only if it comes up as the least (after Müllner 2011).
"""

from collections.abc import Iterator

import numpy as np
from numba import njit

from engine.algorithms.clustering.norms import distances_from, last_least, merges_per_turn
from engine.algorithms.clustering.reciprocal import Remainder
from engine.algorithms.threads import CORES, over_blocks
from engine.arrays import Floats, Ints


def centroid_links(clusters: Remainder, ward: bool, pairs: Ints, heights: Floats) -> Iterator[float]:
    """Fill `pairs` and squared `heights` in the order of merging, yielding the share done."""
    points = clusters.centroids.T
    d, n = points.shape
    turn = min(merges_per_turn(points, 2), max(n // 24, 100))
    room = n + turn
    columns, rows, sizes = np.empty((d, room)), np.zeros(room, np.int64), np.ones(room)
    columns[:, :n], rows[:n], sizes[:n] = points, clusters.rows, clusters.sizes
    older, bounds = np.zeros(room, np.int64), np.full(room, np.inf)
    is_weighed = ward and bool(sizes.max() > 1)

    def search(start: int, stop: int) -> None:
        gaps = np.empty(room)
        _search(columns, sizes, is_weighed, start, stop, older, bounds, gaps, gaps.view(np.int64))

    for first in range(0, n, batch := 2 * CORES * turn):
        over_blocks(lambda low, high, at=first: search(at + low, at + high), min(batch, n - first), 2 * turn)  # type: ignore[misc]
        yield 0.3 * (first / n) ** 2
    gaps = np.empty(room)
    for done in range(0, n - 1, turn):
        stop = min(done + turn, n - 1)
        state = rows, sizes, older, bounds, bounds.view(np.int64), gaps, gaps.view(np.int64)
        _merge(columns, ward, *state, done, stop, pairs, heights)
        # Close the holes that the merged clusters left, keeping the order of age.
        alive = columns[0, : n - done + stop - done] < np.inf
        kept, moved_to = np.flatnonzero(alive), np.append(np.where(alive, alive.cumsum() - 1, -1), -1)
        older[: len(kept)] = moved_to[older[kept]]
        for array in (*columns, rows, sizes, bounds):
            array[: len(kept)] = array[kept]
        yield 1 - 0.7 * (1 - stop / n) ** 2


@njit(cache=True, nogil=True, no_cfunc_wrapper=True, error_model="numpy")
def _search(
    columns: Floats,
    sizes: Floats,
    ward: bool,
    start: int,
    stop: int,
    older: Ints,
    bounds: Floats,
    gaps: Floats,
    gap_bits: Ints,
) -> None:
    """Find the nearest older cluster of each from `start` to `stop`."""
    for i in range(start if start else 1, stop):
        distances_from(columns, i, np.int64(0), i, 2.0, np.bool_(True), gaps)
        if ward:
            size = sizes[i]
            for j in range(i):
                gaps[j] *= 2 * size * sizes[j] / (size + sizes[j])
        older[i] = last_least(gap_bits, i)
        bounds[i] = gaps[older[i]]
    if start == 0:
        bounds[0] = np.inf


@njit(cache=True, nogil=True, no_cfunc_wrapper=True, error_model="numpy")
def _merge(
    columns: Floats,
    ward: bool,
    rows: Ints,
    sizes: Floats,
    older: Ints,
    bounds: Floats,
    bound_bits: Ints,
    gaps: Floats,
    gap_bits: Ints,
    done: int,
    stop: int,
    pairs: Ints,
    heights: Floats,
) -> None:
    """A cluster that is merged away is sent to infinity; -1 in `older` is one that has gone altogether."""
    end = len(heights) + 1 - done
    while done < stop:
        a = last_least(bound_bits, end)
        b = older[a]
        if b >= 0 and columns[0, b] < np.inf:
            pairs[done, 0], pairs[done, 1], heights[done] = rows[a], rows[b], bounds[a]
            rows[end], sizes[end] = rows[a], sizes[a] + sizes[b]
            for f in range(len(columns)):
                columns[f, end] = columns[f, a] + (columns[f, b] - columns[f, a]) * (sizes[b] / sizes[end])
            columns[0, a] = columns[0, b] = bounds[a] = bounds[b] = np.inf
            a, end, done = end, end + 1, done + 1
        _search(columns, sizes, ward, a, a + 1, older, bounds, gaps, gap_bits)
