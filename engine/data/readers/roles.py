"""What a column is for, judged by its name and contents: a feature, a row's label, or free text."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.data.readers.grid import Cells
from engine.data.spelling import CLOCK_TIME
from engine.data.table import Column

MOST_FEATURE_LEVELS = 50
FEWEST_NUMBERED_ROWS = 5
IDENTIFIER = re.compile(
    r"(?i:(?:^|[\W_])(?:id|identifier|uuid|zip|zipcode|postcode|phone)$|^id[\W_]|^unnamed: 0$)|[a-z]I[Dd]$"
    r"|编号|序号|学号|工号|邮编|电话|手机号"
)
COUNTER = re.compile(r"(?:^|[\W_])(?:no|nr|num|number|code|key|index|idx|row|rownames|obs)\.?$|^#$", re.I)
MEASURE = re.compile(
    r"[xytnk]\d?|.*(?:time|year|month|week|day|hour|age|dose|level|size|年|月|天|时间).*", re.I
)
PROSE = re.compile(
    r"text|reviews?|comments?|message|content|body|tweet|sentence|abstract|文本|评论|内容|正文", re.I
)
CLASS = re.compile(r"class|label|target|类别|标签", re.I)
HAN = re.compile("[\u4e00-\u9fff]")


def coded_column(name: str, cells: Cells) -> Column:
    """A column of words: categories in sorted order, or labels or free text in the order they come."""
    strings, present = cells.strings, int(cells.counts.sum())
    is_varied = 2 * len(strings) > present or len(strings) > 20 * MOST_FEATURE_LEVELS
    sample = strings[:: 1 + len(strings) // 200]
    if is_varied and _is_prose(name, sample):
        return Column(name, "text", cells.codes, strings)
    is_unique = len(strings) >= max(3, 0.9 * present) and 2 * present > len(cells)
    is_clock = bool(sample) and all(map(CLOCK_TIME.fullmatch, sample))
    is_label = is_unique or (is_varied and len(strings) > MOST_FEATURE_LEVELS) or is_clock
    column = Column(name, "nominal", cells.codes, strings)
    if len(strings) <= 20 * MOST_FEATURE_LEVELS:
        order = sorted(range(len(strings)), key=strings.__getitem__)
        recode = np.append(np.argsort(order), -1).astype(np.int32)
        column = Column(name, "nominal", recode[cells.codes], sorted(strings))
    if (is_label or IDENTIFIER.search(name)) and not CLASS.fullmatch(name):
        return replace(column, role="label")
    return column


def _is_prose(name: str, sample: Sequence[str]) -> bool:
    if not sample:
        return False
    # Names are capitalised, so only the other words count. A Chinese word is about two characters.
    words = sum(
        sum(word[0].islower() for word in text[:500].split()) + len(HAN.findall(text[:500])) / 3
        for text in sample
    )
    length = sum(map(len, sample)) / len(sample)
    return words / len(sample) >= (1 if PROSE.fullmatch(name) else 3) or (length > 50 and " " in sample[0])


def with_identifiers(columns: list[Column]) -> list[Column]:
    """Whole numbers that only number the rows become labels."""
    return [
        replace(column, role="label") if len(columns) > 1 and _is_identifier(columns, at) else column
        for at, column in enumerate(columns)
    ]


def _is_identifier(columns: list[Column], position: int) -> bool:
    column = columns[position]
    is_named, is_counter = IDENTIFIER.search(column.name), COUNTER.search(column.name)
    is_index = position == 0 and column.name == "Column 1" and columns[1].name != "Column 2"  # R and pandas
    is_placed = position == 0 and len(columns) > 2 and not MEASURE.fullmatch(column.name)
    if (
        not column.is_numeric
        or column.role != "feature"
        or not (is_named or is_counter or is_index or is_placed)
    ):
        return False
    values = column.values
    if len(values) == 0 or (np.modf(values[:1000])[0] > 0).any():
        return False
    if is_named:
        return True
    if (is_counter or is_index) and len(np.unique(values)) == len(values):
        # A count such as "votes no" or "heat index" is small, scattered and in no order.
        is_serial = values.min() >= 1000 or np.ptp(values) < 2 * len(values) or (np.diff(values) > 0).all()
        return bool(is_serial or is_index or COUNTER.match(column.name))
    is_consecutive = values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    return is_consecutive and len(values) >= FEWEST_NUMBERED_ROWS
