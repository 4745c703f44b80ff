"""The lesson's facts, beside its tables."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QTabBar, QWidget

from engine.arrays import Ints
from engine.data.table import Table
from engine.runtime.result import plain
from engine.text import _
from engine.views import Fact, Sheet
from workbench.language import tr
from workbench.models.document import NO_ROWS
from workbench.models.results import is_list, list_sheet
from workbench.panels.sheets import FactsView, SheetView
from workbench.widgets import Line, caption, column, label, make, row
from workbench.workspace import Workspace

LONG_TEXT = 60
TABLE_SHARES = (0.5, 0.64)
SCROLL_BAR_ROOM = 24
NO_SORT = (-1, Qt.SortOrder.AscendingOrder)


class ResultsPanel(QSplitter):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(childrenCollapsible=False)
        self.workspace, self.document, self.live = workspace, workspace.document, workspace.live
        self.facts, self.sheet = FactsView(), SheetView(_("Table of results"))
        header = self.sheet.horizontalHeader()
        header.setSortIndicator(*NO_SORT)
        header.setSortIndicatorClearable(True)
        self.sheet.setSortingEnabled(True)
        self.tabs = make(QTabBar, drawBase=False, expanding=False, accessibleName=tr(_("Tables")))
        self.caption, self.long_caption = Line(look="muted"), label(look="muted", wrap=True)
        self.reader = label(wrap=True)
        self.reader.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.reader.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reader.setMaximumHeight(4 * self.fontMetrics().lineSpacing() + 4)
        for each in (self.reader, self.long_caption):
            each.setContentsMargins(6, 1, 6, 1)
            each.hide()
        self._tables = QWidget()
        below = self.sheet, self.long_caption, self.reader
        self._tables.setLayout(column(row(self.tabs, self.caption), *below, spacing=0))
        self.addWidget(self.facts)
        self.addWidget(self._tables)
        self._titles: list[str] = []
        self._listed = ""  # the fact whose list stands in place of a table
        self._table: Table | None = None  # the one whose rows the sheet's lines stand for
        self._lesson = ""  # and whose parameters they set
        self._is_selecting = self._was_resized = False
        self._connect()

    def _connect(self) -> None:
        for view, act in ((self.sheet, self._pick), (self.facts, self._open_list)):
            view.clicked.connect(act)
            view.activated.connect(act)
            view.refused.connect(self.workspace.announced)
        self.sheet.selectionModel().selectionChanged.connect(self._pass_selection)
        self.sheet.horizontalHeader().sortIndicatorChanged.connect(self._drop_highlight)
        self.tabs.currentChanged.connect(self._choose_sheet)
        self.splitterMoved.connect(self._follow_splitter)
        self.live.picture_changed.connect(self._show_facts)
        self.live.details_changed.connect(self._refresh)
        self.document.selection_changed.connect(self._show_selection)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()
        self._place_caption()

    def _follow_splitter(self) -> None:
        self._was_resized = True
        self._place_caption()

    def _share_width(self) -> None:
        """A wide table gets more of the room, until the user says otherwise."""
        if not self._was_resized:
            least, most = (round(share * self.width()) for share in TABLE_SHARES)
            width = min(max(self.sheet.horizontalHeader().length() + SCROLL_BAR_ROOM, least), most)
            self.setSizes([self.width() - width, width])

    def _current_facts(self) -> list[Fact]:
        """The costly facts wait for the controls to rest, so they give way meanwhile."""
        picture = self.live.picture
        if picture is None or picture.refusal or self.live.failure:
            return []
        names = {fact.name for fact in picture.facts}
        late = [fact for fact in self.live.details.facts if fact.name not in names]
        if not self.live.details_are_current:
            late = [replace(fact, value=None, shown="…") for fact in late]
        return [fact for fact in (*picture.facts, *late) if fact.name != "summary"]

    def _show_facts(self) -> None:
        if not self.isVisible():
            return
        self.facts.show_facts(self._current_facts(), keep_still=not self.live.details_are_current)
        self._tables.setEnabled(self.live.failure is None)
        self._place_caption()

    def _place_caption(self) -> None:
        """Beside the tabs if it fits there, else under the table."""
        whole = tr(self.sheet.sheet_model.sheet.caption)
        room = self._tables.width() - self.tabs.sizeHint().width() - 8
        fits = self.fontMetrics().horizontalAdvance(whole) <= room or not whole
        is_awaited = not self.live.details_are_current and self.live.failure is None
        self.caption.say(_("updating…") if is_awaited else whole * fits)
        self.long_caption.setText(whole)
        self.long_caption.setVisible(not fits)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        details = self.live.details
        listed = next((each for each in self._current_facts() if each.name == self._listed), None)
        if listed and is_list(listed):
            self._show_tabs([*details.sheet_titles, listed.label], len(details.sheet_titles))
            self._show_sheet(list_sheet(listed))
        else:
            self._listed, titles = "", details.sheet_titles
            self._show_tabs(titles, titles.index(details.sheet_title) if details.sheet else 0)
            self._show_sheet(details.sheet or Sheet({}))
        if details.facts or details.sheet is not None:
            self._tables.setVisible(bool(self._titles))
        self._table = self.document.table if self.live.details_are_current else None
        self._lesson = self.live.picture.outline.lesson if self.live.picture else ""
        self._show_facts()

    def _show_tabs(self, titles: list[str], current: int) -> None:
        self.tabs.blockSignals(True)
        if titles != self._titles:
            self._titles = list(titles)
            while self.tabs.count():
                self.tabs.removeTab(0)
            for title in titles:
                self.tabs.addTab(caption(title))
        self.tabs.setCurrentIndex(current)
        self.tabs.blockSignals(False)

    def _show_sheet(self, sheet: Sheet) -> None:
        model, header = self.sheet.sheet_model, self.sheet.horizontalHeader()
        if sheet is model.sheet:
            return
        same_columns = list(sheet.columns) == list(model.sheet.columns)
        chosen = self._chosen_rows()
        self._is_selecting = True
        if not model.show_sheet(sheet):
            self.sheet.fit_columns()
            self._share_width()
        self._is_selecting = False
        if same_columns:
            model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        else:
            header.setSortIndicator(*NO_SORT)
        if not np.array_equal(chosen, self._chosen_rows()):
            self._drop_highlight()
        model.mark(self.document.selection)
        self._read_out(np.arange(1) if len(sheet) == 1 else self.sheet.chosen_lines())

    def _chosen_rows(self) -> Ints:
        rows = self.sheet.sheet_model.table_rows(self.sheet.chosen_lines())
        return NO_ROWS if rows is None else rows

    def _open_list(self, index: QModelIndex) -> None:
        fact = self.facts.facts[index.row()]
        self._listed = fact.name if is_list(fact) else ""
        self._refresh()

    def _choose_sheet(self, place: int) -> None:
        self._listed = ""
        self.live.show_sheet(self._titles[place])

    def _read_out(self, lines: Ints) -> None:
        """A single line's long text is shown in full below the table."""
        columns = self.sheet.sheet_model.sheet.columns.values()
        cells = [values[lines[0]] for values in columns] if len(lines) == 1 else []
        longest = max((tr(cell) for cell in cells if isinstance(cell, str)), key=len, default="")
        self.reader.setText(longest[:2000])
        self.reader.setVisible(len(longest) > LONG_TEXT)

    def _pass_selection(self) -> None:
        if self._is_selecting:
            return
        model, lines = self.sheet.sheet_model, self.sheet.chosen_lines()
        self._read_out(lines)
        if self._table is self.document.table and (rows := model.table_rows(lines)) is not None:
            self._is_selecting = True
            self.document.select(rows[rows >= 0])
            self._is_selecting = False

    def _drop_highlight(self) -> None:
        """Qt's selection is of places, and stays put when the lines move. The document's rows stay tinted."""
        was, self._is_selecting = self._is_selecting, True
        self.sheet.clearSelection()
        self._is_selecting = was

    def _show_selection(self) -> None:
        if not self._is_selecting:
            self._drop_highlight()
        if self._table is self.document.table:
            self.sheet.sheet_model.mark(self.document.selection)

    def _pick(self, index: QModelIndex) -> None:
        model = self.sheet.sheet_model
        if self._table is self.document.table and (picks := model.sheet.picks):
            changes = {name: plain(values[model.line(index.row())]) for name, values in picks.items()}
            self.workspace.change(self._lesson, changes)
