import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from engine.algorithms.distances import Distance
from engine.algorithms.neighbours import sieve
from engine.algorithms.neighbours.search import count_within, nearest, rounded_up

SCIPY_NAMES = {"manhattan": "cityblock", "pearson": "correlation"}


@pytest.mark.parametrize("name", ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "pearson"])
def test_every_metric_agrees_with_scipy(name):
    rng = np.random.default_rng(0)
    x, queries = rng.normal(size=(300, 4)), rng.normal(size=(70, 4))
    matrix = cdist(queries, x, SCIPY_NAMES.get(name, name), **({"p": 3} if name == "minkowski" else {}))
    found = nearest(x, queries, 9, Distance(name, 3))
    np.testing.assert_array_equal(found.indices, matrix.argsort(axis=1)[:, :9])
    np.testing.assert_allclose(found.distances, np.sort(matrix)[:, :9], atol=1e-12)
    radius = found.distances[0, 5]
    counts = count_within(x, queries, radius, Distance(name, 3))
    assert counts[0] == 6
    np.testing.assert_array_equal(counts[1:], (matrix[1:] <= radius).sum(axis=1))


@given(st.integers(2, 300), st.integers(1, 4), st.integers(1, 6), st.integers(1, 70))
def test_duplicates_and_ties_go_to_the_earlier_row(n, d, values, k):
    x = np.random.default_rng(n).integers(values, size=(n, d)).astype(float)
    matrix = cdist(x, x) + np.diag(np.full(n, np.inf))
    expected = matrix.argsort(axis=1, kind="stable")[:, : min(k, n - 1)]
    np.testing.assert_array_equal(nearest(x, None, k).indices, expected)
    np.testing.assert_array_equal(count_within(x, None, 3**0.5), (matrix <= 3**0.5).sum(axis=1))


def test_a_radius_and_groups_leave_places_empty():
    x, groups = np.array([[0.0], [1], [2], [9]]), np.array([0, 0, 1, 1])
    found = nearest(x, x, 2, radius=2, groups=(groups, groups))
    assert found.indices.tolist() == [[2, -1], [2, -1], [1, 0], [-1, -1]]
    assert found.distances[0].tolist() == [2, np.inf]


def test_nearby_values_of_k_share_a_depth():
    assert {rounded_up(k, 100_000) for k in range(17, 25)} == {24}
    assert {rounded_up(k, 300) for k in range(1, 65)} == {64}


WIDE = {
    "normal": lambda x: x,
    "ties": np.sign,
    "far from 0": lambda x: x + 1e9,
    "tiny": lambda x: x * 1e-100,
    "huge": lambda x: x * 1e100,
    "one wild row": lambda x: np.vstack([x[:1] * 1e12, x[1:]]),
    "groups finer than single precision": lambda x: np.sign(x[:, :1]) + x * 1e-7,
    "copies": lambda x: x[np.arange(len(x)) % 300],
}


@pytest.mark.parametrize("shape", WIDE)
def test_the_sieve_for_many_features_changes_no_result(shape, monkeypatch):
    both = WIDE[shape](np.random.default_rng(1).normal(size=(2300, 37)))
    x, queries = both[:1300], both[1300:]

    def results():
        own, other = nearest(x, None, 3), nearest(x, queries, 5)
        counts = count_within(x, queries, other.distances[0, 2])
        return own.indices, own.distances, other.indices, other.distances, counts

    assert sieve.pays(x, queries)
    sieved = results()
    np.testing.assert_allclose(sieved[3], np.sort(cdist(queries, x))[:, :5], rtol=1e-12)
    monkeypatch.setattr(sieve, "FEWEST_FEATURES", 100)
    for one, other in zip(sieved, results(), strict=True):
        np.testing.assert_array_equal(one, other)
