"""A sample for a parametric model: from a column that lies in the model's support, or from typed figures."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from engine.algorithms.statistics.likelihood import Sample
from engine.arrays import Floats
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.stages.columns import default_target
from engine.stages.observations import (
    Observed,
    Preference,
    chosen_column,
    first_suited,
    is_binary,
    is_category,
    is_measurement,
    is_number,
    numbers_of,
    refuse_first,
    successes_of,
    typed_successes,
)
from engine.text import _

LARGEST_COUNT = 1e9


@dataclass(frozen=True)
class Figures:
    """What a student typed, with a default for the rest."""

    n: int
    successes: int | None
    mean: float
    sd: float
    largest: float

    @classmethod
    def of(
        cls,
        n: int | None,
        successes: int | None,
        mean: float | None,
        sd: float | None,
        largest: float | None = None,
    ) -> "Figures":
        return cls(n or 10, successes, 4.0 if mean is None else mean, sd or 2.0, largest or 8.0)


def _is_positive(column: Column) -> bool:
    return column.is_numeric and not (column.values < 0).any() and bool((column.values > 0).any())


def _is_count(column: Column) -> bool:
    return _is_positive(column) and not (np.nan_to_num(column.values) % 1).any()


def _relative(column: Column, measure: Callable[[Floats], Any]) -> float:
    values = column.values[np.abs(column.values) < 1e100]
    return float(measure(values) / values.mean()) if values.any() else 0.0


def _has_outcomes(column: Column) -> bool:
    return is_category(column) and not column.has_at_most(1)


@lru_cache(maxsize=2)  # the form asks once for each of its fields
def looks_like_trials(table: Table | None, name: str | None, *, eagerly: bool) -> bool:
    """Whether the named column, or else the table's most suitable one, is successes rather than measurements.

    `eagerly` prefers a two-valued column to any measurement.
    """
    if table is None:
        return eagerly
    order = (is_binary, is_measurement) if eagerly else (is_measurement, is_binary)
    column = (
        table[name]
        if name and name in table
        else first_suited(table.columns, *order, is_number, _has_outcomes)
    )
    return column is not None and (column.is_categorical or is_binary(column))


def suited_column(table: Table, name: str | None, family: str, trials: int, fix: Fix) -> Column:
    """The named column, or else the first that could have come from the family."""
    preferences: dict[str, list[Preference]] = {
        "bernoulli": [
            lambda each: is_binary(each) and each.name == default_target(table),
            is_binary,
            _has_outcomes,
        ],
        "binomial": [
            lambda each: _is_count(each) and not (each.values > trials).any() and not is_binary(each),
            _is_count,
        ],
        "poisson": [
            lambda each: _is_count(each) and 0.5 < _relative(each, np.var) < 2.5 and not is_binary(each),
            _is_count,
        ],
        "exponential": [
            lambda each: _is_positive(each) and is_measurement(each) and _relative(each, np.std) > 0.6,
            _is_positive,
        ],
        "uniform": [
            lambda each: _is_positive(each) and is_measurement(each) and 1.5 < _relative(each, np.max) < 2.6,
            _is_positive,
        ],
        "normal": [is_measurement, is_number],
    }
    return chosen_column(table, name, *preferences[family], fix=None if family == "normal" else fix)


def supported(column: Column, family: str, trials: int, success: str | None, fix: Fix) -> Observed:
    """The column's values, refused by the first row that the family could not have produced."""
    if family == "bernoulli":
        return successes_of(column, success)
    observed = numbers_of(column)
    x, rows = observed.values, observed.rows
    if family in ("exponential", "uniform"):
        rule = (
            _("a waiting time cannot be negative")
            if family == "exponential"
            else _("this distribution starts at 0")
        )
        refuse_first(column, rows, x < 0, rule, fix)
    elif family != "normal":
        refuse_first(column, rows, (x < 0) | (x % 1 != 0), _("a count is a whole number, 0 or more"), fix)
        refuse_first(column, rows, x > LARGEST_COUNT, _("counts can be at most 1,000,000,000"), fix)
    if family == "binomial":
        enough = Fix(_("Use {count:,} trials", count=int(x.max())), {"trials": int(x.max())})
        refuse_first(column, rows, x > trials, _("a row has only {count:,} trials", count=trials), enough)
    return observed


def sample_of(observed: Observed | None, figures: Figures, family: str, trials: int) -> Sample:
    """From the observations if there are any. A Bernoulli sample is binomial with one trial."""
    trials = trials if family == "binomial" else 1
    family = "binomial" if family == "bernoulli" else family
    if observed is not None:
        return Sample.of(family, observed.values, trials)
    n = figures.n
    if family == "binomial":
        return Sample(family, n, typed_successes(figures.successes, n * trials), trials)
    if family in ("poisson", "exponential") and figures.mean < 0:
        raise InputError(_("The mean of counts or waiting times cannot be negative."))
    if family == "poisson" and figures.mean > LARGEST_COUNT:
        raise InputError(_("The mean count can be at most {most:,.0f}.", most=LARGEST_COUNT))
    return Sample(family, n, n * figures.mean, variance=figures.sd**2 * (n - 1) / n, largest=figures.largest)
