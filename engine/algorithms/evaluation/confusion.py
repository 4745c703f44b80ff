"""Counts of actual against predicted classes, and the rates that they give."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints


def _share(part: np.ndarray, whole: np.ndarray) -> Floats:
    return part / np.where(whole > 0, whole, np.nan)


@dataclass(frozen=True)
class Confusion:
    """Each rate has one value per class, taken as positive against the rest; NaN where undefined."""

    counts: Ints  # [actual, predicted]

    @classmethod
    def of(cls, actual: Ints, predicted: Ints, classes: int) -> "Confusion":
        return cls(np.bincount(actual * classes + predicted, minlength=classes**2).reshape(classes, classes))

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / self.counts.sum())

    @property
    def sizes(self) -> Ints:
        return self.counts.sum(axis=1)

    @property
    def recall(self) -> Floats:
        return _share(self.counts.diagonal(), self.sizes)

    @property
    def precision(self) -> Floats:
        return _share(self.counts.diagonal(), self.counts.sum(axis=0))

    @property
    def specificity(self) -> Floats:
        false_alarms = self.counts.sum(axis=0) - self.counts.diagonal()
        return 1 - _share(false_alarms, self.counts.sum() - self.sizes)

    @property
    def f1(self) -> Floats:
        return _share(2 * self.counts.diagonal(), self.sizes + self.counts.sum(axis=0))
