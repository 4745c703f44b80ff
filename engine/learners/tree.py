"""Decision trees on typed columns, which need no encoding, filling or scaling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from engine.algorithms.trees.splits import MOST_PARTITIONED
from engine.algorithms.trees.tree import Tree
from engine.arrays import Floats, Ints
from engine.data.table import Column
from engine.learners.interface import Classifier, Model, Task
from engine.runtime.parameters import Choice, Integer, Number
from engine.runtime.reporting import checkpoint, inform
from engine.text import _, listing

CRITERIA = {
    "gini": _("Gini index"),
    "entropy": _("Entropy"),
    "gain_ratio": _("Gain ratio"),
    "error": _("Classification error"),
}
Criterion = Annotated[
    str, Choice(_("Criterion"), _("How the candidate splits are compared."), options=CRITERIA)
]
Split = Annotated[
    str,
    Choice(
        _("Categorical splits"),
        _("Divide the categories into the best two groups, or give each its own branch."),
        options={"binary": _("Two-way"), "multiway": _("Multiway")},
        matters=lambda task: any(column.is_coded for column in task.features),
    ),
]
MAX_DEPTH = Integer(
    _("Maximum depth"),
    _("The most tests between the root and a leaf. Empty sets no limit."),
    low=1, high=12, minimum=0, maximum=10**6,
)  # fmt: skip
MIN_LEAF = Integer(
    _("Smallest leaf"),
    _("A split must give each branch at least this many rows, or none."),
    low=1, high=50, maximum=10**9,
)  # fmt: skip
MIN_GAIN = Number(
    _("Minimum gain"),
    _("Stop where no split lowers the impurity by this much. 0 is off."),
    low=0, high=0.3, maximum=100,
)  # fmt: skip
PRUNING = Number(
    _("Pruning cost"),
    _("After growing, keep a subtree only if it saves more than this many errors per extra leaf. 0 is off."),
    low=0, high=5, maximum=1e9,
)  # fmt: skip


def is_tested_by_category(column: Column, split: str) -> bool:
    """A two-way test on an ordinal column keeps the order, and so is a threshold."""
    return column.type == "nominal" or (column.type == "ordinal" and split == "multiway")


def _matrix(features: Sequence[Column], seen: Sequence[Ints], rows: Ints) -> Floats:
    """(features, rows), with NaN for missing. A category is its place among those seen in training."""
    x = np.empty((len(features), len(rows)))
    for line, column, levels in zip(x, features, seen, strict=True):
        if column.is_coded:
            number = np.full(len(column.levels) + 1, np.nan)
            number[levels if len(levels) else slice(-1)] = np.arange(len(levels) or len(column.levels))
            line[:] = number[column.values[rows]]
        else:
            column.values.take(rows, out=line, mode="clip")
    return x


@dataclass(frozen=True)
class TreeModel(Model):
    features: tuple[Column, ...]
    seen: tuple[Ints, ...]  # each feature's categories in training; none where it is tested by threshold
    grown: Tree
    tree: Tree  # after pruning

    def matrix(self, features: Sequence[Column], rows: Ints) -> Floats:
        return _matrix(features, self.seen, rows)

    def predict(self, features: Sequence[Column], rows: Ints) -> Floats:
        return self.tree.shares[self.tree.leaf_of(self.matrix(features, rows))]

    @property
    def tests_grown(self) -> Ints:
        return np.flatnonzero(~self.grown.is_leaf)

    def at(self, step: int) -> "TreeModel":
        """With the first `step` tests. The step after the last prunes."""
        if step > len(self.tests_grown):
            return self
        return replace(self, tree=self.grown.keeping(np.cumsum(~self.grown.is_leaf) <= step))


@dataclass(frozen=True, kw_only=True)
class DecisionTree(Classifier):
    id = "tree"
    title = _("Decision tree")

    max_depth: Annotated[int | None, MAX_DEPTH] = 4
    criterion: Criterion = "gini"
    min_leaf: Annotated[int, MIN_LEAF] = 1
    pruning: Annotated[float, PRUNING] = 0.0
    split: Split = "binary"
    min_gain: Annotated[float, MIN_GAIN] = 0.0

    def fit(self, task: Task) -> TreeModel:
        from engine.algorithms.trees.growth import MOST_ROWS, Rules, grow
        from engine.stages.prepare import refuse_above

        refuse_above(MOST_ROWS, len(task))
        seen = tuple(
            np.flatnonzero(np.bincount(column.values[task.rows] + 1)[1:])
            if is_tested_by_category(column, self.split)
            else np.empty(0, np.int64)
            for column in task.features
        )
        rules = Rules(self.criterion, self.split == "multiway", self.max_depth, self.min_leaf, self.min_gain)
        x = _matrix(task.features, seen, task.rows)
        grown = grow(x, task.y, len(task.classes), [len(levels) for levels in seen], rules, checkpoint)
        return TreeModel(task.features, seen, grown, self._pruned(grown))

    def _pruned(self, tree: Tree) -> Tree:
        return tree.pruned(self.pruning) if self.pruning else tree

    def announce(self, task: Task) -> None:
        if any(column.missing_count for column in task.features):
            inform(_("missing values follow the largest branch"))
        many = [
            column.name
            for column in task.features
            if column.type == "nominal" and not column.has_at_most(MOST_PARTITIONED)
        ]
        if many and self.split == "binary" and (len(task.classes) > 2 or self.min_leaf > 1):
            inform(_("not every partition tried: {names}", names=listing(many, most=4)))

    def path(self, parameter: str, values: Sequence[Any], task: Task, rows: Ints) -> np.ndarray:
        if parameter != "max_depth":
            return super().path(parameter, values, task, rows)
        model = replace(self, max_depth=max(values)).fit(task)
        x = model.matrix(task.features, rows)
        trees = [self._pruned(model.grown.keeping(model.grown.depth < depth)) for depth in values]
        return np.array([tree.shares.argmax(axis=1)[tree.leaf_of(x)] for tree in trees])
