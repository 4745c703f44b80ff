"""A lesson's result as a Python script that uses only the engine's public names."""

import json
import pprint
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from engine.data.sources import Source, entry
from engine.data.table import Table
from engine.errors import InputError
from engine.project.atomic import replacing
from engine.project.file import SUFFIX, save_project
from engine.project.file.values import to_json
from engine.project.running import run_of
from engine.project.value import Project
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
    lines = [f"{argument}," for argument in arguments]
    for name, value in values.items():
        literal = _literal(value).replace("\n", "\n" + " " * (5 + len(name)))
        label = translate(parameters[name].kind.label, language)
        lines.append(
            f"{name}={literal}," + ("" if label.lower() == name.replace("_", " ") else f"  # {label}")
        )
    return "".join([f"{start}(\n", *(f"    {line}\n" for line in lines), ")"])


def _literal(value: Any) -> str:
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    return pprint.pformat(to_json(value), width=WIDTH - 30, compact=True, sort_dicts=False)
