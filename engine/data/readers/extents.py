"""The size of a zipped workbook's sheets, measured before any is loaded."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import chain

from engine.data.limits import MOST_CELLS, require_bytes, require_size
from engine.data.readers.files import PIECE_BYTES


def require_unpacked_size(archive: zipfile.ZipFile) -> None:
    """The library holds the whole rectangle round the cells, so one stray far cell can fill the memory."""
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
