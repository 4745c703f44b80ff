"""The likelihood ratio test: reject H0 where L(x) = f1(x) / f0(x) is above a threshold."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from engine.algorithms.statistics.decisions import Hypothesis, Ratio
from engine.arrays import Floats
from engine.errors import InputError
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Number
from engine.stages.hypotheses import LAW, LEVEL, TRIALS
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    CurveHandle,
    Fact,
    LineHandle,
    Lines,
    Mark,
    Plot,
    Points,
    Worked,
    figure,
    hue,
    tex,
)
from engine.views.fits import filled, height_axis, traced
from engine.views.hypotheses import observation_grid, stretch

LARGEST_LOG = 690.0  # of a float
OF_H0, OF_H1 = _("The parameter under the null hypothesis."), _("The parameter under the alternative.")
MEAN = Number(
    _("Mean under H0"), OF_H0, low=-4, high=4, minimum=-1e4, maximum=1e4, when=lambda law: law == "normal"
)
SD = replace(MEAN, label=_("Sd under H0"), low=0.2, minimum=0.01)
CHANCE = Number(
    _("p under H0"),
    OF_H0,
    low=0.01,
    high=0.99,
    minimum=1e-6,
    maximum=1 - 1e-6,
    when=lambda law: law == "binomial",
)
RATE = Number(
    _("Rate under H0"),
    OF_H0,
    low=0.2,
    high=20,
    minimum=1e-4,
    maximum=1e4,
    log=True,
    when=lambda law: law in ("poisson", "exponential"),
)
XI = Number(
    _("Threshold ξ"), _("Reject H0 where the ratio is above this. Empty sets it from the level α."),
    low=0.01, high=100, minimum=1e-300, maximum=1e300, log=True, auto=lambda test: test.xi,
)  # fmt: skip


def ratio(
    *,
    law: Annotated[str, LAW] = "normal",
    mean0: Annotated[float, MEAN] = 0.0,
    mean1: Annotated[float, replace(MEAN, label=_("Mean under H1"), help=OF_H1)] = 2.0,
    sd0: Annotated[float, SD] = 1.0,
    sd1: Annotated[float, replace(SD, label=_("Sd under H1"), help=OF_H1)] = 1.0,
    p0: Annotated[float, CHANCE] = 0.5,
    p1: Annotated[float, replace(CHANCE, label=_("p under H1"), help=OF_H1)] = 0.8,
    trials: Annotated[int, TRIALS] = 10,
    rate0: Annotated[float, RATE] = 2.0,
    rate1: Annotated[float, replace(RATE, label=_("Rate under H1"), help=OF_H1)] = 6.0,
) -> Ratio:
    null, other = {"normal": (mean0, mean1), "binomial": (p0, p1)}.get(law, (rate0, rate1))
    found = Ratio(Hypothesis.of(law, null, sd0, trials), Hypothesis.of(law, other, sd1, trials))
    if np.abs(found.curve[:2]).max() < 1e-12:
        raise InputError(_("H0 and H1 are the same distribution, so no observation can tell them apart."))
    return found


@dataclass(frozen=True)
class Test:
    level: float  # ln ξ
    alpha: float
    power: float
    rejected: list[tuple[float, float]]

    @property
    def xi(self) -> float:
        return float(_exp(self.level))


def _exp(levels: Floats | float) -> Floats:
    return np.exp(np.clip(levels, -LARGEST_LOG, LARGEST_LOG))


def test(
    ratio: Ratio,
    *,
    xi: Annotated[float | None, XI] = None,
    alpha: Annotated[float, replace(LEVEL, when=lambda xi: xi is None)] = 0.05,
) -> Test:
    level, law = ratio.level_for(alpha) if xi is None else float(np.log(xi)), ratio.null.law
    low, high = map(float, ratio.bounds(level))
    pieces = [(low, high)] if ratio.rejects_between else [(-np.inf, low), (high, np.inf)]
    least, most = law.family.support(*law.arguments)
    pieces = [
        (start if start > least else -np.inf, stop)
        for start, stop in pieces
        if start < min(stop, most) and stop > least
    ]
    if low == high and not ratio.rejects_between:
        pieces = [(-np.inf, np.inf)]
    errors = (float(ratio.rejection_chance(each, level)) for each in (ratio.null, ratio.other))
    return Test(level, next(errors), next(errors), pieces)


def _band(test: Test, axis: Axis, bottom: float, top: float) -> Bars:
    starts, stops = np.clip(np.reshape(test.rejected, (-1, 2)).T, *axis.limits or ())
    return Bars(starts, stops, bottom, top, colour="bad", opacity=0.08)


def errors(ratio: Ratio, test: Test) -> Plot:
    x, axis = observation_grid([ratio.null, ratio.other], np.ravel(test.rejected))
    law, rejects = ratio.null.law, ratio.rejects(x, test.level)
    null, other = law.density(x), ratio.other.law.density(x)
    top = 1.4 * max(null.max(), other.max())
    marks = [
        _band(test, axis, 0, top),
        filled(
            law,
            x,
            other * ~rejects,
            colour="warning",
            opacity=0.45,
            legend=_("Type II error β = {value:.3f}", value=1 - test.power),
        ),
        filled(
            law,
            x,
            null * rejects,
            colour="bad",
            opacity=0.7,
            legend=_("Type I error α = {value:.3g}", value=test.alpha),
        ),
        *traced(law, x, null, colour="ink", legend="H0"),
        *traced(law, x, other, colour=hue("series", 0), legend="H1"),
    ]
    return Plot(
        _("Rejection region and errors"),
        axis,
        height_axis(law, top),
        marks,
        caption=_("H0 is rejected in the tinted band."),
    )


def threshold(ratio: Ratio, test: Test) -> Plot:
    x, axis = observation_grid([ratio.null, ratio.other])
    logs = ratio.log(x)
    low, high = max(logs.min(), -9.0) - 0.7, min(logs.max(), 9.0) + 0.7
    bottom, top = _exp(np.array([min(low, test.level - 0.2), max(high, test.level + 0.2)]))
    stops = [float(f"{stop:.3g}") for stop in _exp(np.linspace(low, high, 400))]
    return Plot(
        _("Likelihood ratio"),
        axis,
        Axis("L(x)", log=True, limits=(bottom, top)),
        [_band(test, axis, bottom, top), *traced(ratio.null.law, x, _exp(logs))],
        [LineHandle("xi", "y", test.xi, lookup=(stops, stops), label=f"ξ = {figure(test.xi, 3)}")],
        caption=_("Drag ξ."),
    )


def operating_points(ratio: Ratio) -> Floats:
    """Rows of level, type I error and power, from the strictest test to the laxest."""
    levels = np.unique(ratio.log(observation_grid([ratio.null, ratio.other])[0]))[::-1]
    if ratio.null.law.is_discrete:  # between the attainable ratios, where rounding cannot change the test
        levels = np.r_[levels + abs(ratio.curve[1]) / 2, levels[-1] - abs(ratio.curve[1]) / 2]
    return np.array([levels, *(ratio.rejection_chance(each, levels) for each in (ratio.null, ratio.other))])


def roc(ratio: Ratio, test: Test, operating_points: Floats) -> Plot:
    here = int(np.count_nonzero(operating_points[0] > test.level))
    levels, alphas, powers = np.insert(operating_points, here, [test.level, test.alpha, test.power], axis=1)
    marks: list[Mark] = [
        Lines([0, 1], [0, 1], colour="muted", dash="dashed", width=1),
        Lines(
            np.r_[0, alphas, 1], np.r_[0, powers, 1], dash="dotted" if ratio.null.law.is_discrete else "solid"
        ),
    ]
    marks += [Points(alphas, powers, size=6)] * ratio.null.law.is_discrete
    return Plot(
        _("ROC curve"),
        Axis(_("Type I error α"), limits=(-0.03, 1.03)),
        Axis(_("Power"), limits=(-0.03, 1.05)),
        marks,
        [CurveHandle("xi", alphas, powers, _exp(levels), here)],
    )


def findings(ratio: Ratio, test: Test) -> list[Fact]:
    pieces = [stretch(*piece, ratio.null.law.is_discrete) for piece in test.rejected] or [_("no x")]
    region = pieces[0] if len(pieces) == 1 else _("{first} or {second}", first=pieces[0], second=pieces[1])
    summary = _(
        "Reject H0 for {region}: the α attained is {alpha:.3g}, with power {power:.3f}.",
        region=region, alpha=test.alpha, power=test.power,
    )  # fmt: skip
    ends = np.ravel(test.rejected)
    return [
        Fact("summary", _("Summary"), summary),
        Fact("xi", _("Threshold ξ"), test.xi),
        Fact("region", _("Rejection region"), region),
        Fact("boundaries", _("Boundaries"), ends[np.isfinite(ends)]),
        Fact("type_1_error", _("Type I error α"), test.alpha),
        Fact("type_2_error", _("Type II error β"), 1 - test.power),
        Fact("power", _("Power"), test.power),
    ]


def working(ratio: Ratio, test: Test) -> list[Worked]:
    terms = [
        (value, power)
        for value, power in zip(ratio.curve, ("x^2", "x", ""), strict=True)
        if abs(value) > 1e-12
    ]
    curve = " ".join(f"{'-' if value < 0 else '+'} {tex(abs(value), 3)} {power}" for value, power in terms)
    xi = tex(test.xi, 3)
    return [
        Worked(
            _("The test, in logs"),
            r"\ln \frac{f_1(x)}{f_0(x)} > \ln \xi",
            f"{curve.removeprefix('+ ')} > {tex(test.level, 3)}",
        ),
        Worked(
            _("Type I error α"), r"P(L(X) > \xi \mid H_0)", rf"P(L > {xi} \mid H_0) = {tex(test.alpha, 3)}"
        ),
        Worked(
            _("Type II error β"),
            r"P(L(X) \leq \xi \mid H_1)",
            rf"P(L \leq {xi} \mid H_1) = {tex(1 - test.power, 3)}",
        ),
    ]


LESSON = Lesson(
    "lrt",
    stages=[ratio, test, operating_points],
    plots={_("Two kinds of error"): errors, _("Likelihood ratio"): threshold, "ROC": roc},
    facts=[findings],
    working=working,
    presets=[
        Preset(
            "variances",
            _("Unequal variances"),
            _("H1 is wider, so values far out on either side favour it: the region has two parts."),
            {"mean1": 0.5, "sd1": 2.5},
        ),
        Preset(
            "discrete",
            _("A level that counts cannot reach"),
            _("Ten tosses allow α = 0.011 or 0.055 and nothing between, so asking for 0.05 gives 0.011."),
            {"law": "binomial"},
        ),
        Preset(
            "even",
            _("A threshold of 1"),
            _("The likelier hypothesis wins. This is the MAP rule for equal priors, and α + β is least."),
            {"xi": 1},
        ),
    ],
    main=("law", "xi", "alpha"),
)
