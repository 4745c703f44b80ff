"""Plots as images and as PNG, PDF and SVG files. Sizes are in pixels at 96 dpi."""

import math
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from engine.errors import InputError
from engine.project.atomic import replacing
from engine.text import _
from engine.views import Plot, Viewport
from workbench.language import tr
from workbench.plots.frame import view_of
from workbench.plots.picture import Picture
from workbench.plots.style import Style
from workbench.theme import LIGHT, Theme

Viewports = Sequence[Viewport | None] | None

SCREEN_DPI = 96
SMALLEST_SIDE = 16
MOST_PIXELS = 100_000_000
CELL = (560, 420)  # of each plot, when no size is given


def figure_image(
    plots: Sequence[Plot],
    width: int,
    height: int,
    *,
    dpi: float = SCREEN_DPI,
    theme: Theme = LIGHT,
    viewports: Viewports = None,
    bare: bool = False,
) -> QImage:
    """The plots in a grid. A `bare` picture has only the marks and handles, for thumbnails."""
    _check(plots, width, height, dpi)
    ratio = dpi / SCREEN_DPI
    image = QImage(round(width * ratio), round(height * ratio), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        _paint(painter, plots, QRectF(0, 0, width, height), theme, ratio, viewports, bare=bare)
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))
    return image


def save_figure(
    plots: Sequence[Plot],
    path: str | Path,
    width: int | None = None,
    height: int | None = None,
    dpi: float = 2 * SCREEN_DPI,
    viewports: Viewports = None,
) -> None:
    """Write the kind of file that the suffix names, on white. An earlier file survives a failure."""
    columns = math.ceil(math.sqrt(len(plots))) or 1
    width = CELL[0] * columns if width is None else width
    height = CELL[1] * math.ceil(len(plots) / columns) if height is None else height
    _check(plots, width, height, dpi)
    suffix, size = Path(path).suffix.lower(), QRectF(0, 0, width, height)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        figure_image(plots, width, height, dpi=dpi, viewports=viewports).save(buffer, "PNG")  # type: ignore[call-overload]
    elif suffix in (".pdf", ".svg"):
        device = (_pdf if suffix == ".pdf" else _svg)(buffer, width, height)
        device.setTitle(tr(plots[0].title))
        with QPainter(device) as painter:
            _paint(painter, plots, size, LIGHT, dpi / SCREEN_DPI, viewports, vector=True)
    else:
        raise InputError(
            _("A figure's name must end in .png, .pdf or .svg, unlike “{name}”.", name=Path(path).name)
        )
    with replacing(path) as stream:
        stream.write(buffer.data().data())


def _check(plots: Sequence[Plot], width: int, height: int, dpi: float) -> None:
    if not plots:
        raise InputError(_("There is no plot to make a figure of."))
    ratio = dpi / SCREEN_DPI
    if not (min(width, height) * min(ratio, 1) >= SMALLEST_SIDE and width * height * ratio**2 <= MOST_PIXELS):
        raise InputError(
            _(
                "A figure must be at least {least} pixels each way and at most {most:,} pixels in all. "
                "Change its size or resolution.",
                least=SMALLEST_SIDE,
                most=MOST_PIXELS,
            )
        )


def _pdf(buffer: QBuffer, width: int, height: int) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setResolution(SCREEN_DPI)
    inches = QSizeF(width, height) / SCREEN_DPI
    writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    return writer


def _svg(buffer: QBuffer, width: int, height: int) -> QSvgGenerator:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(SCREEN_DPI)
    generator.setSize(QSize(width, height))
    generator.setViewBox(QRect(0, 0, width, height))
    generator.setDescription("")
    return generator


def _cells(size: QRectF, count: int) -> list[QRectF]:
    """The grid whose cells hold the largest 4:3 picture."""
    columns = max(
        range(1, count + 1), key=lambda n: min(size.width() / n / 4, size.height() / math.ceil(count / n) / 3)
    )
    width, height = size.width() // columns, size.height() // math.ceil(count / columns)
    return [
        QRectF(index % columns * width, index // columns * height, width, height) for index in range(count)
    ]


def _paint(
    painter: QPainter,
    plots: Sequence[Plot],
    size: QRectF,
    theme: Theme,
    ratio: float,
    viewports: Viewports,
    vector: bool = False,
    bare: bool = False,
) -> None:
    painter.fillRect(size.adjusted(0, 0, 1, 1), QColor(theme.paper))
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
    for plot, cell, viewport in zip(
        plots, _cells(size, len(plots)), viewports or [None] * len(plots), strict=True
    ):
        picture = Picture(plot, theme)
        if bare:
            style = Style(theme, min(max(cell.height() / 220, 0.45), 1.0), ratio)
        else:
            style = Style.suiting(theme, cell.width(), cell.height(), ratio, vector)
        view = (viewport and view_of(plot, viewport)) or picture.fit(cell, style, bare)
        layout = (picture.lay_out_bare if bare else picture.lay_out)(cell, style, view)
        picture.paint(painter, layout)
        picture.paint_grips(painter, layout)
