"""Reads in a worker, so that the window stays alive and a failure leaves the open data alone."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from engine.data.edits.columns import blank_table, free_name
from engine.data.table import Table
from engine.errors import Fix, InputError, Notice
from engine.project.value import Dataset, Settings
from engine.text import _
from workbench.jobs.tasks import Tasks
from workbench.language import tr
from workbench.models.document import Document
from workbench.panels.importing.options import OptionsDialog

# The tables that are just as they were read, with their text if pasted. They outlive the window.
_unedited: WeakKeyDictionary[Table, str] = WeakKeyDictionary()


class Importer(QObject):
    opened = Signal(str)  # the path
    failed = Signal(str)  # a translated message

    def __init__(self, document: Document, tasks: Tasks, parent_widget: QWidget) -> None:
        super().__init__(parent_widget)
        self._document, self._tasks, self._parent = document, tasks, parent_widget
        self._refused: tuple[str, Settings] | None = None  # a file that other options might open
        document.table_changed.connect(self._forget_refusal)

    def open(self, path: str | Path, options: Settings | None = None) -> None:
        self._read(os.path.abspath(os.path.expanduser(path)), "", options or {})

    @property
    def can_retry(self) -> bool:
        """Whether other options might open the file that has just been refused."""
        return self._refused is not None

    def paste(self) -> None:
        """The clipboard's cells as a new dataset."""
        if (text := QGuiApplication.clipboard().text()).strip():
            self._read("", text, {})
        else:
            self.failed.emit(tr(_("There is nothing to paste. Copy some cells in a spreadsheet first.")))

    def new_table(self) -> None:
        self._document.add_dataset(Dataset(self._named(blank_table())))

    def show_options(self) -> None:
        """For the file that has just been refused, else for the active dataset's."""
        dataset = None if self._refused else self._document.project.dataset
        path, options = self._refused or ((dataset.path, dataset.options) if dataset else ("", {}))
        if not path:
            self.failed.emit(tr(_("Import options apply to data from a file. Open a file first.")))
            return
        dialog = OptionsDialog(self._parent, self._tasks, path, options)
        dialog.chosen.connect(partial(self._read, path, "", previous=dataset))
        dialog.open()

    def apply(self, fix: Fix) -> None:
        """Read the active dataset again, with the fix's options."""
        dataset = self._document.project.dataset
        if dataset is None:
            return
        text = _unedited.get(dataset.table, "")
        if not dataset.path and not text:
            self.failed.emit(
                tr(_("These cells were pasted and then edited. Undo the edits or paste them again."))
            )
            return
        # What was chosen for one sheet does not suit another.
        options = fix.changes if "sheet" in fix.changes else {**dataset.options, **fix.changes}
        self._read(dataset.path, text, options, dataset)

    def _read(self, path: str, text: str, options: Settings, previous: Dataset | None = None) -> None:
        def done(table: Table) -> None:
            self._show(Dataset(table, path=path, options=options), text, previous)

        def failed(error: InputError) -> None:
            self._refused = (path, options) if path and Path(path).exists() else None
            self.failed.emit(tr(error.message))

        label = _("Opening {name}", name=Path(path).name) if path else _("Reading the pasted cells")
        function = "engine.data.readers:read" if path else "engine.data.readers:read_text"
        self._tasks.start(label, function, path or text, done=done, failed=failed, **options)

    def _show(self, dataset: Dataset, text: str, previous: Dataset | None) -> None:
        """A fresh reading replaces the former one, unless that would lose edits."""
        project, table = self._document.project, dataset.table
        former = next((each for each in project.datasets if previous and each.id == previous.id), None)
        if former and former.table in _unedited:
            table = replace(table, name=former.table.name)
            if table.names == former.table.names:  # so the lessons' settings still fit
                dataset = replace(dataset, id=former.id)
            else:
                project = project.without_dataset(former.id)
        else:
            if former:
                kept = _("The earlier table stays open as “{name}”, with any edits.", name=former.table.name)
                table = replace(table, notices=(Notice(kept, warning=True), *table.notices))
            table = self._named(table)
        _unedited[table] = text
        self._document.commit(project.with_dataset(replace(dataset, table=table)), _("Open data"))
        if dataset.path:
            self.opened.emit(dataset.path)

    def _named(self, table: Table) -> Table:
        taken = {each.table.name for each in self._document.project.datasets}
        return replace(table, name=free_name(table.name, taken))

    def _forget_refusal(self) -> None:
        self._refused = None
