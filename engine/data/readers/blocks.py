"""Parses the regular middle of a long delimited file at the speed of pandas."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.arrays import Ints
from engine.data.import_options import DECIMAL_MARKS, ImportOptions
from engine.data.readers.grid import Cells, Grid
from engine.data.spelling import MOST_EXACT_DIGITS, is_missing_among_values, read_number

SAMPLE_STRINGS = 20


@dataclass(frozen=True)
class BlockParser:
    separator: str
    quotes: bool
    width: int
    decimal: str
    wordy: frozenset[int]  # the columns that are not expected to hold plain numbers
    missing: frozenset[str]

    @classmethod
    def like(cls, head: Grid, separator: str, quotes: bool, options: ImportOptions) -> "BlockParser":
        """A parser for blocks that resemble the start of the file."""
        width = int(np.median(head.lengths[head.lengths > 0])) if head.lengths.any() else 0
        samples = [column.strings[-SAMPLE_STRINGS:] for column in head.columns[:width]]
        readings = np.array([read_number(text)[:2] for sample in samples for text in sample]).reshape(-1, 2)
        points, commas = np.count_nonzero(~np.isnan(readings), axis=0)
        decimal = options.decimal or ("comma" if commas > points and separator != "," else "point")
        missing = {
            text for column in head.columns for text in column.strings if is_missing_among_values(text)
        }
        wordy = [
            at
            for at, sample in enumerate(samples)
            if 2 * sum(text[-1].isdigit() and text.strip("+-.,0123456789eE") == "" for text in sample)
            < len(set(sample) - missing) - 1
        ]
        return cls(separator, quotes, width, decimal, frozenset(wordy), frozenset(missing - {*options.keep}))

    def parse(self, block: bytes, written: int | None = None) -> Grid | None:
        """The block's cells, with column `written` as strings. None unless each row has `width` cells."""
        letters = np.frombuffer(block, np.uint8)
        is_separator = letters == ord(self.separator)
        if self.quotes and b'"' in block:
            is_separator &= ~np.logical_xor.accumulate(letters == ord('"'))
        # NumPy first, since a search of the bytes would hold up the other threads.
        ends_empty = self.width == 1 or (is_separator[:-1] & (letters[1:] == ord("\n"))).any()
        if ends_empty and self._has_empty_row(block):
            return None
        try:
            if written is not None:
                found = self._strings(block, [written] if written < self.width else [0])
                count = len(next(iter(found.values())))
                columns = [
                    found.get(at, Cells.of_numbers(np.broadcast_to(np.nan, count)))
                    for at in range(self.width)
                ]
            else:
                columns = self._columns(block, self.wordy | self._zero_padded(letters, is_separator))
        except (ValueError, OverflowError):
            return None
        count = len(columns[0])
        if len(columns) != self.width or np.count_nonzero(is_separator) != count * (self.width - 1):
            return None
        widths = np.broadcast_to(np.int32(self.width), count)
        return Grid(columns, widths, widths)

    def _has_empty_row(self, block: bytes) -> bool:
        row = (self.separator * (self.width - 1) + "\n").encode()
        return block.startswith(row) or b"\n" + row in block

    def _zero_padded(self, letters: Ints, is_separator: np.ndarray) -> set[int]:
        """The columns in which some cell starts like 007, which pandas would read as 7."""
        follows_break = letters[:-2] <= ord('"')
        follows_break |= is_separator[:-2]
        is_leading_zero = letters[:-1] == ord("0")
        is_leading_zero[1:] &= follows_break
        places = np.flatnonzero(is_leading_zero)
        places = places[letters[places + 1] - np.uint8(ord("0")) < 10]
        if len(places) == 0:
            return set()
        separators = np.flatnonzero(is_separator)
        line_ends = np.flatnonzero(np.concatenate([[True], letters == ord("\n")]))
        line_starts = line_ends[np.searchsorted(line_ends, places, "right") - 1]
        passed = np.searchsorted(separators, places)
        # A quoted line break can precede the cell, so count from the row's start as well as the line's.
        columns = np.concatenate(
            [passed - np.searchsorted(separators, line_starts), passed % max(self.width - 1, 1)]
        )
        return set(np.unique(columns).tolist())

    def _columns(self, block: bytes, wordy: Iterable[int]) -> list[Cells]:
        wordy = set(wordy)
        frame = self._frame(
            block,
            dtype=dict.fromkeys(wordy, object),
            na_values={at: {"", *self.missing} for at in range(self.width) if at not in wordy},
            decimal=DECIMAL_MARKS[self.decimal],
        )
        columns = {}
        for at, series in frame.items():
            values = series.to_numpy()
            if at in wordy:
                columns[at] = _factorised(values)
            elif values.dtype.kind in "if" and not (np.abs(values) >= 10**MOST_EXACT_DIGITS).any():
                columns[at] = Cells.of_numbers(values.astype(float, copy=False))
        if others := [at for at in frame if at not in columns]:
            columns |= self._strings(block, others)
        return [columns[at] for at in frame]

    def _strings(self, block: bytes, columns: list[Any]) -> dict[Any, Cells]:
        frame = self._frame(block, usecols=columns, dtype=object, na_filter=False)
        return {at: _factorised(series.to_numpy()) for at, series in frame.items()}

    def _frame(self, block: bytes, **settings: Any) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(block),
            sep=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE,
            header=None,
            skipinitialspace=self.separator != " ",
            skip_blank_lines=False,
            keep_default_na=False,
            low_memory=False,
            **settings,
        )


def _factorised(values: np.ndarray) -> Cells:
    codes, strings = pd.factorize(values)
    return Cells.of_codes(codes.astype(np.int32), strings.tolist())
