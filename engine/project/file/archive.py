"""The zip's members, and the limits on them. Writing has the same limits, so what is saved can be opened."""

import json
import zipfile
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.runtime.reporting import checkpoint
from engine.text import _

FORMAT = "lecture-workbench-project"
VERSION = 1
DOCUMENT = "project.json"
MOST_DOCUMENT_BYTES = 50_000_000
MOST_BYTES = 4_000_000_000  # of all the members, unpacked
BLOCK_BYTES = 1 << 21
DTYPES = {"f64": "<f8", "i64": "<i8", "i32": "<i4", "utf8": "u1"}  # by a member's suffix


class Damaged(Exception):
    """The file breaks the format."""


def _dtype(member: str) -> np.dtype[Any]:
    return np.dtype(DTYPES[member.rpartition(".")[2]])


def _require_size(size: int, most: int) -> None:
    if size > most:
        raise InputError(
            _(
                "The project is too large: {size:,} MB unpacked, where the limit is {most:,} MB. "
                "Keep fewer datasets and scenes in one project.",
                size=-(-size // 10**6),
                most=most // 10**6,
            )
        )


class ArchiveWriter:
    def __init__(self, archive: zipfile.ZipFile, compress: bool) -> None:
        archive.compression = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        archive.compresslevel = 1
        self._archive = archive
        self._members: dict[str, np.ndarray] = {}

    def add(self, member: str, array: np.ndarray) -> None:
        self._members[member] = np.ascontiguousarray(array, _dtype(member)).view(np.uint8)

    def finish(self, document: dict[str, Any]) -> None:
        text = json.dumps({"format": FORMAT, "version": VERSION, **document}, allow_nan=False).encode()
        members = {DOCUMENT: np.frombuffer(text, np.uint8), **self._members}
        total, done = sum(map(len, members.values())), 0
        _require_size(len(text), MOST_DOCUMENT_BYTES)
        _require_size(total, MOST_BYTES)
        for member, data in members.items():
            with self._archive.open(member, "w", force_zip64=len(data) > 1 << 30) as stream:
                for start in range(0, len(data), BLOCK_BYTES):
                    checkpoint(done / total)
                    done += stream.write(data[start : start + BLOCK_BYTES].tobytes())


class ArchiveReader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._total, self._done = sum(member.file_size for member in archive.infolist()), 0
        _require_size(self._total, MOST_BYTES)

    def document(self) -> dict[str, Any]:
        _require_size(self._archive.getinfo(DOCUMENT).file_size, MOST_DOCUMENT_BYTES)
        document = json.loads(self._bytes(DOCUMENT).tobytes())
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise Damaged("format")
        version = document["version"]
        if type(version) is not int or version < 1:
            raise Damaged("version")
        if version > VERSION:
            raise InputError(
                _(
                    "It was saved by a newer Lecture Workbench (format {version}; this one reads up to "
                    "{known}). Update the program to open it.",
                    version=version,
                    known=VERSION,
                )
            )
        return document

    def length(self, member: str) -> int:
        return self._archive.getinfo(member).file_size // _dtype(member).itemsize

    def array(self, member: str) -> np.ndarray:
        return self._bytes(member).view(_dtype(member))

    def _bytes(self, member: str) -> np.ndarray:
        info = self._archive.getinfo(member)
        # The other methods cannot be stopped at the declared size.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Damaged(member)
        data = np.empty(info.file_size, np.uint8)
        with self._archive.open(info) as stream:
            for start in range(0, len(data), BLOCK_BYTES):
                checkpoint(self._done / self._total)
                block, read = data[start : start + BLOCK_BYTES], stream.read(BLOCK_BYTES)
                if len(read) != len(block):
                    raise Damaged(member)
                block[:] = np.frombuffer(read, np.uint8)
                self._done += len(block)
        return data
