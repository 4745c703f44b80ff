"""Bundled tables match their originals, and generators follow their settings."""

import numpy as np
import pytest
from sklearn import datasets

import engine
from engine.data.sources import entries
from engine.errors import InputError


def matrix(table):
    return np.column_stack([column.values for column in table.columns])


@pytest.mark.parametrize("name", ["iris", "wine", "breast-cancer", "digits"])
def test_bundled_tables_match_scikit_learn(name):
    original, table = getattr(datasets, f"load_{name.replace('-', '_')}")(), engine.sample(name)
    np.testing.assert_allclose(matrix(table)[:, :-1], original.data)
    (target,) = table.with_role("target")
    assert len(set(zip(target.values, original.target, strict=True))) == len(original.target_names)


def test_real_data_carries_its_credit():
    assert all(each.credit for each in entries().values() if each.shelf == "real")


@pytest.mark.parametrize("name", entries())
def test_every_source_follows_its_settings(name):
    entry, table = entries()[name], engine.sample(name)
    assert {len(column.values) for column in table.columns} == {len(table)}
    assert len(table.names) == len(table.columns)
    if "seed" in entry.parameters:
        np.testing.assert_array_equal(matrix(entry.make()), matrix(table))
        noisy = {"noise": 0.3} if "noise" in entry.parameters else {}
        first, second = (matrix(engine.sample(name, seed=seed, **noisy)) for seed in (1, 2))
        assert not np.array_equal(first, second, equal_nan=True)
    if "size" in entry.parameters:
        assert 1 <= len(engine.sample(name, size=1)) < 37 <= len(engine.sample(name, size=37))


def test_unknown_names_and_bad_settings_are_refused():
    with pytest.raises(InputError, match="iris"):
        engine.sample("irises")
    with pytest.raises(InputError, match="Rows"):
        engine.sample("moons", size=10**9)
