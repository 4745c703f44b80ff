"""The ROC and precision-recall curves of a score."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints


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

    @property
    def auc(self) -> float:
        return float(np.trapezoid(self.tpr, self.fpr))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.tpr) @ self.precision[1:])

    def vertex(self, threshold: float) -> int:
        """The vertex in force at any threshold."""
        return int(np.count_nonzero(self.thresholds >= threshold)) - 1

    def outline(self, most: int = 600) -> Ints:
        """At most about `most` vertices, evenly spread along the curve, for drawing."""
        if len(self.thresholds) <= most:
            return np.arange(len(self.thresholds))
        length = np.nan_to_num(self.tpr) + np.nan_to_num(self.fpr)
        reached = np.searchsorted(length, np.linspace(0, length[-1], most))
        return np.unique(np.r_[reached, np.maximum(reached - 1, 0)])


def roc_curve(scores: Floats, is_positive: Bools) -> Roc:
    """Of at least one row. A higher score means more likely positive."""
    ordered = np.sort(scores)
    first = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]])[::-1]
    distinct = ordered[first]
    positives = np.sort(scores[is_positive])
    hits = len(positives) - np.searchsorted(positives, distinct)
    return Roc(np.r_[np.inf, distinct], np.r_[0, hits], np.r_[0, len(scores) - first - hits])


def mean_auc(scores: Floats, y: Ints) -> float:
    """Of scores (n, classes): each class that occurs against the rest, averaged with equal weights."""
    present = np.flatnonzero(np.bincount(y))
    if len(present) < 2:
        return np.nan
    judged = present[1:] if scores.shape[1] == 2 else present
    return float(np.mean([roc_curve(scores[:, code], y == code).auc for code in judged]))
