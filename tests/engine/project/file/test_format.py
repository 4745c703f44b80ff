import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import engine
from engine.data.sources import Source
from engine.data.table import Column, Table
from engine.errors import Fix, InputError, Notice
from engine.project.file import open_project, save_project
from engine.project.running import run_of
from engine.project.value import Dataset, Project, Scene, Setup, ViewState
from engine.runtime.result import Result
from engine.text import translate
from engine.views import Viewport


def sse(setup):
    return Result(run_of(setup)).facts["sse"]


@pytest.fixture(params=["as it was written", "saved again", "autosaved"])
def project(request, version_1, tmp_path):
    if request.param == "as it was written":
        return open_project(version_1)
    save_project(open_project(version_1), tmp_path / "again.workbench", quick=request.param == "autosaved")
    return open_project(tmp_path / "again.workbench")


def test_version_1_keeps_its_table(project):
    dataset = project.dataset
    table = dataset.table
    assert (dataset.id, dataset.path) == ("own", "C:\\Users\\li\\测量.csv")
    assert dataset.options == {"encoding": "gb18030", "missing": ["-999"]}
    assert (table.name, table.row_ids.tolist(), table.next_row_id) == ("测量", [0, 1, 2, 4, 5, 7], 9)
    assert [(column.name, column.type, column.role) for column in table.columns] == [
        ("长度", "ratio", "feature"),
        ("temperature", "interval", "feature"),
        ("extreme", "interval", "ignored"),
        ("size", "ordinal", "ignored"),
        ("when", "datetime", "ignored"),
        ("remark", "text", "label"),
        ("class", "nominal", "target"),
    ]
    np.testing.assert_array_equal(table["extreme"].values, [np.nan, np.inf, -np.inf, 1e-300, 0.1, 0])
    assert (table["size"].levels, table["size"].values.tolist()) == (("small", "large"), [0, 1, -1, 0, 1, 0])
    assert table["when"].text(1) == "1970-01-02 00:00:00.500000"
    remarks = ["很长的文字。" * 200, "=1+1", "", "<b>", "a\nb", "=1+1"]
    assert [table["remark"].text(row) for row in range(6)] == remarks
    assert table.notices == (
        Notice("6 rows"),
        Notice("Check the header.", True, Fix("No header", {"header": 0})),
    )


def test_version_1_keeps_its_settings_and_numbers(project):
    assert project.lesson == "kmeans"
    assert run_of(project.setup).values["seed"] == 7
    assert project.setup.shared["features"] == ["长度", "temperature"]
    assert sse(project.setup) == pytest.approx(2 + 2 + 2 + 2)
    assert sse(project.pin) == pytest.approx(2 + 2 + 14 + 2)
    assert run_of(replace(project, lesson="roc").setup).values["learner"]["k"] == 9
    assert project.settings["kmeans", "generated"] == {"k": -1}


def test_version_1_keeps_its_scenes(project):
    first, second, third, fourth = project.scenes
    assert (first.id, first.caption) == ("first", "两个簇")
    assert first.view == ViewState(
        1, ("Clusters", "Elbow"), {"Clusters": Viewport(0, 14, -2, 2.5)}, "Clusters"
    )
    assert second.caption == "Untitled - x" != translate(second.caption, "zh")
    assert [len(run_of(scene.setup).table) for scene in (second, third)] == [50, 500]
    assert run_of(fourth.setup).values["effect"] == 0.25


def test_what_was_shared_stays_shared(project):
    assert project.scenes[0].setup.data.table is project.dataset.table
    assert project.pin.data.table["remark"] is project.dataset.table["remark"]


def test_the_file_is_json_and_plain_arrays(project, tmp_path):
    save_project(project, tmp_path / "a.workbench")
    with zipfile.ZipFile(tmp_path / "a.workbench") as archive:
        assert json.loads(archive.read("project.json"), parse_constant=pytest.fail)["version"] == 1
        assert np.frombuffer(archive.read("columns/0/values.f64"), "<f8").tolist() == [1, 2, 3, 11, 12, 13]
        assert {name.rpartition(".")[2] for name in archive.namelist()} == {
            "json",
            "f64",
            "i64",
            "i32",
            "utf8",
        }


def test_a_project_on_examples_comes_back_equal(tmp_path):
    source = Source("five-clusters", {"size": 40})
    project = Project("kmeans", examples={"kmeans": source}, pin=Setup("power", None, {"n": 9}))
    project = replace(
        project.with_settings({"k": np.int64(3)}), scenes=(Scene("a", Setup("kmeans", source)),)
    )
    save_project(project, tmp_path / "a.workbench")
    assert open_project(tmp_path / "a.workbench") == project


@pytest.mark.parametrize(
    "table",
    [
        Table(()),
        Table((Column.of_numbers("a", []), Column.of_strings("b", []))),
        Table((Column.of_strings("many", [f"词{number}" for number in range(1500)] + ["", None]),)),
        Table((Column.of_numbers("long", np.arange(300_000) / 7),), "\udcff"),
    ],
)
def test_empty_and_large_tables_come_back(table, tmp_path):
    save_project(Project().with_dataset(Dataset(table)), tmp_path / "a.workbench")
    back = engine.load(tmp_path / "a.workbench")
    assert (back.name, back.names, len(back)) == (table.name, table.names, len(table))
    for one, other in zip(table.columns, back.columns, strict=True):
        assert (one.values.tobytes(), list(one.levels)) == (other.values.tobytes(), list(other.levels))


@pytest.fixture
def on_example(tmp_path):
    project = Project("kmeans", pin=Setup("kmeans"))
    save_project(project, tmp_path / "example.workbench")
    return tmp_path / "example.workbench"


def test_a_default_that_has_changed_since_is_set_to_its_saved_value(altered, on_example):
    def with_older_default(document, _members):
        for owner in (*document["bases"], document["pin"]):
            owner["basis"]["values"] |= {"seed": 11, "since_removed": 1}

    project = open_project(altered(with_older_default, on_example))
    assert project.setup == project.pin == Setup("kmeans", None, {"seed": 11})


def test_an_example_that_has_changed_since_comes_back_as_data(altered, on_example):
    def with_older_example(_document, members):
        for name in ("columns/0/values.f64", "columns/1/values.f64"):
            members[name] = (np.frombuffer(members[name]) * 2).tobytes()

    project = open_project(altered(with_older_example, on_example))
    assert project.dataset is not None
    assert sse(project.setup) == sse(project.pin) == pytest.approx(4 * sse(Setup("kmeans")))


def test_a_generator_that_is_gone_leaves_its_table(altered):
    def with_unknown_generator(document, _members):
        document["datasets"][1]["source"]["name"] = document["examples"]["hierarchical"]["name"] = "gone"

    project = open_project(altered(with_unknown_generator))
    assert (project.datasets[1].source, len(project.datasets[1].table)) == (None, 50)
    assert (project.lesson, project.active, project.examples, len(project.datasets)) == (
        "kmeans",
        "own",
        {},
        3,
    )


def test_load_gives_a_projects_example_and_takes_no_options(on_example):
    assert len(engine.load(on_example)) == len(run_of(Setup("kmeans")).table)
    with pytest.raises(InputError, match="Import options"):
        engine.load(on_example, header=0)
