"""The two axes on which rows with any number of features are drawn."""

from typing import Annotated

import numpy as np

from engine.algorithms.decomposition.pca import principal_components
from engine.arrays import Floats
from engine.runtime.parameters import Choice
from engine.stages.prepare import Prepared
from engine.text import _
from engine.views import Axis
from engine.views.scatter import Plane

COMPONENTS = ("PC1", "PC2", "PC3")


def axis_options(points: Prepared) -> list[str]:
    names = points.encoder.names
    components = COMPONENTS[: min(points.x.shape)] if len(names) > 2 else ()
    return list(dict.fromkeys([*components, *names]))


XAxis = Annotated[
    str | None,
    Choice(
        _("Horizontal axis"),
        _("A feature, or a principal component (PC). It changes the picture only."),
        options=axis_options,
        matters=lambda points: points.x.shape[1] > 1,
        auto=lambda plane: plane.names[0],
    ),
]
YAxis = Annotated[
    str | None,
    Choice(
        _("Vertical axis"),
        _("A feature, or a principal component (PC). It changes the picture only."),
        options=axis_options,
        matters=lambda points: points.x.shape[1] > 1,
        auto=lambda plane: plane.names[-1],
    ),
]


def plane(points: Prepared, *, x_axis: XAxis = None, y_axis: YAxis = None) -> Plane:
    options = axis_options(points)
    first = x_axis if x_axis in options else next((name for name in options if name != y_axis), options[0])
    second = y_axis if y_axis in options else next((name for name in options if name != first), None)
    names = tuple(name for name in (first, second) if name is not None)
    weights, offset = np.zeros((points.x.shape[1], 2)), np.zeros(2)
    axes = [Axis(), Axis(hidden=True)]
    encoder = points.encoder
    if any(name not in encoder.names for name in names):
        components = principal_components(points.x, len(COMPONENTS))
    for side, name in enumerate(names):
        if name in encoder.names:
            index = encoder.names.index(name)
            weights[index, side], offset[side] = encoder.spread[index], encoder.centre[index]
            axes[side] = _feature_axis(points, index)
        else:
            index = COMPONENTS.index(name)
            weights[:, side] = components.axes[index]
            offset[side] = -components.mean @ components.axes[index]
            share = components.variances[index] / (components.total_variance or 1.0)
            axes[side] = Axis(_("{name} ({share:.0%} of the variance)", name=name, share=share))
    xy: Floats = points.x @ weights + offset
    if second is None:
        xy[:, 1] = np.random.default_rng(0).uniform(-1, 1, len(xy))  # one feature: spread out to be seen
    numeric = {part.column.name for part in encoder.parts if part.column.is_numeric}
    columns = (first, second) if second and first != second and numeric.issuperset(names) else None
    return Plane(names, axes[0], axes[1], xy, points.rows, weights, offset, points.x.mean(axis=0), columns)


def _feature_axis(points: Prepared, index: int) -> Axis:
    column = points.encoder.parts[points.encoder.origin[index]].column
    return Axis(
        points.encoder.names[index],
        dates=column.type == "datetime",
        integer=column.type == "nominal",
        names=list(column.levels) if column.type == "ordinal" else None,
    )
