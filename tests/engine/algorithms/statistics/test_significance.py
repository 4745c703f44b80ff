from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats import power as reference_power
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_effectsize
from statsmodels.stats.weightstats import ztest

from engine.algorithms.statistics import multiplicity, significance
from engine.algorithms.statistics.power import Design
from engine.algorithms.statistics.significance import Question, Summary

STATSMODELS_SIDES = {"two-sided": "two-sided", "greater": "larger", "less": "smaller"}
sides = pytest.mark.parametrize("side", STATSMODELS_SIDES)
A, B, C = (np.random.default_rng(n).normal(mean, sd, n) for mean, sd, n in [(1, 1, 9), (0, 2, 14), (2, 1, 6)])


def assert_same(outcome, reference):
    assert (outcome.statistic, outcome.p, *outcome.df) == pytest.approx(
        (reference.statistic, reference.pvalue, reference.df)
    )
    assert outcome.interval == pytest.approx(reference.confidence_interval(0.9))


@sides
def test_tests_of_means_match_the_libraries(side):
    question, a, b = Question(side, 0.1), Summary.of(A), Summary.of(B)
    assert_same(significance.one_mean(a, 0.4, question), stats.ttest_1samp(A, 0.4, alternative=side))
    assert_same(
        significance.welch(a, b, 0, question), stats.ttest_ind(A, B, equal_var=False, alternative=side)
    )
    z = significance.one_mean(a, 0.4, question, sigma=a.sd)
    assert (z.statistic, z.p) == pytest.approx(ztest(A, value=0.4, alternative=STATSMODELS_SIDES[side]))
    assert z.effect == pytest.approx((A.mean() - 0.4) / A.std(ddof=1))


@sides
def test_binomial_test_and_its_shading_match_scipy(side):
    references = [stats.binomtest(k, 12, 0.3, side) for k in range(13)]
    outcome = significance.binomial(7, 12, 0.3, Question(side, 0.1))
    assert outcome.interval == pytest.approx(references[7].proportion_ci(0.9))
    assert outcome.effect == pytest.approx(proportion_effectsize(7 / 12, 0.3))
    shaded = significance.extremeness(outcome.law, np.arange(13), side)
    np.testing.assert_allclose(shaded, [each.pvalue for each in references])


def test_anova_matches_scipy_and_its_interval_leaves_the_statistic_in_each_tail():
    outcome = significance.anova([Summary.of(each) for each in (A, B - 3, C)], 0.1)
    assert (outcome.statistic, outcome.p) == pytest.approx(stats.f_oneway(A, B - 3, C))
    shares = np.array(outcome.interval)
    np.testing.assert_allclose(
        stats.ncf.cdf(outcome.statistic, 2, 26, 29 * shares / (1 - shares)), [0.95, 0.05], 1e-5
    )


def test_chi_square_matches_scipy():
    counts = np.array([[30, 10, 8], [12, 25, 20]])
    outcome, reference = (
        significance.chi_square(counts, 0.1),
        stats.chi2_contingency(counts, correction=False),
    )
    assert (outcome.statistic, outcome.p, *outcome.df) == pytest.approx(reference[:3])
    assert outcome.effect == pytest.approx(stats.contingency.association(counts))
    shifts = np.square(outcome.interval) * counts.sum()
    np.testing.assert_allclose(stats.ncx2.cdf(outcome.statistic, 2, shifts), [0.95, 0.05], 1e-5)
    single = significance.chi_square(counts[:1], 0.1)
    assert (single.statistic, single.p) == pytest.approx(stats.chisquare(counts[0]))


@sides
def test_shuffling_approaches_the_exact_permutation_test(side):
    first, second = np.array([1.0, 2, 2, 4, 5]), np.array([0.0, 1, 1, 2, 3])  # with ties
    shuffled = np.concatenate([*significance.shuffled_differences(np.r_[first, second], 5, 20_000, 0)])
    outcome = significance.permutation(Summary.of(first), Summary.of(second), shuffled, Question(side, 0.05))
    exact = stats.permutation_test((first, second), lambda x, y: x.mean() - y.mean(), alternative=side)
    assert outcome.p == pytest.approx(exact.pvalue, abs=0.012)


@sides
@pytest.mark.parametrize(
    ("test", "reference"),
    [
        ("z", reference_power.normal_power),
        ("t", reference_power.TTestPower().power),
        ("two-sample", reference_power.TTestIndPower().power),
    ],
)
def test_power_matches_statsmodels_and_the_size_needed_is_the_least(test, reference, side):
    design = Design(test, side, -0.3 if side == "less" else 0.3, 20, 0.05)
    assert design.power == pytest.approx(
        reference(design.effect, 20, 0.05, alternative=STATSMODELS_SIDES[side])
    )
    n = design.needed(0.8)
    assert replace(design, n=n - 1).power < 0.8 <= replace(design, n=n).power
    assert replace(design, effect=0).power == pytest.approx(0.05)
    assert replace(design, effect=0).needed(0.8) == np.inf


@pytest.mark.parametrize(
    ("ours", "theirs"), [("bonferroni", "bonferroni"), ("holm", "holm"), ("bh", "fdr_bh")]
)
def test_corrections_match_statsmodels(ours, theirs):
    p = next(multiplicity.studies(40, 15, 3.0, 5, 0))
    ordered = np.sort(p[0].round(3))  # with ties
    np.testing.assert_allclose(multiplicity.adjusted(ordered, ours), multipletests(ordered, method=theirs)[1])
    rejected = multipletests(p[3], 0.05, theirs)[0]
    found = multiplicity.discoveries(p, 15, 0.05)[multiplicity.PROCEDURES.index(ours), :, 3]
    assert found.tolist() == [rejected[:15].sum(), rejected[15:].sum()]


def test_simulated_error_rates_agree_with_theory():
    repeats = 20_000
    false = multiplicity.discoveries(np.vstack([*multiplicity.studies(10, 0, 0, repeats, 0)]), 0, 0.05)[:, 1]
    for procedure, count in zip(multiplicity.PROCEDURES, false, strict=True):
        risk = multiplicity.family_error(procedure, 10, 0.05)
        assert np.mean(count > 0) == pytest.approx(risk, abs=4 * stats.sem(count > 0))
    true, false = multiplicity.discoveries(next(multiplicity.studies(20, 8, 3, 10_000, 1)), 8, 0.05)[-1]
    shares = false / np.maximum(true + false, 1)
    assert shares.mean() == pytest.approx(0.05 * 12 / 20, abs=4 * stats.sem(shares))
    minima = multiplicity.smallest_null_p(np.array([1, 4, 10]), repeats, 2)
    np.testing.assert_allclose((minima <= 0.05).mean(axis=0), 1 - 0.95 ** np.array([1, 4, 10]), atol=0.012)
