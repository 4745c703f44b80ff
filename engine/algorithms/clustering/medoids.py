"""Partitioning around medoids (Kaufman and Rousseeuw 1990).

All k swaps for one candidate are priced in a single pass (Schubert and Rousseeuw 2021), which gives
PAM's own result k times sooner.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from engine.algorithms.clustering.norms import CELLS_PER_TASK
from engine.algorithms.threads import over_blocks
from engine.arrays import Floats, Ints

CELLS_IN_CACHE = 30_000


@dataclass(frozen=True)
class Medoids:
    rows: Ints
    cost: float  # the total distance from each row to its medoid


def _for_each_candidate(matrix: Floats, price: Callable[[Floats], Floats]) -> Floats:
    """`price` of all the rows of the matrix, a few at a time so that its temporaries stay in cache."""
    n = len(matrix)
    few = max(CELLS_IN_CACHE // n, 1)

    def task(start: int, stop: int) -> Floats:
        return np.concatenate([price(matrix[row : min(row + few, stop)]) for row in range(start, stop, few)])

    return np.concatenate(over_blocks(task, n, max(CELLS_PER_TASK // n, 1)))


def _build(matrix: Floats, rows: Ints) -> Medoids:
    """Add the medoid that lowers the cost most."""
    nearest = matrix[rows].min(axis=0, initial=np.inf)
    costs = _for_each_candidate(matrix, lambda gaps: np.minimum(gaps, nearest).sum(axis=1))
    costs[rows] = np.inf
    return Medoids(np.append(rows, costs.argmin()), float(costs.min()))


def _best_swap(matrix: Floats, rows: Ints) -> Medoids:
    ranked = np.sort(np.vstack([matrix[rows], np.full(len(matrix), np.inf)]), axis=0)
    nearest, second = ranked[:2]
    belongs = (matrix[rows].argmin(axis=0)[:, None] == np.arange(len(rows))).astype(float)

    def price(gaps: Floats) -> Floats:
        """The cost with the candidate added, plus what each medoid's own rows lose when it goes."""
        added, loss = np.minimum(gaps, nearest), np.minimum(gaps, second)
        loss -= added
        return added.sum(axis=1)[:, None] + loss @ belongs

    costs = _for_each_candidate(matrix, price)
    costs[rows] = np.inf
    candidate, leaving = np.unravel_index(costs.argmin(), costs.shape)
    return Medoids(np.where(np.arange(len(rows)) == leaving, candidate, rows), float(costs.min()))


def pam(matrix: Floats, k: int) -> Iterator[Medoids]:
    """The medoids after each of BUILD's k choices, then after each swap, until no swap helps."""
    state = Medoids(np.empty(0, int), np.inf)
    for _ in range(k):
        yield (state := _build(matrix, state.rows))
    while (swapped := _best_swap(matrix, state.rows)).cost < state.cost * (1 - 1e-12):
        yield (state := swapped)
