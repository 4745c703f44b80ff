"""Runs the chosen significance test, and says which of its assumptions the data do not meet."""

from dataclasses import replace
from typing import Annotated, get_args

import numpy as np

from engine.algorithms.statistics import significance
from engine.algorithms.statistics.significance import Outcome, Question
from engine.arrays import Floats
from engine.errors import Fix, InputError
from engine.runtime.parameters import Integer, Number, Seed
from engine.runtime.reporting import checkpoint, inform, warn
from engine.stages.evidence import ONE_MEAN, TESTS, Evidence, for_tests
from engine.stages.hypotheses import SIDES, Alpha
from engine.stages.observations import KNOWN_SD
from engine.text import _

ONE_TAILED = ("anova", "chi-square")
MOST_SHUFFLED = 500_000_000
FEWEST_EXPECTED = 5


def _plausible_nulls(outcome: Outcome) -> tuple[float, float]:
    reach = 5 * (outcome.terms or (1.0,))[0]
    return outcome.estimate - reach, outcome.estimate + reach


NULL = Number(
    _("Value under H0"), _("The mean, or the difference in means, that the null hypothesis claims."),
    low=-2, high=2, minimum=-1e100, maximum=1e100, span=_plausible_nulls,
)  # fmt: skip
CHANCE = Number(
    _("p under H0"), _("The chance of success that the null hypothesis claims."),
    low=0.01, high=0.99, minimum=1e-9, maximum=1 - 1e-9,
)  # fmt: skip
SIGMA = replace(KNOWN_SD, when=lambda test: test == "z")
SHUFFLES = Integer(
    _("Shuffles"), _("How many times the group labels are dealt at random."),
    low=99, high=20_000, minimum=19, maximum=1e6, log=True, when=lambda test: test == "permutation",
)  # fmt: skip
Sides = Annotated[str, for_tests(SIDES, *(test for test in TESTS if test not in ONE_TAILED))]
ShuffleSeed = Annotated[int, replace(get_args(Seed)[1], when=lambda test: test == "permutation")]


def question(test: str, *, alternative: Sides = "two-sided", alpha: Alpha = 0.05) -> Question:
    if test in ONE_TAILED and alternative != "two-sided":
        inform(_("this test has no sides to choose"))
    return Question("greater" if test in ONE_TAILED else alternative, alpha)


def shuffled(
    test: str, evidence: Evidence, *, shuffles: Annotated[int, SHUFFLES] = 4999, seed: ShuffleSeed = 0
) -> Floats:
    if test != "permutation" or evidence.observed is None:
        return np.empty(0)
    values = evidence.observed.values
    if len(values) * shuffles > MOST_SHUFFLED:
        raise InputError(
            _(
                "{rows:,} rows allow at most {most:,} shuffles.",
                rows=len(values),
                most=MOST_SHUFFLED // len(values),
            ),
            Fix(_("Use Welch's t test"), {"test": "welch"}),
        )
    blocks: list[Floats] = []
    for block in significance.shuffled_differences(values, int(evidence.summaries[0].n), shuffles, seed):
        blocks.append(block)
        checkpoint(sum(map(len, blocks)) / shuffles, lambda: np.concatenate(blocks))
    return np.concatenate(blocks)


def _check_spread(test: str, evidence: Evidence) -> None:
    sizes, _means, sds = np.transpose(evidence.summaries)
    if (sizes.max() if test == "anova" else sizes.min()) < 2:
        raise InputError(_("This test needs at least 2 observations in each group."))
    if not sds.any():
        raise InputError(
            _("“{name}” does not vary, or not within groups, so it cannot be tested.", name=evidence.name)
        )
    sds = sds[sizes > 1]
    if test == "anova" and sds.max() > 2 * sds.min():
        warn(_("ANOVA assumes equal spreads, but one group's sd is over twice another's."))
    elif not sds.all():
        warn(_("One group is constant, so the test's assumptions do not hold."))


def _check_shape(evidence: Evidence) -> None:
    if evidence.observed and min(each.n for each in evidence.summaries) < 30:
        means = np.array([each.mean for each in evidence.summaries])
        residuals = evidence.observed.values - means[evidence.grouping.codes if evidence.grouping else 0]
        if residuals.any() and abs(np.mean((residuals / residuals.std()) ** 3)) > 1.5:
            warn(_("The sample is small and strongly skewed, while this test assumes normal data."))


def outcome(
    test: str,
    evidence: Evidence,
    question: Question,
    shuffled: Floats,
    *,
    null: Annotated[float, for_tests(NULL, "welch", *ONE_MEAN)] = 0.0,
    chance: Annotated[float, for_tests(CHANCE, "binomial")] = 0.5,
    sigma: Annotated[float | None, SIGMA] = None,
) -> Outcome:
    counts, groups = evidence.counts, evidence.summaries
    if null and test not in ("welch", *ONE_MEAN):
        inform(_("this test takes no value under H0"))
    if test == "binomial":
        return significance.binomial(int(counts[0, 1]), int(counts.sum()), chance, question)
    if test == "chi-square":
        if small := np.count_nonzero(significance.expected_under_null(counts) < FEWEST_EXPECTED):
            warn(
                _(
                    "{small} of {cells} expected counts are under 5, so the p-value is only rough.",
                    small=small,
                    cells=counts.size,
                )
            )
        return significance.chi_square(counts, question.alpha)
    if test != "z" or sigma is None:
        _check_spread(test, evidence)
    if test == "permutation":
        inform(_("the interval is Welch's"))
        return significance.permutation(groups[0], groups[1], shuffled, question)
    _check_shape(evidence)
    if test == "anova":
        return significance.anova(groups, question.alpha)
    if test == "welch":
        return significance.welch(groups[0], groups[1], null, question)
    if test == "z" and sigma is None:
        warn(
            _("A z test needs a known σ; the sample's {sd:.3g} stands in for it.", sd=groups[0].sd),
            Fix(_("Use a one-sample t test"), {"test": "t"}),
        )
    return significance.one_mean(groups[0], null, question, (sigma or groups[0].sd) if test == "z" else None)


VERDICT = (question, shuffled, outcome)
