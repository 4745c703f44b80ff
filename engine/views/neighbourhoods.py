"""Pictures of neighbourhoods: links between rows, the ball round a row, rankings and tallies."""

from typing import Any

import numpy as np

from engine.algorithms.distances import Distance
from engine.arrays import Floats, Ints
from engine.text import _
from engine.views.handles import LineHandle
from engine.views.marks import Bars, Groups, Lines, Mark, Points, Segments
from engine.views.plot import Axis, Plot
from engine.views.scatter import Plane

MOST_LINKS_DRAWN = 12_000
MOST_RANKS_DRAWN = 1500


def keeps_distances(plane: Plane) -> bool:
    """Whether the picture, drawn with equal units, shows the very distances that the algorithm sees."""
    return plane.weights.shape == (2, 2) and plane.is_whole and np.ptp(np.abs(plane.weights).sum(axis=0)) == 0


def dot_size(rows: int) -> float:
    return float(np.clip(30 / rows**0.25, 2, 9))


def link_marks(plane: Plane, a: Ints, b: Ints, labels: Ints | None = None) -> Segments:
    """Links from a[i] to b[i], in their cluster's colour if given. The legend owns up to any thinning."""
    step = max(-(-len(a) // MOST_LINKS_DRAWN), 1)
    a, b = a[::step], b[::step]
    return Segments(
        *plane.xy[a].T,
        *plane.xy[b].T,
        colour="muted" if labels is None else Groups(labels[a], palette="cluster"),
        width=1,
        opacity=0.5,
        legend=_("1 link in {count} drawn", count=step) if step > 1 else "",
    )


def rings(plane: Plane, places: Ints | list[int], size: float = 15, **style: Any) -> Points:
    style = {"colour": "ink", "shape": "circle", **style}
    return Points(*plane.xy[places].T, hollow=True, size=size, rows=plane.rows[places], **style)


def spokes(plane: Plane, places: Ints, others: Ints) -> Segments:
    """From each of a few rows to a neighbour."""
    return Segments(*plane.xy[places].T, *plane.xy[others].T, colour="ink", width=1, opacity=0.6)


def ball(plane: Plane, centre: Floats, radius: float, distance: Distance, legend: str) -> list[Mark]:
    """The points at `radius` from a point of the feature space, where the picture can show them truly."""
    if plane.weights.shape != (2, 2) or not plane.is_whole or distance.is_angular:
        return []
    angle = np.linspace(0, 2 * np.pi, 97)
    around = np.column_stack([np.cos(angle), np.sin(angle)])
    around *= radius / np.linalg.norm(around, distance.order, axis=1, keepdims=True)
    return [Lines(*plane.project(centre + around).T, colour="ink", width=1.5, legend=legend)]


def drawn_ranks(count: int) -> Ints:
    """Positions in a ranking, from 0: all of a short one, else its head and an even spread of the rest."""
    spread = np.linspace(0, count - 1, min(count, MOST_RANKS_DRAWN)).round().astype(int)
    return np.union1d(np.arange(min(count, MOST_RANKS_DRAWN // 3)), spread)


def tally(title: str, x: str, y: str, values: Ints, top: int, parameter: str, least: int, label: str) -> Plot:
    """Counts of whole numbers, with a line to drag between those that pass and those that do not."""
    counts = np.bincount(values, minlength=top + 1)[1:]
    at = np.arange(1, top + 1)
    bars = Bars(
        at - 0.42,
        at + 0.42,
        0.0,
        counts,
        colour=Groups((at >= least) - 1, palette="series"),
        details={y: counts},
    )
    line = LineHandle(
        parameter, "x", least - 0.5, limits=(0.5, top - 0.5), offset=0.5, integer=True, label=label
    )
    return Plot(title, Axis(x, integer=True), Axis(y, integer=True), [bars], [line])
