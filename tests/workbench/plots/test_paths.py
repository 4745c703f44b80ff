import numpy as np
import pandas as pd
from PySide6.QtCore import QRectF

from engine.views import Axis, Plot
from workbench.plots.frame import Frame
from workbench.plots.layers.paths import traced


def test_a_thinned_line_keeps_its_ends_and_the_extremes_of_every_pixel_column():
    x, y = np.linspace(0, 1, 100_000), np.random.default_rng(0).normal(size=100_000)
    frame = Frame.of(Plot("", Axis(), Axis(), ()), QRectF(0, 0, 300, 200), ((0, 1), (-5, 5)))
    whole, thin = (frame.x.pixels(x), frame.y.pixels(y)), traced(frame, x, y, 1.0)
    assert len(thin[0]) < 1300
    outlines = [
        pd.Series(heights).groupby(np.floor(places)).agg(["first", "min", "max", "last"])
        for places, heights in (whole, thin)
    ]
    pd.testing.assert_frame_equal(*outlines)
