"""The shapes of points, as outlines and as ready-made sprites."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPixmap, QPolygonF, QTransform

from engine.arrays import Floats, Ints
from workbench.plots.palette import tint
from workbench.plots.style import Style

SHEET_COLUMNS = 32
LARGEST_SPRITE = 32


def _polygon(radii: list[float], turn: float = 0.0) -> list[tuple[float, float]]:
    angles = 2 * np.pi * (np.arange(len(radii)) / len(radii) + turn)
    return list(zip(radii * np.sin(angles), radii * -np.cos(angles), strict=True))


def _cross(degrees: float) -> list[tuple[float, float]]:
    arm = [(-0.18, -0.6), (0.18, -0.6), (0.18, -0.18)]
    turns = (QTransform().rotate(degrees + 90 * quarter) for quarter in range(4))
    return [turn.map(x, y) for turn in turns for x, y in arm]  # type: ignore[misc]


# Sized to look as heavy as a circle of diameter 1.
_CORNERS = {
    "square": _polygon([0.62] * 4, 1 / 8),
    "diamond": _polygon([0.64] * 4),
    "triangle": _polygon([0.7] * 3),
    "wedge": _polygon([0.7] * 3, 1 / 2),
    "star": _polygon([0.74, 0.34] * 5),
    "plus": _cross(0),
    "cross": _cross(45),
}


@lru_cache(maxsize=512)
def outline(shape: str, size: float) -> QPainterPath:
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(), size / 2, size / 2)
    else:
        path.addPolygon(QPolygonF([QPointF(x * size, y * size) for x, y in _CORNERS[shape]]))
        path.closeSubpath()
    return path


class Symbols(NamedTuple):
    """A look for each code."""

    style: Style
    colours: tuple[int, ...]
    shapes: tuple[str, ...]
    size: float
    opacity: float = 1.0
    hollow: bool = False
    outlined: bool = False

    def draw(self, painter: QPainter, code: int, x: float, y: float) -> None:
        if not self.colours[code]:
            return
        colour, theme = tint(self.colours[code], self.opacity), self.style.theme
        painter.setBrush(Qt.BrushStyle.NoBrush if self.hollow else colour)
        if self.hollow:
            painter.setPen(self.style.pen(colour, 1.4))
        elif self.outlined:
            painter.setPen(self.style.pen(tint(theme.ink, self.opacity), 1.4))
        elif abs(colour.lightnessF() - tint(theme.paper).lightnessF()) < 0.13:
            painter.setPen(self.style.pen(tint(theme.muted, 0.6 * self.opacity), 0.6))
        elif self.size >= 6:
            painter.setPen(self.style.pen(tint(theme.paper, 0.45 * self.opacity), 0.6))
        else:
            painter.setPen(Qt.PenStyle.NoPen)
        painter.drawPath(outline(self.shapes[code], self.size).translated(x, y))

    def stamp(self, painter: QPainter, codes: Ints, x: Floats, y: Floats) -> None:
        """Draw many. On screen each is a copy of a sprite, placed on whole device pixels."""
        if self.style.vector or len(x) <= 12 or self.size > LARGEST_SPRITE:
            for point in zip(codes.tolist(), x.tolist(), y.tolist(), strict=True):
                self.draw(painter, *point)
            return
        sheet, ratio = _sheet(self), self.style.ratio
        sheet.prepare(codes)
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(x))
        table = fragments.ndarray()
        table[:, 0], table[:, 1] = np.floor(x * ratio) + 0.5, np.floor(y * ratio) + 0.5
        table[:, 2], table[:, 3] = codes % SHEET_COLUMNS * sheet.cell, codes // SHEET_COLUMNS * sheet.cell
        table[:, 4:] = sheet.cell, sheet.cell, 1, 1, 0, 1
        painter.save()
        painter.scale(1 / ratio, 1 / ratio)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawPixmapFragments(*fragments.drawargs(), sheet.pixmap)  # type: ignore[call-arg]
        painter.restore()


class _Sheet:
    """Sprites in a grid, each drawn when first needed."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols, count = symbols, len(symbols.colours)
        self.cell = math.ceil((symbols.size * 1.5 + 2 * symbols.style.scale) * symbols.style.ratio) | 1
        self.pixmap = QPixmap(
            min(count, SHEET_COLUMNS) * self.cell, math.ceil(count / SHEET_COLUMNS) * self.cell
        )
        self.pixmap.fill(Qt.GlobalColor.transparent)
        self.drawn = np.zeros(count, bool)

    def prepare(self, codes: Ints) -> None:
        missing = codes[~self.drawn[codes]]
        if not len(missing):
            return
        ratio = self.symbols.style.ratio
        with QPainter(self.pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(ratio, ratio)
            for code in set(missing.tolist()):
                row, column = divmod(code, SHEET_COLUMNS)
                self.symbols.draw(painter, code, *((at + 0.5) * self.cell / ratio for at in (column, row)))
        self.drawn[missing] = True


_sheet = lru_cache(maxsize=256)(_Sheet)
