import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array
from sklearn.decomposition import PCA

from engine.algorithms.decomposition.pca import principal_components
from engine.algorithms.decomposition.svd import dense_svd, left_over, sparse_svd
from engine.algorithms.text.latent import concept_cosines


@pytest.mark.parametrize("shape", [(5000, 6), (8, 40)])
def test_components_agree_with_scikit_learn_far_from_zero(shape):
    x = np.random.default_rng(0).normal(size=shape) * np.arange(1, shape[1] + 1) + 1e7
    ours, peer = principal_components(x, 3), PCA(3, svd_solver="full").fit(x)
    scores = ours.project(x, 3)
    np.testing.assert_allclose(ours.variances, peer.explained_variance_)
    np.testing.assert_allclose(ours.variances / ours.total_variance, peer.explained_variance_ratio_)
    np.testing.assert_allclose(scores, peer.transform(x), atol=1e-5)
    misses = x - peer.inverse_transform(peer.transform(x))
    np.testing.assert_allclose(ours.squared_errors(x, scores), (misses**2).sum(axis=1), atol=1e-4)


@given(st.integers(1, 7), st.integers(1, 7), st.integers(0, 99))
def test_the_error_of_each_rank_is_the_values_left_out(n, d, seed):
    matrix = np.random.default_rng(seed).integers(-2, 3, (n, d)).astype(float)
    singular = dense_svd(matrix)
    parts = [singular.first(k) for k in range(min(n, d) + 1)]
    errors = [np.sum((matrix - part.scores @ part.right.T) ** 2) for part in parts]
    np.testing.assert_allclose(left_over(singular.values**2, np.sum(matrix**2)), errors, atol=1e-9)
    assert singular.rank == np.linalg.matrix_rank(matrix)


@pytest.mark.parametrize("shape", [(300, 200), (200, 300)])
def test_sparse_and_dense_decompositions_agree(shape):
    matrix = random_array(shape, density=0.05, format="csr", rng=0)
    ours, expected = sparse_svd(matrix, 5), dense_svd(matrix.toarray()).first(5)
    np.testing.assert_allclose(ours.values, expected.values)
    np.testing.assert_allclose(ours.left, expected.left, atol=1e-6)
    np.testing.assert_allclose(ours.right, expected.right, atol=1e-6)


def test_concept_cosines_are_those_of_the_projections():
    rng = np.random.default_rng(0)
    matrix, query = rng.random((6, 9)), rng.random(9)
    basis = np.linalg.svd(matrix)[2][:2]
    documents, asked = matrix @ basis.T, basis @ query
    expected = documents @ asked / np.linalg.norm(documents, axis=1) / np.linalg.norm(asked)
    np.testing.assert_allclose(concept_cosines(dense_svd(matrix).first(2), query), expected)


def test_a_document_that_the_concepts_miss_scores_zero():
    matrix = np.array([[1, 0.1, 0], [1, 0.2, 0], [0, 0, 1.0]])
    np.testing.assert_allclose(concept_cosines(dense_svd(matrix).first(1), np.ones(3)), [1, 1, 0])
