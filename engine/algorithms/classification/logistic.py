"""Logistic regression: the mean log loss, plus l1 * sum |w| + l2 * sum w^2, and ways down it.

Two classes have one row of weights, for the second against the first. More have a row each (softmax).
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints

MOST_NEWTON_WEIGHTS = 160  # past this, forming the Hessian costs more than the steps that it saves
MOST_NEWTON_STEPS = 200
MOST_QUASI_NEWTON_STEPS = 5000
SMALL_DECREASE = 1e-9  # of a Newton step, after which about its square is left
SMALL_GRADIENT = 1e-6
BLOCK_ROWS = 4096
PILOT_ROWS = 10_000

# Told the weights and the loss at the start and after each step.
Recorder = Callable[[Floats, float], None]


def sigmoid(z: Floats) -> Floats:
    return np.exp(-np.logaddexp(0.0, -z))


def probabilities(scores: Floats) -> Floats:
    """(classes, n), from the scores (rows of weights, n)."""
    if len(scores) == 1:
        scores = np.concatenate([np.zeros_like(scores), scores])
    shares = np.exp(scores - scores.max(axis=0))
    return shares / shares.sum(axis=0)


def unscaled(weights: Floats, centre: Floats, spread: Floats) -> Floats:
    """From an intercept and weights (..., 1 + d) for (x - centre) / spread to those for x."""
    slopes = weights[..., 1:] / spread
    return np.concatenate([weights[..., :1] - (slopes @ centre)[..., None], slopes], axis=-1)


class Objective:
    """Works on standardised columns, so that units do not slow the descent. The penalty is on x's weights."""

    def __init__(self, x: Floats, y: Ints, classes: int, l1: float, l2: float) -> None:
        n, d = x.shape
        self.design = np.empty((d + 1, n))  # a row of ones, then a row per feature
        self.design[0] = 1.0
        for start in range(0, n, BLOCK_ROWS):
            self.design[1:, start : start + BLOCK_ROWS] = x[start : start + BLOCK_ROWS].T
        centred = self.design[1:]
        self.centre = centred.mean(axis=1)
        centred -= self.centre[:, None]
        spread = np.sqrt(np.einsum("dn,dn->d", centred, centred) / n)
        self.spread = np.where(spread > 1e-14 * np.abs(self.centre), spread, np.inf)  # a constant drops out
        centred /= self.spread[:, None]
        self.truth = (y == np.arange(classes == 2, classes)[:, None]).astype(float)
        self.l1, self.l2 = np.r_[0, l1 / self.spread], np.r_[0, l2 / self.spread**2]
        self.start = np.zeros((len(self.truth), d + 1))

    def at(self, weights: Floats) -> tuple[float, Floats]:
        """The penalised loss, and the probability that each row of weights gives each row of data."""
        scores = weights @ self.design
        top = np.maximum(scores[0], 0) if len(scores) == 1 else scores.max(axis=0)
        agreement = np.vdot(scores, self.truth)
        shares = np.exp(np.subtract(scores, top, out=scores), out=scores)
        total = shares[0] + np.exp(-top) if len(scores) == 1 else shares.sum(axis=0)
        loss = (np.log(total).sum() + top.sum() - agreement) / len(top)
        shares /= total
        return float(loss + (self.l1 * np.abs(weights) + self.l2 * weights**2).sum()), shares

    def gradient(self, weights: Floats, fitted: Floats) -> Floats:
        """Of all but the l1 term."""
        n = fitted.shape[1]
        blocks = (np.s_[:, start : start + BLOCK_ROWS] for start in range(0, n, BLOCK_ROWS))
        parts = [(fitted[block] - self.truth[block]) @ self.design[block].T for block in blocks]
        return np.sum(parts, axis=0) / n + 2 * self.l2 * weights

    def hessian(self, fitted: Floats) -> Floats:
        count, (width, n) = len(fitted), self.design.shape
        hessian = np.zeros((count * width, count * width))
        for start in range(0, n, BLOCK_ROWS):
            p, x = fitted[:, start : start + BLOCK_ROWS], self.design[:, start : start + BLOCK_ROWS]
            if count == 1:
                weighted = x * np.sqrt(p * (1 - p))
                hessian += weighted @ weighted.T
                continue
            weighted = (p[:, None] * x).reshape(count * width, -1)
            hessian -= weighted @ weighted.T
            for first in range(0, count * width, width):
                hessian[first : first + width, first : first + width] += weighted[first : first + width] @ x.T
        return hessian / n + np.diag(np.tile(2 * self.l2, count))

    def pilot(self) -> "Objective":
        """The same on a sample of the rows, with a slight penalty in case the sample is separable."""
        rows = np.random.default_rng(0).choice(self.design.shape[1], PILOT_ROWS, replace=False)
        small = copy(self)
        small.design, small.truth, small.l2 = (
            self.design[:, rows],
            self.truth[:, rows],
            self.l2 + 1 / PILOT_ROWS,
        )
        return small

    def to_x(self, weights: Floats) -> Floats:
        """The same model, as an intercept and weights for x."""
        return unscaled(weights, self.centre, self.spread)


@dataclass(frozen=True)
class Ending:
    method: str  # newton, quasi-newton or gradient
    converged: bool
    receding: bool = False  # the loss has levelled out, yet the weights still grow: there is no optimum


def newton(objective: Objective, record: Recorder) -> Ending:
    """Halves a step until it helps. Collinear features share their weight, by the least-norm step."""
    weights = objective.start
    if (
        objective.design.shape[1] > 4 * PILOT_ROWS
    ):  # a sample's optimum saves most of the passes over the rows
        record(weights, np.log(max(len(weights), 2)))
        trail = []
        newton(objective.pilot(), lambda weights, loss: trail.append(weights))
        weights = trail[-1]
    loss, fitted = objective.at(weights)
    record(weights, loss)
    for _step in range(MOST_NEWTON_STEPS):
        gradient, hessian = objective.gradient(weights, fitted), objective.hessian(fitted)
        # A penalty can make one curvature dwarf the others, which must not then pass for zero.
        unit = np.tile(1 / np.sqrt(1 + objective.l2), len(weights))
        curvatures, axes = np.linalg.eigh(hessian * unit * unit[:, None])
        kept = curvatures > 1e-14
        axes = axes[:, kept] * unit[:, None]
        move = -(axes @ (gradient.ravel() @ axes / curvatures[kept])).reshape(weights.shape)
        decrease = -np.vdot(gradient, move)
        size = 1.0
        while (tried := objective.at(weights + size * move))[0] > loss + 1e-14 and size > 1e-10:
            size /= 2
        weights, (loss, fitted) = weights + size * move, tried
        record(weights, loss)
        if decrease < SMALL_DECREASE:
            return Ending("newton", True, receding=bool(np.abs(move @ objective.design).max() > 0.3))
    return Ending("newton", False)


def quasi_newton(objective: Objective, record: Recorder) -> Ending:
    """L-BFGS. Under an l1 penalty w = u - v with u, v >= 0, which is smooth and gives exact zeros."""
    from scipy.optimize import Bounds, OptimizeResult, minimize

    shape = objective.start.shape
    signs = np.array([1.0, -1.0] if objective.l1.any() else [1.0])[:, None, None]
    unit = 1 / np.sqrt(1 + objective.l2)

    def weights_of(flat: Floats) -> Floats:
        return unit * (signs * flat.reshape(-1, *shape)).sum(axis=0)

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        weights = weights_of(flat)
        loss, fitted = objective.at(weights)
        overlap = (objective.l1 * (flat.reshape(-1, *shape).sum(axis=0) - np.abs(weights))).sum()
        return loss + overlap, (unit * signs * objective.gradient(weights, fitted) + objective.l1).ravel()

    def after_step(intermediate_result: OptimizeResult) -> None:
        record(weights_of(intermediate_result.x), intermediate_result.fun)

    record(objective.start, objective.at(objective.start)[0])
    result = minimize(
        loss_and_gradient,
        np.zeros(len(signs) * objective.start.size),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(0, np.inf) if len(signs) == 2 else None,
        callback=after_step,
        options={"maxiter": MOST_QUASI_NEWTON_STEPS, "gtol": SMALL_GRADIENT, "ftol": 1e-14},
    )
    return Ending("quasi-newton", bool(result.success))


def second_order(objective: Objective, record: Recorder) -> Ending:
    small_and_smooth = objective.start.size <= MOST_NEWTON_WEIGHTS and not objective.l1.any()
    return (newton if small_and_smooth else quasi_newton)(objective, record)


def gradient_descent(objective: Objective, record: Recorder, rate: float, steps: int) -> Ending:
    """Steps of a fixed size. The penalty acts after each, as a shrinking that cannot overshoot zero."""
    weights = objective.start
    loss, fitted = objective.at(weights)
    record(weights, loss)
    for _step in range(steps):
        moved = weights - rate * objective.gradient(np.zeros_like(weights), fitted)
        moved = (
            np.sign(moved)
            * np.maximum(np.abs(moved) - rate * objective.l1, 0)
            / (1 + 2 * rate * objective.l2)
        )
        slope, weights = np.abs(moved - weights).max() / rate, moved
        loss, fitted = objective.at(weights)
        record(weights, loss)
        if slope < 1000 * SMALL_GRADIENT:
            return Ending("gradient", True)
    return Ending("gradient", False)


def covariance(x: Floats, weights: Floats) -> Floats:
    """Of the unpenalised two-class estimate (intercept first), by inverse information; NaN if collinear."""
    objective = Objective(x, np.zeros(len(x), int), 2, 0.0, 0.0)
    information = len(x) * objective.hessian(sigmoid(weights[:1] + x @ weights[1:])[None])
    if np.linalg.matrix_rank(information, hermitian=True, rtol=1e-12) < len(information):
        return np.full_like(information, np.nan)
    change = objective.to_x(np.eye(len(information)))
    return change.T @ np.linalg.inv(information) @ change
