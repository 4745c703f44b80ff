"""The singular value decomposition of a table or a picture, and its best approximation of rank k."""

import math
from dataclasses import replace
from typing import Annotated, get_args

import numpy as np

from engine.algorithms.decomposition.svd import Singular, dense_svd, left_over
from engine.arrays import Floats, Ints
from engine.data.encoding import Encoder
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.runtime.lesson import Lesson, Preset
from engine.runtime.parameters import Integer
from engine.runtime.reporting import inform
from engine.stages import prepare
from engine.stages.canvas import Canvas, canvas
from engine.stages.prepare import PREPARATION, Prepared, Scale, number_column, refuse_above
from engine.text import _
from engine.views import Fact, Plot, Shades, Sheet, Worked, tex
from engine.views.marks import Values
from engine.views.matrix import matrix_plot
from engine.views.spectrum import loss_plot, spectrum_plot

MOST_WORK = 2 * 10**10  # long side times short side squared
LOPSIDED = 100  # times the median range of a column

Scaling = Annotated[
    str | None,
    replace(
        get_args(Scale)[1],
        help=_("Automatic leaves the matrix as it is, unless one column's range is 100 times the usual."),
        auto=lambda scale: scale,
    ),
]
Rank = Annotated[
    int,
    Integer(
        _("Rank k"),
        _("How many singular values to keep."),
        low=1,
        high=40,
        maximum=10_000,
        span=lambda singular: (1, len(singular.values)),
    ),
]


def scale(features: tuple[Column, ...], used_rows: Ints, *, scale: Scaling = None) -> str:
    """The matrix as it is, unless one column's units would drown the rest."""
    if scale is not None:
        return scale
    ranges = np.ptp(Encoder.fit(features, used_rows, "none").transform(features, used_rows), axis=0)
    return "standard" if 0 < LOPSIDED * np.median(ranges) < ranges.max() else "none"


def points(features: tuple[Column, ...], used_rows: Ints, scale: str) -> Prepared:
    return prepare.points(features, used_rows, scale=scale)


def singular(points: Prepared) -> Singular:
    n, d = points.x.shape
    refuse_above(MOST_WORK // d**2 if d**3 <= MOST_WORK else math.isqrt(MOST_WORK // d), n)
    if not points.x.any():
        raise InputError(_("Every value is 0, so there is nothing to decompose. Choose other features."))
    return dense_svd(points.x)


def kept(singular: Singular, *, k: Rank = 2) -> Singular:
    if k > len(singular.values):
        inform(_("all {count} singular values kept", count=len(singular.values)))
    return singular.first(k)


def errors(singular: Singular) -> Floats:
    """The Frobenius norm of what rank 0, 1, 2 ... leaves out."""
    squares = singular.values**2
    return np.sqrt(left_over(squares, squares.sum()))


def rebuilt(kept: Singular, canvas: Canvas) -> Floats:
    return kept.left[canvas.places] * kept.values @ kept.right.T


def approximation(kept: Singular, canvas: Canvas, rebuilt: Floats) -> Plot:
    return canvas.draw(_("Approximation of rank {k}", k=len(kept.values)), rebuilt)


def original(canvas: Canvas) -> Plot:
    return canvas.draw(_("The matrix A"), canvas.values)


def strengths(singular: Singular, kept: Singular) -> Plot:
    return spectrum_plot(
        _("S: singular values"), _("Layer"), _("Singular value"), singular.values, len(kept.values)
    )


def left_vectors(kept: Singular, canvas: Canvas) -> Plot:
    shades = Shades(kept.left[canvas.places].round(6), _("value"), "diverging")
    return canvas.grid(_("U: patterns down the rows"), shades, [f"u{i + 1}" for i in range(len(kept.values))])


def right_vectors(kept: Singular, canvas: Canvas) -> Plot:
    shades, names = (
        Shades(kept.right.T.round(6), _("value"), "diverging"),
        [f"v{i + 1}" for i in range(len(kept.values))],
    )
    return matrix_plot(_("V: patterns across the columns"), shades, names, canvas.column_names)


def error(kept: Singular, errors: Floats) -> Plot:
    return loss_plot(
        _("Error against rank"),
        _("Rank k"),
        _("Relative error (%)"),
        100 * errors / errors[0],
        len(kept.values),
    )


def findings(points: Prepared, singular: Singular, kept: Singular, errors: Floats) -> list[Fact]:
    k = len(kept.values)
    relative, stored = float(errors[k] / errors[0]), k * (sum(points.x.shape) + 1) / points.x.size
    summary = _(
        "Rank {k} needs {stored:.0%} as many numbers as the matrix, and is off by {error:.1%}.",
        k=k,
        stored=stored,
        error=relative,
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("singular_values", _("Singular values"), singular.values),
        Fact("rank", _("Rank of the matrix"), singular.rank),
        Fact("error", _("Error (Frobenius norm)"), float(errors[k])),
        Fact("relative_error", _("Relative error"), relative),
        Fact("storage_share", _("Share of the numbers stored"), stored),
    ]


def value_sheet(singular: Singular, errors: Floats) -> Sheet:
    ranks = np.arange(1, len(errors))
    columns: dict[str, Values] = {
        _("Rank k"): ranks,
        _("Singular value"): singular.values,
        _("Relative error"): errors[1:] / errors[0],
    }
    return Sheet(columns, picks={"k": ranks})


def working(points: Prepared, kept: Singular, errors: Floats) -> list[Worked]:
    (n, d), k = points.x.shape, len(kept.values)
    return [
        Worked(
            _("The best matrix of rank k"),
            r"A_k = U_k S_k V_k^T",
            rf"({n} \times {k})({k} \times {k})({k} \times {d})",
        ),
        Worked(
            _("Its error comes from the values left out"),
            r"|A - A_k| = \sqrt{\sigma_{k+1}^2 + \sigma_{k+2}^2 + \ldots}",
            rf"\sqrt{{{tex(errors[k] ** 2)}}} = {tex(errors[k])}",
        ),
        Worked(
            _("Numbers to store, against the whole matrix"),
            r"\frac{k (n + d + 1)}{n d}",
            rf"\frac{{{k * (n + d + 1)}}}{{{n * d}}} = {tex(k * (n + d + 1) / (n * d), 3)}",
        ),
    ]


def per_row(table: Table, points: Prepared, kept: Singular) -> list[Column]:
    return [
        number_column(f"SV{i + 1}", scores, points.rows, len(table)) for i, scores in enumerate(kept.scores.T)
    ]


LESSON = Lesson(
    "svd",
    stages=[*PREPARATION, scale, points, singular, kept, errors, canvas, rebuilt],
    plots={
        _("Rank k"): approximation,
        _("Matrix A"): original,
        "S": strengths,
        "U": left_vectors,
        "V": right_vectors,
        _("Relative error"): error,
    },
    facts=[findings],
    working=working,
    sheets={_("Singular values"): value_sheet},
    rows=per_row,
    example=Source("picture"),
    example_settings={"k": 8, "as_picture": True},
    main=("k",),
    presets=[
        Preset(
            "rank-one",
            _("Rank 1"),
            _("One column times one row: every line is the same pattern, only brighter or darker."),
            {"k": 1},
        ),
        Preset(
            "compression",
            _("A good likeness"),
            _("Rank 20 stores under 40% of the numbers and is off by less than 5%."),
            {"k": 20},
        ),
        Preset(
            "noise",
            _("Filter out noise"),
            _("Noise spreads over all singular values, so rank 10 is nearer the clean picture than A is."),
            {"k": 10},
            Source("picture", {"noise": 40}),
        ),
        Preset(
            "table",
            _("A table of measurements"),
            _("Two patterns rebuild all four measurements of 150 flowers to within 5%."),
            {"k": 2},
            Source("iris"),
        ),
    ],
)
