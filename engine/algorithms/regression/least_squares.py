"""Ordinary least squares with an intercept, by QR."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints

DEPENDENT = 1e-9  # of a column's length: less than this is left once the earlier columns are taken out


@dataclass(frozen=True)
class Solution:
    mean_x: Floats
    mean_y: float
    kept: Ints  # the columns that are not combinations of earlier ones
    inverse: Floats  # of R, where the centred kept columns are Q R
    effects: Floats  # Q' y
    residual_squares: float
    rows: int

    @property
    def weights(self) -> Floats:
        weights = np.zeros(len(self.mean_x))
        weights[self.kept] = self.inverse @ self.effects
        return weights

    @property
    def intercept(self) -> float:
        return float(self.mean_y - self.mean_x @ self.weights)

    @property
    def freedom(self) -> int:
        return self.rows - 1 - len(self.kept)

    @property
    def total_squares(self) -> float:
        return self.residual_squares + float(self.effects @ self.effects)

    @property
    def noise_variance(self) -> float:
        return self.residual_squares / self.freedom if self.freedom else np.nan

    def predict(self, x: Floats) -> Floats:
        return self.mean_y + (x - self.mean_x) @ self.weights

    def nested(self, x: Floats, widths: Ints) -> Floats:
        """(widths, rows): the predictions of the fits that use only so many of the first columns."""
        used = self.kept < widths[:, None]
        return self.mean_y + (used * self.effects) @ ((x - self.mean_x)[:, self.kept] @ self.inverse).T

    def standard_errors(self, combinations: Floats) -> Floats:
        """Of each row of `combinations` times (intercept, weights)."""
        ones = combinations[:, 0]
        spread = (combinations[:, 1:] - np.outer(ones, self.mean_x))[:, self.kept] @ self.inverse
        return np.sqrt(self.noise_variance * (ones**2 / self.rows + (spread**2).sum(axis=1)))


def _triangle(x: Floats) -> Floats:
    """R, where x = Q R."""
    return np.asarray(np.linalg.qr(x, mode="r"))


def least_squares(x: Floats, y: Floats) -> Solution:
    """Like R's lm, it leaves out a column that the earlier ones already explain."""
    both = np.empty((len(y), x.shape[1] + 1), order="F")
    both[:, :-1], both[:, -1] = x, y
    varies, means = np.ptp(both, axis=0) > 0, both.mean(axis=0)
    both -= means
    both *= varies
    r = _triangle(both)
    lengths, kept = np.linalg.norm(r, axis=0), np.arange(x.shape[1])
    while True:
        solid = np.abs(r.diagonal()[: len(kept)]) > DEPENDENT * lengths[kept[: len(r)]]
        rank = min(int(np.append(solid, False).argmin()), len(y) - 1)
        if rank == len(kept):
            break
        dropped = slice(rank, len(kept) if rank == len(y) - 1 else rank + 1)
        kept, r = np.delete(kept, dropped), _triangle(np.delete(r, dropped, axis=1))
    inverse = np.linalg.inv(r[:rank, :rank])
    return Solution(means[:-1], means[-1], kept, inverse, r[:rank, -1], float(r[rank, -1] ** 2), len(y))
