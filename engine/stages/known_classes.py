"""Two Gaussian classes that the user sets, and a sample drawn from them."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.algorithms.classification.optimal import GaussianClasses
from engine.data.table import Column
from engine.learners import Task
from engine.runtime.parameters import Choice, Integer, Number, Seed
from engine.text import _

CLASSES = ("A", "B")
FARTHEST = 50.0


def in_the_plane(dimensions: str) -> bool:
    return dimensions == "2"


Dimensions = Annotated[
    str,
    Choice(
        _("Dimensions"),
        _("Classes on a line, or in the plane."),
        options={"1": _("One feature"), "2": _("Two features")},
    ),
]
Prior = Annotated[
    float, Number(_("Prior of A"), _("The share of all cases that belong to class A."), low=0.01, high=0.99)
]
MEAN = Number(
    "",
    _("Where the class is centred. You can also drag it."),
    low=-4,
    high=4,
    minimum=-FARTHEST,
    maximum=FARTHEST,
    advanced=True,
)
SD = Number("", _("The class's standard deviation, on each axis."), low=0.3, high=3, minimum=0.05, maximum=20)
CORRELATION = Number("", _("Of x with y, within this class."), low=-0.95, high=0.95, when=in_the_plane)
Ax = Annotated[float, replace(MEAN, label=_("Mean x of A"))]
Ay = Annotated[float, replace(MEAN, label=_("Mean y of A"), when=in_the_plane)]
Bx = Annotated[float, replace(MEAN, label=_("Mean x of B"))]
By = Annotated[float, replace(MEAN, label=_("Mean y of B"), when=in_the_plane)]
SdA = Annotated[float, replace(SD, label=_("Sd of A"))]
SdB = Annotated[float, replace(SD, label=_("Sd of B"))]
CorrelationA = Annotated[float, replace(CORRELATION, label=_("Correlation in A"))]
CorrelationB = Annotated[float, replace(CORRELATION, label=_("Correlation in B"))]
Size = Annotated[
    int,
    Integer(
        _("Rows to learn from"),
        _("How many rows are drawn for the learner."),
        low=10,
        high=2000,
        minimum=2,
        maximum=100_000,
        log=True,
    ),
]


def truth(
    *,
    dimensions: Dimensions = "2",
    prior: Prior = 0.5,
    a_x: Ax = -1.2,
    a_y: Ay = -0.4,
    b_x: Bx = 1.2,
    b_y: By = 0.6,
    sd_a: SdA = 1.0,
    sd_b: SdB = 1.4,
    correlation_a: CorrelationA = 0.0,
    correlation_b: CorrelationB = 0.0,
) -> GaussianClasses:
    d = int(dimensions)
    shapes = (sd_a, correlation_a), (sd_b, correlation_b)
    roots = np.array([sd * np.array([[1, 0], [rho, np.sqrt(1 - rho**2)]]) for sd, rho in shapes])
    return GaussianClasses(
        np.array([prior, 1 - prior]), np.array([[a_x, a_y], [b_x, b_y]])[:, :d], roots[:, :d, :d]
    )


def as_columns(x: np.ndarray) -> tuple[Column, ...]:
    return tuple(Column(name, "interval", values) for name, values in zip("xy", x.T, strict=False))


def task(truth: GaussianClasses, *, size: Size = 60, seed: Seed = 0) -> Task:
    x, y = truth.draw(size, np.random.default_rng(seed))
    return Task(as_columns(x), np.arange(size), y, CLASSES)
