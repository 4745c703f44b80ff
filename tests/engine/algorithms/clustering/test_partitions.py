from collections import deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_samples

from engine.algorithms.clustering.assignment import nearest_centre
from engine.algorithms.clustering.bisecting import bisect
from engine.algorithms.clustering.elbow import best_for_each_k, knee
from engine.algorithms.clustering.kmeans import descend, distinct_rows, spread_out
from engine.algorithms.clustering.labels import adjusted_rand
from engine.algorithms.clustering.medoids import pam
from engine.algorithms.clustering.norms import distance_matrix
from engine.algorithms.clustering.silhouette import silhouettes
from engine.algorithms.distances import Distance


def normal(rows, width, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, width))


def last(steps):
    return deque(steps, maxlen=1)[0][1]


@pytest.mark.parametrize(
    ("rows", "width", "k", "most"), [(50, 1, 3, 300), (700, 7, 9, 300), (100_000, 2, 3, 4)]
)
def test_lloyd_ends_where_scikit_learn_does(rows, width, k, most):
    x = normal(rows, width)
    (run,) = last(descend(x, [iter(x[:k])], most))
    expected = KMeans(k, init=x[:k], n_init=1, tol=0, max_iter=most).fit(x)
    np.testing.assert_allclose(run.centres[-1], expected.cluster_centers_, atol=1e-9)
    np.testing.assert_array_equal(nearest_centre(x, run.centres[-1]), expected.labels_)
    assert run.sse == pytest.approx(expected.inertia_)


def test_the_sse_of_every_step_is_right_far_from_the_origin():
    x = normal(200, 3) + 1e6
    (run,) = last(descend(x, [iter(x[:5])]))
    expected = []
    for centres, moved in zip(run.centres, [*run.centres[1:], run.centres[-1]], strict=True):
        labels = cdist(x, centres).argmin(axis=1)
        expected += [np.square(x - centres[labels]).sum(), np.square(x - moved[labels]).sum()]
    np.testing.assert_allclose(run.sse_by_step, expected[:-1], rtol=1e-6)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2)), min_size=1, max_size=25), st.integers(1, 6))
def test_duplicates_and_hopeless_starts_still_give_k_clusters(places, k):
    x = np.array(places) / 10
    assert distinct_rows(x, k) == min(k, len(set(places)))
    k = distinct_rows(x, k)
    (run,) = last(descend(x, [iter(np.full((k, 2), 50.0))]))
    assert run.converged
    assert len(set(nearest_centre(x, run.centres[-1]))) == k


def test_kmeans_plus_plus_draws_by_squared_distance_and_farthest_first_does_not_draw():
    x, random = np.array([[0.0], [1.0], [3.0]]), np.random.default_rng(0)
    seconds = np.array([list(spread_out(x, [x[0]], 2, random))[1][0] for _ in range(2000)])
    assert (seconds == 1).mean() == pytest.approx(0.1, abs=0.025)
    assert (seconds != 0).all()
    assert np.ravel(list(spread_out(x, [x[0]], 3, None))).tolist() == [0, 3, 1]


@given(st.integers(0, 1000))
def test_the_elbow_never_rises_even_without_restarts(seed):
    sses = [run.sse for run in last(best_for_each_k(normal(12, 2, seed), 12, 1, seed))]
    assert (np.diff(sses) <= 0).all() and sses[-1] == 0


@pytest.mark.parametrize(
    ("sses", "expected"), [([100, 50, 10, 9, 8], 3), ([0], 1), ([5, 0], 2), ([90, 30, 9, 4, 1e-20], 3)]
)
def test_the_knee(sses, expected):
    assert knee(sses) == expected


@pytest.mark.parametrize(
    ("name", "theirs"), [("euclidean",) * 2, ("manhattan",) * 2, ("pearson", "correlation")]
)
def test_silhouettes_are_scikit_learns(name, theirs):
    x, labels = normal(1300, 5), np.random.default_rng(1).geometric(0.4, 1300)
    labels[7] = 99  # alone in its cluster
    expected = silhouette_samples(x, labels, metric=theirs)
    np.testing.assert_allclose(silhouettes(x, labels, Distance(name)), expected, atol=1e-9)


def test_silhouettes_of_many_small_clusters_beside_a_large_one():
    x, labels = normal(2400, 3), np.random.default_rng(1).integers(1000, size=2400).clip(0, 600)
    np.testing.assert_allclose(silhouettes(x, labels, Distance()), silhouette_samples(x, labels), atol=1e-9)


@given(st.lists(st.tuples(st.integers(-1, 3), st.integers(0, 2)), min_size=1, max_size=30))
def test_adjusted_rand_is_scikit_learns(pairs):
    first, second = np.array(pairs).T
    assert adjusted_rand(first, second) == pytest.approx(adjusted_rand_score(first, second))


@given(st.integers(0, 1000), st.integers(1, 5))
def test_each_step_of_pam_is_the_best_that_brute_force_finds(seed, k):
    x = normal(15, 2, seed)
    gaps = cdist(x, x, "cityblock")

    def cost(medoids):
        return gaps[list(medoids)].min(axis=0).sum()

    def best_move(medoids):
        kept = [medoids] if len(medoids) < k else [medoids - {leaving} for leaving in medoids]
        return min(cost(rest | {row}) for rest in kept for row in range(len(x)))

    medoids = set()
    for state in pam(distance_matrix(x, Distance("manhattan")), k):
        assert state.cost == pytest.approx(best_move(medoids)) == pytest.approx(cost(state.rows))
        medoids = set(state.rows)
    assert len(medoids) == k and best_move(medoids) == pytest.approx(cost(medoids))


def test_bisecting_heights_are_the_nodes_sse_and_the_largest_is_split_first():
    x = normal(80, 3)
    tree = bisect(x, 9, 3, 0)
    parts = [x[tree.rows_of(node)] for node in range(17)]
    np.testing.assert_allclose(tree.levels, [len(part) * part.var(axis=0).sum() for part in parts])
    assert (np.diff(tree.heights) >= 0).all() and tree.heights[0] >= tree.levels[:9].max()
    assert bisect(np.repeat(x[:3], 4, axis=0), 9, 3, 0).leaves == 3
