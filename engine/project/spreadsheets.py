"""Tables as CSV and .xlsx files that a spreadsheet opens as they are."""

import csv
import io
import math
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from engine.data.spelling import with_guard
from engine.data.table import EPOCH, Column, Table
from engine.errors import InputError
from engine.project.atomic import replacing
from engine.runtime.reporting import checkpoint
from engine.text import _, translate
from engine.views import Sheet

Cell = str | float | datetime | None

CELLS_IN_BLOCK = 20_000
MOST_EXCEL_ROWS = 1_048_575  # below the headings
MOST_EXCEL_COLUMNS = 16_384
MOST_EXCEL_LETTERS = 32_767
FIRST_EXCEL_DATE = datetime(1900, 3, 1)  # Excel counts a 29 February 1900, and knows nothing before that year


@dataclass(frozen=True)
class Grid:
    headings: Sequence[str]
    columns: Sequence[Callable[[slice], list[Cell]]]
    length: int

    def rows(self) -> Iterator[Sequence[Cell]]:
        """The headings first."""
        yield self.headings
        step = CELLS_IN_BLOCK // max(len(self.columns), 1) + 1
        for start in range(0, self.length, step):
            checkpoint(start / self.length)
            yield from zip(*(cells(slice(start, start + step)) for cells in self.columns), strict=True)


def write_table(table: Table, path: str | Path, language: str = "en") -> None:
    """As CSV or .xlsx, by the suffix."""
    headings = [translate(column.name, language) for column in table.columns]
    _write(Grid(headings, [_column_cells(column, language) for column in table.columns], len(table)), path)


def write_sheet(sheet: Sheet, path: str | Path, language: str = "en") -> None:
    headings = [translate(heading, language) for heading in sheet.columns]
    columns = [partial(_sheet_cells, values, language) for values in sheet.columns.values()]
    _write(Grid(headings, columns, len(sheet)), path)


def sheet_text(sheet: Sheet, lines: Sequence[int], language: str) -> str:
    """Some of its lines for the clipboard, with every digit."""
    headings = [translate(heading, language) for heading in sheet.columns]
    columns = [
        _sheet_cells([values[line] for line in lines], language, slice(None))
        for values in sheet.columns.values()
    ]
    return clipboard_text([headings, *zip(*columns, strict=True)])


def clipboard_text(rows: Iterable[Iterable[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(map(_csv_text, row) for row in rows)
    return text.getvalue()


def _column_cells(column: Column, language: str) -> Callable[[slice], list[Cell]]:
    levels: list[Cell] = [*(translate(level, language) for level in column.levels), None]

    def cells(rows: slice) -> list[Cell]:
        values = column.values[rows].tolist()
        if column.is_coded:
            return [levels[code] for code in values]
        if column.type == "datetime":
            return [None if math.isnan(value) else EPOCH + timedelta(seconds=value) for value in values]
        return [None if math.isnan(value) else value for value in values]

    return cells


def _sheet_cells(values: Any, language: str, rows: slice) -> list[Cell]:
    def cell(value: Any) -> Cell:
        if isinstance(value, str):
            return translate(value, language)
        if isinstance(value, list | tuple | np.ndarray):
            return ", ".join(_plain_text(cell(item)) for item in value)
        return None if value is None or math.isnan(value) else float(value)

    return [cell(value) for value in values[rows]]


def _write(grid: Grid, path: str | Path) -> None:
    write = {".csv": _write_csv, ".xlsx": _write_xlsx}.get(Path(path).suffix.lower())
    if write is None:
        raise InputError(
            _("A table's name must end in .csv or .xlsx, unlike “{name}”.", name=Path(path).name)
        )
    with replacing(path) as stream:
        write(grid, stream)


def _plain_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return cell or ""


def _csv_text(cell: Cell) -> str:
    return with_guard(cell) if isinstance(cell, str) else _plain_text(cell)


def _write_csv(grid: Grid, stream: BinaryIO) -> None:
    # Without the byte-order mark, Excel reads the file in the system's code page.
    text = io.TextIOWrapper(stream, "utf-8-sig", errors="replace", newline="")
    csv.writer(text).writerows(map(_csv_text, row) for row in grid.rows())
    text.detach()


def _write_xlsx(grid: Grid, stream: BinaryIO) -> None:
    import xlsxwriter

    if grid.length > MOST_EXCEL_ROWS or len(grid.columns) > MOST_EXCEL_COLUMNS:
        raise InputError(
            _(
                "An Excel sheet holds at most {rows:,} rows and {columns:,} columns. Save this table as CSV.",
                rows=MOST_EXCEL_ROWS,
                columns=MOST_EXCEL_COLUMNS,
            )
        )
    with tempfile.TemporaryDirectory(prefix="workbench-", ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        _fill(book, grid)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps


def _fill(book: Any, grid: Grid) -> None:
    sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
    day, moment = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
    sheet.freeze_panes(1, 0)
    for index, (heading, cells) in enumerate(zip(grid.headings, grid.columns, strict=True)):
        texts = [heading, *(_plain_text(cell) for cell in cells(slice(20)) if not isinstance(cell, float))]
        sheet.set_column(index, index, min(max(10, *(len(text.encode()) for text in texts)) + 2, 50))
    for row, cells_of_row in enumerate(grid.rows()):
        for index, cell in enumerate(cells_of_row):
            if isinstance(cell, float) and math.isfinite(cell):
                sheet.write_number(row, index, cell)
            elif isinstance(cell, datetime) and cell >= FIRST_EXCEL_DATE:
                sheet.write_datetime(row, index, cell, day if cell.time() == datetime.min.time() else moment)
            elif len(text := _plain_text(cell)) > MOST_EXCEL_LETTERS:
                raise InputError(
                    _(
                        "Row {row:,} of “{name}” is too long for an Excel cell. Save this table as CSV.",
                        row=row,
                        name=grid.headings[index],
                    )
                )
            elif text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would take it for its own XML
                sheet.write_rich_string(row, index, text[:1], bold, text[1:2], text[2:])
            elif text:
                sheet.write_string(row, index, text, None if row else bold)
