"""Messages between the window and its own workers. Large arrays travel as memory-mapped files."""

import contextlib
import io
import pickle
import weakref
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from engine.data.table import Table, new_token

MOST_PICKLED_BYTES = 1 << 20  # of a message's arrays; pickling holds up the window's other threads
SMALL_BYTES = 1 << 12  # an array that is never worth a place in a file
ALIGNMENT = 64


class _File:
    """The large arrays of one message. A file each would use up the open files that a process may have."""

    def __init__(self, path: Path, is_ours: bool) -> None:
        self.path = path
        if is_ours:  # the window deletes it when its last array goes
            weakref.finalize(self, _delete, path)

    @cached_property
    def contents(self) -> np.ndarray:
        return np.asarray(np.memmap(self.path, np.uint8, "r"))


_places: dict[int, tuple[_File, int]] = {}  # in the window: each large array's file and offset, by its id
_tables: dict[str, Table] = {}  # in a worker: the tables of the last request, by token


def _delete(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def _remember(array: np.ndarray, file: _File, offset: int) -> None:
    _places[id(array)] = file, offset
    weakref.finalize(array, _places.pop, id(array))


def _borrow(file: _File, offset: int, dtype: np.dtype[Any], shape: tuple[int, ...]) -> np.ndarray:
    return np.ndarray(shape, dtype, file.contents, offset)


def _adopt(file: _File, offset: int, dtype: np.dtype[Any], shape: tuple[int, ...]) -> np.ndarray:
    array = _borrow(file, offset, dtype, shape)
    _remember(array, file, offset)
    return array


def _table(token: str, state: dict[str, Any] | None) -> Table:
    if state is not None:
        _tables[token] = object.__new__(Table)
        vars(_tables[token]).update(state)
    return _tables[token]


def _keep_only(tokens: set[str]) -> None:
    for token in set(_tables) - tokens:
        del _tables[token]


class _Pickler(pickle.Pickler):
    def __init__(self, folder: Path, known_tables: set[str] | None) -> None:
        self.stream = io.BytesIO()
        super().__init__(self.stream, pickle.HIGHEST_PROTOCOL)
        self.folder, self.known_tables, self.in_window = folder, known_tables, known_tables is not None
        self.tables: set[str] = set()
        self._room = MOST_PICKLED_BYTES
        self._file: _File | None = None

    def reducer_override(self, item: Any) -> Any:
        if isinstance(item, Table) and self.known_tables is not None:
            self.tables.add(item.token)
            return _table, (item.token, None if item.token in self.known_tables else dict(vars(item)))
        if isinstance(item, _File):
            return _File, (item.path, not self.in_window)
        if type(item) is not np.ndarray or item.nbytes < SMALL_BYTES or item.dtype.hasobject:
            return NotImplemented
        if id(item) not in _places and item.nbytes < self._room:
            self._room -= item.nbytes
            return NotImplemented
        place = _places.get(id(item)) or self._write(item)
        return _borrow if self.in_window else _adopt, (*place, item.dtype, item.shape)

    def _write(self, array: np.ndarray) -> tuple[_File, int]:
        file = self._file = self._file or _File(self.folder / new_token(), self.in_window)
        with file.path.open("ab") as stream:
            stream.write(bytes(-stream.tell() % ALIGNMENT))
            offset = stream.tell()
            stream.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
        if self.in_window:
            _remember(array, file, offset)
        return file, offset


def pack_request(request: Any, folder: Path, known_tables: set[str]) -> bytes:
    """Tables that the worker already has go by name. `known_tables` follows what it will have."""
    pickler = _Pickler(folder, known_tables)
    pickler.dump(request)
    if pickler.tables:
        known_tables.intersection_update(pickler.tables)
        known_tables.update(pickler.tables)
    return pickler.stream.getvalue() + pickle.dumps(known_tables)


def unpack_request(data: bytes) -> Any:
    stream = io.BytesIO(data)
    request = pickle.load(stream)
    _keep_only(pickle.load(stream))
    return request


def pack_reply(reply: Any, folder: Path) -> bytes:
    pickler = _Pickler(folder, None)
    pickler.dump(reply)
    return pickler.stream.getvalue()


unpack_reply = pickle.loads
