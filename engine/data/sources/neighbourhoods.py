"""Generated tables for the lessons on density and outliers. A point of the plane is a complex number."""

from collections.abc import Mapping

import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import ArrayLike

from engine.data.sources import source
from engine.data.sources.shapes import OutlierShare, Size
from engine.data.table import Column, Table
from engine.runtime.parameters import Seed
from engine.text import _

DAY = 86_400.0
NEW_YEAR_2024 = 19_723 * DAY


def _table(parts: Mapping[str, ArrayLike]) -> Table:
    groups = [np.asarray(part) for part in parts.values()]
    points = np.concatenate(groups).round(6)
    classes = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    target = Column("class", "nominal", classes, tuple(parts), "target")
    return Table((Column("x", "interval", points.real), Column("y", "interval", points.imag), target))


def _normal(count: int, random: Generator) -> np.ndarray:
    return random.standard_normal((count, 2)) @ np.array([1, 1j])


def _disc(count: int, random: Generator) -> np.ndarray:
    """Points that fill the unit disc without holes: a sunflower pattern, shaken."""
    order = np.arange(count) + 0.5
    return np.sqrt(order / max(count, 1)) * np.exp(2.39996j * order) + 0.06 * _normal(count, random)


@source(_("Shapes in noise"))
def shapes_in_noise(*, size: Size = 600, seed: Seed = 0) -> Table:
    random = default_rng(seed)
    ring, disc, wave, arc = (np.linspace(0, 1, size * share // 100, False) for share in (34, 10, 28, 16))
    shapes = {
        "ring": 3.2 + 6.6j + 2.6 * np.exp(2j * np.pi * ring),
        "disc": 3.2 + 6.6j + 0.8 * _disc(len(disc), random),
        "wave": 0.5 + 11 * wave + 1j * (1.5 + 0.8 * np.sin(10 * wave)),
        "arc": 8.8 + 6.6j + 2.2 * np.exp(3.6j * (arc - 0.5)),
    }
    noise = random.uniform(-0.5, [12.5, 10], (size - sum(map(len, shapes.values())), 2)) @ np.array([1, 1j])
    shaken = {name: shape + 0.13 * _normal(len(shape), random) for name, shape in shapes.items()}
    return _table({**shaken, "noise": noise})


@source(_("Dense and sparse clusters"))
def dense_and_sparse(*, size: Size = 400, seed: Seed = 0) -> Table:
    """The dense discs are about as close to each other as the rows of the sparse discs are."""
    random = default_rng(seed)
    discs = [(-2.9, 2.2), (2.9, 2.2), (-1.95 - 4.2j, 0.72), (-4.2j, 0.72), (1.95 - 4.2j, 0.72)]
    return _table({
        "ABCDE"[index]: centre + radius * _disc((size + index) // 5, random)
        for index, (centre, radius) in enumerate(discs)
    })  # fmt: skip


@source(_("Local outliers"))
def local_outliers(*, seed: Seed = 0) -> Table:
    """Two rows lie near the dense cluster: far by its standards, close by those of the sparse one."""
    random = default_rng(seed)
    normal = np.r_[3 * _disc(90, random), 5.5 - 2j + 0.45 * _disc(90, random)]
    return _table({"normal": normal, "outlier": [1.5 + 5.2j, 6.6 - 1.6j, 4.7 - 2.8j]})


@source(_("Lone rows and a clique"))
def clique(*, seed: Seed = 0) -> Table:
    """Five rows keep each other company far out, and five stand alone a little nearer."""
    random = default_rng(seed)
    lone = np.array([3.3, 3.5, 3.3, 3.6, 3.4]) * np.exp(1j * np.linspace(1.3, 5.3, 5))
    together = 4.8 + 0.5j + 0.25 * _disc(5, random)
    return _table({"normal": 2 * _disc(120, random), "outlier": np.r_[together, lone]})


@source(_("Correlated, with outliers"))
def correlated(*, size: Size = 200, seed: Seed = 0) -> Table:
    """Three of the strays are ordinary in x and in y, and odd only in the two together."""
    normal = default_rng(seed).standard_normal((size, 2)) @ np.array([1 + 0.92j, 0.39j])
    return _table({"normal": normal, "outlier": [-1.4 + 1.3j, 1.5 - 1j, 0.6 - 1.7j, 4.6 + 4j, -4.2 - 2.2j]})


@source(_("A crowd of outliers"))
def crowd(*, size: Size = 200, share: OutlierShare = 0.2, seed: Seed = 0) -> Table:
    """The outliers all come from one fault, so they lie together."""
    random, faulty = default_rng(seed), round(size * share)
    return _table(
        {"normal": _normal(size - faulty, random), "outlier": 7 + 5j + 0.6 * _normal(faulty, random)}
    )


@source(_("Daily sales (simulated)"))
def daily_sales(*, seed: Seed = 0) -> Table:
    sales = default_rng(seed).uniform(-1, 1, (3, 180)).sum(axis=0) * 220 + 2700
    sales[[40, 41, 94, 121, 160]] = 5400, 4700, 310, 6100, 900
    days = Column("date", "datetime", NEW_YEAR_2024 + DAY * np.arange(len(sales)))
    return Table((days, Column("sales", "ratio", sales.round())))
