"""The prepared rows drawn cell by cell, as a coloured table or as a grey picture."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from engine.algorithms.decomposition.svd import NEGLIGIBLE
from engine.arrays import Floats, Ints
from engine.data.table import Table
from engine.runtime.parameters import Flag
from engine.stages.prepare import Prepared
from engine.text import _
from engine.views import Axis, Image, Plot, Shades
from engine.views.matrix import matrix_plot

MOST_ROWS_DRAWN = 1000

AsPicture = Annotated[bool, Flag(_("Draw as a picture"), _("Draw each cell as a square grey pixel."))]


@dataclass(frozen=True)
class Canvas:
    """Draws matrices that have a line for each row of the table, all in one colour scale."""

    places: Ints  # which of the prepared rows are drawn
    values: Floats  # A at those
    row_names: list[str]
    column_names: list[str]
    as_picture: bool
    caption: str

    def draw(self, title: str, values: Floats) -> Plot:
        low, high = float(self.values.min()), float(self.values.max())
        if self.as_picture:
            brightness = Shades(values, "", "grey", (high, low))  # the scheme counts ink, a pixel light
            image = Image((0, values.shape[1], 0, len(values)), colour=brightness)
            x, y = Axis(hidden=True), Axis(hidden=True, reverse=True)
            return Plot(title, x, y, [image], caption=self.caption, equal=True)
        reach = max(high, -low)
        cells = np.where(np.abs(values) > NEGLIGIBLE * reach, values, 0.0)
        if low < 0:
            return self.grid(
                title, Shades(cells, _("value"), "diverging", (-reach, reach)), self.column_names
            )
        return self.grid(title, Shades(cells, _("value"), limits=(low, high)), self.column_names)

    def grid(self, title: str, shades: Shades, columns: list[str]) -> Plot:
        return matrix_plot(title, shades, self.row_names, columns, y_label=_("Row"), caption=self.caption)


def canvas(table: Table, points: Prepared, *, as_picture: AsPicture = False) -> Canvas:
    places = np.linspace(0, len(points) - 1, min(len(points), MOST_ROWS_DRAWN)).astype(int)
    names = [table.row_name(row) for row in points.rows[places]]
    some = _("{shown} of {count:,} rows, evenly spaced", shown=len(places), count=len(points))
    return Canvas(
        places,
        points.x[places],
        names,
        points.encoder.names,
        as_picture,
        some if len(places) < len(points) else "",
    )
