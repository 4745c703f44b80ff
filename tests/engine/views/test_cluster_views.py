import numpy as np
from scipy.spatial.distance import cdist

from engine.algorithms.clustering.linkage import agglomerate
from engine.algorithms.distances import Distance
from engine.views.balls import contour_through
from engine.views.centroids import voronoi_cells
from engine.views.dendrogram import branches, cut_handle


def test_voronoi_cells_tile_the_frame_and_hold_what_is_nearest():
    centres = np.random.default_rng(0).random((7, 2))
    cells = voronoi_cells(centres, np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]))
    areas = [(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 for x, y in (cell.T for cell in cells)]
    assert np.isclose(sum(areas), 1)
    for label, cell in enumerate(cells):
        gaps = cdist(cell, centres)
        np.testing.assert_allclose(gaps[:, label], gaps.min(axis=1))


def test_the_outline_through_a_row_is_as_far_away_as_that_row():
    a, b = np.array([[3.0, 2], [1, 4]])
    for name in ("euclidean", "manhattan", "chebyshev", "minkowski", "cosine"):
        distance = Distance(name, 3)
        outline = contour_through(a, b, distance, 10)[[1, -2]]
        np.testing.assert_allclose(distance.paired(outline, a[None]), distance.paired(a[None], b[None])[0])


def test_a_dragged_cut_gives_as_many_clusters_as_the_branches_it_crosses():
    tree = agglomerate(np.random.default_rng(0).normal(size=(30, 2)), "complete")
    handle, (_nodes, _along, (low, high)) = cut_handle(tree, "clusters", "y", 3), branches(tree)
    for height in np.linspace(0.01, 0.99, 40) * tree.heights.max():
        assert handle.changes(height) == {"clusters": np.count_nonzero((low < height) & (height < high))}


def test_zooming_in_draws_the_leaves_that_the_whole_tree_leaves_out():
    tree = agglomerate(np.random.default_rng(0).normal(size=(600, 2)), "ward")
    wanted = set(tree.order[300:320])
    assert not wanted <= set(branches(tree, most=100)[0])
    assert wanted <= set(branches(tree, (300, 320), most=100)[0])
