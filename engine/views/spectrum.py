"""A falling series of values, of which the first k are kept."""

import numpy as np

from engine.arrays import Floats
from engine.text import _
from engine.views.handles import CurveHandle, LineHandle
from engine.views.marks import Bars, Groups, Lines
from engine.views.plot import Axis, Plot

FEWEST_SHOWN = 40


def _shown(k: int) -> int:
    """How many to draw: a long tail would squeeze the first few, and the axis must hold still in a drag."""
    return FEWEST_SHOWN if k <= FEWEST_SHOWN else 10 * FEWEST_SHOWN


def spectrum_plot(title: str, x_label: str, y_label: str, values: Floats, k: int, caption: str = "") -> Plot:
    """A bar for each value, and a line to drag that sets the parameter `k`."""
    values = values[: _shown(k)]
    x = np.arange(1, len(values) + 1)
    kept = Groups(np.where(x <= k, 0, -1), palette="series")
    bars = Bars(
        x - 0.4, x + 0.4, 0, values, colour=kept, details={x_label: x, y_label: values}, picks={"k": x}
    )
    limits = (1.5, len(values) + 0.5)
    cut = LineHandle("k", "x", k + 0.5, label=_("k = {k}", k=k), limits=limits, integer=True, offset=-0.5)
    x_axis = Axis(x_label, integer=True, limits=(0.4, len(values) + 0.9))
    return Plot(title, x_axis, Axis(y_label), [bars], [cut], caption=caption)


def loss_plot(title: str, x_label: str, y_label: str, losses: Floats, k: int) -> Plot:
    """`losses[i]` is what keeping i loses. A bead on the curve sets the parameter `k`."""
    losses = losses[: max(_shown(k), k) + 1]
    x = np.arange(len(losses))
    bead = CurveHandle("k", x[1:].astype(float), losses[1:], x[1:], k - 1, label=_("k = {k}", k=k))
    return Plot(title, Axis(x_label, integer=True), Axis(y_label), [Lines(x, losses)], [bead])
