"""The lesson's plots, side by side, and what gestures in them do to the document."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from engine.data.painting import Stroke, canvas_plot
from engine.errors import Fix, InputError
from engine.project.value import EXAMPLE, SHARED_PARAMETERS
from engine.text import _
from engine.views import Plot, Viewport
from workbench.jobs.messages import PINNED, Cell
from workbench.language import tr
from workbench.panels.banners import Placard, Remedies
from workbench.plots.canvas import PlotCanvas
from workbench.plots.gestures import CLICK_SLACK
from workbench.style import current_theme
from workbench.theme import Theme
from workbench.widgets import icon_button
from workbench.workspace import Workspace

MAIN_SHARE = 0.58
GAP = 1
CANVAS = "canvas"  # in place of a title: the bare points, while there are too few for the lesson


def arrangement(count: int, width: int, height: int, equal: bool) -> list[tuple[int, int, int, int]]:
    """A rectangle for each plot: the first is large, and the others share a column or two beside it."""
    if count <= 1:
        return [(0, 0, width, height)]
    columns = 1 if count <= 3 or (count == 4 and height > 640) else 2
    if count == 4 and columns == 2:
        return [
            (x * (width + GAP) // 2, y * (height + GAP) // 2, (width - GAP) // 2, (height - GAP) // 2)
            for y in (0, 1)
            for x in (0, 1)
        ]
    main = int(width * (0.5 if equal else MAIN_SHARE if columns == 1 else 0.42))
    rows = math.ceil((count - 1) / columns)
    step_x, step_y = (width - main) // columns, (height + GAP) // rows
    places = (divmod(index, columns) for index in range(count - 1))
    return [
        (0, 0, main, height),
        *((main + GAP + x * step_x, y * step_y, step_x - GAP, step_y - GAP) for y, x in places),
    ]


class Slot(QStackedWidget):
    """The place of one plot."""

    menu_wanted = Signal(str, QPoint)  # the plot's title, and where on the screen

    def __init__(self, area: "PlotArea") -> None:
        super().__init__(area)
        self.title = ""
        self.cell: Cell | None = None
        self.held = self.is_compared = False
        self.canvas, self.placard = PlotCanvas(area.theme), Placard()
        self.addWidget(self.canvas)
        self.addWidget(self.placard)
        self.maximiser = icon_button(
            "arrow-expand", _("Maximise or restore this plot"), lambda: area.maximise(self.title), 13
        )
        self.maximiser.setParent(self.canvas)
        self._pressed_at = QPoint()
        self.canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The right button also pans, so the menu waits for a release where the press was."""
        if isinstance(event, QContextMenuEvent):
            if event.reason() == QContextMenuEvent.Reason.Keyboard:
                self.menu_wanted.emit(self.title, self.mapToGlobal(self.rect().center()))
            return True
        if isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.RightButton:
            place = event.globalPosition().toPoint()
            if event.type() != QEvent.Type.MouseButtonRelease:
                self._pressed_at = place
            elif not event.buttons() and (place - self._pressed_at).manhattanLength() <= CLICK_SLACK:
                self.menu_wanted.emit(self.title, place)
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.maximiser.move(self.width() - 23, 2)


class PlotArea(QWidget):
    menu_wanted = Signal(str, QPoint)

    def __init__(self, workspace: Workspace, painted_target: Callable[[], str | None]) -> None:
        super().__init__()
        self.workspace, self.document, self.live = workspace, workspace.document, workspace.live
        self.theme = current_theme()
        self.slots: list[Slot] = []
        self.titles: list[str] = []
        self.placard = Placard()
        self.placard.setParent(self)
        self._painted_target = painted_target
        self._tool = "select", ""
        self._painting_on: tuple[str, str] | None = None
        self._restoring = True
        self._lesson = ""  # whose plots these are
        self.setMinimumSize(320, 220)
        self.live.picture_changed.connect(self.refresh)
        self.live.view_restored.connect(self._restore_view)
        self.document.selection_changed.connect(self._show_selection)

    @property
    def shown(self) -> dict[str, PlotCanvas]:
        pairs = zip(self.titles, self.slots, strict=False)
        return {title: slot.canvas for title, slot in pairs if slot.cell and slot.cell.plot}

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        for slot in self.slots:
            slot.canvas.set_theme(theme)

    def set_tool(self, tool: str, brush_class: str) -> None:
        self._tool = tool, brush_class
        for slot in self.slots:
            slot.canvas.set_tool(tool, brush_class)
        self.refresh()

    def maximise(self, title: str) -> None:
        self.live.look(maximised=None if self.live.view.maximised else str(title))

    def maximise_focused(self) -> None:
        focused = [title for title, canvas in self.shown.items() if canvas.hasFocus() or canvas.underMouse()]
        if titles := focused or self.titles:
            self.maximise(titles[0])

    def show_whole(self, title: str) -> None:
        slot = self.slots[self.titles.index(title)]
        slot.canvas.reset_view()
        self._zoom(slot)

    def take_focus(self) -> None:
        next(iter(self.shown.values()), self).setFocus()

    def remedies(self, fix: Fix | None) -> Remedies:
        """A fix with no changes means the defaults."""
        if fix is None:
            return {}
        document = self.document
        names = [*document.project.setup.settings, *SHARED_PARAMETERS]
        act = (
            partial(self.workspace.change, self._lesson, fix.changes)
            if fix.changes
            else partial(document.reset_parameters, *names)
        )
        return {fix.label: act}

    def refresh(self) -> None:
        picture, failure = self.live.picture, self.live.failure
        cells, refusal = self.live.cells, failure or (picture.refusal if picture else None)
        titles = list(picture.titles) if picture else []
        if picture and picture.outline.lesson != self._lesson:
            for slot in self.slots:
                slot.canvas.finish_gesture()
            self._lesson = picture.outline.lesson
        if self.document.project.pin and PINNED in cells:
            titles = [PINNED, *titles[:1]]
        if refusal and not failure and (bare := self._bare_canvas(refusal)):
            titles, cells, refusal = [CANVAS], {CANVAS: bare}, None
        if refusal or not any(title in cells for title in titles):
            titles = []
            self._explain(refusal)
        if self.document.in_gesture and len(self.titles) == 1:
            titles = titles[:1]  # a canvas must not shrink under the brush
        self.placard.setVisible(not titles)
        while len(self.slots) < len(titles):
            self.slots.append(self._new_slot())
        if titles != self.titles or not self.live.holding:
            self.titles = titles
            self._arrange()
        for title, slot in zip(titles, self.slots, strict=False):
            self._fill(slot, title, cells.get(title))
        if picture and picture.finished and titles:
            self._restoring = False
            self._share_axes()
            self._report_viewports()

    def _explain(self, refusal: InputError | None) -> None:
        remedies = dict(self.remedies(refusal.fix)) if refusal else {}
        if self.live.failure:
            remedies[_("Run again")] = self.live.refresh
        elif refusal and self.document.project.dataset:
            remedies[_("Use the lesson's example")] = partial(self.document.use_dataset, EXAMPLE)
        if refusal and self.document.undo_stack:
            remedies[_("Undo")] = self.document.undo
        self.placard.say(refusal.message if refusal else _("Computing…"), remedies)

    def _bare_canvas(self, refusal: InputError) -> Cell | None:
        table = self.document.table
        if table is None or self._tool[0] in ("select", "pan"):
            return None
        numeric = [column.name for column in table.columns if column.is_numeric]
        columns = (
            self._painting_on if self._painting_on and set(self._painting_on) <= set(numeric) else numeric[:2]
        )
        if len(columns) < 2:
            return None
        plot = canvas_plot(table, (columns[0], columns[1]))
        return Cell(table.token, replace(plot, caption=refusal.message) if len(table) else plot)

    def _fill(self, slot: Slot, title: str, cell: Cell | None) -> None:
        # An animation crosses the whole range, so its marks would leave axes that were held.
        hold = self.live.holding and not self.window().property("animating")
        moved = title != slot.title and CANVAS not in (title, slot.title)
        recaptioned = PINNED in self.titles or slot.is_compared
        slot.is_compared = PINNED in self.titles
        if cell is slot.cell and not (self._restoring or moved or recaptioned or (slot.held and not hold)):
            return
        slot.title, slot.cell, slot.held = title, cell, hold
        if slot.canvas.hasFocus() and not (cell and cell.plot):
            self.setFocus()
        slot.setCurrentWidget(slot.canvas if cell and cell.plot else slot.placard)
        if cell is None or cell.plot is None:
            refusal = cell.refusal if cell else None
            slot.placard.say(
                refusal.message if refusal else _("Computing…"),
                self.remedies(refusal.fix if refusal else None),
            )
            return
        slot.canvas.set_table(self.document.table)
        slot.canvas.show_plot(self._captioned(title, cell.plot), hold)
        if self._restoring or moved:
            slot.canvas.set_viewport(self.live.view.viewports.get(title))
            slot.canvas.set_selection(self.document.selection)

    def _captioned(self, title: str, plot: Plot) -> Plot:
        picture = self.live.picture
        if PINNED not in self.titles or picture is None:
            return plot
        side = 1 if title == PINNED else 2
        differing = " · ".join(f"{tr(each[0])}: {tr(each[side])}" for each in picture.differences[:3])
        heading = (
            _("Pinned: {title}", title=plot.title) if title == PINNED else _("Now: {title}", title=plot.title)
        )
        return replace(
            plot, title=heading, caption=differing or _("The same settings. Change one to compare.")
        )

    def _share_axes(self) -> None:
        canvases = list(self.shown.values())
        if PINNED in self.titles and len(canvases) == 2:
            pinned, live = canvases
            assert pinned.plot and live.plot
            if (pinned.plot.x.label, pinned.plot.y.label) == (live.plot.x.label, live.plot.y.label):
                if not live.is_zoomed and not self.live.holding:
                    pinned.set_viewport(None)
                    live.cover(pinned.viewport())
                pinned.set_viewport(live.viewport())

    def _new_slot(self) -> Slot:
        slot = Slot(self)
        canvas = slot.canvas
        canvas.set_tool(*self._tool)
        canvas.dragged.connect(partial(self._change, "handle"))
        canvas.gesture_finished.connect(self.workspace.brushwork.lift)
        canvas.picked.connect(partial(self._change, None))
        canvas.selected.connect(self.document.select)
        canvas.painted.connect(partial(self._paint, canvas))
        canvas.viewport_changed.connect(partial(self._zoom, slot))
        slot.menu_wanted.connect(self.menu_wanted)
        return slot

    def _arrange(self) -> None:
        self.placard.setGeometry(self.rect())
        plots = [cell.plot for title in self.titles if (cell := self.live.cells.get(title))]
        alike = PINNED in self.titles or (len(plots) == 2 and all(plot and plot.equal for plot in plots))
        places = arrangement(len(self.titles), self.width(), self.height(), alike)
        for index, slot in enumerate(self.slots):
            if index < len(self.titles):
                slot.setGeometry(*places[index])
            elif slot.canvas.hasFocus():
                self.setFocus()  # else it would pass to some button, which Space would then press
            slot.setVisible(index < len(self.titles))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        if not self.live.stale:
            self._share_axes()
            self._report_viewports()

    def _restore_view(self) -> None:
        self._restoring = True

    def _zoom(self, slot: Slot) -> None:
        if slot.title == PINNED:
            self.slots[1].canvas.set_viewport(slot.canvas.viewport() if slot.canvas.is_zoomed else None)
        self._share_axes()
        self._report_viewports()

    def _report_viewports(self) -> None:
        on_screen: dict[str, Viewport] = {title: canvas.viewport() for title, canvas in self.shown.items()}
        zoomed = {
            title: on_screen[title]
            for title, canvas in self.shown.items()
            if canvas.is_zoomed and title != PINNED
        }
        self.live.note_viewports(on_screen, zoomed)

    def _show_selection(self) -> None:
        for slot in self.slots:
            slot.canvas.set_selection(self.document.selection)

    def _change(self, gesture: str | None, changes: dict[str, Any]) -> None:
        self.workspace.change(self._lesson, changes, gesture)

    def _paint(self, canvas: PlotCanvas, stroke: Stroke) -> None:
        if canvas.plot and self.live.shows_this_data:
            self._painting_on = canvas.plot.columns
            self.workspace.brushwork.paint(stroke, self._painted_target())
