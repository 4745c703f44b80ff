"""Columns as a pandas DataFrame."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from engine.data.table import Column


def to_series(column: Column) -> Any:
    if column.is_coded:
        levels = [str(level) for level in column.levels]
        return pd.Categorical.from_codes(column.values, levels, ordered=column.type == "ordinal")
    return pd.to_datetime(column.values, unit="s") if column.type == "datetime" else column.values


def to_frame(columns: Sequence[Column], length: int) -> pd.DataFrame:
    return pd.DataFrame({str(column.name): to_series(column) for column in columns}, index=range(length))
