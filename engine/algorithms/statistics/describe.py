"""Descriptions of one or two attributes. NaN marks a missing value."""

from typing import NamedTuple

import numpy as np

from engine.algorithms.threads import Progress, over_blocks, silent
from engine.arrays import Floats, Ints

MOST_BINS = 60


def bin_edges(values: Floats, bins: int | None = None) -> Floats:
    """Equal bins over finite values. Unless told how many, whole numbers get whole bins centred on them."""
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    count = bins or int(np.clip(2 * len(values) ** (1 / 3) + 3, 5, MOST_BINS))
    if bins is None and max(-low, high) < 1e15 and (values == np.round(values)).all():
        width = 1 if high - low < 25 else np.ceil((high - low + 1) / count)
        return low - 0.5 + width * np.arange((high - low) // width + 2)
    margin = 0.0 if high - low > 1e-12 * abs(high) else abs(high) / 20 or 0.5
    return np.linspace(low - margin, high + margin, count + 1)


def bin_of(values: Floats, edges: Floats) -> Ints:
    """Bins hold their left edge, and the last its right edge too."""
    return np.searchsorted(edges[1:-1], values, side="right")


class Box(NamedTuple):
    """Tukey's box plot: whiskers reach the last values within 1.5 box lengths of the box."""

    low: float
    first: float
    median: float
    third: float
    high: float

    @classmethod
    def of(cls, values: Floats) -> "Box":
        first, median, third = np.quantile(values, [0.25, 0.5, 0.75])
        reach = 1.5 * (third - first)
        low = values.min(where=values >= first - reach, initial=first)
        return cls(low, first, median, third, values.max(where=values <= third + reach, initial=third))


def correlations(columns: list[Floats], progress: Progress = silent) -> Floats:
    """Pearson's r for each pair, over the rows that have both. NaN where either is constant there."""
    centres = np.array([values[np.isnan(values).argmin()] if len(values) else 0.0 for values in columns])

    def moments(start: int, stop: int) -> Floats:
        # Measuring from one of the column's own values keeps the digits of data far from zero.
        x = np.array([values[start:stop] for values in columns]) - centres[:, None]
        absent = np.isnan(x)
        x[absent] = 0.0
        present = 1.0 - absent
        return np.array([present @ present.T, x @ present.T, (x * x) @ present.T, x @ x.T])

    blocks = over_blocks(moments, len(columns[0]), 20_000, progress)
    n, sums, squares, products = sum(blocks, np.zeros((4, len(columns), len(columns))))
    scatter = n * squares - sums**2
    spread = np.sqrt(np.where(scatter > 1e-13 * n * squares, scatter, np.nan))
    return np.clip((n * products - sums * sums.T) / (spread * spread.T), -1, 1)


def cross_table(first: Ints, second: Ints, shape: tuple[int, int]) -> Ints:
    """How many rows have each pair of codes. Code -1 is not counted."""
    cells = np.bincount((first + 1) * (shape[1] + 1) + second + 1, minlength=(shape[0] + 1) * (shape[1] + 1))
    return cells.reshape(shape[0] + 1, -1)[1:, 1:]


def expected_counts(counts: Floats | Ints) -> Floats:
    """What a cross table would hold if its rows and columns were independent."""
    return np.outer(counts.sum(axis=1) / counts.sum(), counts.sum(axis=0))


def cramers_v(counts: Floats | Ints) -> float:
    """The strength of association in a cross table, from 0 to 1."""
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return np.nan
    expected = expected_counts(counts)
    return float(
        np.sqrt(((counts - expected) ** 2 / expected).sum() / counts.sum() / (min(counts.shape) - 1))
    )


def explained_share(values: Floats, groups: Ints) -> float:
    """Eta squared: the share of the variance that lies between the groups."""
    known = ~np.isnan(values) & (groups >= 0)
    if not known.any():
        return 0.0
    centred, groups = values[known] - values[known].mean(), groups[known]
    between = (np.bincount(groups, centred) ** 2 / np.maximum(np.bincount(groups), 1)).sum()
    return float(between / (centred @ centred or 1.0))
