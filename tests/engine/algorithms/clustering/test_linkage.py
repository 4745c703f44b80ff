from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score

from engine.algorithms.clustering.linkage import ON_CENTROIDS, agglomerate, proximities, smoothed
from engine.algorithms.distances import EUCLIDEAN, Distance

LINKAGES = ("single", "complete", "average", "centroid", "ward")
OTHER_METRICS = {
    "manhattan": "cityblock",
    "chebyshev": "chebyshev",
    "cosine": "cosine",
    "pearson": "correlation",
}


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("rows", [2, 3, 40, 1100])
def test_merges_and_cuts_are_scipys(linkage, rows):
    x = np.random.default_rng(rows).normal(size=(rows, 5))
    tree, expected = agglomerate(x, linkage), hierarchy.linkage(x, linkage)
    np.testing.assert_allclose(tree.heights, expected[:, 2])
    np.testing.assert_array_equal(np.sort(tree.children), expected[:, :2])
    height = 0.7 * tree.heights.max()
    flat = hierarchy.fcluster(expected, height, "distance")
    assert adjusted_rand_score(flat, tree.labels(tree.count_at(height))) == 1


@pytest.mark.parametrize("linkage", [name for name in LINKAGES if name not in ON_CENTROIDS])
def test_heights_under_the_other_distances_are_scipys(linkage):
    x = np.random.default_rng(0).normal(size=(60, 6))
    for name, theirs in OTHER_METRICS.items():
        expected = hierarchy.linkage(x, linkage, theirs)[:, 2]
        np.testing.assert_allclose(agglomerate(x, linkage, Distance(name)).heights, expected)
    expected = hierarchy.linkage(Distance("minkowski", 3).between(x, x)[np.triu_indices(60, 1)], linkage)
    np.testing.assert_allclose(agglomerate(x, linkage, Distance("minkowski", 3)).heights, expected[:, 2])


def in_rounds_down_to(clusters):
    return patch("engine.algorithms.clustering.linkage.MOST_MERGED_SINGLY", clusters)


@pytest.mark.parametrize("features", [1, 5, 40])
def test_ward_in_rounds_is_scipys(features):
    x = np.random.default_rng(features).normal(size=(2500, features))
    with in_rounds_down_to(100):
        tree, expected = agglomerate(x, "ward"), hierarchy.linkage(x, "ward")
    np.testing.assert_allclose(tree.heights, expected[:, 2])
    np.testing.assert_array_equal(np.sort(tree.children), expected[:, :2])


@pytest.mark.parametrize(
    ("linkage", "singly"), [*((name, 100) for name in LINKAGES), ("ward", 1), ("ward", 5)]
)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=14))
def test_with_ties_every_merge_is_still_of_a_nearest_pair(linkage, singly, places):
    x = np.array(places, float)
    with in_rounds_down_to(singly):
        tree = agglomerate(x, linkage)
    for merge, children in enumerate(tree.children):
        count = len(x) - merge
        gaps = proximities(x, tree.labels(count), linkage, EUCLIDEAN)
        np.fill_diagonal(gaps, np.inf)
        merged = gaps[tuple(tree.node_labels(count)[children])]
        np.testing.assert_allclose([merged, tree.heights[merge]], gaps.min(), atol=1e-9)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_smoothing_brings_neighbouring_leaves_nearer_and_keeps_every_cluster(linkage):
    x = np.random.default_rng(0).normal(size=(40, 3))
    tree = agglomerate(x, linkage)
    smooth = smoothed(tree, x, EUCLIDEAN)
    before, after = (np.linalg.norm(np.diff(x[each.order], axis=0), axis=1).sum() for each in (tree, smooth))
    assert after < 0.95 * before
    for node in range(len(tree.levels)):
        assert set(smooth.rows_of(node)) == set(tree.rows_of(node))


def test_a_chain_through_every_row_finds_room():
    x = np.cumsum(0.99 ** np.arange(400))[:, None]
    np.testing.assert_allclose(agglomerate(x, "complete").heights, hierarchy.linkage(x, "complete")[:, 2])


def test_lowering_the_cut_renumbers_only_the_smaller_part_of_one_cluster():
    tree = agglomerate(np.random.default_rng(0).normal(size=(50, 2)), "average")
    for count in range(1, 50):
        before, after = tree.labels(count), tree.labels(count + 1)
        changed = before != after
        (split,) = set(before[changed])
        assert set(after[changed]) == {count}
        assert changed.sum() <= (after == split).sum()
        assert tree.count_at(tree.height_for(count)) == count
