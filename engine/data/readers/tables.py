"""The one path from a grid of cells to typed, named columns."""

from collections.abc import Sequence
from functools import partial

from engine.arrays import Ints
from engine.data.readers.grid import Cells, Grid
from engine.data.readers.layout import find_layout
from engine.data.readers.orange import find_declarations
from engine.data.readers.reading import Reading, quoted_list
from engine.data.readers.typed import Typist, Untyped
from engine.data.readers.wrapping import unwrapped
from engine.data.table import Column
from engine.text import _


def grid_columns(grid: Grid, reading: Reading) -> list[Column]:
    header = find_declarations(grid, reading.options.header)
    declared = header.columns if header else None
    rows: Ints
    if header:
        reading.found["header"] = header.row + 1
        heads, rows = grid.row(header.row), grid.filled[header.end :].nonzero()[0] + header.end
        if titles := [" ".join(grid.row(row)) for row in grid.filled[: header.row].nonzero()[0].tolist()]:
            reading.inform(_("Rows above the table were skipped: {rows}.", rows=quoted_list(titles, most=2)))
    else:
        layout = find_layout(grid, reading)
        heads, rows = layout.names, layout.rows
    is_run = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
    taken = slice(rows[0], rows[-1] + 1) if is_run else rows
    cells = [column.take(taken) for column in grid.columns]
    used = [at for at, each in enumerate(cells) if heads[at] or each.strings or each.number_count]
    names = distinct_names(unwrapped([heads[at] for at in used]), reading)
    columns = Typist(reading).columns(
        [
            Untyped(
                name,
                cells[at],
                partial(_written, grid, at, taken) if grid.written else None,
                grid.early_decimal,
                is_coded=bool(declared and declared[at].is_coded),
            )
            for at, name in zip(used, names, strict=True)
        ]
    )
    return (
        [declared[at].applied(column) for at, column in zip(used, columns, strict=True)]
        if declared
        else columns
    )


def _written(grid: Grid, column: int, rows: Ints | slice) -> Cells:
    assert grid.written
    return grid.written(column).take(rows)


def distinct_names(heads: Sequence[str], reading: Reading) -> list[str]:
    """Blank names become "Column 3", and a second "age" becomes "age (2)"."""
    heads = [" ".join(head.split()) for head in heads]
    taken, names, changed = set(heads), dict[str, None](), []
    copies: dict[str, int] = {}
    for at, head in enumerate(heads):
        name = base = head or f"Column {at + 1}"
        while name in names or (name != head and name in taken):
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        names[name] = None
        if name != head:
            changed.append(name)
    if changed and any(heads):
        reading.inform(_("Blank or repeated column names became {names}.", names=quoted_list(changed)))
    return list(names)
