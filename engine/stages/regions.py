"""Decision regions of any classifier, on the plotted axes and over what is on screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.encoding import Encoder
from engine.data.table import Column
from engine.errors import InputError
from engine.learners import Learner, Model, Task, grid_columns
from engine.runtime.lesson import Lazy
from engine.runtime.parameters import Choice
from engine.stages.class_plane import BandedPlane, band_codes, class_plane
from engine.stages.prepare import Prepared
from engine.text import _
from engine.views import Groups, Handle, Mark, Plot, Viewport
from engine.views.marks import Values
from engine.views.regions import GRID, grid_over, region_marks, wrong_rings
from engine.views.scatter import MOST_GROUPS, Plane, scatter

MOST_SLICE_CELLS = 2_000_000

Regions = Annotated[
    str,
    Choice(
        _("Decision regions"),
        _(
            "With more than two features: fit a second model on the two axes, "
            "or cut through the full model at the mean. It changes the picture only."
        ),
        options={"refit": _("Refit on the axes"), "slice": _("Slice the full model")},
        matters=lambda has_two_pictures: has_two_pictures,
    ),
]


def drawable(task: Task) -> list[Column]:
    return [column for column in task.features if column.type != "text"]


def can_slice(task: Task, plane: Plane) -> bool:
    """Neither words nor bands of categories have a place between their values."""
    return len(drawable(task)) == len(task.features) and not isinstance(plane, BandedPlane)


def has_two_pictures(task: Task, plane: Lazy[Plane]) -> bool:
    return bool(drawable(task)) and can_slice(task, plane()) and not plane().is_whole


def points(task: Task) -> Prepared:
    """The rows for the picture alone. No model learns from this matrix."""
    drawn = drawable(task)
    if not drawn:
        raise InputError(_("Words alone give no axes to draw on."))
    encoder = Encoder.fit(drawn, task.rows, "standard")
    return Prepared(encoder.transform(drawn, task.rows), task.rows, encoder)


@dataclass(frozen=True)
class Canvas:
    """What the pictured model learns from: the task itself, or the rows' two plotted coordinates."""

    title: str
    task: Task
    plane: Plane
    encoder: Encoder
    refitted: bool

    @property
    def is_direct(self) -> bool:
        """Whether the model's two features are the numbers on the x and y of the plot."""
        if self.refitted:
            return not isinstance(self.plane, BandedPlane)
        return self.plane.columns == tuple(column.name for column in self.task.features)

    def columns_at(self, xy: Floats) -> Sequence[Column]:
        """The model's features at points (n, 2) of the plot."""
        if self.refitted or self.is_direct:
            return [
                replace(column, values=band_codes(column, values) if column.is_coded else values)
                for column, values in zip(self.task.features, xy.T, strict=False)
            ]
        units = self.encoder.to_units(self.plane.lift(xy))
        return [_decoded(self.encoder, index, units) for index in range(len(self.encoder.parts))]

    def grid(self, viewport: Viewport | None) -> tuple[Floats, Floats]:
        cells = GRID[0] * GRID[1] * (2 if self.refitted else len(self.encoder.origin))
        shrink = max(1.0, np.sqrt(cells / MOST_SLICE_CELLS))
        return grid_over(
            viewport or self.plane.extent, (int(GRID[0] / shrink) + 1, int(GRID[1] / shrink) + 1)
        )

    def nodes(self, xs: Floats, ys: Floats) -> Sequence[Column]:
        """The model's features at each node of a grid, with x running fastest."""
        return self.columns_at(np.column_stack([column.values for column in grid_columns(xs, ys)]))

    def predict_grid(self, model: Model, xs: Floats, ys: Floats) -> Floats:
        if self.is_direct:
            return model.predict_grid(xs, ys)
        return model.predict(self.nodes(xs, ys), np.arange(len(xs) * len(ys))).reshape(len(ys), len(xs), -1)


def _decoded(encoder: Encoder, index: int, units: Floats) -> Column:
    """One column back from the matrix. A category is the nearest one."""
    part, block = encoder.parts[index], units[:, encoder.origin == index]
    column = part.column
    if part.levels is None:
        values = np.clip(block[:, 0].round(), 0, len(column.levels) - 1) if column.is_coded else block[:, 0]
    elif len(part.levels) == 1:
        other = column.values[(column.values >= 0) & (column.values != part.levels[0])]
        values = np.where(block[:, 0] > 0.5, part.levels[0], other[0] if len(other) else -1)
    else:
        values = np.array(part.levels)[block.argmax(axis=1)]
    return replace(column, values=values)


def canvas(task: Task, points: Prepared, plane: Plane, *, regions: Regions = "refit") -> Canvas:
    if can_slice(task, plane) and plane.is_whole:
        return Canvas(_("Decision regions"), task, plane, points.encoder, False)
    if can_slice(task, plane) and regions == "slice":
        return Canvas(_("Regions: slice of the full model"), task, plane, points.encoder, False)
    bands = plane.bands if isinstance(plane, BandedPlane) else (None, None)
    axes = tuple(
        bands[side] or Column(name, "interval", plane.xy[:, side]) for side, name in enumerate(plane.names)
    )
    flat = replace(task, features=axes, rows=np.arange(len(task)))
    return Canvas(_("Regions: refitted on these axes"), flat, plane, points.encoder, True)


def pictured_fit(canvas: Canvas, learner: Learner, model: Lazy[Model]) -> Model:
    return learner.fit(canvas.task) if canvas.refitted else model()


def pictured(pictured_fit: Model, step: int | None) -> Model:
    """The model whose regions are drawn, at the step on show."""
    return pictured_fit if step is None else pictured_fit.at(step)


def pictured_answers(canvas: Canvas, pictured: Model) -> Ints:
    return pictured.predict(canvas.task.features, canvas.task.rows).argmax(axis=1)


def backdrop(canvas: Canvas, pictured: Model, viewport: Viewport | None) -> list[Mark]:
    xs, ys = canvas.grid(viewport)
    return region_marks(xs, ys, canvas.predict_grid(pictured, xs, ys))


def regions_plot(
    canvas: Canvas,
    backdrop: Sequence[Mark],
    answers: Ints,
    *,
    over: Sequence[Mark] = (),
    handles: Sequence[Handle] = (),
    picks: Mapping[str, Values] | None = None,
    caption: str = "",
) -> Plot:
    """The rows on their regions, ringed where the pictured model is wrong."""
    task, plane = canvas.task, canvas.plane
    wrong = np.flatnonzero(answers != task.y)
    rings = wrong_rings(plane.xy[wrong, 0], plane.xy[wrong, 1], plane.rows[wrong])
    tally = _("{wrong:,} of {count:,} training rows wrong", wrong=len(wrong), count=len(task))
    if canvas.refitted:
        tally = _("{tally}, from these axes alone", tally=tally)
    elif not plane.is_whole:
        tally = _("{tally}. Rows lie off this slice, so go by the rings, not the colour.", tally=tally)
    return scatter(
        canvas.title,
        plane,
        Groups(task.y, task.classes if len(task.classes) <= MOST_GROUPS else (), title=task.target),
        under=backdrop,
        over=[rings, *over],
        handles=handles,
        picks=picks,
        caption=caption or tally,
    )


def regions(canvas: Canvas, backdrop: list[Mark], pictured_answers: Ints) -> Plot:
    return regions_plot(canvas, backdrop, pictured_answers)


REGIONS = (
    points,
    ("plane", class_plane),
    has_two_pictures,
    canvas,
    pictured_fit,
    pictured,
    pictured_answers,
    backdrop,
)
