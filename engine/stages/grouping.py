"""The column that splits the rows into groups to compare."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Ints
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.runtime.reporting import inform
from engine.stages.columns import default_target
from engine.stages.observations import MOST_OUTCOMES, Preference, first_suited, refuse_first
from engine.text import _, listing


@dataclass(frozen=True)
class Grouping:
    column: Column
    codes: Ints  # one for each of `rows`
    names: Sequence[str]
    rows: Ints


def is_grouping(column: Column) -> bool:
    few = is_few(column) and not column.has_at_most(1)
    return few and (column.is_categorical or column.has_at_most(min(10, len(column.values) // 3)))


def is_few(column: Column) -> bool:
    return column.type != "text" and column.has_at_most(MOST_OUTCOMES)


def likely_groups(table: Table, taken: str | None, *preferences: Preference) -> Column | None:
    """The first column that suits, trying the target before the others."""
    target = default_target(table)
    others = sorted(
        (each for each in table.columns if each.name != taken), key=lambda each: each.name != target
    )
    return first_suited(others, *preferences)


def grouping(column: Column, rows: Ints, only: Sequence[str] | None = None) -> Grouping:
    """The groups among `rows`, in which the column is never missing; or `only` those named, in that order."""
    if not is_few(column):
        raise InputError(
            _("“{name}” has over {most} values, too many to be groups.", name=column.name, most=MOST_OUTCOMES)
        )
    codes, names = column.categories(rows)
    if only:
        if unknown := [name for name in only if name not in names]:
            raise InputError(
                _(
                    "“{name}” is never “{value}”. Its values are {values}.",
                    name=column.name,
                    value=unknown[0],
                    values=listing(names),
                ),
                Fix(_("Use all the groups"), {"compare": None}),
            )
        codes = np.array([only.index(name) if name in only else -1 for name in names])[codes]
        inform(_("groups compared: {names}", names=listing(only)))
        codes, rows, names = codes[codes >= 0], rows[codes >= 0], tuple(only)
    if len(names) < 2:
        raise InputError(
            _("“{name}” has only one value here, so there is nothing to compare.", name=column.name)
        )
    return Grouping(column, codes, names, rows)


def require_two(groups: Grouping, fix: Fix | None = None) -> None:
    """Refuse the first row of a third group."""
    if len(groups.names) > 2:
        first = groups.codes[0]
        second = groups.codes[np.argmax(groups.codes != first)]
        rule = _("this test compares exactly two groups, and there are {count}", count=len(groups.names))
        refuse_first(
            groups.column, groups.rows, (groups.codes != first) & (groups.codes != second), rule, fix
        )
