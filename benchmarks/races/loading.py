"""Opening a large CSV file against pandas, which parses it and checks nothing."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import engine
from benchmarks.race import Contest, Race
from engine.data.table import Table


def csv_file(rows: int = 1_000_000) -> Contest:
    random, folder = np.random.default_rng(0), TemporaryDirectory()
    frame = pd.DataFrame(random.normal(50, 10, (rows, 9)).round(4)).add_prefix("x")
    frame["x0"] = frame["x0"].mask(random.random(rows) < 0.01)
    frame["count"] = random.poisson(30, rows)
    frame["region"] = random.choice(["north", "south", "east", "west"], rows)
    frame["class"] = random.choice(["yes", "no"], rows)

    def path() -> Path:  # holds on to the folder, which goes with the contest
        return Path(folder.name) / "large.csv"

    def same(ours: Table, theirs: pd.DataFrame) -> bool:
        return ours.names == list(theirs) and all(
            np.array_equal(np.array(column.levels)[column.values], theirs[column.name])
            if column.is_coded
            else np.array_equal(column.values, theirs[column.name], equal_nan=True)
            for column in ours.columns
        )

    frame.to_csv(path(), index=False)
    return Contest(lambda: engine.load(path()), {"pandas": lambda: pd.read_csv(path())}, same)


RACES = [Race("Open a CSV of 1M x 12", 1 / 3, csv_file)]
