"""Nominal, ordinal, interval and ratio: a summary has meaning only if it survives every fair recoding."""

from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

import numpy as np

from engine.data.sources import Source
from engine.data.table import TYPE_LABELS, Column, ColumnType, Table
from engine.errors import Fix
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Number
from engine.runtime.reporting import inform, warn
from engine.stages.columns import require_finite
from engine.stages.observations import (
    ANY_COLUMN,
    chosen_column,
    complete_rows,
    is_category,
    is_measurement,
    is_number,
)
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    Fact,
    Labels,
    Mark,
    Plot,
    Points,
    Rule,
    Sheet,
    Worked,
    figure,
    hue,
    telling_digits,
    tex,
)
from engine.views.differences import minus
from engine.views.distributions import Variable, count_axis, histogram
from engine.views.snapping import snapping_handle

TYPES: list[ColumnType] = ["nominal", "ordinal", "interval", "ratio"]


class Statistic(NamedTuple):
    label: str
    needs: int  # the weakest type that allows it


STATISTICS = {
    "mode": Statistic(_("Mode"), 0),
    "median": Statistic(_("Median"), 1),
    "mean": Statistic(_("Mean"), 2),
    "sd": Statistic(_("Standard deviation"), 2),
    "difference": Statistic(_("Difference of quartiles"), 2),
    "ratio": Statistic(_("Ratio of quartiles"), 3),
}
LACKS = [
    "",
    _("Meaningless: the categories have no order."),
    _("Meaningless: the gaps between categories are not measured."),
    _("Meaningless: it changes when the arbitrary zero moves."),
]
ZERO = Number(
    _("Put the zero at"),
    _("Measure from another zero. For degrees Celsius, −273.15 gives kelvins."),
    low=-30, high=30, minimum=-1e100, maximum=1e100, span=lambda scale: scale.reach,
    matters=lambda column: not column.is_coded,
)  # fmt: skip


def column(table: Table, *, column: Annotated[str | None, ANY_COLUMN] = None) -> Column:
    chosen = chosen_column(table, column, is_measurement, is_number, is_category, lambda each: True)
    require_finite(chosen)
    if chosen.type == "datetime":
        inform(_("dates count as days since 1970"))
        return replace(chosen, type="interval", values=chosen.values / 86_400)
    return replace(chosen, type="nominal") if chosen.type == "text" else chosen


@dataclass(frozen=True)
class Scale:
    """A column's figures as stored: categories are positions among its levels."""

    level: int  # in TYPES
    n: int
    mode: float
    median: float
    mean: float
    sd: float
    lower: float
    upper: float

    @property
    def reach(self) -> tuple[float, float]:
        low, high = min(self.lower, 0), max(self.upper, 0)
        return low - (high - low or 1), high + 0.3 * (high - low or 1)


def scale(column: Column) -> Scale:
    values = column.values[complete_rows(column)]
    distinct, counts = np.unique(values, return_counts=True)
    if counts.max() == 1 < len(values):
        inform(_("no value repeats, so there is no mode"))
    elif np.count_nonzero(counts == counts.max()) > 1:
        inform(_("several values tie for the mode; the first is shown"))
    mode = np.nan if counts.max() == 1 < len(values) else distinct[counts.argmax()]
    lower, median, upper = np.quantile(
        values, [0.25, 0.5, 0.75], method="lower" if column.is_coded else "linear"
    )
    sd = values.std(ddof=1) if len(values) > 1 else np.nan
    return Scale(TYPES.index(column.type), len(values), mode, median, values.mean(), sd, lower, upper)


def origin(column: Column, *, zero: Annotated[float, ZERO] = 0.0) -> float:
    if zero and column.type == "ratio":
        warn(
            _("This column has a true zero. Moving it spoils the ratios."), Fix(_("Put it back"), {"zero": 0})
        )
    return 0.0 if column.is_coded else zero


def figures(column: Column, scale: Scale, origin: float) -> dict[str, float | str]:
    if column.is_coded:
        mode = "" if np.isnan(scale.mode) else column.value_text(scale.mode)
        return {
            "mode": mode or np.nan,
            **({"median": column.value_text(scale.median)} if scale.level else {}),
        }
    lower, upper = scale.lower - origin, scale.upper - origin
    return {
        **{name: getattr(scale, name) - origin for name in ("mode", "median", "mean")},
        "sd": scale.sd,
        "difference": scale.upper - scale.lower,
        "ratio": upper / lower if lower else np.nan,
    }


def _digits(figures: dict[str, float | str]) -> int:
    mean, sd = (float(figures.get(name, np.nan)) for name in ("mean", "sd"))
    return telling_digits((mean - sd, mean + sd), 4)


def spread(column: Column, scale: Scale, origin: float, figures: dict[str, float | str]) -> Plot:
    variable = Variable.of(column)
    bars, axis = histogram(variable), variable.axis
    if origin:
        bars = replace(bars, x0=np.subtract(bars.x0, origin), x1=np.subtract(bars.x1, origin))
        axis = Axis(_("{name}, measured from {zero}", name=column.name, zero=figure(origin, 6)))
    marks: list[Mark] = [replace(bars, colour="muted", opacity=0.55)]
    height = float(np.max(bars.y1))
    for index, name in enumerate(("mode", "median", "mean")):
        value = figures.get(name, np.nan)
        at = variable.levels.index(value) if value in variable.levels else value
        if not isinstance(at, str) and np.isfinite(at):
            label = _("{name}: {value}", name=STATISTICS[name].label, value=figure(value, _digits(figures)))
            colour, y = hue("series", index), [height * (1.06 + 0.08 * index)]
            marks += [Rule("x", at, colour=colour), Points([at], y, colour=colour, size=12, legend=label)]
    return Plot(_("The summaries it allows"), axis, count_axis(bars, 1.3), marks)


def recoding(column: Column, scale: Scale, origin: float, figures: dict[str, float | str]) -> Plot | None:
    if column.is_coded:
        return _renumbered(column)
    ends, at = np.array([scale.lower, scale.upper]), np.arange(2)
    low, high = scale.reach
    return Plot(
        _("Moving the zero"),
        Axis(column.name, limits=(min(low, 1.15 * origin), max(high, 1.15 * origin))),
        Axis(names=["Q1", "Q3"], limits=(-0.6, 2)),
        [
            Bars(np.minimum(origin, ends), np.maximum(origin, ends), at - 0.3, at + 0.3, opacity=0.6),
            Labels((ends + origin) / 2, at, [figure(end - origin, 5) for end in ends], boxed=True),
        ],
        [snapping_handle("zero", origin, low, high, _("zero"))],
        caption=_(
            "Difference {difference}, ratio {ratio}",
            difference=figure(figures["difference"]),
            ratio=figure(figures["ratio"], telling_digits((1, float(figures["ratio"])))),
        ),
    )


def _renumbered(column: Column) -> Plot | None:
    """Three equally fair ways to number the categories, and where each puts the mean."""
    variable = Variable.of(column)
    if (count := len(variable.levels)) < 2:
        return None
    even, weights = np.linspace(0, 1, count), np.bincount(variable.codes[variable.rows])
    codings = (
        [even, even**2, np.sqrt(even)]
        if column.type == "ordinal"
        else [even, np.roll(even, 1), np.roll(even, 2)]
    )
    x, y = 1 + (count - 1) * np.concatenate(codings), np.repeat(np.arange(3), count)
    means = x.reshape(3, count) @ weights / weights.sum()
    return Plot(
        _("The mean depends on the coding"),
        Axis(_("Number given to the category"), limits=(0.4, count + 0.6)),
        Axis(names=["A", "B", "C"], limits=(-0.5, 3.2)),
        [
            Points(x, y, colour="muted", size=7),
            Labels(x, y + 0.1, list(variable.levels) * 3, anchor="above", scale=0.85),
            Points(means, np.arange(3), colour=hue("series", 2), shape="diamond", size=12, legend=_("Mean")),
        ],
    )


def allowed(scale: Scale) -> Plot:
    y, x = np.divmod(np.arange(16), 4)
    return Plot(
        _("What each type allows"),
        Axis(names=[TYPE_LABELS[name] for name in TYPES], limits=(-0.5, 3.5)),
        Axis(names=[_("Mode"), _("Median"), _("Mean, sd"), _("Ratios")], limits=(-0.5, 3.5), reverse=True),
        [
            Bars(scale.level - 0.5, scale.level + 0.5, -0.5, 3.5, opacity=0.2),
            Points(x[x >= y], y[x >= y], colour="good", size=14, shape="circle"),
            Points(x[x < y], y[x < y], colour="muted", size=9, shape="cross"),
        ],
    )


def findings(column: Column, scale: Scale, figures: dict[str, float | str]) -> list[Fact]:
    summary = [
        _(
            "“{name}” is nominal: values are only equal or different, so only the mode has meaning.",
            name=column.name,
        ),
        _(
            "“{name}” is ordinal: order has meaning, so the median does, but the mean does not.",
            name=column.name,
        ),
        _(
            "“{name}” is interval: differences and the mean have meaning, but ratios do not.",
            name=column.name,
        ),
        _("“{name}” is ratio: it has a true zero, so ratios have meaning too.", name=column.name),
    ][scale.level]
    digits = _digits(figures)
    values = (
        Fact(name, each.label, figures.get(name, np.nan), figure(figures.get(name), digits))
        for name, each in STATISTICS.items()
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("type", _("Type"), TYPE_LABELS[column.type]),
        *values,
    ]


def reasons(scale: Scale, figures: dict[str, float | str]) -> Sheet:
    verdicts = [
        _("Meaningful.") if each.needs <= scale.level else LACKS[scale.level + 1]
        for each in STATISTICS.values()
    ]
    return Sheet(
        {
            _("Statistic"): [each.label for each in STATISTICS.values()],
            _("Value"): [figure(figures.get(name), 8) for name in STATISTICS],
            _("For this type"): verdicts,
        }
    )


def working(column: Column, scale: Scale, origin: float) -> list[Worked]:
    if column.is_coded:
        count = max(int((column.values == scale.mode).sum()), 1)
        numbers = rf"\frac{{{count}}}{{{scale.n}}} = {tex(count / scale.n, 3)}"
        return [Worked(_("Share of rows at the mode"), r"\frac{\max_k n_k}{n}", numbers)]
    lower, upper = scale.lower - origin, scale.upper - origin
    return [
        Worked(
            _("The zero cancels in a difference"),
            "(Q_3 - z) - (Q_1 - z)",
            f"{minus(upper, lower, 5)} = {tex(scale.upper - scale.lower)}",
        ),
        Worked(
            _("It does not cancel in a ratio"),
            r"\frac{Q_3 - z}{Q_1 - z}",
            rf"\frac{{{tex(upper, 5)}}}{{{tex(lower, 5)}}} = {tex(upper / lower if lower else np.nan)}",
        ),
    ]


LESSON = Lesson(
    "attributes",
    stages=[column, scale, origin, figures],
    plots={_("Summaries"): spread, _("Recoding"): recoding, _("Types"): allowed},
    facts=[findings],
    working=working,
    sheets={_("Summaries"): reasons},
    example=Source("weather-diary"),
    presets=[
        Preset(
            "kelvin",
            _("Move the zero to kelvins"),
            _("20 °C looked twice 10 °C. In kelvins the ratio is 1.04, while the difference is still 10."),
            {"zero": -273.15},
            plots=("Recoding", "Summaries"),
        ),
        Preset(
            "ordinal",
            _("An ordinal column"),
            _("Any increasing numbers would do as codes, and each choice gives another mean."),
            {"column": "sky"},
            plots=("Recoding", "Summaries", "Types"),
        ),
        Preset(
            "nominal",
            _("A nominal column"),
            _("The categories have no order, so only counts and the mode have meaning."),
            {"column": "wind from"},
        ),
    ],
    main=("column", "zero"),
)
