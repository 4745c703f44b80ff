"""An exact k-d tree under any Minkowski distance.

Leaves hold 64 points, feature by feature, and 64 nearby queries walk the tree together, so that every
inner loop runs on vector registers. With many features it degrades to a blocked scan, not to a crawl.
Distances here are powers: the sum of |difference|^p, without the root (the largest, if p is infinite).
"""

from typing import NamedTuple

import numpy as np
from numba import njit, uint64

from engine.algorithms.neighbours.sieve import MOST_SINGLED_OUT, Sketch, measure_doubtful
from engine.arrays import Floats, Ints, frozen

LEAF = 64
MIXED = -1
FEWEST_SIEVED = 12  # queries of a batch that must need a leaf for its sieving to pay
STRIDE = np.uint64(16)  # neighbours that make way at once


class Tree(NamedTuple):
    """Node i has children 2i + 1 and 2i + 2, and holds leaves `span[i, 0]` to `span[i, 1]`."""

    points: Floats  # (leaves, d, LEAF); the last leaf is padded with its final point
    rows: Ints  # (leaves, LEAF); -1 for padding
    groups: Ints  # (leaves, LEAF)
    span: Ints  # (nodes, 2)
    box: Floats  # (nodes, 2, d): the lowest and highest corner
    first_row: Ints  # (nodes,)
    sole_group: Ints  # (nodes,): the group of all its points, or MIXED
    lightness: Floats  # (leaves, LEAF): 1 / (2 size)
    most_lightness: Floats  # (nodes,); empty when the points have no sizes


def build(x: Floats, groups: Ints, sizes: Floats | None = None) -> Tree:
    """A query never finds the points of its own group.

    Between points with `sizes`, the power is Ward's: divided by the sum of their lightnesses.
    """
    (n, d), leaves = x.shape, -(-len(x) // LEAF)
    nodes = 2 << (leaves - 1).bit_length()
    x, groups = frozen(x.astype(float, copy=False)), groups.astype(np.int64)
    order = np.arange(n, dtype=np.int64)
    span, box = np.zeros((nodes, 2), np.int64), np.empty((nodes, 2, d))
    first_row, sole_group = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    span[0, 1] = leaves
    _split(x, groups, order, np.empty(n), span, box, first_row, sole_group)
    padded = np.pad(order, (0, leaves * LEAF - n), "edge").reshape(leaves, LEAF)
    points, groups = np.ascontiguousarray(x[padded].transpose(0, 2, 1)), groups[padded]
    lightness, most = np.full(padded.shape, 0.5), np.empty(0)
    if sizes is not None:
        lightness /= sizes[padded]
        most = np.maximum.reduceat(np.append(lightness.max(axis=1), 0.0), span.ravel())[::2].copy()
    padded.ravel()[n:] = -1
    return Tree(points, padded, groups, span, box, first_row, sole_group, lightness, most)


@njit(cache=True, nogil=True)
def _split(
    x: Floats, groups: Ints, order: Ints, keys: Floats, span: Ints, box: Floats, first: Ints, sole: Ints
) -> None:
    for node in range(len(span)):
        left, right = span[node, 0], span[node, 1]
        if left == right:
            continue
        start, stop = left * LEAF, min(right * LEAF, len(x))
        first[node], sole[node] = order[start], groups[order[start]]
        for j in range(x.shape[1]):
            box[node, 0, j] = box[node, 1, j] = x[order[start], j]
        for i in range(start, stop):
            row = order[i]
            first[node] = min(first[node], row)
            if groups[row] != sole[node]:
                sole[node] = MIXED
            for j in range(x.shape[1]):
                box[node, 0, j] = min(box[node, 0, j], x[row, j])
                box[node, 1, j] = max(box[node, 1, j], x[row, j])
        if right - left > 1:
            widest, middle = 0, (left + right + 1) // 2
            for j in range(x.shape[1]):
                if box[node, 1, j] - box[node, 0, j] > box[node, 1, widest] - box[node, 0, widest]:
                    widest = j
            for i in range(start, stop):
                keys[i] = x[order[i], widest]
            _select(keys, order, start, stop - 1, middle * LEAF)
            span[2 * node + 1, 0], span[2 * node + 1, 1] = left, middle
            span[2 * node + 2, 0], span[2 * node + 2, 1] = middle, right


@njit(cache=True, nogil=True)
def _before(value: float, row: int, other_value: float, other_row: int) -> bool:
    return (value < other_value) | ((value == other_value) & (row < other_row))


@njit(cache=True, nogil=True)
def _select(keys: Floats, order: Ints, low: int, high: int, rank: int) -> None:
    """Hoare's selection, with a scattered pivot so that sorted or periodic data is not a worst case."""
    while low < high:
        pivot = low + (low * 7919 + high * 104_729 + 12_345) % 1_000_003 % (high - low + 1)
        key, row, i, j = keys[pivot], order[pivot], low, high
        while i <= j:
            while _before(keys[i], order[i], key, row):
                i += 1
            while _before(key, row, keys[j], order[j]):
                j -= 1
            if i <= j:
                keys[i], keys[j], order[i], order[j] = keys[j], keys[i], order[j], order[i]
                i, j = i + 1, j - 1
        if j < rank:
            low = i
        if rank < i:
            high = j


@njit(cache=True, nogil=True, inline="always")
def _measure(points: Floats, leaf: int, corners: Floats, p: float, out: Floats) -> None:
    """From each point of a leaf to a box (2, d). A query is a box of no size.

    Points and boxes share this arithmetic, so that rounding never puts a box beyond a point inside it.
    """
    for i in range(LEAF):
        out[i] = 0.0
    for j in range(points.shape[1]):
        low, high = corners[0, j], corners[1, j]
        if p == 2.0:
            for i in range(LEAF):
                gap = points[leaf, j, i] - min(max(points[leaf, j, i], low), high)
                out[i] += gap * gap
        elif p == 1.0:
            for i in range(LEAF):
                out[i] += abs(points[leaf, j, i] - min(max(points[leaf, j, i], low), high))
        elif p == np.inf:
            for i in range(LEAF):
                out[i] = max(out[i], abs(points[leaf, j, i] - min(max(points[leaf, j, i], low), high)))
        else:
            for i in range(LEAF):
                out[i] += abs(points[leaf, j, i] - min(max(points[leaf, j, i], low), high)) ** p


@njit(cache=True, nogil=True, inline="always")
def _insert(powers: Floats, found: Ints, query: int, power: float, row: int) -> None:
    """Into a query's sorted list, dropping its last. Up to about 300 neighbours this beats a heap."""
    hole, one = uint64(powers.shape[1] - 1), uint64(1)  # unsigned, to spare the check for negative indices
    while hole >= STRIDE and power < powers[query, hole - STRIDE]:
        for i in range(STRIDE):
            powers[query, hole - i] = powers[query, hole - i - one]
        for i in range(STRIDE):
            found[query, hole - i] = found[query, hole - i - one]
        hole -= STRIDE
    while hole and power < powers[query, hole - one]:
        powers[query, hole], found[query, hole] = powers[query, hole - one], found[query, hole - one]
        hole -= one
    while hole and power == powers[query, hole - one] and row < found[query, hole - one]:
        powers[query, hole], found[query, hole] = power, found[query, hole - one]
        hole -= one
    powers[query, hole], found[query, hole] = power, row


@njit(cache=True, nogil=True)
def walk(
    tree: Tree,
    queries: Tree,
    sketch: Sketch,
    asked_sketch: Sketch,
    p: float,
    powers: Floats,
    found: Ints,
    counts: Ints,
    start: int,
    stop: int,
) -> None:
    """Answer the queries in leaves `start` to `stop`.

    `powers` and `found` (queries, k) come in filled with the search radius and a row past the last, and
    leave sorted. If `counts` is not empty, the points within the radius are only counted, there.
    """
    points, rows, groups, span, box, first_row, sole_group, lightness, most_lightness = tree
    asked, last, d, counting = queries.points, powers.shape[1] - 1, points.shape[1], len(counts) > 0
    stack, corners = np.empty(128, np.int64), np.empty((2, d))
    gaps, reach, scanned = np.empty(LEAF), np.empty(LEAF), np.empty(LEAF)
    floors, unit = sketch.floors, sketch.unit
    sieving, weighed = len(sketch.rough) > 0, len(most_lightness) > 0
    rough, products = np.empty((LEAF, d), np.float32), np.empty((LEAF, LEAF), np.float32)
    for batch in range(start, stop):
        for j in range(d if sieving else 0):
            for q in range(LEAF):
                rough[q, j] = asked_sketch.rough[batch, j, q]
        for q in range(LEAF):
            reach[q] = powers[queries.rows[batch, q], last] if queries.rows[batch, q] >= 0 else -1.0
        stack[0], depth = 0, 1
        while depth:
            depth -= 1
            node = stack[depth]
            leaf = span[node, 0]
            _measure(asked, batch, box[node], p, gaps)
            for q in range(LEAF if weighed else 0):
                gaps[q] /= queries.lightness[batch, q] + most_lightness[node]
            wanting = 0
            for q in range(LEAF if sieving and span[node, 1] - leaf == 1 else 0):
                wanting += gaps[q] < reach[q]
            if wanting >= FEWEST_SIEVED:
                np.dot(rough, sketch.rough[leaf], products)
            for q in range(LEAF):
                if gaps[q] > reach[q]:
                    continue
                query, own = queries.rows[batch, q], queries.groups[batch, q]
                # Comparing rows too keeps a crowd of duplicates from being scanned again and again.
                if sole_group[node] == own or not _before(
                    gaps[q], first_row[node], reach[q], found[query, last]
                ):
                    continue
                if span[node, 1] - leaf > 1:
                    lean = 0.0
                    for j in range(d):
                        value = asked[batch, j, q]
                        lean += max(box[2 * node + 1, 0, j] - value, value - box[2 * node + 1, 1, j], 0.0)
                        lean -= max(box[2 * node + 2, 0, j] - value, value - box[2 * node + 2, 1, j], 0.0)
                    stack[depth], stack[depth + 1] = 2 * node + 2 - (lean > 0), 2 * node + 1 + (lean > 0)
                    depth += 2
                    break
                left, light = LEAF, queries.lightness[batch, q]
                if wanting >= FEWEST_SIEVED:
                    floor, reached = asked_sketch.floors[batch, q], (reach[q] + 1e-300) / unit / unit
                    left = 0
                    for i in range(LEAF):
                        least = floor + floors[leaf, i] - 2.0 * products[q, i]
                        beyond = least > reached * (light + lightness[leaf, i])
                        scanned[i] = np.inf if beyond else 0.0
                        left += not beyond
                if left == 0:
                    continue
                if left <= MOST_SINGLED_OUT:
                    measure_doubtful(sketch.exact, rows[leaf], asked_sketch.exact[query], scanned)
                elif p == 2.0:  # the same sums as `_measure`, quicker without the box
                    for i in range(LEAF):
                        scanned[i] = 0.0
                    for j in range(0, d - 3, 4):
                        a, b = asked[batch, j, q], asked[batch, j + 1, q]
                        c, e = asked[batch, j + 2, q], asked[batch, j + 3, q]
                        for i in range(LEAF):
                            s, t = points[leaf, j, i] - a, points[leaf, j + 1, i] - b
                            u, v = points[leaf, j + 2, i] - c, points[leaf, j + 3, i] - e
                            scanned[i] = scanned[i] + s * s + t * t + u * u + v * v
                    for j in range(d - d % 4, d):
                        value = asked[batch, j, q]
                        for i in range(LEAF):
                            scanned[i] += (points[leaf, j, i] - value) * (points[leaf, j, i] - value)
                else:
                    for j in range(d):
                        corners[0, j] = corners[1, j] = asked[batch, j, q]
                    _measure(points, leaf, corners, p, scanned)
                for i in range(LEAF if weighed else 0):
                    scanned[i] /= light + lightness[leaf, i]
                near, limit = 0, reach[q]
                for i in range(LEAF):
                    near += scanned[i] <= limit
                for i in range(LEAF if near else 0):
                    if scanned[i] <= reach[q] and rows[leaf, i] >= 0 and groups[leaf, i] != own:
                        if counting:
                            counts[query] += 1
                        elif _before(scanned[i], rows[leaf, i], reach[q], found[query, last]):
                            _insert(powers, found, query, scanned[i], rows[leaf, i])
                            reach[q] = powers[query, last]
