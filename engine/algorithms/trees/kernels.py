"""The inner loops of tree growth. Importing this module compiles them.

Each column is sorted once, into entries that pack a row's rank, position and class into one integer.
Entries stay sorted within every node, so the best threshold is found in one pass.
"""

import numpy as np
from numba import njit, types

from engine.arrays import Floats, Ints

GINI, ENTROPY, ERROR = range(3)
ROW_SHIFT, RANK_SHIFT = 15, 39
CLASS_MASK, ROW_MASK = 2**ROW_SHIFT - 1, 2 ** (RANK_SHIFT - ROW_SHIFT) - 1
MISSING = ROW_MASK  # the last rank
# The columns of a scan's result, which has a line per node. POSITION is of the last entry on the left.
GAIN, SPLIT_INFORMATION, LARGEST, POSITION = range(4)
# Most thresholds leave the classification error unchanged; a trace of Gini tells them apart.
GINI_IN_ERROR = 1e-9


def _reads(kind: types.Type, dimensions: int = 1) -> types.Array:
    return types.Array(kind, dimensions, "C", readonly=True)


i4, i8, f8 = types.int32, types.int64, types.float64
SCAN = (_reads(i8), _reads(i8), _reads(i8), _reads(i8, 2), i8, i8, _reads(f8), f8[:, ::1])


@njit((_reads(i8), i8, i8, _reads(f8)), cache=True, nogil=True, error_model="numpy")
def _mess(counts: Ints, size: int, measure: int, n_log_n: Floats) -> float:
    """A node's impurity times its size."""
    logs, squares, most = 0.0, 0, 0
    for count in counts:
        logs += n_log_n[count]
        squares += count * count
        most = max(most, count)
    if measure == ENTROPY:
        return n_log_n[size] - logs
    gini = size - squares / size
    return gini if measure == GINI else size - most + GINI_IN_ERROR * gini


@njit((i8[::1], _reads(i4), _reads(i8), i8, i8), cache=True, nogil=True)
def regroup(entries: Ints, node_of: Ints, starts: Ints, before: int, after: int) -> None:
    """Gather the first `before` entries by node, keeping their order. Rows in node -1 drop out."""
    cursor = starts.copy()
    moved = np.empty(after, np.int64)
    for index in range(before):
        entry = entries[index]
        node = node_of[np.uint64((entry >> ROW_SHIFT) & ROW_MASK)]
        if node >= 0:
            place = cursor[np.uint32(node)]
            moved[np.uint64(place)] = entry
            cursor[np.uint32(node)] = place + 1
    for index in range(after):
        entries[index] = moved[index]


@njit(SCAN, cache=True, nogil=True, error_model="numpy")
def scan_thresholds(
    entries: Ints,
    starts: Ints,
    stops: Ints,
    counts: Ints,
    measure: int,
    least: int,
    n_log_n: Floats,
    out: Floats,
) -> None:
    """The best test A < v in each node, with at least `least` rows a side."""
    classes = counts.shape[1]
    left, right = np.empty(classes, np.int64), np.empty(classes, np.int64)
    for node in range(len(starts)):
        start, stop = starts[node], stops[node]
        for label in range(classes):
            left[label], right[label] = 0, counts[node, label]
        while stop > start and entries[stop - 1] >> RANK_SHIFT == MISSING:
            stop -= 1
            right[entries[stop] & CLASS_MASK] -= 1
        known = stop - start
        if known < 2 * least:
            continue
        before = _mess(right, known, measure, n_log_n)
        left_squares, right_squares, logs = 0, 0, 0.0
        for count in right:
            right_squares += int(count * count)
            logs += n_log_n[count]
        best, best_size = np.inf, 0
        for size in range(1, known - least + 1):
            entry = entries[np.uint64(start + size - 1)]
            moving = np.uint64(entry & CLASS_MASK)
            here, there = left[moving], right[moving]
            left[moving], right[moving] = here + 1, there - 1
            rest = known - size
            if measure == GINI:
                left_squares += 2 * here + 1
                right_squares -= 2 * there - 1
                after = known - (float(left_squares) * rest + float(right_squares) * size) / (size * rest)
            elif measure == ENTROPY:
                logs += n_log_n[here + 1] - n_log_n[here] + n_log_n[there - 1] - n_log_n[there]
                after = n_log_n[size] + n_log_n[rest] - logs
            else:
                after = _mess(left, size, measure, n_log_n) + _mess(right, rest, measure, n_log_n)
            if after < best and size >= least and entry >> RANK_SHIFT != entries[start + size] >> RANK_SHIFT:
                best, best_size = after - 1e-12, size
        if best_size:
            rest = known - best_size
            out[node, GAIN] = (before - best - 1e-12) / (stops[node] - start)
            out[node, SPLIT_INFORMATION] = (n_log_n[known] - n_log_n[best_size] - n_log_n[rest]) / known
            out[node, LARGEST] = rest > best_size
            out[node, POSITION] = start + best_size - 1


@njit((_reads(i8, 2), i8, i8, i8, i8, _reads(f8), i8[::1]), cache=True, nogil=True, error_model="numpy")
def _best_partition(
    table: Ints, present: int, most_tried: int, measure: int, least: int, n_log_n: Floats, best_side: Ints
) -> float:
    """Move categories one at a time between two sides, and keep the purest arrangement.

    Up to `most_tried` categories, the moves follow a Gray code through every partition. Past that they
    go in order of each class's share, which is exact for two classes. The last column of `table` is its size.
    """
    classes = table.shape[1] - 1
    exhaustive = present <= most_tried
    side, sums = np.empty(present, np.int64), np.empty((2, classes + 1), np.int64)
    best = np.inf
    for attempt in range(1 if exhaustive or classes == 2 else classes):
        for label in range(classes + 1):
            sums[0, label], sums[1, label] = 0, 0
            for level in range(present):
                side[level] = 0
                sums[0, label] += table[level, label]
        for move in range(1, 1 << (present - 1) if exhaustive else present):
            level = 1
            if exhaustive:
                while not (move >> (level - 1)) & 1:
                    level += 1
            else:
                highest = -1.0
                for other in range(present):
                    share = table[other, attempt] / table[other, classes]
                    if side[other] == 0 and share > highest:
                        level, highest = other, share
            for label in range(classes + 1):
                sums[side[level], label] -= table[level, label]
                sums[1 - side[level], label] += table[level, label]
            side[level] = 1 - side[level]
            if min(sums[0, classes], sums[1, classes]) >= least:
                after = 0.0
                for branch in range(2):
                    after += _mess(sums[branch, :classes], sums[branch, classes], measure, n_log_n)
                if after < best - 1e-12:
                    best = after
                    for other in range(present):
                        best_side[other] = side[other] ^ side[0]
    return best


@njit((*SCAN, i8, i4[:, ::1]), cache=True, nogil=True, error_model="numpy")
def scan_categories(
    entries: Ints,
    starts: Ints,
    stops: Ints,
    counts: Ints,
    measure: int,
    least: int,
    n_log_n: Floats,
    out: Floats,
    most_tried: int,
    routes: Ints,
) -> None:
    """The best two-way partition in each node; with `most_tried` 0, a branch for each category.

    `routes` (nodes, categories) gets each category's branch. With no lines, it only gives their number.
    """
    classes, width = counts.shape[1], routes.shape[1]
    table = np.empty((width + 1, classes + 1), np.int64)
    levels, side, sizes = np.empty(width, np.int64), np.empty(width, np.int64), np.empty(width + 2, np.int64)
    totals = np.empty(classes, np.int64)
    for node in range(len(starts)):
        present, known = 0, 0
        for label in range(classes):
            totals[label] = 0
        for index in range(starts[node], stops[node]):
            level, label = entries[index] >> RANK_SHIFT, entries[index] & CLASS_MASK
            if level == MISSING:
                break
            if present == 0 or level != levels[present - 1]:
                levels[present] = level
                for column in range(classes + 1):
                    table[present, column] = 0
                present += 1
            table[present - 1, label] += 1
            table[present - 1, classes] += 1
            totals[label] += 1
            known += 1
        if present < 2:
            continue
        after = 0.0
        if most_tried:
            after = _best_partition(table, present, most_tried, measure, least, n_log_n, side)
        else:
            for level in range(present):
                side[level], size = levels[level], table[level, classes]
                after += _mess(table[level, :classes], size, measure, n_log_n) if size >= least else np.inf
        if after == np.inf:
            continue
        for level in range(present):
            sizes[side[level]] = 0
        for level in range(present):
            sizes[side[level]] += table[level, classes]
        spread, largest = 0.0, side[0]
        for level in range(present):
            size = sizes[side[level]]
            spread += n_log_n[size] * table[level, classes] / size
            if size > sizes[largest]:
                largest = side[level]
            if len(routes):
                routes[node, levels[level]] = side[level]
        out[node, GAIN] = (_mess(totals, known, measure, n_log_n) - after) / (stops[node] - starts[node])
        out[node, SPLIT_INFORMATION] = (n_log_n[known] - spread) / known
        out[node, LARGEST] = largest


@njit(
    (_reads(f8, 2), _reads(i4), _reads(i8), _reads(f8), *[_reads(i8)] * 3, _reads(i4)), cache=True, nogil=True
)
def step_down(
    x: Floats,
    node_of: Ints,
    feature: Ints,
    threshold: Floats,
    largest: Ints,
    route: Ints,
    first_child: Ints,
    routes: Ints,
) -> Ints:
    """The child that each row goes to, or -1 at a leaf. `x` is (features, rows)."""
    child = np.empty(len(node_of), np.int32)
    for row in range(len(node_of)):
        node = node_of[row]
        child[row] = -1
        if node >= 0 and feature[node] >= 0:
            value = x[feature[node], row]
            branch = -1
            if value == value:
                branch = (
                    int(value >= threshold[node]) if route[node] < 0 else routes[route[node] + int(value)]
                )
            child[row] = first_child[node] + (largest[node] if branch < 0 else branch)
    return child
