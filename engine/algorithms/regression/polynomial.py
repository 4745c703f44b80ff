"""Polynomial terms that stay well conditioned at any degree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import Legendre, Polynomial
from numpy.polynomial.legendre import legvander

from engine.arrays import Bools, Floats, Ints

BLOCK_CELLS = 16_000  # their powers stay in cache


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
        width, curved = x.shape[1], list(self._higher)
        low, high, powers = self.low[curved, None], self.high[curved, None], self.power[width:]
        among, unit = np.searchsorted(curved, self.feature[width:]), np.sqrt(2 * powers + 1)[:, None]
        terms, step = np.empty((len(self.power), len(x))), BLOCK_CELLS // len(curved) + 1
        for start in range(0, len(x), step):
            block = terms[:, start : start + step]
            block[:width] = x[start : start + step].T
            within = (2 * block[curved] - low - high) / (high - low)
            np.multiply(legvander(within, powers[-1])[among, :, powers], unit, out=block[width:])
        return terms.T

    def to_powers(self) -> Floats:
        """The matrix that turns the intercept and the terms' weights into those of plain powers."""
        change = np.eye(1 + len(self.power))
        for feature, places in self._higher.items():
            own = np.r_[0, 1 + feature, 1 + places]
            for place, power in zip(places, self.power[places], strict=True):
                term = Legendre.basis(power, [self.low[feature], self.high[feature]]).convert(kind=Polynomial)
                change[own[: len(term.coef)], 1 + place] = term.coef * np.sqrt(2 * power + 1)
        return change
