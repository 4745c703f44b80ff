"""Divisive clustering: split the cluster with the largest SSE in two by 2-means, again and again."""

import numpy as np

from engine.algorithms.clustering.assignment import nearest_centre
from engine.algorithms.clustering.hierarchy import Hierarchy
from engine.algorithms.clustering.kmeans import best_run, distinct_rows, gaps_from
from engine.algorithms.threads import Progress, silent
from engine.arrays import Floats


def _sse(x: Floats) -> float:
    return float(gaps_from(x, x.mean(axis=0)).sum()) if distinct_rows(x, 2) > 1 else 0.0


def bisect(x: Floats, leaves: int, restarts: int, seed: int, progress: Progress = silent) -> Hierarchy:
    """A tree whose heights are the nodes' SSE. It has fewer leaves only if none can be split."""
    sses, rows_of, splits = [_sse(x)], {0: np.arange(len(x))}, list[tuple[int, int, int]]()
    while len(rows_of) < leaves and (splittable := [node for node in rows_of if sses[node] > 0]):
        node = max(splittable, key=sses.__getitem__)
        rows = rows_of.pop(node)
        part = x[rows]
        run = best_run(part, 2, restarts, (seed, node), lambda _: progress(len(splits) / leaves))
        second = nearest_centre(part, run.centres[-1]) == 1
        if second.all() or not second.any():  # rows that differ by rounding alone
            rows_of[node], sses[node] = rows, 0.0
            continue
        splits.append((node, len(sses), len(sses) + 1))
        for half in sorted((rows[~second], rows[second]), key=len, reverse=True):
            rows_of[len(sses)] = half
            sses.append(_sse(x[half]))

    # Read backwards, the splits are merges.
    merges = np.array(splits[::-1], int).reshape(-1, 3)
    nodes = np.concatenate([list(rows_of), merges[:, 0]])
    leaf_of = np.empty(len(x), int)
    for leaf, rows in enumerate(rows_of.values()):
        leaf_of[rows] = leaf
    return Hierarchy(np.argsort(nodes)[merges[:, 1:]], np.array(sses)[nodes], leaf_of)
