"""A report's HTML on numbered A4 pages."""

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter, QTextCursor, QTextDocument, QTextFormat

from engine.runtime.reporting import checkpoint
from workbench.exports.markup import WIDTH, Markup
from workbench.plots.figure import SCREEN_DPI
from workbench.theme import LIGHT

HEIGHT = 1010
TOP = 48
FOOTER = 40
OVERHANG = 10  # a formula may stand out of its line, and must not show on the page before


def pdf_of(markup: Markup) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(SCREEN_DPI)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(markup.title)
    document = QTextDocument(documentMargin=0, useDesignMetrics=True)
    document.documentLayout().setPaintDevice(writer)
    document.setHtml(markup.html())
    margins = document.rootFrame().frameFormat()
    margins.setTopMargin(OVERHANG)
    margins.setBottomMargin(OVERHANG)
    document.rootFrame().setFrameFormat(margins)
    document.setPageSize(QSizeF(WIDTH, HEIGHT))
    _keep_headings_with_their_text(document)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.translate((writer.width() - WIDTH) // 2, TOP)
        for page in range(document.pageCount()):
            checkpoint()
            if page:
                writer.newPage()
            painter.save()
            painter.translate(0, -page * HEIGHT)
            document.drawContents(painter, QRectF(0, page * HEIGHT, WIDTH + 1, HEIGHT))
            painter.restore()
            painter.setPen(QColor(LIGHT.muted))
            number = f"{page + 1} / {document.pageCount()}"
            painter.drawText(QRectF(0, HEIGHT, WIDTH, FOOTER), Qt.AlignmentFlag.AlignCenter, number)
    return bytes(buffer.data().data())


def _keep_headings_with_their_text(document: QTextDocument) -> None:
    layout, block = document.documentLayout(), document.begin()
    while (following := block.next()).isValid():
        form = block.blockFormat()
        if form.headingLevel():
            top, bottom = layout.blockBoundingRect(block).top(), layout.blockBoundingRect(following).bottom()
            if top // HEIGHT != (bottom + 40) // HEIGHT:
                form.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                QTextCursor(block).setBlockFormat(form)
                document.setPageSize(document.pageSize())  # Qt's own partial layout loses pages
        block = following
