"""The least SSE that k-means finds for each k, and the knee of that curve."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.algorithms.clustering.kmeans import Descent, best_of, descend, spread_out, starting_centres
from engine.arrays import Floats


def best_for_each_k(x: Floats, most: int, restarts: int, seed: int) -> Iterator[tuple[float, list[Descent]]]:
    """Every 50 ms, the share done and the best run for each k from 1 that has begun."""
    # k-means++ adds one centre at a time, so the start for the largest k holds those for all the others.
    drawn: list[list[Floats]] = [[] for _ in range(restarts)]
    for restart, centres in enumerate(drawn):
        for centre in starting_centres(x, most, "kmeans++", (seed, restart)):
            centres.append(centre)
            yield 0.0, []
    starts = [iter(centres[:k]) for k in range(1, most + 1) for centres in (drawn if k > 1 else drawn[:1])]
    for done, runs in descend(x, starts):
        groups = [runs[:1], *(runs[first : first + restarts] for first in range(1, len(runs), restarts))]
        begun = next((index for index, group in enumerate(groups) if not group[0].moved), most)
        best = [best_of(group) for group in groups[:begun]]
        yield done, best
    # Unlucky starts can leave k worse than k - 1. Adding a centre to the smaller solution never does.
    for index in range(1, most):
        if best[index].sse > best[index - 1].sse:
            grown = spread_out(x, list(best[index - 1].centres[-1]), index + 1, None)
            for _, runs in descend(x, [grown]):
                best[index] = runs[0] if runs[0].moved else best[index]
                yield 1.0, best


def knee(sses: Sequence[float] | Floats) -> int:
    """The k after which the percentage fall of the SSE slows most. `sses` begins at k = 1."""
    positive = np.array([sse for sse in sses if sse > 1e-12 * sses[0]])
    if len(positive) < 3:
        return min(len(positive) + 1, len(sses))
    return int(np.diff(np.log(positive), 2).argmax()) + 2
