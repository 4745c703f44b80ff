"""What the lessons on deciding between known laws share."""

from collections.abc import Sequence

import numpy as np

from engine.algorithms.statistics.decisions import Hypothesis, span
from engine.arrays import Floats
from engine.text import _
from engine.views.plot import Axis
from engine.views.results import figure


def observation_grid(
    hypotheses: Sequence[Hypothesis], cuts: Sequence[float] | Floats = ()
) -> tuple[Floats, Axis]:
    """Where to draw the laws, with a point on each side of every cut so that shading ends upright."""
    law, (low, high) = hypotheses[0].law, span(hypotheses)
    x = np.concatenate(
        [law.grid(low, high, 250), *(law.grid(*each.law.central(0.999), 80) for each in hypotheses)]
    )
    if not law.is_discrete:
        x = np.r_[x, np.add.outer(cuts, np.array([-1e-6, 1e-6]) * (high - low)).ravel()]
    pad = 0.6 * law.is_discrete
    axis = Axis(_("Observation x"), limits=(low - pad, high + pad), integer=law.is_discrete)
    return np.unique(x[(x >= low) & (x <= high)]), axis


def stretch(low: float, high: float, discrete: bool) -> str:
    """The values between two edges, as a student would write them. Edges between counts end in a half."""
    if discrete:
        low, high = (low + 0.5 if low > 0 else -np.inf), high - 0.5
        if max(low, 0) == high:
            return f"x = {figure(high, 12)}"
    less, more, digits = ("≤", "≥", 12) if discrete else ("<", ">", 4)
    if np.isinf(high):
        return _("any x") if np.isinf(low) else f"x {more} {figure(low, digits)}"
    upper = f"x {less} {figure(high, digits)}"
    return upper if np.isinf(low) else f"{figure(low, digits)} {less} {upper}"
