"""Impurity, and every way to split on one column, listed in full for a reader to compare."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Floats, Ints

MOST_PARTITIONED = 12  # categories, for which all 2^(k-1) - 1 two-way partitions are tried
BLOCK_CELLS = 50_000  # their temporaries stay in cache


def _summed(values: np.ndarray) -> np.ndarray:
    """Along the last axis. When that is short, this is several times quicker than `sum`."""
    return np.asarray(np.einsum("...i->...", values))


def impurity(counts: Ints | Floats, criterion: str) -> Floats:
    """Of class counts or shares along the last axis; 0 where there are none. Gain ratio uses entropy."""
    sizes = _summed(counts)[..., None]
    shares = counts / np.where(sizes > 0, sizes, 1)
    if criterion == "gini":
        return _summed(shares * (1 - shares))
    if criterion == "error":
        return _summed(shares) - shares.max(axis=-1)
    return 0.0 - _summed(shares * np.log2(np.where(shares > 0, shares, 1)))


@dataclass(frozen=True)
class Splits:
    """Candidate splits of the same rows."""

    counts: Ints  # (candidates, branches, classes)
    criterion: str
    known: float = 1.0  # the share of rows that have a value, which scales the gain

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def before(self) -> float:
        return float(impurity(self.counts[0].sum(axis=0), self.criterion))

    @cached_property
    def after(self) -> Floats:
        """The branches' impurity, weighted by their sizes."""
        return self._weighted(self.criterion)

    def _weighted(self, criterion: str) -> Floats:
        blocks = np.array_split(self.counts, 1 + self.counts.size // BLOCK_CELLS)
        totals = [_summed(impurity(counts, criterion) * _summed(counts)) for counts in blocks]
        return np.concatenate(totals) / self.counts[0].sum()

    @cached_property
    def gain(self) -> Floats:
        return self.known * np.maximum(self.before - self.after, 0.0)

    @cached_property
    def split_information(self) -> Floats:
        return impurity(_summed(self.counts), "entropy")

    @property
    def gain_ratio(self) -> Floats:
        return self.gain / self.split_information

    @cached_property
    def best(self) -> int:
        """The candidate of highest gain. Equal classification errors go to the lower Gini, as in a tree."""
        after = self.after + 1e-9 * self._weighted("gini") if self.criterion == "error" else self.after
        return int((after <= after.min() + 1e-14).argmax())


def by_threshold(table: Ints) -> Ints:
    """From class counts per value, in order: the counts of each split between neighbouring values."""
    counts = np.empty((len(table) - 1, 2, table.shape[1]), np.int32)
    below = np.cumsum(table[:-1], axis=0, dtype=np.int32, out=counts[:, 0])
    np.subtract(table[-1] + below[-1:], below, out=counts[:, 1], dtype=np.int32)
    return counts


def partitions(table: Ints) -> Bools:
    """(candidates, categories): which categories go to the second branch. The first never does.

    Past `MOST_PARTITIONED` categories, they are ordered by each class's share and cut at each place.
    """
    count = len(table)
    if count <= MOST_PARTITIONED:
        return (2 * np.arange(1, 2 ** (count - 1))[:, None] >> np.arange(count) & 1).astype(bool)
    shares = table.T / table.sum(axis=1)
    places = np.argsort(np.argsort(-shares, axis=1, kind="stable"), axis=1)
    sides = (places[:, None] < np.arange(1, count)[:, None]).reshape(-1, count)
    return np.unique(sides ^ sides[:, :1], axis=0)


def by_partition(table: Ints, sides: Bools) -> Ints:
    return np.stack([~sides @ table, sides @ table], axis=1)
