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
from engine.runtime.fields import fields_of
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


def test_a_class_that_the_holdout_misses_is_named():
    few = engine.sample("iris").take(np.arange(101))
    run = engine.run("cross-validation", few, validation="holdout", test_share=0.2)
    assert any("“virginica” has 1" in notice for notice in run.notices)


@pytest.mark.parametrize("validation", ["cross", "holdout"])
def test_a_row_is_never_tested_by_a_model_that_saw_its_copy(validation):
    noise = engine.sample("pure-noise")
    copied = engine.run("knn", noise.take(np.r_[0:200, 0:200]), k=1, validation=validation)
    assert copied.facts["accuracy"] < 0.65
    assert any(notice.startswith("200 rows repeat") for notice in copied.notices)
    assert "repeat" not in str(engine.run("cross-validation", noise, learners="majority").notices)


def test_the_baseline_is_not_fooled_by_leaving_one_out():
    result = engine.run("naive-bayes", engine.sample("moons", size=20), validation="leave-one-out")
    assert result.facts["baseline_error"] == 0.5


@pytest.mark.parametrize(
    ("classes", "expected"), [("0 1", "1"), ("1 -1", "1"), ("yes no", "yes"), ("a b", "b")]
)
def test_the_positive_class_is_the_one_that_sounds_so(classes, expected):
    target = Column("class", "nominal", np.arange(10) % 2, tuple(classes.split()))
    table = Table((Column.of_numbers("x", np.arange(10) ** 2), target))
    assert engine.run("roc", table, score="x").facts["positive"] == expected


def test_a_comparison_names_the_learner_that_refuses():
    with pytest.raises(engine.InputError, match=r"Nearest neighbours: .* there are 50,000") as refusal:
        engine.run(
            "cross-validation", engine.sample("moons", size=50_000), learners=[{"id": "knn", "k": 500}]
        )
    assert refusal.value.fix.changes == {"sample_rows": 40_000}


def test_a_table_of_text_is_sent_to_naive_bayes():
    texts = engine.sample("short-texts")
    with pytest.raises(engine.InputError, match="Naive Bayes"):
        engine.run("cross-validation", Table((texts["text"], texts["topic"])))


def test_the_axes_are_the_features_that_part_the_classes():
    noise = engine.sample("pure-noise")
    shifted = [Column.of_numbers(name, noise[name].values + noise["class"].values) for name in ("x4", "x7")]
    table = with_columns(noise, *shifted)
    assert engine.run("logistic", table).run["plane"].names == ("x4", "x7")
    assert engine.run("logistic", table, x_axis="x7").run["plane"].names == ("x7", "x4")
    assert engine.run("logistic", table, y_axis="PC1").run["plane"].names == ("x4", "PC1")


def test_a_column_of_unique_names_is_no_leak():
    heart = engine.sample("heart")
    names = Column.of_strings("patient", map(str, range(len(heart))))
    result = engine.run("naive-bayes", with_columns(heart, names), features=["patient", "age", "sex"])
    assert not any(each.warning for each in result.run.notices)


@pytest.mark.parametrize("kind", ["number", "copy", "finer", "gaps"])
def test_a_column_that_gives_the_target_away_is_named_and_can_be_left_out(kind):
    heart = engine.sample("heart")
    sick = heart["disease"].values
    noise = np.random.default_rng(0).random(len(sick))
    leak = {
        "number": Column.of_numbers("treated", 100 * sick + noise),
        "copy": Column("treated", "nominal", 1 - sick, ("y", "n")),
        "finer": Column("treated", "nominal", sick * np.ceil(8 * noise), tuple("abcdefghi")),
        "gaps": Column.of_numbers("treated", np.where(sick, np.nan, noise)),
    }[kind]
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


def test_a_new_category_is_named_and_counts_as_missing():
    result = engine.run("naive-bayes", engine.sample("penguins"))
    row = engine.sample("penguins").take(np.array([0]))
    new, blank = (with_columns(row, Column.of_strings("island", [name])) for name in ("Ross", None))
    assert result.predict(new).equals(result.predict(blank))
    assert any("Ross" in notice for notice in result.notices)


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


@pytest.mark.parametrize("lesson", ["naive-bayes", "logistic", "knn", "tree", "svm"])
def test_categories_get_bands_and_each_row_lies_in_the_region_of_its_answer(lesson):
    rng = np.random.default_rng(0)
    a, b, c = rng.integers(-1, 3, (3, 200))
    features = [
        Column(name, "nominal", codes, tuple("pqr")) for name, codes in zip("cab", (c, a, b), strict=True)
    ]
    result = engine.run(
        lesson, Table((*features, Column("class", "nominal", (a == 1) | (b == 2), ("n", "y"))))
    )
    drawn, run = plot(result, "Regions"), result.run
    assert (drawn.x.label, drawn.y.label, drawn.x.names) == ("a", "b", ["p", "q", "r", "missing"])
    xy = run["plane"].xy
    under = run["pictured"].predict(run["canvas"].columns_at(xy), np.arange(len(xy))).argmax(axis=1)
    assert (under == run["pictured_answers"]).all() and (under == run["task"].y).mean() > 0.75
    assert len(np.unique(xy[:, 0])) == len(xy)


@pytest.mark.parametrize(
    ("lesson", "sample", "settings", "shown", "hidden"),
    [
        ("roc", "heart", {}, {"learner", "validation", "folds", "seed", "missing"}, set()),
        (
            "roc",
            "heart",
            {"score": "vessels"},
            {"positive"},
            {"learner", "validation", "folds", "seed", "missing"},
        ),
        ("cross-validation", "iris", {"validation": "leave-one-out"}, set(), {"positive", "seed"}),
        ("logistic", "iris", {}, {"positive", "regions"}, set()),
        ("tree", "moons", {}, {"positive"}, {"split", "regions"}),
        ("naive-bayes", "iris", {}, {"x_axis"}, {"smoothing", "positive"}),
        ("naive-bayes", "short-texts", {}, {"smoothing"}, {"x_axis", "regions", "feature"}),
        ("impurity", "loans", {"features": ["office"]}, {"partition"}, {"threshold"}),
        ("regression", "curve", {}, {"repeats"}, {"stratified"}),
        ("pca", "iris", {}, set(), {"angle"}),
    ],
)
def test_the_form_hides_what_would_do_nothing(lesson, sample, settings, shown, hidden):
    run = engine.run(lesson, engine.sample(sample), **settings).run
    names = {each.name for each in fields_of(run.lesson.parameters, run.values, run.table, run.ask)}
    assert shown <= names and not hidden & names


def test_a_column_called_score_is_judged_unless_a_learner_is_asked_for():
    moons = engine.sample("moons")
    table = Table((replace(moons["x"], name="Score"), moons["y"], moons["class"]))
    assert engine.run("roc", table).facts["auc"] == engine.run("roc", moons, score="x").facts["auc"]
    assert engine.run("roc", table, score="").facts["auc"] == engine.run("roc", moons).facts["auc"]
