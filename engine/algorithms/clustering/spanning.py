"""Single linkage is the minimum spanning tree, which Prim's algorithm finds with no distance matrix."""

from collections.abc import Iterator

import numpy as np
from numba import njit

from engine.algorithms.clustering.norms import distances_from, last_least, merges_per_turn
from engine.arrays import Floats, Ints


def spanning_links(columns: Floats, order: float, pairs: Ints, heights: Floats) -> Iterator[float]:
    """Fill `pairs` and `heights` (squared when `order` is 2), yielding the share done."""
    n, turn = columns.shape[1], merges_per_turn(columns, order)
    rows, via, best, gaps = np.arange(n), np.zeros(n, np.int64), np.full(n, np.inf), np.empty(n)
    for done in range(0, n - 1, turn):
        stop = min(done + turn, n - 1)
        _grow(columns, order, rows, via, best, best.view(np.int64), gaps, done, stop, pairs, heights)
        yield 1 - (1 - stop / n) ** 2


@njit(cache=True, nogil=True, no_cfunc_wrapper=True)
def _grow(
    columns: Floats,
    order: float,
    rows: Ints,
    via: Ints,
    best: Floats,
    best_bits: Ints,
    gaps: Floats,
    done: int,
    stop: int,
    pairs: Ints,
    heights: Floats,
) -> None:
    """Rows outside the tree are packed at the front, and the newest row of the tree stands just after."""
    for link in range(done, stop):
        newest = len(rows) - 1 - link
        distances_from(columns, newest, np.int64(0), newest, order, order == 2, gaps)
        source = rows[newest]
        for j in range(newest):
            gap, known, through = gaps[j], best[j], via[j]
            via[j] = source if gap < known else through
            best[j] = gap if gap < known else known
        found, last = last_least(best_bits, newest), newest - 1
        pairs[link, 0], pairs[link, 1], heights[link] = via[found], rows[found], best[found]
        via[found], best[found] = via[last], best[last]
        rows[found], rows[last] = rows[last], rows[found]
        for f in range(len(columns)):
            columns[f, found], columns[f, last] = columns[f, last], columns[f, found]
