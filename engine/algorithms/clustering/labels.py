"""Arithmetic on cluster labels."""

import numpy as np

from engine.arrays import Floats, Ints

NOISE = -1


def by_first_row(labels: Ints) -> Ints:
    """Renumber clusters 0, 1, 2 ... in the order of their first rows. Noise stays as it is."""
    clustered = labels != NOISE
    _, first, codes = np.unique(labels[clustered], return_index=True, return_inverse=True)
    numbered = np.full(len(labels), NOISE, np.int32)
    numbered[clustered] = np.argsort(np.argsort(first))[codes]
    return numbered


def group_means(values: Floats, labels: Ints, count: int) -> Floats:
    """The mean of values (n,) for each label below `count`; NaN for a label that has none."""
    sizes = np.bincount(labels, minlength=count)
    return np.divide(np.bincount(labels, values, count), sizes, out=np.full(count, np.nan), where=sizes > 0)


def cross_counts(first: Ints, second: Ints, shape: tuple[int, int]) -> Ints:
    """How many rows have each pair of codes."""
    return np.bincount(first.astype(np.int64) * shape[1] + second, minlength=shape[0] * shape[1]).reshape(
        shape
    )


def adjusted_rand(first: Ints, second: Ints) -> float:
    """Hubert and Arabie's index (1985): 1 for the same partition, near 0 for unrelated ones."""

    def pairs(codes: Ints) -> int:
        sizes = np.unique(codes, return_counts=True)[1]
        return int((sizes * (sizes - 1) // 2).sum())

    joint = first.astype(np.int64) * (int(second.max()) - int(second.min()) + 1) + second
    in_both, in_first, in_second = pairs(joint), pairs(first), pairs(second)
    if in_both == in_first == in_second:
        return 1.0
    expected = in_first * in_second / (len(first) * (len(first) - 1) // 2)
    return (in_both - expected) / ((in_first + in_second) / 2 - expected)
