from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from engine.algorithms.trees import growth
from engine.data.table import Column
from engine.learners import Learner, Task
from engine.learners.tree import DecisionTree
from engine.stages.splits import Candidates


def task_of(columns, y):
    return Task(tuple(columns), np.arange(len(y)), np.array(y), tuple(map(str, range(max(y) + 1))))


def numbers(x):
    return [Column.of_numbers(f"x{index}", values) for index, values in enumerate(x.T)]


def noisy(rows=400, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 4)).astype(np.float32).astype(float)
    return x, np.digitize(x[:, 0] * x[:, 1] + x[:, 2] + random.normal(0, 0.5, rows), [-0.5, 0.5])


def mixed(seed, classes, levels=5, rows=60):
    random = np.random.default_rng(seed)
    columns = [
        Column.of_numbers(
            "number", np.where(random.random(rows) < 0.2, np.nan, random.integers(9, size=rows))
        ),
        Column("nominal", "nominal", random.integers(-1, levels, rows), tuple(map(str, range(levels)))),
        Column("ordinal", "ordinal", random.integers(-1, 4, rows), tuple("dcba")),
    ]
    return task_of(columns, random.integers(classes, size=rows))


def errors(tree):
    return (tree.sizes - tree.counts.max(axis=1))[tree.is_leaf].sum()


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize(("depth", "least"), [(3, 1), (None, 30)])
def test_probabilities_match_scikit_learn(criterion, depth, least):
    x, y = noisy()
    task = task_of(numbers(x), y)
    model = DecisionTree(criterion=criterion, max_depth=depth, min_leaf=least).fit(task)
    peer = DecisionTreeClassifier(
        criterion=criterion, max_depth=depth, min_samples_leaf=least, random_state=0
    ).fit(x, y)
    np.testing.assert_allclose(model.predict(task.features, task.rows), peer.predict_proba(x))
    np.testing.assert_allclose(model.tree.importances(4), peer.feature_importances_, atol=1e-9)


def test_threads_grow_the_same_tree(monkeypatch):
    task, learner = mixed(0, 3, rows=300), DecisionTree(max_depth=None)
    alone = learner.fit(task).tree
    monkeypatch.setattr(growth, "CELLS_PER_THREAD", 1)
    np.testing.assert_equal(learner.fit(task).tree.counts, alone.counts)


@given(
    st.integers(0, 999),
    st.sampled_from(["gini", "entropy", "gain_ratio", "error"]),
    st.sampled_from(["binary", "multiway"]),
    st.integers(2, 4),
    st.sampled_from([3, 6, 16]),
)
def test_every_test_is_the_best_of_the_listed_candidates(seed, criterion, split, classes, levels):
    task = mixed(seed, classes, levels)
    model = DecisionTree(criterion=criterion, split=split, max_depth=3).fit(task)
    tree, visits = model.tree, np.array(list(model.tree.descent(model.matrix(task.features, task.rows))))
    for node in np.flatnonzero(~tree.is_leaf):
        here = task.take(np.flatnonzero((visits == node).any(axis=0)))
        np.testing.assert_equal(tree.counts[node], here.counts)
        listed = [Candidates.of(here, column, criterion, split) for column in task.features]
        taken = listed[tree.feature[node]].splits
        assert tree.gain[node] == pytest.approx(taken.gain.max(), abs=1e-8)
        merit = "gain_ratio" if criterion == "gain_ratio" else "gain"
        best = max(getattr(each.splits, merit)[each.splits.best] for each in listed if each)
        assert getattr(taken, merit)[taken.best] == pytest.approx(best, abs=1e-8)


def test_ordering_many_categories_finds_the_best_partition_of_two_classes():
    task = mixed(1, 2, levels=13, rows=300)
    task = replace(task, features=task.features[1:2]).take(np.flatnonzero(~task.features[1].missing))
    table = np.zeros((13, 2))
    np.add.at(table, (task.features[0].values[task.rows], task.y), 1)
    left = np.array(list(product([0, 1], repeat=13)))[1:-1] @ table
    purity = sum((side**2).sum(axis=1) / side.sum(axis=1) for side in (left, task.counts - left))
    best = (purity.max() - (task.counts**2).sum() / len(task)) / len(task)
    assert DecisionTree(max_depth=1).fit(task).tree.gain[0] == pytest.approx(best)


def test_ordinal_splits_keep_the_order():
    size = Column("size", "ordinal", np.arange(9) % 3, ("small", "medium", "large"))
    y = [0, 1, 0] * 3
    assert errors(DecisionTree(max_depth=1).fit(task_of([size], y)).tree) == 3
    assert errors(DecisionTree(max_depth=1).fit(task_of([replace(size, type="nominal")], y)).tree) == 0


def test_missing_and_unseen_values_follow_the_largest_branch():
    colour = Column.of_strings("colour", ["red", "blue", "blue", "green", None])
    task = task_of([colour], [0, 1, 1, 0, 0]).take(np.arange(3))
    for split in ("binary", "multiway"):
        model = DecisionTree(split=split).fit(task)
        assert model.predict([colour], np.arange(5)).argmax(axis=1).tolist() == [0, 1, 1, 1, 1]


def test_growth_passes_a_useless_split_and_stops_at_equal_rows():
    x = np.array([[0, 0], [0, 1], [1, 0], [1, 1], [1, 1.0], [0, 0], [0, 1], [1, 0]])
    assert errors(DecisionTree().fit(task_of(numbers(x), [0, 1, 1, 0, 0, 0, 1, 1])).tree) == 0
    assert len(DecisionTree().fit(task_of(numbers(np.ones((4, 2))), [0, 1, 0, 1])).tree) == 1


def test_a_threshold_parts_neighbouring_floats():
    task = task_of(numbers(np.array([[1.0], [np.nextafter(1, 2)]])), [0, 1])
    assert errors(DecisionTree().fit(task).tree) == 0


@pytest.mark.parametrize("penalty", [0.5, 2, 6])
def test_pruning_finds_the_cheapest_subtree(penalty):
    x, y = noisy(80)
    model = DecisionTree(max_depth=3, pruning=penalty).fit(task_of(numbers(x), y))

    def cost(tree):
        return errors(tree) + penalty * tree.is_leaf.sum()

    tests = model.tests_grown
    subsets = (tests[list(kept)] for kept in product([False, True], repeat=len(tests)))
    costs = [cost(model.grown.keeping(np.isin(np.arange(len(model.grown)), kept))) for kept in subsets]
    assert cost(model.tree) == min(costs)


def test_one_deep_tree_answers_for_every_depth():
    task, learner = mixed(2, 3, rows=150), DecisionTree(pruning=0.7)
    given = "max_depth", [1, 2, 4, 7], task.take(np.arange(100)), np.arange(150)
    np.testing.assert_equal(learner.path(*given), Learner.path(learner, *given))
