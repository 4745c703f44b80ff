"""Every lesson that takes data, in the real window, as the table grows."""

import argparse
import time

from benchmarks.measuring import (
    Stalls,
    chosen,
    duration,
    megabytes,
    open_window,
    print_heading,
    print_row,
    reset_peak,
)
from benchmarks.tables import documents, table_of
from engine.project.value import Dataset, Project
from engine.runtime.syllabus import TITLES
from workbench.app import Shell, wait_until

TEXT_LESSONS = ("tfidf", "lsa", "nmf", "plsa", "lda")
MOST_DOCUMENTS = 50_000
PATIENCE_SECONDS = 40


def measure(shell: Shell, project: Project) -> str:
    live = shell.workspace.live
    if live.worker.pid is None:  # it was killed for taking too long
        shell.workspace.document.reset(Project(project.lesson))
        shell.settle()
    assert live.worker.pid
    reset_peak(live.worker.pid)
    stalls, began = Stalls(), time.perf_counter()

    def elapsed() -> float:
        return time.perf_counter() - began

    shell.workspace.document.reset(project)
    wait_until(lambda: not live.stale or bool(live.failure) or elapsed() > PATIENCE_SECONDS)
    drawn = elapsed()
    wait_until(lambda: shell.window.is_settled or elapsed() > PATIENCE_SECONDS)
    whole, stall, peak = elapsed(), stalls.stop(), megabytes("VmHWM", live.worker.pid)
    live.cancel()
    if live.picture and live.picture.refusal:
        return f"refused in {duration(drawn)}"
    times = [
        duration(each) if each < PATIENCE_SECONDS else f"over {PATIENCE_SECONDS} s" for each in (drawn, whole)
    ]
    return f"{times[0]}; {times[1]}; {duration(stall)}; {peak:.0f} MB"


def main(options: argparse.Namespace) -> None:
    print(f"Shape: {options.shape}. Each cell: plots drawn; every result in; longest stall; worker's peak.\n")
    print_heading("Lesson", *(f"{rows:,} rows" for rows in options.rows))
    tables = {rows: table_of(options.shape, rows) for rows in options.rows}
    texts = {rows: documents(min(rows, MOST_DOCUMENTS)) for rows in options.rows}
    with open_window() as shell:
        live, document = shell.workspace.live, shell.workspace.document
        for lesson in chosen(TITLES, options.names):
            live.worker.close()  # a fresh worker, so that neither cache nor memory carries over
            source = texts if lesson in TEXT_LESSONS else tables
            start = Project(lesson)
            small = documents(200) if lesson in TEXT_LESSONS else table_of(options.shape, 200)
            for project in (start, start.with_dataset(Dataset(small))):  # imports and compiles
                document.reset(project)
                live.refresh()
                shell.settle()
            if live.picture and live.picture.outline.takes_data:
                cells = []
                for rows in options.rows:
                    cells.append(measure(shell, start.with_dataset(Dataset(source[rows]))))
                    shell.settle()
                print_row(lesson, *cells)
