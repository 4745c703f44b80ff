"""The local outlier factor (Breunig, Kriegel, Ng and Sander, 2000)."""

from dataclasses import dataclass

import numpy as np

from engine.algorithms.distances import Distance
from engine.algorithms.neighbours.search import Neighbours, nearest, originals
from engine.algorithms.threads import Progress, silent
from engine.arrays import Floats


@dataclass(frozen=True)
class Densities:
    k_distance: Floats
    density: Floats  # the local reachability density of each row

    def factors(self, found: Neighbours) -> Floats:
        """Of the rows themselves or of new points, given their neighbours among the rows."""
        return self.density[found.indices].mean(axis=1) * _mean_reach(found, self.k_distance)


def _mean_reach(found: Neighbours, k_distance: Floats) -> Floats:
    return np.maximum(found.distances, k_distance[found.indices]).mean(axis=1)


def densities(x: Floats, found: Neighbours, distance: Distance, progress: Progress = silent) -> Densities:
    """A row with k copies would be infinitely dense, so its k-distance reaches to the nearest other value."""
    k_distance = found.distances[:, -1].copy()
    if (piled := k_distance == 0).any():
        original = originals(found)
        closest = nearest(x, x[piled], 1, distance, progress, groups=(original, original[piled]))
        other = closest.distances[:, 0]
        k_distance[piled] = np.where(np.isfinite(other) & (other > 0), other, 1.0)
    return Densities(k_distance, 1 / _mean_reach(found, k_distance))
