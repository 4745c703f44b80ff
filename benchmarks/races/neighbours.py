"""The neighbour graph against SciPy's k-d tree at its best."""

from functools import partial

import numpy as np
from scipy.spatial import KDTree

import engine
from benchmarks.race import Contest, Race
from engine.data.table import Column, Table

K = 20


def graph(rows: int = 100_000, features: int = 8) -> Contest:
    x = np.random.default_rng(0).normal(size=(rows, features))
    table = Table(tuple(Column.of_numbers(f"x{index}", values) for index, values in enumerate(x.T)))

    def ours() -> np.ndarray:
        return engine.run("outliers-knn", table, k=K, scale="none").run["neighbours"].indices

    def scipy_tree(leaf: int) -> np.ndarray:
        tree = KDTree(x, leafsize=leaf, balanced_tree=False)
        found = np.empty((rows, K), np.intp)
        found[tree.indices] = tree.query(x[tree.indices], K + 1, workers=-1)[1][:, 1:]
        return found

    peers = {
        f"SciPy, leaves of {leaf}, queries in tree order": partial(scipy_tree, leaf) for leaf in (32, 64)
    }
    return Contest(ours, peers, np.array_equal)


RACES = [Race("Neighbour graph, 100k x 8, k = 20", 2.0, graph)]
