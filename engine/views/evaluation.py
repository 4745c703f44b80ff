"""Confusion matrices, ROC curves and error rates."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from engine.algorithms.evaluation.confusion import Confusion
from engine.algorithms.evaluation.roc import Roc
from engine.arrays import Ints
from engine.text import _
from engine.views.handles import Handle
from engine.views.marks import Bars, Groups, Image, Labels, Lines, Mark, Members, Points, hue
from engine.views.plot import Axis, Plot

RATE_LIMITS = (-0.02, 1.02)
MOST_NAMED_CLASSES = 4


def legend_names(classes: Sequence[str]) -> Sequence[str]:
    """The classes, if a small plot has room for their legend. The main plot has the same colours."""
    return classes if len(classes) <= MOST_NAMED_CLASSES else ()


def confusion_marks(
    actual: Ints, answers: Mapping[float, Ints], rows: Ints | None, classes: Sequence[str]
) -> list[Mark]:
    """A matrix for each `left: predicted`. Its cell (predicted, actual) is at (left + predicted, actual)."""
    size = len(classes)
    down, across = np.divmod(np.arange(size * size), size)
    names = np.array(classes)
    marks: list[Mark] = []
    written = []
    for left, predicted in answers.items():
        counts = Confusion.of(actual, predicted, size).counts
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        cells = Image(
            (left - 0.5, left + size - 0.5, -0.5, size - 0.5),
            colour=Groups(1 - np.eye(size, dtype=np.int16), palette="series"),
            strength=np.where(counts > 0, 0.12 + 0.88 * shares, 0.0),
            opacity=0.55,
            rows=None if rows is None else Members.by_code(actual * size + predicted, rows, size * size),
            details={
                _("Actual class"): names[down],
                _("Predicted class"): names[across],
                _("Rows"): counts.ravel(),
                _("Share of the actual class"): shares.ravel(),
            },
        )
        marks.append(cells)
        shown = (counts.ravel() > 0) | (size <= 4)
        written.append(np.array([left + across, down, counts.ravel()])[:, shown])
    x, y, totals = np.hstack(written)  # one mark, so that all the matrices share a size of type
    texts = [f"{count:,.0f}" for count in totals]
    return [*marks, Labels(x, y, texts, scale=1.15, room=(0.95, 0.95), together=True)]


def actual_axis(classes: Sequence[str]) -> Axis:
    return Axis(_("Actual class"), names=classes, limits=(-0.5, len(classes) - 0.5), reverse=True)


def confusion_plot(
    actual: Ints, predicted: Ints, rows: Ints | None, classes: Sequence[str], caption: str
) -> Plot:
    across = Axis(_("Predicted class"), names=classes, limits=(-0.5, len(classes) - 0.5))
    marks = confusion_marks(actual, {0.0: predicted}, rows, classes)
    return Plot(_("Confusion matrix"), across, actual_axis(classes), marks, caption=caption)


def roc_line(roc: Roc, **style: Any) -> Lines:
    drawn = roc.outline()
    return Lines(roc.fpr[drawn], roc.tpr[drawn], details={_("Threshold"): roc.thresholds[drawn]}, **style)


def roc_plot(marks: Sequence[Mark], caption: str, handles: Sequence[Handle] = ()) -> Plot:
    """Curves from `roc_line`, over the diagonal of guessing."""
    return Plot(
        _("ROC curve"),
        Axis(_("False positive rate"), limits=RATE_LIMITS),
        Axis(_("True positive rate"), limits=RATE_LIMITS),
        [Lines([0, 1], [0, 1], colour="muted", dash="dashed", width=1), *marks],
        handles,
        caption=caption,
    )


def error_bars(
    title: str, names: Sequence[str], heights: Sequence[float], caption: str = "", dots: Sequence[float] = ()
) -> Plot:
    """The training error, the error on other rows with its `dots`, and one to compare them with."""
    tops = [heights[0], max([heights[1], *dots]), heights[2]]
    colours = hue("series", 0), hue("series", 1), "muted"
    marks = [
        *(
            Bars([at - 0.35], [at + 0.35], 0.0, [heights[at]], colour=colours[at], opacity=0.7)
            for at in range(3)
        ),
        Points(1 + np.linspace(-0.2, 0.2, len(dots)), dots, colour="ink", size=5),
        Labels([0, 1, 2], tops, [f"{height:.1%}" for height in heights], anchor="above"),
    ]
    up = Axis(_("Error rate"), limits=(0, 1.3 * max(*tops, 0.01)))
    return Plot(title, Axis(names=names, limits=(-0.6, 2.6)), up, marks, caption=caption)
