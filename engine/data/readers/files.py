"""From a file to UTF-8 with plain line ends."""

import codecs
import gzip
import io
import re
from itertools import islice
from pathlib import Path

import numpy as np

from engine.data import limits
from engine.data.import_options import ENCODINGS
from engine.data.limits import require_bytes, require_cells, require_size
from engine.data.readers.reading import Reading
from engine.errors import Fix, InputError
from engine.runtime.reporting import checkpoint
from engine.text import _

PIECE_BYTES = 1 << 22
PREVIEW_BYTES = 1 << 18
CELL_ENDS = b"\n,;\t"
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8)


def file_bytes(path: Path, reading: Reading) -> bytes:
    """A text file's contents, unpacked if gzipped. The limits are checked before any of it is kept."""
    require_bytes(path.stat().st_size)
    with (gzip.open if first_bytes(path).startswith(b"\x1f\x8b") else open)(path, "rb") as file:
        if reading.head_only:
            head = file.read(PREVIEW_BYTES) + file.readline(PIECE_BYTES)
            head += file.read(len(head) % 2 * head.startswith(UTF16_MARKS))
            reading.head_only = bool(file.read(1))
            return head
        if isinstance(file, io.BufferedReader) and path.stat().st_size <= limits.MOST_CELLS:
            return file.read()  # too short for too many cells, and its rows are counted before parsing
        size, counts = 0, np.zeros(len(CELL_ENDS), np.int64)
        while piece := file.read(PIECE_BYTES):
            size, letters = size + len(piece), np.frombuffer(piece, np.uint8)
            counts += [np.count_nonzero(letters == mark) for mark in CELL_ENDS]
            require_bytes(size)
            require_size(int(counts[0]) - 1)
            require_cells(int(counts.max()))
            checkpoint(0.0)
        file.seek(0)
        return file.read(size)


def to_utf8(data: bytes, reading: Reading) -> bytes:
    encoding = reading.options.encoding or _encoding_of(data)
    reading.found["encoding"] = encoding
    if encoding != "utf-8" or not data.isascii():
        try:
            data = data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
        except UnicodeError:
            raise InputError(
                _(
                    "The file is not {encoding} text. Choose its encoding under Import options.",
                    encoding=ENCODINGS.get(encoding, encoding),
                )
            ) from None
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    head = data[:4000].replace(b"\0", b"")
    if 50 * len(re.findall(rb"[\x01-\x08\x0e-\x19]", head)) > len(head):
        raise not_a_table()
    return data.replace(b"\0", b"").removesuffix(b"\x1a")  # padding and the end mark of old exports


def mention_encoding(reading: Reading) -> None:
    """GBK and Windows-1252 carry no mark, so either is a guess."""
    taken = reading.found["encoding"]
    other = {"gb18030": "cp1252", "cp1252": "gb18030"}.get(taken)
    if other and not reading.options.encoding:
        reading.inform(
            _("The text was read as {encoding}.", encoding=ENCODINGS[taken]),
            Fix(_("Read as {encoding}", encoding=ENCODINGS[other]), {"encoding": other}),
        )


def not_a_table() -> InputError:
    return InputError(
        _("This kind of file cannot be opened. Save the table as CSV, Excel, ODS, ARFF or Orange .tab.")
    )


def _encoding_of(data: bytes) -> str:
    if data.startswith(UTF16_MARKS):
        return "utf-16"
    sample = data[:4000]
    fewer, more = sorted(sample[half::2].count(b"\0") for half in (0, 1))
    if more > max(sample.count(b"\n"), 5 * fewer, 1):  # plain letters have a zero in the same half
        candidates = ["utf_16_le", "utf_16_be"]
    elif data.isascii() or len(data.decode(errors="ignore").encode()) == len(data):
        return "utf-8"
    else:
        # Only the words with special letters tell encodings apart, however late in the file they come.
        words = re.finditer(rb"[\x80-\xff][^\n,;\t ]{0,200}", data)
        sample = b" ".join(data[word.start() : word.end()] for word in islice(words, 500))
        # Chinese has its special bytes side by side; Western text has them singly, among plain letters.
        special = len(re.findall(rb"[\x80-\xff]", sample))
        paired = 2 * len(re.findall(rb"[\x80-\xff]{2}", sample))
        candidates = ["gb18030", "cp1252"] if 2 * paired > special else ["cp1252"]
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=candidates, threshold=100).best()
    if best is None:
        raise InputError(
            _("This is not text in a known encoding. If it is a table, choose one under Import options.")
        )
    return codecs.lookup(best.encoding).name
