import re
import shlex
import shutil
from pathlib import Path

import pytest

import resources
from docs import reference
from engine.project.file import save_project
from engine.project.value import Dataset, Project
from workbench.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    for page in PAGES:
        found = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
        yield from (pytest.param(code, id=f"{page.name}-{place}") for place, code in enumerate(found))


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Those that the examples name."""
    import engine

    monkeypatch.chdir(tmp_path)
    shutil.copy(resources.ROOT / "samples" / "penguins.csv", tmp_path)
    Path("air.csv").write_text("ozone,wind\n41,7.4\n-200,8\n12,12.6\n", encoding="utf-8")
    save_project(Project().with_dataset(Dataset(engine.sample("iris"))), "week6.workbench")


@pytest.mark.parametrize("code", list(blocks("python")))
def test_python_examples_run(code, files, capsys):
    exec(compile(code, "example", "exec"), {"__name__": "example"})
    assert bool(capsys.readouterr().out) == ("print(" in code)


@pytest.mark.parametrize("code", list(blocks("sh")))
def test_command_line_examples_run(code, files, qapp):
    for program, *words in (shlex.split(line, comments=True) for line in code.splitlines()):
        assert main(words) == 0 if program == "workbench" else (ROOT / program).exists()


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_the_lesson_reference_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run scripts/reference"
