"""Changing a column's type, and reading what is typed into one."""

from collections.abc import Sequence
from dataclasses import replace
from math import isnan, nan

import numpy as np

from engine.data.edits.columns import with_columns
from engine.data.spelling import (
    DAY_NUMBERS,
    EPOCH_DAY_NUMBER,
    is_missing_among_values,
    read_date,
    read_number,
)
from engine.data.table import Column, ColumnType, Table
from engine.errors import InputError
from engine.text import _


def read_value(text: str, type: ColumnType) -> float:
    """The number or moment that a text spells, or NaN. If in doubt: decimal point, and day first."""
    first, second = read_date(text.strip()) if type == "datetime" else read_number(text.strip())[:2]
    return second if isnan(first) else first


def typed_value(column: Column, text: str) -> float:
    """What is typed for a numeric or date column, with NaN for missing."""
    value = read_value(text, column.type)
    if isnan(value) and text.strip() and not is_missing_among_values(text.strip()):
        raise InputError(
            _("“{text}” is not a date such as 2021-03-04.", text=text)
            if column.type == "datetime"
            else _(
                "“{text}” is not a number. To type words in “{name}”, make it nominal.",
                text=text,
                name=column.name,
            )
        )
    return value


def set_type(table: Table, names: Sequence[str], type: ColumnType) -> Table:
    """Values that the new type cannot hold become missing. If that is all of them, it is refused."""
    changed = [_converted(table[name], type) for name in names if table[name].type != type]
    return with_columns(table, changed) if changed else table


def set_order(table: Table, name: str, order: Sequence[str]) -> Table:
    """Make the column ordinal, with its categories in this order from lowest to highest."""
    codes, levels = table[name].categories()
    if sorted(order) != sorted(levels):
        raise InputError(_("The order must name each category of “{name}” once.", name=name))
    rank = {level: at for at, level in enumerate(order)}
    ranks = np.array([*(rank[level] for level in levels), -1])[codes]
    return with_columns(table, [replace(table[name], type="ordinal", values=ranks, levels=order)])


def _converted(column: Column, type: ColumnType) -> Column:
    if type in ("nominal", "ordinal", "text"):
        codes, levels = (column.values, column.levels) if column.is_coded else column.categories()
        role = "feature" if type == "text" and column.role == "target" else column.role
        return Column(column.name, type, codes, levels, role)
    if column.is_numeric and type != "datetime":
        return replace(column, type=type)
    if column.type == "datetime":  # days since 1970, so that differences are in days
        return replace(column, type=type, values=column.values / 86400)
    present = column.values[~column.missing]
    if column.is_numeric and ((present >= DAY_NUMBERS[0]) & (present < DAY_NUMBERS[1])).all():
        return replace(column, type=type, values=((column.values - EPOCH_DAY_NUMBER) * 86400).round())
    codes, levels = column.categories()
    values = [read_value(_as_date(level) if type == "datetime" else level, type) for level in levels]
    if levels and all(map(isnan, values)):
        if column.type != "ordinal" or type == "datetime":
            raise InputError(
                _("“{name}” holds no dates.", name=column.name)
                if type == "datetime"
                else _(
                    "“{name}” holds no numbers. To number its categories, make it ordinal first.",
                    name=column.name,
                )
            )
        values = [float(rank) for rank in range(1, len(levels) + 1)]
    return Column(column.name, type, np.array([*values, nan])[codes], role=column.role)


def _as_date(text: str) -> str:
    """Whole numbers can be years, as in 2021, or days, as in 20210304."""
    if text.isdigit() and len(text) in (4, 8):
        return f"{text[:4]}-{text[4:6] or '01'}-{text[6:] or '01'}"
    return text
