"""Keeps the result on show in step with the document."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from engine.errors import InputError, Notice
from engine.project.value import EXAMPLE, Setup, ViewState
from engine.runtime.lesson import Preset
from engine.text import _
from engine.views import Viewport
from workbench.jobs.messages import Cell, Details, Picture, Request
from workbench.jobs.tasks import Task, Tasks, WorkerDied
from workbench.models.document import NO_ROWS, Document

REST_MS = 120  # after this long without a change, the costly details are computed
DRAFT_AFTER_MS = 65  # until this long after the request, an unfinished picture waits for the finished one
PATIENCE_MS = 6000  # a superseded job that reaches no checkpoint for this long is killed


class Live(QObject):
    picture_changed = Signal()
    details_changed = Signal()
    state_changed = Signal()
    view_restored = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.worker = document, Tasks()
        self.view = ViewState()
        self.picture: Picture | None = None
        self.cells: dict[str, Cell] = {}
        self.details = Details()
        self.details_are_current = False
        self.failure: InputError | None = None  # no picture could be made, or the user cancelled it
        self.holding = False  # the picture continues a gesture, so the axes keep still
        self.stale = True
        self._task: Task | None = None
        self._wanted = self._hold_next = self._retried = False
        self._viewports: dict[str, Viewport] = {}
        self._sheet_title = ""
        self._most_plots: int | None = None
        self._asked: tuple[Setup, Setup | None] | None = None
        self._subject: tuple[str, str] | None = None  # the lesson and data that `view` belongs to
        self._pictured: tuple[str, str] | None = None  # and those of `picture`
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._start_details)
        self._draft = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._since_request = QElapsedTimer()
        self._draft.timeout.connect(self.picture_changed)
        document.changed.connect(self.follow_document)
        document.selection_changed.connect(self._follow_selection)

    @property
    def is_idle(self) -> bool:
        return self._task is None and not self._rest.isActive()

    @property
    def shows_this_data(self) -> bool:
        """False from a change of lesson or dataset until its first picture."""
        return self._pictured == self._subject

    @property
    def notices(self) -> list[Notice]:
        # An earlier result's warnings stay until the new ones come, so that the plots do not jump.
        later = [each for each in self.details.notices if self.details_are_current or each.warning]
        heard = [*(self.picture.notices if self.picture else ()), *later]
        return list({notice.text: notice for notice in heard}.values())

    @property
    def preset(self) -> Preset | None:
        """The preset that is on show exactly as it was written, if any."""
        setup = self.document.project.setup
        presets = self.picture.outline.presets if self.picture else ()
        touched = (setup.lesson, EXAMPLE) in self.document.project.settings
        return next(
            (p for p in presets if touched and setup == Setup(setup.lesson, p.data, p.settings)), None
        )

    def follow_document(self) -> None:
        project = self.document.project
        if (project.setup, project.pin) == self._asked:
            return
        self._asked = project.setup, project.pin
        example = project.examples.get(project.lesson)
        subject = project.lesson, project.active or (example.name if example else "")
        if self.document.in_gesture and self.shows_this_data:
            self._subject = self._pictured = subject  # a painted example turns into a dataset in mid-stroke
        if subject != self._subject:
            same_lesson = self._subject is not None and self._subject[0] == project.lesson
            self._subject, self._viewports = subject, {}
            self.view = ViewState(plots=self.view.plots if same_lesson else None)
            self.view_restored.emit()
        self.refresh(hold=self.document.in_gesture)

    def look(self, **changes: Any) -> None:
        """Change the step, or which plots are on show."""
        self.view = replace(self.view, **changes)
        self.refresh(hold="step" in changes)

    def restore(self, view: ViewState) -> None:
        self.view, self._viewports = view, dict(view.viewports)
        self.view_restored.emit()
        self.refresh()

    def repeat(self) -> None:
        """Announce everything again, for a new window."""
        self.holding = False
        for signal in (self.view_restored, self.picture_changed, self.details_changed, self.state_changed):
            signal.emit()

    def note_viewports(self, on_screen: Mapping[str, Viewport], zoomed: Mapping[str, Viewport]) -> None:
        """Plots that follow the zoom are made again for the part of the plane that they show."""
        self.view = replace(self.view, viewports=dict(zoomed))
        zooming = self.picture.outline.zooming_plots if self.picture else frozenset()
        viewports = {title: viewport for title, viewport in on_screen.items() if title in zooming}
        if viewports != self._viewports and self.shows_this_data:
            self._viewports = viewports
            if viewports:
                self.refresh(hold=self._hold_next or not self.stale)

    def limit_plots(self, most: int | None) -> None:
        if most != self._most_plots:
            self._most_plots = most
            self.refresh()

    def show_sheet(self, title: str) -> None:
        self._sheet_title = title
        self.refresh(hold=True)

    def refresh(self, hold: bool = False) -> None:
        self._hold_next = hold and (self._hold_next or not self._wanted)
        self._wanted = self.stale = True
        self.details_are_current = False
        self._rest.stop()
        if self._task:
            self.worker.stop(self._task, PATIENCE_MS)
        else:
            self._start_picture()
        self.state_changed.emit()

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self._task, self._wanted = None, False
        self._rest.stop()
        if self.stale:
            self.failure = InputError(_("Cancelled before the result was ready."))
            self.picture_changed.emit()
        self.state_changed.emit()

    def _follow_selection(self) -> None:
        if self.picture and self.picture.outline.follows_selection:
            self.refresh(hold=True)

    def _request(self) -> Request:
        project, known = self.document.project, self.picture if self.shows_this_data else None
        return Request(
            project.setup,
            self.view,
            self.document.selection if not known or known.outline.follows_selection else NO_ROWS,
            project.pin,
            self._viewports,
            {title: cell.key for title, cell in self.cells.items()} if known else {},
            known.absent if known else frozenset(),
            fresh=known is None,
            most_plots=self._most_plots,
        )

    def _start_picture(self) -> None:
        subject, hold, self._wanted = self._subject, self._hold_next, False
        self._since_request.start()

        def receive(picture: Picture) -> None:
            if subject == self._subject:
                self._take(picture, hold)
            elif picture.finished:
                self._carry_on()

        function = "workbench.jobs.lesson_jobs:picture"
        self._task = self.worker.start(
            _("Computing"),
            function,
            self._request(),
            done=receive,
            item=receive,
            failed=self._fail,
            stopped=self._carry_on,
        )

    def _take(self, picture: Picture, hold: bool) -> None:
        previous, is_new = self.picture, not self.shows_this_data
        if is_new or picture.refusal:
            self.cells, self.details = {}, Details()
        elif previous and not picture.finished:
            picture = replace(
                previous,
                cells=picture.cells,
                refusal=None,
                finished=False,
                titles=previous.titles or picture.titles,
            )
        self.cells.update(picture.cells)
        self.picture, self._pictured, self.failure = picture, self._subject, None
        self.holding = hold and not is_new
        outline = picture.outline
        self.document.learn_example(outline.lesson, outline.example, outline.example_settings)
        if is_new or picture.refusal:
            self.document.set_results(())
            self.details_changed.emit()
        if not picture.finished:
            if not self._draft.isActive():
                self._draft.start(max(DRAFT_AFTER_MS - self._since_request.elapsed(), 0))
            return
        self._draft.stop()
        self.stale, self._retried = self._wanted, False
        if not self._wanted and not picture.refusal:
            self._rest.start()
        self._carry_on()  # before drawing, so that the worker is busy meanwhile
        self.picture_changed.emit()

    def _carry_on(self, _nothing: None = None) -> None:
        self._task = None
        if self._wanted:
            self._start_picture()
        self.state_changed.emit()

    def _fail(self, error: InputError) -> None:
        if isinstance(error, WorkerDied) and not self._retried:
            self._retried = self._wanted = True
        elif not self._wanted:
            self.failure = error
            self.picture_changed.emit()
        self._carry_on()

    def _start_details(self) -> None:
        assert self.picture
        function = "workbench.jobs.lesson_jobs:details"
        self._task = self.worker.start(
            _("Computing"),
            function,
            self._request(),
            self._sheet_title,
            [title for title in self.picture.outline.plots if title not in self.picture.titles],
            done=self._finish_details,
            item=self._take_details,
            failed=self._fail,
            stopped=self._carry_on,
        )
        self.state_changed.emit()

    def _take_details(self, details: Details) -> None:
        if not self._wanted:
            self.details, self.details_are_current = details, True
            self.details_changed.emit()

    def _finish_details(self, details: Details) -> None:
        if not self._wanted:
            self.document.set_results(details.rows)
            absent = frozenset(title for title, applies in details.applying.items() if not applies)
            if self.picture and details.applying and absent != self.picture.absent:
                self.picture.absent = absent
                self.picture_changed.emit()
        self._take_details(details)
        self._carry_on()
