"""Curves, separate segments and rules."""

from typing import TypeVar

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from engine.arrays import Floats, Ints
from engine.views import Lines, Plot, Rule, Segments
from workbench.language import tr
from workbench.plots.frame import Frame, View, flatten, grown
from workbench.plots.layers.base import (
    MOST_COUNTED,
    REACH,
    Extent,
    Layer,
    Swatch,
    around,
    draw_lines,
    extent_of,
    inside,
    overlapping,
    readings,
)
from workbench.plots.layers.paths import length_in, traced
from workbench.plots.palette import tint
from workbench.plots.style import Style
from workbench.plots.tags import Tags
from workbench.theme import Theme

LONGEST_JOINED = 6_000  # pixels of a curve that Qt outlines quickly
LONGEST_THICK = 300_000
MOST_THICK = 4_000  # segments; more are drawn one pixel wide, which is ten times as fast
MOST_SMOOTH = 30_000
SPOTS_ON_A_STROKE = 60

Stroked = TypeVar("Stroked", bound=Lines | Segments | Rule)


def _finite(*arrays: Floats) -> list[Floats]:
    """The arrays, with NaN in all of them wherever any is not finite."""
    usable = np.logical_and.reduce([np.isfinite(array) for array in arrays])
    return list(arrays) if usable.all() else [np.where(usable, array, np.nan) for array in arrays]


def _nearest_stroke(frame: Frame, ends: list[Floats], point: QPointF) -> tuple[int, float] | None:
    """The stroke under the mouse, and how far along it the mouse is."""
    near = overlapping(ends[0], ends[1], ends[2], ends[3], around(frame, point, REACH))
    x0, y0, x1, y1 = _in_pixels(frame, ends, near)
    dx, dy, to_x, to_y = x1 - x0, y1 - y0, point.x() - x0, point.y() - y0
    along = np.clip((to_x * dx + to_y * dy) / np.maximum(dx * dx + dy * dy, 1e-12), 0, 1)
    distances = np.hypot(to_x - along * dx, to_y - along * dy)
    if distances.min(initial=np.inf) > REACH:
        return None
    best = np.argmin(distances)
    return int(near[best]), float(along[best])


def _in_pixels(frame: Frame, ends: list[Floats], items: Ints) -> list[Floats]:
    return [scale.pixels(end[items]) for scale, end in zip((frame.x, frame.y) * 2, ends, strict=True)]


class _StrokeLayer(Layer[Stroked]):
    def swatch(self, code: int) -> Swatch:
        mark = self.mark
        opacity = max(mark.opacity, 0.4)
        return Swatch("line", self.inks.colours[code], opacity, dash=mark.dash, width=mark.width)


class LinesLayer(_StrokeLayer[Lines]):
    def __init__(self, mark: Lines, plot: Plot, theme: Theme) -> None:
        super().__init__(mark, plot, theme)
        self.x, self.y = _finite(*self.flat_pair(mark.x, mark.y))

    def extents(self) -> tuple[Extent | None, Extent | None]:
        across = extent_of(self.x)
        if across and (self.x[1:] >= self.x[:-1]).all():  # a function's graph runs from edge to edge
            across = across._replace(below=0.0, above=0.0)
        return across, extent_of(self.y)

    def paint(self, painter: QPainter, frame: Frame, style: Style) -> None:
        if len(self.x) < 2:
            return
        mark, (x, y) = self.mark, traced(frame, self.x, self.y, style.ratio)
        pen = style.pen(tint(self.inks.colours[0], mark.opacity), mark.width, mark.dash)
        painter.setClipRect(grown(frame.rect, pen.widthF() / 2))
        length = 0.0 if style.vector else length_in(frame, x, y)
        if length > (LONGEST_THICK if mark.dash == "solid" else 5 * LONGEST_JOINED):
            pen.setWidth(0)
        elif length > LONGEST_JOINED and mark.dash == "solid":
            whole = np.flatnonzero(np.hypot(np.diff(x), np.diff(y)) > 0)
            pen.setCapStyle(Qt.PenCapStyle.SquareCap if mark.opacity == 1 else Qt.PenCapStyle.FlatCap)
            painter.setPen(pen)
            draw_lines(painter, x[whole], y[whole], x[whole + 1], y[whole + 1])
            return
        painter.strokePath(arrayToQPath(x, y, connect="finite"), pen)

    def item_at(self, frame: Frame, point: QPointF) -> int | None:
        found = _nearest_stroke(frame, [self.x[:-1], self.y[:-1], self.x[1:], self.y[1:]], point)
        return None if found is None else found[0] + round(found[1])

    def items_in(self, box: View) -> Ints:
        return np.flatnonzero(inside(self.x, self.y, box))

    def clutter(self, box: View) -> int:
        x, y = self.x, self.y
        return len(overlapping(x[:-1], y[:-1], x[1:], y[1:], box)) if len(x) <= MOST_COUNTED else 0

    def paint_hover(self, painter: QPainter, frame: Frame, style: Style, item: int) -> None:
        painter.setPen(style.pen(style.theme.paper, 1.5))
        painter.setBrush(tint(self.inks.colours[0]))
        radius = 4.5 * style.scale
        painter.drawEllipse(frame.point(self.mark.x[item], self.mark.y[item]), radius, radius)

    def coordinates(self, item: int) -> list[tuple[str, str]]:
        return readings((self.plot.x, self.mark.x[item]), (self.plot.y, self.mark.y[item]))


class SegmentsLayer(_StrokeLayer[Segments]):
    def __init__(self, mark: Segments, plot: Plot, theme: Theme) -> None:
        super().__init__(mark, plot, theme)
        ends = np.broadcast_arrays(*self.flat_pair(mark.x0, mark.y0), *self.flat_pair(mark.x1, mark.y1))
        self.ends = _finite(*ends)

    def extents(self) -> tuple[Extent | None, Extent | None]:
        return extent_of(*self.ends[::2]), extent_of(*self.ends[1::2])

    def paint(self, painter: QPainter, frame: Frame, style: Style) -> None:
        mark = self.mark
        x0, y0, x1, y1 = self.ends
        shown = overlapping(x0, y0, x1, y1, frame.under(grown(frame.rect, 2)))
        painter.setClipRect(grown(frame.rect, mark.width * style.scale / 2))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(shown) <= MOST_SMOOTH)
        thin = len(shown) > MOST_THICK and not style.vector
        if self.share is not None:
            chosen = shown[self.share[shown] == 1]
            painter.setPen(style.pen(tint(style.theme.warning, 0.45), mark.width + 4))
            if len(chosen) > MOST_THICK:
                painter.setPen(style.hairline(style.theme.warning))
            draw_lines(painter, *_in_pixels(frame, self.ends, chosen))
        for colour, items in self.by_colour(shown):
            pen = style.pen(tint(colour, mark.opacity), mark.width, mark.dash)
            if thin:
                pen.setWidth(0)
            elif mark.dash == "solid" and mark.width <= 2 and not mark.arrows:
                pen.setCapStyle(Qt.PenCapStyle.SquareCap)  # closes the corners of a dendrogram
            ends = _in_pixels(frame, self.ends, items)
            if mark.arrows and not thin:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(pen.color())
                ends[2:] = _paint_heads(painter, ends, (5 + 2.2 * mark.width) * style.scale)
            painter.setPen(pen)
            draw_lines(painter, *ends)

    def item_at(self, frame: Frame, point: QPointF) -> int | None:
        found = _nearest_stroke(frame, self.ends, point) if self.responds or self.mark.details else None
        return None if found is None else found[0]

    def items_in(self, box: View) -> Ints:
        x0, y0, x1, y1 = self.ends
        return np.flatnonzero(inside(x0, y0, box) & inside(x1, y1, box))

    def spots(self) -> Floats:
        ends = np.array(self.ends)[:, : MOST_COUNTED // SPOTS_ON_A_STROKE]
        return np.linspace(ends[:2], ends[2:], SPOTS_ON_A_STROKE, axis=-1).reshape(2, -1)

    def paint_hover(self, painter: QPainter, frame: Frame, style: Style, item: int) -> None:
        painter.setPen(style.pen(tint(style.theme.ink, 0.75), self.mark.width + 1.5))
        draw_lines(painter, *_in_pixels(frame, self.ends, np.array([item])))


def _paint_heads(painter: QPainter, ends: list[Floats], size: float) -> list[Floats]:
    """Draw arrowheads, and return where the shafts should stop."""
    tails, tips = ends[0] + 1j * ends[1], ends[2] + 1j * ends[3]
    lengths = np.maximum(abs(tips - tails), 1e-9)
    back = (tails - tips) / lengths * np.minimum(size, 0.6 * lengths)
    for corners in zip(tips, tips + back * (1 + 0.42j), tips + back * (1 - 0.42j), strict=True):
        painter.drawConvexPolygon(QPolygonF([QPointF(corner.real, corner.imag) for corner in corners]))
    stops = tips + 0.9 * back
    return [stops.real, stops.imag]


class RuleLayer(_StrokeLayer[Rule]):
    def extents(self) -> tuple[Extent | None, Extent | None]:
        extent = extent_of(flatten(getattr(self.plot, self.mark.axis), [self.mark.value]))
        return (extent, None) if self.mark.axis == "x" else (None, extent)

    def _line(self, frame: Frame) -> QLineF | None:
        rect, at = frame.rect, getattr(frame, self.mark.axis).pixel(self.mark.value)
        upright = self.mark.axis == "x"
        line = (
            QLineF(at, rect.top(), at, rect.bottom())
            if upright
            else QLineF(rect.left(), at, rect.right(), at)
        )
        return line if grown(frame.rect, 0.5).contains(line.center()) and line.length() > 0 else None

    def paint(self, painter: QPainter, frame: Frame, style: Style) -> None:
        if line := self._line(frame):
            painter.setPen(
                style.pen(tint(self.inks.colours[0], self.mark.opacity), self.mark.width, self.mark.dash)
            )
            painter.drawLine(line)

    def paint_label(self, painter: QPainter, frame: Frame, tags: Tags) -> None:
        if self.mark.label and (line := self._line(frame)):
            tags.beside_line(painter, line, tr(self.mark.label), tint(self.inks.colours[0]))
