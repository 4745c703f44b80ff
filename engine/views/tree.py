"""A decision tree in words and as a diagram."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from unicodedata import east_asian_width

import numpy as np

from engine.algorithms.trees.tree import Tree
from engine.arrays import Floats, Ints
from engine.data.table import Column
from engine.text import _
from engine.views.marks import Bars, Groups, Labels, Mark, Members, Segments, Values
from engine.views.plot import Axis, Plot
from engine.views.results import figure, telling_digits
from engine.views.scatter import MOST_GROUPS

MOST_LEAVES_ACROSS = 6  # words are wide, so more leaves are easier to read one under another
MOST_LEAVES_READ = 16
MOST_NODES_DRAWN = 1500
WIDE_COLUMNS = 4
LEVELS_NAMED = 3
LETTERS_ACROSS = 13  # of a box
STRIP = 0.16  # of a box: the bar of class shares


def cut_text(column: Column, threshold: float, short: bool = False) -> str:
    """A threshold as the user reads it. On an ordinal column it is the first level of the second branch."""
    if column.is_coded:
        return column.levels[int(np.ceil(threshold))]
    if column.type == "datetime":
        return column.value_text(threshold)
    digits = telling_digits(column.extent) + 1
    exact = f"{threshold:.{min(digits + 6, 15)}g}"
    # Rounding a half would put the whole number beside it in the wrong branch.
    is_long = len(exact.strip("-0.")) > 6 and threshold % 1 != 0.5
    return figure(threshold, digits) if short and is_long else exact


def set_text(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


@dataclass(frozen=True)
class Wording:
    """A tree with the columns that it tests."""

    tree: Tree
    features: Sequence[Column]
    seen: Sequence[Ints]  # the level behind each category number, for each feature
    classes: Sequence[str]
    legend: Sequence[str]  # the classes in full, as in "survived = 1"
    _tests: dict[int, dict[tuple[str, str], str]] = field(default_factory=dict, init=False)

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

    def rule(self, node: int) -> str:
        """The tests on the way to a node, less those that a later one makes tighter."""
        tests: dict[tuple[str, str], str] = {}
        for parent, child in pairwise(self.tree.path_to(node)):
            if child not in self._tests:
                name, outcome = self.question(parent), self.outcome(child, short=False)
                self._tests[child] = {**tests, (name, outcome[0].replace("=", "∈")): f"{name} {outcome}"}
            tests = self._tests[child]
        return " ∧ ".join(tests.values())


@dataclass(frozen=True)
class Excerpt:
    """The part of a tree that is drawn. A test that is a leaf of `layout` is folded."""

    layout: Tree  # it may have more nodes, which the tree will grow into
    nodes: Ints  # for its first nodes, their numbers in the tree

    @classmethod
    def whole(cls, tree: Tree, grown: Tree) -> "Excerpt":
        """All of a tree, or the top of a vast one, in the places that its nodes have in `grown`."""
        layout = grown.keeping(grown.first_child < MOST_NODES_DRAWN)
        return cls(layout, np.arange(min(len(tree), len(layout))))

    @classmethod
    def around(cls, tree: Tree, node: int) -> "Excerpt":
        """As much as can be read near a node, from at least one step above it."""
        count, path = tree.spans[1], tree.path_to(node)
        above = path[-WIDE_COLUMNS:-1]
        root = next((each for each in above if count[each] <= MOST_LEAVES_READ), above[-1])
        top = tree.depth[root]
        for depth in range(top + WIDE_COLUMNS, tree.depth[node], -1):
            layout, nodes = tree.branch(root, tree.depth < depth)
            if layout.is_leaf.sum() <= MOST_LEAVES_READ:
                break
        return cls(layout, nodes)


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


def _fitted(text: str, lines: int) -> str:
    """Wrapped and cut short, since a label that is too wide for its box is not drawn at all."""
    width = (
        LETTERS_ACROSS * len(text) // (len(text) + sum(east_asian_width(each) == "W" for each in text) or 1)
    )
    words = text.replace("_", " ") if len(text) > width else text  # else it breaks inside a word
    wrapped = textwrap.wrap(words, max(width, 2)) if lines > 1 else [text]
    if len(wrapped) >= lines and len(rest := " ".join(wrapped[lines - 1 :]).replace("- ", "-")) > width:
        wrapped[lines - 1 :] = [rest[: width - 1] + "…"]
    return "\n".join(wrapped)


def _text(words: Wording, node: int, answered: bool, at_the_end: bool) -> str:
    """An `answered` box starts with the outcome that leads to it."""
    tree, lines = words.tree, 1 if answered and at_the_end else 2
    if tree.is_leaf[node]:
        said, rows = _fitted(words.verdict(node), lines), f"{tree.counts[node].max():,}/{tree.sizes[node]:,}"
    else:
        said = _fitted(words.question(node), lines) + "?" if lines > 1 else "…"
        rows = f"+{tree.spans[1][node]:,}" if at_the_end else f"{tree.sizes[node]:,}"
    if not answered:
        return f"{said}\n{rows}"
    outcome = _fitted(words.outcome(node), 1)
    return f"{outcome} → {said} ({rows})" if at_the_end else f"{outcome} →\n{said}"


def diagram(words: Wording, excerpt: Excerpt, rows: Members, focus: int, caption: str) -> Plot:
    """The path to `focus` is drawn strongly. `rows` has an item for each node of the tree.

    A node with many leaves is drawn larger, so the top of a big tree can be read before zooming in.
    """
    tree, layout, nodes = words.tree, excerpt.layout, excerpt.nodes
    sideways = layout.spans[1][0] > MOST_LEAVES_ACROSS
    boxes = _sideways(layout) if sideways else _downwards(layout)
    # A new name for the axis ends the zoom that led to this excerpt.
    name = "" if len(layout) >= min(len(tree), MOST_NODES_DRAWN) else words.rule(nodes[-1])
    across = Axis(name, hidden=True, limits=_limits(boxes[0], boxes[0] + boxes[2], 3))
    down = Axis(hidden=True, limits=_limits(boxes[1], boxes[1] + boxes[3], 2.5), reverse=True)
    left, top, width, height = boxes[:, : len(nodes)]
    x, y, right, bottom = left + width / 2, top + height / 2, left + width, top + height

    def branches(ends: Ints, colour: str, weight: float) -> Segments:
        up = layout.parent[ends]
        start, end = ((right, y), (left, y)) if sideways else ((x, bottom), (x, top))
        return Segments(start[0][up], start[1][up], end[0][ends], end[1][ends], colour=colour, width=weight)

    def under(places: Ints | slice) -> Members:
        return replace(rows, start=rows.start[nodes[places]], stop=rows.stop[nodes[places]])

    shares, (box, label) = tree.shares[nodes], np.nonzero(tree.counts[nodes])
    reach = (np.cumsum(shares, axis=1) * width[:, None] + left[:, None])[box, label]
    strips = Bars(
        reach - shares[box, label] * width[box],
        reach,
        (bottom - STRIP * height)[box],
        bottom[box],
        colour=Groups(label, words.legend if len(words.classes) <= MOST_GROUPS else ()),
        rows=under(box),
    )
    details: dict[str, Values] = {
        _("Rule"): [words.rule(each) for each in nodes.tolist()],
        _("Tests next"): ["—" if tree.is_leaf[each] else words.question(each) for each in nodes],
        _("Rows"): tree.sizes[nodes],
        _("Predicted class"): [words.classes[code] for code in shares.argmax(axis=1)],
        _("Its share"): shares.max(axis=1),
    }
    tint, every = Groups(np.where(tree.is_leaf[nodes], shares.argmax(axis=1), -1)), under(slice(None))
    marks: list[Mark] = [
        branches(np.arange(1, len(nodes)), "muted", 1.2),
        branches(1 + np.flatnonzero(np.isin(nodes[1:], tree.path_to(focus))), "ink", 3),
        strips,
        Bars(
            left, right, top, bottom, colour=tint, opacity=0.2, outline="muted", rows=every, details=details
        ),
    ]
    for wide, high in sorted(set(zip(width.tolist(), height.tolist(), strict=True)), reverse=True):
        alike = np.flatnonzero((width == wide) & (height == high))
        texts = [_text(words, nodes[each], sideways and bool(each), layout.is_leaf[each]) for each in alike]
        room = (0.96 * wide, (1 - STRIP) * high)
        marks.append(Labels(x[alike], y[alike] - STRIP * high / 2, texts, scale=1.1, room=room))
        if not sideways:
            below = alike[alike > 0]
            outcomes = [_fitted(words.outcome(each), 2) for each in nodes[below]]
            marks.append(Labels(x[below], top[below] - 0.16, outcomes, boxed=True, room=(wide, 0.28)))
    title = (
        _("A branch at depth {depth}", depth=int(tree.depth[nodes[0]])) if nodes[0] else _("Decision tree")
    )
    return Plot(title, across, down, marks, caption=caption)
