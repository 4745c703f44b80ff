"""The widget that shows one plot and lets the user point, select, zoom, drag and paint in it."""

from typing import cast, get_args

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from engine.arrays import Ints
from engine.data.painting import Tool
from engine.data.table import Table
from engine.views import Axis, Plot, Viewport
from workbench.language import tr
from workbench.plots.camera import Camera, meaning
from workbench.plots.frame import View, grown, view_of
from workbench.plots.gestures import BRUSH_RADIUS, Brush, Drag, Gesture, Pan, Select
from workbench.plots.grips import Grip
from workbench.plots.hover import hit_at, paint_card
from workbench.plots.layers.base import REACH
from workbench.plots.palette import tint
from workbench.plots.picture import Layout, Picture
from workbench.plots.style import Style
from workbench.plots.turns import draw_in_turn
from workbench.theme import Theme

Key, Cursor = Qt.Key, Qt.CursorShape
NOTHING = Plot("", Axis(hidden=True), Axis(hidden=True), ())
ZOOM_STEP = 0.8
ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
ZOOM_KEYS: dict[int, int] = {Key.Key_Plus: 1, Key.Key_Equal: 1, Key.Key_Minus: -1}


class PlotCanvas(QWidget):
    dragged = Signal(object)  # parameter changes, on every move of a handle
    gesture_finished = Signal()  # a handle or the brush was released
    picked = Signal(object)  # parameter changes, from a click on a mark
    selected = Signal(object)  # the new selection, as table positions
    viewport_changed = Signal()  # the user panned, zoomed or reset the view
    painted = Signal(object)  # a Stroke, to apply to the table as it now is

    def __init__(self, theme: Theme, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.plot: Plot | None = None
        self.picture = Picture(NOTHING, theme)
        self.selection: Ints = np.empty(0, int)
        self._is_marked = True  # the layers know the selection
        self._before_press = self.selection
        self._table: Table | None = None
        self._tool, self._brush_class = "select", ""
        self._camera = Camera()
        self._layout: Layout | None = None
        self._held_room: QRectF | None = None
        self._backing: QPixmap | None = None  # all but what follows the mouse
        self._gesture: Gesture | None = None
        self._mouse: QPointF | None = None
        self._focused: int | None = None  # the grip that the arrow keys move
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(120, 90)

    def sizeHint(self) -> QSize:
        return QSize(420, 300)

    def show_plot(self, plot: Plot, hold: bool = False) -> None:
        """Replace the plot. With `hold`, and during any drag, the axes stay as they are."""
        editing = self._gesture is not None and self._gesture.edits
        same_axes = self.plot is not None and meaning(plot) == meaning(self.plot)
        held = editing or (same_axes and hold)
        room = self.arrangement.room if held or self._gesture else None
        picture = Picture(plot, self.picture.theme, live=True)
        if self._gesture is not None:
            self._gesture.carry_over(picture)
        self.plot, self.picture, self._held_room = plot, picture, room
        if not (same_axes or editing):
            self._camera.zoom = None
            self._refit()
        elif hold and not editing:
            self._camera.hold(picture, self._fit)
        elif not editing and not (self._paint_tool and picture.has_rows_only_in(self._camera.fitted)):
            self._camera.follow(picture, self._fit())
        self.setAccessibleName(tr(plot.title))
        self.setAccessibleDescription(tr(plot.caption))
        self.set_selection(self.selection)
        self._rearrange()

    def set_theme(self, theme: Theme) -> None:
        self.picture = Picture(self.picture.plot, theme, live=True)
        self._held_room = None
        self.set_selection(self.selection)
        self._rearrange()

    def set_table(self, table: Table | None) -> None:
        self._table = table

    def set_selection(self, rows: Ints) -> None:
        self.selection = np.asarray(rows, int)
        self._backing, self._is_marked = None, False
        if self.picture.is_heavy:
            draw_in_turn(self)
        self.update()

    def set_tool(self, tool: str, brush_class: str = "") -> None:
        self._tool, self._brush_class = tool, brush_class
        self.update()

    @property
    def is_zoomed(self) -> bool:
        return self._camera.zoom is not None

    def viewport(self) -> Viewport:
        frame = self.arrangement.frame
        return frame.viewport_of(frame.view)

    def set_viewport(self, viewport: Viewport | None) -> None:
        self._camera.zoom = None if viewport is None else Viewport(*viewport)
        if viewport is None:
            self._refit()
        self._rearrange()

    def cover(self, viewport: Viewport) -> None:
        """Widen the fitted view to include this one, without counting as a zoom."""
        if view := view_of(self.picture.plot, viewport):
            self._camera.cover(view)
            self._rearrange()

    def reset_view(self) -> None:
        self.set_viewport(None)

    def to_pixel(self, x: float, y: float) -> QPoint:
        return self.arrangement.frame.point(x, y).toPoint()

    # What gestures use.

    @property
    def arrangement(self) -> Layout:
        style, size = self._style(), QRectF(self.rect())
        if self._layout is None or self._layout.style != style or self._layout.size != size:
            view = self._camera.view(self.picture.plot)
            self._layout, self._backing = self.picture.lay_out(size, style, view, self._held_room), None
        return self._layout

    def pan(self, pixels: QPointF) -> None:
        self._held_room = self.arrangement.room
        self._camera.pan(self.arrangement.frame, pixels)
        self._view_moved()

    def choose(self, rows: Ints) -> None:
        self.set_selection(rows)
        self.selected.emit(self.selection)

    def _zoom(self, about: QPointF, steps: float) -> None:
        """Over an axis, zoom along that axis alone."""
        frame, factor = self.arrangement.frame, ZOOM_STEP**steps
        nearest = frame.clamp(about)
        beside, below = nearest.x() != about.x(), nearest.y() != about.y()
        both = self.picture.plot.equal or beside == below
        self._camera.scale(frame, nearest, factor if both or below else 1, factor if both or beside else 1)
        self._held_room = None
        self._view_moved()

    def _view_moved(self) -> None:
        self._rearrange()
        self.viewport_changed.emit()

    def _style(self) -> Style:
        return Style.suiting(self.picture.theme, self.width(), self.height(), self.devicePixelRatioF())

    def _refit(self) -> None:
        self._held_room = None
        self._camera.fitted = self._fit()

    def _fit(self) -> View:
        return self.picture.fit(QRectF(self.rect()), self._style())

    def _rearrange(self) -> None:
        self._layout = None
        self.update()

    @property
    def _paint_tool(self) -> Tool | None:
        usable = self._tool in get_args(Tool) and self.picture.plot.columns is not None
        return cast(Tool, self._tool) if usable else None

    def _grip_at(self, point: QPointF | None) -> Grip | None:
        frame = self.arrangement.frame
        if point is None or self._paint_tool or not grown(frame.rect, 2 * REACH).contains(point):
            return None
        shown = [grip for grip in self.picture.grips if grip.is_shown(frame)]
        grip = min(shown, key=lambda grip: grip.distance(frame, point), default=None)
        return (
            grip if grip and grip.distance(frame, point) <= REACH * self.arrangement.style.scale + 1 else None
        )

    @property
    def _focused_grip(self) -> Grip | None:
        grips = self.picture.grips
        return grips[self._focused] if self._focused is not None and self._focused < len(grips) else None

    # Painting.

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._held_room = None
        if self._gesture is None and not self._paint_tool:
            self._refit()
        self._rearrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = self.arrangement
        if not self._is_marked:
            for layer in self.picture.layers:
                layer.select(self.selection)
            self._is_marked = True
        if self._backing is None:
            self._backing = QPixmap(self.size() * layout.style.ratio)
            self._backing.setDevicePixelRatio(layout.style.ratio)
            self._backing.fill(QColor(self.picture.theme.paper))
            with QPainter(self._backing) as painter:
                self.picture.paint(painter, layout)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backing)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            gesture = self._gesture
            lit = (
                gesture.shown
                if isinstance(gesture, Drag)
                else None
                if gesture
                else self._grip_at(self._mouse)
            )
            self.picture.paint_grips(painter, layout, (lit, self._focused_grip if self.hasFocus() else None))
            if gesture is not None:
                gesture.paint(painter)
            if self._mouse is not None:
                self._paint_pointer(painter, layout, self._mouse, lit)

    def _paint_pointer(self, painter: QPainter, layout: Layout, mouse: QPointF, grip: Grip | None) -> None:
        """Show what the mouse is on, and what a press would do."""
        frame, style, cursor, lines = layout.frame, layout.style, Cursor.ArrowCursor, []
        if grip is not None:
            cursor = grip.cursor
        elif isinstance(self._gesture, Pan) or self._tool == "pan":
            cursor = Cursor.ClosedHandCursor if self._gesture else Cursor.OpenHandCursor
        elif self._paint_tool and frame.rect.contains(mouse):
            cursor = Cursor.CrossCursor
            if self._paint_tool != "add":
                painter.setPen(style.pen(tint(style.theme.ink, 0.7), 1, "dashed"))
                painter.setBrush(tint(style.theme.accent, 0.07))
                painter.drawEllipse(mouse, BRUSH_RADIUS * style.scale, BRUSH_RADIUS * style.scale)
        elif self._gesture is None and (hit := hit_at(self.picture, frame, mouse)):
            cursor = Cursor.PointingHandCursor if hit.layer.responds else cursor
            hit.layer.paint_hover(painter, frame, style, hit.item)
            lines = hit.lines(self._table)
        elif layout.header and layout.header.is_cut and mouse.y() < layout.room.top():
            plot = self.picture.plot
            lines = [("", tr(plot.title)), (" ", tr(plot.caption)), (" ", ", ".join(self.picture.legend))]
        paint_card(painter, style, lines, mouse, grown(layout.size, -2))
        if self.cursor().shape() != cursor:
            self.setCursor(cursor)

    # The mouse.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture is not None or self.plot is None:
            return
        point = self._mouse = event.position()
        self._focused, self._before_press = None, self.selection
        if event.button() != Qt.MouseButton.LeftButton:
            self._gesture = Pan(self, point)
        elif (grip := self._grip_at(point)) is not None:
            self._gesture, self._focused = Drag(self, point, grip), self.picture.grips.index(grip)
        elif self._tool == "pan":
            self._gesture = Pan(self, point)
        elif self._paint_tool and self.plot.columns:
            if self.arrangement.frame.rect.contains(point):
                self._gesture = Brush(self, point, self._paint_tool, self._brush_class, self.plot.columns)
                self._gesture.begin()
        else:
            adding = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
            self._gesture = Select(self, point, bool(event.modifiers() & adding))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = event.position()
        if self._gesture is not None and event.buttons():
            self._gesture.move(self._mouse)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            self.finish_gesture()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (self._paint_tool and event.button() == Qt.MouseButton.LeftButton) or self._grip_at(
            event.position()
        ):
            self.mousePressEvent(event)
        else:
            if self._before_press is not self.selection and not len(self.selection):
                self.choose(self._before_press)  # the first of the two clicks cleared it
            self.reset_view()
            self.viewport_changed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.plot is not None and self._gesture is None and event.angleDelta().y():
            self._zoom(event.position(), event.angleDelta().y() / 120)

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.update()

    def finish_gesture(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            gesture.finish()
            self.update()
            if gesture.edits:
                self.gesture_finished.emit()

    # The keyboard: Tab goes through the handles, and arrows move one, or else the view.

    def event(self, event: QEvent) -> bool:
        is_shortcut = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut and self._focused_grip and cast(QKeyEvent, event).key() in ARROWS:
            event.accept()
            return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            backwards = event.reason() == Qt.FocusReason.BacktabFocusReason
            self._focused = max(len(self.picture.grips) - 1, 0) if backwards else 0
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.finish_gesture()
        self.update()

    def focusNextPrevChild(self, forward: bool) -> bool:
        following = (-1 if self._focused is None else self._focused) + (1 if forward else -1)
        if self.hasFocus() and 0 <= following < len(self.picture.grips):
            self._focused = following
            self.update()
            return True
        return super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, frame = event.key(), self.arrangement.frame
        if key in ARROWS and self.is_zoomed and self._focused_grip is None:
            self.pan(QPointF(*ARROWS[key]) * -30)
        elif key in ARROWS and self.picture.grips:
            self._nudge(*ARROWS[key], 5 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif key in ZOOM_KEYS:
            self._zoom(frame.rect.center(), ZOOM_KEYS[key])
        elif key == Key.Key_0:
            self.reset_view()
            self.viewport_changed.emit()
        else:
            super().keyPressEvent(event)

    def _nudge(self, dx: int, dy: int, steps: int) -> None:
        if self._focused_grip is None:
            self._focused = 0
        if self._gesture is None and self._focused_grip is not None:
            self._gesture = Drag(self, QPointF(), self._focused_grip)
        if isinstance(self._gesture, Drag):
            self._gesture.nudge(dx * steps, dy * steps)
            self.update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and not event.isAutoRepeat():
            self.finish_gesture()
        else:
            super().keyReleaseEvent(event)
