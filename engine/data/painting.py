"""Editing a table with a brush, in a plot of two of its columns. Needs only NumPy."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from engine.arrays import Bools
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.text import _
from engine.views import Axis, Plot, Points
from engine.views.scatter import colour_by

Tool = Literal["add", "spray", "move", "relabel", "erase"]

BLANK_RANGE = (0.0, 10.0)


@dataclass(frozen=True)
class Stroke:
    """One move of the brush, in the columns' own units.

    Add and spray put a row at each (x, y). Relabel and erase take the rows within `reach` of any (x, y).
    Move shifts `rows` as far as from the first (x, y) to the last.
    """

    tool: Tool
    columns: tuple[str, str]
    x: tuple[float, ...]
    y: tuple[float, ...]
    reach: tuple[float, float] = (1.0, 1.0)  # the brush's half width and half height
    label: str = ""  # the class that it paints
    rows: tuple[int, ...] = ()


def painted(table: Table, stroke: Stroke, target: str | None) -> Table:
    """The table after the stroke; the very same table if the stroke touched nothing."""
    for name in stroke.columns:
        if table[name].is_coded:
            raise InputError(_("“{name}” does not hold numbers, so it cannot be painted.", name=name))
    classes = table[target] if target is not None and target not in stroke.columns else None
    if stroke.tool in ("add", "spray"):
        return _added(table, stroke, classes) if stroke.x else table
    if stroke.tool == "move":
        return _moved(table, stroke)
    touched = _under_brush(table, stroke)
    if stroke.tool == "erase":
        return table.take(~touched) if touched.any() else table
    if classes is None or not stroke.label:
        raise InputError(_("To relabel points, choose a target column and a class to paint."))
    classes, value = _with_class(classes, stroke.label)
    if (classes.values[touched] == value).all():
        return table
    return _replaced(table, [_holding(classes, np.where(touched, value, classes.values))])


def painted_over(table: Table, strokes: Iterable[Stroke], target: str | None) -> Table:
    for stroke in strokes:
        table = painted(table, stroke, target)
    return table


def _under_brush(table: Table, stroke: Stroke) -> Bools:
    x, y = (table[name].values for name in stroke.columns)
    touched = np.zeros(len(table), bool)
    for at_x, at_y in zip(stroke.x, stroke.y, strict=True):
        near = np.flatnonzero(np.abs(x - at_x) <= stroke.reach[0])
        touched[near] |= np.hypot((x[near] - at_x) / stroke.reach[0], (y[near] - at_y) / stroke.reach[1]) <= 1
    return touched


def _with_class(column: Column, label: str) -> tuple[Column, float]:
    """The column, given the class if it is new, and the value that stands for the class."""
    if column.is_coded:
        if label not in column.levels:
            column = replace(column, levels=[*column.levels, label])
        return column, column.levels.index(label)
    try:
        return column, float(label)
    except ValueError:
        raise InputError(
            _("“{name}” holds numbers, so it cannot take the class “{label}”.", name=column.name, label=label)
        ) from None


def _holding(column: Column, values: np.ndarray) -> Column:
    turns_negative = column.type == "ratio" and (values < 0).any()
    return replace(column, values=values, type="interval" if turns_negative else column.type)


def _replaced(table: Table, columns: list[Column]) -> Table:
    new = {column.name: column for column in columns}
    return replace(table, columns=tuple(new.get(column.name, column) for column in table.columns))


def _added(table: Table, stroke: Stroke, classes: Column | None) -> Table:
    count = len(stroke.x)
    given: dict[str, object] = dict(zip(stroke.columns, (stroke.x, stroke.y), strict=True))
    if classes is not None and stroke.label:
        classes, given[classes.name] = _with_class(classes, stroke.label)
        table = _replaced(table, [classes])
    columns = []
    for column in table.columns:
        new = np.full(count, given.get(column.name, -1 if column.is_coded else np.nan))
        columns.append(_holding(column, np.concatenate([column.values, new])))
    following = table.next_row_id + count
    row_ids = np.concatenate([table.row_ids, np.arange(table.next_row_id, following)])
    return replace(table, columns=tuple(columns), row_ids=row_ids, next_row_id=following)


def _moved(table: Table, stroke: Stroke) -> Table:
    rows = [row for row in stroke.rows if row < len(table)]
    columns = []
    for name, path in zip(stroke.columns, (stroke.x, stroke.y), strict=True):
        values = table[name].values.copy()
        values[rows] += path[-1] - path[0]
        columns.append(_holding(table[name], values))
    return _replaced(table, columns) if rows else table


def blank_canvas() -> Table:
    x, y = (Column(name, "interval", np.empty(0)) for name in "xy")
    return Table((x, y, Column("class", "nominal", np.empty(0), ("A", "B"), "target")), _("Painted data"))


def canvas_plot(table: Table, columns: tuple[str, str]) -> Plot:
    """The rows alone, to paint on while a lesson cannot use them yet."""
    rows = np.arange(len(table))
    x, y = (table[name].values for name in columns)
    on_blank = not ((np.fmin(x, y) < BLANK_RANGE[0]) | (np.fmax(x, y) > BLANK_RANGE[1])).any()
    x_axis, y_axis = (Axis(name, limits=BLANK_RANGE if on_blank else None) for name in columns)
    dots = Points(x, y, colour=colour_by(next(iter(table.with_role("target")), None), rows), rows=rows)
    caption = _("Click or drag to add points.")
    return Plot(_("Paint your data"), x_axis, y_axis, [dots], caption=caption, columns=columns)
