import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from engine.data.edits.columns import rename
from engine.data.painting import Stroke, painted
from engine.errors import InputError
from engine.project.running import run_of
from engine.project.script import write_script
from engine.project.value import Dataset, Project
from engine.runtime.result import Result


def test_a_script_on_painted_data_runs_from_another_folder(tmp_path):
    table = painted(
        engine.sample("five-clusters"), Stroke("add", ("x", "y"), (90.0,), (90.0,), label="A"), "class"
    )
    project = Project("kmeans").with_dataset(Dataset(table)).with_settings({"k": 2})
    (tmp_path / "作业").mkdir()
    beside = write_script(project, tmp_path / "作业" / "聚类.py", "zh")
    environment = {**os.environ, "PYTHONPATH": str(Path(engine.__file__).parent.parent), "PYTHONUTF8": "1"}
    printed = subprocess.check_output(
        [sys.executable, "作业/聚类.py"], cwd=tmp_path, env=environment, encoding="utf-8"
    )
    assert beside.name == "聚类.data.workbench"
    assert f"sse = {Result(run_of(project.setup)).facts['sse']}\n" in printed
    assert "[501 rows" in printed


def test_a_script_on_an_example_is_short_and_stands_alone(tmp_path):
    assert write_script(Project("kmeans").with_settings({"k": 4}), tmp_path / "a.py") is None
    text = (tmp_path / "a.py").read_text()
    assert "k=4," in text and "seed=0," in text and len(text.splitlines()) < 40
    assert [line for line in text.splitlines() if "import" in line] == ["import engine"]


@pytest.mark.parametrize(
    "name", ['"""); raise SystemExit #', "a\u2028b\\", "长度 'x' \x00 😀", "long " * 30 + "x"]
)
def test_a_column_name_stays_text(name, tmp_path):
    table = rename(engine.sample("five-clusters"), "x", name)
    features = table.names[:2]
    write_script(
        Project("kmeans").with_dataset(Dataset(table)).with_settings({"features": features}),
        tmp_path / "a.py",
    )
    assert runpy.run_path(str(tmp_path / "a.py"))["result"].run.values["features"] == features


def test_refused_settings_and_a_name_that_hides_the_engine_write_nothing(tmp_path):
    with pytest.raises(InputError, match="at least"):
        write_script(Project("kmeans").with_settings({"k": -1}), tmp_path / "a.py")
    with pytest.raises(InputError, match="another name"):
        write_script(Project(), tmp_path / "engine.py")
    assert not list(tmp_path.iterdir())
