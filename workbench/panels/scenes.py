"""The list of scenes, with the buttons that edit it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QListView, QMenu, QPushButton, QWidget

from engine.runtime.syllabus import LECTURES
from engine.text import _
from workbench.language import tr
from workbench.models.scenes import Scenes
from workbench.widgets import Line, caption, column, icon_button, make, row, text_button


class ScenesPanel(QWidget):
    def __init__(self, scenes: Scenes) -> None:
        super().__init__()
        self.scenes = scenes
        self.view = make(QListView, accessibleName=tr(_("Scenes")), uniformItemSizes=True)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setModel(scenes)
        self.view.clicked.connect(self._go)
        self.view.activated.connect(self._go)
        self.capture_button = text_button(_("Capture a scene"), scenes.capture)
        lectures, menu = QPushButton(caption(_("Add a lecture's scenes"))), QMenu(self)
        for lecture in LECTURES:
            menu.addAction(caption(lecture.title), partial(scenes.add_lecture, lecture))
        lectures.setMenu(menu)
        edits: dict[str, tuple[str, Callable[[int], object]]] = {
            "arrow-up": (_("Move up"), partial(self._move, -1)),
            "arrow-down": (_("Move down"), partial(self._move, 1)),
            "pencil-outline": (_("Edit the caption"), lambda place: self.view.edit(scenes.index(place))),
            "camera-retake-outline": (_("Update the scene"), scenes.recapture),
            "delete-outline": (_("Delete the scene"), scenes.remove),
        }
        self.buttons = {
            name: icon_button(name, text, partial(self._on_chosen, act))
            for name, (text, act) in edits.items()
        }
        hint = Line(_("Page Down and Page Up walk through the scenes."), "muted")
        tools = row(self.capture_button, lectures, *self.buttons.values(), hint, margin=3)
        self.setLayout(column(tools, self.view, spacing=0))
        scenes.moved_on.connect(self._follow)
        self._follow()

    def _go(self, index: QModelIndex) -> None:
        self.scenes.go(index.row())

    def _on_chosen(self, act: Callable[[int], object]) -> None:
        if self.view.currentIndex().isValid():
            act(self.view.currentIndex().row())

    def _move(self, by: int, place: int) -> None:
        self.scenes.move(place, by)
        self.view.setCurrentIndex(self.scenes.index(min(max(place + by, 0), len(self.scenes.items) - 1)))

    def _follow(self) -> None:
        if self.scenes.place is not None:
            self.view.setCurrentIndex(self.scenes.index(self.scenes.place))
        for button in self.buttons.values():
            button.setEnabled(bool(self.scenes.items))
