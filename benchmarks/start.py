"""Whole processes: start-up, the command line, opening a large file, and Cancel."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measuring import Stalls, duration, open_window, print_heading, print_row

ROUNDS = 5
OURS = """
import tempfile
from workbench.app import Shell, application, passing_preferences, wait_until
application()
shell = Shell(passing_preferences(tempfile.mkdtemp()), (1280, 720))
application().processEvents()
print("window", flush=True)
wait_until(lambda: bool(shell.window.stage.plots.shown))
print("first plot", flush=True)
wait_until(lambda: not shell.workspace.live.stale)
print("all plots", flush=True)
shell.close()
"""
ORANGE = """
import os, sys
from AnyQt.QtCore import QTimer
from Orange.canvas import __main__ as canvas
from Orange.canvas.mainwindow import MainWindow
def shown(self, show=MainWindow.show):
    show(self)
    QTimer.singleShot(0, lambda: (print("window", flush=True), os._exit(0)))
MainWindow.show = shown
# Keep it off the network.
canvas.check_for_updates = canvas.send_usage_statistics = canvas.pull_notifications = lambda: None
sys.argv = ["orange-canvas", "--no-splash", "--no-welcome"]
canvas.main(sys.argv)
"""


def milestones(command: Sequence[str], rounds: int = ROUNDS, **environment: str) -> dict[str, float]:
    """The best time from launch to each line that the command prints, and to its end."""
    best: dict[str, float] = {}
    for _round in range(rounds):
        began = time.perf_counter()
        with subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=os.environ | environment,
        ) as process:
            seen = {line.strip(): time.perf_counter() - began for line in process.stdout or ()}
        seen["end"] = time.perf_counter() - began
        best = {name: min(seconds, best.get(name, seconds)) for name, seconds in seen.items()}
    return best


def _in_the_window(path: Path, folder: Path) -> None:
    import numpy as np

    from engine.data.painting import Stroke
    from workbench.app import wait_until

    with open_window() as shell:
        window, workspace, document = shell.window, shell.workspace, shell.workspace.document

        def paint() -> None:
            canvas = next(iter(window.stage.plots.shown.values()))
            canvas.painted.emit(Stroke("add", canvas.plot.columns, (20.0,), (20.0,), label="c0"))
            canvas.gesture_finished.emit()

        steps = {
            "Open a CSV of 1M x 9, with the first look": lambda: window.open(str(path)),
            "Sort the table by a column": lambda: window.data.view.header.sectionClicked.emit(0),
            "Select half of the rows": lambda: document.select(np.arange(0, len(document.table or ()), 2)),
            "Paint one point, with the first look redrawn": paint,
            "k-means on it, every result": lambda: document.show_lesson("kmeans"),
            "Save it as a project": lambda: workspace.tasks.start(
                "", "engine.project.file:save_project", document.project, folder / "big.workbench"
            ),
            "Export it as CSV": lambda: workspace.tasks.start(
                "", "engine.project.spreadsheets:write_table", document.table, folder / "out.csv"
            ),
        }
        for name, act in steps.items():
            stalls, began = Stalls(), time.perf_counter()
            act()
            shell.settle()
            print_row(name, duration(time.perf_counter() - began), duration(stalls.stop()))
        document.set_parameters({"k": 200})
        wait_until(window.status.cancel_button.isVisible)
        began = time.perf_counter()
        window.status.cancel_button.click()
        wait_until(lambda: not workspace.live.worker.queue)
        print_row("Cancel a long fit", duration(time.perf_counter() - began), "")


def main(options: argparse.Namespace) -> None:
    from benchmarks.tables import table_of
    from engine.data.frames import to_frame

    print_heading("What", "Time", "Longest stall")
    ours, workbench = [sys.executable, "-c", OURS], [sys.executable, "-m", "workbench"]
    for name, seconds in milestones(ours).items():
        if name != "end":
            print_row(f"Launch to {name}", duration(seconds), "")
    if options.orange:
        print_row(
            "Orange: launch to window", duration(milestones([options.orange, "-c", ORANGE])["window"]), ""
        )
    with tempfile.TemporaryDirectory() as folder:
        first = milestones(ours, 1, NUMBA_CACHE_DIR=folder)
        for name in ("first plot", "all plots"):
            print_row(f"Very first launch, nothing compiled, to {name}", duration(first[name]), "")
        path, table = Path(folder) / "big.csv", table_of("numeric", 1_000_000)
        to_frame(table.columns, len(table)).round(4).to_csv(path, index=False)
        for words in (["list"], ["run", "kmeans"], ["describe", str(path)], ["run", "logistic", str(path)]):
            name = " ".join(words).replace(str(path), "1M.csv")
            print_row(f"`workbench {name}`", duration(milestones([*workbench, *words], 2)["end"]), "")
        _in_the_window(path, Path(folder))
