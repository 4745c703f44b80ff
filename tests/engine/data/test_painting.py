import numpy as np
import pytest

from engine.data.painting import Stroke, blank_canvas, canvas_plot, painted
from engine.data.table import Column, Table
from engine.errors import InputError

XY = ("x", "y")
TABLE = Table(
    (
        Column.of_numbers("x", [0, 1, 5, np.nan]),
        Column.of_numbers("y", [0, 10, 0, 0]),
        Column.of_numbers("grade", [0, 1, 0, 1]),
        Column.of_strings("kind", ["a", "b", "a", "b"], "target"),
    )
)


def test_added_rows_get_the_class_new_ids_and_nothing_else():
    shorter = painted(TABLE, Stroke("erase", XY, (5,), (0,)), "kind")
    table = painted(shorter, Stroke("spray", XY, (-1, 2), (3, 4), label="new"), "kind")
    assert table.row_ids.tolist() == [0, 1, 3, 4, 5] and table.next_row_id == 6
    assert [column.text(3) for column in table.columns] == ["-1", "3", "", "new"]
    assert table["kind"].levels == ("a", "b", "new") and table["kind"].role == "target"
    assert (table["x"].type, table["y"].type) == ("interval", "ratio")


def test_the_brush_is_an_ellipse_in_the_columns_units():
    table = painted(TABLE, Stroke("relabel", XY, (0,), (0,), reach=(2, 20), label="c"), "kind")
    assert [table["kind"].text(row) for row in range(4)] == ["c", "c", "a", "b"]
    assert table["x"] is TABLE["x"]


def test_moving_changes_only_the_grabbed_rows():
    table = painted(TABLE, Stroke("move", XY, (1, 3), (1, 0.5), rows=(1,)), None)
    assert table["x"].values[:3].tolist() == [0, 3, 5] and table["y"].values.tolist() == [0, 9.5, 0, 0]
    assert TABLE["x"].values[1] == 1


@pytest.mark.parametrize("tool", ["erase", "relabel", "move"])
def test_a_stroke_that_touches_nothing_returns_the_same_table(tool):
    assert painted(TABLE, Stroke(tool, XY, (50,), (50,), label="c"), "kind") is TABLE


def test_a_numeric_target_takes_numbers_only():
    assert painted(TABLE, Stroke("add", XY, (1,), (1,), label="1"), "grade")["grade"].values[-1] == 1
    with pytest.raises(InputError, match="holds numbers"):
        painted(TABLE, Stroke("add", XY, (1,), (1,), label="good"), "grade")
    with pytest.raises(InputError, match="choose a target"):
        painted(TABLE, Stroke("relabel", XY, (0,), (0,), label="a"), None)


def test_ids_are_not_reused_after_everything_is_erased():
    table = blank_canvas()
    for tool in ("add", "erase", "add"):
        table = painted(table, Stroke(tool, XY, (5,), (5,), label="A"), "class")
        assert canvas_plot(table, XY).x.limits == (0, 10)
    assert table.row_ids.tolist() == [1]
