"""Applies edits to the open table, and says what they did."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QObject, Signal

from engine.data.edits.columns import sharing
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.project.roles import keeping_target
from engine.text import _
from workbench.jobs.tasks import Tasks
from workbench.language import tr
from workbench.models.document import Document
from workbench.models.table_work import work_on_table

# Work is counted in copied cells, of which the window can spare the time for this many.
MOST_WORK_AT_ONCE = 2_500_000
WORK_PER_COLUMN = 2000
WORK_PER_WORD = 200
SORTING = 15  # times the work of copying


def copying(columns: Iterable[Column]) -> int:
    return sum(len(column.values) + WORK_PER_COLUMN for column in columns)


def rewording(columns: Iterable[Column]) -> int:
    """The work of an edit that also goes through the columns' categories."""
    return sum(copying([column]) + WORK_PER_WORD * len(column.levels) for column in columns)


class Editor(QObject):
    said = Signal(str, bool)  # a translated remark, and whether it is a refusal

    def __init__(self, document: Document, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self.document, self._tasks = document, tasks

    @property
    def table(self) -> Table:
        return Table(()) if self.document.table is None else self.document.table

    def compute(
        self, label: str, function: Callable[..., Any], *args: Any, work: int, done: Callable[[Any], None]
    ) -> None:
        small = work <= MOST_WORK_AT_ONCE
        work_on_table(
            self.document, self._tasks, label, function, *args, at_once=small, done=done, refused=self._refuse
        )

    def edit(
        self,
        label: str,
        function: Callable[..., Table],
        *args: Any,
        work: int = 0,
        renamed: Mapping[str, str] | None = None,
        sets_roles: bool = False,
    ) -> None:
        """Replace the table by `function(table, *args)`, as one step that can be undone."""
        before = self.table

        def commit(after: Table) -> None:
            if after.token == before.token:
                self.said.emit(tr(_("Nothing needed changing.")), False)
                return
            after = keeping_target(before, sharing(after, before), renamed or {})
            self.document.edit_table(after, label, renamed=renamed)
            if sets_roles:
                self.document.choose_by_roles(before)
            self.said.emit(tr(_outcome(before, after)), False)

        self.compute(label, function, before, *args, work=work, done=commit)

    def _refuse(self, error: InputError) -> None:
        self.said.emit(tr(error.message), True)


def _outcome(before: Table, after: Table) -> str:
    """What the edit did that the user may not see."""
    if len(after) < len(before):
        return _("Rows removed: {count:,}.", count=len(before) - len(after))
    if len(after) > len(before):
        return ""
    pairs = [(before[each.name], each) for each in after.columns if each.name in before]
    gained = sum(new.missing_count - old.missing_count for old, new in pairs if new.token != old.token)
    if gained > 0:
        return _("Cells that became missing: {count:,}.", count=gained)
    if gained < -1:
        return _("Missing cells filled: {count:,}.", count=-gained)
    if added := [each for each in after.columns[len(before.columns) :] if each.role == "ignored"]:
        return _("Added as ignored. Choose “{name}” under Features or Target to use it.", name=added[0].name)
    return ""
