"""Why the lasso makes zeros and ridge does not: loss contours meet a diamond and a disc."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from engine.algorithms.regression.geometry import CORNERS, Bowl
from engine.arrays import Floats
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Number
from engine.text import _
from engine.views import (
    Area,
    Axis,
    Fact,
    LineHandle,
    Lines,
    Mark,
    Plot,
    Points,
    PointsHandle,
    Rule,
    Worked,
    hue,
    tex,
)
from engine.views.contours import ellipses, joined

REACH = 2.5
FIRST = Number(_("Unpenalised w₁"), _("The first weight of the least-squares fit."), low=-REACH, high=REACH)
SECOND = Number(_("Unpenalised w₂"), _("The second weight of the least-squares fit."), low=-REACH, high=REACH)
BUDGET = Number(
    _("Budget t"), _("The largest norm allowed. A smaller budget is a larger λ."), low=0.05, high=REACH
)
CORRELATION = Number(
    _("Correlation"), _("Of the two features. It tilts and narrows the loss contours."), low=-0.95, high=0.95
)
LASSO, RIDGE = hue("series", 0), hue("series", 1)


def bowl(
    *,
    w1: Annotated[float, FIRST] = 0.4,
    w2: Annotated[float, SECOND] = 1.8,
    correlation: Annotated[float, CORRELATION] = 0.4,
) -> Bowl:
    return Bowl(np.array([w1, w2]), correlation)


def lasso(bowl: Bowl, *, budget: Annotated[float, BUDGET] = 1.0) -> Floats:
    return bowl.within_diamond(np.array([budget]))[0]


def ridge(bowl: Bowl, *, budget: float) -> Floats:
    return bowl.within_disc(np.array([budget]))[0]


def _meeting(
    title: str, bowl: Bowl, best: Floats, border: Sequence[Floats], colour: str, under: Sequence[Mark] = ()
) -> Plot:
    shape, touching = np.linalg.inv(bowl.gram), float(np.sqrt(2 * bowl.loss(best)))
    inner = max(touching, 0.6) * np.array([0.33, 0.67, 1.33])
    limits = (-REACH, REACH)
    marks = [
        *under,
        Rule("x", 0, dash="solid", width=1),
        Rule("y", 0, dash="solid", width=1),
        Area(border[0], border[1], colour=colour),
        Lines(border[0], border[1], colour=colour),
        Lines(*ellipses(bowl.optimum, shape, inner), colour="muted", width=1),
        Lines(*ellipses(bowl.optimum, shape, [touching]), colour="ink"),
        Points(best[:1], best[1:], colour=colour, size=13, shape="circle", outlined=True),
    ]
    return Plot(
        title,
        Axis("w₁", limits=limits),
        Axis("w₂", limits=limits),
        marks,
        [PointsHandle(("w1", "w2"), bowl.optimum[None], names=["ŵ"], x_limits=limits, y_limits=limits)],
        caption=_("The best is w = ({w1:.2f}, {w2:.2f})", w1=best[0] + 0.0, w2=best[1] + 0.0),
        equal=True,
    )


def diamond(bowl: Bowl, lasso: Floats, *, budget: float) -> Plot:
    zeros = Area(
        *joined(bowl.wedges(budget, 8 * REACH)), colour=LASSO, opacity=0.1, legend=_("ŵ here gives a zero")
    )
    border = (budget * CORNERS[[0, 1, 2, 3, 0]]).T
    return _meeting(_("Lasso: the L1 diamond"), bowl, lasso, tuple(border), LASSO, [zeros])


def disc(bowl: Bowl, ridge: Floats, *, budget: float) -> Plot:
    return _meeting(_("Ridge: the L2 disc"), bowl, ridge, ellipses(np.zeros(2), np.eye(2), [budget]), RIDGE)


def against_budget(bowl: Bowl, *, budget: float) -> Plot:
    budgets = np.linspace(BUDGET.low, BUDGET.high, 120)
    paths = [
        (bowl.within_diamond(budgets), LASSO, _("Lasso")),
        (bowl.within_disc(budgets), RIDGE, _("Ridge")),
    ]
    marks = [
        mark
        for path, colour, name in paths
        for mark in (
            Lines(budgets, path[:, 0], colour=colour, legend=name),
            Lines(budgets, path[:, 1], colour=colour, dash="dashed"),
        )
    ]
    return Plot(
        _("Weights against the budget"),
        Axis(BUDGET.label),
        Axis(_("Weight")),
        marks,
        [LineHandle("budget", "x", budget, limits=BUDGET.bounds)],
        caption=_("w₁ solid, w₂ dashed"),
    )


def findings(bowl: Bowl, lasso: Floats, ridge: Floats, *, budget: float) -> list[Fact]:
    if np.abs(bowl.optimum).sum() <= budget:
        summary = _("The unpenalised optimum is within the budget, so neither penalty moves it.")
    elif lasso.all():
        summary = _("The contour meets an edge of the diamond, so the lasso keeps both weights.")
    else:
        summary = _(
            "The contour meets a corner of the diamond, so the lasso sets {weight} to exactly 0.",
            weight="w₂" if lasso[0] else "w₁",
        )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("lasso_w1", _("Lasso w₁"), lasso[0]),
        Fact("lasso_w2", _("Lasso w₂"), lasso[1]),
        Fact("ridge_w1", _("Ridge w₁"), ridge[0]),
        Fact("ridge_w2", _("Ridge w₂"), ridge[1]),
        Fact("lasso_strength", _("The same lasso has λ"), np.abs(bowl.downhill(lasso)).max()),
        Fact("ridge_strength", _("The same ridge has λ"), np.linalg.norm(bowl.downhill(ridge)) / budget),
    ]


def working(bowl: Bowl, lasso: Floats, ridge: Floats) -> list[Worked]:
    (a, b), (c, d) = ([tex(abs(weight), 3) for weight in best] for best in (lasso, ridge))
    of_lasso, of_ridge = (tex(float(bowl.loss(best)), 3) for best in (lasso, ridge))
    return [
        Worked(_("The lasso's budget"), r"|w_1| + |w_2| \le t", f"{a} + {b} = {tex(np.abs(lasso).sum(), 3)}"),
        Worked(
            _("Ridge's budget"),
            r"\sqrt{w_1^2 + w_2^2} \le t",
            rf"\sqrt{{{c}^2 + {d}^2}} = {tex(float(np.linalg.norm(ridge)), 3)}",
        ),
        Worked(
            _("The loss that each gives up"),
            r"L = \frac{1}{2} (w - \hat{w})^T G (w - \hat{w})",
            rf"L_{{\mathrm{{lasso}}}} = {of_lasso}, \quad L_{{\mathrm{{ridge}}}} = {of_ridge}",
        ),
    ]


LESSON = Lesson(
    "penalty-geometry",
    stages=[bowl, lasso, ridge],
    plots={_("Lasso"): diamond, _("Ridge"): disc, _("Paths"): against_budget},
    facts=[findings],
    working=working,
    presets=[
        Preset(
            "corner",
            _("Corners make zeros"),
            _("Anywhere in a shaded wedge, ŵ gives the lasso an exact zero. The disc has no corner."),
            {"w1": 1.9, "w2": 0.5, "correlation": 0},
        ),
        Preset(
            "edge",
            _("Two useful features"),
            _("With two weights of about the same size, the contour meets an edge and both stay."),
            {"w1": 1.8, "w2": 1.5, "correlation": 0},
        ),
        Preset(
            "correlated",
            _("Two near copies"),
            _("Of two strongly correlated features the lasso keeps one, while ridge shares the weight."),
            {"w1": 1.9, "w2": 0.5, "correlation": 0.9},
        ),
    ],
    main=("budget", "w1", "w2", "correlation"),
    plots_shown=2,
)
