"""Decision trees, the SVM with its regions, and the lasso, against scikit-learn."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.datasets import make_classification, make_regression
from sklearn.linear_model import Lasso, LassoCV
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import engine
from benchmarks.race import Contest, Race
from engine.arrays import Floats
from engine.data.table import Column, Table

LIBRARY_PACE = 1 / 1.2


def _table(x: Floats, y: Floats) -> Table:
    features = (Column.of_numbers(f"x{index}", values) for index, values in enumerate(x.T))
    return Table((*features, Column.of_numbers("y", y, "target")))


def tree(depth: int | None, rows: int = 200_000) -> Contest:
    x, y = make_classification(rows, 20, n_informative=10, random_state=0)
    x = np.asfortranarray(x, np.float32)  # as scikit-learn wants it
    table = _table(x, y)
    return Contest(
        lambda: engine.run("tree", table, max_depth=depth).facts["leaves"],
        {
            "scikit-learn": lambda: (
                DecisionTreeClassifier(max_depth=depth, random_state=0).fit(x, y).get_n_leaves()
            )
        },
        # Equally good splits are common in small nodes, and scikit-learn picks among them at random.
        lambda ours, theirs: abs(ours - theirs) <= 0.02 * theirs,
    )


def svm(rows: int = 8000) -> Contest:
    x, y = make_classification(rows, 20, n_informative=10, random_state=0)
    table = _table(x, y)
    return Contest(
        lambda: engine.run("svm", table).facts["support_vectors"],
        {"scikit-learn": lambda: len(SVC(C=1).fit(scale(x), y).support_)},
        lambda ours, theirs: abs(ours - theirs) <= 0.01 * theirs,
    )


def rbf_regions(rows: int = 2000) -> Contest:
    model = engine.run("svm", engine.sample("moons", size=rows, noise=0.3), scale="none").run["model"]
    machine, xs, ys = model.machine, np.linspace(-2, 3, 200), np.linspace(-1.5, 2, 200)
    nodes = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)

    def by_kernel(block: int) -> Floats:
        blocks = (nodes[start : start + block] for start in range(0, len(nodes), block))
        values = [rbf_kernel(each, machine.vectors, machine.kernel.gamma) @ machine.pulls for each in blocks]
        return (np.concatenate(values) + machine.offsets).ravel() > 0

    return Contest(
        lambda: model.predict_grid(xs, ys)[..., 1].ravel() > 0.5,
        {"scikit-learn": partial(by_kernel, len(nodes)), "scikit-learn in blocks": partial(by_kernel, 1000)},
        np.array_equal,
    )


def lasso(chosen_by_folds: bool, rows: int = 100_000) -> Contest:
    x, y = make_regression(rows, 100, n_informative=20, noise=50, random_state=0)
    table = _table(x, y)
    settings = {} if chosen_by_folds else {"strength": 1.0}
    run = engine.run("regularization", table, **settings).run
    folds, strengths = list(run["folds"]), run["strengths"]

    def peer(precompute: bool) -> Any:
        if chosen_by_folds:
            return LassoCV(alphas=strengths, cv=folds, precompute=precompute).fit(scale(x), y).coef_
        return Lasso(1.0, precompute=precompute).fit(scale(x), y).coef_

    peers = {"scikit-learn, Gram": partial(peer, True)}
    return Contest(
        lambda: engine.run("regularization", table, **settings).facts["coefficients"],
        peers if chosen_by_folds else {**peers, "scikit-learn": partial(peer, False)},
        partial(np.allclose, atol=0.05),
    )


RACES = [
    Race("Tree, 200k x 20, depth 8", 8, partial(tree, 8)),
    Race("Tree, 200k x 20, full", 8, partial(tree, None)),
    Race("RBF regions, 200 x 200", 20, rbf_regions),
    Race("SVM, 8k x 20", LIBRARY_PACE, svm),
    Race("Lasso, 100k x 100", LIBRARY_PACE, partial(lasso, False)),
    Race("Lasso with 5 folds, 100k x 100", LIBRARY_PACE, partial(lasso, True)),
]
