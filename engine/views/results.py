"""What a lesson shows besides plots: facts, tables, worked formulas and a timeline."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from engine.arrays import Ints
from engine.views.marks import Members, Values

SMALLEST_P = 1e-300
ROUNDING = 1e-12  # a smaller share of a number is the noise of arithmetic


@dataclass(frozen=True, eq=False)
class Fact:
    """A named number, string or list; NaN where undefined. The fact "summary" stands above the plots."""

    name: str
    label: str
    value: Any
    shown: str | None = None  # how to print it, where `figure` would not do


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table of results: a heading and the values for each column."""

    columns: Mapping[str, Values]
    _: KW_ONLY
    caption: str = ""
    rows: Ints | Members | None = None  # table positions behind each line, for linked selection
    picks: Mapping[str, Values] = field(default_factory=dict)  # a click sets parameter = value[line]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @cached_property
    def digits(self) -> dict[str, int]:
        """How many to print in each column."""
        return {heading: column_digits(values) for heading, values in self.columns.items()}


@dataclass(frozen=True)
class Worked:
    """A formula in LaTeX, then the same with the current numbers in it. Words go in the caption only."""

    caption: str
    formula: str
    numbers: str


@dataclass(frozen=True)
class Timeline:
    """Playback has steps 0 to `steps - 1`; the last is the finished result."""

    steps: int
    caption: str  # what the step on show did


def figure(value: Any, digits: int = 4) -> str:
    """A value as the user reads it: `digits` significant digits, and never fewer than its whole part."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | np.ndarray):
        return ", ".join(figure(item, digits) for item in value[:12]) + (", …" if len(value) > 12 else "")
    if value is None or math.isnan(value):
        return "—"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if isinstance(value, int | np.integer) or 10 ** (digits - 1) <= abs(value) < 1e12:
        return f"{value:,.0f}" if abs(value) >= 1e4 else f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def telling_digits(values: Sequence[float] | np.ndarray, fewest: int = 3) -> int:
    """Enough significant digits to tell values apart that lie close together, as years or latitudes do."""
    finite = np.asarray(values, float)[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    size = max(-low, high)
    if high - low <= ROUNDING * size:
        return fewest
    return max(fewest, int(2.5 + math.log10(max(size / (high - low), 1))))


def column_digits(values: Values) -> int:
    floats = (
        values.dtype.kind == "f"
        if isinstance(values, np.ndarray)
        else all(isinstance(value, float) for value in values)
    )
    return telling_digits(values, 4) if floats else 4


def p_figure(p: float) -> str:
    """A p-value, never shown as 0."""
    return f"< {SMALLEST_P:g}" if p < SMALLEST_P else figure(p, 3)


def tex(value: float, digits: int = 4) -> str:
    """A number for a LaTeX formula."""
    shown = figure(value, digits).replace(",", "{,}").replace("∞", r"\infty").replace("—", "?")
    mantissa, _, exponent = shown.partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else shown
