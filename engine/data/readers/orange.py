"""Orange's header, in which a row of types and a row of roles follow the names."""

import re
from dataclasses import dataclass, replace

import numpy as np

from engine.data.readers.grid import Grid
from engine.data.table import Column, Role

HEADER_ROWS = 3
NUMERIC_TYPES = ("c", "continuous", "numeric", "n", "t", "time")
CATEGORY_TYPES = ("d", "discrete", "categorical")
TEXT_TYPES = ("s", "string", "text")
ROLES: dict[str, Role] = {
    **dict.fromkeys(("class", "c"), "target"),
    **dict.fromkeys(("meta", "m"), "label"),
    **dict.fromkeys(("ignore", "i", "weight", "w"), "ignored"),
}


@dataclass(frozen=True)
class Declaration:
    type: str  # one of the words above, or the categories in their order
    flags: list[str]

    @property
    def is_coded(self) -> bool:
        return bool(self.type) and self.type not in NUMERIC_TYPES

    def applied(self, column: Column) -> Column:
        role: Role = next((ROLES[flag] for flag in self.flags if flag in ROLES), "feature")
        if self.type in TEXT_TYPES:
            return replace(column, role="label" if column.type != "text" else "feature")
        if self.is_coded:
            listed = [] if self.type in CATEGORY_TYPES else _words(self.type)
            levels = list(dict.fromkeys([*listed, *sorted(column.levels)]))
            code_of = {level: code for code, level in enumerate(levels)}
            codes = np.array([*(code_of[level] for level in column.levels), -1])[column.values]
            column = Column(
                column.name, "ordinal" if "ordered=True" in self.flags else "nominal", codes, levels
            )
        return replace(column, role=role)


def declarations(grid: Grid) -> list[Declaration] | None:
    """One for each column, if the grid has such a header."""
    if len(grid) < HEADER_ROWS:
        return None
    found = [Declaration(type, _words(flags)) for type, flags in zip(grid.row(1), grid.row(2), strict=True)]
    known = (*NUMERIC_TYPES, *CATEGORY_TYPES, *TEXT_TYPES)
    are_types = all(each.type in (*known, "") or " " in each.type for each in found)
    flags = [flag for each in found for flag in each.flags]
    are_flags = all(flag in ROLES or "=" in flag for flag in flags)
    # Rows of single letters could be data, so some sign of a header is needed as well.
    is_marked = any(each.type in known for each in found) or "class" in flags
    is_evident = any(len(flag) > 1 for flag in flags) or not all(each.flags for each in found)
    return found if are_types and are_flags and is_marked and is_evident else None


def _words(text: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", text) if word]
