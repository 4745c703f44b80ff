"""Workbooks, ARFF, Orange files, folders and DataFrames."""

import gzip
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from engine.data.readers import read
from engine.errors import InputError


@pytest.fixture
def workbook(tmp_path):
    path = tmp_path / "book.xlsx"
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet("Cover").write(0, 0, "Read me")
        sheet = book.add_worksheet("People")
        sheet.write(0, 1, "Our people")
        sheet.write_row(2, 1, ["code", "born", 2020, "member"])
        sheet.write_row(3, 1, ["007", date(1990, 1, 2), 1.5, True])
        sheet.write_row(4, 1, [12, date(1985, 6, 7), "2.5", False])
        sheet.write_row(5, 1, ["031", date(1970, 3, 4), None, True])
        sheet.write_formula(5, 3, "=1/0", None, "#DIV/0!")
        sheet.write(7, 1, "Checked in May")
        book.add_worksheet("More").write_column(0, 0, ["n", 1, 2])
    return path


def test_a_sheet_is_read_like_delimited_text(workbook, contents, notice):
    table = read(workbook)
    assert contents(table) == {
        "code": ["007", "12", "031"],
        "born": ["1990-01-02", "1985-06-07", "1970-03-04"],
        "2020": ["1.5", "2.5", ""],
        "member": ["TRUE", "FALSE", "TRUE"],
    }
    assert notice(table, "#DIV/0!")
    assert notice(table, "“People”, one of 3").fix.changes == {"sheet": "More"}


def test_sheets_are_chosen_by_name_or_number(workbook):
    assert read(workbook, sheet="More").names == read(workbook, sheet=3).names == ["n"]
    with pytest.raises(InputError, match="Cover, People, More"):
        read(workbook, sheet="Nope")


def test_a_stray_far_cell_is_refused_before_it_fills_the_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 1)
        sheet.write(20_000, 10_000, 1)
    with pytest.raises(InputError, match="cells or more"):
        read(tmp_path / "far.xlsx")


WORD = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
NUMBER = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
GAP = '<table:table-cell table:number-columns-repeated="1000"/>'
EMPTY_ROWS = f'<table:table-row table:number-rows-repeated="1000000">{GAP}</table:table-row>'


def open_document(path, below):
    rows = [WORD("a") + WORD("b") + GAP, WORD("x") + NUMBER(1.5), WORD("y") + NUMBER(2)]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows) + below
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:body><table:table table:name="S">{body}</table:table></office:body>'
        )
    return read(path)


def test_open_document(tmp_path, contents):
    assert contents(open_document(tmp_path / "book.ods", EMPTY_ROWS)) == {"a": ["x", "y"], "b": ["1.5", "2"]}
    with pytest.raises(InputError, match="cells or more"):
        open_document(
            tmp_path / "book.ods", f"{EMPTY_ROWS}<table:table-row>{GAP}{NUMBER(1)}</table:table-row>"
        )


def test_an_open_document_cell_merged_down_a_column_fills_its_rows(tmp_path, contents):
    merged = WORD("z").replace(" ", ' table:number-rows-spanned="2" ', 1)
    rows = [merged + NUMBER(3), "<table:covered-table-cell/>" + NUMBER(4), "<table:table-cell/>" + NUMBER(5)]
    below = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    below += "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    assert contents(open_document(tmp_path / "book.ods", below))["a"] == ["x", "y", "z", "z", ""]


ARFF = """% A comment
@RELATION days
@attribute 'wind speed' integer [0, 99]
@attribute when date "yyyy-MM-dd"
@attribute\tnote\tstring
@attribute size{small, large, 'very large'}
@data
1.7,2021-03-04,'a, b',large
?,2021-03-05,c,'very large'
{0 3, 1 2021-03-06, 2 c}
"""


def test_arff_keeps_its_declarations(load, contents):
    table = load(ARFF, "days.arff")
    assert contents(table) == {
        "wind speed": ["1.7", "", "3"],
        "when": ["2021-03-04", "2021-03-05", "2021-03-06"],
        "note": ["a, b", "c", "c"],
        "size": ["large", "very large", "small"],
    }
    assert table["when"].type == "datetime"
    assert (table["size"].levels, table["size"].role) == (("small", "large", "very large"), "target")


def test_bad_arff_names_the_line(load):
    with pytest.raises(InputError, match="line 8"):
        load(ARFF.replace(",large\n", ",huge\n"), "days.arff")


def test_orange_header(load):
    text = "grade\tx\tkind\twho\tw\nlow very\\ high\tc\td\tstring\tc\nordered=True\t\tclass\tmeta\ti\n"
    table = load(text + "very high\t1.5\t1\tAnn\t1\nlow\t?\t0\tBob\t2\n", "data.tab")
    assert [(each.type, each.role) for each in table.columns] == [
        ("ordinal", "feature"),
        ("ratio", "feature"),
        ("nominal", "target"),
        ("nominal", "label"),
        ("ratio", "ignored"),
    ]
    assert (table["grade"].values.tolist(), table["x"].missing_count) == ([1, 0], 1)


@pytest.mark.parametrize(
    "head",
    [
        "Flowers\n\nsize\tkind\tnote\nc\td\ts\n\tclass\tmeta\n",
        "size\tkind\tnote\nc\td\ts\n  \n\tclass\tmeta\n",
        "size\tkind\tnote\nc\td\tchecked\n\tclass\tchecked\n",
        "size\tkind\tnote\nc\td\ts\n\t\t\n",
    ],
)
def test_an_orange_header_survives_hand_editing(load, contents, head):
    table = load(head + "1.5\t1\tx\n2.5\t2\ty\n", "data.tab")
    assert contents(table) == {"size": ["1.5", "2.5"], "kind": ["1", "2"], "note": ["x", "y"]}
    assert table["kind"].type == "nominal"


def test_a_folder_of_documents(tmp_path, contents, notice):
    for name, data in {
        "food/a.txt": "好吃的饺子".encode("gbk"),
        "sport/b.TXT": b"A goal.\r\n",
        "x.pdf": b"",
        ".git/c.txt": b"c",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    table = read(tmp_path)
    assert contents(table) == {
        "document": ["food/a", "sport/b"],
        "text": ["好吃的饺子", "A goal."],
        "category": ["food", "sport"],
    }
    assert [each.role for each in table.columns] == ["label", "feature", "target"]
    assert notice(table, "x.pdf")


def test_a_dataframe_keeps_its_dtypes_and_is_copied(contents):
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None], "Int64"),
            "x": [0.5, -200],
            "size": pd.Categorical(["big", None], ["small", "big"], ordered=True),
            "when": pd.to_datetime(["2021-03-04", None]),
            "ok": [True, False],
            0: ["a", None],
        },
        index=["first", "second"],
    )
    table = read(frame, missing=-200)
    assert contents(table) == {
        "index": ["first", "second"],
        "n": ["1", ""],
        "x": ["0.5", ""],
        "size": ["big", ""],
        "when": ["2021-03-04", ""],
        "ok": ["True", "False"],
        "0": ["a", ""],
    }
    assert (table["index"].role, table["size"].type) == ("label", "ordinal")
    assert not np.shares_memory(read(frame)["x"].values, frame["x"].to_numpy())


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\n,,\n", "empty"),
        (b"%PDF-1.7", "cannot be opened"),
        (b'[{"a": 1}]', "cannot be opened"),
        (bytes(range(256)) * 4, "cannot be opened|known encoding"),
        (b"PK\x03\x04 broken", "not a workbook"),
        (gzip.compress(b"a,b\n1,2\n")[:-9], "could not be read"),
    ],
)
def test_what_is_not_a_table_is_refused(load, content, words):
    with pytest.raises(InputError, match=words):
        load(content)


def test_absent_files_and_empty_folders_are_refused(tmp_path):
    for source, words in ((tmp_path / "no.csv", "no file"), (tmp_path, "no .txt"), (5, "not int")):
        with pytest.raises(InputError, match=words):
            read(source)
