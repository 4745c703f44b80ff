"""The prepared rows drawn cell by cell, as a coloured table or as a grey picture."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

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
            image = Image(
                (0, values.shape[1], 0, len(values)), colour=Shades(values, "", "grey", (low, high))
            )
            return Plot(
                title,
                Axis(hidden=True),
                Axis(hidden=True, reverse=True),
                [image],
                caption=self.caption,
                equal=True,
            )
        reach = max(high, -low)
        scale = ("diverging", (-reach, reach)) if low < 0 else ("sequential", (low, high))
        return self.grid(
            title, Shades(values.round(2 - int(np.log10(reach))), _("value"), *scale), self.column_names
        )

    def grid(self, title: str, shades: Shades, columns: list[str]) -> Plot:
        return matrix_plot(title, shades, self.row_names, columns, caption=self.caption)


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
