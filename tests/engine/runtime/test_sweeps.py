import contextlib

import numpy as np
import pytest

import engine
from engine.runtime.fields import fields_of
from engine.runtime.sweeps import numeric_facts, sweep_values, varied
from engine.runtime.syllabus import TITLES
from engine.views.sweep import Swept, sweep_curves
from engine.views.sweep_facts import SweepPoint, grouped, telling_facts


@pytest.mark.parametrize("lesson", TITLES)
def test_every_parameter_of_every_lesson_can_be_swept(lesson):
    base = engine.run(lesson).run
    fields = fields_of(base.lesson.parameters, base.values, base.table, base.ask)
    drawn = 0
    for field in (each for top in fields for each in top.flattened() if each.can_sweep):
        swept, points = Swept(field, sweep_values(field, 12)[:2]), []
        for value in swept.values:
            facts = []
            with contextlib.suppress(engine.InputError):
                facts = numeric_facts(varied(base, {field.path: value}))
            points.append(SweepPoint({field.path: value}, facts))
        assert len(swept.values) == 2, field.path
        if any(point.facts for point in points):
            assert sweep_curves(swept, points, grouped(telling_facts(points))[0], field.value).marks
            drawn += 1
    assert drawn


def test_a_sweep_has_a_row_per_value_equal_to_a_run():
    iris = engine.sample("iris")
    frame = engine.sweep("kmeans", iris, "k", [2, 3, 4], seed=1)
    assert list(frame["k"]) == [2, 3, 4]
    assert list(frame["sse"]) == [engine.run("kmeans", iris, k=k, seed=1).facts["sse"] for k in (2, 3, 4)]


def test_a_bad_value_or_name_is_refused():
    with pytest.raises(engine.InputError, match="at least 1"):
        engine.sweep("kmeans", None, "k", [2, 0])
    with pytest.raises(engine.InputError, match="no parameter"):
        engine.sweep("kmeans", None, "kay", [2])


def test_spread_over_seeds_is_their_standard_deviation():
    settings = {"k": 8, "restarts": 1}
    each = [engine.run("kmeans", seed=seed, **settings).facts["sse"] for seed in range(3)]
    facts = {fact.name: fact.value for fact in numeric_facts(engine.run("kmeans", **settings).run, seeds=3)}
    assert (facts["sse"], facts["sse_sd"]) == pytest.approx((np.mean(each), np.std(each, ddof=1)))


@pytest.mark.parametrize(
    ("lesson", "parameter", "values", "expected"),
    [
        ("bias-variance", "degree", [1, 5], {"validation_error", "bias_squared", "variance"}),
        ("outliers-lof", "k", [3, 30], {"outliers"}),
        ("dbscan", "eps", [0.3, 0.5], {"clusters"}),
        ("significance", "alternative", ["less", "greater"], {"p_value"}),
    ],
)
def test_the_default_curves_are_the_lessons_point(lesson, parameter, values, expected):
    base = engine.run(lesson).run
    points = [
        SweepPoint({parameter: each}, numeric_facts(varied(base, {parameter: each}))) for each in values
    ]
    assert expected <= set(telling_facts(points))
