"""Maximum likelihood from sufficient statistics, so that a million observations cost as much as ten.

`theta` is a chance (binomial), a rate (Poisson, exponential), an upper end (uniform) or a mean (normal).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import gammaln, xlog1py, xlogy

from engine.algorithms.statistics import laws
from engine.arrays import Floats


@dataclass(frozen=True)
class Sample:
    family: str
    n: Any
    total: Any
    trials: int = 1  # in each binomial observation
    variance: float = 0.0  # over n
    largest: float = 0.0
    constant: float = 0.0  # the terms of the log-likelihood that hold no parameter

    @classmethod
    def of(cls, family: str, x: Floats, trials: int = 1) -> "Sample":
        constant = 0.0
        if family == "poisson":
            constant = -gammaln(x + 1).sum()
        elif family == "binomial":
            constant = (gammaln(trials + 1) - gammaln(x + 1) - gammaln(trials - x + 1)).sum()
        return cls(family, len(x), float(x.sum()), trials, float(x.var()), float(x.max()), float(constant))

    @property
    def mean(self) -> Any:
        return self.total / self.n

    @property
    def failures(self) -> Any:
        return self.n * self.trials - self.total

    @property
    def estimate(self) -> Any:
        if self.family == "exponential":
            return self.n / self.total
        return self.largest if self.family == "uniform" else self.mean / self.trials

    def law(self, theta: float, sd: float) -> laws.Law:
        match self.family:
            case "binomial":
                return laws.binomial(self.trials, theta)
            case "normal":
                return laws.normal(theta, sd)
        return {"poisson": laws.poisson, "exponential": laws.exponential, "uniform": laws.uniform}[
            self.family
        ](theta)

    def log_likelihood(self, theta: Any, sd: Any = None) -> Any:
        n, total = self.n, self.total
        match self.family:
            case "binomial":
                return xlogy(total, theta) + xlog1py(self.failures, -theta) + self.constant
            case "poisson":
                return xlogy(total, theta) - n * theta + self.constant
            case "exponential":
                return xlogy(n, theta) - theta * total
            case "uniform":
                return np.where(theta >= self.largest, -xlogy(n, theta), -np.inf)
        squares = self.variance + (self.mean - theta) ** 2
        return -n / 2 * (np.log(2 * np.pi * sd**2) + squares / sd**2)

    def interval(self, level: float) -> tuple[float, float]:
        """The exact confidence interval for theta (Clopper-Pearson, Garwood, and the pivots of the rest)."""
        n, total, tail = self.n, self.total, (1 - level) / 2
        match self.family:
            case "binomial":
                return chance_interval(total, self.failures, tail, tail)
            case "poisson":
                low = laws.gamma(total, n).quantile(tail) if total else 0.0
                return float(low), float(laws.gamma(total + 1, n).upper_quantile(tail))
            case "exponential":
                return laws.gamma(n, total).central(level)
            case "uniform":
                return self.largest, self.largest / (1 - level) ** (1 / n)
        reach = float(laws.student(n - 1).upper_quantile(tail) * np.sqrt(self.variance / (n - 1)))
        return self.mean - reach, self.mean + reach

    def variance_interval(self, level: float) -> tuple[float, float]:
        low, high = laws.chi_square(self.n - 1).central(level)
        return self.n * self.variance / high, self.n * self.variance / low


def chance_interval(successes: float, failures: float, below: float, above: float) -> tuple[float, float]:
    """Clopper and Pearson's interval, missing the true chance at most so often on each side."""
    low = laws.beta(successes, failures + 1).quantile(below) if successes else 0.0
    high = laws.beta(successes + 1, failures).upper_quantile(above) if failures else 1.0
    return float(low), float(high)
