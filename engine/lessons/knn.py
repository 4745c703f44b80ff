"""Nearest neighbours: no model but the training rows, and k trades noise against detail."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from engine.algorithms.classification.voting import Ballots
from engine.algorithms.neighbours.search import rounded_up
from engine.arrays import Floats, Ints
from engine.data.sources import Source
from engine.learners import Task, varying
from engine.learners.knn import SLIDER_END, Knn, KnnModel
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Number
from engine.stages.classifier import (
    BINARY_ONLY,
    CLASSIFIER,
    SCORE_PLOTS,
    SCORE_SHEETS,
    error_curve_plot,
    predictions,
    predictor,
    scores,
)
from engine.stages.regions import Canvas, regions_plot
from engine.stages.validation import ErrorCurve, Folds, error_curve
from engine.text import _
from engine.views import (
    Axis,
    Fact,
    Groups,
    Mark,
    Plot,
    Points,
    PointsHandle,
    Segments,
    Sheet,
    Viewport,
    Worked,
    tex,
)
from engine.views.regions import region_marks

SHALLOW = 16

QUERY = Number(
    _("Query, horizontal"),
    _("Where the point to classify lies on the plot. You can also drag it."),
    low=-1,
    high=1,
    minimum=-1e100,
    maximum=1e100,
    span=lambda plane: plane.extent[:2],
    auto=lambda query: query.xy[0],
    advanced=True,
)
QueryX = Annotated[float | None, QUERY]
QueryY = Annotated[
    float | None,
    replace(
        QUERY, label=_("Query, vertical"), span=lambda plane: plane.extent[2:], auto=lambda query: query.xy[1]
    ),
]


def depth(learner: Knn) -> int:
    """The searches are cached on this, so that moving k only recounts votes."""
    return SLIDER_END if learner.k <= SLIDER_END else rounded_up(learner.k, 10**6)


def grid_depth(learner: Knn, depth: int) -> int:
    """The grid has many nodes and is searched again at each zoom, so a small k gets a shallow search."""
    return SHALLOW if learner.k <= SHALLOW else depth


def grid_ballots(canvas: Canvas, family: Knn, grid_depth: int, viewport: Viewport | None) -> Ballots:
    xs, ys = canvas.grid(viewport)
    model = replace(family, k=grid_depth).fit(canvas.task)
    return model.ballots(canvas.nodes(xs, ys), np.arange(len(xs) * len(ys)))


def backdrop(canvas: Canvas, grid_ballots: Ballots, learner: Knn, viewport: Viewport | None) -> list[Mark]:
    xs, ys = canvas.grid(viewport)
    return region_marks(xs, ys, grid_ballots.shares(learner.k).reshape(len(ys), len(xs), -1))


def curve(task: Task, family: Knn, folds: Folds, depth: int) -> ErrorCurve:
    return error_curve(task, family, folds, "k", range(1, min(depth, len(task)) + 1))


@dataclass(frozen=True)
class Query:
    xy: Floats
    neighbours: Ints  # positions in the task, nearest first
    distances: Floats
    shares: Floats


def query(canvas: Canvas, pictured: KnnModel, *, query_x: QueryX = None, query_y: QueryY = None) -> Query:
    x, y = canvas.plane.xy.mean(axis=0)
    xy = np.array([x if query_x is None else query_x, y if query_y is None else query_y])
    point = canvas.columns_at(xy[None]), np.arange(1)
    found = pictured.search(*point)
    return Query(xy, found.indices[0], found.distances[0], pictured.predict(*point)[0])


def regions(canvas: Canvas, backdrop: list[Mark], pictured_answers: Ints, query: Query) -> Plot:
    task, near, winner = canvas.task, query.neighbours, int(query.shares.argmax())
    x, y = canvas.plane.xy[near].T
    few = len(near) <= 20
    over = [
        Segments(
            np.full(len(x), query.xy[0]),
            np.full(len(x), query.xy[1]),
            x,
            y,
            colour="ink",
            width=1,
            opacity=0.8 if few else 0.25,
        ),
        Points(
            x,
            y,
            colour=Groups(task.y[near]),
            size=10 if few else None,
            outlined=True,
            rows=canvas.plane.rows[near],
        ),
    ]
    handle = PointsHandle(("query_x", "query_y"), query.xy[None], shape="star")
    caption = _(
        "Drag the star: {share:.0%} of its vote goes to “{name}”",
        share=query.shares[winner],
        name=task.class_label(winner),
    )
    return regions_plot(canvas, backdrop, pictured_answers, over=over, handles=[handle], caption=caption)


def error_by_k(curve: ErrorCurve, model: KnnModel) -> Plot:
    return error_curve_plot(
        curve, model.k, _("Error against k"), Axis(_("Neighbours k"), integer=True), integer=True
    )


def neighbours(task: Task, query: Query) -> Sheet:
    rows = task.rows[query.neighbours]
    classes = [task.classes[code] for code in task.y[query.neighbours]]
    return Sheet({_("Row"): rows + 1, _("Class"): classes, _("Distance"): query.distances}, rows=rows)


def findings(model: KnnModel) -> list[Fact]:
    summary = _("Each point takes the class that wins the vote of its {k} nearest rows.", k=model.k)
    if model.k == 1:
        summary = _("Each point takes the class of its nearest row, and a training row's nearest is itself.")
    return [Fact("summary", _("Summary"), summary)]


def choice_of_k(curve: ErrorCurve) -> list[Fact]:
    return [Fact("best_k", _("Best k by validation"), curve.best)]


def working(task: Task, pictured: KnnModel, query: Query) -> list[Worked]:
    winner = int(query.shares.argmax())
    own, share = task.y[query.neighbours] == winner, tex(query.shares[winner], 3)
    formula, numbers = r"P(c \mid x)=\frac{k_c}{k}", rf"\frac{{{own.sum()}}}{{{len(own)}}}={share}"
    if pictured.weighted and query.distances.all():
        votes = 1 / query.distances
        formula = r"P(c \mid x)=\frac{\sum_{y_i=c} 1/d_i}{\sum_i 1/d_i}"
        numbers = rf"\frac{{{tex(votes[own].sum(), 3)}}}{{{tex(votes.sum(), 3)}}}={share}"
    elif pictured.weighted:
        numbers = rf"d_1=0:\quad P={share}"
    ends = [tex(each, 3) for each in query.distances[[0, -1]]]
    reach = r" \le \cdots \le ".join(ends) if len(own) > 1 else f"d_1 = {ends[0]}"
    return [
        Worked(_("The star's vote for “{name}”", name=task.class_label(winner)), formula, numbers),
        Worked(_("Distances to its neighbours, after scaling"), r"d_1 \le \cdots \le d_k", reach),
    ]


LESSON = Lesson(
    "knn",
    stages=[
        ("learner", Knn),
        *CLASSIFIER,
        ("family", varying(Knn, "k")),
        depth,
        grid_depth,
        grid_ballots,
        backdrop,
        curve,
        query,
    ],
    plots={_("Regions"): regions, _("Error against k"): error_by_k, **SCORE_PLOTS},
    facts=[findings, scores, choice_of_k],
    working=working,
    sheets={_("The star's neighbours"): neighbours, **SCORE_SHEETS},
    rows=predictions,
    predictor=predictor,
    example=Source("moons", {"noise": 0.3, "size": 100, "seed": 2}),
    example_settings={"k": 9},
    matters=BINARY_ONLY,
    main=("k", "weights", "metric"),
    presets=[
        Preset(
            "overfit",
            _("k = 1 overfits"),
            _("No training row is wrong, but every stray row gets an island and the held-out error rises."),
            {"k": 1},
        ),
        Preset(
            "underfit",
            _("A large k underfits"),
            _("With half of the rows voting, the boundary loses the moons' shape and both errors rise."),
            {"k": 50},
        ),
        Preset(
            "units",
            _("Units decide"),
            _("Unscaled, proline's large numbers drown the other twelve features. Standardise, and compare."),
            {"scale": "none", "x_axis": "proline", "y_axis": "flavanoids"},
            Source("wine"),
        ),
    ],
)
