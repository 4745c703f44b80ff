"""With many features, one matrix product in single precision shows which pairs are surely too far apart.

It only rules pairs out, by a bound that allows for all its rounding. The rest are measured in full, so
the search finds exactly what it would without the sieve.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from engine.arrays import Floats, Ints, frozen

FEWEST_FEATURES = 20
FEWEST_PAIRS = 1_000_000
MOST_SINGLED_OUT = 6  # of a leaf's points; measuring them all at once costs about as much


class Sketch(NamedTuple):
    """Points grouped in leaves, moved and scaled to lie within the unit cube.

    A squared distance, in units, is at least the two floors less twice the product of the rough points.
    """

    exact: Floats  # (n, d): the points themselves
    rough: Floats  # (leaves, d, leaf size), in single precision
    floors: Floats  # (leaves, leaf size): squared lengths, less the most that rounding can account for
    unit: float


NO_SKETCH = Sketch(frozen(np.empty((0, 0))), np.empty((0, 0, 0), np.float32), np.empty((0, 0)), 1.0)


def pays(reference: Floats, queries: Floats) -> bool:
    return reference.shape[1] >= FEWEST_FEATURES and len(reference) * len(queries) >= FEWEST_PAIRS


def sketches(*sets: tuple[Floats, Floats]) -> list[Sketch]:
    """For each set of points, given as rows (n, d) and as leaves (leaves, d, leaf size)."""
    centre = sets[0][0].mean(axis=0)
    unit = max(float(np.abs([x.min(axis=0), x.max(axis=0)] - centre).max()) for x, _leaves in sets) or 1.0
    error = (len(centre) + 16) * float(np.finfo(np.float32).eps)
    found = []
    for x, leaves in sets:
        rough = np.empty(leaves.shape, np.float32)
        for start in range(0, len(leaves), 16):
            rough[start : start + 16] = (leaves[start : start + 16] - centre[:, None]) / unit
        lengths = np.einsum("lfi,lfi->li", rough, rough, dtype=float)
        found.append(Sketch(frozen(x.astype(float, copy=False)), rough, lengths * (1 - error) - 1e-30, unit))
    return found


@njit(cache=True, nogil=True)
def measure_doubtful(x: Floats, rows: Ints, query: Floats, out: Floats) -> None:
    """Those whose `out` is 0. The squares are added in the tree's own order, so that they round alike."""
    for i in range(len(out)):
        if out[i] == 0.0 and rows[i] >= 0:
            point, total = x[rows[i]], 0.0
            for j in range(len(query)):
                total += (point[j] - query[j]) * (point[j] - query[j])
            out[i] = total
