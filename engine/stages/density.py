"""What DBSCAN and SNN share: core, border and noise rows, drawn, counted and listed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.algorithms.distances import Distance
from engine.algorithms.neighbours.density import Dense, dbscan, knee
from engine.algorithms.neighbours.search import Neighbours
from engine.data.table import Column, Table
from engine.runtime.reporting import checkpoint, inform
from engine.stages.clusters import Clustering, cluster_rows, counted, size_facts
from engine.stages.neighbours import radius_kind, short
from engine.stages.prepare import Prepared, class_column
from engine.text import _
from engine.views import Fact, Groups, Mark, Plot, Points, figure
from engine.views.neighbourhoods import dot_size, keeps_distances
from engine.views.scatter import Plane, scatter

FEW_FEATURES = 3
CORE_SHARES = (0.7, 0.5)
SECOND_CLUSTER_SHARE = 0.08
MOST_RETRIED_ROWS = 20_000
ROLES = (_("core"), _("border"), _("noise"))
RIVAL_EPS = radius_kind(
    _("DBSCAN's eps"), _("The radius of the DBSCAN that is drawn for comparison."), lambda radius: radius
)


def usual_min_points(rows: int) -> int:
    """DBSCAN's MinPts. More rows hold more chance clumps, so it grows with their logarithm."""
    return max(3, round(1.3 * np.log(rows)))


def usual_eps(points: Prepared, metric: Distance, neighbours: Neighbours) -> float:
    """The knee of the k-distance curve, or a lower point on it that parts what the knee joins.

    Among many features distances are much alike, and the knee tends to bridge the clusters. Among few it is
    reliable, and a lower eps would only break an even spread into chance clumps.
    """
    reach = neighbours.distances[:, -1]
    at_knee = short(knee(reach))
    if points.x.shape[1] <= FEW_FEATURES or len(points) > MOST_RETRIED_ROWS:
        return at_knee

    def parts(eps: float) -> bool:
        labels = dbscan(points.x, neighbours, eps, metric, checkpoint).labels
        least = max(SECOND_CLUSTER_SHARE * len(labels), 2 * (neighbours.k + 1))
        return bool(np.count_nonzero(np.bincount(labels[labels >= 0]) >= least) > 1)

    lower = [eps for eps in map(short, np.quantile(reach, CORE_SHARES)) if 0 < eps < at_knee]
    eps = next(filter(parts, [at_knee, *lower]), at_knee)
    if eps != at_knee:
        inform(_("eps below the knee, where the clusters part"))
    return eps


def clustering(dense: Dense) -> Clustering:
    return Clustering.numbered(dense.labels)


def dense_plot(title: str, plane: Plane, dense: Dense, colour: Groups, over: Sequence[Mark] = ()) -> Plot:
    """Border rows are hollow."""
    border, size = dense.roles == 1, dot_size(len(dense.core))
    dots = [
        Points(
            *plane.xy[part].T,
            colour=replace(groups, codes=colour.codes[part]),
            size=size,
            hollow=part is border,
            rows=plane.rows[part],
        )
        for part, groups in ((~border, colour), (border, replace(colour, names=(), rest="")))
    ]
    caption = _("Filled: core. Hollow: border. Grey: noise.")
    return replace(scatter(title, plane, caption=caption, equal=keeps_distances(plane)), marks=[*dots, *over])


def roles_plot(plane: Plane, dense: Dense) -> Plot:
    colour = Groups(dense.roles, ROLES[:2], "series", ROLES[2])
    return scatter(_("Core, border and noise"), plane, colour, equal=keeps_distances(plane))


def dense_facts(dense: Dense, clustering: Clustering) -> list[Fact]:
    core, count = int(dense.core.sum()), len(dense.core)
    border = count - core - clustering.noise
    summary = _(
        "Found {clusters}: {core:,} core rows, {border:,} border and {noise:,} noise ({share:.0%}).",
        clusters=counted(clustering.count),
        core=core,
        border=border,
        noise=clustering.noise,
        share=clustering.noise / count,
    )
    return [
        Fact("summary", _("Summary"), summary),
        *size_facts(clustering),
        Fact("core", _("Core rows"), core),
        Fact("border", _("Border rows"), border),
        Fact("noise", _("Noise rows"), clustering.noise),
    ]


def dense_columns(table: Table, points: Prepared, dense: Dense, clustering: Clustering) -> list[Column]:
    role = class_column("role", dense.roles % 3, [str(name) for name in ROLES], points.rows, len(table))
    return [*cluster_rows(table, points, clustering), role]


def rival_lists(points: Prepared, search: Neighbours) -> Neighbours:
    return search.first(min(usual_min_points(len(points)) - 1, search.k))


def radius(
    points: Prepared,
    metric: Distance,
    rival_lists: Neighbours,
    *,
    radius: Annotated[float | None, RIVAL_EPS] = None,
) -> float:
    return usual_eps(points, metric, rival_lists) if radius is None else radius


def rival(points: Prepared, plane: Plane, metric: Distance, rival_lists: Neighbours, radius: float) -> Plot:
    found = dbscan(points.x, rival_lists, radius, metric, checkpoint)
    groups = clustering(found)
    plot = dense_plot(_("DBSCAN on the same rows"), plane, found, replace(groups.colour, names=(), rest=""))
    caption = _(
        "eps {eps}, MinPts {least}. Clusters: {count:,}",
        eps=figure(radius, 3),
        least=rival_lists.k + 1,
        count=groups.count,
    )
    return replace(plot, caption=caption)


RIVAL = (rival_lists, radius)  # DBSCAN, drawn beside another method
