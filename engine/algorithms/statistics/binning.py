"""Cuts that turn numbers into ordered intervals. An interval holds its upper end."""

import numpy as np

from engine.arrays import Floats, Ints


def equal_width(values: Floats, bins: int) -> Floats:
    return _inner(np.linspace(values.min(), values.max(), bins + 1), values)


def equal_frequency(values: Floats, bins: int) -> Floats:
    """Fewer cuts come back when many values are tied."""
    return _inner(np.quantile(values, np.linspace(0, 1, bins + 1)), values)


def _inner(edges: Floats, values: Floats) -> Floats:
    cuts = np.unique(edges[1:-1])
    return cuts[cuts < values.max()]


def interval_of(values: Floats, cuts: Floats) -> Ints:
    return np.searchsorted(cuts, values, side="left")
