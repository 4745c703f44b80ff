"""Least squares, ridge and the lasso, on the features or on polynomials of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from engine.algorithms.regression.least_squares import Solution, least_squares
from engine.algorithms.regression.penalised import Moments
from engine.algorithms.regression.polynomial import Expansion
from engine.arrays import Floats, Ints
from engine.data.encoding import MOST_CELLS, Encoder
from engine.data.table import Column
from engine.errors import InputError
from engine.learners.interface import Model, Regressor, Task
from engine.runtime.parameters import Choice, Integer, Number
from engine.runtime.reporting import checkpoint, warn
from engine.stages.prepare import Scale, state_encoding
from engine.text import _

MOST_TERMS = 2000
ROWS_PER_BLOCK = 20_000
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

DEGREE = Integer(
    _("Degree"),
    _("The highest power of each numeric feature. 1 is a straight line, and 0 the mean."),
    low=0, high=12, maximum=25,
)  # fmt: skip
Degree = Annotated[int, DEGREE]
STRENGTH = Number(
    _("Penalty λ"),
    _("Larger pulls the weights harder towards 0."),
    low=1e-3, high=100, minimum=1e-12, maximum=1e100, log=True,
)  # fmt: skip
PENALTIES = {"lasso": _("Lasso"), "ridge": _("Ridge")}
Penalty = Annotated[
    str,
    Choice(
        _("Penalty"), _("The lasso adds up the weights' sizes, and ridge their squares."), options=PENALTIES
    ),
]


@dataclass(frozen=True)
class Basis:
    """From columns to the terms that get a weight each."""

    encoder: Encoder
    expansion: Expansion

    @classmethod
    def fit(cls, task: Task, scale: str, degree: int) -> tuple["Basis", Floats]:
        """With the task's own terms."""
        encoder = Encoder.fit(task.features, task.rows, scale, drop_first=True)
        x = encoder.by_feature(task.features, task.rows).T
        curved = np.array([part.levels is None for part in encoder.parts])[encoder.origin]
        expansion = Expansion.fit(x, degree, curved)
        most = min(MOST_TERMS, MOST_CELLS // len(task))
        if len(expansion.power) > most:
            raise InputError(
                _(
                    "This makes {terms:,} terms, over the limit of {most:,}. "
                    "Choose fewer features or a lower degree.",
                    terms=len(expansion.power),
                    most=most,
                )
            )
        return cls(encoder, expansion), expansion.terms(x)

    def terms(self, features: Sequence[Column], rows: Ints) -> Floats:
        return self.expansion.terms(self.encoder.by_feature(features, rows).T)

    @property
    def names(self) -> list[str]:
        return [
            self.encoder.names[feature] + (str(power).translate(SUPERSCRIPTS) if power > 1 else "")
            for feature, power in zip(self.expansion.feature, self.expansion.power, strict=True)
        ]


@dataclass(frozen=True)
class LeastSquaresModel(Model):
    basis: Basis
    solution: Solution

    def predict(self, features: Sequence[Column], rows: Ints) -> Floats:
        return self.solution.predict(self.basis.terms(features, rows))

    def widths(self, degrees: Sequence[int]) -> Ints:
        """How many terms each lower degree has."""
        return np.searchsorted(self.basis.expansion.power, degrees, side="right")

    def at_degrees(self, degrees: Sequence[int], features: Sequence[Column], rows: Ints) -> Floats:
        return self.solution.nested(self.basis.terms(features, rows), self.widths(degrees))


@dataclass(frozen=True, kw_only=True)
class LeastSquares(Regressor):
    id = "least-squares"
    title = _("Least squares")

    degree: Degree = 1
    scale: Scale = "none"

    def fit(self, task: Task) -> LeastSquaresModel:
        basis, terms = Basis.fit(task, self.scale, self.degree)
        return LeastSquaresModel(basis, least_squares(terms, task.y, lambda _done: checkpoint()))

    def announce(self, task: Task) -> None:
        state_encoding(task.features, task.rows, self.scale)

    def path(self, parameter: str, values: Sequence[Any], task: Task, rows: Ints) -> np.ndarray:
        if parameter != "degree":
            return super().path(parameter, values, task, rows)
        return replace(self, degree=max(values)).fit(task).at_degrees(values, task.features, rows)

    def path_errors(self, parameter: str, values: Sequence[Any], task: Task, tested: Task) -> Floats:
        if parameter != "degree":
            return super().path_errors(parameter, values, task, tested)
        model, total = replace(self, degree=max(values)).fit(task), np.zeros(len(values))
        if tested is task:
            return model.solution.nested_errors(model.widths(values))
        for block in np.array_split(np.arange(len(tested)), 1 + len(tested) // ROWS_PER_BLOCK):
            checkpoint()
            part = tested.take(block)
            total += part.losses(model.at_degrees(values, task.features, part.rows)).sum(axis=1)
        return total / len(tested)


@dataclass(frozen=True)
class Problem:
    """A task reduced to what ridge and the lasso need, at any strength."""

    basis: Basis
    moments: Moments
    penalty: str

    def weights(self, strengths: Sequence[float] | Floats) -> Floats:
        if self.penalty == "ridge":
            return self.moments.ridge(strengths)
        path, converged = self.moments.lasso(strengths, lambda _done: checkpoint())
        if not converged:
            warn(_("The lasso did not fully converge at the smallest λ, since some terms are near copies."))
        return path

    def model(self, strength: float) -> "PenalisedModel":
        return PenalisedModel(self, self.weights([strength])[0])


@dataclass(frozen=True)
class PenalisedModel(Model):
    problem: Problem
    weights: Floats

    def predict(self, features: Sequence[Column], rows: Ints) -> Floats:
        return self.problem.moments.predict(self.problem.basis.terms(features, rows), self.weights)


@dataclass(frozen=True, kw_only=True)
class Penalised(Regressor):
    id = "penalised"
    title = _("Ridge and lasso")

    penalty: Penalty = "lasso"
    strength: Annotated[float, STRENGTH] = 0.1
    degree: Degree = 1
    scale: Scale = "standard"

    def problem(self, task: Task) -> Problem:
        basis, terms = Basis.fit(task, self.scale, self.degree)
        return Problem(basis, Moments.of(terms, task.y), self.penalty)

    def fit(self, task: Task) -> PenalisedModel:
        return self.problem(task).model(self.strength)

    def announce(self, task: Task) -> None:
        state_encoding(task.features, task.rows, self.scale)

    def path(self, parameter: str, values: Sequence[Any], task: Task, rows: Ints) -> np.ndarray:
        if parameter != "strength":
            return super().path(parameter, values, task, rows)
        problem = self.problem(task)
        return problem.moments.predict(problem.basis.terms(task.features, rows), problem.weights(values))

    def path_errors(self, parameter: str, values: Sequence[Any], task: Task, tested: Task) -> Floats:
        if parameter != "strength":
            return super().path_errors(parameter, values, task, tested)
        problem = self.problem(task)
        moments = Moments.of(problem.basis.terms(task.features, tested.rows), tested.y)
        return problem.moments.errors(problem.weights(values), moments)
