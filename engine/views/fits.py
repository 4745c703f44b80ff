"""A probability law drawn alone, over its data, and against its data's quantiles."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.algorithms.statistics.describe import bin_edges, bin_of
from engine.algorithms.statistics.laws import Law
from engine.arrays import Floats, Ints
from engine.text import _
from engine.views.marks import Area, Bars, Lines, Mark, Members, Points
from engine.views.plot import Axis, Plot

MOST_QUANTILES = 1000
MOST_BARS = 120
THIN_TAIL = 0.005


def height_axis(law: Law, top: float) -> Axis:
    return Axis(_("Probability") if law.is_discrete else _("Density"), limits=(0, top))


def filled(law: Law, x: Floats, y: Floats, **style: Any) -> Mark:
    """The region under a law's heights."""
    if not law.is_discrete or len(x) > MOST_BARS:
        return Area.between(x, 0.0, y, **style)
    return Bars(x - 0.42, x + 0.42, 0, y, details={_("Probability"): y}, **style)


def traced(law: Law, x: Floats, y: Floats, colour: str = "accent", legend: str = "") -> list[Mark]:
    """A curve, or for a discrete law a dot at each value, on a thread to lead the eye."""
    if law.is_discrete and len(x) <= MOST_BARS:
        dots = Points(x, y, size=9 if len(x) < 30 else 5, colour=colour, legend=legend)
        return [Lines(x, y, colour=colour, width=1, opacity=0.5), dots] if len(x) > 2 else [dots]
    return [Lines(x, y, colour=colour, legend=legend)]


def density_bars(values: Floats, rows: Ints, discrete: bool) -> Bars:
    """A histogram of area 1."""
    edges = bin_edges(values)
    if not discrete:  # bins that overhung the data would put mass outside a law's support
        edges = bin_edges(values, len(edges) - 1)
    elif np.ptp(values) < MOST_BARS:
        edges = np.arange(values.min(), values.max() + 2) - 0.5
    members = Members.by_code(bin_of(values, edges), rows, len(edges) - 1)
    counts = members.stop - members.start
    heights = counts / len(values) / np.diff(edges)
    return Bars(
        edges[:-1],
        edges[1:],
        0,
        heights,
        colour="muted",
        opacity=0.45,
        outline="paper",
        legend=_("Observed"),
        rows=members,
        details={_("Rows"): counts},
    )


def law_over_data(name: str, bars: Bars | None, fitted: Law, tried: Law | None) -> Plot:
    (low, high), caption = fitted.central(0.999), ""
    if bars is not None:
        ends = np.asarray(bars.x1)
        beyond = 1 - np.cumsum((ends - bars.x0) * bars.y1)
        last = int(np.argmax((beyond < THIN_TAIL) & (ends >= min(high, ends[-1]))))
        if 2 * last < len(ends) - 2:  # a few far values would squash the rest against the axis
            caption = _("The highest {percent:.2g}% lie beyond the axis.", percent=100 * beyond[last])
        low, high = float(np.min(bars.x0)), float(ends[last if caption else -1])
    margin = 0.0 if fitted.is_discrete else (high - low) / 10
    x = (
        fitted.grid(np.ceil(low), np.floor(high))
        if fitted.is_discrete
        else fitted.grid(low - margin, high + margin)
    )
    heights = fitted.density(x)
    marks = traced(fitted, x, heights, legend=_("Maximum likelihood"))
    if tried is not None:
        marks += traced(tried, x, tried.density(x), colour="warning", legend=_("Your guess"))
    top = 1.3 * max(heights.max(), float(np.max(bars.y1)) if bars else 0.0)
    pad = 0.6 * fitted.is_discrete
    axis = Axis(name, integer=fitted.is_discrete, limits=(min(low, x[0] - pad), max(high, x[-1] + pad)))
    return Plot(
        _("Fitted distribution"),
        axis,
        height_axis(fitted, top),
        [bars, *marks] if bars else marks,
        caption=caption,
    )


def quantile_plot(name: str, values: Floats, rows: Ints, law: Law) -> Plot:
    order = np.argsort(values)
    ranks = np.linspace(0, len(values) - 1, min(len(values), MOST_QUANTILES)).round().astype(int)
    expected, seen = law.quantile((ranks + 0.5) / len(values)), values[order[ranks]]
    ends = expected[[0, -1]]
    marks = [
        Lines(ends, ends, colour="muted", dash="dashed"),
        Points(expected, seen, rows=rows[order[ranks]]),
    ]
    plot = Plot(_("Q-Q plot"), Axis(_("Fitted quantile")), Axis(name), marks)
    return (
        replace(plot, caption=_("{count:,} evenly spaced ranks.", count=len(ranks)))
        if len(ranks) < len(values)
        else plot
    )
