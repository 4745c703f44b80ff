import csv
import zipfile
from datetime import date, datetime

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from engine.data.table import Column, Table
from engine.errors import InputError
from engine.project.spreadsheets import write_sheet, write_table
from engine.text import _
from engine.views import Sheet

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\tx", "＝1"]
HARMLESS = ["-5", "-", "+", "1e-3", "中文, “引号”", 'a\n"b"', "<r>x</r>", "http://example.org"]
TABLE = Table(
    (
        Column.of_numbers("数", [-1.5, 3, np.nan, 1 / 3]),
        Column.of_strings("=class", ["甲", None, "007", "乙"]),
        Column("when", "datetime", [0, 90, np.nan, -3e9]),
    )
)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def read_xlsx(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_csv_tells_excel_its_encoding_and_keeps_every_digit(tmp_path):
    write_table(TABLE, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert read_csv(tmp_path / "a.csv") == [
        ["数", "'=class", "when"],
        ["-1.5", "甲", "1970-01-01"],
        ["3", "", "1970-01-01 00:01:30"],
        ["", "007", ""],
        [repr(1 / 3), "乙", "1874-12-07 18:40:00"],
    ]


def test_xlsx_keeps_numbers_dates_and_text_apart(tmp_path):
    write_table(TABLE, tmp_path / "a.XLSX")
    assert read_xlsx(tmp_path / "a.XLSX") == [
        ["数", "=class", "when"],
        [-1.5, "甲", date(1970, 1, 1)],
        [3, "", datetime(1970, 1, 1, 0, 1, 30)],
        ["", "007", ""],
        [pytest.approx(1 / 3, rel=1e-15), "乙", "1874-12-07 18:40:00"],
    ]


def test_text_that_begins_like_a_formula_stays_text(tmp_path):
    table = Table((Column.of_strings("text", FORMULAS + HARMLESS),))
    write_table(table, tmp_path / "a.csv")
    write_table(table, tmp_path / "a.xlsx")
    assert [cell for (cell,) in read_csv(tmp_path / "a.csv")[1:]] == [
        f"'{text}" for text in FORMULAS
    ] + HARMLESS
    assert [cell for (cell,) in read_xlsx(tmp_path / "a.xlsx")[1:]] == FORMULAS + HARMLESS
    with zipfile.ZipFile(tmp_path / "a.xlsx") as book:
        markup = book.read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in markup and b"hyperlink" not in markup


def test_a_sheet_is_translated_and_may_mix_kinds(tmp_path):
    values = [np.int64(-3), "Summary", _("Summary"), np.array([[1, 2.5]]), None, -np.inf]
    sheet = Sheet({_("Summary"): values, "n": np.arange(6)})
    write_sheet(sheet, tmp_path / "a.csv", "zh")
    heading, *cells = (line[0] for line in read_csv(tmp_path / "a.csv"))
    assert heading != "Summary" and cells == ["-3", "Summary", heading, "1, 2.5", "", "-inf"]
    write_sheet(sheet, tmp_path / "a.xlsx")
    assert [line[0] for line in read_xlsx(tmp_path / "a.xlsx")[1:]] == [
        -3,
        "Summary",
        "Summary",
        "1, 2.5",
        "",
        "-inf",
    ]


def test_no_row_is_lost_between_blocks(tmp_path):
    write_table(Table((Column.of_numbers("a", np.arange(50_000)),)), tmp_path / "a.csv")
    assert read_csv(tmp_path / "a.csv")[1:] == [[str(number)] for number in range(50_000)]


@pytest.mark.parametrize(
    ("table", "name", "words"),
    [
        (Table((Column.of_numbers("a", np.zeros(2**20)),)), "a.xlsx", "at most 1,048,575 rows"),
        (Table((Column.of_strings("essay", ["a", "x" * 40_000]),)), "a.xlsx", "Row 2 of “essay”"),
        (TABLE, "a.txt", ".csv or .xlsx"),
    ],
)
def test_what_does_not_fit_is_refused_rather_than_cut(table, name, words, tmp_path):
    with pytest.raises(InputError, match=words):
        write_table(table, tmp_path / name)
    assert not list(tmp_path.iterdir())
