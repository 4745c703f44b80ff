"""What the mouse does between a press and its release."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from engine.data.painting import Stroke, Tool
from workbench.plots.grips import Grip
from workbench.plots.hover import hit_at, rows_in
from workbench.plots.palette import tint
from workbench.plots.picture import Picture

if TYPE_CHECKING:
    from workbench.plots.canvas import PlotCanvas

CLICK_SLACK = 4.0  # pixels that the mouse may slip in a click
BRUSH_RADIUS = 22.0
SPRAYED = 3  # points in one puff
SPACING = {"add": 0.6, "spray": 0.5}  # in radii, so that a slow hand paints no more than a quick one


class Gesture:
    edits = False  # whether it changes the project, so that the axes must hold still

    def __init__(self, canvas: "PlotCanvas", start: QPointF) -> None:
        self.canvas, self.start, self.last = canvas, start, start

    def move(self, point: QPointF) -> None:
        self.last = point

    def finish(self) -> None:
        """The button was released."""

    def carry_over(self, picture: Picture) -> None:
        """A new plot has arrived in mid-gesture."""

    def paint(self, painter: QPainter) -> None:
        """Draw over the plot."""


class Pan(Gesture):
    def move(self, point: QPointF) -> None:
        self.canvas.pan(point - self.last)
        self.last = point


class Select(Gesture):
    def __init__(self, canvas: "PlotCanvas", start: QPointF, adding: bool) -> None:
        super().__init__(canvas, start)
        self.adding = adding

    @property
    def _box(self) -> QRectF | None:
        moved = QLineF(self.start, self.last).length() > CLICK_SLACK
        return QRectF(self.start, self.last).normalized() if moved else None

    def finish(self) -> None:
        canvas, picture, frame = self.canvas, self.canvas.picture, self.canvas.arrangement.frame
        if (box := self._box) is not None:
            if all(layer.mark.rows is None for layer in picture.layers):
                return
            rows = rows_in(picture, frame, box)
        elif (hit := hit_at(picture, frame, self.start)) is None:
            rows = np.empty(0, int)
        else:
            rows = np.unique(hit.rows)
            if hit.layer.mark.picks and not self.adding:
                canvas.picked.emit(hit.layer.picks(hit.item))
                if hit.layer.mark.rows is None:
                    return
        canvas.choose(np.union1d(canvas.selection, rows) if self.adding else rows)

    def paint(self, painter: QPainter) -> None:
        if (box := self._box) is not None:
            style = self.canvas.arrangement.style
            painter.setPen(style.hairline(style.theme.accent))
            painter.setBrush(tint(style.theme.accent, 0.12))
            painter.drawRect(box)


class Drag(Gesture):
    """Moves the handle that was pressed, whatever plots arrive meanwhile."""

    edits = True

    def __init__(self, canvas: "PlotCanvas", start: QPointF, grip: Grip) -> None:
        super().__init__(canvas, start)
        self.grip = self.shown = grip
        self.offset = grip.centre(canvas.arrangement.frame) - start

    def move(self, point: QPointF) -> None:
        frame = self.canvas.arrangement.frame
        self._write(self.grip.move(frame, frame.clamp(point + self.offset)))

    def nudge(self, dx: int, dy: int) -> None:
        self._write(self.grip.nudge(self.canvas.arrangement.frame, dx, dy))

    def _write(self, changes: dict[str, object]) -> None:
        self._mirror()
        self.canvas.dragged.emit(changes)

    def _mirror(self) -> None:
        self.shown.x, self.shown.y = self.grip.x, self.grip.y

    def carry_over(self, picture: Picture) -> None:
        frame = self.canvas.arrangement.frame
        twins = [grip for grip in picture.grips if grip.stands_for(self.grip)]
        self.shown = min(
            twins, key=lambda twin: twin.distance(frame, self.grip.centre(frame)), default=self.grip
        )
        if not twins:
            picture.grips.append(self.grip)
        self._mirror()

    def finish(self) -> None:
        self.grip.settle()
        self._mirror()


class Brush(Gesture):
    edits = True

    def __init__(
        self, canvas: "PlotCanvas", start: QPointF, tool: Tool, label: str, columns: tuple[str, str]
    ) -> None:
        super().__init__(canvas, start)
        self.tool, self.label, self.columns = tool, label, columns
        self.radius = BRUSH_RADIUS * canvas.arrangement.style.scale
        self.random = np.random.default_rng()
        self.grabbed = self._rows_under(start) if tool == "move" else ()

    def begin(self) -> None:
        if self.tool != "move":
            self._dab([self.start])

    def _rows_under(self, point: QPointF) -> tuple[int, ...]:
        """The one row that was pressed, or else all under the brush."""
        picture, frame = self.canvas.picture, self.canvas.arrangement.frame
        rows: list[int] = []
        for layer in picture.points:
            if isinstance(layer.mark.rows, np.ndarray):
                if (item := layer.item_at(frame, point)) is not None:
                    return (int(layer.mark.rows[item]),)
                distances = np.hypot(frame.x.pixels(layer.x) - point.x(), frame.y.pixels(layer.y) - point.y())
                rows += layer.mark.rows[distances <= self.radius].tolist()
        return tuple(sorted(set(rows)))

    def move(self, point: QPointF) -> None:
        frame = self.canvas.arrangement.frame
        path = QLineF(self.last, frame.clamp(point))
        if self.tool == "move":
            x, y = self._values([path.p1(), path.p2()])
            if self.grabbed:
                self.canvas.painted.emit(Stroke("move", self.columns, x, y, rows=self.grabbed))
        elif path.length() < SPACING.get(self.tool, 0) * self.radius:
            return
        elif self.tool == "add":
            self._dab([path.p2()])
        else:  # a quick sweep leaves no gaps
            count = max(round(2 * path.length() / self.radius), 1)
            self._dab([path.pointAt(step / count) for step in range(1, count + 1)])
        self.last = path.p2()

    def _values(self, points: list[QPointF]) -> tuple[tuple[float, ...], tuple[float, ...]]:
        frame = self.canvas.arrangement.frame
        return tuple(frame.x.tidy_value(p.x()) for p in points), tuple(
            frame.y.tidy_value(p.y()) for p in points
        )

    def _dab(self, points: list[QPointF]) -> None:
        frame, centre = self.canvas.arrangement.frame, points[-1]
        if self.tool == "spray":
            spread = self.random.normal(0, self.radius / 2, (len(points), SPRAYED, 2)).tolist()
            drops = (
                at + QPointF(*offset) for at, puff in zip(points, spread, strict=True) for offset in puff
            )
            points = [drop for drop in drops if frame.rect.contains(drop)]
        reach = (
            abs(frame.x.value(centre.x() + self.radius) - frame.x.value(centre.x())),
            abs(frame.y.value(centre.y() + self.radius) - frame.y.value(centre.y())),
        )
        self.canvas.painted.emit(Stroke(self.tool, self.columns, *self._values(points), reach, self.label))
