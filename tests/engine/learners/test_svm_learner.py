import numpy as np
import pytest
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import engine
from engine.algorithms.margins import machine
from engine.learners import Model
from engine.learners.svm import SupportVectorMachine
from engine.stages.task import class_task


def blobs(groups):
    table = engine.sample("blobs", groups=groups, size=120, noise=1.4)
    return class_task(table.columns[:2], table["class"])


@pytest.mark.parametrize("groups", [2, 4])
@pytest.mark.parametrize(("kernel", "theirs"), [("linear", "linear"), ("polynomial", "poly"), ("rbf", "rbf")])
def test_decision_values_match_scikit_learn(kernel, theirs, groups):
    task = blobs(groups)
    model = SupportVectorMachine(kernel=kernel, strength=0.002).fit(task)
    x = scale(np.column_stack([column.values for column in task.features]))
    peer = SVC(kernel=theirs, C=1 / (2 * 120 * 0.002), coef0=1, decision_function_shape="ovo").fit(x, task.y)
    values = peer.decision_function(x).reshape(120, -1) * (1 if groups == 2 else -1)
    np.testing.assert_allclose(model.decide(task.features, task.rows), values, atol=2e-2)
    assert (model.predict(task.features, task.rows).argmax(axis=1) == peer.predict(x)).mean() > 0.98
    xs, ys = np.linspace(-9, 9, 7), np.linspace(-5, 8, 5)
    np.testing.assert_allclose(model.predict_grid(xs, ys), Model.predict_grid(model, xs, ys), atol=1e-9)


def test_the_defaults_are_those_of_scikit_learn_at_any_size():
    for size in (60, 1200):
        table = engine.sample("moons", size=size, noise=0.3)
        result, x = engine.run("svm", table), scale(np.column_stack([table[name].values for name in "xy"]))
        assert result.run["model"].machine.converged
        assert result.facts["support_vectors"] == pytest.approx(
            len(SVC().fit(x, table["class"].values).support_), abs=1
        )


def test_the_solution_minimises_mean_hinge_loss_plus_penalty():
    task, strength = blobs(2), 0.05
    model = SupportVectorMachine(kernel="linear", strength=strength).fit(task)
    x, signs = model.encoder.transform(task.features, task.rows), 2 * task.y - 1
    found = np.r_[model.machine.weights[:, 0], model.machine.offsets]
    tried = found + np.r_[np.zeros((1, 3)), np.random.default_rng(0).normal(0, 0.1, (300, 3))]
    losses = np.maximum(1 - signs * (tried[:, :2] @ x.T + tried[:, 2:]), 0).mean(axis=1)
    objective = losses + strength * (tried[:, :2] ** 2).sum(axis=1)
    assert objective[0] <= objective.min() + 1e-5


def test_a_class_missing_from_the_fold_is_never_predicted():
    task = blobs(3)
    scores = (
        SupportVectorMachine().fit(task.take(np.flatnonzero(task.y != 1))).predict(task.features, task.rows)
    )
    assert not scores[:, 1].any()
    np.testing.assert_allclose(scores.sum(axis=1), 1)


def test_stopping_early_is_reported(monkeypatch):
    monkeypatch.setattr(machine, "FEWEST_ITERATIONS", 1)
    result = engine.run("svm", engine.sample("xor", size=40), kernel="linear", strength=1e-9)
    assert any("before it converged" in notice for notice in result.notices)
