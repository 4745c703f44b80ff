"""What the lessons that predict a number share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.learners import Model, Task
from engine.stages.classifier import error_curve_plot
from engine.stages.columns import (
    MOST_DEFAULT_CLASSES,
    NO_TARGET,
    TARGET_NAMES,
    Target,
    aligned,
    default_target,
    features,
    suits_as_feature,
)
from engine.stages.prepare import number_column
from engine.stages.task import number_task
from engine.stages.validation import ErrorCurve, Validation, error_facts
from engine.text import _
from engine.views import Axis, Fact, Lines, Plot, Points, Rule, figure

RESPONSE_NAMES = (*TARGET_NAMES, "y", "response", "outcome", "price", "价格")
SQUARED_ERROR = _("Mean squared error")


def default_response(table: Table) -> Column | None:
    """The usual target, if it is a number and not just yes or no; else the last measurement."""
    numeric = [
        each
        for each in table.columns
        if each.is_numeric and (each.role == "target" or suits_as_feature(each))
    ]
    graded = [each for each in numeric if not each.has_at_most(2)]
    usual = default_target(table)
    preferences = (
        [each for each in numeric if each.role == "target"],
        [each for each in numeric if each.name.strip().lower() in RESPONSE_NAMES],
        [each for each in graded[-1:] if each.name == usual],
        [each for each in graded if not each.has_at_most(MOST_DEFAULT_CLASSES)],
        graded,
        numeric,
    )
    return next((columns[-1] for columns in preferences if columns), None)


def response(table: Table, *, target: Target = None) -> Column:
    chosen = None if target is None or target == NO_TARGET else table[target]
    if chosen is not None and chosen.is_numeric:
        return chosen
    default = default_response(table)
    if default is None:
        raise InputError(_("Regression predicts a number, and this table has no numeric column to predict."))
    if target is not None:
        raise InputError(
            _("Regression predicts a number. Choose a numeric Target."),
            Fix(_("Predict “{name}”", name=default.name), {"target": default.name}),
        )
    return default


def padded(values: Floats, share: float) -> tuple[float, float]:
    """Limits for an axis that a wild fit must not stretch."""
    margin = share * (np.ptp(values) or 1.0)
    return float(values.min() - margin), float(values.max() + margin)


def fitted(task: Task, model: Model) -> Floats:
    return model.predict(task.features, task.rows)


def predicted_against_actual(task: Task, fitted: Floats) -> Plot:
    ends = [task.y.min(), task.y.max()]
    return Plot(
        _("Fitted against actual"),
        Axis(task.target),
        Axis(_("Fitted value")),
        [Lines(ends, ends, colour="muted", dash="dashed", width=1.5), Points(task.y, fitted, rows=task.rows)],
        caption=_("A perfect fit lies on the diagonal."),
    )


def residuals(task: Task, fitted: Floats) -> Plot:
    marks = [Rule("y", 0), Points(fitted, task.y - fitted, rows=task.rows)]
    return Plot(_("Residuals"), Axis(_("Fitted value")), Axis(_("Actual − fitted")), marks)


def squared_error_plot(
    curve: ErrorCurve, current: float, title: str, axis: Axis, ceiling: float, **handle: Any
) -> Plot:
    """An overfitted model's error can be vast, so the axis stops at `ceiling`."""
    top = min(ceiling, 1.15 * max(curve.validation.max(), curve.training.max())) or 1.0
    # Off the top, the band would only flood the plot.
    curve = replace(curve, validation_sd=np.where(curve.validation > top, 0, curve.validation_sd))
    return replace(
        error_curve_plot(curve, current, title, axis, **handle),
        y=Axis(SQUARED_ERROR, limits=(0, top)),
        caption=_(
            "Lowest {error}, at {best}", error=figure(curve.validation.min(), 3), best=figure(curve.best, 3)
        ),
    )


def scores(training_error: float, validation: Validation) -> list[Fact]:
    spread = float(validation.tested.y.var()) or np.nan
    return [
        *error_facts(training_error, validation),
        Fact("error_measure", _("Errors are"), SQUARED_ERROR),
        Fact("validation_r2", _("R² in validation"), 1 - validation.error / spread),
    ]


def predictions(table: Table, task: Task, fitted: Floats, validation: Validation) -> list[Column]:
    """`fitted` is from the model of all rows, and `predicted` from the fold that left the row out."""
    once = validation.once
    return [
        number_column("fitted", fitted, task.rows, len(table)),
        number_column("residual", task.y - fitted, task.rows, len(table)),
        number_column("predicted", once.outputs, once.tested.rows, len(table)),
    ]


def predictor(task: Task, model: Model) -> Callable[[Table], list[Column]]:
    def predict(other: Table) -> list[Column]:
        values = model.predict(aligned(other, task.features), np.arange(len(other)))
        return [Column.of_numbers("predicted", values)]

    return predict


NUMBER_TASK = (("target", response), features, ("task", number_task))
