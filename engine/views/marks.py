"""The closed set of things that a plot can draw. All coordinates are in the axes' own units."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np

from engine.arrays import Floats, Ints

Palette: TypeAlias = Literal["class", "cluster", "series"]
Shape: TypeAlias = Literal["circle", "square", "triangle", "diamond", "cross", "plus", "star"]
Dash: TypeAlias = Literal["solid", "dashed", "dotted"]
Values: TypeAlias = np.ndarray | Sequence[Any]


def hue(palette: Palette, index: int) -> str:
    """The colour of one group, for a mark that belongs to that group alone."""
    return f"{palette}:{index}"


@dataclass(frozen=True, eq=False)
class Groups:
    """Colour (and, for points, shape) by category. Code -1 is grey and called `rest` in the legend."""

    codes: Ints
    names: Sequence[str] = ()  # none: no legend entries
    palette: Palette = "class"
    rest: str = ""
    title: str = ""  # leads the legend when the names are only numbers


@dataclass(frozen=True, eq=False)
class Shades:
    """Colour by a number, with a colour bar when it has a label. NaN is left blank."""

    values: Floats
    label: str = ""
    scheme: Literal["sequential", "diverging", "heat", "grey"] = "sequential"
    limits: tuple[float, float] | None = None  # default: the range; symmetric about 0 when diverging


# A string is a `hue(...)` or a theme role: ink, muted, faint, paper, accent, good, bad, warning.
Colour: TypeAlias = str | Groups | Shades


@dataclass(frozen=True, eq=False)
class Members:
    """The table rows behind aggregate items: item i stands for `order[start[i]:stop[i]]`."""

    order: Ints
    start: Ints
    stop: Ints

    @classmethod
    def by_code(cls, codes: Ints, rows: Ints, count: int) -> "Members":
        """Item i stands for the rows whose code is i."""
        order = np.argsort(codes.astype(np.int16) if count < 2**15 else codes, kind="stable")
        bounds = np.searchsorted(codes[order], np.arange(count + 1))
        return cls(rows[order], bounds[:-1], bounds[1:])

    def of(self, item: int) -> Ints:
        return self.order[self.start[item] : self.stop[item]]


@dataclass(frozen=True, eq=False)
class Mark:
    """What all marks share. An item is a point, a segment, a bar, a label or a cell (row-major)."""

    _: KW_ONLY
    colour: Colour = "accent"
    opacity: float = 1.0
    legend: str = ""
    rows: Ints | Members | None = None  # table positions per item, for linked selection
    details: Mapping[str, Values] = field(default_factory=dict)  # hover: a label and a value per item
    picks: Mapping[str, Values] = field(default_factory=dict)  # a click sets parameter = value[item]
    backdrop: bool = False  # behind the data: no hover, and no say in the axes' range


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: Values
    y: Values
    _: KW_ONLY
    size: float | Floats | None = None  # pixels; None suits the number of points
    shape: Shape | None = None  # None follows the group
    hollow: bool = False
    outlined: bool = False  # an ink rim, for centroids and the like


@dataclass(frozen=True, eq=False)
class Lines(Mark):
    """A curve of one colour through the points, broken at NaN."""

    x: Values
    y: Values
    _: KW_ONLY
    width: float = 2.0
    dash: Dash = "solid"


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    """Separate straight strokes, each an item: graph edges, branches, whiskers, arrows."""

    x0: Values
    y0: Values
    x1: Values
    y1: Values
    _: KW_ONLY
    width: float = 1.5
    dash: Dash = "solid"
    arrows: bool = False


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line across the whole plot at `axis = value`, which does not move under the mouse."""

    axis: Literal["x", "y"]
    value: float
    _: KW_ONLY
    colour: Colour = "muted"
    label: str = ""
    width: float = 1.5
    dash: Dash = "dashed"


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Rectangles. A single number stands for every item."""

    x0: Values | float
    x1: Values | float
    y0: Values | float
    y1: Values | float
    _: KW_ONLY
    outline: str | None = None


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """Filled polygons of one colour, separated by NaN."""

    x: Values
    y: Values
    _: KW_ONLY
    opacity: float = 0.35

    @classmethod
    def between(cls, x: Floats, low: Floats | float, high: Floats | float, **style: Any) -> "Area":
        low, high = np.broadcast_to(low, np.shape(x)), np.broadcast_to(high, np.shape(x))
        return cls(np.concatenate([x, x[::-1]]), np.concatenate([high, low[::-1]]), **style)


@dataclass(frozen=True, eq=False)
class Image(Mark):
    """Cells that tile `extent` (x0, x1, y0, y1). Its Groups or Shades hold a 2-D array [y, x] from y0."""

    extent: tuple[float, float, float, float]
    _: KW_ONLY
    strength: Floats | None = None  # 0 to 1 per cell, multiplying the opacity
    smooth: bool = False


@dataclass(frozen=True, eq=False)
class Labels(Mark):
    """Plain text at points. Where labels would overlap the earlier wins, and zooming in shows the rest.

    The anchor "around" puts each on whichever side of its point is free and hides the fewest points.
    Text that would be lost on a cell or a bar is drawn in black or white.
    """

    x: Values
    y: Values
    texts: Sequence[str]
    _: KW_ONLY
    colour: Colour = "ink"
    anchor: Literal["centre", "above", "below", "left", "right", "around"] = "centre"
    scale: float = 1.0
    bold: bool = False
    boxed: bool = False  # on a paper-coloured plate
    room: tuple[float, float] | None = None  # width and height in axis units; the type adapts, or hides
    elide: bool = False  # too wide for its room, it is cut short with "…" instead
    wrap: bool = False  # with `elide`, it first takes as many lines as the room holds
    together: bool = False  # while one in view has too little room, all hide
