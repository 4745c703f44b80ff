"""Real clicks, drags and keys on a canvas."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from engine.data.painting import blank_canvas, canvas_plot, painted
from engine.data.table import Column, Table
from engine.text import _
from engine.views import (
    Axis,
    Bars,
    CurveHandle,
    Groups,
    Image,
    LineHandle,
    Lines,
    Members,
    Plot,
    Points,
    PointsHandle,
    Segments,
    Shades,
    Viewport,
)
from workbench.plots.hover import hit_at

DOTS = Points([0, 2, 4, 10], [0, 2, 8, 10], rows=np.array([5, 6, 7, 8]))


def plot(*marks, handles=(), x=None):
    return Plot("Title", x or Axis("x"), Axis("y"), marks or [DOTS], handles)


def wheel(user, point, notches):
    turn = QPoint(0, 120 * notches)
    event = QWheelEvent(point, point, QPoint(), turn, Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
    QApplication.sendEvent(user.canvas, event)


def test_clicks_and_boxes_select_table_rows(user):
    user.canvas.show_plot(plot())
    user.click(2, 2)
    user.click(10, 10, Qt.ShiftModifier)
    user.drag((1, 1), (5, 9))
    user.click(8, 2)
    assert [rows.tolist() for rows in user.selected] == [[6], [6, 8], [6, 7], []]
    assert not user.finished


def test_a_bar_selects_its_members_and_shows_the_selected_share(user):
    members = Members.by_code(np.array([1, 0, 1, 1, 1]), np.arange(10, 15), 2)
    user.canvas.show_plot(plot(Bars([0, 1], [1, 2], 0, [1, 4], rows=members)))
    full = user.colour_at(1.6, 3.3)
    user.click(1.5, 2)
    assert user.selected[0].tolist() == [10, 12, 13, 14]
    user.canvas.set_selection(np.array([10, 12]))
    assert user.colour_at(1.6, 0.3) == full != user.colour_at(1.6, 3.3)


def test_picks_are_plain_values_and_cells_count_by_rows(user):
    picks = {"cell": np.arange(6).reshape(2, 3), "pair": [np.array([n, n]) for n in range(6)]}
    cells = Image((0, 3, 0, 2), colour=Shades(np.zeros((2, 3))), picks=picks)
    user.canvas.show_plot(replace(plot(cells), y=Axis("y", reverse=True)))
    user.click(2.5, 1.5)
    assert json.dumps(user.picked) == '[{"cell": 5, "pair": [5, 5]}]'
    assert not user.selected


def test_a_segment_is_hit_along_its_length(user):
    user.canvas.show_plot(plot(Segments([0, 0], [0, 10], [10, 10], [10, 10], picks={"edge": ["a", "b"]})))
    user.click(5, 5)
    user.click(8, 2)
    assert user.picked == [{"edge": "a"}]


def test_a_line_follows_the_mouse_through_new_plots_on_still_axes(user):
    canvas = user.canvas
    canvas.show_plot(plot(handles=[LineHandle("cut", "x", 3.0, limits=(0, 8))]))
    before = canvas.viewport(), canvas.to_pixel(6, 5)
    user.press(3, 5)
    user.move(6, 5)
    canvas.show_plot(plot(Points([0, 1e5], [0, 1e5]), handles=[LineHandle("cut", "x", 3.5, limits=(0, 8))]))
    assert canvas.picture.grips[0].x == pytest.approx(6, abs=0.05)
    assert canvas.viewport() == before[0]
    user.move(9.5, 5)
    assert not user.finished
    user.release()
    assert [change["cut"] for change in user.dragged] == pytest.approx([6, 8], abs=0.05)
    assert user.finished == [True] and not user.selected


def test_a_line_with_a_span_is_drawn_and_grabbed_only_there(user):
    user.canvas.show_plot(plot(handles=[LineHandle("cut", "x", 7, span=(0, 4))]))
    assert max(user.colour_at(7, 1)) < 150 < min(user.colour_at(7, 7))
    user.drag((7, 7), (8, 7))
    assert not user.dragged
    user.drag((7, 1), (8, 1))
    assert user.dragged[-1]["cut"] == pytest.approx(8, abs=0.05)


def test_a_cut_dragged_past_its_sibling_stays_the_same_cut(user):
    def cuts(first, second):
        pairs = (first, second), (second, first)
        return plot(handles=[LineHandle("cuts", "x", own, siblings=[other]) for own, other in pairs])

    user.canvas.show_plot(cuts(2, 5))
    user.press(2, 4)
    user.move(7, 4)
    user.canvas.show_plot(cuts(*user.dragged[-1]["cuts"]))
    user.move(9, 4)
    assert [grip.x for grip in user.canvas.picture.grips] == pytest.approx([5, 9], abs=0.05)
    user.release()
    assert user.dragged[-1]["cuts"] == pytest.approx([5, 9], abs=0.05)


def test_points_and_beads_write_their_parameters(user):
    x = np.array([1.0, 10.0, 100.0, 1000.0])
    handles = [
        PointsHandle("centres", np.array([[10.0, 8.0], [100.0, 8.0]]), also={"start": "hand"}),
        CurveHandle("k", x, np.arange(4.0), [1, 2, 3, 4], 0),
    ]
    user.canvas.show_plot(plot(Lines(x, np.arange(4.0)), handles=handles, x=Axis("x", log=True)))
    user.drag((100, 8), (300, 6))
    user.drag((1, 0), (80, 2.2))
    np.testing.assert_allclose(user.dragged[0]["centres"], [[10, 8], [300, 6]], rtol=0.03)
    assert user.dragged[0]["start"] == "hand" and user.dragged[1] == {"k": 3}


def test_keys_move_each_handle_in_turn(user, qtbot):
    handles = [
        LineHandle("count", "x", 4, integer=True),
        LineHandle("level", "y", 3, lookup=([1, 3, 9], ["low", "middle", "high"])),
    ]
    user.canvas.show_plot(plot(handles=handles))
    user.canvas.activateWindow()
    user.canvas.setFocus(Qt.TabFocusReason)
    qtbot.waitUntil(user.canvas.hasFocus)
    for key in (Qt.Key_Right, Qt.Key_Right, Qt.Key_Tab, Qt.Key_Up):
        qtbot.keyClick(user.canvas, key)
    assert user.dragged == [{"count": 5}, {"count": 6}, {"level": "high"}]
    assert len(user.finished) == 3


def test_zoom_keeps_the_point_under_the_mouse_and_lasts_until_the_axes_change(user, qtbot):
    canvas = user.canvas
    canvas.show_plot(plot())
    whole, spot = canvas.viewport(), user.point(4, 8)
    wheel(user, spot, 3)
    zoomed = canvas.viewport()
    assert (user.point(4, 8) - spot).manhattanLength() < 8 and zoomed.x1 - zoomed.x0 < 6
    canvas.show_plot(plot(Points([0, 50], [0, 50])))
    assert canvas.is_zoomed and canvas.viewport() == zoomed
    canvas.show_plot(plot(x=Axis("other")))
    assert not canvas.is_zoomed and canvas.viewport() == whole and len(user.zoomed) == 1
    user.drag((5, 5), (7, 5), button=Qt.RightButton)
    assert canvas.viewport().x0 == pytest.approx(whole.x0 - 2, abs=0.05)
    qtbot.mouseDClick(canvas, Qt.LeftButton)
    assert canvas.viewport() == whole and len(user.zoomed) == 3


def test_a_double_click_resets_the_zoom_and_keeps_the_selection(user, qtbot):
    user.canvas.show_plot(plot())
    user.click(2, 2)
    wheel(user, user.point(2, 2), 1)
    user.click(6, 2)
    double = QMouseEvent(
        QEvent.MouseButtonDblClick, *[user.point(6, 2)] * 2, *[Qt.LeftButton] * 2, Qt.NoModifier
    )
    QApplication.sendEvent(user.canvas, double)
    assert not user.canvas.is_zoomed and user.selected[-1].tolist() == [6]


def test_a_slow_spray_lays_no_more_points_than_a_quick_one(user):
    user.canvas.show_plot(canvas_plot(blank_canvas(), ("x", "y")))
    user.canvas.set_tool("spray", "A")
    counts = []
    for moves in (4, 150):
        user.painted.clear()
        user.drag((3, 5), *((x, 5) for x in np.linspace(3, 7, moves)))
        counts.append(sum(len(stroke.x) for stroke in user.painted))
    assert counts[1] == pytest.approx(counts[0], rel=0.25)


def test_endless_zooming_stops_short_of_rounding_error(user):
    user.canvas.show_plot(plot(DOTS, Lines([0, 10], [0, 10], dash="dashed")))
    for notches in [20] * 12 + [-20] * 24:
        wheel(user, user.point(2, 2), notches)
        x0, x1, y0, y1 = user.canvas.viewport()
        assert x0 < x1 and y0 < y1 and np.isfinite(user.pixels().sum() + x1 + y1)


def test_axes_move_only_when_the_marks_no_longer_suit_them(user):
    canvas = user.canvas

    def top(height, hold=False):
        share = Axis(_("PC1 ({share:.0%})", share=height / 100))
        canvas.show_plot(Plot("", share, Axis("y"), [Points([0, 1], [0, height])]), hold)
        return canvas.viewport().y1

    first = top(10)
    assert top(9) == top(10.1) == top(50, hold=True) == first
    assert top(50) > 50 and top(10) == first


def test_covering_another_view_widens_the_fit_without_zooming(user):
    user.canvas.show_plot(plot())
    fitted = user.canvas.viewport()
    user.canvas.cover(Viewport(-5, 3, 2, 20))
    assert user.canvas.viewport() == (-5, fitted.x1, fitted.y0, 20)
    assert not user.canvas.is_zoomed
    user.canvas.reset_view()
    assert user.canvas.viewport() == fitted


def test_borders_on_a_backdrop_do_not_widen_the_view(user):
    user.canvas.show_plot(plot())
    before = user.canvas.viewport()
    regions = Image((-5, 15, -5, 15), colour=Groups(np.zeros((2, 2), int)), backdrop=True)
    user.canvas.show_plot(plot(regions, Lines([-5, 15], [-5, 15]), DOTS))
    assert user.canvas.viewport() == before
    user.canvas.set_viewport(Viewport(1, 2, 3, 4))
    assert user.canvas.viewport() == (1, 2, 3, 4) and not user.zoomed


def test_hover_names_the_row_and_shows_text_as_written(user):
    table = Table((Column.of_strings("name", ["<b>Ann</b>", "{Bo}"], "label", "text"),))
    colour = Groups(np.array([0, 1]), ["<=50K", ">50K"])
    dots = Points([1, 2], [3, 4], colour=colour, rows=np.array([1, 0]), details={"score": [0.25, 0.5]})
    user.canvas.show_plot(plot(dots))
    user.canvas.set_table(table)
    before = user.pixels()
    user.move(1, 3)
    hit = hit_at(user.canvas.picture, user.canvas.arrangement.frame, user.point(1, 3))
    assert hit.lines(table) == [("", "{Bo}"), ("", "<=50K"), ("x", "1"), ("y", "3"), ("score", "0.25")]
    user.qtbot.waitUntil(lambda: bool((user.pixels() != before).any()))


def test_painting_from_a_blank_canvas(user):
    tables = [blank_canvas()]

    def apply(stroke):
        tables.append(painted(tables[-1], stroke, "class"))
        user.canvas.show_plot(canvas_plot(tables[-1], ("x", "y")))

    def use(tool, *path, label="A"):
        user.canvas.set_tool(tool, label)
        user.drag(*path)
        return tables[-1]

    user.canvas.painted.connect(apply)
    user.canvas.show_plot(canvas_plot(tables[0], ("x", "y")))
    assert use("add", (2, 2))["x"].values == pytest.approx([2], abs=0.05)
    assert use("move", (2, 2), (2, 4), (3, 8))["y"].values == pytest.approx([8], abs=0.1)
    assert use("relabel", (1, 8), (5, 8), label="C")["class"].text(0) == "C"
    sprayed = len(use("spray", (7, 3), (8, 3), label="B"))
    assert sprayed > 5 and len(use("erase", (3, 8))) == sprayed - 1
    assert len(user.finished) == 5 and not user.selected


def test_a_plot_without_columns_cannot_be_painted(user):
    user.canvas.show_plot(plot())
    user.canvas.set_tool("erase")
    user.click(2, 2)
    assert not user.painted and user.selected[0].tolist() == [6]
