"""Generated tables that show a classifier's weak spot."""

from typing import Annotated

import numpy as np

from engine.data.sources import source
from engine.data.sources.shapes import Size
from engine.data.table import Column, Table
from engine.runtime.parameters import Number, Seed
from engine.text import _

Correlation = Annotated[
    float,
    Number(_("Correlation"), _("Of x with y, within each class."), low=-0.99, high=0.99),
]


def _two_classes(size: int) -> Column:
    return Column("class", "nominal", np.arange(size) % 2, ("A", "B"), "target")


@source(_("Correlated classes"))
def correlated_classes(*, size: Size = 300, correlation: Correlation = 0.95, seed: Seed = 0) -> Table:
    """Two Gaussians that differ only in the mean of y."""
    target = _two_classes(size)
    x, noise = np.random.default_rng(seed).standard_normal((2, size))
    y = correlation * x + np.sqrt(1 - correlation**2) * noise + 1.3 * target.values
    return Table((Column("x", "interval", x.round(6)), Column("y", "interval", y.round(6)), target))


@source(_("Labels without a pattern"))
def pure_noise(*, size: Size = 200, seed: Seed = 0) -> Table:
    """Ten random features, none of which has anything to do with the class."""
    noise = np.random.default_rng(seed).standard_normal((10, size)).round(6)
    features = (Column(f"x{index + 1}", "interval", values) for index, values in enumerate(noise))
    return Table((*features, _two_classes(size)))
