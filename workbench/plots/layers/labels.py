"""Text at points. Labels that would overlap wait until the user zooms in."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Ints
from engine.views import Labels, Lines, Plot, Points
from workbench.language import tr
from workbench.plots.frame import Frame, View, grown, moved_into
from workbench.plots.layers.base import MOST_COUNTED, Extent, Layer, extent_of, inside
from workbench.plots.layers.points import PointsLayer
from workbench.plots.palette import lightness, tint
from workbench.plots.style import Lettering, Style
from workbench.theme import Theme

SMALLEST_TYPE = 7
LEADING = 1.18
MOST_TRIED = 1_500
MOST_HALOED = 40
MOST_GROWTH = 1.4  # of type that has ample room
SENTENCE = 34  # widths of a letter M that a text which may be cut short should keep
MOST_COVERED = 0.16  # of the frame, by labels around their points
WHITE, BLACK = 0xFFFFFFFF, 0xFF161C26
_DIRECTIONS = {"above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0)}
_SIDES = np.array([*_DIRECTIONS.values(), (0.8, -0.8), (-0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)])


class _Placed(NamedTuple):
    item: int
    box: QRectF
    font: Lettering
    lines: list[str]


class Crowd:
    """The places that labels have taken, filed by squares of the screen."""

    SQUARE = 48

    def __init__(self) -> None:
        self.boxes: list[QRectF] = []
        self._filed: dict[tuple[int, int], list[QRectF]] = defaultdict(list)

    def admit(self, box: QRectF) -> bool:
        left, top, right, bottom = (int(edge // self.SQUARE) for edge in box.getCoords())  # type: ignore[attr-defined]
        squares = [self._filed[x, y] for x in range(left, right + 1) for y in range(top, bottom + 1)]
        if any(box.intersects(other) for square in squares for other in square):
            return False
        for square in (self.boxes, *squares):
            square.append(box)
        return True


class LabelsLayer(Layer[Labels]):
    def __init__(self, mark: Labels, plot: Plot, theme: Theme) -> None:
        super().__init__(mark, plot, theme)
        self.x, self.y = self.flat_pair(mark.x, mark.y)
        self._placed: list[_Placed] = []
        self._colours = np.empty(0, int)  # of those placed
        self._haloed: set[int] = set()
        self._direction = _DIRECTIONS.get(mark.anchor, (0, 0))
        self._gap = 3.0 if mark.room else 5.0  # between a label and its point

    def keep_clear_of(self, points: Sequence[PointsLayer]) -> None:
        """A label stands outside a large symbol at its own point."""
        for layer in points if self.mark.room is None else ():
            size, few = layer.mark.size, max(len(layer.x), len(self.x)) <= MOST_COUNTED
            if (
                isinstance(size, int | float)
                and few
                and (np.isin(self.x, layer.x) & np.isin(self.y, layer.y)).any()
            ):
                self._gap = max(self._gap, size / 2 + 0.5)

    def extents(self) -> tuple[Extent | None, Extent | None]:
        x, y = extent_of(self.x), extent_of(self.y)
        return x and x._replace(below=0.0, above=0.0), y and y._replace(below=0.0, above=0.0)

    def _lines(self, item: int) -> list[str]:
        return tr(self.mark.texts[item]).split("\n")

    def _candidates(self, frame: Frame, style: Style) -> list[_Placed]:
        """Each label in view that has the room it asks for, with its box and type."""
        mark = self.mark
        font = style.lettering(11.5 * mark.scale, mark.bold)
        wide, tall = math.inf, math.inf
        if mark.room is not None:
            wide, tall = abs(mark.room[0] * frame.x.gain), abs(mark.room[1] * frame.y.gain)
            if min(wide, tall) < SMALLEST_TYPE:
                return []
        items = self.items_in(frame.under(grown(frame.rect, 1)))
        x, y = frame.x.pixels(self.x[items]), frame.y.pixels(self.y[items])
        if len(items) > MOST_TRIED:  # only the first at each spot has a chance
            spots = x // (2 * font.size) * 10_000 + y // font.size
            first = np.sort(np.unique(spots, return_index=True)[1])[:MOST_TRIED]
            items, x, y = items[first], x[first], y[first]
        (dx, dy), gap, pad = self._direction, self._gap * style.scale, 3 * style.scale * mark.boxed
        wide, tall = wide - 2 * pad - 1 - abs(dx) * (gap + 2), tall - pad
        texts = [self._lines(item) for item in items.tolist()]
        widths = np.array([0.0 if mark.elide else max(map(font.width, lines)) for lines in texts])
        if mark.wrap:  # the type shrinks, as far as it may, before a word is broken
            words = [max(font.width(word + "…") for word in " ".join(lines).split(" ")) for lines in texts]
            widths = np.minimum(words, wide * font.size / (SMALLEST_TYPE + 0.5))
        heights = LEADING * font.size * np.array(list(map(len, texts)))
        across, up = wide / np.maximum(widths, 1), tall / heights  # how many times each would fit
        ample = np.minimum(0.7 * (wide / (SENTENCE * font.size) if mark.elide else across), 0.5 * up)
        largest = max(ample.min(initial=MOST_GROWTH), 1) if mark.room and not mark.bold else 1
        sizes = (font.size * np.clip(np.minimum(across, up), 0, largest)).astype(int)
        fitting = np.flatnonzero(sizes >= min(SMALLEST_TYPE, font.size))
        if mark.together and len(fitting) < len(sizes):
            return []
        if len(fitting):  # one size for most, which looks calmer than each as large as it can be
            sizes = np.minimum(sizes, np.sort(sizes[fitting])[len(fitting) // 5])
        found = []
        for at, size in zip(fitting.tolist(), sizes[fitting].tolist(), strict=True):
            own = Lettering(size, mark.bold)
            lines = [own.elide(line, wide) for line in texts[at]] if mark.elide else texts[at]
            if mark.wrap:
                lines = own.wrap(" ".join(texts[at]), wide, int(tall / (LEADING * size)))
            width, height = max(map(own.width, lines), default=0) + 2 * pad, LEADING * size * len(lines) + pad
            at_x, at_y = x.item(at), y.item(at)
            left, top = at_x + (dx - 1) * width / 2 + dx * (gap + 2), at_y + (dy - 1) * height / 2 + dy * gap
            if any(lines):
                found.append(_Placed(items.item(at), QRectF(left, top, width, height), own, lines))
        return found

    def reach(self, frame: Frame, style: Style) -> QRectF:
        """The frame, widened to hold every label whole."""
        room = frame.rect
        if self.mark.room is None and len(self.x) <= 200:
            for label in self._candidates(frame, style):
                room = room.united(grown(label.box, 2))
        return room

    def place(self, frame: Frame, style: Style, crowd: Crowd, under: Sequence[Layer[Any]]) -> None:
        labels = self._candidates(frame, style)
        if self.mark.anchor == "around":
            covered = np.cumsum([label.box.width() * label.box.height() for label in labels])
            labels = labels[
                : 1 + np.searchsorted(covered, MOST_COVERED * frame.rect.width() * frame.rect.height())
            ]
            choices = self._around(labels, frame, style, under)
        elif self.mark.room is None:
            choices = ([moved_into(label.box, frame.rect)] for label in labels)
        else:
            choices = ([label.box] for label in labels)
        self._placed, apart = (
            [],
            2.5 if self.mark.room is None else -0.5,
        )  # so that two words never run together
        for label, boxes in zip(labels, choices, strict=True):
            free = (box for box in boxes if crowd.admit(box.adjusted(-apart, 0.5, apart, -0.5)))
            if (box := next(free, None)) is not None:
                self._placed.append(label._replace(box=box))
        items = np.array([label.item for label in self._placed], int)
        self._colours = np.array(self.inks.colours)[self.codes(items)]
        if self._placed and not self.mark.boxed:
            self._stand_out(frame, under)
        self._haloed = set()
        if self.mark.room is None and not self.mark.boxed and len(self._placed) <= MOST_HALOED:
            dots = [layer for layer in under if isinstance(layer.mark, Points | Lines)]
            self._haloed = {
                label.item
                for label in self._placed
                if any(layer.clutter(frame.under(label.box)) for layer in dots)
            }

    def _around(
        self, labels: list[_Placed], frame: Frame, style: Style, under: Sequence[Layer[Any]]
    ) -> Iterator[list[QRectF]]:
        """Each label's places in the frame: those that hide least first, then those that face outwards."""
        flat_x, flat_y = np.hstack([(self.x, self.y), *(layer.spots() for layer in under)])
        x, y = frame.x.pixels(flat_x), frame.y.pixels(flat_y)
        middle = np.array([np.nanmean(x), np.nanmean(y)]) if labels else 0
        for item, box, _font, _lines in labels:
            at, half = np.array([x[item], y[item]]), np.array([box.width(), box.height()]) / 2
            shifts = _SIDES * (half + self._gap * style.scale + (2, 0))
            across, up = (at + shifts).T[..., None]
            hidden = ((abs(x - across) < half[0] + 2) & (abs(y - up) < half[1] + 2)).sum(axis=1)
            order = np.lexsort((_SIDES @ (middle - at), hidden))
            boxes = (box.translated(*shift) for shift in shifts[order].tolist())
            yield [each for each in boxes if frame.rect.contains(each)]

    def _stand_out(self, frame: Frame, under: Sequence[Layer[Any]]) -> None:
        """Text that would be lost on the cell or bar behind it turns black or white."""
        centres = [label.box.center() for label in self._placed]
        x, y = np.array([(frame.x.flat(at.x()), frame.y.flat(at.y())) for at in centres]).T
        behind = np.full(len(x), tint(self.theme.paper).lightnessF())
        filled = np.zeros(len(x), bool)
        for layer in under:
            if (fills := layer.fill_at(x, y)).any():
                behind += (fills >> 24) / 255 * (lightness(fills) - behind)
                filled |= fills >> 24 > 100
        neutral = self.mark.colour in ("ink", "paper")
        lost = filled & (neutral | (abs(lightness(self._colours) - behind) < 0.3))
        self._colours[lost] = np.where(behind[lost] < 0.52, WHITE, BLACK)

    def paint(self, painter: QPainter, frame: Frame, style: Style) -> None:
        mark, theme, paper = self.mark, style.theme, tint(style.theme.paper, 0.85)
        align, pad = (1 - self._direction[0]) / 2, 3 * style.scale * mark.boxed
        for colour, (item, box, font, lines) in zip(self._colours.tolist(), self._placed, strict=True):
            selected = self.share is not None and self.share[item] == 1
            if mark.boxed or selected:
                painter.setPen(style.hairline(theme.ink if selected else theme.faint))
                painter.setBrush(tint(theme.paper, 0.92))
                painter.drawRoundedRect(box if mark.boxed else grown(box, 1.5), 3, 3)
            painter.setPen(
                tint(self.inks.colours[0] if selected and self.inks.codes is None else colour, mark.opacity)
            )
            x = box.left() + pad + align * (box.width() - 2 * pad)
            for row, line in enumerate(lines):
                y = box.center().y() + (row - (len(lines) - 1) / 2) * LEADING * font.size
                if item in self._haloed and abs(lightness(np.array(colour)) - paper.lightnessF()) > 0.3:
                    font.draw_halo(painter, line, x, y, align, style.pen(paper, 2.5))
                font.draw(painter, line, x, y, align)

    def items_in(self, box: View) -> Ints:
        return np.flatnonzero(inside(self.x, self.y, box))

    def item_at(self, frame: Frame, point: QPointF) -> int | None:
        if not (self.responds or self.mark.details):
            return None
        return next((label.item for label in self._placed if label.box.contains(point)), None)

    def paint_hover(self, painter: QPainter, frame: Frame, style: Style, item: int) -> None:
        for box in (label.box for label in self._placed if label.item == item):
            painter.fillRect(grown(box, 1.5), tint(style.theme.accent, 0.15))

    def coordinates(self, item: int) -> list[tuple[str, str]]:
        return [("", " ".join(self._lines(item)))]
