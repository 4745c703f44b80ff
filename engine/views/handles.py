"""Things to drag. A handle turns a position into parameter values, exactly as the form would."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

import numpy as np

from engine.arrays import Floats
from engine.views.marks import Colour, Shape

UNBOUNDED = (-np.inf, np.inf)


@dataclass(frozen=True, eq=False)
class Handle:
    _: KW_ONLY
    label: str = ""
    colour: Colour = "ink"
    also: Mapping[str, Any] = field(default_factory=dict)  # further parameters that a drag sets


@dataclass(frozen=True, eq=False)
class LineHandle(Handle):
    """A line across the plot at `axis = position`. It writes `offset + factor * position`."""

    parameter: str
    axis: Literal["x", "y"]
    position: float
    _: KW_ONLY
    limits: tuple[float, float] = UNBOUNDED
    span: tuple[float, float] = UNBOUNDED  # the stretch of the other axis that it covers
    integer: bool = False
    factor: float = 1.0
    offset: float = 0.0
    lookup: tuple[Sequence[float], Sequence[Any]] | None = None  # instead: the nearest position's value
    siblings: Sequence[float] | None = None  # the parameter is a sorted list: these and this line

    def changes(self, position: float) -> dict[str, Any]:
        position = float(np.clip(position, *self.limits))
        value: Any = self.offset + self.factor * position
        if self.lookup is not None:
            positions, values = self.lookup
            value = values[int(np.argmin(np.abs(np.asarray(positions) - position)))]
        elif self.integer:
            value = round(value)
        if self.siblings is not None:
            value = sorted([*self.siblings, value])
        return {**self.also, self.parameter: np.asarray(value).tolist()}


@dataclass(frozen=True, eq=False)
class PointsHandle(Handle):
    """Movable points. The parameter is a list of [x, y], or a pair of parameters takes one point's x and y.

    Where the plot is a projection, `values` holds the points in full (n, d), and `basis` (2, d) says
    how far each coordinate moves for a unit step along x and along y.
    """

    parameter: str | tuple[str, str]
    xy: Floats  # (n, 2)
    _: KW_ONLY
    shape: Shape = "diamond"
    names: Sequence[str] = ()
    values: Floats | None = None
    basis: Floats | None = None
    x_limits: tuple[float, float] = UNBOUNDED
    y_limits: tuple[float, float] = UNBOUNDED

    def changes(self, index: int, x: float, y: float) -> dict[str, Any]:
        moved = np.array([np.clip(x, *self.x_limits), np.clip(y, *self.y_limits)])
        if not isinstance(self.parameter, str):
            return {**self.also, **dict(zip(self.parameter, moved.tolist(), strict=True))}
        values = np.array(self.xy if self.values is None else self.values, float)
        values[index] += (moved - self.xy[index]) @ (np.eye(2) if self.basis is None else self.basis)
        return {**self.also, self.parameter: values.tolist()}


@dataclass(frozen=True, eq=False)
class CurveHandle(Handle):
    """A bead at vertex `index` of a curve. Dragged to vertex i, it writes `values[i]`."""

    parameter: str
    x: Floats
    y: Floats
    values: np.ndarray | Sequence[Any]
    index: int

    def changes(self, index: int) -> dict[str, Any]:
        return {**self.also, self.parameter: np.asarray(self.values[index]).tolist()}
