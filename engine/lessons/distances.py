"""Distances: six ways to say how unlike two rows are, which disagree about who is nearest."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from engine.algorithms.distances import Distance
from engine.arrays import Floats
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Integer, Numbers
from engine.runtime.reporting import inform
from engine.stages.metric import METRICS, MinkowskiP, metric, usable_distances
from engine.stages.naming import brief_names
from engine.stages.plane import plane
from engine.stages.prepare import PREPARATION, Prepared, number_column
from engine.text import _
from engine.views import (
    Area,
    Axis,
    Fact,
    Lines,
    Mark,
    Plot,
    Points,
    PointsHandle,
    Shades,
    Sheet,
    Worked,
    figure,
    hue,
)
from engine.views.balls import contour_through, unit_ball, worked_distance
from engine.views.centroids import framed, row_labels
from engine.views.matrix import cell_frame, matrix_plot
from engine.views.scatter import Plane, scatter

MOST_MATRIX_ROWS = 300
RowNumber = partial(Integer, low=1, high=100, maximum=10**9, span=lambda table: (1, len(table)))
First = Annotated[
    int | None,
    RowNumber(
        _("First row"),
        _("Distances are measured from this row."),
        auto=lambda pair: pair.numbers[0],
    ),
]
Second = Annotated[
    int | None,
    RowNumber(
        _("Second row"),
        _("The row to compare it with. Or click one."),
        auto=lambda pair: pair.numbers[1],
    ),
]
Moves = Annotated[
    list[list[float]] | None,
    Numbers(
        _("Moved by"),
        _("How far the two rows have been dragged, in the data's units. The table does not change."),
        grid=True,
        when=lambda moves: moves is not None,
    ),
]


@dataclass(frozen=True)
class Pair:
    x: Floats  # all the rows, with these two where they were dragged
    places: list[int]
    numbers: list[int]  # as the user counts the table's rows
    names: list[str]
    moves: Floats

    @property
    def a(self) -> Floats:
        return self.x[self.places[0]]

    @property
    def b(self) -> Floats:
        return self.x[self.places[1]]

    def gaps(self, distance: Distance) -> Floats:
        """From the first row to every row."""
        gaps = distance.paired(self.x, self.a[None])
        return gaps.round(15) if distance.is_angular else gaps

    def nearest(self, distance: Distance) -> int:
        gaps = self.gaps(distance)
        gaps[self.places[0]] = np.inf
        return int(gaps.argmin())


def pair(
    table: Table, points: Prepared, *, first: First = None, second: Second = None, moves: Moves = None
) -> Pair:
    if len(points) < 2:
        raise InputError(_("A distance needs two rows, and there is only one."))
    for number in filter(None, (first, second)):
        if number - 1 not in points.rows:
            fix = Fix(_("Use the first two rows"), {"first": None, "second": None})
            raise InputError(
                _("Row {number} is not among the rows in use. Choose another.", number=number), fix
            )
    a = int(np.searchsorted(points.rows, first - 1)) if first else 0
    places = [a, int(np.searchsorted(points.rows, second - 1)) if second else int(a == 0)]
    x, shifts = points.x, np.array(moves or np.zeros((2, points.x.shape[1])))
    if shifts.shape != (2, x.shape[1]) or np.abs(shifts / points.encoder.spread).max() > 1e12:
        raise InputError(
            _("The moves do not fit these features."), Fix(_("Put the rows back"), {"moves": None})
        )
    if shifts.any():
        inform(_("rows moved by hand"))
        x = x.copy()
        np.add.at(x, places, shifts / points.encoder.spread)
    rows = points.rows[places].tolist()
    return Pair(x, places, [row + 1 for row in rows], brief_names(table, rows), shifts)


def neighbours(table: Table, points: Prepared, plane: Plane, metric: Distance, pair: Pair) -> Plot:
    xy = plane.xy.copy()
    xy[pair.places] += (pair.moves / points.encoder.spread) @ plane.weights
    moved, ends = replace(plane, xy=xy), xy[pair.places]
    under: list[Mark] = []
    if plane.is_whole and pair.x.shape[1] == 2:
        outline = plane.project(contour_through(pair.a, pair.b, metric, 10 * np.abs(pair.x).max()))
        under = [
            Area(
                *outline.T,
                opacity=0.12,
                backdrop=metric.is_angular,
                legend=_("nearer than {name}", name=pair.names[1]),
            ),
            Lines(*outline.T, width=1.5, backdrop=metric.is_angular),
        ]
    if metric.name == "cosine":
        under.append(Points(*plane.offset[:, None], colour="ink", shape="plus", legend=_("origin")))
    ring = Points(*xy[[pair.nearest(metric)]].T, colour="warning", hollow=True, size=24, legend=_("nearest"))
    others = replace(plane, xy=np.delete(xy, pair.places, axis=0), rows=np.delete(plane.rows, pair.places))
    handle = PointsHandle(
        "moves",
        ends,
        shape="circle",
        colour="accent",
        names=pair.names,
        values=pair.moves,
        basis=plane.basis * points.encoder.spread,
    )
    plot = scatter(
        _("Who is nearest to row {name}?", name=pair.names[0]),
        moved,
        "muted",
        under=[*under, Lines(*ends.T, colour="ink", dash="dashed", width=1.5)],
        over=[ring, *row_labels(table, others)],
        handles=[handle],
        details={_("Distance"): pair.gaps(metric)},
        picks={"second": points.rows + 1, "moves": [None] * len(points)},
        caption=_("Drag either end, or click another row."),
    )
    return framed(plot, plane)


def balls(metric: Distance) -> Plot | None:
    if metric.is_angular:
        return None
    marks: list[Mark] = []
    for index, order in enumerate(dict.fromkeys([1.0, 2.0, np.inf, metric.order])):
        ball, colour = unit_ball(order).T, hue("series", index)
        chosen = order == metric.order
        if chosen:
            marks.insert(0, Area(*ball, colour=colour, opacity=0.15))
        marks.append(
            Lines(*ball, colour=colour, width=3 if chosen else 1.5, legend=f"p = {figure(order, 3)}")
        )
    x, y = Axis("Δx", limits=(-1.15, 1.15)), Axis("Δy", limits=(-1.15, 1.15))
    return Plot(_("Unit balls"), x, y, marks, equal=True)


def side_by_side(points: Prepared, pair: Pair) -> Plot:
    places, marks = np.arange(pair.x.shape[1]), list[Mark]()
    for index, (row, name) in enumerate(zip(pair.x[pair.places], pair.names, strict=True)):
        colour = hue("series", index)
        marks += [Lines(places, row, colour=colour, legend=name), Points(places, row, colour=colour, size=6)]
    x = Axis(names=points.encoder.names, limits=(-0.5, len(places) - 0.5))
    return Plot(_("The two rows side by side"), x, Axis(_("Value as scaled")), marks)


def matrix(table: Table, points: Prepared, metric: Distance, pair: Pair) -> Plot:
    shown = np.union1d(np.arange(0, len(points), -(-len(points) // MOST_MATRIX_ROWS)), pair.places)
    names, numbers = brief_names(table, points.rows[shown]), points.rows[shown] + 1
    return matrix_plot(
        _("Distance matrix"),
        Shades(metric.between(pair.x[shown], pair.x[shown]).round(12), _("Distance")),
        names,
        names,
        digits=3,
        over=[cell_frame(*np.searchsorted(shown, pair.places))],
        picks={
            "first": np.repeat(numbers, len(shown)),
            "second": np.tile(numbers, len(shown)),
            "moves": [None] * len(shown) ** 2,
        },
        caption=_("{shown} of {count:,} rows.", shown=len(shown), count=len(points))
        if len(shown) < len(points)
        else "",
    )


def findings(table: Table, points: Prepared, metric: Distance, pair: Pair) -> list[Fact]:
    gap, nearest = pair.gaps(metric)[pair.places[1]], points.rows[pair.nearest(metric)]
    summary = _(
        "{metric}: row {first} is {gap} from row {second}, and nearest to row {nearest}.",
        metric=METRICS[metric.name],
        first=pair.names[0],
        second=pair.names[1],
        gap=figure(gap, 3),
        nearest=brief_names(table, [nearest])[0],
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("distance", _("Distance"), gap),
        Fact("nearest", _("Nearest row"), table.row_name(nearest)),
    ]


def working(metric: Distance, pair: Pair) -> list[Worked]:
    return [Worked(METRICS[metric.name], *worked_distance(pair.a, pair.b, metric))]


def every_distance(table: Table, points: Prepared, pair: Pair, *, minkowski_p: MinkowskiP = 3.0) -> Sheet:
    distances = usable_distances(pair.x, minkowski_p)
    nearest = points.rows[[pair.nearest(each) for each in distances]]
    columns = {
        _("Distance"): [METRICS[each.name] for each in distances],
        _("Between the two rows"): [each.paired(pair.a[None], pair.b[None])[0] for each in distances],
        _("Nearest to {name}", name=pair.names[0]): [table.row_name(row) for row in nearest],
    }
    return Sheet(columns, rows=nearest, picks={"metric": [each.name for each in distances]})


def rows(table: Table, points: Prepared, metric: Distance, pair: Pair) -> list[Column]:
    return [number_column("distance", pair.gaps(metric), points.rows, len(table))]


LESSON = Lesson(
    "distances",
    stages=[*PREPARATION, plane, metric, pair],
    plots={
        _("Neighbours"): neighbours,
        _("Unit balls"): balls,
        _("Distance matrix"): matrix,
        _("Side by side"): side_by_side,
    },
    facts=[findings],
    working=working,
    sheets={_("Every distance"): every_distance},
    rows=rows,
    example=Source("rival-neighbours"),
    example_settings={"scale": "none"},
    main=("metric", "minkowski_p", "first", "second"),
    presets=[
        Preset(
            "manhattan",
            _("Manhattan prefers C"),
            _("B is nearest to A in a straight line. Along the axes C is, since it differs in x alone."),
            {"metric": "manhattan"},
        ),
        Preset(
            "sup",
            _("Sup-distance prefers D"),
            _("Only the largest difference counts, so a diagonal step is cheap."),
            {"metric": "chebyshev"},
        ),
        Preset(
            "cosine",
            _("Cosine prefers E"),
            _("E is the farthest row, but it lies in the same direction from the origin as A."),
            {"metric": "cosine"},
            plots=("Neighbours", "Distance matrix"),
        ),
        Preset(
            "pearson",
            _("Pearson sees only the pattern"),
            _("The second row is the first, doubled and shifted up: far away, yet at Pearson distance 0."),
            {"scale": "none", "metric": "pearson"},
            Source("patterns"),
            plots=("Side by side", "Distance matrix"),
        ),
    ],
)
