"""An estimator is a random variable: over repeated samples it has a bias and a variance."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.algorithms.statistics.estimators import Estimator, simulate
from engine.arrays import Floats, Ints
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Choice, Flag, Integer, Number, Seed
from engine.runtime.reporting import checkpoint
from engine.stages.hypotheses import REPEATS, refuse_long_simulation
from engine.text import _
from engine.views import Axis, Bars, CurveHandle, Fact, Lines, Plot, Points, Rule, Worked, figure, tex

ESTIMATORS = {
    "frequency": _("Frequency of success"),
    "mean": _("Normal mean (σ = 1)"),
    "variance": _("Normal variance"),
    "maximum": _("Uniform maximum"),
    "rate": _("Exponential rate"),
    "poisson": _("Poisson rate"),
}
# The expected value of each biased estimator: in symbols, and with n in it.
SHARES = {"variance": (r"\sigma^2", -1, 0), "maximum": (r"\theta", 0, 1), "rate": (r"\lambda", 0, -1)}
MOST_DRAWS = 20_000_000
ESTIMATOR = Choice(
    _("Estimator"), _("Each is the maximum likelihood estimator for its distribution."), options=ESTIMATORS
)
CHANCE = Number(
    _("Probability p"),
    _("The chance of success in each trial."),
    low=0.01,
    high=0.99,
    when=lambda estimator: estimator == "frequency",
)
TRUTH = Number(
    _("True value"), _("The parameter of the distribution that the samples are drawn from."),
    low=0.1, high=10, minimum=1e-3, maximum=1e3, when=lambda estimator: estimator != "frequency",
)  # fmt: skip
CORRECTED = Flag(
    _("Correct the bias"),
    _("Multiply by the factor that makes the estimator unbiased."),
    when=lambda estimator: estimator in SHARES,
)
SIZE = Integer(
    _("Sample size n"),
    _("The observations in each sample."),
    low=3,
    high=100,
    minimum=2,
    maximum=5000,
    log=True,
)


def estimator(
    *,
    estimator: Annotated[str, ESTIMATOR] = "variance",
    p: Annotated[float, CHANCE] = 0.3,
    truth: Annotated[float, TRUTH] = 2.0,
    corrected: Annotated[bool, CORRECTED] = False,
) -> Estimator:
    return Estimator(estimator, p if estimator == "frequency" else truth, corrected and estimator in SHARES)


def longest(*, n: Annotated[int, SIZE] = 5) -> int:
    """One simulation serves every n on the slider."""
    return max(n, int(SIZE.high))


def simulation(
    estimator: Estimator, longest: int, *, repeats: Annotated[int, REPEATS] = 3000, seed: Seed = 0
) -> Floats:
    refuse_long_simulation(longest * repeats, MOST_DRAWS)
    blocks: list[Floats] = []
    for block in simulate(estimator.name, estimator.truth, longest, repeats, seed):
        blocks.append(block)
        checkpoint(sum(each.shape[1] for each in blocks) / repeats, lambda: np.hstack(blocks))
    return np.hstack(blocks)


def estimates(estimator: Estimator, simulation: Floats, *, n: int) -> Floats:
    return simulation[n - 1] * estimator.factor(n)


def sampling(estimator: Estimator, estimates: Floats, *, n: int) -> Plot:
    truth, mean = estimator.truth, estimates.mean()
    # The axis suits the smallest samples and holds still, so that the estimates are seen to close in.
    sd = float(np.sqrt(replace(estimator, corrected=False).variance(5)))
    low, high = truth - 4 * sd if estimator.name == "mean" else max(truth - 6 * sd, 0), truth + 4 * sd
    low, high = {"frequency": (0, 1.0), "maximum": (0, 1.35 * truth)}.get(estimator.name, (low, high))
    if estimator.name in ("frequency", "poisson"):  # whole counts over n: bins must hold equally many of them
        step = np.ceil((high - low) * n / 100)
        edges = (np.arange(np.floor(low * n), high * n + step + 1e-9, step) - 0.5) / n
    else:
        edges = np.linspace(low, high, 82)  # for the maximum, an edge falls on the truth
    shares = np.histogram(estimates, edges)[0] / len(estimates)
    beyond = 1 - shares.sum()
    return Plot(
        _("Estimates from {count:,} samples", count=len(estimates)),
        Axis(_("Estimate"), limits=(edges[0], edges[-1])),
        Axis(_("Share of samples"), limits=(0, 1.25 * shares.max())),
        [
            Bars(edges[:-1], edges[1:], 0, shares, opacity=0.6, outline="paper"),
            Rule(
                "x",
                truth,
                colour="ink",
                dash="solid",
                width=2,
                legend=_("Truth: {value}", value=figure(truth)),
            ),
            Rule("x", mean, colour="bad", width=2, legend=_("Mean estimate: {value}", value=figure(mean, 3))),
        ],
        caption=_("{share:.1%} lie beyond the axis.", share=beyond) if beyond >= 5e-4 else "",
    )


def _against_size(
    title: str, y: Axis, sizes: Ints, theory: Floats, shown: Ints, simulated: Floats, n: int
) -> Plot:
    marks = [
        Lines(sizes, theory, legend=_("Theory")),
        Points(shown, simulated, colour="ink", size=6, legend=_("Simulated")),
    ]
    bead = CurveHandle("n", sizes.astype(float), theory, sizes, int(np.searchsorted(sizes, n)))
    return Plot(title, Axis(SIZE.label, log=True), y, marks if y.log else [Rule("y", 0), *marks], [bead])


def _sizes(longest: int, points: int) -> Ints:
    return np.unique(np.geomspace(SIZE.low, longest, points).round().astype(int))


def bias(estimator: Estimator, simulation: Floats, longest: int, *, n: int) -> Plot:
    sizes, shown = np.union1d(_sizes(longest, 200), [n]), _sizes(longest, 14)
    simulated = simulation[shown - 1].mean(axis=1) * estimator.factor(shown) - estimator.truth
    plain = replace(estimator, corrected=False)
    reach = 1.15 * max(abs(plain.bias(sizes[0])), float(np.sqrt(plain.variance(5))) / 2)
    return _against_size(
        _("Bias against n"),
        Axis(_("Bias"), limits=(-reach, reach)),
        sizes,
        estimator.bias(sizes),
        shown,
        simulated,
        n,
    )


def variance(estimator: Estimator, simulation: Floats, longest: int, *, n: int) -> Plot:
    sizes, shown = np.union1d(_sizes(longest, 200), [max(n, 3)]), _sizes(longest, 14)
    simulated = simulation[shown - 1].var(axis=1, ddof=1) * estimator.factor(shown) ** 2
    y = Axis(_("Variance"), log=True)
    return _against_size(
        _("Variance against n"),
        y,
        sizes,
        estimator.variance(sizes),
        shown,
        np.where(simulated > 0, simulated, np.nan),
        n,
    )


def findings(estimator: Estimator, estimates: Floats, *, n: int) -> list[Fact]:
    exact, errors = float(estimator.bias(n)), estimates - estimator.truth
    verdict = _("unbiased") if exact == 0 else _("biased low") if exact < 0 else _("biased high")
    summary = _(
        "It is {verdict}: at n = {n:,} the bias is {exact} in theory and {simulated} in simulation.",
        verdict=verdict,
        n=n,
        exact=figure(exact, 3),
        simulated=figure(errors.mean(), 3),
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("bias", _("Bias, simulated"), errors.mean()),
        Fact("bias_error", _("Its standard error"), errors.std(ddof=1) / np.sqrt(len(errors))),
        Fact("exact_bias", _("Bias, in theory"), exact),
        Fact("variance", _("Variance, simulated"), errors.var(ddof=1)),
        Fact("exact_variance", _("Variance, in theory"), float(estimator.variance(n))),
        Fact("mse", _("Mean squared error"), np.mean(errors**2)),
    ]


def working(estimator: Estimator, *, n: int) -> list[Worked]:
    exact, spread, truth = float(estimator.bias(n)), float(estimator.variance(n)), tex(estimator.truth)
    formula, numbers = r"E[\hat{\theta}] = \theta", rf"E[\hat{{\theta}}] = {truth}"
    if estimator.name in SHARES and not estimator.corrected:
        symbol, above, below = SHARES[estimator.name]
        top, bottom = (f"n {shift:+d}" if shift else "n" for shift in (above, below))
        formula = rf"E[\hat{{\theta}}] = \frac{{{top}}}{{{bottom}}} {symbol}"
        numbers = rf"\frac{{{n + above}}}{{{n + below}}} \cdot {truth} = {tex(estimator.truth + exact)}"
    return [
        Worked(_("The mean over all samples"), formula, numbers),
        Worked(
            _("Bias"),
            r"b = E[\hat{\theta}] - \theta",
            f"{tex(estimator.truth + exact)} - {truth} = {tex(exact)}",
        ),
        Worked(
            _("Mean squared error"),
            r"b^2 + \mathrm{Var}(\hat{\theta})",
            f"{tex(exact**2, 3)} + {tex(spread, 3)} = {tex(exact**2 + spread, 3)}",
        ),
    ]


LESSON = Lesson(
    "estimator-bias",
    stages=[estimator, longest, simulation, estimates],
    plots={_("Sampling distribution"): sampling, _("Bias"): bias, _("Variance"): variance},
    facts=[findings],
    working=working,
    presets=[
        Preset(
            "frequency",
            _("The frequency is unbiased"),
            _("It is right on average at every n. It also converges, since its variance falls as 1/n."),
            {"estimator": "frequency", "n": 10},
        ),
        Preset(
            "variance",
            _("The variance is biased low"),
            _("Dividing by n loses a share 1/n of the variance: a third of it at n = 3."),
            {"estimator": "variance", "n": 3},
        ),
        Preset(
            "maximum",
            _("The maximum is biased low"),
            _("The largest observation can never exceed θ, so it always falls short."),
            {"estimator": "maximum"},
        ),
        Preset(
            "rate",
            _("The rate is biased high"),
            _("The mean wait is unbiased, but one over it is not: a few short waits give a huge rate."),
            {"estimator": "rate"},
        ),
    ],
    main=("estimator", "n", "corrected"),
)
