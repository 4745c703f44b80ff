"""The numbers and the presets' claims of the lessons on classifiers and their evaluation."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

import engine
from engine.data.table import Column, Table
from engine.learners import classifiers
from engine.runtime.result import Result
from engine.runtime.runner import Run
from engine.views import Rule


def plot(result, title):
    return result.run.compute(result.run.lesson.plots[title])


def sheet(result, title):
    return result.run.compute(result.run.lesson.sheets[title]).columns


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_logistic_table_matches_statsmodels_in_the_features_own_units(positive):
    heart = engine.sample("heart")
    result = engine.run("logistic", heart, features=["age", "sex"], penalty="none", positive=positive)
    x = sm.add_constant(np.column_stack([heart["age"].values, heart["sex"].values]))
    expected = sm.Logit(heart["disease"].values == (positive == "yes"), x).fit(disp=0)
    table = sheet(result, "Coefficients")
    np.testing.assert_allclose([result.facts["intercept"], *result.facts["coefficients"]], expected.params)
    np.testing.assert_allclose(table["Standard error"], expected.bse, rtol=1e-6)
    np.testing.assert_allclose(table["95% to"], np.exp(expected.conf_int()[:, 1]), rtol=1e-5)
    np.testing.assert_allclose(np.array(table["p-value"], float), expected.pvalues, rtol=0.01)
    assert not result.facts["separable"]


def test_logistic_boundary_is_straight_and_loses_the_moons_tips(preset):
    result = preset("logistic", "linear")
    border = plot(result, "Regions").marks[1]
    assert abs(np.corrcoef(border.x[:-1], border.y[:-1])[0, 1]) > 0.9999
    assert result.facts["training_error"] > 0.08


def test_gradient_descent_lowers_the_loss_at_every_step(preset):
    model = preset("logistic", "descent").run["model"]
    assert model.ending.converged and len(model.losses) > 15 and (np.diff(model.losses) < 0).all()


def test_stopping_early_is_reported(preset):
    assert any("converged" in notice for notice in preset("logistic", "descent", max_steps=3).notices)


def test_separable_classes_are_reported(preset):
    result = preset("logistic", "separable")
    assert result.facts["loss"] < 1e-8 and any("without limit" in notice for notice in result.notices)
    assert (np.diff(np.linalg.norm(result.run["model"].history[:, 0, 1:], axis=1)) > 0).all()
    assert engine.run("logistic", engine.sample("iris"), penalty="none").facts["separable"]  # setosa alone


def test_three_classes_have_a_score_each(preset):
    result = preset("logistic", "three")
    assert result.run["model"].weights.shape == (3, 3) and result.facts["accuracy"] > 0.85


def test_l1_zeroes_most_weights_and_stays_accurate(preset):
    facts = preset("logistic", "sparse").facts
    assert facts["nonzero"] < 15 and facts["accuracy"] > 0.95


def test_roc_rates_match_the_per_row_results():
    result = engine.run("roc", threshold=0.3)
    sick, scores = result.run.table["disease"].values == 1, result.rows["score"]
    assert result.facts["auc"] == pytest.approx(roc_auc_score(sick, scores))
    assert result.facts["sensitivity"] == pytest.approx((scores[sick] >= 0.3).mean())
    assert result.facts["specificity"] == pytest.approx((scores[~sick] < 0.3).mean())


def test_the_bead_lands_where_it_is_dragged():
    (bead,) = plot(engine.run("roc"), "ROC").handles
    for index in (0, 40, len(bead.x) - 1):
        facts = engine.run("roc", **bead.changes(index)).facts
        assert (1 - facts["specificity"], facts["sensitivity"]) == pytest.approx(
            (bead.x[index], bead.y[index])
        )


def test_roc_presets(preset):
    screening = preset("roc", "screening").facts
    assert screening["sensitivity"] > 0.9
    assert screening["specificity"] < engine.run("roc").facts["specificity"] - 0.2
    curve = preset("roc", "ties").run["curve"]
    assert len(curve.fpr) == 5 and (np.diff(curve.fpr) > 0).all() and (np.diff(curve.tpr) > 0).all()
    inverted = preset("roc", "inverted").facts
    assert inverted["auc"] < 0.3 and "inverted" in inverted["summary"]
    assert 0.5 < preset("roc", "weak").facts["auc"] < 0.6


def test_shuffled_labels_score_at_chance():
    *features, target = engine.sample("breast-cancer").columns
    shuffled = replace(target, values=np.random.default_rng(0).permutation(np.arange(569) % 2))
    learners = ["logistic", {"id": "knn", "k": 1}, "naive-bayes", "tree"]
    facts = engine.run("cross-validation", Table((*features, shuffled)), learners=learners).facts
    np.testing.assert_allclose([facts["accuracy"], facts["auc"]], 0.5, atol=0.07)
    assert facts["training_error_2"] == 0


def test_the_comparison_agrees_with_each_learners_own_lesson():
    compared = engine.run("cross-validation", engine.sample("wine")).facts
    for index, name in enumerate(["logistic", "knn"]):
        own = engine.run(name, engine.sample("wine")).facts
        assert (compared["accuracy"][index], compared["auc"][index]) == (own["accuracy"], own["auc"])


def test_changing_one_learner_refits_only_that_one():
    before = engine.run("cross-validation", learners=["logistic", "knn"]).run
    learners = ["logistic", {"id": "knn", "k": 1}]
    after = Run.of(before.lesson, None, {"learners": learners}, cache=before.cache)
    kept = [new is old for new, old in zip(after["validations"], before["validations"], strict=True)]
    assert kept == [True, False]
    afresh = engine.run("cross-validation", learners=learners).run
    for one, other in zip(after["validations"], afresh["validations"], strict=True):
        np.testing.assert_array_equal(one.outputs, other.outputs)


def test_a_learners_warning_stays_while_another_changes():
    hasty = {"id": "logistic", "optimiser": "gradient", "max_steps": 2}
    before = engine.run("cross-validation", learners=[hasty, "knn"]).run
    after = Run.of(before.lesson, None, {"learners": [hasty, "tree"]}, cache=before.cache)
    assert len(after["validations"]) == 2
    assert any("converged" in notice.text for notice in after.notices)


def test_every_classifier_is_compared_on_a_table_of_every_kind_of_column():
    rng = np.random.default_rng(0)
    y = np.r_[np.arange(198) % 9, 9, 9]
    gaps = rng.random((3, len(y))) < 0.03
    table = Table(
        (
            Column.of_numbers("size", np.where(gaps[0], np.nan, y + rng.normal(0, 0.5, len(y)))),
            Column("grade", "ordinal", np.where(gaps[1], -1, y // 4), ("low", "middle", "high")),
            Column("kind", "nominal", np.where(gaps[2], -1, np.r_[3, y[1:] % 3]), tuple("uvwz")),
            Column("class", "nominal", y, tuple("abcdefghij")),
        )
    )
    learners = [name for name in classifiers() if name != "majority"]
    facts = engine.run("cross-validation", table, learners=learners).facts
    assert min(facts["accuracy"]) > 0.6 and min(facts["auc"]) > 0.85 and facts["baseline_error"] > 0.85


def test_playing_the_folds_scores_only_those_played():
    whole = engine.run("cross-validation")
    played = Result(replace(whole.run, step=0))
    assert "1 of 5" in played.facts["summary"]
    assert played.facts["validation_error"] == pytest.approx(whole.run["validations"][0].fold_errors[0])


def test_cross_validation_presets(preset):
    assert preset("cross-validation", "flattery").facts["accuracy"][1] == 1
    assert abs(preset("cross-validation", "flattery", validation="cross").facts["accuracy"][1] - 0.5) < 0.08
    assert np.ptp(preset("cross-validation", "luck").run["validations"][0].fold_errors) > 0.1
    few, middling, many = preset("cross-validation", "choose-k").facts["accuracy"]
    assert middling > max(few, many) + 0.02


def test_knn_overfits_then_underfits(preset):
    one, many = preset("knn", "overfit").facts, preset("knn", "underfit").facts
    best = engine.run("knn", k=one["best_k"]).facts
    assert one["training_error"] == 0 and many["training_error"] > best["training_error"] + 0.05
    assert min(one["validation_error"], many["validation_error"]) > best["validation_error"] + 0.03


def test_knn_needs_scaling(preset):
    assert (
        preset("knn", "units").facts["accuracy"]
        < preset("knn", "units", scale="standard").facts["accuracy"] - 0.15
    )


def test_the_query_is_joined_to_its_nearest_rows():
    result = engine.run("knn", k=4, scale="none", query_x=0.2, query_y=0.9)
    table = result.run.table
    distances = np.hypot(table["x"].values - 0.2, table["y"].values - 0.9)
    assert sheet(result, "The star's neighbours")["Row"].tolist() == (np.argsort(distances)[:4] + 1).tolist()


def test_the_whole_slider_of_k_takes_two_searches_of_the_grid_and_one_curve():
    runs = [engine.run("knn", k=k).run for k in range(1, 51)]
    for name, count in (("grid_ballots", 2), ("curve", 1)):
        assert len({run.key(run.lesson.stage_named[name]) for run in runs}) == count


def test_dependence_costs_naive_bayes_what_a_line_keeps(preset):
    result = preset("naive-bayes", "dependence")
    assert result.facts["validation_error"] > 0.15
    assert engine.run("logistic", result.run.table).facts["validation_error"] < 0.05


def test_a_zero_count_is_a_veto_until_it_is_smoothed(preset):
    assert preset("naive-bayes", "zero").facts["posterior"] == [1, 0, 0]
    assert min(preset("naive-bayes", "zero", smoothing=1).facts["posterior"]) > 0


def test_words_find_the_topic_of_held_out_and_new_texts(preset):
    result = preset("naive-bayes", "words")
    assert result.facts["validation_error"] < result.facts["baseline_error"] / 3
    table = result.run.table
    new = Table((Column.of_strings("text", [table["text"].text(0) + " zzzz"], type="text"),))
    assert result.predict(new)["predicted"].tolist() == [table["topic"].text(0)]


def test_the_product_is_of_the_selected_row():
    run = replace(engine.run("naive-bayes").run, selection=np.array([200]))
    table = sheet(Result(run), "The product")
    *factors, product, posterior = table["Gentoo"]
    assert np.prod(factors) == pytest.approx(product)
    assert posterior == pytest.approx(Result(run).predict(run.table)["P(Gentoo)"][200])


def test_bayes_classifier_presets(preset):
    floor = preset("bayes-classifier", "floor").facts
    assert floor["bayes_error"] == pytest.approx(norm.cdf(-1))
    assert 0 <= floor["validation_error"] - floor["bayes_error"] < 0.002
    (border,) = [
        each
        for each in plot(preset("bayes-classifier", "prior"), "Best rule").marks
        if isinstance(each, Rule)
    ]
    assert border.value == pytest.approx(np.log(19) / 2, abs=0.01)
    curved = preset("bayes-classifier", "curved").facts
    assert curved["validation_error"] > curved["bayes_error"] + 0.15
    memory = preset("bayes-classifier", "memory").facts
    assert memory["training_error"] == 0 and memory["validation_error"] > memory["bayes_error"] + 0.02


def test_the_learners_true_error_is_what_new_cases_show():
    result = engine.run("bayes-classifier", learner="knn", prior=0.3, correlation_b=0.6)
    x, y = result.run["truth"].draw(40_000, np.random.default_rng(5))
    features = [Column.of_numbers("x", values) for values in x.T]
    wrong = result.run["model"].predict(features, np.arange(len(y))).argmax(axis=1) != y
    assert result.facts["validation_error"] == pytest.approx(wrong.mean(), abs=0.006)
