"""After an install, runs every lesson once in the background, so that numba has compiled its kernels."""

import sys
from importlib.metadata import version

from PySide6.QtCore import QObject, QSettings

from workbench.jobs.tasks import Task, Tasks
from workbench.models.live import Live


class WarmUp(QObject):
    def __init__(self, worker: Tasks, live: Live, preferences: QSettings) -> None:
        super().__init__()
        self._worker, self._live, self._preferences = worker, live, preferences
        self._waiting: list[str] = []
        self._task: Task | None = None
        self._checked = False
        live.state_changed.connect(self._go_on)
        worker.changed.connect(self._go_on)

    def begin(self, lessons: list[str]) -> None:
        self._waiting = lessons

    def give_way(self) -> None:
        """The lesson in hand is run again later."""
        if self._task in self._worker.queue and self._task:
            self._task.cancel()

    def _go_on(self) -> None:
        if not self._waiting or self._worker.queue or self._live.picture is None or not self._live.is_idle:
            return
        if not self._checked:
            self._checked = True
            if self._preferences.value("compiled") == _install():
                self._waiting = []
                return
        function = "workbench.jobs.side_jobs:warm_up"
        self._task = self._worker.start(
            "", function, self._waiting[0], done=self._tick_off, failed=self._tick_off
        )

    def _tick_off(self, _outcome: object) -> None:
        self._waiting = self._waiting[1:]
        if not self._waiting:
            self._preferences.setValue("compiled", _install())


def _install() -> str:
    return f"{version('lecture-workbench')} {version('numba')} {sys.prefix}"
