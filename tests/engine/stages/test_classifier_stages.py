"""Validation, leaks, regions and prediction, through the lessons that share them."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import engine
from engine.data.table import Column, Table
from engine.views import Image, Lines, Viewport


def plot(result, title, **state):
    run = replace(result.run, **state)
    return run.compute(run.lesson.plots[title])


def with_columns(table, *columns):
    names = {column.name for column in columns}
    return Table((*columns, *(each for each in table.columns if each.name not in names)))


@pytest.mark.parametrize(("name", "scoring"), [("wine", "roc_auc_ovr"), ("breast-cancer", "roc_auc")])
def test_scores_match_a_pipeline_fitted_inside_each_fold(name, scoring):
    *features, target = engine.sample(name).columns
    x = np.column_stack([column.values for column in features[:4]])
    rng = np.random.default_rng(0)
    x += rng.normal(0, 1e-3, x.shape)
    x[::5, 0] = np.nan
    result = engine.run("knn", Table((*(Column.of_numbers(str(j), x[:, j]) for j in range(4)), target)))
    pipeline = make_pipeline(StandardScaler(), SimpleImputer(), KNeighborsClassifier(5))
    splits = list(result.run["folds"])
    expected = cross_validate(pipeline, x, target.values, cv=splits, scoring=["accuracy", scoring])
    np.testing.assert_allclose(1 - result.run["validation"].fold_errors, expected["test_accuracy"])
    assert result.facts["validation_error_sd"] == pytest.approx(expected["test_accuracy"].std(ddof=1))
    assert result.facts["auc"] == pytest.approx(expected[f"test_{scoring}"].mean())


@pytest.mark.parametrize(
    ("settings", "fits", "tested"),
    [
        ({"folds": 4, "repeats": 2}, 8, 80),
        ({"validation": "holdout", "test_share": 0.25}, 1, 10),
        ({"validation": "leave-one-out"}, 40, 40),
    ],
)
def test_each_scheme_keeps_test_rows_from_training(settings, fits, tested):
    result = engine.run("naive-bayes", engine.sample("blobs", size=40), **settings)
    splits = list(result.run["folds"])
    assert len(splits) == fits and sum(len(test) for _train, test in splits) == tested
    assert all(sorted([*train, *test]) == list(range(40)) for train, test in splits)
    assert result.rows["predicted"].notna().sum() == min(tested, 40)
    assert result.facts["auc"] > 0.9


def test_the_baseline_is_the_majority_learner():
    facts = engine.run("cross-validation", learners="majority", stratified=False).facts
    assert facts["validation_error"] == pytest.approx(facts["baseline_error"])
    assert facts["auc"] == [0.5]


def test_a_class_rarer_than_the_folds_is_named():
    result = engine.run("cross-validation", engine.sample("iris").take(np.arange(102)))
    assert min(result.facts["accuracy"]) > 0.9
    assert any("rare" in notice and "virginica" in notice for notice in result.notices)


@pytest.mark.parametrize("numeric", [False, True])
def test_a_column_that_gives_the_target_away_is_named_and_can_be_left_out(numeric):
    heart = engine.sample("heart")
    sick = heart["disease"].values
    bill = Column.of_numbers("treated", 100 * sick + np.random.default_rng(0).random(len(sick)))
    leak = bill if numeric else Column("treated", "nominal", 1 - sick, ("y", "n"))
    (notice,) = [each for each in engine.run("logistic", with_columns(heart, leak)).run.notices if each.fix]
    assert "treated" in notice.text
    cured = engine.run("logistic", with_columns(heart, leak), **notice.fix.changes)
    assert not any(each.warning for each in cured.run.notices)


def test_prediction_matches_columns_by_name_and_takes_a_new_category():
    penguins = engine.sample("penguins")
    result, few = engine.run("logistic", penguins), penguins.take(np.array([0, 200, 300]))
    elsewhere = with_columns(
        Table(few.columns[::-1]), Column.of_strings("island", ["Ross", "Biscoe", "Dream"])
    )
    assert result.predict(elsewhere)["predicted"].tolist() == [few["species"].text(row) for row in range(3)]
    with pytest.raises(engine.InputError, match="island"):
        result.predict(Table(few.columns[2:]))


def test_a_confusion_cell_holds_its_table_rows():
    result = engine.run("logistic", engine.sample("heart"), missing="drop")
    missed = (result.run.table["disease"].values == 1) & (result.rows["predicted"] == "no")
    assert sorted(plot(result, "Confusion").marks[0].rows.of(2)) == np.flatnonzero(missed).tolist()


@pytest.mark.parametrize("axes", [("x", "y"), ("y", "x")])
def test_regions_cover_the_viewport_and_their_border_is_where_the_odds_are_even(axes):
    result = engine.run("logistic", x_axis=axes[0], y_axis=axes[1])
    image, border = plot(result, "Regions", viewport=Viewport(-40, 30, -20, 50)).marks[:2]
    assert isinstance(image, Image) and isinstance(border, Lines)
    assert image.extent[0] < -40 and image.extent[3] > 50
    edge = Table((Column.of_numbers(axes[0], border.x), Column.of_numbers(axes[1], border.y)))
    chances = result.predict(edge.take(np.isfinite(border.x)))["P(A)"]
    assert len(chances) > 50 and np.abs(chances - 0.5).max() < 0.05


def test_the_title_says_whether_regions_are_refitted_or_a_slice():
    heart = engine.sample("heart")
    assert "refitted" in plot(engine.run("logistic", heart), "Regions").title
    result = engine.run("logistic", heart, regions="slice", x_axis="age", y_axis="cholesterol")
    assert "slice" in plot(result, "Regions").title
    point = {each.name: each.text(0) for each in result.run["canvas"].columns_at(np.array([[50.0, 200.0]]))}
    assert (float(point["age"]), float(point["cholesterol"])) == pytest.approx((50, 200))
    assert (point["sex"], point["chest pain"]) == ("male", "asymptomatic")
