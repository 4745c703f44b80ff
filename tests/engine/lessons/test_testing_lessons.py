"""Lecture 5: significance, power, the MAP rule, likelihood ratios and multiple testing."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import engine

RNG = np.random.default_rng(0)
STUDY = pd.DataFrame(
    {
        "after": RNG.normal(0.6, 1, 60),
        "before": np.r_[np.nan, RNG.normal(0, 1, 59)],
        "well": RNG.choice(["no", "yes"], 60),
        "site": [*"ABC"] * 20,
        "arm": ["drug", "placebo"] * 30,
    }
)
WELL = int((STUDY.well == "yes").sum())


def by(name, column="after"):
    return [part.dropna() for _value, part in STUDY[column].groupby(STUDY[name])]


def plot(result, title):
    return result.run.compute(result.run.lesson.plots[title])


def area(polygon):
    return abs(np.trapezoid(polygon.y, polygon.x))


@pytest.mark.parametrize(
    ("settings", "reference"),
    [
        ({}, stats.ttest_ind(*by("arm"), equal_var=False)),
        ({"group": "site"}, stats.f_oneway(*by("site"))),
        ({"group": "site", "compare": ["C", "A"]}, stats.ttest_ind(*by("site")[::-2], equal_var=False)),
        ({"test": "t", "null": 0.5}, stats.ttest_1samp(STUDY.after, 0.5)),
        ({"test": "paired"}, stats.ttest_rel(STUDY.after[1:], STUDY.before[1:])),
        ({"column": "well"}, stats.chi2_contingency(pd.crosstab(STUDY.well, STUDY.arm), correction=False)),
        ({"column": "site", "group": ""}, stats.chisquare(STUDY.site.value_counts())),
        ({"column": "well", "group": "", "test": "chi-square"}, stats.chisquare(STUDY.well.value_counts())),
        ({"column": "well", "group": ""}, (WELL, stats.binomtest(WELL, 60).pvalue)),
        ({"n": 16, "mean": 1, "test": "z", "sigma": 2}, (2, 2 * stats.norm.sf(2))),
        ({"summaries": "12, 5, 2; 9, 3, 1"}, stats.ttest_ind_from_stats(5, 2, 12, 3, 1, 9, equal_var=False)),
        ({"counts": "8, 12; 20, 7"}, stats.chi2_contingency([[8, 12], [20, 7]], correction=False)),
        ({"n": 20, "successes": 3, "chance": 0.4}, (3, stats.binomtest(3, 20, 0.4).pvalue)),
    ],
)
def test_columns_and_typed_figures_reach_the_right_test(settings, reference):
    facts = engine.run("significance", STUDY, **settings).facts
    assert (facts["statistic"], facts["p_value"]) == pytest.approx(reference[:2])
    assert facts["verdict"] == ("reject" if reference[1] <= 0.05 else "fail to reject")


@pytest.mark.parametrize("settings", [{}, {"alternative": "less"}, {"test": "anova"}])
def test_the_shaded_area_is_the_p_value(settings):
    result = engine.run("significance", **settings)
    assert area(plot(result, "Null distribution").marks[1]) == pytest.approx(
        result.facts["p_value"], abs=0.01
    )


def test_at_the_end_of_the_interval_p_is_alpha():
    end = engine.run("significance", alpha=0.1).facts["interval"][1]
    assert engine.run("significance", null=end).facts["p_value"] == pytest.approx(0.1)


def test_one_side_halves_the_p_value_and_flips_the_verdict(preset):
    two, one = preset("significance", "coin").facts, preset("significance", "one-sided").facts
    assert round(two["p_value"], 3) == 0.057 and one["p_value"] == pytest.approx(two["p_value"] / 2)
    assert (two["verdict"], one["verdict"]) == ("fail to reject", "reject")


def test_a_tiny_effect_is_significant_in_a_huge_study(preset):
    facts = preset("significance", "tiny-effect").facts
    assert facts["p_value"] < 1e-4 and 2 < 60 * facts["estimate"] < 4 and facts["effect_size"] < 0.05


def test_shuffling_agrees_with_welch(preset):
    welch = engine.run("significance").facts["p_value"]
    assert preset("significance", "shuffle").facts["p_value"] == pytest.approx(welch, abs=0.015)


def test_a_p_value_is_never_shown_as_zero():
    assert "p < 1e-300" in engine.run("significance", n=10**6, mean=5, sd=1).facts["summary"]


@pytest.mark.parametrize(
    ("settings", "notice"),
    [
        ({"counts": "1, 4; 5, 2"}, "4 of 4 expected counts"),
        ({"summaries": "9, 1, 1; 9, 2, 1; 9, 3, 5"}, "equal spreads"),
        ({"summaries": "9, 1, 0; 9, 2, 1"}, "constant"),
        ({"test": "z"}, "known σ"),
    ],
)
def test_unmet_assumptions_are_said(settings, notice):
    assert any(notice in each for each in engine.run("significance", **settings).notices)


@pytest.mark.parametrize(
    ("lesson", "table", "settings", "reason"),
    [
        ("significance", STUDY, {"test": "welch", "group": "site"}, "“site” is “C” in row 3"),
        ("significance", STUDY, {"test": "t", "column": "well"}, "does not hold numbers"),
        ("significance", STUDY.assign(after=2.5), {"column": "after"}, "does not vary"),
        ("significance", None, {"counts": "1.5, 2"}, "whole numbers"),
        ("multiple-testing", pd.DataFrame({"p": [0.2, 1.5, 0.1]}), {}, "“p” is “1.5” in row 2"),
        ("multiple-testing", STUDY, {"group": "site"}, "“site” is “C” in row 3"),
        ("bayes-test", None, {"law": "binomial", "observation": 11}, "No hypothesis could give"),
        ("bayes-test", None, {"priors": [1, 2]}, "each of the 3 hypotheses"),
        ("lrt", None, {"mean1": 0}, "the same distribution"),
        ("power", None, {"test": "t", "n": 1}, "at least 2"),
    ],
)
def test_what_a_test_cannot_take_is_refused(lesson, table, settings, reason):
    with pytest.raises(engine.InputError, match=reason):
        engine.run(lesson, table, **settings)


def test_low_power_strict_levels_and_small_effects(preset):
    usual = engine.run("power").facts
    assert preset("power", "low-power").facts["power"] == pytest.approx(0.25, abs=0.01)
    assert (
        round(usual["type_2_error"], 2) == 0.2 and preset("power", "strict-level").facts["type_2_error"] > 0.7
    )
    assert preset("power", "half-effect").facts["power"] == pytest.approx(usual["power"])


def test_shaded_errors_have_their_areas_and_the_critical_value_follows_a_drag():
    result = engine.run("power", test="t", alternative="two-sided")
    errors = plot(result, "Two kinds of error")
    expected = [result.facts[name] for name in ("power", "type_2_error", "type_1_error")]
    assert [area(mark) for mark in errors.marks[:3]] == pytest.approx(expected, abs=0.003)
    dragged = engine.run("power", test="t", alternative="two-sided", **errors.handles[1].changes(-1.5))
    assert dragged.facts["critical"] == pytest.approx(1.5, abs=0.03)


def test_a_prior_moves_the_boundary(preset):
    equal, tilted = preset("bayes-test", "equal").facts, preset("bayes-test", "prior").facts
    assert equal["boundaries"] == pytest.approx([1]) and equal["error"] == pytest.approx(stats.norm.sf(1))
    assert tilted["boundaries"] == pytest.approx([1 + np.log(9) / 2])
    assert (equal["decision"], tilted["decision"]) == ("H1", "H0")


def test_counts_are_decided_in_runs(preset):
    facts = preset("bayes-test", "coins").facts
    likelihoods = stats.binom.pmf(np.arange(11)[:, None], 10, [0.3, 0.5, 0.8])
    assert facts["boundaries"] == (np.flatnonzero(np.diff(likelihoods.argmax(axis=1))) + 0.5).tolist()
    assert facts["posterior"] == pytest.approx(likelihoods[7] / likelihoods[7].sum())


def test_unequal_variances_give_a_two_sided_region(preset):
    facts = preset("lrt", "variances").facts
    low, high = ends = facts["boundaries"]
    assert " or " in facts["region"] and stats.norm.cdf(low) + stats.norm.sf(high) == pytest.approx(0.05)
    np.testing.assert_allclose(stats.norm.pdf(ends, 0.5, 2.5) / stats.norm.pdf(ends), facts["xi"])


def test_counts_report_the_level_really_attained(preset):
    strict, lax = preset("lrt", "discrete").facts, preset("lrt", "discrete", alpha=0.055).facts
    assert strict["region"] == "x ≥ 9"
    assert (strict["type_1_error"], lax["type_1_error"]) == pytest.approx((11 / 1024, 56 / 1024))


def test_a_threshold_of_one_is_the_map_rule(preset):
    def total(**changes):
        facts = preset("lrt", "even", **changes).facts
        return facts["type_1_error"] + facts["type_2_error"]

    assert total() == pytest.approx(2 * preset("bayes-test", "equal").facts["error"])
    assert total() < min(total(xi=0.9), total(xi=1.1))


def test_naive_testing_against_bonferroni(preset):
    naive, strict = preset("multiple-testing", "naive").facts, preset("multiple-testing", "bonferroni").facts
    assert naive["mean_false_positives"] == pytest.approx(5, abs=0.3) and naive["simulated_fwer"] > 0.98
    assert strict["fwer"] < 0.05 and strict["simulated_fwer"] == pytest.approx(strict["fwer"], abs=0.03)
    assert round(engine.run("multiple-testing", tests=10).facts["fwer"], 3) == 0.401


def test_benjamini_hochberg_finds_more_at_a_bounded_share_of_false_finds(preset):
    bh, strict = (preset("multiple-testing", "bh", procedure=each).facts for each in ("bh", "bonferroni"))
    assert bh["power"] > 2 * strict["power"] and bh["fdr"] == pytest.approx(0.045, abs=0.007)


def test_one_test_per_feature_is_welchs(preset):
    result = preset("multiple-testing", "features")
    *features, diagnosis = sorted(result.run.table.columns, key=lambda each: each.is_coded)
    x = np.transpose([each.values for each in features])
    p = stats.ttest_ind(x[diagnosis.values == 0], x[diagnosis.values == 1], equal_var=False).pvalue
    np.testing.assert_allclose(result.run["family"].p, np.sort(p))
    assert result.facts["tests"] == 30
    assert result.facts["rejected"] == multipletests(p, method="holm")[0].sum() > 15


def test_adjusted_p_values_return_to_their_rows():
    p = pd.Series([0.04, np.nan, 0.001, 0.3, 0.02])
    rows = engine.run("multiple-testing", p.to_frame("p value"), procedure="bh").rows.dropna()
    rejected, expected = multipletests(p.dropna(), method="fdr_bh")[:2]
    assert rows.index.tolist() == [0, 2, 3, 4]
    np.testing.assert_allclose(rows["adjusted p"], expected)
    np.testing.assert_array_equal(rows["rejected"] == "yes", rejected)
