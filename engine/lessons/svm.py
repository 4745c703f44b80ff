"""The soft-margin support vector machine: minimise the mean hinge loss + lambda * |w|^2."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.learners import Learner, Task, varying
from engine.learners.svm import STRENGTH, SupportVectorMachine, SvmModel, usual_strength
from engine.runtime.lesson import Lesson, Preset
from engine.stages.class_plane import BandedPlane
from engine.stages.classifier import (
    CLASSIFIER,
    SCORE_PLOTS,
    SCORE_SHEETS,
    error_curve_plot,
    predictions,
    predictor,
    scores,
)
from engine.stages.prepare import number_column
from engine.stages.regions import Canvas, regions_plot
from engine.stages.validation import ErrorCurve, Folds, Validation, error_curve
from engine.text import _
from engine.views import (
    Axis,
    Fact,
    Groups,
    Labels,
    Lines,
    Mark,
    Plot,
    Points,
    Rule,
    Segments,
    Sheet,
    Viewport,
    Worked,
    figure,
    tex,
)
from engine.views.contours import contours

MOST_SLACKS_DRAWN = 300
MOST_LARGE_HALOES = 100


@dataclass(frozen=True)
class Duel:
    """The machine for one pair of classes, on their rows. The second class has y = +1."""

    model: SvmModel
    index: int
    positions: Ints  # in the task
    task: Task
    signs: Floats
    margins: Floats  # y f(x)
    weights: Floats  # a: 0 beyond the margin, 1 within it, and in between on it
    squared_norm: float

    @classmethod
    def of(cls, task: Task, model: SvmModel, index: int) -> "Duel":
        machine = model.machine
        positions = np.flatnonzero(np.isin(task.y, machine.pairs[index]))
        own, weights = task.take(positions), np.zeros(len(task))
        weights[machine.support] = np.abs(machine.pulls[:, index]) / machine.cost
        signs = np.where(own.y == machine.pairs[index, 1], 1.0, -1.0)
        values = model.decide(own.features, own.rows)[:, index]
        # w is the sum of C a y x, so |w|^2 is the sum of C a y (f - b), whatever the kernel.
        squared_norm = machine.cost * (weights[positions] * signs) @ (values - machine.offsets[index])
        return cls(
            model, index, positions, own, signs, signs * values, weights[positions], max(squared_norm, 0.0)
        )

    @property
    def slack(self) -> Floats:
        return np.maximum(1 - self.margins, 0.0)

    @property
    def width(self) -> float:
        return 2 / np.sqrt(self.squared_norm) if self.squared_norm else np.inf

    @property
    def names(self) -> str:
        first, second = (self.task.class_label(code) for code in self.model.machine.pairs[self.index])
        return _("“{second}” (+1) against “{first}” (−1)", first=first, second=second)


def strength(task: Task, *, strength: float | None) -> float:
    return strength or usual_strength(task)


def pair(model: SvmModel, positive: int) -> int:
    """With more than two classes: the positive class against the rival that takes the most support."""
    machine = model.machine
    return int((np.count_nonzero(machine.pulls, axis=0) * (machine.pairs == positive).any(axis=1)).argmax())


def duel(task: Task, model: SvmModel, pair: int) -> Duel:
    return Duel.of(task, model, pair)


def pictured_duel(canvas: Canvas, pictured: SvmModel, pair: int) -> Duel:
    return Duel.of(canvas.task, pictured, pair)


def margins(
    canvas: Canvas,
    backdrop: list[Mark],
    pictured_answers: Ints,
    pictured_duel: Duel,
    viewport: Viewport | None,
) -> Plot:
    duel, model, (xs, ys) = pictured_duel, pictured_duel.model, canvas.grid(viewport)
    if canvas.is_direct:
        values = model.decide_grid(xs, ys)[..., duel.index]
    else:
        values = model.decide(canvas.nodes(xs, ys), np.arange(len(xs) * len(ys)))[:, duel.index]
    xy, held = canvas.plane.xy[duel.positions], duel.weights > 0
    # Whole bands of a category can lie on a margin, which is then no line.
    levels = () if isinstance(canvas.plane, BandedPlane) else (-1, 1)
    edges = contours(xs, ys, values.reshape(len(ys), len(xs)), levels)
    halo = 17 if held.sum() <= MOST_LARGE_HALOES else 10
    under: list[Mark] = [
        Lines(*edges, colour="ink", width=1.2, dash="dashed", backdrop=True),
        Points(
            *xy[held].T, colour="warning", shape="circle", size=halo, opacity=0.45, legend=_("support vector")
        ),
    ]
    short = duel.slack > 1e-2
    if model.machine.kernel.name == "linear" and canvas.is_direct and short.sum() <= MOST_SLACKS_DRAWN:
        step = model.machine.weights[:, duel.index] * model.encoder.spread / (duel.squared_norm or np.inf)
        ends = xy[short] + np.outer((duel.slack * duel.signs)[short], step)
        under.append(Segments(*xy[short].T, *ends.T, colour="bad", legend=_("slack")))
    caption = _("Dashed: the margins of {names}", names=duel.names) if levels else ""
    plot = regions_plot(canvas, [*backdrop, *under], pictured_answers, caption=caption)
    # Unscaled, the margin can be measured off the picture, provided that neither axis is squashed.
    alike = np.ptp(xy, axis=0).max() < 3 * np.ptp(xy, axis=0).min()
    return replace(plot, equal=bool(canvas.is_direct and alike and (model.encoder.spread == 1).all()))


def hinge(duel: Duel) -> Plot:
    low, high = min(duel.margins.min(), -1.0), max(duel.margins.max(), 2.0)
    marks = [
        Lines([low, 0, 0, high], [1, 1, 0, 0], colour="muted", dash="dotted", legend=_("0–1 loss")),
        Lines([low, 1, high], [1 - low, 0, 0], colour="ink", legend=_("Hinge")),
        Rule("x", 1),
        Points(
            duel.margins,
            duel.slack,
            colour=Groups(duel.task.y),
            rows=duel.task.rows,
            details={"a": duel.weights},
        ),
    ]
    return Plot(_("The hinge loss"), Axis("y f(x)"), Axis(_("Slack")), marks)


def weighted_sum(pictured_duel: Duel) -> Plot | None:
    model, index = pictured_duel.model, pictured_duel.index
    machine, names = model.machine, model.encoder.names
    if machine.kernel.name != "linear" or len(names) != 2:
        return None
    held = np.flatnonzero(machine.pulls[:, index])
    arrows = machine.vectors[held] * machine.pulls[held, index, None]
    heads, classes = arrows.cumsum(axis=0), machine.pairs[index, (machine.pulls[held, index] > 0).astype(int)]
    marks = [
        Segments([0], [0], *heads[-1:].T, colour="ink", width=2.5, arrows=True),
        Segments(*(heads - arrows).T, *heads.T, colour=Groups(classes), arrows=len(held) <= 60),
        Labels(heads[-1:, 0], heads[-1:, 1], ["w"], anchor="above", bold=True),
    ]
    caption = _("Each arrow is C a y x. End to end they make w.")
    return Plot(
        _("w from the support vectors"), Axis(names[0]), Axis(names[1]), marks, caption=caption, equal=True
    )


def by_strength(task: Task, family: Learner, folds: Folds) -> ErrorCurve:
    return error_curve(task, family, folds, "strength", np.geomspace(STRENGTH.low, STRENGTH.high, 7).tolist())


def against_strength(by_strength: ErrorCurve, strength: float) -> Plot:
    return error_curve_plot(by_strength, strength, _("Error against λ"), Axis(STRENGTH.label, log=True))


def findings(task: Task, model: SvmModel) -> list[Fact]:
    machine = model.machine
    given = {"count": len(machine.support), "rows": len(task)}
    summary = _("{count:,} of {rows:,} rows are support vectors, and only they shape the boundary.", **given)
    if machine.kernel.name == "linear" and len(machine.pairs) == 1 and machine.weights.any():
        width = figure(2 / np.linalg.norm(machine.weights), 3)
        summary = _(
            "The margin is {width} wide, and {count:,} of {rows:,} rows are support vectors.",
            width=width,
            **given,
        )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("support_vectors", _("Support vectors"), len(machine.support)),
        Fact("cost", "C", machine.cost),
    ]


def of_the_pair(duel: Duel) -> list[Fact]:
    machine = duel.model.machine
    facts = [
        Fact("pair", _("Margin between"), duel.names),
        Fact("margin", _("Margin width 2/|w|"), duel.width),
        Fact("hinge_loss", _("Mean hinge loss"), duel.slack.mean()),
        Fact("intercept", _("Intercept"), machine.offsets[duel.index]),
    ]
    if machine.kernel.name == "linear":
        facts.append(Fact("coefficients", _("Weights of the scaled terms"), machine.weights[:, duel.index]))
    return facts


def support_vectors(duel: Duel) -> Sheet:
    held, task = duel.weights > 0, duel.task
    columns = {
        _("Row"): task.rows[held] + 1,
        _("Class"): np.array(task.classes)[task.y[held]],
        _("Weight a"): duel.weights[held],
        "y f(x)": duel.margins[held],
        _("Slack"): duel.slack[held],
    }
    return Sheet(columns, caption=duel.names, rows=task.rows[held])


def per_row(table: Table, learner: SupportVectorMachine, validation: Validation, duel: Duel) -> list[Column]:
    return [
        *predictions(table, learner, validation),
        number_column("slack", duel.slack, duel.task.rows, len(table)),
        number_column("support weight", duel.weights, duel.task.rows, len(table)),
    ]


def working(task: Task, duel: Duel, strength: float) -> list[Worked]:
    loss, machine = duel.slack.sum() / len(task), duel.model.machine
    shown, norm = tex(strength, 3), tex(duel.squared_norm, 3)
    steps = [
        Worked(
            _("The machine minimises"),
            r"\frac{1}{n} \sum_i \max(0, 1 - y_i f_i) + \lambda |w|^2",
            rf"{tex(loss, 3)} + {shown} \times {norm} = {tex(loss + strength * duel.squared_norm, 3)}",
        ),
        Worked(
            _("In other software's terms"),
            r"C = \frac{1}{2 n \lambda}",
            rf"\frac{{1}}{{2 \times {len(task)} \times {shown}}} = {tex(machine.cost, 3)}",
        ),
        Worked(_("The margin's width"), "2 / |w|", rf"2 / \sqrt{{{norm}}} = {tex(duel.width, 3)}"),
    ]
    if machine.kernel.name == "linear":
        weights = machine.weights[:, duel.index]
        listed = ", ".join([tex(each, 3) for each in weights[:3]] + [r"\dots"] * (len(weights) > 3))
        steps.append(Worked(_("The support vectors add up to w"), r"w = C \sum_i a_i y_i x_i", f"({listed})"))
    return steps


LESSON = Lesson(
    "svm",
    stages=[
        strength,
        *CLASSIFIER,
        ("learner", SupportVectorMachine),
        ("family", varying(SupportVectorMachine, "strength")),
        *(pair, duel, pictured_duel, by_strength),
    ],
    plots={
        _("Regions"): margins,
        _("Hinge"): hinge,
        _("Sum for w"): weighted_sum,
        **SCORE_PLOTS,
        _("Error against λ"): against_strength,
    },
    facts=[findings, scores, of_the_pair],
    working=working,
    sheets={_("Support vectors"): support_vectors, **SCORE_SHEETS},
    rows=per_row,
    predictor=predictor,
    example=Source("blobs", {"groups": 2, "size": 80, "noise": 1.5}),
    example_settings={"kernel": "linear", "strength": 0.03, "scale": "none"},
    presets=[
        Preset(
            "wide",
            _("A large λ"),
            _("The margin grows wide, and far more rows fall inside it and become support vectors."),
            {"strength": 1},
        ),
        Preset(
            "sum",
            _("w is a sum of rows"),
            _("A few support vectors, flipped by their labels and weighted from 0 to 1, add up to w."),
            {"strength": 0.01},
            Source("blobs", {"groups": 2, "size": 40, "noise": 1.1}),
            plots=(_("Regions"), _("Sum for w")),
        ),
        Preset(
            "rbf",
            _("The RBF kernel"),
            _("No line parts the moons. The RBF kernel bends the boundary, and the errors almost vanish."),
            {"kernel": "rbf", "strength": 0.0005},
            Source("moons", {"noise": 0.12}),
        ),
        Preset(
            "polynomial",
            _("A polynomial kernel"),
            _("Degree 2 gives the machine x² and y², which is enough to draw a circle."),
            {"kernel": "polynomial", "degree": 2},
            Source("rings", {"noise": 0.1}),
        ),
    ],
    main=("strength", "kernel", "gamma", "degree"),
)
