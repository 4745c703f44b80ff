"""Hunt's algorithm: split by the best test, and repeat in each branch."""

from dataclasses import replace

import numpy as np

from engine.algorithms.trees.splits import Splits
from engine.arrays import Ints
from engine.data.sources import Source
from engine.learners import Learner, Task, varying
from engine.learners.tree import MAX_DEPTH, DecisionTree, TreeModel
from engine.runtime.lesson import Lesson, Preset
from engine.stages.class_plane import XAxis, YAxis, class_plane
from engine.stages.classifier import (
    BINARY_ONLY,
    CLASSIFIER,
    SCORE_PLOTS,
    SCORE_SHEETS,
    error_curve_plot,
    predictions,
    predictor,
    scores,
)
from engine.stages.prepare import Prepared
from engine.stages.regions import Canvas, regions_plot
from engine.stages.splits import split_working
from engine.stages.validation import ErrorCurve, Folds, error_curve
from engine.text import _
from engine.views import Axis, Fact, Lines, Mark, Members, Plot, Segments, Sheet, Timeline, Worked
from engine.views.marks import Values
from engine.views.scatter import Plane
from engine.views.tree import MOST_LEAVES_READ, Excerpt, Wording, diagram, members

MOST_CUTS_DRAWN = 1000
MOST_RULES = 2000
ROWS_FOR_AXES = 2000
FEW_VALUES = 5  # make a poor axis, since the rows pile up on a few lines


def telling_plane(task: Task, points: Prepared, *, x_axis: XAxis = None, y_axis: YAxis = None) -> Plane:
    """By default, the two measurements that a small tree relies on most: its borders are square to them."""
    measured = [index for index, column in enumerate(task.features) if column.is_numeric]
    if len(task.features) > 2 and len(measured) >= 2:
        sample = task.take(np.arange(0, len(task), len(task) // ROWS_FOR_AXES + 1))
        use = DecisionTree().fit(sample).tree.importances(len(task.features))
        use[[column.has_at_most(FEW_VALUES) for column in task.features]] /= 10
        best = [task.features[index].name for index in sorted(measured, key=lambda index: -use[index])]
        x_axis = x_axis or next(name for name in best if name != y_axis)
        y_axis = y_axis or next(name for name in best if name != x_axis)
    return class_plane(task, points, x_axis=x_axis, y_axis=y_axis)


def _worded(task: Task, model: TreeModel) -> Wording:
    legend = [task.class_label(code) for code in range(len(task.classes))]
    return Wording(model.tree, task.features, model.seen, task.classes, legend)


def _under(task: Task, model: TreeModel) -> Members:
    return members(model.tree, model.tree.leaf_of(model.matrix(task.features, task.rows)), task.rows)


def drawn(model: TreeModel, step: int | None) -> TreeModel:
    return model if step is None else model.at(step)


def node_rows(task: Task, drawn: TreeModel) -> Members:
    return _under(task, drawn)


def selected_node(node_rows: Members, selection: Ints) -> int:
    """The smallest node that holds all the selected rows; the root if there are none."""
    places = np.flatnonzero(np.isin(node_rows.order, selection))
    if not len(places):
        return 0
    return int(np.flatnonzero((node_rows.start <= places[0]) & (node_rows.stop > places[-1]))[-1])


def focus(model: TreeModel, selected_node: int, step: int | None) -> int:
    """The selected node; else the one just split; else the root."""
    tests = model.tests_grown
    return selected_node or (int(tests[step - 1]) if step and step < len(tests) else 0)


def picture(
    task: Task,
    model: TreeModel,
    drawn: TreeModel,
    node_rows: Members,
    selected_node: int,
    focus: int,
    step: int | None,
) -> Plot:
    """The whole tree; or, where that is too much to read, a close-up of the selected node."""
    tree = drawn.tree
    grown = tree if step is None or step > len(model.tests_grown) else model.grown
    if grown.is_leaf.sum() <= MOST_LEAVES_READ:
        excerpt = Excerpt.whole(tree, grown)
        caption = _("A leaf shows correct / all rows. Click a node to select its rows.")
    elif selected_node:
        excerpt = Excerpt.around(tree, selected_node)
        caption = _("+ counts folded leaves. Click one to go down, the first node to go up.")
    else:
        excerpt = Excerpt.whole(tree, grown)
        shown, count = len(excerpt.nodes), len(tree)
        caption = (
            _("The top {shown:,} of {count:,} nodes. Click one to open its branch.", shown=shown, count=count)
            if shown < count
            else _("{count:,} nodes. Zoom in, or click one to open its branch.", count=count)
        )
    return diagram(_worded(task, drawn), excerpt, node_rows, focus, caption)


def regions(
    canvas: Canvas, backdrop: list[Mark], pictured_answers: Ints, drawn: TreeModel, focus: int
) -> Plot:
    over: list[Mark] = []
    if canvas.plane.columns:
        tree, names = drawn.tree, [column.name for column in drawn.features]
        first, second = (names.index(name) for name in canvas.plane.columns)
        x0, x1, y0, y1 = canvas.plane.extent
        across, up = tree.bounds(first).clip(x0, x1), tree.bounds(second).clip(y0, y1)
        if len(names) == 2:
            cuts = np.flatnonzero(~tree.is_leaf)[:MOST_CUTS_DRAWN]
            xs = np.where((tree.feature == first)[:, None], tree.threshold[:, None], across)[cuts]
            ys = np.where((tree.feature == second)[:, None], tree.threshold[:, None], up)[cuts]
            over.append(Segments(xs[:, 0], ys[:, 0], xs[:, 1], ys[:, 1], colour="muted", width=1))
        if focus:
            over.append(
                Lines(across[focus, [0, 1, 1, 0, 0]], up[focus, [0, 0, 1, 1, 0]], colour="ink", width=3.5)
            )
    return regions_plot(canvas, backdrop, pictured_answers, over=over)


def by_depth(task: Task, family: Learner, folds: Folds) -> ErrorCurve:
    return error_curve(task, family, folds, "max_depth", range(1, int(MAX_DEPTH.high) + 1))


def against_depth(by_depth: ErrorCurve, *, max_depth: int | None) -> Plot:
    at = MAX_DEPTH.high if max_depth is None else min(max_depth, MAX_DEPTH.high)
    label = _("no limit") if max_depth is None else str(max_depth) * (max_depth > at)
    axis = Axis(MAX_DEPTH.label, integer=True)
    return error_curve_plot(by_depth, at, _("Error against depth"), axis, integer=True, label=label)


def growth(task: Task, model: TreeModel, step: int | None) -> Timeline:
    tests, cut = model.tests_grown, int(model.grown.is_leaf.sum() - model.tree.is_leaf.sum())
    last = len(tests) + (cut > 0)
    at = last if step is None else min(step, last)
    if at > len(tests):
        return Timeline(last + 1, _("Pruning removes {count:,} leaves.", count=cut))
    if at == 0:
        return Timeline(last + 1, _("All rows start in one node."))
    tree, node = model.grown, tests[at - 1]
    caption = _(
        "Split {rows:,} rows on “{name}”, for a gain of {gain:.3f}.",
        rows=int(tree.sizes[node]),
        name=task.features[tree.feature[node]].name,
        gain=float(tree.gain[node]),
    )
    return Timeline(last + 1, caption)


def findings(task: Task, drawn: TreeModel, *, max_depth: int | None) -> list[Fact]:
    tree = drawn.tree
    leaves, depth, right = int(tree.is_leaf.sum()), int(tree.depth[-1]), tree.counts.max(axis=1)
    given = {"leaves": leaves, "wrong": int((tree.sizes - right)[tree.is_leaf].sum()), "count": len(task)}
    if leaves == 1:
        summary = _("With no split, the tree always answers “{name}”.", name=_worded(task, drawn).verdict(0))
    elif ((tree.depth == max_depth) & (right < tree.sizes)).any():
        summary = _(
            "Stopped at depth {depth}, {leaves:,} leaves get {wrong:,} of {count:,} training rows wrong.",
            depth=depth, **given,
        )  # fmt: skip
    else:
        summary = _(
            "The tree has {leaves:,} leaves and gets {wrong:,} of {count:,} training rows wrong.", **given
        )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("leaves", _("Leaves"), leaves),
        Fact("nodes", _("Nodes"), len(tree)),
        Fact("depth", _("Depth"), depth),
        Fact("root", _("First test"), _worded(task, drawn).question(0) if leaves > 1 else ""),
    ]


def rules(task: Task, model: TreeModel) -> Sheet:
    tree, words, under = model.tree, _worded(task, model), _under(task, model)
    leaves = np.flatnonzero(tree.is_leaf)
    shown = leaves[np.argsort(-tree.sizes[leaves], kind="stable")[:MOST_RULES]]
    columns: dict[str, Values] = {
        _("Class"): [words.verdict(leaf) for leaf in shown],
        _("Rows"): tree.sizes[shown],
        _("Correct"): tree.counts[shown].max(axis=1),
        _("If"): [words.rule(leaf) or _("always") for leaf in shown],
    }
    cut = _("The largest {shown:,} of {count:,} rules", shown=len(shown), count=len(leaves))
    caption = cut if len(shown) < len(leaves) else ""
    return Sheet(
        columns, caption=caption, rows=replace(under, start=under.start[shown], stop=under.stop[shown])
    )


def importance(task: Task, model: TreeModel) -> Sheet:
    shares = model.tree.importances(len(task.features))
    order = np.argsort(-shares, kind="stable")
    names = [task.features[index].name for index in order]
    return Sheet({_("Feature"): names, _("Share of the impurity removed"): shares[order]})


def working(task: Task, drawn: TreeModel, focus: int, *, criterion: str) -> list[Worked]:
    """For the node in focus."""
    tree = drawn.tree
    if tree.is_leaf[focus]:
        return split_working(Splits(tree.counts[None, None, focus], criterion), 0)
    column, children = task.features[tree.feature[focus]], tree.children(focus)
    counts = tree.counts[None, children].copy()
    if column.missing_count:  # these rows went down the largest branch, but had no say in the test
        gaps = task.take(np.flatnonzero(column.missing[task.rows]))
        reached = np.any(
            [nodes == focus for nodes in tree.descent(drawn.matrix(gaps.features, gaps.rows))], axis=0
        )
        counts[0, tree.largest[focus]] -= gaps.take(np.flatnonzero(reached)).counts
    return split_working(Splits(counts, criterion, counts.sum() / tree.sizes[focus]), 0)


NOISY = Source("moons", {"noise": 0.35, "size": 400})

LESSON = Lesson(
    "tree",
    stages=[
        *CLASSIFIER,
        ("plane", telling_plane),
        ("learner", DecisionTree),
        ("family", varying(DecisionTree, "max_depth")),
        *(drawn, node_rows, selected_node, focus, by_depth),
    ],
    plots={_("Tree"): picture, _("Regions"): regions, _("Error against depth"): against_depth, **SCORE_PLOTS},
    facts=[findings, scores],
    working=working,
    sheets={_("Rules"): rules, _("Importance"): importance, **SCORE_SHEETS},
    rows=predictions,
    timeline=growth,
    predictor=predictor,
    example=Source("iris"),
    example_settings={"features": ["petal length", "petal width"], "max_depth": 3},
    matters=BINARY_ONLY,
    presets=[
        Preset(
            "overfit",
            _("A full tree overfits"),
            _("Grown until every leaf is pure, it makes no training error, yet loses to a shallow tree."),
            {"max_depth": None},
            NOISY,
        ),
        Preset(
            "pruned",
            _("Pruning"),
            _("At a cost of 2 errors a leaf, most leaves go, and the held-out error falls from 18% to 14%."),
            {"max_depth": None, "pruning": 2},
            NOISY,
            plots=(_("Tree"), _("Regions"), _("Errors")),
        ),
        Preset(
            "multiway",
            _("Categories and an empty branch"),
            _("Each category gets a branch. One that no row takes, marked 0/0, answers as its parent would."),
            {"split": "multiway", "features": ["home owner", "marital status", "education"]},
            Source("loans", {"seed": 1}),
            plots=(_("Tree"),),
        ),
        Preset(
            "xor",
            _("Stopping too early"),
            _("No single test gains much on XOR, so a minimum gain stops at the root. Set it to 0."),
            {"min_gain": 0.05, "max_depth": 6},
            Source("xor"),
            plots=(_("Regions"), _("Tree")),
        ),
    ],
    main=("max_depth", "criterion", "min_leaf", "pruning", "min_gain", "split"),
)
