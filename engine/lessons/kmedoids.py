"""k-medoids: each cluster's centre is one of its rows, chosen to keep the total distance small."""

from dataclasses import dataclass

import numpy as np

from engine.algorithms.clustering.assignment import nearest_centre
from engine.algorithms.clustering.kmeans import best_run
from engine.algorithms.clustering.labels import cross_counts
from engine.algorithms.clustering.medoids import Medoids, pam
from engine.algorithms.clustering.norms import distance_matrix
from engine.algorithms.distances import Distance
from engine.arrays import Floats, Ints
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.reporting import checkpoint
from engine.stages import clusters as report
from engine.stages.kmeans import K, require_distinct
from engine.stages.metric import metric
from engine.stages.naming import brief_names
from engine.stages.plane import plane
from engine.stages.prepare import PREPARATION, Prepared, number_column, refuse_above
from engine.text import _
from engine.views import Axis, Fact, Lines, Mark, Plot, Points, Segments, Sheet, Timeline, Worked, figure, tex
from engine.views.centroids import centre_marks, framed
from engine.views.scatter import Plane, scatter

MOST_ROWS = 10_000
MOST_SPOKES = 300
KMEANS_RESTARTS = 10


def matrix(points: Prepared, metric: Distance) -> Floats:
    refuse_above(MOST_ROWS, len(points))
    return distance_matrix(points.x, metric, checkpoint)


def history(points: Prepared, matrix: Floats, *, k: K = 3) -> tuple[Medoids, ...]:
    require_distinct(points.x, k)
    states: list[Medoids] = []
    for state in pam(matrix, k):
        states.append(state)
        checkpoint(None, lambda: tuple(states))
    return tuple(states)


def assigned(matrix: Floats, medoids: Ints) -> Ints:
    labels = matrix[medoids].argmin(axis=0)
    labels[medoids] = np.arange(len(medoids))  # two medoids can be at distance 0 under cosine
    return labels


def clustering(matrix: Floats, history: tuple[Medoids, ...]) -> report.Clustering:
    return report.Clustering(assigned(matrix, history[-1].rows), len(history[-1].rows))


def moment(history: tuple[Medoids, ...], step: int | None) -> int:
    return len(history) - 1 if step is None else min(step, len(history) - 1)


def swapped(history: tuple[Medoids, ...], moment: int) -> tuple[int, int] | None:
    """The rows that went out and came in at this step, if it was a swap."""
    now = history[moment].rows
    if moment < len(now):
        return None
    changed = int((history[moment - 1].rows != now).argmax())
    return history[moment - 1].rows[changed], now[changed]


@dataclass(frozen=True)
class Means:
    centres: Floats
    labels: Ints


def means(points: Prepared, clustering: report.Clustering) -> Means:
    """k-means on the same rows, each cluster coloured like the k-medoids cluster that it overlaps most."""
    k = clustering.count
    centres = best_run(points.x, k, KMEANS_RESTARTS, [0], checkpoint).centres[-1]
    overlap = cross_counts(clustering.labels, nearest_centre(points.x, centres), (k, k))
    order = np.empty(k, int)
    for _pair in range(k):
        ours, theirs = np.unravel_index(overlap.argmax(), overlap.shape)
        order[ours], overlap[ours], overlap[:, theirs] = theirs, -1, -1
    return Means(centres[order], nearest_centre(points.x, centres[order]))


def timeline(table: Table, points: Prepared, history: tuple[Medoids, ...], moment: int) -> Timeline:
    if swap := swapped(history, moment):
        old, new = brief_names(table, points.rows[list(swap)])
        caption = _("Swap: row {new} replaces row {old}.", old=old, new=new)
    else:
        name = brief_names(table, points.rows[history[moment].rows[-1:]])[0]
        caption = _("BUILD: add row {name}, which lowers the total distance most.", name=name)
    if moment == len(history) - 1:
        caption = _("{step} No swap helps now.", step=caption)
    return Timeline(len(history), caption)


def medoid_plot(
    plane: Plane, matrix: Floats, history: tuple[Medoids, ...], means: Means, moment: int
) -> Plot:
    medoids, xy = history[moment].rows, plane.xy
    labels = assigned(matrix, medoids)
    spokes = Segments(
        *xy.T, *xy[medoids[labels]].T, colour=report.cluster_colour(labels, 0), width=1, opacity=0.35
    )
    over: list[Mark] = [
        Points(*xy[medoids].T, colour="paper", shape="circle", size=22, opacity=0.7, backdrop=True),
        centre_marks(xy[medoids], np.arange(len(medoids)), "star"),
    ]
    caption = _("★ medoids, which are rows")
    if moment == len(history) - 1:
        caption = _("★ medoids, which are rows; ◇ the centroids of k-means")
        centroids = plane.project(means.centres).T
        over.insert(1, Points(*centroids, colour="ink", shape="diamond", hollow=True, size=11))
    if swap := swapped(history, moment) if moment < len(history) - 1 else None:
        over.append(Segments(*xy[[swap[0]]].T, *xy[[swap[1]]].T, colour="ink", width=2, arrows=True))
    plot = scatter(
        _("k-medoids"),
        plane,
        report.cluster_colour(labels, len(medoids)),
        under=[spokes] if len(xy) <= MOST_SPOKES else [],
        over=over,
        caption=caption,
    )
    return framed(plot, plane)


def mean_plot(
    points: Prepared, target: Column | None, plane: Plane, clustering: report.Clustering, means: Means
) -> Plot:
    theirs, ours = (report.agreement(points, target, each.labels) for each in (means, clustering))
    caption = ""
    if theirs is not None:
        caption = _("Agreement with the class: {theirs:.2f}; k-medoids {ours:.2f}", theirs=theirs, ours=ours)
    over = [centre_marks(plane.project(means.centres), np.arange(len(means.centres)))]
    return framed(
        scatter(
            _("k-means on the same rows"),
            plane,
            report.cluster_colour(means.labels, 0),
            over=over,
            caption=caption,
        ),
        plane,
    )


def cost_plot(history: tuple[Medoids, ...], moment: int) -> Plot:
    costs, k = np.array([state.cost for state in history]), len(history[-1].rows)
    steps = np.arange(1, len(costs) + 1)
    marks = [
        Lines(steps, costs, colour="muted", width=1.5),
        Points(steps[:k], costs[:k], size=7, legend="BUILD"),
        Points(steps[k:], costs[k:], size=7, shape="square", colour="warning", legend=_("swaps")),
        Points([steps[moment]], [costs[moment]], size=16, colour="ink", hollow=True),
    ]
    return Plot(_("Total distance per step"), Axis(_("Step"), integer=True), Axis(_("Total distance")), marks)


def findings(table: Table, points: Prepared, history: tuple[Medoids, ...]) -> list[Fact]:
    final = history[-1]
    swaps, mean = len(history) - len(final.rows), final.cost / len(points)
    summary = _(
        "With k = {k}, a row is on average {mean} from its medoid.", k=len(final.rows), mean=figure(mean, 3)
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("mean_distance", _("Mean distance to the medoid"), mean),
        Fact("total_distance", _("Total distance"), final.cost),
        Fact("swaps", _("Swaps after BUILD"), swaps),
        Fact("medoids", _("Medoid rows"), [table.row_name(row) for row in points.rows[final.rows]]),
    ]


def working(points: Prepared, history: tuple[Medoids, ...], moment: int) -> list[Worked]:
    cost = history[moment].cost
    total = rf"T = {tex(cost)}, \quad T / {len(points)} = {tex(cost / len(points), 3)}"
    worked = [Worked(_("The total distance to the nearest medoid"), r"T = \sum_x \min_j d(x, m_j)", total)]
    if moment:
        before = history[moment - 1].cost
        change = f"{tex(cost, 5)} - {tex(before, 5)} = {tex(cost - before, 2)}"
        worked.append(
            Worked(_("Each step makes the change that lowers it most"), r"\Delta T = T_{t} - T_{t-1}", change)
        )
    return worked


def medoid_sheet(
    table: Table, features: tuple[Column, ...], points: Prepared, history: tuple[Medoids, ...]
) -> Sheet:
    rows = points.rows[history[-1].rows]
    names = [f"{report.cluster_name(label)}: {table.row_name(row)}" for label, row in enumerate(rows)]
    values = {column.name: [column.text(row) for row in rows] for column in features}
    return Sheet({_("Cluster and its medoid"): names, **values}, rows=rows)


def rows(
    table: Table,
    points: Prepared,
    matrix: Floats,
    history: tuple[Medoids, ...],
    clustering: report.Clustering,
) -> list[Column]:
    gaps = number_column("distance to medoid", matrix[history[-1].rows].min(axis=0), points.rows, len(table))
    return [*report.cluster_rows(table, points, clustering), gaps]


LESSON = Lesson(
    "kmedoids",
    stages=[*PREPARATION, plane, metric, matrix, history, clustering, report.silhouette, means, moment],
    plots={
        _("k-medoids"): medoid_plot,
        _("k-means"): mean_plot,
        _("Total distance"): cost_plot,
        **report.CLUSTER_PLOTS,
    },
    facts=[findings, report.size_facts, report.quality_facts],
    working=working,
    sheets={**report.CLUSTER_SHEETS, _("Medoids"): medoid_sheet},
    rows=rows,
    timeline=timeline,
    example=Source("two-pairs"),
    example_settings={"scale": "none", "k": 4},
    main=("k", "metric", "minkowski_p"),
    presets=[
        Preset(
            "outlier",
            _("An outlier pulls the mean"),
            _("One stray row drags the centroid out of its cluster. The medoid stays in the middle."),
            {"scale": "none", "k": 2},
            Source("stray-row"),
            plots=("k-medoids", "k-means"),
        ),
        Preset(
            "any-distance",
            _("Any distance will do"),
            _("Cosine distance groups irises by their proportions, and matches the species better."),
            {"scale": "none", "k": 3, "metric": "cosine"},
            Source("iris"),
            plots=("k-medoids", "k-means"),
        ),
    ],
)
