"""Keeps a copy of unsaved work, a few seconds behind."""

import time
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from engine.errors import InputError
from engine.project.value import Project
from engine.text import _
from workbench.jobs.tasks import Task, Tasks
from workbench.keeping.recovery import Slot
from workbench.language import tr

DELAY_MS = 2000
RETRY_MS = 30_000
REST = 10  # times as long as the last autosave took, so that large data does not keep the disk busy


class Autosave(QObject):
    failed = Signal(str)

    def __init__(self, tasks: Tasks, slot: Slot) -> None:
        super().__init__()
        self.slot, self._tasks = slot, tasks
        self._work: tuple[Project, Path | None] | None = None
        self._task: Task | None = None
        self._delay_ms, self._has_failed = DELAY_MS, False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)

    def keep(self, project: Project, origin: Path | None) -> None:
        self._work = project, origin
        if not self._timer.isActive():  # not restarted, or steady work would never be saved
            self._timer.start(self._delay_ms)

    def clear(self) -> None:
        """There is nothing unsaved."""
        self._timer.stop()
        self._work = None
        if self._task:
            self._task.cancel(RETRY_MS)
        self._task = None
        self.slot.discard()

    def _write(self) -> None:
        assert self._work
        if self._task in self._tasks.queue:
            self._timer.start(self._delay_ms)
            return
        (project, origin), began = self._work, time.monotonic()
        try:
            self.slot.prepare(origin)
        except OSError as error:
            self._fail(InputError(f"{error.strerror}: {self.slot.folder.parent}"))
            return

        def done(_nothing: None) -> None:
            self._has_failed = False
            self._delay_ms = min(max(DELAY_MS, round(1000 * REST * (time.monotonic() - began))), RETRY_MS)

        function = "engine.project.file:save_project"
        self._task = self._tasks.start(
            "", function, project, self.slot.file, quick=True, done=done, failed=self._fail
        )

    def _fail(self, error: InputError) -> None:
        if not self._has_failed:
            self.failed.emit(
                tr(_("Autosave failed, so save your work yourself. {reason}", reason=error.message))
            )
        self._has_failed = True
        self._timer.start(RETRY_MS)
