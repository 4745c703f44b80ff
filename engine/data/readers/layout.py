"""Where the table lies in a grid: its header, its rows, and the titles and notes around it."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

import numpy as np

from engine.arrays import Ints
from engine.data.readers.grid import Grid
from engine.data.readers.reading import Reading, quoted, quoted_list
from engine.data.spelling import is_missing_among_values, is_value, read_number
from engine.errors import Fix, InputError
from engine.text import _, listing

SAMPLE_ROWS = 40
MOST_TITLE_ROWS = 300
MOST_PREAMBLE_ROWS = 15
MOST_NOTE_ROWS = 40
LONGEST_NAME = 60
NOTE = re.compile(r"#|//|\*|©|\(\d+ rows?|(?:notes?|sources?|data source)\b|注|备注|来源|数据来源|说明", re.I)
RULE = re.compile(r"[-=–—]+(?: [-=–—]+)+")  # an underline, or a row of units with none to give
TOTAL = re.compile(r"(?:(?:grand )?totals?|sum|average|mean|summe|合计|总计|平均值?)[:：]?", re.I)


@dataclass(frozen=True)
class Layout:
    names: list[str]  # one for each column of the grid, empty where there is none
    rows: Ints


@dataclass(frozen=True)
class Shape:
    """What one row holds in the table's columns."""

    inside: int  # filled cells
    outside: int  # filled cells beyond the table's columns
    values: int  # numbers, dates and missing marks, in the columns that hold numbers or dates
    words: int  # anything else in those columns


class Survey:
    """What a typical row looks like, judged from rows spread over the whole grid."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.row = cache(grid.row)
        self.shape = cache(self._shape)
        self.used = np.flatnonzero(grid.filled)
        usual = np.quantile(grid.filled[self.used[:: 1 + len(self.used) // 1000]], 0.7, method="lower")
        wide = np.flatnonzero(2 * grid.filled > usual)
        count = min(len(wide), max(10, min(SAMPLE_ROWS, 40_000 // len(grid.columns))))
        self.sampled = wide[np.linspace(0, len(wide) - 1, count).round().astype(int)].tolist()
        self.sample = [
            [text for text in column if text] for column in zip(*map(self.row, self.sampled), strict=True)
        ]
        self.columns = [at for at, texts in enumerate(self.sample) if 4 * len(texts) >= count]
        self.usual = min(int(usual), len(self.columns))
        self.valued = []
        for at in self.columns:
            texts = [text for text in self.sample[at] if not is_missing_among_values(text)]
            if texts and 2 * sum(map(is_value, texts)) >= len(texts):
                self.valued.append(at)

    def _shape(self, row: int) -> Shape:
        texts = self.row(row)
        inside = sum(bool(texts[at]) for at in self.columns)
        judged = [texts[at] for at in self.valued if texts[at]]
        words = sum(map(_is_word, judged))
        values = len(judged) - words if not words or any(map(is_value, judged)) else 0
        return Shape(inside, sum(map(bool, texts)) - inside, values, words)

    def is_wide(self, row: int) -> bool:
        return 2 * self.shape(row).inside > self.usual

    def is_data(self, row: int) -> bool:
        return self.is_wide(row) and self.shape(row).values > self.shape(row).words

    def is_all_words(self, row: int) -> bool:
        return self.is_wide(row) and self.shape(row).words > 0 == self.shape(row).values

    def first_text(self, row: int) -> str:
        return next(filter(None, self.row(row)), "")

    def line(self, row: int) -> str:
        return " ".join(filter(None, self.row(row)))


def find_layout(grid: Grid, reading: Reading) -> Layout:
    if not grid.filled.any():
        raise InputError(_("There is no table here: every cell is empty."))
    survey = Survey(grid)
    header, start = _top(survey, reading)
    reading.found["header"] = 0 if header is None else header + 1
    rows: Ints = survey.used[survey.used >= start]
    names = [""] * len(grid.columns) if header is None else survey.row(header)
    rows = _without_footer(survey, rows, reading)
    gaps = int(rows[-1] - start + 1 - len(rows)) if len(rows) else 0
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


def _is_full(grid: Grid, column: int, rows: Ints) -> bool:
    return bool(grid.columns[column].filled[rows].mean() > 0.5)


def _top(survey: Survey, reading: Reading) -> tuple[int | None, int]:
    """The header row, if any, and the row on which the data starts."""
    if (given := reading.options.header) is not None:
        if given > len(survey.grid):
            raise InputError(
                _("The header cannot be row {row}: the last row is {last}.", row=given, last=len(survey.grid))
            )
        return (given - 1 if given else None), given
    top = _after_preamble(survey, survey.used[:MOST_TITLE_ROWS].tolist())
    header, start = _top_of_values(survey, top, reading) if survey.valued else _top_of_words(survey, top)
    if header is None:
        reading.inform(
            _("No row of names was found, so the columns are numbered."),
            Fix(_("Use row {row} as names", row=start + 1), {"header": start + 1}),
        )
    if titles := survey.used[survey.used < (start if header is None else header)].tolist():
        reading.inform(
            _(
                "Rows above the table were skipped: {rows}.",
                rows=quoted_list([survey.line(row) for row in titles], most=2),
            ),
            Fix(_("Use row {row} as names", row=titles[0] + 1), {"header": titles[0] + 1})
            if survey.is_wide(titles[0])
            else None,
        )
    if header is not None and start == header + 2:
        reading.inform(
            _(
                "The row below the names holds no data and was skipped: {row}.",
                row=quoted(survey.line(start - 1)),
            ),
            Fix(_("Keep that row"), {"header": header + 1}),
        )
    return header, start


def _after_preamble(survey: Survey, top: list[int]) -> list[int]:
    """Lines such as "Year, 2020" look like data, but an empty row and then a row of names follow them."""
    for at in range(1, min(MOST_PREAMBLE_ROWS, len(top) - 1)):
        row = top[at]
        is_fresh = row > top[at - 1] + 1 and survey.row(row) not in map(survey.row, top[:at])
        if is_fresh and survey.is_all_words(row) and survey.shape(row).inside >= survey.usual:
            is_under_names = survey.is_all_words(top[0]) and survey.shape(top[0]).inside >= survey.usual > 2
            if at == 1 and top[2] == row + 1:  # the only gap follows the first row, so that is a title
                is_under_names = False
            return top if is_under_names or NOTE.match(survey.first_text(row)) else top[at:]
    return top


def _top_of_values(survey: Survey, top: list[int], reading: Reading) -> tuple[int | None, int]:
    above = list(takewhile(lambda row: not survey.is_data(row), top))
    below = top[len(above) :]

    def merit(row: int) -> tuple[int, int]:
        shape, text = survey.shape(row), survey.first_text(row)
        is_remark = text.startswith(("#", "%", "//")) or text.endswith(":")
        # A units row may follow the names, so the earlier of two equal rows wins, except among titles.
        return shape.inside - shape.outside, row if is_remark or survey.usual == 1 else len(
            survey.grid
        ) * 2 - row

    named = [row for row in above if survey.shape(row).words and 2 * survey.shape(row).inside >= survey.usual]
    header = max(named, key=merit, default=None)
    if (
        header is not None
        and survey.shape(header).inside < min(2, survey.usual)
        and survey.row(header)[survey.columns[0]]
    ):
        header = None  # a title over two columns
    if below and (header is None or merit(header)[0] < survey.usual - 1):
        first = below[0]
        if any(
            survey.row(first)[at][:1].isalpha() and _is_word(survey.row(first)[at]) for at in survey.valued
        ):
            return first, first + 1
        if _names_by_number(survey, below):
            reading.inform(
                _("Row {row} holds numbers or dates, but was taken as the column names.", row=first + 1),
                Fix(_("Read it as data"), {"header": 0}),
            )
            return first, first + 1
    if header is None:
        return None, next((row for row in above if survey.shape(row).values), (below or top)[0])
    is_units = header + 1 in named and survey.shape(header + 1).values == 0 and bool(below)
    is_units = is_units and (survey.shape(header + 1).words > 1 or "(" in survey.line(header + 1))
    is_ruled = header + 1 in top[:-1] and bool(RULE.fullmatch(survey.line(header + 1)))
    return header, header + 1 + (is_units or is_ruled)


def _is_word(text: str) -> bool:
    return not (is_value(text) or is_missing_among_values(text))


def _names_by_number(survey: Survey, rows: list[int]) -> bool:
    """Whether the first row holds years, dates or evenly spaced numbers, unlike the rows below."""
    if len(rows) < 2:
        return False
    first, *others = (
        np.array([read_number(survey.row(row)[at])[0] for at in survey.valued]) for row in rows[:6]
    )
    rest = np.array(others)
    if np.isnan(first).sum() > max(1, np.isnan(rest).sum(axis=1).max()):
        return all(is_value(survey.row(rows[0])[at]) for at in survey.valued) and np.isnan(first).all()
    first, rest = first[~np.isnan(first)], rest[:, ~np.isnan(first)]
    steps = np.diff(first)
    if len(first) == 0 or not ((steps > 0).all() or (steps < 0).all()):
        return False
    is_year = (first >= 1800) & (first <= 2100) & (first % 1 == 0)
    if is_year.all() and len(survey.columns) > 1:
        return bool(((rest < 1500) | (rest > 2500) | (rest % 1 > 0)).mean() > 0.5)
    is_even = len(first) > 1 and np.allclose(steps, steps[0]) and not np.allclose(np.diff(rest[0]), steps[0])
    counts_from_zero = first[0] == 0 and first[-1] == len(first) - 1 and (rest % 1 > 0).any(axis=0).all()
    return bool(is_even and (len(first) >= 5 or counts_from_zero))


def _top_of_words(survey: Survey, top: list[int]) -> tuple[int | None, int]:
    """With no numbers to go by, a row is data if its words come again below, or if it is a sentence."""
    full = (
        row
        for row in top
        if survey.shape(row).inside + (not survey.row(row)[survey.columns[0]]) >= survey.usual
    )
    first = next((row for row in full if not survey.first_text(row).startswith("# ")), top[0])
    texts = survey.row(first)
    again = 0
    for at in survey.columns:
        cells = survey.grid.columns[at]
        again += bool(cells.codes[first] >= 0 and cells.counts[cells.codes[first]] > 1)
    is_repeated = sum(survey.row(row) == texts for row in top) > 1 and len(set(texts)) == len(texts) > 2
    is_sentence = any(len(text) > LONGEST_NAME or len(text.split()) > 4 or "。" in text for text in texts)
    is_data = (2 * again >= len(survey.columns) and not is_repeated) or (is_sentence and survey.usual <= 2)
    return (None, first) if is_data else (first, first + 1)


def _without_footer(survey: Survey, rows: Ints, reading: Reading) -> Ints:
    count = reading.options.footer
    if count is None:
        count = (
            0
            if reading.head_only and len(rows) > 500
            else _note_count(survey, rows[-MOST_NOTE_ROWS:].tolist())
        )
        if count:
            reading.warn(
                _(
                    "Rows below the table were skipped as notes or totals: {rows}.",
                    rows=quoted_list([survey.line(row) for row in rows[-count:].tolist()], most=2),
                ),
                Fix(_("Keep those rows"), {"footer": 0}),
            )
    reading.found["footer"] = count
    return rows[: max(len(rows) - count, 0)]


def _note_count(survey: Survey, rows: list[int]) -> int:
    def is_after_gap(row: int) -> bool:
        return not survey.grid.filled[row - 1]

    def is_thin(row: int) -> bool:
        if not survey.is_wide(row):
            return survey.shape(row).values == 0
        is_marked = bool(NOTE.match(survey.first_text(row)))
        return (survey.is_all_words(row) and (is_marked or is_after_gap(row))) or survey.shape(
            row
        ).outside > 1

    def is_note(row: int) -> bool:
        text, is_cut_short = survey.first_text(row), survey.grid.lengths[row] < survey.usual
        return bool(survey.shape(row).words or NOTE.match(text) or (is_cut_short and " " in text))

    end = len(rows)
    for at in range(len(rows) - 1, 0, -1):  # all that follows a gap, if none of it is a full row of data
        if survey.is_data(rows[at]) or (survey.is_wide(rows[at]) and not survey.valued):
            break
        if is_after_gap(rows[at]):
            end = at
    thin = list(takewhile(is_thin, rows[end - 1 : 0 : -1]))
    if any(map(is_note, thin)):
        end -= len(thin)
    while end > 2 and survey.usual > 1 and _is_total(survey, rows[end - 1]):
        end -= 1
    return len(rows) - end


def _is_total(survey: Survey, row: int) -> bool:
    text = survey.first_text(row)
    cells = survey.grid.columns[survey.row(row).index(text)]
    return (
        bool(TOTAL.fullmatch(text)) and survey.shape(row).values > 0 and cells.counts[cells.codes[row]] == 1
    )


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
