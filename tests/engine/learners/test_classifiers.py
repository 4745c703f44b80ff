"""Logistic regression, naive Bayes and nearest neighbours against independent references."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier

from engine.data.table import Column
from engine.learners import Learner, Task, classifiers
from engine.learners.knn import Knn
from engine.learners.logistic import Logistic
from engine.learners.naive_bayes import NaiveBayes


def problem(classes=3, width=4, size=120):
    rng = np.random.default_rng(classes)
    y = np.arange(size) % classes
    x = (rng.normal(size=(size, width)) + 0.7 * rng.normal(size=(classes, width))[y]) * rng.uniform(
        0.5, 3, width
    )
    features = tuple(Column.of_numbers(f"x{index}", values) for index, values in enumerate(x.T))
    return x, Task(features, np.arange(size), y, tuple("abcdefg"[:classes]))


def outputs(learner, task):
    return learner.fit(task).predict(task.features, task.rows)


@pytest.mark.parametrize(
    ("classes", "width", "penalty"),
    [(2, 4, "none"), (3, 4, "none"), (2, 4, "l2"), (3, 4, "l2"), (3, 70, "l2"), (2, 4, "l1"), (3, 4, "l1")],
)
def test_logistic_matches_scikit_learn(classes, width, penalty):
    x, task = problem(classes, width)
    options = {
        "none": {"C": np.inf},
        "l2": {"C": 1 / (2 * len(x) * 0.05)},
        "l1": {"C": 1 / (len(x) * 0.05), "l1_ratio": 1, "solver": "saga", "random_state": 0},
    }[penalty]
    reference = LogisticRegression(tol=1e-9, max_iter=5000, **options).fit(x, task.y)
    model = Logistic(penalty=penalty, strength=0.05, scale="none").fit(task)
    np.testing.assert_allclose(model.predict(task.features, task.rows), reference.predict_proba(x), atol=1e-4)
    np.testing.assert_array_equal(model.weights[:, 1:] == 0, reference.coef_ == 0)


def test_a_large_table_reaches_the_optimum_of_all_its_rows():
    x, task = problem(2, size=50_000)
    reference = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(x, task.y)
    np.testing.assert_allclose(outputs(Logistic(penalty="none"), task), reference.predict_proba(x), atol=1e-6)


@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
def test_gradient_descent_reaches_the_same_optimum(penalty):
    task, learner = problem()[1], Logistic(penalty=penalty, strength=0.02)
    descent = replace(learner, optimiser="gradient", max_steps=5000)
    np.testing.assert_allclose(outputs(descent, task), outputs(learner, task), atol=0.02)


def test_logistic_ignores_units_copies_and_constants():
    x, task = problem(2)
    odd = [1e9 + x[:, 0], 1e-9 * x[:, 1], x[:, 2], x[:, 3], x[:, 3], np.full(len(x), 0.1)]
    changed = replace(task, features=tuple(Column.of_numbers("x", values) for values in odd))
    learner = Logistic(penalty="none", scale="none")
    np.testing.assert_allclose(outputs(learner, changed), outputs(learner, task), atol=1e-5)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_knn_matches_scikit_learn(weights, metric):
    x, task = problem()
    train = task.take(np.arange(80))
    reference = KNeighborsClassifier(6, weights=weights, metric=metric).fit(x[:80], train.y)
    model = Knn(k=6, weights=weights, metric=metric, scale="none").fit(train)
    np.testing.assert_allclose(model.predict(task.features, task.rows), reference.predict_proba(x), atol=1e-9)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_one_search_gives_the_answers_of_every_k(weights):
    task, learner = problem()[1], Knn(weights=weights)
    question = "k", [*range(1, 13), 200], task.take(np.arange(80)), task.rows
    np.testing.assert_array_equal(learner.path(*question), Learner.path(learner, *question))


def test_naive_bayes_multiplies_gaussian_categorical_and_word_likelihoods():
    x, task = problem()
    rng = np.random.default_rng(0)
    codes, counts = rng.binomial(2, 0.2 + 0.3 * task.y), rng.poisson(1 + np.eye(3)[task.y])
    texts = ["coal " * a + "brain " * b + "rocket " * c for a, b, c in counts]
    more = Column("kind", "nominal", codes, ("u", "v", "w")), Column.of_strings("text", texts, type="text")
    parts = (GaussianNB(), x), (CategoricalNB(alpha=0.5), codes[:, None]), (MultinomialNB(alpha=0.5), counts)
    logs = sum(model.fit(values, task.y).predict_log_proba(values) for model, values in parts)
    ours = outputs(NaiveBayes(smoothing=0.5), replace(task, features=task.features + more))
    np.testing.assert_allclose(ours, softmax(logs, axis=1), atol=1e-6)


def test_naive_bayes_skips_a_missing_value():
    x, task = problem()
    gaps = (Column.of_numbers("x0", np.full(len(x), np.nan)), *task.features[1:])
    without = outputs(NaiveBayes(), replace(task, features=task.features[1:]))
    np.testing.assert_allclose(NaiveBayes().fit(task).predict(gaps, task.rows), without)


@pytest.mark.parametrize("name", classifiers())
def test_no_classifier_looks_past_its_rows(name):
    x, task = problem()

    def with_last_rows(number, code):
        values, codes = x[:, 0].copy(), np.arange(len(x)) % 4 - 1
        values[::7], values[100:], codes[100:] = np.nan, number, code
        features = Column.of_numbers("x", values), Column("kind", "nominal", codes, tuple("uvwz"))
        return outputs(classifiers()[name](), replace(task, features=features).take(np.arange(100)))

    np.testing.assert_array_equal(with_last_rows(0.0, 0), with_last_rows(1e6, 3))


@pytest.mark.parametrize("name", classifiers())
@pytest.mark.parametrize("kept", [[0, 2], [1]])
def test_every_classifier_copes_with_a_fold_that_lacks_a_class(name, kept):
    task = problem()[1]
    found = outputs(classifiers()[name](), task.take(np.flatnonzero(np.isin(task.y, kept))))
    assert found.shape[1] == 3 and set(found.argmax(axis=1)) <= set(kept)
    np.testing.assert_allclose(found.sum(axis=1), 1)
