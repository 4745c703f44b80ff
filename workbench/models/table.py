"""A table, with a lesson's results beside it, as a Qt item model. Cells are formatted only when drawn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication

from engine.arrays import Ints
from engine.data.edits.columns import free_name
from engine.data.table import ROLE_LABELS, TYPE_LABELS, Column, Role, Table
from engine.text import _
from workbench.language import tr
from workbench.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
ItemRole = Qt.ItemDataRole
ROOT = QModelIndex()
DETAIL = ItemRole.UserRole  # the header's second line
MOST_SHOWN_LETTERS = 200
MOST_TOOLTIP_LETTERS = 1000
SHOWN_DIGITS = 7


class TableModel(QAbstractTableModel):
    """An editable model ends in a spare row, where typing adds a row. It reports edits and makes none."""

    typed = Signal(int, int, str)  # position in the table, column, text

    def __init__(self, parent: QObject, editable: bool = False) -> None:
        super().__init__(parent)
        self.editable = editable
        self.table = Table(())
        self.columns: Sequence[Column] = ()  # the table's, then the results
        self.order: Ints | None = None  # the position of the row shown at each place
        self.sorted_by: tuple[str, bool] | None = None  # the column, and whether descending
        self._target: str | None = None
        self._is_marked = np.zeros(0, bool)
        self._rows = 0

    def show_table(self, table: Table) -> bool:
        """Keep the order, scroll position and current cell if the rows are the same or more. Says if so."""
        before = self.table
        rows = len(table) + (self.editable and bool(table.columns))
        self._is_marked = np.zeros(rows, bool)
        if not table.continues(before) or not before.columns or not table.columns:
            self.beginResetModel()
            self.table, self.columns, self._rows, self.order = table, table.columns, rows, None
            self.sorted_by = None
            self.endResetModel()
            return False
        if self.sorted_by and self.sorted_by[0] not in table:
            self.sorted_by = None
        if self.order is not None and rows > self._rows:
            self.order = np.concatenate([self.order, np.arange(len(before), len(table))])
        self.table = table
        self._show_columns(table.columns)
        if rows > self._rows:
            self.beginInsertRows(ROOT, self._rows, rows - 1)
            self._rows = rows
            self.endInsertRows()
            self.headerDataChanged.emit(Qt.Orientation.Vertical, len(before), len(before))  # the spare row
        return True

    def show_results(self, results: Sequence[Column]) -> None:
        """A result that shares a column's name is shown under the name it would get if added."""
        table = self.table
        named = (
            replace(each, name=free_name(each.name, table)) if each.name in table else each
            for each in results
            if len(each.values) == len(table)
        )
        self._show_columns((*table.columns, *named))

    def show_order(self, order: Ints | None, sorted_by: tuple[str, bool] | None = None) -> None:
        self.order, self.sorted_by = order, sorted_by
        self._repaint()
        if self._rows:
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, self._rows - 1)

    def show_target(self, name: str | None) -> None:
        if name != self._target:
            self._target = name
            self._repaint()

    def role(self, column: Column) -> Role:
        """The lesson may have a target that the table does not declare."""
        return "target" if column.name == self._target else column.role

    def mark(self, positions: Ints) -> None:
        """Tint these rows. A Qt selection could not hold a million scattered ones."""
        self._is_marked = np.zeros(self._rows, bool)
        self._is_marked[positions] = True
        self._repaint()

    def is_marked(self, positions: Ints) -> bool:
        """Whether just these rows are tinted. They may repeat."""
        is_given = np.zeros(self._rows, bool)
        is_given[positions] = True
        return np.array_equal(is_given, self._is_marked)

    @property
    def results(self) -> Sequence[Column]:
        return self.columns[len(self.table.columns) :]

    def is_result(self, column: int) -> bool:
        return column >= len(self.table.columns)

    def position(self, row: int) -> int:
        return row if self.order is None or row >= len(self.order) else int(self.order[row])

    def positions(self, first: int, last: int) -> Ints:
        """Of the rows shown from `first` to `last`, without the spare one."""
        stop = min(last + 1, len(self.table))
        return np.arange(first, stop) if self.order is None else self.order[first:stop]

    def first_marked(self) -> int:
        return int((self._is_marked if self.order is None else self._is_marked[self.order]).argmax())

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.NoItemFlags
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return (
            flags | Qt.ItemFlag.ItemIsEditable
            if self.editable and not self.is_result(index.column())
            else flags
        )

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        if role not in _CELL_ROLES or not index.isValid():
            return None
        column, row = self.columns[index.column()], self.position(index.row())
        if role == ItemRole.TextAlignmentRole:
            return _RIGHT if column.is_numeric else _LEFT
        if row >= len(column.values):
            return "" if role == ItemRole.EditRole else None
        if role == ItemRole.BackgroundRole:
            strength = 0.18 * self._is_marked[row] + 0.08 * self.is_result(index.column())
            return _tint(strength) if strength else None
        text = column.text(row)
        if role == ItemRole.ForegroundRole:
            return None if text else QGuiApplication.palette().placeholderText()
        if role == ItemRole.DisplayRole:
            return _shortened(column, row, text) if text else "?"
        if role == ItemRole.ToolTipRole:
            return tooltip(tr(text)[:MOST_TOOLTIP_LETTERS]) if len(text) > SHOWN_DIGITS else None
        return text

    def setData(self, index: Index, value: Any, role: int = ItemRole.EditRole) -> bool:
        if value != self.data(index, ItemRole.EditRole):
            self.typed.emit(self.position(index.row()), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = ItemRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role == ItemRole.DisplayRole:
                return str(self.position(section) + 1) if section < len(self.table) else "+"
            return _RIGHT if role == ItemRole.TextAlignmentRole else None
        if not 0 <= section < len(self.columns):
            return None
        name = tr(self.columns[section].name)
        if role == ItemRole.DisplayRole:
            return name
        if role == DETAIL:
            return self._detail(section)
        if role == ItemRole.ToolTipRole:
            return tooltip(f"{name} · {self._detail(section)}")
        if role == ItemRole.AccessibleTextRole:
            return f"{name}, {self._detail(section)}"
        return None

    def _detail(self, section: int) -> str:
        column = self.columns[section]
        parts = [
            TYPE_LABELS[column.type],
            _("result") if self.is_result(section) else ROLE_LABELS[self.role(column)],
        ]
        if column.missing_count:
            parts.append(_("{count:,} missing", count=column.missing_count))
        return " · ".join(map(tr, parts))

    def _show_columns(self, columns: Sequence[Column]) -> None:
        before, after = len(self.columns), len(columns)
        if after > before:
            self.beginInsertColumns(ROOT, before, after - 1)
        elif after < before:
            self.beginRemoveColumns(ROOT, after, before - 1)
        self.columns = columns
        if after > before:
            self.endInsertColumns()
        elif after < before:
            self.endRemoveColumns()
        self._repaint()

    def _repaint(self) -> None:
        if self._rows and self.columns:
            last = self.index(self._rows - 1, len(self.columns) - 1)
            self.dataChanged.emit(self.index(0, 0), last, [ItemRole.DisplayRole, ItemRole.BackgroundRole])
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.columns) - 1)


_CELL_ROLES = frozenset(
    (
        ItemRole.DisplayRole,
        ItemRole.EditRole,
        ItemRole.ToolTipRole,
        ItemRole.TextAlignmentRole,
        ItemRole.BackgroundRole,
        ItemRole.ForegroundRole,
    )
)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _tint(strength: float) -> QColor:
    colour = QGuiApplication.palette().accent().color()
    colour.setAlphaF(strength)
    return colour


def _shortened(column: Column, row: int, text: str) -> str:
    """Long fractions are rounded for show. The tooltip and the editor have every digit."""
    if column.is_numeric and "." in text and len(text) > SHOWN_DIGITS + 3 and abs(column.values[row]) < 1e6:
        return f"{column.values[row]:.{SHOWN_DIGITS}g}"
    return tr(text)[:MOST_SHOWN_LETTERS].replace("\n", " ")
