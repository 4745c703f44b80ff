"""Bayesian testing: choose the hypothesis that is most probable after the observation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated

import numpy as np
from scipy.special import softmax

from engine.algorithms.statistics.decisions import Hypothesis, Regions, map_choice, map_regions, scores, span
from engine.arrays import Floats
from engine.errors import Fix, InputError
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Number, Numbers
from engine.runtime.reporting import inform
from engine.stages.hypotheses import LAW, TRIALS
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    Fact,
    Groups,
    LineHandle,
    Lines,
    Mark,
    Plot,
    Shades,
    Sheet,
    Worked,
    figure,
    hue,
    tex,
)
from engine.views.fits import filled, traced
from engine.views.hypotheses import observation_grid, stretch
from engine.views.matrix import matrix_plot
from engine.views.snapping import snapping_handle

MOST_HYPOTHESES = 8
Hypotheses = list[Hypothesis]


def _listed(label: str, *laws: str) -> Numbers:
    return Numbers(label, _("One for each hypothesis."), when=lambda law: law in laws)


SDS = replace(_listed(_("Standard deviations"), "normal"), help=_("One for each hypothesis, or one for all."))
PRIORS = Numbers(
    _("Prior weights"), _("One for each hypothesis, scaled to sum to 1. Empty makes them equal.")
)
PRIOR = Number(
    _("Prior of H0"), _("Overrides H0's weight. The others share the rest in proportion."),
    low=0.01, high=0.99, minimum=1e-9, maximum=1 - 1e-9, auto=lambda priors: float(priors[0]),
)  # fmt: skip
OBSERVATION = Number(
    _("Observation x"),
    _("What was seen. You can drag it in the plots."),
    low=-3,
    high=7,
    minimum=-1e6,
    maximum=1e6,
    span=lambda hypotheses: span(hypotheses),
    auto=lambda seen: seen.x,
)


def _within(values: Sequence[float], label: str, low: float, high: float) -> Sequence[float]:
    if not all(low <= value <= high for value in values):
        raise InputError(
            _("{label}: each must be from {low:g} to {high:g}.", label=label, low=low, high=high)
        )
    return values


def hypotheses(
    *,
    law: Annotated[str, LAW] = "normal",
    means: Annotated[Sequence[float], _listed(_("Means"), "normal")] = (0, 2, 5),
    sds: Annotated[Sequence[float], SDS] = (1,),
    chances: Annotated[Sequence[float], _listed(_("Success probabilities"), "binomial")] = (0.3, 0.5, 0.8),
    rates: Annotated[Sequence[float], _listed(_("Rates"), "poisson", "exponential")] = (1, 4, 9),
    trials: Annotated[int, TRIALS] = 10,
) -> Hypotheses:
    if law == "normal":
        thetas, spreads = (
            _within(means, _("Means"), -1e4, 1e4),
            _within(sds, _("Standard deviations"), 0.01, 1e4),
        )
    elif law == "binomial":
        thetas, spreads = _within(chances, _("Success probabilities"), 1e-6, 1 - 1e-6), [1.0]
    else:
        thetas, spreads = _within(rates, _("Rates"), 1e-4, 1e4), [1.0]
    if not 2 <= len(thetas) <= MOST_HYPOTHESES:
        raise InputError(_("Give from 2 to {most} hypotheses.", most=MOST_HYPOTHESES))
    if len(spreads) not in (1, len(thetas)):
        raise InputError(
            _("Give one standard deviation, or one for each of the {count} means.", count=len(thetas))
        )
    return [Hypothesis.of(law, theta, sd, trials) for theta, sd in np.broadcast(thetas, spreads)]


def priors(
    hypotheses: Hypotheses,
    *,
    priors: Annotated[list[float] | None, PRIORS] = None,
    prior: Annotated[float | None, PRIOR] = None,
) -> Floats:
    weights = np.array(_within(priors or [1.0] * len(hypotheses), PRIORS.label, 1e-9, 1e9))
    if len(weights) != len(hypotheses):
        raise InputError(
            _("Give a prior weight for each of the {count} hypotheses.", count=len(hypotheses)),
            Fix(_("Use equal priors"), {"priors": None}),
        )
    return (
        weights / weights.sum()
        if prior is None
        else np.r_[prior, (1 - prior) * weights[1:] / weights[1:].sum()]
    )


def regions(hypotheses: Hypotheses, priors: Floats) -> Regions:
    return map_regions(hypotheses, priors)


def decisions(hypotheses: Hypotheses, regions: Regions) -> Floats:
    return regions.chances(hypotheses)


@dataclass(frozen=True)
class Seen:
    x: float
    posterior: Floats
    choice: int


def seen(
    hypotheses: Hypotheses,
    priors: Floats,
    regions: Regions,
    *,
    observation: Annotated[float | None, OBSERVATION] = None,
) -> Seen:
    law = hypotheses[1].law
    x = float(f"{law.quantile(0.25):.3g}") if observation is None else observation
    x = round(x) if law.is_discrete else x
    if not regions.edges[0] <= x <= regions.edges[-1]:
        raise InputError(
            _("No hypothesis could give the observation {x:g}.", x=x),
            Fix(_("Use a typical one"), {"observation": None}),
        )
    if observation not in (None, x):
        inform(_("the observation is rounded to a count"))
    return Seen(x, softmax(scores(hypotheses, priors, x)), int(map_choice(hypotheses, priors, x)))


def _handle(hypotheses: Hypotheses, seen: Seen) -> LineHandle:
    handle = snapping_handle("observation", seen.x, *span(hypotheses), f"x = {figure(seen.x)}")
    return replace(handle, lookup=None, integer=True) if hypotheses[0].law.is_discrete else handle


def weighted(hypotheses: Hypotheses, priors: Floats, regions: Regions, seen: Seen) -> Plot:
    x, axis = observation_grid(hypotheses, regions.edges)
    heights = np.array([prior * each.law.density(x) for each, prior in zip(hypotheses, priors, strict=True)])
    chosen, top = map_choice(hypotheses, priors, x), 1.3 * heights.max()
    edges, law = np.clip(regions.edges, *axis.limits or ()), hypotheses[0].law
    wrong = heights.sum(axis=0) - heights[chosen, np.arange(len(x))]
    marks: list[Mark] = [
        Bars(edges[:-1], edges[1:], 0, top, colour=Groups(regions.choices), opacity=0.13),
        filled(law, x, wrong, colour="muted", opacity=0.5, legend=_("Wrong decisions")),
    ]
    for index, y in enumerate(heights):
        marks += traced(law, x, y, colour=hue("class", index), legend=f"H{index}")
    y_axis = Axis(_("Prior × likelihood"), limits=(0, top))
    return Plot(
        _("The highest curve wins"),
        axis,
        y_axis,
        marks,
        [_handle(hypotheses, seen)],
        caption=_("Drag the observation."),
    )


def posteriors(hypotheses: Hypotheses, priors: Floats, seen: Seen) -> Plot:
    x, axis = observation_grid(hypotheses)
    curves = softmax(scores(hypotheses, priors, x), axis=0)
    marks = [Lines(x, y, colour=hue("class", index)) for index, y in enumerate(curves)]
    return Plot(
        _("Posterior of each hypothesis"),
        axis,
        Axis(_("Probability"), limits=(-0.02, 1.15)),
        marks,
        [_handle(hypotheses, seen)],
    )


def confusion(decisions: Floats) -> Plot:
    names = [f"H{index}" for index in range(len(decisions))]
    shades = Shades(decisions.round(4), limits=(0, 1))
    return matrix_plot(
        _("Probability of each decision"),
        shades,
        names,
        names,
        x_label=_("Decided"),
        y_label=_("True hypothesis"),
    )


def error(priors: Floats, decisions: Floats) -> float:
    return float(priors @ (decisions - np.diag(decisions.diagonal())).sum(axis=1))


def findings(regions: Regions, seen: Seen, error: float) -> list[Fact]:
    summary = _(
        "At x = {x} the rule picks H{choice}, with posterior {posterior:.3f}; overall it errs "
        "{error:.1%} of the time.",
        x=figure(seen.x),
        choice=seen.choice,
        posterior=seen.posterior[seen.choice],
        error=error,
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("decision", _("Decided"), f"H{seen.choice}"),
        Fact("posterior", _("Posterior of each hypothesis"), seen.posterior),
        Fact("error_at_observation", _("Probability that it is wrong"), 1 - seen.posterior[seen.choice]),
        Fact("error", _("Error probability of the rule"), error),
        Fact("boundaries", _("Boundaries"), regions.edges[1:-1]),
    ]


def rule(hypotheses: Hypotheses, regions: Regions) -> Sheet:
    stretches = [stretch(low, high, hypotheses[0].law.is_discrete) for low, high in pairwise(regions.edges)]
    return Sheet({_("Observation x"): stretches, _("Decided"): [f"H{choice}" for choice in regions.choices]})


def working(
    hypotheses: Hypotheses, priors: Floats, decisions: Floats, seen: Seen, error: float
) -> list[Worked]:
    likelihoods, i = np.array([each.law.density(seen.x) for each in hypotheses]), seen.choice
    share = rf"\frac{{{tex(priors[i], 3)} \cdot {tex(likelihoods[i], 3)}}}{{{tex(priors @ likelihoods, 3)}}}"
    terms = [tex(term, 3) for term in priors * (1 - decisions.diagonal())]
    added = " + ".join(terms if len(terms) <= 3 else [*terms[:2], r"\ldots"])
    return [
        Worked(
            _("Posterior of the winner"),
            rf"P(H_{i} \mid x) = \frac{{\pi_{i} f_{i}(x)}}{{\sum \pi_j f_j(x)}}",
            f"{share} = {tex(seen.posterior[i], 3)}",
        ),
        Worked(
            _("Error probability of the rule"),
            r"\sum \pi_i P(\mathrm{wrong} \mid H_i)",
            f"{added} = {tex(error, 3)}",
        ),
    ]


LESSON = Lesson(
    "bayes-test",
    stages=[hypotheses, priors, regions, decisions, seen, error],
    plots={_("MAP rule"): weighted, _("Posterior"): posteriors, _("Decisions"): confusion},
    facts=[findings],
    working=working,
    sheets={_("MAP rule"): rule},
    presets=[
        Preset(
            "equal",
            _("Equal priors"),
            _("The boundary lies halfway between the means, at 1, so x = 1.5 is decided for H1."),
            {"means": [0, 2], "observation": 1.5},
        ),
        Preset(
            "prior",
            _("A prior moves the boundary"),
            _("With H0 nine times as likely, the boundary moves to 2.1, and the same x is decided for H0."),
            {"means": [0, 2], "observation": 1.5, "prior": 0.9},
        ),
        Preset(
            "coins",
            _("Which of three coins?"),
            _("The observation is a count of heads, so each region is a run of whole numbers."),
            {"law": "binomial", "observation": 7},
        ),
    ],
    main=("observation", "prior", "law", "means"),
)
