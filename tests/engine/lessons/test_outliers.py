from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

import engine
from engine.data.table import Column, Table
from engine.stages.outliers.plots import ranked, roc, score_map
from engine.stages.outliers.report import ranked_sheet

LESSONS = ["outliers-profile", "outliers-knn", "outliers-lof", "outliers-cluster"]


def flagged(result):
    return set(result.facts["outlier_rows"])


def test_only_mahalanobis_sees_rows_that_are_odd_together(preset):
    odd_together = {201, 202, 203}
    assert not odd_together & flagged(preset("outliers-profile", "together"))
    assert odd_together <= flagged(preset("outliers-profile", "together", method="mahalanobis"))


def test_outliers_mask_each_other_unless_the_profile_is_robust(preset):
    assert preset("outliers-profile", "masking").facts["recall"] == 0
    assert preset("outliers-profile", "masking", robust=True).facts["recall"] == 1


def test_every_method_fails_when_outliers_are_not_rare(preset):
    assert preset("outliers-profile", "majority").facts["precision"] < 0.05
    assert any("rare" in notice for notice in preset("outliers-profile", "majority").notices)
    assert preset("outliers-knn", "majority").facts["auc"] < 0.3
    assert preset("outliers-lof", "majority").facts["auc"] < 0.6
    assert preset("outliers-cluster", "majority").facts["recall"] == 0


def test_the_three_rules_disagree(preset):
    clique, lone = set(range(121, 126)), set(range(126, 131))
    assert flagged(preset("outliers-knn", "disagree")) == clique
    assert flagged(preset("outliers-knn", "disagree", rule="mean")) == lone
    assert flagged(preset("outliers-knn", "disagree", rule="within")) == clique | lone
    assert not flagged(preset("outliers-knn", "hidden")) & clique
    assert flagged(preset("outliers-knn", "hidden", k=5)) == clique


def test_the_radius_rule_counts_rows_within_d():
    result = engine.run("outliers-knn", rule="within", k=6, radius=0.5)
    x = result.run["points"].x
    np.testing.assert_array_equal(result.rows["outlier"] == "yes", (cdist(x, x) <= 0.5).sum(axis=1) - 1 < 6)


def test_lof_finds_local_outliers_that_distance_misses(preset):
    result = preset("outliers-lof", "local")
    assert flagged(result) == {181, 182, 183}
    by_distance = engine.run("outliers-knn", result.run.table, scale="none", k=10).rows["score"]
    assert np.mean(by_distance[:90] > by_distance[181:].max()) > 0.5
    assert preset("outliers-lof", "noisy").facts["precision"] < 0.4


def test_only_far_candidates_of_small_clusters_are_flagged(preset):
    result = preset("outliers-cluster", "cleared")
    x, candidate = result.run["points"].x, (result.rows["candidate"] == "yes").to_numpy()
    np.testing.assert_allclose(result.rows["score"], cdist(x, x[~candidate]).min(axis=1), atol=1e-12)
    assert result.facts["candidates"] > 2 * result.facts["outliers"] and result.facts["recall"] == 1
    assert preset("outliers-cluster", "few").facts["candidates"] == 0


@pytest.mark.parametrize("lesson", LESSONS)
def test_odd_days_are_found_and_named_by_date(preset, lesson):
    result = engine.run(lesson, preset("outliers-profile", "days").run.table)
    assert (
        set(result.facts["outlier_rows"][:5])
        == {41, 42, 95, 122, 161}
        == flagged(preset("outliers-profile", "days"))
    )
    assert "2024-05-01" in result.facts["summary"]
    assert result.run.compute(score_map).x.dates


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_report_names_the_odd_feature_and_keeps_table_positions(lesson):
    x = np.random.default_rng(0).normal(size=(3, 120))
    x[:, 0], x[1, 50] = np.nan, 25
    result = engine.run(lesson, Table(tuple(map(Column.of_numbers, "abc", x))))
    sheet = result.run.compute(ranked_sheet)
    assert sheet.rows[0] == 50 and sheet.columns["What makes it unusual"][0].startswith("b = 25 ")
    assert result.rows["rank"][50] == 1 and np.isnan(result.rows["score"][0])
    assert replace(result.run, selection=np.array([7]))["focus"] == 6


@pytest.mark.parametrize("lesson", LESSONS[:3])
def test_dragging_in_either_plot_flags_the_rows_it_points_at(lesson):
    result = engine.run(lesson)
    run, scores = result.run, result.rows["score"].to_numpy()
    truth = run.table["class"].values == 1
    assert result.facts["auc"] == pytest.approx(roc_auc_score(truth, scores))
    line, bead = run.compute(ranked).handles[0], run.compute(roc).handles[0]
    assert engine.run(lesson, **line.changes(np.sort(scores)[-21:-19].mean())).facts["outliers"] == 20
    hit = (engine.run(lesson, **bead.changes(25)).rows["outlier"] == "yes").to_numpy()
    assert (hit[~truth].mean(), hit[truth].mean()) == (bead.x[25], bead.y[25])


def test_long_tails_raise_the_profiles_cut_off_and_say_so():
    table = Table(tuple(map(Column.of_numbers, "abc", np.random.default_rng(0).lognormal(size=(3, 400)))))
    result = engine.run("outliers-profile", table)
    assert 0 < result.facts["outliers"] <= 20
    assert any("far from normal" in notice for notice in result.notices)
    assert engine.run("outliers-profile", table, cutoff=3.32).facts["outliers"] > 60


def test_a_time_of_day_is_named_with_its_date():
    days = Column("day", "datetime", 86_400.0 * (np.arange(40) // 2))
    hours = Column.of_strings("hour", ["9h", "18h"] * 20, "label")
    level = Column.of_numbers("level", np.r_[np.linspace(0, 1, 39), 50])
    assert "1970-01-20 18h" in engine.run("outliers-profile", Table((days, hours, level))).facts["summary"]
