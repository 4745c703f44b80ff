"""The window's handle on one worker process. Its two threads only move bytes."""

import contextlib
import itertools
import multiprocessing
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import shiboken6
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from engine.errors import InputError
from engine.text import _
from workbench import blas
from workbench.jobs.process import explained, serve
from workbench.jobs.transport import pack_request, unpack_reply

KILL_AFTER_MS = 150
Callback = Callable[[Any], object] | None

_numbers = itertools.count(1)


class WorkerDied(InputError):
    """The process ended in the middle of a task."""


@cache
def _shared_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="workbench-", ignore_cleanup_errors=True)


@dataclass(eq=False)
class Task:
    owner: "Tasks"
    label: str  # for the status bar; empty for work that the user did not ask for
    call: tuple[str, tuple[Any, ...], dict[str, Any]]
    callbacks: dict[str, Callback]
    number: int = field(default_factory=lambda: next(_numbers))
    progress: float | None = None
    client: QObject | None = None  # once this is deleted, nothing is called back

    def cancel(self, patience_ms: int = KILL_AFTER_MS) -> None:
        """Call nothing back. A function that reaches no checkpoint in time is killed with its process."""
        self.callbacks = {}
        self.owner.stop(self, patience_ms)
        self.owner.changed.emit()


class _Link:
    """One life of the process."""

    def __init__(self, deliver: Callable[[Any], None], background: bool) -> None:
        context = multiprocessing.get_context("spawn")
        self._folder, self._deliver = Path(_shared_folder().name), deliver
        self._known_tables: set[str] = set()
        self._connection, far_end = context.Pipe()
        self.stopped = context.RawValue("q", 0)
        arguments = far_end, self.stopped, self._folder, background
        self.process = context.Process(target=serve, args=arguments, daemon=True)
        blas.use_one_thread()
        self.process.start()
        far_end.close()
        self._sender = ThreadPoolExecutor(1)
        self._receiver = threading.Thread(target=self._receive, daemon=True)
        self._receiver.start()

    def send(self, task: Task) -> None:
        self._sender.submit(self._send, (task.number, *task.call))

    def _send(self, request: Any) -> None:
        try:
            data = pack_request(request, self._folder, self._known_tables)
        except Exception as error:
            self._deliver((self, "failed", explained(error)))
            return
        with contextlib.suppress(OSError):  # the receiver reports a dead process
            self._connection.send_bytes(data)

    def _receive(self) -> None:
        try:
            while True:
                self._deliver((self, *unpack_reply(self._connection.recv_bytes())))
        except (EOFError, OSError):
            pass
        finally:
            self._deliver((self, "died", None))

    def close(self) -> None:
        self.process.kill()
        self._sender.shutdown(cancel_futures=True)
        self._receiver.join()
        self.process.join()
        self._connection.close()


class Tasks(QObject):
    """Runs functions in another process, in the order asked. The process starts when first needed."""

    changed = Signal()  # what is running, or how far it has come
    _arrived = Signal(object)

    def __init__(self, background: bool = False) -> None:
        super().__init__()
        self.queue: list[Task] = []  # the first is running
        self._background = background
        self._link: _Link | None = None
        self._killer = QTimer(self, singleShot=True)
        self._killer.timeout.connect(self._kill)
        self._arrived.connect(self._handle, Qt.ConnectionType.QueuedConnection)

    @property
    def pid(self) -> int | None:
        return self._link.process.pid if self._link else None

    def start(
        self,
        label: str,
        function: str,
        /,
        *args: Any,
        done: Callback = None,
        failed: Callback = None,
        item: Callback = None,
        stopped: Callback = None,
        client: QObject | None = None,
        **kwargs: Any,
    ) -> Task:
        """Call "package.module:function". `failed` gets an InputError, and `item` what the job sends."""
        callbacks = {"done": done, "failed": failed, "item": item, "stopped": stopped}
        task = Task(self, label, (function, args, kwargs), callbacks, client=client)
        self.queue.append(task)
        if len(self.queue) == 1:
            self._send_first()
        self.changed.emit()
        return task

    def stop(self, task: Task, patience_ms: int) -> None:
        if self.queue and task is self.queue[0] and self._link:
            self._link.stopped.value = task.number
            if not self._killer.isActive() or self._killer.remainingTime() > patience_ms:
                self._killer.start(patience_ms)
        elif task in self.queue:
            self.queue.remove(task)
            self.changed.emit()

    def close(self) -> None:
        self.queue.clear()
        self._end_process()

    def _send_first(self) -> None:
        self._link = self._link or _Link(self._arrived.emit, self._background)
        self._link.send(self.queue[0])

    def _end_process(self) -> None:
        self._killer.stop()
        link, self._link = self._link, None
        if link:
            link.close()

    def _kill(self) -> None:
        self._end_process()
        self._finish("stopped", None)

    def _handle(self, message: tuple[_Link, str, Any]) -> None:
        link, kind, payload = message
        if link is not self._link:
            return
        if kind == "died":
            self._end_process()
            cause = _(
                "The computation stopped unexpectedly, perhaps for lack of memory. Your work is unchanged."
            )
            kind, payload = "failed", WorkerDied(cause)
        if not self.queue:
            return
        if kind == "progress":
            self.queue[0].progress = payload
            self.changed.emit()
        elif kind == "item":
            _call_back(self.queue[0], kind, payload)
        else:
            self._finish(kind, payload)

    def _finish(self, kind: str, payload: Any) -> None:
        self._killer.stop()
        task = self.queue.pop(0)
        if self.queue:
            self._send_first()
        _call_back(task, kind, payload)
        self.changed.emit()


def _call_back(task: Task, kind: str, payload: Any) -> None:
    callback = task.callbacks.get(kind)
    if callback and shiboken6.isValid(task.client or getattr(callback, "__self__", None)):
        callback(payload)
