"""Naive Bayes: the prior times one likelihood for each feature."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.arrays import Ints
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.learners import Task
from engine.learners.naive_bayes import Categorical, Gaussian, NaiveBayes, NaiveBayesModel, Words
from engine.runtime.lesson import Lazy, Lesson, Preset
from engine.runtime.parameters import Choice
from engine.stages import columns
from engine.stages.classifier import (
    BINARY_ONLY,
    CLASSIFIER,
    SCORE_PLOTS,
    SCORE_SHEETS,
    predictions,
    predictor,
    scores,
)
from engine.stages.naive_product import Evidence, evidence, most_telling
from engine.stages.regions import Canvas, drawable, regions_plot
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    Fact,
    Groups,
    Lines,
    Mark,
    Plot,
    Points,
    Rule,
    Sheet,
    Worked,
    figure,
    hue,
    tex,
)
from engine.views.contours import ellipses
from engine.views.evaluation import legend_names
from engine.views.likelihoods import class_bars, class_curves

MOST_BARS = 9

WordColumn = Annotated[
    str | None,
    Choice(
        _("Count words in"),
        _("A text column whose words are further features."),
        options=lambda table: {
            "": _("(none)"),
            **{each.name: each.name for each in table.columns if each.type == "text"},
        },
        when=lambda table: any(each.type == "text" for each in table.columns),
        auto=lambda features: features[-1].name if features[-1].type == "text" else "",
    ),
]
Shown = Annotated[
    str | None,
    Choice(
        _("Likelihood shown"),
        _("The feature whose likelihood in each class is plotted."),
        options=lambda features: [each.name for each in features],
        auto=lambda task, shown: task.features[shown].name,
        matters=lambda features: len(features) > 1,
    ),
]


def features(
    table: Table, target: Column | None, *, features: columns.Features = None, words: WordColumn = None
) -> tuple[Column, ...]:
    """Unless told otherwise, words are counted only when the table offers nothing else."""
    others = [each for each in table.columns if each is not target]
    texts = sorted(
        (each for each in others if each.type == "text"), key=lambda each: len("".join(each.levels[:50]))
    )
    named = [name for name in features or () if table[name].type != "text"]
    has_plain = any(map(columns.suits_as_feature, others)) if features is None else bool(named)
    if words is None:
        words = next(
            (name for name in features or () if name not in named),
            texts[-1].name if texts and not has_plain else "",
        )
    counted = (
        (replace(table[words], type="text") if table[words].is_categorical else table[words],)
        if words
        else ()
    )
    return (
        (*columns.features(table, target, features=features and named), *counted)
        if has_plain or not counted
        else counted
    )


def shown(task: Task, model: NaiveBayesModel, *, feature: Shown = None) -> int:
    names = [each.name for each in task.features]
    return names.index(feature) if feature in names else most_telling(task, model)


def regions(
    task: Task,
    canvas: Lazy[Canvas],
    backdrop: Lazy[list[Mark]],
    pictured: Lazy[NaiveBayesModel],
    pictured_answers: Lazy[Ints],
    evidence: Evidence,
) -> Plot | None:
    if not drawable(task):
        return None
    x, y = canvas().plane.xy[task.rows == evidence.row].T
    over: list[Mark] = [
        Points(x, y, colour="ink", shape="star", size=15, legend=_("row {row}", row=evidence.row + 1))
    ]
    bells = [each for each in pictured().likelihoods if isinstance(each, Gaussian)]
    if canvas().is_direct and len(bells) == 2:
        means, variances = np.array([[each.means for each in bells], [each.variances for each in bells]])
        for code in range(len(legend_names(task.classes))):
            over.append(
                Lines(
                    *ellipses(means[:, code], np.diag(variances[:, code]), [2]),
                    colour=hue("class", code),
                    dash="dashed",
                )
            )
    return regions_plot(canvas(), backdrop(), pictured_answers(), over=over)


def likelihood_plot(task: Task, model: NaiveBayesModel, shown: int, evidence: Evidence) -> Plot:
    column, likelihood, title = task.features[shown], model.likelihoods[shown], _("Likelihood in each class")
    if isinstance(likelihood, Gaussian):
        x = likelihood.means[:, None] + np.outer(np.sqrt(likelihood.variances), np.linspace(-3.5, 3.5, 101))
        x[:, 0], x[:, -1] = x.min(), x.max()  # each bell has its own points, and its tails cross the plot
        marks = class_curves(x, np.exp(likelihood.log_density(x)), legend_names(task.classes))
        if column.text(evidence.row):
            marks.append(Rule("x", column.values[evidence.row], label=_("row {row}", row=evidence.row + 1)))
        return Plot(title, Axis(column.name, dates=column.type == "datetime"), Axis(_("Density")), marks)
    chances = likelihood.chances * likelihood.counts.any(axis=0)
    names = likelihood.vocabulary.words if isinstance(likelihood, Words) else column.levels
    telling = np.sort(np.argsort(-np.ptp(chances, axis=0), kind="stable")[:MOST_BARS])
    bars = class_bars(chances[:, telling], legend_names(task.classes), _("Probability"))
    caption = (
        _("The {count} most telling of {total:,}", count=MOST_BARS, total=len(names))
        if len(names) > MOST_BARS
        else ""
    )
    down = Axis(column.name, names=[names[index] for index in telling], reverse=True)
    return Plot(title, Axis(_("Probability")), down, [bars], caption=caption)


def evidence_plot(task: Task, evidence: Evidence) -> Plot:
    first, second = evidence.rivals
    with np.errstate(invalid="ignore"):
        ratios = (evidence.logs[:, first] - evidence.logs[:, second]) / np.log(10)
    veto = 1.5 * np.abs(ratios[np.isfinite(ratios)]).max(initial=1.0)  # a zero count has no finite length
    lengths = np.nan_to_num(ratios, posinf=veto, neginf=-veto)
    kept = np.sort(np.argsort(-np.abs(lengths), kind="stable")[:MOST_BARS])
    at, favoured = np.arange(len(kept)), Groups(np.where(lengths[kept] > 0, first, second))
    across = Axis(_("log₁₀ of the ratio"))
    names = [
        evidence.names[index] + " (∞)" if np.isinf(ratios[index]) else evidence.names[index] for index in kept
    ]
    return Plot(
        _("Evidence in row {row}", row=evidence.row + 1),
        across,
        Axis(names=names, reverse=True),
        [
            Bars(
                0.0,
                lengths[kept],
                at - 0.38,
                at + 0.38,
                colour=favoured,
                details={across.label: ratios[kept]},
            ),
            Rule("x", 0.0, dash="solid"),
        ],
        caption=_(
            "For “{first}” against “{second}”", first=task.class_label(first), second=task.classes[second]
        ),
    )


def product(task: Task, evidence: Evidence) -> Sheet:
    with np.errstate(over="ignore"):
        lines = np.vstack([np.exp(evidence.logs), np.exp(evidence.logs.sum(axis=0)), evidence.posterior])
    return Sheet(
        {
            _("Factor"): [*evidence.names, _("Product"), _("Posterior")],
            **dict(zip(task.classes, lines.T, strict=True)),
        },
        caption=_(
            "Row {row}, by the model of all the rows",
            row=evidence.row + 1,
        ),
    )


def findings(task: Task, model: NaiveBayesModel, evidence: Evidence) -> list[Fact]:
    (winner, runner_up), chance = evidence.rivals, evidence.posterior.max()
    summary = _(
        "Row {row} is “{name}” with probability {chance}. Select any row to see its product.",
        row=evidence.row + 1,
        name=task.class_label(winner),
        chance="> 0.999"
        if chance > 0.999 and np.isfinite(evidence.logs[:, runner_up]).all()
        else figure(chance, 3),
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("priors", _("Priors"), model.priors),
        Fact("posterior", _("Posterior"), evidence.posterior),
    ]


def power_of_ten(log: float) -> str:
    """A product for a formula, however far below the smallest float."""
    return tex(np.exp(log), 3) if np.isinf(log) or abs(log) < 600 else f"10^{{{log / np.log(10):.1f}}}"


def working(
    task: Task, learner: NaiveBayes, model: NaiveBayesModel, evidence: Evidence, shown: int
) -> list[Worked]:
    worked, totals, winner = [], evidence.logs.sum(axis=0), evidence.rivals[0]
    for code in evidence.rivals:
        factors = r"\cdot ".join(tex(np.exp(log), 2) for log in evidence.logs[:3, code])
        caption = _("Score of row {row} for “{name}”", row=evidence.row + 1, name=task.class_label(code))
        worked.append(
            Worked(
                caption,
                r"s_c = P(c)\prod_j P(x_j \mid c)",
                factors + r"\cdots " * (len(evidence.logs) > 3) + "=" + power_of_ten(totals[code]),
            )
        )
    ratio = rf"\frac{{{power_of_ten(totals[winner])}}}{{{power_of_ten(np.logaddexp.reduce(totals))}}}"
    worked.append(
        Worked(
            _("Posterior"),
            r"P(c \mid x)=\frac{s_c}{s_1+\cdots+s_K}",
            f"{ratio}={tex(evidence.posterior[winner], 4)}",
        )
    )
    column, likelihood = task.features[shown], model.likelihoods[shown]
    if isinstance(likelihood, Categorical) and (level := column.values[evidence.row]) >= 0:
        counts, alpha, seen = (
            likelihood.counts[winner],
            tex(learner.smoothing),
            likelihood.counts.any(axis=0).sum(),
        )
        chance = tex(likelihood.chances[winner, level], 3)
        numbers = rf"\frac{{{counts[level]}+{alpha}}}{{{counts.sum()}+{alpha}\cdot {seen}}}={chance}"
        caption = _("Smoothing {feature} in “{name}”", feature=column.name, name=task.class_label(winner))
        worked.append(Worked(caption, r"P(v \mid c)=\frac{n_{cv}+\alpha}{n_c+\alpha m}", numbers))
    return worked


LESSON = Lesson(
    "naive-bayes",
    stages=[("learner", NaiveBayes), *CLASSIFIER, features, shown, evidence],
    plots={
        _("Regions"): regions,
        _("Likelihoods"): likelihood_plot,
        _("Evidence"): evidence_plot,
        **SCORE_PLOTS,
    },
    facts=[findings, scores],
    working=working,
    sheets={_("The product"): product, **SCORE_SHEETS},
    rows=predictions,
    predictor=predictor,
    example=Source("penguins"),
    example_settings={"x_axis": "bill length", "y_axis": "bill depth", "feature": "bill length"},
    matters={**BINARY_ONLY, "smoothing": lambda task: any(each.is_coded for each in task.features)},
    main=("smoothing", "feature", "words"),
    presets=[
        Preset(
            "dependence",
            _("What dependence costs"),
            _("The classes tilt, but the model's ellipses cannot. It errs where a line would not."),
            data=Source("correlated-classes"),
            plots=(_("Regions"), _("Likelihoods"), _("Errors")),
        ),
        Preset(
            "zero",
            _("A zero count is a veto"),
            _("Only Adelie penguins were seen on Torgersen, so without smoothing nothing else can count."),
            {"smoothing": 0, "feature": "island"},
            plots=(_("Likelihoods"), _("Evidence")),
        ),
        Preset(
            "words",
            _("Counting words"),
            _("Each word multiplies the odds a little, and together they find the topic."),
            data=Source("short-texts"),
        ),
    ],
)
