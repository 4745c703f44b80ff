"""Building a tree of clusters and cutting it, for the lessons that draw dendrograms."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from engine.algorithms.clustering.hierarchy import Hierarchy
from engine.algorithms.distances import Distance
from engine.arrays import Floats
from engine.errors import Fix, InputError
from engine.runtime.parameters import Choice, Integer, Number
from engine.runtime.reporting import checkpoint
from engine.stages.clusters import Clustering
from engine.stages.prepare import refuse_above
from engine.text import _
from engine.views import LineHandle
from engine.views.dendrogram import cut_handle

LINKAGES = {
    "single": _("Single link"),
    "complete": _("Complete link"),
    "average": _("Average link"),
    "centroid": _("Centroid link"),
    "ward": _("Ward's method"),
}
MOST_ROWS = {"single": 100_000, "complete": 20_000, "average": 20_000, "centroid": 100_000, "ward": 100_000}

Linkage = Annotated[
    str | None,
    Choice(
        _("Linkage"),
        _(
            "How far apart two clusters are: by their nearest rows, their farthest, the average pair, "
            "their centroids, or the rise in SSE on merging. Until you choose, it is Ward's method "
            "under Euclidean distance and average link under any other."
        ),
        options=LINKAGES,
        auto=lambda linkage: linkage,
    ),
]
Clusters = Annotated[
    int,
    Integer(
        _("Clusters k"),
        _("Cut the tree where it has this many branches."),
        low=1,
        high=12,
        maximum=100_000,
        when=lambda height: height is None,
    ),
]
Height = Annotated[
    float | None,
    Number(
        _("Or cut at height"),
        _("Cut at this height, whatever number of clusters that gives. Reset it to cut by number."),
        low=0,
        high=10,
        maximum=1e300,
        span=lambda tree: (0.0, 1.08 * float(tree.levels.max()) or 1.0),
        auto=lambda cut: cut.height,
    ),
]


def linkage(metric: Distance, *, linkage: Linkage = None) -> str:
    """Ward's method where it is valid, since on real data the others often cut off only stray rows."""
    return linkage or ("ward" if metric.is_euclidean else "average")


def linked(x: Floats, linkage: str, metric: Distance) -> Hierarchy:
    from engine.algorithms.clustering.linkage import ON_CENTROIDS, agglomerate

    if linkage in ON_CENTROIDS and not metric.is_euclidean:
        raise InputError(
            _(
                "{linkage} needs Euclidean distance. Change the distance or the linkage.",
                linkage=LINKAGES[linkage],
            ),
            Fix(_("Use average link"), {"linkage": "average"}),
        )
    refuse_above(MOST_ROWS[linkage], len(x))
    return agglomerate(x, linkage, metric, checkpoint)


def require_leaves(tree: Hierarchy, count: int, parameter: str) -> None:
    if count > tree.leaves:
        raise InputError(
            _("The tree has {most} leaves, too few for {count} clusters.", most=tree.leaves, count=count),
            Fix(_("Look for {count} clusters", count=tree.leaves), {parameter: tree.leaves}),
        )


@dataclass(frozen=True)
class Cut:
    count: int
    height: float
    by_height: bool


def cut(tree: Hierarchy, *, clusters: Clusters = 3, height: Height = None) -> Cut:
    if height is not None:
        return Cut(tree.count_at(height), height, True)
    require_leaves(tree, clusters, "clusters")
    return Cut(clusters, tree.height_for(clusters), False)


def cluster_count(cut: Cut) -> int:
    """Keeps the reports cached while the cut moves between the same two merges."""
    return cut.count


def clustering(tree: Hierarchy, cluster_count: int) -> Clustering:
    return Clustering(tree.labels(cluster_count), cluster_count)


def cut_line(tree: Hierarchy, cut: Cut, playing: bool) -> Callable[[Literal["x", "y"]], list[LineHandle]]:
    """The cut's handle, on either axis. It writes the height if that was given, else the count."""
    if playing:  # the colours then follow the step, not the cut
        return lambda axis: []
    if cut.by_height:
        return lambda axis: [LineHandle("height", axis, cut.height, limits=(0, 1.08 * tree.levels.max()))]
    return lambda axis: [cut_handle(tree, "clusters", axis, cut.count)]


CUTTING = (cut, cluster_count, clustering)
