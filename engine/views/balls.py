"""A distance made visible: its unit ball, the region nearer than a given point, its formula."""

import numpy as np

from engine.algorithms.distances import Distance
from engine.arrays import Floats
from engine.views.results import tex


def unit_ball(order: float) -> Floats:
    """The closed curve at norm 1 from the origin. Its steps land on every corner."""
    angles = np.linspace(0, 2 * np.pi, 161)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return circle / np.linalg.norm(circle, order, axis=1, keepdims=True)


def contour_through(a: Floats, b: Floats, distance: Distance, reach: float) -> Floats:
    """In two dimensions, the outline of what is nearer to a than b is. For cosine, a wedge `reach` long."""
    gap = distance.paired(a[None], b[None])[0]
    if not distance.is_angular:
        return a + gap * unit_ball(distance.order)
    angles = np.arctan2(a[1], a[0]) + np.arccos(np.clip(1 - gap, -1, 1)) * np.linspace(-1, 1, 40)
    return np.vstack([[0, 0], reach * np.column_stack([np.cos(angles), np.sin(angles)]), [0, 0]])


def worked_distance(a: Floats, b: Floats, distance: Distance) -> tuple[str, str]:
    """The formula in LaTeX, and the same for these two rows."""
    gap, p = distance.paired(a[None], b[None])[0], tex(distance.order, 3)
    if distance.name == "pearson":
        return r"d = 1 - \rho(a, b)", f"1 - ({tex(round(1 - gap, 12))}) = {tex(round(gap, 12), 3)}"
    if distance.name == "cosine":
        lengths = rf"{tex(float(np.linalg.norm(a)), 3)} \times {tex(float(np.linalg.norm(b)), 3)}"
        return (
            r"d = 1 - \frac{a \cdot b}{\|a\| \, \|b\|}",
            rf"1 - \frac{{{tex(float(a @ b), 3)}}}{{{lengths}}} = {tex(round(gap, 12), 3)}",
        )

    def terms(power: str, joint: str = " + ") -> str:
        first = [f"{{{tex(step, 3)}}}{power}" for step in np.abs(a - b)[:2]]
        return joint.join(first + [r"\cdots"] * (len(a) > 2))

    formula, numbers = {
        "euclidean": (r"d = \sqrt{\sum_i (a_i - b_i)^2}", rf"\sqrt{{{terms('^2')}}}"),
        "manhattan": (r"d = \sum_i |a_i - b_i|", terms("")),
        "chebyshev": (r"d = \max_i |a_i - b_i|", rf"\max({terms('', ', ')})"),
        "minkowski": (r"d = (\sum_i |a_i - b_i|^p)^{1/p}", f"({terms(f'^{{{p}}}')})^{{1/{p}}}"),
    }[distance.name]
    return formula, f"{numbers} = {tex(gap, 3)}"
