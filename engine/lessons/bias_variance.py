"""Expected squared error = bias^2 + variance + noise, seen by refitting on many samples."""

from dataclasses import replace

import numpy as np

from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.learners import Learner, Task
from engine.runtime.lesson import Lesson, Preset
from engine.stages import regressor
from engine.stages.prepare import number_column
from engine.stages.refits import REFITS, Family, Refits
from engine.stages.validation import model
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    Fact,
    Labels,
    LineHandle,
    Lines,
    Mark,
    Plot,
    Points,
    Sheet,
    Worked,
    figure,
    hue,
    tex,
)
from engine.views.contours import joined

BIAS, VARIANCE = hue("series", 0), hue("series", 1)
WILD = 10  # times the target's variance


def learner(family: Family, chosen: int) -> Learner:
    return replace(family.learner, **{family.parameter: family.values[chosen].item()})


def _bias_label(refits: Refits) -> str:
    return _("Bias² + noise") if refits.truth is None else _("Bias²")


def fits(task: Task, refits: Refits, chosen: int) -> Plot:
    tested, drawn, column = refits.tested, refits.drawn, task.features[0]
    each, mean = refits.fits[:, chosen], refits.parts.mean[chosen, drawn]
    title = _("{shown} of {count:,} fits", shown=len(each), count=refits.count)
    marks: list[Mark]
    if len(task.features) == 1 and column.is_numeric and not column.missing_count:
        order = np.argsort(column.values[tested.rows[drawn]])
        x, sample = column.values[tested.rows[drawn]][order], refits.first_sample
        strands = joined(np.column_stack([x, fit[order]]) for fit in each)
        marks = [
            Lines(*strands, colour=VARIANCE, width=1, opacity=0.45, legend=_("One fit")),
            Points(
                column.values[sample.rows], sample.y, colour="muted", rows=sample.rows, legend=_("One sample")
            ),
            Lines(x, mean[order], colour=BIAS, width=3.5, legend=_("Mean fit")),
        ]
        if refits.truth is not None:
            marks.append(Lines(x, refits.truth[drawn][order], colour="ink", dash="dashed", legend=_("Truth")))
        return Plot(
            title, Axis(column.name), Axis(task.target, limits=regressor.padded(tested.y, 0.15)), marks
        )
    x = (tested.y if refits.truth is None else refits.truth)[drawn]
    marks = [
        Points(
            np.tile(x, len(each)),
            each.ravel(),
            colour=VARIANCE,
            size=3,
            shape="circle",
            opacity=0.3,
            legend=_("One fit"),
        ),
        Lines([x.min(), x.max()], [x.min(), x.max()], colour="ink", dash="dashed"),
        Points(x, mean, colour=BIAS, size=6, rows=tested.rows[drawn], legend=_("Mean fit")),
    ]
    across = Axis(task.target if refits.truth is None else _("Truth"))
    caption = _("Bias takes the mean fit off the diagonal; variance spreads the fits.")
    return Plot(
        title, across, Axis(_("Fitted value"), limits=regressor.padded(x, 0.15)), marks, caption=caption
    )


def trade_off(family: Family, refits: Refits, chosen: int) -> Plot:
    parts, x = refits.parts, family.values
    # Once the variance dwarfs it, the bias is lost in the error of its own estimate.
    bias = np.where(parts.variance > WILD * refits.tested.y.var(), np.nan, parts.bias_squared)
    marks = [
        Lines(x, bias, colour=BIAS, legend=_bias_label(refits)),
        Lines(x, parts.variance, colour=VARIANCE, legend=_("Variance")),
        Lines(x, parts.total, colour="ink", legend=_("Sum")),
        Points(x, parts.error, colour="ink", size=6, hollow=True),
    ]
    if refits.truth is not None:
        marks.insert(
            0, Lines(x, np.full(len(x), parts.noise), colour="muted", dash="dashed", legend=_("Noise"))
        )
    # The most flexible fits can be wild, and would flatten the rest.
    top = 1.5 * min(parts.total.max(), max(refits.tested.y.var(), 1.5 * parts.total.min()))
    return Plot(
        _("The trade-off"),
        family.axis,
        Axis(regressor.SQUARED_ERROR, limits=(0, top or 1.0)),
        marks,
        [LineHandle(family.parameter, "x", x[chosen], lookup=(x.tolist(), x.tolist()))],
        caption=_("Rings: the measured error"),
    )


def adding_up(refits: Refits, chosen: int) -> Plot:
    parts = refits.parts
    pieces = [
        (parts.bias_squared[chosen], BIAS, _bias_label(refits)),
        (parts.variance[chosen], VARIANCE, _("Variance")),
        *([] if refits.truth is None else [(parts.noise, "muted", _("Noise"))]),
    ]
    sizes = [*(size for size, _colour, _name in pieces), parts.error[chosen]]
    starts = [*np.cumsum([0, *sizes[:-2]]), 0]
    colours = [*(colour for _size, colour, _name in pieces), "ink"]
    places, ends = np.arange(len(sizes)), np.add(starts, sizes)
    return Plot(
        _("The parts add up"),
        Axis(regressor.SQUARED_ERROR, limits=(0, 1.35 * ends.max() or 1.0)),
        Axis(names=[*(name for _size, _colour, name in pieces), _("Measured")], reverse=True),
        [
            *(Bars([starts[at]], [ends[at]], [at - 0.35], [at + 0.35], colour=colours[at]) for at in places),
            Labels(ends, places, [figure(size, 3) for size in sizes], anchor="right"),
        ],
    )


def findings(family: Family, refits: Refits, chosen: int) -> list[Fact]:
    parts = refits.parts
    bias, variance, error = parts.bias_squared[chosen], parts.variance[chosen], parts.error[chosen]
    shown = {"bias": figure(bias, 2), "variance": figure(variance, 2), "error": figure(error, 2)}
    if refits.truth is None:
        summary = _(
            "The error of {error} is variance {variance} plus bias² and noise, together {bias}.", **shown
        )
        split = [Fact("bias_squared_plus_noise", _("Bias² + noise"), bias)]
    else:
        noise = figure(parts.noise, 2)
        summary = _(
            "The error of {error} is bias² {bias} + variance {variance} + noise {noise}.",
            noise=noise,
            **shown,
        )
        split = [Fact("bias_squared", _("Bias²"), bias), Fact("noise", _("Noise"), parts.noise)]
    return [
        Fact("summary", _("Summary"), summary),
        *split,
        Fact("variance", _("Variance"), variance),
        Fact("training_error", _("Training error"), parts.training_error[chosen]),
        Fact("validation_error", _("Held-out error"), error),
        Fact(
            "best",
            _("{name} of the lowest error", name=family.axis.label),
            family.values[parts.error.argmin()],
        ),
    ]


def by_complexity(family: Family, refits: Refits) -> Sheet:
    parts = refits.parts
    columns = {
        family.axis.label: family.values,
        _bias_label(refits): parts.bias_squared,
        _("Variance"): parts.variance,
        _("Sum"): parts.total,
        _("Held-out error"): parts.error,
        _("Training error"): parts.training_error,
    }
    return Sheet(columns, picks={family.parameter: family.values})


def per_row(table: Table, refits: Refits, chosen: int) -> list[Column]:
    parts, rows = refits.parts, refits.tested.rows
    return [
        number_column("mean fit", parts.mean[chosen], rows, len(table)),
        number_column("variance", parts.row_variance[chosen], rows, len(table)),
    ]


def working(refits: Refits, chosen: int) -> list[Worked]:
    parts = refits.parts
    bias, variance = tex(parts.bias_squared[chosen], 3), tex(parts.variance[chosen], 3)
    goal, noise = ("y", "") if refits.truth is None else ("f", f" + {tex(parts.noise, 3)}")
    return [
        Worked(_bias_label(refits), rf"(E[\hat{{f}}] - {goal})^2", bias),
        Worked(_("Variance"), r"E[(\hat{f} - E[\hat{f}])^2]", variance),
        Worked(
            _("Expected error, averaged over the rows"),
            r"\mathrm{bias}^2 + \mathrm{variance} + \sigma^2",
            f"{bias} + {variance}{noise} = {tex(parts.total[chosen], 3)}",
        ),
    ]


LESSON = Lesson(
    "bias-variance",
    stages=[*regressor.NUMBER_TASK, *REFITS, learner, model],
    plots={_("Fits"): fits, _("The trade-off"): trade_off, _("Parts"): adding_up},
    facts=[findings],
    working=working,
    sheets={_("By complexity"): by_complexity},
    rows=per_row,
    predictor=regressor.predictor,
    example=Source("known-curve"),
    example_settings={"degree": 7},
    presets=[
        Preset(
            "one-neighbour",
            _("kNN with k = 1"),
            _("Almost no bias, but each fit copies the noise: the variance is about as large as the noise."),
            {"method": "knn", "k": 1},
        ),
        Preset(
            "many-neighbours",
            _("kNN with k = 25"),
            _("The fits agree with each other, and all miss the peaks: less variance, far more bias."),
            {"method": "knn", "k": 25},
        ),
        Preset(
            "unbiased",
            _("The model holds the truth"),
            _("The truth is a cubic. From degree 3 on there is no bias, and only the variance grows."),
            {"degree": 3},
            Source("known-curve", {"function": "cubic"}),
        ),
        Preset(
            "lasso",
            _("The lasso trades"),
            _("The penalty adds some bias and removes more variance, so the error falls."),
            {"method": "lasso", "strength": 0.13, "sample_size": 35},
            Source("few-useful", {"size": 5000}),
        ),
    ],
    main=("method", "degree", "k", "max_depth", "strength", "sample_size"),
)
