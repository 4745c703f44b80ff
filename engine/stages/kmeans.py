"""k-means as a step of a lesson: `KMEANS` gives `fit`, and what the cluster reports need."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from engine.algorithms.clustering.assignment import nearest_centre
from engine.algorithms.clustering.kmeans import (
    MOST_ITERATIONS,
    Descent,
    best_of,
    descend,
    distinct_rows,
    spread_out,
    stable_order,
    starting_centres,
)
from engine.algorithms.clustering.labels import group_means
from engine.arrays import Floats, Ints
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.runtime.parameters import Choice, Integer, Numbers, RandomSeed
from engine.runtime.reporting import checkpoint, inform, warn
from engine.stages.clusters import Clustering, cluster_name, silhouette
from engine.stages.columns import aligned
from engine.stages.metric import euclidean
from engine.stages.prepare import Prepared
from engine.text import _

DRAWN_STARTS = ("random", "farthest", "kmeans++")
MOST_ROWS_FOR_A_TREE = 2000

K = Annotated[
    int, Integer(_("Clusters k"), _("How many clusters to look for."), low=1, high=12, maximum=1000)
]
Start = Annotated[
    str,
    Choice(
        _("Start from"),
        _("Where the centroids begin. Drag one in the plot to place them by hand."),
        options={
            "random": _("Random rows"),
            "farthest": _("Farthest first"),
            "kmeans++": "k-means++",
            "hierarchical": _("A Ward tree"),
            "manual": _("Placed by hand"),
        },
    ),
]
Centres = Annotated[
    list[list[float]] | None,
    Numbers(
        _("Starting positions"),
        _("One centroid after another in the data's units, as in 1, 2; 3, 4. Any more start far from these."),
        grid=True,
        when=lambda start: start == "manual",
    ),
]
RESTARTS = Integer(
    _("Restarts"), _("Run from this many starts, and keep the run with the least SSE."),
    low=1, high=20, maximum=1000,
)  # fmt: skip
Restarts = Annotated[int, replace(RESTARTS, when=lambda start: start in DRAWN_STARTS)]
StartSeed = Annotated[
    int,
    RandomSeed(
        _("Seed"), _("The same seed gives the same random draws."), when=lambda start: start != "manual"
    ),
]
MaxIterations = Annotated[
    int,
    Integer(
        _("Most iterations"),
        _("Stop here even if rows are still changing cluster."),
        low=1,
        high=MOST_ITERATIONS,
        maximum=100_000,
        log=True,
        advanced=True,
    ),
]


@dataclass(frozen=True)
class Fit:
    """The best run. Its clusters are numbered by where they lie, unless they were placed by hand."""

    labels: Ints
    path: Floats  # (assignments, k, d): the centres that each assignment used, in the scaled features
    seeded: Ints  # the clusters in the order that their starts were chosen
    start: str
    run: Descent
    restart_sses: Floats
    winner: int

    @property
    def centres(self) -> Floats:
        return self.path[-1]

    @property
    def k(self) -> int:
        return len(self.seeded)


def require_distinct(x: Floats, k: int, parameter: str = "k") -> None:
    if (most := distinct_rows(x, k)) < k:
        raise InputError(
            _("{k} clusters need {k} different rows, and there are {most}. Ask for fewer.", k=k, most=most),
            Fix(_("Look for {count} clusters", count=most), {parameter: most}),
        )


def _from_tree(x: Floats, k: int, seed: int) -> Iterator[Floats]:
    from engine.algorithms.clustering.linkage import agglomerate

    if len(x) > (most := max(MOST_ROWS_FOR_A_TREE, k)):
        inform(_("starting tree built on {count:,} random rows", count=most))
        x = np.random.default_rng(seed).choice(x, most, replace=False)
    labels = agglomerate(x, "ward").labels(k)
    return iter(np.column_stack([group_means(feature, labels, k) for feature in x.T]))


def _by_hand(points: Prepared, k: int, centres: list[list[float]] | None) -> Iterator[Floats]:
    width = points.x.shape[1]
    if centres and (len(centres[0]) != width or np.abs(centres).max() > 1e100):
        raise InputError(
            _("Each starting centroid needs {count} numbers of ordinary size, one per feature.", count=width),
            Fix(_("Start by k-means++"), {"start": "kmeans++", "centres": None}),
        )
    given = list(points.encoder.from_units(np.array(centres))) if centres else [points.x[0]]
    return spread_out(points.x, given, k, None)


def fit(
    points: Prepared,
    *,
    k: K = 3,
    start: Start = "kmeans++",
    centres: Centres = None,
    restarts: Restarts = 10,
    seed: StartSeed = 0,
    max_iterations: MaxIterations = MOST_ITERATIONS,
) -> Fit:
    x = points.x
    require_distinct(x, k)
    if start in DRAWN_STARTS:
        starts = [starting_centres(x, k, start, (seed, restart)) for restart in range(restarts)]
    else:
        starts = [_by_hand(points, k, centres) if start == "manual" else _from_tree(x, k, seed)]

    def so_far() -> Fit:
        best = best_of(runs)
        order = np.arange(k) if start == "manual" else stable_order(x, best.centres[-1])
        path = np.array(best.centres)[:, order]
        sses = np.array([run.sse for run in runs if run.moved])
        return Fit(nearest_centre(x, path[-1]), path, np.argsort(order), start, best, sses, runs.index(best))

    for done, runs in descend(x, starts, max_iterations):
        if done < 1:
            checkpoint(done, so_far if runs[0].moved else None)
    result = so_far()
    if result.run.converged:
        inform(_("converged at iteration {count}", count=len(result.path) - 1))
    else:
        warn(
            _("Rows were still changing cluster at iteration {count}.", count=max_iterations),
            Fix(_("Allow more iterations"), {"max_iterations": min(max(10 * max_iterations, 1000), 100_000)}),
        )
    return result


def clustering(fit: Fit) -> Clustering:
    return Clustering(fit.labels, fit.k)


def predictor(features: tuple[Column, ...], points: Prepared, fit: Fit) -> Callable[[Table], list[Column]]:
    def predict(other: Table) -> list[Column]:
        x = points.encoder.transform(aligned(other, features), np.arange(len(other)))
        names = [cluster_name(label) for label in range(fit.k)]
        return [Column("cluster", "nominal", nearest_centre(x, fit.centres), names)]

    return predict


KMEANS = (fit, clustering, ("metric", euclidean), silhouette)
