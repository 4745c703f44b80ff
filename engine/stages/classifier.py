"""All that a classifier's lesson shares with the others. The lesson adds the stage `learner`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.algorithms.evaluation.confusion import Confusion
from engine.algorithms.evaluation.roc import Roc, mean_curve, roc_curve
from engine.arrays import Floats, Ints
from engine.data.table import Column, Table
from engine.learners import Classifier, Model, Task
from engine.runtime.lesson import Function
from engine.runtime.reporting import warn
from engine.stages.columns import aligned, target
from engine.stages.prepare import class_column, number_column
from engine.stages.regions import REGIONS, regions
from engine.stages.task import class_task, features, positive
from engine.stages.validation import VALIDATION, ErrorCurve, Folds, Validation, error_facts, spread
from engine.text import _
from engine.views import (
    Area,
    Axis,
    Fact,
    LineHandle,
    Lines,
    Members,
    Plot,
    Points,
    Sheet,
    figure,
    hue,
)
from engine.views.evaluation import confusion_plot, error_bars, legend_names, roc_plot
from engine.views.marks import Values


def baseline_error(task: Task, folds: Folds) -> float:
    """Of always answering the commonest class, on the rows that are tested.

    It is not chosen anew in each fold: with equal classes, leave-one-out would make it always wrong.
    """
    tested = folds.fold >= 0
    return float((tested & (task.y != task.counts.argmax())).sum() / tested.sum())


def confusion(validation: Validation, baseline_error: float) -> Plot:
    once = validation.once
    held_out = _("Held-out accuracy {accuracy:.1%}", accuracy=1 - once.error)
    accuracy = (
        held_out if once.folds.held_out else _("Training accuracy {accuracy:.1%}", accuracy=1 - once.error)
    )
    caption = _("{accuracy}; majority {baseline:.1%}", accuracy=accuracy, baseline=1 - baseline_error)
    return confusion_plot(once.tested.y, once.answers, once.tested.rows, once.tested.classes, caption)


def averaging(task: Task, positive: int) -> str:
    """Names what an AUC is of."""
    if len(task.classes) == 2:
        return _("positive: {name}", name=task.class_label(positive))
    return _("mean over the classes")


def rows_judged(folds: Folds) -> str:
    return _("Held-out") if folds.held_out else _("Training")


@dataclass(frozen=True)
class Ranking:
    """For each fold, the ROC curve of each class against the rest; of two classes, the positive one only.

    Different folds' scores come from different models, and pooling them would lower the AUC. So curves
    are averaged, unless some fold is too small to hold two classes.
    """

    curves: list[dict[int, Roc]]

    @property
    def fold_aucs(self) -> Floats:
        return np.array([np.mean([curve.auc for curve in fold.values()]) for fold in self.curves])

    @property
    def auc(self) -> float:
        return float(self.fold_aucs.mean()) if self.curves else np.nan

    def line(self, code: int | None = None, **style: Any) -> Lines:
        """The mean curve of one class, or of all."""
        chosen = [curve for fold in self.curves for each, curve in fold.items() if code in (None, each)]
        return Lines(*mean_curve(chosen), **style) if chosen else Lines([], [], **style)


def ranking(validation: Validation, positive: int) -> Ranking:
    def curves_of(part: Validation) -> dict[int, Roc]:
        tested = part.tested
        codes = [positive] if len(tested.classes) == 2 else range(len(tested.classes))
        mixed = [code for code in codes if 0 < tested.counts[code] < len(tested)]
        return {code: roc_curve(part.outputs[:, code], tested.y == code) for code in mixed}

    curves = [curves_of(validation.part(index, index + 1)) for index in range(len(validation))]
    if all(curves):
        return Ranking(curves)
    pooled = Ranking(list(filter(None, [curves_of(validation)])))
    if pooled.auc < 0.5:  # a row's own class is rarer among the rows that its model learned from
        warn(_("Folds this small share one ROC curve, which pushes a weak model's AUC below 0.5."))
    return pooled


def roc(task: Task, folds: Folds, ranking: Ranking, positive: int) -> Plot:
    named = len(legend_names(task.classes)) > 2
    marks = [
        ranking.line(code, colour=hue("class", code), legend=task.classes[code] if named else "")
        for code in sorted(set().union(*ranking.curves))
    ]
    caption = _(
        "{rows} AUC {auc}; {averaging}",
        rows=rows_judged(folds),
        auc=figure(ranking.auc, 3),
        averaging=averaging(task, positive),
    )
    return roc_plot(marks, caption)


def errors(training_error: float, validation: Validation, baseline_error: float) -> Plot:
    names = [_("Training"), rows_judged(validation.folds), _("Majority class")]
    heights = [training_error, validation.error, baseline_error]
    title, scheme = _("Training and held-out error"), validation.folds.label
    if not 1 < len(validation) < len(validation.tested):
        return error_bars(title, names, heights, scheme)
    caption = _("{scheme}; a dot per fold", scheme=scheme)
    return error_bars(title, names, heights, caption, validation.fold_errors.tolist())


def error_curve_plot(curve: ErrorCurve, current: float, title: str, axis: Axis, **handle: Any) -> Plot:
    """Training and held-out error against a parameter, with a line that drags it."""
    x, band = curve.values, np.nan_to_num(curve.validation_sd)
    training, held_out = hue("series", 0), hue("series", 1)
    marks = [
        Area.between(
            x, np.maximum(curve.validation - band, 0), curve.validation + band, colour=held_out, opacity=0.15
        ),
        Lines(x, curve.training, colour=training, legend=_("Training")),
        Lines(x, curve.validation, colour=held_out, legend=rows_judged(curve.folds)),
        Points(
            [curve.best], [curve.validation.min()], colour=held_out, size=9, shape="circle", outlined=True
        ),
    ]
    line = LineHandle(curve.parameter, "x", current, limits=(x.min().item(), x.max().item()), **handle)
    caption = _("Lowest {error:.1%}, at {best:.3g}", error=curve.validation.min(), best=curve.best)
    return Plot(title, axis, Axis(_("Error rate")), marks, [line], caption=caption)


def scores(
    training_error: float, validation: Validation, ranking: Ranking, baseline_error: float, positive: int
) -> list[Fact]:
    rows = rows_judged(validation.folds)
    auc = _("{rows} AUC ({averaging})", rows=rows, averaging=averaging(validation.tested, positive))
    return [
        *error_facts(training_error, validation),
        Fact("baseline_error", _("Error of the majority class"), baseline_error),
        Fact("accuracy", _("{rows} accuracy", rows=rows), 1 - validation.error),
        Fact("auc", auc, ranking.auc),
        Fact("auc_sd", _("Its sd over folds"), spread(ranking.fold_aucs)),
    ]


def by_class(validation: Validation) -> Sheet:
    once = validation.once
    tested = once.tested
    counts = Confusion.of(tested.y, once.answers, len(tested.classes))
    columns: dict[str, Values] = {
        _("Class"): tested.classes,
        _("Rows"): counts.sizes,
        _("Precision"): counts.precision,
        _("Recall"): counts.recall,
        _("Specificity"): counts.specificity,
        "F1": counts.f1,
    }
    return Sheet(
        columns, caption=once.folds.label, rows=Members.by_code(tested.y, tested.rows, len(tested.classes))
    )


def prediction_columns(
    learner: Classifier, classes: Sequence[str], outputs: Floats, rows: Ints, length: int
) -> list[Column]:
    prefix = "P" if learner.gives_probabilities else "score"
    return [
        class_column("predicted", outputs.argmax(axis=1), classes, rows, length),
        *(
            number_column(f"{prefix}({name})", outputs[:, code], rows, length)
            for code, name in enumerate(classes)
        ),
    ]


def predictions(table: Table, learner: Classifier, validation: Validation) -> list[Column]:
    """For each row, from the model that did not learn from it."""
    once = validation.once
    return prediction_columns(learner, once.tested.classes, once.outputs, once.tested.rows, len(table))


def predictor(task: Task, learner: Classifier, model: Model) -> Callable[[Table], list[Column]]:
    def predict(other: Table) -> list[Column]:
        rows = np.arange(len(other))
        outputs = model.predict(aligned(other, task.features), rows)
        return prediction_columns(learner, task.classes, outputs, rows, len(other))

    return predict


CLASS_TASK = (target, features, ("task", class_task), positive)
CLASSIFIER = (*CLASS_TASK, *VALIDATION, baseline_error, ranking, *REGIONS)
BINARY_ONLY = {"positive": lambda task: len(task.classes) == 2}  # for `matters`: more classes are averaged
REGIONS_PLOT: dict[str, Function] = {_("Regions"): regions}
SCORE_PLOTS: dict[str, Function] = {_("Confusion"): confusion, _("ROC"): roc, _("Errors"): errors}
SCORE_SHEETS: dict[str, Function] = {_("Scores by class"): by_class}
