"""What `engine.run` returns."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.data.table import Table
from engine.runtime.runner import Run

if TYPE_CHECKING:
    import pandas as pd


def plain(value: Any) -> Any:
    """A fact's value in Python's own numbers, strings and lists."""
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


class Facts(Mapping[str, Any]):
    """Named results. The costly ones are computed when first read."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def __getitem__(self, name: str) -> Any:
        for group in self._run.lesson.facts:
            for fact in self._run.compute(group):
                if fact.name == name:
                    return plain(fact.value)
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (fact.name for group in self._run.lesson.facts for fact in self._run.compute(group))

    def __len__(self) -> int:
        return sum(1 for _name in self)

    def __repr__(self) -> str:
        return repr(dict(self))


class Result:
    def __init__(self, run: Run) -> None:
        run.compute(run.lesson.facts[0])
        self.run = run
        self.facts = Facts(run)

    @property
    def notices(self) -> list[str]:
        """What the user should know about all that has been computed so far."""
        return [notice.text for notice in self.run.notices]

    @cached_property
    def rows(self) -> "pd.DataFrame":
        """One row per input row; missing where a row was left out."""
        from engine.data.frames import to_frame

        return to_frame(self.run.row_results(), len(self.run.table or ()))

    def predict(self, other: "Table | pd.DataFrame") -> "pd.DataFrame":
        """The fitted model's answer for each row of another table, whose columns are matched by name."""
        from engine.api import load
        from engine.data.frames import to_frame

        table = load(other)
        return to_frame(self.run.predict(table).value, len(table))
