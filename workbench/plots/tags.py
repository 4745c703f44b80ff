"""Short texts beside rules and handles, kept inside the frame and out of each other's way."""

from collections.abc import Callable, Iterable
from itertools import islice

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from workbench.plots.frame import moved_into
from workbench.plots.palette import tint
from workbench.plots.style import Style


class Tags:
    def __init__(
        self, room: QRectF, style: Style, taken: Iterable[QRectF], hides: Callable[[QRectF], int]
    ) -> None:
        """`hides` says how much of the data a box would cover."""
        self.room, self.style, self.taken, self.hides = room, style, list(taken), hides
        self.font = style.lettering(11)

    def beside_line(
        self, painter: QPainter, line: QLineF, text: str, colour: QColor, gap: float = 3.0
    ) -> None:
        text, width, height = self._measure(text)
        if line.dx() == 0:
            sides = line.x1() + gap, line.x1() - gap - width
            corners = [(x, line.y1() + 2 + row * (height + 1)) for row in range(6) for x in sides]
        else:
            sides = line.y1() - gap - height, line.y1() + gap
            lefts = (
                line.x2() - 2 - width,
                line.x1() + 2,
                line.center().x() + 16,
                line.center().x() - 16 - width,
            )
            corners = [(x, y) for x in lefts for y in sides]
        self._place(painter, [QRectF(x, y, width, height) for x, y in corners], text, colour)

    def beside_point(self, painter: QPainter, point: QPointF, text: str, colour: QColor, gap: float) -> None:
        text, width, height = self._measure(text)
        lefts, tops = (gap, -gap - width), (-height - gap / 3, gap / 3)
        boxes = [QRectF(point.x() + x, point.y() + y, width, height) for y in tops for x in lefts]
        self._place(painter, boxes, text, colour)

    def _measure(self, text: str) -> tuple[str, float, float]:
        text = self.font.elide(text, self.room.width() - 10)
        return text, self.font.width(text) + 6, self.font.height + 1

    def _place(self, painter: QPainter, boxes: list[QRectF], text: str, colour: QColor) -> None:
        free = (box for box in boxes if self.room.contains(box) and not any(map(box.intersects, self.taken)))
        choices = list(islice(free, 4)) or [moved_into(boxes[0], self.room)]
        box = next((choice for choice in choices if not self.hides(choice)), choices[0])
        self.taken.append(box)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(self.style.theme.paper, 0.82))
        painter.drawRoundedRect(box, 3, 3)
        painter.setPen(colour)
        self.font.draw(painter, text, box.center().x(), box.center().y(), 0.5)
