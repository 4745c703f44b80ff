"""Least squares, its penalties and their geometry, and bias against variance."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LassoCV, lars_path
from sklearn.model_selection import PredefinedSplit
from sklearn.preprocessing import scale

import engine
from engine.algorithms.evaluation.folds import deal_folds
from engine.algorithms.regression.geometry import Bowl
from engine.data.table import Column, Table
from engine.stages.regressor import default_response


def matrix(table):
    return scale(np.column_stack([column.values for column in table.with_role("feature")]))


def test_the_coefficient_table_matches_statsmodels():
    random = np.random.default_rng(0)
    x, group = random.uniform(3, 9, 50), random.choice(list("abc"), 50)
    frame = pd.DataFrame({"x": x, "group": group, "y": x**2 + (group == "b") + random.normal(size=50)})
    result = engine.run("regression", frame, degree=3)
    peer = sm.OLS(frame["y"], np.column_stack([x**0, x, group == "b", group == "c", x**2, x**3])).fit()
    estimates = result.run["estimates"]
    assert result.facts["terms"] == ["x", "group=b", "group=c", "x²", "x³"]
    np.testing.assert_allclose(
        [estimates.values, estimates.errors, estimates.p], [peer.params, peer.bse, peer.pvalues], 1e-6
    )
    assert result.facts["adjusted_r2"] == pytest.approx(peer.rsquared_adj)
    np.testing.assert_allclose(result.rows["residual"], peer.resid, atol=1e-8)
    np.testing.assert_allclose(result.predict(frame[["group", "x"]])["predicted"], peer.fittedvalues)
    left_out = peer.resid / (1 - peer.get_influence().hat_matrix_diag)
    error = engine.run("regression", frame, degree=3, validation="leave-one-out").facts["validation_error"]
    assert error == pytest.approx((left_out**2).mean())


def test_the_default_target_is_a_measurement():
    def named(**columns):
        return default_response(Table(tuple(Column.of_numbers(*each) for each in columns.items()))).name

    measured = np.random.default_rng(0).random(40)
    assert default_response(engine.sample("penguins")).name.startswith("body")
    assert named(age=measured, fare=measured, survived=measured > 0.5) == "fare"
    assert named(acid=measured, quality=(6 * measured).round()) == "quality"
    assert named(y=measured, x=measured) == "y"


def test_a_class_as_target_is_refused_with_a_way_out():
    with pytest.raises(engine.InputError) as refusal:
        engine.run("regression", engine.sample("iris"), target="species")
    assert refusal.value.fix.changes == {"target": "petal width"}


def test_a_copied_column_is_left_out_by_name():
    a, y = np.random.default_rng(0).normal(size=(2, 20))
    result = engine.run("regression", pd.DataFrame({"a": a, "twice": 2 * a, "y": y}))
    assert any("Left out" in notice and "twice" in notice for notice in result.notices)
    assert result.facts["coefficients"] == pytest.approx([np.polyfit(a, y, 1)[0], 0])


def test_the_degree_underfits_then_overfits(preset):
    line = preset("regression", "line").run["estimates"]
    assert abs(line.values[1] - 2) < line.reach * line.errors[1]
    assert preset("regression", "underfit").rows["residual"].autocorr() > 0.5
    cubic, wild = engine.run("regression").facts, preset("regression", "overfit").facts
    assert wild["r2"] > cubic["r2"] and wild["validation_error"] > 3 * cubic["validation_error"]


def test_the_lasso_drops_terms_in_the_order_of_lars():
    table = engine.sample("few-useful", width=8, size=100)
    path = lars_path(matrix(table), table["y"].values - table["y"].values.mean(), method="lasso")[2]
    order = np.argsort(-(path != 0).argmax(axis=1))
    assert engine.run("regularization", table).facts["drop_order"] == [f"x{each + 1}" for each in order]


def test_lambda_is_the_one_that_scikit_learn_picks_on_the_same_folds():
    run = engine.run("regularization", scale="none").run
    x = np.column_stack([column.values for column in run["features"]])
    peer = LassoCV(alphas=run["strengths"], cv=list(run["folds"]), tol=1e-7).fit(x, run["task"].y)
    assert run["strength"] == pytest.approx(peer.alpha_)
    np.testing.assert_allclose(run["model"].weights, peer.coef_, atol=1e-4)


def test_the_reported_error_chooses_lambda_without_the_rows_that_score_it():
    result = engine.run("regularization", scale="none")
    run, y = result.run, result.run["task"].y
    x, predicted = np.column_stack([column.values for column in run["features"]]), np.empty(len(y))
    for train, test in run["folds"]:
        inner = PredefinedSplit(deal_folds(np.zeros(len(train), int), 5, np.random.default_rng(0)))
        peer = LassoCV(alphas=run["strengths"], cv=inner, tol=1e-6).fit(x[train], y[train])
        predicted[test] = peer.predict(x[test])
    assert result.facts["validation_error"] == pytest.approx(((y - predicted) ** 2).mean(), rel=1e-3)
    assert result.facts["validation_error"] > run["curve"].validation.min()


def test_the_lasso_makes_zeros_and_keeps_the_true_features(preset):
    assert np.flatnonzero(preset("regularization", "zeros").facts["coefficients"]).tolist() == [0, 1, 2, 3]
    wide = np.abs(preset("regularization", "wide").facts["coefficients"])
    assert set(np.argsort(wide)[-4:]) == {0, 1, 2, 3}


def test_ridge_is_where_weight_decay_leads(preset):
    run = preset("regularization", "decay").run
    moments, weights, strength = run["problem"].moments, run["model"].weights, run["strength"]
    decayed = moments.gradient_steps(strength, moments.learning_rate(strength), 150)[-1]
    np.testing.assert_allclose(decayed, weights, atol=1e-3)
    assert weights.all() and np.linalg.norm(weights) < 0.7 * np.linalg.norm(run["path"][0])


def test_validation_error_falls_then_rises(preset):
    simpler, lowest = preset("regularization", "one-se"), engine.run("regularization").facts
    errors = simpler.run["curve"].validation
    assert min(errors[0], errors[-1]) > 1.2 * errors.min()
    assert simpler.facts["nonzero"] < lowest["nonzero"]


@given(st.floats(-3, 3), st.floats(-3, 3), st.floats(-0.95, 0.95), st.floats(0.05, 3))
def test_no_point_within_the_budget_has_a_lower_loss(w1, w2, correlation, budget):
    bowl, angles = Bowl(np.array([w1, w2]), correlation), np.linspace(0, 2 * np.pi, 2001)
    around = np.column_stack([np.cos(angles), np.sin(angles)])
    for order, solve in ((1, bowl.within_diamond), (2, bowl.within_disc)):
        best = solve(np.array([budget]))[0]
        border = budget * around / np.linalg.norm(around, order, axis=1, keepdims=True)
        assert np.linalg.norm(best, order) <= budget + 1e-9
        assert bowl.loss(best) <= bowl.loss(border).min() + 1e-9


def test_corners_make_zeros(preset):
    corner, edge, copies = (
        preset("penalty-geometry", name).facts for name in ("corner", "edge", "correlated")
    )
    assert corner["lasso_w2"] == 0 < corner["ridge_w2"]
    assert min(edge["lasso_w1"], edge["lasso_w2"]) > 0.3
    assert copies["lasso_w2"] == 0 and copies["ridge_w2"] > 0.8 * copies["ridge_w1"]
    bowl = Bowl(np.zeros(2), 0.6)
    for wedge in bowl.wedges(1.0, 2.0):
        optimum = np.array([0.2, 0.05, 0.75]) @ wedge
        np.testing.assert_array_equal(Bowl(optimum, 0.6).within_diamond(np.ones(1))[0], wedge[0])


@pytest.mark.parametrize("method", ["polynomial", "knn", "tree", "ridge", "lasso"])
def test_bias_variance_and_noise_add_up_to_the_measured_error(method):
    parts = engine.run("bias-variance", method=method, refits=25).run["refits"].parts
    np.testing.assert_allclose(parts.total, parts.error, rtol=0.06)
    assert parts.noise == pytest.approx(0.3**2, rel=0.1)


def test_without_the_truth_bias_and_noise_come_as_a_sum():
    facts = engine.run("bias-variance", engine.sample("curve", function="line", size=200)).facts
    assert "noise" not in facts
    assert facts["bias_squared_plus_noise"] == pytest.approx(0.3**2, rel=0.2)
    assert facts["variance"] == pytest.approx(2 * 0.3**2 / 200, rel=0.4)


def test_k_trades_variance_for_bias(preset):
    one, many = (preset("bias-variance", name).facts for name in ("one-neighbour", "many-neighbours"))
    assert (
        one["variance"] == pytest.approx(one["noise"], rel=0.2) and one["bias_squared"] < one["variance"] / 4
    )
    assert many["variance"] < one["variance"] / 3 and many["bias_squared"] > 4 * one["bias_squared"]


def test_least_squares_is_unbiased_once_it_holds_the_truth(preset):
    parts = preset("bias-variance", "unbiased").run["refits"].parts
    assert parts.bias_squared[3:7].max() < 0.002 < 0.1 < parts.bias_squared[2]
    assert (np.diff(parts.variance[3:]) > 0).all()


def test_the_lasso_trades_bias_for_variance(preset):
    run = preset("bias-variance", "lasso").run
    parts, at = run["refits"].parts, run["chosen"]
    assert 0.1 < parts.bias_squared[at] - parts.bias_squared[0] < parts.variance[0] - parts.variance[at]
    assert parts.error[at] < 0.8 * parts.error[0]
