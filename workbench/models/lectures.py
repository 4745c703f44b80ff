"""The lecture tree as a Qt item model, searchable in either language."""

from PySide6.QtCore import QObject, QSortFilterProxyModel, Qt
from PySide6.QtGui import QColor, QStandardItem, QStandardItemModel

from engine.runtime.syllabus import LECTURES
from workbench.language import in_every_language, tr
from workbench.style import current_theme

LESSON_ID = Qt.ItemDataRole.UserRole
SEARCH_TEXT = Qt.ItemDataRole.UserRole + 1


class LectureModel(QSortFilterProxyModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, recursiveFilteringEnabled=True, autoAcceptChildRows=True)
        self.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._tree = QStandardItemModel(self)
        self._titles: list[tuple[QStandardItem, str, str]] = []
        for lecture in LECTURES:
            branch = self._item(lecture.title, "")
            branch.setSelectable(False)
            branch.setForeground(QColor(current_theme().accent))
            branch.appendRows([self._item(title, name) for name, title in lecture.lessons.items()])
            self._tree.appendRow(branch)
        self.setSourceModel(self._tree)

    def _item(self, title: str, name: str) -> QStandardItem:
        item = QStandardItem(tr(title))
        item.setEditable(False)
        item.setToolTip(tr(title))
        item.setData(name, LESSON_ID)
        self._titles.append((item, title, name))
        return item

    def search(self, text: str) -> None:
        # The other language's catalogue is read only now, to keep it out of start-up.
        while self._titles:
            item, title, name = self._titles.pop()
            item.setData(f"{name} {in_every_language(title)}", SEARCH_TEXT)
        self.setFilterRole(SEARCH_TEXT)
        self.setFilterFixedString(text.strip())
