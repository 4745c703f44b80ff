import numpy as np
import pandas as pd
import pytest

import engine
from engine.data.strings import matches


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(0)
    sex, age = random.choice(["female", "male"], 80), random.normal(40, 9, 80)
    return pd.DataFrame({"sex": sex, "age_years": age, "class": (sex == "male") ^ (age > 48)})


def test_prediction_ignores_the_order_and_case_of_columns_and_categories(frame):
    result = engine.run("tree", frame)
    other = pd.DataFrame({"Age Years": frame["age_years"], "SEX": frame["sex"].str.title()})
    pd.testing.assert_frame_equal(result.predict(other), result.predict(frame))


def test_an_exact_name_wins_and_a_doubtful_one_is_not_guessed():
    assert matches(["a", "A", " a", "B"], ["A", "a", "b"]) == [1, 0, -1, 2]


def test_dates_are_not_predicted_as_numbers(frame):
    with pytest.raises(engine.InputError, match="must hold numbers"):
        engine.run("tree", frame).predict(frame.assign(age_years=pd.Timestamp("2020-01-01")))


def test_a_table_without_features_says_why(frame):
    with pytest.raises(engine.InputError, match="TF-IDF"):
        engine.run("kmeans", engine.sample("short-texts"))
    with pytest.raises(engine.InputError, match="is the target"):
        engine.run("regression", frame[["age_years"]])


def test_a_code_in_many_columns_is_still_only_offered(tmp_path):
    path = tmp_path / "air.csv"
    path.write_text("a,b,c,d\n1.5,2,7,-190\n-200,-200,-200,-200\n3.5,4,9,-230\n2.5,6,8,-210\n")
    table = engine.load(path)
    assert [each.missing_count for each in table.columns] == [0, 0, 0, 0]
    assert engine.load(path, **table.notices[0].fix.changes)["a"].missing_count == 1


def test_the_default_eps_parts_clusters_that_the_knee_bridges():
    wine = engine.run("dbscan", engine.sample("wine"))
    assert wine.facts["clusters"] > 1 and wine.facts["ari"] > 0.3
    blob = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 8))).add_prefix("x")
    facts = engine.run("dbscan", blob).facts
    assert facts["clusters"] == 1 and facts["noise"] < 30
