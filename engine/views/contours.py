"""Level curves and ellipses, as points broken by NaN for `Lines` and `Area`."""

from collections.abc import Iterable

import numpy as np
from contourpy import contour_generator

from engine.arrays import Floats

BREAK = np.full((1, 2), np.nan)


def joined(curves: Iterable[Floats]) -> tuple[Floats, Floats]:
    """The x and y of several (n, 2) curves, with a break after each."""
    xy = np.concatenate([np.empty((0, 2)), *(part for curve in curves for part in (curve, BREAK))])
    return xy[:, 0], xy[:, 1]


def contours(xs: Floats, ys: Floats, z: Floats, levels: Iterable[float]) -> tuple[Floats, Floats]:
    """Where z[y, x] crosses each level."""
    tracer = contour_generator(xs, ys, z, line_type="ChunkCombinedNan")
    curves = (tracer.lines(level)[0][0] for level in levels)
    return joined(curve for curve in curves if curve is not None)


def ellipses(centre: Floats, covariance: Floats, radii: Iterable[float] = (1.0,)) -> tuple[Floats, Floats]:
    """The points at each Mahalanobis distance from the centre, for a (2, 2) covariance."""
    variances, axes = np.linalg.eigh(covariance)
    angle = np.linspace(0, 2 * np.pi, 121)
    unit = (np.column_stack([np.cos(angle), np.sin(angle)]) * np.sqrt(np.maximum(variances, 0))) @ axes.T
    return joined(centre + radius * unit for radius in radii)
