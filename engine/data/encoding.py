"""Columns to a matrix of numbers: imputation, indicators and scaling, learned from chosen rows only."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.table import Column
from engine.errors import InputError
from engine.text import _

MOST_CELLS = 250_000_000


@dataclass(frozen=True)
class Part:
    """How one column is encoded: as a scaled number, or as an indicator for each of `levels`."""

    column: Column
    fill: float  # the mean, or the commonest level's code
    centre: float = 0.0
    spread: float = 1.0
    levels: tuple[int, ...] | None = None

    @classmethod
    def fit(cls, column: Column, rows: Ints, scale: str, drop_first: bool) -> "Part":
        values = _values(column, rows)
        present = values[~column.missing[rows]] if column.missing_count else values
        fill = mean = float(present.sum()) / max(len(present), 1)
        if column.is_coded:
            counts = np.bincount(present, minlength=1)
            fill = float(counts.argmax())
            if column.type == "nominal":
                levels = np.flatnonzero(counts).tolist()
                skipped = len(levels) == 2 or (drop_first and len(levels) > 1)
                return cls(column, fill, levels=tuple(levels[skipped:]) or (0,))
        if scale == "none" or len(present) == 0:
            return cls(column, fill)
        low, high = float(present.min()), float(present.max())
        if scale == "range" or low == high:
            return cls(column, fill, low, (high - low) or 1.0)
        gaps = present - mean
        return cls(column, fill, mean, (float(np.square(gaps, out=gaps).sum()) / len(gaps)) ** 0.5 or 1.0)

    @property
    def names(self) -> list[str]:
        if self.levels is None or not self.column.levels:
            return [self.column.name]
        return [f"{self.column.name}={self.column.levels[level]}" for level in self.levels]

    def encode(self, column: Column, rows: Ints, out: Floats) -> None:
        """Write this part's features into the rows of `out` (features, n)."""
        values = _values(column, rows)
        if column.missing_count:
            values = np.where(column.missing[rows], self.fill, values)
        if self.levels is None:
            np.subtract(values, self.centre, out=out[0])
            out[0] /= self.spread
        else:
            out[:] = values == np.array(self.levels)[:, None]


def _values(column: Column, rows: Ints) -> np.ndarray:
    in_order = len(rows) == len(column.values) and bool((rows[1:] > rows[:-1]).all())
    return column.values if in_order else column.values[rows]


@dataclass(frozen=True)
class Encoder:
    """Numbers and ordinal ranks are scaled. A nominal column gives unscaled indicators, one if binary."""

    parts: tuple[Part, ...]

    @classmethod
    def fit(cls, columns: Sequence[Column], rows: Ints, scale: str, drop_first: bool = False) -> "Encoder":
        """`drop_first` leaves out each nominal column's first level, as a model with an intercept needs."""
        return cls(tuple(Part.fit(column, rows, scale, drop_first) for column in columns))

    @cached_property
    def names(self) -> list[str]:
        """One for each column of the matrix, such as "age" and "port=S"."""
        return [name for part in self.parts for name in part.names]

    @cached_property
    def origin(self) -> Ints:
        """Which part each column of the matrix comes from."""
        return np.repeat(np.arange(len(self.parts)), [len(part.levels or (0,)) for part in self.parts])

    @cached_property
    def centre(self) -> Floats:
        return np.array([part.centre for part in self.parts])[self.origin]

    @cached_property
    def spread(self) -> Floats:
        return np.array([part.spread for part in self.parts])[self.origin]

    def transform(self, columns: Sequence[Column], rows: Ints) -> Floats:
        """The C-ordered matrix (rows, features), from columns that are coded like the fitted ones."""
        return np.ascontiguousarray(self.by_feature(columns, rows).T)

    def by_feature(self, columns: Sequence[Column], rows: Ints) -> Floats:
        """Its transpose (features, rows), which takes half the time and memory."""
        width = len(self.origin)
        if width * len(rows) > MOST_CELLS:
            raise InputError(
                _(
                    "These features make {width:,} columns for {rows:,} rows, over the limit of "
                    "{most:,} cells. Leave out the columns with many categories.",
                    width=width,
                    rows=len(rows),
                    most=MOST_CELLS,
                )
            )
        by_feature = np.empty((width, len(rows)))
        bounds = np.searchsorted(self.origin, np.arange(len(self.parts) + 1))
        for index, (part, column) in enumerate(zip(self.parts, columns, strict=True)):
            part.encode(column, rows, by_feature[bounds[index] : bounds[index + 1]])
        return by_feature

    def to_units(self, x: Floats) -> Floats:
        """Scaled features back in the data's own units."""
        return x * self.spread + self.centre

    def from_units(self, values: Floats) -> Floats:
        return (values - self.centre) / self.spread
