import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication

from engine.data.table import Column, Table
from engine.project.value import Dataset
from workbench.panels.data import editor

TABLE = Table(
    (
        Column.of_numbers("size", [3, np.nan, 1, 8]),
        Column.of_strings("colour", ["red", "blue", "green", "red"], "target"),
    ),
    "things",
)


@pytest.fixture
def user(user):
    user.document.add_dataset(Dataset(TABLE))
    return user


def test_header_clicks_sort_up_down_and_back_without_editing(user):
    for wanted in ("138?", "831?", "3?18"):
        user.click_header(0)
        assert user.shown(0) == [*wanted]
    assert user.table is TABLE


def test_typing_in_a_sorted_view_edits_the_row_shown_and_can_be_undone(user):
    user.click_header(0)
    user.click_cell(0, 0)
    user.type("42\n")
    assert user.table["size"].text(2) == "42"
    assert user.view.currentIndex().row() == 1
    user.document.undo()
    assert user.shown(0) == [*"138?"]


def test_a_word_among_numbers_is_refused_in_place(user):
    user.click_cell(0, 0)
    user.type("big\n")
    assert user.table is TABLE
    assert user.panel.refusal.isVisible()
    assert "“big” is not a number" in user.panel.refusal.whole


def test_a_new_table_is_typed_in_row_by_row(user):
    user.importer.new_table()
    user.click_cell(0, 0)
    user.type("1\t2\tA\t3\t4\tB\n5\t6\tC\n")
    assert [user.shown(at) for at in range(3)] == [["1", "3", "5"], ["2", "4", "6"], ["A", "B", "C"]]


def test_the_selection_goes_both_ways(user):
    user.click_header(0)
    user.click_cell(0, 0)
    user.click_cell(1, 0, Qt.ShiftModifier)
    assert user.document.selection.tolist() == [0, 2]
    user.document.select(np.array([1]))
    tinted = [user.model.index(row, 0).data(Qt.BackgroundRole) is not None for row in range(4)]
    assert tinted == [False, False, False, True]
    user.choose(user.panel.rows_button, "Show the selected rows first")
    assert user.shown(1)[0] == "blue"


@pytest.mark.parametrize(
    ("entry", "left"), [("Keep only the selected rows", [2]), ("Delete the selected rows", [0, 1, 3])]
)
def test_keeping_or_dropping_the_selection(user, entry, left):
    user.click_cell(2, 1)
    user.choose(user.panel.rows_button, entry)
    assert user.table.row_ids.tolist() == left
    assert user.panel.remark.whole == f"Rows removed: {4 - len(left)}."


def test_copy_paste_and_clear(user):
    user.click_cell(0, 0)
    user.click_cell(1, 1, Qt.ShiftModifier)
    user.press(Qt.Key_C, Qt.ControlModifier)
    assert QGuiApplication.clipboard().text() == "3\tred\n\tblue\n"
    user.press(Qt.Key_Delete)
    assert user.shown(1) == ["?", "?", "green", "red"]
    user.click_cell(3, 0)
    user.press(Qt.Key_V, Qt.ControlModifier)
    assert (user.shown(0), user.shown(1)[3:]) == ([*"??13?"], ["red", "blue"])


def test_the_header_menu_sets_a_role(user, qapp):
    point = user.header_point(1)
    qapp.sendEvent(user.view.header.viewport(), QContextMenuEvent(QContextMenuEvent.Mouse, point, point))
    user.choose(None, "Role", "ignored")
    assert user.table["colour"].role == "ignored"


def test_an_ordinal_column_is_ordered_by_hand(user):
    user.click_cell(0, 1)
    user.choose(user.panel.column_button, "Column type", "ordinal")
    user.answer("Move down")
    user.answer("Set the order")
    assert (user.table["colour"].type, user.table["colour"].levels) == ("ordinal", ("green", "blue", "red"))


def test_lesson_settings_follow_a_renamed_column(user):
    user.document.set_parameters({"features": ["size"]})
    user.choose(user.panel.column_button, "Rename…")
    user.fill("Column name", "mass")
    user.answer("Rename")
    assert user.table.names == ["mass", "colour"]
    assert user.document.project.setup.shared == {"features": ["mass"]}


@pytest.mark.parametrize(
    ("answer", "rows", "selected"), [("Keep these rows", [0, 3], []), ("Select them", [0, 1, 2, 3], [0, 3])]
)
def test_filtering(user, answer, rows, selected):
    user.choose(user.panel.rows_button, "Filter rows…")
    user.field("Condition").setCurrentText(">")
    user.fill("Compare with", "2")
    user.answer(answer)
    assert (user.table.row_ids.tolist(), user.document.selection.tolist()) == (rows, selected)


def test_sampling_and_cancelling(user):
    for answer, left in (("Cancel", 4), ("Keep these rows", 3)):
        user.choose(user.panel.rows_button, "Take a random sample…")
        user.fill("Rows", "3")
        user.answer(answer)
        assert len(user.table) == left


def test_missing_values_are_made_and_filled(user):
    user.choose(user.panel.column_button, "Replace a value…")
    user.fill("Replace", "8")
    user.answer("Replace")
    assert user.panel.remark.whole == "Cells that became missing: 1."
    user.choose(user.panel.missing_button, "Fill with the mean")
    assert user.shown(0) == [*"3212"]


def test_the_lessons_target_is_shown_and_not_filled_as_a_feature(user):
    user.panel.show_target("size")
    assert user.view.header.lines(0)[1] == "ratio · target · 1 missing"
    user.choose(user.panel.missing_button, "Fill with the commonest value")
    assert user.table is TABLE


def test_a_sort_by_a_result_follows_new_results(user):
    user.document.set_results([Column.of_numbers("score", [4, 3, 2, 1])])
    user.click_header(2)
    user.document.set_results([Column.of_numbers("score", [5, 7, 6, 8])])
    assert user.shown(2) == [*"5678"]


def test_results_become_columns(user):
    assert not user.panel.results_button.isEnabled()
    user.document.set_results([Column.of_strings("cluster", "1212")])
    user.choose(user.panel.results_button, "Add the cluster or class as the target")
    assert [each.name for each in user.table.with_role("target")] == ["cluster"]


def test_a_large_edit_runs_in_the_worker_and_yields_to_a_later_change(user, monkeypatch):
    monkeypatch.setattr(editor, "MOST_WORK_AT_ONCE", 0)
    user.choose(user.panel.missing_button, "Fill with the median")
    assert user.table is TABLE
    user.wait()
    assert user.shown(0) == [*"3318"]
    assert user.table["colour"] is TABLE["colour"]
    user.click_cell(0, 0)
    user.choose(user.panel.rows_button, "Delete the selected rows")
    user.document.undo()
    user.wait()
    assert user.table is TABLE
    assert "changed meanwhile" in user.panel.refusal.whole
