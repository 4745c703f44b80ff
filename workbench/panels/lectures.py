"""The searchable tree of lectures."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QTreeView, QWidget

from engine.text import _
from workbench.language import tr
from workbench.models.document import Document
from workbench.models.lectures import LESSON_ID, LectureModel
from workbench.widgets import column, make, row, text_box


class LecturesPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.model = document, LectureModel(self)
        name = tr(_("Search lessons"))
        self.search = text_box(name, placeholderText=name, clearButtonEnabled=True)
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self._open_best)
        self.tree = make(QTreeView, headerHidden=True, indentation=10, accessibleName=tr(_("Lectures")))
        self.tree.setModel(self.model)
        self.tree.expandAll()
        self._searching = False
        self.tree.selectionModel().currentChanged.connect(self._open)
        self.tree.clicked.connect(self._open)
        self.setLayout(column(row(self.search, margin=4), self.tree, spacing=0))
        document.changed.connect(self._follow)
        self._follow()

    def index_of(self, lesson: str) -> QModelIndex:
        flags = Qt.MatchFlag.MatchRecursive | Qt.MatchFlag.MatchExactly
        return next(
            iter(self.model.match(self.model.index(0, 0), LESSON_ID, lesson, 1, flags)), QModelIndex()
        )

    def _search(self, text: str) -> None:
        self._searching = True  # filtering moves the current item, which is no choice of the user's
        self.model.search(text)
        self.tree.expandAll()
        self._follow()
        self._searching = False

    def _open_best(self) -> None:
        if self.model.found:
            self.document.show_lesson(self.model.found[0])

    def _open(self, index: QModelIndex) -> None:
        if (lesson := index.data(LESSON_ID)) and not self._searching:
            self.document.show_lesson(lesson)

    def _follow(self) -> None:
        lesson = self.document.project.lesson
        if self.tree.currentIndex().data(LESSON_ID) != lesson:
            self.tree.setCurrentIndex(self.index_of(lesson))
