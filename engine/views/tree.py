"""A decision tree in words and as a diagram."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.algorithms.trees.tree import Tree
from engine.arrays import Floats, Ints
from engine.data.table import Column
from engine.text import _
from engine.views.marks import Bars, Groups, Labels, Mark, Members, Segments
from engine.views.plot import Axis, Plot
from engine.views.results import figure
from engine.views.scatter import MOST_GROUPS

MOST_LEAVES_ACROSS = 6  # words are wide, so more leaves are easier to read one under another
WIDE_COLUMNS = 4
LEVELS_NAMED = 3
STRIP = 0.16  # of a box: the bar of class shares


def cut_text(column: Column, threshold: float, short: bool = False) -> str:
    """A threshold as the user reads it. On an ordinal column it is the first level of the second branch."""
    if column.is_coded:
        return column.levels[int(np.ceil(threshold))]
    if column.type == "datetime":
        return column.value_text(threshold)
    exact = f"{threshold:.10g}"
    return figure(threshold) if short and len(exact) > 7 else exact


def set_text(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


@dataclass(frozen=True)
class Wording:
    """A tree with the columns that it tests."""

    tree: Tree
    features: Sequence[Column]
    seen: Sequence[Ints]  # the level behind each category number, for each feature
    classes: Sequence[str]

    def question(self, node: int) -> str:
        return self.features[self.tree.feature[node]].name

    def verdict(self, node: int) -> str:
        return self.classes[self.tree.shares[node].argmax()]

    def _categories(self, node: int) -> list[str]:
        tree, parent = self.tree, self.tree.parent[node]
        column, seen = self.features[tree.feature[parent]], self.seen[tree.feature[parent]]
        branches = tree.routes[tree.route[parent] :][: len(seen)]
        return [column.levels[level] for level in seen[branches == node - tree.first_child[parent]]]

    def outcome(self, node: int, short: bool = True) -> str:
        """The answer to its parent's question that leads to a node: "< 2.45" or "red, green"."""
        tree, parent = self.tree, self.tree.parent[node]
        if tree.route[parent] >= 0:
            names = self._categories(node)
            if short:
                return set_text(names, LEVELS_NAMED)
            return f"= {names[0]}" if len(names) == 1 else f"∈ {{{', '.join(names)}}}"
        sign = "<" if node == tree.first_child[parent] else "≥"
        return f"{sign} {cut_text(self.features[tree.feature[parent]], tree.threshold[parent], short)}"

    @cached_property
    def rules(self) -> list[str]:
        """For each node, the tests on the way to it, less those that a later one makes tighter."""
        tests: list[dict[tuple[str, str], str]] = [{}]
        for node, parent in enumerate(self.tree.parent[1:].tolist(), 1):
            name, outcome = self.question(parent), self.outcome(node, short=False)
            tests.append({**tests[parent], (name, outcome[0].replace("=", "∈")): f"{name} {outcome}"})
        return [" ∧ ".join(each.values()) for each in tests]


def members(tree: Tree, leaves: Ints, rows: Ints) -> Members:
    """The rows under each node, from each row's leaf."""
    first, count = tree.spans
    by_leaf = Members.by_code(first[leaves], rows, int(count[0]))
    return Members(by_leaf.order, by_leaf.start[first], by_leaf.stop[first + count - 1])


def _places(tree: Tree) -> tuple[Floats, Floats]:
    """Each node's place across the tree, where leaves are 1 apart, and how far it can spread over its own."""
    first, count = tree.spans
    place = first.astype(float)
    last_child = np.append(tree.first_child[1:], len(tree)) - 1
    for level in reversed([slice(0, 1), *tree.levels]):
        tests = level.start + np.flatnonzero(~tree.is_leaf[level])
        place[tests] = (place[tree.first_child[tests]] + place[last_child[tests]]) / 2
    spread = 1 + 2 * np.minimum(place - first, first + count - 1 - place)
    # In steps, since all the labels of one mark share their room.
    return place, 2 ** np.floor(np.log2(spread) + 1e-9)


def _downwards(layout: Tree) -> Floats:
    """(4, nodes): the left, top, width and height of each box, with the root at the top."""
    (place, spread), leaves = _places(layout), layout.spans[1][0]
    width = 0.92 * spread.clip(max=max(leaves / 3.5, 1))
    return np.array([place - width / 2, layout.depth, width, np.full(len(layout), 0.46)])


def _sideways(layout: Tree) -> Floats:
    """The same with the root on the left. A leaf has its line to itself, and runs on to the right."""
    (place, spread), leaves = _places(layout), layout.spans[1][0]
    height = 0.86 * spread.clip(max=max(leaves / 8, 2))
    # The first columns stay wide enough to read, however deep the tree goes.
    narrow = WIDE_COLUMNS / max(layout.depth[-1] + 1 - WIDE_COLUMNS, WIDE_COLUMNS)
    left = np.minimum(layout.depth, WIDE_COLUMNS) + narrow * np.maximum(layout.depth - WIDE_COLUMNS, 0)
    width = np.where(layout.depth < WIDE_COLUMNS, 1, narrow) * np.where(layout.is_leaf, 1.5, 0.86)
    return np.array([left, place - height / 2, width, height])


def _limits(low: Floats, high: Floats, least: float) -> tuple[float, float]:
    middle, span = (low.min() + high.max()) / 2, 1.03 * max(high.max() - low.min(), least)
    return float(middle - span / 2), float(middle + span / 2)


def _text(words: Wording, node: int, sideways: bool, one_line: bool) -> str:
    tree = words.tree
    if tree.is_leaf[node]:
        said, rows = words.verdict(node), f"{tree.counts[node].max():,}/{tree.sizes[node]:,}"
    else:
        said, rows = f"{words.question(node)}?", f"{tree.sizes[node]:,}"
    if not sideways or node == 0:
        return f"{said}\n{rows}"
    return f"{words.outcome(node)} → {said} {rows}" if one_line else f"{words.outcome(node)}\n{said}"


def diagram(words: Wording, layout: Tree, rows: Members, marked: Sequence[int], caption: str) -> Plot:
    """`layout` is the tree itself, or one that it will grow into. The `marked` path is drawn strongly.

    A node with many leaves is drawn larger, so the top of a big tree can be read before zooming in.
    """
    tree, count = words.tree, len(words.tree)
    sideways = layout.spans[1][0] > MOST_LEAVES_ACROSS
    boxes = _sideways(layout) if sideways else _downwards(layout)
    across = Axis(hidden=True, limits=_limits(boxes[0], boxes[0] + boxes[2], 3))
    down = Axis(hidden=True, limits=_limits(boxes[1], boxes[1] + boxes[3], 2.5), reverse=True)
    left, top, width, height = boxes[:, :count]
    x, y, right, bottom = left + width / 2, top + height / 2, left + width, top + height

    def branches(nodes: Ints, colour: str, weight: float) -> Segments:
        up = tree.parent[nodes]
        start, end = ((right, y), (left, y)) if sideways else ((x, bottom), (x, top))
        return Segments(start[0][up], start[1][up], end[0][nodes], end[1][nodes], colour=colour, width=weight)

    node, label = np.nonzero(tree.counts)
    reach = (np.cumsum(tree.shares, axis=1) * width[:, None] + left[:, None])[node, label]
    strips = Bars(
        reach - tree.shares[node, label] * width[node],
        reach,
        (bottom - STRIP * height)[node],
        bottom[node],
        colour=Groups(label, words.classes if len(words.classes) <= MOST_GROUPS else ()),
        rows=replace(rows, start=rows.start[node], stop=rows.stop[node]),
    )
    details = {
        _("Rule"): words.rules,
        _("Rows"): tree.sizes,
        _("Predicted class"): [words.verdict(each) for each in range(count)],
        _("Its share"): tree.shares.max(axis=1),
    }
    tint = Groups(np.where(tree.is_leaf, tree.shares.argmax(axis=1), -1))
    marks: list[Mark] = [
        branches(np.arange(1, count), "muted", 1.2),
        branches(np.array(marked[1:], int), "ink", 3),
        strips,
        Bars(left, right, top, bottom, colour=tint, opacity=0.2, outline="muted", rows=rows, details=details),
    ]
    for wide, high in sorted(set(zip(width.tolist(), height.tolist(), strict=True)), reverse=True):
        nodes = np.flatnonzero((width == wide) & (height == high))
        texts = [_text(words, each, sideways, layout.is_leaf[each]) for each in nodes]
        room = (0.96 * wide, (1 - STRIP) * high)
        marks.append(Labels(x[nodes], y[nodes] - STRIP * high / 2, texts, scale=1.1, room=room))
        if not sideways:
            below = nodes[nodes > 0]
            outcomes = [words.outcome(each) for each in below]
            marks.append(Labels(x[below], top[below] - 0.16, outcomes, boxed=True, room=(wide, 0.28)))
    return Plot(_("Decision tree"), across, down, marks, caption=caption)
