"""A matrix with a dendrogram on its left and another above, all on one pair of axes so they zoom together."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from engine.algorithms.clustering.hierarchy import Hierarchy
from engine.arrays import Floats, Ints
from engine.text import _
from engine.views.dendrogram import EVERYWHERE, branches, cut_handle, leaf_axis
from engine.views.handles import Handle
from engine.views.marks import Groups, Image, Mark, Members, Segments, Shades
from engine.views.plot import Axis, Plot, Viewport

MOST_LINES = 1000
MOST_CELLS = 400_000
MOST_NAMES = 400
TREE_SHARE, STRIP_SHARE = 0.2, 0.025  # of the matrix's own width or height


@dataclass(frozen=True)
class Side:
    """The rows of a heatmap, or its columns."""

    order: Ints
    labels: Ints  # each one's cluster
    count: int
    tree: Hierarchy | None

    @classmethod
    def of_tree(cls, tree: Hierarchy, count: int) -> "Side":
        return cls(tree.order, tree.labels(count), count, tree)

    @property
    def borders(self) -> Floats:
        return np.flatnonzero(np.diff(self.labels[self.order])) + 0.5


def _tree(
    side: Side,
    parameter: str,
    axis: Literal["x", "y"],
    base: float,
    depth: float,
    window: tuple[float, float],
) -> tuple[list[Mark], list[Handle]]:
    """A side's dendrogram, growing from `base` towards smaller coordinates, and its cut."""
    tree = side.tree
    if tree is None or tree.levels.max() == 0:
        return [], []

    def place(heights: Floats) -> Floats:
        return base - np.asarray(heights) * depth / (1.1 * tree.levels.max())

    nodes, along, up = branches(tree, window, most=500)
    (x0, x1), (y0, y1) = (place(up), along) if axis == "x" else (along, place(up))
    colour = Groups(tree.node_labels(side.count)[nodes], palette="cluster") if axis == "x" else "muted"
    width = 1.2 if len(nodes) < 200 else 0.8
    strokes = Segments(
        x0, y0, x1, y1, colour=colour, width=width, details={_("Distance"): tree.levels[nodes]}
    )
    handle = cut_handle(tree, parameter, axis, side.count, place)
    return [strokes], [replace(handle, colour="muted", span=(-0.5, tree.leaves - 0.5))]


def _averaged(values: Floats, starts: Ints) -> Floats:
    """The mean of each run of lines, over the values present."""
    present = ~np.isnan(values)
    counts = np.add.reduceat(present, starts, dtype=np.int32)
    return np.add.reduceat(np.where(present, values, 0.0), starts) / np.where(counts, counts, np.nan)


def clustered_heatmap(
    shades: Shades,
    rows: Side,
    columns: Side,
    table_rows: Ints,
    row_name: Callable[[int], str],
    column_names: list[str],
    strips: list[Groups],
    viewport: Viewport | None,
) -> Plot:
    """Where the screen holds more rows than it has pixels for, neighbouring rows are averaged."""
    n, d = shades.values.shape
    across, down = (EVERYWHERE,) * 2 if viewport is None else (sorted(viewport[:2]), sorted(viewport[2:]))
    first, stop = 0, n
    if n > (most := max(min(MOST_LINES, MOST_CELLS // d), 200)):
        first = int(np.clip(down[0] - 1, 0, n - 1))
        stop = int(np.clip(down[1] + 2, first + 1, n))
    run = -(-(stop - first) // most)
    starts = np.arange(first, stop, run)
    cells = _averaged(shades.values[rows.order[first:stop]], starts - first)[:, columns.order]
    top, bottom = first - 0.5, stop - 0.5
    extent = (-0.5, d - 0.5, top, bottom)
    members = Members(
        table_rows[rows.order], np.repeat(starts, d), np.repeat(np.minimum(starts + run, stop), d)
    )
    marks: list[Mark] = [Image(extent, colour=replace(shades, values=cells), rows=members)]

    if (gaps := np.isnan(cells)).any():
        grey = Image(extent, colour="muted", strength=gaps.astype(float), opacity=0.6, legend=_("missing"))
        marks.insert(0, grey)

    left, strip = -0.5, STRIP_SHARE * d
    for groups in strips:
        codes = groups.codes[rows.order[starts]][:, None]
        marks.append(
            Image((left - strip, left - 0.2 * strip, top, bottom), colour=replace(groups, codes=codes))
        )
        left -= strip
    x, y = columns.borders, rows.borders
    marks += [
        Segments(x, np.full_like(x, -0.5), x, np.full_like(x, n - 0.5), colour="paper", width=2.5),
        Segments(np.full_like(y, left), y, np.full_like(y, d - 0.5), y, colour="paper", width=2.5),
    ]
    left -= 0.2 * strip
    above, wide, tall = -0.5 - 0.005 * n, TREE_SHARE * d * (rows.tree is not None), 0.7 * TREE_SHARE * n
    row_tree, row_cut = _tree(rows, "clusters", "x", left, wide, (down[0], down[1]))
    column_tree, column_cut = _tree(columns, "column_clusters", "y", above, tall, (across[0], across[1]))
    naming = leaf_axis(n, (down[0], down[1]), lambda place: row_name(int(rows.order[place])), MOST_NAMES)
    return Plot(
        _("Clustered heatmap"),
        Axis(names=[column_names[column] for column in columns.order], limits=(left - wide, d - 0.5)),
        Axis(limits=(above - tall, n - 0.5), reverse=True, opposite=True, **naming),
        [*marks, *row_tree, *column_tree],
        [*row_cut, *column_cut],
        caption=_("Each line is the mean of {count:,} rows; zoom in for more.", count=run) if run > 1 else "",
    )
