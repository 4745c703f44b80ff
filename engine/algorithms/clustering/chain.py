"""Complete and average linkage by the nearest-neighbour chain (Murtagh 1983).

Follow nearest neighbours until two clusters are each other's, and merge them. A cluster gets its
line of the distance matrix only when the chain first reaches it, and gives it up when it is merged
away, so most of the matrix never exists.
"""

from collections.abc import Iterator

import numpy as np
from numba import njit

from engine.algorithms.clustering.norms import distances_from, last_least, merges_per_turn
from engine.arrays import Floats, Ints

MORE_LINES = 128
ROW, SIZE, LINE, OWNER, CHAIN = range(5)  # the lines of `book`


def chain_links(
    columns: Floats, order: float, squared: bool, average: bool, pairs: Ints, heights: Floats
) -> Iterator[float]:
    """Fill `pairs` and `heights`, yielding the share done."""
    n, turn = columns.shape[1], merges_per_turn(columns, order)
    book = np.array([np.arange(n), np.ones(n), np.full(n, -1), np.zeros(n), np.zeros(n)], np.int64)
    matrix = np.empty((n // 4, n))  # takes memory only where it is written
    done, used, depth = 0, 0, 1
    while done < n - 1:
        if used == len(matrix):
            matrix.resize((used + MORE_LINES, n), refcheck=False)  # in place: no second copy
        stop = min(done + turn, n - 1)
        state = matrix, matrix.view(np.int64), book, done, stop, used, depth
        done, used, depth = _follow(columns, order, squared, average, *state, pairs, heights)
        yield 1 - (1 - done / n) ** 2


@njit(cache=True, nogil=True, no_cfunc_wrapper=True, error_model="numpy")
def _follow(
    columns: Floats,
    order: float,
    squared: bool,
    average: bool,
    matrix: Floats,
    bits: Ints,
    book: Ints,
    done: int,
    stop: int,
    used: int,
    depth: int,
    pairs: Ints,
    heights: Floats,
) -> tuple[int, int, int]:
    """Live clusters are packed into the first slots, and their lines into the first `used` of `matrix`.

    `book` holds, by slot, one of the cluster's rows, its size and its line; by line, the slot that
    owns it; and the chain of slots.
    """
    while done < stop and used < len(matrix):
        live, a = columns.shape[1] - done, book[CHAIN, depth - 1]
        if book[LINE, a] < 0:
            distances_from(columns, a, np.int64(0), live, order, squared, matrix[used])
            for line in range(used):
                matrix[used, book[OWNER, line]] = matrix[line, a]
            matrix[used, a] = np.inf
            book[LINE, a], book[OWNER, used] = used, a
            used += 1
        mine = matrix[book[LINE, a]]
        found, b = last_least(bits[book[LINE, a]], live), book[CHAIN, depth - 2]
        if depth == 1 or mine[found] < mine[b]:
            book[CHAIN, depth] = found
            depth += 1
            continue

        pairs[done, 0], pairs[done, 1], heights[done] = book[ROW, a], book[ROW, b], mine[b]
        kept, size = matrix[book[LINE, b]], book[SIZE, a] + book[SIZE, b]
        share, rest = book[SIZE, a] / size, book[SIZE, b] / size
        for j in range(live):
            one, other = mine[j], kept[j]
            low, high = (one, other) if one < other else (other, one)
            mean = share * one + rest * other
            kept[j] = high if not average else low if mean < low else mean  # rounding must not undercut both
        book[SIZE, b] = size

        used -= 1  # the last line takes over a's
        spare = matrix[used]
        if book[LINE, a] != used:
            for j in range(live):
                mine[j] = spare[j]
            book[OWNER, book[LINE, a]] = book[OWNER, used]
            book[LINE, book[OWNER, used]] = book[LINE, a]

        last, merged = live - 1, book[LINE, b]  # and the last slot takes over a's
        for line in range(used):
            matrix[line, b] = matrix[merged, book[OWNER, line]]
        for line in range(used):
            matrix[line, a] = matrix[line, last]
            if book[OWNER, line] == last:
                book[OWNER, line] = a
        for f in range(len(columns)):
            columns[f, a] = columns[f, last]
        for item in range(OWNER):
            book[item, a] = book[item, last]
        depth = depth - 2 if depth > 2 else 1  # an empty chain starts again at b, which keeps lines few
        for link in range(depth):
            if book[CHAIN, link] == last:
                book[CHAIN, link] = a
        done += 1
    return done, used, depth
