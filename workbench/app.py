"""Starts the application, and keeps one window over the workspace."""

import argparse
import gc
import signal
import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import (
    QByteArray,
    QEvent,
    QEventLoop,
    QLibraryInfo,
    QLocale,
    QObject,
    QSettings,
    Qt,
    QTimer,
    QTranslator,
)
from PySide6.QtGui import QPixmapCache
from PySide6.QtWidgets import QApplication

from engine.errors import InputError
from engine.project.value import Project
from engine.runtime.syllabus import TITLES, require_lesson
from engine.text import LANGUAGES, _
from workbench.keeping.keeper import Keeper
from workbench.language import language, set_language
from workbench.style import apply_theme, icon
from workbench.theme import THEMES
from workbench.widgets import make
from workbench.window import FIRST_LOOK, MainWindow
from workbench.workspace import Workspace

SCREENSHOT_SIZE = (1280, 720)
COLLECT_MS = 1000
PIXMAP_CACHE_KB = 2048  # Fusion caches a picture for each new button, and never drops a dead one


def application() -> QApplication:
    existing = QApplication.instance()
    if isinstance(existing, QApplication):
        return existing
    QPixmapCache.setCacheLimit(PIXMAP_CACHE_KB)
    return make(
        QApplication, ["workbench"], applicationName="Lecture Workbench", organizationName="Lecture Workbench"
    )


def passing_preferences(folder: str | Path, **values: str) -> QSettings:
    """Preferences that leave the user's own alone."""
    preferences = QSettings(str(Path(folder) / "preferences.ini"), QSettings.Format.IniFormat)
    for name, value in values.items():
        preferences.setValue(name, value)
    return preferences


def wait_until(condition: Callable[[], bool]) -> None:
    """Run the event loop meanwhile."""
    loop, clock = QEventLoop(), QTimer(interval=5)
    clock.timeout.connect(lambda: loop.quit() if condition() else None)
    clock.start()
    loop.exec()
    clock.stop()


class Shell(QObject):
    """The application while it runs. With a `size`, it is unattended: no autosave, no remembered layout."""

    def __init__(
        self,
        preferences: QSettings,
        size: tuple[int, int] | None = None,
        language: str = "",
        lesson: str = Project.lesson,
    ) -> None:
        super().__init__()
        self.preferences, self._size = preferences, size
        self._named_language = language  # on the command line; it holds until another is chosen
        self.workspace = Workspace(preferences)
        self.workspace.document.reset(Project(lesson))  # the worker starts on it while the window is built
        self.keeper = Keeper(self.workspace, None, autosave=size is None)
        self.keeper.opened.connect(self.workspace.remember)
        self.keeper.saved.connect(self.workspace.remember)
        self.keeper.failed.connect(self.workspace.complained)
        self._qt_words = QTranslator(self)
        # Qt objects must not be freed by a collection that happens to run on a worker link's thread.
        gc.disable()
        self._collector = QTimer(self, interval=COLLECT_MS)
        self._collector.timeout.connect(collect_if_due)
        self._collector.start()
        saved = preferences.value("geometry"), preferences.value("docks")
        self.window = self._build(
            saved if size is None and all(isinstance(each, QByteArray) for each in saved) else None
        )

    def settle(self) -> None:
        wait_until(lambda: self.window.is_settled)

    def close(self) -> None:
        if self._size is None:
            geometry, docks = self.window.layout_state
            self.preferences.setValue("geometry", geometry)
            self.preferences.setValue("docks", docks)
        self.keeper.close()
        self.workspace.close()
        self._discard(self.window)
        self._collector.stop()
        gc.enable()

    def _choose_looks(self) -> None:
        system = "zh" if QLocale.system().language() == QLocale.Language.Chinese else "en"
        code = self._named_language or str(self.preferences.value("language"))
        set_language(code if code in LANGUAGES else system)
        application().removeTranslator(self._qt_words)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if language() == "zh" and self._qt_words.load("qtbase_zh_CN", folder):
            application().installTranslator(self._qt_words)
        is_dark = application().styleHints().colorScheme() == Qt.ColorScheme.Dark and self._size is None
        apply_theme(THEMES.get(str(self.preferences.value("theme")), THEMES["dark" if is_dark else "light"]))

    def _build(self, layout: tuple[QByteArray, QByteArray] | None) -> MainWindow:
        self._choose_looks()
        screen = application().primaryScreen().availableGeometry()
        size = self._size or (min(screen.width(), 1600), min(screen.height(), 960))
        window = self.keeper.window = MainWindow(self.workspace, self.keeper, size)
        window.setWindowIcon(icon("chart-scatter-plot", THEMES["light"].accent))
        if layout:
            if self._size is None:
                window.restoreGeometry(layout[0])
            window.restoreState(layout[1])
        if self._size:
            window.is_unattended = True
        window.preference_chosen.connect(self._prefer, Qt.ConnectionType.QueuedConnection)
        if not (layout or self._size) and (screen.width() <= size[0] or screen.height() <= size[1]):
            window.setWindowState(Qt.WindowState.WindowMaximized)
        window.show()
        window.docks.lift_floating()
        return window

    def _prefer(self, name: str, value: str) -> None:
        self.preferences.setValue(name, value)
        if name == "language":
            self._named_language = ""
        old = self.window
        self.window = self._build(old.layout_state)
        if old.presenting:
            self.window.toggle_presenting()
        self._discard(old)
        self.workspace.live.repeat()

    def _discard(self, window: MainWindow) -> None:
        window.is_replaced = True
        window.close()
        window.deleteLater()
        application().sendPostedEvents(None, QEvent.Type.DeferredDelete)


def collect_if_due() -> None:
    counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
    due = [generation for generation, (count, threshold) in enumerate(counts) if count > threshold]
    if due:
        gc.collect(due[-1])


def _first_lesson(arguments: argparse.Namespace) -> str:
    return arguments.lesson or (FIRST_LOOK if arguments.file else Project.lesson)


def open_request(shell: Shell, arguments: argparse.Namespace) -> None:
    """Show the file, lesson and settings of the command line."""
    window, workspace, document = shell.window, shell.workspace, shell.workspace.document

    def set_up() -> None:
        if arguments.lesson:
            document.show_lesson(arguments.lesson)
        if arguments.set:
            document.set_parameters(dict(arguments.set))

    workspace.lesson_was_named = bool(arguments.lesson)
    if not arguments.file:
        document.set_parameters(dict(arguments.set))
        return
    for opener in (window.importer, shell.keeper):
        opener.opened.connect(set_up, Qt.ConnectionType.SingleShotConnection)
    window.open(arguments.file, dict(arguments.option))


def screenshot(arguments: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as folder:
        shell = Shell(
            passing_preferences(folder), SCREENSHOT_SIZE, arguments.language or "", _first_lesson(arguments)
        )
        try:
            failures: list[str] = []
            shell.window.importer.failed.connect(failures.append)
            shell.workspace.complained.connect(failures.append)
            open_request(shell, arguments)
            if arguments.present:
                shell.window.toggle_presenting()
            shell.settle()
            live = shell.workspace.live
            refusal = live.failure or (live.picture.refusal if live.picture else None)
            if failures or refusal:
                raise refusal if refusal and not failures else InputError(failures[0])
            if not shell.window.grab().save(arguments.screenshot):
                raise InputError(
                    _("The screenshot could not be saved as “{path}”.", path=arguments.screenshot)
                )
        finally:
            shell.close()
    return 0


def launch(arguments: argparse.Namespace) -> int:
    if arguments.lesson:
        require_lesson(arguments.lesson)
    application()
    if arguments.screenshot:
        return screenshot(arguments)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    shell = Shell(QSettings(), language=arguments.language or "", lesson=_first_lesson(arguments))
    open_request(shell, arguments)
    if arguments.present:
        shell.window.toggle_presenting()
    shell.workspace.warm_up(list(TITLES))
    QTimer.singleShot(0, shell.keeper.offer_recovery)
    gc.freeze()
    try:
        return application().exec()
    finally:
        shell.close()
