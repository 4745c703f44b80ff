"""What an export is made from: a setup, and how it is being looked at."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from engine.arrays import Ints
from engine.errors import InputError
from engine.project.running import run_of
from engine.project.value import Setup, ViewState
from engine.runtime.runner import Run
from engine.text import _
from engine.views import Plot, Timeline
from workbench.jobs.lesson_jobs import CACHE

FACTS = _("Results")  # in place of a table's title


def left_out(what: str, reason: str) -> str:
    return _("“{title}” is left out. {reason}", title=what, reason=reason)


def step_caption(step: int, timeline: Timeline) -> str:
    return _("Step {step}/{steps}: {caption}", step=step + 1, steps=timeline.steps, caption=timeline.caption)


@dataclass(frozen=True)
class Film:
    title: str  # of the plot
    width: int
    height: int
    frame_ms: int
    parameter: str = ""  # none: the timeline
    values: Sequence[Any] = ()


@dataclass(frozen=True)
class Subject:
    setup: Setup
    view: ViewState = field(default_factory=ViewState)
    selection: Ints | None = None
    pin: Setup | None = None
    ready: Mapping[str, Plot] = field(default_factory=dict)  # the plots that the window has, by title

    def run(self) -> Run:
        """At the step on show."""
        run, step = run_of(self.setup, cache=CACHE), self.view.step
        if self.selection is not None:
            run = replace(run, selection=self.selection)
        return run.at(step)

    def plot(self, run: Run, title: str) -> Plot | None:
        return replace(run, viewport=self.view.viewports.get(title)).compute(run.lesson.plots[title])

    def plots(self, titles: Sequence[str], run: Run | None = None) -> Iterator[tuple[str, Plot | InputError]]:
        """Those of the titles that apply, each with its plot or the reason why there is none."""
        for title in titles:
            if title in self.ready:
                yield title, self.ready[title]
                continue
            run = run or self.run()
            try:
                if plot := self.plot(run, title):
                    yield title, plot
            except InputError as error:
                yield title, error
