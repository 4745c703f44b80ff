import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import DBSCAN
from sklearn.neighbors import kneighbors_graph

from engine.algorithms.clustering.labels import by_first_row
from engine.algorithms.distances import Distance
from engine.algorithms.neighbours.density import dbscan, snn_clusters, snn_density
from engine.algorithms.neighbours.graphs import component_counts, nearest_links, shared_links
from engine.algorithms.neighbours.search import nearest, originals

X = np.random.default_rng(0).normal(size=(150, 2)) + np.repeat([[0, 0], [6, 0], [0, 9]], 50, axis=0)


def pairs(a, b):
    return sorted(zip(np.minimum(a, b).tolist(), np.maximum(a, b).tolist(), strict=True))


@pytest.mark.parametrize("mutual", [False, True])
def test_one_deep_graph_holds_every_shallower_one(mutual):
    links = nearest_links(nearest(X, None, 12), mutual)
    for k in (1, 3, 12):
        listed = kneighbors_graph(X, k).toarray() > 0
        expected = listed & listed.T if mutual else listed | listed.T
        kept = links.where(links.values <= k)
        assert pairs(kept.a, kept.b) == pairs(*np.nonzero(np.triu(expected)))
        assert component_counts(len(X), links, np.array([k]))[0] == connected_components(expected)[0]


@given(st.integers(0, 99), st.integers(2, 9), st.floats(0.05, 3), st.sampled_from(["euclidean", "manhattan"]))
def test_dbscan_agrees_with_scikit_learn(seed, min_points, eps, metric):
    x = np.random.default_rng(seed).normal(size=(200, 2)).round(1) * 3  # with ties and duplicates
    eps, distance = eps + 1e-4 * np.pi, Distance(metric)
    ours = dbscan(x, nearest(x, None, min_points - 1, distance), eps, distance)
    theirs = DBSCAN(eps=eps, min_samples=min_points, metric=metric).fit(x)
    np.testing.assert_array_equal(np.flatnonzero(ours.core), theirs.core_sample_indices_)
    np.testing.assert_array_equal(ours.labels < 0, theirs.labels_ < 0)
    np.testing.assert_array_equal(
        by_first_row(ours.labels[ours.core]), by_first_row(theirs.labels_[ours.core])
    )


@pytest.mark.parametrize(("k", "eps", "min_points"), [(8, 4, 6), (15, 9, 10), (6, 5, 2)])
def test_snn_follows_its_definition(k, eps, min_points):
    listed = (kneighbors_graph(X, k).toarray() + np.eye(len(X))).astype(int)
    similarity = (listed @ listed.T) * listed * listed.T
    is_strong = similarity >= eps  # with each row itself
    core = is_strong.sum(axis=1) >= min_points
    expected = np.full(len(X), -1)
    expected[core] = connected_components(is_strong[core][:, core])[1]
    to_cores = (similarity * is_strong)[~core][:, core]
    expected[~core] = np.where(to_cores.any(axis=1), expected[core][to_cores.argmax(axis=1)], -1)

    links, own = shared_links(nearest(X, None, k)), np.arange(len(X))
    np.testing.assert_array_equal(links.values, similarity[links.a, links.b])
    strong = links.where(links.values >= eps)
    found = snn_clusters(strong, snn_density(strong, own) >= min_points, own)
    np.testing.assert_array_equal(by_first_row(found.labels), by_first_row(expected))


def test_more_copies_than_k_stay_together():
    found = nearest(np.tile([[0.0], [5.0]], (30, 1)), None, 4)
    links, original = shared_links(found), originals(found)
    labels = snn_clusters(links, snn_density(links, original) >= 3, original).labels
    assert by_first_row(labels).tolist() == [0, 1] * 30
    assert component_counts(60, nearest_links(found, mutual=True), np.array([1, 4])).tolist() == [2, 2]
