"""Soft-margin support vector machines: LIBSVM solves them, and matrix products evaluate them."""

import warnings
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from engine.algorithms.threads import Progress, silent
from engine.arrays import Floats, Ints

BLOCK_CELLS = 500_000
FEWEST_ITERATIONS = 500_000


@dataclass(frozen=True)
class Kernel:
    name: str  # linear, polynomial or rbf
    gamma: float = 1.0
    degree: int = 3

    def between(self, a: Floats, b: Floats) -> Floats:
        if self.name == "rbf":  # far from the origin, the squares below would swamp the distances
            a, b = a - b[:1], b - b[:1]
        products = a @ b.T
        if self.name == "linear":
            return products
        if self.name == "polynomial":
            return (self.gamma * products + 1) ** self.degree
        products *= 2 * self.gamma
        products -= self.gamma * (a * a).sum(axis=1)[:, None]
        products -= self.gamma * (b * b).sum(axis=1)
        return np.exp(products.clip(-700, 0, out=products), out=products)


@dataclass(frozen=True)
class Machine:
    """A duel for each pair of classes. Its decision value is positive on the side of the second."""

    kernel: Kernel
    pairs: Ints  # (duels, 2)
    cost: float  # C
    support: Ints  # positions among the training rows
    vectors: Floats  # (support, d)
    pulls: Floats  # (support, duels): C a y, with a from 0 to 1 and y = -1 or +1
    offsets: Floats  # b
    converged: bool

    @property
    def weights(self) -> Floats:
        """(d, duels): w, when the kernel is linear."""
        return self.vectors.T @ self.pulls

    def decide(self, x: Floats, progress: Progress = silent) -> Floats:
        """(rows, duels)."""
        if self.kernel.name == "linear":
            return x @ self.weights + self.offsets
        values = np.empty((len(x), len(self.pairs)))
        block = max(1, BLOCK_CELLS // max(len(self.vectors), 1))
        for start in range(0, len(x), block):
            values[start : start + block] = (
                self.kernel.between(x[start : start + block], self.vectors) @ self.pulls
            )
            progress(start / len(x))
        return values + self.offsets

    def decide_grid(self, xs: Floats, ys: Floats) -> Floats:
        """(y, x, duels) for two features. On a grid the RBF kernel is a factor in x times a factor in y."""
        if self.kernel.name != "rbf":
            nodes = np.stack(np.meshgrid(xs, ys), axis=-1)
            return self.decide(nodes.reshape(-1, 2)).reshape(len(ys), len(xs), -1)
        # The floor keeps products clear of denormal numbers, which are a hundred times slower.
        across, down = self.vectors[:, :1] - xs, self.vectors[:, 1:] - ys
        for factor in across, down:
            factor *= factor
            factor *= -self.kernel.gamma
            np.exp(factor.clip(-200, 0, out=factor), out=factor)
        layers = []
        for pulls in self.pulls.T:
            own = slice(None) if pulls.all() else pulls != 0
            layers.append((down[own] * pulls[own, None]).T @ across[own])
        return np.stack(layers, axis=-1) + self.offsets

    def scores(self, values: Floats, classes: int) -> Floats:
        """From decision values to scores that sum to 1. A class is as strong as its worst duel."""
        worst = np.full((classes, *values.shape[:-1]), np.inf)
        for duel, (first, second) in enumerate(self.pairs):
            np.minimum(worst[first], -values[..., duel], out=worst[first])
            np.minimum(worst[second], values[..., duel], out=worst[second])
        worst[np.setdiff1d(np.arange(classes), self.pairs)] = -1e300
        squashed = 1 + worst / (1 + np.abs(worst))
        return np.moveaxis(squashed / squashed.sum(axis=0), 0, -1)


def solve(x: Floats, y: Ints, kernel: Kernel, strength: float) -> Machine:
    """Minimise mean hinge loss + strength * |w|^2, for two classes or more."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC

    cost = 1 / (2 * len(y) * strength)
    solver = SVC(
        C=cost,
        kernel=kernel.name.removesuffix("nomial"),
        gamma=kernel.gamma,
        degree=kernel.degree,
        coef0=1.0,
        max_iter=max(FEWEST_ITERATIONS, 100 * len(y)),
    )
    # LIBSVM's kernel values have single precision. Only the polynomial kernel cares where the origin is.
    centre = x.mean(axis=0) * (kernel.name != "polynomial")
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        solver.fit(x - centre, y)
    # LIBSVM keeps, for each support vector, a coefficient against each other class.
    pairs = np.array(list(combinations(range(len(solver.classes_)), 2)))
    own = np.searchsorted(solver.classes_, y[solver.support_])
    pulls = np.zeros((len(own), len(pairs)))
    for duel, (first, second) in enumerate(pairs):
        pulls[own == first, duel] = -np.abs(solver.dual_coef_[second - 1, own == first])
        pulls[own == second, duel] = np.abs(solver.dual_coef_[first, own == second])
    offsets = solver.intercept_ if len(pairs) == 1 else -solver.intercept_
    vectors, converged = x[solver.support_], solver.fit_status_ == 0
    if kernel.name == "linear":
        offsets = offsets - centre @ (vectors.T @ pulls)
    return Machine(kernel, solver.classes_[pairs], cost, solver.support_, vectors, pulls, offsets, converged)
