import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage

from workbench.plots.canvas import PlotCanvas
from workbench.theme import LIGHT


class User:
    """A canvas on screen, a mouse that works in the plot's own units, and all that the canvas has emitted."""

    def __init__(self, qtbot):
        self.qtbot, self.canvas = qtbot, PlotCanvas(LIGHT)
        qtbot.addWidget(self.canvas)
        self.canvas.resize(500, 400)
        self.canvas.show()
        self.dragged, self.picked, self.selected, self.painted = [], [], [], []
        self.finished, self.zoomed = [], []
        for name in ("dragged", "picked", "selected", "painted"):
            getattr(self.canvas, name).connect(getattr(self, name).append)
        self.canvas.gesture_finished.connect(lambda: self.finished.append(True))
        self.canvas.viewport_changed.connect(lambda: self.zoomed.append(True))

    def press(self, x, y, button=Qt.LeftButton, keys=Qt.NoModifier):
        self.pixels()
        self.qtbot.mousePress(self.canvas, button, keys, self.canvas.to_pixel(x, y))

    def move(self, x, y):
        self.qtbot.mouseMove(self.canvas, self.canvas.to_pixel(x, y))

    def release(self, button=Qt.LeftButton):
        self.qtbot.mouseRelease(self.canvas, button)

    def click(self, x, y, keys=Qt.NoModifier):
        self.press(x, y, keys=keys)
        self.release()

    def drag(self, start, *path, button=Qt.LeftButton):
        self.press(*start, button)
        for point in path:
            self.move(*point)
        self.release(button)

    def pixels(self):
        """[y, x, red green blue]"""
        image = self.canvas.grab().toImage().convertToFormat(QImage.Format_RGBX8888)
        flat = np.frombuffer(image.constBits(), np.uint8)
        return flat.reshape(image.height(), image.width(), 4)[..., :3].astype(int)

    def colour_at(self, x, y):
        point = self.canvas.to_pixel(x, y)
        return self.pixels()[point.y(), point.x()].tolist()

    def point(self, x, y):
        return QPointF(self.canvas.to_pixel(x, y))


@pytest.fixture
def user(qtbot):
    return User(qtbot)
