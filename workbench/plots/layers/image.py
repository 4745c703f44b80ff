"""Images: heatmaps and the regions behind points."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from engine.arrays import Floats, Ints
from engine.views import Image, Plot
from workbench.plots.frame import Frame, Scale, View, unflatten
from workbench.plots.layers.base import UNSELECTED, Extent, Layer, Swatch, readings
from workbench.plots.palette import faded
from workbench.plots.style import Style
from workbench.theme import Theme


def to_image(argb: np.ndarray) -> QImage:
    pixels = np.ascontiguousarray(argb, np.uint32)
    height, width = pixels.shape
    borrowed = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_ARGB32)
    return borrowed.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


class _Cells:
    """Equal cells along one axis, in flat space."""

    def __init__(self, ends: Floats, count: int) -> None:
        self.first, self.last = ends.tolist()
        self.count = count
        self.step = (self.last - self.first) / max(count, 1)

    def between(self, low: float, high: float) -> range:
        one, other = sorted(min(max((end - self.first) / self.step, -1), self.count) for end in (low, high))
        return range(max(math.floor(one), 0), min(math.floor(other) + 1, self.count))

    def edge(self, cell: float) -> float:
        return self.first + cell * self.step

    def pixels(self, scale: Scale, cells: range) -> tuple[float, float]:
        return float(scale.pixels(self.edge(cells.start))), float(scale.pixels(self.edge(cells.stop)))


class ImageLayer(Layer[Image]):
    def __init__(self, mark: Image, plot: Plot, theme: Theme) -> None:
        super().__init__(mark, plot, theme)
        codes = self.inks.codes
        self.grid = (
            codes
            if codes is not None
            else np.zeros((1, 1) if mark.strength is None else mark.strength.shape, np.int32)
        )
        x, y = self.flat_pair(mark.extent[:2], mark.extent[2:])
        self.across, self.up = _Cells(x, self.grid.shape[1]), _Cells(y, self.grid.shape[0])
        self.is_empty = not all(math.isfinite(side.step) and side.step and side.count for side in self.sides)

    @property
    def sides(self) -> tuple[_Cells, _Cells]:
        return self.across, self.up

    def extents(self) -> tuple[Extent | None, Extent | None]:
        if self.is_empty:
            return None, None
        x, y = (Extent(min(side.first, side.last), max(side.first, side.last), 0, 0) for side in self.sides)
        return x, y

    def covers(self, view: View) -> bool:
        ends = (sorted((side.first, side.last)) for side in self.sides)
        return all(
            first <= low and high <= last for (first, last), (low, high) in zip(ends, view, strict=True)
        )

    def swatch(self, code: int) -> Swatch:
        return Swatch("patch", self.inks.colours[code], max(self.mark.opacity, 0.3))

    def select(self, selection: Ints) -> None:
        super().select(selection)
        self.__dict__.pop("_argb", None)

    @cached_property
    def _argb(self) -> np.ndarray:
        argb = np.array(self.inks.colours, np.uint32)[self.grid]
        strength: Any = self.mark.opacity
        if self.mark.strength is not None:
            strength = strength * np.nan_to_num(self.mark.strength)
        if self.share is not None:
            strength = strength * np.where(self.share > 0, 1.0, UNSELECTED).reshape(argb.shape)
        return faded(argb, strength)

    def fill_at(self, x: Floats, y: Floats) -> Ints:
        fills = super().fill_at(x, y)
        if not self.is_empty:
            column, row = (x - self.across.first) / self.across.step, (y - self.up.first) / self.up.step
            on = (column >= 0) & (column < self.across.count) & (row >= 0) & (row < self.up.count)
            fills[on] = self._argb[row[on].astype(int), column[on].astype(int)]
        return fills

    def paint(self, painter: QPainter, frame: Frame, style: Style) -> None:
        if self.is_empty:
            return
        columns, rows = self._cells_in(frame.view, margin=int(self.mark.smooth))
        if not columns or not rows:
            return
        (x0, x1), (y0, y1) = self.across.pixels(frame.x, columns), self.up.pixels(frame.y, rows)
        part = self._argb[rows.start : rows.stop, columns.start : columns.stop]
        image = to_image(part[:: 1 if y0 < y1 else -1, :: 1 if x0 < x1 else -1])
        target = QRectF(QPointF(x0, y0), QPointF(x1, y1)).normalized()
        width, height = (max(round(side * style.ratio), 1) for side in (target.width(), target.height()))
        if image.width() > width or image.height() > height:
            # Average the cells that share a pixel, so that none is skipped.
            smaller = min(image.width(), width), min(image.height(), height)
            image = image.scaled(*smaller, mode=Qt.TransformationMode.SmoothTransformation)
        if style.vector and not self.mark.smooth:
            # Viewers blur what they enlarge, so the file holds it enlarged.
            image = image.scaled(min(width, 4000), min(height, 4000))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.mark.smooth)
        painter.drawImage(target, image)

    def _cells_in(self, box: View, margin: int = 0) -> tuple[range, range]:
        columns, rows = (
            side.between(low - margin * abs(side.step), high + margin * abs(side.step))
            for side, (low, high) in zip(self.sides, box, strict=True)
        )
        return columns, rows

    def items_in(self, box: View) -> Ints:
        if self.is_empty:
            return np.empty(0, int)
        columns, rows = (np.arange(cells.start, cells.stop) for cells in self._cells_in(box))
        return (rows[:, None] * self.across.count + columns).ravel()

    def item_at(self, frame: Frame, point: QPointF) -> int | None:
        items = self.items_in(frame.under(QRectF(point, point)))
        return int(items[0]) if len(items) and self.inks.colours[self.grid.flat[items[0]]] else None

    def paint_hover(self, painter: QPainter, frame: Frame, style: Style, item: int) -> None:
        row, column = divmod(item, self.across.count)
        x0, x1 = self.across.pixels(frame.x, range(column, column + 1))
        y0, y1 = self.up.pixels(frame.y, range(row, row + 1))
        painter.setPen(style.pen(style.theme.ink, 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(QPointF(x0, y0), QPointF(x1, y1)).normalized())

    def coordinates(self, item: int) -> list[tuple[str, str]]:
        row, column = divmod(item, self.across.count)
        x, y = self.plot.x, self.plot.y
        return readings(
            (x, unflatten(x, self.across.edge(column + 0.5))), (y, unflatten(y, self.up.edge(row + 0.5)))
        )

    def _entry(self, values: Any, item: int) -> Any:
        if isinstance(values, np.ndarray) and values.shape[:2] == self.grid.shape:
            return values[divmod(item, self.across.count)]
        return values[item]
