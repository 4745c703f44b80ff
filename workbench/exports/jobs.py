"""What the export worker does. Each job writes one file, and returns any remarks on it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from engine.data.edits.columns import add_results
from engine.data.table import Table
from engine.errors import InputError
from engine.project import spreadsheets
from engine.project.comparison import COMPARISONS
from engine.project.script import write_script
from engine.project.value import Project
from engine.runtime.runner import Run
from engine.text import _
from engine.views import Plot, Sheet
from workbench.exports.subject import Subject, left_out
from workbench.language import set_language
from workbench.plots.figure import save_figure


@cache
def _application() -> object:
    """Fonts need one."""
    return QGuiApplication.instance() or QGuiApplication([])


def prepare_to_draw(language: str) -> None:
    _application()
    set_language(language)


def figure(
    subject: Subject, titles: Sequence[str], width: int, height: int, dpi: int, *, path: Path, language: str
) -> list[str]:
    prepare_to_draw(language)
    found = dict(subject.plots(titles))
    plots = {title: plot for title, plot in found.items() if isinstance(plot, Plot)}
    refusals = {title: error for title, error in found.items() if isinstance(error, InputError)}
    if refusals and not plots:
        raise next(iter(refusals.values()))
    save_figure(list(plots.values()), path, width, height, dpi, list(map(subject.view.viewports.get, plots)))
    return [left_out(title, error.message) for title, error in refusals.items()]


def facts_sheet(run: Run) -> Sheet:
    facts = run.all_facts()
    return Sheet({_("Result"): [fact.label for fact in facts], _("Value"): [fact.value for fact in facts]})


def sheet_of(subject: Subject, title: str) -> Sheet | None:
    """Any table that the Results panel offers."""
    if subject.pin and title in COMPARISONS:
        return COMPARISONS[title](Subject(subject.pin).run(), Subject(subject.setup).run())
    run = subject.run()
    return run.compute(run.lesson.sheets[title]) if title in run.lesson.sheets else facts_sheet(run)


def table(source: Sheet | Subject, title: str, *, path: Path, language: str) -> list[str]:
    sheet = source if isinstance(source, Sheet) else sheet_of(source, title)
    if sheet is None:
        raise InputError(_("There is no table “{title}” with these settings.", title=title))
    spreadsheets.write_sheet(sheet, path, language)
    return []


def whole_table(table: Table, *, path: Path, language: str) -> list[str]:
    spreadsheets.write_table(table, path, language)
    return []


def data(subject: Subject, table: Table, *, path: Path, language: str) -> list[str]:
    try:
        run = subject.run()
        results, remarks = run.row_results(), list[str]()
    except InputError as error:
        results, remarks = [], [_("It has no result columns. {reason}", reason=error.message)]
    spreadsheets.write_table(add_results(table, results), path, language)
    return remarks


def script(project: Project, *, path: Path, language: str) -> list[str]:
    beside = write_script(project, path, language)
    return [_("Keep “{name}” beside it: that holds the data.", name=beside.name)] if beside else []
