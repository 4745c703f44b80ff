"""Descriptions of one or two attributes. NaN marks a missing value."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from engine.algorithms.threads import Progress, silent
from engine.arrays import Floats, Ints

MOST_BINS = 60
ROWS_AT_ONCE = 1024  # a block this small stays in the cache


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
    count, length = len(columns), len(columns[0])
    gaps = [np.isnan(values) for values in columns]
    # Measuring from one of the column's own values keeps the digits of data far from zero.
    centres = [values[gap.argmin()] if length else 0.0 for values, gap in zip(columns, gaps, strict=True)]
    # Complete columns share one mask of present rows, so they cost little more than the cross products.
    incomplete = np.array([gap.any() for gap in gaps])
    masks = [np.zeros(length, bool), *compress(gaps, incomplete)]
    mask_of = incomplete.cumsum() * incomplete
    moments, products = np.zeros((2 * count + len(masks), len(masks))), np.zeros((count, count))
    for start in range(0, length, ROWS_AT_ONCE):
        block = slice(start, start + ROWS_AT_ONCE)
        x = np.array([values[block] - centre for values, centre in zip(columns, centres, strict=True)])
        x[np.isnan(x)] = 0.0
        present = np.array([~mask[block] for mask in masks], float)
        moments += np.vstack([x, x * x, present]) @ present.T
        products += x @ x.T
        progress(start / length)
    sums, squares, overlaps = np.split(moments[:, mask_of], [count, 2 * count])
    n = overlaps[mask_of]
    scatter = n * squares - sums**2
    spread = np.sqrt(np.where(scatter > 1e-13 * n * squares, scatter, np.nan))
    r = np.clip((n * products - sums * sums.T) / (spread * spread.T), -1, 1)
    return np.where(np.abs(r) < 1e-14, 0.0, r)  # all that rounding leaves of an exact 0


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


def pair_separation(x: Floats, groups: Ints) -> Floats:
    """Pillai's trace for each pair of the complete columns x (n, d): how well they tell the groups apart.

    Unlike the columns' own shares, it rewards a second column for separating groups that the first cannot.
    """
    z = (x - x.mean(axis=0)) / np.where(x.std(axis=0) > 0, x.std(axis=0), 1)
    members = np.unique(groups)[:, None] == groups
    means = members @ z / np.sqrt(members.sum(axis=1, keepdims=True) * len(x))
    between, r = means.T @ means, z.T @ z / len(x)
    shares = between.diagonal()
    return (shares[:, None] + shares - 2 * r * between) / np.maximum(1 - r**2, 0.1)  # near copies gain little


def explained_share(values: Floats, groups: Ints) -> float:
    """Eta squared: the share of the variance that lies between the groups."""
    known = ~np.isnan(values) & (groups >= 0)
    if not known.any():
        return 0.0
    centred, groups = values[known] - values[known].mean(), groups[known]
    between = (np.bincount(groups, centred) ** 2 / np.maximum(np.bincount(groups), 1)).sum()
    return float(between / (centred @ centred or 1.0))
