"""How mixed a node is, and how much a split on one column helps."""

from typing import Annotated

import numpy as np

from engine.algorithms.trees.splits import MOST_PARTITIONED, Splits, impurity
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.errors import Fix, InputError
from engine.learners import Task
from engine.learners.tree import CRITERIA, Criterion, Split
from engine.runtime.lesson import Lazy, Lesson, Preset
from engine.runtime.parameters import Choice, Integer, Number
from engine.runtime.reporting import checkpoint, inform
from engine.stages.columns import features, require_finite, target
from engine.stages.prepare import class_column, refuse_above
from engine.stages.splits import Candidates, split_working
from engine.stages.task import class_task
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    Fact,
    Groups,
    Labels,
    LineHandle,
    Lines,
    Members,
    Plot,
    Points,
    Sheet,
    Worked,
    hue,
)
from engine.views.marks import Values

MOST_CELLS = 5_000_000  # rows times classes
MOST_CATEGORIES = 300
MOST_LISTED = 2000
MOST_STAIRS = 20_000  # more are each far narrower than a pixel
MOST_BARS = 12

COLUMN = Choice(
    _("Column"),
    _("The column to split on. By default, the one that a tree would choose."),
    options=lambda task: [each.name for each in task.features],
    auto=lambda candidates: candidates.column.name,
)
THRESHOLD = Number(
    _("Threshold"),
    _("The v in the test A < v, for a numeric or ordinal column. Empty takes the best."),
    low=0, high=1, minimum=-1e100, maximum=1e100,
    matters=lambda candidates: candidates.by_threshold,
    span=lambda candidates: (float(candidates.values[0]), float(candidates.values[-1])),
    auto=lambda candidates, chosen: float(candidates.thresholds[chosen]) if candidates.by_threshold else None,
)  # fmt: skip
PARTITION = Integer(
    _("Partition number"),
    _("Which two-way partition of a nominal column to show. Clicking one chooses it."),
    low=1, high=2 ** (MOST_PARTITIONED - 1), maximum=10**6, advanced=True,
    matters=lambda candidates: candidates.sides is not None,
)  # fmt: skip
WEIGHTED = _("Weighted impurity")


def _candidates(task: Task, column: Column, criterion: str, split: str) -> Candidates | None:
    refuse_above(MOST_CELLS // len(task.classes), len(task))
    if column.type == "text" or (column.is_coded and not column.has_at_most(MOST_CATEGORIES)):
        raise InputError(
            _("“{name}” has too many categories to list its splits. Leave it out.", name=column.name)
        )
    return Candidates.of(task, column, criterion, split)


def ranking(task: Task, *, criterion: Criterion = "gini", split: Split = "binary") -> dict[str, Splits]:
    """Each column's best split, the winner first."""
    best = {}
    for done, column in enumerate(task.features):
        checkpoint(done / len(task.features))
        if found := _candidates(task, column, criterion, split):
            best[column.name] = Splits(
                found.splits.counts[[found.splits.best]], criterion, found.splits.known
            )
    if not best:
        raise InputError(_("Every feature has a single value, so there is nothing to split on."))
    merit = {
        name: (each.gain_ratio if criterion == "gain_ratio" else each.gain)[0] for name, each in best.items()
    }
    return {name: best[name] for name in sorted(best, key=lambda name: -round(merit[name], 12))}


def candidates(
    table: Table,
    task: Task,
    ranking: Lazy[dict[str, Splits]],
    *,
    column: Annotated[str | None, COLUMN] = None,
    criterion: str,
    split: str,
) -> Candidates:
    chosen = table[next(iter(ranking())) if column is None else column]
    require_finite(chosen)
    found = _candidates(task, chosen, criterion, split)
    if found is None:
        raise InputError(
            _("“{name}” has a single value, so it cannot split the rows.", name=chosen.name),
            Fix(_("Use the best column"), {"column": None}),
        )
    if found.splits.known < 1:
        inform(_("gain scaled by the {share:.0%} of rows with a value", share=found.splits.known))
    if found.sides is not None and len(found.values) > MOST_PARTITIONED:
        inform(_("not every partition tried: {names}", names=chosen.name))
    return found


def chosen(
    candidates: Candidates,
    *,
    threshold: Annotated[float | None, THRESHOLD] = None,
    partition: Annotated[int | None, PARTITION] = None,
) -> int:
    if candidates.by_threshold and threshold is not None:
        if not candidates.values[0] <= threshold <= candidates.values[-1]:
            inform(_("the threshold is outside this column, so the best is shown"))
            return candidates.splits.best
        return max(int(np.searchsorted(candidates.values, threshold)) - 1, 0)
    if not candidates.by_threshold and partition is not None and partition <= len(candidates.splits):
        return partition - 1
    return candidates.splits.best


def _along(candidates: Candidates, chosen: int, threshold: float | None) -> tuple[Axis, LineHandle]:
    column, (low, high) = candidates.column, candidates.values[[0, -1]].tolist()
    at = (
        threshold
        if threshold is not None and low <= threshold <= high
        else float(candidates.thresholds[chosen])
    )
    names = list(column.levels) if column.is_coded else None
    margin = 0.2 * (high - low)
    axis = Axis(
        column.name, limits=(low - margin, high + margin), names=names, dates=column.type == "datetime"
    )
    return axis, LineHandle("threshold", "x", at, limits=(low, high), also={"column": column.name})


def _known(task: Task, candidates: Candidates) -> Task:
    return task.take(np.flatnonzero(~candidates.column.missing[task.rows]))


def the_split(task: Task, candidates: Candidates, chosen: int, *, threshold: float | None) -> Plot:
    known, counts, column = _known(task, candidates), candidates.splits.counts[chosen], candidates.column
    values, classes = column.values[known.rows], len(task.classes)
    mess, title = impurity(counts, candidates.splits.criterion), _("Split on “{name}”", name=column.name)
    if candidates.by_threshold:
        axis, handle = _along(candidates, chosen, threshold)
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(known))
        dots = Points(values, known.y + jitter, colour=Groups(known.y), rows=known.rows)
        ends = candidates.values[[0, -1]] + np.array([-0.1, 0.1]) * np.ptp(candidates.values)
        tallies = Labels(
            np.repeat(ends, classes),
            np.tile(np.arange(classes), 2),
            [f"n={each:,}" for each in counts.ravel()],
            scale=0.9,
        )
        caption = _("Impurity {left:.3f} on the left, {right:.3f} on the right", left=mess[0], right=mess[1])
        down = Axis(task.target, names=task.classes, limits=(-0.5, classes - 0.5), reverse=True)
        return Plot(title, axis, down, [dots, tallies], [handle], caption=caption)
    branch, label = np.divmod(np.arange(counts.size), classes)
    tops, places = counts.cumsum(axis=1).ravel(), np.arange(len(counts))
    under = Members.by_code(candidates.branch_of(chosen, values) * classes + known.y, known.rows, counts.size)
    marks = [
        Bars(
            branch - 0.4,
            branch + 0.4,
            tops - counts.ravel(),
            tops,
            colour=Groups(label, [task.class_label(code) for code in range(classes)]),
            rows=under,
        ),
        Labels(places, counts.sum(axis=1), [f"{each:.2g}" for each in mess], anchor="above"),
    ]
    across = Axis(column.name, names=candidates.branch_names(chosen, most=8))
    up = Axis(_("Rows"), limits=(0, 1.2 * counts.sum(axis=1).max()), integer=True)
    return Plot(title, across, up, marks, caption=_("Above each branch: its impurity"))


def every_candidate(candidates: Candidates, chosen: int, *, threshold: float | None) -> Plot | None:
    splits, title = candidates.splits, _("Candidate splits")
    if candidates.by_threshold:
        axis, handle = _along(candidates, chosen, threshold)
        curve = Lines(candidates.thresholds, splits.after)
        if len(splits) <= MOST_STAIRS:
            curve = Lines(np.repeat(candidates.values, 2)[1:-1], np.repeat(splits.after, 2))
        best = Points(
            candidates.thresholds[[splits.best]], splits.after[[splits.best]], size=9, outlined=True
        )
        caption = _(
            "The best test is {name} {test}", name=candidates.column.name, test=candidates.name(splits.best)
        )
        return Plot(title, axis, Axis(WEIGHTED), [curve, best], [handle], caption=caption)
    if len(splits) == 1:
        return None
    shown = np.argsort(splits.after, kind="stable")[:MOST_BARS]
    places, colour = np.arange(len(shown)), Groups((shown == chosen) - 1, palette="series")
    bars = Bars(
        0, splits.after[shown], places - 0.4, places + 0.4, colour=colour, picks={"partition": shown + 1}
    )
    caption = _("Each against the rest. Click one.")
    down = Axis(names=[min(candidates.branch_names(each), key=len) for each in shown], reverse=True)
    return Plot(title, Axis(WEIGHTED), down, [bars], caption=caption)


def measures(task: Task, candidates: Candidates, chosen: int) -> Plot:
    p, counts = np.linspace(0, 1, 101), candidates.splits.counts[chosen]
    marks: list[Lines | Points] = [
        Lines(
            p, impurity(np.column_stack([p, 1 - p]), name), colour=hue("series", index), legend=CRITERIA[name]
        )
        for index, name in enumerate(("gini", "entropy", "error"))
    ]
    if len(task.classes) > 2:
        return Plot(_("Impurity of two classes"), Axis("p"), Axis(_("Impurity")), marks)
    for nodes, hollow in ((counts, False), (counts.sum(axis=0)[None], True)):
        at = nodes[:, 1] / nodes.sum(axis=1), impurity(nodes, candidates.splits.criterion)
        marks.append(Points(*at, colour="ink", size=12 if hollow else 8, hollow=hollow))
    across = Axis(_("p, the share of “{name}”", name=task.class_label(1)))
    return Plot(
        _("Impurity of two classes"),
        across,
        Axis(_("Impurity")),
        marks,
        caption=_("Ring: the node. Dots: its branches."),
    )


def columns_compared(ranking: dict[str, Splits]) -> Plot:
    names = list(ranking)[:MOST_BARS]
    places, blank = np.arange(len(names)), [None] * len(names)
    picks: dict[str, Values] = {"column": names, "threshold": blank, "partition": blank}
    gains, ratios = np.array([[ranking[name].gain[0], ranking[name].gain_ratio[0]] for name in names]).T
    marks = [
        Bars(0, gains, places - 0.4, places, colour=hue("series", 0), legend=_("Gain"), picks=picks),
        Bars(0, ratios, places, places + 0.4, colour=hue("series", 1), legend=_("Gain ratio"), picks=picks),
    ]
    return Plot(_("Each column's best split"), Axis(_("Gain")), Axis(names=names, reverse=True), marks)


def findings(candidates: Candidates, chosen: int) -> list[Fact]:
    splits = candidates.splits
    summary = _(
        "Splitting on “{name}” takes the impurity from {before:.3f} to {after:.3f}.",
        name=candidates.column.name,
        before=splits.before,
        after=splits.after[chosen],
    )
    return [
        Fact("summary", _("Summary"), summary),
        Fact("column", COLUMN.label, candidates.column.name),
        Fact(
            "threshold", THRESHOLD.label, candidates.thresholds[chosen] if candidates.by_threshold else np.nan
        ),
        Fact("impurity_before", _("Impurity of the node"), splits.before),
        Fact("impurity", WEIGHTED, splits.after[chosen]),
        Fact("gain", _("Gain"), splits.gain[chosen]),
        Fact("split_information", _("Split information"), splits.split_information[chosen]),
        Fact("gain_ratio", _("Gain ratio"), splits.gain_ratio[chosen]),
    ]


def _figures(splits: Splits) -> dict[str, np.ndarray]:
    return {
        WEIGHTED: splits.after,
        _("Gain"): splits.gain,
        _("Split information"): splits.split_information,
        _("Gain ratio"): splits.gain_ratio,
    }


def candidate_table(candidates: Candidates) -> Sheet:
    splits = candidates.splits
    shown = np.sort(np.argsort(splits.after, kind="stable")[:MOST_LISTED])
    columns: dict[str, Values] = {
        candidates.column.name: [candidates.name(each, MOST_PARTITIONED) for each in shown],
        **{label: values[shown] for label, values in _figures(splits).items()},
    }
    picks = (
        {"threshold": candidates.thresholds[shown]} if candidates.by_threshold else {"partition": shown + 1}
    )
    cut = _("The best {shown:,} of {count:,} splits", shown=len(shown), count=len(splits))
    return Sheet(
        columns, caption=cut if len(shown) < len(splits) else _("Click one to show it."), picks=picks
    )


def column_table(ranking: dict[str, Splits], *, criterion: str) -> Sheet:
    lines = [_figures(splits) for splits in ranking.values()]
    columns = {label: np.concatenate([line[label] for line in lines]) for label in lines[0]}
    return Sheet(
        {COLUMN.label: list(ranking), **columns}, caption=CRITERIA[criterion], picks={"column": list(ranking)}
    )


def branches(table: Table, task: Task, candidates: Candidates, chosen: int) -> list[Column]:
    rows = _known(task, candidates).rows
    branch = candidates.branch_of(chosen, candidates.column.values[rows])
    return [
        class_column("branch", branch, candidates.branch_names(chosen, MOST_CATEGORIES), rows, len(table))
    ]


def working(candidates: Candidates, chosen: int) -> list[Worked]:
    return split_working(candidates.splits, chosen)


LESSON = Lesson(
    "impurity",
    stages=[target, features, ("task", class_task), ranking, candidates, chosen],
    plots={
        _("The split"): the_split,
        _("Every split"): every_candidate,
        _("Impurity"): measures,
        _("Columns"): columns_compared,
    },
    facts=[findings],
    working=working,
    sheets={_("Every split"): candidate_table, _("Columns"): column_table},
    rows=branches,
    example=Source("loans", {"seed": 1}),
    example_settings={"column": "income"},
    presets=[
        Preset(
            "many-values",
            _("Gain favours many values"),
            _("The office says nothing about default, yet wins on gain: tiny branches are pure by luck."),
            {"column": None, "criterion": "entropy", "split": "multiway"},
            plots=(_("The split"), _("Columns")),
        ),
        Preset(
            "gain-ratio",
            _("Gain ratio corrects it"),
            _("Dividing by the split information charges for the many branches, and another column wins."),
            {"column": None, "criterion": "gain_ratio", "split": "multiway"},
            plots=(_("Columns"), _("The split")),
        ),
        Preset(
            "partitions",
            _("Two-way partitions"),
            _("Three categories can be parted in three ways. An ordinal column would allow only two."),
            {"column": "marital status"},
            plots=(_("The split"), _("Every split")),
        ),
    ],
    main=("threshold", "column", "criterion", "split"),
    plots_shown=4,
)
