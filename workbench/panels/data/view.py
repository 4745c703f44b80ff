"""The grid of cells, under a header that gives each column's type, role and missing count."""

from collections.abc import Sequence

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelectionModel,
    QRect,
    QSize,
    Qt,
    Signal,
    SignalInstance,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from workbench.models.table import DETAIL, Index, TableModel
from workbench.style import current_theme

PADDING = 6
WIDEST_COLUMN = 240
WIDEST_TEXT_COLUMN = 600
MOST_FITTED_COLUMNS = 40
FITTED_ROWS = 12
Keys = QKeySequence.StandardKey


class Header(QHeaderView):
    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._model = model
        self.setSectionsClickable(True)

    def fonts(self) -> tuple[QFont, QFont]:
        name, detail = QFont(self.font()), QFont(self.font())
        name.setWeight(QFont.Weight.DemiBold)
        detail.setPointSizeF(0.85 * self.fontInfo().pointSizeF())
        return name, detail

    def lines(self, section: int) -> tuple[str, str]:
        name, detail = (
            self._model.headerData(section, self.orientation(), role)
            for role in (Qt.ItemDataRole.DisplayRole, DETAIL)
        )
        sorted_by = self._model.sorted_by
        if sorted_by and sorted_by[0] == self._model.columns[section].name:
            detail = f"{'▼' if sorted_by[1] else '▲'} {detail}"
        return name, detail

    def sizeHint(self) -> QSize:
        return QSize(0, sum(QFontMetrics(font).height() for font in self.fonts()) + 3)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        palette, column = self.palette(), self._model.columns[section]
        is_special = self._model.is_result(section) or self._model.role(column) == "target"
        ink = palette.placeholderText() if self._model.role(column) == "ignored" else palette.windowText()
        painter.fillRect(rect, palette.window())
        painter.setPen(QColor(current_theme().faint))
        painter.drawPolyline([rect.bottomLeft(), rect.bottomRight(), rect.topRight()])
        line = rect.adjusted(PADDING, 1, -PADDING // 2, 0)
        inks = ink, palette.accent() if is_special else palette.placeholderText()
        for text, font, brush in zip(self.lines(section), self.fonts(), inks, strict=True):
            metrics = QFontMetrics(font)
            line.setHeight(metrics.height())
            painter.setFont(font)
            painter.setPen(brush.color())
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, shown)
            line.translate(0, metrics.height())


class CellEditors(QStyledItemDelegate):
    """Results arrive while the user types, and must not overwrite what is typed."""

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        if not editor.isModified():
            editor.setMaxLength(2**30)  # this too forgets that anything was typed
            editor.setText(index.data(Qt.ItemDataRole.EditRole))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        if editor.isModified():
            editor.setModified(False)
            model.setData(index, editor.text())


class TableView(QTableView):
    copy_asked = Signal()
    paste_asked = Signal()
    clear_asked = Signal()

    def __init__(self, model: TableModel, name: str) -> None:
        super().__init__()
        self._model = model
        self._widths: dict[str, int] = {}  # by column name
        self._tabs_began: dict[tuple[int, int], int] = {}  # for the cell that Tab led to, in which column
        self.header = Header(model, self)
        self.setHorizontalHeader(self.header)
        self.setModel(model)
        self.setAccessibleName(name)
        self.setItemDelegate(CellEditors(self))
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in (self.header, self.verticalHeader()):
            # To draw itself, a header that shares the view's selection visits every selected cell.
            header.setSelectionModel(QItemSelectionModel(model, header))
        self.header.sectionPressed.disconnect()  # a click sorts, and selects nothing
        self.header.sectionEntered.disconnect()
        self.header.sectionResized.connect(self._remember_width)
        model.modelReset.connect(self._widths.clear)
        self._fit_rows()

    def fit_columns(self) -> None:
        """Give new columns the width of their heads and first cells. The others keep theirs."""
        model, metrics = self._model, self.fontMetrics()
        head_metrics = [QFontMetrics(font) for font in self.header.fonts()]
        first_result = len(model.table.columns)
        for at in (
            *range(min(first_result, MOST_FITTED_COLUMNS)),
            *range(first_result, len(model.columns))[:MOST_FITTED_COLUMNS],
        ):
            column = model.columns[at]
            heads = [
                each.horizontalAdvance(text)
                for each, text in zip(head_metrics, self.header.lines(at), strict=True)
            ]
            width = self._widths.get(column.name)
            if width is None:
                rows = range(min(FITTED_ROWS, len(model.table)))
                cells = [metrics.horizontalAdvance(model.data(model.index(row, at))) for row in rows]
                widest = WIDEST_TEXT_COLUMN if column.type == "text" else WIDEST_COLUMN
                width = min(max(*heads, *cells) + 2 * PADDING, widest)
            self.setColumnWidth(at, max(width, heads[1] + 2 * PADDING))

    def show_first(self, columns: Sequence[int]) -> None:
        """Put these columns at the left, and the rest in their own order."""
        if self.header.sectionsMoved() or columns:
            rest = [at for at in range(self.header.count()) if at not in columns]
            for place, at in enumerate([*columns, *rest]):
                self.header.moveSection(self.header.visualIndex(at), place)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_rows()
            self._widths.clear()
            self.fit_columns()

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and self._signal_for(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if signal := self._signal_for(event):
            signal.emit()
        elif (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and self.state() != QTableView.State.EditingState
        ):
            self.edit(self.currentIndex(), QTableView.EditTrigger.AllEditTriggers, QEvent(QEvent.Type.None_))
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """As in a spreadsheet: Tab goes along the data, and Enter goes down to where the Tabs began."""
        hints, current = QAbstractItemDelegate.EndEditHint, self.currentIndex()
        super().closeEditor(editor, hints.NoHint)
        width, row, column = len(self._model.table.columns), current.row(), current.column()
        began = self._tabs_began.get((row, column), column)
        steps = {
            hints.SubmitModelCache: width + began - column,
            hints.EditNextItem: 1,
            hints.EditPreviousItem: -1,
        }
        if hint not in steps or not current.isValid():
            return
        place = divmod(row * width + column + steps[hint], width)
        self._tabs_began = {place: began} if place[0] == row else {}
        if (following := self._model.index(*place)).isValid():
            self.setCurrentIndex(following)
            if hint != hints.SubmitModelCache:
                self.edit(following)

    def _signal_for(self, event: QKeyEvent) -> SignalInstance | None:
        if not self._model.editable or not self.selectionModel().hasSelection():
            return None
        signals = {Keys.Copy: self.copy_asked, Keys.Paste: self.paste_asked, Keys.Delete: self.clear_asked}
        return next((signal for keys, signal in signals.items() if event.matches(keys)), None)

    def _fit_rows(self) -> None:
        height = self.fontMetrics().height() + 4
        self.verticalHeader().setMinimumSectionSize(height)
        self.verticalHeader().setDefaultSectionSize(height)
        self.header.setDefaultSectionSize(6 * height)

    def _remember_width(self, section: int, _before: int, width: int) -> None:
        self._widths[self._model.columns[section].name] = width
