"""Results of stages, least recently used out first, bounded in bytes."""

from collections import OrderedDict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.data.table import Column, Table
from engine.errors import Notice

DEFAULT_BYTES = 1_500_000_000
MOST_ENTRIES = 1500
ITEMS_WEIGHED = 200


@dataclass(frozen=True)
class Outcome:
    """A function's value, with its notices and those of every stage it used."""

    value: Any
    notices: tuple[Notice, ...] = ()


def weigh(value: Any, seen: set[int]) -> int:
    """Roughly the bytes that a value holds. Its arrays become read-only, since it is about to be shared."""
    if value is None or isinstance(value, (int, float)):
        return 32
    if id(value) in seen or isinstance(value, (Table, Column, type)) or callable(value):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        value.flags.writeable = False
        return value.nbytes
    if isinstance(value, str):
        return 50 + len(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        head = value[:ITEMS_WEIGHED]
        return sum(weigh(item, seen) for item in head) * len(value) // max(len(head), 1)
    if type(value).__module__.startswith("engine."):
        return sum(weigh(item, seen) for item in getattr(value, "__dict__", {}).values())
    # Libraries' objects (sparse matrices, estimators) may need to write to their own arrays.
    return 32 + sum(getattr(item, "nbytes", 0) for item in getattr(value, "__dict__", {}).values())


class Cache:
    def __init__(self, capacity: int = DEFAULT_BYTES) -> None:
        self.capacity = capacity
        self.size = 0
        self._entries: OrderedDict[Hashable, tuple[Outcome, int]] = OrderedDict()

    def get(self, key: Hashable) -> Outcome | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def put(self, key: Hashable, outcome: Outcome) -> None:
        weight = weigh(outcome.value, set())
        self.size += weight - self._entries.get(key, (None, 0))[1]
        self._entries[key] = outcome, weight
        while self._entries and (self.size > self.capacity or len(self._entries) > MOST_ENTRIES):
            self.size -= self._entries.popitem(last=False)[1][1]
