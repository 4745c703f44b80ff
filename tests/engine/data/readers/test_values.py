"""From cells to numbers, dates, categories and roles."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.data.readers import read_text
from engine.errors import InputError


def table_of(*cells, name="v", **options):
    rows = [f"{name}\tother", *(f"{cell}\t0.5" for cell in cells)]
    return read_text("\n".join(rows), header=1, **options)


def texts(table, name="v"):
    return [table[name].text(row) for row in range(len(table))]


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "0,25", "1.000"], [1234.5, 0.25, 1000]),
        (["1 234,5", "2\xa0000", "3'000"], [1234.5, 2000, 3000]),
        (["12%", "7.5 %", "0"], [0.12, 0.075, 0]),
        (["$1,200.50", "-$3", "($4)"], [1200.5, -3, -4]),
        (["65kg", "70 kg"], [65, 70]),
        (
            ["−1", "２.５", "3-", "1e3", "1E-2", "+4", ".5", "5.", "-inf"],
            [-1, 2.5, -3, 1000, 0.01, 4, 0.5, 5, -np.inf],
        ),
        (["1", "NA", "n/a", "?", "#DIV/0!", "-", "None", "", "null", "."], [1, *[np.nan] * 9]),
    ],
)
def test_numbers(cells, wanted):
    np.testing.assert_allclose(table_of(*cells)["v"].values, wanted)


@pytest.mark.parametrize(
    "cells",
    [
        ["2021-03-04", "2021-12-25"],
        ["2021/3/4", "2021/12/25"],
        ["04/03/2021", "25/12/2021"],
        ["3/4/21", "12/25/21"],
        ["4.3.2021", "25.12.2021"],
        ["2021年3月4日", "2021年12月25日"],
        ["4 Mar 2021", "December 25, 2021"],
        ["04-Mar-21", "12/25/2021 12:00 AM"],
        ["2021-03-04T08:00:00+08:00", "2021-12-25T00:00:00Z"],
    ],
)
def test_dates(cells):
    table = table_of(*cells)
    assert (table["v"].type, texts(table)) == ("datetime", ["2021-03-04", "2021-12-25"])


@pytest.mark.parametrize(
    ("cells", "taken", "other"),
    [(["1,234", "5"], "1234", "1.234"), (["03/04/2021", "05/06/2021"], "2021-04-03", "2021-03-04")],
)
def test_an_ambiguous_column_says_so_and_offers_the_other_reading(notice, cells, taken, other):
    table = table_of(*cells)
    assert texts(table)[0] == taken
    fixed = table_of(*cells, **notice(table, cells[0]).fix.changes)
    assert texts(fixed)[0] == other
    assert not any(each.fix for each in fixed.notices)


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12", "0042"],
        ["110101199003074518", "110101199003074519"],
        ["None", "Mild", "None", "-"],
        ["NA", "US", "FR", "DE"],
        ["1.2.10", "1.3.11"],
        ["$5", "€6", "£7"],
        [*"234" * 10, *["5more"] * 3],
    ],
)
def test_words_and_codes_stay_as_written(cells):
    table = table_of(*cells)
    assert (table["v"].type, texts(table)) == ("nominal", cells)


def test_na_among_categories_is_missing_unless_kept(notice):
    cells = ["low", "NA", "high", "low"]
    assert table_of(*cells)["v"].missing_count == 1
    assert texts(table_of(*cells, **notice(table_of(*cells), "NA").fix.changes)) == cells


def test_odd_cells_are_pointed_out_and_the_column_stays_numeric(notice):
    cells = ["61", "72", "65kg", "80", "55"]
    table = table_of(*cells)
    assert texts(table) == ["61", "72", "", "80", "55"]
    found = notice(table, "“65kg” in row 3")
    assert found.warning
    assert texts(table_of(*cells, **found.fix.changes)) == cells


@pytest.mark.parametrize("code", ["-200", "-999", "9999"])
def test_a_missing_code_is_offered_and_never_assumed(notice, code):
    cells = ["3.5", code, "-1.5", "20"]
    table = table_of(*cells)
    assert table["v"].missing_count == 0
    assert texts(table_of(*cells, **notice(table, code).fix.changes)) == ["3.5", "", "-1.5", "20"]


def test_spreadsheet_day_numbers_are_pointed_out(notice):
    assert notice(table_of("44259", "44555", name="Start date"), "spreadsheet dates").warning
    assert table_of("44259", "44555", name="updates").notices == ()


def test_ordinary_extremes_are_not_suspected():
    assert table_of("-200", "-150", "99", "80").notices == ()


def test_categories_that_look_alike_are_pointed_out(notice):
    assert notice(table_of("male", "Male", "female", "male"), "Male / male").warning


@pytest.mark.parametrize(
    ("name", "cells", "wanted"),
    [
        ("PassengerId", "71823", ("ratio", "label")),
        ("编号", "12345", ("ratio", "label")),
        ("paid", "71823", ("ratio", "feature")),
        ("x", "12345", ("ratio", "feature")),
        ("who", ["Ann Lee", "Bob Ray", "Cy Dee"], ("nominal", "label")),
        ("colour", ["red", "blue", "red"], ("nominal", "feature")),
        ("said", ["the soup was far too cold", "we will come again soon"], ("text", "feature")),
        ("said", ["送餐很快，味道也很好，下次再来", "等了两个小时，饭菜全都凉了"], ("text", "feature")),
    ],
)
def test_types_and_roles(name, cells, wanted):
    column = table_of(*cells, name=name)[name]
    assert (column.type, column.role) == wanted


def test_a_first_column_that_counts_the_rows_is_a_label():
    table = read_text("case,a,b\n" + "".join(f"{row},{row},2\n" for row in range(1, 7)))
    assert [column.role for column in table.columns] == ["label", "feature", "feature"]


@given(
    st.lists(
        st.tuples(st.floats(-1e12, 1e12), st.text('ab ,;"\n\t中', min_size=1).map(lambda text: f"<{text}>")),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_comes_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("number", "word"), *rows])
    table = read_text(text.getvalue())
    assert list(zip(table["number"].values, texts(table, "word"), strict=True)) == rows


@given(
    st.lists(
        st.sampled_from([*',,,;\t "\n\n\n', "1", "2.5", "ab", "NA", "2020", "#", "-", "1/2/2020", "Total"])
    )
)
def test_any_text_gives_a_table_or_a_refusal(pieces):
    try:
        table = read_text("".join(pieces))
    except InputError as refusal:
        assert str(refusal)
    else:
        assert {len(column.values) for column in table.columns} <= {len(table)}
