"""What opens with a file: any two columns, their spread by group, correlations and missing values."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.algorithms.statistics.describe import bin_edges, correlations
from engine.arrays import Floats
from engine.data.sources import Source
from engine.data.table import TYPE_LABELS, Column, Table
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Choice, Flag, Integer
from engine.runtime.reporting import checkpoint, inform, warn
from engine.stages.columns import NO_TARGET, target, target_options
from engine.stages.overview import (
    FEW_VALUES,
    MOST_COMPARED,
    ROW_NUMBER,
    Associations,
    association,
    associations,
    suggested_pair,
)
from engine.text import _
from engine.views import Axis, Bars, Fact, Groups, Lines, Mark, Members, Plot, Points, Sheet, Worked, hue, tex
from engine.views.distributions import LARGEST, Variable, box_plot, count_axis, histogram
from engine.views.marks import Colour, Shades, Values
from engine.views.matrix import matrix_plot
from engine.views.scatter import colour_by


def axis_options(table: Table) -> dict[str, str]:
    return {**{name: name for name in table.names}, ROW_NUMBER: _("Row number")}


X = Choice(
    _("Horizontal axis"),
    _("Any column. The histogram shows it too."),
    options=axis_options,
    auto=lambda x: x.name,
)
Y = Choice(
    _("Vertical axis"),
    _("Any column. The box plots show it too."),
    options=axis_options,
    auto=lambda y: y.name,
)
COLOUR = Choice(
    _("Colour by"),
    _("The column that colours the points, and groups the histogram and box plots."),
    options=target_options,
    auto=lambda colouring: colouring.name if colouring else NO_TARGET,
)
BINS = Integer(
    _("Bins"), _("Bars in the histogram. Empty suits the number of rows."),
    low=2, high=100, maximum=1000, auto=lambda usual_bins: usual_bins,
)  # fmt: skip
TRENDS = Flag(
    _("Trend lines"),
    _("Draw the least-squares line of all the rows, and of each colour."),
    matters=lambda x, y: not (x.levels or y.levels),
)


def _variable(table: Table, name: str, target: Column | None) -> Variable:
    if name == ROW_NUMBER:
        return Variable(name, np.arange(1.0, len(table) + 1), Axis(_("Row number"), integer=True))
    if infinite := np.count_nonzero(np.abs(table[name].values) > np.float64(LARGEST)):
        warn(_("{count:,} values of “{name}” are too large to draw.", count=infinite, name=name))
    if table[name] is target and target.is_numeric and len(table) > 30 and target.has_at_most(FEW_VALUES):
        return Variable.of(Column(name, "ordinal", *target.categories()))  # classes that are coded as numbers
    return Variable.of(table[name])


def x(
    table: Table,
    target: Column | None,
    suggested_pair: tuple[str, str],
    *,
    x_axis: Annotated[str | None, X] = None,
) -> Variable:
    return _variable(table, suggested_pair[0] if x_axis is None else x_axis, target)


def y(
    table: Table,
    target: Column | None,
    suggested_pair: tuple[str, str],
    *,
    y_axis: Annotated[str | None, Y] = None,
) -> Variable:
    return _variable(table, suggested_pair[1] if y_axis is None else y_axis, target)


def colouring(
    table: Table, target: Column | None, *, colour: Annotated[str | None, COLOUR] = None
) -> Column | None:
    if colour is not None:
        return None if colour == NO_TARGET else table[colour]
    classes = (
        each for each in table.with_role("feature") if each.is_categorical and 1 < len(each.levels) <= 8
    )
    return target or next(classes, None)


def colours(table: Table, colouring: Column | None) -> Colour:
    return colour_by(colouring, np.arange(len(table)))


def _trend(x: Floats, y: Floats, line: Lines) -> list[Mark]:
    """`line` along the least-squares fit, if there is one."""
    if len(x) < 2 or x.min() == x.max():
        return []
    across, ends = x - x.mean(), np.array([x.min(), x.max()])
    return [replace(line, x=ends, y=y.mean() + across @ y / (across @ across) * (ends - x.mean()))]


def _trends(x: Floats, y: Floats, colours: Colour) -> list[Mark]:
    marks = _trend(x, y, Lines((), (), colour="ink", width=3, dash="dashed", legend=_("All rows")))
    if isinstance(colours, Groups):
        for code in range(len(colours.names)):
            own = colours.codes == code
            marks += _trend(x[own], y[own], Lines((), (), colour=hue("class", code), width=3))
    return marks


def pair(
    table: Table,
    x: Variable,
    y: Variable,
    colouring: Column | None,
    colours: Colour,
    *,
    trends: Annotated[bool, TRENDS] = False,
) -> Plot:
    rows = np.flatnonzero(~np.isnan(x.values + y.values))
    if len(rows) < len(table):
        inform(_("rows not drawn for missing values: {count:,}", count=len(table) - len(rows)))
    if isinstance(colours, Groups):
        colours = replace(colours, codes=colours.codes[rows])
    elif isinstance(colours, Shades):
        colours = replace(colours, values=colours.values[rows])
    paintable = x.name != y.name and all(
        each.name in table and table[each.name].is_numeric and not each.levels for each in (x, y)
    )
    lines = _trends(x.values[rows], y.values[rows], colours) if trends and not (x.levels or y.levels) else []
    return Plot(
        _("Coloured by {name}", name=colouring.name) if colouring else _("Scatter plot"),
        x.axis,
        y.axis,
        [Points(x.spread_out(rows, 0), y.spread_out(rows, 1), colour=colours, rows=rows), *lines],
        caption=_("Points are spread out within each category.") if x.levels or y.levels else "",
        columns=(x.name, y.name) if paintable else None,
    )


def counted(x: Variable, y: Variable) -> Variable:
    return y if x.name == ROW_NUMBER or (x.axis.dates and y.name != ROW_NUMBER) else x


def usual_bins(counted: Variable) -> int:
    return len(counted.levels) or len(bin_edges(counted.values[counted.rows])) - 1


def spread(counted: Variable, colours: Colour, *, bins: Annotated[int | None, BINS] = None) -> Plot:
    bars = histogram(counted, colours if isinstance(colours, Groups) and colours.names else None, bins)
    if isinstance(bars.colour, Groups):  # the scatter beside it carries the legend
        bars = replace(bars, colour=Groups(bars.colour.codes))
    return Plot(_("Counts") if counted.levels else _("Histogram"), counted.axis, count_axis(bars), [bars])


def boxes(x: Variable, y: Variable, colouring: Column | None, colours: Colour) -> Plot | None:
    shown, other = (x, y) if y.levels or y.name == ROW_NUMBER else (y, x)
    if shown.levels:
        return None
    if colouring and isinstance(colours, Groups) and colours.names:
        codes, axis = colours.codes, Axis(colouring.name, names=colours.names)
    elif other.levels:
        codes, axis = other.codes, other.axis
    else:
        codes, axis = np.zeros(len(shown.values), int), Axis(names=[_("All rows")])
    rows = np.flatnonzero(~np.isnan(shown.values) & (codes >= 0))
    return box_plot(_("Box plots"), shown.axis, shown.values[rows], rows, axis, codes[rows])


def matrix(associations: Associations | None) -> Plot | None:
    if associations is None:
        return None
    names, values = associations.names, associations.values
    down, across = np.divmod(np.arange(values.size), len(names))
    numeric, count = associations.numeric, associations.available
    return matrix_plot(
        _("Correlations") if numeric else _("Associations (Cramér's V)"),
        Shades(values, "r", "diverging", (-1, 1)) if numeric else Shades(values, "V", limits=(0, 1)),
        names,
        names,
        picks={"x_axis": [names[each] for each in across], "y_axis": [names[each] for each in down]},
        caption=_("{shown} of {count:,} columns. Click a cell.", shown=len(names), count=count)
        if count > len(names)
        else _("Click a cell to plot that pair."),
    )


def gaps(table: Table) -> Plot | None:
    incomplete = sorted(
        (each for each in table.columns if each.missing_count), key=lambda each: -each.missing_count
    )
    if not (shown := incomplete[:MOST_COMPARED]):
        return None
    counts, at = np.array([each.missing_count for each in shown]), np.arange(len(shown))
    rows = np.concatenate([np.flatnonzero(each.missing) for each in shown])
    members = Members(rows, counts.cumsum() - counts, counts.cumsum())
    bars = Bars(
        0,
        100 * counts / len(table),
        at - 0.4,
        at + 0.4,
        colour="warning",
        rows=members,
        details={_("Rows"): counts},
    )
    return Plot(
        _("Missing values"),
        Axis(_("Rows missing (%)")),
        Axis(names=[each.name for each in shown], reverse=True),
        [bars],
        caption=_("{shown} of {count:,} columns with gaps.", shown=len(shown), count=len(incomplete))
        if len(shown) < len(incomplete)
        else "",
    )


def correlation(x: Variable, y: Variable) -> float:
    return np.nan if x.levels or y.levels else float(correlations([x.values, y.values])[0, 1])


def findings(table: Table, x: Variable, y: Variable, correlation: float) -> list[Fact]:
    missing = sum(column.missing_count for column in table.columns)
    strength = association(x, y) if x.levels and y.levels else np.nan
    summary = _(
        "{rows:,} rows × {columns:,} columns, {missing:,} missing.",
        rows=len(table), columns=len(table.columns), missing=missing,
    )  # fmt: skip
    if np.isfinite(correlation):
        summary = _(
            "{size} The plotted pair has correlation r = {r:.2f}.",
            size=summary,
            r=round(correlation, 2) + 0.0,
        )
    elif np.isfinite(strength):
        summary = _("{size} The plotted pair has Cramér's V = {v:.2f}.", size=summary, v=strength)
    return [
        Fact("summary", _("Summary"), summary),
        Fact("rows", _("Rows"), len(table)),
        Fact("columns", _("Columns"), len(table.columns)),
        Fact("missing", _("Missing values"), missing),
        Fact("correlation", _("Correlation r"), correlation),
        Fact("cramers_v", _("Cramér's V"), strength),
    ]


def column_sheet(table: Table) -> Sheet:
    figures, commonest = np.full((len(table.columns), 5), np.nan), [""] * len(table.columns)
    for index, column in enumerate(table.columns):
        checkpoint(index / len(table.columns))
        if column.is_categorical and column.missing_count < len(table):
            commonest[index] = column.levels[int(np.bincount(column.values + 1)[1:].argmax())]
        elif column.is_numeric and len(values := column.values[np.abs(column.values) <= LARGEST]):
            sd = values.std(ddof=1) if len(values) > 1 else np.nan
            figures[index] = values.mean(), sd, values.min(), np.median(values), values.max()
    headings = _("Mean"), _("Standard deviation"), _("Minimum"), _("Median"), _("Maximum")
    columns: dict[str, Values] = {
        _("Column"): table.names,
        _("Type"): [TYPE_LABELS[column.type] for column in table.columns],
        _("Missing values"): [column.missing_count for column in table.columns],
        **dict(zip(headings, figures.T, strict=True)),
        _("Commonest value"): commonest,
    }
    return Sheet(columns, picks={"x_axis": table.names})


def working(x: Variable, y: Variable, correlation: float) -> list[Worked]:
    both = ~np.isnan(x.values + y.values)
    if np.isfinite(correlation):
        sx, sy = x.values[both].std(ddof=1), y.values[both].std(ddof=1)
        numbers = (
            rf"\frac{{{tex(correlation * sx * sy)}}}{{{tex(sx)} \cdot {tex(sy)}}} = {tex(correlation, 3)}"
        )
        return [
            Worked(_("Correlation of the plotted pair"), r"r = \frac{\mathrm{cov}(x, y)}{s_x s_y}", numbers)
        ]
    if x.levels and y.levels and np.isfinite(v := association(x, y)):
        n, k = int(both.sum()), min(np.count_nonzero(np.bincount(each.codes[both])) for each in (x, y))
        numbers = rf"\sqrt{{\frac{{{tex(v * v * n * (k - 1))}}}{{{tex(n)} \cdot {k - 1}}}}} = {tex(v, 3)}"
        return [Worked(_("Association of the plotted pair"), r"V = \sqrt{\frac{\chi^2}{n (k - 1)}}", numbers)]
    values = (x if y.levels else y).values[both]
    if not len(values) or (x.levels and y.levels):
        return []
    numbers = rf"\frac{{{tex(values.sum())}}}{{{tex(len(values))}}} = {tex(values.mean())}"
    return [Worked(_("Mean of the plotted values"), r"\bar{x} = \frac{1}{n} \sum x_i", numbers)]


LESSON = Lesson(
    "explore",
    stages=[target, suggested_pair, x, y, counted, usual_bins, colouring, colours, associations, correlation],
    plots={
        _("Scatter plot"): pair,
        _("Histogram"): spread,
        _("Correlations"): matrix,
        _("Box plots"): boxes,
        _("Missing values"): gaps,
    },
    facts=[findings],
    working=working,
    sheets={_("Columns"): column_sheet},
    example=Source("penguins"),
    presets=[
        Preset(
            "simpson",
            _("Simpson's paradox"),
            _("Over all penguins, longer bills are shallower. Within each species they are deeper."),
            {"x_axis": "bill length", "y_axis": "bill depth", "trends": True},
            plots=("Scatter plot", "Correlations"),
        ),
        Preset(
            "curved",
            _("No correlation, yet a pattern"),
            _("The correlation is near 0, because r measures only how well a straight line fits."),
            {"trends": True, "colour": NO_TARGET},
            Source("rings"),
            plots=("Scatter plot", "Correlations"),
        ),
    ],
    main=("x_axis", "y_axis", "colour", "trends", "bins"),
)
