"""The choices and the fit of the lesson on maximum likelihood."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from engine.algorithms.statistics.likelihood import Sample
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.runtime.parameters import Choice, Number
from engine.runtime.reporting import inform, warn
from engine.stages.observations import (
    ANY_COLUMN,
    COUNT,
    MEAN,
    ROW_TRIALS,
    SD,
    SOURCE,
    SUCCESS,
    SUCCESSES,
    TYPED,
    Observed,
    source_of,
)
from engine.stages.samples import Figures, looks_like_trials, sample_of, suited_column, supported
from engine.text import _

FAMILIES = {
    "bernoulli": _("Bernoulli"),
    "binomial": _("Binomial"),
    "poisson": _("Poisson"),
    "exponential": _("Exponential"),
    "normal": _("Normal"),
    "uniform": _("Uniform on [0, θ]"),
}
DISTRIBUTION = Choice(
    _("Distribution"), _("The family of distributions that the data are assumed to come from."),
    options=FAMILIES, auto=lambda law: law,
)  # fmt: skip


def _law(table: Table | None, source: str | None, column: str | None, distribution: str | None) -> str:
    if distribution is not None:
        return distribution
    return "bernoulli" if source != TYPED and looks_like_trials(table, column, eagerly=False) else "normal"


def _only_for(*families: str, source_is_typed: bool | None = None) -> Callable[..., bool]:
    return lambda table, source, column, distribution: (
        _law(table, source, column, distribution) in families and source_is_typed in (None, source == TYPED)
    )


TRIALS = replace(ROW_TRIALS, when=_only_for("binomial"))
LARGEST = Number(
    _("Largest value"), _("The largest of the observations."), low=0.1, high=20, minimum=1e-12, maximum=1e12
)
GUESS = Number(
    _("Your guess"),
    _("A value of the parameter to compare with the best one. Drag it in the likelihood plot."),
    low=0,
    high=1,
    minimum=-1e50,
    maximum=1e50,
    span=lambda fit: fit.reach,
    auto=lambda fit: fit.theta,
)
GUESS_SD = Number(
    _("Your guess of σ"), _("A standard deviation to compare with the best one."),
    low=0.1, high=10, minimum=1e-50, maximum=1e50, span=lambda fit: fit.sd_reach, auto=lambda fit: fit.sd,
    when=_only_for("normal"),
)  # fmt: skip
CONFIDENCE = Number(
    _("Confidence"), _("How often such an interval holds the true value."), low=0.5, high=0.999, advanced=True
)
USE_NORMAL = Fix(_("Use the normal distribution"), {"distribution": "normal"})


def _typed(kind: Number, name: str, *families: str) -> Number:
    return replace(
        kind,
        when=_only_for(*families, source_is_typed=True),
        auto=lambda figures: getattr(figures, name),
    )


N = Annotated[int | None, _typed(COUNT, "n", *FAMILIES)]
Successes = Annotated[
    int | None,
    replace(_typed(SUCCESSES, "successes", "bernoulli", "binomial"), auto=lambda sample: int(sample.total)),
]
Mean = Annotated[float | None, _typed(MEAN, "mean", "poisson", "exponential", "normal")]
Sd = Annotated[float | None, _typed(SD, "sd", "normal")]
Largest = Annotated[float | None, _typed(LARGEST, "largest", "uniform")]
ColumnName = Annotated[str | None, replace(ANY_COLUMN, when=lambda source: source != TYPED)]
Success = Annotated[
    str | None,
    replace(SUCCESS, when=_only_for("bernoulli", source_is_typed=False)),
]


def figures(
    *, n: N = None, successes: Successes = None, mean: Mean = None, sd: Sd = None, largest: Largest = None
) -> Figures:
    return Figures.of(n, successes, mean, sd, largest)


def source(
    *,
    source: Annotated[str | None, SOURCE] = None,
    n: N,
    successes: Successes,
    mean: Mean,
    sd: Sd,
    largest: Largest,
) -> str:
    return source_of(source, n, successes, mean, sd, largest)


def law(
    table: Table,
    source: str,
    *,
    distribution: Annotated[str | None, DISTRIBUTION] = None,
    column: ColumnName = None,
) -> str:
    return _law(table, source, column, distribution)


def column(
    table: Table, source: str, law: str, *, column: ColumnName, trials: Annotated[int, TRIALS] = 10
) -> Column | None:
    if source == TYPED:
        return None
    bernoulli = Fix(_("Use the Bernoulli distribution"), {"distribution": "bernoulli"})
    if column is not None and table[column].is_categorical and law != "bernoulli":
        raise InputError(
            _("“{name}” holds categories, which only the Bernoulli distribution can take.", name=column),
            bernoulli,
        )
    has_numbers = any(each.is_numeric for each in table.columns)
    return suited_column(table, column, law, trials, USE_NORMAL if has_numbers else bernoulli)


def observed(column: Column | None, law: str, *, trials: int, success: Success = None) -> Observed | None:
    return supported(column, law, trials, success, USE_NORMAL) if column else None


def sample(observed: Observed | None, figures: Figures, law: str, *, trials: int) -> Sample:
    found = sample_of(observed, figures, law, trials)
    if law == "normal" and found.variance <= (1e-15 * found.mean) ** 2:
        raise InputError(_("The values are all equal, so the likelihood grows without limit as σ shrinks."))
    if (law == "exponential" and found.total == 0) or (law == "uniform" and found.largest == 0):
        raise InputError(_("The values are all 0, so this likelihood has no maximum."))
    if observed is None and law in ("binomial", "poisson"):
        inform(_("log-likelihood up to a constant"))
    elif law == "poisson" and found.variance > found.mean * (1.5 + 4 * np.sqrt(2 / found.n)):
        warn(
            _(
                "The variance is {ratio:.1f} times the mean; for Poisson counts they are equal. The "
                "interval is too narrow.",
                ratio=found.variance / found.mean,
            )
        )
    return found


@dataclass(frozen=True)
class Fit:
    theta: float
    sd: float  # of the normal law
    best: float  # the log-likelihood there
    reach: tuple[float, float]  # the values of theta worth plotting
    sd_reach: tuple[float, float]


def fit(sample: Sample) -> Fit:
    theta, sd, error = sample.estimate, np.sqrt(sample.variance), 1 / np.sqrt(sample.n)
    if sample.family == "normal":
        reach = theta - 4.5 * sd * error, theta + 4.5 * sd * error
    else:
        low, high = sample.interval(1 - 1e-5 if sample.n > 5 else 0.98)
        reach = (max(low - (high - low) / 4, 0.0) if sample.family == "uniform" else low), high
    sd_reach = sd * np.exp(-2.4 * error), sd * np.exp(min(3.8 * error, 1.5))
    return Fit(theta, sd, float(sample.log_likelihood(theta, sd)), reach, sd_reach)


def tried(
    sample: Sample,
    fit: Fit,
    *,
    guess: Annotated[float | None, GUESS] = None,
    guess_sd: Annotated[float | None, GUESS_SD] = None,
) -> tuple[float, float] | None:
    """The user's parameter and standard deviation, where they have made a guess."""
    normal = sample.family == "normal"
    if guess is None and (guess_sd is None or not normal):
        return None
    theta, sd = fit.theta if guess is None else guess, guess_sd or fit.sd
    forget = Fix(_("Clear the guess"), {"guess": None, "guess_sd": None})
    possible = normal or (0 <= theta <= 1 if sample.family == "binomial" else theta > 0)
    if not possible:
        warn(_("The parameter of this distribution cannot be {guess:.4g}.", guess=theta), forget)
        return None
    if not fit.reach[0] <= theta <= fit.reach[1] or (normal and not fit.sd_reach[0] <= sd <= fit.sd_reach[1]):
        warn(_("Your guess is so unlikely that it lies outside the likelihood plot."), forget)
    return theta, sd


ESTIMATION = (source, law, figures, column, observed, sample, fit, tried)
