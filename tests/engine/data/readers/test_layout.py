"""Finding the table: encodings, separators, headers, titles and notes."""

import gzip

import pytest

from engine.data.readers import read_text
from engine.errors import InputError

ROWS = ["name,age,height", "Ann,31,1.62", "Bob,45,1.8", "Cy,27,1.75", "Di,52,1.68"]
CLEAN = "\n".join(ROWS) + "\n"
WANTED = {
    "name": ["Ann", "Bob", "Cy", "Di"],
    "age": ["31", "45", "27", "52"],
    "height": ["1.62", "1.8", "1.75", "1.68"],
}

SILENT = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "gzip": gzip.compress(CLEAN.encode()),
    "windows": CLEAN.replace("\n", "\r\n"),
    "mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "european": CLEAN.replace(",", ";").replace(".", ","),
    "aligned": "".join("  {:6}{:>5}  {} \n".format(*row.split(",")) for row in ROWS),
    "numpy header": "# " + CLEAN.replace(",", " "),
    "padded": CLEAN.replace(",", " , "),
    "quoted": "".join('"' + row.replace(",", '" , "') + '"\n' for row in ROWS),
    "empty columns": "".join(f",,{row},\n" for row in ROWS),
    "empty rows around": f"\n,,\n{CLEAN},,\n\n",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "fenced": f"```csv\n{CLEAN}```\n",
    "stray zero byte": CLEAN.replace("Ann", "Ann\0"),
}
SAID = {
    "title": ("Staff list\n\n" + CLEAN, "Staff list"),
    "title with commas": ("Staff, by age, in 2021\n\n" + CLEAN, "Staff"),
    "comments": ("# made by a script\n# on a Monday\n" + CLEAN, "made by"),
    "preamble": ("Source,Census\nYear,2021\n\n" + CLEAN, "Census"),
    "long title over spaces": ("A list of all the staff\n" + CLEAN.replace(",", " "), "A list"),
    "groups above": (",measures,\n" + CLEAN, "measures"),
    "units": (CLEAN.replace("height\n", "height\n-,years,m\n"), "years"),
    "dashes for units": (CLEAN.replace("height\n", "height\n,-,-\n"), "- -"),
    "underline": (CLEAN.replace("height\n", "height\n----,---,---\n"), "----"),
    "note": (CLEAN + "\nCollected in May\n", "Collected"),
    "note with no gap": (CLEAN + "Source: a survey,,\n", "Source"),
    "total": (CLEAN + "Total,155,6.85\n", "Total"),
    "gap": (CLEAN.replace("Bob", "\nBob"), "Empty rows"),
    "joined files": (CLEAN.replace("Cy", ROWS[0] + "\nCy"), "repeat"),
}


@pytest.mark.parametrize("variant", SILENT)
def test_a_clean_file_opens_without_remark(load, contents, variant):
    table = load(SILENT[variant])
    assert contents(table) == WANTED
    assert table.notices == ()


@pytest.mark.parametrize("variant", SAID)
def test_what_is_skipped_is_said(load, contents, notice, variant):
    text, words = SAID[variant]
    table = load(text)
    assert contents(table) == WANTED
    assert notice(table, words)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("销量", "gbk"),
        ("男", "gbk"),
        ("Zürich", "cp1252"),
        ("°C", "cp1252"),
        ("Größe €", "cp1252"),
        ("it’s", "cp1252"),
    ],
)
def test_one_late_word_settles_the_encoding(load, notice, word, encoding):
    table = load(("a,b\n" + "x,1\n" * 3000 + f"{word},2\n").encode(encoding))
    assert table["a"].text(3000) == word
    assert notice(table, "was read as").fix.changes["encoding"] in ("cp1252", "gb18030")


def test_a_wrong_encoding_is_refused_and_any_right_one_accepted(load):
    data = "город,n\nМосква,1\n".encode("koi8-r")
    assert load(data, encoding="KOI8-R").names == ["город", "n"]
    with pytest.raises(InputError, match="not UTF-8"):
        load(data, encoding="utf8")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("x\n1,5\n2,25\n3\n", {"x": ["1.5", "2.25", "3"]}),
        ("x\n1\n\n3\n4\n5\n", {"x": ["1", "", "3", "4", "5"]}),
        ("name\nAnn Lee\nBob Ray\nCy Dee\n", {"name": ["Ann Lee", "Bob Ray", "Cy Dee"]}),
        ("t\n2020-01-01 10:30\n2020-01-02 11:00\n", {"t": ["2020-01-01 10:30:00", "2020-01-02 11:00:00"]}),
        ("1,5;2,5\n3,5;4,5\n", {"Column 1": ["1.5", "3.5"], "Column 2": ["2.5", "4.5"]}),
        ("1,2\n3,4\n", {"Column 1": ["1", "3"], "Column 2": ["2", "4"]}),
        ("a,x\nb,x\na,y\n", {"Column 1": ["a", "b", "a"], "Column 2": ["x", "x", "y"]}),
        ("sky,play\nsun,no\nrain,no\n", {"sky": ["sun", "rain"], "play": ["no", "no"]}),
        (
            "land,2019,2020\nPeru,3,4\nChad,5,6\n",
            {"land": ["Peru", "Chad"], "2019": ["3", "5"], "2020": ["4", "6"]},
        ),
        (",0,1\n0,0.5,0.1\n1,0.2,0.7\n", {"Column 1": ["0", "1"], "0": ["0.5", "0.2"], "1": ["0.1", "0.7"]}),
        (",v\n0,5\n1,7\n", {"Column 1": ["0", "1"], "v": ["5", "7"]}),
        ("x y\nr1 1 2\nr2 3 4\n", {"Column 1": ["r1", "r2"], "x": ["1", "3"], "y": ["2", "4"]}),
        ("a,a,,a\n1,2,3,4\n", {"a": ["1"], "a (2)": ["2"], "Column 3": ["3"], "a (3)": ["4"]}),
        (
            "n,a,b\nAl,1,2\nBo,3,4\nCy,,\n",
            {"n": ["Al", "Bo", "Cy"], "a": ["1", "3", ""], "b": ["2", "4", ""]},
        ),
        ('n,s\n1,"two\nlines, ""so"""\n2,5" disk\n', {"n": ["1", "2"], "s": ['two\nlines, "so"', '5" disk']}),
        ('n,s\n1,"a \\"b\\" c"\n2,d\n', {"n": ["1", "2"], "s": ['a "b" c', "d"]}),
        ('n\ts\n1\t"Hi" he said\n2\tno\n', {"n": ["1", "2"], "s": ['"Hi" he said', "no"]}),
        ('n,s\n1,"a "" , ""b"\n2,c\n', {"n": ["1", "2"], "s": ['a " , "b', "c"]}),
        ("n,tags\n1,a;b;c\n2,d;e;f\n3,g;h;i\n", {"n": ["1", "2", "3"], "tags": ["a;b;c", "d;e;f", "g;h;i"]}),
        ("n,city\n1,New\xa0York\n2,New York\n", {"n": ["1", "2"], "city": ["New York", "New York"]}),
        ("a,b\n", {"a": [], "b": []}),
    ],
)
def test_small_tables(load, contents, text, wanted):
    assert contents(load(text)) == wanted


def test_lines_of_prose_are_documents(load):
    lines = [
        "The cat sat on the mat, and slept.",
        "A dog ran over the hill.",
        "Rain fell, then the sun came out.",
    ]
    (column,) = load("\n".join(lines), "notes.txt").columns
    assert (column.type, list(column.levels)) == ("text", lines)


def test_each_guess_can_be_overruled_by_its_fix(load, notice):
    text = CLEAN + "Total,155,6.85\n"
    assert len(load(text, **notice(load(text), "Total").fix.changes)) == 5
    text = "7,3\n1,2\n"
    assert load(text, **notice(load(text), "No row of names").fix.changes).names == ["7", "3"]


def test_uneven_rows_are_kept_and_named(load, notice):
    table = load(CLEAN.replace("Bob", "Bob,Jr").replace("27,1.75", "27"))
    assert len(table) == 4
    assert notice(table, "Most rows have 3 cells").text.endswith(": 2, 3.")


def test_an_open_quotation_never_swallows_rows(load):
    text = CLEAN.replace("Bob", '"Bob')
    with pytest.raises(InputError, match="line 3") as refusal:
        load(text)
    assert load(text, **refusal.value.fix.changes)["name"].text(1) == '"Bob'


def test_options_may_be_typed_strings(load, contents):
    table = load(
        "junk;x\nv;w\n-200;1,5\n3;-999\n", separator=";", decimal=",", header="2", missing="-200,-999"
    )
    assert contents(table) == {"v": ["", "3"], "w": ["1.5", ""]}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sep": ","}, "no import option"),
        ({"header": 9}, "last row is 5"),
        ({"encoding": "rot13"}, "Encoding"),
    ],
)
def test_bad_options_are_named(load, options, words):
    with pytest.raises(InputError, match=words):
        load(CLEAN, **options)


def test_pasted_cells(contents):
    assert contents(read_text(CLEAN.replace(",", "\t").replace("\n", "\r\n"))) == WANTED
