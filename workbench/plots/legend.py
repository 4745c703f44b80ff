"""What stands around the frame to explain it: title, caption, legend and colour bar."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from engine.text import _
from engine.views import Axis, Plot, Shades
from workbench.language import tr
from workbench.plots.frame import Scale
from workbench.plots.layers.base import HEADING, Swatch
from workbench.plots.layers.image import to_image
from workbench.plots.palette import faded, scheme_colours, shade_limits, tint
from workbench.plots.style import Style, fitted
from workbench.plots.symbols import Symbols
from workbench.plots.ticks import ticks

CORNER = 16  # pixels at the end of the title's row, where the window puts a button


def merged(entries: Iterable[tuple[str, Swatch]]) -> dict[str, Swatch]:
    """One entry for each name. A point says most, since it has a shape too."""
    legend: dict[str, Swatch] = {}
    for name, swatch in entries:
        if name and (name not in legend or (swatch.kind == "point" and legend[name].kind == "patch")):
            legend[name] = swatch
    return legend


def paint_swatch(painter: QPainter, style: Style, swatch: Swatch, box: QRectF) -> None:
    centre, colour = box.center(), tint(swatch.colour, swatch.opacity)
    if swatch.kind == "point":
        size = 8.5 * style.scale
        look = Symbols(
            style, (swatch.colour,), (swatch.shape,), size, swatch.opacity, swatch.hollow, swatch.outlined
        )
        look.draw(painter, 0, centre.x(), centre.y())
    elif swatch.kind == "line":
        painter.setPen(
            style.pen(colour, min(max(swatch.width, 1.5), 3 if swatch.dash == "solid" else 1.5), swatch.dash)
        )
        painter.drawLine(QLineF(box.left(), centre.y(), box.right(), centre.y()))
    else:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(
            QRectF(box.left(), centre.y() - box.width() / 2, box.width(), box.width()), 2, 2
        )


class Header:
    """Title, caption and a legend that wraps, in rows above the frame."""

    def __init__(self, plot: Plot, legend: dict[str, Swatch], bounds: QRectF, style: Style) -> None:
        self.bounds, self.style, self.font = bounds, style, style.lettering(11)
        width, rows = bounds.width(), bounds.height() / self.font.height
        self.title_font, self.title = fitted(style.lettering(13, bold=True), tr(plot.title), width - CORNER)
        caption = tr(plot.caption)
        self.caption = self.font.wrap(caption, width, 1 if rows < 12 else 2 if rows < 24 else 3)
        self.is_cut = self.title != tr(plot.title) or any(line.endswith("…") for line in self.caption)
        self.entries: list[tuple[float, int, str, Swatch]] = []  # left, row, name, swatch
        self._flow(legend, 2 if rows < 19 else 3 if rows < 34 else 4)
        self._top = bounds.top() + (self.title_font.height + 1) * bool(self.title)
        self._corner = QPointF(
            bounds.left(), self._top + len(self.caption) * self.font.height
        )  # of the legend
        self.height = self._corner.y() - bounds.top()
        if self.entries:
            left, row, text, swatch = self.entries[-1]
            spare = width - CORNER - left - self._swatch_width(swatch) - 4 - self.font.width(text)
            if not row and spare > self.title_font.width(self.title) + 14:
                self._corner = QPointF(bounds.left() + spare, bounds.top() + 1)  # beside the title
            else:
                self.height += (row + 1) * self.font.height

    def _swatch_width(self, swatch: Swatch) -> float:
        return {"none": 0, "line": 16}.get(swatch.kind, 10) * self.style.scale

    def _flow(self, legend: dict[str, Swatch], most_rows: int) -> None:
        """Long names are shortened, and then the last entries counted, until the rows suffice."""
        width, gap = self.bounds.width(), 10 * self.style.scale
        for longest in (width - 3 * gap, width / 2 - 3 * gap, max(width / 3 - 3 * gap, 6 * gap)):
            self.entries, left, row = [], 0.0, 0
            for name, swatch in legend.items():
                text = self.font.elide(name, longest)
                self.is_cut |= text != name
                needed = self._swatch_width(swatch) + 4 + self.font.width(text)
                if left and left + needed > width:
                    left, row = 0.0, row + 1
                if row == most_rows:
                    break
                self.entries.append((left, row, text, swatch))
                left += needed + gap
            else:
                return
        self.is_cut = True
        while True:
            left, row, _text, _swatch = self.entries.pop()
            more = tr(_("+{count} more", count=len(legend) - len(self.entries)))
            if not left or left + self.font.width(more) <= width:
                self.entries.append((left, row, more, HEADING))
                return

    def paint(self, painter: QPainter) -> None:
        theme, left, step = self.style.theme, self.bounds.left(), self.font.height
        painter.setPen(QColor(theme.ink))
        self.title_font.draw(painter, self.title, left, self.bounds.top() + self.title_font.height / 2)
        painter.setPen(QColor(theme.muted))
        for row, line in enumerate(self.caption):
            self.font.draw(painter, line, left, self._top + (row + 0.5) * step)
        for offset, row, text, swatch in self.entries:
            box = QRectF(offset, row * step, self._swatch_width(swatch), step).translated(self._corner)
            if is_entry := swatch is not HEADING:
                paint_swatch(painter, self.style, swatch, box)
            painter.setPen(QColor(theme.ink if is_entry else theme.muted))
            self.font.draw(painter, text, box.right() + 4 * is_entry, box.center().y())


class ColourBar:
    """An upright strip of a scheme's colours, with values and a name."""

    def __init__(self, shades: Shades, opacity: float, length: float, style: Style) -> None:
        self.shades, self.style, self.font = shades, style, style.lettering(11)
        self.opacity, self.strip = opacity, 9 * style.scale
        low, high = sorted(shade_limits(shades))
        usable = np.isfinite(high - low) and high - low > 1e-12 * max(abs(low), abs(high))
        scale = Scale(Axis(), low, high, 0, length)
        found = (
            ticks(scale, lambda _text: self.font.height, (18 + length / 10) * style.scale) if usable else []
        )
        self.ticks = [(pixel / length, text) for pixel, text in found]
        self.depth = max((self.font.width(text) for _share, text in self.ticks), default=0.0)
        self.width = 8 * style.scale + self.strip + 4 + self.depth + self.font.height + 1

    def paint(self, painter: QPainter, left: float, rect: QRectF, bounds: QRectF) -> None:
        theme = self.style.theme
        strip = QRectF(left + 8 * self.style.scale, rect.top(), self.strip, rect.height())
        colours = np.array(scheme_colours(self.shades.scheme, theme.is_dark), np.uint32)
        painter.drawImage(strip, to_image(np.repeat(faded(colours, self.opacity)[::-1, None], 8, axis=1)))
        painter.setPen(self.style.hairline(tint(theme.muted, 0.35)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(strip)
        painter.setPen(QColor(theme.muted))
        for share, text in self.ticks:
            self.font.draw(painter, text, strip.right() + 4, strip.bottom() - share * strip.height())
        painter.setPen(QColor(theme.ink))
        room = min(rect.center().y() - bounds.top(), bounds.bottom() - rect.center().y()) * 2
        font, label = fitted(self.font, tr(self.shades.label), room)
        font.draw_turned(painter, label, left + self.width - font.height / 2, rect.center().y(), -90, 0.5)
