"""The fitted model's answers for typed rows, a file, or another open dataset."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from engine.data.edits.cells import set_cells
from engine.data.edits.columns import add_columns, add_results, free_name
from engine.data.strings import matches
from engine.data.table import Column, Table
from engine.errors import InputError, Notice
from engine.project.value import Dataset
from engine.runtime.syllabus import TITLES
from engine.text import _, listing
from workbench.exports.exporter import Exporter
from workbench.jobs.tasks import Task
from workbench.language import tr
from workbench.models.table import TableModel
from workbench.panels.banners import Banner, Banners
from workbench.panels.data.view import TableView
from workbench.widgets import STRETCH, Combo, column, label, row, text_button
from workbench.workspace import Workspace

TYPED = "typed"


class PredictDialog(QDialog):
    def __init__(self, workspace: Workspace, exporter: Exporter, parent: QWidget) -> None:
        super().__init__(parent)
        self.workspace, self.exporter, project = workspace, exporter, workspace.document.project
        self._setup = project.setup
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr(_("Predict with {lesson}", lesson=TITLES[project.lesson])))
        self._tables = {each.id: each.table for each in project.datasets if each.id != project.active}
        self._inputs: list[Column] = []
        self._task: Task | None = None
        self.source = Combo(_("Rows to predict"), 20)
        self.model = TableModel(self, editable=True)
        self.view = TableView(self.model, tr(_("Rows to predict")))
        self.banners, self.message = Banners(), label(look="muted", wrap=True)
        self.answer = label(look="strong", wrap=True)
        self.file_button = text_button(_("Open a file…"), self._choose_file)
        self.export_button = text_button(_("Export…"), self._export)
        self.keep_button = text_button(_("Open as a dataset"), self._keep)
        close = text_button(_("Close"), self.reject)
        for button in (self.file_button, self.export_button, self.keep_button, close):
            button.setAutoDefault(False)
        top = row(label(_("Rows to predict")), self.source, self.file_button, STRETCH, spacing=8)
        bottom = row(STRETCH, self.export_button, self.keep_button, close)
        parts = top, self.banners, self.view, self.answer, self.message, bottom
        self.setLayout(column(*parts, margin=10, spacing=6))
        self.resize(920, 460)
        self.source.activated.connect(self._predict)
        self.model.typed.connect(self._type)
        self.view.selectionModel().currentRowChanged.connect(self._show_answer)
        self.file_button.setEnabled(False)
        self._start("model_inputs", done=self._take_inputs)

    def _start(self, function: str, *args: object, done: Callable[[Any], None]) -> None:
        self._allow_keeping(False)
        self.banners.show_banners([])
        self.message.setText(tr(_("Computing…")))
        if self._task:
            self._task.callbacks = {}
        job = f"workbench.jobs.side_jobs:{function}"
        # The live worker holds the fitted model.
        self._task = self.workspace.live.worker.start(
            _("Predicting"), job, self._setup, *args, done=done, failed=self._fail
        )

    def _allow_keeping(self, allowed: bool) -> None:
        self.keep_button.setEnabled(allowed)
        self.export_button.setEnabled(allowed)

    def _take_inputs(self, columns: list[Column]) -> None:
        """It starts on the latest open dataset that has the model's columns."""
        self._inputs = columns
        self._tables = {TYPED: Table(tuple(columns), _("Typed rows")), **self._tables}
        self.file_button.setEnabled(True)
        self._choose([id for id, table in self._tables.items() if not self._lacking(table)][-1])

    def _lacking(self, table: Table) -> list[str]:
        names = [each.name for each in self._inputs]
        return [name for name, place in zip(names, matches(names, table.names), strict=True) if place < 0]

    def _choose(self, id: str) -> None:
        self.source.offer({id: table.name for id, table in self._tables.items()}, id)
        self._predict()

    def _choose_file(self) -> None:
        folder = next((str(Path(path).parent) for path in self.workspace.recent_files), "")
        if path := QFileDialog.getOpenFileName(self, tr(_("Rows to predict")), folder)[0]:
            self.open_file(path)

    def open_file(self, path: str) -> None:
        def done(table: Table) -> None:
            self._tables[path] = table
            self._choose(path)

        doing = _("Opening {name}", name=Path(path).name)
        self.workspace.tasks.start(doing, "engine.api:load", path, done=done, failed=self._fail, client=self)

    def _predict(self) -> None:
        table = self._tables[self.source.chosen]
        self.model.show_table(table)
        self._show_results([])
        if len(lacking := self._lacking(table)) not in range(1, len(self._inputs)):
            self._start("predictions", table, done=self._take)
            return
        if self._task:
            self._task.callbacks = {}
        self._allow_keeping(False)
        self.message.clear()
        text = _("The table to predict lacks these columns: {names}.", names=listing(lacking, most=12))
        self.banners.show_banners(
            [Banner(tr(text), "error", {_("Treat them as missing"): self._add_lacking})]
        )

    def _add_lacking(self) -> None:
        table = self.model.table
        empty = [Column.of_numbers(name, np.full(len(table), np.nan)) for name in self._lacking(table)]
        self._tables[self.source.chosen] = add_columns(table, empty)
        self._predict()

    def _show_results(self, results: list[Column]) -> None:
        """The answers stand first, where they are seen without scrolling."""
        self.model.show_results(results)
        self.view.show_first(range(len(self.model.table.columns), self.model.columnCount()))
        self.view.fit_columns()
        self._show_answer()

    def _take(self, answer: tuple[list[Column], list[Notice]]) -> None:
        results, notices = answer
        self._show_results(results)
        notices = [*notices, *(notice for notice in self.model.table.notices if notice.warning)]
        self.banners.show_banners([Banner(tr(notice.text)) for notice in notices if notice.warning])
        hint = _("Type over the values, or in the last row to add one. Columns are matched by name.")
        remarks = [*(notice.text for notice in notices if not notice.warning), hint]
        self.message.setText("  ·  ".join(map(tr, remarks)))
        self._allow_keeping(True)

    def _show_answer(self) -> None:
        place = min(max(self.view.currentIndex().row(), 0), len(self.model.table) - 1)
        columns = range(len(self.model.table.columns), self.model.columnCount())[:8] if place >= 0 else ()
        parts = [
            f"{self.model.columns[each].name} = {self.model.index(place, each).data()}" for each in columns
        ]
        self.answer.setText(
            tr(_("Row {row}: {answer}", row=place + 1, answer="   ".join(parts))) if parts else ""
        )

    def _fail(self, error: InputError) -> None:
        self.message.clear()
        self.banners.show_banners([Banner(tr(error.message), "error")])

    def _type(self, position: int, place: int, text: str) -> None:
        try:
            self._tables[self.source.chosen] = set_cells(self.model.table, [position], place, [[text]])
        except InputError as error:
            self._fail(error)
            return
        self._predict()

    def _answered(self) -> Table:
        table, datasets = (
            add_results(self.model.table, self.model.results),
            self.workspace.document.project.datasets,
        )
        name = tr(_("{name} with predictions", name=table.name))
        return Table(table.columns, free_name(name, {each.table.name for each in datasets}))

    def _export(self) -> None:
        if self.exporter.save_table(self._answered()):
            self.accept()  # the window reports how it went

    def _keep(self) -> None:
        self.workspace.document.add_dataset(Dataset(self._answered()))
        self.accept()
