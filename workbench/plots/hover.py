"""What is under the mouse, and the card that tells its values."""

from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from engine.arrays import Ints
from engine.data.table import Table
from engine.text import _
from engine.views import Members
from workbench.language import tr
from workbench.plots.frame import Frame, grown, moved_into
from workbench.plots.layers import Layer
from workbench.plots.layers.base import REACH
from workbench.plots.palette import tint
from workbench.plots.picture import Picture
from workbench.plots.style import Style


class Hit(NamedTuple):
    layer: Layer[Any]
    item: int

    @property
    def rows(self) -> Ints:
        return self.layer.rows_of(np.array([self.item]))

    def lines(self, table: Table | None) -> list[tuple[str, str]]:
        lines, rows = self.layer.describe(self.item), self.rows
        if len(rows) == 1 and table is not None and rows[0] < len(table):
            name = table.row_name(int(rows[0]))
            heading = tr(_("Row {number}", number=name)) if name == str(rows[0] + 1) else name
            return [("", heading), *(line for line in lines if line != ("", heading))]
        if isinstance(self.layer.mark.rows, Members) and not self.layer.mark.details:
            lines.append((tr(_("Rows")), f"{len(rows):,}"))
        return lines


def hit_at(picture: Picture, frame: Frame, point: QPointF) -> Hit | None:
    """The topmost item, preferring marks that answer a click, then marks with something to say."""
    if not grown(frame.rect, REACH).contains(point):
        return None
    for layer in sorted(picture.foreground, key=lambda layer: (layer.responds, bool(layer.mark.details)))[
        ::-1
    ]:
        if (item := layer.item_at(frame, point)) is not None:
            return Hit(layer, item)
    return None


def rows_in(picture: Picture, frame: Frame, box: QRectF) -> Ints:
    """The rows in a box: those drawn as points if there are any, else those behind bars, cells and so on."""
    layers = [layer for layer in picture.foreground if layer.mark.rows is not None]
    points = [layer for layer in layers if layer in picture.points]
    for candidates in (points, layers):
        found = [layer.rows_of(layer.items_in(frame.under(box))) for layer in candidates]
        if any(map(len, found)):
            return np.flatnonzero(np.bincount(np.concatenate(found)))
    return np.empty(0, int)


def paint_card(
    painter: QPainter, style: Style, lines: list[tuple[str, str]], at: QPointF, room: QRectF
) -> None:
    font, bold, pad = style.lettering(11), style.lettering(11, bold=True), 6 * style.scale
    widest = min(room.width() - 2 * pad, 340 * style.scale)
    rows: list[tuple[str, str, bool]] = []
    indent = min(
        max((font.width(label) + 1.5 * pad for label, _value in lines if label), default=0), 0.6 * widest
    )
    for label, value in lines:
        parts = font.wrap(value, widest - indent, 4) if label else bold.wrap(value, widest, 3)
        rows += [
            (font.elide(label, indent - pad) * (not row), part, not label) for row, part in enumerate(parts)
        ]
    rows = rows[: int((room.height() - pad) / font.height)]
    if not rows:
        return
    width = max(bold.width(text) if heading else indent + font.width(text) for _label, text, heading in rows)
    box = QRectF(at.x() + 14, at.y() + 14, width + 2 * pad, len(rows) * font.height + 1.4 * pad)
    if box.right() > room.right():
        box.moveRight(at.x() - 12)
    if box.bottom() > room.bottom():
        box.moveBottom(at.y() - 12)
    box = moved_into(box, room)
    painter.setPen(style.hairline(tint(style.theme.muted, 0.55)))
    painter.setBrush(tint(style.theme.paper, 0.96))
    painter.drawRoundedRect(box, 5, 5)
    for row, (label, text, heading) in enumerate(rows):
        x, y = box.left() + pad, box.top() + 0.7 * pad + (row + 0.5) * font.height
        painter.setPen(QColor(style.theme.muted))
        font.draw(painter, label, x, y)
        painter.setPen(QColor(style.theme.ink))
        (bold if heading else font).draw(painter, text, x + indent * (not heading), y)
