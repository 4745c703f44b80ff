"""Deciding between known laws of one family: the MAP rule and the likelihood ratio test.

For these families a log-density is a quadratic in x, up to a term that all hypotheses share, so every
boundary is a root and every error probability is exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy import optimize, special

from engine.algorithms.statistics import laws
from engine.arrays import Floats, Ints

TIE = 1e-9  # a count this close to a boundary is on it


@dataclass(frozen=True)
class Hypothesis:
    law: laws.Law
    curve: Floats  # the coefficients of x², x and 1

    @classmethod
    def of(cls, family: str, theta: float, sd: float = 1.0, trials: int = 1) -> "Hypothesis":
        if family == "normal":
            curve = np.array([-1, 2 * theta, -(theta**2)]) / (2 * sd**2) - [0, 0, np.log(sd)]
            return cls(laws.normal(theta, sd), curve)
        if family == "binomial":
            return cls(
                laws.binomial(trials, theta), np.array([0, special.logit(theta), trials * np.log1p(-theta)])
            )
        if family == "poisson":
            return cls(laws.poisson(theta), np.array([0, np.log(theta), -theta]))
        return cls(laws.exponential(theta), np.array([0, -theta, np.log(theta)]))


def span(hypotheses: Sequence[Hypothesis], share: float = 0.9995) -> tuple[float, float]:
    ends = [each.law.central(share) for each in hypotheses]
    return float(np.min(ends)), float(np.max(ends))


def _roots(a: float, b: float, c: Any) -> tuple[Any, Any]:
    """Of ax² + bx + c, in order. A line's other root is infinitely far on its negative side.

    Where a parabola has none, both are put at one point, so that nothing lies between them.
    """
    if a == 0:
        root, far = -c / b, np.full(np.shape(c), -np.sign(b) * np.inf)
        return (far, root) if b > 0 else (root, far)
    square = b * b - 4 * a * c
    q = -(b + np.copysign(np.sqrt(np.maximum(square, 0)), b)) / 2  # this form loses no digits
    one = q / a
    other = np.where(square > 0, c / np.where(q == 0, 1, q), one)
    return np.minimum(one, other), np.maximum(one, other)


@dataclass(frozen=True)
class Regions:
    """Between edges i and i + 1 the rule decides for hypothesis `choices[i]`."""

    edges: Floats
    choices: Ints

    def chances(self, hypotheses: Sequence[Hypothesis]) -> Floats:
        """[true, decided]: the chance of each decision under each hypothesis."""
        mass = np.array([np.diff(each.law.at_most(self.edges)) for each in hypotheses])
        return mass @ (self.choices[:, None] == np.arange(len(hypotheses)))


def scores(hypotheses: Sequence[Hypothesis], priors: Floats, x: Any) -> Floats:
    """[hypothesis, x]: the log posterior, up to a constant."""
    pairs = zip(hypotheses, priors, strict=True)
    return np.array([np.polyval(each.curve, x) + np.log(prior) for each, prior in pairs])


def map_choice(hypotheses: Sequence[Hypothesis], priors: Floats, x: Any) -> Any:
    """The most probable hypothesis; of equals, the first."""
    found = scores(hypotheses, priors, x)
    return np.argmax(found >= found.max(axis=0) - TIE, axis=0)


def map_regions(hypotheses: Sequence[Hypothesis], priors: Floats) -> Regions:
    law = hypotheses[0].law
    curves = [
        each.curve + np.array([0, 0, np.log(prior)]) for each, prior in zip(hypotheses, priors, strict=True)
    ]
    roots = np.ravel(
        [_roots(*(one - other)) for one, other in combinations(curves, 2) if (one - other)[:2].any()]
    )
    low, high = law.family.support(*law.arguments)
    if law.is_discrete:  # a boundary falls between counts, on one side or the other of the nearest
        roots, low, high = np.r_[roots.round() - 0.5, roots.round() + 0.5], low - 0.5, high + 0.5
    edges = np.unique(np.r_[low, roots[(roots > low) & (roots < high)], high])
    far = 1 + 2 * np.abs(edges[np.isfinite(edges)]).max(initial=0)
    finite = np.clip(edges, -far, far)
    choices = map_choice(hypotheses, priors, (finite[:-1] + finite[1:]) / 2)
    changes = np.r_[True, np.diff(choices) != 0]
    return Regions(edges[np.r_[changes, True]], choices[changes])


@dataclass(frozen=True)
class Ratio:
    """The test that rejects H0 where ln L(x) = ln f1(x) - ln f0(x) is above a level."""

    null: Hypothesis
    other: Hypothesis

    @property
    def curve(self) -> Floats:
        return self.other.curve - self.null.curve

    @property
    def rejects_between(self) -> bool:
        return bool(self.curve[0] < 0)

    def log(self, x: Any) -> Any:
        return np.polyval(self.curve, x)

    def bounds(self, level: Any) -> tuple[Any, Any]:
        """H0 is rejected outside these two, or between them. For counts they end in a half."""
        a, b, c = self.curve
        low, high = _roots(a, b, c - np.asarray(level))
        return (
            (np.ceil(low - TIE) - 0.5, np.floor(high + TIE) + 0.5)
            if self.null.law.is_discrete
            else (low, high)
        )

    def rejects(self, x: Any, level: float) -> Any:
        low, high = self.bounds(level)
        return ((x > low) & (x < high)) == self.rejects_between

    def rejection_chance(self, hypothesis: Hypothesis, level: Any) -> Any:
        low, high = self.bounds(level)
        law = hypothesis.law
        if not self.rejects_between:
            return law.at_most(low) + law.above(high)
        return np.maximum(law.at_most(high) - law.at_most(low), law.above(low) - law.above(high))

    def level_for(self, alpha: float) -> float:
        """The lowest level whose type I error is at most alpha."""
        (a, b, _constant), law = self.curve, self.null.law
        if a == 0:
            if b > 0:
                return float(self.log(law.upper_quantile(alpha)))
            cut = law.quantile(alpha)
            return float(self.log(cut + (law.is_discrete and law.at_most(cut) <= alpha)))
        low, high = law.central(1 - 1e-14)
        levels = self.log(np.array([low, high, np.clip(-b / (2 * a), low, high)]))
        reach = levels.min() - 1, levels.max() + 1
        return optimize.brentq(lambda level: self.rejection_chance(self.null, level) - alpha, *reach)
