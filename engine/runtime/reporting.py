"""How a running stage speaks: notices, progress and partial results. Outside a run these do nothing."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from engine.errors import Fix, Notice


class Cancelled(Exception):
    """Raised at a checkpoint when the result is no longer wanted."""


@dataclass
class Listener:
    on_checkpoint: Callable[[float | None, Callable[[], Any] | None], None]
    notices: list[Notice] = field(default_factory=list)


listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def inform(text: str) -> None:
    """State what was done, in a few words for the status line: "standardised"."""
    if current := listener.get():
        current.notices.append(Notice(text))


def warn(text: str, fix: Fix | None = None) -> None:
    """Say, in a sentence above the plots, what could make the result mislead."""
    if current := listener.get():
        current.notices.append(Notice(text, warning=True, fix=fix))


def notices_so_far() -> int:
    return len(current.notices) if (current := listener.get()) else 0


def checkpoint(done: float | None = None, partial: Callable[[], Any] | None = None) -> None:
    """Call about every 50 ms in long work: it reports progress (0 to 1) and lets the job be cancelled.

    `partial` builds what the stage would return if it stopped now. It is called only when the window
    wants a picture of the work so far.
    """
    if current := listener.get():
        current.on_checkpoint(done, partial)
