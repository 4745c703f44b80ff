"""Points: sprites while each can be told apart, one image once they are a cloud."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from engine.arrays import Floats, Ints
from engine.views import Plot, Points
from workbench.plots.frame import Frame, View, grown
from workbench.plots.layers.base import (
    CHUNK,
    MOST_COUNTED,
    REACH,
    UNSELECTED,
    Extent,
    Layer,
    Swatch,
    extent_of,
    inside,
    nearest,
    readings,
)
from workbench.plots.layers.image import to_image
from workbench.plots.palette import faded, tint
from workbench.plots.style import Style
from workbench.plots.symbols import Symbols
from workbench.theme import Theme

MOST_SPRITES = 12_000
MOST_RIMMED = 2_000
LARGE = 16  # pixels of a symbol that would reach past the usual margin
WIDE_MARGIN = 0.08


class PointsLayer(Layer[Points]):
    def __init__(self, mark: Points, plot: Plot, theme: Theme) -> None:
        super().__init__(mark, plot, theme)
        self.x, self.y = self.flat_pair(mark.x, mark.y)
        self.shapes = (mark.shape,) * len(self.inks.shapes) if mark.shape else self.inks.shapes
        self.population = len(self.x)  # of the whole plot, so that its marks agree on a size
        self._size = 8.0

    def extents(self) -> tuple[Extent | None, Extent | None]:
        x, y = extent_of(self.x), extent_of(self.y)
        if isinstance(self.mark.size, int | float) and self.mark.size > LARGE:
            x, y = (each and each._replace(below=WIDE_MARGIN, above=WIDE_MARGIN) for each in (x, y))
        return x, y

    def swatch(self, code: int) -> Swatch:
        mark = self.mark
        opacity = max(mark.opacity, 0.5)
        return Swatch(
            "point", self.inks.colours[code], opacity, self.shapes[code], mark.hollow, mark.outlined
        )

    def paint(self, painter: QPainter, frame: Frame, style: Style) -> None:
        shown = inside(self.x, self.y, frame.under(grown(frame.rect, 0.5)))
        count = int(np.count_nonzero(shown))
        room = frame.rect.width() * frame.rect.height() / style.scale**2
        crowd = max(self.population * count / max(len(shown), 1), 1)
        self._size = round(2 * min(max(2.5 * (room / crowd) ** 0.18 - 0.8, 2.5), 9.0)) / 2
        painter.setClipRect(grown(frame.rect, 7 * style.scale))
        opacity = self.mark.opacity * (0.88 if crowd > 50 and self.mark.size is None else 1.0)
        opacity *= 1.0 if self.share is None else UNSELECTED
        if count > MOST_SPRITES:
            self._paint_cloud(
                painter, frame, style, None if 2 * count > len(shown) else np.flatnonzero(shown), opacity
            )
        else:
            self._paint_sprites(painter, frame, style, np.flatnonzero(shown), opacity, self.mark.outlined)
        if self.share is not None:
            chosen = np.flatnonzero(shown & (self.share > 0))
            if len(chosen) > MOST_SPRITES:
                self._paint_cloud(painter, frame, style, chosen, 1.0)
            else:
                self._paint_sprites(painter, frame, style, chosen, 1.0, len(chosen) <= MOST_RIMMED)

    def _paint_sprites(
        self, painter: QPainter, frame: Frame, style: Style, items: Ints, opacity: float, outlined: bool
    ) -> None:
        size = self._size if self.mark.size is None else self.mark.size
        if np.ndim(size):
            sizes = np.clip(np.round(np.nan_to_num(np.asarray(size, float)[items])), 0, 200)
            batches = [(each, items[sizes == each]) for each in sorted(set(sizes.tolist()) - {0})[::-1]]
        else:
            batches = [(float(size), items)]
        for diameter, batch in batches:
            look = Symbols(
                style,
                self.inks.colours,
                self.shapes,
                diameter * style.scale,
                opacity,
                self.mark.hollow,
                outlined,
            )
            look.stamp(
                painter, self.codes(batch), frame.x.pixels(self.x[batch]), frame.y.pixels(self.y[batch])
            )

    def _paint_cloud(
        self, painter: QPainter, frame: Frame, style: Style, items: Ints | None, opacity: float
    ) -> None:
        """Each cell takes the colour of the last point in it, and is stronger the more it holds."""
        rect, total, codes = frame.rect, len(self.x if items is None else items), self.inks.codes
        side = max(round(style.ratio * style.scale * (2 if total < 300_000 else 1)), 1) / style.ratio
        width, height = math.ceil(rect.width() / side) + 2, math.ceil(rect.height() / side) + 2
        tally, top = np.zeros((2, height, width), np.int32)
        for start in range(0, total, CHUNK):
            part = slice(start, start + CHUNK) if items is None else items[start : start + CHUNK]
            # What is out of view, or NaN, lands in a border of cells that is not drawn.
            column, row = (
                np.fmin(np.fmax((flat - scale.flat(edge - side)) * (scale.gain / side), 0), count - 1)
                for flat, scale, edge, count in (
                    (self.x[part], frame.x, rect.left(), width),
                    (self.y[part], frame.y, rect.top(), height),
                )
            )
            cells = (np.floor(row) * width + column).astype(np.intp)
            np.add.at(tally.ravel(), cells, np.int32(1))
            if codes is not None:
                top.ravel()[cells] = codes[part]
        counts, colours = tally[1:-1, 1:-1], np.array(self.inks.colours, np.uint32)[top[1:-1, 1:-1]]
        density = np.log1p(np.arange(max(int(counts.max()), 1) + 1))
        strength = np.where(density > 0, 0.55 + 0.45 * density / density[-1], 0.0) * opacity
        mask = faded(np.array(0xFFFFFFFF, np.uint32), strength)
        target = QRectF(rect.left(), rect.top(), (width - 2) * side, (height - 2) * side)
        painter.drawImage(target, to_image(colours & mask[counts]))

    def _diameter(self, item: int) -> float:
        size = self._size if self.mark.size is None else self.mark.size
        return float(np.asarray(size)[item] if np.ndim(size) else size)

    def item_at(self, frame: Frame, point: QPointF) -> int | None:
        size = self.mark.size
        largest = self._size if size is None else float(np.max(np.nan_to_num(size), initial=0))
        return nearest(frame, self.x, self.y, point, max(REACH, largest / 2) * self.theme.scale)

    def items_in(self, box: View) -> Ints:
        return np.flatnonzero(inside(self.x, self.y, box))

    def clutter(self, box: View) -> int:
        return len(self.items_in(box)) if len(self.x) <= MOST_COUNTED else 0

    def spots(self) -> Floats:
        return np.stack([self.x[:MOST_COUNTED], self.y[:MOST_COUNTED]])

    def paint_hover(self, painter: QPainter, frame: Frame, style: Style, item: int) -> None:
        radius = (self._diameter(item) * 0.6 + 3) * style.scale
        painter.setPen(style.pen(tint(style.theme.ink, 0.8), 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(frame.point(self.mark.x[item], self.mark.y[item]), radius, radius)

    def coordinates(self, item: int) -> list[tuple[str, str]]:
        return readings((self.plot.x, self.mark.x[item]), (self.plot.y, self.mark.y[item]))
