"""DBSCAN: clusters are connected regions where every row has MinPts rows within eps."""

from typing import Annotated

import numpy as np

from engine.algorithms.distances import Distance
from engine.algorithms.neighbours.density import Dense, dbscan
from engine.algorithms.neighbours.search import Neighbours
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Integer
from engine.runtime.reporting import checkpoint
from engine.stages.clusters import CLUSTER_PLOTS, CLUSTER_SHEETS, Clustering, quality_facts, silhouette
from engine.stages.density import (
    ROLES,
    clustering,
    dense_columns,
    dense_facts,
    dense_plot,
    roles_plot,
    usual_eps,
    usual_min_points,
)
from engine.stages.neighbours import NEIGHBOURS, chosen_place, possible_k, radius_kind
from engine.stages.plane import plane
from engine.stages.prepare import PREPARATION, Prepared, number_column
from engine.text import _
from engine.views import Axis, Fact, Groups, LineHandle, Plot, Points, Worked, figure, tex
from engine.views.neighbourhoods import ball, drawn_ranks
from engine.views.scatter import Plane

EPS = radius_kind(
    _("Radius eps"),
    _("Rows this close are neighbours, after scaling. Empty takes the knee of the k-distance curve."),
    auto=lambda eps: eps,
)
MIN_POINTS = Integer(
    "MinPts",
    _("A core row has at least this many rows within eps, counting itself."),
    low=2, high=40, maximum=1000, auto=lambda neighbour_count: neighbour_count + 1,
)  # fmt: skip


def neighbour_count(points: Prepared, *, min_points: Annotated[int | None, MIN_POINTS] = None) -> int:
    return possible_k((min_points or usual_min_points(len(points))) - 1, points)


def eps(
    points: Prepared, metric: Distance, neighbours: Neighbours, *, eps: Annotated[float | None, EPS] = None
) -> float:
    return usual_eps(points, metric, neighbours) if eps is None else eps


def dense(points: Prepared, metric: Distance, neighbours: Neighbours, eps: float) -> Dense:
    return dbscan(points.x, neighbours, eps, metric, checkpoint)


def focus(neighbours: Neighbours, chosen_place: int) -> int:
    """The selected row, else one that is fairly sparse. It stays put while eps moves."""
    by_reach = np.argsort(neighbours.distances[:, -1], kind="stable")
    return chosen_place if chosen_place >= 0 else int(by_reach[len(by_reach) * 4 // 5])


def clusters(
    points: Prepared,
    plane: Plane,
    metric: Distance,
    dense: Dense,
    clustering: Clustering,
    eps: float,
    focus: int,
) -> Plot:
    reach = ball(plane, points.x[focus], eps, metric, "eps")
    return dense_plot(_("DBSCAN clusters"), plane, dense, clustering.colour, over=reach)


def k_distance(points: Prepared, neighbours: Neighbours, dense: Dense, eps: float) -> Plot:
    reach = neighbours.distances[:, -1]
    ranks = len(reach) - 1 - drawn_ranks(len(reach))
    places = np.argsort(reach, kind="stable")[ranks]
    colour = Groups(dense.roles[places], ROLES[:2], "series", ROLES[2])
    return Plot(
        _("k-distance, k = {k}", k=neighbours.k),
        Axis(_("Rows, densest first"), integer=True),
        Axis(_("k-distance"), limits=(0, 1.08 * max(float(reach.max()), eps) or 1.0)),
        [Points(ranks + 1, reach[places], colour=colour, size=5, shape="circle", rows=points.rows[places])],
        [LineHandle("eps", "y", eps, limits=(0, np.inf), label=f"eps = {figure(eps, 3)}")],
        caption=_("Drag eps. Rows under the line are cores."),
    )


def findings(dense: Dense, clustering: Clustering, neighbours: Neighbours, eps: float) -> list[Fact]:
    return [
        *dense_facts(dense, clustering),
        Fact("eps", EPS.label, eps),
        Fact("min_points", MIN_POINTS.label, neighbours.k + 1),
    ]


def working(
    table: Table, points: Prepared, neighbours: Neighbours, dense: Dense, eps: float, focus: int
) -> list[Worked]:
    reach, least = neighbours.distances[focus], neighbours.k + 1
    name, core = table.row_name(points.rows[focus]), dense.core[focus]
    count = rf"\ge {least}" if core else rf"= {1 + np.count_nonzero(reach <= eps)} < {least}"
    sign = r"\le" if core else ">"
    return [
        Worked(
            _("Row {name} counts as {role}", name=name, role=ROLES[dense.roles[focus]]),
            r"|\{y : d(x,y) \le \varepsilon\}| \ge \mathrm{MinPts}",
            rf"|\{{y : d(x,y) \le {tex(eps, 3)}\}}| {count}",
        ),
        Worked(
            _("The same test by its k-distance"),
            r"d_k(x) \le \varepsilon, \quad k = \mathrm{MinPts} - 1",
            rf"d_{{{neighbours.k}}}(x) = {tex(reach[-1], 3)} {sign} {tex(eps, 3)}",
        ),
    ]


def rows(
    table: Table, points: Prepared, neighbours: Neighbours, dense: Dense, clustering: Clustering
) -> list[Column]:
    reach = number_column("k-distance", neighbours.distances[:, -1], points.rows, len(table))
    return [*dense_columns(table, points, dense, clustering), reach]


LESSON = Lesson(
    "dbscan",
    stages=[
        *PREPARATION,
        plane,
        neighbour_count,
        *NEIGHBOURS,
        eps,
        dense,
        clustering,
        silhouette,
        chosen_place,
        focus,
    ],
    plots={_("Clusters"): clusters, _("k-distance"): k_distance, _("Core rows"): roles_plot, **CLUSTER_PLOTS},
    facts=[findings, quality_facts],
    working=working,
    sheets=CLUSTER_SHEETS,
    rows=rows,
    example=Source("shapes-in-noise"),
    example_settings={"scale": "none"},
    presets=[
        Preset(
            "shapes",
            _("Any shape, and noise"),
            _("With eps at the knee, DBSCAN finds all four shapes and sets the scattered rows aside."),
            {"eps": 0.5},
        ),
        Preset(
            "small",
            _("eps too small"),
            _("The shapes crumble into fragments, and many of their rows become noise."),
            {"eps": 0.33},
        ),
        Preset(
            "large",
            _("eps too large"),
            _("Noise bridges the gaps, and the shapes merge into one."),
            {"eps": 1.5},
        ),
        Preset(
            "densities",
            _("No eps fits both densities"),
            _("This eps merges the dense clusters. Drag it down to part them, and the sparse ones are lost."),
            {"scale": "none", "eps": 0.9},
            Source("dense-and-sparse"),
        ),
    ],
    main=("eps", "min_points"),
)
