"""Principal components: the directions of greatest variance."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.algorithms.decomposition.pca import Components
from engine.arrays import Floats
from engine.data.sources import Source
from engine.data.table import Column
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Integer
from engine.stages.components import (
    COMPONENTS,
    MOST_COMPONENTS,
    Reduction,
    component_facts,
    component_rows,
    loading_sheet,
    variance_sheet,
)
from engine.stages.direction import direction_plot, direction_working, variance_by_angle
from engine.stages.prepare import Prepared
from engine.text import _
from engine.views import Axis, Labels, Mark, Plot, Points, Segments, Shades, Worked, tex
from engine.views.marks import Colour
from engine.views.matrix import matrix_plot
from engine.views.scatter import colour_by
from engine.views.spectrum import loss_plot, spectrum_plot

MOST_ARROWS, MOST_LOADINGS = 15, 12

ON_X = Integer(
    _("Horizontal component"),
    _("Which component to draw. It changes the picture only."),
    low=1, high=6, maximum=MOST_COMPONENTS, advanced=True,
)  # fmt: skip
ComponentOnX = Annotated[int, ON_X]
ComponentOnY = Annotated[int, replace(ON_X, label=_("Vertical component"))]


def pair(
    components: Components, *, x_component: ComponentOnX = 1, y_component: ComponentOnY = 2
) -> list[int]:
    return [min(number, len(components.axes)) - 1 for number in (x_component, y_component)]


def scores(points: Prepared, components: Components, pair: list[int]) -> Floats:
    return components.project(points.x, max(pair) + 1)[:, pair]


def colour(points: Prepared, target: Column | None) -> Colour:
    return colour_by(target, points.rows)


def _on_components(
    title: str, components: Components, pair: list[int], marks: list[Mark], caption: str = ""
) -> Plot:
    shares = components.variances / components.total_variance
    x, y = (Axis(_("{name} ({share:.1%} of the variance)", name=f"PC{i + 1}", share=shares[i])) for i in pair)
    return Plot(title, x, y, marks, caption=caption, equal=True)


def score_plot(
    points: Prepared, components: Components, pair: list[int], scores: Floats, colour: Colour
) -> Plot:
    dots = Points(scores[:, 0], scores[:, 1], colour=colour, rows=points.rows)
    return _on_components(_("Component scores"), components, pair, [dots])


def biplot(points: Prepared, components: Components, pair: list[int], scores: Floats, colour: Colour) -> Plot:
    # Scaled by each component's spread, an arrow is in proportion to the feature's covariance with the axes.
    arrows = components.axes[pair].T * np.sqrt(components.variances[pair])
    longest = np.argsort(-np.hypot(*arrows.T), kind="stable")[:MOST_ARROWS]
    reach = np.abs(scores).max(axis=0)
    x, y = arrows[longest].T * 0.9 / max((np.abs(arrows) / (reach + 1e-300)).max(), 1e-300)
    names, zeros = [points.encoder.names[index] for index in longest], np.zeros(len(longest))
    marks: list[Mark] = [
        Points(scores[:, 0], scores[:, 1], colour=colour, opacity=0.6, rows=points.rows),
        Segments(zeros, zeros, x, y, colour="ink", opacity=0.7, arrows=True, details={_("Feature"): names}),
        Labels(x, y, names, anchor="around", boxed=True, scale=0.9),
    ]
    some = _("The {shown} longest of {count:,} arrows", shown=len(longest), count=len(arrows))
    return _on_components(
        _("Biplot: rows and features"), components, pair, marks, some if len(longest) < len(arrows) else ""
    )


def scree(reduction: Reduction) -> Plot:
    return spectrum_plot(
        _("Scree plot"), _("Principal component"), _("Variance (%)"), 100 * reduction.shares, reduction.k
    )


def loadings(points: Prepared, components: Components, reduction: Reduction) -> Plot:
    kept = components.axes[: min(reduction.k, MOST_LOADINGS)].T
    shades = Shades(kept.round(2), _("loading"), "diverging")
    return matrix_plot(_("Loadings"), shades, points.encoder.names, reduction.names[: kept.shape[1]])


def error(reduction: Reduction) -> Plot:
    x_label, y_label = _("Components kept"), _("Mean squared error")
    return loss_plot(_("Reconstruction error"), x_label, y_label, reduction.errors, reduction.k)


def working(
    points: Prepared, components: Components, reduction: Reduction, direction_working: list[Worked]
) -> list[Worked]:
    k, n, total = reduction.k, len(points), components.total_variance
    kept, rest = components.variances[:k].sum(), reduction.errors[k] * n / (n - 1)
    return [
        *direction_working,
        Worked(
            _("The variance along the first component"),
            r"C v_1 = \lambda_1 v_1",
            rf"\lambda_1 = {tex(components.variances[0])}",
        ),
        Worked(
            _("Share of the variance kept"),
            r"\frac{\lambda_1 + \ldots + \lambda_k}{\lambda_1 + \ldots + \lambda_d}",
            rf"\frac{{{tex(kept)}}}{{{tex(total)}}} = {tex(reduction.share_kept)}",
        ),
        Worked(
            _("Reconstruction error"),
            r"\frac{n - 1}{n} (\lambda_{k+1} + \ldots + \lambda_d)",
            rf"\frac{{{n - 1}}}{{{n}}} \cdot {tex(rest)} = {tex(reduction.errors[k])}",
        ),
    ]


LESSON = Lesson(
    "pca",
    stages=[*COMPONENTS, pair, scores, colour, direction_working],
    plots={
        _("Direction"): direction_plot,
        _("By angle"): variance_by_angle,
        _("Biplot"): biplot,
        _("Scree plot"): scree,
        _("Loadings"): loadings,
        _("Component scores"): score_plot,
        _("Reconstruction error"): error,
    },
    facts=[component_facts],
    working=working,
    sheets={_("Variance table"): variance_sheet, _("Loadings"): loading_sheet},
    rows=component_rows,
    example=Source("wine"),
    main=("k", "scale"),
    presets=[
        Preset(
            "direction",
            _("Find the best direction"),
            _("Drag the direction round: the variance is largest, and the misses shortest, along PC1."),
            {"features": ["petal length", "sepal length"], "scale": "none", "k": 1},
            Source("iris"),
            plots=(_("Direction"), _("By angle")),
        ),
        Preset(
            "unscaled",
            _("Forget to standardise"),
            _("Proline has the largest numbers, so it alone makes PC1 and over 99% of the variance."),
            {"scale": "none"},
        ),
        Preset(
            "digits",
            _("64 pixels in 21 numbers"),
            _("A third of the components keep 90% of the variance of handwritten digits."),
            {"scale": "none", "k": 21},
            Source("digits"),
            plots=(_("Component scores"), _("Scree plot"), _("Reconstruction error")),
        ),
        Preset(
            "rings",
            _("No straight line will do"),
            _("Rings spread equally in every direction, so any one component loses about half."),
            {"scale": "none", "k": 1},
            Source("rings"),
            plots=(_("Direction"), _("By angle")),
        ),
    ],
)
