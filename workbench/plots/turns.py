"""Plots that are slow to draw take turns, so that the mouse and keys get in before and between them."""

import shiboken6
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

PAUSE_MS = 4

_waiting: list[QWidget] = []


def draw_in_turn(widget: QWidget) -> None:
    """It keeps its old picture meanwhile."""
    widget.setUpdatesEnabled(False)
    if not _waiting:
        QTimer.singleShot(PAUSE_MS, _draw_next)
    if widget not in _waiting:
        _waiting.append(widget)


def all_drawn() -> bool:
    return not _waiting


def _draw_next() -> None:
    widget = _waiting.pop(0)
    if shiboken6.isValid(widget):
        widget.setUpdatesEnabled(True)
        widget.repaint()
    if _waiting:
        QTimer.singleShot(PAUSE_MS, _draw_next)
