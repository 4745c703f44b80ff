"""Where the table lies in a grid: its header, its rows, and the titles and notes around it."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Ints
from engine.data.readers.footer import MOST_NOTE_ROWS, without_footer
from engine.data.readers.grid import Grid
from engine.data.readers.header import MOST_TITLE_ROWS, find_header
from engine.data.readers.reading import Reading, quoted
from engine.data.readers.survey import Survey
from engine.errors import InputError
from engine.text import _, listing

RULE = re.compile(r"[+:]?[-=—]{3,}[-=—+: ]*")


@dataclass(frozen=True)
class Layout:
    names: list[str]  # one for each column of the grid, empty where there is none
    rows: Ints


def find_layout(grid: Grid, reading: Reading) -> Layout:
    rules = _rules(grid, reading)
    filled = grid.filled.copy()
    filled[rules] = 0
    if not filled.any():
        raise InputError(_("There is no table here: every cell is empty."))
    survey = Survey(replace(grid, filled=filled))
    header, names, start = find_header(survey, reading)
    reading.found["header"] = 0 if header is None else header + 1
    rows: Ints = survey.used[survey.used >= start]
    rows = without_footer(survey, rows, reading)
    last = int(rows[-1]) if len(rows) else start - 1
    gaps = last + 1 - start - len(rows) - sum(start <= row < last for row in rules)
    if len(grid.columns) == 1 and survey.valued and 2 * gaps < len(rows):
        rows = np.arange(start, rows[-1] + 1)  # in a lone column, an empty row is a missing value
    elif gaps:
        reading.inform(_("Empty rows inside the table were skipped: {count:,}.", count=gaps))
    if header is not None and len(rows):
        rows = _without_repeats(grid, header, rows, reading)
        named = grid.lengths[header]
        if len(rows) and grid.lengths[rows].min() == named + 1 and _is_full(grid, named, rows):
            names = ["", *names[:-1]]  # R writes no name above its row names
        if reading.found.get("separator") == "space":
            names = [name.removeprefix("#") for name in names]
    _mention_uneven_rows(grid, rows, reading)
    return Layout(names, rows)


def _rules(grid: Grid, reading: Reading) -> list[int]:
    """The lines that Markdown, databases and reports draw under the names and round the table."""
    if len(grid.columns) == 1:  # there, dashes are a missing value
        return []
    used = np.flatnonzero(grid.filled)
    rules = [
        row
        for row in np.union1d(used[:MOST_TITLE_ROWS], used[-MOST_NOTE_ROWS:]).tolist()
        if all(RULE.fullmatch(text) for cells in grid.columns if (text := cells.text(row)))
    ]
    if rules:
        line = quoted(" ".join(grid.row(rules[0])))
        reading.inform(_("Lines such as {line} were skipped: {count:,}.", line=line, count=len(rules)))
    return rules


def _is_full(grid: Grid, column: int, rows: Ints) -> bool:
    return bool(grid.columns[column].filled[rows].mean() > 0.5)


def _without_repeats(grid: Grid, header: int, rows: Ints, reading: Reading) -> Ints:
    """Files that were joined end to end repeat their header."""
    named = [cells for cells in grid.columns if cells.codes[header] >= 0]
    if len(named) < 2 or any(cells.counts[cells.codes[header]] == 1 for cells in named[:3]):
        return rows
    is_repeat = np.ones(len(rows), bool)
    for cells in named:
        is_repeat &= cells.codes[rows] == cells.codes[header]
    if count := int(is_repeat.sum()):
        reading.inform(_("Rows that repeat the column names were skipped: {count:,}.", count=count))
    return rows[~is_repeat]


def _mention_uneven_rows(grid: Grid, rows: Ints, reading: Reading) -> None:
    lengths = np.maximum(grid.lengths[rows], 1)
    if len(rows) == 0 or lengths.min() == lengths.max():
        return
    usual = Counter(lengths[:: 1 + len(rows) // 1000].tolist()).most_common(1)[0][0]
    is_uneven = lengths < usual
    for cells in grid.columns[usual:]:
        is_uneven |= cells.filled[rows]
    if uneven := [str(row + 1) for row in np.flatnonzero(is_uneven).tolist()]:
        reading.warn(
            _(
                "Most rows have {usual} cells. These rows do not, so values may be misplaced: {rows}.",
                usual=usual,
                rows=listing(uneven),
            )
        )
