"""The learner to beat: it ignores the features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.table import Column
from engine.learners.interface import Classifier, Model, Task
from engine.text import _


@dataclass(frozen=True)
class ClassShares(Model):
    shares: Floats

    def predict(self, features: Sequence[Column], rows: Ints) -> Floats:
        return np.tile(self.shares, (len(rows), 1))


@dataclass(frozen=True, kw_only=True)
class Majority(Classifier):
    id = "majority"
    title = _("Majority class")

    def fit(self, task: Task) -> ClassShares:
        return ClassShares(task.counts / len(task))
