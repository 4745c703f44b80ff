"""The open project, with its history and the selected rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from engine.arrays import Ints
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.project.roles import following_roles
from engine.project.value import Dataset, Project, Settings
from engine.text import _

MOST_UNDO_STEPS = 200
LEAST_UNDO_STEPS = 3
MOST_UNDO_CELLS = 250_000_000
NO_ROWS: Ints = np.empty(0, np.int64)


class Document(QObject):
    changed = Signal()  # the project, in any way
    table_changed = Signal()
    selection_changed = Signal()
    results_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.project = Project()
        self.table: Table | None = None  # what the lesson runs on: a dataset, or its example
        self.selection = NO_ROWS  # sorted positions in `table`
        self.results: Sequence[Column] = ()  # the lesson's per-row results, each as long as `table`
        self.undo_stack: list[tuple[Project, str]] = []
        self.redo_stack: list[tuple[Project, str]] = []
        self._gesture: str | None = None
        self._examples: dict[str, tuple[Source | None, Settings]] = {}

    def commit(self, project: Project, label: str, gesture: str | None = None) -> None:
        """Make `project` current. Commits that name the same gesture in a row are undone as one."""
        if project == self.project:
            return
        if gesture is None or gesture != self._gesture:
            self.undo_stack = _affordable([*self.undo_stack, (self.project, label)])
        self.redo_stack, self._gesture = [], gesture
        self._show(project)

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> None:
        self._travel(self.undo_stack, self.redo_stack)

    def redo(self) -> None:
        self._travel(self.redo_stack, self.undo_stack)

    def reset(self, project: Project) -> None:
        """Start afresh from an opened project."""
        self.undo_stack, self.redo_stack, self._gesture = [], [], None
        self._show(project)

    def show_lesson(self, lesson: str) -> None:
        self.commit(replace(self.project, lesson=lesson), _("Switch lesson"))

    def set_parameters(self, changes: Settings, gesture: str | None = None) -> None:
        self.commit(self.project.with_settings(changes), _("Change parameters"), gesture)

    def reset_parameters(self, *names: str) -> None:
        self.commit(self.project.without_settings(*names), _("Reset the parameters"))

    def use_dataset(self, id: str) -> None:
        self.commit(replace(self.project, active=id), _("Switch data"))

    @property
    def source(self) -> Source | None:
        """The sample or generator that makes `table`, if any."""
        if dataset := self.project.dataset:
            return dataset.source
        return self.project.examples.get(self.project.lesson) or self._example[0]

    def set_source(self, source: Source, gesture: str | None = None) -> None:
        """Change the settings of the generator that makes `table`."""
        if dataset := self.project.dataset:
            project = self.project.with_dataset(replace(dataset, table=source.table(), source=source))
        else:
            project = replace(self.project, examples={**self.project.examples, self.project.lesson: source})
        self.commit(project, _("Change the generated data"), gesture)

    def add_dataset(self, dataset: Dataset) -> None:
        """Open a further dataset, or put one in place of that with the same id."""
        self.commit(self.project.with_dataset(dataset), _("Open data"))

    def edit_table(
        self, table: Table, label: str, gesture: str | None = None, renamed: Mapping[str, str] | None = None
    ) -> None:
        """Put an edited table in place of `table`. An edited example becomes a dataset of the user's."""
        project, source, (example, base) = self.project, self.source, self._example
        inherited = base if source and example and source.name == example.name else {}
        settings = {**inherited, **project.setup.chosen}
        dataset = replace(project.dataset or Dataset(table), table=table, source=None)
        project = project.with_dataset(dataset).with_settings(settings)
        if renamed:
            own = {key: each for key, each in project.settings.items() if key[1] == dataset.id}
            changed = {key: _renamed(each, renamed) for key, each in own.items()}
            project = replace(project, settings={**project.settings, **changed})
        self.commit(project, label, gesture)

    def choose_by_roles(self, before: Table) -> None:
        """Let the roles that the last edit changed decide the target and features, as part of that edit."""
        self._show(following_roles(self.project, before))

    def select(self, rows: Ints) -> None:
        """Select these positions in `table`."""
        chosen = np.zeros(len(self.table or ()), bool)
        chosen[rows[rows < len(chosen)]] = True
        self.selection = np.flatnonzero(chosen)
        self.selection_changed.emit()

    def set_results(self, columns: Sequence[Column]) -> None:
        self.results = columns
        self.results_changed.emit()

    def learn_example(self, lesson: str, source: Source | None, settings: Settings) -> None:
        """Only the worker imports lessons, so it tells us what their examples are."""
        self._examples[lesson] = source, settings
        self._follow_table()

    @property
    def _example(self) -> tuple[Source | None, Settings]:
        return self._examples.get(self.project.lesson, (None, {}))

    def _travel(self, origin: list[tuple[Project, str]], destination: list[tuple[Project, str]]) -> None:
        if origin:
            project, label = origin.pop()
            destination.append((self.project, label))
            self._gesture = None
            self._show(project)

    def _show(self, project: Project) -> None:
        self.project = project
        self._follow_table()
        self.changed.emit()

    def _follow_table(self) -> None:
        dataset, source, before = self.project.dataset, self.source, self.table
        self.table = dataset.table if dataset else source.table() if source else None
        if self.table is before:
            return
        kept = NO_ROWS
        if before and self.table and self.table.continues(before):
            kept = self.selection
        elif before and self.table and len(self.selection) and before.name == self.table.name:
            kept = np.flatnonzero(np.isin(self.table.row_ids, before.row_ids[self.selection]))
        self.selection, self.results = kept, ()
        self.table_changed.emit()
        self.results_changed.emit()
        self.selection_changed.emit()


def _affordable(history: list[tuple[Project, str]]) -> list[tuple[Project, str]]:
    """The latest steps that memory allows. Each change of a table's rows holds a whole copy of it."""
    copies: dict[int, int] = {}
    for kept, (project, _label) in enumerate(reversed(history)):
        for table in (each.table for each in project.datasets):
            copies[id(table.row_ids)] = len(table) * len(table.columns)
        if kept == MOST_UNDO_STEPS or (kept >= LEAST_UNDO_STEPS and sum(copies.values()) > MOST_UNDO_CELLS):
            return history[-kept:]
    return history


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, Mapping):
        return {name: _renamed(item, names) for name, item in value.items()}
    if isinstance(value, list):
        return [_renamed(item, names) for item in value]
    return names.get(value, value) if isinstance(value, str) else value
