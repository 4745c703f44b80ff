"""Reads a column's cells as numbers or as dates, where nearly all of them are."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.readers.grid import Cells
from engine.data.spelling import is_code, is_missing_among_values, read_date, read_number

SAMPLE_STRINGS = 100
MOST_CATEGORIES = 12


@dataclass(frozen=True)
class Values:
    """The two readings of each string: by decimal point or comma, or by day or month first."""

    kind: Literal["number", "date"]
    cells: Cells
    readings: Floats  # (strings, 2), with NaN where a reading does not fit
    unit: str = ""
    lacks_unit: bool = False  # some cells have the unit and others do not

    @cached_property
    def votes(self) -> Ints:
        """For each reading, the cells that only it fits."""
        fits = ~np.isnan(self.readings)
        return self.cells.counts @ (fits & ~fits[:, ::-1])

    @cached_property
    def is_ambiguous(self) -> Bools:
        first, second = self.readings.T
        return (first < second) | (first > second)

    @cached_property
    def is_unread(self) -> Bools:
        return np.isnan(self.readings[:, 0]) & np.isnan(self.readings[:, 1])

    @cached_property
    def is_odd(self) -> Bools:
        """The strings that are neither values nor ways to write "missing"."""
        is_odd = self.is_unread.copy()
        is_odd[is_odd] = [
            not is_missing_among_values(self.cells.strings[at]) for at in np.flatnonzero(is_odd)
        ]
        return is_odd

    @property
    def read_count(self) -> int:
        return self.cells.number_count * (self.kind == "number") + int(
            self.cells.counts[~self.is_unread].sum()
        )

    @property
    def odd_count(self) -> int:
        return self.cells.number_count * (self.kind == "date") + int(self.cells.counts[self.is_odd].sum())

    @cached_property
    def fits(self) -> bool:
        """Whether the odd cells are few, and are slips rather than a category such as "5 or more"."""
        odd, read = self.odd_count, self.read_count
        if odd == 0:
            return read > 0
        if 3 * odd > read or odd > max(2, (odd + read) // 10):
            return False
        is_category = self.cells.counts[self.is_odd].max(initial=0) >= max(3, read // 100)
        return not (is_category and len(np.unique(self.under(0))) <= MOST_CATEGORIES)

    def under(self, reading: int, final: bool = False) -> Floats:
        """A value for each cell, by the given reading wherever that fits. `final` reuses the cells' array."""
        if not self.cells.strings:
            return self.cells.numbers
        chosen, other = self.readings[:, reading], self.readings[:, 1 - reading]
        values = self.cells.numbers if self.kind == "number" else np.full(len(self.cells), np.nan)
        values = values if final and values.flags.writeable else values.copy()
        rows = np.flatnonzero(self.cells.codes >= 0)
        values[rows] = np.where(np.isnan(chosen), other, chosen)[self.cells.codes[rows]]
        return values


def read_values(cells: Cells) -> Values | None:
    """The column as numbers or dates, if about half or more of it can be read so."""
    if cells.number_count or _is_likely(cells, lambda text: read_number(text)[:2]):
        numbers = _numbers(cells)
        if numbers is None or numbers.read_count >= numbers.odd_count:
            return numbers
    if _is_likely(cells, read_date):
        return Values("date", cells, np.array([read_date(text) for text in cells.strings]))
    return None


def _is_likely(cells: Cells, read: Callable[[str], tuple[float, float]]) -> bool:
    """Judged on cells from the whole length, to spare parsing every name in a long column."""
    codes = cells.codes[cells.codes >= 0]
    texts = (cells.strings[code] for code in codes[:: 1 + len(codes) // SAMPLE_STRINGS].tolist())
    readings = [read(text) for text in texts if not is_missing_among_values(text)]
    return 3 * sum(first == first or second == second for first, second in readings) >= len(
        readings
    ) and bool(len(codes))


def _numbers(cells: Cells) -> Values | None:
    """None for codes such as 007."""
    spelled = [read_number(text) for text in cells.strings]
    readings = np.array([each[:2] for each in spelled]).reshape(-1, 2)
    is_whole = not (np.modf(readings)[0] > 0).any()
    if is_whole and any(map(is_code, cells.strings)) and not (np.modf(cells.numbers)[0] > 0).any():
        return None
    units = np.array([each[2] for each in spelled], object)
    if not units.any():
        return Values("number", cells, readings)
    counts = {unit: int(cells.counts[units == unit].sum()) for unit in set(units) if unit}
    unit = max(sorted(counts), key=counts.__getitem__)
    bare = cells.number_count + int(
        cells.counts[(units == "") & (np.nan_to_num(readings) != 0).any(axis=1)].sum()
    )
    if counts[unit] <= bare:
        unit = ""
    is_other = (units != unit) & (units != "")
    readings[is_other] = np.nan
    return Values("number", cells, readings, unit, lacks_unit=bool(unit and bare))
