"""Points out what looks wrong in typed columns, and changes nothing."""

import re
from collections import defaultdict
from collections.abc import Sequence
from unicodedata import normalize

import numpy as np

from engine.data.readers.reading import Reading, quoted_list
from engine.data.spelling import DATE_NAME, DAY_NUMBERS, TOTAL
from engine.data.table import Column, number_text
from engine.errors import Fix
from engine.text import _, listing

LOW_CODES = (-9, -99, -200, -888, -999, -9999, -99999, -999999, -99.9, -99.99, -999.9, -999.99, -9999.9)
HIGH_CODES = (99, 999, 9999, 99999, 999999, 9999999, 999.9, 9999.9)
SUM = re.compile("total|计", re.I)
MOST_COMPARED_LEVELS = 200
MOST_SUMMED_ROWS = 20_000  # totals are found in reports, which are short


def check_columns(columns: Sequence[Column], reading: Reading) -> None:
    suspects = defaultdict(list)
    for column in columns:
        if column.is_numeric and column.role != "label":
            for code in _missing_codes(column):
                suspects[number_text(code)].append(column.name)
    for text, names in suspects.items():
        reading.warn(
            _(
                "{code} lies far from the other values of {names}. It may be a code for “missing”.",
                code=text,
                names=quoted_list(names),
            ),
            Fix(_("Treat {code} as missing", code=text), {"missing": [*reading.options.missing, text]}),
        )
    if serials := [column.name for column in columns if _may_be_day_numbers(column)]:
        reading.warn(
            _(
                "The numbers in {names} may be spreadsheet dates. If so, make their type date and time.",
                names=quoted_list(serials),
            )
        )
    if twins := [each for column in columns if column.type == "nominal" for each in _twins(column)]:
        reading.warn(
            _(
                "These look alike, but count as different categories: {values}.",
                values=listing(twins, 3),
            )
        )
    if empty := [column.name for column in columns if "sheet" in reading.found and _is_empty(column)]:
        reading.warn(
            _(
                "These columns are empty: {names}. If they hold formulas, save the file in Excel first.",
                names=quoted_list(empty),
            )
        )
    _mention_totals(columns, reading)


def _is_empty(column: Column) -> bool:
    return column.missing_count == len(column.values) > 0


def _mention_totals(columns: Sequence[Column], reading: Reading) -> None:
    """Rows that are called a total, and a first or last row that is the sum of the others."""
    numbers = [column.values for column in columns if column.is_numeric and column.role != "label"]
    if not numbers or not 4 <= (count := len(numbers[0])) <= MOST_SUMMED_ROWS:
        return
    table = np.array(numbers)
    table = np.where(np.abs(table) < 1e100, table, 0)
    ends = table[:, [0, -1]]
    sums = (np.isclose(2 * ends, table.sum(axis=1, keepdims=True), rtol=1e-4, atol=0) & (ends != 0)).sum(
        axis=0
    )
    is_total = np.zeros(count, bool)
    is_total[[0, -1]] = (sums >= 2) & (2 * sums > len(numbers))
    for column in columns[:2]:
        # "Average" inside a table is more often a grade.
        named = [at for at, level in enumerate(column.levels) if SUM.search(level) and TOTAL.fullmatch(level)]
        is_total |= np.isin(column.values, named)
    if rows := (np.flatnonzero(is_total) + 1).tolist():
        skip = Fix(_("Skip the last row"), {"footer": reading.found.get("footer", 0) + 1})
        reading.warn(
            _(
                "These rows look like totals of others. If so, delete them: {rows}.",
                rows=listing(list(map(str, rows))),
            ),
            skip if rows == [count] and "footer" in reading.found else None,
        )


def _may_be_day_numbers(column: Column) -> bool:
    if not (column.is_numeric and DATE_NAME.search(column.name)) or column.missing.all():
        return False
    return bool(DAY_NUMBERS[0] <= np.nanmin(column.values) and np.nanmax(column.values) < DAY_NUMBERS[1])


def _missing_codes(column: Column) -> list[float]:
    values = column.values
    if len(values) == 0:
        return []
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if low not in (*LOW_CODES, -1) and high not in HIGH_CODES:
        return []
    others = np.unique(
        values[
            (values > low if low < 0 else values >= low)
            & (values < high if high in HIGH_CODES else values <= high)
        ]
    )
    if len(others) < 2:
        return []
    codes = []
    is_lone_minus_one = (
        low == -1 and len(others) > 10 and others[0] > 0 and np.count_nonzero(values == low) > 1
    )
    if is_lone_minus_one or (low in LOW_CODES and low < 3 * others[0]):
        codes.append(low)
    if high in HIGH_CODES and high > (4 if high < 100 else 2) * others[-1]:
        codes.append(high)
    return codes


def _twins(column: Column) -> list[str]:
    if len(column.levels) > MOST_COMPARED_LEVELS:
        return []
    spellings = defaultdict(list)
    for level in column.levels:
        spellings[normalize("NFKC", level).casefold().rstrip(".")].append(level)
    return [" / ".join(each) for each in spellings.values() if len(each) > 1 and len(each[0]) > 2]
