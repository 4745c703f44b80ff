"""A plot as plain data."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from engine.views.handles import Handle
from engine.views.marks import Mark, Values


class Viewport(NamedTuple):
    """The part of the plane that is on screen."""

    x0: float
    x1: float
    y0: float
    y1: float


@dataclass(frozen=True, eq=False)
class Axis:
    label: str = ""
    _: KW_ONLY
    limits: tuple[float, float] | None = None  # None fits the marks
    log: bool = False
    integer: bool = False  # ticks at whole numbers only
    dates: bool = False  # values are seconds since 1970
    names: Sequence[str] | None = None  # named ticks, thinned until they fit
    positions: Values | None = None  # of the named ticks; default 0, 1, 2 ...
    reverse: bool = False
    opposite: bool = False  # at the top or on the right
    hidden: bool = False


@dataclass(frozen=True, eq=False)
class Plot:
    """Marks are drawn in order, and handles on top."""

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    handles: Sequence[Handle] = ()
    _: KW_ONLY
    caption: str = ""  # a line under the title
    equal: bool = False  # a unit is as long on x as on y
    columns: tuple[str, str] | None = None  # the table columns on x and y, if any: the user can paint there
