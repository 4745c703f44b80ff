"""The status line: what was done to the data, how long it took, and what is running."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from engine.text import _
from workbench.jobs.tasks import Task
from workbench.language import tr
from workbench.widgets import Line, label, make, text_button
from workbench.workspace import Workspace

BUSY_AFTER_MS = 300
ANNOUNCEMENT_MS = 6000


class StatusLine(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(sizeGripEnabled=False)
        self.workspace, self.live = workspace, workspace.live
        self.line, self.doing, self.time = Line(look="muted"), label(), label(look="muted")
        self.bar = make(QProgressBar, textVisible=False, accessibleName=tr(_("Progress")))
        self.bar.setFixedSize(120, 10)
        self.cancel_button = text_button(_("Cancel"), workspace.cancel)
        self.setContentsMargins(6, 0, 6, 0)
        self.setFixedHeight(self.fontMetrics().height() + 9)
        self.cancel_button.setFixedHeight(self.fontMetrics().height() + 4)
        self.addWidget(self.line, 1)
        for widget in (self.doing, self.bar, self.cancel_button, self.time):
            self.addPermanentWidget(widget)
        self._watched: Task | None = None
        self._patience = QTimer(self, singleShot=True, interval=BUSY_AFTER_MS)
        self._patience.timeout.connect(self._show_busy)
        self.live.picture_changed.connect(self._refresh)
        self.live.details_changed.connect(self._refresh)
        workspace.announced.connect(self._announce)
        for worker in workspace.workers:
            worker.changed.connect(self._follow_work)
        self._show_busy()

    def _announce(self, text: str) -> None:
        self.showMessage(tr(text), ANNOUNCEMENT_MS)

    def _refresh(self) -> None:
        picture, dataset = self.live.picture, self.workspace.document.project.dataset
        read = [notice for notice in dataset.table.notices if not notice.fix] if dataset else []
        notices = [*(self.live.notices if picture and not picture.refusal else ()), *read]
        self.line.say("  ·  ".join(tr(notice.text) for notice in notices if not notice.warning))
        if picture and picture.finished:
            seconds = picture.seconds
            self.time.setText(f"{max(seconds * 1000, 1):.0f} ms" if seconds < 1 else f"{seconds:.1f} s")

    def _running(self) -> Task | None:
        workers = self.workspace.tasks, self.live.worker, self.workspace.background
        return next((task for each in workers for task in each.queue if task.label and task.callbacks), None)

    def _follow_work(self) -> None:
        task, before = self._running(), self._watched
        self._watched = task
        if task is None or self.bar.isVisible():
            self._patience.stop()
            self._show_busy()
        elif task is not before:
            self._patience.start()

    def _show_busy(self) -> None:
        task = self._watched
        for widget in (self.doing, self.bar, self.cancel_button):
            widget.setVisible(task is not None)
        self.time.setVisible(task is None)
        if task:
            self.doing.setText(tr(task.label))
            self.bar.setUpdatesEnabled(False)  # or it would repaint the whole window on the spot
            self.bar.setRange(0, 0 if task.progress is None else 100)
            self.bar.setValue(round(100 * (task.progress or 0)))
            self.bar.setUpdatesEnabled(True)
