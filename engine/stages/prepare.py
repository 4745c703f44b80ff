"""From a table to the matrix that an algorithm sees, saying what was done on the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.encoding import Encoder
from engine.data.table import Column
from engine.errors import Fix, InputError
from engine.runtime.parameters import Choice, Integer
from engine.runtime.reporting import inform
from engine.stages.columns import features, target
from engine.text import _, listing

Scale = Annotated[
    str,
    Choice(
        _("Scaling"),
        _("Without scaling, the column with the largest units decides every distance."),
        options={"none": _("None"), "standard": _("Standardise"), "range": _("Range 0 to 1")},
    ),
]
Missing = Annotated[
    str,
    Choice(
        _("Missing values"),
        _("Fill with the column's mean or commonest value, or leave out every incomplete row."),
        options={"impute": _("Fill in"), "drop": _("Leave rows out")},
        matters=lambda features: any(column.missing_count for column in features),
    ),
]
SampleRows = Annotated[
    int | None,
    Integer(
        _("Sample of rows"),
        _("Use only this many rows, drawn at random. Empty uses them all."),
        low=10,
        high=100_000,
        maximum=10**9,
        log=True,
        advanced=True,
    ),
]


def usable_rows(
    features: Sequence[Column], missing: str, sample_rows: int | None, required: Column | None = None
) -> Ints:
    """The table positions to use: those that have `required`, and at least half of the features."""
    count = len(features[0].values)
    gaps = sum((column.missing for column in features if column.missing_count), np.zeros(count, np.int32))
    usable = gaps == 0 if missing == "drop" else 2 * gaps <= len(features)
    if required is not None:
        usable &= ~required.missing
    rows = np.flatnonzero(usable)
    if len(rows) == 0:
        names = [each.name for each in (*features, required) if each is not None and each.missing_count]
        raise InputError(
            _("Every row has missing values, in {names}. Choose other columns.", names=listing(names))
        )
    if len(rows) < count:
        inform(_("{count:,} rows left out for missing values", count=count - len(rows)))
    if sample_rows is not None and sample_rows < len(rows):
        rows = np.sort(np.random.default_rng(0).choice(rows, sample_rows, replace=False))
        inform(_("a random sample of {used:,} of {count:,} rows", used=len(rows), count=count))
    else:
        inform(_("{used:,} of {count:,} rows used", used=len(rows), count=count))
    return rows


def used_rows(
    features: tuple[Column, ...], *, missing: Missing = "impute", sample_rows: SampleRows = None
) -> Ints:
    return usable_rows(features, missing, sample_rows)


def refuse_above(limit: int, rows: int) -> None:
    """Refuse more rows than a lesson can take, and offer a stated sample."""
    if rows > limit:
        raise InputError(
            _(
                "This takes at most {limit:,} rows, and there are {rows:,}. Use a sample.",
                limit=limit,
                rows=rows,
            ),
            Fix(_("Use a random sample of {limit:,} rows", limit=limit), {"sample_rows": limit}),
        )


def state_encoding(features: Sequence[Column], rows: Ints, scale: str) -> None:
    if filled := sum(int(column.missing[rows].sum()) for column in features if column.missing_count):
        inform(_("{count:,} missing values filled with the mean or mode", count=filled))
    if nominal := [column.name for column in features if column.type == "nominal"]:
        inform(_("one-hot encoded: {names}", names=listing(nominal, most=4)))
    if ordinal := [column.name for column in features if column.type == "ordinal"]:
        inform(_("as ranks: {names}", names=listing(ordinal, most=4)))
    if len(nominal) < len(features):
        inform({"none": _("not scaled"), "standard": _("standardised"), "range": _("scaled to 0–1")}[scale])


@dataclass(frozen=True)
class Prepared:
    x: Floats  # (n, d), C order, finite
    rows: Ints  # the table position of each
    encoder: Encoder

    def __len__(self) -> int:
        return len(self.rows)


def points(features: tuple[Column, ...], used_rows: Ints, *, scale: Scale = "standard") -> Prepared:
    state_encoding(features, used_rows, scale)
    encoder = Encoder.fit(features, used_rows, scale)
    return Prepared(encoder.transform(features, used_rows), used_rows, encoder)


PREPARATION = (target, features, used_rows, points)


def number_column(name: str, values: Floats, rows: Ints, length: int) -> Column:
    """A per-row result as long as the table, missing where a row was left out."""
    full = np.full(length, np.nan)
    full[rows] = values
    return Column.of_numbers(name, full)


def class_column(name: str, codes: Ints, levels: Sequence[str], rows: Ints, length: int) -> Column:
    """The same for positions in `levels`."""
    full = np.full(length, -1, np.int32)
    full[rows] = codes
    return Column(name, "nominal", full, levels)
