"""A drawn picture as a table: a row of grey levels for each line of pixels."""

from typing import Annotated

import numpy as np

from engine.data.sources import source
from engine.data.table import Column, Table
from engine.runtime.parameters import Number, Seed
from engine.text import _

HEIGHT, WIDTH = 96, 128
Grain = Annotated[
    float, Number(_("Noise"), _("The standard deviation of the noise added to each pixel."), low=0, high=80)
]


@source(_("Picture of a house"), "textbook", _("Drawn by this program"))
def picture(*, noise: Grain = 0.0, seed: Seed = 0) -> Table:
    """Upright edges, which a low rank can draw, and slanted and round ones, which it cannot."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]

    def box(left: int, right: int, top: int, bottom: int) -> np.ndarray:
        return (left <= x) & (x < right) & (top <= y) & (y < bottom)

    layers = [
        (np.hypot(x - 106, y - 17) < 10, 255),  # sun
        (y > 62 + 7 * np.sin(x / 14), 125),  # hills
        (y >= 82, 85),  # ground
        (box(58, 65, 20, 40), 70),  # chimney
        ((y < 46) & (y > 18 + 0.8 * np.abs(x - 44)), 35),  # roof
        (box(16, 73, 46, 86), 235),  # wall
        (box(38, 51, 60, 86), 55),  # door
        ((box(21, 33, 54, 69) | box(56, 68, 54, 69)) & (y != 61) & (x != 27) & (x != 62), 20),  # windows
        (box(100, 105, 62, 88), 25),  # trunk
        (np.hypot(x - 102, y - 54) < 14, 55),  # crown
    ]
    grey = 150.0 + y  # sky
    for inside, level in layers:
        grey[inside] = level
    grey += np.random.default_rng(seed).normal(0, noise, grey.shape).round()
    return Table(tuple(Column.of_numbers(f"x{index + 1}", pixels) for index, pixels in enumerate(grey.T)))
