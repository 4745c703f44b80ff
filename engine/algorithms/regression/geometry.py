"""A quadratic loss in two weights, minimised within a diamond (L1) or a disc (L2)."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats

CORNERS = np.array([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]])


@dataclass(frozen=True)
class Bowl:
    """Half the excess squared error, for two standardised features with this correlation."""

    optimum: Floats
    correlation: float

    @property
    def gram(self) -> Floats:
        return np.array([[1.0, self.correlation], [self.correlation, 1.0]])

    def loss(self, weights: Floats) -> Floats:
        away = weights - self.optimum
        return (away @ self.gram * away).sum(axis=-1) / 2

    def downhill(self, weights: Floats) -> Floats:
        return (self.optimum - weights) @ self.gram

    def within_diamond(self, budgets: Floats) -> Floats:
        """The best weights with |w1| + |w2| at most each budget: the lowest point of the four edges."""
        starts = budgets[:, None, None] * CORNERS
        edges = np.roll(starts, -1, axis=1) - starts
        along = (self.downhill(starts) * edges).sum(axis=2) / (edges @ self.gram * edges).sum(axis=2)
        lowest = starts + along.clip(0, 1)[..., None] * edges
        best = lowest[np.arange(len(budgets)), self.loss(lowest).argmin(axis=1)]
        return np.where(np.abs(self.optimum).sum() <= budgets[:, None], self.optimum, best)

    def within_disc(self, budgets: Floats) -> Floats:
        """The best weights of length at most each budget: ridge, with its strength found by bisection."""
        curvatures, axes = np.linalg.eigh(self.gram)
        pulls = curvatures * (self.optimum @ axes)
        low, high = np.zeros_like(budgets), np.linalg.norm(pulls) / budgets
        for _halving in range(55):
            middle = (low + high) / 2
            outside = np.hypot(*(pulls / (curvatures + middle[:, None])).T) > budgets
            low, high = np.where(outside, middle, low), np.where(outside, high, middle)
        return (pulls / (curvatures + low[:, None]) @ axes.T).round(14)

    def wedges(self, budget: float, reach: float) -> Floats:
        """(4, 3, 2): for each corner of the diamond, a triangle of the optima that end up on it."""
        sideways = np.roll(CORNERS, 1, axis=0)
        normals = np.stack([np.zeros((4, 2)), CORNERS + sideways, CORNERS - sideways], axis=1)
        return budget * CORNERS[:, None] + reach * normals @ np.linalg.inv(self.gram)
