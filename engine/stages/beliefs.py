"""A conjugate model with its prior and data, and the belief after each stretch of the observations."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from engine.algorithms.statistics.conjugate import Belief
from engine.algorithms.statistics.likelihood import Sample
from engine.arrays import Floats, Ints
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.runtime.parameters import Choice, Number
from engine.runtime.reporting import inform
from engine.stages.observations import (
    ANY_COLUMN,
    COUNT,
    KNOWN_SD,
    MEAN,
    ROW_TRIALS,
    SOURCE,
    SUCCESS,
    SUCCESSES,
    TYPED,
    Observed,
    source_of,
)
from engine.stages.samples import Figures, looks_like_trials, sample_of, suited_column, supported
from engine.text import _

BETA, NORMAL = "beta-binomial", "normal-normal"
MODELS = {
    BETA: _("Beta-binomial"),
    "gamma-poisson": _("Gamma-Poisson"),
    "gamma-exponential": _("Gamma-exponential"),
    NORMAL: _("Normal-normal"),
}
SINGLE_STEPS = 100  # playback then takes ever longer strides
STAND_IN = _("a stand-in prior near the data: set your own")
USE_NORMAL = Fix(_("Use the normal-normal model"), {"model": NORMAL})


def _model(table: Table | None, source: str | None, column: str | None, model: str | None) -> str:
    return model or (BETA if source == TYPED or looks_like_trials(table, column, eagerly=True) else NORMAL)


def _when(applies: Callable[[str, bool], bool]) -> Callable[..., bool]:
    """`applies` is given the model in effect, and whether the figures are typed."""
    return lambda table, source, column, model: applies(_model(table, source, column, model), source == TYPED)


IF_NORMAL = _when(lambda model, typed: model == NORMAL)
MODEL = Choice(
    _("Model"), _("The prior's family, then the data's."), options=MODELS, auto=lambda model: model
)
PRIOR_A = Number(
    _("Prior a"), _("Beta: imagined successes, plus 1. Gamma: the shape."),
    low=0.5, high=100, minimum=0.01, maximum=1e6, log=True, when=_when(lambda model, typed: model != NORMAL),
)  # fmt: skip
PRIOR_B = replace(
    PRIOR_A,
    label=_("Prior b"),
    help=_("Beta: imagined failures, plus 1. Gamma: the rate."),
    low=0.1,
    minimum=1e-12,
    maximum=1e12,
    auto=lambda prior: prior.b,
)
PRIOR_MEAN = Number(
    _("Prior mean"),
    _("Where you expected the mean to lie, before seeing the data."),
    low=-10,
    high=10,
    minimum=-1e12,
    maximum=1e12,
    when=IF_NORMAL,
    span=lambda sample, sigma: (sample.mean - 3 * sigma, sample.mean + 3 * sigma),
    auto=lambda prior: prior.mean,
)
PRIOR_SD = Number(
    _("Prior sd"), _("How far from that you thought the mean could be."),
    low=0.1, high=10, minimum=1e-12, maximum=1e12, log=True, when=IF_NORMAL,
    span=lambda sigma: (sigma / 30, sigma * 10), auto=lambda prior: prior.b**-0.5,
)  # fmt: skip
SIGMA = replace(
    KNOWN_SD,
    when=IF_NORMAL,
    span=lambda sample: tuple((np.sqrt(sample.variance) or 1.0) * np.array([0.2, 5])),
    auto=lambda sigma: sigma,
)
TRIALS = replace(ROW_TRIALS, when=_when(lambda model, typed: model == BETA and not typed), advanced=True)
N = Annotated[int | None, replace(COUNT, when=lambda source: source == TYPED, auto=lambda sample: sample.n)]
Successes = Annotated[
    int | None,
    replace(
        SUCCESSES,
        when=_when(lambda model, typed: typed and model == BETA),
        auto=lambda sample: int(sample.total),
    ),
]
Mean = Annotated[
    float | None,
    replace(MEAN, when=_when(lambda model, typed: typed and model != BETA), auto=lambda sample: sample.mean),
]
ColumnName = Annotated[str | None, replace(ANY_COLUMN, when=lambda source: source != TYPED)]
Success = Annotated[
    str | None,
    replace(
        SUCCESS,
        when=lambda table, source, column, model, trials: (
            source != TYPED and trials == 1 and _model(table, source, column, model) == BETA
        ),
    ),
]


def source(
    *,
    source: Annotated[str | None, SOURCE] = None,
    n: N = None,
    successes: Successes = None,
    mean: Mean = None,
) -> str:
    return source_of(source, n, successes, mean)


def model(
    table: Table, source: str, *, model: Annotated[str | None, MODEL] = None, column: ColumnName = None
) -> str:
    return _model(table, source, column, model)


def family(source: str, model: str, *, trials: Annotated[int, TRIALS] = 1) -> str:
    return "bernoulli" if model == BETA and (trials == 1 or source == TYPED) else model.partition("-")[2]


def column(
    table: Table, source: str, family: str, *, column: ColumnName = None, trials: int
) -> Column | None:
    return None if source == TYPED else suited_column(table, column, family, trials, USE_NORMAL)


def observed(column: Column | None, family: str, *, trials: int, success: Success = None) -> Observed | None:
    return supported(column, family, trials, success, USE_NORMAL) if column else None


def sample(
    observed: Observed | None, family: str, *, trials: int, n: N, successes: Successes, mean: Mean
) -> Sample:
    return sample_of(observed, Figures.of(n, successes, mean, None), family, trials)


def sigma(
    sample: Sample, observed: Observed | None, *, sigma: Annotated[float | None, SIGMA] = None
) -> float:
    if sample.family != "normal" or sigma is not None or observed is None:
        return sigma or 2.0
    if sample.variance <= (1e-15 * sample.mean) ** 2:
        raise InputError(
            _("The values are all equal, so give the known σ yourself."), Fix(_("Use σ = 1"), {"sigma": 1})
        )
    inform(_("σ taken from the sample"))
    return float(np.sqrt(sample.variance * sample.n / (sample.n - 1)))


def prior(
    sample: Sample,
    sigma: float,
    *,
    prior_a: Annotated[float, PRIOR_A] = 2.0,
    prior_b: Annotated[float | None, PRIOR_B] = None,
    prior_mean: Annotated[float | None, PRIOR_MEAN] = None,
    prior_sd: Annotated[float | None, PRIOR_SD] = None,
) -> Belief:
    if sample.family == "binomial":
        return Belief(sample.family, prior_a, prior_b or 2.0)
    if sample.family != "normal":
        if prior_b is None:  # a rate has units, so no fixed prior is mild for all data
            inform(STAND_IN)
            prior_b = float(f"{2 / sample.estimate:.1g}") if sample.total else 2.0
        return Belief(sample.family, prior_a, prior_b)
    wide = float(f"{2 * sigma:.1g}")
    if prior_mean is None:
        inform(STAND_IN)
        prior_mean = wide * np.floor(sample.mean / wide)
    precision = (prior_sd or wide) ** -2
    if min(precision**-0.5, sigma / np.sqrt(sample.n)) < 1e-13 * max(abs(prior_mean), abs(sample.mean)):
        raise InputError(_("The posterior is too narrow to compute with. Raise the prior sd or σ."))
    return Belief("normal", prior_mean * precision, precision)


@dataclass(frozen=True)
class History:
    """Each step's number of observations so far, their sum, and what the beliefs are by then."""

    seen: Ints
    totals: Floats
    posterior: Belief
    likelihood: Belief

    def at(self, step: int | None) -> "History":
        index = -1 if step is None else min(step, len(self.seen) - 1)
        beliefs = (
            replace(each, a=each.a[index], b=each.b[index]) for each in (self.posterior, self.likelihood)
        )
        return History(self.seen[index], self.totals[index], *beliefs)


def history(observed: Observed | None, sample: Sample, prior: Belief, sigma: float) -> History:
    strides = np.geomspace(min(sample.n, SINGLE_STEPS), sample.n, 60).round()
    seen = np.union1d(np.arange(min(sample.n, SINGLE_STEPS)), strides).astype(int)
    if observed is not None:
        totals = np.r_[0, observed.values.cumsum()][seen]
    else:  # typed figures give no order, so the sum is spread evenly
        totals = seen * sample.mean if sample.family != "binomial" else (seen * sample.mean).round()
    totals[-1] = sample.total
    beliefs = (each.after(seen, totals, sample.trials, sigma) for each in (prior, Belief.flat(sample.family)))
    return History(seen, totals, *beliefs)


def now(history: History, step: int | None) -> History:
    return history.at(step)


BELIEFS = (source, model, family, column, observed, sample, sigma, prior, history, now)
