import time

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.project.value import Project, ViewState
from workbench.app import Shell, passing_preferences, wait_until
from workbench.language import set_language
from workbench.style import apply_theme
from workbench.theme import LIGHT

PATIENCE_SECONDS = 180  # the first run compiles


class Person:
    """Someone at the real window, with a mouse and a keyboard."""

    def __init__(self, shell):
        self.shell, self.workspace = shell, shell.workspace
        self.document, self.live = shell.workspace.document, shell.workspace.live

    @property
    def window(self):
        return self.shell.window

    @property
    def facts(self):
        return {fact.name: fact.value for fact in (*self.live.details.facts, *self.live.picture.facts)}

    @property
    def settings(self):
        return self.document.project.setup.settings

    @property
    def canvas(self):
        return next(iter(self.window.stage.plots.shown.values()))

    @property
    def banners(self):
        return [banner.text for banner in self.window.stage.banners.shown]

    def wait(self, condition=None):
        condition = condition or (lambda: self.window.is_settled)
        deadline = time.monotonic() + PATIENCE_SECONDS
        wait_until(lambda: condition() or time.monotonic() > deadline)
        assert condition()

    def click(self, widget, place=None):
        QTest.mouseClick(widget, Qt.LeftButton, pos=place or widget.rect().center())
        self.wait()

    def click_item(self, view, index):
        view.scrollTo(index)
        self.click(view.viewport(), view.visualRect(index).center())

    def choose_lesson(self, lesson):
        panel = self.window.lectures
        self.click_item(panel.tree, panel.index_of(lesson))

    def choose(self, combo, option):
        combo.setCurrentIndex(list(combo.options).index(option))
        combo.activated.emit(combo.currentIndex())
        self.wait()

    def type_into(self, entry, text):
        entry.setFocus()
        entry.selectAll()
        QTest.keyClicks(entry, text)
        QTest.keyClick(entry, Qt.Key_Return)
        self.wait()

    def press(self, keys):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        QTest.keySequence(self.window, keys)
        QApplication.processEvents()
        self.wait()

    def drag(self, widget, start, end, steps=4):
        QTest.mousePress(widget, Qt.LeftButton, pos=start)
        for share in np.linspace(0, 1, steps + 1)[1:]:
            QTest.mouseMove(widget, start + QPoint(end - start) * float(share))
            self.wait(lambda: not self.live.stale)
        QTest.mouseRelease(widget, Qt.LeftButton, pos=end)
        self.wait()

    def editor(self, name):
        return self.window.parameters.form.editors[name]

    def open(self, path):
        self.window.open(str(path))
        self.wait()


@pytest.fixture(scope="package")
def shell(qapp, tmp_path_factory):
    shell = Shell(passing_preferences(tmp_path_factory.mktemp("preferences"), language="en"), (1280, 720))
    yield shell
    shell.close()
    set_language("en")
    apply_theme(LIGHT)


@pytest.fixture
def person(shell, qtbot):
    """`qtbot` fails the test on any exception in a slot."""
    person = Person(shell)
    if person.window.presenting:
        person.window.toggle_presenting()
    person.window.stage.data_bar.choose_tool("select")
    person.window.docks.reset()
    person.document.reset(Project())
    person.live.restore(ViewState())
    person.wait()
    return person


@pytest.fixture(scope="session")
def survey(tmp_path_factory):
    """A file as users bring them: an id, a name, words, gaps, and markup that must stay text."""
    random = np.random.default_rng(3)
    height = random.normal(170, 10, 90).round(1)
    frame = pd.DataFrame(
        {
            "id": np.arange(1, 91),
            "name": [f"Person {number}" for number in random.permutation(90)],
            "height": height,
            "weight": (height - 100 + random.normal(0, 6, 90)).round(1),
            "town": random.choice(["Leeds", "<b>York</b>", "Bath"], 90),
            "class": np.where(height + random.normal(0, 6, 90) > 170, ">50K", "<=50K"),
        }
    )
    frame.loc[[4, 9], "weight"] = np.nan
    path = tmp_path_factory.mktemp("files") / "survey.csv"
    frame.to_csv(path, index=False)
    return path
