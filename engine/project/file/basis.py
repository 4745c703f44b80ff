"""What a result rests on besides the user's choices: the defaults, and the data that the program makes.

Both are saved, so that a later version with other defaults or examples opens a file to the same numbers.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.data.table import Column, Table
from engine.errors import InputError
from engine.project.file.values import to_json
from engine.project.running import run_of
from engine.project.value import EVERY_LESSON, EXAMPLE, Dataset, Project, Settings, Setup


@dataclass(frozen=True)
class Basis:
    values: Settings  # of every parameter
    example: Table | None  # where the lesson ran on no dataset


def basis_of(setup: Setup) -> Basis | None:
    """None where the settings are refused, and so there is no result to keep."""
    try:
        run = run_of(setup)
    except InputError:
        return None
    return Basis(to_json(run.values), None if isinstance(setup.data, Dataset) else run.table)


def visited(project: Project) -> Iterator[Project]:
    """The project at each lesson and dataset that it has anything for, and last as it is."""
    current = project.lesson, project.active
    places = dict.fromkeys([*project.settings, *((lesson, EXAMPLE) for lesson in project.examples)])
    for lesson, active in places:
        if lesson != EVERY_LESSON and (lesson, active) != current:
            yield replace(project, lesson=lesson, active=active)
    yield project


def _same_column(one: Column, other: Column) -> bool:
    headings = [(each.name, each.type, each.role, list(each.levels)) for each in (one, other)]
    # Machines differ in the last bits of a sine or a logarithm.
    return headings[0] == headings[1] and np.allclose(one.values, other.values, 1e-12, 1e-12, equal_nan=True)


def still_makes(make: Callable[[], Table | None], saved: Table) -> bool:
    try:
        table = make()
    except InputError:
        return False
    if table is None or (len(table), table.names) != (len(saved), saved.names):
        return False
    return all(map(_same_column, table.columns, saved.columns))


def _with_saved_data(setup: Setup, basis: Basis) -> Setup:
    if basis.example is None or isinstance(setup.data, Dataset):
        return setup
    if still_makes(lambda: run_of(Setup(setup.lesson, setup.data)).table, basis.example):
        return setup
    return replace(setup, data=Dataset(basis.example))


def _drifted(setup: Setup, basis: Basis) -> Mapping[str, Any]:
    """The saved values of the parameters that would now have others."""
    now = basis_of(setup)
    values = now.values if now else {}
    return {name: value for name, value in basis.values.items() if values.get(name, value) != value}


def restored_setup(setup: Setup, basis: Basis) -> Setup:
    setup = _with_saved_data(setup, basis)
    return setup.with_settings(_drifted(setup, basis))


def restored_project(project: Project, lesson: str, dataset: str, basis: Basis) -> Project:
    there = replace(project, lesson=lesson, active=dataset)
    before = there.setup
    data = _with_saved_data(before, basis).data
    if data is not before.data and isinstance(data, Dataset):
        examples = {name: each for name, each in there.examples.items() if name != lesson}
        there = replace(there, examples=examples).with_dataset(data).with_settings(before.settings)
    there = there.with_settings(_drifted(there.setup, basis))
    is_current = (lesson, dataset) == (project.lesson, project.active)
    return there if is_current else replace(there, lesson=project.lesson, active=project.active)
