"""The small questions that some edits ask. Each dialog calls back with the answer and deletes itself."""

from collections.abc import Callable, Sequence
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from engine.data.edits.rows import CONDITIONS, conditions_for
from engine.data.table import Column, Table
from engine.text import _
from workbench.language import tr

MOST_OFFERED_VALUES = 200


class Question(QDialog):
    """A form above a row of buttons, the first of which answers to Enter."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(340)
        self.form, self.buttons = QFormLayout(), QDialogButtonBox()
        self.buttons.addButton(tr(_("Cancel")), QDialogButtonBox.ButtonRole.RejectRole)
        self.buttons.rejected.connect(self.reject)
        self.buttons.accepted.connect(self.accept)
        self.body = QVBoxLayout(self)
        self.body.addLayout(self.form)
        self.body.addWidget(self.buttons)

    def add_field(self, label: str, field: QWidget) -> None:
        field.setAccessibleName(tr(label))
        self.form.addRow(tr(label), field)
        if self.form.rowCount() == 1:
            field.setFocus()

    def add_answer(self, label: str, answer: Callable[[], object]) -> QPushButton:
        button = self.buttons.addButton(tr(label), QDialogButtonBox.ButtonRole.AcceptRole)
        button.setDefault(len(self.buttons.buttons()) == 2)
        button.clicked.connect(lambda: answer())
        return button


def ask_name(parent: QWidget, name: str, answer: Callable[[str], object]) -> None:
    question, field = Question(parent, _("Rename the column")), QLineEdit(name)
    field.selectAll()
    question.add_field(_("Column name"), field)
    question.add_answer(_("Rename"), lambda: answer(field.text()))
    question.open()


def ask_order(parent: QWidget, levels: Sequence[str], answer: Callable[[list[str]], object]) -> None:
    question, items = Question(parent, _("Order the categories")), QListWidget()
    items.addItems(list(levels))
    items.setDragDropMode(QListWidget.DragDropMode.InternalMove)
    items.setCurrentRow(0)
    question.form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
    question.add_field(_("From lowest to highest. Drag to reorder."), items)

    def move(step: int) -> None:
        row = items.currentRow()
        if 0 <= row + step < items.count():
            items.insertItem(row + step, items.takeItem(row))
            items.setCurrentRow(row + step)

    movers = QHBoxLayout()
    for label, step in ((_("Move up"), -1), (_("Move down"), 1)):
        button = QPushButton(tr(label), autoDefault=False)
        button.clicked.connect(lambda _checked, step=step: move(step))
        movers.addWidget(button)
    question.form.addRow(movers)
    question.add_answer(
        _("Set the order"), lambda: answer([items.item(row).text() for row in range(items.count())])
    )
    question.open()


def _offer_values(box: QComboBox, column: Column) -> None:
    box.clear()
    box.addItems(list(islice(column.levels, MOST_OFFERED_VALUES)) if column.is_categorical else [])


def _value_box(placeholder: str = "") -> QComboBox:
    box, field = QComboBox(), QLineEdit(placeholderText=tr(placeholder))
    box.setLineEdit(field)
    box.setCompleter(None)  # type: ignore[arg-type]  # it would finish "A" as "Adelie"
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


def ask_replacement(parent: QWidget, column: Column, answer: Callable[[str, str], object]) -> None:
    question = Question(parent, _("Replace a value in “{name}”", name=column.name))
    old, new = (_value_box(_("(missing)")) for _each in range(2))
    for label, box in ((_("Replace"), old), (_("Replace with"), new)):
        _offer_values(box, column)
        box.setCurrentIndex(-1)
        question.add_field(label, box)
    question.add_answer(_("Replace"), lambda: answer(old.currentText(), new.currentText()))
    question.open()


def ask_condition(
    parent: QWidget,
    table: Table,
    name: str,
    keep: Callable[[str, str, str], object],
    select: Callable[[str, str, str], object],
) -> None:
    question, names, conditions, value = (
        Question(parent, _("Filter rows")),
        QComboBox(),
        QComboBox(),
        _value_box(),
    )
    names.setSizeAdjustPolicy(value.sizeAdjustPolicy())
    names.addItems(table.names)
    names.setCurrentText(name)

    def follow_column() -> None:
        column = table.columns[names.currentIndex()]
        conditions.clear()
        for condition in conditions_for(column):
            conditions.addItem(tr(CONDITIONS[condition]), condition)
        _offer_values(value, column)

    def given() -> tuple[str, str, str]:
        return names.currentText(), conditions.currentData(), value.currentText()

    names.currentIndexChanged.connect(follow_column)
    conditions.currentIndexChanged.connect(
        lambda: value.setEnabled(conditions.currentData() not in ("missing", "present"))
    )
    follow_column()
    for label, field in ((_("Column"), names), (_("Condition"), conditions), (_("Compare with"), value)):
        question.add_field(label, field)
    question.add_answer(_("Keep these rows"), lambda: keep(*given()))
    question.add_answer(_("Select them"), lambda: select(*given()))
    question.open()


def ask_sample(parent: QWidget, table: Table, answer: Callable[[int, int, str | None], object]) -> None:
    question = Question(parent, _("Take a random sample"))
    count = QSpinBox(minimum=1, maximum=len(table), value=min(max(len(table) // 2, 1), 10_000))
    seed, stratified = QSpinBox(maximum=2**31 - 1), QCheckBox()
    question.add_field(_("Rows"), count)
    question.add_field(_("Seed"), seed)
    target = next((column.name for column in table.with_role("target") if column.is_categorical), None)
    if target:
        stratified.setChecked(True)
        question.add_field(_("Keep the class shares"), stratified)
    question.add_answer(
        _("Keep these rows"),
        lambda: answer(count.value(), seed.value(), target if stratified.isChecked() else None),
    )
    question.open()
