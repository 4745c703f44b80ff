"""k-means: assign each row to its nearest centroid, move each centroid to its rows' mean, repeat."""

from dataclasses import dataclass, replace

import numpy as np

from engine.algorithms.clustering.assignment import nearest_centre, squared_gaps
from engine.arrays import Floats, Ints
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.runtime.lesson import Lesson, Preset
from engine.stages import clusters as report
from engine.stages.elbow import Curve, elbow_plot, sse_curve
from engine.stages.kmeans import DRAWN_STARTS, KMEANS, Fit, K, predictor
from engine.stages.plane import plane
from engine.stages.prepare import PREPARATION, Prepared, number_column
from engine.text import _
from engine.views import Axis, Bars, Fact, Lines, Plot, Points, PointsHandle, Timeline, Worked, figure, tex
from engine.views.centroids import centre_marks, framed, territories, trails
from engine.views.scatter import Plane, scatter

MOST_ROWS_FOR_RESTARTED_ELBOW = 5000


@dataclass(frozen=True)
class Moment:
    """The algorithm at one step of playback."""

    placed: Ints  # the clusters that have a centroid yet
    path: Floats  # (moves + 1, placed, d)
    labels: Ints | None  # None while the starts are being chosen
    turn: int  # assignments are even and updates odd; negative while the starts are being chosen


def seeding_steps(fit: Fit) -> int:
    return fit.k if fit.start in DRAWN_STARTS else 1


def moment(points: Prepared, fit: Fit, step: int | None) -> Moment:
    last = 2 * len(fit.path) - 2
    turn = last if step is None else min(step - seeding_steps(fit), last)
    if turn < 0:
        placed = fit.seeded[: fit.k + turn + 1]
        return Moment(placed, fit.path[:1, placed], None, turn)
    labels = fit.labels if turn == last else nearest_centre(points.x, fit.path[turn // 2])
    return Moment(np.arange(fit.k), fit.path[: (turn + 1) // 2 + 1], labels, turn)


def timeline(fit: Fit, moment: Moment) -> Timeline:
    iteration, updating = divmod(moment.turn, 2)
    if moment.labels is None:
        number = len(moment.placed)
        caption = {
            "kmeans++": _(
                "Start {number}: a row drawn by its squared distance from the others.", number=number
            ),
            "farthest": _("Start {number}: the row farthest from the others.", number=number),
            "hierarchical": _("Start at the means of a Ward tree's clusters."),
            "manual": _("Start where the centroids were placed."),
        }.get(fit.start)
        if caption is None or (number == 1 and fit.start in DRAWN_STARTS):
            caption = _("Start {number}: a row drawn at random.", number=number)
    elif updating and iteration in fit.run.refilled:
        caption = _("Update: an empty cluster starts again at the row farthest from its centroid.")
    elif updating:
        caption = _("Update: each centroid moves to the mean of its rows.")
    elif iteration == 0:
        caption = _("Assign: each row joins its nearest centroid.")
    elif moved := fit.run.moved[iteration]:
        caption = _("Assign: {count:,} of the rows changed cluster.", count=moved)
    else:
        caption = _("Assign: no row changed cluster, so k-means has converged.")
    return Timeline(seeding_steps(fit) + 2 * len(fit.path) - 1, caption)


def clusters(points: Prepared, plane: Plane, fit: Fit, moment: Moment) -> Plot:
    centres, by_hand = moment.path[-1], fit.start == "manual"
    held = fit.path[0] if by_hand else centres
    handle = PointsHandle(
        "centres",
        plane.project(held),
        shape="circle" if by_hand else "diamond",
        colour=report.cluster_colour(moment.placed, 0),
        values=points.encoder.to_units(held),
        basis=plane.basis * points.encoder.spread,
        also={"start": "manual"},
    )
    assigned = moment.labels is not None
    plot = scatter(
        _("Clusters and centroids"),
        plane,
        "muted" if moment.labels is None else report.cluster_colour(moment.labels, fit.k),
        under=territories(plane, fit.path[moment.turn // 2]) if assigned else (),
        over=[*trails(plane, moment.path), centre_marks(plane.project(centres), moment.placed)],
        handles=[handle],
        caption=_("Drag a start (●) and see where it ends (◆).")
        if by_hand
        else _("Drag a centroid to start it elsewhere."),
    )
    return framed(plot, plane)


def descent(fit: Fit, moment: Moment) -> Plot:
    sses = fit.run.sse_by_step
    steps, turn = np.arange(len(sses)) / 2, max(moment.turn, 0)
    marks = [
        Lines(steps, sses, colour="muted", width=1.5),
        Points(steps[::2], sses[::2], size=7, shape="circle", legend=_("after assigning")),
        Points(steps[1::2], sses[1::2], size=7, shape="square", colour="warning", legend=_("after updating")),
        Points([steps[turn]], [sses[turn]], size=16, colour="ink", hollow=True),
    ]
    return Plot(_("SSE falls at every step"), Axis(_("Iteration"), integer=True), Axis("SSE"), marks)


def elbow_reach(*, k: K = 3) -> int:
    """In tens, so that moving k seldom asks for a new curve."""
    return min(-(-k // 10) * 10, 50)


def curve(points: Prepared, elbow_reach: int) -> Curve:
    return sse_curve(points.x, elbow_reach, 10 if len(points) <= MOST_ROWS_FOR_RESTARTED_ELBOW else 1, seed=0)


def elbow(curve: Curve, fit: Fit) -> Plot:
    stuck = fit.k <= len(curve.sses) and fit.run.sse > 1.02 * curve.sses[fit.k - 1]
    this = [Points([fit.k], [fit.run.sse], colour="bad", shape="cross", size=12, legend=_("this run"))]
    return elbow_plot(curve, fit.k, *(this if stuck else []))


def restarts(fit: Fit) -> Plot:
    sses = fit.restart_sses
    numbers = np.arange(1, len(sses) + 1)
    bars = Bars(numbers - 0.4, numbers + 0.4, 0.0, sses, colour="muted", details={"SSE": sses})
    kept = replace(
        bars, x0=fit.winner + 0.6, x1=fit.winner + 1.4, y1=[fit.run.sse], colour="accent", details={}
    )
    caption = _("Run {number} is kept.", number=fit.winner + 1)
    return Plot(
        _("SSE of each restart"),
        Axis(_("Restart"), integer=True, limits=(0.4, max(len(sses), 5) + 0.6)),
        Axis("SSE"),
        [bars, kept],
        caption=caption,
    )


def findings(points: Prepared, fit: Fit) -> list[Fact]:
    summary = _(
        "With k = {k}, the sum of squared errors (SSE) falls to {sse} by iteration {count}.",
        k=fit.k,
        sse=figure(fit.run.sse),
        count=len(fit.path) - 1,
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("sse", _("Sum of squared errors"), fit.run.sse),
        Fact("iterations", _("Iterations"), len(fit.path) - 1),
        Fact("restart_sses", _("SSE of each restart"), fit.restart_sses),
        Fact("centroids", _("Centroids"), points.encoder.to_units(fit.centres)),
    ]


def working(points: Prepared, fit: Fit, moment: Moment) -> list[Worked]:
    centres = moment.path[-1]
    labels = nearest_centre(points.x, centres) if moment.labels is None else moment.labels
    parts = np.bincount(labels, squared_gaps(points.x, centres, labels))
    terms = [tex(part, 3) for part in parts]
    shown = " + ".join(terms if len(terms) <= 3 else [*terms[:2], r"\cdots"])
    number = moment.placed[labels.min()] + 1
    own = points.x[labels == labels.min(), 0] * points.encoder.spread[0] + points.encoder.centre[0]
    return [
        Worked(
            _("Squared distances, cluster by cluster"),
            r"\mathrm{SSE} = \sum_{j} \sum_{x \in C_j} \|x - c_j\|^2",
            rf"{shown} = {tex(parts.sum())}",
        ),
        Worked(
            _("A centroid is its rows' mean ({name})", name=points.encoder.names[0]),
            r"c_j = \frac{1}{|C_j|} \sum_{x \in C_j} x",
            rf"c_{{{number}}} = \frac{{{tex(own.sum())}}}{{{len(own)}}} = {tex(own.mean())}",
        ),
    ]


def rows(table: Table, points: Prepared, fit: Fit, clustering: report.Clustering) -> list[Column]:
    gaps = np.sqrt(squared_gaps(points.x, fit.centres, fit.labels))
    distance = number_column("distance to centroid", gaps, points.rows, len(table))
    return [*report.cluster_rows(table, points, clustering), distance]


BAD_START = {"start": "random", "seed": 11}
UNSCALED = {"scale": "none"}

LESSON = Lesson(
    "kmeans",
    stages=[*PREPARATION, plane, *KMEANS, moment, elbow_reach, curve],
    plots={
        _("Clusters"): clusters,
        _("SSE per step"): descent,
        _("Elbow"): elbow,
        _("Restarts"): restarts,
        **report.CLUSTER_PLOTS,
    },
    facts=[findings, report.size_facts, report.quality_facts],
    working=working,
    sheets=report.CLUSTER_SHEETS,
    rows=rows,
    timeline=timeline,
    predictor=predictor,
    example=Source("five-clusters"),
    example_settings={**UNSCALED, "k": 5},
    main=("k", "start", "centres", "restarts", "seed"),
    presets=[
        Preset(
            "bad-seed",
            _("A bad seed sticks"),
            _("Two centroids share one blob while another straddles two. No single step can mend that."),
            {**BAD_START, "restarts": 1},
        ),
        Preset(
            "restarts",
            _("Restarts cure it"),
            _("The same bad start, and nine more. The run with the least SSE finds all five blobs."),
            {**BAD_START, "restarts": 10},
            plots=("Clusters", "Restarts"),
        ),
        Preset(
            "elongated",
            _("Elongated clusters"),
            _("k-means prefers round clusters, so it cuts across the three stripes."),
            {**UNSCALED, "k": 3},
            Source("elongated-blobs"),
            plots=("Clusters",),
        ),
        Preset(
            "unequal",
            _("Unequal clusters"),
            _("Splitting the large cluster saves more SSE than separating the two small ones."),
            {**UNSCALED, "k": 3},
            Source("unequal-blobs"),
            plots=("Clusters",),
        ),
        Preset(
            "non-convex",
            _("Non-convex clusters"),
            _("The boundary between two centroids is straight, so it cannot follow the moons."),
            {**UNSCALED, "k": 2},
            Source("moons"),
            plots=("Clusters",),
        ),
        Preset(
            "outliers",
            _("Outliers take a centroid"),
            _("Squared distance makes three far rows worth a centroid, so the real clusters share one."),
            {**UNSCALED, "k": 2},
            Source("far-outliers"),
            plots=("Clusters",),
        ),
    ],
)
