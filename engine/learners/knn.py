"""The k nearest training rows vote."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from engine.algorithms.classification.voting import Ballots
from engine.algorithms.distances import Distance
from engine.algorithms.neighbours.search import Neighbours, nearest
from engine.arrays import Floats, Ints
from engine.data.encoding import Encoder
from engine.data.table import Column
from engine.learners.interface import Model, Task
from engine.learners.matrix import MatrixClassifier
from engine.runtime.parameters import Choice, Integer
from engine.runtime.reporting import checkpoint, warn
from engine.stages.metric import Metric, MinkowskiP, metric
from engine.stages.neighbours import MOST_LINKS, MOST_ROWS
from engine.stages.prepare import Prepared, Scale, refuse_above
from engine.text import _

SLIDER_END = 50

K = Annotated[
    int,
    Integer(
        _("Neighbours k"),
        _("How many of the nearest training rows vote. A tie goes to the first class."),
        low=1,
        high=SLIDER_END,
        maximum=500,
    ),
]
Weights = Annotated[
    str,
    Choice(
        _("Votes"),
        _("Count every neighbour once, or count nearer ones for more."),
        options={"uniform": _("Equal votes"), "distance": _("By 1 / distance")},
    ),
]


@dataclass(frozen=True)
class KnnModel(Model):
    encoder: Encoder
    x: Floats
    task: Task
    distance: Distance
    k: int
    weighted: bool

    def search(self, features: Sequence[Column], rows: Ints) -> Neighbours:
        return nearest(
            self.x, self.encoder.transform(features, rows), self.k, self.distance, lambda done: checkpoint()
        )

    def ballots(self, features: Sequence[Column], rows: Ints) -> Ballots:
        found = self.search(features, rows)
        labels = self.task.y.astype(np.uint8)[found.indices]
        return Ballots.cast(labels, found.distances if self.weighted else None, len(self.task.classes))

    def predict(self, features: Sequence[Column], rows: Ints) -> Floats:
        blocks = np.array_split(rows, 1 + len(rows) * self.k // MOST_LINKS)
        return np.concatenate([self.ballots(features, block).shares(self.k) for block in blocks])


@dataclass(frozen=True, kw_only=True)
class Knn(MatrixClassifier):
    id = "knn"
    title = _("Nearest neighbours")

    k: K = 5
    weights: Weights = "uniform"
    metric: Metric = "euclidean"
    minkowski_p: MinkowskiP = 3.0
    scale: Scale = "standard"

    @property
    def most_rows(self) -> int:
        return min(MOST_ROWS, MOST_LINKS // self.k)

    def announce(self, task: Task) -> None:
        refuse_above(self.most_rows, len(task))  # before any fold, so that it counts the whole table
        super().announce(task)
        if self.k >= len(task):
            warn(_("k is not below the number of rows, so all {count} of them vote.", count=len(task)))

    def fit(self, task: Task) -> KnnModel:
        refuse_above(self.most_rows, len(task))
        encoder, x = self.encode(task)
        distance = metric(Prepared(x, task.rows, encoder), metric=self.metric, minkowski_p=self.minkowski_p)
        return KnnModel(encoder, x, task, distance, min(self.k, len(task)), self.weights == "distance")

    def path(self, parameter: str, values: Sequence[Any], task: Task, rows: Ints) -> np.ndarray:
        if parameter != "k":
            return super().path(parameter, values, task, rows)
        winners = replace(self, k=max(values)).fit(task).ballots(task.features, rows).winners()
        return winners[np.minimum(values, len(winners)) - 1]
