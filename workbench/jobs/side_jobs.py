"""Work beside the open lesson: sweeps, ready-made scenes, predictions and compiling. No Qt in here."""

import contextlib
import importlib
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from engine.data.table import Column, Table
from engine.errors import InputError, Notice
from engine.project.running import run_of
from engine.project.value import Scene, Setup, ViewState
from engine.runtime.catalogue import find_lesson
from engine.runtime.sweeps import numeric_facts, varied
from engine.text import _
from engine.views.sweep_facts import SweepPoint
from workbench.jobs.lesson_jobs import CACHE
from workbench.jobs.process import current_job


def sweep(setup: Setup, axes: Mapping[str, Sequence[Any]], seeds: int) -> None:
    job, base = current_job(), run_of(setup, cache=CACHE)
    grid = list(itertools.product(*axes.values()))
    for index, combination in enumerate(grid):
        job.checkpoint(index / len(grid))
        values = dict(zip(axes, combination, strict=True))
        try:
            run = varied(base, values)
            facts = numeric_facts(run, seeds)
            plots = filter(None, map(run.compute, run.lesson.plots.values()))
            job.send(SweepPoint(values, facts, next(plots, None) if len(axes) == 1 else None))
        except InputError as error:
            job.send(SweepPoint(values, refusal=error.message))


def lecture_scenes(lessons: Sequence[str]) -> list[Scene]:
    """A lecture's presets in order."""
    return [
        Scene(
            _("{title} — {claim}", title=preset.title, claim=preset.claim),
            Setup(name, preset.data, preset.settings),
            ViewState(plots=preset.plots),
        )
        for name in lessons
        for preset in find_lesson(name).presets
    ]


def model_inputs(setup: Setup) -> list[Column]:
    """The columns that a row to predict needs, holding the first row as a start."""
    run = run_of(setup, cache=CACHE)
    assert run.table is not None
    columns = run["features"] if "features" in run.lesson.stage_named else run.table.with_role("feature")
    return [column.take(run.table.row_ids[:1] * 0) for column in columns]


def predictions(setup: Setup, other: Table) -> tuple[list[Column], list[Notice]]:
    run = run_of(setup, cache=CACHE)
    run.compute(run.lesson.facts[0])
    about_training = set(run.heard)  # the window already says these
    answer = run.predict(other)
    return answer.value, [
        each for each in run.notices if each.text not in about_training or each in answer.notices
    ]


def preload(module: str) -> None:
    importlib.import_module(module)


def warm_up(name: str) -> None:
    """Run a lesson's example, so that numba has its kernels on disk before they are wanted."""
    run = run_of(Setup(name))
    for function in (*run.lesson.facts, *run.lesson.plots.values()):
        with contextlib.suppress(InputError):
            run.compute(function)
