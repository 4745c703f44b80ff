import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal, norm

from engine.algorithms.classification.optimal import GaussianClasses


@pytest.mark.parametrize("means", [[[0.0], [2.0]], [[0.0, 0], [2, 0]], [[0.0, 0], [1.2, -1.6]]])
def test_equal_classes_two_apart_err_by_the_normal_tail(means):
    roots = np.array([np.eye(len(means[0]))] * 2)
    classes = GaussianClasses(np.array([0.5, 0.5]), np.array(means), roots)
    np.testing.assert_allclose(classes.miss_rates(), norm.cdf(-1))


@pytest.mark.parametrize("prior", [0.2, 0.5])
def test_identical_classes_lose_the_rarer_one(prior):
    classes = GaussianClasses(np.array([prior, 1 - prior]), np.zeros((2, 2)), np.array([np.eye(2)] * 2))
    assert classes.priors @ classes.miss_rates() == pytest.approx(prior)


@settings(max_examples=10)
@given(st.integers(0, 1000), st.sampled_from([1, 2]))
def test_the_error_is_the_integral_of_the_lower_density(seed, d):
    rng = np.random.default_rng(seed)
    roots = np.tril(rng.uniform(0.5, 1.5, (2, d, d)))
    classes = GaussianClasses(rng.dirichlet([3, 3]), rng.uniform(-1, 1, (2, d)), roots)
    x = np.stack(np.meshgrid(*[np.linspace(-10, 10, 401)] * d), axis=-1).reshape(-1, d)
    joint = [
        classes.priors[code] * multivariate_normal(classes.means[code], classes.covariance(code)).pdf(x)
        for code in range(2)
    ]
    assert classes.priors @ classes.miss_rates() == pytest.approx(
        np.minimum(*joint).sum() * 0.05**d, abs=2e-4
    )
