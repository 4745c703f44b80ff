"""Maximum likelihood: the parameter under which the observed data would be most probable."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.algorithms.statistics.likelihood import Sample
from engine.data.sources import Source
from engine.runtime.lesson import Lesson, Preset
from engine.stages.estimation import CONFIDENCE, ESTIMATION, Fit
from engine.stages.observations import Observed
from engine.text import _
from engine.views import (
    Area,
    Axis,
    Bars,
    Fact,
    Image,
    Lines,
    Mark,
    Plot,
    Points,
    PointsHandle,
    Shades,
    Worked,
    figure,
    telling_digits,
    tex,
)
from engine.views.estimates import PARAMETER_LABELS
from engine.views.fits import density_bars, law_over_data, quantile_plot
from engine.views.snapping import snapping_handle

Guess = tuple[float, float] | None

# The fact's name and the symbol of each family's parameter.
PARAMETERS = {
    "binomial": ("p", "p"),
    "poisson": ("rate", "λ"),
    "exponential": ("rate", "λ"),
    "uniform": ("upper", "θ"),
    "normal": ("mean", "μ"),
}
LOG_LIKELIHOODS = {
    "binomial": r"k \ln p + (N - k) \ln(1 - p) + c",
    "poisson": r"n \bar{x} \ln \lambda - n \lambda + c",
    "exponential": r"n \ln \lambda - \lambda \sum x_i",
    "uniform": r"{-n} \ln \theta, \quad \theta \geq \max x_i",
    "normal": r"{-\frac{n}{2}} \ln(2 \pi \sigma^2) - \frac{\sum (x_i - \mu)^2}{2 \sigma^2}",
}
DEEPEST = 12.0  # how far below its maximum the log-likelihood is drawn


def interval(sample: Sample, *, confidence: Annotated[float, CONFIDENCE] = 0.95) -> tuple[float, float]:
    return sample.interval(confidence)


def bars(observed: Observed | None, sample: Sample) -> Bars | None:
    if observed is not None:
        return density_bars(observed.values, observed.rows, sample.family in ("binomial", "poisson"))
    if sample.family != "binomial" or sample.trials > 1:
        return None
    shares = [1 - sample.mean, sample.mean]
    return Bars(
        [-0.5, 0.5],
        [0.5, 1.5],
        0,
        shares,
        colour="muted",
        opacity=0.45,
        outline="paper",
        legend=_("Observed"),
    )


def fitted_law(observed: Observed | None, bars: Bars | None, sample: Sample, fit: Fit, tried: Guess) -> Plot:
    name = observed.name if observed else _("Value")
    plot = law_over_data(name, bars, sample.law(fit.theta, fit.sd), sample.law(*tried) if tried else None)
    if sample.family == "binomial" and sample.trials == 1:
        return replace(plot, x=Axis(name, names=[_("Failures"), _("Successes")], limits=(-0.6, 1.6)))
    return plot


def likelihood(
    sample: Sample, fit: Fit, interval: tuple[float, float], tried: Guess, *, confidence: float
) -> Plot:
    if sample.family == "normal":
        return _surface(sample, fit, tried)
    theta = np.unique(np.r_[np.linspace(*fit.reach, 300), fit.theta, interval])
    floor = fit.best - DEEPEST
    curve = np.maximum(sample.log_likelihood(theta), floor - 1)
    inside = (theta >= interval[0]) & (theta <= interval[1])
    marks: list[Mark] = [
        Area.between(
            theta[inside],
            floor - 1,
            curve[inside],
            opacity=0.2,
            legend=_("{level:.3g}% interval", level=100 * confidence),
        ),
        Lines(theta, curve),
        Points([fit.theta], [fit.best], size=11, outlined=True),
    ]
    if tried:
        marks.append(
            Points([tried[0]], [max(sample.log_likelihood(tried[0]), floor)], colour="warning", size=11)
        )
    at = float(np.clip((tried or (fit.theta,))[0], *fit.reach))
    return Plot(
        _("Log-likelihood"),
        Axis(PARAMETER_LABELS[sample.family], limits=fit.reach),
        Axis(_("Log-likelihood"), limits=(floor, fit.best + 0.3 * DEEPEST)),
        marks,
        [replace(snapping_handle("guess", at, *fit.reach, figure(at)), colour="warning")],
    )


def _surface(sample: Sample, fit: Fit, tried: Guess) -> Plot:
    centres = (np.arange(80) + 0.5) / 80
    means, sds = (low + (high - low) * centres for low, high in (fit.reach, fit.sd_reach))
    drop = np.maximum(sample.log_likelihood(means, sds[:, None]) - fit.best, -DEEPEST)
    at = np.clip(tried or (fit.theta, fit.sd), *np.transpose([fit.reach, fit.sd_reach]))
    return Plot(
        _("Log-likelihood"),
        Axis(_("Mean μ"), limits=fit.reach),
        Axis(_("Standard deviation σ"), limits=fit.sd_reach),
        [
            Image(
                (*fit.reach, *fit.sd_reach),
                colour=Shades(drop, _("Fall from the peak"), limits=(-DEEPEST, 0)),
                smooth=True,
            ),
            Points([fit.theta], [fit.sd], colour="ink", shape="plus", size=11),
        ],
        [
            PointsHandle(
                ("guess", "guess_sd"), at[None], colour="warning", x_limits=fit.reach, y_limits=fit.sd_reach
            )
        ],
    )


def quantiles(observed: Observed | None, sample: Sample, fit: Fit) -> Plot | None:
    if observed is None or (sample.family == "binomial" and sample.trials == 1):
        return None
    return quantile_plot(observed.name, observed.values, observed.rows, sample.law(fit.theta, fit.sd))


def findings(
    sample: Sample, fit: Fit, interval: tuple[float, float], tried: Guess, *, confidence: float
) -> list[Fact]:
    (name, symbol), digits = PARAMETERS[sample.family], telling_digits(interval)
    summary = _(
        "The likelihood of {n:,} observations peaks at {symbol} = {estimate} ({level:.3g}% "
        "interval {low} to {high}).",
        n=sample.n,
        symbol=symbol,
        estimate=figure(fit.theta, digits),
        level=100 * confidence,
        low=figure(interval[0], digits),
        high=figure(interval[1], digits),
    )
    spread = []
    if sample.family == "normal":
        spread = [
            Fact("variance", _("Variance (over n)"), sample.variance),
            Fact("sd", _("Standard deviation σ"), fit.sd),
            Fact("variance_interval", _("Interval for the variance"), sample.variance_interval(confidence)),
        ]
    at_guess = float(sample.log_likelihood(*tried)) if tried else np.nan
    return [
        Fact("summary", _("Summary"), summary),
        Fact(name, PARAMETER_LABELS[sample.family], fit.theta, figure(fit.theta, digits + 1)),
        Fact("interval", _("Confidence interval"), interval, figure(interval, digits + 1)),
        *spread,
        Fact("n", _("Observations n"), sample.n),
        Fact("log_likelihood", _("Log-likelihood"), fit.best),
        Fact("guess_log_likelihood", _("Log-likelihood of your guess"), at_guess),
    ]


def _log_likelihood_in_numbers(sample: Sample, theta: float, sd: float) -> str:
    n, total, at = tex(sample.n), tex(sample.total), tex(theta, 3)
    constant = (
        f" {'-' if sample.constant < 0 else '+'} {tex(abs(sample.constant))}" if sample.constant else ""
    )
    match sample.family:
        case "binomial":
            return rf"{total} \ln {at} + {tex(sample.failures)} \ln {tex(1 - theta, 3)}{constant}"
        case "poisson":
            return rf"{total} \ln {at} - {n} \cdot {at}{constant}"
        case "exponential":
            return rf"{n} \ln {at} - {at} \cdot {total}"
        case "uniform":
            return rf"-{n} \ln {tex(theta)}" if theta >= sample.largest else r"\ln 0"
    squares, variance = tex(sample.n * (sample.variance + (sample.mean - theta) ** 2)), tex(sd**2)
    return rf"-\frac{{{n}}}{{2}} \ln(2 \pi \cdot {variance}) - \frac{{{squares}}}{{2 \cdot {variance}}}"


def working(sample: Sample, fit: Fit, tried: Guess) -> list[Worked]:
    n, total = tex(sample.n), tex(sample.total)
    formula, numbers = {
        "binomial": (r"\hat{p} = \frac{k}{N}", rf"\frac{{{total}}}{{{tex(sample.n * sample.trials)}}}"),
        "poisson": (r"\hat{\lambda} = \frac{\sum x_i}{n}", rf"\frac{{{total}}}{{{n}}}"),
        "exponential": (r"\hat{\lambda} = \frac{n}{\sum x_i}", rf"\frac{{{n}}}{{{total}}}"),
        "uniform": (r"\hat{\theta} = \max x_i", r"\hat{\theta}"),
        "normal": (r"\hat{\mu} = \frac{\sum x_i}{n}", rf"\frac{{{total}}}{{{n}}}"),
    }[sample.family]
    steps = [Worked(_("The maximum, in closed form"), formula, f"{numbers} = {tex(fit.theta)}")]
    if sample.family == "normal":
        numbers = rf"\frac{{{tex(sample.n * sample.variance)}}}{{{n}}} = {tex(sample.variance)}"
        steps.append(
            Worked(
                _("The variance divides by n"),
                r"\hat{\sigma}^2 = \frac{\sum (x_i - \hat{\mu})^2}{n}",
                numbers,
            )
        )
    theta, sd = tried or (fit.theta, fit.sd)
    height = (
        f"{_log_likelihood_in_numbers(sample, theta, sd)} = {tex(float(sample.log_likelihood(theta, sd)))}"
    )
    caption = _("Log-likelihood of your guess") if tried else _("Log-likelihood")
    return [*steps, Worked(caption, rf"\ell = {LOG_LIKELIHOODS[sample.family]}", height)]


LESSON = Lesson(
    "mle",
    stages=[*ESTIMATION, interval, bars],
    plots={_("Fitted distribution"): fitted_law, _("Log-likelihood"): likelihood, _("Q-Q plot"): quantiles},
    facts=[findings],
    working=working,
    example=Source("experiments"),
    example_settings={"distribution": "exponential"},
    presets=[
        Preset(
            "coin",
            _("7 heads in 10 tosses"),
            _(
                "The likelihood peaks at the frequency 0.7, but a fair coin is still well inside the "
                "interval."
            ),
            {"distribution": "bernoulli", "source": "typed", "n": 10, "successes": 7, "guess": 0.5},
            plots=("Log-likelihood", "Fitted distribution"),
        ),
        Preset(
            "uniform",
            _("A maximum with no zero slope"),
            _(
                "The likelihood is 0 below the largest value and falls above it, so that value is the "
                "estimate."
            ),
            {"distribution": "uniform"},
            plots=("Log-likelihood", "Fitted distribution"),
        ),
        Preset(
            "normal",
            _("Two parameters at once"),
            _("The surface peaks at the sample mean, and at the variance with divisor n, not n − 1."),
            {"distribution": "normal"},
            plots=("Log-likelihood", "Fitted distribution"),
        ),
        Preset(
            "wrong-law",
            _("The wrong distribution"),
            _("Visits to a doctor vary far more than Poisson counts do, and the Q-Q plot leaves its line."),
            {"distribution": "poisson", "column": "visits"},
            Source("doctor-visits"),
            plots=("Fitted distribution", "Q-Q plot"),
        ),
    ],
    main=("distribution", "guess", "guess_sd", "column", "source"),
)
