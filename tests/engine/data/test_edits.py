"""Edits make new tables, and leave the old one and its row ids alone."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.data.edits import cells, columns, rows, types
from engine.data.table import Column, Table
from engine.errors import InputError

TABLE = Table(
    (
        Column.of_numbers("size", [3, np.nan, 1, 8]),
        Column.of_strings("colour", ["red", "blue", None, "red"], "target"),
        Column.of_strings(
            "grade", ["low", "high", "mid", "low"], type="ordinal", levels=["low", "mid", "high"]
        ),
    )
)


def texts(table, name):
    return [table[name].text(row) for row in range(len(table))]


def test_an_edit_replaces_only_the_column_it_touches():
    edited = cells.set_cells(TABLE, [1], 0, [["2,5"]])
    assert texts(edited, "size") == ["3", "2.5", "1", "8"]
    assert texts(TABLE, "size") == ["3", "", "1", "8"]
    assert edited["colour"] is TABLE["colour"]
    assert edited["size"].token != TABLE["size"].token


def test_a_new_category_is_sorted_in_and_an_unused_one_goes():
    edited = cells.set_cells(TABLE, [1, 2], 1, [["green"], ["amber"]])
    assert edited["colour"].levels == ("amber", "green", "red")
    assert texts(edited, "colour") == ["red", "green", "amber", "red"]


def test_pasting_past_the_ends_grows_the_table():
    edited = cells.set_cells(TABLE, [3, 4], 2, [["mid", "007", "2021-03-04"], ["high", "12", ""]])
    assert [each.type for each in edited.columns[3:]] == ["nominal", "datetime"]
    assert texts(edited, "Column 4") == ["", "", "", "007", "12"]
    assert texts(edited, "size")[4] == ""


def test_row_ids_are_never_reused():
    shorter = rows.delete_rows(TABLE, np.array([1, 3]))
    assert rows.add_rows(shorter).row_ids.tolist() == [0, 2, 4]
    emptied = rows.delete_rows(TABLE, np.arange(4))
    assert rows.add_rows(emptied).row_ids.tolist() == [4]


@pytest.mark.parametrize(("filler", "value"), [("mean", "4"), ("median", "3"), ("mode", "1")])
def test_filling(filler, value):
    filled = cells.fill_missing(TABLE, TABLE.names, filler)
    assert (texts(filled, "size")[1], texts(filled, "colour")[2]) == (value, "red")


def test_replacing_merges_categories_and_makes_or_fills_gaps():
    assert cells.replace_value(TABLE, "colour", "blue", "red")["colour"].levels == ("red",)
    assert texts(cells.replace_value(TABLE, "size", "8", ""), "size") == ["3", "", "1", ""]
    assert texts(cells.replace_value(TABLE, "size", "", "0"), "size") == ["3", "0", "1", "8"]


@pytest.mark.parametrize(
    ("condition", "found"),
    [
        (("size", "≥", "3"), [0, 3]),
        (("size", "≠", "3"), [2, 3]),
        (("size", "missing"), [1]),
        (("colour", "≠", "red"), [1]),
        (("colour", "contains", "E"), [0, 1, 3]),
        (("grade", ">", "low"), [1, 2]),
    ],
)
def test_a_missing_value_meets_no_comparison(condition, found):
    assert rows.filter_rows(TABLE, *condition).row_ids.tolist() == found


@pytest.mark.parametrize(
    ("name", "rising", "falling"),
    [
        ("size", [2, 0, 3, 1], [3, 0, 2, 1]),
        ("colour", [1, 0, 3, 2], [0, 3, 1, 2]),
        ("grade", [0, 3, 2, 1], [1, 2, 0, 3]),
    ],
)
def test_sorting_is_stable_with_missing_values_last(name, rising, falling):
    assert rows.sorted_rows(TABLE[name]).tolist() == rising
    assert rows.sorted_rows(TABLE[name], descending=True).tolist() == falling


@given(st.integers(1, 344), st.integers(0, 99))
def test_a_stratified_sample_keeps_each_share_to_within_a_row(count, seed):
    table = engine.sample("penguins")
    sample = rows.sample_rows(table, count, seed, "species")
    assert len(set(sample.row_ids)) == count
    drawn = Counter(texts(sample, "species"))
    for name, whole in Counter(texts(table, "species")).items():
        assert abs(drawn[name] - whole * count / len(table)) < 1


@pytest.mark.parametrize(
    ("column", "type", "wanted"),
    [
        (Column.of_numbers("v", [10, 2, np.nan]), "nominal", ["10", "2", ""]),
        (Column.of_strings("v", ["007", "x", "1,5"]), "ratio", ["7", "", "1.5"]),
        (Column.of_strings("v", "ba", type="ordinal", levels="ab"), "interval", ["2", "1"]),
        (Column.of_numbers("v", [2021, 20210304]), "datetime", ["2021-01-01", "2021-03-04"]),
        (Column.of_numbers("v", [44259.5, np.nan]), "datetime", ["2021-03-04 12:00:00", ""]),
        (Column("v", "datetime", np.array([2 * 86400.0])), "interval", ["2"]),
    ],
)
def test_changing_the_type(column, type, wanted):
    changed = types.set_type(Table((column,)), ["v"], type)
    assert (changed["v"].type, texts(changed, "v")) == (type, wanted)


def test_an_order_changes_ranks_and_no_cell():
    ordered = types.set_order(TABLE, "colour", ["red", "blue"])
    assert (ordered["colour"].type, ordered["colour"].values.tolist()) == ("ordinal", [0, 1, -1, 0])


def test_there_is_one_target():
    assert [each.role for each in columns.set_role(TABLE, ["grade"], "target").columns] == [
        "feature",
        "feature",
        "target",
    ]


def test_components_feed_clusters_and_clusters_feed_a_tree():
    table = engine.sample("iris")
    components = [Column.of_numbers(name, values) for name, values in engine.run("pca", table).rows.items()]
    table = columns.add_results(table, components[:2], "feature")
    assert [each.name for each in table.with_role("feature")] == [each.name for each in components[:2]]
    clusters = Column.of_strings("cluster", engine.run("kmeans", table, k=2).rows["cluster"])
    table = columns.add_results(table, [clusters], "target")
    assert set(engine.run("tree", table).rows["predicted"]) == set(clusters.levels)


def test_a_former_target_does_not_become_a_feature_of_its_successor():
    table = columns.add_results(TABLE, [Column.of_strings("colour", "abab")], "target")
    assert (table["colour"].role, table["colour (2)"].role) == ("ignored", "target")


@pytest.mark.parametrize(
    ("edit", "arguments", "words"),
    [
        (cells.set_cells, ([0], 0, [["big"]]), "“big” is not a number"),
        (cells.replace_value, ("colour", "pink", "red"), "No cell"),
        (rows.filter_rows, ("size", ">", "99"), "No row would be left"),
        (rows.filter_rows, ("size", ">", ""), "Type a value"),
        (rows.sample_rows, (5,), "from 1 to 4"),
        (columns.rename, ("size", " colour "), "already"),
        (columns.rename, ("size", " "), "needs a name"),
        (columns.delete_columns, (TABLE.names,), "at least one"),
        (columns.set_role, (TABLE.names, "target"), "Only one"),
        (types.set_type, (["colour"], "ratio"), "holds no numbers"),
        (types.set_type, (["size"], "datetime"), "holds no dates"),
        (types.set_order, ("colour", ["red"]), "each category"),
    ],
)
def test_refusals_name_the_cause(edit, arguments, words):
    with pytest.raises(InputError, match=words):
        edit(TABLE, *arguments)
