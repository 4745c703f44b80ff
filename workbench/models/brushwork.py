"""Applies the brush's strokes to the open table: at once when it is small, and in a worker when it is not."""

from PySide6.QtCore import QObject, Signal

from engine.data.edits.columns import sharing
from engine.data.painting import Stroke, painted_over
from engine.data.table import Table
from engine.errors import InputError
from engine.text import _
from workbench.jobs.tasks import Task, Tasks
from workbench.language import tr
from workbench.models.document import Document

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
        elif len(table) * len(table.columns) > MOST_CELLS_AT_ONCE:
            self._task = self._tasks.start(
                _("Paint"),
                "engine.data.painting:painted_over",
                table,
                strokes,
                self._target,
                done=lambda after: self._take(table, after),
                failed=self._refuse,
            )
        else:
            try:
                self._take(table, painted_over(table, strokes, self._target))
            except InputError as error:
                self._refuse(error)

    def _take(self, before: Table, after: Table) -> None:
        if self._document.table is not before:
            cause = _("The table changed meanwhile, so this was not done: {edit}", edit=_("Paint"))
            self._refuse(InputError(cause))
            return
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
