"""Polynomial terms that stay well conditioned at any degree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import Legendre, Polynomial
from numpy.polynomial.legendre import legvander

from engine.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Expansion:
    """The features, then Legendre polynomials of each over its range, by rising degree; no products."""

    feature: Ints  # of each term
    power: Ints
    low: Floats  # for each feature
    high: Floats

    @classmethod
    def fit(cls, x: Floats, degree: int, curved: Bools) -> "Expansion":
        """Only `curved` features get powers, and one with k values gets none past k - 1."""
        tops = np.full(x.shape[1], min(degree, 1))
        low, high = np.zeros((2, x.shape[1]))
        for feature in np.flatnonzero(curved) if degree > 1 else ():
            values = np.unique(x[:, feature])
            tops[feature], low[feature], high[feature] = (
                min(degree, max(len(values) - 1, 1)),
                values[0],
                values[-1],
            )
        powers, features = np.nonzero(np.arange(degree)[:, None] < tops)
        return cls(features, powers + 1, low, high)

    @cached_property
    def _higher(self) -> dict[int, Ints]:
        """The terms past the first power, by feature."""
        features = np.unique(self.feature[self.power > 1]).tolist()
        return {each: np.flatnonzero((self.feature == each) & (self.power > 1)) for each in features}

    def terms(self, x: Floats) -> Floats:
        if not self._higher:
            return x[:, : len(self.power)]
        terms = np.empty((len(x), len(self.power)))
        terms[:, : x.shape[1]] = x
        for feature, places in self._higher.items():
            low, high, powers = self.low[feature], self.high[feature], self.power[places]
            within = (2 * x[:, feature] - low - high) / (high - low)
            terms[:, places] = legvander(within, powers[-1])[:, 2:] * np.sqrt(2 * powers + 1)
        return terms

    def to_powers(self) -> Floats:
        """The matrix that turns the intercept and the terms' weights into those of plain powers."""
        change = np.eye(1 + len(self.power))
        for feature, places in self._higher.items():
            own = np.r_[0, 1 + feature, 1 + places]
            for place, power in zip(places, self.power[places], strict=True):
                term = Legendre.basis(power, [self.low[feature], self.high[feature]]).convert(kind=Polynomial)
                change[own[: len(term.coef)], 1 + place] = term.coef * np.sqrt(2 * power + 1)
        return change
