"""A report on a lesson or on the scenes, as one HTML or PDF file. It runs in the export worker."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from engine.data.sources import Source, entry
from engine.data.table import TYPE_LABELS, Column, Table
from engine.errors import InputError, Notice
from engine.project.atomic import replacing
from engine.project.comparison import comparison_sheet, fact_text, stated_parameters
from engine.project.value import SHARED_PARAMETERS, Dataset, Scene, Setup
from engine.runtime.parameters import resolve
from engine.runtime.reporting import checkpoint
from engine.runtime.runner import Run
from engine.runtime.syllabus import TITLES, lecture_of
from engine.text import _, listing
from engine.views import Plot, Sheet, figure
from workbench.exports.jobs import prepare_to_draw
from workbench.exports.markup import Markup
from workbench.exports.printing import pdf_of
from workbench.exports.subject import Subject, left_out, step_caption

PREPARING = (*SHARED_PARAMETERS, "scale")
MOST_NAMES = 100  # in a list of features


def lesson_report(subject: Subject, *, path: Path, language: str) -> list[str]:
    lesson = subject.setup.lesson
    report = _Report(TITLES[lesson], path, language)
    report.page.paragraph(lecture_of(lesson).title, "muted")
    report.add(subject, level=2, every_plot=True)
    return report.save()


def scenes_report(scenes: Sequence[Scene], *, path: Path, language: str) -> list[str]:
    report = _Report(path.stem, path, language)
    for number, scene in enumerate(scenes, 1):
        report.share = (number - 1) / len(scenes), 1 / len(scenes)
        heading = _("{number}. {title}", number=number, title=TITLES[scene.setup.lesson])
        if number > 1:
            report.page.start_page()
        report.page.heading(heading, 2)
        report.page.paragraph(scene.caption)
        try:
            report.add(Subject(scene.setup, scene.view), level=3, every_plot=False)
        except InputError as error:
            report.page.paragraph(error.message, "warning")
            report.remarks.append(left_out(heading, error.message))
    return report.save()


class _Report:
    def __init__(self, title: str, path: Path, language: str) -> None:
        prepare_to_draw(language)
        self.path, self.remarks = path, list[str]()
        self.page = Markup(title, for_print=path.suffix.lower() == ".pdf")
        self.share = 0.0, 1.0  # of the progress bar: where this section starts, and how much it takes
        self._described: set[str] = set()

    def save(self) -> list[str]:
        content = pdf_of(self.page) if self.page.for_print else self.page.html().encode(errors="replace")
        with replacing(self.path) as stream:
            stream.write(content)
        return self.remarks

    def add(self, subject: Subject, level: int, every_plot: bool) -> None:
        page, run = self.page, subject.run()
        lesson = run.lesson
        facts = list(run.compute(lesson.facts[0]))
        working, refusals = run.compute(lesson.working), []
        sheets: dict[str, Sheet | None] = {}
        try:
            for group in lesson.facts[1:]:
                facts += run.compute(group)
        except InputError as error:
            refusals.append(Notice(error.message, warning=True))
        if subject.pin:
            runs = (Subject(setup).run() for setup in (subject.pin, subject.setup))
            sheets[_("Pinned against now")] = _attempted(lambda: comparison_sheet(*runs))
        sheets |= {title: _attempted(partial(run.compute, sheet)) for title, sheet in lesson.sheets.items()}
        plots = self._plots(subject, run, every_plot)
        notices = [*run.notices, *refusals]

        for fact in facts:
            if fact.name == "summary":
                page.paragraph(fact_text(fact), "summary")
        if run.step is not None and lesson.timeline:
            timeline = run.compute(lesson.timeline)
            page.paragraph(step_caption(run.step, timeline))
        for notice in notices:
            if notice.warning:
                page.paragraph(notice.text, "warning")
        if run.table is not None:
            page.heading(_("Data"), level)
            self._describe(run.table, subject.setup, run)
        self._settings(run, [notice.text for notice in notices if not notice.warning], level)
        page.heading(_("Plots"), level)
        for title, plot in plots.items():
            if isinstance(plot, Plot):
                page.plot(plot, subject.view.viewports.get(title))
            else:
                page.paragraph(left_out(title, plot.message), "warning")
        if lines := [(fact.label, fact_text(fact)) for fact in facts if fact.name != "summary"]:
            page.heading(_("Results"), level)
            page.pairs(lines)
        for title, sheet in sheets.items():
            if sheet is not None:
                page.heading(title, level + 1)
                page.sheet(sheet)
        page.heading(_("Worked formulas"), level)
        page.working(working)

    def _plots(self, subject: Subject, run: Run, every_plot: bool) -> dict[str, Plot | InputError]:
        titles, view = list(run.lesson.plots), subject.view
        chosen = [
            title for title in titles if title in ((view.maximised,) if view.maximised else view.plots or ())
        ]
        most = len(titles) if every_plot or chosen else run.lesson.plots_shown
        plots: dict[str, Plot | InputError] = {}
        for title, plot in islice(subject.plots(titles if every_plot else chosen or titles, run), most):
            plots[title] = plot
            checkpoint(self.share[0] + self.share[1] * len(plots) / (most + 1))
        return plots

    def _describe(self, table: Table, setup: Setup, run: Run) -> None:
        size = _(
            "{name}: {rows:,} rows, {columns:,} columns.",
            name=table.name,
            rows=len(table),
            columns=len(table.columns),
        )
        self.page.paragraph(size)
        if table.token in self._described:
            return
        self._described.add(table.token)
        source = setup.input if setup.data else run.lesson.example
        if isinstance(source, Source):
            self.page.paragraph(_source_text(source), "muted")
        elif isinstance(setup.data, Dataset) and setup.data.path:
            self.page.paragraph(_("Read from {name}.", name=Path(setup.data.path).name), "muted")
        for notice in table.notices:
            self.page.paragraph(notice.text, "warning" if notice.warning else "muted")
        headings = (_("Column"), _("Type"), _("Missing"), _("Values"))
        lines = [_column_line(column) for column in table.columns]
        self.page.sheet(Sheet(dict(zip(headings, zip(*lines, strict=True), strict=False))))

    def _settings(self, run: Run, done: Sequence[str], level: int) -> None:
        stated = stated_parameters(run, MOST_NAMES)
        preparing = [stated.pop(name) for name in PREPARING if name in stated]
        if preparing:
            self.page.heading(_("Preparation"), level)
            self.page.pairs(preparing)
        if stated:
            self.page.heading(_("Parameters"), level)
            self.page.pairs(list(stated.values()))
        if done:
            self.page.heading(_("Notices"), level)
            self.page.bullets(done)


def _attempted(compute: Callable[[], Sheet | None]) -> Sheet | None:
    try:
        return compute()
    except InputError as error:
        return Sheet({}, caption=error.message)


def _source_text(source: Source) -> str:
    known = entry(source.name)
    values = resolve(known.parameters, source.settings)
    settings = [
        _("{label}: {value}", label=known.parameters[name].kind.label, value=figure(value))
        for name, value in values.items()
    ]
    return listing(filter(None, [known.credit, *settings]), most=len(settings) + 1)


def _column_line(column: Column) -> tuple[str, str, int, str]:
    present = column.values[~column.missing]
    if len(present) == 0 or column.type == "text":
        values = ""
    elif column.is_coded:
        values = listing(column.categories()[1], most=4)
    elif column.is_numeric:
        with np.errstate(all="ignore"):
            low, high, mean = (figure(float(each)) for each in (present.min(), present.max(), present.mean()))
        values = _("{low} to {high}, mean {mean}", low=low, high=high, mean=mean)
    else:
        values = _(
            "{low} to {high}", low=column.value_text(present.min()), high=column.value_text(present.max())
        )
    return column.name, TYPE_LABELS[column.type], column.missing_count, values
