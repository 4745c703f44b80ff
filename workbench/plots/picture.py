"""A whole plot, laid out and painted. The window and the figure files share it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.views import Area, Axis, Bars, Plot, PointsHandle, Shades
from workbench.language import tr
from workbench.plots.axes import Level, Upright
from workbench.plots.frame import Frame, Span, View, flatten, grown
from workbench.plots.grips import Grip, grips_of
from workbench.plots.layers import LAYERS, ImageLayer, LabelsLayer, PointsLayer, RuleLayer
from workbench.plots.layers.base import Extent, Swatch, extent_of
from workbench.plots.layers.labels import Crowd
from workbench.plots.legend import ColourBar, Header, merged
from workbench.plots.palette import inks
from workbench.plots.style import Style
from workbench.plots.tags import Tags
from workbench.plots.ticks import name_positions
from workbench.theme import Theme

SMALLEST_FRAME = 12.0
HUGE = 1e300
MOST_LIGHT_POINTS = 300_000
MOST_LIGHT_LAYERS = 60


@dataclass
class Layout:
    style: Style
    size: QRectF
    bounds: QRectF  # inside the outer margin
    room: QRectF  # left for the frame
    frame: Frame
    header: Header | None = None
    rulers: tuple[Level, Upright] | None = None
    bars: tuple[ColourBar, ...] = ()


class Picture:
    def __init__(self, plot: Plot, theme: Theme, live: bool = False) -> None:
        """In a `live` picture handles can be dragged, and a backdrop is made again for what is in view."""
        self.plot, self.theme, self.live = plot, theme, live
        self.layers = [LAYERS[type(mark)](mark, plot, theme) for mark in plot.marks]
        self.foreground = [layer for layer in self.layers if not layer.mark.backdrop]
        self.points = [layer for layer in self.foreground if isinstance(layer, PointsLayer)]
        for layer in self.points:
            layer.population = sum(len(each.x) for each in self.points if each.mark.size is None)
        for labels in self.layers:
            if isinstance(labels, LabelsLayer):
                labels.keep_clear_of(self.points)
        self.grips = grips_of(plot, theme)
        self.images = [layer for layer in self.layers if isinstance(layer, ImageLayer)]
        self._taken: list[QRectF] = []

    @property
    def is_heavy(self) -> bool:
        points = sum(len(layer.x) for layer in self.points)
        rows = max([points, *(layer.positions.size for layer in self.layers)])
        return rows > MOST_LIGHT_POINTS or len(self.layers) > MOST_LIGHT_LAYERS

    @cached_property
    def legend(self) -> dict[str, Swatch]:
        return merged(
            [*(entry for layer in self.layers for entry in layer.legend()), *self._handle_entries()]
        )

    def _handle_entries(self) -> Iterator[tuple[str, Swatch]]:
        for handle in self.plot.handles:
            if isinstance(handle, PointsHandle) and len(handle.xy) > 1 and not len(handle.names):
                colour = inks(
                    handle.colour if isinstance(handle.colour, str) else "paper", self.theme
                ).colours[0]
                yield tr(handle.label), Swatch("point", colour, shape=handle.shape, outlined=True)

    @cached_property
    def _extents(self) -> tuple[list[Extent], list[Extent]]:
        # The borders on a backdrop reach as far as the view does, so fitting them would never end.
        on_backdrop = self.points and len(self.foreground) < len(self.layers)
        pairs = [layer.extents() for layer in (self.points if on_backdrop else self.foreground)]
        x, y = [grip.x for grip in self.grips], [grip.y for grip in self.grips]
        pairs.append((extent_of(flatten(self.plot.x, x)), extent_of(flatten(self.plot.y, y))))
        return [x for x, _y in pairs if x], [y for _x, y in pairs if y]

    def content(self, side: int) -> Span | None:
        """The range that the marks and handles take up along x (0) or y (1)."""
        extents = self._extents[side]
        return (min(each.low for each in extents), max(each.high for each in extents)) if extents else None

    def has_rows_only_in(self, view: View) -> bool:
        """Whether there are rows drawn as points, and all of them are in this view."""
        points = [layer for layer in self.points if layer.mark.rows is not None]
        drawn = sum(int(np.isfinite(layer.x + layer.y).sum()) for layer in points)
        return 0 < drawn == sum(len(layer.items_in(view)) for layer in points)

    def fit(self, size: QRectF, style: Style, bare: bool = False) -> View:
        """The view that shows everything, labels included."""
        view = _fit(self.plot.x, self._extents[0]), _fit(self.plot.y, self._extents[1])
        labels = [layer for layer in self.layers if isinstance(layer, LabelsLayer) and not layer.mark.room]
        if not labels or bare:
            return view
        frame = self.lay_out(size, style, view).frame
        rect = reach = frame.rect
        for layer in labels:
            reach = reach.united(layer.reach(frame, style))
        # Making room squeezes the data, which moves the labels less than their width: allow for that.
        wide = reach.width() / max(2 * rect.width() - reach.width(), 0.6 * rect.width())
        tall = reach.height() / max(2 * rect.height() - reach.height(), 0.6 * rect.height())
        left, top, right, bottom = (
            min(abs(extra) * factor, 0.6 * length)
            for extra, factor, length in (
                (rect.left() - reach.left(), wide, rect.width()),
                (rect.top() - reach.top(), tall, rect.height()),
                (rect.right() - reach.right(), wide, rect.width()),
                (rect.bottom() - reach.bottom(), tall, rect.height()),
            )
        )
        x, y = frame.under(rect.adjusted(-left, -top, right, bottom))
        return (
            x if left + right and not self.plot.x.limits else view[0],
            y if top + bottom and not self.plot.y.limits else view[1],
        )

    def lay_out(self, size: QRectF, style: Style, view: View, within: QRectF | None = None) -> Layout:
        """Share out the space. The frame stays `within` an earlier room, so it cannot wobble in a drag."""
        plot, bounds = self.plot, grown(size, -7 * style.scale)
        header = Header(plot, self.legend, bounds, style)
        space = bounds.adjusted(0, header.height + 7 * style.scale, -3 * style.scale, 0)
        labelled = {
            tr(mark.colour.label): (mark.colour, mark.opacity)
            for mark in plot.marks
            if isinstance(mark.colour, Shades) and mark.colour.label
        }
        bars = tuple(ColourBar(*look, max(0.8 * space.height(), 1), style) for look in labelled.values())
        space.setRight(space.right() - sum(bar.width for bar in bars))
        across = up = 32 * style.scale
        for _round in range(3):  # ticks depend on the frame, and the frame on the ticks
            room = space.adjusted(
                0 if plot.y.opposite else across,
                up if plot.x.opposite else 0,
                -across if plot.y.opposite else 0,
                0 if plot.x.opposite else -up,
            )
            room = QRectF((room if within is None else room.intersected(within)).toRect())
            room.setSize(room.size().expandedTo(QRectF(0, 0, SMALLEST_FRAME, SMALLEST_FRAME).size()))
            frame = self._frame(room, view)
            level, upright = (
                Level(frame.x, style, 0.24 * space.height()),
                Upright(frame.y, style, 0.34 * space.width()),
            )
            if (across, up) == (upright.thickness, level.thickness):
                break
            across, up = upright.thickness, level.thickness
        return Layout(style, size, bounds, room, frame, header, (level, upright), bars)

    def lay_out_bare(self, size: QRectF, style: Style, view: View) -> Layout:
        room = grown(size, -2)
        return Layout(style, size, size, room, self._frame(room, view))

    def _frame(self, room: QRectF, view: View) -> Frame:
        """For equal units, show more of the plane; or narrow the frame, where there is no more to show."""
        if not self.plot.equal:
            return Frame.of(self.plot, room, view)
        (x0, x1), (y0, y1) = view
        gain = min(room.width() / (x1 - x0), room.height() / (y1 - y0))
        only_rows = self.points and not any(isinstance(mark, Area | Bars) for mark in self.plot.marks)
        bounded = self.plot.x.limits and self.plot.y.limits and not only_rows and not self.images
        if bounded or any(not (self.live and image.mark.backdrop) for image in self.images):
            rect = QRectF(0, 0, max(gain * (x1 - x0), 1), max(gain * (y1 - y0), 1))
            rect.moveCenter(room.center())
            return Frame.of(self.plot, rect, view)
        wider, taller = (room.width() / gain - (x1 - x0)) / 2, (room.height() / gain - (y1 - y0)) / 2
        return Frame.of(self.plot, room, ((x0 - wider, x1 + wider), (y0 - taller, y1 + taller)))

    def paint(self, painter: QPainter, layout: Layout) -> None:
        """Everything but the handles."""
        frame, style, crowd = layout.frame, layout.style, Crowd()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if layout.rulers:
            for ruler in layout.rulers:
                if not self.images:
                    ruler.paint_grid(painter, frame.rect)
                ruler.paint(painter, frame, layout.bounds)
        for index, layer in enumerate(self.layers):
            if isinstance(layer, LabelsLayer) and layout.header:
                layer.place(frame, style, crowd, self.layers[:index])
            painter.save()
            painter.setClipRect(frame.rect)
            layer.paint(painter, frame, style)
            painter.restore()
        if layout.header is None:
            return
        tags = Tags(frame.rect, style, crowd.boxes, partial(self._hidden_by, frame))
        for layer in self.layers:
            if isinstance(layer, RuleLayer):
                layer.paint_label(painter, frame, tags)
        self._taken = tags.taken
        layout.header.paint(painter)
        left = frame.rect.right() + (
            layout.rulers[1].thickness if layout.rulers and self.plot.y.opposite else 0
        )
        for bar in layout.bars:
            bar.paint(painter, left, frame.rect, layout.bounds)
            left += bar.width

    def _hidden_by(self, frame: Frame, box: QRectF) -> int:
        """How many items a tag in this box would cover."""
        return sum(layer.clutter(frame.under(grown(box, 2))) for layer in self.foreground)

    def paint_grips(self, painter: QPainter, layout: Layout, lit: Collection[Grip | None] = ()) -> None:
        shown = [grip for grip in self.grips if grip.is_shown(layout.frame)]
        for grip in shown:
            if self.live:
                grip.paint(painter, layout.frame, layout.style, grip in lit)
            else:
                grip.paint_plain(painter, layout.frame, layout.style)
        taken = [*self._taken, *(grip.box(layout.frame, layout.style) for grip in shown)]
        tags = Tags(layout.frame.rect, layout.style, taken, partial(self._hidden_by, layout.frame))
        for grip in shown if layout.header else ():
            grip.paint_label(painter, layout.frame, tags)


def _fit(axis: Axis, extents: list[Extent]) -> Span:
    if axis.names is not None and (named := extent_of(name_positions(axis))):
        half = 0.5 * (axis.positions is None)
        extents = [*extents, Extent(named.low - half, named.high + half, 0, 0)]
    extents = extents or [Extent(0, 1, 0, 0)]
    length = min(max(each.high for each in extents) - min(each.low for each in extents), HUGE)
    low = max(min(each.low - each.below * length for each in extents), -HUGE)
    high = min(max(each.high + each.above * length for each in extents), HUGE)
    if axis.limits is not None:
        first, second = flatten(axis, axis.limits).tolist()
        low, high = sorted((first if np.isfinite(first) else low, second if np.isfinite(second) else high))
    if high - low <= max(1e-11 * abs(high), 1e-290):
        half = 86_400 if axis.dates else 1.0 if axis.log or axis.integer or not high else 0.1 * abs(high)
        half = max(half, 1e-9 * abs(high), 1e-280)
        return low - half, high + half
    return low, high
