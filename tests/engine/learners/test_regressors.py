from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeRegressor

from engine.algorithms.regression.least_squares import least_squares
from engine.algorithms.regression.penalised import Moments
from engine.data.table import Column
from engine.learners import Learner, Task
from engine.learners.linear import LeastSquares, Penalised
from engine.learners.local_means import NeighbourRegression, RegressionTree

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 5)) @ RANDOM.normal(size=(5, 5)) + 10
Y = X[:, 0] - 0.2 * X[:, 1] ** 2 + RANDOM.normal(size=60)
TASK = Task(tuple(Column.of_numbers(f"x{j}", values) for j, values in enumerate(X.T)), np.arange(60), Y)


@pytest.mark.parametrize(
    ("ours", "peer"),
    [
        (Penalised(strength=0.2), Lasso(0.2, tol=1e-12, max_iter=10**5)),
        (Penalised(penalty="ridge", strength=0.2), Ridge(0.2 * 60)),
        (NeighbourRegression(k=4), KNeighborsRegressor(4)),
        (RegressionTree(max_depth=4), DecisionTreeRegressor(max_depth=4, random_state=0)),
    ],
)
def test_predictions_match_scikit_learn(ours, peer):
    expected = peer.fit(scale(X), Y).predict(scale(X))
    np.testing.assert_allclose(ours.fit(TASK).predict(TASK.features, TASK.rows), expected, atol=1e-3)


@pytest.mark.parametrize(
    ("learner", "parameter", "values"),
    [
        (LeastSquares(), "degree", [0, 1, 2, 4]),
        (Penalised(degree=2), "strength", [0.1, 3.0, 1.0]),
        (NeighbourRegression(), "k", [1, 5, 80]),
        (RegressionTree(), "max_depth", [1, 2, 30]),
    ],
)
def test_one_fit_answers_for_every_complexity(learner, parameter, values):
    given = parameter, values, TASK, TASK.rows
    np.testing.assert_allclose(learner.path(*given), Learner.path(learner, *given), atol=1e-3)
    for tested in TASK, replace(TASK.take(np.arange(9)), y=Y[:9] + 1):
        given = parameter, values, TASK, tested
        np.testing.assert_allclose(
            learner.path_errors(*given), Learner.path_errors(learner, *given), atol=1e-9
        )


@given(st.integers(0, 999), st.integers(2, 30), st.integers(1, 40), st.sampled_from([0, 1e-6, 0.1]))
def test_the_lasso_is_optimal_even_with_copies_and_more_terms_than_rows(seed, rows, width, blur):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, width))[:, random.integers(width, size=width)]
    moments = Moments.of(x + blur * random.normal(size=x.shape), x[:, 0] + random.normal(size=rows))
    strengths = np.geomspace(1e-3, 1.2, 8)[:, None] * moments.all_zero_at
    path, converged = moments.lasso(strengths[:, 0])
    slopes = moments.cross - path @ moments.gram
    assert converged
    assert (np.abs(slopes) <= strengths + 1e-5).all()
    np.testing.assert_allclose((slopes - strengths * np.sign(path))[path != 0], 0, atol=1e-5)


def test_least_squares_over_many_blocks_of_rows():
    random = np.random.default_rng(0)
    x = np.column_stack([random.normal(1e6, size=(20_000, 2)), np.full(20_000, 0.1)])
    y = x[:, 0] + random.normal(size=len(x))
    expected = np.linalg.lstsq(x[:, :2] - x[:, :2].mean(axis=0), y - y.mean())[0]
    np.testing.assert_allclose(least_squares(x, y).weights, [*expected, 0], atol=1e-10)


@given(st.integers(0, 999), st.integers(1, 12), st.integers(0, 8))
def test_least_squares_survives_dependent_columns_and_few_rows(seed, rows, width):
    random = np.random.default_rng(seed)
    x, y = random.integers(2, size=(rows, width)).astype(float), random.normal(size=rows)
    solution, design = least_squares(x, y), np.column_stack([np.ones(rows), x])
    expected = design @ np.linalg.lstsq(design, y)[0]
    np.testing.assert_allclose(solution.predict(x), expected, atol=1e-9)
    assert solution.freedom == rows - np.linalg.matrix_rank(design)
    assert solution.residual_squares == pytest.approx(((y - expected) ** 2).sum(), abs=1e-9)
