"""A timeline, or a parameter moving through its values, as a GIF. It runs in the export worker."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from engine.errors import InputError
from engine.project.atomic import replacing
from engine.project.comparison import stated_parameters
from engine.runtime.reporting import checkpoint
from engine.runtime.runner import Run
from engine.runtime.sweeps import varied
from engine.text import _
from engine.views import Plot, Viewport, figure
from workbench.exports.jobs import prepare_to_draw
from workbench.exports.subject import Film, Subject, step_caption
from workbench.language import tr
from workbench.plots.figure import SCREEN_DPI, figure_image
from workbench.plots.frame import unflatten
from workbench.plots.picture import Picture
from workbench.plots.style import Lettering, Style
from workbench.theme import LIGHT

MOST_FRAMES = 120
LAST_FRAME_MS = 2000
DRAWN_WIDTH = 640  # a wider GIF is the same picture enlarged, so that it can be read from the back row
CAPTION = Lettering(15, bold=True)
CAPTION_HEIGHT = 44


def _steps(run: Run, remarks: list[str]) -> Iterator[tuple[Run, str, float]]:
    describe = run.lesson.timeline
    timeline = run.compute(describe) if describe else None
    if describe is None or timeline is None:
        raise InputError(_("There are no steps to play with these settings."))
    last = timeline.steps - 1
    if timeline.steps > MOST_FRAMES:
        remarks.append(_("It shows {shown} of the {steps:,} steps.", shown=MOST_FRAMES, steps=timeline.steps))
    for step in np.linspace(0, last, min(timeline.steps, MOST_FRAMES)).round().astype(int).tolist():
        stepped = replace(run, step=None if step == last else step)
        yield stepped, step_caption(step, stepped.compute(describe)), step / timeline.steps


def _values(run: Run, film: Film, remarks: list[str]) -> Iterator[tuple[Run, str, float]]:
    for index, value in enumerate(film.values):
        try:
            changed = varied(run, {film.parameter: value})
            changed.compute(run.lesson.facts[0])
        except InputError as error:
            remarks.append(_("“{title}” is left out. {reason}", title=figure(value), reason=error.message))
            continue
        label, words = stated_parameters(changed)[film.parameter]
        yield changed, _("{label}: {value}", label=label, value=words), index / len(film.values)


def _still_viewport(plots: Sequence[Plot], size: QRectF) -> Viewport | None:
    """One that shows every frame, if their axes mean the same."""
    axes = [(axis.label, axis.log, list(axis.names or ())) for plot in plots for axis in (plot.x, plot.y)]
    if axes != axes[:2] * len(plots):
        return None
    style = Style.suiting(LIGHT, size.width(), size.height(), 1.0, False)
    views = np.array([Picture(plot, LIGHT).fit(size, style) for plot in plots])
    low, high, x, y = views[:, :, 0].min(0), views[:, :, 1].max(0), plots[0].x, plots[0].y
    return Viewport(unflatten(x, low[0]), unflatten(x, high[0]), unflatten(y, low[1]), unflatten(y, high[1]))


def _frame(plot: Plot, caption: str, film: Film, size: QRectF, viewport: Viewport | None) -> Image.Image:
    width, height, ratio = int(size.width()), int(size.height()), film.width / size.width()
    frame = QImage(film.width, film.height, QImage.Format.Format_RGBX8888)
    frame.fill(QColor(LIGHT.paper))
    with QPainter(frame) as painter:
        painter.drawImage(
            0, 0, figure_image([plot], width, height, dpi=SCREEN_DPI * ratio, viewports=[viewport])
        )
        painter.scale(ratio, ratio)
        painter.setPen(QColor(LIGHT.ink))
        lines = CAPTION.wrap(tr(caption), width - 16, 2)
        for index, line in enumerate(lines):
            middle = height + CAPTION_HEIGHT / 2 + (index - (len(lines) - 1) / 2) * CAPTION.height
            CAPTION.draw(painter, line, width / 2, middle, 0.5)
    pixels = Image.frombytes("RGB", (film.width, film.height), bytes(frame.constBits()), "raw", "RGBX")
    # This method keeps the paper white, and the colours of small marks.
    return pixels.quantize(method=Image.Quantize.MAXCOVERAGE)


def animation(subject: Subject, film: Film, *, path: Path, language: str) -> list[str]:
    prepare_to_draw(language)
    run, remarks, shots = replace(subject.run(), step=None), list[str](), []
    for each, caption, done in _values(run, film, remarks) if film.parameter else _steps(run, remarks):
        checkpoint(done / 2)
        if plot := subject.plot(each, film.title):
            shots.append((plot, caption))
        else:
            remarks.append(
                _("“{title}” is left out. {reason}", title=caption, reason=_("It has no such plot."))
            )
    if not shots:
        raise InputError(remarks[0])
    width = min(film.width, DRAWN_WIDTH)
    size = QRectF(0, 0, width, film.height * width // film.width - CAPTION_HEIGHT)
    viewport = subject.view.viewports.get(film.title) or _still_viewport(
        [plot for plot, _words in shots], size
    )
    frames = []
    for plot, caption in shots:
        checkpoint(0.5 + len(frames) / len(shots) / 2)
        frames.append(_frame(plot, caption, film, size, viewport))
    durations = [*[film.frame_ms] * (len(frames) - 1), max(film.frame_ms, LAST_FRAME_MS)]
    with replacing(path) as stream:
        frames[0].save(stream, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return remarks
