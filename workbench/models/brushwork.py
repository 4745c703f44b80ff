"""Applies the brush's strokes to the open table, in order."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from engine.data.edits.columns import sharing
from engine.data.painting import Stroke, painted_over
from engine.data.table import Table
from engine.errors import InputError
from engine.text import _
from workbench.jobs.tasks import Task, Tasks
from workbench.language import tr
from workbench.models.document import Document
from workbench.models.table_work import work_on_table

MOST_CELLS_AT_ONCE = 1_000_000


class Brushwork(QObject):
    refused = Signal(str)  # a translated message
    finished = Signal()  # the brush is lifted, and every stroke is in the table

    def __init__(self, document: Document, tasks: Tasks) -> None:
        super().__init__()
        self._document, self._tasks = document, tasks
        self._waiting: list[Stroke] = []  # made while the worker is busy with earlier ones
        self._target: str | None = None
        self._task: Task | None = None
        self._is_lifted = True
        tasks.changed.connect(self._follow_cancel)

    def paint(self, stroke: Stroke, target: str | None) -> None:
        self._waiting.append(stroke)
        self._target, self._is_lifted = target, False
        self._carry_on()

    def lift(self) -> None:
        self._is_lifted = True
        self._carry_on()

    def _carry_on(self) -> None:
        if self._task:
            return
        table, strokes, self._waiting = self._document.table, self._waiting, []
        if table is None or not strokes:
            if self._is_lifted:
                self.finished.emit()
            return
        self._task = work_on_table(
            self._document,
            self._tasks,
            _("Paint"),
            painted_over,
            table,
            strokes,
            self._target,
            at_once=len(table) * len(table.columns) <= MOST_CELLS_AT_ONCE,
            done=partial(self._take, table),
            refused=self._refuse,
        )

    def _take(self, before: Table, after: Table) -> None:
        self._task = None
        if after.token != before.token:
            self._document.edit_table(sharing(after, before), _("Paint"), gesture="paint")
        self._carry_on()

    def _refuse(self, error: InputError) -> None:
        self._give_up()
        self.refused.emit(tr(error.message))

    def _follow_cancel(self) -> None:
        if self._task and not self._task.callbacks:
            self._give_up()

    def _give_up(self) -> None:
        self._task, self._waiting = None, []
        self._carry_on()
