"""A report's HTML: one file with its pictures inside. Every text is escaped here, and nowhere else."""

import base64
import html
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from PySide6.QtCore import QBuffer, QByteArray, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from engine.text import _
from engine.views import Plot, Sheet, Viewport, Worked, figure
from engine.views.marks import Values
from engine.views.results import column_digits
from workbench import typeset
from workbench.language import language, tr
from workbench.plots.figure import SCREEN_DPI, figure_image
from workbench.plots.style import Lettering
from workbench.style import tint
from workbench.theme import LIGHT

WIDTH = 660  # of the text, in pixels: A4 less its margins
PLOT_HEIGHT = 420
FORMULA_SIZE = 15
PRINT_SHARPNESS = 4
MOST_ROWS = 60
MOST_COLUMNS = 30
MOST_LETTERS = 300  # of a cell
LONGEST_WORD = 24
LONG_WORD = re.compile(rf"\S{{{LONGEST_WORD}}}(?=\S)")
CELL_LETTERING = Lettering(12, bold=True)
CELL_PADDING = 20

# Qt's text engine, which prints the PDF, understands these rules too.
STYLE = f"""
body {{ color: {LIGHT.ink}; background: {LIGHT.paper}; font-size: 13px;
  font-family: "Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans", "Noto Sans CJK SC",
    "Microsoft YaHei", "PingFang SC", sans-serif; }}
h1 {{ margin-bottom: 4px; }}
h2 {{ margin-top: 24px; margin-bottom: 6px; color: {LIGHT.accent}; }}
h3, h4 {{ margin-top: 18px; margin-bottom: 6px; }}
p, ul {{ margin-top: 6px; margin-bottom: 6px; }}
table {{ border-collapse: collapse; margin-top: 4px; margin-bottom: 6px; }}
th, td {{ padding: 3px 9px; border-bottom: 1px solid {LIGHT.faint}; font-size: 12px; }}
th {{ background: {LIGHT.window}; }}
.muted, .caption {{ color: {LIGHT.muted}; }}
.caption {{ margin-top: 14px; }}
.summary {{ font-weight: 600; }}
.warning {{ background: {tint(LIGHT, LIGHT.warning, 0.14)}; }}
"""
BROWSER_STYLE = f"""
body {{ max-width: {WIDTH + 140}px; margin: 24px auto; padding: 0 16px; font-size: 15px; line-height: 1.45; }}
th, td {{ font-size: 14px; font-variant-numeric: tabular-nums; }}
img {{ max-width: 100%; height: auto; }}
div {{ overflow-x: auto; }}
p {{ overflow-wrap: anywhere; }}
.warning {{ padding: 6px 10px; }}
"""
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def _address(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _png_address(image: QImage) -> str:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return _address("png", bytes(buffer.data().data()))


def _cell(value: Any, digits: int) -> str:
    text = tr(figure(value, digits))
    return text if len(text) <= MOST_LETTERS else text[:MOST_LETTERS] + "…"


class _TableColumn(NamedTuple):
    texts: list[str]  # the heading first
    side: str

    @classmethod
    def of(cls, heading: str, values: Values) -> "_TableColumn":
        side = "left" if all(isinstance(value, str) for value in values) else "right"
        digits = column_digits(values)
        return cls([_cell(value, digits) for value in (heading, *values)], side)

    @property
    def least_width(self) -> float:
        words = (word[:LONGEST_WORD] for text in self.texts for word in text.split())
        return max(map(CELL_LETTERING.width, words), default=0) + CELL_PADDING


def _page_wide(columns: Sequence[_TableColumn]) -> list[list[_TableColumn]]:
    """A table in parts that fit across the page. Each repeats the first column."""
    parts = [list(columns[:2])]
    for column in columns[2:]:
        if sum(each.least_width for each in (*parts[-1], column)) > WIDTH:
            parts.append([columns[0]])
        parts[-1].append(column)
    return parts


class Markup:
    def __init__(self, title: str, for_print: bool) -> None:
        self.title, self.for_print = tr(title), for_print
        self._parts: list[str] = []
        self.earlier_chapters: list[str] = []  # printed one at a time, so that few pictures are in memory
        self.heading(title, 1)

    def html(self) -> str:
        return (
            f'<!DOCTYPE html>\n<html lang="{language()}"><head><meta charset="utf-8">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{self._escaped(self.title)}</title>\n"
            f"<style>{STYLE}{'' if self.for_print else BROWSER_STYLE}</style></head><body>\n"
            + "\n".join(self._parts)
            + "\n</body></html>\n"
        )

    def start_page(self) -> None:
        if self.for_print:
            self.earlier_chapters.append(self.html())
            self._parts = []

    def heading(self, text: str, level: int) -> None:
        self._parts.append(f"<h{level}>{self._escaped(text)}</h{level}>")

    def paragraph(self, text: str, look: str = "plain") -> None:
        if text:
            self._parts.append(f'<p class="{look}">{self._escaped(text)}</p>')

    def bullets(self, texts: Iterable[str]) -> None:
        self._parts.append(f"<ul>{''.join(f'<li>{self._escaped(text)}</li>' for text in texts)}</ul>")

    def pairs(self, lines: Iterable[tuple[str, str]]) -> None:
        rows = (
            f'<tr><td class="muted">{self._escaped(name)}</td><td>{self._escaped(value)}</td></tr>'
            for name, value in lines
        )
        self._parts.append(f"<div><table>{''.join(rows)}</table></div>")

    def sheet(self, sheet: Sheet) -> None:
        self.paragraph(sheet.caption, "muted")
        shown = islice(sheet.columns.items(), MOST_COLUMNS)
        columns = [_TableColumn.of(heading, values[:MOST_ROWS]) for heading, values in shown]
        for part in (_page_wide(columns) if self.for_print else [columns]) if columns else ():
            self._table(part)
        if len(sheet) > MOST_ROWS:
            self.paragraph(
                _("The first {shown} of {count:,} rows.", shown=MOST_ROWS, count=len(sheet)), "muted"
            )
        if len(sheet.columns) > MOST_COLUMNS:
            count = len(sheet.columns)
            self.paragraph(
                _("The first {shown} of {count:,} columns.", shown=MOST_COLUMNS, count=count), "muted"
            )

    def _table(self, columns: Sequence[_TableColumn]) -> None:
        def row(tag: str, index: int) -> str:
            cells = (
                f'<{tag} align="{side}">{self._escaped(texts[index])}</{tag}>' for texts, side in columns
            )
            return f"<tr>{''.join(cells)}</tr>\n"

        body = "".join(row("td", index) for index in range(1, len(columns[0].texts)))
        self._parts.append(f"<div><table><thead>{row('th', 0)}</thead>{body}</table></div>")

    def _escaped(self, text: str) -> str:
        """On paper no word or number is cut, so a very long one is given places to break."""
        return html.escape(LONG_WORD.sub("\\g<0>\u200b", tr(text)) if self.for_print else tr(text))

    def plot(self, plot: Plot, viewport: Viewport | None) -> None:
        dpi = SCREEN_DPI * (3 if self.for_print else 2)
        address = _png_address(figure_image([plot], WIDTH, PLOT_HEIGHT, dpi=dpi, viewports=[viewport]))
        size = f'width="{WIDTH}" height="{PLOT_HEIGHT}"'
        self._parts.append(f'<p><img src="{address}" {size} alt="{self._escaped(plot.title)}"></p>')

    def working(self, working: Sequence[Worked]) -> None:
        page = typeset.page(working, language(), LIGHT.ink, FORMULA_SIZE, WIDTH)
        markup = page.html
        for name, formula in page.formulas.items():
            markup = markup.replace(f'src="{name}"', f'src="{self._formula_address(formula)}"')
        self._parts.append(markup)

    def _formula_address(self, formula: typeset.Formula) -> str:
        if not self.for_print:
            return _address("svg+xml", formula.svg.encode())
        # Qt would draw the SVG at the screen's resolution.
        width, height = (max(round(side), 1) * PRINT_SHARPNESS for side in (formula.width, formula.height))
        image = QImage(width, height, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            QSvgRenderer(QByteArray(formula.svg.encode())).render(painter, QRectF(image.rect()))
        return _png_address(image)
