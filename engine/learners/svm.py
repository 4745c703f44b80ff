"""The soft-margin support vector machine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from engine.algorithms.margins.machine import Kernel, Machine, solve
from engine.algorithms.threads import over_blocks
from engine.arrays import Floats, Ints
from engine.data.encoding import Encoder
from engine.data.table import Column
from engine.errors import Fix, InputError
from engine.learners.baseline import Majority
from engine.learners.interface import Classifier, Model, Task
from engine.runtime.parameters import Choice, Integer, Number
from engine.runtime.reporting import checkpoint, warn
from engine.stages.prepare import Scale, refuse_above, state_encoding
from engine.text import _

MOST_ROWS = 20_000
MOST_CLASSES = 30
LARGEST_KERNEL = 1e30  # LIBSVM caches kernel values in single precision
ROWS_PER_BLOCK = 20_000

KERNEL = Choice(
    _("Kernel"),
    _("The shape that the boundary may take."),
    options={"linear": _("Linear"), "polynomial": _("Polynomial"), "rbf": _("RBF (Gaussian)")},
)
STRENGTH = Number(
    _("Penalty λ"),
    _("The weight of |w|² against the mean hinge loss. Larger widens the margin. Empty uses 1 / 2n: C = 1."),
    low=1e-4, high=1, minimum=1e-12, maximum=1e6, log=True, auto=lambda strength: strength,
)  # fmt: skip
GAMMA = Number(
    _("Kernel scale γ"),
    _("Larger lets the boundary bend more sharply. Empty uses 1 / the features' total variance."),
    low=0.01, high=100, minimum=1e-12, maximum=1e6, log=True, when=lambda kernel: kernel != "linear",
    auto=lambda model: model.machine.kernel.gamma,
)  # fmt: skip
DEGREE = Integer(
    _("Degree"),
    _("The power in the kernel (γ x·z + 1)^degree."),
    low=1, high=6, maximum=10, when=lambda kernel: kernel == "polynomial",
)  # fmt: skip


def usual_strength(task: Task) -> float:
    """C = 1. Any fixed λ would underfit a large table."""
    return 1 / (2 * len(task))


@dataclass(frozen=True)
class SvmModel(Model):
    encoder: Encoder
    machine: Machine
    classes: int

    def decide(self, features: Sequence[Column], rows: Ints) -> Floats:
        return self.machine.decide(self.encoder.transform(features, rows), lambda _done: checkpoint())

    def decide_grid(self, xs: Floats, ys: Floats) -> Floats:
        (x0, y0), (dx, dy) = self.encoder.centre, self.encoder.spread
        return self.machine.decide_grid((xs - x0) / dx, (ys - y0) / dy)

    def predict(self, features: Sequence[Column], rows: Ints) -> Floats:
        def block(start: int, stop: int) -> Floats:
            return self.machine.scores(self.decide(features, rows[start:stop]), self.classes)

        return np.concatenate(
            over_blocks(block, max(len(rows), 1), ROWS_PER_BLOCK, lambda _done: checkpoint())
        )

    def predict_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.machine.scores(self.decide_grid(xs, ys), self.classes)


@dataclass(frozen=True, kw_only=True)
class SupportVectorMachine(Classifier):
    id = "svm"
    title = _("SVM")
    gives_probabilities = False

    kernel: Annotated[str, KERNEL] = "rbf"
    strength: Annotated[float | None, STRENGTH] = None
    gamma: Annotated[float | None, GAMMA] = None
    degree: Annotated[int, DEGREE] = 3
    scale: Scale = "standard"

    def fit(self, task: Task) -> Model:
        refuse_above(MOST_ROWS, len(task))
        if len(task.classes) > MOST_CLASSES:
            raise InputError(
                _(
                    "An SVM fits a machine for each pair of classes, and takes at most {most} classes. "
                    "Choose another Target.",
                    most=MOST_CLASSES,
                )
            )
        if np.count_nonzero(task.counts) < 2:  # a fold that lost the only other class
            return Majority().fit(task)
        encoder = Encoder.fit(task.features, task.rows, self.scale)
        x = encoder.transform(task.features, task.rows)
        kernel = Kernel(self.kernel, self.gamma or 1 / (x.var(axis=0).sum() or 1.0), self.degree)
        longest = x[None, np.einsum("ij,ij->i", x, x).argmax()]
        with np.errstate(over="ignore"):
            if kernel.between(longest, longest).item() > LARGEST_KERNEL:
                raise InputError(
                    _("The kernel's values are too large to compute with. Standardise, or lower γ."),
                    Fix(_("Standardise"), {"scale": "standard", "gamma": None}),
                )
        machine = solve(x, task.y, kernel, self.strength or usual_strength(task))
        if not machine.converged:
            warn(_("The SVM solver stopped before it converged. Standardise the features, or raise λ."))
        return SvmModel(encoder, machine, len(task.classes))

    def announce(self, task: Task) -> None:
        state_encoding(task.features, task.rows, self.scale)
