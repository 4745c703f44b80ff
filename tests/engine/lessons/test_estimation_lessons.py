"""Lectures 3 and 4: maximum likelihood, the bias of estimators, and Bayesian updating."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import engine
from engine.runtime.fields import fields_of
from engine.runtime.result import Result


def column(*values):
    return pd.DataFrame({"x": values})


def test_seven_heads_in_ten_do_not_rule_out_a_fair_coin(preset):
    facts = preset("mle", "coin").facts
    assert facts["p"] == 0.7 and facts["interval"][0] < 0.4
    assert facts["guess_log_likelihood"] == pytest.approx(10 * np.log(0.5))


def test_uniform_likelihood_jumps_at_the_largest_value(preset):
    result = preset("mle", "uniform")
    largest = result.run["observed"].values.max()
    below, above = (preset("mle", "uniform", guess=largest + step).facts for step in (-0.01, 0.01))
    assert result.facts["upper"] == largest
    assert -np.inf == below["guess_log_likelihood"] < above["guess_log_likelihood"] < above["log_likelihood"]


def test_normal_estimates_divide_by_n_and_typed_figures_agree(preset):
    result = preset("mle", "normal")
    x = result.run["observed"].values
    typed = engine.run("mle", distribution="normal", n=len(x), mean=x.mean(), sd=x.std(ddof=1))
    for facts in result.facts, typed.facts:
        assert (facts["mean"], facts["sd"]) == pytest.approx(stats.norm.fit(x))
        assert facts["log_likelihood"] == pytest.approx(stats.norm.logpdf(x, x.mean(), x.std()).sum())


def test_the_wrong_law_leaves_the_line_and_is_reported(preset):
    result = preset("mle", "wrong-law")
    dots = result.run.compute(result.run.lesson.plots["Q-Q plot"]).marks[-1]
    assert dots.y[-10] > 2 * dots.x[-10]
    assert any("times the mean" in notice for notice in result.notices)


def test_a_million_observations_do_not_underflow():
    table = pd.DataFrame({"x": np.random.default_rng(0).exponential(2, 10**6)})
    facts = engine.run("mle", table, distribution="exponential").facts
    assert facts["log_likelihood"] == pytest.approx(-1e6 * (np.log(table.x.mean()) + 1))
    result = engine.run("bayes", table, model="gamma-exponential")
    assert result.facts["map"] == pytest.approx(facts["rate"], rel=1e-5)
    curves = result.run.compute(result.run.lesson.plots["Posterior"]).marks[:4]
    assert all(np.isfinite(curve.y).all() for curve in curves) and curves[2].y.max() > 100


@pytest.mark.parametrize(
    ("lesson", "settings", "values", "offender"),
    [
        ("mle", {"distribution": "exponential"}, (1.5, 4, -2, -3), "“-2” in row 3"),
        ("mle", {"distribution": "uniform"}, (1.5, np.nan, 4, -2), "“-2” in row 4"),
        ("mle", {"distribution": "poisson"}, (1, 2.5, 7), "“2.5” in row 2"),
        ("mle", {"distribution": "binomial", "trials": 5}, (1, 6, 3), "“6” in row 2"),
        ("mle", {"distribution": "bernoulli"}, (0, 1, 1, 2), "“2” in row 4"),
        ("bayes", {"model": "gamma-poisson"}, (4, 1, -1), "“-1” in row 3"),
        ("bayes", {"model": "gamma-exponential"}, (-0.5, 1, 3), "“-0.5” in row 1"),
    ],
)
def test_data_outside_the_support_is_refused_by_row(lesson, settings, values, offender):
    with pytest.raises(engine.InputError, match=f"“x” is {offender}"):
        engine.run(lesson, column(*values), column="x", **settings)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({"distribution": "bernoulli", "n": 5, "successes": 6}, "6 successes in 5"), ({"mean": -1}, "negative")],
)
def test_impossible_figures_are_refused(settings, reason):
    with pytest.raises(engine.InputError, match=reason):
        engine.run("mle", **settings)


def test_the_model_and_its_form_suit_the_column():
    def fields(result):
        run = result.run
        return {each.name for each in fields_of(run.lesson.parameters, run.values, run.table, run.ask)}

    tosses, heights = column(*"HTTHTTTH"), column(1.7, 1.6, 1.85, 1.7, 1.5)
    assert engine.run("mle", tosses).facts["p"] == engine.run("bayes", tosses).facts["mle"] == 5 / 8
    assert engine.run("mle", heights).facts["mean"] == pytest.approx(1.67)
    assert engine.run("bayes", heights).facts["map"] == pytest.approx(1.67, abs=0.02)
    assert fields(engine.run("bayes", tosses)) & {"prior_a", "prior_mean"} == {"prior_a"}
    assert fields(engine.run("bayes", heights)) & {"prior_a", "prior_mean"} == {"prior_mean"}


@pytest.mark.parametrize("model", ["gamma-exponential", "normal-normal"])
@pytest.mark.parametrize("unit", [1e-4, 1e5])
def test_the_stand_in_prior_is_mild_in_any_unit(model, unit):
    facts = engine.run("bayes", column(*unit * np.arange(1.5, 21)), model=model).facts
    assert facts["map"] == pytest.approx(facts["mle"], rel=0.1)


def test_the_frequency_is_unbiased_and_converges(preset):
    few, many = (preset("estimator-bias", "frequency", n=n).facts for n in (10, 100))
    for facts in few, many:
        assert facts["exact_bias"] == 0 and abs(facts["bias"]) < 3 * facts["bias_error"]
    assert few["variance"] / many["variance"] == pytest.approx(10, rel=0.15)


@pytest.mark.parametrize(("name", "bias"), [("variance", -2 / 3), ("maximum", -2 / 6), ("rate", 2 / 4)])
def test_biased_estimators_and_their_corrections(preset, name, bias):
    plain, corrected = (preset("estimator-bias", name, corrected=each).facts for each in (False, True))
    assert plain["exact_bias"] == pytest.approx(bias)
    assert abs(plain["bias"] - bias) < 4 * plain["bias_error"] < abs(bias)
    assert abs(corrected["bias"]) < 4 * corrected["bias_error"]


def test_a_long_simulation_offers_partial_pictures():
    run, sizes = engine.run("estimator-bias").run, []

    def watch(done, draft):
        if draft:
            sizes.append(len(draft()["estimates"]))

    Result(replace(run, values={**run.values, "repeats": 25_000}, watcher=watch))
    assert 0 < sizes[0] < sizes[-1] == 25_000


def test_a_flat_prior_makes_the_map_the_mle(preset):
    facts = preset("bayes", "flat").facts
    assert facts["map"] == facts["mle"] != facts["posterior_mean"]


def test_data_swamp_a_prior_that_a_few_tosses_barely_move(preset):
    few, many = preset("bayes", "stubborn").facts, preset("bayes", "swamped").facts
    assert few["mle"] == 0.7 and few["map"] == pytest.approx(16 / 58)
    assert few["interval"] == pytest.approx(stats.beta.interval(0.95, 17, 43))
    assert abs(many["map"] - many["mle"]) < 0.02


def test_a_normal_posterior_is_a_narrower_compromise(preset):
    result = preset("bayes", "compromise")
    mean, sd = result.facts["posterior"]
    assert 164 < mean < result.facts["mle"]
    assert sd < min(2, stats.sem(result.run["observed"].values))


def test_playback_adds_one_observation_at_a_time():
    run = engine.run("bayes").run
    tosses = run["observed"].values
    for step in 0, 1, 7:
        heads = tosses[:step].sum()
        assert Result(replace(run, step=step)).facts["posterior"] == [4 + heads, 8 + step - heads]
