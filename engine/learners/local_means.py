"""Regressors that answer with a mean of nearby rows: the k nearest, or those in a tree's leaf."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.encoding import Encoder
from engine.data.table import Column
from engine.learners.interface import Model, Regressor, Task
from engine.learners.tree import MAX_DEPTH
from engine.runtime.parameters import Integer
from engine.stages.prepare import state_encoding
from engine.text import _

NEIGHBOURS = Integer(_("Neighbours k"), _("How many of the nearest rows are averaged."), low=1, high=30)


@dataclass(frozen=True)
class Means(Model):
    encoder: Encoder

    def by_size(self, x: Floats) -> Floats:
        """(sizes, rows): the answers at size 1, 2 ... up to the fitted size, or as far as the data goes."""
        raise NotImplementedError

    def predict(self, features: Sequence[Column], rows: Ints) -> Floats:
        return self.by_size(self.encoder.transform(features, rows))[-1]


@dataclass(frozen=True)
class NeighbourMeans(Means):
    x: Floats
    y: Floats
    k: int

    def by_size(self, x: Floats) -> Floats:
        from engine.algorithms.neighbours.search import nearest

        found = nearest(self.x, x, self.k)
        return (self.y[found.indices].cumsum(axis=1) / np.arange(1, found.k + 1)).T


@dataclass(frozen=True)
class LeafMeans(Means):
    tree: Any  # scikit-learn's

    def by_size(self, x: Floats) -> Floats:
        paths = self.tree.decision_path(x.astype(np.float32))
        depths = np.arange(1, max(self.tree.max_depth, 1) + 1)[:, None]
        return self.tree.value[:, 0, 0][
            paths.indices[np.minimum(paths.indptr[:-1] + depths, paths.indptr[1:] - 1)]
        ]


@dataclass(frozen=True, kw_only=True)
class LocalMean(Regressor):
    """Its one parameter is a size, and the model at the largest size answers for all the smaller."""

    def fit(self, task: Task) -> Means:
        encoder = Encoder.fit(task.features, task.rows, "standard")
        return self.fit_matrix(encoder, encoder.transform(task.features, task.rows), task.y)

    def fit_matrix(self, encoder: Encoder, x: Floats, y: Floats) -> Means:
        raise NotImplementedError

    def announce(self, task: Task) -> None:
        state_encoding(task.features, task.rows, "standard")

    def path(self, parameter: str, values: Sequence[Any], task: Task, rows: Ints) -> np.ndarray:
        model = replace(self, **{parameter: max(values)}).fit(task)
        answers = model.by_size(model.encoder.transform(task.features, rows))
        return answers[np.minimum(values, len(answers)) - 1]


@dataclass(frozen=True, kw_only=True)
class NeighbourRegression(LocalMean):
    id = "knn"
    title = _("Nearest neighbours")

    k: Annotated[int, NEIGHBOURS] = 5

    def fit_matrix(self, encoder: Encoder, x: Floats, y: Floats) -> Means:
        return NeighbourMeans(encoder, x, y, self.k)


@dataclass(frozen=True, kw_only=True)
class RegressionTree(LocalMean):
    id = "tree"
    title = _("Regression tree")

    max_depth: Annotated[int, replace(MAX_DEPTH, minimum=1)] = 3

    def fit_matrix(self, encoder: Encoder, x: Floats, y: Floats) -> Means:
        from sklearn.tree import DecisionTreeRegressor

        fitted = DecisionTreeRegressor(max_depth=self.max_depth, random_state=0).fit(x, y)
        return LeafMeans(encoder, fitted.tree_)
