"""Clusters as connected dense regions: by plain distance (DBSCAN) and by shared neighbours (SNN)."""

from dataclasses import dataclass

import numpy as np

from engine.algorithms.clustering.labels import NOISE
from engine.algorithms.distances import Distance
from engine.algorithms.neighbours.graphs import Links, components
from engine.algorithms.neighbours.search import Neighbours, nearest
from engine.algorithms.threads import Progress, silent
from engine.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Dense:
    labels: Ints  # any numbers; NOISE for noise
    core: Bools

    @property
    def roles(self) -> Ints:
        """0 for core, 1 for border, -1 for noise."""
        return np.where(self.labels == NOISE, NOISE, ~self.core)


def dbscan(
    x: Floats, found: Neighbours, eps: float, distance: Distance, progress: Progress = silent
) -> Dense:
    """Ester et al. (1996), with MinPts = found.k + 1. A border row joins its nearest core.

    No row's whole neighbourhood is ever listed, so memory does not grow with eps.
    """
    core = found.distances[:, -1] <= eps
    near_core = (found.distances <= eps) & core[found.indices]
    joined = near_core & core[:, None]
    labels = components(len(x), np.nonzero(joined)[0], found.indices[joined])
    # The short lists connect most cores. Each round then links every group to another within eps, if any.
    open_rows = np.flatnonzero(core)
    while len(open_rows):
        groups = labels[open_rows]
        asking = groups != np.bincount(groups).argmax()  # links are two-way, so the largest need not ask
        rows, own = x[open_rows], groups[asking]
        closest = nearest(rows, rows[asking], 1, distance, progress, radius=eps, groups=(groups, own))
        other = closest.indices[:, 0]
        a, b = own[other >= 0], groups[other[other >= 0]]
        labels = components(len(x), a, b)[labels]
        open_rows = open_rows[np.isin(groups, np.r_[a, b])]
    nearest_core = found.indices[np.arange(len(x)), near_core.argmax(axis=1)]
    return Dense(np.where(core, labels, np.where(near_core.any(axis=1), labels[nearest_core], NOISE)), core)


def knee(values: Floats) -> float:
    """The value where the sorted curve lies farthest below its chord, ignoring the wildest 1%.

    It is sought in the last third: an earlier bend, as after a run of duplicates, leaves most rows noise.
    """
    curve = np.sort(values)[: len(values) - len(values) // 100]
    sag, start = np.linspace(curve[0], curve[-1], len(curve)) - curve, len(curve) * 2 // 3
    return float(curve[start + np.argmax(sag[start:])])


def snn_density(strong: Links, original: Ints) -> Ints:
    """Each row and its strong links. A copy has the density of its original."""
    return 1 + np.bincount(np.r_[strong.a, strong.b], minlength=len(original))[original]


def snn_clusters(strong: Links, core: Bools, original: Ints) -> Dense:
    """Ertöz, Steinbach and Kumar (2003). A border row joins its most similar core; a copy, its original."""
    inner = strong.where(core[strong.a] & core[strong.b])
    labels = np.where(core, components(len(core), inner.a, inner.b), NOISE)
    edge = strong.where(core[strong.a] != core[strong.b])
    cores, borders = np.where(core[edge.a], [edge.a, edge.b], [edge.b, edge.a])
    best_first = np.lexsort((cores, -edge.values))
    best = best_first[np.unique(borders[best_first], return_index=True)[1]]
    labels[borders[best]] = labels[cores[best]]
    return Dense(labels[original], core)
