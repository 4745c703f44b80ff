"""Choosing k: the SSE always falls, so look for its knee, and ask the silhouette too."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.algorithms.clustering.assignment import nearest_centre
from engine.algorithms.clustering.kmeans import stable_order
from engine.algorithms.distances import EUCLIDEAN
from engine.arrays import Floats
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Integer, Seed
from engine.runtime.reporting import checkpoint
from engine.stages import clusters as report
from engine.stages.elbow import Curve, elbow_plot, sse_curve
from engine.stages.kmeans import RESTARTS, require_distinct
from engine.stages.metric import euclidean
from engine.stages.plane import plane
from engine.stages.prepare import PREPARATION, Prepared, number_column
from engine.text import _
from engine.views import Axis, CurveHandle, Fact, Lines, Plot, Points, Sheet, Worked, figure, tex
from engine.views.centroids import centre_marks, framed, territories
from engine.views.scatter import Plane, scatter

MOST_ROWS_PER_SILHOUETTE = 5000
LARGEST_K = 100
ChosenK = Annotated[
    int | None,
    Integer(
        _("Clusters k"),
        _("The k whose clusters are shown. It follows the knee until you set it."),
        low=1,
        high=12,
        maximum=LARGEST_K,
        span=lambda curve: (1, len(curve.sses)),
        auto=lambda chosen_k: chosen_k,
    ),
]
MaxK = Annotated[
    int,
    Integer(
        _("Largest k"), _("Try every k from 1 up to this."), low=3, high=20, minimum=1, maximum=LARGEST_K
    ),
]
Restarts = Annotated[int, replace(RESTARTS, maximum=100)]


def reach(*, max_k: MaxK = 12, k: ChosenK = None) -> int:
    return max(max_k, k or 1)


def curve(points: Prepared, reach: int, *, restarts: Restarts = 5, seed: Seed = 0) -> Curve:
    return sse_curve(points.x, reach, restarts, seed)


def chosen_k(points: Prepared, curve: Curve, *, k: ChosenK = None) -> int:
    if k is not None:
        require_distinct(points.x, k)
    return min(k or curve.knee, len(curve.sses))  # an unfinished curve may not have got that far


def centres(points: Prepared, curve: Curve, chosen_k: int) -> Floats:
    found = curve.centres[chosen_k - 1]
    return found[stable_order(points.x, found)]


def clustering(points: Prepared, centres: Floats) -> report.Clustering:
    return report.Clustering(nearest_centre(points.x, centres), len(centres))


def mean_silhouettes(points: Prepared, curve: Curve) -> Floats:
    means = np.full(len(curve.sses), np.nan)
    for index, found in enumerate(curve.centres[1:], 1):
        means[index] = report.silhouette_of(
            points.x, clustering(points, found), EUCLIDEAN, MOST_ROWS_PER_SILHOUETTE
        ).mean
        checkpoint(index / len(means), means.copy)
    return means


def elbow(curve: Curve, chosen_k: int) -> Plot:
    return elbow_plot(curve, chosen_k)


def silhouette_curve(curve: Curve, mean_silhouettes: Floats, chosen_k: int) -> Plot | None:
    known = ~np.isnan(mean_silhouettes)
    if not known.any():
        return None
    ks, means = curve.ks[known], mean_silhouettes[known]
    best = int(ks[means.argmax()])
    marks = [
        Lines(ks, means),
        Points(ks, means, size=6, details={"k": ks, _("Silhouette"): means}, picks={"k": ks}),
        Points([best], [means.max()], colour="warning", hollow=True, size=20),
    ]
    return Plot(
        _("Silhouette against k"),
        Axis(_("Clusters k"), integer=True),
        Axis(_("Mean silhouette"), limits=(min(0.0, means.min()) - 0.05, 1.0)),
        marks,
        [CurveHandle("k", ks.astype(float), means, ks, int(np.abs(ks - chosen_k).argmin()))],
        caption=_("Still rising: raise the largest k.")
        if best == len(curve.sses) > 2
        else _("Highest at k = {k}", k=best),
    )


def clusters(plane: Plane, centres: Floats, clustering: report.Clustering) -> Plot:
    title = _("Clusters at k = {k}", k=len(centres))
    marks = [centre_marks(plane.project(centres), np.arange(len(centres)))]
    colour = report.cluster_colour(clustering.labels, 0)
    return framed(scatter(title, plane, colour, under=territories(plane, centres), over=marks), plane)


def findings(curve: Curve, chosen_k: int) -> list[Fact]:
    sse = curve.sses[chosen_k - 1]
    summary = _(
        "The SSE bends most at k = {knee}. At k = {k} it is {sse}.",
        knee=curve.knee,
        k=chosen_k,
        sse=figure(sse),
    )
    if chosen_k == curve.knee:
        summary = _("The SSE bends most at k = {knee}, where it is {sse}.", knee=curve.knee, sse=figure(sse))
    return [
        Fact("summary", _("Summary"), summary),
        Fact("knee", _("k at the knee"), curve.knee),
        Fact("sse", _("Sum of squared errors"), sse),
        Fact("sses", _("SSE for each k from 1"), curve.sses),
    ]


def silhouette_findings(mean_silhouettes: Floats) -> list[Fact]:
    best = np.nan if np.isnan(mean_silhouettes).all() else int(np.nanargmax(mean_silhouettes)) + 1
    return [
        Fact("best_silhouette_k", _("k with the highest silhouette"), best),
        Fact("silhouettes", _("Mean silhouette for each k from 1"), mean_silhouettes),
    ]


def working(curve: Curve, chosen_k: int, silhouette: report.Silhouette) -> list[Worked]:
    before, now = curve.sses[max(chosen_k - 2, 0)], curve.sses[chosen_k - 1]
    worked = [
        Worked(
            _("The share of the SSE that the last centroid removed"),
            r"1 - \mathrm{SSE}_k \,/\, \mathrm{SSE}_{k-1}",
            f"1 - {tex(now)} / {tex(before)} = {tex(1 - now / before if before else 0.0, 2)}",
        )
    ]
    if len(values := silhouette.values):
        worked.append(
            Worked(
                _("The mean silhouette: a within the cluster, b to the nearest other"),
                r"\bar{s} = \frac{1}{n} \sum_i \frac{b_i - a_i}{\max(a_i, b_i)}",
                rf"\frac{{{tex(values.sum())}}}{{{len(values)}}} = {tex(silhouette.mean, 3)}",
            )
        )
    return worked


def each_k(curve: Curve, mean_silhouettes: Floats) -> Sheet:
    return Sheet(
        {"k": curve.ks, "SSE": curve.sses, _("Mean silhouette"): mean_silhouettes}, picks={"k": curve.ks}
    )


def rows(
    table: Table, points: Prepared, clustering: report.Clustering, silhouette: report.Silhouette
) -> list[Column]:
    values = number_column("silhouette", silhouette.values, points.rows[silhouette.places], len(table))
    return [*report.cluster_rows(table, points, clustering), values]


LESSON = Lesson(
    "elbow",
    stages=[
        *PREPARATION,
        plane,
        reach,
        curve,
        chosen_k,
        centres,
        clustering,
        ("metric", euclidean),
        report.silhouette,
        mean_silhouettes,
    ],
    plots={
        _("Elbow"): elbow,
        _("Clusters"): clusters,
        _("Silhouette against k"): silhouette_curve,
        **report.CLUSTER_PLOTS,
    },
    facts=[findings, report.size_facts, report.quality_facts, silhouette_findings],
    working=working,
    sheets={_("Each k"): each_k, **report.CLUSTER_SHEETS},
    rows=rows,
    example=Source("five-clusters", {"size": 250}),
    example_settings={"scale": "none"},
    main=("k", "max_k"),
    presets=[
        Preset(
            "to-zero",
            _("SSE falls all the way to zero"),
            _("With as many centroids as rows, each row is its own. So the least SSE cannot choose k."),
            {"max_k": 16, "k": 16},
            Source("five-clusters", {"size": 16}),
        ),
        Preset(
            "no-clusters",
            _("No clusters, no sharp knee"),
            _("One blob gives a smooth curve and flat silhouettes. A knee is still marked: do not trust it."),
            {"scale": "none"},
            Source("blobs", {"groups": 1, "size": 240}),
        ),
    ],
)
