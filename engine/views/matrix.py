"""A matrix as a grid of coloured cells, with its first row at the top."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.views.marks import Image, Labels, Lines, Mark, Shades, Values
from engine.views.plot import Axis, Plot
from engine.views.results import figure

MOST_WRITTEN_CELLS = 400


def matrix_plot(
    title: str,
    shades: Shades,
    row_names: Sequence[str],
    column_names: Sequence[str],
    *,
    x_label: str = "",
    y_label: str = "",
    digits: int = 2,
    over: Sequence[Mark] = (),
    picks: Mapping[str, Values] | None = None,
    caption: str = "",
) -> Plot:
    """`shades.values` is (rows, columns). Cell (i, j) is centred on x = j, y = i; `picks` are row-major.

    The values of a small matrix are written in its cells.
    """
    height, width = shades.values.shape
    extent = (-0.5, width - 0.5, -0.5, height - 0.5)
    marks: list[Mark] = [Image(extent, colour=shades, picks=picks or {})]
    if height * width <= MOST_WRITTEN_CELLS:
        y, x = np.nonzero(~np.isnan(shades.values))
        texts = [figure(value, digits) for value in shades.values[y, x].tolist()]
        marks.append(Labels(x, y, texts, room=(0.9, 0.9), together=True))
    return Plot(
        title,
        Axis(x_label, names=column_names, limits=extent[:2]),
        Axis(y_label, names=row_names, limits=extent[2:], reverse=True),
        [*marks, *over],
        caption=caption,
    )


def cell_frame(row: int, column: int) -> Lines:
    """A frame round one cell of a `matrix_plot`."""
    x, y = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) / 2
    return Lines(column + x, row + y, colour="bad", width=3)
