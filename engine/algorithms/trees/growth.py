"""Hunt's algorithm, a depth at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.algorithms.threads import Progress, in_parallel, silent
from engine.algorithms.trees import kernels
from engine.algorithms.trees.kernels import GAIN, LARGEST, POSITION, ROW_MASK, ROW_SHIFT, SPLIT_INFORMATION
from engine.algorithms.trees.splits import MOST_PARTITIONED
from engine.algorithms.trees.tree import Tree
from engine.arrays import Floats, Ints

MEASURES = {
    "gini": kernels.GINI,
    "entropy": kernels.ENTROPY,
    "gain_ratio": kernels.ENTROPY,
    "error": kernels.ERROR,
}
MOST_ROWS, MOST_CLASSES = kernels.ROW_MASK, kernels.CLASS_MASK
CELLS_PER_THREAD = 200_000


@dataclass(frozen=True)
class Rules:
    criterion: str = "gini"
    multiway: bool = False
    max_depth: int | None = None
    min_leaf: int = 1
    min_gain: float = 0.0


def _entries(values: Floats, y: Ints, categorical: bool) -> Ints:
    missing = np.isnan(values)
    known = len(values) - np.count_nonzero(missing)
    # NumPy's vectorised sort gives up at a NaN.
    order = np.argsort(np.where(missing, np.inf, values) if known < len(values) else values)
    ordered = values[order[:known]]
    ranks = np.full(len(values), kernels.MISSING)
    if categorical:
        ranks[:known] = ordered
    elif known:
        ranks[0] = 0
        np.cumsum(ordered[1:] != ordered[:-1], out=ranks[1:known])
    return ranks << kernels.RANK_SHIFT | order << ROW_SHIFT | y[order]


class _Search:
    """The sorted columns, and the best test for each of the nodes that are still open."""

    def __init__(self, x: Floats, y: Ints, categories: Sequence[int], rules: Rules) -> None:
        self.x, self.categories, self.rules = x, np.array(categories), rules
        self.held = len(y)
        self.n_log_n = np.arange(len(y) + 1.0)
        self.n_log_n[1:] *= np.log2(self.n_log_n[1:])
        self.entries: dict[int, Ints] = {}
        self._each_column(partial(self._sort, y))

    def _sort(self, y: Ints, column: int) -> None:
        self.entries[column] = _entries(self.x[column], y, self.categories[column] > 0)

    def _each_column(self, work: partial[None]) -> None:
        together = max(1, CELLS_PER_THREAD // self.held)
        batches = [range(len(self.x))[start : start + together] for start in range(0, len(self.x), together)]
        in_parallel(lambda batch: [work(column) for column in batch], batches)

    def _scan(
        self, column: int, nodes: tuple[Ints, Ints, Ints], out: Floats, routes: Ints | None = None
    ) -> None:
        rules, width = self.rules, self.categories[column]
        given = self.entries[column], *nodes, MEASURES[rules.criterion], rules.min_leaf, self.n_log_n, out
        if width:
            routes = np.empty((0, width), np.int32) if routes is None else routes
            kernels.scan_categories(*given, 0 if rules.multiway else MOST_PARTITIONED, routes)
        else:
            kernels.scan_thresholds(*given)

    def _visit(self, node_of: Ints, nodes: tuple[Ints, Ints, Ints], found: Floats, column: int) -> None:
        starts, stops, _counts = nodes
        if len(starts) > 1 or stops[-1] < self.held:
            kernels.regroup(self.entries[column], node_of, starts, self.held, stops[-1])
        self._scan(column, nodes, found[column])

    def tests(self, node_of: Ints, counts: Ints) -> dict[str, np.ndarray]:
        """The `Tree` fields that describe a test, for the nodes with these class counts."""
        sizes = counts.sum(axis=1)
        stops = np.cumsum(sizes)
        starts = stops - sizes
        found = np.full((len(self.x), len(counts), 4), -1.0)
        self._each_column(partial(self._visit, node_of, (starts, stops, counts), found))
        self.held = int(stops[-1])

        gains = found[..., GAIN]
        merit = (
            gains / np.abs(found[..., SPLIT_INFORMATION]) if self.rules.criterion == "gain_ratio" else gains
        )
        merit = np.where(gains >= self.rules.min_gain - 1e-9, merit, -np.inf)
        most = merit.max(axis=0)
        feature = (merit >= most - 1e-13).argmax(axis=0)  # of equals, the first column
        best = found[feature, np.arange(len(counts))]
        feature[most == -np.inf] = -1
        threshold, route = np.full(len(counts), np.nan), np.full(len(counts), -1)
        routes = np.empty(0, np.int32)
        for column in set(feature.tolist()) - {-1}:
            chosen = np.flatnonzero(feature == column)
            if width := self.categories[column]:
                default = np.arange(width) if self.rules.multiway else -1
                branches = np.full((len(chosen), width), default, np.int32)
                self._scan(column, (starts[chosen], stops[chosen], counts[chosen]), best[chosen], branches)
                route[chosen] = len(routes) + width * np.arange(len(chosen))
                routes = np.append(routes, branches)
            else:
                around = self.entries[column][np.add.outer([0, 1], best[chosen, POSITION].astype(np.int64))]
                below, above = self.x[column, around >> ROW_SHIFT & ROW_MASK]
                middle = (below + above) / 2
                threshold[chosen] = np.where(middle > below, middle, above)
        return {
            "feature": feature,
            "gain": np.maximum(best[:, GAIN], 0.0),
            "threshold": threshold,
            "largest": best[:, LARGEST].astype(np.int64),
            "route": route,
            "routes": routes,
        }


def grow(
    x: Floats, y: Ints, classes: int, categories: Sequence[int], rules: Rules, progress: Progress = silent
) -> Tree:
    """Split every impure node by its best test, until a rule stops it.

    `x` is (features, rows), with NaN for missing. `categories` gives each feature's number of categories,
    coded from 0, or 0 where the test is a threshold. As in C4.5, a gain counts only the rows that have
    the value, scaled by their share, and gain ratio compares each column's split of highest gain.
    """
    search = _Search(x, y, categories, rules)
    counts = [np.bincount(y, minlength=classes)[None]]
    parents, routes = [np.array([-1])], [np.empty(0, np.int32)]
    decided: list[tuple[Ints, dict[str, np.ndarray]]] = []
    node_of, first, routed = np.zeros(len(y), np.int32), 0, 0
    while len(counts) - 1 != rules.max_depth:
        sizes = counts[-1].sum(axis=1)
        impure = np.flatnonzero((counts[-1].max(axis=1) < sizes) & (sizes >= 2 * rules.min_leaf))
        if not len(impure):
            break
        place = np.full(len(sizes) + 1, -1, np.int32)
        place[impure] = np.arange(len(impure))
        node_of = place[node_of]
        tests = search.tests(node_of, counts[-1][impure])
        feature, route = tests["feature"], tests["route"]
        widths = np.where((route >= 0) & rules.multiway, search.categories[feature], 2) * (feature >= 0)
        if not widths.any():
            break
        routes.append(tests.pop("routes"))
        first_child = np.cumsum(widths) - widths
        node_of = kernels.step_down(
            x, node_of, feature, tests["threshold"], tests["largest"], route, first_child, routes[-1]
        )
        route[route >= 0] += routed
        decided.append((first + impure, tests))
        parents.append(np.repeat(first + impure, widths))
        cells = np.bincount((node_of + np.int64(1)) * classes + y, minlength=(widths.sum() + 1) * classes)
        counts.append(cells.reshape(-1, classes)[1:])
        first, routed = first + len(sizes), routed + len(routes[-1])
        progress(max(1 - search.held / len(y), len(decided) / (rules.max_depth or np.inf)))

    parent = np.concatenate(parents)
    at_a_leaf = {"feature": -1, "gain": 0.0, "threshold": np.nan, "largest": 0, "route": -1}
    per_node = {name: np.full(len(parent), value) for name, value in at_a_leaf.items()}
    for nodes, tests in decided:
        for name, values in tests.items():
            per_node[name][nodes] = values
    depth = np.repeat(np.arange(len(parents)), [len(each) for each in parents])
    return Tree(np.concatenate(counts), parent, depth, **per_node, routes=np.concatenate(routes))
