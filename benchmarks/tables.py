"""Seeded tables of any size, in the shapes that users bring."""

import numpy as np

from engine.data.table import Column, Table

CLASSES = {"classes": 40}
WIDTHS = {"wide": 300}


def table_of(shape: str, rows: int) -> Table:
    """Overlapping classes in 8 features, made awkward in the way that `shape` names."""
    random, classes, width = np.random.default_rng(7), CLASSES.get(shape, 3), WIDTHS.get(shape, 8)
    codes = random.integers(classes, size=rows)
    x = random.normal(size=(classes, width))[codes] * 1.5 + random.normal(size=(rows, width)) + 20
    if shape == "duplicates":
        copies = random.integers(max(rows // 100, 20), size=rows)
        x, codes = x[copies], codes[copies]
    if shape == "missing":
        x[random.random(x.shape) < 0.1] = np.nan
    columns = [Column.of_numbers(f"x{place + 1}", values) for place, values in enumerate(x.T)]
    if shape == "nominal":
        levels = list("abcdefgh")
        columns[1:] = [Column(c.name, "nominal", np.clip(c.values - 16, 0, 7), levels) for c in columns[1:]]
    target = Column("class", "nominal", codes, [f"c{code}" for code in range(classes)], "target")
    return Table((*columns, target), f"{shape} {rows}")


def documents(count: int) -> Table:
    """Forty words each, from ten topics over a Zipf vocabulary."""
    random, letters = np.random.default_rng(7), np.array(list("bcdfghklmnprstvz"))
    words = np.array(["a".join(each) for each in random.choice(letters, (8000, 4))])
    ranks = np.minimum(random.zipf(1.3, (count, 40)), len(words)) - 1
    texts = words[(ranks + 800 * random.integers(10, size=(count, 1))) % len(words)]
    return Table((Column.of_strings("text", map(" ".join, texts), type="text"),), f"documents {count}")
