"""A score for each row, from a learner or a column, and a threshold that makes it a verdict."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from engine.algorithms.evaluation.roc import Roc, roc_curve
from engine.arrays import Bools, Floats, Ints
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.learners import Classifier, Model, Task, classifiers
from engine.runtime.lesson import Lazy
from engine.runtime.parameters import Choice, Nested, Number
from engine.stages import columns
from engine.stages.classifier import CLASS_TASK, rows_judged
from engine.stages.prepare import class_column, number_column
from engine.stages.task import features as task_features
from engine.stages.validation import Validation, folds, model, validation
from engine.text import _

SCORE_NAMES = ("score", "得分")

Score = Annotated[
    str | None,
    Choice(
        _("Score"),
        _("A learner's held-out score for the positive class, or a column that already holds a score."),
        options=lambda table: {
            "": _("From a learner"),
            **{each.name: each.name for each in table.columns if each.is_numeric},
        },
        auto=lambda score: score,
    ),
]
Scorer = Annotated[
    Classifier,
    Nested(
        _("Learner"),
        _("The classifier whose scores are judged."),
        classes=classifiers,
        matters=lambda score: not score,
    ),
]
Threshold = Annotated[
    float | None,
    Number(
        _("Threshold"),
        _("A row is called positive when its score is at least this."),
        low=0,
        high=1,
        minimum=-1e101,
        maximum=1e101,
        span=lambda scored: scored.span,
        auto=lambda threshold: threshold,
    ),
]


def score(table: Table, target: Column | None, *, score: Score = None) -> str:
    """The column chosen, else one that is called a score; empty for a learner."""
    named = (
        each for each in table.columns if each.name.strip().lower() in SCORE_NAMES and each is not target
    )
    return next((each.name for each in named if each.is_numeric), "") if score is None else score


def features(
    table: Table, target: Column | None, score: str, *, features: columns.Features = None
) -> tuple[Column, ...]:
    if score and not table[score].is_numeric:
        raise InputError(
            _("“{name}” is not numeric, so it cannot be a score.", name=score),
            Fix(_("From a learner"), {"score": ""}),
        )
    return task_features(table, target, features=[score] if score else features)


def learner(*, learner: Scorer = "logistic") -> Classifier:  # type: ignore[assignment]
    return learner


@dataclass(frozen=True)
class Scored:
    scores: Floats
    is_positive: Bools
    rows: Ints
    names: tuple[str, str]  # negative, positive
    sought: str  # the positive class, as a sentence names it
    label: str  # what the score is
    auc_label: str  # says which rows were scored
    span: tuple[float, float]
    middle: float  # the threshold until one is chosen
    learned: bool


def scored(
    task: Task, positive: int, learner: Classifier, validation: Lazy[Validation], score: str
) -> Scored:
    name, sought = task.classes[positive], task.class_label(positive)
    names = task.classes[1 - positive] if len(task.classes) == 2 else _("not {name}", name=name), name
    if score:
        values = task.features[0].values[task.rows]
        low, high = float(values.min()), float(values.max())
        span = (low, high) if high > low else (low - 1 - abs(low), high + 1 + abs(low))
        is_positive = task.y == positive
        middle = float(values[is_positive].mean() + values[~is_positive].mean()) / 2
        middle = round(middle, 2 - math.floor(math.log10(span[1] - span[0])))
        return Scored(values, is_positive, task.rows, names, sought, score, "AUC", span, middle, False)
    learner.announce(task)
    once = validation().once
    if not 0 < once.tested.counts[positive] < len(once.tested):
        raise InputError(
            _("The held-out rows need both a positive and a negative one."),
            Fix(_("Cross-validation"), {"validation": "cross"}),
        )
    label = f"P({sought})" if learner.gives_probabilities else _("Score for {name}", name=sought)
    auc_label = _("Pooled held-out AUC") if len(once) > 1 else _("{rows} AUC", rows=rows_judged(once.folds))
    return Scored(
        once.outputs[:, positive],
        once.tested.y == positive,
        once.tested.rows,
        names,
        sought,
        label,
        auc_label,
        (0.0, 1.0),
        0.5,
        True,
    )


def curve(scored: Scored) -> Roc:
    return roc_curve(scored.scores, scored.is_positive)


def threshold(scored: Scored, *, threshold: Threshold = None) -> float:
    return scored.middle if threshold is None else threshold


def verdicts(scored: Scored, threshold: float, scores: Floats, rows: Ints, length: int) -> list[Column]:
    return [
        class_column("predicted", (scores >= threshold).astype(int), scored.names, rows, length),
        number_column("score", scores, rows, length),
    ]


def row_verdicts(table: Table, scored: Scored, threshold: float) -> list[Column]:
    return verdicts(scored, threshold, scored.scores, scored.rows, len(table))


def predictor(
    task: Task, positive: int, scored: Scored, threshold: float, model: Lazy[Model], score: str
) -> Callable[[Table], list[Column]]:
    fitted = None if score else model()

    def predict(other: Table) -> list[Column]:
        given, every = columns.aligned(other, task.features), np.arange(len(other))
        scores = fitted.predict(given, every)[:, positive] if fitted else given[0].values
        known = every[~np.isnan(scores)]
        return verdicts(scored, threshold, scores[known], known, len(other))

    return predict


SCORING = (*CLASS_TASK, score, features, learner, model, folds, validation, scored, curve, threshold)
