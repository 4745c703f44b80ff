"""Adding, removing, naming and assigning whole columns."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from itertools import chain, count

import numpy as np

from engine.data.limits import require_size
from engine.data.table import Column, Role, Table
from engine.errors import InputError
from engine.text import _


def blank_table() -> Table:
    """Three columns to type into. Each takes its type from the first thing typed."""
    return Table(tuple(Column(name, "ratio", np.empty(0)) for name in ("x", "y", "class")), _("Typed data"))


def with_columns(table: Table, columns: Iterable[Column]) -> Table:
    """These columns in place of their namesakes."""
    new = {column.name: column for column in columns}
    return replace(table, columns=tuple(new.get(column.name, column) for column in table.columns))


def sharing(table: Table, original: Table) -> Table:
    """For a table that came from another process: the original's own objects for the unchanged columns."""
    own = {column.token: column for column in original.columns}
    return replace(table, columns=tuple(own.get(column.token, column) for column in table.columns))


def free_name(name: str, taken: Container[str]) -> str:
    """The name itself, else "name (2)", "name (3)" and so on."""
    numbered = (f"{name} ({number})" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def add_columns(table: Table, columns: Sequence[Column], role: Role = "feature") -> Table:
    require_size(len(table), len(table.columns) + len(columns))
    taken, added = set(table.names), []
    for column in columns:
        added.append(replace(column, name=free_name(str(column.name), taken), role=role))
        taken.add(added[-1].name)
    return replace(table, columns=(*table.columns, *added))


def add_empty_columns(table: Table, count: int = 1) -> Table:
    first, empty = len(table.columns) + 1, np.full(len(table), np.nan)
    return add_columns(table, [Column(f"Column {first + at}", "ratio", empty) for at in range(count)])


def delete_columns(table: Table, names: Sequence[str]) -> Table:
    gone = {table[name].name for name in names}
    if len(gone) == len(table.columns):
        raise InputError(_("A table needs at least one column."))
    return replace(table, columns=tuple(column for column in table.columns if column.name not in gone))


def rename(table: Table, name: str, new_name: str) -> Table:
    old, new_name = table[name], " ".join(new_name.split())
    if new_name == name:
        return table
    if not new_name:
        raise InputError(_("A column needs a name."))
    if new_name in table:
        raise InputError(_("There is already a column “{name}”.", name=new_name))
    return replace(
        table, columns=tuple(replace(each, name=new_name) if each is old else each for each in table.columns)
    )


def set_role(table: Table, names: Sequence[str], role: Role) -> Table:
    """There is one target at most, so the former one becomes a feature."""
    if role == "target" and len(names) > 1:
        raise InputError(_("Only one column can be the target."))
    if role == "target" and table[names[0]].type == "text":
        raise InputError(_("“{name}” is free text. Make it nominal to use it as the target.", name=names[0]))
    former = [each for each in table.with_role("target") if role == "target" and each.name not in names]
    changed = [replace(table[name], role=role) for name in names if table[name].role != role]
    if not changed and not former:
        return table
    return with_columns(table, [*changed, *(replace(column, role="feature") for column in former)])


def add_results(table: Table, results: Sequence[Column], role: Role = "ignored") -> Table:
    """Join a lesson's per-row results to the data.

    They are ignored by default, since a prediction among the features would give the answer away. As
    "feature", the numeric ones replace the features; as "target", the first class or cluster is the target.
    """
    joined = add_columns(table, results, "ignored")
    added = joined.columns[len(table.columns) :]
    if role == "target":
        joined = set_role(joined, [column.name for column in table.with_role("target")], "ignored")
        return set_role(joined, [next((each for each in added if each.is_categorical), added[0]).name], role)
    if role == "feature":
        joined = set_role(joined, [column.name for column in table.with_role("feature")], "ignored")
        return set_role(joined, [each.name for each in [c for c in added if c.is_numeric] or added], role)
    return joined
