"""Work done while the user is idle, so that the first click on a lesson is as quick as the second.

The live worker imports the large libraries. After an install, the background worker also runs every
lesson once, so that numba has its kernels on disk.
"""

import sys
from importlib.metadata import version

from PySide6.QtCore import QObject, QSettings, QTimer

from workbench.jobs.tasks import Task, Tasks
from workbench.models.live import Live

IDLE_MS = 700
# In small steps, since a request has to wait for the import in hand.
LIBRARIES = (
    "scipy.special",
    "scipy.sparse.linalg",
    "scipy.spatial",
    "scipy.optimize",
    "scipy.stats",
    "pandas",
    "sklearn.svm",
)


class WarmUp(QObject):
    def __init__(self, worker: Tasks, live: Live, preferences: QSettings) -> None:
        super().__init__()
        self._worker, self._live, self._preferences = worker, live, preferences
        self._waiting: list[str] = []
        self._task: Task | None = None
        self._checked = False
        self._libraries: list[str] = []
        self._idle = QTimer(self, singleShot=True, interval=IDLE_MS)
        self._idle.timeout.connect(self._preload)
        live.state_changed.connect(self._idle.start)
        live.state_changed.connect(self._go_on)
        worker.changed.connect(self._go_on)

    def begin(self, lessons: list[str]) -> None:
        self._waiting, self._libraries = lessons, list(LIBRARIES) if lessons else []

    def give_way(self) -> None:
        """The lesson in hand is run again later."""
        if self._task in self._worker.queue and self._task:
            self._task.cancel()

    def _preload(self, _outcome: object = None) -> None:
        live = self._live
        if self._libraries and live.is_idle and not live.document.in_gesture and not self._idle.isActive():
            live.worker.start(
                "", "workbench.jobs.side_jobs:preload", self._libraries.pop(0), done=self._preload
            )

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
