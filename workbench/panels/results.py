"""The lesson's facts, beside its tables."""

import csv
import io

import numpy as np
from PySide6.QtCore import QItemSelectionRange, QModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QSplitter, QTabBar, QTableView, QWidget

from engine.arrays import Ints
from engine.project.comparison import fact_text
from engine.runtime.result import plain
from engine.text import _
from engine.views import Sheet
from workbench.language import tr
from workbench.models.results import SheetModel
from workbench.widgets import Line, caption, column, label, make, row
from workbench.workspace import Workspace

WIDEST_COLUMN, WIDEST_LAST_COLUMN = 240, 520
MEASURED_ROWS = 30
MEASURED_COLUMNS = 40
MOST_COPIED_LINES = 10_000
LONG_TEXT = 60


class SheetView(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(tr(name))
        self.setAlternatingRowColors(True)
        self.sheet_model = SheetModel(self)
        self.setModel(self.sheet_model)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.horizontalHeader().setHighlightSections(False)

    def fit_columns(self) -> None:
        model, metrics = self.sheet_model, self.fontMetrics()
        for place, heading in enumerate(list(model.sheet.columns)[:MEASURED_COLUMNS]):
            texts = [model.text(line, place)[:200] for line in range(min(len(model.sheet), MEASURED_ROWS))]
            widths = [metrics.horizontalAdvance(tr(heading)) + 12, *map(metrics.horizontalAdvance, texts)]
            is_last = place == model.columnCount() - 1
            self.setColumnWidth(
                place, min(max(widths) + 18, WIDEST_LAST_COLUMN if is_last else WIDEST_COLUMN)
            )

    def _ranges(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(place) for place in range(selection.count())]

    def chosen_lines(self) -> Ints:
        ranges = self._ranges()
        return np.concatenate(
            [np.empty(0, int), *(self.sheet_model.lines(each.top(), each.bottom()) for each in ranges)]
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        model, ranges = self.sheet_model, self._ranges()
        rows = [place for each in ranges for place in range(each.top(), each.bottom() + 1)]
        if len(rows) <= MOST_COPIED_LINES:
            cells = [[model.text(place, each) for each in range(model.columnCount())] for place in rows]
            text = io.StringIO()
            csv.writer(text, "excel-tab", lineterminator="\n").writerows(
                [map(tr, model.sheet.columns), *cells]
            )
            QGuiApplication.clipboard().setText(text.getvalue())


class ResultsPanel(QSplitter):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(childrenCollapsible=False)
        self.document, self.live = workspace.document, workspace.live
        self.facts, self.sheet = SheetView(_("Results")), SheetView(_("Table of results"))
        self.facts.horizontalHeader().hide()
        self.facts.horizontalHeader().setStretchLastSection(True)
        self.facts.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = self.sheet.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.sheet.setSortingEnabled(True)
        self.sheet.selectionModel().selectionChanged.connect(self._pass_selection)
        self.sheet.clicked.connect(self._pick)
        self.sheet.activated.connect(self._pick)
        self.tabs = make(QTabBar, drawBase=False, expanding=False, accessibleName=tr(_("Tables")))
        self.tabs.currentChanged.connect(self._choose_sheet)
        self.caption = Line(look="muted")
        self.reader = label(wrap=True)
        self.reader.setContentsMargins(6, 2, 6, 2)
        self.reader.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.reader.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.reader.setMaximumHeight(4 * self.fontMetrics().lineSpacing() + 4)
        self.reader.hide()
        self._tables = QWidget()
        self._tables.setLayout(column(row(self.tabs, self.caption), self.sheet, self.reader, spacing=0))
        self.addWidget(self.facts)
        self.addWidget(self._tables)
        self.setSizes([380, 520])
        self._titles: list[str] = []
        self._is_selecting = False
        self.live.picture_changed.connect(self._show_facts)
        self.live.details_changed.connect(self._refresh)
        self.document.selection_changed.connect(self._show_selection)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _show_facts(self) -> None:
        if not self.isVisible():
            return
        picture, details = self.live.picture, self.live.details
        quick = picture.facts if picture and not picture.refusal else []
        # The costly facts and the table wait for the controls to rest, so they give way meanwhile.
        late = [fact for fact in details.facts if fact.name not in {each.name for each in quick}]
        is_current = self.live.details_are_current or not quick
        lines = [(fact.label, fact_text(fact)) for fact in quick if fact.name != "summary"]
        lines += [
            (fact.label, fact_text(fact) if is_current else "…") for fact in late if fact.name != "summary"
        ]
        columns = {_("What"): [line[0] for line in lines], _("Value"): [line[1] for line in lines]}
        before = self.facts.sheet_model.sheet.columns.get(_("What"))
        self.facts.sheet_model.show_sheet(Sheet(columns))
        if before != columns[_("What")]:
            self.facts.fit_columns()
            self.facts.setColumnWidth(0, min(self.facts.columnWidth(0), self.facts.width() * 11 // 20))
            self.facts.setColumnWidth(1, 20)
        self.caption.say(self.sheet.sheet_model.sheet.caption if is_current else _("updating…"))

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        details = self.live.details
        self.tabs.blockSignals(True)
        if details.sheet_titles != self._titles:
            self._titles = list(details.sheet_titles)
            while self.tabs.count():
                self.tabs.removeTab(0)
            for title in self._titles:
                self.tabs.addTab(caption(title))
        if details.sheet_title in self._titles:
            self.tabs.setCurrentIndex(self._titles.index(details.sheet_title))
        self.tabs.blockSignals(False)
        model, sheet, header = (
            self.sheet.sheet_model,
            details.sheet or Sheet({}),
            self.sheet.horizontalHeader(),
        )
        if details.facts or details.sheet is not None:
            self._tables.setVisible(details.sheet is not None)
        if sheet is not model.sheet:
            self._is_selecting, same_columns = True, list(sheet.columns) == list(model.sheet.columns)
            if not model.show_sheet(sheet):
                self.sheet.fit_columns()
            self._read_out(np.arange(1) if len(sheet) == 1 else self.sheet.chosen_lines())
            if same_columns:
                model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
            else:
                header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            model.mark(self.document.selection)
            self._is_selecting = False
        self._show_facts()

    def _choose_sheet(self, place: int) -> None:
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
        if (rows := model.table_rows(lines)) is not None:
            self._is_selecting = True
            self.document.select(rows[rows >= 0])
            self._is_selecting = False

    def _show_selection(self) -> None:
        if not self._is_selecting:
            self._is_selecting = True
            self.sheet.clearSelection()
            self._is_selecting = False
        self.sheet.sheet_model.mark(self.document.selection)

    def _pick(self, index: QModelIndex) -> None:
        model = self.sheet.sheet_model
        if picks := model.sheet.picks:
            self.document.set_parameters(
                {name: plain(values[model.line(index.row())]) for name, values in picks.items()}
            )
