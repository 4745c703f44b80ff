"""A tree of clusters as branches, in as much detail as the part on screen can show."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from engine.algorithms.clustering.hierarchy import Hierarchy
from engine.arrays import Floats, Ints
from engine.text import _
from engine.views.handles import LineHandle
from engine.views.marks import Groups, Mark, Members, Segments
from engine.views.plot import Axis, Plot, Viewport

MOST_MERGES_DRAWN = 1500
MOST_NAMED_LEAVES = 150
MOST_CLUSTERS_BY_DRAG = 500
EVERYWHERE = (-np.inf, np.inf)


def branches(
    tree: Hierarchy, window: tuple[float, float] = EVERYWHERE, most: int = MOST_MERGES_DRAWN
) -> tuple[Ints, Floats, Floats]:
    """Strokes for the latest merges over a range of leaves: each one's node, (2, n) places and heights.

    A stem belongs to the node under it. A subtree that is left out is a stem down to its floor.
    """
    first, stop = tree.spans[tree.leaves :].T
    merges = np.flatnonzero((stop >= window[0]) & (first <= window[1]))[-most:]
    parents, (left, right) = merges + tree.leaves, tree.children[merges].T
    children, tops = np.concatenate([left, right]), np.tile(tree.levels[parents], 2)
    bottoms = np.where((children < tree.leaves) | np.isin(children, parents), tree.levels[children], 0.0)
    places = tree.places
    along = [places[np.concatenate([children, left])], places[np.concatenate([children, right])]]
    up = [np.concatenate([bottoms, tree.levels[parents]]), np.concatenate([tops, tree.levels[parents]])]
    return np.concatenate([children, parents]), np.array(along), np.array(up)


def cut_handle(
    tree: Hierarchy,
    parameter: str,
    axis: Literal["x", "y"],
    count: int,
    place: Callable[[Any], Any] = np.asarray,
) -> LineHandle:
    """A line that sets a number of clusters. `place` turns heights into positions on the axis."""
    heights = tree.reached[::-1][:MOST_CLUSTERS_BY_DRAG]
    hair = 1e-9 * tree.levels.max()
    sides = np.concatenate([heights + hair, np.maximum(heights - hair, 0), [1.08 * tree.levels.max()]])
    counts = tree.leaves - np.searchsorted(tree.reached, sides, side="right")
    low, high = sorted(place(np.array([0.0, sides[-1]])).tolist())
    position = float(place(tree.height_for(count)))
    return LineHandle(parameter, axis, position, limits=(low, high), lookup=(place(sides), counts.tolist()))


def leaf_axis(
    count: int, window: tuple[float, float], name: Callable[[int], str], most: int
) -> dict[str, Any]:
    """Axis arguments that name the leaves on screen, once they are few enough to read."""
    shown = np.arange(int(max(window[0], 0)), int(min(window[1] + 1, count)))
    shown = shown if len(shown) <= most else shown[:0]
    return {"names": [name(place) for place in shown.tolist()], "positions": shown}


def dendrogram(
    tree: Hierarchy,
    node_labels: Ints,
    rows: Ints,
    leaf_name: Callable[[int], str],
    viewport: Viewport | None,
    *,
    height_label: str,
    leaf_label: str,
    handle: Callable[[Literal["x", "y"]], Sequence[LineHandle]],
    highlight: int | None = None,
    caption: str = "",
) -> Plot:
    """Branches take their node's cluster colour, grey at -1. Long leaf names turn the tree on its side."""
    leaf_at = np.argsort(tree.spans[: tree.leaves, 0])
    sideways = max(len(leaf_name(leaf)) for leaf in range(min(tree.leaves, 20))) > 6
    window = EVERYWHERE if viewport is None else viewport[2:] if sideways else viewport[:2]
    nodes, along, up = branches(tree, (min(window), max(window)))
    (x0, x1), (y0, y1) = (up, along) if sideways else (along, up)
    start, stop = tree.row_spans[nodes].T
    marks: list[Mark] = [
        Segments(
            x0,
            y0,
            x1,
            y1,
            colour=Groups(node_labels[nodes], palette="cluster"),
            width=2.0 if len(nodes) < 300 else 1.0,
            rows=Members(rows[tree.order], start, stop),
            details={height_label: tree.levels[nodes], _("Rows"): stop - start},
        )
    ]
    if highlight is not None:
        own = np.where(np.arange(len(nodes)) < len(nodes) * 2 // 3, -1, nodes) == highlight
        own |= np.isin(nodes, tree.children[highlight - tree.leaves]) & (up[1] == tree.levels[highlight])
        marks.append(Segments(x0[own], y0[own], x1[own], y1[own], colour="ink", width=3.5))
    naming = leaf_axis(
        tree.leaves,
        (min(window), max(window)),
        lambda place: leaf_name(int(leaf_at[place])),
        MOST_NAMED_LEAVES,
    )
    margin = 0.7 + 0.01 * tree.leaves
    leaves = Axis(leaf_label, limits=(-margin, tree.leaves - 1 + margin), reverse=sideways, **naming)
    heights = Axis(height_label, limits=(0.0, 1.1 * tree.levels.max() or 1.0))
    x, y = (heights, leaves) if sideways else (leaves, heights)
    return Plot(_("Dendrogram"), x, y, marks, handle("x" if sideways else "y"), caption=caption)
