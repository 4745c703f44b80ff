"""Any column on an axis, and the plots of how its values are spread: histograms and box plots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.algorithms.statistics.describe import Box, bin_edges, bin_of
from engine.arrays import Floats, Ints
from engine.data.table import Column
from engine.text import _
from engine.views.marks import Bars, Groups, Mark, Members, Points, Segments
from engine.views.plot import Axis, Plot

MOST_LEVELS = 30
LARGEST = 1e100


@dataclass(frozen=True)
class Variable:
    """A number for each table row, NaN where there is none to draw. Categories count from 0."""

    name: str
    values: Floats
    axis: Axis

    @classmethod
    def of(cls, column: Column) -> "Variable":
        """Text is measured by its length, and rare categories are pooled when there are many."""
        name = column.name
        if not column.is_coded:
            beyond = np.abs(column.values) > LARGEST
            values = np.where(beyond, np.nan, column.values) if beyond.any() else column.values
            return cls(name, values, Axis(name, dates=column.type == "datetime"))
        places = np.full(len(column.levels) + 1, np.nan)
        counts = np.bincount(column.values + 1, minlength=len(places))[1:]
        used = np.flatnonzero(counts)
        if column.type == "text":
            places[:-1] = np.fromiter(map(len, column.levels), float)
            return cls(name, places[column.values], Axis(_("Characters in {name}", name=name)))
        if column.type == "ordinal" and len(used) > MOST_LEVELS:
            places[used] = np.arange(len(used)) + 1
            return cls(name, places[column.values], Axis(_("Rank of {name}", name=name)))
        kept = used if len(used) <= MOST_LEVELS else np.argsort(-counts, kind="stable")[: MOST_LEVELS - 1]
        places[used] = len(kept)
        places[kept] = np.arange(len(kept))
        names = [column.levels[code] for code in kept.tolist()] + [_("(all others)")] * (
            len(kept) < len(used)
        )
        return cls(name, places[column.values], Axis(name, names=names))

    @property
    def levels(self) -> Sequence[str]:
        return self.axis.names or ()

    @property
    def rows(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.values))

    @property
    def codes(self) -> Ints:
        return np.nan_to_num(self.values, nan=-1).astype(np.int32)

    def spread_out(self, rows: Ints, seed: int) -> Floats:
        """Positions for a scatter, where the rows of one category must not hide each other."""
        if not self.levels:
            return self.values[rows]
        return self.values[rows] + np.random.default_rng(seed).uniform(-0.3, 0.3, len(rows))


def histogram(variable: Variable, groups: Groups | None = None, bins: int | None = None) -> Bars:
    """Counts per bin or category, stacked by `groups`, which has a code for every table row."""
    rows = variable.rows
    values = variable.values[rows]
    edges = np.arange(len(variable.levels) + 1) - 0.5 if variable.levels else bin_edges(values, bins)
    layers = len(groups.names) + 1 if groups else 1
    cells = bin_of(values, edges) * layers + (groups.codes[rows] % layers if groups else 0)
    members = Members.by_code(cells, rows, (len(edges) - 1) * layers)
    counts = members.stop - members.start
    filled = np.flatnonzero(counts)
    tops = counts.reshape(-1, layers).cumsum(axis=1).ravel()[filled]
    place, layer = np.divmod(filled, layers)
    gap = 0.1 if variable.levels else 0.0
    return Bars(
        edges[place] + gap,
        edges[place + 1] - gap,
        tops - counts[filled],
        tops,
        colour=replace(groups, codes=np.where(layer == layers - 1, -1, layer)) if groups else "accent",
        outline="paper",
        rows=Members(members.order, members.start[filled], members.stop[filled]),
        details={_("Rows"): counts[filled]},
    )


def count_axis(bars: Bars, headroom: float = 1.08) -> Axis:
    return Axis(_("Rows"), integer=True, limits=(0, headroom * float(np.max(bars.y1, initial=1))))


def box_plot(title: str, y: Axis, values: Floats, rows: Ints, x: Axis, codes: Ints) -> Plot:
    """A box for each name on `x`. The finite `values`, their `rows` and `codes` have one length."""
    grouped = Members.by_code(codes, np.arange(len(codes)), len(x.names or ()))
    at = np.flatnonzero(grouped.stop > grouped.start)
    boxes = np.array([Box.of(values[grouped.of(group)]) for group in at.tolist()]).reshape(-1, 5)
    low, first, median, third, high = boxes.T
    box = np.searchsorted(at, codes)
    beyond = np.flatnonzero((values < low[box]) | (values > high[box]))
    sizes = (grouped.stop - grouped.start)[at]
    marks: list[Mark] = [
        Segments(np.r_[at, at], np.r_[low, third], np.r_[at, at], np.r_[first, high], colour="ink"),
        Bars(
            at - 0.3,
            at + 0.3,
            first,
            third,
            colour=Groups(at) if len(x.names or ()) > 1 else "accent",
            opacity=0.75,
            outline="ink",
            rows=Members(rows[grouped.order], grouped.start[at], grouped.stop[at]),
            details={
                _("Rows"): sizes,
                _("Lower quartile"): first,
                _("Median"): median,
                _("Upper quartile"): third,
            },
        ),
        Segments(at - 0.3, median, at + 0.3, median, colour="ink", width=2.5),
        Points(codes[beyond], values[beyond], colour="muted", size=5, rows=rows[beyond]),
    ]
    return Plot(title, replace(x, limits=(-0.6, len(x.names or ()) - 0.4)), y, marks)
