"""Divisive clustering: start from one cluster, and keep splitting the worst in two."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from engine.algorithms.clustering.bisecting import bisect
from engine.algorithms.clustering.hierarchy import Hierarchy
from engine.arrays import Floats
from engine.data.sources import Source
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Integer, Seed
from engine.runtime.reporting import checkpoint, warn
from engine.stages import clusters as report
from engine.stages.kmeans import RESTARTS
from engine.stages.linkage import CUTTING, Clusters, Cut, cut_line
from engine.stages.metric import euclidean
from engine.stages.plane import plane
from engine.stages.prepare import PREPARATION, Prepared
from engine.text import _
from engine.views import (
    Axis,
    Fact,
    Lines,
    Mark,
    Plot,
    Points,
    Segments,
    Timeline,
    Viewport,
    Worked,
    figure,
    tex,
)
from engine.views.centroids import centre_marks, framed
from engine.views.dendrogram import dendrogram
from engine.views.scatter import Plane, scatter

MOST_LEAVES = 1000
Leaves = Annotated[
    int,
    Integer(
        _("Leaves of the tree"),
        _("Go on splitting until there are this many."),
        low=2,
        high=40,
        maximum=MOST_LEAVES,
    ),
]
Tries = Annotated[int, replace(RESTARTS, help=_("Try this many starts for each split, and keep the best."))]


def wanted_leaves(*, leaves: Leaves = 12, clusters: Clusters = 3) -> int:
    return min(max(leaves, clusters), MOST_LEAVES)


def tree(points: Prepared, wanted_leaves: int, *, restarts: Tries = 5, seed: Seed = 0) -> Hierarchy:
    return bisect(points.x, wanted_leaves, restarts, seed, checkpoint)


def totals(tree: Hierarchy) -> Floats:
    """The SSE of all clusters together, after 0, 1, 2 ... splits."""
    gains = tree.heights - tree.levels[tree.children].sum(axis=1)
    return tree.levels[: tree.leaves].sum() + np.concatenate([[0.0], gains.cumsum()])[::-1]


@dataclass(frozen=True)
class Moment:
    count: int
    split: int | None  # the node that was split last
    playing: bool


def moment(tree: Hierarchy, cut: Cut, step: int | None) -> Moment:
    playing = step is not None and step < tree.leaves
    count = step + 1 if step is not None and playing else cut.count
    return Moment(count, 2 * tree.leaves - count if count > 1 else None, playing)


def timeline(tree: Hierarchy, moment: Moment) -> Timeline:
    if not moment.playing:
        caption = _("The cut leaves {clusters}.", clusters=report.counted(moment.count))
    elif moment.split is None:
        caption = _("All rows start in one cluster.")
    else:
        caption = _(
            "2-means splits the cluster with the largest SSE, {sse}.", sse=figure(tree.levels[moment.split])
        )
    return Timeline(tree.leaves + 1, caption)


def branches(points: Prepared, tree: Hierarchy, cut: Cut, moment: Moment, viewport: Viewport | None) -> Plot:
    return dendrogram(
        tree,
        tree.node_labels(moment.count),
        points.rows,
        lambda leaf: str(len(tree.rows_of(leaf))),
        viewport,
        height_label=_("SSE of the node"),
        leaf_label=_("Rows in each leaf"),
        handle=cut_line(tree, cut, moment.playing),
        highlight=moment.split if moment.playing else None,
        caption="" if moment.playing else _("Drag the cut."),
    )


def clusters(plane: Plane, tree: Hierarchy, moment: Moment) -> Plot:
    labels = tree.node_labels(moment.count)
    over: list[Mark] = []
    if moment.playing and moment.split is not None:
        halves = tree.children[moment.split - tree.leaves]
        means = np.array([plane.xy[tree.rows_of(half)].mean(axis=0) for half in halves])
        over = [Segments(*means[:1].T, *means[1:].T, colour="ink"), centre_marks(means, labels[halves])]
    colour = report.cluster_colour(labels[tree.leaf_of], moment.count)
    return framed(scatter(_("Clusters"), plane, colour, over=over), plane)


def fall(totals: Floats, moment: Moment) -> Plot:
    counts = np.arange(1, len(totals) + 1)
    marks = [
        Lines(counts, totals),
        Points(counts, totals, size=6, details={"SSE": totals}),
        Points([moment.count], [totals[moment.count - 1]], size=16, colour="ink", hollow=True),
    ]
    return Plot(_("SSE after each split"), Axis(_("Clusters k"), integer=True), Axis("SSE"), marks)


def findings(tree: Hierarchy, cut: Cut, totals: Floats) -> list[Fact]:
    if cut.by_height and cut.height < tree.levels[: tree.leaves].max():
        warn(_("The cut is below some leaves, which were not split. Ask for more leaves."))
    sse = totals[cut.count - 1]
    summary = _(
        "The cut leaves {clusters}, with an SSE of {after}. Before any split it was {before}.",
        clusters=report.counted(cut.count),
        before=figure(totals[0]),
        after=figure(sse),
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("sse", _("Sum of squared errors"), sse),
        Fact("height", _("Height of the cut"), cut.height),
        Fact("heights", _("SSE of each node that was split"), tree.heights[::-1]),
    ]


def working(tree: Hierarchy, moment: Moment) -> list[Worked]:
    node = moment.split or len(tree.levels) - 1
    height = tree.levels[node]
    worked = [
        Worked(_("A node's height is its SSE"), r"S_C = \sum_{x \in C} \|x - c\|^2", f"S_C = {tex(height)}")
    ]
    if node >= tree.leaves:
        a, b = tree.levels[tree.children[node - tree.leaves]]
        numbers = f"{tex(height)} - {tex(a)} - {tex(b)} = {tex(height - a - b)}"
        worked.append(Worked(_("What splitting it saves"), "S_C - S_A - S_B", numbers))
    return worked


LESSON = Lesson(
    "divisive",
    stages=[
        *PREPARATION,
        plane,
        wanted_leaves,
        tree,
        totals,
        *CUTTING,
        ("metric", euclidean),
        report.silhouette,
        moment,
    ],
    plots={
        _("Dendrogram"): branches,
        _("Clusters"): clusters,
        _("SSE per split"): fall,
        **report.CLUSTER_PLOTS,
    },
    facts=[findings, report.size_facts, report.quality_facts],
    working=working,
    sheets=report.CLUSTER_SHEETS,
    rows=report.cluster_rows,
    timeline=timeline,
    example=Source("two-pairs"),
    example_settings={"scale": "none", "clusters": 4},
    main=("clusters", "height", "leaves"),
    presets=[
        Preset(
            "real-splits",
            _("Real splits save the most"),
            _("Three splits separate the blobs and remove most of the SSE. The next four only slice them."),
            {"clusters": 8},
            plots=("SSE per split", "Clusters"),
        ),
        Preset(
            "never-undone",
            _("A split is never undone"),
            _("The first split runs through the middle blob, and no later step can join its halves."),
            {"scale": "none", "clusters": 3},
            Source("three-in-a-line"),
            plots=("Clusters", "Dendrogram"),
        ),
    ],
)
