"""Neyman-Pearson: the two kinds of error, power, and the sample size that a study needs."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.algorithms.statistics.power import Design
from engine.errors import Fix, InputError
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Choice, Integer, Number
from engine.runtime.reporting import warn
from engine.stages.hypotheses import Alpha, Alternative
from engine.text import _
from engine.views import Area, Axis, CurveHandle, Fact, LineHandle, Lines, Plot, Rule, Worked, hue, tex

TESTS = {"z": _("z test"), "t": _("One-sample t test"), "two-sample": _("Two-sample t test")}
Test = Annotated[
    str, Choice(_("Test"), _("The z test takes the standard deviation as known."), options=TESTS)
]
EFFECT = Number(
    _("True effect d"),
    _("The true difference in means, in standard deviations."),
    low=-1.5, high=1.5, minimum=-10, maximum=10,
)  # fmt: skip
SIZE = Integer(
    _("Sample size n"),
    _("The number of observations; for two samples, in each."),
    low=2, high=500, minimum=1, maximum=10**7, log=True,
)  # fmt: skip
WANTED = Number(
    _("Power wanted"),
    _("The sample size needed is worked out for this power."),
    low=0.5,
    high=0.99,
    maximum=0.9999,
)
DRAGGED_LEVELS = np.unique([float(f"{level:.2g}") for level in np.geomspace(1e-4, 0.5, 900)])
POWER_AXIS = Axis(_("Power"), limits=(0, 1.04))


def design(
    *,
    test: Test = "z",
    alternative: Alternative = "greater",
    effect: Annotated[float, EFFECT] = 0.5,
    n: Annotated[int, SIZE] = 25,
    alpha: Alpha = 0.05,
) -> Design:
    if test != "z" and n < 2:
        raise InputError(_("A t test needs at least 2 observations."), Fix(_("Use n = 2"), {"n": 2}))
    planned = Design(test, alternative, effect, n, alpha)
    if all(side * effect < 0 for side in planned.sides):
        warn(
            _("The true effect lies on the side that this test ignores, so it is almost never found."),
            Fix(_("Reverse the effect"), {"effect": -effect}),
        )
    return planned


def needed(design: Design, *, wanted: Annotated[float, WANTED] = 0.8) -> float:
    return design.needed(wanted)


def errors(design: Design) -> Plot:
    shift, critical, power = design.shift, float(design.critical), float(design.power)
    span = (min(-4.0, shift - 4), max(4.0, shift + 4))
    cuts = [side * critical for side in design.sides]
    # Points gather under each curve, however far apart they lie, and on both sides of each cut.
    around = np.linspace(-8, 8, 161)
    x = np.unique(np.r_[around, shift + around, np.add.outer(cuts, [-1e-4, 1e-4]).ravel()].round(5))
    x = x[(x >= span[0] - 0.2) & (x <= span[1] + 0.2)]
    null, true = design.density(x, 0.0), design.density(x, shift)
    rejects = np.any([side * x > critical for side in design.sides], axis=0)
    shaded = [
        (true * rejects, "good", 0.25, _("Power {value:.3f}", value=power)),
        (true * ~rejects, "warning", 0.45, _("Type II error β = {value:.3f}", value=1 - power)),
        (null * rejects, "bad", 0.7, _("Type I error α = {value:.3g}", value=design.alpha)),
    ]
    marks = [
        *(
            Area.between(x, 0.0, y, colour=colour, opacity=fill, legend=name)
            for y, colour, fill, name in shaded
        ),
        Lines(x, null, colour="ink", legend=_("H0: no effect")),
        Lines(x, true, colour=hue("series", 0), legend=_("H1: effect {effect:.3g}", effect=design.effect)),
    ]
    positions = replace(design, alpha=DRAGGED_LEVELS).critical
    handles = [
        LineHandle("alpha", "x", cut, lookup=(side * positions, DRAGGED_LEVELS.tolist()), label=f"{cut:.3g}")
        for side, cut in zip(design.sides, cuts, strict=True)
    ]
    return Plot(
        _("Two kinds of error"),
        Axis(_("Test statistic"), limits=(min(span[0], min(cuts) - 0.2), max(span[1], max(cuts) + 0.2))),
        Axis(_("Density"), limits=(0, 0.58)),
        marks,
        handles,
        caption=_("Drag the critical value to trade one error for the other."),
    )


def against_size(design: Design, needed: float, *, wanted: float) -> Plot:
    sizes = np.unique(np.r_[np.geomspace(2, max(500, design.n), 120).round(), design.n]).astype(int)
    power = replace(design, n=sizes).power
    marks = [Rule("y", wanted), Lines(sizes, power, colour="good")]
    if needed <= sizes[-1]:
        marks.append(Rule("x", needed, label=f"n = {needed:,}"))
    bead = CurveHandle("n", sizes, power, sizes, int(np.searchsorted(sizes, design.n)))
    return Plot(_("Power against sample size"), Axis(SIZE.label, log=True), POWER_AXIS, marks, [bead])


def against_effect(design: Design) -> Plot:
    reach = max(EFFECT.high, abs(design.effect))
    effects = np.unique(np.r_[np.linspace(-reach, reach, 151).round(2), design.effect])
    power = replace(design, effect=effects).power
    marks = [Rule("y", design.alpha, label="α"), Lines(effects, power, colour="good")]
    bead = CurveHandle("effect", effects, power, effects, int(np.searchsorted(effects, design.effect)))
    return Plot(_("Power against effect"), Axis(EFFECT.label), POWER_AXIS, marks, [bead])


def findings(design: Design, needed: float, *, wanted: float) -> list[Fact]:
    power = float(design.power)
    advice = (
        _("{wanted:.0%} power needs n = {needed:,}", wanted=wanted, needed=needed)
        if np.isfinite(needed)
        else _("no sample size gives {wanted:.0%} power", wanted=wanted)
    )
    summary = _("The test rejects H0 in {power:.1%} of studies; {advice}.", power=power, advice=advice)
    return [
        Fact("summary", _("Summary"), summary),
        Fact("power", _("Power"), power),
        Fact("type_1_error", _("Type I error α"), design.alpha),
        Fact("type_2_error", _("Type II error β"), 1 - power),
        Fact("critical", _("Critical value"), design.sides[0] * float(design.critical)),
        Fact("n_needed", _("Sample size needed"), needed),
    ]


def working(design: Design) -> list[Worked]:
    share = "/2" if design.test == "two-sample" else ""
    law = "z" if design.test == "z" else "t"
    tail = r"\alpha/2" if len(design.sides) == 2 else r"\alpha"
    critical, shift = tex(float(design.critical), 3), tex(design.shift, 3)
    event = {"greater": "T > {}", "less": "T < -{}", "two-sided": "|T| > {}"}[design.alternative]
    event = event.replace("T", law.upper())
    return [
        Worked(
            _("The effect shifts the statistic by"),
            rf"\delta = d \sqrt{{n{share}}}",
            rf"{tex(design.effect)} \sqrt{{{design.n}{share}}} = {shift}",
        ),
        Worked(
            _("The level sets the critical value"),
            rf"c = {law}_{{1 - {tail}}}",
            rf"{law}_{{{tex(1 - design.alpha / len(design.sides), 12)}}} = {critical}",
        ),
        Worked(
            _("Power is the chance of passing it"),
            rf"1 - \beta = P({event.format('c')} \mid \delta)",
            rf"P({event.format(critical)} \mid \delta = {shift}) = {tex(float(design.power), 3)}",
        ),
    ]


LESSON = Lesson(
    "power",
    stages=[design, needed],
    plots={_("Two kinds of error"): errors, _("Sample size"): against_size, _("Effect"): against_effect},
    facts=[findings],
    working=working,
    presets=[
        Preset(
            "low-power",
            _("A study with low power"),
            _("The effect is real, yet three studies in four miss it. Not rejecting H0 does not prove it."),
            {"effect": 0.3, "n": 10},
        ),
        Preset(
            "strict-level",
            _("A stricter level"),
            _("Cutting α from 0.05 to 0.001 raises the type II error from 0.20 to over 0.70."),
            {"alpha": 0.001},
        ),
        Preset(
            "half-effect",
            _("Half the effect"),
            _("Half the effect needs four times the sample for the same power."),
            {"effect": 0.25, "n": 100},
            plots=("Sample size", "Two kinds of error"),
        ),
    ],
    main=("effect", "n", "alpha"),
)
