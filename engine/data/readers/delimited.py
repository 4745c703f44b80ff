"""Delimited text to a grid of cells.

The text is cut into blocks. The first and last, where titles and notes live, are read by the csv module.
So is any irregular block between them; the regular ones go to pandas, several at a time.
"""

import csv
import io
import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.data.import_options import SEPARATORS
from engine.data.limits import require_size
from engine.data.readers.grid import Cells, Grid
from engine.data.readers.reading import Reading
from engine.data.readers.separators import find_separator, opened_rows, retyped
from engine.errors import Fix, InputError
from engine.runtime.reporting import checkpoint
from engine.text import _

SHORT_FILE_BYTES = 1 << 19
TYPED_FILE_BYTES = 1 << 17
EDGE_BYTES = 1 << 14
BLOCK_BYTES = 1 << 22
BLOCK_BYTES_PER_COLUMN = 8000  # each column of each block has a fixed cost
THREADS = min(os.cpu_count() or 1, 4)
SHARE_OF_PROGRESS = 0.8
NO_SEPARATOR = "\0"  # text never holds it

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quotes: bool
    escape: str | None = None


class BrokenQuotes(Exception):
    """Carries the line, within its block, on which a quotation opens and is not properly closed."""


def read_delimited(data: bytes, reading: Reading) -> Grid:
    name = reading.options.separator
    if declared := re.match(rb'"?sep=([,;\t|])"?\n', data):  # Excel's own hint
        data = data[declared.end() - 1 :]
        name = name or next(each for each, mark in SEPARATORS.items() if mark == declared[1].decode())
    head = data[: _line_end(data, SHORT_FILE_BYTES)]
    if reading.options.quotes and (opened := opened_rows(data, head, name)):
        reading.inform(
            _("Whole rows were in quotation marks, and were split into cells."),
            Fix(_("Keep them as written"), {"separator": "none"}),
        )
        data, head = opened, opened[: _line_end(opened, SHORT_FILE_BYTES)]
    if not name:
        name = find_separator(head.decode())
        if len(data) <= TYPED_FILE_BYTES and (even := retyped(data.decode(), name)):
            reading.inform(
                _("The cells are separated unevenly, and were lined up with the first row."),
                Fix(_("Keep them as written"), {"separator": name}),
            )
            data, name = even.encode(), "tab"
    separator = SEPARATORS[name] or NO_SEPARATOR
    reading.found.update(separator=name, quotes=reading.options.quotes)
    escaped = re.search(rb'\\"[^,;\t|\n"]', head) and b'""' not in head
    dialect = Dialect(separator, reading.options.quotes, "\\" if escaped else None)
    try:
        return _grid(data, dialect, reading)
    except BrokenQuotes:
        pass  # perhaps only the cut between two blocks fell inside a quotation
    try:
        return _irregular(_tidied(data, dialect), dialect, may_end_early=reading.head_only)
    except BrokenQuotes as error:
        if name not in ("tab", "none"):
            raise InputError(
                _(
                    "A quotation mark on line {line} is not closed. "
                    "Correct it, or turn off “Quotes enclose cells”.",
                    line=error.args[0],
                ),
                Fix(_("Read quotation marks as text"), {"quotes": False}),
            ) from None
    reading.inform(_("Quotation marks do not pair up, so they were kept as part of the text."))
    return _grid(data, Dialect(separator, quotes=False), reading)


def _grid(data: bytes, dialect: Dialect, reading: Reading) -> Grid:
    if len(data) <= SHORT_FILE_BYTES:
        return _irregular(_tidied(data, dialect), dialect)
    from engine.data.readers.blocks import BlockParser

    head_end = _record_end(data, 0, max(EDGE_BYTES, 20 * _line_end(data, 0)), dialect)
    head = _irregular(_tidied(data[:head_end], dialect), dialect)
    parser = BlockParser.like(head, dialect.separator, dialect.quotes, reading.options)
    spans = list(
        pairwise(_cuts(data, head_end, max(BLOCK_BYTES, BLOCK_BYTES_PER_COLUMN * parser.width), dialect))
    )
    letters = np.frombuffer(data, np.uint8)
    line_ends = sum(np.count_nonzero(letters[start:stop] == ord("\n")) for start, stop in spans)
    require_size(len(head) + int(line_ends) - 1, parser.width)

    def parse(span: tuple[int, int], written: int | None = None) -> Grid:
        block = _tidied(data[span[0] : span[1]], dialect)
        is_plain = span[1] < len(data) and not dialect.escape and dialect.separator != NO_SEPARATOR
        return (parser.parse(block, written) if is_plain else None) or _irregular(block, dialect)

    def written(column: int) -> Cells:
        return Cells.joined(
            [_column(each, column) for each in (head, *(parse(span, column) for span in spans))]
        )

    parts, pool = [head], ThreadPoolExecutor(THREADS)
    try:
        for span, part in zip(spans, pool.map(parse, spans), strict=True):
            parts.append(part)
            checkpoint(SHARE_OF_PROGRESS * span[1] / len(data))
        width = max(len(part.columns) for part in parts)
        require_size(sum(map(len, parts)) - 1, width)
        columns = list(pool.map(lambda at: Cells.joined([_column(part, at) for part in parts]), range(width)))
    finally:
        pool.shutdown(cancel_futures=True)
    return Grid(
        columns,
        np.concatenate([part.filled for part in parts]),
        np.concatenate([part.lengths for part in parts]),
        parser.decimal,
        written,
    )


def _column(grid: Grid, column: int) -> Cells:
    is_there = column < len(grid.columns)
    return grid.columns[column] if is_there else Cells.of_numbers(np.broadcast_to(np.nan, len(grid)))


def _line_end(data: bytes, position: int) -> int:
    return data.find(b"\n", position) + 1 or len(data)


def _record_end(data: bytes, start: int, position: int, dialect: Dialect) -> int:
    """The first line end from `position` that is outside quotation marks, if one comes soon."""
    first = end = _line_end(data, position)
    marks = data.count(b'"', start, end) if dialect.quotes and data.find(b'"', start, end) >= 0 else 0
    while marks % 2 and end < min(len(data), first + SHORT_FILE_BYTES):
        start, end = end, _line_end(data, end)
        marks += data.count(b'"', start, end)
    return first if marks % 2 else end


def _cuts(data: bytes, start: int, size: int, dialect: Dialect) -> Iterator[int]:
    tail = data.rfind(b"\n", 0, len(data) - EDGE_BYTES)  # so that the slow last block is short
    while start < tail:
        yield start
        start = _record_end(data, start, min(start + size, tail), dialect)
    yield from sorted({start, len(data)})


def _tidied(block: bytes, dialect: Dialect) -> bytes:
    if dialect.separator == ";":  # what a spreadsheet leaves after saving such a file with commas
        return re.sub(rb";;,+\n", b";;\n", block)
    if dialect.separator != " ":
        return block
    letters = np.frombuffer(b"\n" + block.replace(b"\t", b" ") + b"\n", np.uint8)
    is_gap = letters == ord(" ")
    if dialect.quotes:
        is_gap &= ~np.logical_xor.accumulate(letters == ord('"'))
    is_extra = is_gap[1:] & (is_gap[:-1] | (letters[:-1] == ord("\n")))
    single = b"\n" + letters[1:][~is_extra].tobytes()
    return single.replace(b" \n", b"\n").replace(b"\n# ", b"\n#")[1:-1]


def _irregular(block: bytes, dialect: Dialect, may_end_early: bool = False) -> Grid:
    text = block.decode()
    if dialect.quotes and dialect.separator != " ":  # padding after a closing quotation mark
        text = re.sub(f'(?<!")" +(?={re.escape(dialect.separator)} *(?:"|[-\\d])|\n)', '"', text)
    reader = csv.reader(
        io.StringIO(text),
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.quotes else csv.QUOTE_NONE,
        escapechar=dialect.escape,
        skipinitialspace=True,
        strict=True,
    )
    records, line = [], 0
    try:
        for record in reader:
            records.append(record)
            line = reader.line_num
    except csv.Error:
        if not (may_end_early and records and reader.line_num >= text.count("\n")):
            raise BrokenQuotes(line + 1) from None
    return Grid.of_records(records)
