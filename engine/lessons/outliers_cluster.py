"""Outliers by clustering: rows of small clusters are candidates, and outliers if far from all the others."""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from engine.algorithms.neighbours.search import nearest
from engine.arrays import Bools, Ints
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.runtime.lesson import Lazy, Lesson, Preset
from engine.runtime.parameters import Integer
from engine.runtime.reporting import checkpoint, warn
from engine.stages.clusters import Clustering, cluster_name, cluster_rows, profile_sheet, size_facts
from engine.stages.kmeans import KMEANS, Fit
from engine.stages.neighbours import MOST_ROWS, short
from engine.stages.outliers import SCORING, Scoring, Verdict, cutoff_kind
from engine.stages.outliers.plots import EVIDENCE_PLOTS, field, ranked, score_map
from engine.stages.outliers.report import OUTLIER_SHEETS, label_facts, outlier_facts, outlier_rows
from engine.stages.prepare import Prepared, Scale, class_column, points, refuse_above
from engine.text import _
from engine.views import Axis, Bars, Fact, Groups, LineHandle, Mark, Plot, Points, Timeline, Worked
from engine.views.neighbourhoods import dot_size, keeps_distances, rings, spokes
from engine.views.scatter import Plane, scatter

SMALL = Integer(
    _("Small up to"),
    _("Rows of clusters up to this size are candidates. Empty takes half the mean size."),
    low=1, high=100, maximum=10**7, log=True, auto=lambda small: small,
    span=lambda clustering: (1, max(int(clustering.sizes.max()) - 1, 2)),
)  # fmt: skip
CUTOFF = cutoff_kind(
    _("Cut-off"),
    _("A candidate this far from every large cluster is flagged. Empty takes their typical width."),
)
STEPS = (
    _("Cluster the rows with k-means."),
    _("Rows of small clusters become candidates."),
    _("Candidates far from every large cluster are outliers."),
)
MOST_SPOKES = 300
MOST_SUGGESTED = 64


def few_points(features: tuple[Column, ...], used_rows: Ints, *, scale: Scale = "standard") -> Prepared:
    """Too many rows are refused before anything clusters them."""
    refuse_above(MOST_ROWS, len(used_rows))
    return points(features, used_rows, scale=scale)


def small(points: Prepared, clustering: Clustering, *, small: Annotated[int | None, SMALL] = None) -> int:
    return small or len(points) // (2 * clustering.count)


def candidates(small: int, clustering: Clustering) -> Bools:
    is_small = clustering.sizes <= small
    if is_small.all():
        raise InputError(
            _("Every cluster counts as small, so nothing is left to compare with. Lower the size."),
            Fix(_("Choose the size automatically"), {"small": None}),
        )
    if not is_small.any():
        more = min(2 * clustering.count, len(clustering.labels) // 2, MOST_SUGGESTED)
        warn(
            _("No cluster is small, so there are no candidates. More clusters may set some rows apart."),
            Fix(_("Try k = {k}", k=more), {"k": more}) if more > clustering.count else None,
        )
    return is_small[clustering.labels]


def anchors(points: Prepared, candidates: Bools) -> Ints:
    """For each row, the nearest row of a large cluster: itself, unless it is a candidate."""
    nearest_settled, settled = np.arange(len(points)), np.flatnonzero(~candidates)
    found = nearest(points.x[settled], points.x[candidates], 1, progress=checkpoint)
    nearest_settled[candidates] = settled[found.indices[:, 0]]
    return nearest_settled


def scoring(points: Prepared, candidates: Bools, anchors: Ints) -> Scoring:
    return Scoring(
        _("Gap to large clusters"),
        np.linalg.norm(points.x - points.x[anchors], axis=1),
        at=lambda x: nearest(points.x[~candidates], x, 1).distances[:, 0],
        usual=lambda places: points.x[anchors[places]],
    )


def width(points: Prepared, fit: Fit, candidates: Bools) -> float:
    """Of a typical large cluster: twice its rows' root mean square distance from their centroid."""
    offsets = points.x[~candidates] - fit.centres[fit.labels[~candidates]]
    return short(2 * np.sqrt(np.square(offsets).sum(axis=1).mean()))


def verdict(scoring: Scoring, width: float, *, cutoff: Annotated[float | None, CUTOFF] = None) -> Verdict:
    return Verdict.above(width if cutoff is None else cutoff, scoring)


def sketch(plane: Plane, candidates: Bools, anchors: Ints, ranking: Ints, verdict: Verdict) -> list[Mark]:
    far = ranking[: min(verdict.count, MOST_SPOKES)]
    cleared = np.flatnonzero(candidates & ~verdict.flagged)
    size = dot_size(len(anchors)) + 4
    legend = _("cleared") if len(cleared) else ""
    boxes = rings(plane, cleared, size, colour="accent", shape="square", legend=legend)
    return [spokes(plane, far, anchors[far]), boxes]


def timeline(step: int | None) -> Timeline:
    return Timeline(len(STEPS), STEPS[-1 if step is None else step])


def clusters(plane: Plane, fit: Fit, clustering: Clustering) -> Plot:
    centres = Points(
        *plane.project(fit.centres).T,
        colour=Groups(np.arange(fit.k), palette="cluster"),
        shape="plus",
        size=14,
        outlined=True,
    )
    return scatter(
        _("k-means clusters"), plane, clustering.colour, over=[centres], equal=keeps_distances(plane)
    )


def story(
    plane: Plane,
    clustering: Clustering,
    candidates: Bools,
    clusters: Lazy[Plot],
    score_map: Lazy[Plot],
    step: int | None,
) -> Plot:
    if step == 0:
        return clusters()
    if step != 1:
        return score_map()
    colour = Groups(np.where(candidates, clustering.labels, -1), palette="cluster", rest=_("large clusters"))
    ringed = rings(plane, np.flatnonzero(candidates), legend=_("candidate"))
    return scatter(_("Candidates"), plane, colour, over=[ringed], equal=keeps_distances(plane))


def sizes(points: Prepared, clustering: Clustering, small: int) -> Plot:
    labels, counts = np.arange(clustering.count), clustering.sizes
    largest_first = np.argsort(-counts, kind="stable")
    at = np.argsort(largest_first)
    colour, members = Groups(labels, palette="cluster"), clustering.members(points.rows)
    bars = Bars(at - 0.4, at + 0.4, 0.0, counts, colour=colour, rows=members, details={_("Rows"): counts})
    line = LineHandle(
        "small",
        "y",
        small + 0.5,
        limits=(1.5, max(counts.max() - 0.5, 1.5)),
        offset=-0.5,
        integer=True,
        label=f"≤ {small}",
    )
    across = Axis(names=[cluster_name(label) for label in largest_first])
    return Plot(
        _("Cluster sizes"),
        across,
        Axis(_("Rows"), integer=True),
        [bars],
        [line],
        caption=_("Clusters under the line are small."),
    )


def candidate_facts(clustering: Clustering, candidates: Bools) -> list[Fact]:
    return [Fact("candidates", _("Candidates"), int(candidates.sum())), *size_facts(clustering)]


def working(
    points: Prepared,
    row_name: Callable[[int], str],
    clustering: Clustering,
    small: int,
    scoring: Scoring,
    verdict: Verdict,
    focus: int,
) -> list[Worked]:
    label = clustering.labels[focus]
    size = clustering.sizes[label]
    return [
        Worked(
            _("Is row {name} in a small cluster?", name=row_name(points.rows[focus])),
            r"|C(x)| \le m",
            f"|C_{{{label + 1}}}| = {size} {'≤' if size <= small else '>'} {small}",
        ),
        Worked(
            _("Is it far from the rows L of the large clusters?"),
            r"s(x) = \min_{y \in L} d(x,y)",
            f"s(x) = {verdict.compared(scoring.values[focus])}",
        ),
    ]


def rows(
    table: Table, points: Prepared, clustering: Clustering, candidates: Bools, outlier_rows: list[Column]
) -> list[Column]:
    candidate = class_column("candidate", candidates.astype(int), ("no", "yes"), points.rows, len(table))
    return [*outlier_rows, *cluster_rows(table, points, clustering), candidate]


LESSON = Lesson(
    "outliers-cluster",
    stages=[
        *SCORING,
        *KMEANS,
        ("points", few_points),
        small,
        candidates,
        anchors,
        scoring,
        width,
        verdict,
        sketch,
        field,
        clusters,
        score_map,
        outlier_rows,
    ],
    plots={
        _("Map"): story,
        _("Sizes"): sizes,
        _("Ranking"): ranked,
        _("Clusters"): clusters,
        **EVIDENCE_PLOTS,
    },
    facts=[outlier_facts, label_facts, candidate_facts],
    working=working,
    sheets={**OUTLIER_SHEETS, _("Clusters"): profile_sheet},
    rows=rows,
    timeline=timeline,
    example=Source("outliers"),
    example_settings={"scale": "none", "k": 10},
    defaults={"k": 8},
    presets=[
        Preset(
            "cleared",
            _("Small is not enough"),
            _("Small clusters that are only a slice of a large blob are cleared; the far ones are flagged."),
            {"k": 12, "small": 20, "cutoff": 2.0},
        ),
        Preset(
            "few",
            _("Too few clusters"),
            _("With k = 2 the large clusters swallow every outlier, and none is a candidate."),
            {"k": 2},
            plots=("Clusters", "Sizes", "Map"),
        ),
        Preset(
            "majority",
            _("When outliers are not rare"),
            _("Faulty rows that make up 40% form large clusters of their own, and none is flagged."),
            {"scale": "none", "k": 4},
            Source("crowd", {"share": 0.4}),
            plots=("Clusters", "Sizes", "Map"),
        ),
    ],
    main=("k", "small", "cutoff"),
)
