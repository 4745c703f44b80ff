"""Choosing, ordering, adding and removing rows."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from math import isnan

import numpy as np

from engine.arrays import Bools, Ints
from engine.data.edits.types import typed_value
from engine.data.limits import require_size
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.text import _

COMPARISONS = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
}
CONDITIONS: dict[str, str] = {
    **{sign: sign for sign in COMPARISONS},
    "contains": _("contains"),
    "missing": _("is missing"),
    "present": _("is not missing"),
}


def conditions_for(column: Column) -> list[str]:
    """Those that mean something for the column's type."""
    is_ordered = column.type not in ("nominal", "text")
    return [*(COMPARISONS if is_ordered else ("=", "≠", "contains")), "missing", "present"]


def matching_rows(table: Table, name: str, condition: str, text: str = "") -> Ints:
    """The positions where the condition holds. A missing value meets no comparison."""
    column, text = table[name], text.strip()
    if condition in ("missing", "present"):
        return np.flatnonzero(column.missing == (condition == "missing"))
    if not text or (not column.is_coded and isnan(typed_value(column, text))):
        raise InputError(_("Type a value to compare with."))
    return np.flatnonzero(_meets(column, condition, text) & ~column.missing)


def _meets(column: Column, condition: str, text: str) -> Bools:
    if not column.is_coded:
        return COMPARISONS[condition](column.values, typed_value(column, text))
    if condition == "contains":
        part = text.casefold()
        return np.array([*(part in level.casefold() for level in column.levels), False])[column.values]
    code = next((code for code, level in enumerate(column.levels) if level == text), None)
    if code is None:
        raise InputError(_("No cell of “{name}” has that value.", name=column.name))
    return COMPARISONS[condition](column.values, code)


def sorted_rows(column: Column, descending: bool = False) -> Ints:
    """A stable order, with missing values last either way. Ordinal columns go by rank, words by alphabet."""
    keys = column.values
    if column.type in ("nominal", "text"):
        words = [_natural(level) for level in column.levels]
        keys = np.append(np.argsort(sorted(range(len(words)), key=words.__getitem__)), 0)[keys]
    return np.argsort(np.where(column.missing, np.nan, -keys if descending else keys), kind="stable")


def _natural(word: str) -> str:
    return word.zfill(20) if word.isdigit() else word.casefold()


def keep_rows(table: Table, rows: Ints) -> Table:
    if len(rows) == 0:
        raise InputError(_("No row would be left."))
    return table if len(rows) == len(table) else table.take(np.sort(rows))


def delete_rows(table: Table, rows: Ints) -> Table:
    is_kept = np.ones(len(table), bool)
    is_kept[rows] = False
    return table.take(is_kept) if len(rows) else table


def filter_rows(table: Table, name: str, condition: str, text: str = "") -> Table:
    return keep_rows(table, matching_rows(table, name, condition, text))


def drop_incomplete_rows(table: Table, names: Sequence[str]) -> Table:
    is_incomplete = np.zeros(len(table), bool)
    for name in names:
        is_incomplete |= table[name].missing
    return keep_rows(table, np.flatnonzero(~is_incomplete))


def sample_rows(table: Table, count: int, seed: int = 0, stratify: str | None = None) -> Table:
    """Draw without replacement. With `stratify`, each class of that column keeps its share."""
    if not 0 < count <= len(table):
        raise InputError(_("The sample must have from 1 to {most:,} rows.", most=len(table)))
    random = np.random.default_rng(seed)
    order = random.permutation(len(table))
    if stratify is None:
        return keep_rows(table, order[:count])
    by_class = order[np.argsort(table[stratify].values[order], kind="stable")]
    return keep_rows(table, by_class[(np.arange(count) * len(table) + random.integers(len(table))) // count])


def add_rows(table: Table, count: int = 1) -> Table:
    """Empty rows at the end."""
    require_size(len(table) + count, len(table.columns))
    columns = tuple(
        replace(
            column,
            values=np.pad(column.values, (0, count), constant_values=-1 if column.is_coded else np.nan),
        )
        for column in table.columns
    )
    following = table.next_row_id + count
    row_ids = np.concatenate([table.row_ids, np.arange(table.next_row_id, following)])
    return replace(table, columns=columns, row_ids=row_ids, next_row_id=following)
