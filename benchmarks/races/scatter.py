"""A scatter plot of three classes, from arrays to painted pixels, against pyqtgraph's ScatterPlotItem."""

from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from benchmarks.race import Contest, Race

SIZE = (900, 650)
LIMITS = (-8.0, 8.0)
SHIFT = 0.5  # of a pan
COARSE = 50  # pixels in a side of the squares in which the two pictures are compared


def _inked(image: Any) -> np.ndarray:
    """The share of each square that is clearly coloured."""
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3]
    coloured = np.ptp(pixels, axis=2) > 30
    height, width = (side // COARSE for side in coloured.shape)
    return coloured[: height * COARSE, : width * COARSE].reshape(height, COARSE, width, COARSE).mean((1, 3))


def _same(ours: Any, theirs: Any) -> bool:
    return bool(np.corrcoef(_inked(ours).ravel(), _inked(theirs).ravel())[0, 1] > 0.85)


def _contest(count: int, panning: bool) -> Contest:
    import pyqtgraph as pg

    from engine.views import Axis, Groups, Plot, Points, Viewport
    from workbench.plots.canvas import PlotCanvas
    from workbench.plots.palette import group_colour, tint
    from workbench.theme import LIGHT

    pg.mkQApp()
    random = np.random.default_rng(0)
    codes = random.integers(0, 3, count)
    x, y = random.normal(size=(2, count)) + np.array([[-3, 3, 0], [-2, -2, 3]])[:, codes]

    canvas = PlotCanvas(LIGHT)
    peer = pg.PlotWidget(background="w", enableMenu=False, labels={"bottom": "x", "left": "y"})
    peer.setRange(xRange=LIMITS, yRange=LIMITS, padding=0)
    # Its fastest way: an item with one brush for each class, no outline, no automatic range.
    items = [
        pg.ScatterPlotItem(size=2, pen=None, brush=tint(group_colour("class", n, False))) for n in range(3)
    ]
    for item in items:
        peer.addItem(item)
    for widget in (canvas, peer):
        widget.resize(*SIZE)

    def our_data() -> None:
        dots = Points(x, y, colour=Groups(codes), rows=np.arange(count))
        canvas.show_plot(Plot("", Axis("x", limits=LIMITS), Axis("y", limits=LIMITS), [dots]))

    def their_data() -> None:
        for code, item in enumerate(items):
            item.setData(x[codes == code], y[codes == code])

    def painted(widget: Any, change: Callable[[], object]) -> Any:
        change()
        return widget.grab().toImage()

    ours, theirs = partial(painted, canvas, our_data), partial(painted, peer, their_data)
    if panning:
        ours(), theirs()
        ranges = [(LIMITS[0] + shift, LIMITS[1] + shift) for shift in (SHIFT, 0.0)]
        our_ranges, their_ranges = cycle(ranges), cycle(ranges)
        ours = partial(painted, canvas, lambda: canvas.set_viewport(Viewport(*next(our_ranges), *LIMITS)))
        theirs = partial(painted, peer, lambda: peer.setXRange(*next(their_ranges), padding=0))
    return Contest(ours, {"pyqtgraph": theirs}, _same)


RACES = [
    Race("Scatter, data to painted, 100k", 25, partial(_contest, 100_000, panning=False)),
    Race("Scatter, data to painted, 1M", 25, partial(_contest, 1_000_000, panning=False)),
    Race("Scatter, pan, 1M", 4, partial(_contest, 1_000_000, panning=True)),
]
