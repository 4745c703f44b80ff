"""What every learner and every fitted model offers."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.table import Column
from engine.runtime.reporting import checkpoint

VAGUE_NAMES = ("yes", "no", "y", "n", "true", "false", "是", "否")


@dataclass(frozen=True, eq=False)
class Task:
    """Rows to learn from. The columns are whole, typed and unprepared; a learner may look only at `rows`."""

    features: tuple[Column, ...]
    rows: Ints  # positions in the columns
    y: np.ndarray  # for each of `rows`: a position in `classes`, or a number
    classes: tuple[str, ...] = ()  # none in regression. A fold may lack some of them.
    target: str = ""

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, positions: Ints) -> "Task":
        return replace(self, rows=self.rows[positions], y=self.y[positions])

    @cached_property
    def counts(self) -> Ints:
        """Rows in each class."""
        return np.bincount(self.y, minlength=len(self.classes))

    def class_label(self, code: int) -> str:
        """A class in a sentence. A name such as "1" or "yes" means little without its column."""
        name = self.classes[code]
        vague = name.lower() in VAGUE_NAMES or not any(letter.isalpha() for letter in name)
        return f"{self.target} = {name}" if vague and self.target else name

    def losses(self, answers: np.ndarray) -> Floats:
        """Whether each answer is wrong, or its squared error. The last axis runs over the rows."""
        return (answers != self.y).astype(float) if self.classes else (answers - self.y) ** 2


def grid_columns(xs: Floats, ys: Floats) -> tuple[Column, Column]:
    """The nodes of a grid as two columns, with x running fastest."""
    return Column("x", "interval", np.tile(xs, len(ys))), Column("y", "interval", np.repeat(ys, len(xs)))


def answers_of(outputs: Floats) -> np.ndarray:
    """The predicted class, the first among equals; or the predicted number."""
    return outputs.argmax(axis=-1) if outputs.ndim > 1 else outputs


class Model:
    """A fitted learner, with whatever preparation it learned."""

    def predict(self, features: Sequence[Column], rows: Ints) -> Floats:
        """(rows, classes) scores that sum to 1, or (rows,) numbers. Columns are coded as in training."""
        raise NotImplementedError

    def predict_grid(self, xs: Floats, ys: Floats) -> Floats:
        """`predict` at [y, x], for a model of two numeric features. Override it where a grid is quicker."""
        outputs = self.predict(grid_columns(xs, ys), np.arange(len(xs) * len(ys)))
        return outputs.reshape(len(ys), len(xs), *outputs.shape[1:])

    def at(self, step: int) -> "Model":
        """The model as it stood at a step of its fitting, for playback; past the end, the finished one."""
        return self


@dataclass(frozen=True, kw_only=True)
class Learner:
    """Its fields are declared parameters. As a stage of a lesson, it makes them the lesson's own."""

    id: ClassVar[str]
    title: ClassVar[str]

    def fit(self, task: Task) -> Model:
        raise NotImplementedError

    def announce(self, task: Task) -> None:
        """`inform` the user of how the columns are prepared. Called once, and not for each fold."""

    def path(self, parameter: str, values: Sequence[Any], task: Task, rows: Ints) -> np.ndarray:
        """The answers (values, rows) at each value of a parameter. Override it where one fit gives all."""
        answers = []
        for value in values:
            checkpoint()
            model = replace(self, **{parameter: value}).fit(task)
            answers.append(answers_of(model.predict(task.features, rows)))
        return np.array(answers)

    def path_errors(self, parameter: str, values: Sequence[Any], task: Task, tested: Task) -> Floats:
        """The mean loss on `tested` at each value of a parameter."""
        return np.array(
            [tested.losses(each).mean() for each in self.path(parameter, values, task, tested.rows)]
        )


@dataclass(frozen=True, kw_only=True)
class Classifier(Learner):
    gives_probabilities: ClassVar[bool] = True  # otherwise its scores only rank


@dataclass(frozen=True, kw_only=True)
class Regressor(Learner):
    pass


def varying(learner: type[Learner], *parameters: str) -> Callable[..., Learner]:
    """A stage like the learner's class, less some parameters: a curve over them is kept while they move."""

    def family(**values: Any) -> Learner:
        return learner(**values)

    kept = [each for each in inspect.signature(learner).parameters.values() if each.name not in parameters]
    family.__signature__ = inspect.Signature(kept)  # type: ignore[attr-defined]
    return family
