"""Long files take a quicker path, which must give what the careful one gives."""

import gzip

import pytest

from engine.data import limits
from engine.data.readers import delimited, files, preview, read_text
from engine.errors import InputError
from engine.runtime.reporting import Cancelled, Listener, listener

ROWS = [f"{row % 89},{row % 7}.50,{'abc'[row % 3]}" for row in range(400)]


@pytest.fixture
def in_blocks(monkeypatch):
    def in_blocks():
        monkeypatch.setattr(delimited, "SHORT_FILE_BYTES", 600)
        monkeypatch.setattr(delimited, "EDGE_BYTES", 200)
        monkeypatch.setattr(delimited, "BLOCK_BYTES", 1200)
        monkeypatch.setattr(delimited, "BLOCK_BYTES_PER_COLUMN", 1)

    return in_blocks


@pytest.mark.parametrize("separator", [",", ";", " "])
@pytest.mark.parametrize(
    "late",
    [
        "5,1.5,a",
        "007,1.5,a",
        '"007",1.5,"a\nb"',
        "65kg,N/A,None",
        "NA,,NA",
        "12345678901234567890,1e3,1.10",
        '1,"2,5",a',
        "1,2.5,a,extra",
        "1,2.5",
        "",
        ",,",
        "n,x,group",
        "True,inf, a ",
        '1,2.5,5" disk',
        '1,2.5,"' + "long\n" * 300 + '"',
        "\n".join(["word,1.50,7"] * 150),
    ],
    ids=lambda late: late[:20],
)
def test_a_late_row_counts_as_much_as_in_a_short_file(in_blocks, contents, late, separator):
    text = "\n".join(["Title", "n,x,group", *ROWS[:250], late, *ROWS[250:], "", "Source: made up"]) + "\n"
    text = text.replace(",", separator).replace(".", "," if separator == ";" else ".")
    careful = read_text(text)
    in_blocks()
    quick = read_text(text)
    assert contents(quick) == contents(careful)
    assert [each.type for each in quick.columns] == [each.type for each in careful.columns]
    assert quick.notices == careful.notices


def test_a_late_decimal_comma_reinterprets_early_points(in_blocks):
    in_blocks()
    rows = ["1.000;1"] * 300
    table = read_text("\n".join(["a;b", *rows, "2,5;1", *rows]))
    assert table["a"].values[[0, 150, 300, 450]].tolist() == [1000, 1000, 2.5, 1000]


def test_loading_reports_progress_and_can_be_cancelled(in_blocks):
    in_blocks()
    seen = []

    def watch(done, _partial):
        seen.append(done)
        if len(seen) == 2:
            raise Cancelled

    token = listener.set(Listener(watch))
    with pytest.raises(Cancelled):
        read_text("\n".join(["n,x,group", *ROWS]))
    listener.reset(token)
    assert 0 < seen[0] < seen[1] < 1


@pytest.mark.parametrize(
    ("limit", "most", "words"),
    [
        ("MOST_ROWS", 100, "rows or more; the limit is 100"),
        ("MOST_CELLS", 1000, "limit is 1,000"),
        ("MOST_BYTES", 2000, "MB"),
    ],
)
def test_a_file_that_unpacks_past_a_limit_is_refused(load, monkeypatch, limit, most, words):
    monkeypatch.setattr(limits, limit, most)
    with pytest.raises(InputError, match=words):
        load(gzip.compress("\n".join(ROWS).encode()), "data.csv.gz")


def test_too_many_cells_are_refused_while_unpacking(load, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 1000)
    cut_short = gzip.compress(b"1," * files.PIECE_BYTES)[:-20]  # reading to its end would fail otherwise
    with pytest.raises(InputError, match="cells or more"):
        load(cut_short, "data.csv.gz")


def test_long_lines_take_the_quick_path(in_blocks, monkeypatch):
    in_blocks()
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 10**6)
    careful, read_carefully = [], delimited._irregular
    monkeypatch.setattr(
        delimited,
        "_irregular",
        lambda block, *rest: careful.append(len(block)) or read_carefully(block, *rest),
    )
    text = (",".join(["1.5"] * 100) + "\n") * 200
    assert len(read_text(text)) == 200
    assert sum(careful) < len(text) / 5


def test_a_preview_shows_the_start_and_what_was_worked_out(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("Title\na;b\n" + '1,5;"x\ny"\n' * 40_000, encoding="utf-16")
    shown = preview(str(path), {})
    assert (len(shown.table), shown.table["a"].values[0]) == (100, 1.5)
    assert {
        "encoding": "utf-16",
        "separator": "semicolon",
        "decimal": "comma",
        "header": 2,
    }.items() <= shown.found.items()
    assert "not UTF-8" in preview(str(path), {"encoding": "utf-8"}).refusal
