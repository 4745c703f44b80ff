"""What outlives any one window: the document, the workers and the user's preferences."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal

from engine.runtime.fields import Field
from workbench.forms.form import Form
from workbench.jobs.tasks import Tasks
from workbench.models.document import Document
from workbench.models.live import Live


class Workspace(QObject):
    complained = Signal(str)  # a failure to show in place, in the interface's language
    announced = Signal(str)  # a success, for the status line
    sweep_wanted = Signal(str)

    def __init__(self, preferences: QSettings) -> None:
        super().__init__()
        self.preferences = preferences
        self.document = Document()
        self.live = Live(self.document)
        self.tasks = Tasks()  # reading, saving, exporting and typesetting
        self.background = Tasks(background=True)  # sweeps and compiling, which yield to the rest

    @property
    def workers(self) -> tuple[Tasks, ...]:
        return self.live.worker, self.tasks, self.background

    def bind(self, form: Form) -> None:
        """Let a form edit the open lesson's parameters."""
        form.edited.connect(self._edit)
        form.finished.connect(self.end_gesture)
        form.reset.connect(self.document.reset_parameters)
        form.sweep_wanted.connect(self.sweep_wanted)

    def fill(self, form: Form, wanted: Callable[[Field], bool]) -> None:
        """Show in a form those of the open lesson's fields that `wanted` accepts."""
        picture, setup = self.live.picture, self.document.project.setup
        if picture and picture.outline.lesson == setup.lesson:
            form.show_fields([each for each in picture.fields if wanted(each)], {**setup.shared, **setup.settings})

    def end_gesture(self) -> None:
        if self.document.in_gesture:
            self.document.end_gesture()
            self.live.refresh()  # the axes may now fit the result

    def close(self) -> None:
        self.live.cancel()
        for worker in self.workers:
            worker.close()

    def _edit(self, name: str, value: Any, ongoing: bool) -> None:
        self.document.set_parameters({name: value}, name if ongoing else None)
