"""The export commands. They ask what and where, and leave the work to a worker."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from engine.data.table import Table
from engine.errors import InputError
from engine.project.value import Scene
from engine.runtime.fields import Field
from engine.runtime.syllabus import TITLES
from engine.text import _
from engine.views import Plot, Sheet
from workbench.commands import Command
from workbench.exports import dialogs
from workbench.exports.subject import FACTS, Film, Subject
from workbench.jobs.messages import PINNED
from workbench.keeping.asking import ask_path, may_replace
from workbench.language import language, tr
from workbench.plots.figure import CELL, SCREEN_DPI, figure_image
from workbench.workspace import Workspace

FIGURES = {".png": _("PNG image"), ".pdf": _("PDF document"), ".svg": _("SVG drawing")}
TABLES = {".csv": _("CSV table"), ".xlsx": _("Excel workbook")}
REPORTS = {".html": _("Web page"), ".pdf": _("PDF document")}
ON_SHOW, EVERY_PLOT = _("The plots on show"), _("All of the lesson's plots")
MOST_REMARKS = 3


class Exporter:
    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        self.workspace, self.window = workspace, window
        self.document, self.live = workspace.document, workspace.live

    def commands(self) -> list[Command]:
        ready = self._has_result
        return [
            Command("export-figure", _("Figure…"), self.figure, "Ctrl+E", "image-outline", ready),
            Command("copy-figure", _("Copy the plot"), self.copy, "Ctrl+Shift+C", "content-copy", ready),
            Command(
                "export-animation",
                _("Animation (GIF)…"),
                self.animation,
                icon="filmstrip",
                enabled=lambda: ready() and bool(self._steps or self._movable),
            ),
            Command("export-table", _("Table…"), self.table, icon="table", enabled=ready),
            Command(
                "export-data",
                _("Data with results…"),
                self.data,
                icon="table-arrow-right",
                enabled=lambda: self.document.table is not None,
            ),
            Command(
                "export-report", _("Report on this lesson…"), self.report, "", "file-document-outline", ready
            ),
            Command(
                "export-scenes",
                _("Report on all scenes…"),
                self.scenes_report,
                icon="file-document-multiple-outline",
                enabled=lambda: bool(self.document.project.scenes),
            ),
            Command("export-script", _("Python script…"), self.script, icon="language-python", enabled=ready),
        ]

    def figure(self, title: str | None = None) -> None:
        """With `title`, that plot is the one offered first."""
        subject, titles = self._subject(), self._titles
        groups: dict[str, Sequence[str]] = {each: [each] for each in titles}
        if len(subject.ready) > 1:
            groups[ON_SHOW] = list(subject.ready)
        if len(titles) > 1:
            groups[EVERY_PLOT] = titles

        def export(chosen: str, *size: int) -> None:
            name = self._name(chosen if chosen in titles else "")
            self._export(_("Export a figure"), name, FIGURES, "jobs:figure", subject, groups[chosen], *size)

        first = ON_SHOW if title == PINNED else title or titles[0]
        dialogs.ask_figure(self.window, self.workspace.preferences, groups, first, export)

    def copy(self, title: str | None = None) -> None:
        """The named plot on show, else the main one."""
        plots = self._subject().ready
        title = title or next((each for each in plots if each != PINNED), None)
        if title is None or title not in plots:
            self.workspace.complained.emit(tr(_("There is no finished plot to copy yet.")))
            return
        viewports = [self.live.view.viewports.get(title)]
        image = figure_image([plots[title]], *CELL, dpi=2.5 * SCREEN_DPI, viewports=viewports)
        QGuiApplication.clipboard().setImage(image)
        self.workspace.announced.emit(tr(_("Copied “{title}”", title=plots[title].title)))

    def animation(self) -> None:
        subject = replace(self._subject(), ready={})

        def export(*choices: Any) -> None:
            film, kinds = Film(*choices), {".gif": _("GIF animation")}
            self._export(
                _("Export an animation"), self._name(film.title), kinds, "animation:animation", subject, film
            )

        dialogs.ask_animation(self.window, self._titles, self._steps, self._movable, export)

    def table(self) -> None:
        subject, details = replace(self._subject(), ready={}), self.live.details

        def export(title: str) -> None:
            self._export(_("Export a table"), self._name(title), TABLES, "jobs:table", subject, title)

        dialogs.ask_table(self.window, [*details.sheet_titles, FACTS], details.sheet_title, export)

    def save_sheet(self, sheet: Sheet, title: str) -> None:
        """A table that a panel holds, such as a sweep's."""
        self._export(_("Export a table"), self._name(title), TABLES, "jobs:table", sheet, title)

    def save_table(self, table: Table) -> bool:
        """One that is no open dataset, such as a file with its predictions. Says if the user went ahead."""
        return self._export(_("Export a table"), table.name, TABLES, "jobs:whole_table", table)

    def data(self) -> None:
        assert self.document.table is not None
        name = _("{first} - {second}", first=self.document.table.name, second=self._name())
        subject = Subject(self.document.project.setup, selection=self.document.selection)
        self._export(_("Export the data"), name, TABLES, "jobs:data", subject, self.document.table)

    def report(self) -> None:
        subject = replace(self._subject(), ready={})
        self._export(_("Export a report"), self._name(), REPORTS, "report:lesson_report", subject)

    def scenes_report(self) -> None:
        scenes: Sequence[Scene] = self.document.project.scenes
        self._export(_("Export a report"), _("Scenes"), REPORTS, "report:scenes_report", scenes)

    def script(self) -> None:
        from engine.project.script import data_path  # the file format is not needed at start-up

        project, kinds = self.document.project, {".py": _("Python script")}
        name = f"{project.lesson.replace('-', '_')}_lesson"
        path = ask_path(self.window, self.workspace.preferences, _("Export as Python"), name, kinds)
        has_own_data = project.dataset is not None and project.dataset.source is None
        if path and (not has_own_data or may_replace(self.window, data_path(path))):
            self._start(path, "jobs:script", project)

    def _has_result(self) -> bool:
        picture = self.live.picture
        if picture is None or picture.refusal or self.live.failure:
            return False
        return picture.outline.lesson == self.document.project.lesson and bool(self._titles)

    @property
    def _titles(self) -> list[str]:
        """Of the plots that apply, those on show first."""
        picture = self.live.picture
        titles = dict.fromkeys([*picture.titles, *picture.outline.plots]) if picture else {}
        return [title for title in titles if picture and title not in picture.absent]

    @property
    def _steps(self) -> int:
        picture = self.live.picture
        return picture.timeline.steps if picture and picture.timeline else 0

    @property
    def _movable(self) -> list[Field]:
        fields = self.live.picture.fields if self.live.picture else []
        return [each for field in fields for each in field.flattened() if each.can_sweep]

    def _name(self, part: str = "") -> str:
        lesson = TITLES[self.document.project.lesson]
        return _("{first} - {second}", first=lesson, second=part) if part else lesson

    def _subject(self) -> Subject:
        project, live = self.document.project, self.live
        ready: dict[str, Plot] = {}
        if live.picture and not live.stale:
            titles = [PINNED, *live.picture.titles] if project.pin else live.picture.titles
            ready = {
                title: plot for title in titles if title in live.cells and (plot := live.cells[title].plot)
            }
        if PINNED in ready:
            ready[PINNED] = replace(ready[PINNED], title=_("Pinned: {title}", title=ready[PINNED].title))
        return Subject(project.setup, live.view, self.document.selection, project.pin, ready)

    def _export(self, title: str, name: str, kinds: Mapping[str, str], job: str, *arguments: Any) -> bool:
        if path := ask_path(self.window, self.workspace.preferences, title, name, kinds):
            self._start(path, job, *arguments)
        return path is not None

    def _start(self, path: Path, job: str, *arguments: Any) -> None:
        workspace = self.workspace

        def done(remarks: Sequence[str]) -> None:
            shown = [_("Saved {name}.", name=path.name), *remarks[:MOST_REMARKS]]
            if len(remarks) > MOST_REMARKS:
                shown.append(_("{count} more are left out.", count=len(remarks) - MOST_REMARKS))
            workspace.announced.emit(" ".join(map(tr, shown)))

        def failed(error: InputError) -> None:
            workspace.complained.emit(tr(error.message))

        workspace.start_in_background(
            _("Exporting {name}", name=path.name),
            f"workbench.exports.{job}",
            *arguments,
            path=path,
            language=language(),
            done=done,
            failed=failed,
        )
