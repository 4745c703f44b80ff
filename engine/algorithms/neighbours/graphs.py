"""Graphs whose links join rows to their nearest neighbours."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from engine.algorithms.neighbours.search import Neighbours, originals
from engine.algorithms.threads import Progress, over_blocks, silent
from engine.arrays import Bools, Floats, Ints

STEPS_PER_BLOCK = 20_000_000


@dataclass(frozen=True)
class Links:
    """Undirected, and each once."""

    a: Ints
    b: Ints
    values: Floats | Ints

    def __len__(self) -> int:
        return len(self.a)

    def where(self, kept: Bools | Ints) -> "Links":
        return Links(self.a[kept], self.b[kept], self.values[kept])


def components(n: int, a: Ints, b: Ints) -> Ints:
    """A label for each of n rows, the same for those that the links a[i]-b[i] connect."""
    return connected_components(coo_array((np.ones(len(a), bool), (a, b)), (n, n)), directed=False)[1]


def component_counts(n: int, links: Links, levels: Ints) -> Ints:
    """How many components the links valued at most each level make. Values are positive."""
    forest = minimum_spanning_tree(coo_array((links.values, (links.a, links.b)), (n, n)))
    return n - np.searchsorted(np.sort(forest.data), levels, "right")


@njit(cache=True, nogil=True)
def _compare_lists(lists: Ints, start: int, stop: int, back: Ints, shared: Ints) -> None:
    listed_by = np.empty(len(lists), np.int32)
    for row in range(len(lists)):
        listed_by[row] = -1
    for row in range(start, stop):
        for other in lists[row]:
            listed_by[other] = row
        for place in range(lists.shape[1]):
            other = lists[row, place]
            for rank in range(lists.shape[1]):
                shared[row, place] += listed_by[lists[other, rank]] == row
                if lists[other, rank] == row:
                    back[row, place] = rank + 1


def _compared(found: Neighbours, progress: Progress) -> tuple[Ints, Ints]:
    """For each neighbour: the row's rank in its list (from 1; 0 if absent), and the others in both lists."""
    lists = found.indices.copy()
    back, shared = np.zeros_like(lists), np.zeros_like(lists)
    block = max(STEPS_PER_BLOCK // found.k**2, 1)
    over_blocks(
        lambda start, stop: _compare_lists(lists, start, stop, back, shared), len(lists), block, progress
    )
    return back, shared


def _links(found: Neighbours, kept: Bools, values: Floats | Ints) -> Links:
    return Links(np.nonzero(kept)[0], found.indices[kept], values[kept])


def _onward(found: Neighbours) -> Bools:
    """The neighbours that come after their row in the table, so that a two-way link is taken once."""
    return found.indices > np.arange(len(found.indices))[:, None]


def nearest_links(found: Neighbours, mutual: bool, progress: Progress = silent) -> Links:
    """Each link with the least k at which either row lists the other, or (`mutual`) both do.

    A copy is always linked to its original: only the tie-break could keep it off that row's list.
    """
    back = _compared(found, progress)[0]
    rank = np.broadcast_to(np.arange(1, found.k + 1), back.shape)
    if not mutual:
        return _links(found, (back == 0) | _onward(found), np.where(back > 0, np.minimum(rank, back), rank))
    original = originals(found)
    copy = (original[:, None] == found.indices) | (original[found.indices] == np.arange(len(back))[:, None])
    kept = np.where(copy, ~_onward(found), (back > 0) & _onward(found))
    return _links(found, kept, np.where(copy, 1, np.maximum(rank, back)))


def links_within(found: Neighbours, radius: float) -> Links:
    """The pairs at most `radius` apart, with their distances. The search must reach that far."""
    return _links(found, _onward(found) & (found.distances <= radius), found.distances)


def shared_links(found: Neighbours, progress: Progress = silent) -> Links:
    """Mutual neighbours, with how many rows their lists share (Jarvis and Patrick, 1973).

    As there, a list holds the row itself as well as its k neighbours, so a link's value is 2 to k + 1.
    """
    back, shared = _compared(found, progress)
    return _links(found, (back > 0) & _onward(found), shared + 2)
