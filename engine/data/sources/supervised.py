"""Generated tables for the lessons on trees and regression."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from engine.arrays import Floats
from engine.data.sources import source
from engine.data.sources.shapes import TRUE_CURVES, Noise, Size, Truth, curve
from engine.data.table import Column, Table
from engine.runtime.parameters import Integer, Seed
from engine.text import _

TRUTH = "true y"
TRUE_WEIGHTS = (1.5, -1.2, 0.9, -0.6)

Width = Annotated[
    int,
    Integer(
        _("Number of features"),
        _("How many features to generate. Only the first four matter."),
        low=4,
        high=60,
        maximum=2000,
    ),
]


def _truth(values: Floats) -> Column:
    return Column(TRUTH, "interval", values.round(6), role="ignored")


@source(_("Loans (simulated)"))
def loans(*, size: Size = 40, seed: Seed = 0) -> Table:
    """Default depends on income, owning a home and education. The office and marital status say nothing."""
    random = np.random.default_rng(seed)
    income = (75 * random.lognormal(0, 0.4, size)).round()
    owner, education = random.integers(2, size=size), random.integers(3, size=size)
    risk = 2.0 - 3.5 * np.log(income / 75) - 3.2 * owner - 0.7 * education + random.logistic(0, 0.6, size)
    return Table(
        (
            Column("income", "ratio", income),
            Column("home owner", "nominal", owner, ("no", "yes")),
            Column(
                "marital status", "nominal", random.integers(3, size=size), ("divorced", "married", "single")
            ),
            Column("education", "ordinal", education, ("school", "college", "graduate")),
            Column("office", "nominal", random.integers(16, size=size), tuple("ABCDEFGHIJKLMNOP")),
            Column("defaulted", "nominal", risk > 0, ("no", "yes"), "target"),
        )
    )


@source(_("Curve with its truth"))
def known_curve(*, function: Truth = "sine", size: Size = 1000, noise: Noise = 0.3, seed: Seed = 0) -> Table:
    noisy = curve(function=function, size=size, noise=noise, seed=seed)
    return replace(noisy, columns=(*noisy.columns, _truth(TRUE_CURVES[function](noisy["x"].values))))


@source(_("Few useful features"))
def few_useful(*, size: Size = 50, width: Width = 20, noise: Noise = 1.2, seed: Seed = 0) -> Table:
    """A linear target of four features, among others that are mildly correlated with them."""
    random = np.random.default_rng(seed)
    x = (0.85 * random.normal(size=(width, size)) + 0.5 * random.normal(size=size)).round(4)
    truth = TRUE_WEIGHTS @ x[: len(TRUE_WEIGHTS)]
    y = Column("y", "interval", (truth + random.normal(0, noise, size)).round(4), role="target")
    return Table(
        (*(Column(f"x{place + 1}", "interval", values) for place, values in enumerate(x)), y, _truth(truth))
    )
