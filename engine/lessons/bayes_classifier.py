"""The Bayes classifier: when the classes are known, take the likelier one. No rule errs less."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.algorithms.classification.logistic import probabilities
from engine.algorithms.classification.optimal import GaussianClasses
from engine.algorithms.evaluation.roc import roc_curve
from engine.arrays import Floats, Ints
from engine.learners import Classifier, Model, Task, classifiers, grid_columns
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Nested, Seed
from engine.stages.known_classes import CLASSES, FARTHEST, as_columns, task, truth
from engine.stages.validation import training_error
from engine.text import _
from engine.views import (
    Area,
    Axis,
    Fact,
    Groups,
    LineHandle,
    Lines,
    Mark,
    Plot,
    Points,
    PointsHandle,
    Rule,
    Viewport,
    Worked,
    hue,
    tex,
)
from engine.views.contours import ellipses
from engine.views.evaluation import confusion_plot, error_bars, roc_line, roc_plot
from engine.views.likelihoods import class_curves
from engine.views.regions import borders, grid_over, region_marks, shading, wrong_rings

FRESH_ROWS = 2000
LIMITS = (-FARTHEST, FARTHEST)
Rival = Annotated[
    Classifier,
    Nested(
        _("Learner"),
        _("It sees only the training rows, and not the classes' true distributions."),
        classes=classifiers,
    ),
]


def learner(*, learner: Rival = "logistic") -> Classifier:  # type: ignore[assignment]
    return learner


def model(task: Task, learner: Classifier) -> Model:
    return learner.fit(task)


def bayes_error(truth: GaussianClasses) -> float:
    return float(truth.priors @ truth.miss_rates())


def answers(model: Model, x: Floats) -> Floats:
    return model.predict(as_columns(x), np.arange(len(x)))


def true_error(truth: GaussianClasses, model: Model, bayes_error: float) -> float:
    x, masses = truth.nodes()
    return bayes_error + truth.excess_error(x, masses, answers(model, x).argmax(axis=1))


def frame(truth: GaussianClasses) -> Viewport:
    reach = 3 * truth.roots[:, 0, :1]
    low, high = (
        np.resize((truth.means - reach).min(axis=0), 2),
        np.resize((truth.means + reach).max(axis=0), 2),
    )
    return Viewport(low[0], high[0], low[1], high[1])


def on_grid(truth: GaussianClasses, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
    """The posterior [y, x, class], and the density of the best rule's errors."""
    joint = truth.log_joint(np.column_stack([each.values for each in grid_columns(xs, ys)])).reshape(
        2, len(ys), -1
    )
    return np.moveaxis(probabilities(joint), 0, 2), np.exp(joint.min(axis=0))


def best_rule(truth: GaussianClasses, frame: Viewport, bayes_error: float, viewport: Viewport | None) -> Plot:
    title, caption = _("The best possible rule"), _("Shaded: the Bayes error, {error:.1%}", error=bayes_error)
    across = Axis("x", limits=frame[:2])
    if truth.means.shape[1] == 1:
        x = grid_over(viewport or frame, (600, 2))[0]
        logs = truth.log_joint(x[:, None])
        marks = class_curves(x, np.exp(logs), CLASSES)
        marks.append(
            Area.between(
                x, 0.0, np.exp(logs.min(axis=0)), colour="ink", opacity=0.45, legend=_("Bayes error")
            )
        )
        marks += [
            Rule("x", (x[at] + x[at + 1]) / 2, colour="ink")
            for at in np.flatnonzero(np.diff(logs[1] - logs[0] > 1e-12))
        ]
        lines = [
            LineHandle(name, "x", truth.means[code, 0], limits=LIMITS, colour=hue("class", code))
            for code, name in enumerate(("a_x", "b_x"))
        ]
        return Plot(title, across, Axis(_("Prior × density")), marks, lines, caption=caption)
    xs, ys = grid_over(viewport or frame)
    posterior, errors = on_grid(truth, xs, ys)
    regions = shading(xs, ys, posterior)
    lost = errors / (errors.max() or 1)
    shade = Groups(np.ones(lost.shape, np.int16), palette="series")  # as errors are in a confusion matrix
    marks = [
        regions,
        replace(regions, colour=shade, strength=lost, opacity=0.75),
        Lines(*borders(xs, ys, posterior), colour="ink", width=1.5, backdrop=True),
    ]
    handles = []
    for code, names in enumerate([("a_x", "a_y"), ("b_x", "b_y")]):
        colour = hue("class", code)
        marks.append(
            Lines(
                *ellipses(truth.means[code], truth.covariance(code), [1, 2]),
                colour=colour,
                width=1,
                legend=CLASSES[code],
            )
        )
        handles.append(
            PointsHandle(names, truth.means[code][None], colour=colour, x_limits=LIMITS, y_limits=LIMITS)
        )
    return Plot(title, across, Axis("y", limits=frame[2:]), marks, handles, caption=caption, equal=True)


def learned_rule(
    truth: GaussianClasses,
    frame: Viewport,
    task: Task,
    learner: Classifier,
    model: Model,
    viewport: Viewport | None,
) -> Plot:
    title, across, x = learner.title, Axis("x", limits=frame[:2]), task.features[0].values
    caption = _("Learned from {count:,} rows; dashed: the best rule", count=len(task))
    if len(task.features) == 1:
        xs = grid_over(viewport or frame, (400, 2))[0]
        marks: list[Mark] = [
            Points(x, task.y, colour=Groups(task.y), opacity=0.6),
            Lines(xs, truth.posterior(xs[:, None])[:, 1], colour="ink", dash="dashed"),
            Lines(xs, answers(model, xs[:, None])[:, 1], colour="ink"),
        ]
        return Plot(title, across, Axis("P(B | x)", limits=(-0.1, 1.1)), marks, caption=caption)
    (xs, ys), y = grid_over(viewport or frame, (100, 80)), task.features[1].values
    wrong = model.predict(task.features, task.rows).argmax(axis=1) != task.y
    marks = [
        *region_marks(xs, ys, model.predict_grid(xs, ys)),
        Lines(*borders(xs, ys, on_grid(truth, xs, ys)[0]), colour="ink", dash="dashed", backdrop=True),
        Points(x, y, colour=Groups(task.y)),
        replace(wrong_rings(x[wrong], y[wrong]), legend=""),
    ]
    return Plot(title, across, Axis("y", limits=frame[2:]), marks, caption=caption)


def error_plot(bayes_error: float, true_error: float, training_error: float) -> Plot:
    names = [_("Training"), _("New cases"), _("Bayes error")]
    return error_bars(_("The learner's error"), names, [training_error, true_error, bayes_error])


def fresh(truth: GaussianClasses, *, seed: Seed = 0) -> tuple[Floats, Ints]:
    return truth.draw(FRESH_ROWS, np.random.default_rng([seed, 1]))


def confusion(truth: GaussianClasses, fresh: tuple[Floats, Ints]) -> Plot:
    x, y = fresh
    return confusion_plot(
        y,
        truth.posterior(x).argmax(axis=1),
        None,
        CLASSES,
        _("The best rule, on {count:,} new cases", count=len(y)),
    )


def roc(truth: GaussianClasses, model: Model, fresh: tuple[Floats, Ints]) -> Plot:
    x, y = fresh
    best = roc_line(
        roc_curve(truth.posterior(x)[:, 1], y == 1), colour="ink", dash="dashed", legend=_("Best rule")
    )
    learned = roc_line(roc_curve(answers(model, x)[:, 1], y == 1), legend=_("Learner"))
    return roc_plot([best, learned], _("On {count:,} new cases; positive: B", count=len(y)))


def findings(bayes_error: float, true_error: float, training_error: float) -> list[Fact]:
    summary = _(
        "Even the best rule errs on {best:.1%} of new cases. The learner errs on {learned:.1%}.",
        best=bayes_error,
        learned=true_error,
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("bayes_error", _("Bayes error"), bayes_error),
        Fact("training_error", _("Training error"), training_error),
        Fact("validation_error", _("Error on new cases"), true_error),
    ]


def working(truth: GaussianClasses, bayes_error: float) -> list[Worked]:
    a, b = (tex(value, 3) for value in np.exp(truth.log_joint(truth.means.mean(axis=0)[None]))[:, 0])
    chance = tex(truth.posterior(truth.means.mean(axis=0)[None])[0, 0], 3)
    terms = "+".join(
        rf"{tex(prior, 2)}\cdot {tex(miss, 3)}"
        for prior, miss in zip(truth.priors, truth.miss_rates(), strict=True)
    )
    return [
        Worked(
            _("Halfway between the means"),
            r"P(A \mid x)=\frac{\pi_A f_A}{\pi_A f_A+\pi_B f_B}",
            rf"\frac{{{a}}}{{{a}+{b}}}={chance}",
        ),
        Worked(
            _("Each prior times the share of that class missed"),
            r"E^*=\pi_A e_A+\pi_B e_B",
            f"{terms}={tex(bayes_error, 3)}",
        ),
    ]


LESSON = Lesson(
    "bayes-classifier",
    stages=[truth, task, learner, model, bayes_error, true_error, training_error, frame, fresh],
    plots={
        _("Best rule"): best_rule,
        _("Learned rule"): learned_rule,
        _("Errors"): error_plot,
        _("Confusion"): confusion,
        _("ROC"): roc,
    },
    facts=[findings],
    working=working,
    main=("prior", "size", "dimensions", "learner"),
    presets=[
        Preset(
            "floor",
            _("Even the best rule errs"),
            _("Where the classes overlap, some cases must be lost. 2,000 rows bring the learner no lower."),
            {"dimensions": "1", "a_x": -1, "b_x": 1, "sd_b": 1, "size": 2000},
        ),
        Preset(
            "prior",
            _("A prior moves the boundary"),
            _("When 95% of the cases are A, the boundary retreats past the mean of B."),
            {"dimensions": "1", "a_x": -1, "b_x": 1, "sd_b": 1, "prior": 0.95},
        ),
        Preset(
            "curved",
            _("Unequal spreads bend it"),
            _("The best boundary is a circle. A straight one stays far above the Bayes error."),
            {"a_x": 0, "a_y": 0, "b_x": 0.5, "b_y": 0, "sd_a": 0.7, "sd_b": 2},
        ),
        Preset(
            "memory",
            _("Beating it is an illusion"),
            _("One neighbour makes no training error, and does worse than the best rule on new cases."),
            {"learner": {"id": "knn", "k": 1}},
            plots=(_("Learned rule"), _("Best rule"), _("Errors")),
        ),
    ],
)
