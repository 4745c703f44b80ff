"""The two views of the Results panel: a table that sorts, and a list of facts that wraps."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QItemSelectionRange, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView

from engine.arrays import Ints
from engine.project.comparison import fact_text
from engine.project.spreadsheets import sheet_text
from engine.text import _
from engine.views import Fact, Sheet
from workbench.language import language, tr
from workbench.models.results import SheetModel, is_list

WIDEST_COLUMN, WIDEST_LAST_COLUMN = 240, 520
MEASURED_ROWS = 30
MEASURED_COLUMNS = 40
MOST_COPIED_LINES = 10_000
MOST_LINES_OF_FACT = 2
CELL_PADDING = 14
LIST_MARK = "▸"


class SheetView(QTableView):
    refused = Signal(str)  # a translated message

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
            widest = WIDEST_LAST_COLUMN if place == model.columnCount() - 1 else WIDEST_COLUMN
            self.setColumnWidth(place, min(max(widths) + CELL_PADDING, widest))

    def _ranges(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(place) for place in range(selection.count())]

    def chosen_lines(self) -> Ints:
        ranges = sorted(self._ranges(), key=QItemSelectionRange.top)
        return np.concatenate(
            [np.empty(0, int), *(self.sheet_model.lines(each.top(), each.bottom()) for each in ranges)]
        )

    def copied_sheet(self) -> Sheet:
        return self.sheet_model.sheet

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
        elif len(lines := self.chosen_lines()) > MOST_COPIED_LINES:
            most = MOST_COPIED_LINES
            self.refused.emit(
                tr(_("Up to {most:,} lines can be copied. Export the table for more.", most=most))
            )
        else:
            QGuiApplication.clipboard().setText(sheet_text(self.copied_sheet(), lines.tolist(), language()))


class FactsView(SheetView):
    def __init__(self) -> None:
        super().__init__(_("Results"))
        self.facts: Sequence[Fact] = ()
        self.setWordWrap(True)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()

    def show_facts(self, facts: Sequence[Fact], keep_still: bool) -> None:
        """With `keep_still`, the same facts keep their places, so that they can be watched during a drag."""
        labels = [fact.label for fact in facts]
        continues, self.facts = labels == [fact.label for fact in self.facts], facts
        texts = [f"{LIST_MARK} " * is_list(fact) + tr(fact_text(fact)) for fact in facts]
        self.sheet_model.show_sheet(Sheet({_("Result"): labels, _("Value"): texts}))
        if not (continues and keep_still):
            self.fit_columns()

    def copied_sheet(self) -> Sheet:
        labels, values = [fact.label for fact in self.facts], [fact.value for fact in self.facts]
        return Sheet({_("Result"): labels, _("Value"): values})

    def fit_columns(self) -> None:
        """Single values get the room that they need, and the labels and lists share the rest."""
        if not self.facts:
            return
        model, metrics, width = self.sheet_model, self.fontMetrics(), self.viewport().width()
        needs = np.array(
            [
                [metrics.horizontalAdvance(model.text(line, place)[:200]) + CELL_PADDING for place in (0, 1)]
                for line in range(len(self.facts))
            ]
        )
        for_values = int(np.clip(needs[:, 1].max(), width // 4, width * 2 // 5))
        for_labels = max(min(int(needs[:, 0].max()), width - for_values), 1)
        widths = for_labels, max(width - for_labels, 1)
        for place, each in enumerate(widths):
            self.setColumnWidth(place, each)
        lines = np.minimum(np.ceil(needs / widths).max(axis=1), MOST_LINES_OF_FACT).astype(int)
        for line, count in enumerate(lines.tolist()):
            self.setRowHeight(line, count * metrics.lineSpacing() + 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()
