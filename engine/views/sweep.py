"""A sweep's facts as plots: curves against one parameter, or a heatmap over two."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.runtime.fields import Field
from engine.runtime.parameters import Choice, Integer, Number
from engine.runtime.sweeps import SPREAD
from engine.text import _, listing
from engine.views import (
    Area,
    Axis,
    Fact,
    Image,
    Labels,
    Lines,
    Mark,
    Plot,
    Points,
    Rule,
    Segments,
    Shades,
    figure,
    hue,
)

SIDES = ("training_", "validation_")  # facts that differ only in these share a plot
MOST_DEFAULT_PLOTS = 2


@dataclass(frozen=True)
class SweepPoint:
    values: Mapping[str, Any]
    facts: Sequence[Fact] = field(default_factory=list)
    plot: Plot | None = None
    refusal: str = ""

    def number(self, name: str) -> float:
        return next((float(fact.value) for fact in self.facts if fact.name == name), np.nan)


@dataclass(frozen=True)
class Swept:
    """One parameter and the values that it is run at."""

    field: Field
    values: Sequence[Any]

    @property
    def names(self) -> list[str]:
        kind = self.field.kind
        options = kind.options if isinstance(kind, Choice) and isinstance(kind.options, Mapping) else {}
        return [options.get(value) or figure(value, 3) for value in self.values]

    @property
    def named_axis(self) -> Axis:
        return Axis(self.field.kind.label, names=self.names, limits=(-0.5, len(self.values) - 0.5))


def fact_labels(points: Sequence[SweepPoint]) -> dict[str, str]:
    found = {fact.name: fact.label for point in points for fact in point.facts}
    return {
        name: label for name, label in found.items() if name.removesuffix(SPREAD) not in found.keys() - {name}
    }


def _series(points: Sequence[SweepPoint], name: str) -> Floats:
    values = np.array([point.number(name) for point in points])
    return np.where(np.isfinite(values), values, np.nan)


def grouped(names: Sequence[str]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for name in names:
        stem = next((name.removeprefix(side) for side in SIDES if name.startswith(side)), f" {name}")
        groups.setdefault(stem, []).append(name)
    return list(groups.values())


def telling_facts(points: Sequence[SweepPoint]) -> list[str]:
    """Training and validation curves first; then facts that vary and do not just repeat the parameter."""

    def tells(name: str) -> bool:
        values = _series(points, name)
        echoes = any(
            all(point.values[path] == point.number(name) for point in points if point.facts)
            for path in points[0].values
        )
        return len(np.unique(values[~np.isnan(values)])) > 1 and not echoes

    def is_count(name: str) -> bool:
        return bool(np.all(np.nan_to_num(_series(points, name)) % 1 == 0))

    every = grouped(list(fact_labels(points)))
    groups = [group for group in every if any(map(tells, group))] or every[:1]
    groups.sort(key=lambda group: (len(group) == 1, is_count(group[0])))
    count = 1 if groups and len(groups[0]) > 1 else MOST_DEFAULT_PLOTS
    return [name for group in groups[:count] for name in group]


def sweep_curves(swept: Swept, points: Sequence[SweepPoint], names: Sequence[str], current: Any) -> Plot:
    kind, labels = swept.field.kind, fact_labels(points)
    is_number = isinstance(kind, Number)
    along = np.array(swept.values if is_number else range(len(swept.values)), float)
    x, marks = along[: len(points)], list[Mark]()
    for place, name in enumerate(names):
        y, spread, colour = _series(points, name), _series(points, name + SPREAD), hue("series", place)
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
    title = _(
        "{facts} against {parameter}", facts=listing(labels[name] for name in names), parameter=kind.label
    )
    measure = (
        labels[names[0]] if len(names) == 1 else _("Error") if names[0].endswith("error") else _("Value")
    )
    return Plot(title, axis, Axis(measure), marks)


def sweep_heatmap(across: Swept, up: Swept, points: Sequence[SweepPoint], name: str) -> Plot:
    """The points come with `up` changing fastest."""
    width, height, label = len(across.values), len(up.values), fact_labels(points)[name]
    values = np.full(width * height, np.nan)
    values[: len(points)] = _series(points, name)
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
