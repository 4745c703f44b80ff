"""A lesson's result as a Python script that uses only the engine's public names."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from engine.data.sources import Source, entry
from engine.data.table import Table
from engine.errors import InputError
from engine.project.atomic import replacing
from engine.project.file import save_project
from engine.project.file.values import to_json
from engine.project.running import run_of
from engine.project.value import SUFFIX, Project
from engine.runtime.fields import fields_of
from engine.runtime.parameters import Parameter, resolve
from engine.runtime.runner import Run
from engine.text import _, translate

WIDTH = 100
PRINTING = """
for name, value in result.facts.items():
    print(name, "=", value)
for notice in result.notices:
    print(notice)
"""


def data_path(script: str | Path) -> Path:
    """Where a script keeps the user's own data."""
    return Path(script).with_name(f"{Path(script).stem}.data{SUFFIX}")


def write_script(project: Project, path: str | Path, language: str = "en") -> Path | None:
    """For the current lesson. Returns the data file beside the script, if it needs one."""
    if Path(path).stem == "engine":
        raise InputError(
            _("A script called engine.py would hide the engine from itself. Choose another name.")
        )
    setup = project.setup
    run = run_of(setup)
    data = (setup.input or run.lesson.example) if run.lesson.takes_data else None
    title = translate(_("{lesson}, as set in Lecture Workbench.", lesson=run.lesson.title), language)
    parts, beside, arguments = [f'"""{title}"""\n'], None, [_literal(run.lesson.id)]
    if isinstance(data, Table):
        beside = data_path(path)
        remark = translate(_("The data, with its edits, types and roles."), language)
        parts += ["from pathlib import Path\n", "import engine\n", f"# {remark}"]
        parts.append(f"table = engine.load(Path(__file__).with_name({_literal(beside.name)}))")
    else:
        parts.append("import engine\n")
    if isinstance(data, Source):
        parameters = entry(data.name).parameters
        values = resolve(parameters, data.settings)
        parts.append(_call("table = engine.sample", [_literal(data.name)], values, parameters, language))
    arguments += [] if data is None else ["table"]
    stated = _stated(run, None if data is None else run.table)
    parts += [_call("result = engine.run", arguments, stated, run.lesson.parameters, language), PRINTING]
    with replacing(path) as stream:
        stream.write(("\n".join(parts) + ("print(result.rows)\n" if run.lesson.rows else "")).encode())
        if beside:
            save_project(Project().showing(setup), beside)
    return beside


def _stated(run: Run, table: Table | None) -> dict[str, Any]:
    """The values that the form shows, and any other that the script would not get by default."""
    unstated = Run.of(run.lesson, table, {}).values
    fields = {field.path: field for field in fields_of(run.lesson.parameters, run.values, run.table)}
    return {
        name: value
        for name, value in run.values.items()
        if value != unstated[name] or (name in fields and value not in (None, [], ""))
    }


def _call(
    start: str,
    arguments: list[str],
    values: Mapping[str, Any],
    parameters: Mapping[str, Parameter],
    language: str,
) -> str:
    if not values:
        return f"{start}({', '.join(arguments)})"
    lines = [f"    {argument}," for argument in arguments]
    for name, value in values.items():
        label = translate(parameters[name].kind.label, language)
        remark = "" if label.lower() == name.replace("_", " ") else f"  # {label}"
        lines.append(_laid_out(f"{name}=", to_json(value), "    ") + remark)
    return "\n".join([f"{start}(", *lines, ")"])


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(name)}: {_literal(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_literal, value)) + "]"
    return (
        json.dumps(value, ensure_ascii=False)
        if isinstance(value, str) and value.isprintable()
        else repr(value)
    )


def _laid_out(lead: str, value: Any, indent: str) -> str:
    """An item and its comma: on one line if that fits, else with a line for each of its own items."""
    line = f"{indent}{lead}{_literal(value)},"
    if len(line) <= WIDTH or not isinstance(value, dict | list):
        return line
    if isinstance(value, dict):
        brackets, items = "{}", [(f"{_literal(name)}: ", item) for name, item in value.items()]
    else:
        brackets, items = "[]", [("", item) for item in value]
    inner = (_laid_out(*item, indent + "    ") for item in items)
    return "\n".join([f"{indent}{lead}{brackets[0]}", *inner, f"{indent}{brackets[1]},"])
