import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial import distance

from engine.algorithms.statistics import binning, describe
from engine.algorithms.statistics.binary import Matches

samples = st.lists(st.floats(-1e9, 1e9) | st.integers(-5, 5).map(float), min_size=1, max_size=40).map(
    np.array
)


def test_correlations_use_the_rows_that_have_both_values():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2500, 5)) @ rng.normal(size=(5, 5))
    x[rng.random(x.shape) < [0, 0.3, 0, 0.1, 0.6]] = np.nan
    expected = pd.DataFrame(x).corr()
    np.testing.assert_allclose(describe.correlations(list(x.T)), expected, atol=1e-12)
    np.testing.assert_allclose(describe.correlations(list(x.T + 1e9)), expected, atol=1e-6)


def test_correlation_is_undefined_for_a_column_that_is_constant_where_the_other_has_values():
    found = describe.correlations([np.array([9, 0.1, 0.1, 0.1]), np.array([np.nan, 1, 2, 4])])
    np.testing.assert_allclose(found, [[1, np.nan], [np.nan, 1]])


@given(samples, st.none() | st.integers(2, 30))
def test_every_value_lies_in_its_bin(values, bins):
    edges = describe.bin_edges(values, bins)
    place = describe.bin_of(values, edges)
    assert (edges[place] <= values).all() and (values <= edges[place + 1]).all()


def test_whiskers_end_at_the_last_values_within_reach():
    assert describe.Box.of(np.array([-20.0, 1, 2, 3, 4, 5, 6, 12, 13])) == (1, 2, 4, 6, 12)


def test_strengths_of_association_match_scipy():
    rng = np.random.default_rng(1)
    first, second = rng.integers(-1, 3, 300), rng.integers(-1, 4, 300)
    known = (first >= 0) & (second >= 0)
    counts = describe.cross_table(first, second, (3, 4))
    np.testing.assert_array_equal(counts, pd.crosstab(first[known], second[known]))
    assert describe.cramers_v(counts) == pytest.approx(stats.contingency.association(counts))
    groups = rng.integers(0, 2, 300)
    values = groups + rng.normal(size=300)
    assert describe.explained_share(values, groups) == pytest.approx(stats.pearsonr(values, groups)[0] ** 2)


def test_pair_separation_is_pillais_trace():
    rng = np.random.default_rng(2)
    groups = rng.integers(0, 3, 200)
    x = rng.normal(size=(200, 2)) + rng.normal(size=(3, 2))[groups]
    fitted = pd.DataFrame(x).groupby(groups).transform("mean").to_numpy()
    trace = np.trace(np.linalg.solve(np.cov(x.T), np.cov(fitted.T)))
    assert describe.pair_separation(x, groups)[0, 1] == pytest.approx(trace)


@pytest.mark.parametrize(
    ("ours", "theirs"), [(binning.equal_width, pd.cut), (binning.equal_frequency, pd.qcut)]
)
def test_intervals_match_pandas(ours, theirs):
    values = np.random.default_rng(3).poisson(20, 300).astype(float)
    np.testing.assert_array_equal(
        binning.interval_of(values, ours(values, 5)), theirs(values, 5, labels=False)
    )


def test_binary_similarities_match_scipy():
    rows = np.random.default_rng(4).random((12, 30)) < 0.4
    matches = Matches.of(rows)
    for found, metric in (
        (matches.jaccard, "jaccard"),
        (matches.simple_matching, "hamming"),
        (matches.cosine, "cosine"),
    ):
        np.testing.assert_allclose(found, 1 - distance.cdist(rows, rows, metric), atol=1e-12)
    assert np.isnan(Matches(0, 0, 0, 5).jaccard)
