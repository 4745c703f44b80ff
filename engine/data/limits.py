"""How large a table may be."""

from engine.errors import InputError
from engine.text import _

MOST_ROWS = 10_000_000
MOST_COLUMNS = 50_000
MOST_CELLS = 100_000_000
MOST_BYTES = 1_500_000_000  # of a file, once it is unpacked
MOST_DOCUMENTS = 200_000


def require_size(rows: int, columns: int = 1) -> None:
    _require(rows, MOST_ROWS, _("rows"))
    _require(columns, MOST_COLUMNS, _("columns"))
    require_cells(rows * columns)


def require_cells(count: int) -> None:
    _require(count, MOST_CELLS, _("cells"))


def _require(count: int, most: int, things: str) -> None:
    if count > most:
        raise InputError(
            _(
                "The table has {count:,} {things} or more; the limit is {most:,}. Open a part of it.",
                count=count,
                things=things,
                most=most,
            )
        )


def require_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise InputError(
            _(
                "The data comes to {size:,} MB or more; the limit is {most:,} MB. Open a part of it.",
                size=-(-count // 10**6),
                most=MOST_BYTES // 10**6,
            )
        )
