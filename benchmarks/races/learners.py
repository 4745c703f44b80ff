"""Nearest neighbours and logistic regression against scikit-learn and SciPy."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsTransformer
from sklearn.preprocessing import StandardScaler

import engine
from benchmarks.race import Contest, Race
from engine.data.table import Column, Table
from engine.runtime.cache import Cache

KS = range(1, 51)


def overlapping_classes(size, width, classes):
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=size)
    x = rng.normal(size=(size, width)) + rng.normal(0, 0.6, (classes, width))[y]
    target = Column("class", "nominal", y, tuple("ABC"[:classes]), "target")
    return x, y, Table((*(Column.of_numbers(f"x{j}", x[:, j]) for j in range(width)), target))


def validation_curve(size=5000):
    """The training error and the five folds' error at each k, with scaling learned in each fold."""
    x, y, table = overlapping_classes(size, 8, 3)
    splits = list(engine.run("knn", table).run["folds"])

    def ours():
        curve = engine.run("knn", table).run["curve"]
        return curve.training, curve.validation

    def wrong_at_each_k(train, test):
        scaler = StandardScaler().fit(x[train])
        search = KNeighborsTransformer(n_neighbors=max(KS))
        graph = search.fit_transform(scaler.transform(x[train]))
        queries = graph if test is train else search.transform(scaler.transform(x[test]))
        models = (KNeighborsClassifier(k, metric="precomputed").fit(graph, y[train]) for k in KS)
        return np.array([(model.predict(queries) != y[test]).sum() for model in models])

    def peer():
        rows = np.arange(size)
        return wrong_at_each_k(rows, rows) / size, sum(wrong_at_each_k(*split) for split in splits) / size

    return Contest(ours, {"scikit-learn, precomputed graph": peer}, np.allclose)


def next_k(size=5000, k=25):
    """The regions after the slider moves on by one. Ours also traces the borders."""
    x, y, table = overlapping_classes(size, 2, 3)
    before = engine.run("knn", table, k=k - 1, scale="none").run
    before["backdrop"]
    xs, ys = before["canvas"].grid(None)
    nodes, tree = np.stack(np.meshgrid(xs, ys), axis=-1), KDTree(x)

    def ours():
        cache = Cache()
        cache._entries = before.cache._entries.copy()  # all but the new k's results
        return replace(before, values={**before.values, "k": k}, cache=cache)["backdrop"][0].colour.codes

    def peer(workers):
        labels = y[tree.query(nodes, k, workers=workers)[1]]
        return np.argmax([(labels == code).sum(axis=-1) for code in range(3)], axis=0)

    peers = {"SciPy's k-d tree": lambda: peer(1), "SciPy's k-d tree, all cores": lambda: peer(-1)}
    return Contest(ours, peers, np.array_equal)


def logistic(size=200_000):
    x, y, table = overlapping_classes(size, 20, 2)

    def peer(solver):
        scaler = StandardScaler().fit(x)
        model = LogisticRegression(C=1 / (2 * size * 0.001), solver=solver, tol=1e-6)
        return model.fit(scaler.transform(x), y).coef_[0] / scaler.scale_

    return Contest(
        lambda: engine.run("logistic", table, strength=0.001).facts["coefficients"],
        {f"scikit-learn, {name}": lambda name=name: peer(name) for name in ("lbfgs", "newton-cholesky")},
        lambda ours, theirs: np.allclose(ours, theirs, atol=1e-3),
    )


RACES = [
    Race("kNN validation curve, k = 1..50, 5k x 8", 10, validation_curve),
    Race("kNN regions, next k on the slider", 10, next_k),
    Race("Logistic regression, 200k x 20", 1 / 1.2, logistic),
]
