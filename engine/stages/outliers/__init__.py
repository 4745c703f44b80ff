"""The report that the four outlier lessons share.

A lesson supplies the stages `scoring` and `verdict`, and `sketch` for what it draws on the map. It adds
`SCORING` to its stages, and lists the plots of `outliers.plots` and the facts and sheet of `outliers.report`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from engine.algorithms.anomalies.ranking import precision_at
from engine.algorithms.evaluation.roc import Roc, roc_curve
from engine.arrays import Bools, Floats, Ints
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.runtime.parameters import Choice, Number
from engine.runtime.reporting import warn
from engine.stages import plane as planes
from engine.stages.naming import has_telling_labels
from engine.stages.neighbours import chosen_place
from engine.stages.prepare import PREPARATION, Prepared
from engine.text import _, listing
from engine.views import Axis, tex
from engine.views.scatter import MOST_GROUPS, Plane

OUTLIER_WORDS = ("outlier", "anomaly", "abnormal", "fraud", "noise", "异常")
RARE = 0.15  # past this share, outliers are no longer far outnumbered


@dataclass(frozen=True)
class Scoring:
    """Higher is more unusual, and nothing is below 0. Points are in the scaled features."""

    label: str
    values: Floats
    at: Callable[[Floats], Floats]  # the scores of new points
    usual: Callable[[Ints], Floats]  # for some of the rows, the point that each is judged against
    blame: Callable[[Floats], Floats] | None = None  # each feature's part; default: its squared gap from that


@dataclass(frozen=True)
class Verdict:
    cut: float
    flagged: Bools
    parameter: str  # what a drag of the cut-off writes: a score, or for "top" a number of rows

    @classmethod
    def above(cls, cut: float, scoring: Scoring, parameter: str = "cutoff") -> "Verdict":
        flagged = scoring.values > cut
        if flagged.mean() > RARE and flagged.sum() > 3:
            rare = len(flagged) // 20 if parameter == "top" else float(np.quantile(scoring.values, 0.95))
            warn(
                _("{share:.0%} of the rows are flagged, but outliers should be rare.", share=flagged.mean()),
                Fix(_("Flag the top 5%"), {parameter: rare}),
            )
        return cls(cut, flagged, parameter)

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.flagged))

    def compared(self, score: float) -> str:
        """A score against the cut-off, for a formula."""
        return f"{tex(score, 3)} {'>' if score > self.cut else '≤'} {tex(self.cut, 3)}"


def cutoff_kind(label: str, help: str, when: Callable[..., bool] | None = None) -> Number:
    return Number(
        label, help, low=0, high=10, maximum=1e150, when=when,
        span=lambda scoring: (0.0, float(f"{1.06 * scoring.values.max():.2g}") or 1.0),
        auto=lambda verdict: verdict.cut,
    )  # fmt: skip


def ranking(scoring: Scoring) -> Ints:
    """Most unusual first; of equal scores, the earlier row."""
    return np.argsort(-scoring.values, kind="stable")


def focus(ranking: Ints, chosen_place: int) -> int:
    """The row that is explained: the selected one, else the most unusual."""
    return chosen_place if chosen_place >= 0 else int(ranking[0])


def dates(table: Table, points: Prepared) -> Column | None:
    """The first column that dates every row in use."""
    dated = (column for column in table.columns if column.type == "datetime")
    return next((column for column in dated if not column.missing[points.rows].any()), None)


def row_name(table: Table, dates: Column | None) -> Callable[[int], str]:
    """What to call the row at a table position: its label, else its date, else its number.

    A label that keeps repeating, such as a time of day, follows the date.
    """
    if dates is None or has_telling_labels(table):
        return table.row_name
    return (
        (lambda row: f"{dates.text(row)} {table.row_name(row)}") if table.with_role("label") else dates.text
    )


def plane(
    points: Prepared, dates: Column | None, *, x_axis: planes.XAxis = None, y_axis: planes.YAxis = None
) -> Plane:
    """A single feature is drawn against the date, or else the row number."""
    drawn = planes.plane(points, x_axis=x_axis, y_axis=y_axis)
    if points.x.shape[1] > 1:
        return drawn
    along = points.rows + 1.0 if dates is None else dates.values[points.rows]
    return replace(
        drawn,
        x_axis=Axis(_("Row"), integer=True) if dates is None else Axis(dates.name, dates=True),
        y_axis=drawn.x_axis,
        xy=np.column_stack([along, drawn.xy[:, 0]]),
        weights=drawn.weights[:, ::-1],
        offset=drawn.offset[::-1],
    )


@dataclass(frozen=True)
class Truth:
    """The labels, which the scores never saw."""

    level: str
    known: Bools
    is_outlier: Bools


def levels(points: Prepared, target: Column | None) -> tuple[str, ...]:
    return target.categories(points.rows)[1] if target is not None and target.has_at_most(MOST_GROUPS) else ()


OutlierClass = Annotated[
    str | None,
    Choice(
        _("Outlier class"),
        _("The value of the target that marks known outliers. It only judges the scores."),
        options=lambda levels: levels,
        matters=lambda levels: len(levels) > 1,
        auto=lambda truth: truth.level if truth else None,
    ),
]


def truth(
    points: Prepared, target: Column | None, levels: tuple[str, ...], *, positive: OutlierClass = None
) -> Truth | None:
    """The class that was named; else one called an outlier; else the rare one of two."""
    if positive is not None and positive not in levels:
        raise InputError(
            _(
                "The target has no class “{name}”. Its classes are: {names}.",
                name=positive,
                names=listing(levels),
            ),
            Fix(_("Choose the class automatically"), {"positive": None}),
        )
    if target is None or len(levels) < 2:
        return None
    codes = target.categories(points.rows)[0]
    shares = np.bincount(codes[codes >= 0]) / np.count_nonzero(codes >= 0)
    rare = levels[shares.argmin()] if len(levels) == 2 and shares.min() <= RARE else None
    level = positive or next((name for name in levels if name.lower() in OUTLIER_WORDS), rare)
    return None if level is None else Truth(level, codes >= 0, codes == levels.index(level))


@dataclass(frozen=True)
class Judgement:
    roc: Roc
    n: int  # the true outliers
    precision_at_n: float


def judgement(scoring: Scoring, truth: Truth | None) -> Judgement | None:
    if truth is None:
        return None
    scores, is_outlier = scoring.values[truth.known], truth.is_outlier[truth.known]
    n = int(is_outlier.sum())
    return Judgement(roc_curve(scores, is_outlier), n, precision_at(scores, is_outlier, n))


SCORING = (*PREPARATION, dates, row_name, plane, ranking, chosen_place, focus, levels, truth, judgement)
