"""A first look at any table: which two columns to plot, and how strongly the columns go together."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from engine.algorithms.statistics.describe import (
    correlations,
    cramers_v,
    cross_table,
    explained_share,
    pair_separation,
)
from engine.arrays import Floats
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.runtime.reporting import checkpoint
from engine.text import _
from engine.views.distributions import Variable

ROW_NUMBER = ""
ROWS_GLANCED_AT = 2000
MOST_COMPARED = 30
FEW_VALUES = 10


def suggested_pair(table: Table, target: Column | None) -> tuple[str, str]:
    """Two columns that tell the classes apart, or failing that go together. ROW_NUMBER stands in for one."""
    if not table.columns:
        raise InputError(_("The table has no columns."))
    rows = np.arange(0, len(table), len(table) // ROWS_GLANCED_AT + 1)
    glanced = [column.take(rows) for column in table.columns]
    ranks = [_rank(column, target) for column in glanced]
    order = sorted(range(len(ranks)), key=ranks.__getitem__)
    best = [glanced[index] for index in order if ranks[index] == ranks[order[0]]]
    dates = [each.name for each in glanced if each.type == "datetime" and not each.has_at_most(FEW_VALUES)]
    if dates and best[0].is_numeric and (target is None or len(best) == 1):
        return dates[0], best[0].name
    if len(best) > 2 and len(table):
        first, second = sorted(_telling(best, target.take(rows) if target else None))
        return best[first].name, best[second].name
    if len(order) == 1:
        return ROW_NUMBER, best[0].name
    one, other = glanced[order[0]], glanced[order[1]]
    # A measurement goes up the side, against a category or a target along the bottom.
    swap = len(best) == 1 and other.type != "text" and not one.is_categorical and not other.is_numeric
    return (
        (other.name, one.name)
        if swap or (one.is_categorical and other.is_numeric)
        else (one.name, other.name)
    )


def _rank(column: Column, target: Column | None) -> int:
    """Lower makes a better axis."""
    if column.role == "ignored" or (len(column.values) > 1 and column.has_at_most(1)):
        return 6
    if column.type == "text" or column.role == "label":
        return 5
    if target is not None and column.name == target.name:
        return 4
    if 2 * column.missing_count > len(column.values):
        return 3
    if column.is_categorical:
        return 2
    return (
        int(len(column.values) > 3 * FEW_VALUES and column.has_at_most(FEW_VALUES))
        if column.is_numeric
        else 3
    )


def _telling(columns: list[Column], target: Column | None) -> tuple[int, int]:
    values = [Variable.of(column).values for column in columns]
    if target is None:
        leaders = np.arange(min(len(values), MOST_COMPARED))
        merit = np.nan_to_num(np.abs(correlations(values[:MOST_COMPARED])))
        merit = np.where(merit > 0.95, 1 - merit, merit)  # a near copy of a column shows nothing new
    else:
        classes = target.categories()[0]
        if not target.is_coded and not target.has_at_most(FEW_VALUES):
            classes = classes * FEW_VALUES // (classes.max() + 1)
        leaders = np.argsort([-explained_share(each, classes) for each in values], kind="stable")[
            :MOST_COMPARED
        ]
        chosen = np.ma.masked_invalid([values[index] for index in leaders]).T
        merit = pair_separation(chosen.anom(axis=0).filled(0), classes)
    np.fill_diagonal(merit, -1)
    first, second = divmod(int(merit.argmax()), len(merit))
    return int(leaders[first]), int(leaders[second])


@dataclass(frozen=True)
class Associations:
    names: list[str]
    values: Floats  # (d, d)
    numeric: bool  # Pearson's r; otherwise Cramér's V
    available: int  # columns of this kind in the table


def association(first: Variable, second: Variable) -> float:
    """Cramér's V for two categorical variables."""
    return cramers_v(cross_table(first.codes, second.codes, (len(first.levels), len(second.levels))))


def associations(table: Table, suggested_pair: tuple[str, str]) -> Associations | None:
    """Correlations of the numeric columns, or of the categorical ones where numbers are too few."""
    usable = [
        column
        for column in table.columns
        if column.role in ("feature", "target") and column.missing_count < len(table)
    ]
    numbers = [column for column in usable if column.is_numeric]
    columns = numbers if len(numbers) > 1 else [column for column in usable if column.is_categorical]
    if len(columns) < 2:
        return None
    kept = sorted(columns, key=lambda column: column.name not in suggested_pair)[:MOST_COMPARED]
    variables = [Variable.of(column) for column in columns if column in kept]
    if columns is numbers:
        values = correlations([variable.values for variable in variables], checkpoint)
    else:
        values, codes = np.empty((len(kept), len(kept))), [variable.codes for variable in variables]
        for i, j in combinations_with_replacement(range(len(kept)), 2):
            checkpoint(i / len(kept))
            shape = len(variables[i].levels), len(variables[j].levels)
            values[i, j] = values[j, i] = cramers_v(cross_table(codes[i], codes[j], shape))
    return Associations([variable.name for variable in variables], values, columns is numbers, len(columns))
