"""Keeping the target and the features what the user means them to be while a table is edited."""

from collections.abc import Mapping, Sequence

from engine.data.edits.columns import add_results, set_role
from engine.data.table import Column, Role, Table
from engine.project.value import Project, Settings
from engine.stages.columns import default_target

MOST_TYPED_ROWS = 30  # up to here a table may still be taking shape, and its target with it


def chosen_target(project: Project, table: Table) -> str:
    named = project.setup.chosen.get("target")
    return default_target(table) if named is None else named


def fixing_target(project: Project, changes: Settings, guesses: Settings) -> Settings:
    """Chosen features follow the data to other lessons, which must not guess one of them to be the target."""
    is_guessed = project.dataset and "target" in guesses and project.setup.shared.get("target") is None
    return {"target": guesses["target"], **changes} if is_guessed and "features" in changes else changes


def keeping_target(before: Table, after: Table, renamed: Mapping[str, str]) -> Table:
    """Declare a guessed target when an edit, such as filling a column's gaps, would change the guess."""
    if len(before) <= MOST_TYPED_ROWS or after.with_role("target"):
        return after
    name = default_target(before)
    name = renamed.get(name, name)
    if name not in after or before.with_role("target") or default_target(after) == name:
        return after
    can_stay = after[name].role == "feature" and after[name].type != "text"
    return set_role(after, [name], "target") if can_stay else after


def with_results(table: Table, results: Sequence[Column], role: Role, target: str) -> Table:
    """The target is declared first, so that it is not taken for one of the features."""
    if role != "ignored" and target in table and table[target].type != "text":
        table = set_role(table, [target], "target")
    return add_results(table, results, role)


def following_roles(project: Project, before: Table) -> Project:
    """Bring a target and features chosen by hand into line with the columns whose role has just changed."""
    assert project.dataset
    table, shared = project.dataset.table, project.setup.shared
    former = {column.name: column.role for column in before.columns}
    changed = {each.name: each.role for each in table.columns if each.role != former.get(each.name)}
    target, features = shared.get("target"), shared.get("features")
    if target is not None and (
        "target" in changed.values() or target in changed or target in former.keys() - table.names
    ):
        project = project.without_settings("target")
    if features is None:
        return project
    kept = [name for name in features if name in table and name not in changed]
    kept += [name for name, role in changed.items() if role == "feature"]
    return project.with_settings({"features": kept}) if kept else project.without_settings("features")
