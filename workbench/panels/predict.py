"""The fitted model's answers for typed rows, or for another open dataset."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from engine.data.edits.cells import set_cells
from engine.data.edits.columns import add_results
from engine.data.table import Column, Table
from engine.errors import InputError, Notice
from engine.project.value import Dataset
from engine.runtime.syllabus import TITLES
from engine.text import _
from workbench.jobs.tasks import Task
from workbench.language import tr
from workbench.models.table import TableModel
from workbench.panels.data.view import TableView
from workbench.widgets import STRETCH, Combo, column, label, row, text_button
from workbench.workspace import Workspace

TYPED = "typed"


class PredictDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.workspace, project = workspace, workspace.document.project
        self._setup = project.setup
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr(_("Predict with {lesson}", lesson=TITLES[project.lesson])))
        self._tables = {each.id: each.table for each in project.datasets if each.id != project.active}
        self.source = Combo(_("Rows to predict"), 20)
        names = {TYPED: _("Typed rows"), **{id: table.name for id, table in self._tables.items()}}
        self.source.offer(names, list(names)[-1])
        self.source.currentIndexChanged.connect(self._predict)
        self.model = TableModel(self, editable=True)
        self.model.typed.connect(self._type)
        self.view = TableView(self.model, tr(_("Rows to predict")))
        self.message, self.answer = label(wrap=True), label(look="strong", wrap=True)
        self.keep_button = text_button(_("Open as a dataset"), self._keep)
        self.keep_button.setAutoDefault(False)
        close = text_button(_("Close"), self.reject)
        close.setAutoDefault(False)
        top = row(label(_("Rows to predict")), self.source, STRETCH, spacing=8)
        bottom = row(STRETCH, self.keep_button, close)
        self.setLayout(column(top, self.view, self.answer, self.message, bottom, margin=10, spacing=6))
        self.view.selectionModel().currentRowChanged.connect(self._show_answer)
        self.resize(860, 400)
        self._task: Task | None = None
        self._start("model_inputs", done=self._take_inputs)

    def _start(self, function: str, *args: object, done: object) -> None:
        assert callable(done)
        self.keep_button.setEnabled(False)
        self.message.setText(tr(_("Computing…")))
        if self._task:
            self._task.callbacks = {}
        # The live worker holds the fitted model.
        self._task = self.workspace.live.worker.start(
            _("Predicting"),
            f"workbench.jobs.side_jobs:{function}",
            self._setup,
            *args,
            done=done,
            failed=self._fail,
        )

    def _take_inputs(self, columns: list[Column]) -> None:
        self._tables[TYPED] = Table(tuple(columns), _("Typed rows"))
        self._predict()

    def _predict(self) -> None:
        if TYPED not in self._tables:
            return
        table = self._tables[self.source.chosen]
        if not self.model.show_table(table):
            self.view.fit_columns()
        self.model.show_results(())
        self._show_answer()
        self._start("predictions", table, done=self._take)

    def _take(self, answer: tuple[list[Column], list[Notice]]) -> None:
        results, notices = answer
        self.model.show_results(results)
        self.view.fit_columns()
        hint = _("Type over the values, or in the last row to add one. Columns are matched by name.")
        self.message.setText(" ".join(tr(notice.text) for notice in notices) or tr(hint))
        self.keep_button.setEnabled(True)
        self._show_answer()

    def _show_answer(self) -> None:
        """The results may be far to the right, so the current row's are repeated below the table."""
        place = min(max(self.view.currentIndex().row(), 0), len(self.model.table) - 1)
        columns = range(len(self.model.table.columns), self.model.columnCount())[:8] if place >= 0 else ()
        parts = [
            f"{self.model.columns[each].name} = {self.model.index(place, each).data()}" for each in columns
        ]
        self.answer.setText(
            tr(_("Row {row}: {answer}", row=place + 1, answer="   ".join(parts))) if parts else ""
        )

    def _fail(self, error: InputError) -> None:
        self.message.setText(tr(error.message))

    def _type(self, position: int, place: int, text: str) -> None:
        try:
            self._tables[self.source.chosen] = set_cells(self.model.table, [position], place, [[text]])
        except InputError as error:
            self._fail(error)
            return
        self._predict()

    def _keep(self) -> None:
        table = add_results(self.model.table, self.model.results)
        named = Table(table.columns, tr(_("{name} with predictions", name=table.name)))
        self.workspace.document.add_dataset(Dataset(named))
        self.accept()
