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
from workbench.exports.subject import Film, Subject, left_out, step_caption
from workbench.language import tr
from workbench.plots.frame import View, view_of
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
            remarks.append(left_out(figure(value), error.message))
            continue
        label, words = stated_parameters(changed)[film.parameter]
        yield changed, _("{label}: {value}", label=label, value=words), index / len(film.values)


class _Stage:
    """Where the frames are drawn. Their axes hold still, as far as they mean the same."""

    def __init__(self, film: Film, plots: Sequence[Plot], zoom: Viewport | None) -> None:
        self.film = film
        ratio = max(film.width / DRAWN_WIDTH, 1.0)
        self.size = QRectF(0, 0, film.width / ratio, film.height / ratio - CAPTION_HEIGHT)
        self.style = Style.suiting(LIGHT, self.size.width(), self.size.height(), ratio)
        self.views: list[View] = []
        self.room = self.size
        for plot in plots:
            checkpoint()
            picture = Picture(plot, LIGHT)
            self.views.append((zoom and view_of(plot, zoom)) or picture.fit(self.size, self.style))
            self.room = picture.lay_out(self.size, self.style, self.views[-1], self.room).room
        axes = [(axis.label, axis.log, list(axis.names or ())) for plot in plots for axis in (plot.x, plot.y)]
        if axes == axes[:2] * len(plots):
            low, high = np.min(self.views, 0)[:, 0].tolist(), np.max(self.views, 0)[:, 1].tolist()
            self.views = [((low[0], high[0]), (low[1], high[1]))] * len(plots)

    def frame(self, plot: Plot, view: View, caption: str) -> Image.Image:
        pixels, width = (self.film.width, self.film.height), self.size.width()
        image, picture = QImage(*pixels, QImage.Format.Format_RGBX8888), Picture(plot, LIGHT)
        image.fill(QColor(LIGHT.paper))
        with QPainter(image) as painter:
            painter.scale(self.style.ratio, self.style.ratio)
            layout = picture.lay_out(self.size, self.style, view, self.room)
            picture.paint(painter, layout)
            picture.paint_grips(painter, layout)
            painter.setPen(QColor(LIGHT.ink))
            lines = CAPTION.wrap(tr(caption), width - 16, 2)
            top = self.size.height() + (CAPTION_HEIGHT - len(lines) * CAPTION.height) / 2
            for index, line in enumerate(lines):
                CAPTION.draw(painter, line, width / 2, top + (index + 0.5) * CAPTION.height, 0.5)
        colours = Image.frombytes("RGB", pixels, bytes(image.constBits()), "raw", "RGBX")
        # This method keeps the paper white, and the colours of small marks.
        return colours.quantize(method=Image.Quantize.MAXCOVERAGE)


def animation(subject: Subject, film: Film, *, path: Path, language: str) -> list[str]:
    prepare_to_draw(language)
    run, remarks, shots = replace(subject.run(), step=None), list[str](), []
    for each, caption, done in _values(run, film, remarks) if film.parameter else _steps(run, remarks):
        checkpoint(done / 2)
        if plot := subject.plot(each, film.title):
            shots.append((plot, caption))
        else:
            remarks.append(left_out(caption, _("It has no such plot.")))
    if not shots:
        raise InputError(remarks[0])
    stage = _Stage(film, [plot for plot, _caption in shots], subject.view.viewports.get(film.title))
    frames: list[Image.Image] = []
    for (plot, caption), view in zip(shots, stage.views, strict=True):
        checkpoint(0.5 + len(frames) / len(shots) / 2)
        frames.append(stage.frame(plot, view, caption))
    durations = [*[film.frame_ms] * (len(frames) - 1), max(film.frame_ms, LAST_FRAME_MS)]
    with replacing(path) as stream:
        frames[0].save(stream, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return remarks
