"""A binary tree of clusters, whether it was built upwards or downwards."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints


@dataclass(frozen=True)
class Hierarchy:
    """Nodes below `leaves` are leaves, and merge i makes node `leaves + i`, as in SciPy."""

    children: Ints  # (leaves - 1, 2), as drawn; at first the one with more rows leads
    levels: Floats  # each node's height
    leaf_of: Ints  # for each row

    @classmethod
    def of_links(cls, pairs: Ints, heights: Floats) -> "Hierarchy":
        """From merges in order, each named by any one row of either cluster."""
        n = len(pairs) + 1
        parent, size, children = list(range(2 * n - 1)), [1] * n, list[int]()
        for node, (a, b) in enumerate(pairs.tolist(), n):
            while parent[a] != a:
                parent[a], a = parent[parent[a]], parent[parent[a]]
            while parent[b] != b:
                parent[b], b = parent[parent[b]], parent[parent[b]]
            parent[a] = parent[b] = node
            size.append(size[a] + size[b])
            children += (a, b) if size[a] > size[b] or (size[a] == size[b] and a < b) else (b, a)
        return cls(
            np.array(children, np.int64).reshape(-1, 2), np.concatenate([np.zeros(n), heights]), np.arange(n)
        )

    @property
    def leaves(self) -> int:
        return len(self.children) + 1

    @property
    def heights(self) -> Floats:
        return self.levels[self.leaves :]

    @cached_property
    def spans(self) -> Ints:
        """(nodes, 2): with the leaves laid in a line, where each node's own begin and end."""
        pairs, width = self.children.tolist(), [1] * self.leaves
        for a, b in pairs:
            width.append(width[a] + width[b])
        first = [0] * len(width)
        for node, (a, b) in zip(range(len(width) - 1, 0, -1), reversed(pairs), strict=False):
            first[a], first[b] = first[node], first[node] + width[a]
        return np.column_stack([first, np.add(first, width)])

    @cached_property
    def places(self) -> Floats:
        """Each node's position along that line: midway between its children."""
        places = self.spans[: self.leaves, 0].tolist()
        for a, b in self.children.tolist():
            places.append((places[a] + places[b]) / 2)
        return np.array(places, float)

    @cached_property
    def order(self) -> Ints:
        """The rows in the order of their leaves."""
        return np.argsort(self.spans[self.leaf_of, 0], kind="stable")

    @cached_property
    def row_spans(self) -> Ints:
        """(nodes, 2): where each node's rows begin and end in `order`."""
        sizes = np.bincount(self.spans[self.leaf_of, 0], minlength=self.leaves)
        return np.concatenate([[0], sizes.cumsum()])[self.spans]

    def rows_of(self, node: int) -> Ints:
        return self.order[slice(*self.row_spans[node])]

    def node_labels(self, count: int) -> Ints:
        """Each node's cluster when the last merges are undone to leave `count`; -1 above that cut.

        At each split the first part keeps its number, so numbers hold still as the cut moves.
        """
        borders = np.concatenate([[0], self.spans[self.children[::-1][: count - 1, 1], 0]])
        numbers = np.argsort(borders)
        by_place = np.repeat(numbers, np.diff(borders[numbers], append=self.leaves))
        labels = by_place[self.spans[:, 0]].astype(np.int32)
        labels[len(labels) - count + 1 :] = -1
        return labels

    def labels(self, count: int) -> Ints:
        """Each row's cluster."""
        return self.node_labels(count)[self.leaf_of]

    @cached_property
    def reached(self) -> Floats:
        """The greatest height so far at each merge. It differs from `heights` only at an inversion."""
        return np.maximum.accumulate(self.heights)

    def count_at(self, height: float) -> int:
        """How many clusters a cut at this height leaves."""
        return self.leaves - int(np.searchsorted(self.reached, height, side="right"))

    def height_for(self, count: int) -> float:
        """A height midway between the last merge kept and the first undone."""
        steps = np.concatenate([[0.0], self.reached, [1.08 * self.levels.max()]])
        return float(steps[self.leaves - count : self.leaves - count + 2].mean())
