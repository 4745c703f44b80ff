"""Errors and power of tests on a mean, for a true effect in standard deviations (Cohen's d)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from engine.arrays import Floats

MOST_ROWS = 10**9


@dataclass(frozen=True)
class Design:
    """A planned test. `effect`, `n` and `alpha` may be arrays, which broadcast."""

    test: str  # z, t or two-sample (n in each group)
    alternative: str  # greater, less or two-sided
    effect: Any
    n: Any
    alpha: Any

    @property
    def df(self) -> Any:
        return (self.n - 1) * (2 if self.test == "two-sample" else 1)

    @property
    def shift(self) -> Any:
        """How far the effect moves the statistic: the noncentrality."""
        return self.effect * np.sqrt(self.n / (2 if self.test == "two-sample" else 1))

    @property
    def sides(self) -> tuple[int, ...]:
        """The signs of the tails in which H0 is rejected."""
        return {"greater": (1,), "less": (-1,), "two-sided": (1, -1)}[self.alternative]

    @property
    def critical(self) -> Any:
        """H0 is rejected when the statistic, times the sign of a tail, is above this."""
        tail = self.alpha / len(self.sides)
        return -(special.ndtri(tail) if self.test == "z" else special.stdtrit(self.df, tail))

    def cdf(self, x: Any, shift: Any) -> Any:
        normal = special.ndtr(x - shift)
        if self.test == "z":
            return normal
        # SciPy gives NaN so far out in a tail that the answer is 0 or 1.
        exact = special.nctdtr(self.df, shift, x)
        return np.where(np.isnan(exact), np.round(normal), exact)

    def density(self, x: Floats, shift: float) -> Floats:
        """The slope of the distribution function, on a fine grid, for drawing."""
        return np.gradient(self.cdf(x, shift), x)

    @property
    def power(self) -> Any:
        return sum(self.cdf(-self.critical, -side * self.shift) for side in self.sides)

    def needed(self, power: float) -> float:
        """The smallest n with this power; infinite if no n up to MOST_ROWS has it."""
        low, high = (1 if self.test == "z" else 2), MOST_ROWS
        while True:
            sizes = np.unique(np.r_[low, np.geomspace(low, high, 16).round(), min(low + 1, high)])
            enough = replace(self, n=sizes).power >= power
            if not enough.any():
                return np.inf
            first = int(enough.argmax())
            if first == 0 or sizes[first] - sizes[first - 1] == 1:
                return int(sizes[first])
            low, high = int(sizes[first - 1]), int(sizes[first])
