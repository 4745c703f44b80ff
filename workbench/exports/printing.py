"""A report's HTML on numbered A4 pages."""

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextOption,
)

from engine.runtime.reporting import checkpoint
from workbench.exports.markup import WIDTH, Markup
from workbench.plots.figure import SCREEN_DPI
from workbench.theme import LIGHT

HEIGHT = 1010
TOP = 48
FOOTER = 40
HEADING_ROOM = 130  # for a heading, a caption and the start of a table
OVERHANG = 10  # a formula may stand out of its line, and must not show on the page before


def pdf_of(markup: Markup) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(SCREEN_DPI)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(markup.title)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.translate((writer.width() - WIDTH) // 2, TOP)
        documents = (_laid_out(html, writer) for html in (*markup.earlier_chapters, markup.html()))
        pages = ((document, page) for document in documents for page in range(document.pageCount()))
        for number, (document, page) in enumerate(pages, 1):
            checkpoint()
            if number > 1:
                writer.newPage()
            painter.save()
            painter.translate(0, -page * HEIGHT)
            document.drawContents(painter, QRectF(0, page * HEIGHT, WIDTH + OVERHANG, HEIGHT))
            painter.restore()
            painter.setPen(QColor(LIGHT.muted))
            painter.drawText(QRectF(0, HEIGHT, WIDTH, FOOTER), Qt.AlignmentFlag.AlignCenter, str(number))
    return bytes(buffer.data().data())


def _laid_out(html: str, writer: QPdfWriter) -> QTextDocument:
    document = QTextDocument(documentMargin=0, useDesignMetrics=True)
    document.documentLayout().setPaintDevice(writer)
    wrapping = document.defaultTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WordWrap)
    document.setDefaultTextOption(wrapping)
    document.setHtml(html)
    margins = document.rootFrame().frameFormat()
    margins.setTopMargin(OVERHANG)
    margins.setBottomMargin(OVERHANG)
    document.rootFrame().setFrameFormat(margins)
    document.setPageSize(QSizeF(WIDTH, HEIGHT))
    _keep_headings_with_their_text(document)
    return document


def _keep_headings_with_their_text(document: QTextDocument) -> None:
    layout, block = document.documentLayout(), document.begin()
    while (following := block.next()).isValid():
        form = block.blockFormat()
        if form.headingLevel():
            top, bottom = layout.blockBoundingRect(block).top(), layout.blockBoundingRect(following).bottom()
            if top // HEIGHT != max(bottom + OVERHANG, top + HEADING_ROOM) // HEIGHT:
                form.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                QTextCursor(block).setBlockFormat(form)
                document.setPageSize(document.pageSize())  # Qt's own partial layout loses pages
        block = following
