"""What every kind of mark can do on screen."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Bools, Floats, Ints
from engine.views import Axis, Groups, Mark, Members, Plot, Shades, figure
from workbench.language import tr
from workbench.plots.frame import Frame, View, flatten
from workbench.plots.palette import inks
from workbench.plots.style import Style
from workbench.plots.ticks import value_text
from workbench.theme import Theme

MARGIN = 0.05
REACH = 6.0  # pixels within which the mouse is on something thin
MOST_COUNTED = 5_000  # items, when looking for a clear place for a tag
CHUNK = 1 << 15  # points whose arithmetic stays in the processor's cache
UNSELECTED = 0.25  # opacity of what is left out of a selection

M = TypeVar("M", bound=Mark)


class Extent(NamedTuple):
    """A range in flat space, and the share of the axis to leave empty below and above it."""

    low: float
    high: float
    below: float = MARGIN
    above: float = MARGIN


def extent_of(*arrays: Floats) -> Extent | None:
    values = arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
    if values.size and not np.isfinite(ends := [values.min(), values.max()]).all():
        return extent_of(values[np.isfinite(values)])
    return Extent(*map(float, ends)) if values.size else None


def standing_on_zero(extent: Extent | None) -> Extent | None:
    """Bars and areas rise from the axis itself."""
    return extent._replace(below=0.0) if extent and extent.low == 0 else extent


@dataclass(frozen=True)
class Swatch:
    """How a legend entry looks."""

    kind: str  # "point", "line", "patch", or "none" for a heading
    colour: int
    opacity: float = 1.0
    shape: str = "circle"
    hollow: bool = False
    outlined: bool = False
    dash: str = "solid"
    width: float = 2.0


HEADING = Swatch("none", 0)


class Layer(Generic[M]):
    """One mark in flat space. Subclasses draw it and find its items under the mouse."""

    def __init__(self, mark: M, plot: Plot, theme: Theme) -> None:
        self.mark, self.plot, self.theme = mark, plot, theme
        self.inks = inks(mark.colour, theme)
        self.share: Floats | None = None  # how much of each item is selected; None when nothing is

    def extents(self) -> tuple[Extent | None, Extent | None]:
        raise NotImplementedError

    def paint(self, painter: QPainter, frame: Frame, style: Style) -> None:
        raise NotImplementedError

    def swatch(self, code: int) -> Swatch:
        return Swatch("patch", self.inks.colours[code], self.mark.opacity)

    def item_at(self, frame: Frame, point: QPointF) -> int | None:
        return None

    def items_in(self, box: View) -> Ints:
        return np.empty(0, int)

    def clutter(self, box: View) -> int:
        """How many of its items are in the box, where that is quick to tell."""
        return 0

    def spots(self) -> Floats:
        """(2, n): places that a label had better not cover."""
        return np.empty((2, 0))

    def fill_at(self, x: Floats, y: Floats) -> Ints:
        """The ARGB colour with which it fills each of these places; 0 where it does not."""
        return np.zeros(len(x), np.uint32)

    def paint_hover(self, painter: QPainter, frame: Frame, style: Style, item: int) -> None:
        """Show which item the mouse is on."""

    def coordinates(self, item: int) -> list[tuple[str, str]]:
        return []

    @cached_property
    def responds(self) -> bool:
        """Whether a click on it does anything."""
        return self.mark.rows is not None or bool(self.mark.picks)

    def flat_pair(self, x: Any, y: Any) -> tuple[Floats, Floats]:
        return np.ravel(flatten(self.plot.x, x)), np.ravel(flatten(self.plot.y, y))

    def codes(self, items: Ints) -> Ints:
        return np.zeros(len(items), np.int32) if self.inks.codes is None else self.inks.codes.ravel()[items]

    def by_colour(self, items: Ints) -> Iterator[tuple[int, Ints]]:
        """Each colour in use, with its items."""
        codes = self.codes(items)
        for code in np.flatnonzero(np.bincount(codes)).tolist():
            if self.inks.colours[code]:
                yield self.inks.colours[code], items[codes == code]

    def legend(self) -> Iterator[tuple[str, Swatch]]:
        colour, codes = self.mark.colour, self.inks.codes
        if isinstance(colour, Groups) and codes is not None:
            named = list(filter(None, colour.names))
            if colour.title and named and all(name.lstrip("-").replace(".", "").isdigit() for name in named):
                yield f"{tr(colour.title)}:", HEADING
            swatches = map(self.swatch, range(1, len(self.inks.colours)))
            yield from zip(map(tr, colour.names), cycle(swatches))
            if colour.rest and not codes.all():
                yield tr(colour.rest), self.swatch(0)
        if self.mark.legend:
            yield tr(self.mark.legend), self.swatch(len(self.inks.colours) // 2 * isinstance(colour, Shades))

    @property
    def positions(self) -> Ints:
        """In the table, of all the rows that it stands for."""
        rows = self.mark.rows
        return np.asarray(rows.order if isinstance(rows, Members) else () if rows is None else rows)

    def select(self, selection: Ints) -> None:
        rows, self.share = self.mark.rows, None
        if not (len(selection) and self.positions.size):
            return
        positions = self.positions.astype(int, copy=False)
        is_chosen = np.zeros(max(selection.max(), positions.max()) + 2, bool)  # the last is row -1
        is_chosen[selection] = True
        chosen = is_chosen[positions]
        if isinstance(rows, Members):
            running = np.zeros(len(chosen) + 1, np.int32)
            np.cumsum(chosen, out=running[1:])
            start, stop = np.asarray(rows.start), np.asarray(rows.stop)
            share = (running[stop] - running[start]) / np.maximum(stop - start, 1)
        else:
            share = chosen.astype(np.float32)
        self.share = share.ravel() if share.any() else None

    def rows_of(self, items: Ints) -> Ints:
        rows = self.mark.rows
        if rows is None:
            return np.empty(0, int)
        if not isinstance(rows, Members):
            found = np.ravel(rows)[items]
            return found[found >= 0]
        size = len(rows.order) + 1
        opened = np.bincount(np.ravel(rows.start)[items], minlength=size)
        closed = np.bincount(np.ravel(rows.stop)[items], minlength=size)
        return np.asarray(rows.order)[np.cumsum(opened - closed)[:-1] > 0]

    def picks(self, item: int) -> dict[str, Any]:
        return {name: _plain(self._entry(values, item)) for name, values in self.mark.picks.items()}

    def describe(self, item: int) -> list[tuple[str, str]]:
        """Label and value pairs for the hover card; a pair with no label is a heading."""
        colour = self.mark.colour
        lines = [("", tr(self.mark.legend))]
        if isinstance(colour, Groups):
            code = int(np.ravel(colour.codes)[item])
            lines.append(
                ("", tr(colour.rest if code < 0 else "".join(map(tr, colour.names[code : code + 1]))))
            )
        values = dict(self.coordinates(item))
        if isinstance(colour, Shades) and (colour.label or not self.mark.details):
            values[tr(colour.label)] = figure(float(np.ravel(colour.values)[item]))
        for label, entries in self.mark.details.items():
            entry = self._entry(entries, item)
            values[tr(label)] = tr(entry) if isinstance(entry, str) else figure(_plain(entry))
        return [line for line in (*lines, *values.items()) if line[1]]

    def _entry(self, values: Any, item: int) -> Any:
        return values[item]


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return str(value) if isinstance(value, str) else value


def readings(*pairs: tuple[Axis, float]) -> list[tuple[str, str]]:
    return [(tr(axis.label), value_text(axis, value)) for axis, value in pairs if not axis.hidden]


def inside(x: Floats, y: Floats, box: View) -> Bools:
    (x0, x1), (y0, y1) = box
    return (x >= x0) & (x <= x1) & (y >= y0) & (y <= y1)


def overlapping(x0: Floats, y0: Floats, x1: Floats, y1: Floats, box: View) -> Ints:
    """The items, each given by two opposite corners, that reach into the box."""
    (left, right), (low, high) = box
    across = (np.maximum(x0, x1) >= left) & (np.minimum(x0, x1) <= right)
    return np.flatnonzero(across & (np.maximum(y0, y1) >= low) & (np.minimum(y0, y1) <= high))


def around(frame: Frame, point: QPointF, reach: float) -> View:
    return frame.under(QRectF(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach))


def nearest(frame: Frame, x: Floats, y: Floats, point: QPointF, reach: float) -> int | None:
    near = np.flatnonzero(inside(x, y, around(frame, point, reach)))[::-1]  # the last is drawn on top
    distances = np.hypot(frame.x.pixels(x[near]) - point.x(), frame.y.pixels(y[near]) - point.y())
    return int(near[np.argmin(distances)]) if len(near) else None


def _primitives(kind: type, columns: tuple[Floats, ...]) -> PrimitiveArray:
    primitives = PrimitiveArray(kind, 4)
    primitives.resize(len(columns[0]))
    np.stack(columns, axis=1, out=primitives.ndarray())
    return primitives


def draw_lines(painter: QPainter, x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> None:
    if len(x0):
        lines = _primitives(QLineF, (x0, y0, x1, y1))
        painter.drawLines(*lines.drawargs())


def draw_rects(painter: QPainter, x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> None:
    if len(x0):
        rects = _primitives(QRectF, (np.minimum(x0, x1), np.minimum(y0, y1), abs(x1 - x0), abs(y1 - y0)))
        painter.drawRects(*rects.drawargs())
