"""Profiles of normal behaviour: a centre and a spread, from all rows or from the bulk of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtr, chdtri, ndtr, ndtri

from engine.algorithms.threads import Progress, silent
from engine.arrays import Floats

MAD_TO_SD = 1 / ndtri(0.75)
THREE_SIGMA_TAIL = 2 * ndtr(-3.0)
FLAT = 1e-9  # of a unit variance: no direction counts as thinner than this
REWEIGHTED_SHARE = 0.975
SETTLED = 1e-4  # fall of the log determinant


@dataclass(frozen=True)
class Profile:
    """The score is the largest |z| of any feature; given a correlation, the Mahalanobis distance."""

    centre: Floats
    spread: Floats
    correlation: Floats | None = None

    @cached_property
    def _axes(self) -> tuple[Floats, Floats]:
        assert self.correlation is not None
        variances, axes = np.linalg.eigh(self.correlation)
        return np.maximum(variances, FLAT), axes

    @property
    def rank(self) -> int:
        """The directions in which the rows vary: fewer than the features if some follow from others."""
        return len(self.centre) if self.correlation is None else max(int((self._axes[0] > FLAT).sum()), 1)

    @property
    def log_determinant(self) -> float:
        return float(np.log(self._axes[0]).sum() + 2 * np.log(self.spread).sum())

    def z(self, x: Floats) -> Floats:
        return (x - self.centre) / self.spread

    def scores(self, x: Floats) -> Floats:
        if self.correlation is None:
            return np.abs(self.z(x)).max(axis=1)
        variances, axes = self._axes
        return np.linalg.norm(self.z(x) @ (axes / np.sqrt(variances)), axis=1)

    def blame(self, x: Floats) -> Floats:
        """(n, d): each feature's z squared, or its term of the squared Mahalanobis distance if positive."""
        z = self.z(x)
        if self.correlation is None:
            return z**2
        variances, axes = self._axes
        return np.maximum(z * (z @ (axes / variances) @ axes.T), 0)

    @property
    def three_sigma(self) -> float:
        """The score that normal rows pass as rarely as one normal value passes 3 standard deviations."""
        if self.correlation is None:
            return float(-ndtri(THREE_SIGMA_TAIL / self.rank / 2))
        return float(np.sqrt(chdtri(self.rank, THREE_SIGMA_TAIL)))


def _deviation(x: Floats) -> Floats:
    """The sample standard deviation; exactly 0 for a constant, whatever the rounding."""
    return np.where(np.ptp(x, axis=0) > 0, x.std(axis=0, ddof=1), 0.0)


def _or(spread: Floats, fallback: Floats | float) -> Floats:
    return np.where(spread > 0, spread, fallback)


def _median_and_mad(x: Floats) -> tuple[Floats, Floats]:
    median = np.median(x, axis=0)
    return median, MAD_TO_SD * np.median(np.abs(x - median), axis=0)


def by_feature(x: Floats, robust: bool) -> Profile:
    """Mean and standard deviation, or median and MAD. A feature that is mostly one value keeps the former."""
    mean, deviation = x.mean(axis=0), _or(_deviation(x), 1.0)
    if not robust:
        return Profile(mean, deviation)
    median, mad = _median_and_mad(x)
    return Profile(np.where(mad > 0, median, mean), _or(mad, deviation))


def _of_rows(rows: Floats, overall: Floats, share: float = 1.0) -> Profile:
    """Mean and covariance, widened to undo keeping only the central `share` of a normal law."""
    d, centre, deviation = rows.shape[1], rows.mean(axis=0), _deviation(rows)
    spread = _or(deviation, _or(overall, 1.0))
    z = (rows - centre) / spread
    correlation = z.T @ z / (len(rows) - 1) + np.diag((deviation == 0) & (overall > 0))
    return Profile(centre, spread * np.sqrt(share / chdtr(d + 2, chdtri(d, 1 - share))), correlation)


def joint(x: Floats, robust: bool, progress: Progress = silent) -> Profile:
    """Mean and covariance of all rows, or of those that the minimum covariance determinant trusts.

    That is Rousseeuw and Van Driessen's concentration (1999), started from the rows nearest the median.
    Features with few values take no part in it: half the rows would agree in them and look infinitely tight.
    """
    overall = _deviation(x)
    smooth = np.array([np.unique(feature, return_counts=True)[1].max() < len(x) / 4 + 1 for feature in x.T])
    if not robust or not smooth.any():
        return _of_rows(x, overall)
    bulk, half = x[:, smooth], (len(x) + int(smooth.sum()) + 1) // 2
    scores, determinant = np.linalg.norm(by_feature(bulk, robust=True).z(bulk), axis=1), np.inf
    while True:  # each step lowers the determinant
        progress(0.5)
        tightest = _of_rows(bulk[np.argpartition(scores, half - 1)[:half]], overall[smooth])
        scores = tightest.scores(bulk)
        if tightest.log_determinant > determinant - SETTLED:
            break
        determinant = tightest.log_determinant
    usual, limit = chdtri(tightest.rank, [0.5, 1 - REWEIGHTED_SHARE])
    return _of_rows(x[scores**2 <= np.median(scores**2) * limit / usual], overall, REWEIGHTED_SHARE)
