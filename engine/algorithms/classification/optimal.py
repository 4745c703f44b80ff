"""Two known Gaussian classes in one or two dimensions: the best rule, and how often it errs."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from engine.algorithms.classification.logistic import probabilities
from engine.arrays import Floats, Ints


def _normal_nodes(count: int, reach: float) -> tuple[Floats, Floats]:
    """Evenly spaced values of a standard normal, with the chance that each stands for."""
    nodes = np.linspace(-reach, reach, count)
    masses = np.exp(-0.5 * nodes**2)
    return nodes, masses / masses.sum()


def _chance_above_zero(a: float, b: Floats, c: Floats) -> Floats:
    """That a t^2 + b t + c > 0, for a standard normal t."""
    if abs(a) < 1e-9:
        return np.where(np.abs(b) < 1e-9, c > 1e-12, ndtr(c / np.maximum(np.abs(b), 1e-9)))
    half_gap = np.sqrt(np.maximum(b**2 - 4 * a * c, 0)) / (2 * abs(a))
    between = ndtr(-b / (2 * a) + half_gap) - ndtr(-b / (2 * a) - half_gap)
    return between if a < 0 else 1 - between


@dataclass(frozen=True)
class GaussianClasses:
    priors: Floats  # (2,)
    means: Floats  # (2, d)
    roots: Floats  # (2, d, d): a class is its mean + root @ standard normals

    def covariance(self, code: int) -> Floats:
        return self.roots[code] @ self.roots[code].T

    def log_joint(self, x: Floats) -> Floats:
        """(2, n): the log of prior times density, at x (n, d)."""
        z = np.linalg.inv(self.roots) @ (x.T - self.means[..., None])
        heights = np.log(self.priors / np.linalg.det(np.sqrt(2 * np.pi) * self.roots))
        return heights[:, None] - 0.5 * (z**2).sum(axis=1)

    def posterior(self, x: Floats) -> Floats:
        return probabilities(self.log_joint(x)).T

    def draw(self, size: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        """The classes come in the priors' proportions, and at least once each."""
        y = (np.arange(size) >= np.clip(round(size * self.priors[0]), 1, size - 1)).astype(int)
        return self.means[y] + (self.roots[y] @ rng.standard_normal((size, self.means.shape[1], 1)))[
            ..., 0
        ], y

    def nodes(self) -> tuple[Floats, Floats]:
        """Points (m, d) and their masses, for averages over both classes together."""
        d = self.means.shape[1]
        steps, masses = _normal_nodes(1001 if d == 1 else 41, 4.0)
        index = np.indices((len(steps),) * d).reshape(d, -1)
        points = (self.means[..., None] + self.roots @ steps[index]).transpose(0, 2, 1)
        return points.reshape(-1, d), np.outer(self.priors, masses[index].prod(axis=0)).ravel()

    def called_second(self, code: int) -> float:
        """The chance that the best rule gives a member of this class to the second class.

        In the class's own standard coordinates z, the rival's log odds are a quadratic. That is solved
        exactly along its gradient, and summed over a fine grid across it.
        """
        d, sign = self.means.shape[1], 1 - 2 * code
        to_rival = np.linalg.inv(self.roots[1 - code])
        stretch, shift = to_rival @ self.roots[code], to_rival @ (self.means[code] - self.means[1 - code])
        square, slope = sign * 0.5 * (np.eye(d) - stretch.T @ stretch), -sign * shift @ stretch
        level = np.diff(self.log_joint(self.means[code][None]), axis=0)[0]
        if d == 1:
            return float(_chance_above_zero(square[0, 0], slope, level)[0])
        along = slope / np.linalg.norm(slope) if slope.any() else np.array([1.0, 0.0])
        across = np.array([-along[1], along[0]])
        u, masses = _normal_nodes(2001, 6.0)
        b, c = slope @ along + 2 * (along @ square @ across) * u, level + (across @ square @ across) * u**2
        return float(masses @ _chance_above_zero(along @ square @ along, b, c))

    def miss_rates(self) -> Floats:
        """The share of each class that the best rule gets wrong."""
        return np.array([self.called_second(0), 1 - self.called_second(1)])

    def excess_error(self, x: Floats, masses: Floats, answers: Ints) -> float:
        """What a rule with these answers at the `nodes` loses against the best one."""
        posterior = self.posterior(x).T
        return float(masses @ (posterior.max(axis=0) - np.where(answers, posterior[1], posterior[0])))
