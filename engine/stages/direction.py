"""With two features: a direction to turn by hand, and the variance of the rows along it."""

from typing import Annotated

import numpy as np

from engine.algorithms.decomposition.pca import Components
from engine.arrays import Floats
from engine.runtime.parameters import Number
from engine.stages.prepare import Prepared
from engine.text import _
from engine.views import Axis, CurveHandle, Lines, Plot, Points, Rule, Segments, Worked, figure, tex
from engine.views.marks import Colour

MOST_PROJECTED = 300
DEGREES = np.arange(360.0)

Angle = Annotated[
    float,
    Number(
        _("Direction (degrees)"),
        _("With two features: the direction whose variance is shown."),
        low=0,
        high=359,
        maximum=360,
        matters=lambda points: points.x.shape[1] == 2,
    ),
]
START = 120.0


def _unit(degrees: Floats | float) -> Floats:
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=-1)


def _variance(components: Components, degrees: Floats | float) -> Floats:
    return (_unit(degrees) @ components.axes.T) ** 2 @ components.variances


def direction_plot(
    points: Prepared, components: Components, colour: Colour, *, angle: Angle = START
) -> Plot | None:
    if points.x.shape[1] != 2:
        return None
    encoder, mean, along = points.encoder, components.mean, _unit(angle)
    some = points.x[:: len(points) // MOST_PROJECTED + 1]
    radius = np.hypot(*(some - mean).T).max() or np.sqrt(components.total_variance)

    def drawn(offsets: Floats) -> Floats:
        return encoder.to_units(mean + offsets).T

    (x, y), (near_x, near_y) = encoder.to_units(points.x).T, encoder.to_units(some).T
    feet_x, feet_y = drawn(np.outer((some - mean) @ along, along))
    ring_x, ring_y = drawn(radius * _unit(DEGREES))
    ends = np.array([[-radius], [radius]])
    variance = float(_variance(components, angle))
    numeric = all(part.column.is_numeric for part in encoder.parts)
    return Plot(
        _("Variance along a direction"),
        Axis(encoder.names[0]),
        Axis(encoder.names[1]),
        [
            Lines(ring_x, ring_y, colour="faint", width=1),
            Segments(near_x, near_y, feet_x, feet_y, colour="muted", opacity=0.35, width=1),
            Lines(*drawn(ends * components.axes[0]), colour="muted", dash="dashed", legend="PC1"),
            Lines(*drawn(ends * along), colour="ink"),
            Points(feet_x, feet_y, colour="ink", size=4),
            Points(x, y, colour=colour, rows=points.rows),
        ],
        [CurveHandle("angle", ring_x, ring_y, DEGREES, round(angle) % 360)],
        caption=_(
            "Variance {variance}: {share:.0%} of the total",
            variance=figure(variance, 3),
            share=variance / components.total_variance,
        ),
        equal=bool(encoder.spread[0] == encoder.spread[1]),
        columns=(encoder.names[0], encoder.names[1]) if numeric else None,
    )


def variance_by_angle(components: Components, *, angle: Angle = START) -> Plot | None:
    if len(components.mean) != 2:
        return None
    half = DEGREES[:181]  # the other half repeats it
    variances = _variance(components, half)
    peaks = np.degrees(np.arctan2(components.axes[:, 1], components.axes[:, 0])) % 180
    rules = [Rule("x", float(peak), label=f"PC{index + 1}") for index, peak in enumerate(peaks)]
    return Plot(
        _("Variance in every direction"),
        Axis(_("Direction (degrees)")),
        Axis(_("Variance"), limits=(0, 1.15 * components.variances[0])),
        [*rules, Lines(half, variances)],
        [CurveHandle("angle", half, variances, half, round(angle if angle <= 180 else angle - 180))],
    )


def direction_working(components: Components, *, angle: Angle = START) -> list[Worked]:
    if len(components.mean) != 2:
        return []
    x, y = (tex(value, 2) for value in _unit(angle).round(2))
    variance = tex(float(_variance(components, angle)), 3)
    return [
        Worked(
            _("The variance along your direction"),
            r"s^2_u = u^T C u",
            rf"u = ({x}, {y}), \; s^2_u = {variance}",
        )
    ]
