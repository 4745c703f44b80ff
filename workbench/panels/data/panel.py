"""The panel itself: a row of tools above the table, kept in step with the document."""

import csv
import io
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelectionRange, QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from engine.arrays import Ints
from engine.data.edits import cells
from engine.data.edits.rows import sorted_rows
from engine.data.spelling import without_guard
from engine.data.table import Column, Role
from engine.project.spreadsheets import clipboard_text
from engine.text import _
from workbench import widgets
from workbench.jobs.tasks import Tasks
from workbench.language import tr
from workbench.models.document import NO_ROWS, Document
from workbench.models.table import TableModel
from workbench.panels.data.commands import Commands, add_entry
from workbench.panels.data.editor import SORTING, WORK_PER_WORD, Editor, copying, rewording
from workbench.panels.data.view import TableView

MOST_COPIED_CELLS = 50_000
REMARK_MS = 10_000


class DataPanel(QWidget):
    def __init__(self, document: Document, tasks: Tasks) -> None:
        super().__init__()
        self._document = document
        self._editor = Editor(document, tasks, self)
        self._commands = Commands(self._editor, self)
        self._is_selecting = False  # the view and the document each pass their selection to the other
        self.model = TableModel(self, editable=True)
        self.view = TableView(self.model, tr(_("Data table")))
        self.size_label = widgets.label(look="muted")
        self.remark, self.refusal = widgets.Line(), widgets.Line(look="error")
        self.rows_button = self._menu_button(_("Row"), self._fill_row_menu)
        self.column_button = self._menu_button(_("Column"), self._fill_column_menu)
        self.missing_button = self._menu_button(_("Missing values"), self._fill_missing_menu)
        self.results_button = self._menu_button(_("Add results as columns"), self._fill_results_menu)
        self._remark_clock = QTimer(self, singleShot=True, interval=REMARK_MS)
        self._remark_clock.timeout.connect(lambda: self._say(""))
        self._lay_out()
        self._connect()
        self._show_table()
        self._show_results()
        self._show_selection()

    def show_target(self, name: str | None) -> None:
        """The column that the open lesson takes as its target."""
        self.model.show_target(name)

    def _lay_out(self) -> None:
        buttons = self.rows_button, self.column_button, self.missing_button, self.results_button
        tools = widgets.row(*buttons, self.remark, self.refusal, self.size_label, spacing=6)
        tools.setContentsMargins(2, 1, 8, 1)
        self.setLayout(widgets.column(tools, self.view, spacing=0))

    def _connect(self) -> None:
        document, view = self._document, self.view
        document.table_changed.connect(self._show_table)
        document.results_changed.connect(self._show_results)
        document.selection_changed.connect(self._show_selection)
        self._editor.said.connect(self._say)
        self.model.typed.connect(lambda row, column, text: self._write([row], column, [[text]]))
        view.selectionModel().selectionChanged.connect(self._pass_selection)
        view.header.sectionClicked.connect(self._sort_by)
        view.copy_asked.connect(self._copy)
        view.paste_asked.connect(self._paste)
        view.clear_asked.connect(self._clear)
        for widget, show in (
            (view.header, self._show_header_menu),
            (view, self._show_cell_menu),
            (view.verticalHeader(), self._show_cell_menu),
        ):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(show)

    def _menu_button(self, label: str, fill: Callable[[QMenu], None]) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setText(f"{tr(label)} ▾")
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setAccessibleName(tr(label))
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(button)

        def refill() -> None:
            menu.clear()
            for submenu in menu.findChildren(QMenu):
                submenu.deleteLater()
            fill(menu)

        menu.aboutToShow.connect(refill)
        button.setMenu(menu)
        return button

    def _show_table(self) -> None:
        table, model, sorted_by = self._editor.table, self.model, self.model.sorted_by
        is_same_data, scroll = table.name == model.table.name, self.view.verticalScrollBar().value()
        self._is_selecting = True
        continues = model.show_table(table)
        self._is_selecting = False
        self.view.fit_columns()
        if is_same_data and not continues:
            self.view.updateGeometries()
            self.view.verticalScrollBar().setValue(scroll)
            if sorted_by and sorted_by[0] in table:
                self._sort(table[sorted_by[0]], sorted_by[1])
        for button in (self.rows_button, self.column_button, self.missing_button):
            button.setEnabled(bool(table.columns))
        self._say(tr(_("Type in the row marked + to add a row.")) if table.columns and not len(table) else "")

    def _show_results(self) -> None:
        model = self.model
        model.show_results(self._document.results)
        self.view.fit_columns()
        self.results_button.setEnabled(bool(model.results))
        for column in model.results:
            if model.sorted_by and model.sorted_by[0] == column.name:
                self._sort(column, model.sorted_by[1])

    def _show_selection(self) -> None:
        table, selection = self._editor.table, self._document.selection
        self.model.mark(selection)
        if not self._is_selecting and not self.model.is_marked(self._selected_in_view()):
            self._is_selecting = True
            self.view.clearSelection()
            self._is_selecting = False
            if len(selection):
                self.view.verticalScrollBar().setValue(self.model.first_marked())
        size = _("{rows:,} rows × {columns:,} columns", rows=len(table), columns=len(table.columns))
        if len(selection):
            size = _("{size}, {count:,} selected", size=size, count=len(selection))
        self.size_label.setText(tr(size if table.columns else _("This lesson uses no table.")))

    def _say(self, text: str, is_refusal: bool = False) -> None:
        """It takes the room of the table's size for a while."""
        self.remark.say("" if is_refusal else text)
        self.refusal.say(text if is_refusal else "")
        self.remark.setHidden(is_refusal)
        self.size_label.setHidden(bool(text))
        self.refusal.setVisible(is_refusal)
        if text:
            self._remark_clock.start()

    def _ranges(self) -> list[QItemSelectionRange]:
        selection = self.view.selectionModel().selection()
        return [selection.at(at) for at in range(selection.count())]

    def _selected_in_view(self) -> Ints:
        return np.concatenate(
            [NO_ROWS, *(self.model.positions(each.top(), each.bottom()) for each in self._ranges())]
        )

    def _pass_selection(self) -> None:
        if not self._is_selecting:
            self._is_selecting = True
            self._document.select(self._selected_in_view())
            self._is_selecting = False

    def _chosen_columns(self) -> list[Column]:
        """Those with selected cells, unless whole rows are selected; else the current one."""
        columns = self.model.table.columns
        spans = [range(each.left(), min(each.right() + 1, len(columns))) for each in self._ranges()]
        chosen = sorted({at for span in spans for at in span})
        if not 0 < len(chosen) < len(columns):
            chosen = [min(max(self.view.currentIndex().column(), 0), len(columns) - 1)]
        return [columns[at] for at in chosen]

    def _fill_column_menu(self, menu: QMenu, chosen: list[Column] | None = None) -> None:
        chosen = chosen or self._chosen_columns()
        title = chosen[0].name[:40] if len(chosen) == 1 else tr(_("{count} columns", count=len(chosen)))
        menu.addAction(widgets.caption(title)).setEnabled(False)
        self._commands.fill_column_menu(menu, chosen)

    def _fill_missing_menu(self, menu: QMenu) -> None:
        model = self.model
        used = [each for each in model.table.columns if model.role(each) == "feature" and each.type != "text"]
        menu.addAction(tr(_("In every feature"))).setEnabled(False)
        self._commands.fill_missing_menu(menu, used)

    def _fill_row_menu(self, menu: QMenu) -> None:
        self._commands.fill_row_menu(menu)
        add_entry(
            menu, _("Show the selected rows first"), self._raise_selection, len(self._document.selection)
        )
        menu.addSeparator()
        add_entry(menu, _("Add a row"), self._go_to_spare_row)

    def _fill_results_menu(self, menu: QMenu) -> None:
        roles: dict[Role, str] = {
            "ignored": _("Add them beside the data"),
            "feature": _("Add them as the only features"),
            "target": _("Add the cluster or class as the target"),
        }
        for role, label in roles.items():
            add_entry(menu, label, partial(self._commands.add_results, role))
        menu.addSeparator()
        add_entry(menu, _("Scroll to the results"), self._scroll_to_results)

    def _scroll_to_results(self) -> None:
        position = self.view.header.sectionPosition(len(self.model.table.columns))
        self.view.horizontalScrollBar().setValue(position)

    def _popup(self, position: QPoint) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.move(position)
        return menu

    def _show_header_menu(self, point: QPoint) -> None:
        at = self.view.header.logicalIndexAt(point)
        if at < 0:
            return
        menu, column = self._popup(self.view.header.mapToGlobal(point)), self.model.columns[at]
        if self.model.is_result(at):
            self._fill_results_menu(menu)
        else:
            chosen = self._chosen_columns()
            self._fill_column_menu(menu, chosen if column in chosen else [column])
        menu.popup(menu.pos())

    def _show_cell_menu(self, point: QPoint) -> None:
        if not self.model.columns:
            return
        menu = self._popup(self.view.viewport().mapToGlobal(point))
        for label, run in (
            (_("Copy cells"), self._copy),
            (_("Paste cells here"), self._paste),
            (_("Clear cells"), self._clear),
        ):
            add_entry(menu, label, run, self._ranges())
        menu.addSeparator()
        self._fill_row_menu(menu)
        menu.popup(menu.pos())

    def _sort_by(self, section: int) -> None:
        """Ascending, then descending, then the table's own order."""
        column, sorted_by = self.model.columns[section], self.model.sorted_by
        if sorted_by == (column.name, True):
            self._show_order(None)
        else:
            self._sort(column, descending=sorted_by == (column.name, False))

    def _sort(self, column: Column, descending: bool) -> None:
        done = partial(self._show_order, sorted_by=(column.name, descending))
        work = SORTING * copying([column]) + rewording([column])
        self._editor.compute(_("Sorting rows"), sorted_rows, column, descending, work=work, done=done)

    def _raise_selection(self) -> None:
        selection = self._document.selection
        self._show_order(np.concatenate([selection, np.delete(np.arange(len(self.model.table)), selection)]))

    def _show_order(self, order: Ints | None, sorted_by: tuple[str, bool] | None = None) -> None:
        self._is_selecting = True
        self.view.clearSelection()
        self._is_selecting = False
        self.model.show_order(order, sorted_by)
        self.view.fit_columns()
        self.view.scrollToTop()

    def _go_to_spare_row(self) -> None:
        index = self.model.index(len(self.model.table), 0)
        self.view.setCurrentIndex(index)
        self.view.setFocus()
        self.view.edit(index)

    def _write(self, rows: list[int], first: int, texts: list[list[str]]) -> None:
        table, width = self.model.table, max(map(len, texts))
        work = rewording(table.columns[first : first + width]) + 3 * WORK_PER_WORD * len(rows) * width
        work += copying(table.columns) if max(rows) >= len(table) else 0
        self._editor.edit(_("Edit cells"), cells.set_cells, rows, first, texts, work=work)

    def _copy(self) -> None:
        ranges = self._ranges()
        is_chosen = np.zeros(self.model.rowCount(), bool)
        for each in ranges:
            is_chosen[each.top() : each.bottom() + 1] = True
        rows = np.flatnonzero(is_chosen)
        columns = [
            self.model.columns[at]
            for at in sorted({at for each in ranges for at in range(each.left(), each.right() + 1)})
        ]
        if len(rows) * len(columns) > MOST_COPIED_CELLS:
            self._say(
                tr(
                    _("Up to {most:,} cells can be copied. Export the data for more.", most=MOST_COPIED_CELLS)
                ),
                True,
            )
            return
        positions = [self.model.position(row) for row in rows.tolist() if row < len(self.model.table)]
        lines = [[column.text(row) for column in columns] for row in positions]
        if len(positions) == len(self.model.table) > 1:
            lines.insert(0, [column.name for column in columns])
        QGuiApplication.clipboard().setText(clipboard_text(lines))

    def _paste(self) -> None:
        text = io.StringIO(QGuiApplication.clipboard().text(), newline=None)
        try:
            texts = [line or [""] for line in csv.reader(text, "excel-tab", strict=True)]
        except csv.Error:  # quotation marks that are part of the text
            texts = [line.split("\t") for line in text.getvalue().splitlines()]
        texts = [list(map(without_guard, line)) for line in texts]
        top, left = min((each.top(), each.left()) for each in self._ranges())
        if self.model.is_result(left):
            self._say(tr(_("Results cannot be edited. Add them as columns first.")), True)
        elif texts:
            self._write([self.model.position(top + at) for at in range(len(texts))], left, texts)

    def _clear(self) -> None:
        table = self.model.table
        blocks = [
            (self.model.positions(each.top(), each.bottom()), table.names[each.left() : each.right() + 1])
            for each in self._ranges()
        ]
        blocks = [(rows, names) for rows, names in blocks if len(rows)]
        work = rewording(table[name] for _rows, names in blocks for name in names)
        self._editor.edit(_("Clear cells"), cells.clear_cells, blocks, work=work)
