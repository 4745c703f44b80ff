"""From a numeric column to an ordinal one: equal width, equal frequency, or cuts of your own."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated

import numpy as np

from engine.algorithms.statistics.binning import equal_frequency, equal_width, interval_of
from engine.algorithms.statistics.describe import bin_edges, explained_share
from engine.arrays import Floats, Ints
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Choice, Integer, Numbers
from engine.runtime.reporting import warn
from engine.stages.columns import target
from engine.stages.observations import (
    ANY_COLUMN,
    Observed,
    chosen_column,
    is_measurement,
    is_number,
    numbers_of,
)
from engine.stages.prepare import class_column
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    Fact,
    Groups,
    Lines,
    Members,
    Plot,
    Segments,
    Sheet,
    Worked,
    figure,
    telling_digits,
    tex,
)
from engine.views.differences import minus
from engine.views.distributions import Variable, count_axis, histogram
from engine.views.scatter import colour_by
from engine.views.snapping import snapping_handle

MOST_INTERVALS = 30
COLUMN = replace(ANY_COLUMN, options=lambda table: [each.name for each in table.columns if each.is_numeric])
METHOD = Choice(
    _("Method"),
    _("Equal width splits the range evenly. Equal frequency splits the rows evenly."),
    options={"width": _("Equal width"), "frequency": _("Equal frequency"), "cuts": _("Chosen cuts")},
    auto=lambda intervals: intervals.method,
)
BINS = Integer(
    _("Intervals"), _("How many intervals to make."), low=2, high=12, maximum=MOST_INTERVALS,
    when=lambda method: method != "cuts",
)  # fmt: skip
CUTS = Numbers(
    _("Cuts"), _("Type them, or drag the lines in the plot."),
    when=lambda method: method == "cuts", auto=lambda intervals: intervals.cuts.tolist(),
)  # fmt: skip


def column(table: Table, *, column: Annotated[str | None, COLUMN] = None) -> Column:
    if not any(map(is_number, table.columns)):
        raise InputError(_("Only numbers can be cut into intervals, and this table has no numeric column."))
    return chosen_column(table, column, is_measurement, is_number)


def observed(column: Column) -> Observed:
    found = numbers_of(column)
    if np.ptp(found.values) == 0:
        raise InputError(_("“{name}” is constant. Choose another column.", name=column.name))
    return found


@dataclass(frozen=True)
class Intervals:
    method: str
    cuts: Floats
    written: list[str]  # the cuts
    codes: Ints  # for each observed value
    counts: Ints

    @property
    def names(self) -> list[str]:
        if not (ends := self.written):
            return ["(-∞, ∞)"]
        return [f"≤ {ends[0]}", *(f"({low}, {high}]" for low, high in pairwise(ends)), f"> {ends[-1]}"]


def intervals(
    observed: Observed,
    *,
    method: Annotated[str | None, METHOD] = None,
    bins: Annotated[int, BINS] = 4,
    cuts: Annotated[list[float] | None, CUTS] = None,
) -> Intervals:
    method = method or ("width" if cuts is None else "cuts")
    if method == "cuts" and cuts is not None:
        at = np.unique(cuts)
        if len(at) >= MOST_INTERVALS:
            raise InputError(_("There can be at most {most} intervals.", most=MOST_INTERVALS))
    else:
        at = (equal_frequency if method == "frequency" else equal_width)(observed.values, bins)
        if len(at) + 1 < bins:
            warn(
                _(
                    "Tied values leave only {count} intervals of the {bins} asked for.",
                    count=len(at) + 1,
                    bins=bins,
                )
            )
    codes = interval_of(observed.values, at)
    return Intervals(
        method, at, _written(at, observed.values, codes), codes, np.bincount(codes, minlength=len(at) + 1)
    )


def _written(cuts: Floats, values: Floats, codes: Ints) -> list[str]:
    """Each cut with enough digits that no value, and no other cut, seems to be on its wrong side."""
    floors, ceilings = np.r_[-np.inf, (cuts[1:] + cuts[:-1]) / 2, np.inf], np.full(len(cuts) + 1, np.inf)
    ceilings[1:-1] = floors[1 : len(cuts)]
    np.maximum.at(floors, codes, values)
    np.minimum.at(ceilings, codes, values)
    fewest = telling_digits(values, 4)
    return [
        next(
            (
                figure(cut, digits)
                for digits in range(fewest, 15)
                if floor <= float(f"{cut:.{digits}g}") < ceiling
            ),
            figure(cut, 15),
        )
        for cut, floor, ceiling in zip(cuts, floors, ceilings[1:], strict=False)
    ]


def _per_row(observed: Observed, intervals: Intervals, column: Column) -> Column:
    name = f"{column.name} (binned)"
    codes = class_column(name, intervals.codes, intervals.names, observed.rows, len(column.values))
    return replace(codes, type="ordinal")


def cutting(column: Column, observed: Observed, intervals: Intervals) -> Plot:
    groups = Groups(_per_row(observed, intervals, column).values, intervals.names, "series")
    bars = histogram(Variable.of(column), groups, bins=2 * len(bin_edges(observed.values)))
    low, high, cuts = observed.values.min(), observed.values.max(), intervals.cuts.tolist()
    handles = [
        replace(
            snapping_handle("cuts", cut, low, high, intervals.written[index]),
            siblings=cuts[:index] + cuts[index + 1 :],
            also={"method": "cuts"},
        )
        for index, cut in enumerate(cuts)
    ]
    x = Axis(column.name, limits=(low - (high - low) / 40, high + (high - low) / 40))
    return Plot(
        _("Where the cuts fall"), x, count_axis(bars, 1.15), [bars], handles, caption=_("Drag a cut.")
    )


def counts(column: Column, target: Column | None, observed: Observed, intervals: Intervals) -> Plot:
    axis = Axis(column.name, names=intervals.names)
    classes = colour_by(target, np.arange(len(column.values)))
    if isinstance(classes, Groups) and classes.names:
        codes = _per_row(observed, intervals, column).values
        bars = histogram(Variable(column.name, np.where(codes < 0, np.nan, codes), axis), classes)
    else:
        at = np.arange(len(intervals.names))
        rows = Members.by_code(intervals.codes, observed.rows, len(at))
        colour = Groups(at, palette="series")
        bars = Bars(
            at - 0.4,
            at + 0.4,
            0,
            intervals.counts,
            colour=colour,
            rows=rows,
            details={_("Rows"): intervals.counts},
        )
    return Plot(_("Rows in each interval"), axis, count_axis(bars), [bars])


def quantiles(observed: Observed) -> Floats:
    return np.sort(observed.values)[
        np.linspace(0, len(observed.values) - 1, min(len(observed.values), 1000)).astype(int)
    ]


def cumulative(observed: Observed, quantiles: Floats, intervals: Intervals) -> Plot:
    steps = np.repeat(np.linspace(0, 1, len(quantiles) + 1), 2)[1:-1]
    cuts, below = intervals.cuts, intervals.counts.cumsum()[:-1] / len(observed.values)
    left, floor = np.full(len(cuts), quantiles[0]), np.zeros(len(cuts))
    guides = Segments(
        np.r_[cuts, left],
        np.r_[floor, below],
        np.r_[cuts, cuts],
        np.r_[below, below],
        colour="muted",
        dash="dashed",
    )
    marks = [guides, Lines(np.repeat(quantiles, 2), steps)]
    return Plot(
        _("Cumulative distribution"),
        Axis(observed.name),
        Axis(_("Share at or below"), limits=(0, 1.03)),
        marks,
    )


def kept(observed: Observed, intervals: Intervals) -> float:
    return explained_share(observed.values, intervals.codes)


def findings(intervals: Intervals, kept: float) -> list[Fact]:
    summary = _(
        "{count} intervals hold from {fewest:,} to {most:,} rows each, and keep {kept:.0%} of the variance.",
        count=len(intervals.names),
        fewest=int(intervals.counts.min()),
        most=int(intervals.counts.max()),
        kept=kept,
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("cuts", _("Cuts"), intervals.cuts, figure(intervals.written)),
        Fact("counts", _("Rows in each interval"), intervals.counts),
        Fact("variance_kept", _("Share of the variance kept"), kept),
    ]


def interval_sheet(observed: Observed, intervals: Intervals) -> Sheet:
    sizes = intervals.counts
    means = np.bincount(intervals.codes, observed.values, len(sizes)) / np.where(sizes, sizes, np.nan)
    return Sheet(
        {_("Range of values"): intervals.names, _("Rows"): sizes, _("Mean"): means},
        rows=Members.by_code(intervals.codes, observed.rows, len(sizes)),
    )


def binned(column: Column, observed: Observed, intervals: Intervals) -> list[Column]:
    return [_per_row(observed, intervals, column)]


def working(observed: Observed, intervals: Intervals, kept: float, *, bins: int) -> list[Worked]:
    values, n = observed.values, len(observed.values)
    width = float(np.ptp(values)) / bins
    rules = {
        "width": Worked(
            _("Width of each interval"),
            r"\frac{\max - \min}{k}",
            rf"\frac{{{minus(values.max(), values.min())}}}{{{bins}}} = {tex(width)}",
        ),
        "frequency": Worked(
            _("Rows aimed at in each interval"),
            r"\frac{n}{k}",
            rf"\frac{{{tex(n)}}}{{{bins}}} = {tex(n / bins)}",
        ),
    }
    total = values.var() * n
    share = Worked(
        _("Share of the variance kept"),
        r"\frac{\sum n_j (\bar{x}_j - \bar{x})^2}{\sum (x_i - \bar{x})^2}",
        rf"\frac{{{tex(kept * total)}}}{{{tex(total)}}} = {tex(kept, 3)}",
    )
    return [rules[intervals.method], share] if intervals.method in rules else [share]


LESSON = Lesson(
    "discretize",
    stages=[target, column, observed, intervals, quantiles, kept],
    plots={_("Cuts"): cutting, _("Counts"): counts, _("Cumulative"): cumulative},
    facts=[findings],
    working=working,
    sheets={_("Each interval"): interval_sheet},
    rows=binned,
    example=Source("strikes"),
    example_settings={"target": ""},
    presets=[
        Preset(
            "width",
            _("Equal width on skewed data"),
            _("Most rows crowd into the first interval, and the last ones are nearly empty."),
            {"method": "width"},
        ),
        Preset(
            "frequency",
            _("Equal frequency"),
            _("Each interval gets about a quarter of the rows, but the last is by far the widest."),
            {"method": "frequency"},
        ),
    ],
    main=("method", "bins", "cuts", "column"),
)
