"""The lesson's notes, under its formulas worked with the current numbers."""

import html
from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, QUrl
from PySide6.QtGui import QFontInfo, QImage, QPainter, QResizeEvent, QShowEvent, QTextDocument
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QTextBrowser

from engine.errors import InputError
from engine.text import _
from engine.views import Worked
from workbench.language import language, tr
from workbench.style import current_theme, tint
from workbench.typeset import Formula, Page
from workbench.workspace import Workspace

MARGIN = 10
PAUSE_MS = 120  # between two settings of the formulas, which leaves the cores to the plots
Wanted = tuple[str | Sequence[Worked], int]  # what to typeset, and how wide


class NotesPanel(QTextBrowser):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(tr(_("Notes")))
        self.workspace, self.live = workspace, workspace.live
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        theme = current_theme()
        self._style_sheet = (
            f"h2 {{ font-size: medium; color: {theme.accent}; margin: 10px 0 2px 0; }}"
            "p, li { margin-top: 2px; margin-bottom: 4px; }"
            "ul, ol { margin: 0 0 0 16px; -qt-list-indent: 0; }"
            f"td, th {{ padding: 1px 5px; }} th {{ background: {tint(theme, theme.muted, 0.1)}; }}"
            f".caption {{ color: {theme.muted}; margin: 4px 0 0 0; }} .formula {{ margin: 2px 0; }}"
        )
        self.pages = {"working": Page(), "notes": Page()}
        self._asked: dict[str, Wanted] = {}
        self._images: dict[Formula, QImage] = {}
        self._lesson, self._waiting = "", 0
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._ask)
        self.live.picture_changed.connect(self._ask_soon)

    @property
    def is_settled(self) -> bool:
        return not self._pause.isActive() and not self._waiting

    def showEvent(self, event: QShowEvent) -> None:
        self._ask_soon()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._ask_soon()

    def _image(self, formula: Formula) -> QImage:
        ratio = self.devicePixelRatioF()
        size = QSize(max(round(formula.width), 1), max(round(formula.height), 1)) * ratio
        image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            QSvgRenderer(QByteArray(formula.svg.encode())).render(painter)
        image.setDevicePixelRatio(ratio)
        return image

    def _show(self, markup: str, formulas: Mapping[str, Formula]) -> None:
        """In a new document, since one that is reused grows with every image that it is given."""
        self._images = {each: self._images.get(each) or self._image(each) for each in set(formulas.values())}
        old, document = self.document(), QTextDocument(self)
        document.setDefaultFont(self.font())
        document.setDocumentMargin(MARGIN)
        document.setDefaultStyleSheet(self._style_sheet)
        for name, formula in formulas.items():
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), self._images[formula])
        document.setHtml(markup)
        position = self.verticalScrollBar().value()
        old.deleteLater()
        self.setDocument(document)
        document.size()  # lays it out, so that the scroll bar has its range
        self.verticalScrollBar().setValue(position)

    def _ask_soon(self) -> None:
        if not self._pause.isActive():
            self._pause.start()

    def _ask(self) -> None:
        picture = self.live.picture
        if self._waiting or picture is None or not self.isVisible():
            return
        if picture.outline.lesson != self._lesson:
            self._lesson, self._asked = picture.outline.lesson, {}
            self.pages = {part: Page() for part in self.pages}
            self.verticalScrollBar().setValue(0)
        width = self.viewport().width() - 2 * MARGIN - 4
        contents: dict[str, str | Sequence[Worked]] = {
            "notes": self._lesson,
            "working": [] if picture.refusal else picture.working,
        }
        for part, content in contents.items():
            if self._asked.get(part) != (content, width):
                self._asked[part] = content, width
                self._waiting += 1
                arguments = (
                    content,
                    language(),
                    current_theme().ink,
                    1.12 * QFontInfo(self.font()).pixelSize(),
                    width,
                )
                self.workspace.tasks.start(
                    "",
                    "workbench.typeset:page",
                    *arguments,
                    done=partial(self._take, part),
                    failed=partial(self._fail, part),
                    client=self,
                )

    def _fail(self, part: str, error: InputError) -> None:
        self._take(part, Page(f"<p>{html.escape(tr(error.message))}</p>"))

    def _take(self, part: str, page: Page) -> None:
        self.pages[part] = page
        self._waiting -= 1
        if self._waiting:
            return
        working, notes = self.pages["working"], self.pages["notes"]
        heading = f"<h2>{html.escape(tr(_('With the current numbers')))}</h2>" if working.html else ""
        self._show(heading + working.html + notes.html, working.formulas | notes.formulas)
        self._ask_soon()
