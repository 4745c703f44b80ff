"""Tables as databases, banks, statistics packages, office software and people write them."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

import engine
from engine.project.spreadsheets import write_table
from engine.stages.columns import default_target

WANTED = {"city": ["Lima", "Oslo", "Rome"], "x": ["1", "3", "4"], "y": ["2", "5", "9"]}
PLAIN = "city,x,y\nLima,1,2\nOslo,3,5\nRome,4,9\n"
BARS = [f"| {line.replace(',', ' | ')} |\n" for line in PLAIN.split()]
RULE = "+------+---+---+\n"
LAYOUTS = {
    "markdown": (BARS[0] + "|---|---:|:---:|\n" + "".join(BARS[1:]), "Lines such as"),
    "database": (RULE + BARS[0] + RULE + "".join(BARS[1:]) + RULE + "3 rows in set\n", "Lines such as"),
    "statement": (PLAIN + "----------\n共3笔记录\n已收入:0笔\n", "共3笔"),
    "chinese commas": (PLAIN.replace(",", "，"), "unevenly"),
    "both commas": (PLAIN.replace(",", "，", 3), "unevenly"),
    "wide spaces": (PLAIN.replace(",", "\u3000"), "unevenly"),
    "doubled tabs": (PLAIN.replace(",", "\t").replace("a\t", "a\t\t"), "unevenly"),
    "survey": (PLAIN.replace("y\nL", "y\nWhere?,How far?,How long?\nq1,q2,q3\nL"), "How far"),
    "single quotes": ("'city','x','y'\n'Lima',1,2\n'Oslo',3,5\n'Rome',4,9\n", "quotation marks"),
    "quoted rows": ("".join(f'"{line}"\n' for line in PLAIN.split()), "Whole rows"),
    "one quoted row": (PLAIN.replace("Oslo,3,5", '"""Oslo"",3,5"'), "Whole rows"),
    "spaced total": (PLAIN + "合  计,8,16\n", "totals"),
    "explained total": (PLAIN + "Total (all),8,16\n", "totals"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_table_that_a_person_sees(load, contents, notice, layout):
    text, words = LAYOUTS[layout]
    table = load(text)
    assert contents(table) == WANTED
    assert notice(table, words)


@pytest.mark.parametrize("cells", [["name", "Lee, Ann", "Roy, Bo"], ["Lee, Ann", "Roy, Bo"], ["1,5", "2,5"]])
def test_a_quoted_column_with_commas_stays_one_column(load, cells):
    assert len(load("".join(f'"{cell}"\n' for cell in cells)).columns) == 1


def test_wide_gaps_keep_names_whole_but_never_join_numbers(load, contents):
    table = load("city      x\nNew York  1\nOslo      3\nLa Paz    4\n")
    assert contents(table)["city"] == ["New York", "Oslo", "La Paz"]
    printed_by_r = load("  weight   x\n1      5 100\n2      6 200\n3      8 150\n")
    assert contents(printed_by_r)["x"] == ["100", "200", "150"]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ('="007"', "007"),
        ("'007", "007"),
        ("'tis", "'tis"),
        ("20210304", "2021-03-04"),
        ("20211304", "20211304"),
        ("Mar-4-2021", "2021-03-04"),
        ("2021/3/4 下午3:05:00", "2021-03-04 15:05:00"),
        ("2021年3月4日 8时30分", "2021-03-04 08:30:00"),
        ("125K", "125"),
        ("0.07万", "700"),
        ("1.2亿元", "120000000"),
    ],
)
def test_spellings_can_be_kept_as_written(load, written, read):
    text = f"n,date\n1,{written}\n2,{written}\n"
    assert load(text)["date"].text(0) == read
    assert load(text, as_written="date")["date"].text(0) == written


def test_a_short_year_is_said(load, notice):
    assert notice(load("n,born\n1,12/25/45\n2,03/14/62\n"), "2045-12-25")


def test_totals_among_the_rows_are_pointed_out(load, notice):
    text = PLAIN + ",8,16\n"
    assert len(load(text)) == 4
    assert len(load(text, **notice(load(text), "look like totals").fix.changes)) == 3
    assert notice(load(PLAIN.replace("Rome", "小计,4,7\nRome")), "look like totals").text.endswith(": 3.")


def test_an_old_excel_file_with_merged_cells(contents):
    assert contents(engine.load(Path(__file__).with_name("marks.xls"))) == {
        "班级": ["一班", "一班", "二班", "二班"],
        "成绩 语文": ["61", "75", "88", "70"],
        "成绩 数学": ["80.5", "92", "67", "71"],
        "日期": ["2021-03-01", "2021-03-02", "2021-03-03", "2021-03-04"],
        "学号": ["001", "002", "003", "004"],
    }


def test_formulas_with_no_saved_value_are_pointed_out(tmp_path, notice):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "twice"])
        for row in range(1, 4):
            sheet.write(row, 0, row)
            sheet.write_formula(row, 1, f"=2*A{row + 1}", None, "")
    assert notice(engine.load(tmp_path / "book.xlsx"), "“twice”").warning


def test_a_filtered_index_is_a_label_and_a_count_is_not(load):
    table = load(",votes_no,Roll No\n17,126,3\n2,35,1\n40,908,2\n")
    assert [column.role for column in table.columns] == ["label", "feature", "label"]


@pytest.mark.parametrize(("values", "target"), [([3, 4, 6], "z"), ([0.1, 0.2, 0.7], ""), ([1, 9, 37], "")])
def test_a_measurement_with_few_values_is_no_class(values, target):
    assert default_target(engine.load(pd.DataFrame({"x": np.arange(30) / 7, "z": values * 10}))) == target


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_export_reads_back_as_it_was(tmp_path, contents, suffix):
    table = engine.load(
        pd.DataFrame({"=a": ["=1+1", "- b", "'tis"], "码": ["007", "1", "2"], "x": [1, -2, 5]})
    )
    write_table(table, tmp_path / f"结 果.{suffix}")
    assert contents(engine.load(tmp_path / f"结 果.{suffix}")) == contents(table)


@pytest.mark.parametrize(
    "call",
    [
        lambda: engine.load(None),
        lambda: engine.load(""),
        lambda: engine.load("a\0.csv"),
        lambda: engine.load("~no-such-user/a.csv"),
        lambda: engine.load(io.StringIO(PLAIN)),
        lambda: engine.load("a.csv", source=1),
        lambda: engine.load(engine.sample("iris"), missing=[5]),
        lambda: engine.sample(["iris"]),
        lambda: engine.run(pd.DataFrame(), "kmeans"),
        lambda: engine.run("roc", learner={"id": "knn", 3: 4}),
        lambda: engine.sweep("kmeans", None, "k", 5),
        lambda: engine.sweep("kmeans", None, "k", "23"),
        lambda: engine.sweep("kmeans", None, ["k"], [2]),
        lambda: write_table(engine.sample("iris"), "~no-such-user/a.csv"),
    ],
)
def test_wrong_arguments_are_refused(call):
    with pytest.raises(engine.InputError):
        call()
