"""A grown tree: following rows down it, cutting it back and laying it out."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Tree:
    """A value per node, in breadth-first order from the root, so that siblings are adjacent."""

    counts: Ints  # (nodes, classes): the training rows that reach it
    parent: Ints  # -1 for the root
    depth: Ints
    feature: Ints  # -1 at a leaf
    gain: Floats
    threshold: Floats  # of a test A < v, whose true branch comes first
    largest: Ints  # the branch for a missing value
    route: Ints  # where a test on categories starts in `routes`, else -1
    routes: Ints  # not per node: each category's branch, or -1 to follow the largest

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def first_child(self) -> Ints:
        return np.searchsorted(self.parent, np.arange(len(self)))

    def children(self, node: int) -> range:
        return range(*np.searchsorted(self.parent, [node, node + 1]).tolist())

    @property
    def is_leaf(self) -> Bools:
        return self.feature < 0

    @cached_property
    def sizes(self) -> Ints:
        return self.counts.sum(axis=1)

    @cached_property
    def shares(self) -> Floats:
        """Each node's class shares. An empty branch takes its parent's: the default class."""
        source = np.where(self.sizes > 0, np.arange(len(self)), self.parent)
        return self.counts[source] / self.sizes[source, None]

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes at each depth below the root."""
        bounds = np.searchsorted(self.depth, np.arange(1, self.depth[-1] + 2)).tolist()
        return list(map(slice, bounds[:-1], bounds[1:]))

    def descent(self, x: Floats) -> Iterator[Ints]:
        """The node of each row of `x` (features, rows) at depth 0, 1, 2 ... It stays at its leaf."""
        from engine.algorithms.trees.kernels import step_down

        nodes = np.zeros(x.shape[1], np.int32)
        yield nodes
        for _level in self.levels:
            tests = self.feature, self.threshold, self.largest, self.route, self.first_child, self.routes
            nodes = np.maximum(nodes, step_down(x, nodes, *tests))
            yield nodes

    def leaf_of(self, x: Floats) -> Ints:
        for nodes in self.descent(x):
            leaves = nodes
        return leaves

    def path_to(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [node]
        while path[-1]:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def branch(self, root: int, tests: Bools) -> tuple["Tree", Ints]:
        """The tree below `root` in which every node outside `tests` is a leaf, and where its nodes were."""
        alive = np.arange(len(self)) == root
        for level in self.levels[self.depth[root] :]:
            alive[level] = alive[self.parent[level]] & tests[self.parent[level]]
        nodes = np.flatnonzero(alive)
        kept = {each.name: getattr(self, each.name)[nodes] for each in fields(self) if each.name != "routes"}
        kept["feature"][~tests[nodes]] = -1
        kept["parent"] = np.r_[-1, np.searchsorted(nodes, kept["parent"][1:])]
        kept["depth"] -= self.depth[root]
        return Tree(**kept, routes=self.routes), nodes

    def keeping(self, tests: Bools) -> "Tree":
        """The tree in which every node outside `tests` is a leaf."""
        return self.branch(0, tests)[0]

    def pruned(self, penalty: float) -> "Tree":
        """The smallest subtree that minimises training errors + penalty * leaves."""
        as_leaf = self.sizes - self.counts.max(axis=1) + penalty
        as_test = np.where(self.is_leaf, np.inf, 0.0)
        for level in reversed(self.levels):
            np.add.at(as_test, self.parent[level], np.minimum(as_leaf[level], as_test[level]))
        return self.keeping(as_test < as_leaf - 1e-9)

    @cached_property
    def spans(self) -> tuple[Ints, Ints]:
        """With the leaves numbered left to right: each node's first leaf, and how many it has."""
        count = self.is_leaf.astype(np.int64)
        for level in reversed(self.levels):
            np.add.at(count, self.parent[level], count[level])
        before = np.cumsum(count) - count
        first = np.zeros(len(self), np.int64)
        for level in self.levels:
            parents = self.parent[level]
            first[level] = first[parents] + before[level] - before[self.first_child[parents]]
        return first, count

    def bounds(self, feature: int) -> Floats:
        """(nodes, 2): the interval of a feature that the thresholds above each node leave it."""
        bounds = np.tile([-np.inf, np.inf], (len(self), 1))
        for level in self.levels:
            bounds[level] = bounds[self.parent[level]]
            nodes = level.start + np.flatnonzero(self.feature[self.parent[level]] == feature)
            parents = self.parent[nodes]
            bounds[nodes, (nodes == self.first_child[parents]).astype(int)] = self.threshold[parents]
        return bounds

    def importances(self, features: int) -> Floats:
        """Each feature's share of the impurity that the tests remove."""
        tests = ~self.is_leaf
        removed = np.bincount(self.feature[tests], (self.gain * self.sizes)[tests], features)
        return removed / (removed.sum() or 1.0)
