"""One piece of work, done by us and by each peer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Contest:
    """Each function does the whole work afresh, and returns what `same` compares."""

    ours: Callable[[], Any]
    peers: Mapping[str, Callable[[], Any]]
    same: Callable[[Any, Any], bool]


@dataclass(frozen=True)
class Race:
    name: str
    target: float  # the best peer's time over ours
    prepare: Callable[[], Contest]  # makes the data; not timed
