"""What outlives any one window: the document, the workers and the user's preferences."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, cast

from PySide6.QtCore import QObject, QSettings, Signal

from engine.project.roles import fixing_target
from engine.project.value import Settings
from engine.runtime.fields import Field
from engine.text import _
from workbench.forms.form import Form
from workbench.jobs.tasks import Task, Tasks
from workbench.jobs.warm_up import WarmUp
from workbench.models.brushwork import Brushwork
from workbench.models.document import Document
from workbench.models.live import Live
from workbench.models.scenes import Scenes

MOST_RECENT_FILES = 10


class Workspace(QObject):
    complained = Signal(str)  # a failure to show in place, in the interface's language
    announced = Signal(str)  # a success, for the status line
    sweep_wanted = Signal(str)

    def __init__(self, preferences: QSettings) -> None:
        super().__init__()
        self.preferences = preferences
        self.lesson_was_named = False  # on the command line, so opening a file does not change it
        self.document = Document()
        self.live = Live(self.document)
        self.tasks = Tasks()  # reading, saving and typesetting
        self.background = Tasks(background=True)  # sweeps, exports and compiling, which yield to the rest
        self._warm_up = WarmUp(self.background, self.live, preferences)
        self.scenes = Scenes(self.live, self.tasks)
        self.scenes.failed.connect(self.complained)
        self.brushwork = Brushwork(self.document, self.tasks)
        self.brushwork.refused.connect(self.complained)
        self.brushwork.finished.connect(self.end_gesture)

    @property
    def workers(self) -> tuple[Tasks, ...]:
        return self.live.worker, self.tasks, self.background

    @property
    def is_settled(self) -> bool:
        """Whether all that the user asked for is on show."""
        asked = [task for task in self.background.queue if task.label]
        return self.live.is_idle and not (self.live.worker.queue or self.tasks.queue or asked)

    @property
    def recent_files(self) -> list[str]:
        return [str(path) for path in cast(list[str], self.preferences.value("recent", [], list))]

    def remember(self, path: str) -> None:
        self.preferences.setValue(
            "recent", list(dict.fromkeys([path, *self.recent_files]))[:MOST_RECENT_FILES]
        )

    def warm_up(self, lessons: list[str]) -> None:
        self._warm_up.begin(lessons)

    def start_in_background(self, label: str, function: str, /, *args: Any, **callbacks: Any) -> Task:
        """Ahead of any compiling."""
        task = self.background.start(label, function, *args, **callbacks)
        self._warm_up.give_way()
        return task

    def cancel(self) -> None:
        """Stop what the user is waiting for."""
        waiting = [task for worker in (self.tasks, self.background) for task in worker.queue if task.label]
        for task in waiting:
            task.cancel()
        if not waiting or self.live.stale:
            self.live.cancel()

    def toggle_pin(self) -> None:
        project = self.document.project
        pin, label = (None, _("Unpin")) if project.pin else (project.setup, _("Pin this result"))
        self.document.commit(replace(project, pin=pin), label)

    def bind(self, form: Form) -> None:
        """Let a form edit the open lesson's parameters."""
        form.edited.connect(partial(self._edit, form))
        form.finished.connect(self.end_gesture)
        form.reset.connect(self.document.reset_parameters)
        form.sweep_wanted.connect(self.sweep_wanted)

    def fill(self, form: Form, wanted: Callable[[Field], bool]) -> None:
        """Show in a form those of the open lesson's fields that `wanted` accepts."""
        picture, setup = self.live.picture, self.document.project.setup
        if picture and picture.outline.lesson == setup.lesson:
            if form.property("lesson") != setup.lesson:
                form.show_fields([])  # with whatever is half typed, dragged or animated in them
                form.setProperty("lesson", setup.lesson)
            form.show_fields([each for each in picture.fields if wanted(each)], setup.chosen)

    def change(self, lesson: str, changes: Settings, gesture: str | None = None) -> None:
        """A lesson's controls and plots stay on show until the next one's arrive, and must not set those."""
        project = self.document.project
        if lesson == project.lesson:
            fields = self.live.picture.fields if self.live.picture else []
            guesses = {each.name: each.automatic for each in fields}
            self.document.set_parameters(fixing_target(project, changes, guesses), gesture)

    def end_gesture(self) -> None:
        if self.document.in_gesture:
            self.document.end_gesture()
            self.live.refresh()  # the axes may now fit the result

    def close(self) -> None:
        self._warm_up.begin([])
        self.live.cancel()
        for worker in self.workers:
            worker.close()

    def _edit(self, form: Form, name: str, value: Any, ongoing: bool) -> None:
        self.change(form.property("lesson"), {name: value}, name if ongoing else None)
