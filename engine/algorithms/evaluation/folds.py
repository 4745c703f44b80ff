"""Dividing rows into those to learn from and those to test on."""

import numpy as np

from engine.arrays import Ints

NEVER_TESTED = -1


def _shuffled_within(strata: Ints, rng: np.random.Generator) -> Ints:
    order = rng.permutation(len(strata))
    return order[np.argsort(strata[order].astype(np.int16), kind="stable")]


def deal_folds(strata: Ints, count: int, rng: np.random.Generator) -> Ints:
    """A fold for each row. Dealt like cards, folds differ by at most one row, overall and in each stratum."""
    fold = np.empty(len(strata), np.int32)
    fold[_shuffled_within(strata, rng)] = np.arange(len(strata)) % count
    return fold


def hold_out(strata: Ints, share: float, rng: np.random.Generator) -> Ints:
    """Fold 0 for a share of each stratum and NEVER_TESTED for the rest, with at least one row of either."""
    n = len(strata)
    tested = min(max(round(share * n), 1), n - 1)
    fold = np.full(n, NEVER_TESTED, np.int32)
    fold[_shuffled_within(strata, rng)[((np.arange(tested) + 0.5) * n / tested).astype(int)]] = 0
    return fold
