"""Conjugate priors: updating a belief only adds the data's sums to its two parameters."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.algorithms.statistics import laws


@dataclass(frozen=True)
class Belief:
    """Beta(a, b), Gamma(shape a, rate b), or a normal law with precision b and mean a / b."""

    family: str  # of the data: binomial, poisson, exponential or normal
    a: Any
    b: Any

    def after(self, n: Any, total: Any, trials: int = 1, sigma: float = 1.0) -> "Belief":
        """Having seen n observations that sum to `total`; `sigma` is a normal observation's known sd."""
        to_a, to_b = {
            "binomial": (total, n * trials - total),
            "poisson": (total, n),
            "exponential": (n, total),
            "normal": (total / sigma**2, n / sigma**2),
        }[self.family]
        return replace(self, a=self.a + to_a, b=self.b + to_b)

    @classmethod
    def flat(cls, family: str) -> "Belief":
        """The constant prior, whose posterior is the likelihood, scaled to area 1."""
        return cls(family, float(family != "normal"), float(family == "binomial"))

    @property
    def law(self) -> laws.Law:
        if self.family == "normal":
            return laws.normal(self.a / self.b, self.b**-0.5)
        return (laws.beta if self.family == "binomial" else laws.gamma)(self.a, self.b)

    @property
    def mean(self) -> Any:
        return self.a / (self.a + self.b if self.family == "binomial" else self.b)

    @property
    def mode(self) -> Any:
        """NaN where there is no single highest point."""
        a, b = np.asarray(self.a, float), np.asarray(self.b, float)
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.family == "normal":
                return a / b
            if self.family != "binomial":
                return np.where(b > 0, np.maximum(a - 1, 0) / b, np.nan)
            conditions = [(a < 1) & (b < 1), a < 1, b < 1]
            return np.select(conditions, [np.nan, 0.0, 1.0], (a - 1) / (a + b - 2))
