"""Cells that are merged down a column. A workbook holds their value only at the top."""

import zipfile
from collections.abc import Iterable
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any
from xml.parsers.expat import ParserCreate

from engine.data.readers.files import PIECE_BYTES
from engine.data.readers.reading import Reading
from engine.text import _

Range = tuple[tuple[int, int], tuple[int, int]]  # top and left; bottom and right


def fill_merged(ranges: Iterable[Range], rows: list[list[Any]], reading: Reading) -> None:
    count = 0
    for (top, left), (bottom, right) in ranges:
        if left == right and top + 1 < len(rows) and left < len(rows[top]) and rows[top][left] != "":
            count += 1
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    if count:
        reading.inform(_("Cells merged down a column were repeated in each row: {count:,}.", count=count))


def open_document_merges(path: Path, sheet: str) -> list[Range]:
    """The library that reads the cells reports no merges from ODS."""
    ranges: list[Range] = []
    is_wanted, row, next_row, column = False, 0, 0, 0

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal is_wanted, row, next_row, column

        def count(what: str) -> int:
            stated = attributes.get(f"table:number-{what}", "")
            return int(stated[:9]) if stated.isdecimal() else 1

        if tag == "table:table":
            is_wanted, next_row = attributes.get("table:name") == sheet, 0
        elif tag == "table:table-row":
            row, next_row, column = next_row, next_row + count("rows-repeated"), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if is_wanted and count("rows-spanned") > 1:
                corner = row + count("rows-spanned") - 1, column + count("columns-spanned") - 1
                ranges.append(((row, column), corner))
            column += count("columns-repeated")

    parser = ParserCreate()
    parser.StartElementHandler = enter
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        pieces = pairwise(chain([b""], iter(partial(content.read, PIECE_BYTES), b"")))
        if any(b"rows-spanned" in before[-20:] + piece for before, piece in pieces):  # most files have none
            content.seek(0)
            parser.ParseFile(content)
    return ranges
