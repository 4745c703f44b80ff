"""The project's file: new, open, save, the question before closing, and recovery after a crash."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QProgressDialog, QWidget

from engine.errors import InputError
from engine.project.value import EXAMPLE, SUFFIX, Project
from engine.text import _
from workbench.jobs.tasks import Task
from workbench.keeping.asking import Role, ask_path, choose
from workbench.keeping.autosave import Autosave
from workbench.keeping.recovery import Slot, abandoned, recovery_folder
from workbench.language import tr
from workbench.widgets import label
from workbench.workspace import Workspace

EXPORTS = "workbench.exports."
TRIAL_MS = 10_000  # a recovered project that has run this long did not cause the crash


def _work_in(project: Project) -> Project:
    """Looking at another lesson or dataset is not work to be saved."""
    settings = {key: each for key, each in project.settings.items() if each}
    return replace(project, lesson="", active=EXAMPLE, settings=settings)


def _stamp(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None


class Keeper(QObject):
    changed = Signal()  # `path` or `modified`
    opened = Signal(str)  # the path
    saved = Signal(str)
    failed = Signal(str)  # a translated message

    def __init__(
        self, workspace: Workspace, window: QWidget | None, autosave: bool = True, folder: Path | None = None
    ) -> None:
        super().__init__()
        self.workspace, self.document, self.window = workspace, workspace.document, window
        self.path: Path | None = None
        self.modified = False
        self._safe: Project | None = self.document.project  # holds nothing unsaved; None after a recovery
        self._stamp: int | None = None  # of the file, when we last read or wrote it
        self._opening: Task | None = None
        self._saving: Task | None = None
        self._folder = folder or recovery_folder()
        self._autosave = Autosave(workspace.tasks, Slot(self._folder)) if autosave else None
        if self._autosave:
            self._autosave.failed.connect(self.failed)
        self.document.changed.connect(self._follow)
        workspace.scenes.leaving_for.connect(self._visit)

    @property
    def name(self) -> str:
        return self.path.stem if self.path else _("Untitled")

    def new(self) -> None:
        if self.may_close():
            self._begin(Project(self.document.project.lesson), None)

    def open(self, path: str | Path) -> None:
        """The open work stays until the file has been read in full."""
        file = Path(os.path.expanduser(path)).absolute()

        def show(project: Project) -> None:
            self._begin(project, file)
            self.opened.emit(str(file))

        self._read(file, _("Opening {name}", name=file.name), show)

    def save(self) -> None:
        if path := self._destination():
            self._write(path)

    def save_as(self) -> None:
        if path := self._ask_path():
            self._write(path)

    def may_close(self) -> bool:
        """Asks about unsaved work, and waits for it to be saved if that is the answer."""
        if not self._finish_writing():
            return False
        if not self.modified:
            return True
        answers = {
            Role.AcceptRole: _("Save"),
            Role.DestructiveRole: _("Don't save"),
            Role.RejectRole: _("Cancel"),
        }
        text = _("Save the changes to “{name}”?", name=self.name)
        answer = choose(self.window, _("Unsaved work"), text, answers)
        if answer != Role.AcceptRole:
            return answer == Role.DestructiveRole
        self.save()
        return self._finish_writing() and not self.modified

    def offer_recovery(self) -> None:
        """Nothing is ever reopened unasked. What is neither recovered nor discarded is offered next time."""
        slots = abandoned(self._folder) if self._autosave else []
        while slots:
            slot = slots.pop(0)
            answer = self._ask_recovery(slot)
            if answer == Role.DestructiveRole:
                slot.discard()
                continue
            for other in slots if answer == Role.AcceptRole else (slot, *slots):
                other.release()
            if answer == Role.AcceptRole:
                self._recover(slot)
            return

    def close(self) -> None:
        """After `may_close`: the autosave is no longer wanted."""
        if self._autosave:
            self._autosave.clear()
        self._autosave = None

    def _ask_recovery(self, slot: Slot) -> Role:
        when = datetime.fromtimestamp(slot.file.stat().st_mtime).strftime("%Y-%m-%d %H:%M")
        name = slot.origin.stem if slot.origin else _("Untitled")
        text = _("Unsaved work on “{name}” was kept from {when}. Recover it?", name=name, when=when)
        answers = {
            Role.AcceptRole: _("Recover"),
            Role.DestructiveRole: _("Discard"),
            Role.RejectRole: _("Later"),
        }
        if slot.on_trial:
            text = _("{question} The last attempt failed, so it may have caused the crash.", question=text)
            answers = dict(reversed(answers.items()))
        return choose(self.window, _("Recover unsaved work"), text, answers)

    def _recover(self, slot: Slot) -> None:
        def show(project: Project) -> None:
            assert self._autosave
            self._autosave.clear()
            self._autosave.slot = slot
            self._begin(project, slot.origin, recovered=slot)
            QTimer.singleShot(TRIAL_MS, self, slot.end_trial)

        with suppress(OSError):  # a full disk must not stand between the user and the work
            slot.begin_trial()
        self._read(slot.file, _("Recovering unsaved work"), show)

    def _read(self, file: Path, doing: str, show: Callable[[Project], None]) -> None:
        def done(project: Project) -> None:
            # Asked only now, so that it covers what was done while the file was being read.
            before = _stamp(file)
            if not self.may_close():
                return
            if _stamp(file) == before:
                show(project)
            else:  # the answer was to save over this very file
                self._read(file, doing, show)

        if self._opening:
            self._opening.cancel()
        function = "engine.project.file:open_project"
        self._opening = self.workspace.tasks.start(doing, function, file, done=done, failed=self._fail)

    def _begin(self, project: Project, path: Path | None, recovered: Slot | None = None) -> None:
        self.path, self._safe = path, None if recovered else project
        self._stamp = _stamp(path) if path else None
        # A file that was saved after the autosave holds work that the autosave lacks.
        if recovered and (self._stamp or 0) > (_stamp(recovered.file) or 0):
            self._stamp = None
        self.document.reset(project)
        self.changed.emit()

    def _ask_path(self) -> Path | None:
        kinds = {SUFFIX: _("Workbench project")}
        return ask_path(self.window, self.workspace.preferences, _("Save the project"), self.name, kinds)

    def _destination(self) -> Path | None:
        if self.path is None:
            return self._ask_path()
        if self._saving in self.workspace.tasks.queue or _stamp(self.path) in (self._stamp, None):
            return self.path
        text = _("“{name}” has been changed elsewhere since it was opened here.", name=self.path.name)
        answers = {
            Role.AcceptRole: _("Save under another name"),
            Role.DestructiveRole: _("Replace"),
            Role.RejectRole: _("Cancel"),
        }
        answer = choose(self.window, _("Replace the file"), text, answers)
        if answer == Role.AcceptRole:
            return self._ask_path()
        return self.path if answer == Role.DestructiveRole else None

    def _write(self, path: Path) -> None:
        project = self.document.project

        def done(_nothing: None) -> None:
            self.path, self._safe, self._stamp = path, project, _stamp(path)
            self._follow()
            self.changed.emit()
            self.saved.emit(str(path))
            self.workspace.announced.emit(tr(_("Saved {name}.", name=path.name)))

        doing, function = _("Saving {name}", name=path.name), "engine.project.file:save_project"
        self._saving = self.workspace.tasks.start(
            doing, function, project, path, done=done, failed=self._fail
        )

    def _finish_writing(self) -> bool:
        """Wait for any save or export that is under way. False if one fails, or the user will not wait."""
        workers = self.workspace.tasks, self.workspace.background

        def unfinished() -> list[Task]:
            queued = (task for worker in workers for task in worker.queue)
            return [task for task in queued if task is self._saving or task.call[0].startswith(EXPORTS)]

        if not unfinished():
            return True
        dialog = QProgressDialog(self.window, maximum=0)
        dialog.setLabel(label(unfinished()[0].label))
        dialog.setCancelButtonText(tr(_("Cancel")))
        dialog.setWindowTitle(tr(_("Finishing")))

        def look() -> None:
            if dialog.isVisible() and not unfinished():
                dialog.accept()

        links = [worker.changed.connect(look) for worker in workers]
        links += [failure.connect(dialog.reject) for failure in (self.failed, self.workspace.complained)]
        finished = dialog.exec() == QProgressDialog.DialogCode.Accepted
        for link in links:
            QObject.disconnect(link)
        dialog.deleteLater()
        return finished

    def _fail(self, error: InputError) -> None:
        self.failed.emit(tr(error.message))

    def _visit(self, project: Project) -> None:
        """A saved scene holds all that going to it changes."""
        if not self.modified:
            self._safe = project

    def _follow(self) -> None:
        project, was_modified = self.document.project, self.modified
        self.modified = self._safe is None or _work_in(project) != _work_in(self._safe)
        if self._autosave and self.modified:
            self._autosave.keep(project, self.path)
        elif self._autosave and was_modified:
            self._autosave.clear()
        if self.modified != was_modified:
            self.changed.emit()
