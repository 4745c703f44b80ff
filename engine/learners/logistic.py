"""Logistic regression, for two or more classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from engine.algorithms.classification.logistic import (
    Ending,
    Objective,
    gradient_descent,
    probabilities,
    second_order,
    unscaled,
)
from engine.arrays import Floats, Ints
from engine.data.encoding import Encoder
from engine.data.table import Column
from engine.learners.baseline import Majority
from engine.learners.interface import Model, Task
from engine.learners.matrix import MatrixClassifier
from engine.runtime.parameters import Choice, Integer, Number
from engine.runtime.reporting import checkpoint, warn
from engine.stages.prepare import Scale
from engine.text import _

Penalty = Annotated[
    str,
    Choice(
        _("Penalty"),
        _("L2 shrinks all the weights. L1 sets some of them to exactly zero."),
        options={"none": _("None"), "l2": _("L2 (ridge)"), "l1": _("L1 (lasso)")},
    ),
]
Strength = Annotated[
    float,
    Number(
        _("Penalty λ"),
        _("The loss is the mean log loss plus λ times the sum of the squared, or absolute, weights."),
        low=1e-4,
        high=1,
        minimum=1e-9,
        maximum=1e6,
        log=True,
        when=lambda penalty: penalty != "none",
    ),
]
Optimiser = Annotated[
    str,
    Choice(
        _("Optimiser"),
        _("Newton's method uses the curvature and needs few steps. Gradient descent takes many small ones."),
        options={"newton": _("Newton"), "gradient": _("Gradient descent")},
    ),
]
LearningRate = Annotated[
    float,
    Number(
        _("Learning rate"),
        _("The size of each step down the gradient. Too large a step overshoots."),
        low=0.1,
        high=100,
        minimum=1e-6,
        log=True,
        when=lambda optimiser: optimiser == "gradient",
    ),
]
MaxSteps = Annotated[
    int,
    Integer(
        _("Most steps"),
        _("Gradient descent stops here, and says so if it has not converged."),
        low=10,
        high=1000,
        minimum=1,
        maximum=20_000,
        log=True,
        when=lambda optimiser: optimiser == "gradient",
    ),
]


@dataclass(frozen=True)
class LogisticModel(Model):
    encoder: Encoder
    history: Floats  # (steps, rows of weights, 1 + d): the intercept, then a weight per encoded feature
    losses: Floats  # (steps,)
    ending: Ending
    seen: Ints  # the classes that it learned from
    class_count: int

    @property
    def weights(self) -> Floats:
        return self.history[-1]

    def weights_for(self, code: int) -> Floats:
        """The intercept and weights of one class's score."""
        return self.weights[code] if len(self.weights) > 1 else self.weights[0] * (2 * code - 1)

    def to_units(self, weights: Floats) -> Floats:
        """Weights (..., 1 + d) for the features in their own units."""
        return unscaled(weights, self.encoder.centre, self.encoder.spread)

    def at(self, step: int) -> "LogisticModel":
        return replace(self, history=self.history[: step + 1], losses=self.losses[: step + 1])

    def scores(self, features: Sequence[Column], rows: Ints) -> Floats:
        """(rows of weights, rows)."""
        return self.weights[:, :1] + self.weights[:, 1:] @ self.encoder.by_feature(features, rows)

    def predict(self, features: Sequence[Column], rows: Ints) -> Floats:
        outputs = np.zeros((self.class_count, len(rows)))
        outputs[self.seen] = probabilities(self.scores(features, rows))
        return outputs.T


@dataclass(frozen=True, kw_only=True)
class Logistic(MatrixClassifier):
    id = "logistic"
    title = _("Logistic regression")

    penalty: Penalty = "l2"
    strength: Strength = 0.001
    optimiser: Optimiser = "newton"
    learning_rate: LearningRate = 2.0
    max_steps: MaxSteps = 300
    scale: Scale = "standard"

    def fit(self, task: Task) -> Model:
        seen = np.flatnonzero(task.counts)
        if len(seen) == 1:
            return Majority().fit(task)
        encoder = Encoder.fit(task.features, task.rows, self.scale, drop_first=True)
        x = encoder.by_feature(task.features, task.rows).T
        checkpoint()
        l1, l2 = (self.strength * (self.penalty == name) for name in ("l1", "l2"))
        objective = Objective(x, np.searchsorted(seen, task.y), len(seen), l1, l2)
        history, losses = [], []

        def record(weights: Floats, loss: float) -> None:
            history.append(weights)
            losses.append(loss)
            checkpoint()

        if self.optimiser == "gradient":
            ending = gradient_descent(objective, record, self.learning_rate, self.max_steps)
        else:
            ending = second_order(objective, record)
        if not ending.converged:
            warn(_("Logistic regression stopped before it converged, so its weights are not the best ones."))
        weights = objective.to_x(np.array(history))
        return LogisticModel(encoder, weights, np.array(losses), ending, seen, len(task.classes))
