"""VC dimension: the most points that a hyperplane can label in every possible way."""

import math
from typing import Annotated

import numpy as np

from engine.algorithms.margins.shattering import Separators, count_separable, margin_bound, widest_lines
from engine.arrays import Floats, Ints
from engine.errors import Fix, InputError
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Integer, Number, Numbers, Seed
from engine.text import _
from engine.views import (
    Area,
    Axis,
    Bars,
    CurveHandle,
    Fact,
    Groups,
    Lines,
    Plot,
    Points,
    PointsHandle,
    Rule,
    Segments,
    Sheet,
    Worked,
    hue,
    tex,
)
from engine.views.marks import Values

PLACES = [
    [-0.6, -0.45],
    [0.65, -0.5],
    [-0.4, 0.6],
    [0.55, 0.5],
    [0, -0.05],
    [-0.8, 0.1],
    [0.15, -0.8],
    [0.15, 0.8],
]
MOST_COUNTED = 12
REACH = 0.9
COUNT = Integer(_("Points h"), _("How many points to label, in all 2^h ways."), low=1, high=len(PLACES))
POSITIONS = Numbers(
    _("Positions"), _("Each point's x and y, from -1 to 1. Dragging writes them."), grid=True, advanced=True
)
LABELLING = Integer(
    _("Labelling shown"),
    _("The labelling drawn large. Clicking a small picture chooses it."),
    low=1, high=2 ** len(PLACES), advanced=True,
    span=lambda lines: (1, len(lines.labels)), auto=lambda shown: shown + 1,
)  # fmt: skip
DIMENSION = Integer(_("Dimensions d"), _("For the count on random points, and for the bound."), low=1, high=9)
RADIUS = Number(
    _("Radius R"), _("Of a ball that holds all the data."), low=0.5, high=3, minimum=1e-6, maximum=1e6
)
MARGIN = Number(
    _("Margin ρ"),
    _("The least distance allowed from the hyperplane to a point."),
    low=0.1, high=1.5, minimum=1e-6, maximum=1e6,
)  # fmt: skip


def lines(
    *, h: Annotated[int, COUNT] = 4, positions: Annotated[list[list[float]] | None, POSITIONS] = None
) -> Separators:
    given = positions or []
    if any(len(place) != 2 or max(map(abs, place)) > 1 for place in given):
        raise InputError(
            _("Each position needs an x and a y between -1 and 1."),
            Fix(_("Put the points back"), {"positions": None}),
        )
    return widest_lines(np.array([*given, *PLACES[len(given) :]][:h], float))


def shown(lines: Separators, *, labelling: Annotated[int | None, LABELLING] = None) -> int:
    """The chosen labelling; else the first that fails; else the tightest."""
    if labelling is not None and labelling <= len(lines.labels):
        return labelling - 1
    return int(np.maximum(lines.margin, 0).round(9).argmin())


def counted(*, dimension: Annotated[int, DIMENSION] = 2, seed: Seed = 0) -> Ints:
    """The separable labellings of 1, 2, 3 ... random points."""
    points = np.random.default_rng(seed).normal(size=(MOST_COUNTED, dimension))
    return np.array([count_separable(points[:count]) for count in range(1, MOST_COUNTED + 1)])


def bound(
    *, dimension: int, radius: Annotated[float, RADIUS] = 1.0, margin: Annotated[float, MARGIN] = 0.5
) -> int:
    return int(margin_bound(radius, margin, dimension))


def _chords(normal: Floats, offset: Floats) -> Floats:
    """(2, lines, 2): the two ends of each line within the square from -1 to 1."""
    foot, along = normal * offset[:, None], normal[:, ::-1] * [-1, 1] + 1e-12
    walls = np.sort([(-1 - foot) / along, (1 - foot) / along], axis=0)
    return foot + along * np.array([walls[0].max(axis=1), walls[1].min(axis=1)])[..., None]


def every_labelling(lines: Separators, shown: int) -> Plot:
    total, count = lines.labels.shape
    across = math.ceil(math.sqrt(total))
    centres = 2.2 * np.column_stack([np.arange(total) % across, -(np.arange(total) // across)])
    drawn = lines.separable & np.isfinite(lines.margin)
    start, end = _chords(lines.normal[drawn], lines.offset[drawn]) + centres[drawn]
    x, y = (centres[:, None] + REACH * lines.points).reshape(-1, 2).T
    start, end = (centres[drawn] + REACH * (each - centres[drawn]) for each in (start, end))

    def panels(which: Ints, colour: str, opacity: float) -> Bars:
        (x0, y0), (x1, y1) = (centres[which] - 1).T, (centres[which] + 1).T
        return Bars(x0, x1, y0, y1, colour=colour, opacity=opacity, picks={"labelling": which + 1})

    frame = centres[shown] + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
    marks = [
        panels(np.flatnonzero(lines.separable), "faint", 0.5),
        panels(np.flatnonzero(~lines.separable), "bad", 0.3),
        Lines(*frame.T, colour="ink"),
        Segments(*start.T, *end.T, colour="ink"),
        Points(x, y, colour=Groups(lines.labels.ravel().astype(int)), size=max(4.0, 16 - 1.6 * count)),
    ]
    return Plot(
        _("{separable} of {total} labellings separable", separable=int(lines.separable.sum()), total=total),
        Axis(hidden=True),
        Axis(hidden=True),
        marks,
        caption=_("Red: no line separates it. Click one to enlarge it."),
        equal=True,
    )


def one_labelling(lines: Separators, shown: int) -> Plot:
    points, labels, margin = lines.points, lines.labels[shown], float(lines.margin[shown])
    marks: list[Area | Segments | Points] = []
    if not lines.separable[shown]:
        first, second = np.nonzero(np.triu(labels[:, None] == labels, 1))
        joined = Groups(labels[first].astype(int))
        marks.append(Segments(*points[first].T, *points[second].T, colour=joined, width=2))
    elif np.isfinite(margin):
        normal = lines.normal[shown]
        ends = normal * lines.offset[shown] + np.outer([-4, 4], normal[::-1] * [-1, 1])
        for label, side in enumerate((-1, 1)):
            half = np.vstack([ends, ends[::-1] + 4 * side * normal])
            marks.append(Area(*half.T, colour=hue("class", label), opacity=0.15))
        marks.append(Segments(*ends[:1].T, *ends[1:].T, colour="ink", width=2))
    marks.append(Points(*points.T, colour=Groups(labels.astype(int)), size=28))
    limits = (-1.0, 1.0)
    return Plot(
        _("Drag the points"),
        Axis("x₁", limits=(-1.15, 1.15)),
        Axis("x₂", limits=(-1.15, 1.15)),
        marks,
        [PointsHandle("positions", points, shape="circle", colour="paper", x_limits=limits, y_limits=limits)],
        caption="" if lines.separable[shown] else _("The two classes' hulls meet."),
    )


def higher_dimensions(counted: Ints, bound: int, *, dimension: int) -> Plot:
    sizes = np.arange(1, len(counted) + 1)
    shattered = Groups((counted == 2**sizes) - 1, palette="series")
    details: dict[str, Values] = {_("Separable"): counted, _("Labellings"): 2**sizes}
    rules = [Rule("x", dimension + 1.5, label=f"d + 1 = {dimension + 1}")]
    if bound <= dimension:
        rules.append(Rule("x", bound + 0.5, colour="ink", label=_("with ρ: {bound}", bound=bound)))
    return Plot(
        _("Random points, d = {d}", d=dimension),
        Axis(COUNT.label, integer=True),
        Axis(_("Share separable"), limits=(0, 1.25)),
        [
            Bars(sizes - 0.4, sizes + 0.4, 0, counted / 2**sizes, colour=shattered, details=details),
            *rules,
        ],
    )


def against_margin(*, dimension: int, radius: float, margin: float) -> Plot:
    margins = np.unique(np.r_[np.linspace(MARGIN.low, MARGIN.high, 281).round(3), margin])
    bounds = margin_bound(radius, margins, dimension)
    return Plot(
        _("The margin bound"),
        Axis(MARGIN.label),
        Axis(_("Bound on h"), limits=(0, dimension + 2), integer=True),
        [Lines(margins, bounds)],
        [CurveHandle("margin", margins, bounds, margins, int(np.searchsorted(margins, margin)))],
    )


def findings(lines: Separators, counted: Ints, bound: int, *, dimension: int, margin: float) -> list[Fact]:
    (total, count), separable = lines.labels.shape, int(lines.separable.sum())
    summary = (
        _("A line separates all {total} labellings, so these points are shattered.", total=total)
        if separable == total
        else _(
            "A line separates {separable} of {total} labellings, so these {count} points are not shattered.",
            separable=separable, total=total, count=count,
        )
    )  # fmt: skip
    most = int((counted == 2 ** np.arange(1, len(counted) + 1)).sum())
    if dimension != 2:
        summary = _(
            "With d = {d}, hyperplanes shatter {most} points; with a margin of {margin:g}, at most {bound}.",
            d=dimension, most=most, margin=margin, bound=bound,
        )  # fmt: skip
    return [
        Fact("summary", _("Summary"), summary),
        Fact("labellings", _("Labellings"), total),
        Fact("separable", _("Separable"), separable),
        Fact("vc_dimension", _("Most random points shattered"), most),
        Fact("margin_bound", _("The margin bound"), bound),
    ]


def listed(lines: Separators) -> Sheet:
    numbers = np.arange(1, len(lines.labels) + 1)
    columns: dict[str, Values] = {
        _("Labelling"): numbers,
        _("Labels"): [" ".join("−+"[label] for label in labels) for labels in lines.labels.tolist()],
        _("Widest margin"): np.where(lines.separable, lines.margin, np.nan),
    }
    return Sheet(columns, caption=_("No margin: no line separates it."), picks={"labelling": numbers})


def working(bound: int, *, h: int, dimension: int, radius: float, margin: float) -> list[Worked]:
    return [
        Worked(_("Ways to label the points"), "2^h", f"2^{h} = {2**h}"),
        Worked(_("VC dimension of hyperplanes"), "d + 1", f"{dimension} + 1 = {dimension + 1}"),
        Worked(
            _("With a margin, it is at most"),
            r"\min(\lfloor R^2 / \rho^2 \rfloor, d) + 1",
            rf"\min(\lfloor {tex((radius / margin) ** 2)} \rfloor, {dimension}) + 1 = {bound}",
        ),
    ]


LESSON = Lesson(
    "vc-dimension",
    stages=[lines, shown, counted, bound],
    plots={
        _("Labellings"): every_labelling,
        _("The points"): one_labelling,
        _("Higher dimensions"): higher_dimensions,
        _("The margin bound"): against_margin,
    },
    facts=[findings],
    working=working,
    sheets={_("Labellings"): listed},
    presets=[
        Preset(
            "three",
            _("Three points"),
            _("Three points in general position are shattered: all 8 labellings have a line."),
            {"h": 3},
            plots=(_("Labellings"), _("The points")),
        ),
        Preset(
            "collinear",
            _("Three in a row"),
            _("No line cuts the middle point from the other two. The VC dimension needs only one good set."),
            {"h": 3, "positions": [[-0.7, -0.5], [0, 0], [0.7, 0.5]]},
            plots=(_("Labellings"), _("The points")),
        ),
        Preset(
            "four",
            _("Four points, one inside"),
            _("Wherever you drag four points, at least 2 of the 16 labellings fail."),
            {"h": 4, "positions": [[-0.7, -0.55], [0.7, -0.55], [0, 0.75], [0, -0.1]]},
            plots=(_("Labellings"), _("The points")),
        ),
        Preset(
            "wide-margin",
            _("A wide margin in 8 dimensions"),
            _("Drag the margin: once it is wide enough, the bound no longer depends on the dimension."),
            {"dimension": 8, "margin": 0.5},
            plots=(_("Higher dimensions"), _("The margin bound")),
        ),
    ],
    main=("h", "dimension", "margin"),
)
