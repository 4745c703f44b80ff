"""Memory in each process through a long spell of dragging and switching lessons."""

import argparse
import itertools
import random
import time

from benchmarks.latency import drags, time_move
from benchmarks.measuring import megabytes, open_window, print_heading, print_row
from engine.project.value import Project
from engine.runtime.syllabus import TITLES

REPORTS = 6


def main(options: argparse.Namespace) -> None:
    print_heading("Minute", "Ticks", "Window, MB", "Live worker, MB", "Typesetting worker, MB")
    dice, began, ticks, reported = random.Random(0), time.monotonic(), 0, 0
    with open_window() as shell:
        workspace = shell.workspace
        for lesson in itertools.cycle(TITLES):
            workspace.document.reset(Project(lesson))
            shell.settle()
            if "seed" in shell.window.parameters.form.editors:  # so that the cache keeps turning over
                workspace.document.set_parameters({"seed": dice.randrange(10**6)})
                shell.settle()
            ticks += sum(bool(time_move(shell, move)) for _name, moves in drags(shell) for move in moves[::2])
            minutes = (time.monotonic() - began) / 60
            if minutes >= options.minutes * (reported + 1) / REPORTS:
                reported += 1
                pids = "self", workspace.live.worker.pid, workspace.tasks.pid
                print_row(
                    f"{minutes:.1f}", f"{ticks:,}", *(f"{megabytes('VmRSS', pid or 0):.0f}" for pid in pids)
                )
            if reported == REPORTS:
                return
