"""Rows as points on two axes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.table import Column
from engine.text import _
from engine.views.handles import Handle
from engine.views.marks import Colour, Groups, Mark, Points, Shades, Values
from engine.views.plot import Axis, Plot, Viewport

MOST_GROUPS = 20


@dataclass(frozen=True)
class Plane:
    """An affine picture of the feature space: xy = x @ weights + offset."""

    names: tuple[str, ...]  # of the axes; one when there is a single feature
    x_axis: Axis
    y_axis: Axis
    xy: Floats  # (n, 2)
    rows: Ints
    weights: Floats  # (d, 2)
    offset: Floats  # (2,)
    mean: Floats  # (d,)
    columns: tuple[str, str] | None

    def project(self, x: Floats) -> Floats:
        return x @ self.weights + self.offset

    @cached_property
    def basis(self) -> Floats:
        """(2, d): how far each scaled feature moves for a unit step along each axis."""
        lengths = np.linalg.norm(self.weights, axis=0)
        lengths[lengths == 0] = 1.0
        return np.linalg.pinv(self.weights / lengths) / lengths[:, None]

    def lift(self, xy: Floats) -> Floats:
        """The points of the feature space that are drawn at `xy`, on the slice through the mean."""
        return self.mean + (xy - self.project(self.mean)) @ self.basis

    @property
    def is_whole(self) -> bool:
        """Whether the picture shows every feature."""
        return len(self.weights) <= len(set(self.names))

    @cached_property
    def extent(self) -> Viewport:
        """The rows' range with a margin, for what is drawn behind them."""
        low, high = self.xy.min(axis=0), self.xy.max(axis=0)
        margin = 0.08 * np.where(high > low, high - low, np.maximum(np.abs(high), 1.0))
        (x0, y0), (x1, y1) = (low - margin).tolist(), (high + margin).tolist()
        return Viewport(x0, x1, y0, y1)


def colour_by(column: Column | None, rows: Ints) -> Colour:
    """Class colours for a column with few values, shades for a continuous one."""
    if column is None:
        return "accent"
    if not column.is_coded and not column.has_at_most(MOST_GROUPS // 2):
        return Shades(column.values[rows], column.name)
    codes, names = column.categories(rows)
    return Groups(codes, names if len(names) <= MOST_GROUPS else (), rest=_("missing"), title=column.name)


def scatter(
    title: str,
    plane: Plane,
    colour: Colour = "accent",
    *,
    under: Sequence[Mark] = (),
    over: Sequence[Mark] = (),
    handles: Sequence[Handle] = (),
    details: Mapping[str, Values] | None = None,
    picks: Mapping[str, Values] | None = None,
    caption: str = "",
    equal: bool = False,
) -> Plot:
    x, y = plane.xy.T
    dots = Points(x, y, colour=colour, rows=plane.rows, details=details or {}, picks=picks or {})
    marks = [*under, dots, *over]
    return Plot(
        title, plane.x_axis, plane.y_axis, marks, handles, caption=caption, equal=equal, columns=plane.columns
    )
