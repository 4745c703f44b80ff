"""The axes on which classes are drawn until the user picks others."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Annotated, get_args

import numpy as np

from engine.algorithms.statistics.describe import explained_share, pair_separation
from engine.arrays import Floats, Ints
from engine.data.table import Column
from engine.learners import Task
from engine.stages import plane as plain_axes
from engine.stages.plane import axis_options, plane
from engine.stages.prepare import Prepared
from engine.text import _
from engine.views import Axis
from engine.views.scatter import Plane

JUDGED_ROWS = 2000
MOST_CANDIDATES = 8
FEWEST_VALUES = 12  # with fewer, the rows pile up on a few lines
LEAST_VISIBLE = 0.3  # the share of the rows that no other row covers up
BONUS = 1.25  # measurements are easier to read than components, and both than categories
MOST_BANDS = 12
JITTER = 0.36  # of a band's width, to either side


def banded(task: Task) -> dict[str, Column]:
    """The features that can be an axis with a band for each category."""
    return {each.name: each for each in task.features if each.is_categorical and each.has_at_most(MOST_BANDS)}


def _options(task: Task, points: Prepared) -> list[str]:
    return list(dict.fromkeys([*banded(task), *axis_options(points)]))


def _has_axes(task: Task) -> bool:
    return any(each.type != "text" for each in task.features)


XAxis = Annotated[str | None, replace(get_args(plain_axes.XAxis)[1], options=_options, matters=_has_axes)]
YAxis = Annotated[str | None, replace(get_args(plain_axes.YAxis)[1], options=_options, matters=_has_axes)]


@dataclass(frozen=True)
class BandedPlane(Plane):
    """An axis that is a categorical feature has a band for each category, with its rows strewn inside."""

    bands: tuple[Column | None, Column | None]  # on x and on y, with a value for each of the plane's rows


def band_codes(column: Column, positions: Floats) -> Ints:
    """The category at each position along its axis. Missing values have the last band."""
    count = len(column.levels)
    codes = positions.round().clip(0, count - (not column.missing_count)).astype(np.int32)
    return np.where(codes < count, codes, -1)


def _with_bands(task: Task, plain: Plane, columns: list[Column | None]) -> BandedPlane:
    xy, names, axes = plain.xy.copy(), [*plain.names, ""][:2], [plain.x_axis, plain.y_axis]
    bands: list[Column | None] = [None, None]
    for side, column in enumerate(columns):
        if column is not None:
            codes, levels = column.categories(task.rows)
            strewn = np.random.default_rng(side).uniform(-JITTER, JITTER, len(codes))
            xy[:, side] = np.where(codes < 0, len(levels), codes) + strewn
            ticks = [*levels, _("missing")] if (codes < 0).any() else levels
            bands[side] = replace(column, values=codes, levels=levels)
            names[side], axes[side] = column.name, Axis(column.name, names=ticks)
    flat = replace(plain, names=tuple(names), x_axis=axes[0], y_axis=axes[1], xy=xy, columns=None)
    return BandedPlane(**vars(flat), bands=(bands[0], bands[1]))


def _best_pair(x: Floats, y: Ints, among: list[int], origin: Ints, visible: float) -> tuple[float, list[int]]:
    """How well the best two of these columns of the matrix part the classes, and which they are."""
    candidates = sorted(sorted(among, key=lambda index: -explained_share(x[:, index], y))[:MOST_CANDIDATES])
    merits = [
        (float(pair_separation(x[:, pair], y)[0, 1]), list(pair))
        for pair in combinations(candidates, 2)
        if origin[pair[0]] != origin[pair[1]] and len(np.unique(x[:, pair] @ [1, 1j])) >= visible * len(x)
    ]
    return max(merits, key=lambda each: each[0], default=(0.0, []))


def _telling_axes(task: Task, points: Prepared) -> list[str]:
    """Two measurements, unless the components (no names) or categories part the classes much better."""
    encoder, bands = points.encoder, banded(task)
    owners = [encoder.parts[part].column.name for part in encoder.origin]
    names = [owner if owner in bands else name for owner, name in zip(owners, encoder.names, strict=True)]
    if len(encoder.parts) == 2 and len(set(names)) == 2:
        return list(dict.fromkeys(names))
    judged = np.random.default_rng(0).choice(len(task), min(len(task), JUDGED_ROWS), replace=False)
    x, y = points.x[judged], task.y[judged]
    varied = [index for index, values in enumerate(x.T) if len(np.unique(values)) >= FEWEST_VALUES]
    coded = [index for index, owner in enumerate(owners) if owner in bands]
    of_measured, measured = _best_pair(x, y, varied, encoder.origin, LEAST_VISIBLE)
    of_mixed, mixed = _best_pair(x, y, varied + coded, encoder.origin, 0) if coded else (0.0, [])
    of_components = pair_separation(plane(points).xy[judged], y)[0, 1]
    if len(coded) == len(names) or of_mixed > BONUS * max(BONUS * of_measured, of_components):
        return [names[index] for index in mixed]
    return [names[index] for index in measured] if BONUS * of_measured >= of_components else []


def class_plane(task: Task, points: Prepared, *, x_axis: XAxis = None, y_axis: YAxis = None) -> Plane:
    options, bands = _options(task, points), banded(task)
    x_axis, y_axis = (name if name in options else None for name in (x_axis, y_axis))
    if not (x_axis and y_axis) and (telling := _telling_axes(task, points)):
        first, second = telling[::-1] if x_axis == telling[1] or y_axis == telling[0] else telling
        x_axis, y_axis = x_axis or first, y_axis or second
    plain = plane(points, x_axis=x_axis, y_axis=y_axis)
    columns = [bands.get(name or "") for name in (x_axis, y_axis)]
    return _with_bands(task, plain, columns) if columns != [None, None] else plain
