"""A sheet of an Excel or OpenDocument workbook as a grid of cells."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from engine.data.limits import MOST_CELLS, require_bytes, require_size
from engine.data.readers.files import PIECE_BYTES
from engine.data.readers.grid import Cells, Grid
from engine.data.readers.reading import Reading, quoted
from engine.errors import Fix, InputError
from engine.runtime.reporting import checkpoint
from engine.text import _, listing

PREVIEW_ROWS = 1000


def read_sheet(path: Path, reading: Reading) -> Grid:
    require_bytes(path.stat().st_size)
    try:
        if zipfile.is_zipfile(path):
            _require_unpacked_size(path)
        with path.open("rb") as file:  # so that the contents decide the format, whatever the suffix
            sheet = _chosen(CalamineWorkbook.from_filelike(file), reading)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            _(
                "This is not a workbook that can be read ({reason}). Unpack it if it is an archive, "
                "or save it again without a password.",
                reason=str(error),
            )
        ) from None
    last_row, last_column = sheet.end or (0, 0)
    require_size(last_row, last_column + 1)
    checkpoint(0.4)
    rows = sheet.to_python(False, PREVIEW_ROWS if reading.head_only else None, preserve_errors=True)
    columns = []
    for cells in zip(*rows, strict=True):
        columns.append(
            Cells.of_values([each if type(each) in (float, str) else _plain(each) for each in cells])
        )
        checkpoint(0.5 + 0.3 * len(columns) / len(rows[0]))
    return Grid.of_columns(columns, np.full(len(rows), len(columns)))


def _plain(cell: object) -> object:
    """Truth values and errors as the spreadsheet shows them."""
    return str(cell).upper() if isinstance(cell, bool) else getattr(cell, "value", cell)


def _chosen(book: CalamineWorkbook, reading: Reading) -> CalamineSheet:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = reading.sheets = [each.name for each in sheets]
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if (wanted := reading.options.sheet) is not None:
        numbered = {str(at + 1): name for at, name in enumerate(names)}
        name = wanted if wanted in names else numbered.get(wanted, wanted)
        if name not in names:
            raise InputError(
                _("There is no sheet “{name}”. The sheets are {names}.", name=name, names=listing(names, 12))
            )
        reading.found["sheet"] = name
        return load(name)
    visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible] or names
    chosen = None
    for sheet in map(load, visible):
        is_table = sheet.height > 2 and sheet.width > 1  # and not a cover page
        if is_table or chosen is None or sheet.height > chosen.height:
            chosen = sheet
        if is_table:
            break
    if chosen is None:
        raise InputError(_("There is no table here: every cell is empty."))
    reading.found["sheet"] = chosen.name
    if len(visible) > 1:
        other = visible[(visible.index(chosen.name) + 1) % len(visible)]
        reading.inform(
            _(
                "This is sheet {name}, one of {count}.",
                name=quoted(chosen.name),
                count=len(visible),
            ),
            Fix(_("Open sheet {name}", name=quoted(other)), {"sheet": other}),
        )
    return chosen


def _require_unpacked_size(path: Path) -> None:
    """The library holds the whole rectangle round the cells, so one stray far cell can fill the memory."""
    with zipfile.ZipFile(path) as archive:
        require_bytes(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if name == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as member:
                    measure = _open_document_extents if name == "content.xml" else _excel_extents
                    for rows, columns in measure(iter(partial(member.read, PIECE_BYTES), b"")):
                        require_size(rows, columns)


def _excel_extents(pieces: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    first = next(pieces, b"")
    stated = re.search(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"', first)
    if stated and _column_number(stated[1]) * int(stated[2]) <= MOST_CELLS:
        return
    rows = columns = 0  # the stated extent includes cells that are only formatted
    for piece in chain([first], pieces):
        cells = re.findall(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', piece)
        rows = max(rows, int(cells[-1][1]) if cells else 0)
        columns = max([columns, *map(_column_number, {letters for letters, _row in cells})])
        yield rows, columns


def _open_document_extents(pieces: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    """Rows and cells can say that they repeat. Empty ones count only if something follows them."""
    row = column = rows = columns = 0
    for piece in pieces:
        for tag, attributes in re.findall(rb"<table:table(-row|-cell|)(\s[^>]*|/?)>", piece):
            repeated = re.search(rb'-repeated="(\d+)"', attributes) if b"-repeated" in attributes else None
            count = int(repeated[1]) if repeated else 1
            if tag == b"-cell":
                column += count
                if b"value-type" in attributes:
                    rows, columns = row, max(columns, column)
            elif tag == b"-row":
                row, column = row + count, 0
            else:  # the next sheet
                yield rows, columns
                row = rows = columns = 0
        yield rows, columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
