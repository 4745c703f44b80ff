"""Cluster centres on a scatter: their territories and their trails."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.table import Table
from engine.text import _
from engine.views.marks import Area, Groups, Labels, Mark, Points, Segments, Shape, hue
from engine.views.plot import Plot
from engine.views.scatter import Plane

MOST_CELLS = 40
MOST_NAMED_ROWS = 15
REACH = 4  # cells run this many plot widths past the rows


def _clip(polygon: list[list[float]], a: float, b: float, c: float) -> list[list[float]]:
    """The part of a convex polygon where a x + b y <= c."""
    kept = []
    for (x0, y0), (x1, y1) in zip(polygon[-1:] + polygon, polygon, strict=False):
        before, after = a * x0 + b * y0 - c, a * x1 + b * y1 - c
        if (before > 0) != (after > 0):
            share = before / (before - after)
            kept.append([x0 + share * (x1 - x0), y0 + share * (y1 - y0)])
        if after <= 0:
            kept.append([x1, y1])
    return kept


def voronoi_cells(centres: Floats, frame: Floats) -> list[Floats]:
    """For each centre (k, 2), the polygon within the convex `frame` that is nearest to it."""
    cells = []
    for centre in centres:
        polygon = (frame - centre).tolist()
        for a, b in (centres - centre).tolist():
            polygon = _clip(polygon, a, b, (a * a + b * b) / 2)
        cells.append(np.reshape(polygon, (-1, 2)) + centre)
    return cells


def territories(plane: Plane, centres: Floats) -> list[Mark]:
    """Tinted Voronoi cells with their borders. A projection of more features has no true ones."""
    if not plane.is_whole or centres.shape[1] != 2 or len(centres) > MOST_CELLS:
        return []
    x0, x1, y0, y1 = plane.extent
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [x1 - x0, y1 - y0] * REACH
    frame = plane.lift(np.add(corners, [(x0 + x1) / 2, (y0 + y1) / 2]))
    cells = [plane.project(cell) for cell in voronoi_cells(centres, frame)]
    tints = [
        Area(*cell.T, colour=hue("cluster", label), opacity=0.09, backdrop=True)
        for label, cell in enumerate(cells)
        if len(cell)
    ]
    ends = np.concatenate([np.roll(cell, 1, axis=0) for cell in cells])
    return [
        *tints,
        Segments(*np.concatenate(cells).T, *ends.T, colour="muted", width=1, opacity=0.5, backdrop=True),
    ]


def trails(plane: Plane, path: Floats) -> list[Mark]:
    """Where centres (steps, k, d) have been, from a ring at each one's start."""
    xy = plane.project(path)
    if len(xy) < 2:
        return []
    before, after = xy[:-1].reshape(-1, 2), xy[1:].reshape(-1, 2)
    return [
        Segments(*before.T, *after.T, colour="ink", width=1.5, opacity=0.8),
        Points(*before.T, colour="ink", size=4, shape="circle"),
        Points(*xy[0].T, colour="ink", size=10, shape="circle", hollow=True, legend=_("start")),
    ]


def centre_marks(xy: Floats, labels: Ints, shape: Shape = "diamond") -> Points:
    return Points(*xy.T, colour=Groups(labels, palette="cluster"), size=15, shape=shape, outlined=True)


def framed(plot: Plot, plane: Plane) -> Plot:
    """Drawn to scale where both axes are the distance's own, so that round clusters look round."""
    x0, x1, y0, y1 = plane.extent
    lengths = np.linalg.norm(plane.weights, axis=0)
    to_scale = bool(np.isclose(*lengths)) and 0.1 < (x1 - x0) / (y1 - y0) < 10
    return replace(plot, equal=to_scale)


def row_labels(table: Table, plane: Plane) -> list[Mark]:
    """Each row's name beside it, when there are few."""
    if len(plane.rows) > MOST_NAMED_ROWS:
        return []
    (x, y), names = plane.xy.T, [table.row_name(row) for row in plane.rows]
    return [Labels(x, y, names, colour="muted", anchor="around", scale=0.9)]
