"""Agglomerative clustering: start from single rows, and merge the two nearest clusters until one is left."""

from dataclasses import replace

import numpy as np

from engine.algorithms.clustering.centroidal import centroid_links
from engine.algorithms.clustering.chain import chain_links
from engine.algorithms.clustering.hierarchy import Hierarchy
from engine.algorithms.clustering.norms import by_feature, distance_matrix
from engine.algorithms.clustering.reciprocal import merge_in_rounds
from engine.algorithms.clustering.spanning import spanning_links
from engine.algorithms.distances import EUCLIDEAN, Distance
from engine.algorithms.threads import Progress, silent
from engine.arrays import Floats, Ints

ON_CENTROIDS = ("centroid", "ward")  # these mean something only under Euclidean distance
# Ward's method merges in rounds while it has more clusters than this, or more coordinates.
MOST_MERGED_SINGLY, MOST_CELLS_MERGED_SINGLY = 10_000, 1_000_000


def agglomerate(
    x: Floats, linkage: str, distance: Distance = EUCLIDEAN, progress: Progress = silent
) -> Hierarchy:
    """By "single", "complete", "average", "centroid" or "ward" linkage, with SciPy's heights."""
    n, order, begun = len(x), distance.order, 0.0
    pairs, heights = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    # Only an average needs each square root; the other linkages take them at the end.
    rooted_late = distance.is_euclidean and linkage != "average"
    if linkage in ON_CENTROIDS:
        is_ward = linkage == "ward"
        fewest = min(MOST_MERGED_SINGLY, max(MOST_CELLS_MERGED_SINGLY // x.shape[1], 2000))
        left = merge_in_rounds(x, fewest if is_ward else n, pairs, heights, progress)
        merged, begun = n - len(left.rows), 1 - (len(left.rows) / n) ** 2
        work = centroid_links(left, is_ward, pairs[merged:], heights[merged:])
    elif linkage == "single":
        work = spanning_links(by_feature(x, distance), order, pairs, heights)
    else:
        squared = rooted_late or distance.is_angular
        work = chain_links(by_feature(x, distance), order, squared, linkage == "average", pairs, heights)
    for done in work:
        progress(begun + (1 - begun) * done)
    heights = np.sqrt(heights) if rooted_late else heights
    if linkage == "centroid":
        return Hierarchy.of_links(pairs, heights)
    in_turn = np.argsort(heights, kind="stable")
    return Hierarchy.of_links(pairs[in_turn], heights[in_turn])


def smoothed(tree: Hierarchy, x: Floats, distance: Distance) -> Hierarchy:
    """The same tree with branches flipped so that neighbouring leaves are alike (Bar-Joseph et al. 2001)."""
    from scipy.cluster.hierarchy import optimal_leaf_ordering

    merges = np.column_stack([tree.children, tree.heights, np.diff(tree.spans[tree.leaves :])])
    flipped = optimal_leaf_ordering(merges, distance_matrix(x, distance)[np.triu_indices(len(x), 1)])
    return replace(tree, children=flipped[:, :2].astype(int))


def proximities(x: Floats, labels: Ints, linkage: str, distance: Distance) -> Floats:
    """The distance between every two clusters, straight from the linkage's definition. For few rows."""
    order, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
    x, starts = x[order], sizes.cumsum() - sizes
    if linkage in ON_CENTROIDS:
        centroids = np.add.reduceat(x, starts) / sizes[:, None]
        weights = np.sqrt(2 * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)) if linkage == "ward" else 1
        return weights * distance.between(centroids, centroids)
    combine = {"single": np.minimum, "complete": np.maximum, "average": np.add}[linkage]
    combined = combine.reduceat(combine.reduceat(distance.between(x, x), starts), starts, axis=1)
    return combined / np.outer(sizes, sizes) if linkage == "average" else combined
