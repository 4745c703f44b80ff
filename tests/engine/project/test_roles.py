import numpy as np
import pandas as pd
import pytest

import engine
from engine.data.edits import cells, columns
from engine.data.table import Column
from engine.project.roles import following_roles, keeping_target, with_results
from engine.project.value import Dataset, Project
from engine.stages.columns import default_target


@pytest.fixture
def ship():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"survived": random.integers(2, size=60)})
    frame = frame.assign(age=random.random(60), boat=random.random(60), fare=random.random(60))
    return engine.load(frame.assign(port=[None, *random.choice(["S", "C"], 59)]))


def edited(before, after, **chosen):
    project = Project().with_dataset(Dataset(after)).with_settings(chosen)
    return following_roles(project, before).setup.shared


def test_filling_another_column_does_not_make_it_the_target(ship):
    filled = cells.fill_missing(ship, ["port"], "mode")
    assert (default_target(ship), default_target(filled)) == ("survived", "port")
    assert default_target(keeping_target(ship, filled, {})) == "survived"


def test_a_target_given_another_role_is_let_go(ship):
    ignored = columns.set_role(ship, ["survived"], "ignored")
    assert keeping_target(ship, ignored, {}) is ignored


def test_deleting_a_column_keeps_the_other_choices(ship):
    after = columns.delete_columns(ship, ["port"])
    kept = edited(ship, after, target="fare", features=["age", "port"])
    assert kept == {"target": "fare", "features": ["age"]}
    assert edited(ship, after, target="port", features=["port"]) == {}


def test_a_declared_target_replaces_the_chosen_one_and_leaves_the_features(ship):
    after = columns.set_role(ship, ["age"], "target")
    assert edited(ship, after, target="fare", features=["age", "boat"]) == {"features": ["boat"]}


def test_a_chosen_target_leaves_the_chosen_features(ship):
    project = Project().with_dataset(Dataset(ship)).with_settings({"features": ["age", "fare"]})
    assert project.with_settings({"target": "fare"}).setup.shared == {"features": ["age"], "target": "fare"}


def test_results_as_the_only_features_keep_a_guessed_target(ship):
    after = with_results(ship, [Column.of_numbers("PC1", ship["age"].values)], "feature", "survived")
    assert default_target(after) == "survived"
    assert [each.name for each in after.with_role("feature")] == ["PC1"]
