"""Ridge and the lasso. The intercept is never penalised.

Ridge minimises mean squared error + strength * |w|^2, and the lasso half of it + strength * |w|_1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.algorithms.threads import Progress, silent
from engine.arrays import Floats

TOLERANCE = 1e-7  # of the target's standard deviation
WORK_PER_BATCH = 50_000_000
MOST_BATCHES = 40


@dataclass(frozen=True)
class Moments:
    """All that either fit needs to know of the data."""

    mean_x: Floats
    mean_y: float
    gram: Floats  # covariances among the features
    cross: Floats  # and with the target
    sd_y: float

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "Moments":
        """Centres `x` in place, since a copy costs as much as the products."""
        mean_x, mean_y = x.mean(axis=0), float(y.mean())
        x -= mean_x
        return cls(mean_x, mean_y, x.T @ x / len(y), (y - mean_y) @ x / len(y), float(y.std()))

    def predict(self, x: Floats, weights: Floats) -> Floats:
        """For one set of weights, or (sets, rows) for several."""
        return weights @ x.T + (self.mean_y - weights @ self.mean_x)[..., None]

    def errors(self, weights: Floats, tested: "Moments") -> Floats:
        """The mean squared error of each set of weights, on the rows that `tested` sums up."""
        offset = self.mean_y - tested.mean_y + weights @ (tested.mean_x - self.mean_x)
        variance = tested.sd_y**2 + ((weights @ tested.gram - 2 * tested.cross) * weights).sum(axis=1)
        return offset**2 + np.maximum(variance, 0.0)

    @property
    def all_zero_at(self) -> float:
        """The least strength at which the lasso keeps nothing."""
        return float(np.abs(self.cross).max(initial=0.0))

    @cached_property
    def spectrum(self) -> tuple[Floats, Floats]:
        curvatures, axes = np.linalg.eigh(self.gram)
        return np.maximum(curvatures, 0.0), axes

    def ridge(self, strengths: Sequence[float] | Floats) -> Floats:
        """(strengths, features)."""
        curvatures, axes = self.spectrum
        return self.cross @ axes / np.add.outer(strengths, curvatures) @ axes.T

    def lasso(self, strengths: Sequence[float] | Floats, progress: Progress = silent) -> tuple[Floats, bool]:
        """(strengths, features), and whether all converged. Each fit starts from the next stronger."""
        from engine.algorithms.regression.descent import descend

        weights, slopes = np.zeros_like(self.cross), self.cross.copy()
        path, converged = np.empty((len(strengths), len(weights))), True
        factor, support, size = np.empty(self.gram.shape), np.empty(len(weights), np.int64), 0
        state = self.gram, weights, slopes, factor, support
        sweeps, tolerance = WORK_PER_BATCH // (len(weights) ** 2 + 1000) + 1, TOLERANCE * self.sd_y
        for done, index in enumerate(np.argsort(strengths)[::-1]):
            for _batch in range(MOST_BATCHES):
                settled, size = descend(*state, size, strengths[index], tolerance, sweeps)
                if settled:
                    break
                progress(done / len(path))
            else:
                converged = False
            path[index] = weights
        return path, converged

    def learning_rate(self, strength: float) -> float:
        """Small enough that gradient descent on ridge never overshoots."""
        return 1 / (2 * (self.spectrum[0].max(initial=0.0) + strength))

    def gradient_steps(self, strength: float, rate: float, steps: int) -> Floats:
        """(steps + 1, features) from 0. The penalty is a decay of the weights before each step."""
        path = np.zeros((steps + 1, len(self.cross)))
        for step, weights in enumerate(path[:-1]):
            path[step + 1] = (1 - 2 * rate * strength) * weights - 2 * rate * (
                self.gram @ weights - self.cross
            )
        return path


def vanishing_points(strengths: Floats, path: Floats) -> Floats:
    """Where each lasso weight reaches zero for good, as `strengths` rise to where all are zero.

    The path is piecewise linear, so the last two points before a zero say where it falls between them.
    """
    last = (len(path) - 1 - (path != 0)[::-1].argmax(axis=0)).clip(1, len(path) - 2)
    before, at = (np.abs(path[last - back, np.arange(path.shape[1])]) for back in (1, 0))
    reach = at / np.maximum(before - at, 1e-30) * (strengths[last] - strengths[last - 1])
    return np.where(path.any(axis=0), np.minimum(strengths[last] + reach, strengths[last + 1]), 0.0)
