"""What the live worker does: run the open lesson, and send each part as it is ready. No Qt in here."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from engine.data.table import Table
from engine.errors import Fix, InputError, Notice
from engine.project.comparison import COMPARISONS, differences, in_live_colours
from engine.project.running import run_of
from engine.project.value import SHARED_PARAMETERS, Setup
from engine.runtime.cache import Cache
from engine.runtime.catalogue import find_lesson
from engine.runtime.fields import fields_of
from engine.runtime.lesson import Function, Lesson, wiring
from engine.runtime.reporting import Cancelled
from engine.runtime.runner import Run, digest
from engine.text import _
from engine.views import Sheet
from workbench.jobs.messages import PINNED, Cell, Details, Outline, Picture, Request
from workbench.jobs.process import current_job, explained

GRACE_SECONDS = 0.15  # during a drag, a job this short is finished and shown
FIRST_DRAFT_SECONDS = 0.05
DRAFT_SECONDS = 0.15
PROBE_SECONDS = 0.01
MOST_PROBED_ROWS = 5000

CACHE = Cache()


def _uses(lesson: Lesson, function: Function, name: str) -> bool:
    inputs = wiring(function).inputs
    stages = (lesson.stage_named[each] for each in inputs if each in lesson.stage_named)
    return name in inputs or any(_uses(lesson, stage, name) for stage in stages)


@cache
def outline_of(name: str) -> Outline:
    lesson = find_lesson(name)
    return Outline(
        name,
        list(lesson.plots),
        frozenset(title for title, plot in lesson.plots.items() if _uses(lesson, plot, "viewport")),
        any("selection" in wiring(function).inputs for function in lesson.functions()),
        lesson.presets,
        lesson.main,
        lesson.example,
        lesson.example_settings,
        lesson.takes_data,
        lesson.predictor is not None,
    )


class _Painter:
    """Fills in one Picture."""

    def __init__(self, request: Request) -> None:
        self.request, self.job = request, current_job()
        self.lesson = find_lesson(request.setup.lesson)
        self.picture = Picture(outline_of(self.lesson.id), absent=request.absent)
        self.have = dict(request.have)
        self.next_draft = FIRST_DRAFT_SECONDS
        self.job.grace = 0.0 if request.fresh else self.job.seconds + GRACE_SECONDS

    def paint(self) -> Picture:
        picture, lesson, request = self.picture, self.lesson, self.request
        try:
            run = run_of(request.setup, cache=CACHE, selection=request.selection, watcher=self.watch)
        except InputError as error:
            run = run_of(replace(request.setup, settings={}, shared={}))
            picture.refusal = InputError(error.message, Fix(_("Reset the parameters"), {}))
        data = request.setup.input
        base = {} if isinstance(data, Table) else lesson.base_settings(data)
        # A reset goes back to the example's own settings, so those are the form's defaults.
        parameters = {
            name: replace(each, default=base.get(name, each.default))
            for name, each in lesson.parameters.items()
        }
        picture.fields = fields_of(parameters, run.values, run.table)
        picture.titles = self.titles()
        try:
            if request.fresh:
                # Fewer features are the way out of a long first run, so they can be chosen during it.
                shared = {name: each for name, each in parameters.items() if name in SHARED_PARAMETERS}
                answered = fields_of(shared, run.values, run.table, replace(run, heard={}).ask)
                picture.fields = list({each.name: each for each in (*picture.fields, *answered)}.values())
                self.send()
            if picture.refusal is None:
                self.compute(run)
        except Cancelled:
            raise
        except Exception as error:
            picture.refusal = explained(error)
        # After a fault, asking the stages would only meet it again.
        if picture.refusal is None or type(picture.refusal) is InputError:
            picture.fields = fields_of(parameters, run.values, run.table, replace(run, heard={}).ask)
        picture.notices, picture.seconds, picture.finished = run.notices, self.job.seconds, True
        return picture

    def compute(self, run: Run) -> None:
        picture, lesson, step = self.picture, self.lesson, self.request.view.step
        run.compute(lesson.facts[0])  # the finished fit first: it validates, and its notices stand
        run = run.at(step)
        picture.facts = run.compute(lesson.facts[0])
        picture.timeline = run.compute(lesson.timeline) if lesson.timeline else None
        picture.absent, done = frozenset(), set[str]()
        while waiting := [title for title in self.titles() if title not in done]:
            if done and self.job.seconds > self.next_draft:
                self.send()
            self.draw(run, waiting[0])
            done.add(waiting[0])
        picture.titles = self.titles()
        picture.absent |= self.request.absent - done
        picture.working = run.compute(lesson.working)
        if self.request.pin and picture.titles:
            self.draw_pin(self.request.pin, run)

    def titles(self) -> list[str]:
        view = self.request.view
        applying = [title for title in self.lesson.plots if title not in self.picture.absent]
        usual = applying[: self.lesson.plots_shown][: self.request.most_plots]
        chosen = [title for title in view.plots or () if title in applying] or usual
        if view.maximised in applying:
            return [title for title in applying if title == view.maximised]
        return chosen[:1] if self.request.pin else chosen

    def draw(self, run: Run, title: str) -> None:
        function = self.lesson.plots[title]
        if viewport := self.request.viewports.get(title):
            run = replace(run, viewport=viewport)
        try:
            plot = run.compute(function)
        except Cancelled:
            raise
        except Exception as error:
            self.put(title, Cell(digest(str(error)), refusal=explained(error)))
            return
        if plot is None:
            self.picture.absent |= {title}
        else:
            self.put(title, Cell(run.key(function), plot))

    def draw_pin(self, pin: Setup, live: Run) -> None:
        title = self.picture.titles[0]
        try:
            run = run_of(pin, cache=CACHE, viewport=self.request.viewports.get(title))
            plots = run.lesson.plots
            candidates = [plots[title], *plots.values()] if title in plots else plots.values()
            function = next(each for each in candidates if run.compute(each))
            plot = replace(in_live_colours(run.compute(function), run, live), handles=(), columns=None)
            self.picture.differences = differences(run, live)
            self.put(PINNED, Cell(digest(run.key(function), live.values), plot))
        except InputError as error:
            self.put(PINNED, Cell(digest(str(error)), refusal=error))

    def put(self, title: str, cell: Cell) -> None:
        if self.have.get(title) != cell.key:
            self.picture.cells[title], self.have[title] = cell, cell.key

    def send(self) -> None:
        self.job.send(self.picture)
        self.picture.cells = {}

    def watch(self, done: float | None, draft: Callable[[], Run] | None) -> None:
        self.job.checkpoint(done)
        began = self.job.seconds
        if draft and began > self.next_draft and self.picture.titles:
            title = self.picture.titles[0]
            with contextlib.suppress(InputError):
                if plot := draft().compute(self.lesson.plots[title]):
                    self.put(title, Cell(digest(self.job.started, began), plot))
                    self.send()
            # Drafts may take a fifth of the time.
            self.next_draft = self.job.seconds + max(DRAFT_SECONDS, 4 * (self.job.seconds - began))


def picture(request: Request) -> Picture:
    return _Painter(request).paint()


def details(request: Request, sheet_title: str, hidden: list[str]) -> Details:
    job = current_job()
    run = run_of(request.setup, cache=CACHE, selection=request.selection, watcher=job.checkpoint)
    lesson, found = run.lesson, Details()
    shown = run.at(request.view.step)
    sheets: dict[str, Callable[[], Sheet | None]] = {}
    if request.pin:
        pinned = run_of(request.pin, cache=CACHE)
        sheets |= {title: partial(compare, pinned, run) for title, compare in COMPARISONS.items()}
    sheets |= {title: partial(shown.compute, sheet) for title, sheet in lesson.sheets.items()}
    found.sheet_titles = list(sheets)
    for title in sorted(sheets, key=lambda each: each != sheet_title):
        try:
            found.sheet = sheets[title]()
        except InputError as error:
            found.sheet = Sheet({}, caption=error.message)
        if found.sheet is not None:
            found.sheet_title = title
            break
        found.sheet_titles.remove(title)
    refusals = []
    try:
        found.rows = run.row_results()
        for group in lesson.facts:
            if found.facts and job.seconds > DRAFT_SECONDS:
                job.send(replace(found, rows=[]))
            found.facts += shown.compute(group)
    except InputError as error:
        refusals.append(Notice(error.message, warning=True, fix=error.fix))
    found.notices = [*run.notices, *refusals]
    if len(run.table or ()) <= MOST_PROBED_ROWS:
        job.send(replace(found, rows=[]))
        found.applying = {title: _applies(shown, title) for title in hidden}
    return found


def _applies(run: Run, title: str) -> bool:
    """Whether a plot that is not on show should be offered. One that takes a while to tell is."""
    job, began = current_job(), current_job().seconds

    def watch(_done: float | None, _draft: object) -> None:
        job.checkpoint(None)
        if job.seconds > began + PROBE_SECONDS:
            raise TimeoutError

    try:
        return replace(run, watcher=watch, heard={}).compute(run.lesson.plots[title]) is not None
    except (InputError, TimeoutError):
        return True
