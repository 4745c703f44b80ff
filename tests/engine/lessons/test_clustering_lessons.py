"""The claims of the presets, and what a user does in the lessons of lecture 6 and the heatmap."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.runtime.catalogue import find_lesson
from engine.runtime.result import Result
from engine.runtime.runner import Run
from engine.views import Image, Shades, Viewport


def shown(lesson_id, preset_id=None, **changes):
    lesson = find_lesson(lesson_id)
    if preset_id is None:
        return Result(Run.of(lesson, None, changes))
    preset = next(each for each in lesson.presets if each.id == preset_id)
    return Result(Run.of(lesson, preset.data, {**preset.settings, **changes}))


def plot(run, title):
    return run.compute(run.lesson.plots[title])


def crossed(result):
    """Rows of each class (lines) in each cluster (columns)."""
    return pd.crosstab(result.run["target"].values, result.rows["cluster"].to_numpy()).to_numpy()


def noise(rows, width=2):
    x = np.random.default_rng(0).normal(size=(width, rows))
    return Table(tuple(Column.of_numbers(f"x{index}", values) for index, values in enumerate(x)))


def test_a_bad_seed_sticks_and_restarts_cure_it():
    stuck, cured = shown("kmeans", "bad-seed"), shown("kmeans", "restarts")
    assert stuck.run["fit"].run.converged
    assert ((crossed(stuck) > 25).sum(axis=1) == 2).any() and ((crossed(stuck) > 75).sum(axis=0) == 2).any()
    assert cured.facts["restart_sses"][0] == stuck.facts["sse"] > 1.5 * cured.facts["sse"]
    assert cured.facts["ari"] > 0.97


@pytest.mark.parametrize("preset", ["elongated", "unequal", "non-convex", "outliers"])
def test_kmeans_prefers_a_wrong_answer_to_the_true_classes(preset):
    result = shown("kmeans", preset)
    x, classes = result.run["points"].x, result.run["target"].values % result.facts["clusters"]
    true_sse = sum(x[classes == code].var(axis=0).sum() * (classes == code).sum() for code in set(classes))
    assert result.facts["ari"] < 0.4 and result.facts["sse"] < true_sse


@pytest.mark.parametrize("start", ["random", "farthest", "kmeans++", "hierarchical"])
def test_every_start_reaches_the_published_optimum_on_iris(start):
    result = engine.run("kmeans", engine.sample("iris"), scale="none", start=start)
    assert result.facts["sse"] == pytest.approx(78.8514, rel=1e-4)


def test_a_dragged_centroid_starts_where_it_was_dropped_in_the_datas_units():
    (handle,) = plot(shown("kmeans", scale="standard").run, "Clusters").handles
    dragged = shown("kmeans", scale="standard", **handle.changes(1, 2.5, -1.0))
    (after,) = plot(dragged.run, "Clusters").handles
    np.testing.assert_allclose(after.xy, [handle.xy[0], (2.5, -1.0), *handle.xy[2:]])


def test_moving_k_or_the_start_does_not_redo_the_elbow():
    run = shown("kmeans").run
    others = [shown("kmeans", **changes).run for changes in ({"k": 2}, {"start": "random", "seed": 3})]
    curve = run.lesson.stage_named["curve"]
    assert {other.key(curve) for other in others} == {run.key(curve)}


def test_playback_seeds_then_assigns_and_updates_in_turn():
    run = shown("kmeans").run
    steps = range(run.compute(run.lesson.timeline).steps)
    moments = [replace(run, step=step)["moment"] for step in steps]
    assert [len(moment.placed) for moment in moments[:6]] == [1, 2, 3, 4, 5, 5]
    for assigned, updated in zip(moments[5::2], moments[6::2], strict=False):
        np.testing.assert_array_equal(assigned.labels, updated.labels)
        np.testing.assert_allclose(updated.path[-1][0], run["points"].x[assigned.labels == 0].mean(axis=0))


def test_clusters_keep_their_colours_under_another_seed():
    assert shown("kmeans", seed=1).rows["cluster"].equals(shown("kmeans", seed=2).rows["cluster"])


def test_kmeans_predicts_its_own_rows_and_says_when_it_stops_early():
    penguins = engine.sample("penguins")
    result = engine.run("kmeans", penguins)
    used = result.rows["cluster"].notna()
    assert list(result.predict(penguins)["cluster"][used]) == list(result.rows["cluster"][used])
    assert any(
        "still changing" in notice for notice in engine.run("kmeans", noise(500), max_iterations=1).notices
    )


@pytest.mark.parametrize(
    ("lesson", "rows", "settings"),
    [
        ("kmeans", 4, {"k": 5}),
        ("kmeans", 9, {"start": "manual", "centres": "1, 2, 3"}),
        ("elbow", 4, {"k": 5}),
        ("divisive", 4, {"clusters": 5}),
        ("hierarchical", 9, {"linkage": "ward", "metric": "manhattan"}),
        ("hierarchical", 9, {"metric": "pearson"}),
        ("distances", 9, {"first": 10}),
    ],
)
def test_a_refusal_offers_a_fix_that_works(lesson, rows, settings):
    with pytest.raises(engine.InputError) as refusal:
        engine.run(lesson, noise(rows), **settings)
    assert engine.run(lesson, noise(rows), **{**settings, **refusal.value.fix.changes}).facts["summary"]


@pytest.mark.parametrize(("lesson", "limit"), [("hierarchical", 20_000), ("kmedoids", 10_000)])
def test_too_many_rows_are_refused_with_a_sample(lesson, limit):
    with pytest.raises(engine.InputError) as refusal:
        engine.run(lesson, noise(limit + 1), metric="manhattan")
    assert refusal.value.fix.changes == {"sample_rows": limit}


def test_on_six_points_each_merge_takes_the_smallest_entry_of_the_matrix():
    result = shown("hierarchical", "six-points")
    np.testing.assert_allclose(result.facts["heights"], [0.11, 0.14, 0.15, 0.15, 0.22], atol=0.005)
    for step, height in enumerate(result.facts["heights"]):
        image, *_labels, frame = plot(replace(result.run, step=step), "Proximity matrix").marks
        values = image.colour.values
        assert len(values) == 6 - step
        framed = values[round(min(frame.y) + 0.5), round(min(frame.x) + 0.5)]
        assert framed == values[values > 0].min() == pytest.approx(height)


def test_what_each_linkage_gets_right_and_wrong():
    assert shown("hierarchical", "single-shapes").facts["ari"] == 1
    assert shown("hierarchical", "single-shapes", linkage="complete").facts["ari"] < 0.6
    assert min(shown("hierarchical", "single-chains").facts["sizes"]) == 1
    assert shown("hierarchical", "complete-resists").facts["ari"] > 0.85
    assert (crossed(shown("hierarchical", "complete-breaks"))[0] > 10).all()
    assert shown("hierarchical", "average-between").facts["ari"] == 1
    assert shown("hierarchical", "average-between", linkage="single").facts["ari"] == 1
    assert shown("hierarchical", "average-resists").facts["ari"] > 0.85


def test_the_default_linkage_leaves_no_penguin_alone_and_suits_any_distance():
    penguins = engine.sample("penguins")
    assert min(engine.run("hierarchical", penguins).facts["sizes"]) > 30
    assert engine.run("hierarchical", penguins, metric="cosine").run["linkage"] == "average"


def test_an_inversion_is_drawn_downwards():
    result = shown("hierarchical", "inversion")
    assert (np.diff(result.facts["heights"]) < 0).any()
    strokes = plot(result.run, "Dendrogram").marks[0]
    assert (strokes.y1 < strokes.y0).any()


def test_a_cut_by_height_overrides_the_count():
    heights = shown("hierarchical").facts["heights"]
    result = shown("hierarchical", height=heights[-2])
    assert result.facts["clusters"] == 2
    assert plot(result.run, "Dendrogram").handles[0].changes(1.5) == {"height": 1.5}


def test_real_splits_save_the_most_and_a_bad_one_stays():
    result = shown("divisive", "real-splits")
    totals = result.run["totals"]
    assert totals[3] < 0.1 * totals[0] and totals[3] - totals[7] < 0.03 * totals[0]
    assert shown("divisive").facts["ari"] > 0.9
    assert (crossed(shown("divisive", "never-undone", clusters=2))[1] > 10).all()
    assert crossed(shown("divisive", "never-undone"))[1].max() < 40


def test_the_knee_and_the_silhouette_find_five_and_the_sse_falls_to_zero():
    assert shown("elbow").facts["knee"] == shown("elbow").facts["best_silhouette_k"] == 5
    sses = shown("elbow", "to-zero").facts["sses"]
    assert (np.diff(sses) < 0).all() and sses[-1] == 0
    assert np.nanmax(shown("elbow", "no-clusters").facts["silhouettes"]) < 0.4


def test_an_outlier_pulls_the_mean_but_not_the_medoid():
    run = shown("kmedoids", "outlier").run
    x, own = run["points"].x, run["clustering"].labels[-1]
    group = x[run["target"].values == 1]
    radius = np.linalg.norm(group - group.mean(axis=0), axis=1).max()
    medoid, mean = x[run["history"][-1].rows[own]], run["means"].centres[own]
    assert np.linalg.norm(medoid - group.mean(axis=0)) < radius < np.linalg.norm(mean - group.mean(axis=0))


def test_pam_on_iris():
    euclidean = shown("kmedoids", "any-distance", metric="euclidean").facts
    assert euclidean["mean_distance"] == pytest.approx(0.6542, abs=1e-4)
    assert shown("kmedoids", "any-distance").facts["ari"] > euclidean["ari"] + 0.1


def test_the_costs_of_large_tables():
    million = shown("complexity", "million").facts
    assert million["basic_operations"] / 1e9 > 20 * 365 * 86_400
    assert million["kmeans_operations"] == pytest.approx(million["iterations"] * 5 * 1e6)
    assert million["kmeans_operations"] < 1e9
    tenth = shown("complexity", "memory").facts
    assert tenth["heaps_operations"] / 1e9 < 600 and tenth["heaps_memory"] > 100


def test_the_metric_changes_who_is_nearest():
    presets = (None, "manhattan", "sup", "cosine")
    assert [shown("distances", preset).facts["nearest"] for preset in presets] == list("BCDE")
    assert shown("distances").rows["distance"].argmax() == 4
    assert shown("distances", "pearson").facts["distance"] == 0
    assert shown("distances", "pearson", metric="euclidean").facts["distance"] > 10


def test_dragging_a_row_changes_its_distance():
    (handle,) = plot(shown("distances").run, "Neighbours").handles
    assert shown("distances", **handle.changes(1, 6.0, 6.0)).facts["distance"] == pytest.approx(5)


def test_the_heatmap_finds_the_programmes_and_the_tissues():
    for preset in (None, "correlation", "kmeans"):
        result = shown("heatmap", preset)
        assert result.facts["ari"] == 1
        tissues = [name[0] for name in plot(result.run, "Heatmap").x.names]
        assert np.count_nonzero(np.array(tissues[1:]) != tissues[:-1]) == 2
    unscaled = shown("heatmap", "units")
    proline = next(name for name in unscaled.run.table.names if name.lower() == "proline")
    by_proline = unscaled.run["clustering"].labels[np.argsort(unscaled.run.table[proline].values)]
    assert np.count_nonzero(np.diff(by_proline)) <= 4
    assert shown("heatmap", "units", scale="standard").facts["ari"] > unscaled.facts["ari"] + 0.3


def test_a_tall_heatmap_averages_rows_until_zoomed_and_then_names_them():
    def cells(picture):
        return next(m for m in picture.marks if isinstance(m, Image) and isinstance(m.colour, Shades))

    run = Run.of(find_lesson("heatmap"), Source("blobs", {"size": 2500}), {})
    whole, near = plot(run, "Heatmap"), plot(replace(run, viewport=Viewport(-1, 2, 100, 130)), "Heatmap")
    assert "mean of 3 rows" in whole.caption and not whole.y.names
    row = run["row_side"].order[100]
    assert near.y.names[0] == str(row + 1) and "mean of" not in near.caption
    line = round(100 - cells(near).extent[2] - 0.5)
    np.testing.assert_array_equal(
        cells(near).colour.values[line], run["points"].x[row, run["column_side"].order]
    )


def test_the_knee_of_a_small_table_is_not_where_rows_stand_alone():
    knees = [
        engine.run("elbow", pd.DataFrame(np.random.default_rng(seed).normal(size=(14, 2)))).facts["knee"]
        for seed in range(8)
    ]
    assert max(knees) <= 7


@pytest.mark.parametrize("lesson", ["hierarchical", "divisive"])
def test_the_cut_is_not_drawn_during_playback(lesson):
    run = shown(lesson).run
    assert plot(run, "Dendrogram").handles and not plot(replace(run, step=2), "Dendrogram").handles


def test_k_medoids_and_k_means_are_compared_with_the_species():
    result = shown("kmedoids", "any-distance")
    by_means = engine.run("kmeans", engine.sample("iris"), scale="none").facts["ari"]
    assert f"{by_means:.2f}; k-medoids {result.facts['ari']:.2f}" in plot(result.run, "k-means").caption
