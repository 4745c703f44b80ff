"""A statistic's distribution under the null hypothesis, with the p-value shaded."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.algorithms.statistics.significance import TIE, Outcome, Question, as_extreme, extremeness
from engine.arrays import Floats
from engine.text import _
from engine.views.fits import filled, height_axis
from engine.views.marks import Area, Bars, Labels, Lines, Mark, Rule
from engine.views.plot import Axis, Plot
from engine.views.results import figure, p_figure

SHADED: dict[str, Any] = {"colour": "bad", "opacity": 0.7}


def p_statement(p: float) -> str:
    shown = p_figure(p)
    return f"p {shown}" if shown.startswith("<") else f"p = {shown}"


def _plot(
    outcome: Outcome, symbol: str, x: Axis, y: Axis, marks: list[Mark], cuts: Sequence[float], alpha: float
) -> Plot:
    assert x.limits and y.limits
    (low, high), label = x.limits, f"{symbol} = {figure(outcome.statistic, 3)}"
    legend = _("Critical value, α = {alpha:.3g}", alpha=alpha)
    marks += [Rule("x", cut, legend="" if index else legend) for index, cut in enumerate(cuts)]
    height = [0.6 * y.limits[1]]
    if outcome.statistic > high:
        marks.append(Labels([high], height, [f"{label} →"], anchor="left", bold=True, boxed=True))
    elif outcome.statistic < low:
        marks.append(Labels([low], height, [f"← {label}"], anchor="right", bold=True, boxed=True))
    else:
        marks.append(Rule("x", outcome.statistic, colour="ink", dash="solid", width=2.5, label=label))
    return Plot(_("If the null hypothesis were true"), x, y, marks)


def _widened(low: float, high: float, observed: float) -> tuple[float, float]:
    """Take in the observed value, unless that would squash the curve."""
    width = high - low
    if not low - width < observed < high + width:
        return low, high
    return observed - width / 15 if observed < low else low, max(high, observed + width / 15)


def continuous_null(outcome: Outcome, question: Question, symbol: str) -> Plot:
    law, seen = outcome.law, outcome.statistic
    lower, upper = question.tails
    cuts = [float(law.quantile(lower))] * (lower > 0) + [float(law.upper_quantile(upper))] * (upper > 0)
    low, high = law.central(0.9995)
    low, high = (max(low, -7), min(high, 7)) if low < 0 else (0, min(high, law.upper_quantile(0.05) * 3))
    low, high = _widened(low, high, seen)
    x = np.linspace(low, high, 400)[1:]
    x = np.unique(np.clip(np.r_[x, np.outer([seen, -seen], [1, 1 - 1e-5, 1 + 1e-5]).ravel()], x[0], high))
    y = law.density(x)
    marks: list[Mark] = [
        Area.between(x, 0.0, y, opacity=0.15),
        Area.between(
            x, 0.0, y * as_extreme(x, seen, question.alternative), legend=p_statement(outcome.p), **SHADED
        ),
        Lines(x, y),
    ]
    axis = Axis(_("Test statistic"), limits=(low, high))
    return _plot(outcome, symbol, axis, height_axis(law, 1.3 * y[8:].max()), marks, cuts, question.alpha)


def discrete_null(outcome: Outcome, question: Question) -> Plot:
    law = outcome.law
    k = law.grid(*law.central(1 - 1e-12), 4000)
    p, mass = extremeness(law, k, question.alternative), law.density(k)
    low, high = _widened(*law.central(0.9999), outcome.statistic)
    shaded, shown = p <= outcome.p * (1 + 10 * TIE), (k >= low) & (k <= high)
    kept = k[p > question.alpha]
    cuts = [kept[0] - 0.5] * bool(kept[0] > k[0]) + [kept[-1] + 0.5] * bool(kept[-1] < k[-1])
    marks = [
        filled(law, k[shown], (mass * ~shaded)[shown], opacity=0.4),
        filled(law, k[shown], (mass * shaded)[shown], legend=p_statement(outcome.p), **SHADED),
    ]
    axis = Axis(_("Successes"), integer=True, limits=(low - 0.7, high + 0.7))
    return _plot(outcome, "k", axis, height_axis(law, 1.3 * mass.max()), marks, cuts, question.alpha)


def shuffled_null(outcome: Outcome, question: Question, differences: Floats) -> Plot:
    reach = float(np.abs(differences).max()) or 1.0
    edges = np.linspace(-reach, reach, 62)
    extreme = as_extreme(differences, outcome.statistic, question.alternative)
    whole, tail = (np.histogram(part, edges)[0] for part in (differences, differences[extreme]))
    lower, upper = np.quantile(differences, [question.tails[0], 1 - question.tails[1]])
    cuts = [cut for cut, tail_share in zip((lower, upper), question.tails, strict=True) if tail_share]
    marks: list[Mark] = [
        Bars(edges[:-1], edges[1:], tail, whole, opacity=0.4),
        Bars(edges[:-1], edges[1:], 0, tail, legend=p_statement(outcome.p), **SHADED),
    ]
    x = Axis(_("Difference in means"), limits=_widened(-reach, reach, outcome.statistic))
    return _plot(
        outcome, "D", x, Axis(_("Shuffles"), limits=(0, 1.3 * whole.max())), marks, cuts, question.alpha
    )
