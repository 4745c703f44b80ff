"""From a slider's tick or a handle's move to the painted frame, for every control of every example."""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QSlider

from benchmarks.measuring import chosen, duration, open_window, print_heading, print_row
from engine.project.value import Project
from engine.runtime.syllabus import TITLES
from engine.views import CurveHandle, Handle, LineHandle, PointsHandle, Viewport
from workbench.app import Shell, application
from workbench.forms.numbers import NumberEditor
from workbench.models.live import Live

TICKS = 12
BUDGET = 0.033
Move = Callable[[], object]


def _handle_changes(handle: Handle, view: Viewport, tick: int) -> dict[str, Any]:
    dx, dy = (view.x1 - view.x0) * tick / 80, (view.y1 - view.y0) * tick / 80
    if isinstance(handle, LineHandle):
        shift, middle = (dx, view.x0 + view.x1) if handle.axis == "x" else (dy, view.y0 + view.y1)
        return handle.changes(handle.position + (shift if 2 * handle.position < middle else -shift))
    if isinstance(handle, PointsHandle):
        return handle.changes(0, handle.xy[0][0] + dx, handle.xy[0][1] - dy)
    assert isinstance(handle, CurveHandle)
    return handle.changes((handle.index + tick) % len(handle.values))


def drags(shell: Shell) -> Iterator[tuple[str, list[Move]]]:
    """The moves of a drag on each slider and handle. The lesson is put back as it was between them."""
    window, start = shell.window, shell.workspace.document.project

    def put_back() -> None:
        shell.workspace.document.reset(start)
        shell.settle()

    def sliders() -> dict[str, QSlider]:
        forms = window.parameters.form, window.parameters.more
        editors = (each for form in forms for each in form.walk())
        return {each.field.path: each.slider for each in editors if isinstance(each, NumberEditor)}

    for name in sliders():
        slider = sliders()[name]
        stride = max(slider.maximum() // 50, 1) * (1 if 2 * slider.value() < slider.maximum() else -1)
        slider.setSliderDown(True)
        yield name, [partial(slider.setValue, slider.value() + stride * tick) for tick in range(1, TICKS + 1)]
        slider.setSliderDown(False)
        put_back()
    for canvas in window.stage.plots.shown.values():
        for handle in canvas.plot.handles if canvas.plot else ():
            changes = [_handle_changes(handle, canvas.viewport(), tick) for tick in range(1, TICKS + 1)]
            yield (
                f"drag {next(reversed(changes[0]))}",
                [partial(canvas.dragged.emit, each) for each in changes],
            )
            put_back()


@cache  # a connection for each move would add its own memory to the soak's figures
def _loop_until_picture(live: Live) -> QEventLoop:
    loop = QEventLoop()
    live.picture_changed.connect(loop.quit)
    return loop


def time_move(shell: Shell, move: Move) -> tuple[float, float] | None:
    """Seconds to the first painted picture, and to the finished one."""
    live, painted = shell.workspace.live, list[float]()
    loop = _loop_until_picture(live)
    began = time.perf_counter()
    move()
    while live.stale and not live.failure:
        loop.exec()
        application().processEvents()
        painted.append(time.perf_counter() - began)
    return (painted[0], painted[-1]) if painted else None


def main(options: argparse.Namespace) -> None:
    print_heading(
        "Lesson", "Controls", "Median", "95th percentile", "Slowest control", "Latest first picture"
    )
    with open_window() as shell:
        for lesson in chosen(TITLES, options.names):
            shell.workspace.document.reset(Project(lesson))
            shell.settle()
            timings = {
                name: np.array(found)
                for name, moves in drags(shell)
                if (found := [t for move in moves if (t := time_move(shell, move))])
            }
            if not timings:
                print_row(lesson, 0, "", "", "", "")
                continue
            firsts, wholes = np.concatenate(list(timings.values())).T
            median, high = np.percentile(wholes, [50, 95])
            slowest = max(timings, key=lambda name: np.median(timings[name][:, 1]))
            whole = np.median(timings[slowest][:, 1])
            shown = duration(high) if high <= BUDGET else f"**{duration(high)}**"
            print_row(
                lesson,
                len(timings),
                duration(median),
                shown,
                f"{slowest}, {duration(whole)}",
                duration(firsts.max()),
            )
