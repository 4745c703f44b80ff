"""One kind of model, at every complexity, refitted on sample after sample of a table."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from engine.algorithms.regression.decomposition import Decomposition, Tally
from engine.arrays import Floats, Ints
from engine.data.sources.supervised import TRUTH
from engine.data.table import Table
from engine.errors import Fix, InputError
from engine.learners import Learner, Task
from engine.learners.linear import DEGREE, PENALTIES, STRENGTH, LeastSquares, Penalised
from engine.learners.local_means import NEIGHBOURS, NeighbourRegression, RegressionTree
from engine.learners.tree import MAX_DEPTH
from engine.runtime.parameters import Choice, Integer, Seed
from engine.runtime.reporting import checkpoint, inform
from engine.stages.columns import require_finite
from engine.stages.copies import originals
from engine.text import _
from engine.views import Axis

MOST_TESTED = 1000
MOST_SAMPLED = 5000
MOST_POLYNOMIAL_TERMS = 100
FITS_KEPT, ROWS_KEPT = 20, 250
UNKNOWN = ""
HIGHEST_DEGREE = HIGHEST_DEPTH = 10
STRENGTHS = np.array([float(f"{value:.2g}") for value in np.geomspace(STRENGTH.low, STRENGTH.high, 41)])

Method = Annotated[
    str,
    Choice(
        _("Model"),
        _("The kind of model to refit."),
        options={
            "polynomial": _("Polynomial"),
            "knn": "kNN",
            "tree": _("Regression tree"),
            **PENALTIES,
        },
    ),
]
TruthColumn = Annotated[
    str | None,
    Choice(
        _("Noise-free target"),
        _("A column with the target before noise, as simulated data has. It tells bias from noise."),
        options=lambda table: (
            {UNKNOWN: _("(none)")} | {c.name: c.name for c in table.columns if c.is_numeric}
        ),
        auto=lambda truth: truth,
        advanced=True,
    ),
]
SampleSize = Annotated[
    int | None,
    Integer(
        _("Sample size"),
        _("Drawn with replacement. As many as the table has makes it the bootstrap."),
        low=10, high=500, minimum=2, maximum=MOST_SAMPLED, log=True, auto=lambda sample_size: sample_size,
    ),
]  # fmt: skip
RefitCount = Annotated[
    int,
    Integer(
        _("Refits"),
        _("How many samples to draw. More gives steadier curves."),
        low=10,
        high=200,
        maximum=10_000,
    ),
]


@dataclass(frozen=True)
class Family:
    """A learner, and the values of the parameter that sets its complexity."""

    learner: Learner
    parameter: str
    values: np.ndarray
    axis: Axis  # complexity rises to the right


def family(task: Task, *, method: Method = "polynomial") -> Family:
    if method == "polynomial":
        highest = max(1, min(HIGHEST_DEGREE, MOST_POLYNOMIAL_TERMS // len(task.features)))
        return Family(LeastSquares(), "degree", np.arange(highest + 1), Axis(DEGREE.label, integer=True))
    if method == "knn":
        axis = Axis(NEIGHBOURS.label, integer=True, reverse=True)
        return Family(NeighbourRegression(), "k", np.arange(1, int(NEIGHBOURS.high) + 1), axis)
    if method == "tree":
        axis = Axis(MAX_DEPTH.label, integer=True)
        return Family(RegressionTree(), "max_depth", np.arange(1, HIGHEST_DEPTH + 1), axis)
    # A single feature leaves a penalty little to do, so it gets a flexible curve to restrain.
    degree = HIGHEST_DEGREE if len(task.features) == 1 else 1
    axis = Axis(STRENGTH.label, log=True, reverse=True)
    return Family(Penalised(penalty=method, degree=degree), "strength", STRENGTHS, axis)


def truth(table: Table, task: Task, *, truth: TruthColumn = None) -> str:
    if truth is None:
        return TRUTH if TRUTH in table and task.target == "y" and not table[TRUTH].missing_count else UNKNOWN
    if truth != UNKNOWN:
        if not table[truth].is_numeric or table[truth].missing[task.rows].any():
            raise InputError(
                _("“{name}” needs a number in every row to be the noise-free target.", name=truth),
                Fix(_("Go on without it"), {"truth": UNKNOWN}),
            )
        require_finite(table[truth])
    return truth


def sample_size(originals: tuple[Ints, Ints], truth: str, *, sample_size: SampleSize = None) -> int:
    return sample_size or min(len(originals[0]), 50 if truth else MOST_SAMPLED)


@dataclass(frozen=True)
class Refits:
    parts: Decomposition
    count: int
    tested: Task  # the rows of `parts.mean`
    truth: Floats | None  # for each of them
    drawn: Ints  # a few positions in `tested`
    fits: Floats  # (the first few refits, complexities, drawn)
    first_sample: Task


def refits(
    table: Table,
    task: Task,
    family: Family,
    truth: str,
    originals: tuple[Ints, Ints],
    sample_size: int,
    *,
    refits: RefitCount = 80,
    seed: Seed = 0,
) -> Refits:
    random = np.random.default_rng(seed)
    judged = np.sort(random.choice(len(task), min(len(task), MOST_TESTED), replace=False))
    tested, drawn = task.take(judged), np.arange(0, len(judged), -(-len(judged) // ROWS_KEPT))
    known = table[truth].values[tested.rows] if truth else None
    tally = Tally(len(family.values), tested.y, known)
    fits: list[Floats] = []
    family.learner.announce(task)
    inform(_("{count:,} samples of {size:,} rows, drawn with replacement", count=refits, size=sample_size))
    inform(_("judged on {count:,} rows when left out", count=len(judged)))
    firsts, original_of = originals
    if copies := len(task) - len(firsts):
        inform(_("{count:,} rows repeat another's measurements, and count as that row", count=copies))

    def so_far(first: Task) -> Refits:
        return Refits(tally.decomposition(), tally.refits, tested, known, drawn, np.array(fits), first)

    for done in range(refits):
        picked = random.integers(len(task), size=sample_size)
        sample = task.take(picked)
        own = sample.take(np.arange(min(sample_size, MOST_TESTED)))
        answers = family.learner.path(
            family.parameter, family.values.tolist(), sample, np.r_[tested.rows, own.rows]
        )
        unseen = np.bincount(original_of[picked], minlength=len(firsts))[original_of[judged]] == 0
        tally.add(answers[:, : len(judged)], unseen, own.losses(answers[:, len(judged) :]).mean(axis=1))
        if done == 0:
            first = sample
        if done < FITS_KEPT:
            fits.append(answers[:, drawn])
        checkpoint(done / refits, partial(so_far, first) if tally.judged.any() else None)
    if not tally.judged.any():
        raise InputError(_("Every sample holds every row, so none is left to judge on. Use smaller samples."))
    return so_far(first)


Degree = Annotated[
    int, replace(DEGREE, high=HIGHEST_DEGREE, maximum=None, when=lambda method: method == "polynomial")
]
Neighbours = Annotated[int, replace(NEIGHBOURS, when=lambda method: method == "knn")]
Depth = Annotated[
    int,
    Integer(
        MAX_DEPTH.label,
        _("The most tests between the root and a leaf."),
        low=1, high=HIGHEST_DEPTH, when=lambda method: method == "tree",
    ),
]  # fmt: skip
Strength = Annotated[
    float, replace(STRENGTH, minimum=None, maximum=None, when=lambda method: method in PENALTIES)
]


def chosen(
    family: Family, *, degree: Degree = 1, k: Neighbours = 5, max_depth: Depth = 3, strength: Strength = 0.1
) -> int:
    """The position in the family's values. All were fitted at once, so moving it refits nothing."""
    wanted = {"degree": degree, "k": k, "max_depth": max_depth, "strength": strength}[family.parameter]
    index = int(np.abs(family.values - wanted).argmin())
    if family.values[index] != wanted:
        inform(_("{name} rounded to {value:g}", name=family.axis.label, value=family.values[index]))
    return index


REFITS = (family, truth, originals, sample_size, refits, chosen)
