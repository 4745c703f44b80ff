"""The lecture tree as a Qt item model, searchable in either language."""

from PySide6.QtCore import QObject, QSortFilterProxyModel, Qt
from PySide6.QtGui import QColor, QStandardItem, QStandardItemModel

from engine.runtime.syllabus import LECTURES, TITLES
from workbench.language import tr
from workbench.models.search import lesson_rank
from workbench.models.table import Index
from workbench.style import current_theme

LESSON_ID = Qt.ItemDataRole.UserRole


def _item(title: str, name: str) -> QStandardItem:
    item = QStandardItem(tr(title))
    item.setEditable(False)
    item.setToolTip(tr(title))
    item.setData(name, LESSON_ID)
    return item


class LectureModel(QSortFilterProxyModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, recursiveFilteringEnabled=True)
        self.found = list(TITLES)  # the best match first
        self._tree = QStandardItemModel(self)
        for lecture in LECTURES:
            branch = _item(lecture.title, "")
            branch.setSelectable(False)
            branch.setForeground(QColor(current_theme().accent))
            branch.appendRows([_item(title, name) for name, title in lecture.lessons.items()])
            self._tree.appendRow(branch)
        self.setSourceModel(self._tree)

    def search(self, text: str) -> None:
        ranks = {name: rank for name in TITLES if (rank := lesson_rank(text, name))}
        self.beginFilterChange()
        self.found = sorted(ranks, key=ranks.__getitem__)
        self.endFilterChange()

    def filterAcceptsRow(self, row: int, parent: Index) -> bool:
        return self._tree.index(row, 0, parent).data(LESSON_ID) in self.found
