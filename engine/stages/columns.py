"""Which columns a lesson uses: the target and the features, by default and by name."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.data.strings import matches
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.runtime.parameters import Choice, Choices
from engine.runtime.reporting import inform, warn
from engine.text import _, listing

TARGET_NAMES = ("class", "label", "target", "类别", "标签")
MOST_DEFAULT_CLASSES = 12
MOST_DEFAULT_LEVELS = 50
NO_TARGET = ""


def default_target(table: Table) -> str:
    """The declared class; else one so named; else the last or first column if it looks like a class."""
    if declared := table.with_role("target"):
        return declared[0].name
    candidates = table.with_role("feature")
    if len(table.columns) < 2 or not candidates:
        return NO_TARGET
    for column in candidates:
        if column.name.strip().lower() in TARGET_NAMES:
            return column.name
    most = min(MOST_DEFAULT_CLASSES, len(table) // 2)
    ends = [
        column
        for column in (candidates[-1], candidates[0])
        if (column.is_categorical or column.is_numeric) and not column.missing_count
        if most >= 2 and column.has_at_most(most) and not column.has_at_most(1)
        if column.is_categorical or _numbers_classes(column)
    ]
    return min(ends, key=lambda column: column.is_numeric).name if ends else NO_TARGET


def _numbers_classes(column: Column) -> bool:
    """Classes are numbered 0, 1, 2 or the like, unlike a measurement that happens to take few values."""
    values = column.values
    is_close = values.max() <= values.min() + MOST_DEFAULT_CLASSES
    return column.has_at_most(2) or bool(is_close and (values == values.round()).all())


def target_options(table: Table) -> dict[str, str]:
    return {NO_TARGET: _("(none)"), **{each.name: each.name for each in table.columns if each.type != "text"}}


Target = Annotated[
    str | None,
    Choice(
        _("Target"),
        _("The column to predict, or to compare the result with. It is not a feature."),
        options=target_options,
        auto=lambda target: target.name if target else NO_TARGET,
    ),
]


def target(table: Table, *, target: Target = None) -> Column | None:
    name = default_target(table) if target is None else target
    return None if name == NO_TARGET else table[name]


def suits_as_feature(column: Column) -> bool:
    """Identifiers, free text, dates and mostly missing columns are features only on request."""
    if column.role != "feature" or 2 * column.missing_count > len(column.values):
        return False
    if column.is_categorical and len(column.levels) == 1 and len(column.values) > MOST_DEFAULT_LEVELS:
        return False  # one word throughout, as a file's unit or source
    return column.is_numeric or (column.is_categorical and column.has_at_most(MOST_DEFAULT_LEVELS))


Features = Annotated[
    list[str] | None,
    Choices(
        _("Features"),
        _("The columns that the algorithm sees."),
        options=lambda table: [column.name for column in table.columns if column.type != "text"],
        auto=lambda features: [column.name for column in features],
    ),
]


def features(table: Table, target: Column | None, *, features: Features = None) -> tuple[Column, ...]:
    if len(table) == 0:
        raise InputError(_("The table has no rows."))
    if features is None:
        others = [column for column in table.columns if target is None or column.name != target.name]
        chosen = tuple(column for column in others if suits_as_feature(column))
        if unused := [column.name for column in others if column not in chosen]:
            inform(_("not used: {names}", names=listing(unused, most=4)))
    else:
        chosen = tuple(table[name] for name in features)
    if not chosen and features is None:
        _explain_lack(table, target)
    if not chosen:
        raise InputError(
            _("There is no numeric or categorical column to use as a feature. Choose one under Features.")
        )
    for column in chosen:
        if column.type == "text":
            raise InputError(_("“{name}” is free text, so it cannot be a feature here.", name=column.name))
        require_finite(column)
    return chosen


def _explain_lack(table: Table, target: Column | None) -> None:
    if texts := [column.name for column in table.columns if column.type == "text"]:
        raise InputError(
            _(
                "“{name}” is free text, which this lesson cannot use. "
                "Try TF-IDF search, the topic lessons or Naive Bayes.",
                name=texts[0],
            )
        )
    if target is not None and suits_as_feature(target):
        raise InputError(
            _(
                "The only usable column, “{name}”, is the target. This lesson needs a feature besides.",
                name=target.name,
            )
        )


def require_finite(column: Column) -> None:
    """Refuse infinities, and numbers so large that their squares would be."""
    if not column.is_coded and (beyond := np.abs(column.values) > 1e100).any():
        row = int(beyond.argmax())
        raise InputError(
            _(
                "“{name}” is {value} in row {row}, too large to compute with. Edit or drop that row.",
                name=column.name,
                value=column.text(row),
                row=row + 1,
            )
        )


def aligned(other: Table, fitted: Sequence[Column]) -> tuple[Column, ...]:
    """The columns of another table that have the fitted ones' names, in the fitted ones' coding."""
    wanted = [column.name for column in fitted]
    places = matches(wanted, other.names)
    if absent := [name for name, place in zip(wanted, places, strict=True) if place < 0]:
        raise InputError(
            _("The table to predict lacks these columns: {names}.", names=listing(absent, most=12))
        )
    given = [other.columns[place] for place in places]
    if gaps := [column.name for column in given if column.missing_count]:
        inform(_("Missing values in {names} are handled as in training.", names=listing(gaps, most=4)))
    return tuple(map(_recoded, given, fitted))


def _recoded(given: Column, fitted: Column) -> Column:
    if fitted.type == "text":  # new documents are no unseen categories
        codes, names = given.categories()
        return replace(fitted, values=codes, levels=names)
    if (
        not fitted.is_coded
        and given.missing_count < len(given.values)
        and (given.type == "datetime") != (fitted.type == "datetime")
    ):
        raise InputError(
            _("“{name}” must hold dates, as it did in training.", name=given.name)
            if fitted.type == "datetime"
            else _("“{name}” must hold numbers, as it did in training.", name=given.name)
        )
    if not fitted.is_coded and not given.is_coded:
        require_finite(given)
        return replace(fitted, values=given.values)
    codes, names = given.categories()
    if not fitted.is_coded:
        try:
            numbers = np.array([*map(float, names), np.nan])
        except ValueError:
            raise InputError(
                _("“{name}” must hold numbers, as it did in training.", name=given.name)
            ) from None
        return _recoded(Column.of_numbers(given.name, numbers[codes]), fitted)
    places = matches(names, fitted.levels)
    if unseen := [name for name, place in zip(names, places, strict=True) if place < 0]:
        warn(
            _(
                "“{name}” has values not seen in training, which count as missing: {values}.",
                name=given.name,
                values=listing(unseen),
            )
        )
    return replace(fitted, values=np.array([*places, -1])[codes])
