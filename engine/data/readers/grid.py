"""Cells before they have a type: what delimited files and sheets are both read into."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from unicodedata import normalize

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.limits import require_size
from engine.data.table import number_text

CACHED_CELLS = 1 << 16  # counted at a time, so that no copy of a whole column is made
PADDING = " \t\r\n\xa0\u3000\u200b\ufeff"


def factorised(strings: Sequence[str]) -> tuple[Ints, list[str]]:
    """A code for each string, and the distinct strings in order of appearance."""
    code_of = {string: code for code, string in enumerate(dict.fromkeys(strings))}
    return np.fromiter(map(code_of.__getitem__, strings), np.int32, len(strings)), list(code_of)


def _tidy(string: str) -> str:
    return normalize("NFC", string.strip(PADDING)).replace("\xa0", " ")


@dataclass(frozen=True)
class Cells:
    """A column of cells. Each is `strings[code]`; or, where the code is -1, a number or empty (NaN)."""

    codes: Ints
    strings: list[str]
    numbers: Floats

    @classmethod
    def of_codes(cls, codes: Ints, strings: list[str]) -> "Cells":
        return cls(codes, strings, np.broadcast_to(np.nan, len(codes)))

    @classmethod
    def of_numbers(cls, numbers: Floats) -> "Cells":
        return cls(np.broadcast_to(np.int32(-1), len(numbers)), [], numbers)

    @classmethod
    def of_values(cls, values: Sequence[object]) -> "Cells":
        """From the mixed contents of a spreadsheet's or DataFrame's column."""
        numbers = np.array([value if type(value) in (float, int) else np.nan for value in values], float)
        texts = ["" if value is None or type(value) in (float, int) else str(value) for value in values]
        return cls.joined([cls(*factorised(texts), numbers)])

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        """The parts end to end, with the padding round each string removed."""
        stripped = [_tidy(string) for part in parts for string in part.strings]
        recode, strings = factorised(["", *stripped])
        codes, start = [], 1
        for part in parts:
            stop = start + len(part.strings)
            own = np.append(recode[start:stop] - 1, np.int32(-1))
            codes.append(own[part.codes] if part.strings else part.codes)
            start = stop
        return cls(np.concatenate(codes), strings[1:], np.concatenate([part.numbers for part in parts]))

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def counts(self) -> Ints:
        """How many cells hold each string."""
        counts = np.zeros(len(self.strings), np.int64)
        stride = max(CACHED_CELLS, len(self.strings))
        for start in range(0, len(self) if self.strings else 0, stride):
            codes = self.codes[start : start + stride]
            counts += np.bincount(codes[codes >= 0], minlength=len(counts))
        return counts

    @cached_property
    def number_count(self) -> int:
        return len(self) - int(np.count_nonzero(np.isnan(self.numbers)))

    @property
    def filled(self) -> Bools:
        return (self.codes >= 0) | ~np.isnan(self.numbers)

    def text(self, row: int) -> str:
        if (code := self.codes[row]) >= 0:
            return self.strings[code]
        number = float(self.numbers[row])
        return number_text(number) if number == number else ""

    def take(self, rows: Ints | slice) -> "Cells":
        taken = Cells(self.codes[rows], self.strings, self.numbers[rows])
        return taken.only(taken.counts > 0)

    def only(self, kept: Bools) -> "Cells":
        """With the cells emptied whose strings are not marked."""
        if kept.all():
            return self
        if not kept.any():
            return Cells.of_numbers(self.numbers)
        recode = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1).astype(np.int32)
        strings = [self.strings[code] for code in np.flatnonzero(kept).tolist()]
        return Cells(recode[self.codes], strings, self.numbers)

    def as_strings(self) -> "Cells":
        """With the numbers written out."""
        if not self.number_count:
            return self
        is_number = ~np.isnan(self.numbers)
        distinct, positions = np.unique(self.numbers[is_number], return_inverse=True)
        codes = self.codes.copy()
        codes[is_number] = len(self.strings) + positions
        return Cells.joined([Cells.of_codes(codes, [*self.strings, *map(number_text, distinct.tolist())])])


@dataclass(frozen=True)
class Grid:
    columns: list[Cells]
    filled: Ints  # the number of cells in each row that hold something
    lengths: Ints  # the number of cells that each row was written with
    # Long files parse numbers early, under this decimal mark. `written` gives a column's own spelling back.
    early_decimal: str = ""
    written: Callable[[int], Cells] | None = None

    @classmethod
    def of_columns(cls, columns: list[Cells], lengths: Ints) -> "Grid":
        filled = np.zeros(len(lengths), np.int32)
        for column in columns:
            filled += column.filled
        return cls(columns, filled, lengths)

    @classmethod
    def of_records(cls, records: Sequence[Sequence[str]]) -> "Grid":
        lengths = np.fromiter(map(len, records), np.int32, len(records))
        require_size(len(records), int(lengths.max(initial=0)))
        by_column: Iterable[Sequence[str]] = zip_longest(*records, fillvalue="")
        return cls.of_columns(
            [Cells.joined([Cells.of_codes(*factorised(each))]) for each in by_column], lengths
        )

    def __len__(self) -> int:
        return len(self.filled)

    def row(self, row: int) -> list[str]:
        return [column.text(row) for column in self.columns]
