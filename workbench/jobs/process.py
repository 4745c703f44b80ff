"""A worker process: it calls the functions that the window names, one at a time. No Qt in here."""

import gc
import multiprocessing
import os
import pkgutil
import shutil
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.runtime.reporting import Cancelled, Listener, listener
from engine.text import _
from workbench.jobs.transport import pack_reply, unpack_request

PROGRESS_SECONDS = 0.1
IDLE_SECONDS = 0.02


class Fault(InputError):
    """A failure that is ours and not the user's."""


def explained(error: Exception) -> InputError:
    """Any failure as a message to show in place."""
    if isinstance(error, InputError):
        return error
    if isinstance(error, MemoryError):
        return InputError(_("There is not enough memory for this. Use fewer rows or columns."))
    traceback.print_exception(error)
    cause = f"{type(error).__name__}: {error}"[:300]
    return Fault(
        _("This failed through a fault in the program ({cause}). Your work is unchanged.", cause=cause)
    )


@dataclass
class Job:
    """The running function's line to the window."""

    reply: Callable[[str, Any], None]
    is_stopped: Callable[[], bool]
    grace: float = 0.0  # seconds from its start in which it may finish although told to stop
    started: float = field(default_factory=time.perf_counter)
    _reported: float = 0.0

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.started

    def checkpoint(self, done: float | None, partial: Any = None) -> None:
        if self.is_stopped() and self.seconds >= self.grace:
            raise Cancelled
        if done is not None and self.seconds > self._reported + PROGRESS_SECONDS:
            self._reported = self.seconds
            self.reply("progress", float(done))

    def send(self, item: Any) -> None:
        """Hand over part of the result before the function returns."""
        self.reply("item", item)


_running: list[Job] = []


def current_job() -> Job:
    return _running[-1]


def serve(connection: Any, stopped: Any, folder: Path, background: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(15 if background else 5)  # with every core busy, the window still comes first
    threading.Thread(target=_exit_with_parent, args=(folder,), daemon=True).start()

    def reply(kind: str, payload: Any) -> None:
        connection.send_bytes(pack_reply((kind, payload), folder))

    modules = 0
    try:
        while True:
            _answer(connection.recv_bytes(), reply, stopped)
            if len(sys.modules) > modules and not connection.poll(IDLE_SECONDS):
                # Else the collector walks through all of SciPy and numba now and then, in mid-drag.
                gc.collect()
                gc.freeze()
                modules = len(sys.modules)
    except (EOFError, OSError):
        _exit_with_parent(folder)


def _answer(request: bytes, reply: Callable[[str, Any], None], stopped: Any) -> None:
    try:
        number, name, args, kwargs = unpack_request(request)
        function = pkgutil.resolve_name(name)
        _running[:] = [Job(reply, lambda: stopped.value >= number)]
        listener.set(Listener(current_job().checkpoint))
        reply("done", function(*args, **kwargs))
    except Cancelled:
        reply("stopped", None)
    except ConnectionError:
        raise
    except Exception as error:
        reply("failed", explained(error))


def _exit_with_parent(folder: Path) -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)
