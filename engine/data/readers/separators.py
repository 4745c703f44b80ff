"""Which character separates the cells of a text."""

import csv
import re
from collections import Counter

from engine.data.import_options import SEPARATORS
from engine.data.spelling import is_missing_among_values, is_value, read_number

SAMPLE_LINES = 200
SAMPLE_LETTERS = 200_000
# What people type between cells: either kind of comma, wide gaps, or any gaps.
TYPED_GAPS = (re.compile("[,，]"), re.compile(r"\s{2,}|[\t\u3000]"), re.compile(r"\s+"))
QUOTED_LINE = re.compile(rb'^"([^"\n]*(?:""[^"\n]*)*)"$', re.MULTILINE)


def retyped(text: str, name: str) -> str | None:
    """A table typed by hand, with one tab between cells; None unless that evens out its rows."""
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) < 3 or '"' in text or name in ("semicolon", "pipe"):
        return None
    separator = SEPARATORS[name]
    if name == "space":  # R prints no name above its row names
        is_cut = len({len(line.split()) for line in lines[1:]}) == 1 and "\u3000" not in text
    else:
        is_cut = bool(separator) and len({line.count(separator) for line in lines}) == 1
    if is_cut:
        return None
    for gap in TYPED_GAPS[: 1 if name == "comma" else None]:
        if gap is TYPED_GAPS[0] and ("，" not in text or "\t" in text):
            continue
        rows = [[cell.strip() for cell in gap.split(line.strip())] for line in lines]
        is_even = len(rows[0]) > 1 and all(len(row) == len(rows[0]) for row in rows)
        if is_even and all(any(map(_is_number, row)) for row in rows[1:]):
            return "".join("\t".join(row) + "\n" for row in rows)
    return None


def opened_rows(data: bytes, head: bytes, name: str | None) -> bytes | None:
    """A spreadsheet that expects another separator takes each line for one cell, and may quote it on saving.

    The text without those quotation marks; None unless that gives each such line the header's width.
    """
    if not (quoted := QUOTED_LINE.findall(head)):
        return None
    lines = [line for line in head.split(b"\n") if line]
    is_all = len(quoted) == len(lines)

    def opened(line: re.Match[bytes]) -> bytes:
        return line[1].replace(b'""', b'"') if is_all or b'""' in line[1] else line[0]

    sample = QUOTED_LINE.sub(opened, head)
    if sample == head or len(lines) < 2 or not sample.strip():
        return None
    separator = SEPARATORS[name or find_separator(sample.decode())]
    if separator in ("", " "):
        return None
    names, *rows = filter(None, csv.reader(sample.decode().split("\n"), delimiter=separator))
    is_even = len(names) > 1 and all(len(row) == len(names) for row in rows)
    is_table = len(names) > 2 or any(is_value(cell) for row in rows for cell in row)  # not "Smith, Ann"
    return QUOTED_LINE.sub(opened, data) if is_even and is_table and not any(map(is_value, names)) else None


def find_separator(text: str) -> str:
    """The name of the separator that cuts most lines into the same number of cells."""
    lines = [line for line in text.split("\n")[:SAMPLE_LINES] if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines
    lines = lines[: max(5, SAMPLE_LETTERS * len(lines) // (sum(map(len, lines)) or 1))]
    scores = {name: _score(lines, character) for name, character in SEPARATORS.items() if character}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else "none"


def _score(lines: list[str], separator: str) -> float:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    rows = list(csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    width = max(widths, key=lambda each: (widths[each], each))
    typical = [row for row in rows if len(row) == width]
    share = len(typical) / len(rows)
    cut = [line for line in lines[-20:] if separator in line]
    is_prose = 2 * sum(bool(re.search(r"\w[,;] [a-z]+ \w", line)) for line in cut) > len(cut)
    if _is_one_column(rows, typical, separator, is_prose):
        return 0.0
    # Commas and spaces also occur inside cells, so they win only when they are clearly more regular.
    weight = {",": 0.7, " ": 0.4}.get(separator, 1.0)
    if share == 1 and separator != " ":  # it also cuts the names, unlike a mark inside one column's cells
        weight *= 2
    return share * weight * (1 - 0.5 / width)


def _is_one_column(rows: list[list[str]], typical: list[list[str]], separator: str, is_prose: bool) -> bool:
    """Whether the separator is only part of what one column holds: names, sentences, dates or 1,5."""
    share = len(typical) / len(rows)
    cells = [cell.strip() for row in typical[-20:] for cell in row[:50]]
    values = sum(is_value(cell) or is_missing_among_values(cell) for cell in cells) / len(cells)
    lines = [separator.join(row) for row in typical[-20:]]
    has_one_name = len(rows[0]) == 1 and all(len(row) > 1 or is_value(row[0]) for row in rows[1:2])
    if separator == " ":
        if all(map(is_value, lines)) and (has_one_name or any(":" in line for line in lines)):
            return True
        return share < 0.5 or (values < 0.2 and (share < 1 or len(rows) < 3))
    if separator == "," and has_one_name and all(_is_number(line) for line in lines):
        return True
    if values >= 0.3 and len(typical) > 1:
        return False
    lone = sum(len(row) == 1 for row in rows) / len(rows)
    is_headed = len(rows[0]) == len(typical[0])
    return (lone > 0.5 and not is_headed) or lone > 0.8 or (is_prose and separator in ",;" and share < 0.9)


def _is_number(text: str) -> bool:
    point, comma, _unit = read_number(text)
    return point == point or comma == comma
