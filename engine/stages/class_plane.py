"""The axes on which classes are drawn until the user picks others."""

from itertools import combinations

import numpy as np

from engine.algorithms.statistics.describe import explained_share, pair_separation
from engine.learners import Task
from engine.stages.plane import XAxis, YAxis, plane
from engine.stages.prepare import Prepared
from engine.views.scatter import Plane

JUDGED_ROWS = 2000
MOST_CANDIDATES = 8
FEWEST_VALUES = 12  # with fewer, the rows pile up on a few lines
LEAST_VISIBLE = 0.3  # the share of the rows that no other row covers up
OWN_UNITS_BONUS = 1.25  # named columns are easier to read than components


def class_plane(task: Task, points: Prepared, *, x_axis: XAxis = None, y_axis: YAxis = None) -> Plane:
    """The two measurements that best part the classes, unless the principal components do much better."""
    plain = plane(points, x_axis=x_axis, y_axis=y_axis)
    if plain.is_whole or (x_axis and y_axis):
        return plain
    judged = np.random.default_rng(0).choice(len(task), min(len(task), JUDGED_ROWS), replace=False)
    x, y = points.x[judged], task.y[judged]
    varied = [index for index, values in enumerate(x.T) if len(np.unique(values)) >= FEWEST_VALUES]
    candidates = sorted(varied, key=lambda index: -explained_share(x[:, index], y))[:MOST_CANDIDATES]
    merits = {
        pair: pair_separation(x[:, pair], y)[0, 1]
        for pair in combinations(sorted(candidates), 2)
        if len(np.unique(x[:, pair] @ [1, 1j])) >= LEAST_VISIBLE * len(x)
    }
    components = plane(points) if x_axis or y_axis else plain
    to_beat = pair_separation(components.xy[judged], y)[0, 1] / OWN_UNITS_BONUS
    if not merits or max(merits.values()) < to_beat:
        return plain
    first, second = (points.encoder.names[index] for index in max(merits, key=merits.__getitem__))
    if x_axis == second or y_axis == first:
        first, second = second, first
    return plane(points, x_axis=x_axis or first, y_axis=y_axis or second)
