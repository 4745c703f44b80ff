"""Typing, pasting and filling in cells."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import isnan
from typing import Literal

import numpy as np

from engine.arrays import Ints
from engine.data.edits.columns import add_empty_columns, with_columns
from engine.data.edits.rows import add_rows
from engine.data.edits.types import read_value, typed_value
from engine.data.spelling import MISSING, is_code, is_missing_among_values
from engine.data.table import Column, ColumnType, Table
from engine.errors import InputError
from engine.text import _

Filler = Literal["mean", "median", "mode"]


def set_cells(table: Table, rows: Sequence[int], first_column: int, texts: Sequence[Sequence[str]]) -> Table:
    """Write `texts[i]` along row `rows[i]`. The table grows to take rows and columns past its ends."""
    width = max(map(len, texts), default=0)
    if (extra := first_column + width - len(table.columns)) > 0:
        table = add_empty_columns(table, extra)
    if (extra := max(rows, default=0) + 1 - len(table)) > 0:
        table = add_rows(table, extra)
    changed = []
    for at in range(width):
        given = {row: line[at] for row, line in zip(rows, texts, strict=True) if at < len(line)}
        changed.append(_written(table.columns[first_column + at], np.array([*given]), [*given.values()]))
    return with_columns(table, changed)


def clear_cells(table: Table, blocks: Sequence[tuple[Ints, Sequence[str]]]) -> Table:
    """Make these rows of these columns missing."""
    for rows, names in blocks:
        table = with_columns(table, [_written(table[name], rows, [""]) for name in names])
    return table


def fill_missing(table: Table, names: Sequence[str], filler: Filler) -> Table:
    """Categories have no mean or median, so they get their commonest value whatever is asked for."""
    filled = []
    for column in (table[name] for name in names):
        if 0 < column.missing_count < len(table):
            present = column.values[~column.missing]
            if filler == "mode" or column.is_coded:
                distinct, counts = np.unique(present, return_counts=True)
                value = distinct[counts.argmax()]
            else:
                value = present.mean() if filler == "mean" else np.median(present)
            filled.append(replace(column, values=np.where(column.missing, value, column.values)))
    return with_columns(table, filled) if filled else table


def replace_value(table: Table, name: str, old: str, new: str) -> Table:
    """An empty text stands for missing, so this also fills gaps and turns a code into gaps."""
    column, old = table[name], old.strip()
    if not old:
        matches = column.missing
    elif column.is_coded:
        matches = np.array([*(level == old for level in column.levels), False])[column.values]
    else:
        matches = column.values == typed_value(column, old)
    if not matches.any():
        raise InputError(_("No cell of “{name}” has that value.", name=name))
    return with_columns(table, [_written(column, np.flatnonzero(matches), [new])])


def _written(column: Column, rows: Ints, texts: Sequence[str]) -> Column:
    """With a text for each row, or one for all of them."""
    texts = [text.strip() for text in texts]
    if column.type == "ratio" and column.missing_count == len(column.values):
        type = _type_of(texts)
        empty = np.full(len(column.values), -1 if type == "nominal" else np.nan)
        column = replace(column, type=type, values=empty)
    if column.is_coded:
        return _with_categories(column, rows, texts)
    values, typed = column.values.copy(), np.array([typed_value(column, text) for text in texts])
    values[rows] = typed
    turns_negative = column.type == "ratio" and (typed < 0).any() and not (column.values < 0).any()
    return replace(column, values=values, type="interval" if turns_negative else column.type)


def _type_of(texts: Sequence[str]) -> ColumnType:
    """For the first cells of an empty column."""
    given = [text for text in texts if text and text not in MISSING]
    candidates: tuple[ColumnType, ...] = ("ratio", "datetime")
    for type in candidates:
        unread = [text for text in given if isnan(read_value(text, type)) or is_code(text)]
        if not unread or (len(unread) < len(given) and all(map(is_missing_among_values, unread))):
            return type
    return "nominal"


def _with_categories(column: Column, rows: Ints, texts: Sequence[str]) -> Column:
    """New categories keep a sorted column sorted. Those whose last cell is overwritten go."""
    old = list(column.levels)
    known = set(old)
    texts = ["" if text in MISSING and text not in known else text for text in texts]
    levels = old.copy()
    is_sorted = column.type == "nominal" and all(a < b for a, b in pairwise(old))
    for text in dict.fromkeys(texts):
        if text and text not in known:
            levels.insert(bisect(levels, text) if is_sorted else len(levels), text)
    code_of = {"": -1, **{level: code for code, level in enumerate(levels)}}
    codes = np.array([*(code_of[level] for level in old), -1], np.int32)[column.values]
    overwritten = codes[rows]
    codes[rows] = [code_of[text] for text in texts]
    is_kept = np.ones(len(levels) + 1, bool)
    if column.type != "ordinal":
        is_kept[overwritten] = False
        is_kept[codes] = True
    recode = np.append(np.cumsum(is_kept[:-1]) - 1, -1)
    kept = [level for level, keep in zip(levels, is_kept.tolist(), strict=False) if keep]
    return replace(column, values=recode[codes], levels=kept)
