"""Rows that repeat one another. A model must not be tested on a copy of a row that it learned from."""

import numpy as np

from engine.arrays import Ints
from engine.learners import Task

FINE_VALUES = 50
FEWEST_FINE_COLUMNS = 4
FEW_COPIES = 0.05
MIXER = np.uint64(0x9E3779B97F4A7C15)


def originals(task: Task) -> tuple[Ints, Ints]:
    """The first row of each set of copies, and which of those each row goes with.

    Rows that agree in several fine measurements are copies, and not alike by chance.
    """
    every = np.arange(len(task))
    fine = [each for each in task.features if each.is_numeric and not each.has_at_most(FINE_VALUES)]
    if len(fine) < FEWEST_FINE_COLUMNS:
        return every, every
    # A hash of the bits, since in a sum a large column would drown the others and a gap would spoil it.
    prints = np.zeros(len(fine[0].values), np.uint64)
    for column in fine:
        prints ^= column.values.view(np.uint64)
        prints *= MIXER
        prints ^= prints >> np.uint64(32)
    gaps = sum(column.missing for column in fine if column.missing_count)
    blank = np.flatnonzero(2 * gaps > len(fine))  # these agree in little but what they lack
    prints[blank] = blank + 1
    prints = prints[task.rows]
    if np.count_nonzero(np.diff(np.sort(prints)) == 0) <= FEW_COPIES * len(task):
        return every, every
    _prints, first, place = np.unique(prints, return_index=True, return_inverse=True)
    return first, place
