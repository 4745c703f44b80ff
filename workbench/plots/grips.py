"""Handles on screen. A grip is one thing that the mouse or the arrow keys can move."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from engine.views import CurveHandle, Handle, LineHandle, Plot, PointsHandle
from workbench.language import tr
from workbench.plots.frame import Frame, Scale, flatten, grown
from workbench.plots.palette import inks, tint
from workbench.plots.style import Style
from workbench.plots.symbols import outline
from workbench.plots.tags import Tags
from workbench.theme import Theme

KEY_STEP = 4.0  # pixels


def _zoom(frame: Frame, style: Style) -> float:
    """Grips are smaller in a small frame, where they would hide the data."""
    return style.scale * min(max(frame.rect.height() / style.scale / 240, 0.72), 1.0)


class Grip:
    """`x` and `y` are where it is drawn, in the axes' units; NaN along a line."""

    cursor = Qt.CursorShape.OpenHandCursor

    def __init__(self, handle: Any, theme: Theme, x: float, y: float, item: int = 0) -> None:
        self.handle, self.x, self.y, self.item = handle, x, y, item
        palette = inks(handle.colour, theme)
        self.colour = tint(palette.colours[0 if palette.codes is None else palette.codes[item]])
        self.label = tr(handle.label)

    def stands_for(self, other: "Grip") -> bool:
        """Whether it moves the same thing as a grip of an earlier plot."""
        same = type(self) is type(other) and self.item == other.item
        return same and self.handle.parameter == other.handle.parameter

    def centre(self, frame: Frame) -> QPointF:
        return frame.point(self.x, self.y)

    def is_shown(self, frame: Frame) -> bool:
        centre = self.centre(frame)
        return math.isfinite(centre.x() + centre.y()) and grown(frame.rect, 1).contains(centre)

    def box(self, frame: Frame, style: Style) -> QRectF:
        """What no tag should cover."""
        return grown(QRectF(self.centre(frame), self.centre(frame)), 8 * _zoom(frame, style))

    def distance(self, frame: Frame, point: QPointF) -> float:
        """From its edge, in pixels."""
        return QLineF(self.centre(frame), point).length() - 5

    def move(self, frame: Frame, point: QPointF) -> dict[str, Any]:
        """Go as near to the point as allowed, and return the parameters' new values."""
        raise NotImplementedError

    def nudge(self, frame: Frame, dx: int, dy: int) -> dict[str, Any]:
        return self.move(frame, frame.clamp(self.centre(frame) + QPointF(dx, dy) * KEY_STEP))

    def settle(self) -> None:
        """Once released, go to the place that the written value stands for."""

    def paint(self, painter: QPainter, frame: Frame, style: Style, lit: bool) -> None:
        centre, radius = self.centre(frame), (14 if lit else 11.5) * _zoom(frame, style)
        painter.setPen(style.pen(tint(self.colour.rgba(), 0.9 if lit else 0.5), 1.0))
        painter.setBrush(tint(self.colour.rgba(), 0.25 if lit else 0.1))
        painter.drawEllipse(centre, radius, radius)
        self.paint_plain(painter, frame, style)

    def paint_plain(self, painter: QPainter, frame: Frame, style: Style) -> None:
        """With nothing that invites a drag, as in a printed figure."""
        raise NotImplementedError

    def paint_label(self, painter: QPainter, frame: Frame, tags: Tags) -> None:
        if self.label:
            ink = QColor(tags.style.theme.ink)
            tags.beside_point(painter, self.centre(frame), self.label, ink, 11 * _zoom(frame, tags.style))


class LineGrip(Grip):
    handle: LineHandle

    def __init__(self, handle: LineHandle, theme: Theme) -> None:
        super().__init__(handle, theme, math.nan, math.nan)
        self.upright = handle.axis == "x"
        self.cursor = Qt.CursorShape.SizeHorCursor if self.upright else Qt.CursorShape.SizeVerCursor
        self.position = handle.position

    @property
    def position(self) -> float:
        return self.x if self.upright else self.y

    @position.setter
    def position(self, value: float) -> None:
        setattr(self, self.handle.axis, float(value))

    def _scale(self, frame: Frame) -> Scale:
        return frame.x if self.upright else frame.y

    def _line(self, frame: Frame) -> QLineF:
        other = frame.y if self.upright else frame.x
        first, last = sorted((other.start, other.stop))
        ends = other.pixels(flatten(other.axis, self.handle.span)).clip(first, last)
        (low, high), at = sorted(ends.tolist()), self._scale(frame).pixel(self.position)
        return QLineF(at, low, at, high) if self.upright else QLineF(low, at, high, at)

    def is_shown(self, frame: Frame) -> bool:
        return self._line(frame).length() > 0 and super().is_shown(frame)

    def centre(self, frame: Frame) -> QPointF:
        """Of the knob, which sits at the top or the right end, out of the data's way."""
        line, inset = self._line(frame), min(0.06 * frame.rect.height() + 4, 24)
        return line.p1() + QPointF(0, inset) if self.upright else line.p2() - QPointF(inset, 0)

    def distance(self, frame: Frame, point: QPointF) -> float:
        line = self._line(frame)
        x, y = min(max(point.x(), line.x1()), line.x2()), min(max(point.y(), line.y1()), line.y2())
        return QLineF(point, QPointF(x, y)).length()

    def move(self, frame: Frame, point: QPointF) -> dict[str, Any]:
        return self._go(self._scale(frame).tidy_value(point.x() if self.upright else point.y()))

    def _go(self, position: float) -> dict[str, Any]:
        self.position = float(np.clip(position, *self.handle.limits))
        return self.handle.changes(self.position)

    def nudge(self, frame: Frame, dx: int, dy: int) -> dict[str, Any]:
        handle, scale = self.handle, self._scale(frame)
        push = (dx or -dy) if self.upright else (dy or -dx)
        direction = push * math.copysign(1, scale.gain)
        if handle.lookup is not None:
            self.settle()
            ahead = (np.asarray(handle.lookup[0], float) - self.position) * direction
            steps = np.sort(ahead[ahead > 0])[: abs(push)]
            return self._go(self.position + (steps[-1] / direction if len(steps) else 0.0))
        target = scale.tidy_value(scale.pixel(self.position) + push * KEY_STEP)
        if handle.integer and abs((target - self.position) * handle.factor) < abs(push):
            target = self.position + direction / abs(handle.factor)
        return self._go(target)

    def settle(self) -> None:
        handle = self.handle
        if handle.lookup is not None:
            positions = np.asarray(handle.lookup[0], float)
            self.position = positions[np.argmin(np.abs(positions - self.position))]
        elif handle.integer:
            self.position = (
                round(handle.offset + handle.factor * self.position) - handle.offset
            ) / handle.factor

    def paint_plain(self, painter: QPainter, frame: Frame, style: Style) -> None:
        painter.setPen(style.pen(self.colour, 1.2, "dashed"))
        painter.drawLine(self._line(frame))

    def paint(self, painter: QPainter, frame: Frame, style: Style, lit: bool) -> None:
        line = self._line(frame)
        if lit:
            painter.setPen(style.pen(tint(self.colour.rgba(), 0.2), 8))
            painter.drawLine(line)
        painter.setPen(style.pen(self.colour, 1.8))
        painter.drawLine(line)
        painter.save()
        painter.translate(self.centre(frame))
        painter.rotate(0 if self.upright else 90)
        painter.scale(_zoom(frame, style), _zoom(frame, style))
        painter.setPen(style.pen(self.colour, 1.4 / style.scale))
        painter.setBrush(self.colour if lit else QColor(style.theme.paper))
        painter.drawRoundedRect(QRectF(-5, -11, 10, 22), 4, 4)
        painter.setPen(style.pen(style.theme.paper if lit else self.colour, 1 / style.scale))
        painter.drawLines([QLineF(x, -5, x, 5) for x in (-1.5, 1.5)])
        painter.restore()

    def paint_label(self, painter: QPainter, frame: Frame, tags: Tags) -> None:
        if self.label:
            tags.beside_line(
                painter, self._line(frame), self.label, self.colour, 9 * _zoom(frame, tags.style)
            )


class PointGrip(Grip):
    handle: PointsHandle

    def __init__(self, handle: PointsHandle, theme: Theme, item: int) -> None:
        super().__init__(handle, theme, float(handle.xy[item][0]), float(handle.xy[item][1]), item)
        if item < len(handle.names):
            self.label = tr(handle.names[item])
        elif len(handle.xy) > 1:
            self.label = ""  # the legend names them all

    def move(self, frame: Frame, point: QPointF) -> dict[str, Any]:
        self.x = float(np.clip(frame.x.tidy_value(point.x()), *self.handle.x_limits))
        self.y = float(np.clip(frame.y.tidy_value(point.y()), *self.handle.y_limits))
        return self.handle.changes(self.item, self.x, self.y)

    def paint_plain(self, painter: QPainter, frame: Frame, style: Style) -> None:
        path = outline(self.handle.shape, 11 * _zoom(frame, style)).translated(self.centre(frame))
        painter.strokePath(path, style.pen(style.theme.paper, 4))
        painter.setPen(style.pen(style.theme.ink, 1.4))
        painter.setBrush(self.colour)
        painter.drawPath(path)


class BeadGrip(Grip):
    handle: CurveHandle

    def __init__(self, handle: CurveHandle, theme: Theme) -> None:
        super().__init__(handle, theme, float(handle.x[handle.index]), float(handle.y[handle.index]))
        self.vertex = handle.index

    def _pixels(self, frame: Frame) -> tuple[np.ndarray, np.ndarray]:
        x, y = flatten(frame.x.axis, self.handle.x), flatten(frame.y.axis, self.handle.y)
        return frame.x.pixels(x), frame.y.pixels(y)

    def move(self, frame: Frame, point: QPointF) -> dict[str, Any]:
        x, y = self._pixels(frame)
        return self._go(int(np.argmin(np.nan_to_num(np.hypot(x - point.x(), y - point.y()), nan=np.inf))))

    def nudge(self, frame: Frame, dx: int, dy: int) -> dict[str, Any]:
        x, _y = self._pixels(frame)
        stride = (dx or -dy) * max(len(x) // 200, 1) * (1 if x[-1] >= x[0] else -1)
        return self._go(min(max(self.vertex + stride, 0), len(x) - 1))

    def _go(self, vertex: int) -> dict[str, Any]:
        self.vertex, self.x, self.y = vertex, float(self.handle.x[vertex]), float(self.handle.y[vertex])
        return self.handle.changes(vertex)

    def paint_plain(self, painter: QPainter, frame: Frame, style: Style) -> None:
        painter.setPen(style.pen(style.theme.paper, 2))
        painter.setBrush(self.colour)
        radius = 6.5 * _zoom(frame, style)
        painter.drawEllipse(self.centre(frame), radius, radius)


def _grips_of(handle: Handle, theme: Theme) -> list[Grip]:
    if isinstance(handle, LineHandle):
        return [LineGrip(handle, theme)]
    if isinstance(handle, PointsHandle):
        return [PointGrip(handle, theme, item) for item in range(len(handle.xy))]
    assert isinstance(handle, CurveHandle)
    return [BeadGrip(handle, theme)] if len(handle.x) else []


def grips_of(plot: Plot, theme: Theme) -> list[Grip]:
    return [grip for handle in plot.handles for grip in _grips_of(handle, theme)]
