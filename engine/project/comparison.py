"""Two runs side by side: what differs in their parameters, facts and rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Ints
from engine.data.table import Column
from engine.runtime.fields import Field, fields_of
from engine.runtime.parameters import Choice
from engine.runtime.runner import Run
from engine.text import _, listing
from engine.views import Fact, Groups, Plot, Sheet, figure, hue

ABSENT = "—"
LONGEST_COMPARED = 24  # letters; a longer fact would push the other side out of sight


@dataclass(frozen=True)
class Pair:
    """One per-row result of both runs, on the rows that their tables share."""

    pinned: Column
    live: Column
    rows: Ints  # positions in the live table


def full_labels(top: Field) -> dict[str, str]:
    """By path. Several learners may have parameters of the same name, so theirs say whose they are."""
    labels = {each.path: each.kind.label for each in top.flattened()}
    for item, fields in zip(top.value, top.inner, strict=False) if isinstance(top.value, list) else ():
        name = top.titles[item["id"]]
        labels |= {each.path: _("{fact} ({name})", fact=each.kind.label, name=name) for each in fields}
    return labels


def stated_parameters(run: Run, most: int = 6) -> dict[str, tuple[str, str]]:
    """Path: (label, value in words), for every parameter that applies."""

    def words(value: Any) -> str:
        if isinstance(value, dict):
            return field.titles[value["id"]]
        if isinstance(value, list):
            return listing(map(words, value), most)
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        options = field.kind.options if isinstance(field.kind, Choice) else {}
        return options.get(value, figure(value)) if isinstance(options, dict) else figure(value)

    stated = {}
    for top in fields_of(run.lesson.parameters, run.values, run.table, run.ask):
        labels = full_labels(top)
        for field in top.flattened():
            stated[field.path] = (
                labels[field.path],
                words(field.automatic if field.value is None else field.value),
            )
    return stated


def differences(pinned: Run, live: Run) -> list[tuple[str, str, str]]:
    """Label, pinned value and live value of each thing that was set differently."""
    found = []
    if pinned.lesson is not live.lesson:
        found.append((_("Lesson"), pinned.lesson.title, live.lesson.title))
    if pinned.table is not None and live.table is not None and pinned.table.token != live.table.token:
        old, new = (_("{name}, {rows:,} rows", name=t.name, rows=len(t)) for t in (pinned.table, live.table))
        found.append((_("Data"), old, new))
    before, after = stated_parameters(pinned), stated_parameters(live)
    for path, (label, _words) in (before | after).items():
        old, new = (side.get(path, ("", ABSENT))[1] for side in (before, after))
        if old != new:
            found.append((label, old, new))
    return found


def fact_text(fact: Fact) -> str:
    return fact.shown or figure(fact.value)


def comparison_sheet(pinned: Run, live: Run) -> Sheet:
    before, after = ({fact.name: fact for fact in run.all_facts()} for run in (pinned, live))
    shared = [
        (fact.label, fact_text(before[name]), fact_text(fact))
        for name, fact in after.items()
        if name in before and name != "summary" and len(fact_text(fact)) <= LONGEST_COMPARED
    ]
    labels, old, new = zip(*differences(pinned, live), *shared, strict=True)
    return Sheet({_("What"): labels, _("Pinned"): old, _("Now"): new})


def pairs(pinned: Run, live: Run) -> Iterator[Pair]:
    if not (pinned.lesson.rows and live.lesson.rows and pinned.table and live.table):
        return
    if pinned.table.name != live.table.name:
        return
    _ids, then, now = np.intersect1d(pinned.table.row_ids, live.table.row_ids, True, return_indices=True)
    before = {column.name: column for column in pinned.row_results()}
    for column in live.row_results():
        if column.name in before and before[column.name].is_coded == column.is_coded:
            yield Pair(before[column.name].take(then), column.take(now), now)


def matched_levels(pair: Pair) -> Ints:
    """For each pinned level, the live one that it stands for; past the live levels where there is none."""
    from scipy.optimize import linear_sum_assignment

    old, new = list(pair.pinned.levels), list(pair.live.levels)
    size = max(len(old), len(new))
    if pair.live.name != "cluster" or size > 1000:
        position = {level: code for code, level in enumerate(new)}
        return np.array([position.get(level, len(new)) for level in old], int)
    # Cluster numbers mean nothing, so pair the clusters that overlap most.
    both = ~pair.pinned.missing & ~pair.live.missing
    overlap = np.bincount(pair.pinned.values[both] * size + pair.live.values[both], minlength=size * size)
    return linear_sum_assignment(overlap.reshape(size, size), maximize=True)[1][: len(old)]


def changed_rows_sheet(pinned: Run, live: Run) -> Sheet | None:
    """The rows whose class or cluster changed; failing those, whose first number did."""
    pair = min(pairs(pinned, live), key=lambda each: not each.live.is_coded, default=None)
    if pair is None:
        return None
    if pair.live.is_coded:
        changed = np.append(matched_levels(pair), -1)[pair.pinned.values] != pair.live.values
    else:
        changed = ~np.isclose(pair.pinned.values, pair.live.values, equal_nan=True)
    old, new = (
        np.array([*column.levels, ""], object)[column.values[changed]]
        if column.is_coded
        else column.values[changed]
        for column in (pair.pinned, pair.live)
    )
    caption = _(
        "“{name}” changed in {count:,} of {total:,} rows.",
        name=pair.live.name,
        count=len(old),
        total=len(changed),
    )
    return Sheet(
        {_("Row"): pair.rows[changed] + 1, _("Pinned"): old, _("Now"): new},
        caption=caption,
        rows=pair.rows[changed],
    )


COMPARISONS: dict[str, Callable[[Run, Run], Sheet | None]] = {
    _("Pinned against now"): comparison_sheet,
    _("Rows that changed"): changed_rows_sheet,
}


def in_live_colours(plot: Plot, pinned: Run, live: Run) -> Plot:
    """The pinned plot, with each cluster in the colour of the live cluster that it overlaps most."""
    pair = next((each for each in pairs(pinned, live) if each.live.name == "cluster"), None)
    if pair is None:
        return plot
    match = matched_levels(pair)
    hues = {hue("cluster", old): hue("cluster", new) for old, new in enumerate(match.tolist())}

    def recoloured(colour: Any) -> Any:
        if (
            isinstance(colour, Groups)
            and colour.palette == "cluster"
            and colour.codes.max(initial=0) < len(match)
        ):
            name_of = dict(zip(match.tolist(), colour.names, strict=False))
            names = [name_of.get(code, "") for code in range(match.max() + 1)] if name_of else []
            return replace(colour, codes=np.append(match, -1)[colour.codes], names=names)
        return hues.get(colour, colour) if isinstance(colour, str) else colour

    return replace(plot, marks=[replace(mark, colour=recoloured(mark.colour)) for mark in plot.marks])
