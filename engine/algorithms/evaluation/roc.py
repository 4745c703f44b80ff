"""The ROC and precision-recall curves of a score."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Floats, Ints

MOST_VERTICES = 600


@dataclass(frozen=True)
class Roc:
    """Vertex i calls a row positive when its score is at least `thresholds[i]`.

    The first vertex calls nothing positive. Tied scores share a vertex, so they make one diagonal step.
    Rates and areas are NaN when a class is absent.
    """

    thresholds: Floats  # falling, from infinity
    true_positives: Ints
    false_positives: Ints

    @property
    def tpr(self) -> Floats:
        return self.true_positives / (self.true_positives[-1] or np.nan)

    @property
    def fpr(self) -> Floats:
        return self.false_positives / (self.false_positives[-1] or np.nan)

    @property
    def precision(self) -> Floats:
        """The first vertex, where it is undefined, takes the value of the second."""
        shares = self.true_positives[1:] / (self.true_positives + self.false_positives)[1:]
        return np.concatenate([shares[:1], shares])

    @cached_property
    def auc(self) -> float:
        return float(np.trapezoid(self.tpr, self.fpr))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.tpr) @ self.precision[1:])

    def vertex(self, threshold: float) -> int:
        """The vertex in force at any threshold."""
        return int(np.count_nonzero(self.thresholds >= threshold)) - 1

    def outline(self, most: int = MOST_VERTICES) -> Ints:
        """At most about `most` vertices, evenly spread along the curve, for drawing."""
        if len(self.thresholds) <= most:
            return np.arange(len(self.thresholds))
        length = np.nan_to_num(self.tpr) + np.nan_to_num(self.fpr)
        reached = np.searchsorted(length, np.linspace(0, length[-1], most))
        return np.unique(np.r_[reached, np.maximum(reached - 1, 0)])


def roc_curve(scores: Floats, is_positive: Bools) -> Roc:
    """Of at least one row. A higher score means more likely positive."""
    ordered = np.sort(scores)
    first = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))[::-1]
    distinct = ordered[first]
    positives = np.sort(scores[is_positive])
    hits = len(positives) - np.searchsorted(positives, distinct)
    return Roc(np.append(np.inf, distinct), np.append(0, hits), np.append(0, len(scores) - first - hits))


def mean_curve(curves: Sequence[Roc]) -> tuple[Floats, Floats]:
    """The mean true positive rate at each false positive rate. Its area is the mean of the areas."""
    rates = [(curve.fpr, curve.tpr) for curve in curves]
    x = np.unique(np.concatenate([fpr for fpr, _tpr in rates]))
    x = x if len(x) <= MOST_VERTICES else np.linspace(0, 1, MOST_VERTICES) ** 2
    # Where a curve rises straight up, interpolation finds the top of the rise; in mirror image, its foot.
    tops = np.mean([np.interp(x, fpr, tpr) for fpr, tpr in rates], axis=0)
    feet = np.mean([np.interp(-x, -fpr[::-1], tpr[::-1]) for fpr, tpr in rates], axis=0)
    return np.repeat(x, 2), np.column_stack([feet, tops]).ravel()
