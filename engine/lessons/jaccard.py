"""Jaccard, simple matching and cosine: three ways to score the agreement of two binary rows."""

from typing import Annotated

import numpy as np

from engine.algorithms.statistics.binary import Matches
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.runtime.lesson import Lazy, Lesson, Preset
from engine.runtime.parameters import Choice, Integer, Words
from engine.stages.bits import Bits, presence, target, thresholds, typed_bits
from engine.stages.columns import features
from engine.stages.naming import brief_names
from engine.stages.observations import SOURCE, TYPED, source_of
from engine.text import _
from engine.views import (
    Axis,
    CurveHandle,
    Fact,
    Groups,
    Image,
    Labels,
    Lines,
    Mark,
    Plot,
    Shades,
    Worked,
    figure,
    hue,
    tex,
)
from engine.views.marks import Dash
from engine.views.matrix import cell_frame, matrix_plot

MOST_ROWS_SHOWN = 30
MOST_WRITTEN = 60
DASHES: tuple[Dash, ...] = ("solid", "solid", "dashed")  # cosine can lie on top of Jaccard
MEASURES = {"jaccard": _("Jaccard"), "simple_matching": _("Simple matching"), "cosine": _("Cosine")}
COUNTS = {
    "f11": _("In both"),
    "f10": _("Only in the first"),
    "f01": _("Only in the second"),
    "f00": _("In neither"),
}


def _row(label: str) -> Integer:
    return Integer(
        label, _("A row number. You can also click a cell of the matrix."), low=1, high=8, maximum=1e9,
        span=lambda table: (1, max(len(table), 1)), when=lambda source: source != TYPED,
    )  # fmt: skip


def _typed(label: str, example: str) -> Words:
    return Words(label, _("A row of 0s and 1s."), when=lambda source: source == TYPED, auto=lambda: example)


FIRST_BITS, SECOND_BITS = "1101000100", "1100100000"
FirstBits = Annotated[str | None, _typed(_("First row"), FIRST_BITS)]
SecondBits = Annotated[str | None, _typed(_("Second row"), SECOND_BITS)]
FirstRow = Annotated[int, _row(_("First row"))]
SecondRow = Annotated[int, _row(_("Second row"))]
ABSENT = Integer(
    _("Extra absences"),
    _("Imagine this many more attributes that no row has."),
    low=0,
    high=200,
    maximum=1e6,
)
MEASURE = Choice(
    _("Matrix shows"),
    _("The similarity drawn for all pairs of rows."),
    options=MEASURES,
    when=lambda source: source != TYPED,
)


def source(*, source: Annotated[str | None, SOURCE] = None, a: FirstBits = None, b: SecondBits = None) -> str:
    return source_of(source, a, b)


def bits(
    table: Table,
    source: str,
    features: Lazy[tuple[Column, ...]],
    thresholds: Lazy[dict[str, float]],
    *,
    first: FirstRow = 1,
    second: SecondRow = 2,
    a: str | None,
    b: str | None,
) -> Bits:
    if source == TYPED:
        return typed_bits(a or FIRST_BITS, b or SECOND_BITS)
    if max(first, second) > len(table):
        raise InputError(
            _("There is no row {row:,}: the table has {count:,}.", row=max(first, second), count=len(table))
        )
    rows = np.union1d(np.arange(min(len(table), MOST_ROWS_SHOWN)), [first - 1, second - 1])
    values, attributes = presence(features(), thresholds(), rows)
    i, j = np.searchsorted(rows, [first - 1, second - 1]).tolist()
    return Bits(values, attributes, brief_names(table, rows.tolist()), rows, (i, j))


def all_pairs(bits: Bits, *, absences: Annotated[int, ABSENT] = 0) -> Matches:
    matches = Matches.of(bits.values)
    return matches._replace(neither=matches.neither + absences)


def pair(bits: Bits, all_pairs: Matches) -> Matches:
    return Matches(*(int(counts[bits.pair]) for counts in all_pairs))


def side_by_side(bits: Bits, pair: Matches, *, absences: int) -> Plot:
    two = bits.values[list(bits.pair)].T
    kinds = 2 * ~two[:, 0] + ~two[:, 1]
    names = [
        _("{name}: {value}", name=name, value=count)
        for name, count in zip(COUNTS.values(), pair, strict=True)
    ]
    colour = Groups(
        np.column_stack([np.where(kinds == 3, -1, kinds)] * 2), names[:3], "series", rest=names[3]
    )
    marks: list[Mark] = [
        Image((-0.5, 1.5, -0.5, len(two) - 0.5), colour=colour, strength=np.where(two, 1.0, 0.3))
    ]
    if len(two) <= MOST_WRITTEN:
        y, x = np.divmod(np.arange(two.size), 2)
        marks.append(Labels(x, y, [str(int(bit)) for bit in two.ravel()], bold=True, room=(0.9, 1.0)))
    return Plot(
        _("The two rows, and the four counts"),
        Axis(names=[bits.names[row] for row in bits.pair], limits=(-0.5, 1.5)),
        Axis(names=bits.attributes, limits=(-0.5, len(two) - 0.5), reverse=True),
        marks,
        caption=_("{count:,} added absences are not drawn.", count=absences) if absences else "",
    )


def against_absences(pair: Matches, *, absences: int) -> Plot:
    added = np.unique(np.r_[np.arange(ABSENT.high + 1), np.linspace(0, absences, 100).round()]).astype(int)
    padded = pair._replace(neither=pair.neither + added - absences)
    curves = {name: np.broadcast_to(getattr(padded, name), added.shape) for name in MEASURES}
    return Plot(
        _("As shared absences are added"),
        Axis(_("Extra absences")),
        Axis(_("Similarity"), limits=(-0.03, 1.03)),
        [
            Lines(added, curves[name], colour=hue("class", index), legend=label, dash=DASHES[index])
            for index, (name, label) in enumerate(MEASURES.items())
        ],
        [
            CurveHandle(
                "absences", added, curves["simple_matching"], added, int(np.searchsorted(added, absences))
            )
        ],
    )


def matrix(
    table: Table, bits: Bits, all_pairs: Matches, *, measure: Annotated[str, MEASURE] = "jaccard"
) -> Plot | None:
    if bits.rows is None:
        return None
    (i, j), count = bits.pair, len(bits.rows)
    return matrix_plot(
        _("All pairs: {measure}", measure=MEASURES[measure]),
        Shades(getattr(all_pairs, measure), _("Similarity"), limits=(0, 1)),
        bits.names,
        bits.names,
        over=[cell_frame(i, j)],
        picks={"first": np.repeat(bits.rows + 1, count), "second": np.tile(bits.rows + 1, count)},
        caption=_("{shown} of {count:,} rows.", shown=count, count=len(table)) if count < len(table) else "",
    )


def findings(bits: Bits, pair: Matches) -> list[Fact]:
    scores = {name: float(getattr(pair, name)) for name in MEASURES}
    first, second = (bits.names[row] for row in bits.pair)
    summary = _(
        "Rows {first} and {second}: Jaccard {jaccard}, simple matching {simple_matching}, "
"cosine {cosine}.",
        first=first, second=second, **{name: figure(score, 3) for name, score in scores.items()},
    )  # fmt: skip
    return [
        Fact("summary", _("Summary"), summary),
        *(Fact(name, label, scores[name]) for name, label in MEASURES.items()),
        *(Fact(name, label, count) for (name, label), count in zip(COUNTS.items(), pair, strict=True)),
    ]


def working(pair: Matches) -> list[Worked]:
    both, first, second, neither = pair
    return [
        Worked(
            MEASURES["jaccard"],
            r"J = \frac{f_{11}}{f_{11} + f_{10} + f_{01}}",
            rf"\frac{{{both}}}{{{both} + {first} + {second}}} = {tex(pair.jaccard, 3)}",
        ),
        Worked(
            MEASURES["simple_matching"],
            r"\frac{f_{11} + f_{00}}{f_{11} + f_{10} + f_{01} + f_{00}}",
            rf"\frac{{{both} + {neither}}}{{{both} + {first} + {second} + {neither}}}"
            rf" = {tex(pair.simple_matching, 3)}",
        ),
        Worked(
            MEASURES["cosine"],
            r"\frac{f_{11}}{\sqrt{(f_{11} + f_{10})(f_{11} + f_{01})}}",
            rf"\frac{{{both}}}{{\sqrt{{{both + first} \cdot {both + second}}}}} = {tex(pair.cosine, 3)}",
        ),
    ]


LESSON = Lesson(
    "jaccard",
    stages=[source, target, features, thresholds, bits, all_pairs, pair],
    plots={_("Two rows"): side_by_side, _("Absences"): against_absences, _("All pairs"): matrix},
    facts=[findings],
    working=working,
    example=Source("baskets"),
    presets=[
        Preset(
            "absences",
            _("A bigger shop"),
            _(
                "With 200 more goods that neither bought, simple matching nears 1. Jaccard and cosine do "
                "not move."
            ),
            {"absences": 200, "measure": "simple_matching"},
            plots=("Absences", "Two rows", "All pairs"),
        ),
        Preset(
            "nothing-shared",
            _("Nothing in common"),
            _(
                "These two share no item, so Jaccard is 0, yet simple matching calls them more alike than "
                "not."
            ),
            {"first": 6, "second": 8},
        ),
    ],
    main=("absences", "first", "second", "measure"),
)
