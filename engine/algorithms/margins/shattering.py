"""Which labellings of a few points a hyperplane can separate. Labelling k gives point i bit i of k."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from engine.arrays import Bools, Floats


def labellings(count: int) -> Bools:
    return (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(bool)


@dataclass(frozen=True)
class Separators:
    """For each labelling of points in the plane, the line `normal . x = offset` of widest margin."""

    points: Floats
    labels: Bools
    normal: Floats  # of length 1, towards the positive points
    offset: Floats  # infinite when all points have one label
    margin: Floats  # from the line to the nearest point

    @property
    def separable(self) -> Bools:
        return self.margin > 1e-9


def widest_lines(points: Floats) -> Separators:
    """Two convex hulls come closest at a corner each, or at a corner and an edge.

    So the best normal lies along the line through some two points, or square to it.
    """
    steps = (points[:, None] - points).reshape(-1, 2)
    steps = np.vstack([[1.0, 0.0], steps[steps.any(axis=1)]])
    normals = np.vstack([steps, steps[:, ::-1] * [-1, 1]])
    normals /= np.hypot(*normals.T)[:, None]
    heights = normals @ points.T
    labels = labellings(len(points))
    lowest = np.where(labels[:, None], heights, np.inf).min(axis=2)
    highest = np.where(labels[:, None], -np.inf, heights).max(axis=2)
    best = np.arange(len(labels)), (lowest - highest).argmax(axis=1)
    offset, margin = (lowest + highest)[best] / 2, (lowest - highest)[best] / 2
    return Separators(points, labels, normals[best[1]], offset, margin)


def count_separable(points: Floats) -> int:
    """How many labellings of points in general position, in any dimension d, a hyperplane separates.

    A separating hyperplane can be turned until it touches d points, and a hyperplane through d points
    can be nudged to label those at will. So it is enough to try the hyperplanes through d points.
    """
    count, dimension = points.shape
    lifted = np.column_stack([points, np.ones(count)])
    if count <= dimension:
        signs = np.where(labellings(count), 1.0, -1.0).T
        weights = np.linalg.lstsq(lifted, signs)[0]
        return int((lifted @ weights * signs > 0).all(axis=0).sum())
    touched = np.array(list(combinations(range(count), dimension)))
    normals = np.linalg.qr(lifted[touched].transpose(0, 2, 1), mode="complete").Q[..., -1]
    above = normals @ lifted.T > 0
    np.put_along_axis(above, touched, False, axis=1)
    reached = np.zeros(2**count, bool)
    reached[(above @ 2 ** np.arange(count))[:, None] + 2**touched @ labellings(dimension).T] = True
    return int((reached | reached[::-1]).sum())


def margin_bound(radius: float, margin: Floats | float, dimension: int) -> Floats:
    return np.minimum(np.floor((radius / margin) ** 2 + 1e-9), dimension) + 1
