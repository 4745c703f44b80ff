"""Generated tables: shapes in the plane and noisy curves."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import Annotated

import numpy as np
from numpy.random import Generator, default_rng

from engine.arrays import Floats, Ints
from engine.data.sources import source
from engine.data.table import Column, Table
from engine.runtime.parameters import Choice, Integer, Number, Seed
from engine.text import _

Size = Annotated[
    int,
    Integer(_("Rows"), _("How many rows to generate."), low=10, high=5000, minimum=1, maximum=5e6, log=True),
]
Noise = Annotated[
    float, Number(_("Noise"), _("The standard deviation of the random scatter."), low=0, high=2, maximum=100)
]
FineNoise = Annotated[
    float,
    Number(_("Noise"), _("The standard deviation of the random scatter."), low=0, high=0.5, maximum=100),
]
Groups = Annotated[int, Integer(_("Groups"), _("How many blobs to generate."), low=1, high=10, maximum=26)]
OutlierShare = Annotated[
    float, Number(_("Share of outliers"), _("The share of rows that are outliers."), low=0, high=0.6)
]


def _classes(size: int, shares: Sequence[float]) -> Ints:
    """A class for each row, in runs whose lengths follow the shares."""
    return np.searchsorted(np.cumsum(shares) / np.sum(shares), (np.arange(size) + 0.5) / size)


def _plane(points: Floats, classes: Ints, levels: Sequence[str] = ()) -> Table:
    levels = levels or tuple(ascii_uppercase[: classes.max() + 1])
    x, y = points.round(6).T
    target = Column("class", "nominal", classes, levels, "target")
    return Table((Column("x", "interval", x), Column("y", "interval", y), target))


def _around(centres: Floats, spread: Floats | float, random: Generator) -> Floats:
    return centres + spread * random.standard_normal(centres.shape)


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _along(classes: Ints) -> Floats:
    """Each row's evenly spaced place within its class, from 0 to 1, so that curves have no gaps."""
    counts = np.bincount(classes)
    return (np.arange(len(classes)) - (np.cumsum(counts) - counts)[classes] + 0.5) / counts[classes]


@source(_("Blobs"))
def blobs(*, size: Size = 300, groups: Groups = 3, noise: Noise = 0.8, seed: Seed = 0) -> Table:
    classes = _classes(size, [1] * groups)
    # A sunflower pattern keeps any number of centres about equally far apart.
    order = np.arange(groups)
    centres = _polar(3.0 * np.sqrt(order + 0.5), order * np.pi * (3 - np.sqrt(5)))
    return _plane(_around(centres[classes], noise, default_rng(seed)), classes)


@source(_("Unequal blobs"))
def unequal_blobs(*, size: Size = 300, noise: Noise = 1.0, seed: Seed = 0) -> Table:
    classes = _classes(size, [8, 1, 1])
    centres = np.array([[0, 0], [5.4, 1.3], [5.4, -1.3]])
    spreads = noise * np.array([[1.4], [0.3], [0.3]])
    return _plane(_around(centres[classes], spreads[classes], default_rng(seed)), classes)


@source(_("Elongated blobs"))
def elongated_blobs(*, size: Size = 300, noise: Noise = 0.3, seed: Seed = 0) -> Table:
    classes = _classes(size, [1, 1, 1])
    lying = np.column_stack([12 * _along(classes) - 6, 2.4 * (classes - 1)])
    tilted = lying @ np.array([[0.8, 0.6], [-0.6, 0.8]])
    return _plane(_around(tilted, noise, default_rng(seed)), classes)


@source(_("Different densities"))
def densities(*, size: Size = 400, noise: Noise = 1.0, seed: Seed = 0) -> Table:
    classes = _classes(size, [1, 1, 1, 1])
    centres = np.array([[-4, 4], [-4, -4], [3, 0.6], [3, -0.6]])
    spreads = noise * np.array([[1.2], [1.2], [0.18], [0.18]])
    return _plane(_around(centres[classes], spreads[classes], default_rng(seed)), classes)


@source(_("Moons"))
def moons(*, size: Size = 300, noise: FineNoise = 0.07, seed: Seed = 0) -> Table:
    classes = _classes(size, [1, 1])
    arcs = _polar(1.0, np.pi * (_along(classes) + classes)) + np.outer(classes, [1, 0.5])
    return _plane(_around(arcs, noise, default_rng(seed)), classes)


@source(_("Rings"))
def rings(*, size: Size = 300, noise: FineNoise = 0.05, seed: Seed = 0) -> Table:
    classes = _classes(size, [2, 3])
    circles = _polar(0.4 + 0.6 * classes, 2 * np.pi * _along(classes))
    return _plane(_around(circles, noise, default_rng(seed)), classes)


@source(_("Spirals"))
def spirals(*, size: Size = 300, noise: FineNoise = 0.03, seed: Seed = 0) -> Table:
    classes = _classes(size, [1, 1])
    radius = np.sqrt(0.03 + 0.97 * _along(classes))  # equal steps along the arm
    arms = _polar(1.5 * radius, 3 * np.pi * radius + np.pi * classes)
    return _plane(_around(arms, noise, default_rng(seed)), classes)


@source(_("XOR pattern"))
def xor(*, size: Size = 300, noise: Noise = 0.4, seed: Seed = 0) -> Table:
    corners = _classes(size, [1, 1, 1, 1])
    centres = np.array([[-1.0, -1], [1, 1], [-1, 1], [1, -1]])
    return _plane(_around(centres[corners], noise, default_rng(seed)), corners // 2)


@source(_("Chained clusters"))
def chained(*, size: Size = 200, noise: Noise = 0.6, seed: Seed = 0) -> Table:
    """Two blobs joined by a thin bridge, whose points belong to the nearer blob."""
    parts = _classes(size, [43, 14, 43])
    bridge = parts == 1
    x = np.where(bridge, 5 * _along(parts) - 2.5, 3.0 * (parts - 1))
    spreads = noise * np.where(bridge, 0.06, 1.0)[:, None]
    points = _around(np.column_stack([x, np.zeros(size)]), spreads, default_rng(seed))
    return _plane(points, (x > 0).astype(int))


@source(_("Clusters with outliers"))
def outliers(*, size: Size = 200, share: OutlierShare = 0.05, noise: Noise = 1.0, seed: Seed = 0) -> Table:
    """A wide and a tight cluster, with outliers strewn round them."""
    random = default_rng(seed)
    parts = _classes(size, [0.6 * (1 - share), 0.4 * (1 - share), share])
    centres = np.array([[-1.5, -0.5], [2.5, 1.5], [0, 0]])
    points = _around(centres[parts], noise * np.array([[0.9], [0.35], [0]])[parts], random)
    stray = parts == 2
    points[stray] = _polar(
        random.uniform(5, 7.5, size), 2 * np.pi * _along(parts) + random.normal(0, 0.2, size)
    )[stray]
    return _plane(points, stray.astype(int), ("normal", "outlier"))


TRUE_CURVES: dict[str, Callable[[Floats], Floats]] = {
    "sine": lambda x: np.sin(2 * np.pi * x),
    "line": lambda x: 2 * x - 1,
    "parabola": lambda x: 8 * (x - 0.5) ** 2 - 1,
    "cubic": lambda x: 20 * x * (x - 0.5) * (x - 1),
    "step": lambda x: np.where(x < 0.5, -1.0, 1.0),
}
Truth = Annotated[
    str,
    Choice(
        _("True function"),
        _("The curve that y follows before noise is added."),
        options={
            "sine": _("Sine wave"),
            "line": _("Straight line"),
            "parabola": _("Parabola"),
            "cubic": _("Cubic curve"),
            "step": _("Step function"),
        },
    ),
]


@source(_("Noisy curve"))
def curve(*, function: Truth = "sine", size: Size = 60, noise: Noise = 0.3, seed: Seed = 0) -> Table:
    """y = TRUE_CURVES[function](x) + noise, with x uniform on [0, 1]."""
    random = default_rng(seed)
    x = np.sort(random.random(size)).round(6)
    y = _around(TRUE_CURVES[function](x), noise, random).round(6)
    return Table((Column("x", "ratio", x), Column("y", "interval", y, role="target")))
