"""Probability laws: SciPy's, with their arguments. Freezing one in SciPy costs a millisecond."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from engine.arrays import Floats


@dataclass(frozen=True)
class Law:
    family: Any
    arguments: tuple[Any, ...]

    @property
    def is_discrete(self) -> bool:
        return isinstance(self.family, stats.rv_discrete)

    def density(self, x: Any) -> Any:
        """The probability itself, for a discrete law."""
        return (self.family.pmf if self.is_discrete else self.family.pdf)(x, *self.arguments)

    def log_density(self, x: Any) -> Any:
        return (self.family.logpmf if self.is_discrete else self.family.logpdf)(x, *self.arguments)

    def at_most(self, x: Any) -> Any:
        return self.family.cdf(x, *self.arguments)

    def above(self, x: Any) -> Any:
        return self.family.sf(x, *self.arguments)

    def quantile(self, share: Any) -> Any:
        return self.family.ppf(share, *self.arguments)

    def upper_quantile(self, share: Any) -> Any:
        """The value with this share above it."""
        return self.family.isf(share, *self.arguments)

    def central(self, share: float) -> tuple[float, float]:
        low, high = self.quantile([(1 - share) / 2, (1 + share) / 2])
        return float(low), float(high)

    def grid(self, low: float, high: float, points: int = 300) -> Floats:
        """Where to draw it between two values."""
        x = np.linspace(low, high, points)
        return np.unique(x.round()) if self.is_discrete else x


def normal(mean: Any, sd: Any) -> Law:
    return Law(stats.norm, (mean, sd))


def binomial(trials: Any, p: Any) -> Law:
    return Law(stats.binom, (trials, p))


def poisson(rate: Any) -> Law:
    return Law(stats.poisson, (rate,))


def exponential(rate: Any) -> Law:
    return Law(stats.expon, (0, 1 / rate))


def uniform(upper: Any) -> Law:
    return Law(stats.uniform, (0, upper))


def beta(a: Any, b: Any) -> Law:
    return Law(stats.beta, (a, b))


def gamma(shape: Any, rate: Any) -> Law:
    return Law(stats.gamma, (shape, 0, 1 / rate))


def student(df: float) -> Law:
    return Law(stats.t, (df,))


def chi_square(df: float) -> Law:
    return Law(stats.chi2, (df,))


def fisher(between: float, within: float) -> Law:
    return Law(stats.f, (between, within))
