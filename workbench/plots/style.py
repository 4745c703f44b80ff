"""Sizes, fonts and pens of one drawing. All text is drawn as plain text."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter, QPainterPath, QPen

from workbench.theme import Theme

_DASHES = {"dashed": [4.0, 3.0], "dotted": [1.0, 2.0]}
# Left to itself, Qt may fall back on a font with the Japanese forms of the characters.
_CHINESE_FAMILIES = ("Noto Sans CJK SC", "Microsoft YaHei UI", "PingFang SC")


def is_chinese(text: str) -> bool:
    """Whether it holds characters between which a line may break."""
    return max(text, default="") >= "\u2e80"


class Lettering(NamedTuple):
    """A font and its measurements."""

    size: int
    bold: bool = False

    @property
    def height(self) -> float:
        return self.size * 1.3

    def width(self, text: str) -> float:
        return _width(self, text)

    def elide(self, text: str, room: float) -> str:
        text = text.replace("\n", " ")
        if self.width(text) <= room:
            return text
        return _metrics(self).elidedText(text, Qt.TextElideMode.ElideRight, room)

    def elide_name(self, name: str, room: float) -> str:
        """Short names such as "feature 12" differ at their end, so they lose their middle instead."""
        if len(name) > 32 or self.width(name) <= room:
            return self.elide(name, room)
        return _metrics(self).elidedText(name, Qt.TextElideMode.ElideMiddle, room)

    def wrap(self, text: str, room: float, most: int) -> list[str]:
        """Break at spaces, or anywhere in Chinese; what does not fit in `most` lines is elided."""
        lines: list[str] = []
        while len(lines) < most - 1 and self.width(text) > room:
            fits = max(len(self.elide(text, room)) - 1, 1)
            space = text.rfind(" ", 0, fits + 1)
            cut = space if space > 0 and not is_chinese(text[space:fits]) else fits
            lines.append(text[:cut])
            text = text[cut:].lstrip()
        return [*lines, self.elide(text, room)] if text else lines

    def draw(self, painter: QPainter, text: str, x: float, y: float, align: float = 0.0) -> None:
        """One line whose middle is at height y; `align` is 0 to start at x, 1 to end there."""
        painter.setFont(_font(self))
        painter.drawText(QPointF(x - align * self.width(text), y + 0.36 * self.size), text)

    def draw_halo(self, painter: QPainter, text: str, x: float, y: float, align: float, pen: QPen) -> None:
        """An outline to go under the text, which parts it from whatever it lies on."""
        painter.strokePath(
            _outline(self, text).translated(x - align * self.width(text), y + 0.36 * self.size), pen
        )

    def draw_turned(
        self, painter: QPainter, text: str, x: float, y: float, degrees: float, align: float
    ) -> None:
        painter.save()
        painter.translate(x, y)
        painter.rotate(degrees)
        self.draw(painter, text, 0, 0, align)
        painter.restore()


@cache
def _font(lettering: Lettering) -> QFont:
    font = QFont()
    font.setFamilies([QFontInfo(font).family(), *_CHINESE_FAMILIES])
    font.setPixelSize(max(lettering.size, 1))
    font.setWeight(QFont.Weight.DemiBold if lettering.bold else QFont.Weight.Normal)
    # Unhinted widths are the same at every resolution, so one layout serves screen and print.
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


@cache
def _metrics(lettering: Lettering) -> QFontMetricsF:
    return QFontMetricsF(_font(lettering))


@lru_cache(maxsize=1_000)
def _outline(lettering: Lettering, text: str) -> QPainterPath:
    path = QPainterPath()
    path.addText(0, 0, _font(lettering), text)
    return path


@lru_cache(maxsize=4_000)
def _width(lettering: Lettering, text: str) -> float:
    return _metrics(lettering).horizontalAdvance(text)


@dataclass(frozen=True)
class Style:
    theme: Theme
    scale: float  # of text, lines and points
    ratio: float = 1.0  # device pixels in one unit of the layout
    vector: bool = False  # drawing into a PDF or SVG file

    @classmethod
    def suiting(
        cls, theme: Theme, width: float, height: float, ratio: float, vector: bool = False
    ) -> "Style":
        """Small plots get smaller type, and no more enlargement than they have room for."""
        room = min(width / 400, height / 280)
        natural = 0.92 if room < 1 else 1.0 if room < 1.9 else 1.12
        return cls(theme, min(natural * theme.scale, max(natural, 1.45 * room)), ratio, vector)

    def lettering(self, size: float = 12, bold: bool = False) -> Lettering:
        return Lettering(round(size * self.scale), bold)

    def pen(self, colour: QColor | str, width: float = 1.0, dash: str = "solid") -> QPen:
        pen = QPen(QColor(colour), width * self.scale)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if dash in _DASHES:
            pen.setDashPattern(_DASHES[dash])
        return pen

    def hairline(self, colour: QColor | str) -> QPen:
        """A whole number of device pixels wide."""
        return self.pen(colour, max(int(self.ratio), 1) / self.ratio / self.scale)

    def crisp(self, position: float) -> float:
        """The nearest place at which a hairline covers whole device pixels."""
        return (round(position * self.ratio - 0.5) + max(int(self.ratio), 1) % 2 / 2) / self.ratio


def fitted(font: Lettering, text: str, room: float) -> tuple[Lettering, str]:
    """Shrink the type a little, then cut the text short, until it fits."""
    if font.width(text) > room:
        font = font._replace(size=max(int(font.size * room / font.width(text)), round(font.size * 0.82)))
    return font, font.elide(text, room)
