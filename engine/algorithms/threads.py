"""Runs kernels that release the GIL on every core."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")

# Told the share done, from 0 to 1. It may raise, to stop the work.
Progress = Callable[[float], None]

CORES = min(os.cpu_count() or 1, 8)


def silent(done: float) -> None:
    """A `Progress` for callers that do not listen."""


def in_parallel(
    work: Callable[[Item], Value], items: Iterable[Item], progress: Progress = silent
) -> list[Value]:
    """`work` on each item, in order. A single item runs on the caller's thread."""
    pending = list(items)
    if len(pending) <= 1:
        return [work(item) for item in pending]
    values = []
    pool = ThreadPoolExecutor(CORES)
    try:
        for value in pool.map(work, pending):
            values.append(value)
            progress(len(values) / len(pending))
    finally:
        pool.shutdown(cancel_futures=True)
    return values


def over_blocks(
    work: Callable[[int, int], Value], count: int, block: int, progress: Progress = silent
) -> list[Value]:
    """`work(start, stop)` over `range(count)`. Blocks are fixed, so results do not depend on the cores."""
    return in_parallel(lambda start: work(start, min(start + block, count)), range(0, count, block), progress)
