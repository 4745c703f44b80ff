"""Prior times likelihood gives the posterior, one observation at a time."""

from typing import Annotated

import numpy as np

from engine.algorithms.statistics.conjugate import Belief
from engine.algorithms.statistics.likelihood import Sample
from engine.arrays import Floats
from engine.data.sources import Source
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Number
from engine.stages.beliefs import BELIEFS, History
from engine.stages.observations import Observed
from engine.text import _
from engine.views import (
    Area,
    Axis,
    Fact,
    Labels,
    Lines,
    Mark,
    Plot,
    Points,
    Rule,
    Timeline,
    Worked,
    figure,
    hue,
    telling_digits,
    tex,
)
from engine.views.estimates import PARAMETER_LABELS

PRIOR, LIKELIHOOD, POSTERIOR = "muted", hue("series", 1), hue("series", 0)
CREDIBLE = Number(
    _("Credible level"),
    _("The posterior probability that the interval holds."),
    low=0.5,
    high=0.999,
    advanced=True,
)


def interval(now: History, *, level: Annotated[float, CREDIBLE] = 0.95) -> tuple[float, float]:
    return now.posterior.law.central(level)


def grid(prior: Belief, history: History, now: History, interval: tuple[float, float]) -> Floats:
    """Parameter values that hold still during playback, unless the posterior would be a mere spike."""
    last = history.at(None)
    ranges = [prior.law.central(0.95), last.posterior.law.central(0.9999)]
    if last.likelihood.b > 0:
        ranges.append(last.likelihood.law.central(0.999))
    low, high = (0.0, 1.0) if prior.family == "binomial" else (np.min(ranges), np.max(ranges))
    start, stop = now.posterior.law.central(0.9999)
    if 0 < (width := stop - start) < (high - low) / 25:
        low, high = max(low, start - 2 * width), min(high, stop + 2 * width)
    margin = (high - low) * 1e-3  # some densities are infinite at an end
    theta = np.unique(
        np.r_[np.linspace(low + margin, high - margin, 250), np.linspace(start, stop, 120), interval]
    )
    return theta[(theta >= low + margin) & (theta <= high - margin)]


def updating(
    prior: Belief, now: History, grid: Floats, interval: tuple[float, float], *, level: float
) -> Plot:
    before, after = prior.law.density(grid), now.posterior.law.density(grid)
    inside = (grid >= interval[0]) & (grid <= interval[1])
    marks: list[Mark] = [
        Area.between(
            grid[inside],
            0.0,
            after[inside],
            colour=POSTERIOR,
            opacity=0.2,
            legend=_("{level:.3g}% interval", level=100 * level),
        ),
        Lines(grid, before, colour=PRIOR, dash="dashed", legend=_("Prior")),
        Lines(grid, after, colour=POSTERIOR, width=3, legend=_("Posterior")),
    ]
    heights = [before, after]
    if now.seen and now.likelihood.b > 0:
        heights.append(now.likelihood.law.density(grid))
        marks.append(
            Lines(grid, heights[-1], colour=LIKELIHOOD, dash="dotted", legend=_("Likelihood, scaled"))
        )
    top = 1.15 * max(after[3:-3].max(), np.max(heights, axis=0)[15:-15].max())
    peak, best = float(now.posterior.mode), float(now.likelihood.mode)
    for name, at, colour, on_left in (
        ("MAP", peak, POSTERIOR, peak <= best),
        ("MLE", best, LIKELIHOOD, peak > best),
    ):
        if np.isfinite(at):
            label = Labels([at], [0.95 * top], [name], colour=colour, anchor="left" if on_left else "right")
            marks += [Rule("x", at, colour=colour, width=1), label]
    x = Axis(PARAMETER_LABELS[prior.family], limits=(grid[0], grid[-1]))
    return Plot(_("Prior × likelihood → posterior"), x, Axis(_("Density"), limits=(0, top)), marks)


def logarithms(prior: Belief, now: History, grid: Floats) -> Plot:
    before, after = prior.law.log_density(grid), now.posterior.law.log_density(grid)
    evidence = after - before
    before, evidence = before - before.max(), evidence - evidence.max()
    total = before + evidence
    marks = [
        Lines(grid, before, colour=PRIOR, dash="dashed", legend=_("Prior")),
        Lines(grid, evidence, colour=LIKELIHOOD, dash="dotted", legend=_("Likelihood")),
        Lines(grid, total, colour=POSTERIOR, width=3, legend=_("Their sum")),
        Points([grid[total.argmax()]], [total.max()], colour=POSTERIOR, size=9),
    ]
    depth = 1.6 * total.max() - 10
    y = Axis(_("Log + constant"), limits=(depth, -depth / 15))
    return Plot(
        _("In logs they add up"), Axis(PARAMETER_LABELS[prior.family], limits=(grid[0], grid[-1])), y, marks
    )


def learning(history: History, now: History, *, level: float) -> Plot:
    long = history.seen[-1] > 300
    seen, shown = history.seen.astype(float), (history.seen <= now.seen) & (history.seen >= long)
    low, high = history.posterior.law.quantile([[(1 - level) / 2], [(1 + level) / 2]])
    marks = [
        Area.between(seen[shown], low[shown], high[shown], colour=POSTERIOR, opacity=0.2),
        Lines(seen[shown], history.likelihood.mode[shown], colour=LIKELIHOOD, legend="MLE"),
        Lines(seen[shown], history.posterior.mode[shown], colour=POSTERIOR, legend="MAP"),
    ]
    ends = np.r_[low, high, history.likelihood.mode[len(seen) // 4 :]]
    bottom, top = (0, 1) if history.posterior.family == "binomial" else (np.nanmin(ends), np.nanmax(ends))
    x = Axis(_("Observations seen"), log=bool(long), integer=not long, limits=(int(long), seen[-1]))
    y = Axis(
        PARAMETER_LABELS[history.posterior.family],
        limits=(bottom - (top - bottom) / 30, top + (top - bottom) / 30),
    )
    return Plot(_("As the data arrive"), x, y, marks)


def playback(observed: Observed | None, sample: Sample, history: History, now: History) -> Timeline:
    step = int(np.searchsorted(history.seen, now.seen))
    if step == 0:
        caption = _("No data yet: the posterior is the prior.")
    elif observed is None:
        caption = _("After {count:,} observations, with the typed sum spread evenly.", count=int(now.seen))
    elif now.seen - history.seen[step - 1] > 1:
        caption = _("After {count:,} observations.", count=int(now.seen))
    else:
        value = figure(observed.values[now.seen - 1])
        if sample.family == "binomial" and sample.trials == 1:
            value = _("a success") if observed.values[now.seen - 1] else _("a failure")
        caption = _("Observation {count:,} is {value}.", count=int(now.seen), value=value)
    return Timeline(len(history.seen), caption)


def findings(now: History, interval: tuple[float, float], *, level: float) -> list[Fact]:
    peak, best, (low, high) = float(now.posterior.mode), float(now.likelihood.mode), interval
    mean, digits = float(now.posterior.mean), telling_digits(interval)
    summary = _(
        "After {n:,} observations: MAP {map}, MLE {mle}, {level:.3g}% credible interval {low} to {high}.",
        n=int(now.seen), map=figure(peak, digits), mle=figure(best, digits), level=100 * level,
        low=figure(low, digits), high=figure(high, digits),
    )  # fmt: skip
    normal = now.posterior.family == "normal"
    return [
        Fact("summary", _("Summary"), summary),
        Fact("map", _("Posterior mode (MAP)"), peak, figure(peak, digits + 1)),
        Fact("mle", _("Maximum likelihood"), best, figure(best, digits + 1)),
        Fact("posterior_mean", _("Posterior mean"), mean, figure(mean, digits + 1)),
        Fact("interval", _("Credible interval"), interval, figure(interval, digits + 1)),
        Fact(
            "posterior",
            _("Posterior's parameters"),
            now.posterior.law.arguments if normal else (now.posterior.a, now.posterior.b),
        ),
        Fact("n", _("Observations n"), int(now.seen)),
    ]


def working(sample: Sample, prior: Belief, now: History, sigma: float) -> list[Worked]:
    after, n, peak = now.posterior, tex(int(now.seen)), tex(float(now.posterior.mode))
    if prior.family == "normal":
        share = 1 - prior.b / after.b
        numbers = rf"{tex(prior.b, 3)} + \frac{{{n}}}{{{tex(sigma, 3)}^2}} = {tex(after.b, 3)}"
        mean = tex(float(now.totals) / max(int(now.seen), 1))
        mixed = rf"{tex(share, 3)} \cdot {mean} + {tex(1 - share, 3)} \cdot {tex(prior.mean)} = {peak}"
        return [
            Worked(
                _("Precisions add"), r"\frac{1}{\tau_n^2} = \frac{1}{\tau_0^2} + \frac{n}{\sigma^2}", numbers
            ),
            Worked(
                _("The data's share w of it weights the mean"), r"\mu_n = w \bar{x} + (1 - w) \mu_0", mixed
            ),
        ]
    law = r"\mathrm{Beta}" if prior.family == "binomial" else r"\mathrm{Gamma}"
    gains = {"binomial": ("k", "N - k"), "poisson": (r"\sum x_i", "n"), "exponential": ("n", r"\sum x_i")}[
        sample.family
    ]
    updated = rf"{law}({tex(prior.a)} + {tex(after.a - prior.a)},\ {tex(prior.b)} + {tex(after.b - prior.b)})"
    a, b = tex(after.a), tex(after.b)
    below, whole = (
        (("a' + b' - 2", f"{a} + {b} - 2"), ("a' + b'", f"{a} + {b}"))
        if prior.family == "binomial"
        else (("b'", b),) * 2
    )
    steps = [
        Worked(_("The data add to the prior's a and b"), rf"{law}(a + {gains[0]},\ b + {gains[1]})", updated),
        Worked(
            _("Posterior mean"),
            rf"\frac{{a'}}{{{whole[0]}}}",
            rf"\frac{{{a}}}{{{whole[1]}}} = {tex(after.mean)}",
        ),
    ]
    if after.a >= 1 and (after.b >= 1 or prior.family != "binomial"):  # otherwise the peak is at an end
        steps.insert(
            1,
            Worked(
                _("Posterior mode (MAP)"),
                rf"\frac{{a' - 1}}{{{below[0]}}}",
                rf"\frac{{{a} - 1}}{{{below[1]}}} = {peak}",
            ),
        )
    return steps


LESSON = Lesson(
    "bayes",
    stages=[*BELIEFS, interval, grid],
    plots={_("Posterior"): updating, _("Logarithms"): logarithms, _("Learning"): learning},
    facts=[findings],
    working=working,
    timeline=playback,
    example=Source("experiments"),
    example_settings={"prior_a": 4, "prior_b": 8},
    presets=[
        Preset(
            "flat",
            _("A flat prior"),
            _("The posterior is then the likelihood itself, so the MAP estimate is the MLE."),
            {"prior_a": 1, "prior_b": 1},
        ),
        Preset(
            "stubborn",
            _("A strong prior, few data"),
            _("Seven heads in ten barely move a firm belief that heads are rare."),
            {"prior_a": 10, "prior_b": 40, "source": "typed", "n": 10, "successes": 7},
        ),
        Preset(
            "swamped",
            _("Data swamp the prior"),
            _("The same firm prior meets 2,000 tosses, and the MAP ends within 0.02 of the MLE. Press play."),
            {"prior_a": 10, "prior_b": 40},
            Source("experiments", {"size": 2000}),
            plots=("Learning", "Posterior"),
        ),
        Preset(
            "compromise",
            _("A normal compromise"),
            _("The posterior lies between the prior and the likelihood, and is narrower than either."),
            {"model": "normal-normal", "prior_mean": 164, "prior_sd": 2},
        ),
    ],
    main=("model", "prior_a", "prior_b", "prior_mean", "prior_sd", "column", "source"),
)
