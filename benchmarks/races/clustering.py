"""k-means, the elbow, silhouettes, linkages and k-medoids against scikit-learn, fastcluster and kmedoids."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

import engine
from benchmarks.race import Contest, Race
from engine.algorithms.clustering.kmeans import MOST_ITERATIONS, starting_centres
from engine.arrays import Floats
from engine.data.table import Column, Table


def data(rows: int, width: int, groups: int = 1, separation: float = 0.0) -> tuple[Floats, Table]:
    random = np.random.default_rng(0)
    centres = separation * random.normal(size=(groups, width))
    x = random.normal(size=(rows, width)) + centres[random.integers(groups, size=rows)]
    return x, Table(tuple(Column.of_numbers(f"x{index}", values) for index, values in enumerate(x.T)))


def close(ours: Any, theirs: Any) -> bool:
    return bool(np.allclose(ours, theirs, rtol=1e-6))


def ours(lesson: str, table: Table, fact: str, **settings: Any) -> Callable[[], Any]:
    return lambda: engine.run(lesson, table, scale="none", **settings).facts[fact]


def scikit_kmeans(x: Floats, ks: Iterable[int], method: str) -> dict[str, Callable[[], Any]]:
    """From our own starts, so that both reach the same optimum. Only our side pays for choosing them."""
    from sklearn.cluster import KMeans

    starts = [np.array(list(starting_centres(x, k, method, (0, 0)))) for k in ks]

    def sses(algorithm: str) -> list[float]:
        settings = {"n_init": 1, "tol": 0, "max_iter": MOST_ITERATIONS}
        return [
            KMeans(len(start), init=start, algorithm=algorithm if len(start) > 1 else "lloyd", **settings)
            .fit(x)
            .inertia_
            for start in starts
        ]

    return {f"scikit-learn, {algorithm}": partial(sses, algorithm) for algorithm in ("lloyd", "elkan")}


def one_fit(separation: float, rows: int = 200_000) -> Contest:
    x, table = data(rows, 16, 16, separation)
    fit = ours("kmeans", table, "sse", k=16, start="random", restarts=1)
    return Contest(fit, scikit_kmeans(x, [16], "random"), close)


def elbow(rows: int = 50_000) -> Contest:
    x, table = data(rows, 8, 6, 3.0)
    return Contest(
        ours("elbow", table, "sses", max_k=12, restarts=1), scikit_kmeans(x, range(1, 13), "kmeans++"), close
    )


def silhouette(rows: int = 20_000) -> Contest:
    from sklearn import config_context
    from sklearn.metrics import silhouette_score

    x, table = data(rows, 8, 6, 3.0)
    settings = {"k": 6, "restarts": 1}
    labels = engine.run("kmeans", table, scale="none", **settings).rows["cluster"].factorize()[0]

    def peer() -> float:
        with config_context(working_memory=16):
            return silhouette_score(x, labels)

    return Contest(ours("kmeans", table, "silhouette", **settings), {"scikit-learn": peer}, close)


def linkage(method: str, rows: int = 10_000) -> Contest:
    import fastcluster

    x, table = data(rows, 8)
    link = fastcluster.linkage if method in ("complete", "average") else fastcluster.linkage_vector
    peers = {"fastcluster": lambda: link(x, method)[:, 2]}
    return Contest(ours("hierarchical", table, "heights", linkage=method), peers, close)


def medoids(rows: int = 5000) -> Contest:
    import kmedoids
    from scipy.spatial.distance import cdist

    x, table = data(rows, 8, 10, 2.0)
    peers = {"kmedoids": lambda: kmedoids.fastpam1(cdist(x, x), 10, init="build").loss}
    return Contest(ours("kmedoids", table, "total_distance", k=10), peers, close)


RACES = [
    Race("k-means, 200k x 16, k = 16, separated", 2, partial(one_fit, 5.0)),
    Race("k-means, 200k x 16, k = 16, unstructured", 2, partial(one_fit, 0.0)),
    Race("Elbow, k = 1..12, 50k x 8", 3, elbow),
    Race("Silhouette, 20k x 8", 5, silhouette),
    Race("Single linkage, 10k x 8", 3, partial(linkage, "single")),
    Race("Complete linkage, 10k x 8", 3, partial(linkage, "complete")),
    Race("Average linkage, 10k x 8", 3, partial(linkage, "average")),
    Race("Ward linkage, 10k x 8", 2, partial(linkage, "ward")),
    Race("Centroid linkage, 10k x 8", 2, partial(linkage, "centroid")),
    Race("k-medoids (PAM), 5k x 8, k = 10", 1 / 1.2, medoids),
]
