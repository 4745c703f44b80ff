import json
import os
import subprocess
import sys

import pandas as pd
import pytest
from PIL import Image

import engine
from workbench.cli import main
from workbench.language import set_language


@pytest.fixture
def plants(tmp_path):
    path = tmp_path / "plants.csv"
    path.write_text("height;width;kind\n1,5;2;a\n1,7;2,2;a\n8;9;b\n8,5;-200;b\n9;9,5;b\n", encoding="utf-8")
    yield path
    set_language("en")


def answer(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


def command(*words, **environment):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    kept = {name: value for name, value in os.environ.items() if name not in hidden}
    line = [sys.executable, "-m", "workbench", *map(str, words)]
    return subprocess.run(line, capture_output=True, text=True, env=kept | environment, timeout=300)


def test_list_names_every_lesson_and_a_lessons_parameters(capsys):
    assert [each["id"] for each in answer(capsys, "list")] == [each.id for each in engine.lessons()]
    assert {"k", "seed", "scale"} <= {each["name"] for each in answer(capsys, "list", "kmeans")}


def test_describe_takes_import_options(capsys, plants):
    width = answer(capsys, "describe", plants, "--option", "missing=-200")["columns"][1]
    assert (width["missing"], width["mean"]) == (1, pytest.approx(5.675))


def test_run_gives_the_engines_facts_and_writes_its_outputs(capsys, plants, tmp_path, qapp):
    rows, figure, project, script = (tmp_path / name for name in ("r.csv", "f.png", "p.workbench", "s.py"))
    outputs = "--rows", rows, "--figure", figure, "--save", project, "--script", script
    facts = answer(capsys, "run", "kmeans", plants, "--set", "k=2", "--set", "features=height", *outputs)[
        "facts"
    ]
    expected = engine.run("kmeans", plants, k=2, features=["height"])
    assert facts["sse"] == expected.facts["sse"]
    assert list(pd.read_csv(rows)["cluster"]) == list(expected.rows["cluster"])
    assert Image.open(figure).width > 500 and "engine.run(" in script.read_text(encoding="utf-8")
    assert answer(capsys, "run", "kmeans", project)["facts"] == facts


def test_run_speaks_chinese(capsys, plants):
    assert main(["run", "kmeans", str(plants), "--set", "k=2", "--language", "zh"]) == 0
    assert "已标准化" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["run", "kmean"], "no lesson “kmean”"),
        (["--lesson", "kmean"], "no lesson “kmean”"),
        (["run", "kmeans", "--set", "k=0"], "at least 1"),
        (["run", "kmeans", "--set", "kk=2"], "no parameter “kk”"),
        (["run", "kmeans", "FILE", "--set", "k=9"], "5"),
        (["run", "kmeans", "FILE", "--rows", "FILE"], "file being read"),
        (["run", "power", "--rows", "out.csv"], "no rows"),
        (["describe", "absent.csv"], "no file"),
    ],
)
def test_refusals_exit_2_and_name_the_cause(capsys, plants, words, cause):
    before = plants.read_bytes()
    assert main([str(plants) if word == "FILE" else word for word in words]) == 2
    assert cause in capsys.readouterr().err and plants.read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_with_no_display_it_points_to_run():
    ended = command()
    assert ended.returncode == 2 and "workbench run" in ended.stderr and "Traceback" not in ended.stderr


def test_a_screenshot_needs_no_display_and_a_refusal_gives_none(plants, tmp_path):
    picture = tmp_path / "window.png"
    refused = command(tmp_path / "absent.csv", "--screenshot", picture)
    assert refused.returncode == 2 and "no file" in refused.stderr and not picture.exists()
    ended = command(plants, "--lesson", "kmeans", "--set", "k=2", "--present", "--screenshot", picture)
    assert (ended.returncode, Image.open(picture).size) == (0, (1280, 720)), ended.stderr


def test_the_window_loads_no_heavy_library():
    code = "import sys, workbench.app; print({'pandas', 'scipy', 'numba', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_arguments_that_would_do_nothing_are_refused(tmp_path):
    assert main(["run", "kmeans", "--option", "missing=1"]) == 2
    assert main(["run", "kmeans", "--save", str(tmp_path / "no-suffix")]) == 2
    with pytest.raises(SystemExit, match="2"):
        main(["run", "kmeans", "--rows", ""])
