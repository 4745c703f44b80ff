"""What the benchmarks share."""

import re
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.app import Shell


def chosen(names: Iterable[str], wanted: Sequence[str]) -> list[str]:
    return [name for name in names if not wanted or any(word.lower() in name.lower() for word in wanted)]


def print_heading(*cells: str) -> None:
    print_row(*cells)
    print_row(*["---"] * len(cells))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def duration(seconds: float) -> str:
    return (
        f"{seconds * 1000:.0f} ms"
        if seconds < 1
        else f"{seconds:.2f} s"
        if seconds < 10
        else f"{seconds:.0f} s"
    )


def megabytes(field: str, pid: int | str = "self") -> float:
    """VmRSS is the memory in use, and VmHWM its peak since `reset_peak`."""
    match = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(match[1]) / 1024 if match else 0.0


def reset_peak(pid: int | str = "self") -> None:
    Path(f"/proc/{pid}/clear_refs").write_text("5")


@contextmanager
def open_window() -> Iterator["Shell"]:
    from workbench.app import Shell, application, passing_preferences

    application()
    with tempfile.TemporaryDirectory() as folder:
        shell = Shell(passing_preferences(folder, language="en"), (1280, 720))
        shell.settle()
        try:
            yield shell
        finally:
            shell.close()


class Stalls:
    """The longest time for which the event loop has not turned."""

    def __init__(self) -> None:
        from PySide6.QtCore import QTimer

        self.longest, self._last = 0.0, time.perf_counter()
        self._clock = QTimer(interval=2)
        self._clock.timeout.connect(self._tick)
        self._clock.start()

    def _tick(self) -> None:
        now = time.perf_counter()
        self.longest, self._last = max(self.longest, now - self._last), now

    def stop(self) -> float:
        self._tick()
        self._clock.stop()
        return self.longest
