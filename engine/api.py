"""The public functions."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.data.sources import Source
from engine.data.table import Table
from engine.errors import InputError
from engine.project.file import is_project, project_table
from engine.runtime.catalogue import find_lesson
from engine.runtime.result import Result
from engine.runtime.runner import Run
from engine.text import _

if TYPE_CHECKING:
    import pandas as pd


def load(source: Any, /, **options: Any) -> Table:
    """Read a file, a folder of documents, a pandas DataFrame, or the data that a project file shows."""
    if isinstance(source, Table):
        if options:
            raise InputError(_("Import options do not apply to a table that has already been read."))
        return source
    if isinstance(source, str | PathLike) and is_project(source):
        return project_table(source, options)
    from engine.data.readers import read

    return read(source, **options)


def sample(name: str, /, **settings: Any) -> Table:
    """A bundled dataset, or a generated one with its settings."""
    return Source(str(name), settings).table()


def run(lesson: str, table: Any = None, /, **settings: Any) -> Result:
    """Validate and fit a lesson on a table, or on its own example."""
    return Result(Run.of(find_lesson(lesson), None if table is None else load(table), settings))


def sweep(
    lesson: str, table: Any, parameter: str, values: Iterable[Any], /, **settings: Any
) -> "pd.DataFrame":
    """Run a lesson at each value of a parameter: a row per value, a column per numeric fact."""
    from engine.runtime.sweeps import sweep_frame

    if isinstance(values, str) or not np.iterable(values):
        raise InputError(_("Give a list of values to sweep, not “{value}”.", value=str(values)))
    return sweep_frame(
        find_lesson(lesson), None if table is None else load(table), str(parameter), values, settings
    )
