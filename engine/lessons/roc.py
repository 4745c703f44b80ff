"""The ROC curve: what every threshold on a score would do."""

import numpy as np

from engine.algorithms.evaluation.confusion import Confusion
from engine.algorithms.evaluation.roc import Roc
from engine.arrays import Floats
from engine.data.sources import Source
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import declared
from engine.stages.scoring import SCORING, Scored, predictor, row_verdicts
from engine.stages.validation import folds
from engine.text import _
from engine.views import (
    Area,
    Axis,
    Bars,
    CurveHandle,
    Fact,
    LineHandle,
    Lines,
    Members,
    Plot,
    Rule,
    Sheet,
    Worked,
    figure,
    hue,
    telling_digits,
    tex,
)
from engine.views.evaluation import RATE_LIMITS, confusion_plot, roc_line, roc_plot

BINS = 24


def counts(scored: Scored, threshold: float) -> Confusion:
    return Confusion.of(scored.is_positive.astype(int), (scored.scores >= threshold).astype(int), 2)


def _written(scored: Scored, threshold: float) -> str:
    return figure(threshold, telling_digits(scored.span) + 1)


def bead(scored: Scored, curve: Roc, threshold: float, x: Floats, y: Floats) -> CurveHandle:
    now = curve.vertex(threshold)
    stops = np.union1d(curve.outline(), [now])
    above_all = curve.thresholds[1] + 1e-3 * np.ptp(scored.span)
    values = np.minimum(curve.thresholds[stops], above_all)
    return CurveHandle(
        "threshold",
        x[stops],
        y[stops],
        values,
        int(np.searchsorted(stops, now)),
        label=_written(scored, threshold),
    )


def roc(scored: Scored, curve: Roc, threshold: float) -> Plot:
    line = roc_line(curve, width=2.5)
    caption = _(
        "{label} {auc:.3f}; positive: {name}",
        auc=curve.auc,
        label=scored.auc_label,
        name=scored.sought,
    )
    area = Area.between(np.asarray(line.x), 0.0, np.asarray(line.y), opacity=0.12)
    return roc_plot([area, line], caption, [bead(scored, curve, threshold, curve.fpr, curve.tpr)])


def histograms(scored: Scored, threshold: float) -> Plot:
    edges = np.linspace(*scored.span, BINS + 1)
    bins = np.clip(np.searchsorted(edges, scored.scores, side="right") - 1, 0, BINS - 1)
    marks = []
    for code, name in enumerate(scored.names):
        own = scored.is_positive == code
        heights = np.bincount(bins[own], minlength=BINS)
        members = Members.by_code(bins[own], scored.rows[own], BINS)
        marks.append(
            Bars(
                edges[:-1],
                edges[1:],
                0.0,
                heights,
                colour=hue("class", code),
                opacity=0.55,
                legend=name,
                rows=members,
                details={_("Rows"): heights},
            )
        )
    handle = LineHandle("threshold", "x", threshold, limits=scored.span)
    return Plot(_("Scores of each class"), Axis(scored.label), Axis(_("Rows"), integer=True), marks, [handle])


def confusion(scored: Scored, threshold: float, counts: Confusion) -> Plot:
    caption = _(
        "Sensitivity {found:.0%}, specificity {cleared:.0%}", found=counts.recall[1], cleared=counts.recall[0]
    )
    return confusion_plot(
        scored.is_positive.astype(int),
        (scored.scores >= threshold).astype(int),
        scored.rows,
        scored.names,
        caption,
    )


def precision_recall(scored: Scored, curve: Roc, threshold: float) -> Plot:
    drawn = curve.outline()
    return Plot(
        _("Precision and recall"),
        Axis(_("Recall"), limits=RATE_LIMITS),
        Axis(_("Precision"), limits=RATE_LIMITS),
        [
            Rule("y", scored.is_positive.mean(), label=_("guessing")),
            Lines(curve.tpr[drawn], curve.precision[drawn]),
        ],
        [bead(scored, curve, threshold, curve.tpr, curve.precision)],
        caption=_("Average precision {value:.3f}", value=curve.average_precision),
    )


def trade_off(scored: Scored, curve: Roc, threshold: float) -> Plot:
    drawn = curve.outline()[1:]
    x = np.r_[
        np.repeat(curve.thresholds[drawn], 2)[1:], scored.span[0]
    ]  # each rate holds down to the next score
    marks = [
        Lines(x, np.repeat(curve.tpr[drawn], 2), colour=hue("class", 1), legend=_("Sensitivity")),
        Lines(x, np.repeat(1 - curve.fpr[drawn], 2), colour=hue("class", 0), legend=_("Specificity")),
    ]
    handle = LineHandle("threshold", "x", threshold, limits=scored.span)
    return Plot(
        _("Sensitivity and specificity"),
        Axis(_("Threshold")),
        Axis(_("Share of the class"), limits=RATE_LIMITS),
        marks,
        [handle],
    )


def thresholds(curve: Roc) -> Sheet:
    rates = {
        _("Threshold"): curve.thresholds,
        _("True positives"): curve.true_positives,
        _("False positives"): curve.false_positives,
        _("Sensitivity"): curve.tpr,
        _("Specificity"): 1 - curve.fpr,
        _("Precision"): curve.precision,
    }
    return Sheet(
        {name: values[1:] for name, values in rates.items()}, picks={"threshold": curve.thresholds[1:]}
    )


def findings(scored: Scored, curve: Roc, threshold: float, counts: Confusion) -> list[Fact]:
    summary = _(
        "Threshold {threshold} finds {found:.0%} of “{name}”, and wrongly flags {alarms:.0%} of the rest.",
        threshold=_written(scored, threshold),
        found=counts.recall[1],
        name=scored.sought,
        alarms=1 - counts.recall[0],
    )
    if curve.auc < 0.4 and not scored.learned:
        summary = _(
            "An AUC of {auc:.2f} is an inverted ranking: low scores go with “{name}”.",
            auc=curve.auc,
            name=scored.sought,
        )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("auc", scored.auc_label, curve.auc),
        Fact("positive", _("Positive class"), scored.names[1]),
        Fact("threshold", _("Threshold"), threshold, _written(scored, threshold)),
        Fact("sensitivity", _("Sensitivity"), counts.recall[1]),
        Fact("specificity", _("Specificity"), counts.recall[0]),
        Fact("precision", _("Precision"), counts.precision[1]),
        Fact("f1", "F1", counts.f1[1]),
        Fact("accuracy", _("Accuracy"), counts.accuracy),
        Fact(
            "baseline_accuracy", _("Accuracy of the majority class"), counts.sizes.max() / counts.sizes.sum()
        ),
        Fact("average_precision", _("Average precision"), curve.average_precision),
    ]


def working(curve: Roc, counts: Confusion) -> list[Worked]:
    (tn, fp), (fn, tp) = counts.counts.tolist()
    pairs = tex(round(2 * curve.auc * (tp + fn) * (tn + fp)) / 2, 12)
    return [
        Worked(
            _("Sensitivity"),
            r"\mathrm{TPR}=\frac{TP}{TP+FN}",
            rf"\frac{{{tp}}}{{{tp}+{fn}}}={tex(counts.recall[1], 3)}",
        ),
        Worked(
            _("Specificity"),
            r"1-\mathrm{FPR}=\frac{TN}{TN+FP}",
            rf"\frac{{{tn}}}{{{tn}+{fp}}}={tex(counts.recall[0], 3)}",
        ),
        Worked(
            _("Precision"), r"\frac{TP}{TP+FP}", rf"\frac{{{tp}}}{{{tp}+{fp}}}={tex(counts.precision[1], 3)}"
        ),
        Worked(
            _("AUC is the share of pairs in the right order; a tie counts half"),
            r"\mathrm{AUC}=P(s_+ > s_-)",
            rf"\frac{{{pairs}}}{{{tp + fn}\times {tn + fp}}}={tex(curve.auc, 3)}",
        ),
    ]


LESSON = Lesson(
    "roc",
    stages=[*SCORING, counts],
    plots={
        _("ROC"): roc,
        _("Scores"): histograms,
        _("Confusion"): confusion,
        _("Precision and recall"): precision_recall,
        _("Trade-off"): trade_off,
    },
    facts=[findings],
    working=working,
    sheets={_("Thresholds"): thresholds},
    rows=row_verdicts,
    predictor=predictor,
    example=Source("heart"),
    matters=dict.fromkeys(declared(folds), lambda score: not score),
    main=("threshold", "score", "positive", "learner"),
    presets=[
        Preset(
            "screening",
            _("Miss almost nobody"),
            _("A low threshold finds over 90% of the patients, at the price of many more false alarms."),
            {"threshold": 0.12},
        ),
        Preset(
            "ties",
            _("Tied scores"),
            _("This score has only four values. Tied rows cross together, in one diagonal step."),
            {"score": "vessels"},
        ),
        Preset(
            "inverted",
            _("An AUC below 0.5"),
            _("A high heart rate goes with health. The ranking is inverted, and informative all the same."),
            {"score": "max heart rate"},
        ),
        Preset(
            "weak",
            _("A weak score"),
            _("The two histograms of cholesterol nearly coincide, so the curve hugs the diagonal."),
            {"score": "cholesterol"},
        ),
    ],
)
