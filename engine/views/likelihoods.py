"""How a value is distributed within each class."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.views.marks import Area, Bars, Groups, Lines, Mark, hue
from engine.views.scatter import MOST_GROUPS


def class_curves(x: Floats, densities: Floats, names: Sequence[str] = ()) -> list[Mark]:
    """A filled curve for each row of densities (classes, points), over one x or over a row of x each."""
    marks: list[Mark] = []
    for code, (own, density) in enumerate(zip(*np.broadcast_arrays(x, densities), strict=True)):
        colour = hue("class", code)
        marks.append(Area.between(own, 0.0, density, colour=colour, opacity=0.12))
        marks.append(
            Lines(own, density, colour=colour, legend=names[code] if 0 < len(names) <= MOST_GROUPS else "")
        )
    return marks


def class_bars(lengths: Floats, names: Sequence[str], label: str) -> Bars:
    """Level bars for lengths (classes, items). Item i's are side by side around y = i."""
    classes, items = lengths.shape
    code, item = np.divmod(np.arange(classes * items), items)
    top = item - 0.4 + 0.8 * code / classes
    colour = Groups(code, names if len(names) <= MOST_GROUPS else ())
    return Bars(
        0.0, lengths.ravel(), top, top + 0.8 / classes, colour=colour, details={label: lengths.ravel()}
    )
