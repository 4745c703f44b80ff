"""The candidate splits of one column, and the arithmetic of a split written out."""

from dataclasses import dataclass

import numpy as np

from engine.algorithms.trees.splits import Splits, by_partition, by_threshold, impurity, partitions
from engine.arrays import Bools, Floats, Ints
from engine.data.table import Column
from engine.learners import Task
from engine.learners.tree import is_tested_by_category
from engine.text import _
from engine.views import Worked, tex
from engine.views.tree import LEVELS_NAMED, cut_text, set_text

FORMULAS = {
    "gini": r"I = 1 - \sum_c p_c^2",
    "entropy": r"I = -\sum_c p_c \log_2 p_c",
    "gain_ratio": r"I = -\sum_c p_c \log_2 p_c",
    "error": r"I = 1 - \max_c p_c",
}
TERMS_WRITTEN = 3


@dataclass(frozen=True)
class Candidates:
    column: Column
    values: np.ndarray  # those that occur, in order
    splits: Splits
    sides: Bools | None  # (candidates, values): the second branch of a two-way partition
    by_threshold: bool

    @classmethod
    def of(cls, task: Task, column: Column, criterion: str, split: str) -> "Candidates | None":
        """None where the column has fewer than two values."""
        known, classes = ~column.missing[task.rows], len(task.classes)
        values, place = np.unique(column.values[task.rows[known]], return_inverse=True)
        if len(values) < 2:
            return None
        table = np.bincount(place * classes + task.y[known], minlength=len(values) * classes).reshape(
            -1, classes
        )
        ordered, sides = not is_tested_by_category(column, split), None
        if ordered:
            counts = by_threshold(table)
        elif split == "multiway":
            counts = table[None]
        else:
            sides = partitions(table)
            counts = by_partition(table, sides)
        return cls(column, values, Splits(counts, criterion, float(known.mean())), sides, ordered)

    @property
    def thresholds(self) -> Floats:
        return (self.values[:-1] + self.values[1:]) / 2

    def branch_of(self, index: int, values: np.ndarray) -> Ints:
        place = np.searchsorted(self.values, values)
        if self.by_threshold:
            return (place > index).astype(int)
        return place if self.sides is None else self.sides[index, place].astype(int)

    def branch_names(self, index: int, most: int = LEVELS_NAMED) -> list[str]:
        if self.by_threshold:
            cut = cut_text(
                self.column, (self.values[index] + self.values[index + 1]) / 2, most == LEVELS_NAMED
            )
            return [f"< {cut}", f"≥ {cut}"]
        names = np.array([self.column.levels[value] for value in self.values])
        if self.sides is None:
            return names.tolist()
        return [set_text(names[self.sides[index] == side].tolist(), most) for side in (False, True)]

    def name(self, index: int, most: int = LEVELS_NAMED) -> str:
        names = self.branch_names(index, most)
        return names[0] if self.by_threshold else " | ".join(names[:most]) + " | …" * (len(names) > most)


def _written(terms: list[str], separator: str, most: int = TERMS_WRITTEN) -> str:
    return separator.join(terms[:most] + [r"\dots"] * (len(terms) > most))


def split_working(splits: Splits, index: int) -> list[Worked]:
    """With a single branch, only the node's own impurity."""
    counts, criterion = splits.counts[index], splits.criterion
    totals, sizes, before = counts.sum(axis=0), counts.sum(axis=1), tex(splits.before, 3)
    shares = [rf"\frac{{{count}}}{{{totals.sum()}}}" for count in totals if count] or ["1"]
    if criterion == "gini":
        numbers = "1 - " + _written([f"({share})^2" for share in shares], " - ")
    elif criterion == "error":
        numbers = rf"1 - \frac{{{totals.max()}}}{{{totals.sum()}}}"
    else:
        numbers = "-" + _written([rf"{share} \log_2 {share}" for share in shares], " - ", 2)
    steps = [Worked(_("Impurity of the node"), FORMULAS[criterion], f"{numbers} = {before}")]
    if len(counts) == 1:
        return steps
    after, gain = tex(splits.after[index], 3), tex(splits.gain[index], 3)
    terms = [
        rf"\frac{{{size}}}{{{sizes.sum()}}} \cdot {tex(value, 3)}"
        for size, value in zip(sizes, impurity(counts, criterion), strict=True)
    ]
    known = "" if splits.known == 1 else tex(splits.known, 3)
    steps += [
        Worked(
            _("Weighted impurity of its branches"),
            r"I' = \sum_j \frac{n_j}{n} I_j",
            f"{_written(terms, ' + ', 2)} = {after}",
        ),
        Worked(
            _("Gain, scaled by the share of rows with a value") if known else _("Gain"),
            r"\Delta = s (I - I')" if known else r"\Delta = I - I'",
            f"{known} ({before} - {after}) = {gain}" if known else f"{before} - {after} = {gain}",
        ),
    ]
    if criterion in ("entropy", "gain_ratio"):
        information = tex(splits.split_information[index], 3)
        steps += [
            Worked(
                _("Split information"),
                r"S = -\sum_j \frac{n_j}{n} \log_2 \frac{n_j}{n}",
                f"S = {information}",
            ),
            Worked(
                _("Gain ratio"), r"\Delta / S", f"{gain} / {information} = {tex(splits.gain_ratio[index], 3)}"
            ),
        ]
    return steps
