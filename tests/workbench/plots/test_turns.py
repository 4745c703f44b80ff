import numpy as np

from engine.views import Axis, Plot, Points
from workbench.plots.canvas import PlotCanvas
from workbench.plots.picture import MOST_LIGHT_POINTS
from workbench.plots.turns import all_drawn
from workbench.theme import LIGHT


def test_heavy_plots_show_a_selection_in_turn_even_if_one_is_deleted_meanwhile(qtbot):
    x, y = np.random.default_rng(0).random((2, MOST_LIGHT_POINTS + 1))
    gone, kept = PlotCanvas(LIGHT), PlotCanvas(LIGHT)
    qtbot.addWidget(kept)
    for canvas in (gone, kept):
        canvas.show()
        canvas.show_plot(Plot("", Axis("x"), Axis("y"), [Points(x, y, rows=np.arange(len(x)))]))
    qtbot.waitUntil(all_drawn)
    before = kept.grab().toImage()
    for canvas in (gone, kept):
        canvas.set_selection(np.flatnonzero(x < 0.5))
    gone.deleteLater()
    assert not all_drawn()
    qtbot.waitUntil(all_drawn)
    assert kept.updatesEnabled()
    after, (left, right) = kept.grab().toImage(), (kept.to_pixel(at, 0.5) for at in (0.25, 0.75))
    assert after.pixelColor(right).lightness() > before.pixelColor(right).lightness()
    assert after.pixelColor(right).lightness() > after.pixelColor(left).lightness()
