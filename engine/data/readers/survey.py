"""What the rows of a grid look like, before any is known to be a title, a header or a note."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.data.readers.grid import Grid
from engine.data.spelling import is_missing_among_values, is_value

SAMPLE_ROWS = 40
NOTE = re.compile(r"#|//|\*|©|\(\d+ rows?|(?:notes?|sources?|data source)\b|注|备注|来源|数据来源|说明", re.I)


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
        words = sum(map(is_word, judged))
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


def is_word(text: str) -> bool:
    return not (is_value(text) or is_missing_among_values(text))
