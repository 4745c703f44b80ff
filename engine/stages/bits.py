"""Rows read as sets: which attributes each has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.runtime.reporting import inform, warn
from engine.stages import columns
from engine.stages.observations import is_binary
from engine.text import _, listing

MOST_TYPED = 1000


@dataclass(frozen=True)
class Bits:
    values: Bools  # (rows, attributes)
    attributes: list[str]
    names: list[str]
    rows: Ints | None  # table positions; None when typed
    pair: tuple[int, int]  # the two under comparison, among `values`


def target(table: Table, *, target: columns.Target = None) -> Column | None:
    """Among binary attributes, being the first or last column is no sign of a class."""
    found = columns.target(table, target=target)
    if found is None:
        return None
    named = target is not None or found.role == "target" or found.name.strip().lower() in columns.TARGET_NAMES
    return found if named or not is_binary(found) else None


def _middle(values: Floats) -> float:
    """The median; or the next value down, where nothing would be above it."""
    lower = values[values < values.max()]
    median = np.median(values)
    return float(lower.max() if len(lower) and median == values.max() else median)


def thresholds(features: tuple[Column, ...]) -> dict[str, float]:
    """A number is present when above this: 0 for counts that are often 0, else its median."""
    found, halved = {}, []
    for column in features:
        if not column.is_coded:
            values = column.values[~column.missing]
            often_zero = (
                len(values) == 0
                or np.isin(values, (0, 1)).all()
                or values.min() == np.quantile(values, 0.1) == 0
            )
            found[column.name] = 0.0 if often_zero else _middle(values)
            halved += [] if often_zero else [column.name]
    if halved:
        warn(_("Not binary, so split at the median: {names}.", names=listing(halved, most=3)))
    if any(column.missing_count for column in features):
        inform(_("missing values count as absent"))
    return found


def presence(features: Sequence[Column], thresholds: dict[str, float], rows: Ints) -> tuple[Bools, list[str]]:
    """A category gives an attribute for each value; of two values, only the later (yes, true) is one."""
    parts, names = [], []
    for column in features:
        values = column.values[rows]
        if column.is_coded:
            levels = range(len(column.levels) == 2, len(column.levels))
            parts.append(values[:, None] == np.array(levels))
            names += [f"{column.name}={column.levels[level]}" for level in levels]
        else:
            cut = thresholds[column.name]
            parts.append(values[:, None] > cut)
            names.append(f"{column.name} > {cut:.4g}" if cut else column.name)
    if not names:
        raise InputError(_("The chosen features have no values."))
    return np.hstack(parts), names


def typed_bits(first: str, second: str) -> Bits:
    rows = [[sign for sign in text if sign not in " ,，[]"] for text in (first, second)]
    if not set(rows[0] + rows[1]) <= {"0", "1"} or not 0 < len(rows[0]) == len(rows[1]) <= MOST_TYPED:
        raise InputError(_("Type two equally long rows of 0s and 1s, as in 10010 and 11000."))
    return Bits(
        np.array(rows) == "1", [str(place + 1) for place in range(len(rows[0]))], ["A", "B"], None, (0, 1)
    )
