"""Orange's header, in which a row of types and a row of roles follow the names."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from engine.data.readers.grid import Grid
from engine.data.table import Column, Role

MOST_TITLE_ROWS = 10
NUMERIC_TYPES = ("c", "continuous", "numeric", "n", "t", "time")
CATEGORY_TYPES = ("d", "discrete", "categorical")
TEXT_TYPES = ("s", "string", "text")
KNOWN_TYPES = (*NUMERIC_TYPES, *CATEGORY_TYPES, *TEXT_TYPES)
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
        return self.type in (*CATEGORY_TYPES, *TEXT_TYPES) or " " in self.type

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


@dataclass(frozen=True)
class Header:
    row: int  # of the names
    end: int  # the first row below the header
    columns: list[Declaration]


def find_declarations(grid: Grid, given: int | None) -> Header | None:
    """The grid's header, if it is of this kind. `given` is the row of the names, counted from 1."""
    used = np.flatnonzero(grid.filled[:100])[: MOST_TITLE_ROWS + 3].tolist()
    for at, (names, types) in enumerate(pairwise(used)):
        if given not in (None, names + 1):
            continue
        # The row of roles may be empty, and so may a stray row above it.
        for roles in (*used[at + 2 : at + 3], *range(len(grid))[types + 1 : types + 2]):
            found = [
                Declaration(type, _words(flags))
                for type, flags in zip(grid.row(types), grid.row(roles), strict=True)
            ]
            if _is_unmistakable(found) or (at == 0 and _is_well_formed(found)):
                return Header(names, roles + 1, found)
    return None


def _is_unmistakable(found: list[Declaration]) -> bool:
    has_role = any(flag in ("class", "meta") for each in found for flag in each.flags)
    return has_role and 2 * sum(each.type in KNOWN_TYPES for each in found) > len(found)


def _is_well_formed(found: list[Declaration]) -> bool:
    are_types = all(each.type in (*KNOWN_TYPES, "") or " " in each.type for each in found)
    flags = [flag for each in found for flag in each.flags]
    are_flags = all(flag in ROLES or "=" in flag for flag in flags)
    # Rows of single letters could be data, so some sign of a header is needed as well.
    is_marked = any(each.type in KNOWN_TYPES for each in found) or "class" in flags
    is_evident = any(len(flag) > 1 for flag in flags) or not all(each.flags for each in found)
    return are_types and are_flags and is_marked and is_evident


def _words(text: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", text) if word]
