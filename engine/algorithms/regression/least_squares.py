"""Ordinary least squares with an intercept, by QR."""

from dataclasses import dataclass

import numpy as np

from engine.algorithms.threads import Progress, silent
from engine.arrays import Floats, Ints

DEPENDENT = 1e-9  # of a column's length: less than this is left once the earlier columns are taken out
BLOCK_ROWS = 8192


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
        weights = np.zeros((len(widths), len(self.mean_x)))
        weights[:, self.kept] = (used * self.effects) @ self.inverse.T
        return self.mean_y + weights @ (x - self.mean_x).T

    def nested_errors(self, widths: Ints) -> Floats:
        """The mean squared error of the same fits, on the rows that they learned from."""
        return (self.residual_squares + (self.kept >= widths[:, None]) @ self.effects**2) / self.rows

    def standard_errors(self, combinations: Floats) -> Floats:
        """Of each row of `combinations` times (intercept, weights)."""
        ones = combinations[:, 0]
        spread = (combinations[:, 1:] - np.outer(ones, self.mean_x))[:, self.kept] @ self.inverse
        return np.sqrt(self.noise_variance * (ones**2 / self.rows + (spread**2).sum(axis=1)))


def _triangle(x: Floats) -> Floats:
    """R, where x = Q R."""
    from scipy.linalg.lapack import dgeqrt  # twice as quick as np.linalg.qr on tall matrices

    return np.triu(dgeqrt(min(16, *x.shape), x, overwrite_a=True)[0][: x.shape[1]])


def least_squares(x: Floats, y: Floats, progress: Progress = silent) -> Solution:
    """Like R's lm, it leaves out a column that the earlier ones already explain."""
    means, r = np.append(x.mean(axis=0), y.mean()), np.empty((0, x.shape[1] + 1))
    constant = np.append((x == x[0]).all(axis=0), (y == y[0]).all())
    means[constant] = np.append(x[0], y[0])[constant]  # so that centring leaves exactly 0
    for start in range(0, len(y), BLOCK_ROWS):  # R stands for all the rows so far
        progress(start / len(y))
        block = slice(start, start + BLOCK_ROWS)
        both = np.empty((len(r) + len(y[block]), len(means)), order="F")
        both[: len(r)], new = r, both[len(r) :]
        new[:, :-1], new[:, -1] = x[block], y[block]
        new -= means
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
