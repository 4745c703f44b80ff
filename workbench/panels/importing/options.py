"""The import options beside a live preview of the file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from engine.data.import_options import OPTIONS, Preview, WordList
from engine.data.table import Table
from engine.errors import InputError
from engine.project.value import Settings
from engine.runtime.parameters import Choice, Flag, Integer, Parameter
from engine.text import _
from workbench.jobs.tasks import Task, Tasks
from workbench.language import tr
from workbench.models.table import TableModel
from workbench.panels.data.dialogs import Question
from workbench.panels.data.view import TableView

PAUSE_MS = 150
PATIENCE_MS = 2000  # a stale preview is left to finish, which is quicker than a new worker
AUTOMATIC = -1  # in a spin box
FOR_TEXT_ONLY = ("encoding", "separator", "quotes")


class OptionsDialog(Question):
    chosen = Signal(object)  # the options that differ from their defaults

    def __init__(self, parent: QWidget, tasks: Tasks, path: str, options: Settings) -> None:
        super().__init__(parent, _("Import options for {name}", name=Path(path).name))
        self._tasks, self._path = tasks, path
        self._task: Task | None = None
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._ask_for_preview)
        self.fields = {
            name: self._field(each, each.clean(options.get(name, each.default)))
            for name, each in OPTIONS.items()
        }
        for name, field in self.fields.items():
            field.setToolTip(tr(OPTIONS[name].kind.help))
            field.setFixedWidth(32 * self.fontMetrics().averageCharWidth())
            self.add_field(OPTIONS[name].kind.label, field)
        self.form.setRowVisible(self.fields["sheet"], False)
        self.model = TableModel(self)
        self.view = TableView(self.model, tr(_("Preview")))
        self.view.setFrameShape(TableView.Shape.StyledPanel)
        self.remarks = QPlainTextEdit(readOnly=True)
        self.remarks.setAccessibleName(tr(_("Remarks on the file")))
        self.remarks.setFixedHeight(6 * self.fontMetrics().height())
        self.open_button = self.add_answer(
            _("Open with these options"), lambda: self.chosen.emit(self.options)
        )
        preview, beside = QVBoxLayout(), QHBoxLayout()
        preview.addWidget(self.view)
        preview.addWidget(self.remarks)
        self.body.removeItem(self.form)
        beside.addLayout(self.form)
        beside.addLayout(preview, stretch=1)
        self.body.insertLayout(0, beside)
        self.resize(1000, 500)
        self.finished.connect(self._stop)
        self._ask_for_preview()

    @property
    def options(self) -> dict[str, Any]:
        values = {name: OPTIONS[name].clean(_value(field)) for name, field in self.fields.items()}
        return {
            name: value
            for name, value in values.items()
            if value != OPTIONS[name].clean(OPTIONS[name].default)
        }

    def _field(self, parameter: Parameter, value: Any) -> QWidget:
        kind = parameter.kind
        if isinstance(kind, WordList):
            line = QLineEdit(WordList.typed(value))
            line.textChanged.connect(self._changed)
            return line
        if isinstance(kind, Flag):
            check = QCheckBox()
            check.setChecked(value)
            check.toggled.connect(self._changed)
            return check
        if isinstance(kind, Integer):
            spin = QSpinBox(minimum=AUTOMATIC, maximum=int(kind.high))
            spin.setSpecialValueText(tr(_("Automatic")))
            spin.setValue(AUTOMATIC if value is None else value)
            spin.valueChanged.connect(self._changed)
            return spin
        box = QComboBox()
        box.addItem(tr(_("Automatic")))
        for option, label in {**({value: value} if value else {}), **_labels(parameter)}.items():
            box.addItem(tr(label), option)
        box.setCurrentIndex(max(box.findData(value), 0))
        box.currentIndexChanged.connect(self._changed)
        return box

    def _changed(self) -> None:
        self._pause.start()

    def _stop(self) -> None:
        self._pause.stop()
        if self._task:
            self._task.cancel(PATIENCE_MS)

    def _ask_for_preview(self) -> None:
        self._stop()
        self._task = self._tasks.start(
            _("Preview"),
            "engine.data.readers:preview",
            self._path,
            self.options,
            done=self._show,
            failed=self._refuse,
        )

    def _refuse(self, error: InputError) -> None:
        self._show(Preview(None, {}, [], error.message))

    def _show(self, preview: Preview) -> None:
        table = Table(()) if preview.table is None else preview.table
        self.model.show_table(Table(()))
        self.model.show_table(table)
        self.view.fit_columns()
        self.remarks.setPlainText(
            "\n".join(
                map(tr, [preview.refusal] if preview.refusal else [each.text for each in table.notices])
            )
        )
        self.open_button.setEnabled(not preview.refusal)
        if preview.sheets:
            self._offer_sheets(preview.sheets)
        for name, field in self.fields.items():
            found = preview.found.get(name)
            if _value(field) is None:
                shown = _labels(OPTIONS[name]).get(found, found) if isinstance(found, str) else found
                text = tr(_("Automatic") if found is None else _("Automatic: {value}", value=shown))
                if isinstance(field, QComboBox):
                    field.setItemText(0, text)
                elif isinstance(field, QSpinBox):
                    field.setSpecialValueText(text)

    def _offer_sheets(self, sheets: list[str]) -> None:
        box = self.fields["sheet"]
        assert isinstance(box, QComboBox)
        for sheet in sheets:
            if box.findData(sheet, flags=Qt.MatchFlag.MatchExactly) < 0:
                box.addItem(sheet, sheet)
        self.form.setRowVisible(box, True)
        for name in FOR_TEXT_ONLY:
            self.form.setRowVisible(self.fields[name], False)


def _labels(parameter: Parameter) -> Mapping[str, str]:
    kind = parameter.kind
    return kind.options if isinstance(kind, Choice) and not callable(kind.options) else {}


def _value(field: QWidget) -> Any:
    if isinstance(field, QLineEdit):
        return field.text()
    if isinstance(field, QCheckBox):
        return field.isChecked()
    if isinstance(field, QSpinBox):
        return None if field.value() == AUTOMATIC else field.value()
    assert isinstance(field, QComboBox)
    return field.currentData()
