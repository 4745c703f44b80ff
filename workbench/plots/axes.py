"""The two axes: their ticks, grid lines and names."""

import math
from itertools import pairwise

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from workbench.language import tr
from workbench.plots.frame import Frame, Scale
from workbench.plots.palette import tint
from workbench.plots.style import Lettering, Style, fitted, is_chinese
from workbench.plots.ticks import Tick, named_ticks, names_in_view, ticks

SLANT = 45
_SINE = math.sin(math.radians(SLANT))


class Ruler:
    """An axis that knows its ticks, and so how much room it takes beside the frame."""

    def __init__(self, scale: Scale, style: Style, most: float) -> None:
        """Tick texts are cut short at `most` pixels from the frame."""
        self.axis, self.style, self.most = scale.axis, style, most
        self.font, self.title_font = style.lettering(11), style.lettering(12)
        self.title = [] if self.axis.hidden or not self.axis.label else [tr(self.axis.label)]  # its lines
        self.gap = 6 * style.scale
        self.ticks: list[Tick] = []
        self.depth = 0.0  # of the tick texts
        if not self.axis.hidden:
            self._choose(scale)

    @property
    def thickness(self) -> float:
        title = (0.9 * self.title_font.height * len(self.title) + 3) * bool(self.title)
        return self.depth + self.gap * bool(self.ticks) + title

    def _choose(self, scale: Scale) -> None:
        raise NotImplementedError

    def _cut(self, room: float) -> float:
        """Shorten the texts, and return the width of the widest."""
        self.ticks = [Tick(pixel, self.font.elide_name(text, room)) for pixel, text in self.ticks]
        return max((self.font.width(tick.text) for tick in self.ticks), default=0.0)

    def _paint_lines(self, painter: QPainter, lines: list[QLineF], opacity: float, role: str) -> None:
        painter.setPen(self.style.hairline(tint(getattr(self.style.theme, role), opacity)))
        painter.drawLines(lines)


class Upright(Ruler):
    def _choose(self, scale: Scale) -> None:
        room = scale.length + 24 * self.style.scale  # the title may reach down beside the other axis
        for title in self.title[:1]:
            self.title_font, _cut = fitted(self.title_font, title, room)
            self.title = self.title_font.wrap(title, room, 2)
        if self.axis.names is not None:
            count = names_in_view(scale)
            if self.font.size * 0.72 * count <= scale.length < self.font.size * 1.1 * count:
                self.font = self.font._replace(size=int(scale.length / count / 1.1 + 0.5))
            self.ticks = named_ticks(scale, self.font.size * 1.02)
            if len(self.ticks) < count:
                self.ticks = named_ticks(scale, self.font.size * 1.35)
            slot = min((abs(b.pixel - a.pixel) for a, b in pairwise(self.ticks)), default=scale.length)
            self.depth = self._fold() if slot >= 2.3 * self.font.size else self._cut(self.most)
        else:
            spacing = (17 + scale.length / 18) * self.style.scale
            self.ticks = ticks(scale, lambda _text: self.font.height, spacing)
            self.depth = 6 * math.ceil(self._cut(math.inf) / 6)  # in steps, so the frame seldom shifts

    def _fold(self) -> float:
        """Put long names on two lines, and return the width of the widest line."""
        folded = [
            self.font.wrap(text, self.most, 2)
            if " " in text or is_chinese(text)
            else [self.font.elide_name(text, self.most)]
            for _pixel, text in self.ticks
        ]
        self.ticks = [
            Tick(tick.pixel, "\n".join(lines)) for tick, lines in zip(self.ticks, folded, strict=True)
        ]
        return max((self.font.width(line) for lines in folded for line in lines), default=0.0)

    def paint_grid(self, painter: QPainter, rect: QRectF) -> None:
        if self.axis.names is None:
            levels = (self.style.crisp(tick.pixel) for tick in self.ticks)
            self._paint_lines(
                painter, [QLineF(rect.left(), y, rect.right(), y) for y in levels], 0.55, "faint"
            )

    def paint(self, painter: QPainter, frame: Frame, bounds: QRectF) -> None:
        if self.axis.hidden:
            return
        rect, crisp = frame.rect, self.style.crisp
        out, edge = (1, rect.right()) if self.axis.opposite else (-1, rect.left())
        x = crisp(edge + out * 0.5)
        marks = [QLineF(x, crisp(y), x + out * self.gap / 2, crisp(y)) for y, _text in self.ticks]
        self._paint_lines(painter, [QLineF(x, rect.top(), x, rect.bottom()), *marks], 0.6, "muted")
        painter.setPen(QColor(self.style.theme.muted if self.axis.names is None else self.style.theme.ink))
        for y, text in self.ticks:
            for row, line in enumerate(text.split("\n")):
                drop = (row - text.count("\n") / 2) * 1.05 * self.font.size
                self.font.draw(painter, line, edge + out * self.gap, y + drop, 0 if self.axis.opposite else 1)
        font, step = self.title_font, 0.9 * self.title_font.height
        half = max(map(font.width, self.title), default=0.0) / 2
        y = min(max(rect.center().y(), rect.top() + half - 4), bounds.bottom() + 4 - half)
        left = edge + self.thickness - step * len(self.title) if self.axis.opposite else edge - self.thickness
        painter.setPen(QColor(self.style.theme.ink))
        for row, line in enumerate(self.title):
            font.draw_turned(painter, line, left + (row + 0.5) * step, y, -90, 0.5)


class Level(Ruler):
    slanted = False

    def _choose(self, scale: Scale) -> None:
        font = self.font
        if self.axis.names is None:
            spacing = (26 + scale.length / 20) * self.style.scale
            self.ticks = ticks(scale, lambda text: font.width(text) + font.size * 0.8, spacing)
        else:
            self.ticks = named_ticks(scale, 0 if self._shrink_to_show_all(scale) else font.size * 1.3)
            font = self.font
            slot = (
                min((b.pixel - a.pixel for a, b in pairwise(self.ticks)), default=scale.length)
                - 0.3 * font.size
            )
            widest = self._cut(math.inf)
            numbered = all(tick.text.isdigit() for tick in self.ticks)  # few of them say as much as many
            if widest > slot and (widest <= 2.2 * font.size or numbered):
                self.ticks = named_ticks(scale, widest + font.size)
            elif widest > slot and self._wrap(slot):
                return
            elif widest > slot:
                self.slanted = True
                self.depth = (self._cut(self.most / _SINE) + font.size * 0.7) * _SINE
                return
        self.depth = font.size * 1.1 * bool(self.ticks)

    def _shrink_to_show_all(self, scale: Scale) -> bool:
        """Smaller type is better than leaving out every other one of a few short names."""
        every = named_ticks(scale, 0) if names_in_view(scale) <= 100 else []
        slot = min((b.pixel - a.pixel for a, b in pairwise(every)), default=0.0)
        needed = max((self.font.width(tick.text) for tick in every), default=0.0) + 0.4 * self.font.size
        size = min(int(self.font.size * slot / needed), self.font.size)
        fits = needed < 2.6 * self.font.size and size >= 0.7 * self.font.size
        if fits:
            self.font = self.font._replace(size=size)
        return fits

    def _wrap(self, slot: float) -> bool:
        """Keep the names level, in smaller type or on two lines, if that leaves their words whole."""
        smaller = self.font._replace(size=round(0.85 * self.font.size))
        for font, most in ((smaller, 1), (self.font, 2), (smaller, 2)):
            wrapped = [font.wrap(tick.text, slot, most) for tick in self.ticks]
            whole = all(
                " ".join(lines) == tick.text or ("".join(lines) == tick.text and is_chinese(tick.text))
                for lines, tick in zip(wrapped, self.ticks, strict=True)
            )
            if whole or (font == smaller and most == 2 and slot > 7 * font.size):
                self.ticks = [
                    Tick(tick.pixel, "\n".join(lines))
                    for lines, tick in zip(wrapped, self.ticks, strict=True)
                ]
                self.font, self.depth = font, font.size * 1.1 * most
                return True
        return False

    def paint_grid(self, painter: QPainter, rect: QRectF) -> None:
        if self.axis.names is None:
            places = (self.style.crisp(tick.pixel) for tick in self.ticks)
            self._paint_lines(
                painter, [QLineF(x, rect.top(), x, rect.bottom()) for x in places], 0.55, "faint"
            )

    def paint(self, painter: QPainter, frame: Frame, bounds: QRectF) -> None:
        if self.axis.hidden:
            return
        rect, crisp = frame.rect, self.style.crisp
        out, edge = (-1, rect.top()) if self.axis.opposite else (1, rect.bottom())
        y = crisp(edge + out * 0.5)
        marks = [QLineF(crisp(x), y, crisp(x), y + out * self.gap / 2) for x, _text in self.ticks]
        self._paint_lines(painter, [QLineF(rect.left(), y, rect.right(), y), *marks], 0.6, "muted")
        painter.setPen(QColor(self.style.theme.muted if self.axis.names is None else self.style.theme.ink))
        for x, text in self.ticks:
            if self.slanted:
                text = self.font.elide_name(text, (x - bounds.left() + 4) / _SINE)
                self.font.draw_turned(painter, text, x, edge + out * (self.gap + 2), -out * SLANT, 1)
            else:
                top = edge + self.gap if out > 0 else edge - self.gap - self.depth
                for row, line in enumerate(text.split("\n")):
                    _draw_inside(
                        painter, self.font, line, x, top + (row + 0.5) * 1.1 * self.font.size, bounds
                    )
        font, title = fitted(self.title_font, "".join(self.title), bounds.width())
        painter.setPen(QColor(self.style.theme.ink))
        y = edge + out * (self.thickness - font.height / 2)
        _draw_inside(painter, font, title, rect.center().x(), y, bounds)


def _draw_inside(painter: QPainter, font: Lettering, text: str, x: float, y: float, bounds: QRectF) -> None:
    half = font.width(text) / 2 - 4
    font.draw(painter, text, max(min(x, bounds.right() - half), bounds.left() + half), y, 0.5)
