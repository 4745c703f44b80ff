"""Names for rows that are short enough for a summary, a tick or a caption."""

from collections.abc import Iterable

from engine.data.table import Table

LONGEST_NAME = 12


def has_telling_labels(table: Table) -> bool:
    """Whether a label column tells the rows apart. A time of day, which keeps repeating, does not."""
    labels = table.with_role("label")
    return bool(labels) and not labels[0].has_at_most(min(len(table) // 2, 1000))


def brief_names(table: Table, rows: Iterable[int]) -> list[str]:
    """Each row's label, cut short; or its number."""
    if not has_telling_labels(table):
        return [str(row + 1) for row in rows]
    names = map(table.row_name, rows)
    return [name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…" for name in names]
