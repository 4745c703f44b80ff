"""A sweep's facts as plots: curves against one parameter, or a heatmap over two."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.data.edits.columns import free_name
from engine.runtime.fields import Field
from engine.runtime.parameters import Choice, Integer, Number
from engine.runtime.sweeps import SPREAD
from engine.text import _
from engine.views import (
    Area,
    Axis,
    Image,
    Labels,
    Lines,
    Mark,
    Plot,
    Points,
    Rule,
    Segments,
    Shades,
    Sheet,
    figure,
    hue,
)
from engine.views.marks import Values
from engine.views.sweep_facts import FAMILIES, SweepPoint, fact_labels, family_of, series, varies

LOG_RATIO = 1000  # positive facts that differ by more get a log axis


@dataclass(frozen=True)
class Swept:
    """One parameter and the values that it is run at."""

    field: Field
    values: Sequence[Any]

    def name_of(self, value: Any) -> str:
        kind = self.field.kind
        options = kind.options if isinstance(kind, Choice) and isinstance(kind.options, Mapping) else {}
        return options.get(value) or figure(value, 3)

    @property
    def names(self) -> list[str]:
        return list(map(self.name_of, self.values))

    @property
    def named_axis(self) -> Axis:
        return Axis(self.field.kind.label, names=self.names, limits=(-0.5, len(self.values) - 0.5))


def sweep_curves(swept: Swept, points: Sequence[SweepPoint], names: Sequence[str], current: Any) -> Plot:
    kind, labels = swept.field.kind, fact_labels(points)
    is_number = isinstance(kind, Number)
    along = np.array(swept.values if is_number else range(len(swept.values)), float)
    x, marks = along[: len(points)], list[Mark]()
    for place, name in enumerate(names):
        y, spread, colour = series(points, name), series(points, name + SPREAD), hue("series", place)
        known = ~np.isnan(y + spread)
        if known.any() and is_number:
            marks.append(
                Area.between(x[known], (y - spread)[known], (y + spread)[known], colour=colour, opacity=0.18)
            )
        elif known.any():
            marks.append(
                Segments(x[known], (y - spread)[known], x[known], (y + spread)[known], colour=colour)
            )
        if is_number:
            marks.append(Lines(x, y, colour=colour))
        picks = {swept.field.path: list(swept.values[: len(points)])}
        marks.append(
            Points(x, y, size=7, colour=colour, picks=picks, legend=labels[name] if len(names) > 1 else "")
        )
    axis = swept.named_axis
    if isinstance(kind, Number):
        ends = np.log10(along[[0, -1]]) if kind.log else along[[0, -1]]
        ends = ends + np.array([-0.03, 0.03]) * (ends[1] - ends[0])
        low, high = 10**ends if kind.log else ends
        axis = Axis(kind.label, log=kind.log, integer=isinstance(kind, Integer), limits=(low, high))
    if current is not None and (is_number or current in swept.values):
        marks.insert(0, Rule("x", current if is_number else swept.values.index(current), backdrop=True))
    measure = labels[names[0]] if len(names) == 1 else FAMILIES[family_of(names[0])]
    heights = np.concatenate([series(points, name) for name in names])
    heights = heights[~np.isnan(heights)]
    is_wide = len(heights) > 1 and 0 < LOG_RATIO * heights.min() < heights.max()
    has_bands = any(isinstance(mark, Area | Segments) for mark in marks)  # which may reach below zero
    up = Axis(
        measure,
        log=is_wide and not has_bands,
        integer=bool(np.ptp(np.r_[heights, 0]) > 1 and np.all(heights % 1 == 0)) and not is_wide,
    )
    is_flat = len(points) == len(swept.values) and not any(varies(points, name) for name in names)
    title = _("{facts} against {parameter}", facts=measure, parameter=kind.label)
    return Plot(title, axis, up, marks, caption=_("This parameter does not change it.") if is_flat else "")


def sweep_sheet(swept: Sequence[Swept], points: Sequence[SweepPoint]) -> Sheet:
    """A line for each run, with every fact."""
    columns: dict[str, Values] = {}
    for each in swept:
        values = [point.values[each.field.path] for point in points]
        is_number = isinstance(each.field.kind, Number)
        columns[free_name(each.field.kind.label, columns)] = (
            values if is_number else list(map(each.name_of, values))
        )
    for name, label in fact_labels(points).items():
        columns[free_name(label, columns)] = series(points, name)
        if not np.isnan(spread := series(points, name + SPREAD)).all():
            columns[free_name(_("Sd of {fact}", fact=label), columns)] = spread
    if any(point.refusal for point in points):
        columns[_("Why it could not be run")] = [point.refusal for point in points]
    return Sheet(columns)


def sweep_heatmap(across: Swept, up: Swept, points: Sequence[SweepPoint], name: str) -> Plot:
    """The points come with `up` changing fastest."""
    width, height, label = len(across.values), len(up.values), fact_labels(points)[name]
    values = np.full(width * height, np.nan)
    values[: len(points)] = series(points, name)
    grid = values.reshape(width, height).T
    rows, columns = (each.ravel() for each in np.indices(grid.shape))
    picks = {
        across.field.path: [across.values[place] for place in columns.tolist()],
        up.field.path: [up.values[place] for place in rows.tolist()],
    }
    texts = ["" if np.isnan(value) else figure(value, 3) for value in grid.ravel()]
    marks = [
        Image((-0.5, width - 0.5, -0.5, height - 0.5), colour=Shades(grid, label), picks=picks),
        Labels(columns, rows, texts, room=(1, 1)),
    ]
    title = _(
        "{fact} by {first} and {second}",
        fact=label,
        first=across.field.kind.label,
        second=up.field.kind.label,
    )
    return Plot(title, across.named_axis, up.named_axis, marks)
