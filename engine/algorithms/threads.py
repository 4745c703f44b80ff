"""Runs kernels that release the GIL on every core."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from threading import current_thread
from typing import TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")

# Told the share done, from 0 to 1. It may raise, to stop the work.
Progress = Callable[[float], None]

CORES = min(os.cpu_count() or 1, 8)
POOL_NAME = "engine-kernel"


def silent(done: float) -> None:
    """A `Progress` for callers that do not listen."""


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(CORES, POOL_NAME)


def in_parallel(
    work: Callable[[Item], Value], items: Iterable[Item], progress: Progress = silent
) -> list[Value]:
    """`work` on each item, in order. A single item, or nested work, stays on the caller's thread."""
    pending = list(items)
    if len(pending) <= 1 or current_thread().name.startswith(POOL_NAME):
        return [work(item) for item in pending]
    values, futures = [], [_pool(os.getpid()).submit(work, item) for item in pending]
    try:
        for future in futures:
            values.append(future.result())
            progress(len(values) / len(pending))
    finally:
        wait([future for future in futures[len(values) :] if not future.cancel()])
    return values


def over_blocks(
    work: Callable[[int, int], Value], count: int, block: int, progress: Progress = silent
) -> list[Value]:
    """`work(start, stop)` over `range(count)`. Blocks are fixed, so results do not depend on the cores."""
    return in_parallel(lambda start: work(start, min(start + block, count)), range(0, count, block), progress)
