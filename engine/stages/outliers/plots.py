"""The outlier lessons in pictures: the score map, the ranking with its cut-off, reasons, ROC and time."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.algorithms.neighbours.search import Neighbours, nearest
from engine.arrays import Floats, Ints
from engine.data.table import Column
from engine.runtime.lesson import Function
from engine.stages.outliers import Judgement, Scoring, Truth, Verdict
from engine.stages.outliers.report import Reasons
from engine.stages.prepare import Prepared
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    CurveHandle,
    Groups,
    Image,
    Labels,
    LineHandle,
    Lines,
    Mark,
    Plot,
    Points,
    Shades,
    Viewport,
    figure,
)
from engine.views.contours import contours
from engine.views.evaluation import roc_line, roc_plot
from engine.views.neighbourhoods import dot_size, drawn_ranks, keeps_distances, rings, spokes
from engine.views.regions import grid_over
from engine.views.scatter import Plane, scatter

GRID = (64, 52)
ONE_FEATURE_GRID = (2, 400)
SMOOTHED_OVER = 5
MOST_NAMED = 10
MOST_REASON_BARS = 6


@dataclass(frozen=True)
class Field:
    xs: Floats
    ys: Floats
    scores: Floats  # [y, x]


def field(plane: Plane, scoring: Scoring, viewport: Viewport | None) -> Field:
    """The score that a new row would get; in a projection, where that is undefined, that of nearby rows."""
    xs, ys = grid_over(viewport or plane.extent, GRID if len(plane.weights) > 1 else ONE_FEATURE_GRID)
    nodes = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    if plane.is_whole:
        scores = scoring.at(plane.lift(nodes))
    else:
        size = np.array([xs[-1] - xs[0], ys[-1] - ys[0]])
        scores = scoring.values[nearest(plane.xy / size, nodes / size, SMOOTHED_OVER).indices].mean(axis=1)
    return Field(xs, ys, scores.reshape(len(ys), len(xs)))


def judged_dots(xy: Floats, places: Ints, points: Prepared, scoring: Scoring, verdict: Verdict) -> list[Mark]:
    """Rows as dots, the flagged ones last and loudest."""
    dot, flagged = dot_size(len(points)) * 0.8, verdict.flagged[places]
    return [
        Points(
            *xy[part].T,
            colour="bad" if loud else "ink",
            size=dot + 4 * loud,
            shape="diamond" if loud else "circle",
            rows=points.rows[places[part]],
            details={scoring.label: scoring.values[places[part]]},
        )
        for loud, part in enumerate((~flagged, flagged))
    ]


def neighbourhood(plane: Plane, neighbours: Neighbours, focus: int) -> list[Mark]:
    """A `sketch` of the explained row's neighbours. Against a date they would lie all over the plot."""
    others = neighbours.indices[focus]
    return [spokes(plane, np.full(len(others), focus), others)] if len(plane.weights) > 1 else []


def _named(
    xy: Floats, points: Prepared, row_name: Callable[[int], str], ranking: Ints, verdict: Verdict
) -> Labels:
    places = ranking[: min(verdict.count, MOST_NAMED)]
    names = [row_name(row) for row in points.rows[places].tolist()]
    return Labels(xy[places, 0], xy[places, 1], names, anchor="around", scale=0.9)


def score_map(
    points: Prepared,
    plane: Plane,
    row_name: Callable[[int], str],
    scoring: Scoring,
    ranking: Ints,
    verdict: Verdict,
    field: Field,
    truth: Truth | None,
    sketch: list[Mark],
) -> Plot:
    xs, ys, scores = field.xs, field.ys, field.scores
    dx, dy = (xs[1] - xs[0]) / 2, (ys[1] - ys[0]) / 2
    limits = float(scoring.values.min()), max(float(scoring.values.max()), float(scores.max()), verdict.cut)
    shades = Shades(scores, scoring.label, "heat", limits)
    marks: list[Mark] = [
        Image(
            (xs[0] - dx, xs[-1] + dx, ys[0] - dy, ys[-1] + dy),
            colour=shades,
            opacity=0.35,
            smooth=True,
            backdrop=True,
        )
    ]
    if plane.is_whole:
        x, y = contours(xs, ys, scores, [verdict.cut])
        marks.append(Lines(x, y, colour="bad", width=1.5, dash="dashed", legend=_("cut-off")))
    normal, flagged = judged_dots(plane.xy, np.arange(len(points)), points, scoring, verdict)
    marks += [normal, *sketch, replace(flagged, legend=_("flagged"))]
    if truth is not None:
        size = dot_size(len(points)) + 8
        marks.append(
            rings(plane, np.flatnonzero(truth.is_outlier), size, opacity=0.6, legend=_("true outlier"))
        )
    marks.append(_named(plane.xy, points, row_name, ranking, verdict))
    caption = (
        _("Shading: the score of a new row there")
        if plane.is_whole
        else _("Shading: the mean score of rows drawn nearby")
    )
    return replace(scatter(_("Score map"), plane, caption=caption, equal=keeps_distances(plane)), marks=marks)


def _cut_handle(scoring: Scoring, ranking: Ints, verdict: Verdict) -> LineHandle:
    line = LineHandle(
        verdict.parameter, "y", verdict.cut, limits=(0, np.inf), label=figure(verdict.cut, 3), colour="bad"
    )
    if verdict.parameter != "top":
        return line
    falling, counts = scoring.values[ranking], drawn_ranks(len(ranking))
    between = (falling[np.maximum(counts - 1, 0)] + falling[counts]) / 2
    return replace(line, lookup=(between.tolist(), counts.tolist()), label=f"n = {verdict.count}")


def _score_axis(scoring: Scoring, verdict: Verdict) -> Axis:
    return Axis(scoring.label, limits=(0, 1.12 * max(float(scoring.values.max()), verdict.cut) or 1.0))


def ranked(points: Prepared, scoring: Scoring, ranking: Ints, verdict: Verdict) -> Plot:
    ranks = drawn_ranks(len(ranking))
    xy = np.column_stack([ranks + 1.0, scoring.values[ranking[ranks]]])
    marks = judged_dots(xy, ranking[ranks], points, scoring, verdict)
    axes = Axis(_("Rank"), log=True), _score_axis(scoring, verdict)
    return Plot(
        _("Ranked scores"),
        *axes,
        marks,
        [_cut_handle(scoring, ranking, verdict)],
        caption=_("Drag the cut-off."),
    )


def over_time(
    points: Prepared,
    dates: Column | None,
    row_name: Callable[[int], str],
    scoring: Scoring,
    ranking: Ints,
    verdict: Verdict,
) -> Plot | None:
    if dates is None:
        return None
    xy = np.column_stack([dates.values[points.rows], scoring.values])
    marks = judged_dots(xy, np.arange(len(points)), points, scoring, verdict)
    axes = Axis(dates.name, dates=True), _score_axis(scoring, verdict)
    names = _named(xy, points, row_name, ranking, verdict)
    return Plot(_("Scores over time"), *axes, [*marks, names], [_cut_handle(scoring, ranking, verdict)])


def why(points: Prepared, row_name: Callable[[int], str], scoring: Scoring, focus: int) -> Plot | None:
    if len(points.encoder.parts) < 2:
        return None
    reasons = Reasons.of(points, scoring, np.array([focus]))
    order = np.argsort(-reasons.shares[0], kind="stable")[:MOST_REASON_BARS]
    at, words = np.arange(len(order)), [reasons.describe(0, index) for index in order.tolist()]
    return Plot(
        _("What sets row {name} apart", name=row_name(points.rows[focus])),
        Axis(_("Share of the difference"), limits=(0, 1)),
        Axis(hidden=True, reverse=True, limits=(-0.5, max(len(at), 4) - 0.5)),
        [
            Bars(
                0.0,
                reasons.shares[0, order],
                at - 0.42,
                at + 0.42,
                colour=Groups(0 * at, palette="series"),
                opacity=0.4,
            ),
            Labels(0.0 * at, at, words, anchor="right", scale=0.9),
        ],
    )


def roc(scoring: Scoring, verdict: Verdict, judgement: Judgement | None) -> Plot | None:
    if judgement is None:
        return None
    curve, falling = judgement.roc, np.sort(-scoring.values)
    here = curve.vertex(np.nextafter(verdict.cut, np.inf))
    drawn = np.union1d(curve.outline(), [here])
    counts = np.searchsorted(falling, -curve.thresholds[drawn], "right")
    bounded = -np.r_[falling[0], falling, 0.0]
    values = counts if verdict.parameter == "top" else (bounded[counts] + bounded[counts + 1]) / 2
    bead = CurveHandle(
        verdict.parameter,
        curve.fpr[drawn],
        curve.tpr[drawn],
        values,
        int(np.searchsorted(drawn, here)),
        colour="bad",
    )
    caption = _(
        "AUC {auc:.3f}, precision at {n:,}: {precision:.2f}",
        auc=curve.auc,
        n=judgement.n,
        precision=judgement.precision_at_n,
    )
    return roc_plot([roc_line(curve)], caption, [bead])


MAP_PLOTS: dict[str, Function] = {_("Map"): score_map, _("Ranking"): ranked}
EVIDENCE_PLOTS: dict[str, Function] = {_("ROC"): roc, _("Over time"): over_time, _("Reasons"): why}
