"""Ridge and the lasso: a penalty on the weights, with its strength chosen on validation folds."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from engine.algorithms.evaluation.folds import deal_folds
from engine.algorithms.regression.penalised import vanishing_points
from engine.arrays import Floats
from engine.data.sources import Source
from engine.errors import InputError
from engine.learners import Learner, Regressor, Task, varying
from engine.learners.linear import PENALTIES, STRENGTH, Penalised, PenalisedModel, Problem
from engine.runtime.lesson import Lazy, Lesson, Preset
from engine.runtime.parameters import Choice
from engine.runtime.reporting import inform
from engine.stages import regressor
from engine.stages.copies import originals
from engine.stages.validation import VALIDATION, ErrorCurve, Folds, error_curve
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    Fact,
    Groups,
    Labels,
    LineHandle,
    Lines,
    Mark,
    Plot,
    Rule,
    Sheet,
    Worked,
    figure,
    hue,
    tex,
)
from engine.views.contours import joined
from engine.views.marks import Values

PATH_POINTS = 80
MOST_NAMED = 8
GRADIENT_STEPS = 150
INNER_FOLDS = 5
LAMBDA_AXIS = Axis(STRENGTH.label, log=True)

Strength = Annotated[
    float | None,
    replace(STRENGTH, span=lambda strengths: (strengths[0], strengths[-1]), auto=lambda strength: strength),
]
RULES = {"minimum": _("Lowest error"), "one-se": _("1 SE rule")}
ChoiceRule = Annotated[
    str,
    Choice(
        _("Choose λ by"),
        _("The lowest held-out error, or the largest λ within one standard error of it."),
        options=RULES,
        when=lambda strength: strength is None,
    ),
]


def problem(task: Task, family: Penalised) -> Problem:
    family.announce(task)
    reduced = family.problem(task)
    if not reduced.moments.all_zero_at:
        raise InputError(
            _("No term varies with “{target}”, so every weight is 0 at any λ.", target=task.target)
        )
    return reduced


def strengths(task: Task, problem: Problem) -> Floats:
    """From nearly no penalty to one that leaves nearly nothing."""
    moments = problem.moments
    if problem.penalty == "ridge":
        ends = np.array([1e-3, 1e3]) * moments.gram.diagonal().mean()
    else:
        ends = np.array([1e-3 if len(task) > 2 * len(moments.cross) else 1e-2, 1.2]) * moments.all_zero_at
    weakest, strongest = ends.clip(*STRENGTH.bounds)
    return np.geomspace(weakest, strongest, PATH_POINTS)


def path(problem: Problem, strengths: Floats) -> Floats:
    return problem.weights(strengths)


def curve(
    task: Task, family: Penalised, folds: Folds, problem: Problem, strengths: Floats, path: Floats
) -> ErrorCurve:
    training = problem.moments.errors(path, problem.moments)
    return error_curve(task, family, folds, "strength", strengths.tolist(), training)


def choices(curve: ErrorCurve) -> dict[str, float]:
    standard_error = np.nan_to_num(curve.validation_sd[curve.validation.argmin()]) / np.sqrt(
        curve.folds.count
    )
    within = curve.validation <= curve.validation.min() + standard_error
    return {"minimum": curve.best, "one-se": float(curve.values[within].max())}


def strength(
    choices: Lazy[dict[str, float]],
    folds: Lazy[Folds],
    *,
    strength: Strength = None,
    rule: ChoiceRule = "minimum",
) -> float:
    if strength is None and folds().held_out:
        inform(_("λ chosen on validation folds, and afresh within each fold for the scores"))
    return choices()[rule] if strength is None else strength


@dataclass(frozen=True, kw_only=True)
class SelfTuned(Regressor):
    """Chooses λ on folds of its own rows, since the lowest of many validation errors flatters the winner."""

    family: Penalised
    strengths: Floats
    rule: str
    seed: int

    def fit(self, task: Task) -> PenalisedModel:
        firsts, original_of = originals(task)
        if len(firsts) < 2:
            return self.family.fit(task)
        count, random = min(INNER_FOLDS, len(firsts)), np.random.default_rng(self.seed)
        dealt = deal_folds(np.zeros(len(firsts), int), count, random)
        inner = Folds("cross", "", dealt[None, original_of], count)
        whole = self.family.problem(task)
        errors = curve(task, self.family, inner, whole, self.strengths, path(whole, self.strengths))
        return whole.model(choices(errors)[self.rule])


def learner(
    family: Penalised,
    strengths: Lazy[Floats],
    folds: Folds,
    choices: Lazy[dict[str, float]],
    *,
    strength: float | None,
    rule: str,
    seed: int,
) -> Learner:
    """What validation refits. Scores on the training rows are those of the model on show."""
    if strength is None and folds.held_out:
        return SelfTuned(family=family, strengths=strengths(), rule=rule, seed=seed)
    return replace(family, strength=strength or choices()[rule])


def model(problem: Problem, strength: float) -> PenalisedModel:
    return problem.model(strength)


def paths(problem: Problem, strengths: Floats, path: Floats, strength: float) -> Plot:
    names = problem.basis.names
    order = np.argsort(-np.abs(path).sum(axis=0), kind="stable")
    named, others = np.split(order, [MOST_NAMED if len(names) <= 1.5 * MOST_NAMED else MOST_NAMED // 2])
    # Neighbouring lines take turns, so that their names do not collide.
    spots = PATH_POINTS // 16 + PATH_POINTS // 7 * (path[0, named].argsort().argsort() % 2)
    marks: list[Mark] = [
        Lines(
            *joined(np.column_stack([strengths, path[:, each]]) for each in others), colour="muted", width=1
        ),
        *(Lines(strengths, path[:, each], colour=hue("series", rank)) for rank, each in enumerate(named)),
        Labels(
            strengths[spots],
            path[spots, named],
            [names[each] for each in named],
            colour=Groups(np.arange(len(named)), palette="series"),
            boxed=True,
        ),
    ]
    handle = LineHandle(
        "strength", "x", strength, limits=(strengths[0], strengths[-1]), label=f"λ = {strength:.3g}"
    )
    title = _("{penalty} paths", penalty=PENALTIES[problem.penalty])
    return Plot(
        title, LAMBDA_AXIS, Axis(_("Weight")), marks, [handle], caption=_("A line for each term. Drag λ.")
    )


def validation_curve(task: Task, curve: ErrorCurve, choices: dict[str, float], strength: float) -> Plot:
    standard_errors = replace(curve, validation_sd=curve.validation_sd / np.sqrt(curve.folds.count))
    plot = regressor.squared_error_plot(
        standard_errors, strength, _("Error against λ"), LAMBDA_AXIS, 2 * task.y.var()
    )
    caption = _(
        "Lowest at {lowest:.3g}; 1 SE at {simpler:.3g}", lowest=choices["minimum"], simpler=choices["one-se"]
    )
    return replace(plot, marks=[*plot.marks, Rule("x", choices["one-se"], label=_("1 SE"))], caption=caption)


def decay(problem: Problem, model: PenalisedModel, strength: float) -> Plot | None:
    if problem.penalty != "ridge":
        return None
    rate, steps = problem.moments.learning_rate(strength), np.arange(GRADIENT_STEPS + 1)
    free, decayed = (
        np.linalg.norm(problem.moments.gradient_steps(each, rate, GRADIENT_STEPS), axis=1)
        for each in (0, strength)
    )
    marks = [
        Rule("y", float(np.linalg.norm(model.weights))),
        Lines(steps, free, colour="muted", legend=_("No decay")),
        Lines(steps, decayed, legend=_("With decay")),
    ]
    caption = _("Each step multiplies w by {factor:.4g}.", factor=1 - 2 * rate * strength)
    return Plot(_("Ridge as weight decay"), Axis(_("Gradient step")), Axis("|w|"), marks, caption=caption)


def weights(model: PenalisedModel, path: Floats) -> Plot:
    places, names = np.arange(len(model.weights)), model.problem.basis.names
    marks = [
        Bars(places - 0.42, places + 0.42, 0, path[0], colour="muted", opacity=0.35),
        Bars(places - 0.28, places + 0.28, 0, model.weights, details={_("Term"): names}),
    ]
    caption = _("Grey: with almost no penalty")
    return Plot(_("Weights at this λ"), Axis(names=names), Axis(_("Weight")), marks, caption=caption)


def findings(task: Task, model: PenalisedModel, strength: float) -> list[Fact]:
    problem, kept = model.problem, int(np.count_nonzero(model.weights))
    length = float(np.linalg.norm(model.weights))
    given = {"strength": figure(strength, 3), "target": task.target}
    summary = (
        _(
            "At λ = {strength}, the lasso predicts “{target}” from {kept} of {terms} terms.",
            kept=kept,
            terms=len(model.weights),
            **given,
        )
        if problem.penalty == "lasso"
        else _(
            "At λ = {strength}, ridge shrinks the weights for “{target}” to a length of {length}.",
            length=figure(length, 3),
            **given,
        )
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("strength", STRENGTH.label, strength),
        Fact("nonzero", _("Non-zero weights"), kept),
        Fact("weight_length", _("Length of w"), length),
        Fact("intercept", _("Intercept"), problem.moments.mean_y - problem.moments.mean_x @ model.weights),
        Fact("terms", _("Terms"), problem.basis.names),
        Fact("coefficients", _("Weights of the scaled terms"), model.weights),
    ]


def along_the_path(
    problem: Problem, strengths: Floats, path: Floats, choices: dict[str, float]
) -> list[Fact]:
    facts = [
        Fact("best_strength", _("λ of the lowest held-out error"), choices["minimum"]),
        Fact("one_se_strength", _("λ by the one-standard-error rule"), choices["one-se"]),
    ]
    if problem.penalty == "lasso":
        names, order = problem.basis.names, np.argsort(vanishing_points(strengths, path), kind="stable")
        facts.append(Fact("drop_order", _("Order of reaching 0"), [names[each] for each in order]))
    return facts


def weight_table(model: PenalisedModel, strengths: Floats, path: Floats) -> Sheet:
    basis = model.problem.basis
    columns: dict[str, Values] = {_("Term"): basis.names, _("Weight"): model.weights}
    if basis.expansion.power.max() == 1:
        columns[_("Per unit of the column")] = model.weights / basis.encoder.spread
    if model.problem.penalty == "lasso":
        columns[_("0 from λ")] = vanishing_points(strengths, path)
    return Sheet(columns)


def working(model: PenalisedModel, strength: float, training_error: float) -> list[Worked]:
    w, moments, shown = model.weights, model.problem.moments, tex(strength, 3)
    if model.problem.penalty == "ridge":
        rate = moments.learning_rate(strength)
        return [
            Worked(
                _("Ridge minimises"),
                r"MSE + \lambda \sum_j w_j^2",
                rf"{tex(training_error, 3)} + {shown} \times {tex(float(w @ w), 3)}",
            ),
            Worked(
                _("Each gradient step decays the weights"),
                r"w \leftarrow (1 - 2 \eta \lambda) w - \eta \nabla MSE",
                rf"1 - 2 \times {tex(rate, 3)} \times {shown} = {tex(1 - 2 * rate * strength)}",
            ),
        ]
    j = int(np.abs(w).argmax())
    pull = moments.cross[j] - moments.gram[j] @ w + moments.gram[j, j] * w[j]
    return [
        Worked(
            _("The lasso minimises"),
            r"\frac{1}{2} MSE + \lambda \sum_j |w_j|",
            rf"{tex(training_error / 2, 3)} + {shown} \times {tex(np.abs(w).sum(), 3)}",
        ),
        Worked(
            _("Soft threshold on “{term}”: its pull z, less λ", term=model.problem.basis.names[j]),
            r"|w_j| = \max(|z_j| - \lambda, 0) / s_j^2",
            rf"\max({tex(abs(pull), 3)} - {shown}, 0) / {tex(moments.gram[j, j], 3)} = {tex(abs(w[j]), 3)}",
        ),
    ]


LESSON = Lesson(
    "regularization",
    stages=[
        *regressor.NUMBER_TASK,
        ("family", varying(Penalised, "strength")),
        *VALIDATION,
        *(problem, strengths, path, curve, choices, strength, learner, model, regressor.fitted),
    ],
    plots={
        _("Paths"): paths,
        _("Error against λ"): validation_curve,
        _("Decay"): decay,
        _("Weights"): weights,
        _("Fit"): regressor.predicted_against_actual,
    },
    facts=[findings, regressor.scores, along_the_path],
    working=working,
    sheets={_("Weights"): weight_table},
    rows=regressor.predictions,
    predictor=regressor.predictor,
    example=Source("few-useful", {"seed": 5}),
    presets=[
        Preset(
            "zeros",
            _("The lasso makes zeros"),
            _("At λ = 0.3, 16 of the 20 weights are exactly 0. The four that remain are the true ones."),
            {"strength": 0.3},
            plots=(_("Paths"), _("Weights")),
        ),
        Preset(
            "decay",
            _("Ridge shrinks"),
            _("No weight is 0. A decay at every gradient step leads to the same, shorter, w."),
            {"penalty": "ridge", "strength": 0.3},
            plots=(_("Paths"), _("Decay"), _("Weights")),
        ),
        Preset(
            "one-se",
            _("Choosing λ"),
            _("Held-out error falls, then rises. The one-standard-error rule takes a simpler model."),
            {"rule": "one-se"},
            plots=(_("Error against λ"), _("Weights")),
        ),
        Preset(
            "wide",
            _("More features than rows"),
            _("Least squares has no single answer. The lasso still ranks the true x1 to x4 first."),
            data=Source("few-useful", {"width": 60, "size": 45, "noise": 0.7}),
        ),
    ],
    main=("strength", "penalty", "rule"),
)
