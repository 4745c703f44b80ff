"""The project's scenes as a Qt item model, and the walk through them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractListModel, Qt, Signal

from engine.errors import InputError
from engine.project.value import Scene
from engine.runtime.syllabus import TITLES, Lecture, lecture_of
from engine.text import _
from workbench.jobs.tasks import Tasks
from workbench.language import tr
from workbench.models.live import Live
from workbench.models.table import ROOT, Index, ItemRole
from workbench.widgets import tooltip


class Scenes(QAbstractListModel):
    moved_on = Signal()  # `current` is another scene, or none
    leaving_for = Signal(object)  # the project, as a scene is about to make it
    failed = Signal(str)

    def __init__(self, live: Live, tasks: Tasks) -> None:
        super().__init__()
        self.live, self.document, self._tasks = live, live.document, tasks
        self.items: tuple[Scene, ...] = ()
        self._current_id = ""
        self.document.changed.connect(self._follow)

    @property
    def place(self) -> int | None:
        """Of the scene last gone to."""
        return next((place for place, each in enumerate(self.items) if each.id == self._current_id), None)

    @property
    def current(self) -> Scene | None:
        """The scene on show. It stays so while its parameters are played with."""
        scene = None if self.place is None else self.items[self.place]
        return scene if scene and scene.setup.lesson == self.document.project.lesson else None

    def capture(self) -> None:
        project, preset = self.document.project, self.live.preset
        caption = preset.title if preset else TITLES[project.lesson]
        scene = Scene(tr(caption), project.setup, self.live.view)
        after = len(self.items) if self.place is None else self.place + 1
        self._store([*self.items[:after], scene, *self.items[after:]], _("Capture a scene"))
        self._make_current(scene)

    def recapture(self, place: int) -> None:
        scene = replace(self.items[place], setup=self.document.project.setup, view=self.live.view)
        self._store([*self.items[:place], scene, *self.items[place + 1 :]], _("Update the scene"))

    def remove(self, place: int) -> None:
        self._store([*self.items[:place], *self.items[place + 1 :]], _("Delete the scene"))

    def move(self, place: int, by: int) -> None:
        if 0 <= place + by < len(self.items):
            scenes = list(self.items)
            scenes.insert(place + by, scenes.pop(place))
            self._store(scenes, _("Reorder the scenes"))

    def go(self, place: int) -> None:
        scene = self.items[place]
        project = self.document.project.showing(scene.setup)
        self.leaving_for.emit(project)
        self.document.commit(project, _("Go to a scene"))
        self.live.restore(scene.view)
        self._make_current(scene)

    def step(self, by: int) -> None:
        """With no scene left, start on the sequence of the open lesson's lecture, if it has none yet."""
        place = 0 if self.place is None else self.place + by
        lecture = lecture_of(self.document.project.lesson)
        if 0 <= place < len(self.items):
            self.go(place)
        elif by > 0 and not any(scene.setup.lesson in lecture.lessons for scene in self.items):
            self.add_lecture(lecture)

    def add_lecture(self, lecture: Lecture) -> None:
        def add(scenes: list[Scene]) -> None:
            first = len(self.items)
            self._store([*self.items, *scenes], _("Add a lecture's scenes"))
            self.go(first)

        def fail(error: InputError) -> None:
            self.failed.emit(tr(error.message))

        function = "workbench.jobs.side_jobs:lecture_scenes"
        if not any(task.call[0] == function for task in self._tasks.queue):
            self._tasks.start(_("Preparing scenes"), function, list(lecture.lessons), done=add, failed=fail)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        caption = tr(self.items[index.row()].caption)
        if role == ItemRole.DisplayRole:
            return f"{index.row() + 1}.  {caption}"
        if role == ItemRole.ToolTipRole:
            return tooltip(caption)
        return caption if role == ItemRole.EditRole else None

    def setData(self, index: Index, value: Any, role: int = ItemRole.EditRole) -> bool:
        scenes = list(self.items)
        if value != tr(scenes[index.row()].caption):
            scenes[index.row()] = replace(scenes[index.row()], caption=str(value))
            self._store(scenes, _("Edit the caption"))
        return True

    def _store(self, scenes: Sequence[Scene], label: str) -> None:
        self.document.commit(replace(self.document.project, scenes=tuple(scenes)), label)

    def _make_current(self, scene: Scene) -> None:
        self._current_id = scene.id
        self.moved_on.emit()

    def _follow(self) -> None:
        scenes = self.document.project.scenes
        if scenes is self.items:
            return
        if len(scenes) == len(self.items):
            self.items = scenes
            self.dataChanged.emit(self.index(0), self.index(len(scenes) - 1))
        else:
            self.beginResetModel()
            self.items = scenes
            self.endResetModel()
        self.moved_on.emit()
