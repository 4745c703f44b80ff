"""From the axes' own units to pixels. In between is flat space, where a log axis holds logarithms."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Floats
from engine.views import Axis, Plot, Viewport

Span: TypeAlias = tuple[float, float]
View: TypeAlias = tuple[Span, Span]  # x and y in flat space, each from low to high

FAR = 1e6  # pixels; Qt's rasteriser overflows well beyond this


def flatten(axis: Axis, values: Any) -> Floats:
    """On a log axis, zero and less lie infinitely far down."""
    numbers = np.asarray(values, float)
    if not axis.log:
        return numbers
    with np.errstate(divide="ignore"):
        return np.log10(np.maximum(numbers, 0.0))


def unflatten(axis: Axis, flat: float) -> float:
    return float(10.0 ** np.clip(flat, -300, 300) if axis.log else flat)


def view_of(plot: Plot, viewport: Viewport) -> View | None:
    """None if these axes cannot show it."""
    x0, x1 = sorted(flatten(plot.x, viewport[:2]).tolist())
    y0, y1 = sorted(flatten(plot.y, viewport[2:]).tolist())
    return ((x0, x1), (y0, y1)) if np.isfinite([x0, x1, y0, y1]).all() and x0 < x1 and y0 < y1 else None


@dataclass(frozen=True)
class Scale:
    """One axis on screen: flat `low` is at pixel `start`, and `high` at `stop`."""

    axis: Axis
    low: float
    high: float
    start: float
    stop: float

    @property
    def gain(self) -> float:
        return (self.stop - self.start) / (self.high - self.low)

    @property
    def length(self) -> float:
        return abs(self.stop - self.start)

    def pixels(self, flat: Any) -> Floats:
        with np.errstate(over="ignore"):
            return np.minimum(np.maximum((flat - self.low) * self.gain + self.start, -FAR), FAR)

    def flat(self, pixel: float) -> float:
        return (pixel - self.start) / self.gain + self.low

    def flat_span(self, first: float, second: float) -> Span:
        one, other = self.flat(first), self.flat(second)
        return min(one, other), max(one, other)

    def pixel(self, value: float) -> float:
        return float(self.pixels(flatten(self.axis, value)))

    def value(self, pixel: float) -> float:
        return unflatten(self.axis, self.flat(pixel))

    def tidy_value(self, pixel: float) -> float:
        """The value at a pixel, with no more digits than a pixel can tell apart."""
        value = self.value(pixel)
        step = abs(self.value(pixel + 0.5) - value)
        return round(value, int(np.ceil(-np.log10(step)))) if step else value


@dataclass(frozen=True)
class Frame:
    """The rectangle in which marks are drawn, and what it shows."""

    rect: QRectF
    x: Scale
    y: Scale

    @classmethod
    def of(cls, plot: Plot, rect: QRectF, view: View) -> "Frame":
        across, up = (rect.left(), rect.right()), (rect.bottom(), rect.top())
        x = Scale(plot.x, *view[0], *(across[::-1] if plot.x.reverse else across))
        y = Scale(plot.y, *view[1], *(up[::-1] if plot.y.reverse else up))
        return cls(rect, x, y)

    @property
    def view(self) -> View:
        return (self.x.low, self.x.high), (self.y.low, self.y.high)

    def viewport_of(self, view: View) -> Viewport:
        x, y = self.x.axis, self.y.axis
        return Viewport(*(unflatten(x, end) for end in view[0]), *(unflatten(y, end) for end in view[1]))

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(self.x.pixel(x), self.y.pixel(y))

    def under(self, box: QRectF) -> View:
        return self.x.flat_span(box.left(), box.right()), self.y.flat_span(box.top(), box.bottom())

    def clamp(self, point: QPointF) -> QPointF:
        rect = self.rect
        return QPointF(
            min(max(point.x(), rect.left()), rect.right()), min(max(point.y(), rect.top()), rect.bottom())
        )


def grown(rect: QRectF, margin: float) -> QRectF:
    return rect.adjusted(-margin, -margin, margin, margin)


def moved_into(box: QRectF, room: QRectF) -> QRectF:
    left = max(min(box.left(), room.right() - box.width()), room.left())
    top = max(min(box.top(), room.bottom() - box.height()), room.top())
    return QRectF(left, top, box.width(), box.height())
