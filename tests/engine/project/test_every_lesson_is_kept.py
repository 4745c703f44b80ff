"""Every lesson gives the same facts after saving and reopening, and from its exported script."""

import runpy

import numpy as np
import pytest

from engine.project.file import open_project, save_project
from engine.project.running import run_of
from engine.project.script import write_script
from engine.project.value import Dataset, Project, Setup
from engine.runtime.catalogue import find_lesson, lesson_ids
from engine.runtime.result import Result


def on_edited_data(lesson):
    """Its first preset, with the last row moved to the top where it has data."""
    preset = lesson.presets[0]
    setup = Setup(lesson.id, preset.data, preset.settings)
    table = run_of(setup).table
    if table is None:
        return Project().showing(setup)
    edited = Dataset(table.take(np.roll(np.arange(len(table)), 1)))
    return Project().showing(
        Setup(lesson.id, edited, {**lesson.base_settings(preset.data), **preset.settings})
    )


@pytest.mark.parametrize("name", lesson_ids())
def test_a_reopened_project_and_a_script_give_the_same_facts(name, tmp_path):
    project = on_edited_data(find_lesson(name))
    expected = dict(Result(run_of(project.setup)).facts)
    save_project(project, tmp_path / "a.workbench")
    np.testing.assert_equal(
        dict(Result(run_of(open_project(tmp_path / "a.workbench").setup)).facts), expected
    )
    write_script(project, tmp_path / "a.py")
    np.testing.assert_equal(dict(runpy.run_path(str(tmp_path / "a.py"))["result"].facts), expected)


@pytest.mark.parametrize("name", lesson_ids())
def test_the_example_and_each_preset_are_kept_as_they_are(name, tmp_path, monkeypatch):
    """The same table and values are the same run, so nothing needs fitting."""
    lesson, calls = find_lesson(name), []

    def record(lesson, table=None, /, **settings):
        calls.append(run_of(Setup(lesson, table and Dataset(table), settings)))
        raise SystemExit

    monkeypatch.setattr("engine.api.run", record)
    for setup in (Setup(name), *(Setup(name, each.data, each.settings) for each in lesson.presets)):
        project, expected = Project().showing(setup), run_of(setup)
        save_project(project, tmp_path / "a.workbench")
        write_script(project, tmp_path / "a.py")
        with pytest.raises(SystemExit):
            runpy.run_path(str(tmp_path / "a.py"))
        for run in (calls.pop(), run_of(open_project(tmp_path / "a.workbench").setup)):
            assert run.table is expected.table and run.values == expected.values
