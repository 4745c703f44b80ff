"""The outlier lessons in words and tables: facts, the ranked rows with their reasons, per-row results."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.table import Column, Table
from engine.runtime.lesson import Function
from engine.stages.outliers import Judgement, Scoring, Truth, Verdict
from engine.stages.prepare import Prepared, class_column, number_column
from engine.text import _, listing
from engine.views import Fact, Sheet, figure, telling_digits
from engine.views.marks import Values

LISTED = (100, 2000)  # the ranked table holds the flagged rows, within these bounds
NAMES_ROOM = 40  # characters in the summary line
MOST_REASONS = 3
MINOR_BLAME = 0.25  # of the leading feature's


@dataclass(frozen=True)
class Reasons:
    """Why some rows score as they do."""

    points: Prepared
    places: Ints
    usual: Floats  # (rows, encoded features), in the data's units
    shares: Floats  # (rows, columns): each column's share of the blame

    @classmethod
    def of(cls, points: Prepared, scoring: Scoring, places: Ints) -> "Reasons":
        x, usual, encoder = points.x[places], scoring.usual(places), points.encoder
        blame = scoring.blame(x) if scoring.blame else (x - usual) ** 2
        blame = np.add.reduceat(blame, np.searchsorted(encoder.origin, np.arange(len(encoder.parts))), axis=1)
        total = blame.sum(axis=1, keepdims=True)
        return cls(points, places, encoder.to_units(usual), blame / np.where(total > 0, total, 1.0))

    def describe(self, line: int, index: int) -> str:
        """One row's value in one column, beside the usual value."""
        encoder = self.points.encoder
        column, row = encoder.parts[index].column, self.points.rows[self.places[line]]
        digits = telling_digits(column.extent) if column.is_numeric else 0
        value = figure(column.values[row], digits + 1) if digits else column.text(row)
        if column.values[row] < 0 if column.is_coded else np.isnan(column.values[row]):
            return _("{name} missing, filled in", name=column.name)
        if column.type == "nominal":
            return f"{column.name} = {value}"
        usual = self.usual[line, np.searchsorted(encoder.origin, index)]
        shown = figure(usual, digits) if digits else column.value_text(round(usual))
        return _("{name} = {value} (usual: {usual})", name=column.name, value=value, usual=shown)

    def leading(self, line: int) -> str:
        shares = self.shares[line]
        first = np.argsort(-shares, kind="stable")[:MOST_REASONS].tolist()
        return listing(
            self.describe(line, index) for index in first if shares[index] > MINOR_BLAME * shares.max()
        )


def outlier_facts(
    points: Prepared, row_name: Callable[[int], str], scoring: Scoring, ranking: Ints, verdict: Verdict
) -> list[Fact]:
    flagged = points.rows[ranking[: verdict.count]]
    words = {"count": verdict.count, "rows": len(points), "cut": figure(verdict.cut, 3)}
    if verdict.count:
        first = [row_name(row) for row in flagged[:3].tolist()]
        names = listing(first) if sum(map(len, first)) <= NAMES_ROOM else first[0]
        summary = _(
            "Flagged above {cut}: {count:,} of {rows:,} rows. Most unusual: {names}.",
            **words,
            names=names,
        )
    else:
        summary = _("None of the {rows:,} rows scores above {cut}.", **words)
    return [
        Fact("summary", _("Summary"), summary),
        Fact("outliers", _("Rows flagged"), verdict.count),
        Fact("cutoff", _("Cut-off"), verdict.cut),
        Fact("highest_score", _("Highest score"), scoring.values[ranking[0]]),
        Fact("outlier_rows", _("Their row numbers"), flagged + 1),
    ]


def label_facts(verdict: Verdict, truth: Truth | None, judgement: Judgement | None) -> list[Fact]:
    if truth is None or judgement is None:
        return []
    hits = truth.is_outlier[verdict.flagged & truth.known]
    return [
        Fact("auc", _("AUC for finding “{level}”", level=truth.level), judgement.roc.auc),
        Fact("precision_at_n", _("Precision at n = {n:,}", n=judgement.n), judgement.precision_at_n),
        Fact("precision", _("Flagged rows that are true outliers"), hits.mean() if len(hits) else np.nan),
        Fact("recall", _("True outliers that are flagged"), hits.sum() / judgement.n),
    ]


def ranked_sheet(
    points: Prepared,
    target: Column | None,
    dates: Column | None,
    table: Table,
    scoring: Scoring,
    ranking: Ints,
    verdict: Verdict,
) -> Sheet:
    places = ranking[: np.clip(verdict.count, *LISTED)]
    rows, reasons = points.rows[places], Reasons.of(points, scoring, places)
    columns: dict[str, Values] = {_("Rank"): np.arange(1, len(rows) + 1), _("Row"): rows + 1}
    columns[_("Score")] = scoring.values[places]
    for column in filter(None, (*table.with_role("label")[:1], dates, target)):
        heading = f"{column.name} "  # the space keeps it from replacing one of ours
        columns[heading] = [column.text(row)[:60] for row in rows.tolist()]
    columns[_("Verdict")] = [_("outlier") if flagged else "" for flagged in verdict.flagged[places]]
    columns[_("What makes it unusual")] = [reasons.leading(line) for line in range(len(rows))]
    caption = _(
        "The {count:,} highest scores of {rows:,}. Click a line to see it explained.",
        count=len(rows),
        rows=len(points),
    )
    return Sheet(columns, caption=caption, rows=rows)


def outlier_rows(
    table: Table, points: Prepared, scoring: Scoring, ranking: Ints, verdict: Verdict
) -> list[Column]:
    return [
        number_column("score", scoring.values, points.rows, len(table)),
        number_column("rank", np.arange(1.0, len(points) + 1), points.rows[ranking], len(table)),
        class_column("outlier", verdict.flagged.astype(int), ("no", "yes"), points.rows, len(table)),
    ]


OUTLIER_SHEETS: dict[str, Function] = {_("Ranked rows"): ranked_sheet}
