import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeRegressor

from engine.algorithms.regression.least_squares import least_squares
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


@given(st.integers(0, 999), st.integers(1, 12), st.integers(0, 8))
def test_least_squares_survives_dependent_columns_and_few_rows(seed, rows, width):
    random = np.random.default_rng(seed)
    x, y = random.integers(2, size=(rows, width)).astype(float), random.normal(size=rows)
    solution, design = least_squares(x, y), np.column_stack([np.ones(rows), x])
    expected = design @ np.linalg.lstsq(design, y)[0]
    np.testing.assert_allclose(solution.predict(x), expected, atol=1e-9)
    assert solution.freedom == rows - np.linalg.matrix_rank(design)
    assert solution.residual_squares == pytest.approx(((y - expected) ** 2).sum(), abs=1e-9)
