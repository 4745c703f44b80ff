"""Small tables that make one point about clustering."""

import numpy as np

from engine.data.sources import source
from engine.data.sources.shapes import Noise, Size
from engine.data.table import Column, Table
from engine.runtime.parameters import Seed
from engine.text import _


def _named_points(places: dict[str, tuple[float, float]]) -> Table:
    x, y = np.array(list(places.values())).T
    names = Column.of_strings("point", places, "label")
    return Table((names, Column.of_numbers("x", x), Column.of_numbers("y", y)))


def _groups(*groups: tuple[str, int, tuple[float, float], float], seed: int = 0) -> Table:
    """Round groups, each given by its name, size, centre and standard deviation."""
    random = np.random.default_rng(seed)
    x, y = np.concatenate([random.normal(at, sd, (size, 2)) for _name, size, at, sd in groups]).round(3).T
    classes = [name for name, size, *_rest in groups for _row in range(size)]
    target = Column.of_strings("class", classes, "target")
    return Table((Column.of_numbers("x", x), Column.of_numbers("y", y), target))


@source(_("Six points"), "textbook", "Tan, Steinbach and Kumar, Introduction to Data Mining (2006)")
def six_points() -> Table:
    x = (0.4005, 0.2148, 0.3457, 0.2652, 0.0789, 0.4548)
    y = (0.5306, 0.3854, 0.3156, 0.1875, 0.4139, 0.3022)
    return _named_points({f"p{number}": place for number, place in enumerate(zip(x, y, strict=True), 1)})


@source(_("Rival neighbours"))
def rival_neighbours() -> Table:
    """Each of B, C, D and E is nearest to A under a different distance."""
    return _named_points(
        {
            "A": (3, 2),
            "B": (2.2, 3.8),
            "C": (5.3, 2),
            "D": (1.4, 0.4),
            "E": (7.5, 5),
            "F": (0.5, 5.5),
            "G": (7, 0.5),
        }
    )


@source(_("Five clusters"))
def five_clusters(*, size: Size = 500, noise: Noise = 1.0, seed: Seed = 0) -> Table:
    """Spread out to fill a square plot."""
    centres = {"A": (-4.6, 3.4), "B": (-3.8, -4.0), "C": (0.3, -0.2), "D": (4.7, -3.6), "E": (3.6, 4.3)}
    sizes = np.diff(np.linspace(0, size, len(centres) + 1).round().astype(int)).tolist()
    groups = [(name, count, at, noise) for (name, at), count in zip(centres.items(), sizes, strict=True)]
    return _groups(*groups, seed=seed)


@source(_("Two clusters and far outliers"))
def far_outliers() -> Table:
    return _groups(("A", 40, (0, 2), 0.7), ("B", 40, (0, -2), 0.7), ("outlier", 3, (15, 0), 1.8))


@source(_("Two clusters and one stray row"))
def stray_row() -> Table:
    return _groups(("A", 12, (0, 0), 1.1), ("B", 6, (9, 0), 0.9), ("outlier", 1, (20, 11), 0.0))


@source(_("A large and a small cluster"))
def large_and_small() -> Table:
    """Two evenly filled discs."""
    random = np.random.default_rng(0)
    turn = np.pi * (3 - np.sqrt(5))
    large, small = (
        np.sqrt(np.arange(size) + 0.5) * np.exp(1j * turn * np.arange(size)) for size in (170, 30)
    )
    places = np.concatenate([large, 22 + 0.7 * small]) / 4
    x, y = (np.array([places.real, places.imag]) + random.normal(0, 0.08, (2, len(places)))).round(3)
    target = Column.of_strings("class", ["large"] * len(large) + ["small"] * len(small), "target")
    return Table((Column.of_numbers("x", x), Column.of_numbers("y", y), target))


@source(_("Three triangles"))
def triangles() -> Table:
    """Nearly equilateral, so that the middle of one side is nearer to the third corner than its ends are."""
    corners = np.array([[0, 0], [1, 0], [0.5, 0.89]])
    places = [at + size * corners for at, size in (((0, 0), 1.0), ((3, 0.2), 1.2), ((1.4, 2.7), 1.4))]
    return _named_points(dict(zip("abcdefghi", np.concatenate(places).round(3).tolist(), strict=True)))


@source(_("Two pairs of blobs"))
def two_pairs() -> Table:
    return _groups(
        ("A", 80, (-4.4, 3.0), 1.0),
        ("B", 70, (-3.2, -2.6), 0.9),
        ("C", 90, (3.0, 3.2), 1.1),
        ("D", 60, (4.8, -3.2), 1.0),
    )


@source(_("Three blobs in a line"))
def three_in_a_line() -> Table:
    return _groups(("A", 100, (-4.5, 0), 0.7), ("B", 50, (0, 0), 0.9), ("C", 100, (4.5, 0), 0.7))


@source(_("Five patterns"))
def patterns() -> Table:
    wave = np.array([1.0, 3, 4, 2, 1, 2])
    rows = {
        "A": wave,
        "2A+4": 2 * wave + 4,
        "5−A": 5 - wave,
        "B": np.array([2.0, 2, 3, 3, 2, 1]),
        "C": np.arange(3.0, 9),
    }
    values = np.array(list(rows.values())).T
    times = [Column.of_numbers(f"t{time}", column) for time, column in enumerate(values, 1)]
    return Table((Column.of_strings("pattern", rows, "label"), *times))
