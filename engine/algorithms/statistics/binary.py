"""Similarity of binary rows, from the four counts of agreement."""

from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Bools


class Matches(NamedTuple):
    """Attributes present in both rows, in the first only, in the second only and in neither."""

    both: Any
    first: Any
    second: Any
    neither: Any

    @classmethod
    def of(cls, rows: Bools) -> "Matches":
        """For every pair of rows: each count is (n, n)."""
        x = rows.astype(float)
        both, ones = x @ x.T, x.sum(axis=1)
        first, second = ones[:, None] - both, ones - both
        return cls(both, first, second, x.shape[1] - both - first - second)

    @property
    def jaccard(self) -> Any:
        return _share(self.both, self.both + self.first + self.second)

    @property
    def simple_matching(self) -> Any:
        return _share(self.both + self.neither, sum(self))

    @property
    def cosine(self) -> Any:
        return _share(self.both, np.sqrt((self.both + self.first) * (self.both + self.second)))


def _share(part: Any, whole: Any) -> Any:
    """NaN where there is nothing to compare."""
    return part / np.where(whole > 0, whole, np.nan)
