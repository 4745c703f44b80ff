"""Outliers by density: a row is odd when its neighbours live more densely than it does."""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from engine.algorithms.anomalies.lof import Densities, densities
from engine.algorithms.anomalies.ranking import far_fence
from engine.algorithms.distances import Distance
from engine.algorithms.neighbours.search import Neighbours, nearest
from engine.data.sources import Source
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Integer
from engine.runtime.reporting import checkpoint, inform
from engine.stages.neighbours import NEIGHBOURS, possible_k, short
from engine.stages.outliers import SCORING, Scoring, Verdict, cutoff_kind
from engine.stages.outliers.plots import EVIDENCE_PLOTS, MAP_PLOTS, field, judged_dots, neighbourhood
from engine.stages.outliers.report import OUTLIER_SHEETS, label_facts, outlier_facts, outlier_rows
from engine.stages.prepare import Prepared
from engine.text import _
from engine.views import Axis, Plot, Rule, Worked, tex

K = Integer(
    _("Neighbours k"),
    _("How many neighbours a row's density is compared with. Empty takes 20, or fewer in a small table."),
    low=2, high=60, minimum=1, maximum=1000, auto=lambda neighbour_count: neighbour_count,
)  # fmt: skip
CUTOFF = cutoff_kind(
    _("Cut-off"),
    _("Rows with a higher factor are flagged. Empty takes 1.5, or more where such factors are common."),
)
LEAST_CUTOFF = 1.5


def neighbour_count(points: Prepared, *, k: Annotated[int | None, K] = None) -> int:
    return possible_k(k or max(2, min(20, len(points) // 4)), points)


def local(points: Prepared, metric: Distance, neighbours: Neighbours) -> Densities:
    if piled := np.count_nonzero(neighbours.distances[:, -1] == 0):
        inform(_("{count:,} rows have k copies, and reach to the nearest different row", count=piled))
    return densities(points.x, neighbours, metric, checkpoint)


def scoring(points: Prepared, metric: Distance, neighbours: Neighbours, local: Densities) -> Scoring:
    return Scoring(
        "LOF",
        local.factors(neighbours),
        at=lambda x: local.factors(nearest(points.x, x, neighbours.k, metric, checkpoint)),
        usual=lambda places: neighbours.mean_of(points.x, places),
    )


def verdict(scoring: Scoring, *, cutoff: Annotated[float | None, CUTOFF] = None) -> Verdict:
    return Verdict.above(
        max(LEAST_CUTOFF, short(far_fence(scoring.values))) if cutoff is None else cutoff, scoring
    )


def against_distance(points: Prepared, neighbours: Neighbours, scoring: Scoring, verdict: Verdict) -> Plot:
    xy = np.column_stack([neighbours.distances[:, -1], scoring.values])
    marks = judged_dots(xy, np.arange(len(points)), points, scoring, verdict)
    return Plot(
        _("LOF against plain distance"),
        Axis(_("k-th distance")),
        Axis("LOF"),
        [Rule("y", verdict.cut, colour="bad"), *marks],
        caption=_("Flagged on the left: outliers that kNN misses"),
    )


def working(
    points: Prepared, row_name: Callable[[int], str], neighbours: Neighbours, local: Densities, focus: int
) -> list[Worked]:
    around = neighbours.indices[focus]
    own, theirs = local.density[focus], local.density[around].mean()
    distance, core = neighbours.distances[focus, 0], local.k_distance[around[0]]
    return [
        Worked(
            _("Reach from row {name} to its nearest neighbour", name=row_name(points.rows[focus])),
            r"r(x,y) = \max(d(x,y), d_k(y))",
            rf"\max({tex(distance, 3)}, {tex(core, 3)}) = {tex(max(distance, core), 3)}",
        ),
        Worked(
            _("Its density: one over the mean reach"),
            r"\rho(x) = \frac{k}{\sum r(x,y)}",
            rf"\frac{{{neighbours.k}}}{{{tex(neighbours.k / own)}}} = {tex(own, 3)}",
        ),
        Worked(
            _("Its neighbours' mean density over its own"),
            r"\mathrm{LOF}(x) = \frac{\sum \rho(y)\, /\, k}{\rho(x)}",
            rf"\frac{{{tex(theirs, 3)}}}{{{tex(own, 3)}}} = {tex(theirs / own, 3)}",
        ),
    ]


LESSON = Lesson(
    "outliers-lof",
    stages=[
        *SCORING,
        neighbour_count,
        *NEIGHBOURS,
        local,
        scoring,
        verdict,
        ("sketch", neighbourhood),
        field,
    ],
    plots={**MAP_PLOTS, _("Against kNN"): against_distance, **EVIDENCE_PLOTS},
    facts=[outlier_facts, label_facts],
    working=working,
    sheets=OUTLIER_SHEETS,
    rows=outlier_rows,
    example=Source("local-outliers"),
    example_settings={"scale": "none"},
    presets=[
        Preset(
            "local",
            _("Local outliers that kNN misses"),
            _("Two rows by the dense cluster are flagged; by distance, most sparse rows outrank them."),
            {"k": 10},
            plots=("Map", "Against kNN"),
        ),
        Preset(
            "noisy",
            _("A tiny k is noisy"),
            _("With k = 2 chance gaps look like outliers: normal rows pass the cut-off of 1.5."),
            {"scale": "none", "k": 2, "cutoff": 1.5},
            Source("outliers"),
            plots=("Map", "Ranking"),
        ),
        Preset(
            "majority",
            _("When outliers are not rare"),
            _("At 40%, faulty rows have a density of their own, and LOF does little better than chance."),
            {"scale": "none"},
            Source("crowd", {"share": 0.4}),
            plots=("Map", "Ranking", "ROC"),
        ),
    ],
    main=("k", "cutoff"),
)
