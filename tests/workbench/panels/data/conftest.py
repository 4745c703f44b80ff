import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from workbench.jobs.tasks import Tasks
from workbench.models.document import Document
from workbench.panels.data import DataPanel
from workbench.panels.importing import Importer


class User:
    """A data panel and an importer on screen, worked by mouse and keyboard."""

    def __init__(self, qtbot, tasks):
        self.qtbot, self.tasks, self.document = qtbot, tasks, Document()
        self.panel = DataPanel(self.document, tasks)
        self.view, self.model = self.panel.view, self.panel.model
        self.importer = Importer(self.document, tasks, self.panel)
        self.opened, self.failed = [], []
        self.importer.opened.connect(self.opened.append)
        self.importer.failed.connect(self.failed.append)
        qtbot.addWidget(self.panel)
        self.panel.resize(900, 300)
        with qtbot.waitActive(self.panel):
            self.panel.show()

    @property
    def table(self):
        return self.document.table

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    def wait(self):
        self.qtbot.waitUntil(lambda: not self.tasks.queue, timeout=60_000)

    def shown(self, column):
        return [self.model.index(row, column).data() for row in range(len(self.table))]

    def click_cell(self, row, column, keys=Qt.NoModifier):
        centre = self.view.visualRect(self.model.index(row, column)).center()
        self.qtbot.mouseClick(self.view.viewport(), Qt.LeftButton, keys, centre)

    def header_point(self, column):
        return QPoint(self.view.header.sectionViewportPosition(column) + 20, 10)

    def click_header(self, column):
        self.qtbot.mouseClick(self.view.header.viewport(), Qt.LeftButton, pos=self.header_point(column))

    def press(self, key, keys=Qt.NoModifier):
        self.qtbot.keyClick(self.panel.focusWidget(), key, keys)
        QApplication.processEvents()

    def type(self, text):
        for letter in text:
            self.press({"\t": Qt.Key_Tab, "\n": Qt.Key_Return}.get(letter, letter))

    def choose(self, button, *path):
        """Click through a menu: the button's, or with None the one that is open."""
        menu = button.menu() if button else QApplication.activePopupWidget()
        if button:
            menu.popup(QPoint())
        for text in path:
            (action,) = [each for each in menu.actions() if each.text() == text]
            self.qtbot.mouseClick(menu, Qt.LeftButton, pos=menu.actionGeometry(action).center())
            if menu := action.menu():
                self.qtbot.waitUntil(menu.isVisible)

    def field(self, name):
        return next(each for each in self.dialog.findChildren(QWidget) if each.accessibleName() == name)

    def fill(self, name, text):
        self.qtbot.keyClick(self.field(name), Qt.Key_A, Qt.ControlModifier)
        self.qtbot.keyClicks(self.field(name), text)

    def answer(self, text):
        (button,) = [each for each in self.dialog.findChildren(QPushButton) if each.text() == text]
        self.qtbot.mouseClick(button, Qt.LeftButton)


@pytest.fixture(scope="package")
def tasks(qapp):
    tasks = Tasks()
    yield tasks
    tasks.close()


@pytest.fixture
def user(qtbot, tasks):
    return User(qtbot, tasks)
