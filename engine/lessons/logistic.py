"""Logistic regression: a linear score, squashed into a probability."""

import math

import numpy as np

from engine.algorithms.classification.logistic import covariance, sigmoid
from engine.arrays import Floats, Ints
from engine.data.sources import Source
from engine.errors import Fix
from engine.learners import Task
from engine.learners.logistic import Logistic, LogisticModel
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.reporting import inform, warn
from engine.stages.classifier import (
    CLASSIFIER,
    REGIONS_PLOT,
    SCORE_PLOTS,
    SCORE_SHEETS,
    predictions,
    predictor,
    scores,
)
from engine.stages.task import chosen_position
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    Fact,
    Groups,
    Lines,
    Plot,
    Points,
    Rule,
    Sheet,
    Timeline,
    Worked,
    figure,
    p_figure,
    tex,
)
from engine.views.evaluation import legend_names
from engine.views.marks import Values

ROWS_FOR_SPREAD = 5000
MOST_BARS = 12
METHODS = {"newton": _("Newton"), "quasi-newton": _("Quasi-Newton"), "gradient": _("Gradient descent")}


def current(model: LogisticModel, step: int | None) -> LogisticModel:
    return model if step is None else model.at(step)


def odds_by(model: LogisticModel, task: Task, positive: int) -> Floats:
    """The log odds of the positive class against all the rest, for each row."""
    z = model.scores(task.features, task.rows)
    if len(z) == 1:
        return z[0] * (2 * positive - 1)
    return z[positive] - np.logaddexp.reduce(np.delete(z, positive, axis=0), axis=0)


def log_odds(task: Task, current: LogisticModel, positive: int) -> Floats:
    return odds_by(current, task, positive)


def reach(task: Task, model: LogisticModel, positive: int) -> float:
    """Of the finished model's scores, so that the axis holds still during playback."""
    return max(6.0, 1.05 * float(np.abs(odds_by(model, task, positive)).max()))


def separable(task: Task, learner: Logistic, model: LogisticModel) -> bool:
    parts = (task.take(np.arange(min(len(task), count))) for count in (1000, len(task)))  # most fail early
    perfect = all((model.predict(task.features, part.rows).argmax(axis=1) == part.y).all() for part in parts)
    if learner.penalty == "none" and (perfect or model.ending.receding):
        warn(
            _("A linear boundary separates some classes perfectly, so the weights grow without limit."),
            Fix(_("Add an L2 penalty"), {"penalty": "l2"}),
        )
        return True
    if perfect:
        inform(_("linearly separable: the penalty keeps the weights finite"))
    return perfect


def sigmoid_plot(task: Task, log_odds: Floats, reach: float, positive: int) -> Plot:
    z = np.union1d(np.linspace(-reach, reach, 100), np.linspace(-6, 6, 100))
    height = (task.y == positive) + np.random.default_rng(0).uniform(-0.04, 0.04, len(task))
    marks = [
        Rule("x", 0.0),
        Points(
            log_odds,
            height,
            colour=Groups(task.y, legend_names(task.classes), title=task.target),
            rows=task.rows,
            opacity=0.6,
        ),
        Lines(z, sigmoid(z), colour="ink"),
    ]
    chance = Axis(f"P({task.class_label(positive)})", limits=(-0.1, 1.1))
    return Plot(
        _("The sigmoid"),
        Axis(_("Log odds z"), limits=(-reach, reach)),
        chance,
        marks,
        caption=_("Rows sit at their true 0 or 1"),
    )


def loss_plot(learner: Logistic, model: LogisticModel, current: LogisticModel) -> Plot:
    steps, now = np.arange(len(model.losses)), len(current.losses) - 1
    marks = [Lines(steps, model.losses), Points([now], [current.losses[-1]], size=10, outlined=True)]
    return Plot(
        _("Loss against step"),
        Axis(_("Step"), integer=True),
        Axis(_("Mean log loss") if learner.penalty == "none" else _("Penalised log loss")),
        marks,
        caption=_(
            "{method}: {loss} at step {step}",
            method=METHODS[model.ending.method],
            loss=figure(current.losses[-1]),
            step=now,
        ),
    )


def weights_plot(task: Task, model: LogisticModel, current: LogisticModel, positive: int) -> Plot:
    order = np.argsort(-np.abs(model.weights_for(positive)[1:]), kind="stable")
    shown, at = order[:MOST_BARS], np.arange(min(len(order), MOST_BARS))
    weights = current.weights_for(positive)[1:][shown]
    bars = Bars(0.0, weights, at - 0.38, at + 0.38, details={_("Weight"): weights})
    return Plot(
        _("Weights for {name}", name=task.class_label(positive)),
        Axis(_("Weight, on the scaled feature")),
        Axis(names=[model.encoder.names[index] for index in shown], reverse=True),
        [bars, Rule("x", 0.0, dash="solid")],
        caption=_("The {count} largest of {total:,}", count=MOST_BARS, total=len(order))
        if len(order) > MOST_BARS
        else "",
    )


def coefficients(
    task: Task, learner: Logistic, model: LogisticModel, positive: int, separable: bool
) -> Sheet:
    binary = len(task.classes) == 2
    weights = model.to_units(model.weights_for(positive)[None] if binary else model.weights)
    terms = [_("(intercept)"), *model.encoder.names]
    classes = [task.classes[positive]] if binary else task.classes
    with np.errstate(over="ignore"):
        columns: dict[str, Values] = {
            _("Class"): [name for name in classes for _term in terms],
            _("Term"): terms * len(classes),
            _("Coefficient"): weights.ravel(),
            _("Odds ratio"): np.exp(weights.ravel()),
        }
        if binary and learner.penalty == "none" and model.ending.converged and not separable:
            change = model.to_units(np.eye(len(terms)))
            x = model.encoder.transform(task.features, task.rows)
            error = np.sqrt(np.diag(change.T @ covariance(x, model.weights[0]) @ change))
            columns |= {
                _("95% from"): np.exp(weights[0] - 1.959964 * error),
                _("95% to"): np.exp(weights[0] + 1.959964 * error),
                _("Standard error"): error,
                _("p-value"): [p_figure(math.erfc(abs(z) / math.sqrt(2))) for z in weights[0] / error],
            }
    against = _("Per unit, or against a column's first category")
    many = _("Per unit. Compare classes by dividing odds ratios.")
    return Sheet(columns, caption=against if binary else many)


def summary_of(task: Task, model: LogisticModel, positive: int) -> str:
    weights, encoder = model.weights_for(positive)[1:], model.encoder
    index = int(np.abs(weights).argmax())
    names = {"feature": encoder.names[index], "name": task.class_label(positive)}
    ratio, rise = figure(math.exp(min(weights[index], 700)), 3), figure(encoder.spread[index], 3)
    if not model.weights[:, 1:].any():
        return _("Every weight is zero, so all rows get the same probabilities.")
    if model.ending.receding:
        return _("The weights are still growing, so their signs mean something and their sizes do not.")
    if not weights.all():
        kept = {"kept": np.count_nonzero(weights), "count": len(weights), "name": task.class_label(positive)}
        return _("Only {kept} of the {count} weights for “{name}” are not zero.", **kept)
    if len(task.classes) > 2:
        spreads = encoder.by_feature(task.features, task.rows[:: len(task) // ROWS_FOR_SPREAD + 1]).std(
            axis=1
        )
        names["feature"] = encoder.names[np.abs(weights * spreads).argmax()]  # whatever its units
        return _("Each class has a linear score; that of “{name}” depends most on {feature}.", **names)
    if encoder.parts[encoder.origin[index]].levels:
        return _("{feature} multiplies the odds of “{name}” by {ratio}.", **names, ratio=ratio)
    return _(
        "A rise of {rise} in {feature} multiplies the odds of “{name}” by {ratio}.",
        **names,
        rise=rise,
        ratio=ratio,
    )


def findings(
    task: Task, model: LogisticModel, current: LogisticModel, positive: int, separable: bool
) -> list[Fact]:
    weights = model.to_units(model.weights_for(positive))
    return [
        Fact("summary", _("Summary"), summary_of(task, current, positive)),
        Fact("positive", _("Positive class"), task.classes[positive]),
        Fact("intercept", _("Intercept"), weights[0]),
        Fact("coefficients", _("Coefficients"), weights[1:]),
        Fact("nonzero", _("Non-zero weights"), int(np.count_nonzero(model.weights[:, 1:]))),
        Fact("loss", _("Penalised log loss"), model.losses[-1]),
        Fact("steps", _("Steps"), len(model.losses) - 1),
        Fact("separable", _("Linearly separable"), separable, _("yes") if separable else _("no")),
    ]


def working(
    task: Task,
    learner: Logistic,
    current: LogisticModel,
    positive: int,
    log_odds: Floats,
    selection: Ints,
) -> list[Worked]:
    at = chosen_position(task, selection)
    weights, row = current.to_units(current.weights_for(positive)), task.rows[at : at + 1]
    x = current.encoder.to_units(current.encoder.transform(task.features, row))[0]
    z, name = weights[0] + weights[1:] @ x, task.class_label(positive)
    largest = np.sort(np.argsort(-np.abs(current.weights_for(positive)[1:]), kind="stable")[:2])
    terms = "".join(
        rf"{'-' if w < 0 else '+'}{tex(abs(w), 3)}({{{tex(value, 3)}}})"
        for w, value in zip(weights[1:][largest], x[largest], strict=True)
    )
    score = tex(weights[0], 3) + terms + (r"+\cdots" if len(x) > 2 else "") + f"={tex(z, 3)}"
    rule, fraction = r"P = \frac{1}{1+e^{-z}}", rf"\frac{{1}}{{1+e^{{{tex(-z, 3)}}}}}"
    if len(task.classes) > 2:
        powers = [f"e^{{{tex(each, 3)}}}" for each in current.scores(task.features, row)[:, 0]]
        total = "+".join(powers if len(powers) == 3 else [*powers[:2], r"\cdots"])
        rule, fraction = (
            r"P = \frac{e^{z}}{e^{z_1}+\cdots+e^{z_K}}",
            rf"\frac{{{powers[positive]}}}{{{total}}}",
        )
    chance = f"{fraction} = {tex(float(sigmoid(log_odds[at])), 3)}"
    size = {
        "none": 0.0,
        "l1": np.abs(current.weights[:, 1:]).sum(),
        "l2": (current.weights[:, 1:] ** 2).sum(),
    }[learner.penalty]
    term = {"none": "", "l1": r"+\lambda\sum |w_j|", "l2": r"+\lambda\sum w_j^2"}[learner.penalty]
    loss = current.losses[-1]
    parts = (
        rf"{tex(loss - learner.strength * size, 3)}+{tex(learner.strength)}\times {tex(size, 3)}="
        if term
        else ""
    )
    return [
        Worked(
            _("Score of row {row} for “{name}”", row=row[0] + 1, name=name),
            r"z = w_0 + w \cdot x",
            score,
        ),
        Worked(_("Its probability"), rule, chance),
        Worked(_("The loss"), rf"L = -\frac{{1}}{{n}}\sum \ln P(y_i){term}", rf"L={parts}{tex(loss, 3)}"),
    ]


def timeline(model: LogisticModel, pictured_fit: LogisticModel, current: LogisticModel) -> Timeline:
    losses = current.losses
    caption = _("All weights start at zero, so every class is equally likely.")
    if len(losses) == len(model.losses) and model.ending.converged and not model.ending.receding:
        caption = _(
            "Converged at step {step}: the loss stays at {loss}.",
            step=len(losses) - 1,
            loss=figure(losses[-1]),
        )
    elif len(losses) > 1:
        method, before, after = METHODS[model.ending.method], figure(losses[-2]), figure(losses[-1])
        caption = _(
            "{method}: the loss goes from {before} to {after}.", method=method, before=before, after=after
        )
    return Timeline(max(len(model.losses), len(pictured_fit.losses)), caption)


LESSON = Lesson(
    "logistic",
    stages=[("learner", Logistic), *CLASSIFIER, current, log_odds, reach, separable],
    plots={
        **REGIONS_PLOT,
        _("Sigmoid"): sigmoid_plot,
        _("Loss"): loss_plot,
        _("Weights"): weights_plot,
        **SCORE_PLOTS,
    },
    facts=[findings, scores],
    working=working,
    sheets={_("Coefficients"): coefficients, **SCORE_SHEETS},
    rows=predictions,
    timeline=timeline,
    predictor=predictor,
    example=Source("blobs", {"groups": 2, "noise": 1.7, "size": 200}),
    main=("strength", "penalty", "optimiser"),
    presets=[
        Preset(
            "linear",
            _("The boundary is a line"),
            _("However the classes curve, the boundary stays straight, and the tips of the moons are lost."),
            data=Source("moons", {"noise": 0.12}),
        ),
        Preset(
            "descent",
            _("Watch gradient descent"),
            _("Press Play: the loss falls at every step, and the sigmoid pulls the classes apart."),
            {"optimiser": "gradient"},
        ),
        Preset(
            "separable",
            _("Separable classes"),
            _("With no overlap and no penalty, the loss tends to 0 and the weights never stop growing."),
            {"penalty": "none"},
            Source("blobs", {"groups": 2, "noise": 0.7, "size": 200}),
        ),
        Preset(
            "three",
            _("Three classes"),
            _("Each class has its own linear score, so each pair meets along a straight boundary."),
            data=Source("blobs", {"noise": 1.3}),
        ),
        Preset(
            "sparse",
            _("L1 picks features"),
            _("Most of the 30 weights become exactly zero, yet the held-out accuracy stays above 95%."),
            {"penalty": "l1", "strength": 0.02},
            Source("breast-cancer"),
            plots=(_("Weights"), _("Confusion")),
        ),
    ],
)
