"""The one neighbour search. It is exact, and of two rows equally far the earlier is nearer.

So the first k of a deeper search are exactly the result of a search for k.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.algorithms.distances import EUCLIDEAN, Distance
from engine.algorithms.neighbours.kdtree import LEAF, build, walk
from engine.algorithms.neighbours.sieve import NO_SKETCH, pays, sketches
from engine.algorithms.threads import Progress, over_blocks, silent
from engine.arrays import Floats, Ints

CHEAP_CELLS = 40_000  # a search that finds this many neighbours in all takes a few milliseconds
WORK_PER_BLOCK = 400_000_000  # query x reference x feature: about 50 ms if nothing can be pruned


@dataclass(frozen=True)
class Neighbours:
    """For each query, nearest first. A place left empty by a radius holds index -1 and distance inf."""

    indices: Ints  # (queries, k): positions in the reference
    distances: Floats  # (queries, k)

    @property
    def k(self) -> int:
        return self.indices.shape[1]

    def first(self, k: int) -> "Neighbours":
        return Neighbours(self.indices[:, :k], self.distances[:, :k])

    def mean_of(self, reference: Floats, queries: Ints) -> Floats:
        """The centroid of the neighbours of each of some queries."""
        return np.array([reference[listed].mean(axis=0) for listed in self.indices[queries]])


def rounded_up(k: int, queries: int) -> int:
    """How deep to search so that nearby values of k share the result: 4, 6, 8, 12, 16, 24, 32 ..."""
    wanted = max(k, min(CHEAP_CELLS // max(queries, 1), 64), 4)
    power = 1 << (wanted - 1).bit_length()
    return power * 3 // 4 if wanted <= power * 3 // 4 else power


def nearest(
    reference: Floats,
    queries: Floats | None,
    k: int,
    distance: Distance = EUCLIDEAN,
    progress: Progress = silent,
    *,
    radius: float = np.inf,
    groups: tuple[Ints, Ints] | None = None,
) -> Neighbours:
    """The k nearest rows of `reference` (n, d) to each of `queries` (m, d), or all if there are fewer.

    With no queries, each row's nearest other rows: never itself, though its duplicates count.
    `groups` holds a code from 0 for each reference row and each query, which then skips its own group.
    """
    k = min(k, len(reference) - (queries is None))
    powers, found, _counts = _search(reference, queries, k, distance, progress, radius, groups, False)
    empty = found == len(reference)
    found[empty], powers[empty] = -1, np.inf
    return Neighbours(found, _distances(powers, distance))


def count_within(
    reference: Floats,
    queries: Floats | None,
    radius: float,
    distance: Distance = EUCLIDEAN,
    progress: Progress = silent,
) -> Ints:
    """How many rows of `reference` are at most `radius` from each query; with no queries, other rows."""
    return _search(reference, queries, 1, distance, progress, radius, None, True)[2]


def cheapest_merges(
    centroids: Floats, sizes: Floats, asking: Ints, progress: Progress = silent
) -> tuple[Ints, Floats]:
    """For some clusters, the other whose merging raises the SSE least, and twice that rise."""
    groups, weights = (np.arange(len(sizes)), asking), (sizes, sizes[asking])
    costs, found, _counts = _search(
        centroids, centroids[asking], 1, EUCLIDEAN, progress, np.inf, groups, False, weights
    )
    return found[:, 0], costs[:, 0]


def originals(found: Neighbours) -> Ints:
    """For each row, the first row that is identical to it: usually itself."""
    own = np.arange(len(found.indices))
    return np.where(found.distances[:, 0] == 0, np.minimum(own, found.indices[:, 0]), own)


def _search(
    reference: Floats,
    queries: Floats | None,
    k: int,
    distance: Distance,
    progress: Progress,
    radius: float,
    groups: tuple[Ints, Ints] | None,
    counting: bool,
    sizes: tuple[Floats | None, Floats | None] = (None, None),
) -> tuple[Floats, Ints, Ints]:
    n, m = len(reference), len(reference if queries is None else queries)
    powers, found = np.full((m, k), _power(radius, distance)), np.full((m, k), n, np.int32)
    counts = np.zeros(m if counting else 0, np.int64)
    if min(n, m, k) > 0:
        own, asking = groups or (np.arange(n), np.full(m, n))
        placed = [distance.embed(each) for each in (reference, queries) if each is not None]
        trees = list(map(build, placed, (own, asking), sizes))
        sketched = [NO_SKETCH]
        if distance.order == 2 and pays(placed[0], placed[-1]):
            sketched = sketches(*((x, tree.points) for x, tree in zip(placed, trees, strict=True)))
        given = trees[0], trees[-1], sketched[0], sketched[-1], distance.order, powers, found, counts
        cost = LEAF * (reference.size * (1 if distance.order in (1, 2, np.inf) else 50) + 2000 * k)
        over_blocks(partial(walk, *given), len(trees[-1].rows), max(WORK_PER_BLOCK // cost, 1), progress)
    return powers, found, counts


def _distances(powers: Floats, distance: Distance) -> Floats:
    if distance.is_angular or distance.order in (1, np.inf):
        return powers  # an angular distance is already the squared norm
    return np.sqrt(powers) if distance.order == 2 else powers ** (1 / distance.order)


def _power(radius: float, distance: Distance) -> float:
    """The largest power that is reported as at most `radius`, so that a row exactly that far is within."""
    if radius == np.inf or distance.is_angular or distance.order in (1, np.inf):
        return float(radius)
    with np.errstate(over="ignore"):
        guess = np.float64(radius) ** distance.order
    if not np.isfinite(guess):
        return np.inf
    nearby = np.maximum(guess + np.spacing(guess) * np.arange(-4096, 4096), 0.0)
    return float(nearby[_distances(nearby, distance) <= radius].max(initial=0.0))
