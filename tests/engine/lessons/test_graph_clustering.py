import numpy as np
import pytest
from scipy.spatial.distance import pdist

import engine
from engine.data.table import Column, Table
from engine.runtime.catalogue import find_lesson
from engine.runtime.runner import Run


def clusters_of(result, classes):
    """The cluster of each row in some of the true classes."""
    column = result.run.table["class"]
    return result.run["clustering"].labels[
        np.isin(column.values, [column.levels.index(name) for name in classes])
    ]


def test_sparsifying_removes_over_99_percent_and_parts_the_spirals(preset):
    facts = preset("sparsify", "sparse").facts
    assert facts["removed"] > 0.99
    assert (facts["components"], facts["same_class"], facts["ari"]) == (2, 1, 1)


def test_too_many_links_join_the_moons(preset):
    assert engine.run("sparsify").facts["components"] == 2
    assert preset("sparsify", "many").facts["components"] == 1


def test_mutual_links_part_shapes_that_plain_links_join(preset):
    shapes = ["ring", "wave", "arc"]
    assert len(set(clusters_of(preset("sparsify", "mutual"), shapes))) >= 3
    assert preset("sparsify", "mutual").facts["ari"] > 0.85
    assert len(set(clusters_of(preset("sparsify", "mutual", rule="knn"), shapes))) == 1


def test_one_threshold_cannot_suit_two_densities(preset):
    result = preset("sparsify", "threshold")
    assert len(set(clusters_of(result, "CDE"))) < 3 < len(set(clusters_of(result, "AB")))
    assert result.facts["edges"] == (pdist(result.run["points"].x) <= result.run["threshold"]).sum()


def test_dbscan_finds_the_shapes_only_near_the_knee(preset):
    knee, small, large = (preset("dbscan", name) for name in ("shapes", "small", "large"))
    assert knee.facts["clusters"] == 4 and knee.facts["ari"] > 0.85
    assert np.mean(clusters_of(knee, ["noise"]) < 0) > 0.45
    assert small.facts["clusters"] > 10 and np.mean(clusters_of(small, ["ring", "wave", "arc"]) < 0) > 0.1
    assert large.facts["clusters"] == 1


def test_snn_separates_densities_that_no_dbscan_does(preset):
    for name in ("densities", "narrow"):
        facts = preset("snn", name).facts
        assert facts["clusters"] == 5 and facts["ari"] > 0.99
    wide, narrow = (preset("snn", name).run["radius"] for name in ("densities", "narrow"))
    merged, lost = preset("dbscan", "densities", eps=wide), preset("dbscan", "densities", eps=narrow)
    assert len(set(clusters_of(merged, "CDE"))) == 1 and len(set(clusters_of(merged, "AB"))) == 2
    assert lost.facts["clusters"] == 3 and set(clusters_of(lost, "AB")) == {-1}
    for eps in np.geomspace(0.15, 1.5, 14):
        assert preset("dbscan", "densities", eps=eps).facts["ari"] < 0.85


def test_jarvis_patrick_chains_where_snn_density_does_not(preset):
    shapes = ["ring", "disc", "wave", "arc"]
    assert len(set(clusters_of(preset("snn", "bridge"), shapes))) < 4
    assert len(set(clusters_of(preset("snn", "bridge", method="density"), shapes))) == 4


@pytest.mark.parametrize(
    ("lesson", "changes"),
    [
        ("sparsify", {"k": 9, "rule": "mutual"}),
        ("snn", {"k": 21, "eps": 5}),
        ("dbscan", {"eps": 1, "min_points": 4}),
    ],
)
def test_moving_a_slider_does_not_search_again(lesson, changes):
    first = Run.of(find_lesson(lesson), None, {})
    assert first["search"] is Run.of(first.lesson, None, changes, cache=first.cache)["search"]


def test_the_default_eps_follows_the_units_of_the_data():
    x = np.random.default_rng(0).normal(size=(200, 2))
    small, large = (engine.run("dbscan", table_of(x * unit), scale="none").facts for unit in (1e-3, 1e3))
    assert large["eps"] == pytest.approx(1e6 * small["eps"]) and large["noise"] == small["noise"] < 30


def table_of(x):
    return Table(tuple(Column.of_numbers(f"x{index}", values) for index, values in enumerate(x.T)))


def test_a_run_of_duplicates_does_not_pull_the_default_eps_to_zero():
    votes = np.random.default_rng(0).integers(2, size=(200, 12)).astype(float)
    votes[:50] = 0
    facts = engine.run("dbscan", table_of(votes)).facts
    assert facts["eps"] > 0 and facts["noise"] < 67
