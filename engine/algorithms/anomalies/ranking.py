"""From scores to verdicts."""

import numpy as np

from engine.arrays import Bools, Floats


def far_fence(scores: Floats) -> float:
    """Tukey's far fence, Q3 + 3 IQR, raised where need be so that only about 5% of the scores pass it."""
    low, high, rare = np.quantile(scores, [0.25, 0.75, 0.95])
    return float(max(high + 3 * (high - low), rare))


def is_long_tail(scores: Floats, cut: float) -> bool:
    """Whether over 5% of the scores pass the cut, and trail on from it rather than stand apart."""
    passed = scores[scores > cut]
    return bool(len(passed) > max(len(scores) / 20, 10) and np.mean(passed < 1.5 * cut) > 0.15)


def cut_after(scores: Floats, count: int) -> float:
    """A cut-off that the `count` highest scores pass, with any that tie with them. No score of 0 does."""
    if count == 0:
        return float(scores.max())
    last = -np.partition(-scores, count - 1)[count - 1]
    return float(last + scores[scores < last].max(initial=0.0)) / 2


def precision_at(scores: Floats, is_outlier: Bools, n: int) -> float:
    """The share of true outliers among the n highest scores. Rows tied for the last places share them."""
    last = -np.partition(-scores, n - 1)[n - 1]
    above, tied = is_outlier[scores > last], is_outlier[scores == last]
    return float(above.sum() + (n - len(above)) * tied.mean()) / n
