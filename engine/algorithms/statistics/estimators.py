"""Estimators' behaviour over repeated samples: simulated, and in closed form."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Floats

DRAWS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Estimator:
    name: str  # frequency, mean, variance, maximum, rate or poisson
    truth: float
    corrected: bool = False

    def expected_share(self, n: Any) -> Any:
        """The uncorrected estimator's mean, over the truth."""
        shares = {"variance": (n - 1) / n, "maximum": n / (n + 1), "rate": n / (n - 1)}
        return shares.get(self.name, n / n)

    def factor(self, n: Any) -> Any:
        """What the estimate is multiplied by."""
        return 1 / self.expected_share(n) if self.corrected else 1.0

    def bias(self, n: Any) -> Any:
        return (n - n) * 0.0 if self.corrected else self.truth * (self.expected_share(n) - 1)

    def variance(self, n: Any) -> Any:
        n, truth = np.asarray(n, float), self.truth
        with np.errstate(divide="ignore"):  # the rate's variance is infinite at n = 2
            variances = {
                "frequency": truth * (1 - truth) / n,
                "mean": 1 / n,
                "poisson": truth / n,
                "variance": 2 * truth**2 * (n - 1) / n**2,
                "maximum": truth**2 * n / ((n + 1) ** 2 * (n + 2)),
                "rate": truth**2 * n**2 / ((n - 1) ** 2 * (n - 2)),
            }
        return variances[self.name] * self.factor(n) ** 2


def simulate(name: str, truth: float, longest: int, repeats: int, seed: int) -> Iterator[Floats]:
    """Blocks of uncorrected estimates [n - 1, repeat], each from the first n draws of a growing sample."""
    random, n = np.random.default_rng(seed), np.arange(1, longest + 1)[:, None]
    block = DRAWS_AT_ONCE // longest
    for start in range(0, repeats, block):
        shape = longest, min(block, repeats - start)
        match name:
            case "frequency":
                yield (random.random(shape) < truth).cumsum(axis=0) / n
            case "mean":
                yield truth + random.standard_normal(shape).cumsum(axis=0) / n
            case "poisson":
                yield random.poisson(truth, shape).cumsum(axis=0) / n
            case "variance":
                x = random.standard_normal(shape)
                yield truth * ((x * x).cumsum(axis=0) / n - (x.cumsum(axis=0) / n) ** 2)
            case "maximum":
                yield truth * np.maximum.accumulate(random.random(shape))
            case "rate":
                yield truth * n / random.standard_exponential(shape).cumsum(axis=0)
