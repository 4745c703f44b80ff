"""The main window. It holds no state of its own, and is built anew for another language or theme."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QMenu, QTableView, QTextBrowser

from engine.project.value import SUFFIX, Project, Settings
from engine.runtime.syllabus import TITLES, Lecture
from engine.text import _
from workbench import menus
from workbench.commands import Menu
from workbench.docks import Docks
from workbench.exports.exporter import Exporter
from workbench.keeping.keeper import Keeper
from workbench.language import tr
from workbench.panels import help
from workbench.panels.data import DataPanel
from workbench.panels.finder import Finder
from workbench.panels.importing import Importer
from workbench.panels.lectures import LecturesPanel
from workbench.panels.notes import NotesPanel
from workbench.panels.parameters import ParametersPanel
from workbench.panels.predict import PredictDialog
from workbench.panels.results import ResultsPanel
from workbench.panels.scenes import ScenesPanel
from workbench.panels.stage import Stage
from workbench.panels.status import StatusLine
from workbench.panels.sweep import SweepPanel
from workbench.plots.turns import all_drawn
from workbench.style import current_theme, presenting_style_sheet, scale_theme, style_sheet
from workbench.workspace import Workspace

PRESENTING_SCALE = 1.55
FILE_PATTERNS = f"*{SUFFIX} *.csv *.tsv *.txt *.data *.dat *.tab *.arff *.gz *.xlsx *.xlsm *.xls *.ods"
SWEEP_SHARE = 0.38  # of the window's height
FIRST_LOOK = "explore"


class MainWindow(QMainWindow):
    preference_chosen = Signal(str, str)  # "language" or "theme", and which

    def __init__(self, workspace: Workspace, keeper: Keeper, size: tuple[int, int]) -> None:
        super().__init__(animated=False)
        self.setAcceptDrops(True)
        self.workspace, self.document, self.keeper = workspace, workspace.document, keeper
        self.is_replaced = False
        self.is_unattended = False  # it keeps its size when presenting, for screenshots
        self._before_presenting: tuple[QByteArray, QByteArray] | None = None
        self._at_close: tuple[QByteArray, QByteArray] | None = None
        self.setStyleSheet(style_sheet(current_theme()))
        self.resize(*size)
        self.importer, self.exporter = (
            Importer(self.document, workspace.tasks, self),
            Exporter(workspace, self),
        )
        self.stage, self.status = Stage(workspace), StatusLine(workspace)
        self.lectures, self.parameters = LecturesPanel(self.document), ParametersPanel(workspace)
        self.notes, self.results = NotesPanel(workspace), ResultsPanel(workspace)
        self.data, self.sweep = (
            DataPanel(self.document, workspace.tasks),
            SweepPanel(workspace, self.exporter),
        )
        self.scenes = ScenesPanel(workspace.scenes)
        self.setCentralWidget(self.stage)
        self.setStatusBar(self.status)
        self.docks = Docks(self, {name: getattr(self, name) for name in Docks.titles}, workspace.preferences)
        self.menus = menus.menus_of(self)
        for menu in self.menus:
            menus.attach(self.menuBar().addMenu(menus.with_access_key(menu.title)), menu)
        self._add_shortcuts()
        self._connect()
        self._show_title()
        self.lectures.tree.setFocus()

    def _add_shortcuts(self) -> None:
        def add(keys: str, act: object) -> QShortcut:
            shortcut = QShortcut(QKeySequence(keys), self, context=Qt.ShortcutContext.WindowShortcut)
            shortcut.activated.connect(act)
            return shortcut

        bound = {
            each.id: add(each.shortcut, each.trigger) for menu in self.menus for each in menu.with_shortcuts()
        }
        add("Ctrl+Y", self.document.redo)
        self._clicker = bound["next-scene"], bound["previous-scene"]
        self._escape = add("Esc", self.toggle_presenting)
        self._enable_keys()

    def _connect(self) -> None:
        stage, importer = self.stage, self.importer
        stage.fix_wanted.connect(importer.apply)
        stage.options_wanted.connect(importer.show_options)
        stage.title_bar.leave_wanted.connect(self.toggle_presenting)
        stage.plots.menu_wanted.connect(self._show_plot_menu, Qt.ConnectionType.QueuedConnection)
        stage.predict_wanted.connect(self.predict)
        stage.data_bar.menu_opened.connect(self._add_data_sources)
        importer.opened.connect(self._greet_file)
        importer.failed.connect(self._refuse_file)
        self.keeper.changed.connect(self._show_title)
        self.document.changed.connect(self._show_title)
        self.keeper.opened.connect(self._greet_project)
        self.parameters.height_wanted.connect(self.docks.fit_parameters)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._enable_keys)
        self.workspace.scenes.moved_on.connect(self._enable_keys)
        self.workspace.sweep_wanted.connect(self._sweep)
        for signal in (self.docks.named["sweep"].visibilityChanged, self.workspace.live.details_changed):
            signal.connect(self._fit_sweep, Qt.ConnectionType.QueuedConnection)
        self.workspace.live.picture_changed.connect(self._show_target)

    @property
    def is_settled(self) -> bool:
        return self.workspace.is_settled and self.notes.is_settled and all_drawn()

    @property
    def layout_state(self) -> tuple[QByteArray, QByteArray]:
        """The geometry and the docks, as they are outside presentation mode."""
        return self._at_close or self._before_presenting or (self.saveGeometry(), self.saveState())

    # Opening data.

    def open(self, path: str, options: Settings | None = None) -> None:
        if path.lower().endswith(SUFFIX):
            self.keeper.open(path)
        else:
            self.importer.open(path, options)

    def ask_for_file(self) -> None:
        kinds = f"{tr(_('Tables and projects'))} ({FILE_PATTERNS});;{tr(_('All files'))} (*)"
        for path in QFileDialog.getOpenFileNames(self, tr(_("Open…")), self._last_folder(), kinds)[0]:
            self.open(path)

    def ask_for_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(
            self, tr(_("Open a folder of texts…")), self._last_folder()
        ):
            self.importer.open(path)

    def type_table(self) -> None:
        self.importer.new_table()
        self.docks.reveal("data", share_of_height=0.4)
        self.data.view.setCurrentIndex(self.data.view.model().index(0, 0))
        self.data.view.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        for path in _local_files(event.mimeData()):
            self.open(path)

    def _last_folder(self) -> str:
        return next((str(Path(path).parent) for path in self.workspace.recent_files), "")

    def _add_data_sources(self, menu: QMenu) -> None:
        menus.fill(menu, Menu("", menus.data_sources(self)))

    def _greet_file(self, path: str) -> None:
        """A file opened before anything else was done gets a first look; later ones join the open lesson."""
        self.workspace.remember(path)
        history = self.document.undo_stack
        if len(history) == 1 and history[0][0] == Project() and not self.workspace.lesson_was_named:
            self.document.show_lesson(FIRST_LOOK)
        if self.document.project.lesson == FIRST_LOOK and not self.presenting:
            self.docks.reveal("data", share_of_height=0.26)

    def _greet_project(self) -> None:
        if self.document.project.scenes:
            self._reveal_scenes()

    def _refuse_file(self, message: str) -> None:
        self.stage.complain(message, about_reading=self.importer.can_retry)

    # Commands that need a panel or a dialog.

    def find_command(self) -> None:
        Finder(self, self.document, self.menus).show()

    def predict(self) -> None:
        PredictDialog(self.workspace, self.exporter, self).open()

    def capture_scene(self) -> None:
        self.workspace.scenes.capture()
        self._reveal_scenes()

    def add_scenes(self, lecture: Lecture) -> None:
        self.workspace.scenes.add_lecture(lecture)
        self._reveal_scenes()

    def show_tips(self) -> None:
        help.show_tips(self, self.menus)

    def show_credits(self) -> None:
        help.show_credits(self)

    def _show_plot_menu(self, title: str, place: QPoint) -> None:
        if title in self.stage.plots.shown:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menus.fill(menu, menus.plot_menu(self, title))
            menu.popup(place)

    def _reveal_scenes(self) -> None:
        if not self.presenting:
            self.docks.reveal("scenes", share_of_height=0.22)

    def _sweep(self, path: str) -> None:
        self.docks.reveal("sweep")
        self.sweep.sweep(path)
        self._fit_sweep()

    def _fit_sweep(self) -> None:
        is_on_show = self.sweep.swept and not self.sweep.visibleRegion().isEmpty()
        self.docks.lend_height("sweep", SWEEP_SHARE if is_on_show else 0)

    # How it looks.

    @property
    def presenting(self) -> bool:
        return self._before_presenting is not None

    def toggle_presenting(self) -> None:
        before = self._before_presenting
        self._before_presenting = None if before else self.layout_state
        scale_theme(1.0 if before else PRESENTING_SCALE)
        height = self.height() if self.is_unattended else self.screen().size().height()
        self.stage.setStyleSheet("" if before else presenting_style_sheet(current_theme(), height))
        for bar in (self.menuBar(), self.status):
            bar.setVisible(bool(before))
        full, state = Qt.WindowState.WindowFullScreen, self.windowState()
        if not self.is_unattended:
            self.setWindowState(state & ~full if before else state | full)
        if before:
            self.restoreState(before[1])
        else:
            for dock in self.docks.named.values():
                dock.hide()
        self.stage.present(self.presenting)
        self.stage.plots.take_focus()
        self._enable_keys()

    def toggle_theme(self) -> None:
        self.preference_chosen.emit("theme", "light" if current_theme().is_dark else "dark")

    def switch_language(self, code: str) -> None:
        self.preference_chosen.emit("language", code)

    def _enable_keys(self) -> None:
        """At other times these keys belong to the tables and the notes."""
        self._escape.setEnabled(self.presenting)
        is_reading = isinstance(self.focusWidget(), QTableView | QTextBrowser)
        for shortcut in self._clicker:
            shortcut.setEnabled(self.presenting or (bool(self.workspace.scenes.items) and not is_reading))

    def _show_target(self) -> None:
        self.data.show_target(self.stage.data_bar.target)

    def _show_title(self) -> None:
        name = Path(self.keeper.path).stem + " – " if self.keeper.path else ""
        lesson = tr(TITLES[self.document.project.lesson])
        title = f"{'• ' * self.keeper.modified}{name}{lesson} – Lecture Workbench"
        if title != self.windowTitle():
            self.setWindowTitle(title)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.is_replaced or self.keeper.may_close())
        if event.isAccepted():
            self._at_close = self.layout_state  # quitting goes on to close the floating panels


def _local_files(data: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
