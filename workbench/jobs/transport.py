"""Messages between the window and its own workers. Large arrays travel as memory-mapped files."""

import contextlib
import io
import pickle
import weakref
from pathlib import Path
from typing import Any

import numpy as np

from engine.data.table import Table, new_token

LARGE_BYTES = 1 << 20

_files: dict[int, Path] = {}  # in the window: the file behind each large array, by the array's id
_tables: dict[str, Table] = {}  # in a worker: the tables of the last request, by token


def _own(array: np.ndarray, path: Path) -> None:
    """The window deletes each file when its array goes."""
    _files[id(array)] = path
    weakref.finalize(array, _forget, id(array))


def _forget(key: int) -> None:
    with contextlib.suppress(OSError):
        _files.pop(key).unlink()


def _borrow(path: Path) -> np.ndarray:
    return np.asarray(np.load(path, mmap_mode="r"))


def _adopt(path: Path) -> np.ndarray:
    array = _borrow(path)
    _own(array, path)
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
        self.folder, self.known_tables = folder, known_tables
        self.tables: set[str] = set()

    def reducer_override(self, item: Any) -> Any:
        if isinstance(item, Table) and self.known_tables is not None:
            self.tables.add(item.token)
            return _table, (item.token, None if item.token in self.known_tables else dict(vars(item)))
        if type(item) is not np.ndarray or item.nbytes < LARGE_BYTES or item.dtype.hasobject:
            return NotImplemented
        in_window = self.known_tables is not None
        path = _files.get(id(item))
        if path is None:
            path = self.folder / f"{new_token()}.npy"
            np.save(path, item)
            if in_window:
                _own(item, path)
        return _borrow if in_window else _adopt, (path,)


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
