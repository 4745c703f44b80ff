"""The lessons on VC dimension and the support vector machine."""

from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import engine
from engine.algorithms.margins.shattering import count_separable, widest_lines

PLACES = st.lists(st.integers(-10, 10).map(lambda tenths: tenths / 10), min_size=2, max_size=2)


@pytest.mark.parametrize("seed", range(3))
def test_separable_labellings_match_linear_programming(seed):
    points = np.random.default_rng(seed).integers(4, size=(5, 2)) / 3  # often in a row, or on each other
    lines = widest_lines(points)
    for index, labels in enumerate(lines.labels[:16]):
        sides = np.where(labels, -1, 1)[:, None] * np.column_stack([points, np.ones(5)])
        assert lines.separable[index] == linprog(np.zeros(3), sides, -np.ones(5), bounds=(None, None)).success
        if index and lines.separable[index]:
            assert ((points @ lines.normal[index] > lines.offset[index]) == labels).all()


@given(st.integers(1, 10), st.integers(1, 6), st.integers(0, 99))
def test_counts_in_higher_dimensions_follow_covers_theorem(count, dimension, seed):
    points = np.random.default_rng(seed).normal(size=(count, dimension))
    assert count_separable(points) == 2 * sum(comb(count - 1, each) for each in range(dimension + 1))


def test_three_points_are_shattered_unless_in_a_row(preset):
    counts = [preset("vc-dimension", name).facts["separable"] for name in ("three", "collinear", "four")]
    assert counts == [8, 6, 14]


@given(st.lists(PLACES, min_size=4, max_size=4))
def test_four_points_are_never_shattered(places):
    assert widest_lines(np.array(places)).separable.sum() <= 14


def test_a_margin_lowers_the_bound(preset):
    facts = preset("vc-dimension", "wide-margin").facts
    assert (facts["vc_dimension"], facts["margin_bound"]) == (9, 5)


def test_lambda_widens_the_margin(preset):
    narrow, wide = engine.run("svm").facts, preset("svm", "wide").facts
    assert wide["margin"] > 2 * narrow["margin"]
    assert wide["support_vectors"] > 2 * narrow["support_vectors"]
    assert wide["margin"] == pytest.approx(2 / np.linalg.norm(wide["coefficients"]))


def test_w_is_the_weighted_sum_of_the_flipped_support_vectors(preset):
    result = preset("svm", "sum")
    task, weights, slack = (
        result.run["task"],
        *(result.rows[name].to_numpy() for name in ("support weight", "slack")),
    )
    x, signs = result.run["model"].encoder.transform(task.features, task.rows), 2 * task.y - 1
    w = result.facts["cost"] * (weights * signs) @ x
    margins = signs * (x @ w + result.facts["intercept"])
    np.testing.assert_allclose(slack, np.maximum(1 - margins, 0), atol=1e-9)
    between = (weights > 0) & (weights < 1 - 1e-9)
    assert between.any() and np.count_nonzero(weights) < 10
    np.testing.assert_allclose(margins[between], 1, atol=1e-2)
    np.testing.assert_allclose(weights[margins < 0.99], 1)
    assert not weights[margins > 1.01].any()


@pytest.mark.parametrize("name", ["rbf", "polynomial"])
def test_kernels_bend_the_boundary(preset, name):
    assert preset("svm", name).facts["validation_error"] < 0.02
    assert preset("svm", name, kernel="linear").facts["validation_error"] > 0.1
