"""The typed, immutable table that every lesson reads. Needs only NumPy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Literal
from uuid import uuid4

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Bools, Ints
from engine.data.strings import PackedStrings
from engine.errors import InputError, Notice
from engine.text import _, listing

ColumnType = Literal["nominal", "ordinal", "interval", "ratio", "datetime", "text"]
Role = Literal["feature", "target", "label", "ignored"]

TYPE_LABELS: dict[ColumnType, str] = {
    "nominal": _("nominal"),
    "ordinal": _("ordinal"),
    "interval": _("interval"),
    "ratio": _("ratio"),
    "datetime": _("date and time"),
    "text": _("text"),
}
ROLE_LABELS: dict[Role, str] = {
    "feature": _("feature"),
    "target": _("target"),
    "label": _("label"),
    "ignored": _("ignored"),
}
MOST_UNPACKED_LEVELS = 1000
EPOCH = datetime(1970, 1, 1)


def new_token() -> str:
    return uuid4().hex


def number_text(value: float) -> str:
    """A number as a person would type it: 3, not 3.0."""
    return f"{value:.15g}"


@dataclass(frozen=True, eq=False)
class Column:
    """One attribute.

    Interval and ratio columns hold float64 with NaN for missing; datetime holds seconds since 1970
    in the same way. Nominal, ordinal and text hold int32 positions in `levels`, with -1 for missing.
    """

    name: str
    type: ColumnType
    values: np.ndarray
    levels: Sequence[str] = ()
    role: Role = "feature"
    token: str = field(default_factory=new_token, init=False, repr=False)  # stands for it in cache keys

    def __post_init__(self) -> None:
        values = np.ascontiguousarray(self.values, np.int32 if self.is_coded else np.float64).view()
        values.flags.writeable = False
        object.__setattr__(self, "values", values)
        if not isinstance(self.levels, PackedStrings):
            pack = PackedStrings.of if len(self.levels) > MOST_UNPACKED_LEVELS else tuple
            object.__setattr__(self, "levels", pack(self.levels))

    @classmethod
    def of_numbers(cls, name: str, values: ArrayLike, role: Role = "feature") -> "Column":
        """A numeric column: interval if anything is negative, else ratio."""
        numbers = np.asarray(values, np.float64)
        return cls(name, "interval" if (numbers < 0).any() else "ratio", numbers, role=role)

    @classmethod
    def of_strings(
        cls,
        name: str,
        values: Iterable[str | None],
        role: Role = "feature",
        type: ColumnType = "nominal",
        levels: Sequence[str] | None = None,
    ) -> "Column":
        """A coded column, with None for missing. Levels are sorted unless given."""
        strings = [None if value is None else str(value) for value in values]
        levels = levels or sorted({string for string in strings if string is not None})
        code_of: dict[str | None, int] = {None: -1, **{level: code for code, level in enumerate(levels)}}
        return cls(name, type, np.array([code_of[string] for string in strings], np.int32), levels, role)

    @property
    def is_numeric(self) -> bool:
        return self.type in ("interval", "ratio")

    @property
    def is_categorical(self) -> bool:
        return self.type in ("nominal", "ordinal")

    @property
    def is_coded(self) -> bool:
        return self.is_categorical or self.type == "text"

    @property
    def missing(self) -> Bools:
        return self.values < 0 if self.is_coded else np.isnan(self.values)

    @cached_property
    def missing_count(self) -> int:
        return int(np.count_nonzero(self.missing))

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The least and the greatest number; NaN if there is none."""
        return float(np.fmin.reduce(self.values, initial=np.nan)), float(
            np.fmax.reduce(self.values, initial=np.nan)
        )

    def has_at_most(self, count: int) -> bool:
        """Whether it holds no more than `count` different values."""
        if self.is_coded and len(self.levels) <= count:
            return True
        # The head alone settles it for most continuous columns.
        for part in (self.values[: 50 * count], self.values):
            present = part[part >= 0] if self.is_coded else part[~np.isnan(part)]
            if len(np.unique(present)) > count:
                return False
        return True

    def categories(self, rows: Ints | None = None) -> tuple[Ints, tuple[str, ...]]:
        """Any column read as classes: a code per row (-1 for missing) and the names of those that occur."""
        values = self.values if rows is None else self.values[rows]
        if self.is_coded:
            used = np.flatnonzero(np.bincount(values + 1, minlength=1)[1:])
            recode = np.full(len(self.levels) + 1, -1, np.int32)
            recode[used] = np.arange(len(used))
            return recode[values], tuple(self.levels[code] for code in used.tolist())
        missing = np.isnan(values)
        distinct = np.unique(values[~missing])
        codes = np.where(missing, -1, np.searchsorted(distinct, values)).astype(np.int32)
        return codes, tuple(self.value_text(value) for value in distinct)

    def value_text(self, value: Any) -> str:
        """A stored value as the user reads it; empty when missing."""
        if self.is_coded:
            return "" if value < 0 else self.levels[int(value)]
        if np.isnan(value):
            return ""
        if self.type == "datetime":
            return (EPOCH + timedelta(seconds=float(value))).isoformat(" ").removesuffix(" 00:00:00")
        return number_text(value)

    def text(self, row: int) -> str:
        return self.value_text(self.values[row])

    def take(self, rows: Ints | Bools) -> "Column":
        return replace(self, values=self.values[rows])


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length. `row_ids` follow rows through edits and are never reused."""

    columns: tuple[Column, ...]
    name: str = ""
    notices: tuple[Notice, ...] = ()
    row_ids: Ints = field(default_factory=lambda: np.empty(0, np.int64), repr=False)
    next_row_id: int = 0
    token: str = field(default_factory=new_token, init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", tuple(self.columns))
        if len(self.row_ids) == 0 and self.columns:
            count = len(self.columns[0].values)
            object.__setattr__(self, "row_ids", np.arange(self.next_row_id, self.next_row_id + count))
            object.__setattr__(self, "next_row_id", self.next_row_id + count)

    def __len__(self) -> int:
        return len(self.row_ids)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        if name not in self._by_name:
            raise InputError(
                _(
                    "There is no column “{name}”. The columns are {names}.",
                    name=name,
                    names=listing(self.names),
                )
            )
        return self._by_name[name]

    def __repr__(self) -> str:
        return f"<Table {self.name!r}: {len(self)} rows, {len(self.columns)} columns>"

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def with_role(self, role: Role) -> list[Column]:
        return [column for column in self.columns if column.role == role]

    def take(self, rows: Ints | Bools) -> "Table":
        columns = tuple(column.take(rows) for column in self.columns)
        return replace(self, columns=columns, row_ids=self.row_ids[rows])

    def continues(self, earlier: "Table") -> bool:
        """Whether this is the same data with the same rows in the same places, and perhaps more."""
        own, theirs = self.row_ids, earlier.row_ids
        return self.name == earlier.name and (own is theirs or np.array_equal(own[: len(theirs)], theirs))

    def row_name(self, row: int) -> str:
        """What to call a row: its label column's value, else its number from 1."""
        label = next((column for column in self.columns if column.role == "label"), None)
        return (label.text(row)[:60] if label else "") or str(row + 1)

    def describe(self) -> dict[str, Any]:
        """Row count, each column's name, type, role, missing count and mean, and the reader's notices."""
        columns = [
            {
                "name": column.name,
                "type": column.type,
                "role": column.role,
                "missing": column.missing_count,
                "mean": float(np.nanmean(column.values))
                if column.is_numeric and column.missing_count < len(self)
                else None,
            }
            for column in self.columns
        ]
        return {"rows": len(self), "columns": columns, "notices": [notice.text for notice in self.notices]}
