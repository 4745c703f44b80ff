"""What there is to learn: the usable rows, with a class or a number for each."""

from typing import Annotated

import numpy as np

from engine.arrays import Ints
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.learners import Task
from engine.runtime.parameters import Choice
from engine.runtime.reporting import warn
from engine.stages import columns
from engine.stages.prepare import SampleRows, usable_rows
from engine.text import _, listing

MOST_CLASSES = 100
MOST_NUMERIC_CLASSES = 30
POSITIVE_WORDS = ("+", "yes", "true", "positive", "present", "disease", "sick", "malignant", "spam", "是")
NEGATIVE_WORDS = ("-", "0", "-1", "no", "n", "false", "negative", "absent", "healthy", "normal", "否")
LEAK_ROWS = (30, 2000)  # fewer prove nothing, and more add nothing
LEAK_SHARE = 0.02  # of the errors that guessing makes

Missing = Annotated[
    str,
    Choice(
        _("Missing values"),
        _("Keep incomplete rows or leave them out. Rows that lack most features are always left out."),
        options={"impute": _("Keep the rows"), "drop": _("Leave rows out")},
        # With one feature, a row that lacks it is left out either way.
        matters=lambda features: len(features) > 1 and any(column.missing_count for column in features),
    ),
]


def _required(target: Column | None) -> Column:
    if target is None:
        raise InputError(_("There is nothing to predict yet. Choose a column under Target."))
    columns.require_finite(target)
    return target


def features(table: Table, target: Column | None, *, features: columns.Features = None) -> tuple[Column, ...]:
    others = [each for each in table.columns if each is not target]
    if not features and others and all(each.type == "text" for each in others):
        raise InputError(
            _("This table has only text to learn from. The Naive Bayes lesson counts its words.")
        )
    return columns.features(table, target, features=features)


def class_task(
    features: tuple[Column, ...],
    target: Column | None,
    *,
    missing: Missing = "impute",
    sample_rows: SampleRows = None,
) -> Task:
    target = _required(target)
    most = MOST_CLASSES if target.is_coded else MOST_NUMERIC_CLASSES
    if not target.has_at_most(most):
        raise InputError(
            _(
                "“{name}” has over {most} different values, too many to be classes. "
                "Choose another Target, or discretise it.",
                name=target.name,
                most=most,
            )
        )
    rows = usable_rows(features, missing, sample_rows, target)
    y, classes = target.categories(rows)
    if len(classes) < 2:
        raise InputError(
            _(
                "“{name}” has only one class, “{only}”. Choose a Target with two or more.",
                name=target.name,
                only=classes[0],
            )
        )
    return _checked_for_leaks(Task(features, rows, y, classes, target.name))


def number_task(
    features: tuple[Column, ...],
    target: Column | None,
    *,
    missing: Missing = "impute",
    sample_rows: SampleRows = None,
) -> Task:
    target = _required(target)
    if not target.is_numeric:
        raise InputError(_("“{name}” is not numeric. Choose a numeric Target.", name=target.name))
    rows = usable_rows(features, missing, sample_rows, target)
    return _checked_for_leaks(Task(features, rows, target.values[rows], target=target.name))


def _checked_for_leaks(task: Task) -> Task:
    fewest, most = LEAK_ROWS
    sample = task.take(np.random.default_rng(0).choice(len(task), min(len(task), most), replace=False))
    leaks = [
        column.name
        for column in task.features
        if column.name == task.target or (len(task) >= fewest and _gives_away(column, sample))
    ]
    if leaks:
        others = [column.name for column in task.features if column.name not in leaks]
        warn(
            _(
                "{names} alone gives “{target}” away. If it is not known beforehand, the scores mislead.",
                names=listing(leaks, most=3),
                target=task.target,
            ),
            Fix(_("Leave it out"), {"features": others}) if others else None,
        )
    return task


def _gives_away(column: Column, task: Task) -> bool:
    known = ~column.missing[task.rows]
    if task.classes and not known.all() and _settles_class(known, task.y, ordered=False):
        return True  # as when a date of death is recorded for the dead alone
    values, y = column.values[task.rows][known], task.y[known]
    if len(y) < LEAK_ROWS[0] or y.min() == y.max() or values.min() == values.max():
        return False
    # With one or two measurements, the picture itself shows how cleanly they separate the rows.
    if len(task.features) <= 2 and not column.has_at_most(max(len(task.classes), 2)):
        return False
    if not task.classes:
        return column.is_numeric and 1 - np.corrcoef(values, y)[0, 1] ** 2 < LEAK_SHARE**2
    return _settles_class(values, y, ordered=not column.is_coded)


def _settles_class(values: np.ndarray, y: Ints, ordered: bool) -> bool:
    sizes = np.bincount(y)
    distinct, level = np.unique(values, return_inverse=True)
    counts = np.bincount(level * len(sizes) + y, minlength=len(distinct) * len(sizes)).reshape(-1, len(sizes))
    # Memory is no leak: a category of one row counts as an error, as does each run past one per class.
    runs = 1 + np.count_nonzero(np.diff(counts.argmax(axis=1)))
    memorised = max(runs - len(sizes), 0) if ordered else np.count_nonzero(counts.sum(axis=1) == 1)
    errors = len(y) - counts.max(axis=1).sum() + memorised
    return bool(sizes.max() < len(y) and errors <= LEAK_SHARE * (len(y) - sizes.max()))


def chosen_position(task: Task, selection: Ints) -> int:
    """Where in the task the first selected row is; the first row while none of its rows is selected."""
    return int(np.isin(task.rows, selection).argmax())


Positive = Annotated[
    str | None,
    Choice(
        _("Positive class"),
        _("The class to be detected. All the others count as negative."),
        options=lambda task: task.classes,
        auto=lambda task, positive: task.classes[positive],
    ),
]


def positive(task: Task, *, positive: Positive = None) -> int:
    """A position in the classes: the one named, else the positive-sounding of two, else the largest."""
    if positive is None and len(task.classes) > 2:
        return int(task.counts.argmax())
    if positive is None:
        first, second = (name.lower() for name in task.classes)
        return 0 if first in POSITIVE_WORDS or second in NEGATIVE_WORDS else 1
    if positive not in task.classes:
        raise InputError(
            _(
                "“{target}” has no class “{name}”. Its classes are {names}.",
                target=task.target,
                name=positive,
                names=listing(task.classes),
            ),
            Fix(_("Choose the positive class automatically"), {"positive": None}),
        )
    return task.classes.index(positive)
