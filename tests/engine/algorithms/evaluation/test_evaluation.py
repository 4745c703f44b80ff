import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from engine.algorithms.evaluation.confusion import Confusion
from engine.algorithms.evaluation.folds import deal_folds, hold_out
from engine.algorithms.evaluation.roc import mean_curve, roc_curve

seeds = st.integers(0, 10_000)


def tied_scores(seed, size=40):
    rng = np.random.default_rng(seed)
    return rng.integers(0, 8, size).astype(float), np.r_[True, False, rng.random(size - 2) < 0.4]


@given(seeds)
def test_roc_with_ties_matches_scikit_learn(seed):
    scores, truth = tied_scores(seed)
    curve = roc_curve(scores, truth)
    expected = metrics.roc_curve(truth, scores, drop_intermediate=False)
    np.testing.assert_allclose([curve.fpr, curve.tpr, curve.thresholds], expected)
    assert curve.auc == pytest.approx(metrics.auc(*expected[:2]))
    assert curve.average_precision == pytest.approx(metrics.average_precision_score(truth, scores))
    for threshold in (-1, 3, 3.5, 9):
        assert curve.true_positives[curve.vertex(threshold)] == (truth & (scores >= threshold)).sum()


@given(seeds)
def test_the_mean_curve_has_the_mean_area(seed):
    curves = [roc_curve(*tied_scores(seed + fold, 10 + fold)) for fold in range(4)]
    x, y = mean_curve(curves)
    assert np.trapezoid(y, x) == pytest.approx(np.mean([curve.auc for curve in curves]))


def test_the_outline_of_a_long_curve_keeps_its_ends_and_area():
    rng = np.random.default_rng(0)
    truth = rng.random(20_000) < 0.1
    curve = roc_curve(rng.normal(truth), truth)
    kept = curve.outline()
    assert len(kept) <= 1200 and (kept[0], kept[-1]) == (0, 20_000)
    assert np.trapezoid(curve.tpr[kept], curve.fpr[kept]) == pytest.approx(curve.auc, abs=1e-3)


def test_confusion_rates_match_scikit_learn():
    actual, predicted = np.random.default_rng(0).integers(0, 4, (2, 100))
    ours = Confusion.of(actual, predicted, 4)
    expected = metrics.precision_recall_fscore_support(actual, predicted)
    np.testing.assert_allclose([ours.precision, ours.recall, ours.f1, ours.sizes], expected)
    assert ours.specificity[2] == pytest.approx(metrics.recall_score(actual != 2, predicted != 2))


@given(seeds, st.integers(2, 10))
def test_folds_are_even_overall_and_in_each_class(seed, count):
    rng = np.random.default_rng(seed)
    strata = rng.choice(4, 53, p=[0.6, 0.3, 0.07, 0.03])
    fold = deal_folds(strata, count, rng)
    for part in (fold, *(fold[strata == code] for code in range(4))):
        assert np.ptp(np.bincount(part, minlength=count)) <= 1


def test_holdout_takes_its_share_of_each_class():
    strata = np.repeat([0, 1], [80, 20])
    tested = hold_out(strata, 0.3, np.random.default_rng(0)) == 0
    assert np.bincount(strata[tested]).tolist() == [24, 6]
