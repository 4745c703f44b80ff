"""A head start for Ward's method on many rows (de Rham 1980).

Merging two clusters brings neither nearer to a third. So any two that are each other's nearest will merge
in the end, and all such pairs can merge at once, found by one neighbour search.
"""

from dataclasses import dataclass

import numpy as np

from engine.algorithms.neighbours.search import cheapest_merges
from engine.algorithms.threads import Progress
from engine.arrays import Floats, Ints

LEAST_SHARE = 0.005  # of the clusters that a round must merge; points along a curve can offer one pair


@dataclass(frozen=True)
class Remainder:
    """The clusters that are still to be merged."""

    centroids: Floats  # (clusters, d)
    sizes: Floats
    rows: Ints  # one of each


def merge_in_rounds(x: Floats, fewest: int, pairs: Ints, heights: Floats, progress: Progress) -> Remainder:
    """Fill the start of `pairs` and of squared `heights`, until about `fewest` clusters are left."""
    n = len(x)
    centroids, sizes, rows = np.array(x, float), np.ones(n), np.arange(n)
    partners, costs, unsure = np.zeros(n, np.int64), np.zeros(n), np.arange(n)

    def report(_done: float) -> None:
        progress(1 - (len(rows) / n) ** 2)

    while (count := len(rows)) > fewest:
        report(0.0)
        partners[unsure], costs[unsure] = cheapest_merges(centroids, sizes, unsure, report)
        own = np.arange(count)
        # Copies of a row all name the first of them, and join it together.
        leaves = (partners < own) & ((partners[partners] == own) | (costs == 0))
        leaves &= ~leaves[partners]
        gone, into = np.flatnonzero(leaves), partners[leaves]
        done = slice(n - count, n - count + len(gone))
        pairs[done], heights[done] = np.column_stack([rows[gone], rows[into]]), costs[gone]
        np.add.at(sizes, into, sizes[gone])
        centroids[into] += (centroids[gone] - centroids[into]) * (sizes[gone] / sizes[into])[:, None]
        changed = leaves.copy()
        changed[into] = True
        unsure = np.flatnonzero((changed | changed[partners])[~leaves])
        partners = (np.cumsum(~leaves) - 1)[partners]
        centroids, sizes, rows, partners, costs = (
            each[~leaves] for each in (centroids, sizes, rows, partners, costs)
        )
        if len(gone) < LEAST_SHARE * count:
            break
    return Remainder(centroids, sizes, rows)
