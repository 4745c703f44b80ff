"""Results and their wording on data far from the origin, in odd units, or with copied rows."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

import engine
from engine.views import Labels, Sheet, figure
from engine.views.differences import minus


def plot(result, title):
    return result.run.compute(result.run.lesson.plots[title])


def number(text):
    return float(text.replace(",", ""))


@pytest.fixture
def noise():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(120, 6)), columns=list("abcdey"))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("offset", [2000, 1e9])
def test_an_unscaled_svm_does_not_care_where_the_origin_is(noise, kernel, offset):
    x, y = noise[["a", "b"]], np.where(noise.a + noise.y > 0, 1, -1)
    margins = y * SVC(kernel=kernel, gamma=0.5, tol=1e-8).fit(x, y).decision_function(x)
    result = engine.run("svm", (x + offset).assign(label=y), kernel=kernel, gamma=0.5, scale="none")
    assert result.rows["slack"].to_numpy() == pytest.approx(np.maximum(1 - margins, 0), abs=0.01)


def test_the_bootstrap_does_not_judge_a_row_by_its_copy(noise):
    result = engine.run("bias-variance", pd.concat([noise] * 2), target="y", method="knn", k=1)
    assert result.facts["validation_error"] > 1.5 * noise.y.var()  # twice the variance, in theory
    assert any(notice.startswith("120 rows repeat") for notice in result.notices)


def test_copies_share_a_fold_in_spite_of_gaps(noise):
    noise.loc[::2, "a"] = np.nan
    twice = pd.concat([noise.assign(label=noise.y > 0)] * 2)
    folds = engine.run("cross-validation", twice, learners="majority").rows["fold"].tolist()
    assert folds[:120] == folds[120:]


def test_a_huge_column_or_shared_gaps_make_no_copies(noise):
    table = noise.assign(a=(1 + np.arange(120) // 2) * 1e20, label=noise.y > 0, **dict.fromkeys("pqrst", 0.5))
    table.loc[:11, list("bcdey")] = np.nan
    result = engine.run("cross-validation", table, learners="majority", features=list("abcdeypqrst"))
    assert "120 of 120 rows used" in result.notices and "repeat" not in str(result.notices)


def test_lambda_is_not_tuned_on_copies():
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 41))).add_prefix("x")
    result = engine.run("regularization", pd.concat([wide] * 4), target="x0", penalty="ridge")
    assert result.facts["validation_r2"] > -0.25


def test_training_scores_are_those_of_the_lasso_on_show(noise):
    result = engine.run("regularization", noise, target="y", validation="training")
    assert result.facts["validation_error"] == pytest.approx(result.facts["training_error"])
    assert result.rows["predicted"].tolist() == pytest.approx(result.predict(noise)["predicted"].tolist())


@pytest.mark.parametrize("method", ["width", "frequency"])
@pytest.mark.parametrize("values", [np.arange(5008.0), 1e9 + np.arange(50) / 7, 37 + np.arange(61) / 1e4])
def test_every_value_lies_in_the_interval_that_names_it(method, values):
    names = engine.run("discretize", pd.DataFrame({"x": values}), column="x", method=method).rows.iloc[:, 0]
    for value, name in zip(values, names, strict=True):
        ends = [number(end) for end in re.findall(r"\d[\d,.]*\d", name)]
        low, high = {"≤": [-np.inf, *ends], ">": [*ends, np.inf], "(": ends}[name[0]]
        assert low < value <= high


@pytest.mark.parametrize("values", [1250.0 + np.arange(6), 1e9 + np.arange(6) / 10, 37 + np.arange(6) / 7e3])
def test_a_written_threshold_divides_the_rows_as_the_real_one_does(values):
    table = pd.DataFrame({"x": values, "label": list("aaabbb")})
    tree, roc = engine.run("tree", table, features=["x"]), engine.run("roc", table, score="x")
    drawn = [text for mark in plot(tree, "Tree").marks if isinstance(mark, Labels) for text in mark.texts]
    cuts = re.findall(r"(?:<|Threshold)\s([\d,.]+)", " ".join([roc.facts["summary"], *drawn]))
    assert len(cuts) == 2 and all(values[2] < number(cut) <= values[3] for cut in cuts)


def test_close_values_are_printed_apart():
    table = pd.DataFrame({"x": [37.001, 37.002, 37.003]})
    result = engine.run("significance", table, test="t", column="x", null=37.0015)
    assert "μ = 37.0015" in result.facts["summary"]
    assert plot(result, "Estimate").marks[-1].texts == ["36.9995 to 37.0045"]
    assert minus(37.002, 37.0015) == "37.002 - 37.0015"
    sheet = Sheet(
        {"close": table.x.tolist(), "equal": np.array([0.3, 0.1 + 0.2, np.nan]), "word": list("abc")}
    )
    assert figure(37.002, sheet.digits["close"]) == "37.002"
    assert sheet.digits["equal"] == sheet.digits["word"] == 4


def test_the_feature_that_matters_most_is_not_the_one_in_the_smallest_units(noise):
    table = noise[["a", "b"]].assign(a=1000 * noise.a, label=np.digitize(noise.a + noise.y, [-1.5, -0.5]))
    assert engine.run("logistic", table, scale="none").facts["summary"].endswith("most on a.")


def test_scaled_coefficients_say_so(noise):
    runs = [engine.run("regression", noise, target="y", scale=scale).run for scale in ("none", "range")]
    assert [bool(run.compute(run.lesson.sheets["Coefficients"]).caption) for run in runs] == [False, True]


def test_equal_learners_tie():
    result = engine.run("cross-validation", learners=["naive-bayes", "naive-bayes", "majority"])
    assert result.facts["summary"].startswith("Naive Bayes #1 ties")


def test_an_auc_lowered_by_pooling_is_explained():
    moons = engine.sample("moons", size=20)
    result = engine.run("cross-validation", moons, learners="majority", validation="leave-one-out")
    assert result.facts["auc"] == [0] and "below 0.5" in str(result.notices)


def test_a_tree_draws_no_unringed_row_on_another_class_colour():
    run = engine.run("tree", engine.sample("penguins")).run
    canvas = run["canvas"]
    beneath = run["pictured"].predict(canvas.columns_at(canvas.plane.xy), np.arange(len(canvas.task)))
    assert beneath.argmax(axis=1).tolist() == run["pictured_answers"].tolist()
    sliced = engine.run("tree", engine.sample("penguins"), regions="slice")
    assert "go by the rings" in plot(sliced, "Regions").caption


def test_bias_and_variance_leave_rows_to_judge_on_when_each_has_many_copies():
    rows = np.random.default_rng(0).normal(size=(80, 5))
    result = engine.run(
        "bias-variance", pd.DataFrame(np.repeat(rows, 40, axis=0)).add_prefix("x"), target="x4"
    )
    assert any("samples of 80 rows" in notice for notice in result.notices)
