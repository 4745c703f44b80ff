"""The assignment step of k-means, which skips every row that provably stays where it is.

A row's margin is how much nearer its own centre is than the next. It cannot change cluster until
the centres have drifted that far (Hamerly and Drake, 2015).
"""

import numpy as np
from numba import njit, uint64

from engine.algorithms.threads import in_parallel
from engine.arrays import Floats, Ints, frozen

BATCH = 128  # rows compared with the centres at a time
ROWS_PER_THREAD = 50_000


def _aligned_zeros(height: int, width: int) -> Floats:
    """Starting on a cache line, so that no vector straddles two."""
    spare = np.zeros(height * width + 8)
    first = -spare.ctypes.data % 64 // 8
    return spare[first : first + height * width].reshape(height, width)


class Assignment:
    """Each row's cluster, and each cluster's sum and size, kept up to date as the centres move."""

    def __init__(self, x: Floats, k: int) -> None:
        (n, d), self._x = x.shape, frozen(x)
        self.labels = np.full(n, k, np.int32)  # every row starts in an extra cluster, at distance 0
        self._margins, self._drift = np.zeros(n), np.zeros(k + 1)
        self._centres = np.zeros((k, -(-d // 4) * 4))
        count = min(max(n // ROWS_PER_THREAD, 1), 4)
        cuts = [n * part // count for part in range(count + 1)]
        self._sums = np.zeros((count, k + 1, d + 1))
        height = self._centres.shape[1] + k + 4
        self._parts = [
            (start, stop, sums, _aligned_zeros(height, BATCH + 8), np.empty(stop - start, np.uint32))
            for start, stop, sums in zip(cuts, cuts[1:], self._sums, strict=False)
        ]

    def assign(self, centres: Floats) -> tuple[int, float]:
        """Give each row to its nearest centre. Returns how many moved, and the change in the SSE."""
        self._centres[:, : centres.shape[1]] = centres
        state = self._x, self._centres, self._drift, self.labels, self._margins
        moved, changes = zip(*in_parallel(lambda part: _assign(*state, *part), self._parts), strict=True)
        return sum(moved), sum(changes)

    def drift(self, shifts: Floats) -> None:
        """Note how far each centre has moved since the last assignment."""
        self._drift[:-1] += shifts + shifts.max()

    def totals(self) -> tuple[Floats, Floats]:
        """Each cluster's sum (k, d) and size (k,)."""
        totals = self._sums.sum(axis=0)
        return totals[:-1, :-1], totals[:-1, -1]


def nearest_centre(x: Floats, centres: Floats) -> Ints:
    assignment = Assignment(x, len(centres))
    assignment.assign(centres)
    return assignment.labels


def squared_gaps(x: Floats, centres: Floats, labels: Ints) -> Floats:
    """The squared distance of each row from the centre that its label names."""
    out = np.empty(len(x))
    _squared_gaps(
        frozen(x), np.array(centres, float, order="C"), frozen(labels.astype(np.int32, copy=False)), out
    )
    return out


@njit(cache=True, nogil=True, no_cfunc_wrapper=True, fastmath={"reassoc", "contract"})
def _squared_gaps(x: Floats, centres: Floats, labels: Ints, out: Floats) -> None:
    for i in range(x.shape[0]):
        total, label = 0.0, labels[i]
        for f in range(x.shape[1]):
            gap = x[i, f] - centres[label, f]
            total += gap * gap
        out[i] = total


@njit(cache=True, nogil=True, no_cfunc_wrapper=True, fastmath={"contract"})
def _assign(
    x: Floats,
    centres: Floats,
    drift: Floats,
    labels: Ints,
    margins: Floats,
    start: int,
    stop: int,
    sums: Floats,
    work: Floats,
    queue: Ints,
) -> tuple[int, float]:
    """`work` has a column for each row of a batch, so that the loops over the batch vectorise.

    Down it lie the features, padded to fours, the squared distance to each centre and to the extra
    one, and then the least of those, the second least and the label of the least.
    """
    (k, width), d = centres.shape, x.shape[1]
    least, second, label = width + k + 1, width + k + 2, width + k + 3
    moved, change = 0, 0.0
    doubtful = 0
    for row in range(uint64(start), uint64(stop)):
        if margins[row] <= drift[uint64(labels[row])]:
            queue[uint64(doubtful)] = row
            doubtful += 1
    for first in range(0, doubtful, BATCH):
        size = BATCH if first + BATCH < doubtful else doubtful - first
        for b in range(size):
            work[least, b] = work[second, b] = np.inf
        for f in range(d):
            for b in range(size):
                work[f, b] = x[queue[uint64(first + b)], f]
        for c in range(k):
            for f in range(0, width, 4):
                c0, c1, c2, c3 = centres[c, f], centres[c, f + 1], centres[c, f + 2], centres[c, f + 3]
                for b in range(size):
                    p, q = work[f, b] - c0, work[f + 1, b] - c1
                    r, s = work[f + 2, b] - c2, work[f + 3, b] - c3
                    work[width + c, b] = (work[width + c, b] if f else 0.0) + p * p + q * q + r * r + s * s
            for b in range(size):
                gap, best, next_best, chosen = (
                    work[width + c, b],
                    work[least, b],
                    work[second, b],
                    work[label, b],
                )
                loser = best if gap < best else gap
                work[second, b] = loser if loser < next_best else next_best
                work[label, b] = c if gap < best else chosen
                work[least, b] = gap if gap < best else best
        for b in range(size):
            i, new = queue[uint64(first + b)], int(work[label, b])
            old = labels[i]
            margins[i] = np.sqrt(work[second, b]) - np.sqrt(work[least, b]) + drift[new]
            if new != old:
                labels[i] = new
                moved += 1
                change += work[least, b] - work[width + old, b]
                sums[old, d] -= 1
                sums[new, d] += 1
                for f in range(d):
                    sums[old, f] -= work[f, b]
                    sums[new, f] += work[f, b]
    return moved, change
