"""Opens what a user brings. Delimited text and sheets become a grid of cells, and grids become tables."""

import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from engine.data.import_options import ImportOptions, Preview
from engine.data.limits import require_bytes
from engine.data.readers import files, weka
from engine.data.readers.checks import check_columns
from engine.data.readers.delimited import read_delimited
from engine.data.readers.documents import document_columns
from engine.data.readers.reading import Reading
from engine.data.readers.roles import with_identifiers
from engine.data.readers.tables import grid_columns
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.text import _

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
OTHER_FILE_STARTS = (
    b"%PDF",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"PAR1",
    b"$FL2",
    b"SQLite",
    b"Rar!",
    b"7z\xbc\xaf",
    b"BZh9",
    b"\xfd7zXZ",
)
OTHER_TEXT_STARTS = (b"<!doctype", b"<html", b"<?xml", b"<table", b'{"', b"[{", b"{\n", b"[\n", b"{\\rtf")
PREVIEW_ROWS = 100
PREVIEW_COLUMNS = 200


def read(source: Any, /, **options: Any) -> Table:
    """A file, a folder of documents or a DataFrame. `ImportOptions` lists the options."""
    reading = Reading(ImportOptions.of(options))
    if isinstance(source, str | os.PathLike):
        if not (name := os.path.expanduser(source)) or "\0" in name:  # "" would be the current folder
            raise InputError(_("There is no file “{path}”.", path=name))
        return _read_path(Path(name), reading)
    from engine.data.readers.dataframes import frame_columns

    return _table(frame_columns(source, reading), "DataFrame", reading)


def read_text(text: str, /, **options: Any) -> Table:
    """Cells pasted from a spreadsheet, or any other delimited text."""
    require_bytes(len(text))
    reading = Reading(ImportOptions.of({**options, "encoding": "utf-8"}))
    return _table(_text_columns(text.encode(errors="replace"), reading), _("Pasted cells"), reading)


def preview(path: str, options: Mapping[str, Any]) -> Preview:
    """The start of a file under these options, or why it cannot be read so."""
    reading = Reading(ImportOptions.of(options), head_only=True)
    try:
        table = _read_path(Path(path), reading)
    except InputError as error:
        return Preview(None, reading.found, reading.sheets, error.message)
    head = Table(table.columns[:PREVIEW_COLUMNS], table.name, table.notices)
    return Preview(head.take(np.arange(min(len(head), PREVIEW_ROWS))), reading.found, reading.sheets)


def _read_path(path: Path, reading: Reading) -> Table:
    with _explained(path):
        if path.is_dir():
            return _table(document_columns(path, reading), path.resolve().name, reading)
        start = files.first_bytes(path)
        if start.startswith(OTHER_FILE_STARTS):
            raise files.not_a_table()
        if start.startswith(WORKBOOK_STARTS):
            from engine.data.readers.sheets import read_sheet

            columns = grid_columns(read_sheet(path, reading), reading)
        else:
            reading.head_only &= ".arff" not in path.name.lower()
            columns = _text_columns(files.file_bytes(path, reading), reading)
        return _table(columns, Path(path.name.removesuffix(".gz")).stem, reading)


def _text_columns(data: bytes, reading: Reading) -> list[Column]:
    data = files.to_utf8(data, reading)
    files.mention_encoding(reading)
    if data.startswith(b"```"):  # copied with its Markdown fence
        data = data.partition(b"\n")[2].rstrip().removesuffix(b"```")
    if weka.START.match(data):
        return weka.arff_columns(data.decode(), reading)
    if data[:100].lstrip().lower().startswith(OTHER_TEXT_STARTS) and not reading.options.separator:
        raise files.not_a_table()
    return grid_columns(read_delimited(data, reading), reading)


def _table(columns: list[Column], name: str, reading: Reading) -> Table:
    columns = with_identifiers(columns)
    check_columns(columns, reading)
    if columns and len(columns[0].values) == 0:
        reading.warn(_("The table has column names but no rows."))
    warnings_first = sorted(reading.notices, key=lambda notice: not notice.warning)
    return Table(tuple(columns), name, tuple(warnings_first))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(_("There is no file “{path}”.", path=str(path))) from None
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise InputError(_("“{path}” could not be read: {reason}", path=str(path), reason=reason)) from None
    except MemoryError:
        raise InputError(_("There is not enough memory to open “{path}”.", path=str(path))) from None
