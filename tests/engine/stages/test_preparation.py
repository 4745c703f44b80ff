import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

import engine
from engine.data.encoding import Encoder
from engine.stages.columns import aligned, default_target

SIZES = np.linspace(1.5, 9.5, 12)


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"a": SIZES, "Label": SIZES * 2, "kind": list("pq") * 6}, "Label"),
        ({"kind": list("pq") * 6, "a": SIZES, "grade": [1, 2] * 6}, "kind"),
        ({"a": SIZES, "grade": [1, 2] * 6}, "grade"),
        ({"a": SIZES, "kind": [None, *"qpqpqpqpqpq"]}, ""),
        ({"a": SIZES, "b": SIZES**2}, ""),
    ],
)
def test_the_default_target(columns, target):
    assert default_target(engine.load(pd.DataFrame(columns))) == target


@pytest.mark.parametrize(("scale", "scaler"), [("standard", StandardScaler), ("range", MinMaxScaler)])
def test_encoding_is_learned_from_the_chosen_rows_as_scikit_learn_would(scale, scaler):
    frame = pd.DataFrame({"size": SIZES**2, "town": list("abc") * 4})
    columns, training, every = engine.load(frame).columns, np.arange(7), np.arange(12)
    theirs = make_column_transformer((scaler(), ["size"]), (OneHotEncoder(), ["town"])).fit(
        frame.iloc[training]
    )
    np.testing.assert_allclose(
        Encoder.fit(columns, training, scale).transform(columns, every), theirs.transform(frame)
    )


def test_rows_left_out_are_counted_and_stay_in_place():
    frame = pd.DataFrame({"a": SIZES, "b": SIZES**2}).mask(np.arange(24).reshape(12, 2) == 7)
    filled, dropped = (engine.run("kmeans", frame, k=2, missing=way) for way in ("impute", "drop"))
    assert filled.rows["cluster"].notna().all() and any("filled" in each for each in filled.notices)
    assert list(np.flatnonzero(dropped.rows["cluster"].isna())) == [3]
    assert "11 of 12 rows used" in dropped.notices


def test_another_table_is_matched_by_name_and_recoded():
    fitted = engine.load(pd.DataFrame({"size": SIZES, "town": list("abc") * 4})).columns
    size, town = aligned(engine.load(pd.DataFrame({"town": ["c", "z", "c"], "size": [2.5, 3, 1]})), fitted)
    assert (list(size.values), list(town.values)) == ([2.5, 3, 1], [2, -1, 2])
    with pytest.raises(engine.InputError, match="town"):
        aligned(engine.load(pd.DataFrame({"size": SIZES})), fitted)
