import numpy as np
import pytest
from scipy.spatial.distance import cdist

from engine.algorithms.distances import Distance

SCIPY = {
    "euclidean": {"metric": "euclidean"},
    "manhattan": {"metric": "cityblock"},
    "chebyshev": {"metric": "chebyshev"},
    "minkowski": {"metric": "minkowski", "p": 3.5},
    "cosine": {"metric": "cosine"},
    "pearson": {"metric": "correlation"},
}


@pytest.mark.parametrize("name", SCIPY)
def test_each_distance_is_scipys(name):
    a, b = np.random.default_rng(0).normal(1, 2, (2, 9, 5))
    expected = cdist(a, b, **SCIPY[name])
    np.testing.assert_allclose(Distance(name, 3.5).between(a, b), expected)
    np.testing.assert_allclose(Distance(name, 3.5).paired(a, b), expected.diagonal())


@pytest.mark.parametrize(("name", "flat"), [("cosine", 0.0), ("pearson", 0.1)])
def test_rows_with_no_direction_are_together_and_one_from_the_rest(name, flat):
    x = np.array([[flat] * 3, [flat] * 3, [1e-200, 2e-200, 5e-200]])
    np.testing.assert_allclose(Distance(name).between(x, x), [[0, 0, 1], [0, 0, 1], [1, 1, 0]])
