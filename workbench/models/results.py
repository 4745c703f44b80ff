"""A sheet of results as a Qt item model. Cells are formatted only when drawn."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QGuiApplication

from engine.arrays import Ints
from engine.text import _
from engine.views import Fact, Members, Sheet, figure
from engine.views.marks import Values
from workbench.language import tr
from workbench.models.table import ROOT, Index, ItemRole
from workbench.widgets import tooltip

Align = Qt.AlignmentFlag
MOST_SORTED_WORDS = 50_000


class SheetModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.sheet = Sheet({})
        self._headings: list[str] = []
        self._order: Ints | None = None
        self._is_marked = np.zeros(0, bool)

    def show_sheet(self, sheet: Sheet) -> bool:
        """Keep the scroll position if it has the same shape as the last. Says if so."""
        continues = list(sheet.columns) == self._headings and len(sheet) == len(self.sheet)
        if not continues:
            self.beginResetModel()
        self.sheet, self._headings, self._order = sheet, list(sheet.columns), None
        self._is_marked = np.zeros(len(sheet), bool)
        if continues:
            self._repaint()
        else:
            self.endResetModel()
        return continues

    def line(self, row: int) -> int:
        return row if self._order is None else int(self._order[row])

    def text(self, row: int, column: int) -> str:
        heading = self._headings[column]
        return tr(figure(self.sheet.columns[heading][self.line(row)], self.sheet.digits[heading]))

    def table_rows(self, lines: Ints) -> Ints | None:
        """The table positions that these lines stand for."""
        rows = self.sheet.rows
        if isinstance(rows, Members):
            return np.concatenate([np.empty(0, int), *(rows.of(line) for line in lines)])
        return None if rows is None else np.asarray(rows)[lines]

    def lines(self, first: int, last: int) -> Ints:
        return np.arange(first, last + 1) if self._order is None else self._order[first : last + 1]

    def mark(self, selection: Ints) -> None:
        rows = self.sheet.rows
        if rows is not None and not isinstance(rows, Members):
            self._is_marked = np.isin(rows, selection)
            self._repaint()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = None
        if 0 <= column < len(self._headings):
            values = self.sheet.columns[self._headings[column]]
            if isinstance(values, np.ndarray) and values.dtype.kind in "fiub":
                sign = -1.0 if order == Qt.SortOrder.DescendingOrder else 1.0
                self._order = np.argsort(sign * values, kind="stable")
            elif len(values) <= MOST_SORTED_WORDS:
                keys = [_sort_key(values[line]) for line in range(len(values))]
                lines = sorted(
                    range(len(keys)), key=keys.__getitem__, reverse=order == Qt.SortOrder.DescendingOrder
                )
                self._order = np.array(lines, int)
        self._repaint()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.sheet)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = ItemRole.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._headings):
            return None
        if role == ItemRole.TextAlignmentRole:
            return self._alignment(section)
        return tr(self._headings[section]) if role == ItemRole.DisplayRole else None

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        if role == ItemRole.DisplayRole:
            return self.text(index.row(), index.column())
        if role == ItemRole.TextAlignmentRole:
            return self._alignment(index.column())
        if role == ItemRole.BackgroundRole and self._is_marked[self.line(index.row())]:
            return QGuiApplication.palette().highlight()
        if role == ItemRole.ToolTipRole:
            return tooltip(self.text(index.row(), index.column())[:1000])
        return None

    def _alignment(self, column: int) -> Align:
        is_words = not len(self.sheet) or isinstance(self.sheet.columns[self._headings[column]][0], str)
        return Align.AlignVCenter | (Align.AlignLeft if is_words else Align.AlignRight)

    def _repaint(self) -> None:
        if len(self.sheet):
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.sheet) - 1, len(self._headings) - 1))


def is_list(fact: Fact) -> bool:
    return isinstance(fact.value, list | tuple | np.ndarray) and len(fact.value) > 1


def list_sheet(fact: Fact) -> Sheet:
    """The whole of a list, a line for each item. Items that are equally long lists get a column for each."""
    items = fact.value
    columns: dict[str, Values] = {"#": np.arange(1, len(items) + 1)}
    widths = {len(item) if isinstance(item, list | tuple | np.ndarray) else 0 for item in items}
    if len(widths) == 1 and (width := widths.pop()):
        return Sheet(columns | {str(place + 1): [item[place] for item in items] for place in range(width)})
    return Sheet(columns | {_("Value"): items})


def _sort_key(value: Any) -> tuple[float, str]:
    """Numbers come first and in their own order, also where they are written out, as p-values are."""
    try:
        number = float(
            value.removeprefix("< ").removesuffix("%").replace(",", "") if isinstance(value, str) else value
        )
    except (TypeError, ValueError):
        number = np.nan
    return (np.inf, tr(figure(value)).casefold()) if np.isnan(number) else (number, "")
