"""Outliers by distance: the course's three nearest-neighbour rules."""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from engine.algorithms.anomalies.ranking import cut_after, far_fence
from engine.algorithms.distances import Distance
from engine.algorithms.neighbours.search import Neighbours, nearest
from engine.arrays import Floats
from engine.data.sources import Source
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Choice, Integer
from engine.runtime.reporting import checkpoint, inform
from engine.stages.neighbours import NEIGHBOURS, possible_k, short
from engine.stages.outliers import SCORING, Scoring, Verdict, cutoff_kind
from engine.stages.outliers.plots import EVIDENCE_PLOTS, MAP_PLOTS, field, neighbourhood
from engine.stages.outliers.report import OUTLIER_SHEETS, label_facts, outlier_facts, outlier_rows
from engine.stages.prepare import Prepared
from engine.text import _
from engine.views import Fact, Plot, Worked, figure, hue, tex
from engine.views.neighbourhoods import keeps_distances, rings
from engine.views.scatter import Plane, scatter

RULES = {
    "within": _("< p within D"),
    "kth": _("k-th distance"),
    "mean": _("Mean distance"),
}
RULE = Choice(
    _("Rule"),
    _("Flag rows with fewer than p others within D, or the top n by k-th or by mean neighbour distance."),
    options=RULES,
)
K = Integer(
    _("Count k or p"),
    _("How many neighbours judge a row, not counting itself. The first rule calls it p."),
    low=1, high=50, maximum=1000,
)  # fmt: skip
TOP = Integer(
    _("Outliers n"),
    _("How many rows to flag. Empty takes those far beyond the usual scores, and at most 5%."),
    low=0, high=50, maximum=10**7, span=lambda points: (0, max(len(points) // 4, 3)),
    auto=lambda verdict: verdict.count, when=lambda rule: rule != "within",
)  # fmt: skip
RADIUS = cutoff_kind(
    _("Radius D"),
    _("A row with fewer than p others this close, after scaling, is flagged."),
    when=lambda rule: rule == "within",
)


def scores(found: Neighbours, rule: str) -> Floats:
    """A row has fewer than p others within D exactly when its p-th neighbour is farther than D."""
    return found.distances.mean(axis=1) if rule == "mean" else found.distances[:, -1]


def neighbour_count(points: Prepared, *, k: Annotated[int, K] = 10) -> int:
    return possible_k(k, points)


def scoring(
    points: Prepared, metric: Distance, neighbours: Neighbours, *, rule: Annotated[str, RULE] = "kth"
) -> Scoring:
    return Scoring(
        _("p-th distance") if rule == "within" else RULES[rule],
        scores(neighbours, rule),
        at=lambda x: scores(nearest(points.x, x, neighbours.k, metric, checkpoint), rule),
        usual=lambda places: neighbours.mean_of(points.x, places),
    )


def cuts(
    neighbours: Neighbours,
    *,
    radius: Annotated[float | None, RADIUS] = None,
    top: Annotated[int | None, TOP] = None,
) -> dict[str, float]:
    """Each rule's cut-off."""
    found = {"within": short(far_fence(scores(neighbours, "within"))) if radius is None else radius}
    for rule in ("kth", "mean"):
        values = scores(neighbours, rule)
        found[rule] = cut_after(
            values, int((values > far_fence(values)).sum()) if top is None else min(top, len(values))
        )
    return found


def verdict(scoring: Scoring, cuts: dict[str, float], *, rule: str, top: int | None) -> Verdict:
    judged = Verdict.above(cuts[rule], scoring, "radius" if rule == "within" else "top")
    if rule != "within" and top is not None and judged.count != top:
        inform(_("{count:,} rows flagged, as tied rows are treated alike", count=judged.count))
    return judged


def three_rules(plane: Plane, neighbours: Neighbours, cuts: dict[str, float]) -> Plot:
    legends = {"within": f"D = {figure(cuts['within'], 2)}", "kth": _("k-th"), "mean": _("mean")}
    marks = [
        rings(
            plane,
            np.flatnonzero(scores(neighbours, rule) > cuts[rule]),
            size,
            colour=hue("series", index),
            shape=shape,
            legend=legends[rule],
        )
        for index, (rule, shape, size) in enumerate(
            zip(RULES, ("circle", "square", "diamond"), (13, 18, 28), strict=True)
        )
    ]
    return scatter(_("Who each rule flags"), plane, "muted", over=marks, equal=keeps_distances(plane))


def agreement(neighbours: Neighbours, cuts: dict[str, float]) -> list[Fact]:
    votes = np.sum([scores(neighbours, rule) > cuts[rule] for rule in RULES], axis=0)
    return [
        Fact("unanimous", _("Flagged by all three rules"), int((votes == 3).sum())),
        Fact("disputed", _("Flagged by only one or two"), int(((votes > 0) & (votes < 3)).sum())),
    ]


def working(
    points: Prepared,
    row_name: Callable[[int], str],
    neighbours: Neighbours,
    cuts: dict[str, float],
    focus: int,
) -> list[Worked]:
    name, reach = row_name(points.rows[focus]), neighbours.distances[focus]
    k, radius = neighbours.k, cuts["within"]
    within = np.count_nonzero(reach <= radius)
    count = f"= {within} < {k}" if within < k else rf"\ge {k}"
    return [
        Worked(
            _("Rule 1 for row {name}: rows within D", name=name),
            r"|\{y : d(x,y) \le D\}| < p",
            rf"|\{{y : d(x,y) \le {tex(radius, 3)}\}}| {count}",
        ),
        Worked(
            _("Rule 2: distance to the k-th neighbour"),
            r"s(x) = d_k(x)",
            f"d_{{{k}}}(x) = {tex(reach[-1], 3)}",
        ),
        Worked(
            _("Rule 3: mean distance to the k nearest"),
            r"s(x) = \frac{1}{k} \sum_{i=1}^k d_i(x)",
            rf"\frac{{{tex(reach.sum())}}}{{{k}}} = {tex(reach.mean(), 3)}",
        ),
    ]


LESSON = Lesson(
    "outliers-knn",
    stages=[*SCORING, neighbour_count, *NEIGHBOURS, scoring, cuts, verdict, ("sketch", neighbourhood), field],
    plots={**MAP_PLOTS, _("Three rules"): three_rules, **EVIDENCE_PLOTS},
    facts=[outlier_facts, label_facts, agreement],
    working=working,
    sheets=OUTLIER_SHEETS,
    rows=outlier_rows,
    example=Source("outliers"),
    example_settings={"scale": "none"},
    presets=[
        Preset(
            "disagree",
            _("The three rules disagree"),
            _("The k-th distance picks the clique, the mean picks the lone rows, and the radius flags both."),
            {"scale": "none", "k": 5, "top": 5, "radius": 1.0},
            Source("clique"),
            plots=("Three rules", "Map"),
        ),
        Preset(
            "hidden",
            _("A small k hides a clique"),
            _("Five rows that stand together vouch for each other until k reaches 5."),
            {"scale": "none", "k": 4, "top": 5},
            Source("clique"),
            plots=("Map", "Ranking"),
        ),
        Preset(
            "majority",
            _("When outliers are not rare"),
            _("At 40%, faulty rows are each other's neighbours, and score lower than the normal ones."),
            {"scale": "none"},
            Source("crowd", {"share": 0.4}),
            plots=("Map", "Ranking", "ROC"),
        ),
    ],
    main=("rule", "k", "top", "radius"),
)
