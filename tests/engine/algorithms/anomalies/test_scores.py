import numpy as np
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.covariance import MinCovDet
from sklearn.neighbors import LocalOutlierFactor

from engine.algorithms.anomalies.lof import densities
from engine.algorithms.anomalies.profile import by_feature, joint
from engine.algorithms.anomalies.ranking import cut_after, precision_at
from engine.algorithms.distances import EUCLIDEAN
from engine.algorithms.neighbours.search import nearest

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(300, 3)) @ RANDOM.normal(size=(3, 3))


def test_lof_agrees_with_scikit_learn_on_rows_and_on_new_points():
    found, new = nearest(X, None, 12), X[:40] * 1.5
    local, theirs = densities(X, found, EUCLIDEAN), LocalOutlierFactor(12, novelty=True).fit(X)
    np.testing.assert_allclose(local.factors(found), -theirs.negative_outlier_factor_)
    np.testing.assert_allclose(local.factors(nearest(X, new, 12)), -theirs.score_samples(new))


def test_lof_beside_a_pile_of_copies_stays_moderate():
    x = np.r_[np.zeros(30), np.arange(1.0, 20), 60][:, None]
    found = nearest(x, None, 5)
    factors = densities(x, found, EUCLIDEAN).factors(found)
    np.testing.assert_allclose(factors[:30], 1)
    assert factors.argmax() == 49 and factors[:49].max() < 3


def test_z_scores_agree_with_scipy():
    np.testing.assert_allclose(by_feature(X, False).scores(X), np.abs(stats.zscore(X, ddof=1)).max(axis=1))
    np.testing.assert_allclose(by_feature(X, True).spread, stats.median_abs_deviation(X, scale="normal"))
    assert (
        round(by_feature(X[:, :1], False).three_sigma, 9) == round(joint(X[:, :1], False).three_sigma, 9) == 3
    )


def test_mahalanobis_agrees_with_scipy_and_ignores_redundant_features():
    expected = cdist(X, [X.mean(axis=0)], "mahalanobis", VI=np.linalg.inv(np.cov(X.T)))[:, 0]
    padded = np.column_stack([X, X.sum(axis=1), np.full(len(X), 0.1)])
    for x in (X, padded):
        np.testing.assert_allclose(joint(x, False).scores(x), expected, rtol=1e-6)
        assert joint(x, False).rank == 3


def test_robust_mahalanobis_is_close_to_scikit_learns():
    x = np.vstack([X, X[:70] * 0.3 + 12])
    theirs = np.sqrt(MinCovDet(random_state=0).fit(x).mahalanobis(x))
    np.testing.assert_allclose(joint(x, True).scores(x), theirs, rtol=0.08, atol=0.05)


def test_a_yes_or_no_feature_does_not_make_its_minority_outliers():
    x = np.column_stack([X, np.arange(len(X)) % 3 == 0])
    for profile in (joint(x, True), by_feature(x, True)):
        assert np.mean(profile.scores(x) > profile.three_sigma) < 0.03


def test_tied_scores_are_treated_alike():
    scores = np.array([5.0, 3, 3, 1, 0])
    assert [(scores > cut_after(scores, n)).sum() for n in range(6)] == [0, 1, 3, 3, 4, 4]
    assert precision_at(scores, np.array([True, False, True, False, False]), 2) == 0.75
