"""The classical tests. Each gives a statistic, its null law, an interval and an effect size."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, special, stats

from engine.algorithms.statistics import laws
from engine.algorithms.statistics.describe import expected_counts
from engine.algorithms.statistics.likelihood import chance_interval
from engine.arrays import Floats

SHUFFLED_AT_ONCE = 2_000_000
TIE = 1e-7  # outcomes this close, relatively, are equally extreme


class Summary(NamedTuple):
    n: float
    mean: float
    sd: float  # over n - 1

    @classmethod
    def of(cls, values: Floats) -> "Summary":
        varies = len(values) > 1 and values.min() < values.max()
        return cls(len(values), float(values.mean()), float(values.std(ddof=1)) if varies else 0.0)


class Question(NamedTuple):
    alternative: str  # two-sided, greater or less
    alpha: float

    @property
    def tails(self) -> tuple[float, float]:
        """How alpha is shared between the lower and the upper tail."""
        upper = {"two-sided": 0.5, "greater": 1.0, "less": 0.0}[self.alternative]
        return (1 - upper) * self.alpha, upper * self.alpha


@dataclass(frozen=True)
class Outcome:
    statistic: float
    p: float
    law: laws.Law  # of the statistic under H0
    df: tuple[float, ...]
    estimate: float
    interval: tuple[float, float]  # for the estimate, at level 1 - alpha
    effect: float
    null: float = 0.0  # what H0 says the estimate is of
    terms: tuple[float, ...] = ()  # the standard error; or the two mean squares


def _of_estimate(
    estimate: float, null: float, error: float, df: float | None, sd: float, question: Question
) -> Outcome:
    """A z test, or with `df` a t test. The effect is Cohen's d."""
    law, statistic = laws.student(df) if df else laws.normal(0, 1), (estimate - null) / error
    above, below = law.above([statistic, -statistic])
    p = {"greater": above, "less": below, "two-sided": 2 * min(above, below)}[question.alternative]
    up, down = error * law.upper_quantile(question.tails)
    interval = float(estimate - down), float(estimate + up)
    return Outcome(
        statistic,
        float(p),
        law,
        (df,) if df else (),
        estimate,
        interval,
        (estimate - null) / sd,
        null,
        (error,),
    )


def one_mean(sample: Summary, null: float, question: Question, sigma: float | None = None) -> Outcome:
    sd = sigma or sample.sd
    return _of_estimate(
        sample.mean, null, sd / np.sqrt(sample.n), None if sigma else sample.n - 1, sd, question
    )


def welch_error(first: Summary, second: Summary) -> tuple[Any, Any]:
    """The standard error of the difference and Satterthwaite's degrees of freedom. Takes arrays too."""
    one, two = first.sd**2 / first.n, second.sd**2 / second.n
    share = one / (one + two)
    return np.sqrt(one + two), 1 / (share**2 / (first.n - 1) + (1 - share) ** 2 / (second.n - 1))


def welch(first: Summary, second: Summary, null: float, question: Question) -> Outcome:
    error, df = welch_error(first, second)
    sd = np.sqrt((first.sd**2 + second.sd**2) / 2)
    return _of_estimate(first.mean - second.mean, null, error, df, sd, question)


def binomial(successes: int, n: int, chance: float, question: Question) -> Outcome:
    """Exact. The effect is Cohen's h."""
    p = stats.binomtest(successes, n, chance, question.alternative).pvalue
    interval = chance_interval(successes, n - successes, *question.tails[::-1])
    effect = 2 * (np.arcsin(np.sqrt(successes / n)) - np.arcsin(np.sqrt(chance)))
    return Outcome(successes, float(p), laws.binomial(n, chance), (), successes / n, interval, effect, chance)


def extremeness(law: laws.Law, counts: Floats, alternative: str) -> Floats:
    """The p-value that each count would get. For two sides, `counts` must cover nearly all of the law."""
    if alternative != "two-sided":
        return law.above(counts - 1) if alternative == "greater" else law.at_most(counts)
    mass = law.density(counts)
    ordered = np.sort(mass)
    return ordered.cumsum()[np.searchsorted(ordered, mass * (1 + TIE), side="right") - 1] / mass.sum()


def _noncentrality(cdf: Callable[[float], float], start: float, alpha: float) -> Floats:
    """The interval of noncentralities under which the observed statistic is in neither tail."""

    def solve(share: float) -> float:
        def excess(shift: float) -> float:
            return float(np.nan_to_num(cdf(shift))) - share

        high = start + 10
        while excess(high) > 0:
            high *= 2
        return optimize.brentq(excess, 0, high, rtol=1e-8) if excess(0) > 0 else 0.0

    return np.array([solve(1 - alpha / 2), solve(alpha / 2)])


def anova(groups: Sequence[Summary], alpha: float) -> Outcome:
    """One way. The estimate and the effect are eta squared."""
    n, means, sds = np.transpose(groups)
    between, within = n @ (means - np.average(means, weights=n)) ** 2, (n - 1) @ sds**2
    df = len(groups) - 1, n.sum() - len(groups)
    squares = between / df[0], within / df[1]
    statistic, law, share = squares[0] / squares[1], laws.fisher(*df), between / (between + within)
    interval = share, share
    if statistic * df[0] < 1e9:  # beyond this the series is too slow, and the groups all but separate
        shifts = _noncentrality(lambda shift: special.ncfdtr(*df, shift, statistic), statistic * df[0], alpha)
        interval = tuple(shifts / (shifts + n.sum()))
    return Outcome(statistic, float(law.above(statistic)), law, df, share, interval, share, terms=squares)


def expected_under_null(counts: Floats) -> Floats:
    """Independence for a table; equal chances for a single row."""
    return expected_counts(counts) if len(counts) > 1 else np.full(counts.shape, counts.mean())


def chi_square(counts: Floats, alpha: float) -> Outcome:
    """Pearson's, with no continuity correction. The estimate and the effect are Cramér's V."""
    expected, (rows, columns) = expected_under_null(counts), counts.shape
    statistic, df = float(((counts - expected) ** 2 / expected).sum()), max(rows - 1, 1) * (columns - 1)
    most = counts.sum() * ((min(rows, columns) if rows > 1 else columns) - 1)
    shifts = _noncentrality(lambda shift: special.chndtr(statistic, df, shift), statistic, alpha)
    low, high = np.minimum(np.sqrt(shifts / most), 1)
    law, v = laws.chi_square(df), np.sqrt(statistic / most)
    return Outcome(statistic, float(law.above(statistic)), law, (df,), v, (low, high), v)


def shuffled_differences(values: Floats, first_size: int, shuffles: int, seed: int) -> Iterator[Floats]:
    """Blocks of differences in means, with the group labels dealt at random."""
    random, centred, n = np.random.default_rng(seed), values - values.mean(), len(values)
    block = SHUFFLED_AT_ONCE // n + 1
    for start in range(0, shuffles, block):
        dealt = random.permuted(np.broadcast_to(centred, (min(block, shuffles - start), n)), axis=1)
        sums = dealt[:, :first_size].sum(axis=1)
        yield sums / first_size + sums / (n - first_size)


def as_extreme(values: Floats, observed: float, alternative: str) -> Any:
    slack = TIE * max(abs(observed), float(np.abs(values).max()))
    if alternative == "two-sided":
        return np.abs(values) >= abs(observed) - slack
    return values >= observed - slack if alternative == "greater" else values <= observed + slack


def permutation(first: Summary, second: Summary, differences: Floats, question: Question) -> Outcome:
    """The observed dealing counts as one of the shuffles, so p is never 0. The interval is Welch's."""
    outcome = welch(first, second, 0.0, question)
    count = int(as_extreme(differences, outcome.estimate, question.alternative).sum())
    p = (count + 1) / (len(differences) + 1)
    return replace(outcome, statistic=outcome.estimate, p=p, df=(), terms=(count, len(differences)))
