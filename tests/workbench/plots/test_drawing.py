"""What ends up in the pixels."""

import subprocess
import sys
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, QRectF

from engine.runtime.catalogue import find_lesson, lesson_ids
from engine.runtime.runner import Run
from engine.views import (
    Area,
    Axis,
    Bars,
    Groups,
    Image,
    Labels,
    LineHandle,
    Lines,
    Plot,
    Points,
    PointsHandle,
    Rule,
    Segments,
    Shades,
    Viewport,
)
from workbench.plots.frame import Scale
from workbench.plots.hover import hit_at
from workbench.plots.palette import group_colour, tint
from workbench.plots.ticks import ticks
from workbench.theme import DARK, LIGHT

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

WHITE = [255, 255, 255]


def colour(palette, index, dark=False):
    return list(tint(group_colour(palette, index, dark)).getRgb()[:3])


def plot(*marks, **axes):
    return Plot("Title", axes.get("x", Axis("x")), axes.get("y", Axis("y")), marks)


@pytest.mark.parametrize("name", lesson_ids())
def test_every_plot_of_every_lesson_draws_and_answers_the_mouse(user, name):
    canvas, run = user.canvas, Run.of(find_lesson(name), None, {})
    canvas.set_selection(np.arange(3))
    for shown in filter(None, map(run.compute, run.lesson.plots.values())):
        for size, theme in (((260, 170), DARK), ((560, 420), LIGHT)):
            canvas.resize(*size)
            canvas.set_theme(theme)
            canvas.show_plot(shown)
            canvas.reset_view()
            frame = canvas.arrangement.frame
            left, top, right, bottom = frame.rect.toRect().getCoords()
            assert min(right - left, bottom - top) >= 30, shown.title
            assert np.ptp(user.pixels()[top:bottom, left:right], axis=(0, 1)).max() > 40, shown.title
        for step in range(-60, 61, 30):
            if hit := hit_at(canvas.picture, frame, frame.rect.center() + QPointF(step, step)):
                assert all(value for _label, value in hit.lines(run.table))
                assert hit.layer.picks(hit.item).keys() == hit.layer.mark.picks.keys()


@pytest.mark.parametrize("copies", [1, 20, 20_000])  # outlines, sprites, one image
@pytest.mark.parametrize("x", [Axis("x"), Axis("x", log=True, reverse=True)])
def test_points_are_where_the_axes_say_in_their_groups_colour(user, copies, x):
    dots = Points(np.tile([3, 70, np.nan], copies), np.tile([1.3, 7.7, 5], copies), size=8)
    user.canvas.show_plot(plot(replace(dots, colour=Groups(np.tile([0, 1, 2], copies))), x=x))
    for group, spot in enumerate([(3, 1.3), (70, 7.7)]):
        at = user.canvas.to_pixel(*spot)
        near = user.pixels()[at.y() - 2 : at.y() + 3, at.x() - 2 : at.x() + 3]
        assert np.abs(near - colour("class", group)).max(axis=2).min() <= 2


@pytest.mark.parametrize("reverse", [False, True])
def test_an_image_starts_at_y0_and_leaves_nan_blank(user, reverse):
    cells = Image((0, 2, 0, 2), colour=Shades(np.array([[1, np.nan], [0.5, 1]]), "", "grey", (0, 1)))
    user.canvas.show_plot(plot(cells, y=Axis("y", reverse=reverse)))
    assert max(user.colour_at(0.5, 0.5)) < 20 and user.colour_at(1.5, 0.5) == WHITE
    assert 120 < user.colour_at(0.5, 1.5)[0] < 150


def test_lines_and_areas_break_at_nan_and_bars_stand_on_a_log_axis(user):
    gap = np.nan
    marks = (
        Lines([0, 1, gap, 3, 4], [50, 50, gap, 50, 50], colour="class:0", width=5),
        Area([0, 1, 1, 0, gap, 3, 4, 4, 3], [6, 6, 9, 9, gap, 6, 6, 9, 9], colour="class:1", opacity=1),
        Bars([0], [1], 0, [3], colour="class:2"),
    )
    user.canvas.show_plot(plot(*marks, y=Axis("y", log=True, limits=(1, 100))))
    assert user.colour_at(0.7, 50) == colour("class", 0) and min(user.colour_at(2.2, 50)) > 230
    assert user.colour_at(3.7, 7) == colour("class", 1) and user.colour_at(2.2, 7) == WHITE
    assert user.colour_at(0.7, 1.05) == colour("class", 2)


def test_a_single_spike_survives_in_a_long_curve(user):
    y = np.zeros(200_000)
    y[123_456] = 1
    user.canvas.show_plot(plot(Lines(np.arange(len(y)), y, colour="ink")))
    assert max(user.colour_at(123_456, 0.7)) < 200


def test_names_and_labels_appear_on_zoom_and_never_overlap(user):
    names, rows = [f"gene {n}" for n in range(10_000)], np.arange(10_000)
    labels = Labels(np.zeros(10_000), rows, names, room=(1, 1))
    user.canvas.show_plot(plot(labels, x=Axis(limits=(-0.5, 0.5), hidden=True), y=Axis(names=names)))
    thinned = user.canvas.arrangement.rulers[1].ticks
    assert 10 < len(thinned) < 40 and all(b.pixel - a.pixel >= 10 for a, b in pairwise(thinned))
    assert (user.pixels()[60:340, 200:400] == 255).all()
    user.canvas.set_viewport(Viewport(-0.5, 0.5, 499.5, 509.5))
    assert {tick.text for tick in user.canvas.arrangement.rulers[1].ticks} == set(names[500:510])
    assert (user.pixels()[60:340, 200:400] < 100).any()


def test_labels_around_one_point_take_different_sides_and_avoid_the_dots(user):
    dots = Points([0, 5, 10, 5.6], [0, 5, 10, 5])
    user.canvas.show_plot(plot(dots, Labels([5] * 3, [5] * 3, ["one", "two", "three"], anchor="around")))
    user.pixels()
    boxes = [label.box for label in user.canvas.picture.layers[1]._placed]
    assert len(boxes) == 3
    assert not any(box.contains(user.point(x, 5)) for box in boxes for x in (5, 5.6))


@pytest.mark.parametrize(("together", "shown"), [(False, 1), (True, 0)])
def test_labels_can_hide_together_when_one_has_no_room(user, together, shown):
    labels = Labels([1, 2], [1, 1], ["1", "-0.123456789"], room=(1, 1), together=together)
    user.canvas.show_plot(plot(labels, x=Axis(limits=(0, 20))))
    user.pixels()
    assert len(user.canvas.picture.layers[0]._placed) == shown


def test_a_long_name_on_the_upright_axis_takes_two_lines(user):
    names = ["k nearest neighbours with distance weights", "tree"]
    user.canvas.show_plot(plot(Points([0, 1], [0, 1]), y=Axis(names=names)))
    texts = [tick.text for tick in user.canvas.arrangement.rulers[1].ticks]
    assert {text.replace("\n", " ") for text in texts} == set(names) != set(texts)


@pytest.mark.parametrize(("names", "heading"), [(["0", "1"], ["survived:"]), (["no", "yes"], [])])
def test_a_legend_of_bare_numbers_is_led_by_its_column(user, names, heading):
    user.canvas.show_plot(plot(Points([0, 1], [0, 1], colour=Groups(np.arange(2), names, title="survived"))))
    assert [entry[2] for entry in user.canvas.arrangement.header.entries] == heading + names


def test_a_long_legend_stays_above_the_data_and_counts_what_it_leaves_out(user):
    names = [f"很长的类别名称 {n}" for n in range(40)]
    user.canvas.resize(260, 170)
    user.canvas.show_plot(plot(Points(range(40), range(40), colour=Groups(np.arange(40), names))))
    layout = user.canvas.arrangement
    header = layout.header
    assert header.bounds.top() + header.height < layout.frame.rect.top()
    assert header.entries[-1][2] == f"+{41 - len(header.entries)} more"
    assert QRectF(user.canvas.rect()).contains(layout.frame.rect) and layout.frame.rect.height() > 60


def test_equal_axes_have_equal_units(user):
    user.canvas.show_plot(replace(plot(Points([0, 10], [0, 2])), equal=True))
    frame = user.canvas.arrangement.frame
    assert frame.x.gain == pytest.approx(-frame.y.gain)


@pytest.mark.parametrize(
    ("axis", "low", "high", "texts"),
    [
        (Axis(), -0.11, 0.31, ["−0.1", "0.0", "0.1", "0.2", "0.3"]),
        (Axis(integer=True), 0.5, 2.5, ["1", "2"]),
        (Axis(), 0, 4e9, ["0", "1e9", "2e9", "3e9", "4e9"]),
        (Axis(log=True), -6, -2, ["10⁻⁶", "10⁻⁵", "10⁻⁴", "10⁻³", "10⁻²"]),
        (Axis(dates=True), 1.57e9, 1.67e9, ["2020", "2021", "2022"]),
    ],
)
def test_ticks_are_round(axis, low, high, texts):
    assert [tick.text for tick in ticks(Scale(axis, low, high, 0, 300), len, 60)] == texts


AWKWARD = st.sampled_from([0.0, 1.0, -1.0, 1 + 1e-15, 1e-300, 1e18, -1e300, np.nan, np.inf, -np.inf])


@pytest.mark.parametrize("axis", [Axis("x"), Axis("x", log=True), Axis("x", dates=True), Axis(names=[])])
def test_awkward_numbers_never_raise(user, axis):
    @given(st.lists(st.tuples(AWKWARD, AWKWARD), max_size=4), AWKWARD, st.booleans())
    def check(pairs, value, equal):
        x, y = np.array(pairs).reshape(-1, 2).T
        marks = [
            Image((0, value, 0, 1), colour=Shades(x[None], "shade", "diverging")),
            Points(x, y, colour=Shades(y, "shade"), size=x),
            Lines(x, y, dash="dashed"),
            Segments(x, y, y, x, arrows=True),
            Bars(x, y, 0, y, outline="ink"),
            Area(x, y),
            Labels(x, y, ["a"] * len(x)),
            Rule("x", value, label="rule"),
        ]
        handles = [LineHandle("a", "y", value, label="a"), PointsHandle("b", np.c_[x, y])]
        user.canvas.show_plot(Plot("", axis, axis, marks, handles, equal=equal))
        assert user.pixels().shape == (400, 500, 3)
        x0, x1, y0, y1 = user.canvas.viewport()
        assert x0 <= x1 and y0 <= y1

    check()


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "normal": np.eye(3),
    "protan": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "deutan": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.01182, 0.04294, 0.968881],
    ],
}


def seen(rgb, vision):
    """CIE L*a*b*, as a reader with this vision sees it."""
    linear = np.clip(np.dot(VISIONS[vision], (np.array(rgb) / 255) ** 2.2), 0, 1)
    x, y, z = np.cbrt(np.dot([[0.434, 0.376, 0.19], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]], linear))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("palette", ["class", "cluster", "series"])
def test_groups_differ_to_colour_blind_readers(palette, dark):
    for vision in VISIONS:
        colours = [seen(colour(palette, index, dark), vision) for index in range(6)]
        assert min(np.linalg.norm(a - b) for a, b in combinations(colours, 2)) > 15, vision
    assert len({group_colour(palette, index, dark) for index in range(-1, 200)}) == 201


def test_drawing_needs_no_heavy_library():
    code = (
        "import sys, workbench.plots.canvas, workbench.plots.figure;"
        "print(sorted({'scipy', 'pandas', 'numba', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("title", ["ROC", "Confusion"])
def test_five_learners_are_named_in_full_in_a_small_plot(user, title):
    learners = ["logistic", "knn", "tree", "naive-bayes", "majority"]
    run = Run.of(find_lesson("cross-validation"), None, {"learners": learners, "folds": 2})
    user.canvas.setFixedSize(390, 215)
    user.canvas.show_plot(run.compute(run.lesson.plots[title]))
    user.pixels()
    names = user.canvas.picture.layers[-1]
    assert [" ".join(label.lines) for label in names._placed] == list(names.mark.texts)
