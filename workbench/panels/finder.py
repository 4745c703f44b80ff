"""Ctrl+K: find any lesson or command by its English or Chinese name."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from engine.runtime.syllabus import TITLES, lecture_of
from engine.text import _
from workbench.commands import Command, Menu
from workbench.language import tr
from workbench.models.document import Document
from workbench.models.search import lesson_rank, rank
from workbench.widgets import column, make

LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Finder(QDialog):
    def __init__(self, parent: QWidget, document: Document, menus: Sequence[Menu]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("look", "popup")
        self._lessons = [
            (lecture_of(name).title, Command(name, title, partial(document.show_lesson, name)))
            for name, title in TITLES.items()
        ]
        self._commands = [
            (holder.title, each) for menu in menus for holder, each in menu.commands() if each.is_enabled
        ]
        self._matches: list[Command] = []
        name = tr(_("Find a lesson or command"))
        self.search = make(QLineEdit, placeholderText=name, accessibleName=name)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._run)
        self.results = make(
            QTreeWidget, columnCount=2, headerHidden=True, rootIsDecorated=False, accessibleName=name
        )
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.results.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.results.itemClicked.connect(self._run)
        self.setLayout(column(self.search, self.results, margin=8, spacing=6))
        self.resize(560, 360)
        self.move(
            parent.mapToGlobal(parent.rect().center()).x() - 280,
            parent.mapToGlobal(parent.rect().topLeft()).y() + 70,
        )
        self._filter("")
        self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in LIST_KEYS:
            super().keyPressEvent(event)
        elif self._matches:
            QApplication.sendEvent(self.results, event)

    def _filter(self, text: str) -> None:
        ranked = [(lesson_rank(text, each.id), (place, each)) for place, each in self._lessons]
        ranked += [(rank(text, each.id, each.label, place), (place, each)) for place, each in self._commands]
        found = [(how_well, entry) for how_well, entry in ranked if how_well]
        entries = [entry for _rank, entry in sorted(found, key=lambda pair: pair[0])]
        self._matches = [command for _place, command in entries]
        self.results.clear()
        for place, command in entries:
            keys = QKeySequence(command.shortcut).toString(QKeySequence.SequenceFormat.NativeText)
            item = QTreeWidgetItem(self.results, [tr(command.label), f"{tr(place)}   {keys}"])
            item.setForeground(1, self.palette().placeholderText())
        self.results.setCurrentIndex(self.results.model().index(0, 0))

    def _run(self) -> None:
        if self._matches:
            command = self._matches[self.results.currentIndex().row()]
            self.accept()
            command.trigger()
