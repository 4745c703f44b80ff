"""The panels' places round the plots."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSettings, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from engine.text import _
from workbench.language import tr
from workbench.widgets import STRETCH, column, icon_button, label, make, row

Area, Feature = Qt.DockWidgetArea, QDockWidget.DockWidgetFeature
BELOW = ("results", "data", "sweep", "scenes")
LEAST_WIDTHS = {"lectures": 130, "parameters": 260, "notes": 200}
SEPARATOR = 3  # pixels, as in the style sheet
FRAME = 3  # pixels round a floating panel, to resize it by
PARAMETERS_SHARE = 0.72  # at most, of the column that they share with the notes
OWN_SPLIT = "own_split"  # a preference: the user has dragged the line between those two


class Dock(QDockWidget):
    """Qt draws no frame round a floating dock that has its own title bar."""

    def __init__(self, title: str, window: QMainWindow, name: str) -> None:
        super().__init__(title, window)
        self.setObjectName(name)
        self.topLevelChanged.connect(self._leave_room_for_frame)

    def _leave_room_for_frame(self, is_floating: bool) -> None:
        self.setContentsMargins(*[FRAME * is_floating] * 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.isFloating():
            with QPainter(self) as painter:
                painter.setPen(self.palette().placeholderText().color())
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))


class Docks(QObject):
    titles: Mapping[str, str] = {
        "lectures": _("Lectures"),
        "parameters": _("Parameters"),
        "notes": _("Notes"),
        "results": _("Results"),
        "data": _("Data"),
        "sweep": _("Sweep"),
        "scenes": _("Scenes"),
    }

    def __init__(self, window: QMainWindow, panels: Mapping[str, QWidget], preferences: QSettings) -> None:
        super().__init__(window)
        self.window, self._preferences = window, preferences
        self._wanted_height = self._height_at_press = 0
        self._loan: tuple[int, int] | None = None  # the height before it, and during it
        self._fitting = QTimer(self, singleShot=True, interval=0)
        self._fitting.timeout.connect(self._fit)
        self.named = {name: self._dock(name, panels[name]) for name in self.titles}
        window.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        window.setCorner(Qt.Corner.BottomLeftCorner, Area.LeftDockWidgetArea)
        window.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self._arrange()
        window.installEventFilter(self)

    def _dock(self, name: str, panel: QWidget) -> QDockWidget:
        dock = Dock(tr(self.titles[name]), self.window, name)
        panel.setMinimumWidth(LEAST_WIDTHS.get(name, 320))
        dock.setWidget(panel)
        grip = make(QWidget, cursor=Qt.CursorShape.SizeAllCursor)
        close = icon_button("close", _("Close"), dock.close, 12)
        floater = icon_button("dock-window", _("Float or dock"), partial(self._float_or_dock, dock), 12)
        if name in BELOW:  # its tab names it, so a grip at the side does for a title bar
            grip.setLayout(column(close, floater, STRETCH, spacing=0))
            dock.setFeatures(dock.features() | Feature.DockWidgetVerticalTitleBar)
        else:
            title = row(label(self.titles[name], "muted"), STRETCH, floater, close, spacing=0)
            title.setContentsMargins(8, 1, 2, 1)
            grip.setLayout(title)
        dock.setTitleBarWidget(grip)
        return dock

    def _float_or_dock(self, dock: QDockWidget) -> None:
        dock.setFloating(not dock.isFloating())
        if dock.isFloating():  # where it was, it would hide the other tabs' panels and seem to be one of them
            dock.resize(self.window.size() / 2)
            dock.move(self.window.geometry().center() - dock.rect().center())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The window itself hears the mouse on the lines between docks."""
        if event.type() == QEvent.Type.MouseButtonPress:
            self._height_at_press = self.named["parameters"].height()
        elif event.type() == QEvent.Type.MouseButtonRelease:
            if self._height_at_press not in (0, self.named["parameters"].height()):
                self._preferences.setValue(OWN_SPLIT, True)
            self._height_at_press = 0
        elif event.type() == QEvent.Type.Resize:
            self._fitting.start()
        return False

    def lift_floating(self) -> None:
        """Those restored before the window was shown belong to no window yet, and would lie behind it."""
        for dock in self.named.values():
            if dock.isFloating() and dock.isVisible():
                dock.hide()
                dock.show()

    def fit_parameters(self, height: int) -> None:
        """Give the parameters the height that they need, and the notes the rest."""
        self._wanted_height = height
        self._fitting.start()

    def _fit(self) -> None:
        above, below = self.named["parameters"], self.named["notes"]
        is_stacked = above.x() == below.x() and all(
            dock.isVisible() and not dock.isFloating() for dock in (above, below)
        )
        panel, total = above.widget(), above.height() + below.height()
        if panel and is_stacked and self._wanted_height and not self._preferences.contains(OWN_SPLIT):
            height = min(panel.y() + self._wanted_height, round(PARAMETERS_SHARE * total))
            if height != above.height():
                self.window.resizeDocks([above, below], [height, total - height], Qt.Orientation.Vertical)

    def reset(self) -> None:
        self._preferences.remove(OWN_SPLIT)
        self._arrange()
        self._fitting.start()

    def _arrange(self) -> None:
        window, named = self.window, self.named
        for dock in named.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        window.addDockWidget(Area.LeftDockWidgetArea, named["lectures"])
        window.addDockWidget(Area.RightDockWidgetArea, named["parameters"])
        window.addDockWidget(Area.RightDockWidgetArea, named["notes"])
        window.addDockWidget(Area.BottomDockWidgetArea, named[BELOW[0]])
        for name in BELOW[1:]:
            window.tabifyDockWidget(named[BELOW[0]], named[name])
        for dock in named.values():
            dock.show()
        named[BELOW[0]].raise_()
        width, height = window.width(), window.height()
        sides = [min(max(width * 15 // 100, 204), 250), min(max(width * 22 // 100, 285), 400)]
        window.resizeDocks([named["lectures"], named["parameters"]], sides, Qt.Orientation.Horizontal)
        window.resizeDocks(
            [named["parameters"], named["notes"]], [height // 2, height // 2], Qt.Orientation.Vertical
        )
        window.resizeDocks(
            [named[name] for name in BELOW], [height * 19 // 100] * len(BELOW), Qt.Orientation.Vertical
        )

    def lend_height(self, name: str, share_of_height: float) -> None:
        """Make a tab taller while it is on show; a share of 0 gives the room back to the plots."""
        window, dock = self.window, self.named[name]
        stage = window.centralWidget()
        if stage is None or dock.isFloating() or window.dockWidgetArea(dock) != Area.BottomDockWidgetArea:
            return
        tabs, wanted = [dock, *window.tabifiedDockWidgets(dock)], round(share_of_height * window.height())
        # That of the whole area, as `resizeDocks` counts it: with the tab bar.
        height = window.statusBar().y() - stage.geometry().bottom() - 1 - SEPARATOR
        if wanted > height and not self._loan:
            self._loan = height, wanted
        elif not wanted and self._loan:
            (wanted, lent), self._loan = self._loan, None
            if abs(height - lent) > SEPARATOR:  # the user has chosen a height since
                return
        else:
            return
        self.window.resizeDocks(tabs, [wanted] * len(tabs), Qt.Orientation.Vertical)

    def reveal(self, name: str, focus: bool = False, share_of_height: float = 0.0) -> None:
        dock, least = self.named[name], round(share_of_height * self.window.height())
        dock.show()
        dock.raise_()
        if dock.height() < least:
            self.window.resizeDocks([dock], [least], Qt.Orientation.Vertical)
        if focus and (panel := dock.widget()):
            inside = [panel, *panel.findChildren(QWidget)]
            takers = [
                each for each in inside if each.isVisible() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
            ]
            next(iter(takers), panel).setFocus(Qt.FocusReason.TabFocusReason)
