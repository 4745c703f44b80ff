"""One column's observations, checked against what a model can take; or figures typed in their place."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.runtime.parameters import Choice, Integer, Number
from engine.runtime.reporting import inform
from engine.stages.columns import require_finite
from engine.text import _, listing

MOST_OUTCOMES = 50
TYPED, COLUMN = "typed", "column"

Preference = Callable[[Column], bool]

SOURCE = Choice(
    _("Data from"),
    _("The table, or summary figures that you type."),
    options={COLUMN: _("The table"), TYPED: _("Typed figures")},
    auto=lambda source: source,
)
ANY_COLUMN = Choice(
    _("Column"),
    _("The column to study."),
    options=lambda table: [column.name for column in table.columns if column.type != "text"],
    auto=lambda column: column.name if column else None,
)
SUCCESS = Choice(
    _("Success is"),
    _("The value that counts as a success. Every other value is a failure."),
    options=lambda column: column.categories()[1] if column and column.has_at_most(MOST_OUTCOMES) else (),
    auto=lambda column: default_success(column) if column else None,
)
COUNT = Integer(
    _("Observations n"), _("How many observations there were."), low=1, high=1000, maximum=1e9, log=True
)
SUCCESSES = Integer(_("Successes"), _("How many of the trials succeeded."), low=0, high=100, maximum=1e9)
MEAN = Number(
    _("Sample mean"), _("The mean of the observations."), low=0, high=10, minimum=-1e12, maximum=1e12
)
SD = Number(
    _("Sample sd"),
    _("The standard deviation of the observations, with n − 1 as the divisor."),
    low=0.1,
    high=10,
    minimum=1e-12,
    maximum=1e12,
)
KNOWN_SD = replace(
    SD,
    label=_("Known σ"),
    help=_("The standard deviation of one observation. Empty takes the sample's."),
    log=True,
)
ROW_TRIALS = Integer(
    _("Trials in each row"), _("Each value counts the successes in this many trials."),
    low=1, high=50, maximum=1e9,
)  # fmt: skip


def source_of(source: str | None, *figures: object) -> str:
    """The table, unless the user says otherwise or types a figure."""
    return source or (COLUMN if all(figure is None for figure in figures) else TYPED)


def is_measurement(column: Column) -> bool:
    return column.is_numeric and not column.has_at_most(min(10, max(len(column.values) // 3, 1)))


def is_number(column: Column) -> bool:
    return column.is_numeric


def is_category(column: Column) -> bool:
    return column.is_categorical and column.has_at_most(MOST_OUTCOMES)


def is_binary(column: Column) -> bool:
    return column.type != "text" and column.has_at_most(2) and not column.has_at_most(1)


def first_suited(columns: Iterable[Column], *preferences: Preference) -> Column | None:
    """The first column that meets the earliest preference. Identifiers and empty columns never do."""
    usable = [
        each
        for each in columns
        if each.role in ("feature", "target") and each.missing_count < len(each.values)
    ]
    return next((column for suits in preferences for column in usable if suits(column)), None)


def chosen_column(table: Table, name: str | None, *preferences: Preference, fix: Fix | None = None) -> Column:
    if len(table) == 0:
        raise InputError(_("The table has no rows."))
    column = first_suited(table.columns, *preferences) if name is None else table[name]
    if column is None:
        raise InputError(_("No column of this table suits these settings. Choose one under Column."), fix)
    if column.missing_count == len(table):
        raise InputError(_("“{name}” has no values. Choose another column.", name=column.name))
    return column


def refuse_first(column: Column, rows: Ints, offends: Bools, rule: str, fix: Fix | None = None) -> None:
    """Refuse the first of `rows` that offends, by name."""
    if offends.any():
        row = int(rows[offends.argmax()])
        raise InputError(
            _(
                "“{name}” is “{value}” in row {row}, but {rule}.",
                name=column.name,
                value=column.text(row),
                row=row + 1,
                rule=rule,
            ),
            fix,
        )


def complete_rows(*columns: Column) -> Ints:
    rows = np.flatnonzero(~np.any([column.missing for column in columns], axis=0))
    if len(rows) == 0:
        names = listing(column.name for column in columns)
        raise InputError(_("Every row has missing values, in {names}. Choose other columns.", names=names))
    if left_out := len(columns[0].values) - len(rows):
        inform(_("{count:,} rows left out for missing values", count=left_out))
    return rows


def require_numbers(column: Column) -> None:
    if not column.is_numeric:
        raise InputError(_("“{name}” does not hold numbers. Choose a numeric column.", name=column.name))
    require_finite(column)


@dataclass(frozen=True)
class Observed:
    name: str
    values: Floats
    rows: Ints


def numbers_of(column: Column) -> Observed:
    require_numbers(column)
    rows = complete_rows(column)
    return Observed(column.name, column.values[rows], rows)


def default_success(column: Column) -> str:
    """The last category or, of numbers, the larger of two; else 1."""
    return column.categories()[1][-1] if column.is_coded or is_binary(column) else "1"


def successes_of(column: Column, success: str | None) -> Observed:
    """1 for each success and 0 for each failure."""
    rows = complete_rows(column)
    if success is None and not column.is_coded and not is_binary(column):
        offends = ~np.isin(column.values[rows], (0, 1))
        refuse_first(column, rows, offends, _("a trial is either 0 or 1"))
    codes, names = column.categories(rows)
    if success is not None and success not in names:
        raise InputError(
            _(
                "“{name}” is never “{value}”. Its values are {values}.",
                name=column.name,
                value=success,
                values=listing(names),
            ),
            Fix(_("Choose the success automatically"), {"success": None}),
        )
    success = default_success(column) if success is None else success
    name = f"{column.name} = {success}"
    inform(_("success: {name}", name=name))
    return Observed(name, np.array([each == success for each in names], float)[codes], rows)


def typed_successes(successes: int | None, n: int) -> int:
    """Seven in ten, unless the user says how many."""
    if successes is not None and successes > n:
        raise InputError(
            _("There cannot be {successes:,} successes in {n:,} trials.", successes=successes, n=n),
            Fix(_("Use {n:,} successes", n=n), {"successes": n}),
        )
    return round(0.7 * n) if successes is None else successes
