"""The subcommands that need no display."""

import argparse
import json
import math
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import engine
from engine.data.table import ROLE_LABELS, TYPE_LABELS, Table
from engine.errors import InputError
from engine.project.value import SUFFIX, Dataset, Project
from engine.runtime.catalogue import find_lesson
from engine.runtime.parameters import Choice, Nested, Number, Parameter
from engine.runtime.runner import Run
from engine.runtime.syllabus import TITLES, lecture_of
from engine.text import _
from engine.views import figure
from workbench.language import set_language, tr


def perform(arguments: argparse.Namespace) -> None:
    set_language(arguments.language)
    {"list": list_lessons, "describe": describe, "run": run_lesson}[arguments.command](arguments)


def _strict(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(value, dict):
        return {name: _strict(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return tr(value) if isinstance(value, str) else value


def _print_json(value: Any) -> None:
    print(json.dumps(_strict(value), indent=2))


def _print_columns(lines: Iterable[Sequence[str]]) -> None:
    def width(text: str) -> int:
        return sum(1 + (east_asian_width(letter) in "WF") for letter in text)

    cells = [[tr(cell) for cell in line] for line in lines]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        print(
            "  ".join(
                cell + " " * (room - width(cell)) for cell, room in zip(line, widths, strict=True)
            ).rstrip()
        )


def _print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        print(f"- {tr(notice)}")


def allowed_values(parameter: Parameter) -> str:
    kind = parameter.kind
    if isinstance(kind, Number):
        return "{:.12g} … {:.12g}".format(*kind.bounds)
    if isinstance(kind, Nested):
        return ", ".join(kind.titles)
    return ", ".join(kind.options) if isinstance(kind, Choice) and not callable(kind.options) else ""


def default_text(parameter: Parameter) -> str:
    default = parameter.default
    return "auto" if default is None else default if isinstance(default, str) else json.dumps(default)


def list_lessons(arguments: argparse.Namespace) -> None:
    if arguments.lesson:
        records = [
            {
                "name": name,
                "label": each.kind.label,
                "default": default_text(each),
                "values": allowed_values(each),
            }
            for name, each in find_lesson(arguments.lesson).parameters.items()
        ]
    else:
        records = [
            {"id": name, "title": title, "lecture": lecture_of(name).title} for name, title in TITLES.items()
        ]
    if arguments.json:
        _print_json(records)
    else:
        _print_columns(list(record.values()) for record in records)


def describe(arguments: argparse.Namespace) -> None:
    table = engine.load(arguments.file, **dict(arguments.option))
    description = table.describe()
    if arguments.json:
        _print_json(description)
        return
    print(tr(_("{name}, {rows:,} rows", name=table.name, rows=len(table))))
    lines = [
        (
            each["name"],
            TYPE_LABELS[each["type"]],
            ROLE_LABELS[each["role"]],
            figure(each["missing"]),
            figure(each["mean"]),
        )
        for each in description["columns"]
    ]
    _print_columns([(_("Column"), _("Type"), _("Role"), _("Missing"), _("Mean")), *lines])
    _print_notices(description["notices"])


def _project(arguments: argparse.Namespace) -> Project:
    project, options = Project(), dict(arguments.option)
    is_saved = arguments.file and arguments.file.lower().endswith(SUFFIX)
    if options and (is_saved or not arguments.file):
        raise InputError(_("Import options do not apply to a table that has already been read."))
    if is_saved:
        from engine.project.file import open_project

        project = open_project(arguments.file)
    elif arguments.file:
        table = engine.load(arguments.file, **options)
        project = project.with_dataset(Dataset(table, path=os.path.abspath(arguments.file), options=options))
    return replace(project, lesson=arguments.lesson)


def run_lesson(arguments: argparse.Namespace) -> None:
    from engine.project.comparison import fact_text
    from engine.project.running import run_of
    from engine.runtime.parameters import resolve
    from engine.runtime.result import plain

    resolve(find_lesson(arguments.lesson).parameters, dict(arguments.set))  # before a long read
    _protect_input(arguments)
    if arguments.save and not arguments.save.lower().endswith(SUFFIX):  # it could not be opened again
        raise InputError(_("A project's name must end in .workbench, unlike “{name}”.", name=arguments.save))
    project = _project(arguments)
    run = run_of(project.setup.with_settings(dict(arguments.set)))
    # Store the clean values, as the form would, rather than what was typed.
    names = [name.partition(".")[0] for name, _value in arguments.set]
    project = project.with_settings({name: run.values[name] for name in names})
    facts = run.all_facts()
    _write_outputs(arguments, project, run)
    notices = [
        notice.text for notice in (*(run.table.notices if run.table is not None else ()), *run.notices)
    ]
    if arguments.json:
        values = {fact.name: plain(fact.value) for fact in facts}
        _print_json(
            {"lesson": run.lesson.id, "parameters": dict(run.values), "facts": values, "notices": notices}
        )
    else:
        _print_columns((fact.name, fact_text(fact)) for fact in facts)
        _print_notices(notices)


def _protect_input(arguments: argparse.Namespace) -> None:
    source = arguments.file
    if not source or not os.path.exists(source):
        return
    resaved = None if source.lower().endswith(SUFFIX) else arguments.save
    for path in filter(None, (arguments.rows, arguments.figure, arguments.script, resaved)):
        if os.path.exists(path) and os.path.samefile(path, source):
            raise InputError(
                _("“{path}” is the file being read. Choose another name to write to.", path=path)
            )


def _write_outputs(arguments: argparse.Namespace, project: Project, run: Run) -> None:
    if arguments.rows:
        from engine.project.spreadsheets import write_table

        write_table(_with_results(run), arguments.rows, arguments.language)
    if arguments.figure:
        _write_figure(run, Path(arguments.figure))
    if arguments.save:
        from engine.project.file import save_project

        save_project(project, arguments.save)
    if arguments.script:
        from engine.project.script import write_script

        if beside := write_script(project, arguments.script, arguments.language):
            print(tr(_("The script reads its data from “{path}”.", path=str(beside))), file=sys.stderr)


def _with_results(run: Run) -> Table:
    from engine.data.edits.columns import add_results

    if run.table is None:
        raise InputError(_("“{lesson}” has no rows to write.", lesson=run.lesson.title))
    return add_results(run.table, run.row_results())


def _write_figure(run: Run, path: Path) -> None:
    from itertools import islice

    from PySide6.QtGui import QGuiApplication

    from workbench.plots.figure import save_figure

    _application = QGuiApplication.instance() or QGuiApplication(["workbench", "-platform", "offscreen"])
    plots = filter(None, map(run.compute, run.lesson.plots.values()))
    save_figure(list(islice(plots, run.lesson.plots_shown)), path)
