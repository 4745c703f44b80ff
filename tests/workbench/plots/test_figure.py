"""Figures as images and files."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image as Picture

from engine.errors import InputError
from engine.views import Axis, Bars, Groups, Plot, Viewport
from workbench.plots.figure import figure_image, save_figure
from workbench.theme import DARK

pytestmark = pytest.mark.usefixtures("qapp")

BARS = Bars([0, 1], [1, 2], 0, [1, 2], colour=Groups(np.arange(2), ["<=50K", "高收入"]))
PLOT = Plot("Pay & <b>", Axis("x"), Axis("y"), [BARS])


def test_png_has_the_size_and_resolution_asked_for_on_white(tmp_path):
    save_figure([PLOT] * 3, tmp_path / "图.PNG", 600, 400, dpi=192)
    with Picture.open(tmp_path / "图.PNG") as picture:
        assert picture.size == (1200, 800) and picture.info["dpi"] == pytest.approx((192, 192), abs=0.1)
        pixels = np.asarray(picture.convert("RGB"))
    assert (pixels[400:, 600:] == 255).all() and (pixels[400:, :600] < 255).any()
    assert (pixels[:400, :600] == pixels[:400, 600:]).mean() > 0.999


def test_svg_keeps_its_words_as_text(tmp_path):
    save_figure([PLOT], tmp_path / "a.svg")
    texts = {
        "".join(node.itertext()).strip()
        for node in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")
    }
    assert {"Pay & <b>", "<=50K", "高收入"} <= texts


def test_pdf_is_one_page_of_the_size_asked_for(tmp_path):
    save_figure([PLOT], tmp_path / "a.pdf", 640, 480)
    content = (tmp_path / "a.pdf").read_bytes()
    assert content.startswith(b"%PDF") and content.rstrip().endswith(b"%%EOF")
    assert content.count(b"/MediaBox [0 0 480.000000 360.000000]") == 1


def test_a_bare_thumbnail_is_all_marks_and_follows_viewport_and_theme():
    inside = figure_image([PLOT], 90, 60, bare=True, viewports=[Viewport(1.2, 1.8, 0.5, 1.5)])
    assert inside.pixelColor(4, 4) == inside.pixelColor(85, 55) != inside.pixelColor(0, 0)
    assert figure_image([PLOT], 90, 60, theme=DARK).pixelColor(0, 0).name() == DARK.paper


@pytest.mark.parametrize(
    ("plots", "name", "width", "cause"),
    [
        ([PLOT], "a.jpg", 400, "must end in"),
        ([PLOT], "missing/a.png", 400, "could not be saved"),
        ([PLOT], "kept.png", 0, "at least"),
        ([PLOT], "kept.png", 10**7, "at most"),
        ([], "kept.png", 400, "no plot"),
    ],
)
def test_a_failure_names_its_cause_and_changes_nothing(tmp_path, plots, name, width, cause):
    (tmp_path / "kept.png").write_text("earlier")
    with pytest.raises(InputError, match=cause):
        save_figure(plots, tmp_path / name, width, 300)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
