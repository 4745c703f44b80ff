"""Which part of the plane is on show: fitted to the marks, held still, or the user's own zoom."""

from collections.abc import Callable

from PySide6.QtCore import QPointF

from engine.views import Axis, Plot, Viewport
from workbench.plots.frame import Frame, Span, View, view_of
from workbench.plots.picture import Picture

LEAST_FILL = 0.7  # of an axis; marks that take up less are refitted
DEEPEST_ZOOM = 1e-10  # of the coordinates themselves, short of their rounding error
WIDEST_ZOOM = 1e3  # times the fitted range


def meaning(plot: Plot) -> tuple[object, ...]:
    """What the axes measure. A view is kept only while this stays the same."""
    return tuple(
        # A message's arguments, such as a share of the variance, may change under a slider.
        (getattr(axis.label, "template", axis.label), _names_in(axis), axis.log, axis.hidden)
        for axis in (plot.x, plot.y)
    )


def _names_in(axis: Axis) -> list[str]:
    arguments = getattr(axis.label, "arguments", {}).values()
    return [value for value in arguments if isinstance(value, str) and not value.lstrip("-")[:1].isdigit()]


class Camera:
    def __init__(self) -> None:
        self.fitted: View = ((0.0, 1.0), (0.0, 1.0))
        self.zoom: Viewport | None = None

    def view(self, plot: Plot) -> View:
        return (self.zoom and view_of(plot, self.zoom)) or self.fitted

    def follow(self, picture: Picture, wanted: View) -> None:
        """Move to the wanted view only along an axis that the marks no longer suit."""
        axes = picture.plot.x, picture.plot.y
        x, y = (
            now
            if axis.limits is None and axis.names is None and _suits(now, then, picture.content(side))
            else then
            for side, (axis, now, then) in enumerate(zip(axes, self.fitted, wanted, strict=True))
        )
        self.fitted = (x, y) if all(image.covers((x, y)) for image in picture.images) else wanted

    def hold(self, picture: Picture, wanted: Callable[[], View]) -> None:
        """Scales stay still. Categories and cells are no scale, and all of them are kept in view."""
        tiled = any(not image.mark.backdrop for image in picture.images) and not picture.points
        loose = [tiled or axis.names is not None for axis in (picture.plot.x, picture.plot.y)]
        if any(loose):
            x, y = wanted()
            self.fitted = x if loose[0] else self.fitted[0], y if loose[1] else self.fitted[1]

    def cover(self, view: View) -> None:
        x, y = (
            (min(own[0], other[0]), max(own[1], other[1]))
            for own, other in zip(self.fitted, view, strict=True)
        )
        self.fitted = x, y

    def scale(self, frame: Frame, about: QPointF, x: float, y: float) -> None:
        across, up = frame.view
        centre = frame.x.flat(about.x()), frame.y.flat(about.y())
        self._zoom_to(frame, (_scaled(across, centre[0], x), _scaled(up, centre[1], y)))

    def pan(self, frame: Frame, pixels: QPointF) -> None:
        self._zoom_to(frame, frame.under(frame.rect.translated(-pixels)))

    def _zoom_to(self, frame: Frame, view: View) -> None:
        for (low, high), (first, last) in zip(view, self.fitted, strict=True):
            if (
                not DEEPEST_ZOOM * max(abs(low), abs(high), last - first)
                < high - low
                < WIDEST_ZOOM * (last - first)
            ):
                return
        self.zoom = frame.viewport_of(view)


def _scaled(span: Span, about: float, factor: float) -> Span:
    return about + (span[0] - about) * factor, about + (span[1] - about) * factor


def _suits(now: Span, wanted: Span, content: Span | None) -> bool:
    if content is None:
        return False
    # The marks keep at least a third of the margin that a fresh fit would give them.
    low, high = ((2 * edge + margin) / 3 for edge, margin in zip(content, wanted, strict=True))
    return now[0] <= low and high <= now[1] and wanted[1] - wanted[0] >= LEAST_FILL * (now[1] - now[0])
