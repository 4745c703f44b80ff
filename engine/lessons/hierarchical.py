"""Agglomerative clustering: merge the two nearest clusters until one is left, then cut the tree."""

from dataclasses import dataclass

import numpy as np

from engine.algorithms.clustering.hierarchy import Hierarchy
from engine.algorithms.clustering.linkage import proximities
from engine.algorithms.distances import Distance
from engine.arrays import Ints
from engine.data.sources import Source
from engine.data.table import Table
from engine.runtime.lesson import Lesson, Preset
from engine.stages import clusters as report
from engine.stages.linkage import CUTTING, LINKAGES, Cut, cut_line, linkage, linked
from engine.stages.metric import metric
from engine.stages.plane import plane
from engine.stages.prepare import PREPARATION, Prepared
from engine.text import _
from engine.views import (
    Fact,
    Mark,
    Members,
    Plot,
    Points,
    Shades,
    Sheet,
    Timeline,
    Viewport,
    Worked,
    figure,
    tex,
)
from engine.views.centroids import framed, row_labels
from engine.views.dendrogram import dendrogram
from engine.views.matrix import cell_frame, matrix_plot
from engine.views.scatter import Plane, scatter

MOST_MATRIX_ROWS = 400
FORMULAS = {
    "single": r"d(A, B) = \min_{a \in A,\, b \in B} d(a, b)",
    "complete": r"d(A, B) = \max_{a \in A,\, b \in B} d(a, b)",
    "average": r"d(A, B) = \frac{\sum_{a, b} d(a, b)}{|A|\,|B|}",
    "centroid": r"d(A, B) = \|c_A - c_B\|",
    "ward": r"d = \sqrt{\frac{2\,|A|\,|B|}{|A| + |B|}}\; \|c_A - c_B\|",
}


def tree(points: Prepared, metric: Distance, linkage: str) -> Hierarchy:
    return linked(points.x, linkage, metric)


@dataclass(frozen=True)
class Moment:
    """The tree after some of its merges, or (when not playing) at the cut."""

    count: int
    node_labels: Ints
    newest: int | None
    playing: bool


def moment(tree: Hierarchy, cut: Cut, step: int | None) -> Moment:
    if step is None or step >= tree.leaves:
        return Moment(cut.count, tree.node_labels(cut.count), None, False)
    count = tree.leaves - step
    labels = tree.node_labels(count)
    alone = np.bincount(labels[: tree.leaves])[labels] == 1
    return Moment(count, np.where(alone, -1, labels), tree.leaves + step - 1 if step else None, True)


def timeline(tree: Hierarchy, moment: Moment) -> Timeline:
    caption = _("The cut leaves {clusters}.", clusters=report.counted(moment.count))
    if moment.newest is not None:
        a, b = (len(tree.rows_of(child)) for child in tree.children[moment.newest - tree.leaves])
        height = figure(tree.levels[moment.newest], 3)
        caption = _("Merge clusters of size {a:,} and {b:,} at distance {height}.", a=a, b=b, height=height)
    elif moment.playing:
        caption = _("Each row starts as a cluster of its own.")
    return Timeline(tree.leaves + 1, caption)


def branches(
    table: Table, points: Prepared, tree: Hierarchy, cut: Cut, moment: Moment, viewport: Viewport | None
) -> Plot:
    inverted = bool((tree.heights < tree.reached * (1 - 1e-9)).any())
    hint = "" if moment.playing else _("Drag the cut.")
    return dendrogram(
        tree,
        moment.node_labels,
        points.rows,
        lambda leaf: table.row_name(points.rows[leaf]),
        viewport,
        height_label=_("Distance at the merge"),
        leaf_label=_("Row"),
        handle=cut_line(tree, cut, moment.playing),
        highlight=moment.newest,
        caption=_("An inversion: a merge lies below the one before.") if inverted else hint,
    )


def clusters(table: Table, plane: Plane, tree: Hierarchy, moment: Moment) -> Plot:
    over: list[Mark] = [*row_labels(table, plane)]
    if moment.newest is not None:
        over.append(Points(*plane.xy[tree.rows_of(moment.newest)].T, colour="ink", hollow=True, size=15))
    colour = report.cluster_colour(
        moment.node_labels[: tree.leaves], 0 if moment.playing else moment.count, ""
    )
    return framed(scatter(_("Clusters"), plane, colour, over=over), plane)


def matrix(
    table: Table,
    points: Prepared,
    metric: Distance,
    tree: Hierarchy,
    moment: Moment,
    linkage: str,
) -> Plot | None:
    """Between the rows; during playback, between the clusters that are left."""
    if len(points) > MOST_MATRIX_ROWS:
        return None
    in_line = tree.labels(moment.count if moment.playing else tree.leaves)[tree.order]
    groups = np.concatenate([[0], np.cumsum(in_line[1:] != in_line[:-1])])
    values = proximities(points.x[tree.order], groups, linkage, metric)
    np.fill_diagonal(values, 0.0)
    names = []
    for members in np.split(points.rows[tree.order], np.flatnonzero(np.diff(groups)) + 1):
        names.append(",".join(map(table.row_name, members[:2])) + "…" * (len(members) > 2))
    over, caption = [], _("Rows in the order of the tree")
    if moment.playing and moment.count > 1:
        next_pair = groups[tree.spans[tree.children[tree.leaves - moment.count], 0]]
        over, caption = [cell_frame(*next_pair)], _("The framed pair merges next.")
    return matrix_plot(
        _("Proximity matrix"),
        Shades(values, _("Distance")),
        names,
        names,
        digits=3,
        over=over,
        caption=caption,
    )


def findings(tree: Hierarchy, cut: Cut, linkage: str) -> list[Fact]:
    summary = _(
        "{linkage}, cut at height {height}, gives {clusters}.",
        linkage=LINKAGES[linkage],
        height=figure(cut.height, 3),
        clusters=report.counted(cut.count),
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("height", _("Height of the cut"), cut.height),
        Fact("heights", _("Heights of the merges"), tree.heights),
    ]


def working(points: Prepared, tree: Hierarchy, moment: Moment, linkage: str) -> list[Worked]:
    if tree.leaves == 1:
        return []
    node = moment.newest or tree.leaves + min(tree.leaves - moment.count, tree.leaves - 2)
    first, second = (tree.rows_of(child) for child in tree.children[node - tree.leaves])
    a, b, height = len(first), len(second), tree.levels[node]
    gap = float(np.linalg.norm(points.x[first].mean(axis=0) - points.x[second].mean(axis=0)))
    pairs = {1: "d_1", 2: "d_1, d_2"}.get(a * b, rf"d_1, \ldots, d_{{{a * b}}}")
    numbers = {
        "single": rf"\min({pairs}) = {tex(height)}",
        "complete": rf"\max({pairs}) = {tex(height)}",
        "average": rf"\frac{{{tex(height * a * b)}}}{{{a} \times {b}}} = {tex(height)}",
        "centroid": rf"\|c_A - c_B\| = {tex(gap)}",
        "ward": rf"\sqrt{{\frac{{2 \cdot {a} \cdot {b}}}{{{a + b}}}}} \times {tex(gap, 3)} = {tex(height)}",
    }
    caption = _(
        "Merge {number:,}, of clusters of size {a:,} and {b:,}", number=node - tree.leaves + 1, a=a, b=b
    )
    return [Worked(caption, FORMULAS[linkage], numbers[linkage])]


def merges(points: Prepared, tree: Hierarchy) -> Sheet:
    start, stop = tree.row_spans[tree.leaves :].T
    sizes = np.diff(tree.row_spans)[tree.children, 0]
    columns = {
        _("Merge"): np.arange(1, tree.leaves),
        _("Distance at the merge"): tree.heights,
        _("Rows in the larger part"): sizes[:, 0],
        _("Rows in the smaller part"): sizes[:, 1],
        _("Clusters left"): np.arange(tree.leaves - 1, 0, -1),
    }
    return Sheet(columns, rows=Members(points.rows[tree.order], start, stop))


def two(linkage: str) -> dict[str, object]:
    return {"scale": "none", "linkage": linkage, "clusters": 2}


BRIDGE, DISCS, SIX = Source("chained"), Source("large-and-small"), Source("six-points")
SHAPES_FIRST = ("Clusters", "Dendrogram")

LESSON = Lesson(
    "hierarchical",
    stages=[*PREPARATION, plane, metric, linkage, tree, *CUTTING, report.silhouette, moment],
    plots={
        _("Dendrogram"): branches,
        _("Clusters"): clusters,
        _("Proximity matrix"): matrix,
        **report.CLUSTER_PLOTS,
    },
    facts=[findings, report.size_facts, report.quality_facts],
    working=working,
    sheets={**report.CLUSTER_SHEETS, _("Merges"): merges},
    rows=report.cluster_rows,
    timeline=timeline,
    example=Source("five-clusters", {"size": 25}),
    example_settings={"scale": "none", "linkage": "average", "clusters": 5},
    main=("linkage", "clusters", "height", "metric", "minkowski_p"),
    presets=[
        Preset(
            "six-points",
            _("Six points, by hand"),
            _("Press play. Each merge takes the smallest entry of the matrix, which then loses a row."),
            two("single"),
            SIX,
            plots=("Proximity matrix", "Dendrogram", "Clusters"),
        ),
        Preset(
            "single-shapes",
            _("Single link follows shapes"),
            _("Each row has a near neighbour on its own moon, so single link finds both moons."),
            two("single"),
            Source("moons", {"noise": 0.05}),
            plots=SHAPES_FIRST,
        ),
        Preset(
            "single-chains",
            _("Single link chains"),
            _("A thin bridge of noise joins the two blobs, and the cut only trims a stray row."),
            two("single"),
            BRIDGE,
            plots=SHAPES_FIRST,
        ),
        Preset(
            "complete-resists",
            _("Complete link resists noise"),
            _("The bridge does not bring the farthest rows any nearer, so the blobs stay apart."),
            two("complete"),
            BRIDGE,
            plots=SHAPES_FIRST,
        ),
        Preset(
            "complete-breaks",
            _("Complete link breaks big ones"),
            _("It keeps diameters small, so part of the large cluster goes to the small one."),
            two("complete"),
            DISCS,
            plots=SHAPES_FIRST,
        ),
        Preset(
            "average-between",
            _("Average link lies between"),
            _("Like single link, it keeps the large cluster whole."),
            two("average"),
            DISCS,
            plots=SHAPES_FIRST,
        ),
        Preset(
            "average-resists",
            _("Average link resists noise too"),
            _("Like complete link, it is not fooled by the bridge."),
            two("average"),
            BRIDGE,
            plots=SHAPES_FIRST,
        ),
        Preset(
            "inversion",
            _("A centroid inversion"),
            _("A merged centroid can be nearer to a third than its parts were to each other: the tree dips."),
            {**two("centroid"), "clusters": 3},
            Source("triangles"),
            plots=("Dendrogram", "Clusters"),
        ),
    ],
)
