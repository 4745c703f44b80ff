"""Agglomerative clustering: start from single rows, and merge the two nearest clusters until one is left."""

from dataclasses import replace

import numpy as np

from engine.algorithms.clustering.centroidal import centroid_links
from engine.algorithms.clustering.chain import chain_links
from engine.algorithms.clustering.hierarchy import Hierarchy
from engine.algorithms.clustering.norms import by_feature
from engine.algorithms.clustering.spanning import spanning_links
from engine.algorithms.distances import EUCLIDEAN, Distance
from engine.algorithms.threads import Progress, silent
from engine.arrays import Floats, Ints

ON_CENTROIDS = ("centroid", "ward")  # these mean something only under Euclidean distance


def agglomerate(
    x: Floats, linkage: str, distance: Distance = EUCLIDEAN, progress: Progress = silent
) -> Hierarchy:
    """By "single", "complete", "average", "centroid" or "ward" linkage, with SciPy's heights."""
    columns, order = by_feature(x, distance), distance.order
    pairs, heights = np.empty((len(x) - 1, 2), np.int64), np.empty(len(x) - 1)
    # Only an average needs each square root; the other linkages take them at the end.
    rooted_late = distance.is_euclidean and linkage != "average"
    if linkage in ON_CENTROIDS:
        work = centroid_links(columns, linkage == "ward", pairs, heights)
    elif linkage == "single":
        work = spanning_links(columns, order, pairs, heights)
    else:
        work = chain_links(
            columns, order, rooted_late or distance.is_angular, linkage == "average", pairs, heights
        )
    for done in work:
        progress(done)
    heights = np.sqrt(heights) if rooted_late else heights
    if linkage == "centroid":
        return Hierarchy.of_links(pairs, heights)
    in_turn = np.argsort(heights, kind="stable")
    return Hierarchy.of_links(pairs[in_turn], heights[in_turn])


def smoothed(tree: Hierarchy, x: Floats, distance: Distance) -> Hierarchy:
    """The same tree with branches flipped so that neighbouring leaves are alike (Bar-Joseph et al. 2001)."""
    from scipy.cluster.hierarchy import optimal_leaf_ordering

    merges = np.column_stack([tree.children, tree.heights, np.diff(tree.spans[tree.leaves :])])
    flipped = optimal_leaf_ordering(merges, distance.between(x, x)[np.triu_indices(len(x), 1)])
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
