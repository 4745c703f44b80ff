"""A pandas DataFrame as typed columns. What its dtypes declare is kept."""

from dataclasses import replace
from io import IOBase
from typing import Any

import numpy as np
import pandas as pd

from engine.data.limits import require_size
from engine.data.readers.grid import Cells
from engine.data.readers.reading import Reading
from engine.data.readers.tables import distinct_names
from engine.data.readers.typed import Typist, Untyped
from engine.data.table import EPOCH, Column
from engine.errors import InputError
from engine.text import _


def frame_columns(source: Any, reading: Reading) -> list[Column]:
    refusal = InputError(_("Give a path or a DataFrame, not {kind}.", kind=type(source).__name__))
    if source is None or isinstance(source, IOBase):  # pandas would make a column of an open file's lines
        raise refusal
    try:
        frame = pd.DataFrame(source)
    except (ValueError, TypeError, OverflowError):
        raise refusal from None
    require_size(*frame.shape)
    has_labels = any(frame.index.names) or frame.index.dtype.kind not in "iu"
    labels = frame.index.nlevels if has_labels and len(frame) else 0
    frame = frame.reset_index(allow_duplicates=True) if labels else frame
    heads = [" ".join(map(str, head)) if isinstance(head, tuple) else str(head) for head in frame.columns]
    typist = Typist(reading)
    names = distinct_names(heads, reading)
    found = [
        _column(name, series, typist) for name, (_head, series) in zip(names, frame.items(), strict=True)
    ]
    typed = iter(typist.columns([each for each in found if isinstance(each, Untyped)]))
    columns = [each if isinstance(each, Column) else next(typed) for each in found]
    return [replace(column, role="label") if at < labels else column for at, column in enumerate(columns)]


def _column(name: str, series: pd.Series, typist: Typist) -> Column | Untyped:
    if isinstance(series.dtype, pd.CategoricalDtype):
        levels = [str(level) for level in series.cat.categories]
        return Column(
            name, "ordinal" if series.cat.ordered else "nominal", series.cat.codes.to_numpy(), levels
        )
    if series.dtype.kind == "M":
        moments = series.dt.tz_convert(None) if series.dt.tz else series
        return Column(
            name, "datetime", (moments.to_numpy() - np.datetime64(EPOCH, "s")) / np.timedelta64(1, "s")
        )
    if series.dtype.kind == "m":
        series = series.dt.total_seconds()
    if series.dtype.kind in "iuf":
        numbers = series.to_numpy(float, na_value=np.nan, copy=True)
        if name in typist.options.as_written:
            return Untyped(name, Cells.of_numbers(numbers))
        return Column.of_numbers(name, typist.without_missing_numbers(numbers))
    try:
        codes, distinct = pd.factorize(series)
    except TypeError:
        raise InputError(
            _("“{name}” holds lists or other collections, not single values.", name=name)
        ) from None
    values = [str(each) if type(each) is int else each for each in distinct.tolist()]  # long codes stay exact
    cells = Cells.of_values([*values, None])
    return Untyped(name, Cells(cells.codes[codes], cells.strings, cells.numbers[codes]))
