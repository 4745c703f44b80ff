"""The export jobs, called as the worker calls them."""

import base64
import csv
import io
import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from unicodedata import normalize

import numpy as np
import pytest
from PIL import Image, ImageSequence

import engine
from engine.data.edits.columns import rename
from engine.errors import InputError
from engine.project.value import Dataset, Scene, Setup, ViewState
from engine.runtime.catalogue import find_lesson
from engine.text import _
from engine.views import Sheet
from workbench.exports import animation, jobs, markup, report
from workbench.exports.printing import pdf_of
from workbench.exports.subject import FACTS, Film, Subject
from workbench.language import set_language, tr

MARKUP = "<script>alert(1)</script><img src=x>&"
KMEANS = Setup("kmeans", None, {"k": 3})
MAIN = next(iter(find_lesson("kmeans").plots))
ONE_PLOT = ViewState(plots=(MAIN,))


@pytest.fixture
def export(qapp, tmp_path):
    def run(job, *arguments, name, language="en"):
        return tmp_path / name, job(*arguments, path=tmp_path / name, language=language)

    yield run
    set_language("en")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.words = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.sources += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.words += f"{data}|"


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def frames_of(path):
    with Image.open(path) as gif:
        return [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]


def test_a_report_is_one_file_with_every_part_and_no_markup_of_the_users(export):
    table = replace(rename(engine.sample("five-clusters"), "x", MARKUP), name=MARKUP)
    setup = Setup("kmeans", Dataset(table, path="/home/li/points.csv"), {"k": 3})
    path, _remarks = export(report.lesson_report, Subject(setup, pin=KMEANS), name="a.html")
    page = Page(path)
    for heading in ("Data", "Preparation", "Parameters", "Notices", "Plots", "Results", "Pinned against now"):
        assert f"|{heading}|" in page.words
    assert f"|{engine.run('kmeans', table, k=3).facts['sse']:.4g}|" in page.words
    assert f"|{MARKUP}|" in page.words and "script" not in page.tags
    assert "points.csv" in page.words and "/home/li" not in page.words
    assert {source.partition(";")[0] for source in page.sources} == {"data:image/png", "data:image/svg+xml"}
    assert (
        Image.open(io.BytesIO(base64.b64decode(page.sources[0].partition(",")[2]))).getpixel((0, 0))
        == (255,) * 3
    )


def test_a_scenes_report_keeps_each_view_and_names_a_scene_that_is_refused(export, monkeypatch):
    monkeypatch.setattr(markup, "MOST_ROWS", 2)
    scenes = [Scene(MARKUP, KMEANS, replace(ONE_PLOT, step=1)), Scene("b", Setup("kmeans", None, {"k": -1}))]
    path, remarks = export(report.scenes_report, scenes, name="a.html")
    page = Page(path)
    assert MARKUP in page.words and "Step 2/" in page.words and "The first 2 of 3 rows." in page.words
    assert sum(source.startswith("data:image/png") for source in page.sources) == 1
    assert "must be at least" in page.words and "2. k-means" in remarks[0]


def test_a_pdf_report_has_every_scene_to_its_end(export):
    scenes = [Scene(f"第{number}幕", KMEANS, ONE_PLOT) for number in (1, 2)]
    path, _remarks = export(report.scenes_report, scenes, name="a.pdf", language="zh")
    assert len(re.findall(rb"/Type /Page\b", path.read_bytes())) >= 4
    if shutil.which("pdftotext"):
        text = normalize("NFKC", subprocess.check_output(["pdftotext", path, "-"], encoding="utf-8"))
        assert text.count(tr(_("Worked formulas"))) == 2 and "第2幕" in text.replace(" ", "")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_a_wide_table_is_printed_in_parts_with_every_number_whole(qapp, tmp_path):
    page, numbers = markup.Markup("x" * 200 + "end", for_print=True), -0.1001 - np.arange(25) / 100
    page.sheet(Sheet({f"column{index}": [number] for index, number in enumerate(numbers)}))
    (tmp_path / "a.pdf").write_bytes(pdf_of(page))
    words = subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"], encoding="utf-8").split()
    assert {f"{number:.4f}" for number in numbers} <= set(words) and any("end" in word for word in words)


def test_a_timeline_has_a_frame_for_each_step_unless_it_says_otherwise(export, monkeypatch):
    run, film = Subject(KMEANS).run(), Film(MAIN, 400, 320, 300)
    steps = run.compute(run.lesson.timeline).steps
    path, remarks = export(animation.animation, Subject(KMEANS), film, name="a.gif")
    frames = frames_of(path)
    assert (len(frames), frames[0].shape, remarks) == (steps, (320, 400, 3), [])
    assert all(frame[0, 0].tolist() == [255, 255, 255] for frame in frames)
    monkeypatch.setattr(animation, "MOST_FRAMES", 3)
    path, remarks = export(animation.animation, Subject(KMEANS), film, name="a.gif")
    assert remarks == [f"It shows 3 of the {steps} steps."]
    np.testing.assert_array_equal(frames_of(path)[-1], frames[-1])


def test_an_animated_parameter_names_the_values_it_leaves_out(export):
    path, remarks = export(
        animation.animation, Subject(KMEANS), Film(MAIN, 700, 400, 300, "k", [2, -1, 4]), name="a.gif"
    )
    assert len(frames_of(path)) == 2 and "“-1” is left out" in remarks[0]
    with pytest.raises(InputError, match="at least"):
        export(animation.animation, Subject(KMEANS), Film(MAIN, 400, 320, 300, "k", [-1]), name="b.gif")


def test_every_table_of_the_results_panel_can_be_exported(export):
    subject = Subject(KMEANS, pin=Setup("kmeans", None, {"k": 2}))
    for title in (*find_lesson("kmeans").sheets, "Pinned against now", "Rows that changed"):
        assert len(rows_of(export(jobs.table, subject, title, name="a.csv")[0])) > 2
    values = [value for _label, value in rows_of(export(jobs.table, subject, FACTS, name="a.csv")[0])]
    assert repr(engine.run("kmeans", k=3).facts["sse"]) in values


def test_data_leaves_with_its_results_or_says_why_it_has_none(export):
    table = Subject(KMEANS).run().table
    path, _remarks = export(jobs.data, Subject(KMEANS), table, name="a.xlsx")
    back = engine.load(path)
    assert [back["cluster"].text(row) for row in range(len(back))] == list(
        engine.run("kmeans", k=3).rows["cluster"]
    )
    path, remarks = export(jobs.data, Subject(Setup("kmeans", None, {"k": -1})), table, name="a.csv")
    assert rows_of(path)[0] == table.names and "no result columns" in remarks[0]
