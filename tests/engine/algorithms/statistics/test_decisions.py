"""The exact regions and errors, against adding up SciPy's densities on a fine grid."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from engine.algorithms.statistics.decisions import Hypothesis, Ratio, map_regions

STEP, TRIALS = 0.002, 12
LINE = np.arange(-30, 60, STEP) + STEP / 2
FAMILIES = st.sampled_from(["normal", "exponential", "binomial", "poisson"])


def laws(count):
    """Pairs of a share, from which each family's parameter is made, and a standard deviation."""
    pair = st.tuples(st.integers(1, 19).map(lambda each: each / 20), st.sampled_from([0.5, 1, 2.5]))
    return st.lists(pair, min_size=2, max_size=count, unique_by=lambda each: each[0])


def build(family, share, sd):
    """A hypothesis, and the mass of each cell of the grid."""
    theta = share if family == "binomial" else 5 * share
    if family in ("binomial", "poisson"):
        x = np.arange(TRIALS + 1 if family == "binomial" else 40)
        mass = stats.binom.pmf(x, TRIALS, theta) if family == "binomial" else stats.poisson.pmf(x, theta)
    elif family == "normal":
        mass = STEP * stats.norm.pdf(LINE, theta, sd)
    else:
        mass = STEP * stats.expon.pdf(LINE, scale=1 / theta)
    return Hypothesis.of(family, theta, sd, TRIALS), mass


@given(FAMILIES, laws(4), st.integers(0, 99))
def test_map_regions_give_the_error_of_always_picking_the_highest_curve(family, chosen, seed):
    hypotheses, masses = zip(*(build(family, *each) for each in chosen), strict=True)
    priors = np.random.default_rng(seed).dirichlet(np.ones(len(chosen)))
    chances = map_regions(hypotheses, priors).chances(hypotheses)
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    assert priors @ chances.diagonal() == pytest.approx(
        (priors[:, None] * masses).max(axis=0).sum(), abs=1e-4
    )


@given(FAMILIES, laws(2), st.sampled_from([-2.1, -0.37, 0.13, 1.7]))
def test_ratio_test_errors_are_the_mass_above_the_threshold(family, chosen, level):
    (null, under_null), (other, under_other) = (build(family, *each) for each in chosen)
    rejects, ratio = under_other > np.exp(level) * under_null, Ratio(null, other)
    assert ratio.rejection_chance(null, level) == pytest.approx(under_null[rejects].sum(), abs=5e-3)
    assert ratio.rejection_chance(other, level) == pytest.approx(under_other[rejects].sum(), abs=5e-3)


@given(FAMILIES, laws(2), st.sampled_from([0.001, 0.05, 0.3]))
def test_the_level_for_alpha_is_the_lowest_that_keeps_it(family, chosen, alpha):
    ratio = Ratio(*(build(family, *each)[0] for each in chosen))
    level = ratio.level_for(alpha)
    assert ratio.rejection_chance(ratio.null, level) <= alpha * (1 + 1e-4)
    assert ratio.rejection_chance(ratio.null, level - 1e-4) > alpha
