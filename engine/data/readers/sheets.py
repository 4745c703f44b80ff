"""A sheet of an Excel or OpenDocument workbook as a grid of cells."""

import zipfile
from functools import partial
from pathlib import Path
from xml.parsers.expat import ExpatError

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from engine.data.limits import require_bytes, require_size
from engine.data.readers.extents import require_unpacked_size
from engine.data.readers.grid import Cells, Grid
from engine.data.readers.merges import fill_merged, open_document_merges
from engine.data.readers.reading import Reading, quoted
from engine.errors import Fix, InputError
from engine.runtime.reporting import checkpoint
from engine.text import _, listing

PREVIEW_ROWS = 1000


def read_sheet(path: Path, reading: Reading) -> Grid:
    require_bytes(path.stat().st_size)
    try:
        is_ods = False
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                require_unpacked_size(archive)
                is_ods = "content.xml" in archive.namelist()
        with path.open("rb") as file:  # so that the contents decide the format, whatever the suffix
            sheet = _chosen(CalamineWorkbook.from_filelike(file), not is_ods, reading)
        merges = open_document_merges(path, sheet.name) if is_ods else sheet.merged_cell_ranges
    except (CalamineError, zipfile.BadZipFile, ExpatError) as error:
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
    fill_merged(merges, rows, reading)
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


def _chosen(book: CalamineWorkbook, with_merges: bool, reading: Reading) -> CalamineSheet:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = reading.sheets = [each.name for each in sheets]
    load = partial(book.get_sheet_by_name, load_merged_cells=with_merges)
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
