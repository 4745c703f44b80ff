"""k-means: ways to start, Lloyd's algorithm, and many runs side by side."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from time import perf_counter

import numpy as np

from engine.algorithms.clustering.assignment import Assignment, squared_gaps
from engine.algorithms.threads import CORES, Progress, in_parallel, silent
from engine.arrays import Floats, Ints

MOST_ITERATIONS = 1000
TURN_SECONDS = 0.05
ROWS_WORTH_A_THREAD = 10_000
ANCHOR_ROWS = 1000


def distinct_rows(x: Floats, enough: int) -> int:
    """How many different rows there are, counting no further than `enough`."""
    seen: set[bytes] = set()
    step = max(2 * enough, 1)
    start = 0
    while start < len(x) and len(seen) < enough:
        block = np.ascontiguousarray(x[start : start + step]) + 0.0  # adding 0 makes -0.0 equal to 0.0
        seen.update(block.view(f"V{block.shape[1] * block.itemsize}").ravel().tolist())
        start, step = start + step, min(4 * step, 100_000)
    return min(len(seen), enough)


def gaps_from(x: Floats, centre: Floats) -> Floats:
    """Each row's squared distance from one point."""
    return squared_gaps(x, centre[None], np.zeros(len(x), np.int32))


def spread_out(
    x: Floats, given: Sequence[Floats], k: int, rng: np.random.Generator | None
) -> Iterator[Floats]:
    """The given centres, then rows far from all so far, until there are k.

    With `rng`, each is drawn in proportion to its squared distance (k-means++, Arthur and
    Vassilvitskii 2007). Without, it is the farthest row.
    """
    gaps, centre = np.full(len(x), np.inf), given[0]
    for index in range(k):
        if index:
            np.minimum(gaps, gaps_from(x, centre), out=gaps)
        if index < len(given):
            centre = given[index]
        elif rng is None:
            centre = x[gaps.argmax()]
        else:
            running = gaps.cumsum()
            centre = x[running.searchsorted((1 - rng.random()) * running[-1])]
        yield centre


def starting_centres(x: Floats, k: int, method: str, seed: Sequence[int]) -> Iterator[Floats]:
    """k rows, one at a time: at "random", "farthest" first, or by "kmeans++"."""
    rng = np.random.default_rng(seed)
    if method == "random":
        yield from x[rng.choice(len(x), k, replace=False)]
    else:
        yield from spread_out(x, [x[rng.integers(len(x))]], k, rng if method == "kmeans++" else None)


@dataclass(eq=False)
class Descent:
    """One run of Lloyd's algorithm so far. Assignment i uses `centres[i]`, and update i makes the next."""

    centres: list[Floats] = field(default_factory=list)
    moved: list[int] = field(default_factory=list)  # rows that changed cluster, for each assignment
    falls: list[float] = field(default_factory=list)  # of the SSE, at each step after the first
    refilled: list[int] = field(default_factory=list)  # the updates that found a cluster empty
    sse: float = np.inf

    @property
    def converged(self) -> bool:
        return self.moved[-1] == 0

    @property
    def sse_by_step(self) -> Floats:
        """After assignment 0, update 0, assignment 1 ..."""
        return self.sse + np.cumsum([0.0, *self.falls[::-1]])[::-1]


def lloyd(
    x: Floats, start: Iterator[Floats], run: Descent, most_iterations: int = MOST_ITERATIONS
) -> Iterator[None]:
    """Assign and update until no row changes cluster, writing into `run` and pausing after each pass."""
    seeds = []
    for centre in start:
        seeds.append(centre)
        yield
    centres = np.array(seeds)
    assignment = Assignment(x, len(centres))
    moved, run.sse = assignment.assign(centres)
    run.centres, run.moved = [centres], [moved]
    while moved and len(run.moved) <= most_iterations:
        yield
        sums, sizes = assignment.totals()
        means = sums / np.maximum(sizes, 1)[:, None]
        if not sizes.all():  # an empty cluster starts again at the row that is worst served
            worst = np.argsort(-squared_gaps(x, means, assignment.labels), kind="stable")
            means[sizes == 0] = x[worst[: np.count_nonzero(sizes == 0)]]
            run.refilled.append(len(run.moved) - 1)
        shifts = np.square(means - centres).sum(axis=1)
        centres = means
        assignment.drift(np.sqrt(shifts))
        moved, change = assignment.assign(centres)
        fall = float(sizes @ shifts)
        run.centres.append(centres)
        run.moved.append(moved)
        run.falls += [fall, -change]
        run.sse += change - fall
    run.sse = float(squared_gaps(x, centres, assignment.labels).sum())  # free of accumulated rounding


def descend(
    x: Floats, starts: Sequence[Iterator[Floats]], most_iterations: int = MOST_ITERATIONS
) -> Iterator[tuple[float, list[Descent]]]:
    """A run from each start, sharing the cores. Every 50 ms, yields the share finished and all the runs."""
    runs = [Descent() for _ in starts]
    waiting = deque(lloyd(x, start, run, most_iterations) for start, run in zip(starts, runs, strict=True))

    def take_turn(until: float) -> None:
        while True:
            try:
                job = waiting.popleft()
            except IndexError:
                return
            for _ in job:
                if perf_counter() > until:
                    waiting.appendleft(job)
                    return

    while waiting:
        # Small runs would only queue for the interpreter. A large run left alone shares out its rows.
        lanes = min(CORES, len(waiting)) if len(x) >= ROWS_WORTH_A_THREAD else 1
        in_parallel(take_turn, [perf_counter() + TURN_SECONDS] * lanes)
        yield 1 - len(waiting) / len(runs), runs


def best_of(runs: Sequence[Descent]) -> Descent:
    """The first run with the least SSE, not counting differences of rounding."""
    least = min(run.sse for run in runs)
    return next(run for run in runs if run.sse <= least + 1e-12 * abs(least))


def best_run(x: Floats, k: int, restarts: int, seed: Sequence[int], progress: Progress = silent) -> Descent:
    """The best of several runs from k-means++ starts."""
    starts = [starting_centres(x, k, "kmeans++", (*seed, restart)) for restart in range(restarts)]
    for done, runs in descend(x, starts):  # noqa: B007
        progress(done)
    return best_of(runs)


def stable_order(x: Floats, centres: Floats) -> Ints:
    """An order for centres that depends on where they lie, so colours survive a new seed or another k.

    Landmarks spread over the data each claim, in turn, the nearest centre still free.
    """
    sample = x[:: -(-len(x) // ANCHOR_ROWS)].copy()
    free, order = np.zeros(len(centres)), []
    for landmark in spread_out(sample, [sample[0]], len(centres), None):
        order.append(int((gaps_from(centres, landmark) + free).argmin()))
        free[order[-1]] = np.inf
    return np.array(order)
