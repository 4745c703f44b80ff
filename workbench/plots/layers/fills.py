"""Bars and areas."""

from functools import cached_property

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from engine.arrays import Floats, Ints
from engine.views import Area, Bars, Plot
from workbench.plots.frame import Frame, View, grown
from workbench.plots.layers.base import (
    MOST_COUNTED,
    UNSELECTED,
    Extent,
    Layer,
    around,
    draw_rects,
    extent_of,
    overlapping,
    readings,
    standing_on_zero,
)
from workbench.plots.layers.paths import length_in, traced
from workbench.plots.palette import faded, inks, tint
from workbench.plots.style import Style
from workbench.theme import Theme

LONGEST_SMOOTH = 30_000  # pixels of an area's edge that Qt antialiases quickly


class BarsLayer(Layer[Bars]):
    def __init__(self, mark: Bars, plot: Plot, theme: Theme) -> None:
        super().__init__(mark, plot, theme)
        corners = *self.flat_pair(mark.x0, mark.y0), *self.flat_pair(mark.x1, mark.y1)
        self.x0, self.y0, self.x1, self.y1 = np.broadcast_arrays(*corners)

    @cached_property
    def lying(self) -> bool:
        """Whether the bars' values run along x."""
        x, y = self.plot.x, self.plot.y
        if (x.names is None) != (y.names is None):
            return x.names is None
        with np.errstate(
            invalid="ignore", over="ignore"
        ):  # on a log axis, bars rise from infinitely far down
            heights = self.y1 - self.y0
            same_height = (abs(heights - heights[:1]) <= 1e-6 * abs(heights)).all()
        in_rows = same_height or (self.x0 == self.x0[:1]).all()
        return bool(in_rows and not (self.y0 == self.y0[:1]).all())

    @property
    def _opacity(self) -> float:
        """Of what is not selected. Bars that are pale already must not vanish."""
        return self.mark.opacity if self.share is None else min(UNSELECTED, self.mark.opacity / 2)

    def extents(self) -> tuple[Extent | None, Extent | None]:
        x, y = extent_of(self.x0, self.x1), extent_of(self.y0, self.y1)
        return (standing_on_zero(x), y) if self.lying else (x, standing_on_zero(y))

    def _corners(self, frame: Frame, style: Style, items: Ints) -> list[Floats]:
        """On whole device pixels, and at least one across unless the bar is empty."""
        room, sides = grown(frame.rect, 4), []
        for scale, first, second, limits in (
            (frame.x, self.x0, self.x1, (room.left(), room.right())),
            (frame.y, self.y0, self.y1, (room.top(), room.bottom())),
        ):
            start, stop = (
                np.clip(scale.pixels(end[items]), *limits) * style.ratio for end in (first, second)
            )
            direction, start, stop = np.sign(stop - start), np.round(start), np.round(stop)
            sides.append(
                (start / style.ratio, np.where(start == stop, start + direction, stop) / style.ratio)
            )
        (x0, x1), (y0, y1) = sides
        return [x0, y0, x1, y1]

    def paint(self, painter: QPainter, frame: Frame, style: Style) -> None:
        mark, shown = self.mark, self.items_in(frame.view)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, items in self.by_colour(shown):
            x0, y0, x1, y1 = self._corners(frame, style, items)
            painter.setBrush(tint(colour, self._opacity))
            draw_rects(painter, x0, y0, x1, y1)
            if self.share is not None:  # the selected part of each bar keeps its colour
                share = self.share[items]
                painter.setBrush(tint(colour, mark.opacity))
                x1, y1 = (x0 + share * (x1 - x0), y1) if self.lying else (x1, y0 + share * (y1 - y0))
                draw_rects(painter, x0, y0, x1, y1)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if mark.outline:
            x0, y0, x1, y1 = self._corners(frame, style, shown)
            wide = np.minimum(abs(x1 - x0), abs(y1 - y0)) >= (4 if mark.outline == "paper" else 0)
            painter.setPen(style.hairline(tint(inks(mark.outline, self.theme).colours[0])))
            draw_rects(painter, x0[wide], y0[wide], x1[wide], y1[wide])
        if self.share is not None:
            x0, y0, x1, y1 = self._corners(frame, style, shown[self.share[shown] == 1])
            wide = np.minimum(abs(x1 - x0), abs(y1 - y0)) >= 5
            painter.setPen(style.hairline(style.theme.ink))
            draw_rects(painter, x0[wide], y0[wide], x1[wide], y1[wide])

    def items_in(self, box: View) -> Ints:
        return overlapping(self.x0, self.y0, self.x1, self.y1, box)

    def fill_at(self, x: Floats, y: Floats) -> Ints:
        items = self.items_in(((x.min(), x.max()), (y.min(), y.max())))[-MOST_COUNTED:]
        if not len(items):
            return super().fill_at(x, y)
        x, y = x[:, None], y[:, None]
        on = ((x > self.x0[items]) != (x > self.x1[items])) & ((y > self.y0[items]) != (y > self.y1[items]))
        colours = np.array(self.inks.colours, np.uint32)[self.codes(items[on.argmax(axis=1)])]
        return faded(colours, on.any(axis=1) * self._opacity)

    def clutter(self, box: View) -> int:
        return len(self.items_in(box)) if len(self.x0) <= MOST_COUNTED else 0

    def item_at(self, frame: Frame, point: QPointF) -> int | None:
        for reach in (0, 3):  # a bar too thin to hit is found from nearby
            if len(items := self.items_in(around(frame, point, reach))):
                return int(items[-1])
        return None

    def paint_hover(self, painter: QPainter, frame: Frame, style: Style, item: int) -> None:
        painter.setPen(style.pen(tint(style.theme.ink, 0.8), 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        draw_rects(painter, *self._corners(frame, style, np.array([item])))

    def coordinates(self, item: int) -> list[tuple[str, str]]:
        mark, lines = self.mark, []
        for axis, ends, is_value in (
            (self.plot.x, (mark.x0, mark.x1), self.lying),
            (self.plot.y, (mark.y0, mark.y1), not self.lying),
        ):
            start, stop = (float(np.broadcast_to(end, self.x0.shape)[item]) for end in ends)
            if axis.names is not None or (axis.integer and not is_value and abs(stop - start) <= 1):
                lines += readings((axis, (start + stop) / 2))
            elif mark.details or axis.hidden:
                continue
            elif is_value and start == 0:
                lines += readings((axis, stop))
            else:
                (label, low), (_label, high) = readings((axis, start), (axis, stop))
                lines.append((label, f"{low} – {high}"))
        return lines


class AreaLayer(Layer[Area]):
    def __init__(self, mark: Area, plot: Plot, theme: Theme) -> None:
        super().__init__(mark, plot, theme)
        self.x, self.y = self.flat_pair(mark.x, mark.y)

    def extents(self) -> tuple[Extent | None, Extent | None]:
        across = extent_of(self.x)
        if across and self.x[0] == self.x[-1] and self.y[0] != self.y[-1]:  # a band under a graph
            across = across._replace(below=0.0, above=0.0)
        return across, standing_on_zero(extent_of(self.y))

    def paint(self, painter: QPainter, frame: Frame, style: Style) -> None:
        if len(self.x) > 2:
            x, y = traced(frame, self.x, self.y, style.ratio)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, length_in(frame, x, y) < LONGEST_SMOOTH)
            painter.fillPath(
                arrayToQPath(x, y, connect="finite"), tint(self.inks.colours[0], self.mark.opacity)
            )
