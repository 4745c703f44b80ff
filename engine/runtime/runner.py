"""Runs a lesson's functions on demand, each at most once for the same parameters and inputs."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from engine.arrays import Ints
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.errors import InputError, Notice
from engine.runtime.cache import Cache, Outcome
from engine.runtime.lesson import Function, Lesson, wiring
from engine.runtime.parameters import resolve
from engine.runtime.reporting import Listener, listener
from engine.text import _
from engine.views import Fact, Viewport

# Progress from 0 to 1, and a function that gives the run as it would be if the stage stopped now.
Watcher = Callable[[float | None, Callable[[], "Run"] | None], None]


def outer_watcher() -> Watcher | None:
    """A run inside a job, or inside a stage, can be cancelled with it."""
    outer = listener.get()
    return (lambda done, draft: outer.on_checkpoint(None, None)) if outer else None


def digest(*parts: Any) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def _heard_by(ear: Listener, work: Callable[[], Any]) -> Outcome:
    token = listener.set(ear)
    try:
        value = work()
    finally:
        listener.reset(token)
    return Outcome(value, tuple({notice.text: notice for notice in ear.notices}.values()))


@dataclass(eq=False)
class Run:
    """One lesson on one table with one value for every parameter."""

    lesson: Lesson
    table: Table | None
    values: Mapping[str, Any]
    cache: Cache = field(default_factory=Cache)
    step: int | None = None  # None is the finished result
    viewport: Viewport | None = None  # None until the plot has been fitted on screen, panned or zoomed
    selection: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # table positions
    watcher: Watcher | None = field(default_factory=outer_watcher)
    heard: dict[str, Notice] = field(default_factory=dict)
    _outcomes: dict[Function, Outcome] = field(default_factory=dict, init=False)
    _keys: dict[Function, str] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls, lesson: Lesson, data: Table | Source | None, settings: Mapping[str, Any], **state: Any
    ) -> "Run":
        """Validate the settings for a run on a table, on a named source, or (None) on the example."""
        if isinstance(data, Table):
            table, base = data if lesson.takes_data else None, {}
        else:
            source = data or lesson.example
            table, base = source.table() if source else None, dict(lesson.base_settings(data))
        return cls(lesson, table, resolve(lesson.parameters, {**base, **settings}), **state)

    @property
    def notices(self) -> list[Notice]:
        """From everything computed so far."""
        return list(self.heard.values())

    def __getitem__(self, name: str) -> Any:
        """A stage's value, or an input."""
        if name in self.lesson.stage_named:
            return self.compute(self.lesson.stage_named[name])
        return {
            "table": self.table,
            "step": self.step,
            "viewport": self.viewport,
            "selection": self.selection,
        }[name]

    def ask(self, question: Function) -> Any:
        """Call a declaration's `span`, `auto` or `options` with the stages that it names."""
        return question(*(self[name] for name in wiring(question).inputs))

    def compute(self, function: Function) -> Any:
        """The value of any of the lesson's functions."""
        outcome = self._outcome(function)
        self.heard.update({notice.text: notice for notice in outcome.notices})
        return outcome.value

    def all_facts(self) -> list[Fact]:
        """The costly ones too."""
        return [fact for group in self.lesson.facts for fact in self.compute(group)]

    def at(self, step: int | None) -> "Run":
        """The run at a step of its timeline. From the last step on, that is this very run."""
        if step is None or self.lesson.timeline is None:
            return self
        timeline = self.compute(self.lesson.timeline)
        return replace(self, step=step) if timeline and step < timeline.steps - 1 else self

    def row_results(self) -> list[Column]:
        return self.compute(self.lesson.rows) if self.lesson.rows else []

    def predict(self, other: Table) -> Outcome:
        """The fitted model's columns of answers for another table, with what it has to say about that."""
        if self.lesson.predictor is None:
            raise InputError(_("“{lesson}” fits no model that can predict.", lesson=self.lesson.title))
        predictor = self.compute(self.lesson.predictor)
        outcome = _heard_by(Listener(partial(self._checkpoint, predictor)), partial(predictor, other))
        self.heard.update({notice.text: notice for notice in outcome.notices})
        return outcome

    def key(self, function: Function) -> str:
        """The same for two runs exactly when the function's value must be."""
        if function not in self._keys:
            wires = wiring(function)
            self._keys[function] = digest(
                function.__qualname__,
                id(function),
                [self.values[name] for name in wires.parameters],
                [self._input_key(name) for name in wires.inputs],
            )
        return self._keys[function]

    def _input_key(self, name: str) -> Any:
        if stage := self.lesson.stage_named.get(name):
            if not wiring(stage).keyed_by_value:
                return self.key(stage)
            outcome = self._outcome(stage)
            return outcome.value, outcome.notices
        if name == "table":
            return None if self.table is None else self.table.token
        return hashlib.blake2b(self.selection.tobytes()).digest() if name == "selection" else self[name]

    def _outcome(self, function: Function) -> Outcome:
        if function not in self._outcomes:
            key = self.key(function)
            outcome = self.cache.get(key)
            if outcome is None:
                outcome = self._call(function)
                self.cache.put(key, outcome)
            self._outcomes[function] = outcome
        return self._outcomes[function]

    def _call(self, function: Function) -> Outcome:
        wires = wiring(function)
        ear = Listener(partial(self._checkpoint, function))

        def fetch(name: str) -> Any:
            if name not in self.lesson.stage_named:
                return self[name]
            outcome = self._outcome(self.lesson.stage_named[name])
            ear.notices.extend(outcome.notices)
            return outcome.value

        inputs = [partial(fetch, name) if name in wires.lazy else fetch(name) for name in wires.inputs]
        values = {
            name: None
            if self.values[name] is None
            else self.lesson.parameters[name].kind.build(self.values[name])
            for name in wires.parameters
        }
        self._checkpoint(function, None, None)
        return _heard_by(ear, partial(function, *inputs, **values))

    def _checkpoint(self, function: Function, done: float | None, so_far: Callable[[], Any] | None) -> None:
        if self.watcher:
            self.watcher(done, partial(self._draft, function, so_far) if so_far else None)

    def _draft(self, function: Function, so_far: Callable[[], Any]) -> "Run":
        """This run with an unfinished value for one function, kept out of our cache."""
        draft = replace(self, cache=Cache(), watcher=None, heard={})
        draft._outcomes = {**self._outcomes, function: Outcome(so_far())}
        return draft
