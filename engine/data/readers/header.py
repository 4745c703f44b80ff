"""The row of names, with the titles above it and the units below."""

import re
from collections.abc import Iterable
from itertools import accumulate, takewhile

import numpy as np

from engine.data.readers.reading import Reading, quoted_list
from engine.data.readers.survey import NOTE, Survey, is_word
from engine.data.spelling import is_value, read_number
from engine.errors import Fix, InputError
from engine.text import _

MOST_TITLE_ROWS = 300
MOST_PREAMBLE_ROWS = 15
LONGEST_NAME = 60
NO_UNITS = re.compile(r"[-=–—]+(?: [-=–—]+)+")  # a row of units with none to give


def find_header(survey: Survey, reading: Reading) -> tuple[int | None, list[str], int]:
    """The header row, if any; a name or "" for each column; and the row on which the data starts."""
    unnamed = [""] * len(survey.grid.columns)
    if (given := reading.options.header) is not None:
        if given > len(survey.grid):
            raise InputError(
                _("The header cannot be row {row}: the last row is {last}.", row=given, last=len(survey.grid))
            )
        return (given - 1, survey.row(given - 1), given) if given else (None, unnamed, 0)
    top = _after_preamble(survey, survey.used[:MOST_TITLE_ROWS].tolist())
    header, start = _top_of_values(survey, top, reading) if survey.valued else _top_of_words(survey, top)
    if header is None:
        reading.inform(_("No row of names was found, so the columns are numbered."), _names_from(start))
        _mention_titles(survey, start, reading)
        return None, unnamed, start
    first, names = header, survey.row(header)
    for upper in (header, header - 1):
        if upper in top and upper + 1 in top and (joined := _joined_names(survey, upper)):
            first, header, names, start = upper, upper + 1, joined, max(start, upper + 2)
            reading.inform(
                _("The names were joined from rows {upper} and {lower}.", upper=upper + 1, lower=upper + 2),
                _names_from(header),
            )
            break
    _mention_titles(survey, first, reading)
    if skipped := [survey.line(row) for row in range(header + 1, start)]:
        reading.inform(
            _("Rows below the names hold no data and were skipped: {rows}.", rows=quoted_list(skipped, 2)),
            Fix(_("Keep those rows"), {"header": header + 1}),
        )
    return header, names, start


def _names_from(row: int) -> Fix:
    return Fix(_("Use row {row} as names", row=row + 1), {"header": row + 1})


def _mention_titles(survey: Survey, end: int, reading: Reading) -> None:
    if titles := survey.used[survey.used < end].tolist():
        lines = quoted_list([survey.line(row) for row in titles], most=2)
        reading.inform(
            _("Rows above the table were skipped: {rows}.", rows=lines),
            _names_from(titles[0]) if survey.is_wide(titles[0]) else None,
        )


def _joined_names(survey: Survey, row: int) -> list[str] | None:
    """Two rows share the names if each fills gaps in the other, as "Marks" spans "Maths" and "Art"."""
    upper = survey.row(row)
    lower = ["" if below == above else below for above, below in zip(upper, survey.row(row + 1), strict=True)]
    if (
        survey.shape(row + 1).values
        or survey.shape(row).inside < 2
        or not all(upper[at] or lower[at] for at in survey.columns)
        or not any(upper[at] and not lower[at] for at in survey.columns)
        or not any(lower[at] and not upper[at] for at in survey.valued)
    ):
        return None
    groups: Iterable[str] = accumulate(upper, lambda left, own: own or left)
    return [
        f"{group} {below}" if below else above
        for group, above, below in zip(groups, upper, lower, strict=True)
    ]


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
            survey.row(first)[at][:1].isalpha() and is_word(survey.row(first)[at]) for at in survey.valued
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
    is_dashes = header + 1 in top[:-1] and bool(NO_UNITS.fullmatch(survey.line(header + 1)))
    start = header + 1 + (is_units or is_dashes)
    while is_units and start in above and survey.shape(start).words > 0 == survey.shape(start).values:
        start += 1  # survey tools write a third row
    return header, start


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
